//! The pods of TrainJobs. A group restart deletes a crashed pod within a second or two, which a busy operator could
//! miss, so a pod that did not succeed is kept for a while after it is gone.

use std::collections::BTreeSet;
use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::runtime::watcher::Event;
use tokio::time::Instant;
use trainyard_api::jobset::{NAME_LABEL, UID_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_lifecycle::observed::PodFacts;

use super::table::{Links, Row, Rows, Table};

const KEPT_FOR: Duration = Duration::from_mins(1);
/// Failures that are further apart than this count as separate ones in any case.
const LONGEST_GRACE: Duration = Duration::from_hours(1);

pub(super) fn writer(table: &Table<PodFacts>, is_wanted: impl Fn(&Pod) -> bool) -> impl FnMut(Event<Pod>) {
    let facts = |pod: Pod, seen| match table.get(&pod.namespace().unwrap_or_default(), &pod.name_any()) {
        Some(before) => PodFacts::from(pod).updated_from(&before, seen),
        None => pod.into(),
    };
    let (mut listed, mut seen) = (Rows::default(), Timestamp::now());
    // The deleted pods that are still kept, each with the time to drop it, its namespace and its name.
    let mut deleted = BTreeSet::<(Instant, String, String)>::new();
    move |event| {
        for (_, namespace, name) in deleted.extract_if(..(Instant::now(), String::new(), String::new()), |_| true) {
            table.set(&namespace, &name, None);
        }
        // All pods of a list get one time, because its order says nothing about which changed first.
        if !matches!(event, Event::InitApply(_)) {
            seen = Timestamp::now();
        }
        match event {
            Event::Delete(pod) if is_wanted(&pod) => {
                let (namespace, name) = (pod.namespace().unwrap_or_default(), pod.name_any());
                let (links, until) = (links(&pod), Instant::now() + KEPT_FOR + grace(&pod));
                let row = facts(pod, seen).into_deleted(seen).map(|kept| Row::new(kept, links));
                let is_kept = row.is_some();
                table.set(&namespace, &name, row);
                if is_kept {
                    deleted.insert((until, namespace, name));
                }
            }
            Event::InitDone => {
                // The list lacks the deleted pods, so they are carried over.
                for (_, namespace, name) in &deleted {
                    if let Some(row) = table.row(namespace, name) {
                        listed.insert_if_absent(namespace, name, row);
                    }
                }
                table.apply(Event::<Pod>::InitDone, &mut listed, |_| None);
            }
            other => table.apply(other, &mut listed, |pod| {
                if !is_wanted(&pod) {
                    return None;
                }
                let links = links(&pod);
                Some(Row::new(facts(pod, seen), links))
            }),
        }
    }
}

/// A pod is indexed under its JobSet, so that it is still found once its Job is gone. Old releases of JobSet do not
/// label pods with their UID, and then the pod is indexed under its Job.
fn links(pod: &Pod) -> Links {
    let label = |key| pod.labels().get(key).map(|value| value.as_str().into());
    Links {
        owner_uid: label(UID_LABEL).or_else(|| controller_uid(&pod.metadata).map(Into::into)),
        uses: pod.spec.as_ref().and_then(|spec| spec.node_name.as_deref()).map(Into::into),
        jobset: label(NAME_LABEL),
    }
}

/// The pod's peers may take this long to stop, and only then does their Job fail.
fn grace(pod: &Pod) -> Duration {
    let seconds = pod.spec.as_ref().and_then(|it| u64::try_from(it.termination_grace_period_seconds?).ok());
    Duration::from_secs(seconds.unwrap_or(0)).min(LONGEST_GRACE)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};
    use trainyard_lifecycle::observed::Phase;

    use super::*;

    const GRACE: Duration = Duration::from_mins(5);

    fn pod(name: &str, phase: &str) -> Pod {
        let spec = json!({"terminationGracePeriodSeconds": GRACE.as_secs()});
        from_value(json!({"metadata": {"namespace": "a", "name": name, "labels": {UID_LABEL: "jobset"}}, "spec": spec, "status": {"phase": phase}}))
            .unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_wanted_pod_that_did_not_succeed_outlasts_its_deletion_and_the_grace_of_its_peers() {
        let table = Table::default();
        let mut write = writer(&table, |pod| pod.name_any() != "other");
        let names =
            || table.owned_by("a", ["jobset"]).iter().map(|it| (it.name.clone(), it.is_active())).collect::<Vec<_>>();
        for (name, phase) in [("done", "Succeeded"), ("lost", "Running"), ("other", "Failed")] {
            write(Event::Apply(pod(name, phase)));
            write(Event::Delete(pod(name, phase)));
        }
        [Event::Init, Event::InitDone].into_iter().for_each(&mut write);
        assert_eq!(names(), [("lost".into(), false)]);
        for (wait, left) in [(GRACE, 2), (KEPT_FOR + Duration::from_secs(1), 1)] {
            tokio::time::advance(wait).await;
            write(Event::Apply(pod("new", "Pending")));
            assert_eq!(names().len(), left);
        }
        assert_eq!(names(), [("new".into(), true)]);
    }

    #[test]
    fn a_pod_that_has_failed_is_kept_even_if_its_kubelet_calls_it_a_success_at_last() {
        let table = Table::default();
        let phases = ["Running", "Failed", "Succeeded"].map(|phase| Event::Apply(pod("evicted", phase)));
        phases.into_iter().chain([Event::Delete(pod("evicted", "Succeeded"))]).for_each(writer(&table, |_| true));
        assert_eq!(table.get("a", "evicted").map(|pod| pod.phase), Some(Phase::Failed));
    }

    #[test]
    fn what_a_list_shows_changed_at_one_time() {
        let table = Table::default();
        let mut write = writer(&table, |_| true);
        let evicted = |name| Pod {
            status: from_value(json!({"phase": "Failed", "reason": "Evicted"})).unwrap(),
            ..pod(name, "")
        };
        let watched = ["x", "y"].map(|name| Event::Apply(pod(name, "Running")));
        let listed = [Event::Init, Event::InitApply(evicted("x")), Event::InitApply(evicted("y")), Event::InitDone];
        watched.into_iter().chain(listed).for_each(&mut write);
        let [mut x, y] = ["x", "y"].map(|name| PodFacts::clone(&table.get("a", name).unwrap()));
        x.name.clone_from(&y.name);
        assert_eq!(x, y);
    }
}
