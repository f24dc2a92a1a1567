//! A Job, as its controller describes it.

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::{ATTEMPT_LABEL, REPLICATED_JOB_LABEL, is_controllers_key};
use trainyard_api::metadata::controller_uid;
use trainyard_api::pod::Placement;

/// What decisions read of one of a JobSet's Jobs.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own in the Job's status")]
pub struct ChildJob {
    /// Its name.
    pub name: String,
    /// Its UID.
    pub uid: String,
    /// The replicated job that it was made from.
    pub replicated_job: String,
    /// Where its pods go, without the labels and annotations that JobSet and Kubernetes add.
    pub placement: Placement,
    /// How many of its pods are ready.
    pub ready_pods: i32,
    /// How many of its pods have succeeded, with those that are gone.
    pub succeeded_pods: usize,
    /// True if it is suspended and has no active pod.
    pub idle: bool,
    /// True if it is complete or has failed.
    pub finished: bool,
    /// True if it has failed.
    pub failed: bool,
    /// True if it is being deleted.
    pub deleting: bool,
    /// The UID of the JobSet that controls it.
    pub jobset_uid: Option<String>,
    /// How often the JobSet had restarted when it was made.
    pub attempt: i32,
    /// How many active pods it should have now.
    pub pods_wanted: i32,
    /// When it completed or failed.
    pub finished_at: Option<Timestamp>,
}

impl From<Job> for ChildJob {
    fn from(Job { metadata, spec, status }: Job) -> Self {
        let (spec, status) = (spec.unwrap_or_default(), status.unwrap_or_default());
        let pod = spec.template.spec.unwrap_or_default();
        let pod_metadata = spec.template.metadata.unwrap_or_default();
        let [labels, annotations] = [pod_metadata.labels, pod_metadata.annotations]
            .map(|entries| entries.into_iter().flatten().filter(|(key, _)| !is_controllers_key(key)).collect());
        let holding = |types: [&str; 2]| {
            status.conditions.iter().flatten().find(|it| it.status == "True" && types.contains(&&*it.type_))
        };
        let result = holding(["Complete", "Failed"]);
        let is_ending = result.or(holding(["SuccessCriteriaMet", "FailureTarget"])).is_some();
        let left = spec.completions.map_or(i32::MAX, |all| all.saturating_sub(status.succeeded.unwrap_or(0)));
        let uncounted = status.uncounted_terminated_pods.as_ref().and_then(|it| it.succeeded.as_ref());
        let jobset_uid = controller_uid(&metadata);
        let mut own_labels = metadata.labels.unwrap_or_default();
        Self {
            name: metadata.name.unwrap_or_default(),
            uid: metadata.uid.unwrap_or_default(),
            replicated_job: own_labels.remove(REPLICATED_JOB_LABEL).unwrap_or_default(),
            placement: Placement {
                labels,
                annotations,
                node_selector: pod.node_selector.unwrap_or_default(),
                tolerations: pod.tolerations.unwrap_or_default(),
                scheduling_gates: pod.scheduling_gates.unwrap_or_default(),
            },
            ready_pods: status.ready.unwrap_or(0),
            succeeded_pods: usize::try_from(status.succeeded.unwrap_or(0)).unwrap_or(0) + uncounted.map_or(0, Vec::len),
            idle: spec.suspend == Some(true) && status.active.unwrap_or(0) == 0,
            finished: result.is_some(),
            failed: result.is_some_and(|it| it.type_ == "Failed"),
            deleting: metadata.deletion_timestamp.is_some(),
            jobset_uid,
            attempt: own_labels.get(ATTEMPT_LABEL).and_then(|it| it.parse().ok()).unwrap_or(0),
            pods_wanted: if is_ending { 0 } else { spec.parallelism.unwrap_or(1).min(left) },
            finished_at: result.and_then(|it| Some(it.last_transition_time.as_ref()?.0)),
        }
    }
}

impl ChildJob {
    /// True if all that has changed since `before` is that more pods are ready, and some are still to come.
    pub fn only_gained_ready_pods_since(&self, before: &Self) -> bool {
        (before.ready_pods..self.pods_wanted).contains(&self.ready_pods)
            && *self == Self { ready_pods: self.ready_pods, ..before.clone() }
    }
}
