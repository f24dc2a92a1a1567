//! Which logs to read when an attempt fails or stalls, and which of them are worth keeping.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, Failure, TrainJobStatus};

use super::counted_pods;
use super::crash::{Crash, Ending};
use super::culprits::has_log;
use super::episode::{Episode, Order, Role};
use crate::observed::{ContainerFacts, CrashLog, CrashLogRequest, Evidence, Observed, PodFacts};

/// The logs of at most this many pods are read at once, and in all if a pod has a cause of its own.
const BATCH: usize = 16;
/// While all that have failed are victims, the logs of this many pods are searched for the culprit.
const MAX_PODS: usize = 64;
/// The logs of the culprit and of its peers, this many in all, are kept.
const KEPT_PODS: usize = 4;

/// The logs of one failure or stall.
pub(crate) struct ReadLogs<'a> {
    pub logs: Vec<(&'a PodFacts, &'a CrashLog)>,
    /// Whatever happened at this time or later belongs to the same failure.
    pub since: Timestamp,
}

/// The logs that could name the cause of the latest failure, show that another pod is to blame, or are to be kept.
/// Their results go into [`Evidence::crash_logs`], and may make more due.
pub fn crash_logs_to_read(observed: &Observed, evidence: &Evidence) -> Vec<CrashLogRequest> {
    let pods = counted_pods(observed, evidence);
    let Some(episode) = Episode::latest(observed, &pods, evidence) else { return Vec::new() };
    let mut requests = of_crashes(&episode);
    // The pods of a failure that was stored before the operator restarted have moved on.
    let is_fresh = episode.stored.is_none() || episode.logs().next().is_some();
    if is_fresh
        && let Some(first) = episode.first_crash().or_else(|| episode.crashes.iter().find(|it| it.is(episode.stored)))
    {
        for request in of_first_and_peers(&episode, first) {
            if !requests.iter().any(|it| it.pod == request.pod) {
                requests.push(request);
            }
        }
    }
    requests.truncate(BATCH);
    requests
}

/// The logs of the failed containers that could come first.
fn of_crashes(episode: &Episode) -> Vec<CrashLogRequest> {
    // A pod that failed after one whose own cause is known cannot be the first.
    let stored = episode.stored.map(|stored| Order::of_stored(stored, &episode.evidence.catalogue));
    let is_stored_vague = stored.as_ref().is_some_and(|order| order.is_vague && order.role == Role::Culprit);
    let known = episode.crashes.iter().filter(|crash| crash.is_fully_known()).map(Order::of_crash).chain(stored);
    let time_to_beat = known.filter(Order::is_clear_cause).map(|order| order.seconds).min().unwrap_or(i64::MAX);
    let has_own_cause = |crash: &Crash| crash.log.is_some() && Order::of_crash(crash).role == Role::Culprit;
    let limit = if episode.crashes.iter().any(has_own_cause) { BATCH } else { MAX_PODS };

    // The logs that have been read come first in the list, so that they count towards the limit.
    let mut crashes: Vec<_> = episode.crashes.iter().filter(|crash| crash.container().is_some()).collect();
    crashes
        .sort_by_cached_key(|it| (it.log.is_none(), it.ending == Ending::FailedWhileTerminating, Order::of_crash(it)));
    crashes.truncate(limit);
    crashes.retain(|crash| {
        crash.log.is_none() && (is_stored_vague || !crash.is(episode.stored)) && crash.time.as_second() < time_to_beat
    });
    crashes.iter().filter_map(|crash| CrashLogRequest::of(crash.pod, crash.container()?)).collect()
}

/// The first pod's log is kept with a few of its peers'. A victim's peers are all read, since one is the culprit.
fn of_first_and_peers(episode: &Episode, first: &Crash) -> Vec<CrashLogRequest> {
    let is_victim = Order::of_crash(first).role != Role::Culprit;
    let unread = |pod: &PodFacts, container: &ContainerFacts| {
        let crashed = episode.crashes.iter().find(|it| it.pod.uid == pod.uid && it.container() == Some(container));
        match crashed {
            Some(crash) if crash.log.is_none() && (is_victim || pod.uid == first.pod.uid) => {
                CrashLogRequest::of(pod, container)
            }
            _ if episode.log_of(pod, container).is_some() => None,
            Some(_) => CrashLogRequest::of(pod, container),
            None if !has_log(container) => None,
            None => Some(CrashLogRequest {
                should_follow: is_victim && container.succeeded.is_none(),
                ..CrashLogRequest::so_far(pod, container, episode.time)
            }),
        }
    };
    let own = (first.pod, first.container().or_else(|| first.pod.work_container(episode.jobset)));
    let pods = [own].into_iter().chain(episode.peers_of(&first.pod.name));
    // A failure in place has no termination message, so only its log shows whether the peers' must be followed.
    let is_unknown = first.pod.has_failed_in_place() && first.log.is_none();
    let of_known = if is_victim { MAX_PODS } else { KEPT_PODS };
    let pods = pods.take(if is_unknown { 1 } else { of_known });
    pods.filter_map(|(pod, container)| unread(pod, container?)).collect()
}

/// The logs to keep of the latest failure, with the culprit's first.
pub(crate) fn logs_of_failure<'a>(
    observed: &Observed<'a>,
    evidence: &'a Evidence,
    failure: &Failure,
) -> Option<ReadLogs<'a>> {
    if evidence.crash_logs.is_empty() {
        return None;
    }
    let episode = Episode::latest(observed, &counted_pods(observed, evidence), evidence)?;
    let crash = episode.crashes.iter().find(|crash| crash.is(Some(failure)))?;
    let own = (crash.pod, crash.container().or_else(|| crash.pod.work_container(episode.jobset)));
    let (culprits, others): (Vec<_>, Vec<_>) =
        episode.peers_of(&failure.pod).partition(|(pod, _)| failure.culprits.contains(&pod.name));
    let readable = |(pod, container): (&'a PodFacts, Option<&ContainerFacts>)| {
        Some((pod, episode.log_of(pod, container?).filter(|log| log.has_text())?))
    };
    let logs = culprits.into_iter().chain([own]).chain(others).filter_map(readable).take(KEPT_PODS).collect();
    Some(ReadLogs { logs, since: episode.started })
}

/// The logs to keep of an attempt that `status` is the first to call stalled, or to stop at its deadline. Their
/// results go into [`Evidence::crash_logs`].
pub fn stall_logs_to_read(observed: &Observed, evidence: &Evidence, status: &TrainJobStatus) -> Vec<CrashLogRequest> {
    let Some((time, containers)) = stalled_containers(observed, evidence, status) else { return Vec::new() };
    containers.into_iter().map(|(pod, container)| CrashLogRequest::so_far(pod, container, time)).collect()
}

pub(crate) fn logs_of_stall<'a>(
    observed: &Observed<'a>,
    evidence: &'a Evidence,
    status: &TrainJobStatus,
) -> Option<ReadLogs<'a>> {
    let (since, containers) = stalled_containers(observed, evidence, status)?;
    let latest = |(pod, container): (&'a PodFacts, &ContainerFacts)| {
        let log = evidence.crash_logs.iter().rfind(|log| log.is_since(since) && log.is_of_container(pod, container))?;
        log.is_readable.then_some((pod, log))
    };
    Some(ReadLogs { logs: containers.into_iter().filter_map(latest).collect(), since })
}

type Containers<'a> = Vec<(&'a PodFacts, &'a ContainerFacts)>;

/// The time of the stall, and the containers of the pods that it names and of the first ranks.
fn stalled_containers<'a>(
    observed: &Observed<'a>,
    evidence: &'a Evidence,
    status: &TrainJobStatus,
) -> Option<(Timestamp, Containers<'a>)> {
    let (jobset, diagnosis) = (observed.live_jobset()?, status.diagnosis.as_ref()?);
    let type_ = match diagnosis.reason {
        Reason::DeadlineExceeded => ConditionType::Failed,
        // The logs of each failure in the loop are kept already.
        Reason::CrashLoop | Reason::InitCrashLoop => return None,
        _ => ConditionType::Stalled,
    };
    let was_so = observed.job.status.as_ref().is_some_and(|stored| stored.is(type_));
    let time = status.condition(type_).filter(|_| !was_so)?.last_transition_time.0;

    let is_named = |pod: &PodFacts| diagnosis.pods.iter().position(|name| *name == pod.name);
    let mut pods = counted_pods(observed, evidence);
    pods.retain(|pod| pod.is_active() || is_named(pod).is_some());
    let is_trainer = |pod: &PodFacts| jobset.trainer().is_some_and(|job| job.name == pod.replicated_job);
    pods.sort_by_key(|pod| (is_named(pod).unwrap_or(usize::MAX), !is_trainer(pod), pod.index));
    let started = |pod: &'a PodFacts| Some((pod, pod.work_container(jobset).filter(|it| has_log(it))?));
    Some((time, pods.into_iter().filter_map(started).take(KEPT_PODS).collect()))
}
