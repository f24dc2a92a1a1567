//! The pods of TrainJobs. A group restart deletes a crashed pod within a second or two, which a busy operator could
//! miss, so a pod that did not succeed is kept for a while after it is gone.

use std::collections::VecDeque;
use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::runtime::watcher::Event;
use tokio::time::Instant;
use trainyard_lifecycle::evidence::PodFacts;

use super::table::Table;

const KEPT_FOR: Duration = Duration::from_mins(1);

pub(super) fn writer(table: &Table<PodFacts>, is_wanted: impl Fn(&Pod) -> bool + Copy) -> impl FnMut(Event<Pod>) {
    let facts = |pod: Pod| match table.get(&pod.namespace().unwrap_or_default(), &pod.name_any()) {
        Some(before) => PodFacts::from(pod).following(&before, Timestamp::now()),
        None => pod.into(),
    };
    let mut write = table.selective_writer(move |pod| is_wanted(&pod).then(|| facts(pod)));
    let mut gone = VecDeque::<(Instant, String, String)>::new();
    move |event| {
        while let Some((_, namespace, name)) = gone.pop_front_if(|(since, ..)| since.elapsed() >= KEPT_FOR) {
            table.remove(&namespace, &name);
        }
        match event {
            Event::Delete(pod) if is_wanted(&pod) => {
                let (namespace, name) = (pod.namespace().unwrap_or_default(), pod.name_any());
                match facts(pod).into_remains(Timestamp::now()) {
                    Some(remains) => table.insert(&namespace, &name, remains),
                    None => return table.remove(&namespace, &name),
                }
                gone.push_back((Instant::now(), namespace, name));
            }
            other => write(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn pod(name: &str, phase: &str) -> Pod {
        from_value(json!({"metadata": {"namespace": "a", "name": name}, "status": {"phase": phase}})).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_wanted_pod_that_did_not_succeed_outlasts_its_deletion_and_not_for_long() {
        let table = Table::default();
        let mut write = writer(&table, |pod| pod.name_any() != "other");
        let names =
            || table.with_prefix("a", "").iter().map(|it| (it.name.clone(), it.is_active())).collect::<Vec<_>>();
        for (name, phase) in [("done", "Succeeded"), ("lost", "Running"), ("other", "Failed")] {
            write(Event::Apply(pod(name, phase)));
            write(Event::Delete(pod(name, phase)));
        }
        assert_eq!(names(), [("lost".into(), false)]);
        tokio::time::advance(KEPT_FOR).await;
        write(Event::Apply(pod("new", "Pending")));
        assert_eq!(names(), [("new".into(), true)]);
    }
}
