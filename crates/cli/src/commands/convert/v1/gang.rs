//! Turns `schedulingPolicy` into a gang in the same queue, with the same priority.

use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::podgroup::{QUEUE_ANNOTATION, Scheduler};
use trainyard_api::trainjob::QUEUE_LABEL;

use super::job::{Job, UNKNOWN};
use crate::commands::convert::notes::Notes;

const FIELD: &str = "spec.runPolicy.schedulingPolicy";
const VOLCANO: &str = "volcano";
/// These schedulers make gangs of their own, and read neither kind of PodGroup.
const OTHER_SCHEDULERS: [&str; 3] = ["kai-scheduler", "runai-scheduler", "yunikorn"];
/// The names of schedulers with the coscheduling plugin usually have one of these.
const PLUGIN_WORDS: [&str; 2] = ["plugins", "coschedul"];

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SchedulingPolicy {
    min_available: Option<u32>,
    min_resources: Option<JsonObject>,
    priority_class: Option<String>,
    queue: Option<String>,
    schedule_timeout_seconds: Option<u32>,
    #[serde(flatten)]
    rest: JsonObject,
}

pub(super) struct Gang {
    /// The runtime's `podGroupPolicy`.
    policy: Value,
    queue: Option<String>,
}

impl Gang {
    pub fn put_in(&self, runtime: &mut Value) {
        runtime["spec"]["podGroupPolicy"] = self.policy.clone();
        if let Some(queue) = &self.queue {
            runtime["spec"]["template"]["metadata"]["annotations"][QUEUE_ANNOTATION] = json!(queue);
        }
    }
}

/// Gives the pods their scheduler and priority. `size` is the number of pods that the new gang waits for.
pub(super) fn of(job: &mut Job, size: u32, is_elastic: bool, notes: &mut Notes) -> Option<Gang> {
    let policy = job.run_policy.scheduling_policy.clone().unwrap_or_default();
    let of_pods = |path| job.groups.iter().find_map(|it| it.pod.template.pointer(path)?.as_str()).map(str::to_owned);
    let scheduler = of_pods("/spec/schedulerName").filter(|name| !name.is_empty());
    let joins_own_group = job.groups.iter().any(|it| it.pod.text().contains(Scheduler::Volcano.member_key()));
    if policy == SchedulingPolicy::default() && (scheduler.as_deref() != Some(VOLCANO) || joins_own_group) {
        return None;
    }
    let annotated = job.metadata.annotations.as_mut().and_then(|all| all.remove(QUEUE_ANNOTATION));
    let queue = policy.queue.clone().filter(|queue| !queue.is_empty()).or(annotated);
    let queue = queue.or_else(|| of_pods("/metadata/annotations/scheduling.volcano.sh~1queue-name"));
    notes.drop_all(FIELD, policy.rest.keys(), UNKNOWN);
    if let Some(class) = policy.priority_class.as_deref().filter(|class| !class.is_empty()) {
        set_in_pods(job, "priorityClassName", class, notes);
    }

    let is_under_kueue = job.metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(QUEUE_LABEL));
    let scheduler = match (scheduler, &queue) {
        (Some(name), _) if OTHER_SCHEDULERS.contains(&name.as_str()) => {
            let message =
                format!("cannot carry over to {name}, since a gang is Volcano's or the coscheduling plugin's");
            notes.refuse(FIELD, &message, "remove it, and give the job that scheduler's own labels");
            return None;
        }
        (Some(name), None) => name,
        (Some(name), Some(_)) if name != "default-scheduler" => name,
        (_, Some(_)) => VOLCANO.into(),
        (None, None) => {
            let wants_gang = SchedulingPolicy { priority_class: None, ..policy } != SchedulingPolicy::default();
            if wants_gang && is_under_kueue {
                notes.warn(FIELD, "makes no gang, since the pods name no scheduler; Kueue admits the job as a whole");
            } else if wants_gang {
                let fix = "set schedulerName in the pods to volcano, or to the scheduler with the coscheduling plugin";
                notes.refuse(FIELD, "only the old operator's flags say which scheduler makes this gang", fix);
            }
            return None;
        }
    };
    set_in_pods(job, "schedulerName", &scheduler, notes);
    let field = format!("{FIELD}.minAvailable");
    match policy.min_available {
        Some(least) if is_elastic && least > size => {
            let message = format!("is {least}, but an elastic job's gang starts with its minReplicas, {size}");
            notes.refuse(&field, &message, "make the two equal");
        }
        Some(least) if least != size => {
            notes.warn(&field, &format!("becomes {size}, the pods without which the job cannot start"));
        }
        _ => {}
    }
    if policy.min_resources.is_some() {
        notes.warn(&format!("{FIELD}.minResources"), "becomes what the gang's pods ask for");
    }
    // Only Volcano has queues, and it ignores the timeout.
    let is_plugin = PLUGIN_WORDS.iter().any(|word| scheduler.contains(word));
    let queue = queue.filter(|_| !is_plugin);
    if is_plugin && policy.queue.is_some() {
        notes.warn(&format!("{FIELD}.queue"), &format!("is dropped: {scheduler} has no queues"));
    } else if queue.is_some() && !scheduler.contains(VOLCANO) {
        notes.requirements.push(format!("the scheduler {scheduler} must be a Volcano, since the job has a queue"));
    }
    let annotations = job.metadata.annotations.iter().flat_map(|all| all.keys());
    for key in annotations.filter(|key| key.contains("volcano.sh/")) {
        let message = "was copied to the PodGroup, and now would not be";
        notes.refuse(&format!("metadata.annotations[{key:?}]"), message, "move it to the pod templates, or remove it");
    }
    let policy = match policy.schedule_timeout_seconds {
        _ if queue.is_some() || scheduler.contains(VOLCANO) => json!({VOLCANO: {}}),
        Some(seconds) => json!({"coscheduling": {"scheduleTimeoutSeconds": seconds}}),
        None => json!({"coscheduling": {}}),
    };
    Some(Gang { policy, queue })
}

/// A gang takes its scheduler and its priority from its pods, so all of them must agree.
fn set_in_pods(job: &mut Job, name: &str, wanted: &str, notes: &mut Notes) {
    for group in &mut job.groups {
        let value = &mut group.pod.template["spec"][name];
        if value.as_str().is_some_and(|own| !["", "default-scheduler", wanted].contains(&own)) {
            let field = format!("{}.template.spec.{name}", group.field);
            notes.refuse(&field, &format!("is {value}, and the gang's is {wanted:?}"), "make the two equal");
        }
        *value = json!(wanted);
    }
}
