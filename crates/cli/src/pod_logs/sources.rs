//! Chooses the logs to print.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use k8s_openapi::api::core::v1::Pod;
use trainyard_api::supervisor::ATTEMPT_VARIABLE;
use trainyard_api::trainjob::{KeptLogs, KeptPod, Ranks, TrainJobStatus};
use trainyard_lifecycle::JobSetFacts;
use trainyard_lifecycle::observed::{ContainerFacts, ContainerState, PodFacts, Role};

use crate::terminal::listed;

const MAX_LISTED: usize = 8;
/// A node keeps only the end of a log, so the attempts before these are not looked for.
const MAX_ATTEMPTS: i32 = 100;

/// One attempt's part of a container's log.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub attempt: i32,
    pub pod: String,
    pub container: String,
    pub ranks: Option<Ranks>,
    /// If the container has restarted in place, this is the latest attempt in its log.
    pub latest_attempt: Option<i32>,
    /// True if the pod exists.
    pub is_live: bool,
    /// The latest entry that has the end of this log.
    pub kept: Option<KeptLogs>,
}

impl Source {
    /// The log of a pod that is gone.
    pub fn of_kept(kept: &KeptLogs, pod: &KeptPod) -> Self {
        Self {
            attempt: kept.attempt,
            pod: pod.name.clone(),
            container: pod.container.clone(),
            ranks: pod.ranks,
            latest_attempt: None,
            is_live: false,
            kept: Some(kept.clone()),
        }
    }
}

/// The log of each pod's training container or initializer, or of the init container that holds that up.
pub fn live(jobset: &JobSetFacts, pods: Vec<Pod>, status: &TrainJobStatus) -> Vec<Source> {
    let mut pods: Vec<_> = pods.into_iter().map(|pod| (first_attempt(&pod), PodFacts::from(pod))).collect();
    pods.sort_by_key(|(_, pod)| (pod.index, pod.created));
    let has_log = |it: &&ContainerFacts| !matches!(it.state, ContainerState::Waiting { .. }) || it.failure.is_some();
    let sources = |(first, pod): &(Option<i32>, PodFacts)| {
        let init = || pod.containers.iter().filter(|it| it.role == Role::Init).rfind(has_log);
        let container = pod.work_container(jobset).filter(has_log).or_else(init)?.name.clone();
        let is_replaced =
            status.recovery.as_ref().is_some_and(|it| pod.deleted.is_some() && it.has_replaced(pod.created));
        let attempt = pod.attempt.saturating_add(status.own_restarts() - i32::from(is_replaced));
        let launch = status.launch.as_ref().filter(|it| pod.is_of_launch(it) && it.start_time.is_some());
        let latest_attempt = launch.map(|launch| launch.attempt);
        let attempts = latest_attempt
            .map_or(attempt..=attempt, |last| first.unwrap_or(pod.attempt).max(last - MAX_ATTEMPTS)..=last);
        let pod = pod.clone();
        Some(attempts.map(move |attempt| {
            // The ranks of an elastic job's pod are known only for the latest attempt.
            let ranks = match launch.and_then(|it| it.pods.as_ref()) {
                Some(_) if Some(attempt) != latest_attempt => None,
                Some(members) => pod.as_one_of(members).and_then(|pod| jobset.ranks_in_log(&pod, &container)),
                None => jobset.ranks_in_log(&pod, &container),
            };
            Source {
                attempt,
                pod: pod.name.clone(),
                container: container.clone(),
                ranks,
                latest_attempt,
                is_live: true,
                kept: None,
            }
        }))
    };
    pods.iter().filter_map(sources).flatten().collect()
}

/// The attempt that a pod was made for, if that is not JobSet's own number.
fn first_attempt(pod: &Pod) -> Option<i32> {
    let mut variables = pod.spec.iter().flat_map(|spec| &spec.containers).flat_map(|it| it.env.iter().flatten());
    variables.find(|variable| variable.name == ATTEMPT_VARIABLE)?.value.as_ref()?.parse().ok()
}

/// A pod that still exists has its whole log, so it is listed once. The ranks come last, in their order.
pub fn select(
    live: Vec<Source>,
    status: &TrainJobStatus,
    attempt: Option<i32>,
    rank: Option<i32>,
) -> Result<Vec<Source>> {
    let mut sources = live;
    for kept in status.kept_logs.iter().rev() {
        for pod in &kept.pods {
            let is_of_attempt = |it: &Source| it.latest_attempt.is_none() && it.is_live || it.attempt == kept.attempt;
            let is_same = |it: &&mut Source| it.pod == pod.name && it.container == pod.container && is_of_attempt(it);
            if let Some(known) = sources.iter_mut().find(is_same) {
                known.ranks = known.ranks.or(pod.ranks);
                known.kept.get_or_insert_with(|| kept.clone());
                continue;
            }
            sources.push(Source::of_kept(kept, pod));
        }
    }
    let attempts: BTreeSet<_> = sources.iter().map(|source| source.attempt).collect();
    let Some(&latest) = attempts.last() else {
        bail!("the job has no pod that has started, and no logs are kept; `trainyard why` tells what it is doing");
    };
    let attempt = attempt.unwrap_or(latest);
    if !attempts.contains(&attempt) {
        bail!(
            "attempt {attempt} has no logs; these attempts have: {}",
            listed(attempts.iter().map(i32::to_string), MAX_LISTED)
        );
    }
    sources.retain(|source| source.attempt == attempt);
    sources.sort_by_key(|source| source.ranks.map(|ranks| ranks.first));
    let Some(rank) = rank else { return Ok(sources) };
    let (wanted, others): (Vec<_>, _) =
        sources.into_iter().partition(|it| it.ranks.is_some_and(|ranks| ranks.contains(rank)));
    if wanted.is_empty() {
        let present = listed(others.iter().map(super::marks::name_of), MAX_LISTED);
        bail!("attempt {attempt} has no log of rank {rank}; it has those of: {present}");
    }
    Ok(wanted)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn status() -> TrainJobStatus {
        let kept = |attempt, pods| json!({"attempt": attempt, "reason": "R", "time": "2026-01-01T00:00:00Z", "secret": "s", "pods": pods});
        let pod =
            |name, first: i32| json!({"name": name, "container": "node", "ranks": {"first": first, "last": first + 1}});
        from_value(json!({"keptLogs": [kept(0, json!([pod("old", 0)])), kept(2, json!([pod("b", 2), pod("a", 0)]))]}))
            .unwrap()
    }

    fn chosen(attempt: Option<i32>, rank: Option<i32>) -> String {
        let ranks = Some(Ranks { first: 2, last: 3 });
        let live = Source {
            attempt: 2,
            pod: "b".into(),
            container: "node".into(),
            ranks,
            latest_attempt: None,
            is_live: true,
            kept: None,
        };
        let describe = |it: &Source| format!("{} {}", it.pod, if it.is_live { "live" } else { "kept" });
        select(vec![live], &status(), attempt, rank)
            .map_or_else(|error| error.to_string(), |all| listed(all.iter().map(describe), MAX_LISTED))
    }

    #[test]
    fn a_pod_that_is_gone_has_its_kept_log_and_one_that_exists_its_own() {
        assert_eq!(chosen(None, None), "a kept, b live");
        assert_eq!(
            [chosen(None, Some(1)), chosen(Some(2), Some(2)), chosen(Some(0), None)],
            ["a kept", "b live", "old kept"]
        );
    }

    #[test]
    fn a_wrong_attempt_or_rank_is_answered_with_those_that_have_logs() {
        assert_eq!(chosen(Some(1), None), "attempt 1 has no logs; these attempts have: 0, 2");
        assert_eq!(chosen(None, Some(4)), "attempt 2 has no log of rank 4; it has those of: ranks 0-1, ranks 2-3");
    }
}
