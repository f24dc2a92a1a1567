//! Finds the pod that is to blame, where that is not the one that failed.
//!
//! A rank that timed out waited for one that may still run, and mpirun fails for a rank in another pod.

use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{Failure, Ranks};

use super::crash::{Crash, Ending};
use super::crash_message::{subject, what_log_shows};
use super::episode::{Episode, Order, Role};
use crate::cause::shorten;
use crate::logs::LogMatch;
use crate::observed::{ContainerFacts, ContainerState, PodFacts};

/// If more pods than this have printed no error, most of them have just not timed out yet.
const MAX_SUSPECTS: usize = 3;

/// What is known of another pod when one has failed as a victim.
enum Peer<'a> {
    Victim,
    /// It has printed a cause of its own, and has not exited yet.
    Failing(&'a LogMatch),
    /// It has printed no error. The words say what it was doing.
    Suspect(&'static str),
    Unknown,
}

/// Describes the episode's first crash, with the other pods weighed in.
pub(super) fn weigh(episode: &Episode, crash: &Crash) -> Failure {
    let mut failure = crash.to_failure();
    let own_rank = episode.jobset.ranks_in_log(crash.pod, failure.container.as_deref().unwrap_or_default());
    failure.rank = failure.rank.or_else(|| own_rank?.only());
    if crash.is_caused_by_peer() {
        // The victim's rank and line would pass for the culprit's.
        (failure.rank, failure.location) = (None, None);
        if let Some(failure) = after_hang(episode, &failure) {
            return failure;
        }
    }
    if episode.jobset.workers().is_some() {
        return with_mpi_worker(episode, crash, failure);
    }
    if Order::of_crash(crash).role == Role::Culprit || !has_peers(episode, crash) {
        return failure;
    }
    let peers: Vec<_> =
        episode.peers_of(&crash.pod.name).map(|(pod, it)| (pod, peer(episode, crash, pod, it))).collect();
    let mut failing =
        peers.iter().filter_map(|(pod, it)| if let Peer::Failing(found) = it { Some((pod, found)) } else { None });
    if let Some((pod, found)) = failing.next() {
        return with_failing_peer(episode, failure, pod, found);
    }
    let wanted = episode.jobset.training_jobs().map(|job| job.total_pods).fold(0, i32::saturating_add);
    let is_complete = usize::try_from(wanted) == Ok(peers.len() + 1);
    if !is_complete || peers.iter().any(|(_, peer)| matches!(peer, Peer::Unknown)) {
        // The pods that the stored verdict rests on are gone, or their logs are.
        let is_victim =
            |name: &String| peers.iter().any(|(pod, peer)| pod.name == *name && matches!(peer, Peer::Victim));
        let stored =
            episode.stored.filter(|stored| !stored.culprits.is_empty() && !stored.culprits.iter().any(is_victim));
        return stored.cloned().unwrap_or(failure);
    }
    let suspects =
        peers.iter().filter_map(|(pod, it)| if let Peer::Suspect(doing) = it { Some((*pod, *doing)) } else { None });
    if crash.is_caused_by_peer() { with_suspects(episode, failure, &suspects.collect::<Vec<_>>()) } else { failure }
}

/// Blames the rank that the probes had named before its victims gave up.
fn after_hang(episode: &Episode, victim: &Failure) -> Option<Failure> {
    let Some(hang) = episode.hang else {
        // A victim's failure has a location only if it came from here.
        return episode.stored.filter(|stored| stored.reason == victim.reason && stored.location.is_some()).cloned();
    };
    Some(Failure {
        message: shorten(format!("{}; then {}", hang.message, victim.message)),
        culprits: hang.pods.iter().filter(|pod| **pod != victim.pod).cloned().collect(),
        rank: hang.rank,
        location: hang.location.clone(),
        ..victim.clone()
    })
}

/// True if the container that crashed is one that trains.
fn has_peers(episode: &Episode, crash: &Crash) -> bool {
    let work = crash.pod.work_container(episode.jobset).map(|container| &container.name);
    let trains = episode.jobset.training_jobs().any(|job| job.name == crash.pod.replicated_job);
    trains && work.is_some() && work == crash.container().map(|container| &container.name)
}

fn peer<'a>(episode: &Episode<'a>, victim: &Crash, pod: &PodFacts, container: Option<&ContainerFacts>) -> Peer<'a> {
    let own_crashes = || episode.crashes.iter().filter(|crash| crash.pod.uid == pod.uid);
    // A pod that failed for a cause of its own would have come first.
    if own_crashes().any(|crash| crash.ending == Ending::Failed || crash.is_caused_by_peer()) {
        return Peer::Victim;
    }
    let Some(container) = container.filter(|container| has_log(container)) else {
        return Peer::Suspect("had not started");
    };
    let Some(log) = episode.log_of(pod, container).filter(|log| log.is_readable) else { return Peer::Unknown };
    if let Some(warning) = log.warnings.iter().find(|warning| warning.is_cause_of(victim.reason())) {
        return Peer::Failing(warning);
    }
    match log.log_match.as_ref().filter(|found| found.is_fatal()) {
        Some(found) if found.is_symptom() || (found.may_be_symptom() && !victim.is_caused_by_peer()) => Peer::Victim,
        // A process that is told to stop often raises or aborts on its way out.
        Some(found) if log.request.exit_code.is_none() => Peer::Failing(found),
        _ if container.succeeded.is_some() && pod.deleted.is_none() => Peer::Suspect("had already exited with code 0"),
        _ => Peer::Suspect("was still running, and had printed no error"),
    }
}

/// True once the container has run.
pub(super) fn has_log(container: &ContainerFacts) -> bool {
    !matches!(container.state, ContainerState::Waiting { .. })
}

fn with_failing_peer(episode: &Episode, victim: Failure, pod: &PodFacts, found: &LogMatch) -> Failure {
    let class = found.class();
    let what = what_log_shows(found).unwrap_or_default();
    Failure {
        reason: found.reason(),
        class,
        may_be_symptom: found.may_be_symptom(),
        message: shorten(format!(
            "{} had printed an error, but not exited: {what}; then {}",
            subject(pod, class),
            victim.message
        )),
        hint: found.cause.as_ref().map_or(Reason::ContainerFailed.fix(), |cause| &cause.fix).into(),
        culprits: vec![pod.name.clone()],
        exception: found.exception.clone(),
        rank: found.rank.or_else(|| episode.jobset.ranks_in(pod)?.only()),
        location: found.location.clone(),
        ..victim
    }
}

fn with_suspects(episode: &Episode, victim: Failure, suspects: &[(&PodFacts, &str)]) -> Failure {
    let verdict = match victim.reason {
        Reason::PeerLost => "is the peer that was lost, as when it leaves the loop early or cleans up after an error",
        _ => "kept the others waiting past their timeout, being slow, stuck or busy with work of its own",
    };
    let (summary, rank) = match suspects {
        [(pod, doing)] => {
            let rank = episode.jobset.ranks_in(pod).and_then(Ranks::only);
            let named = rank.map(|rank| format!(" (rank {rank})")).unwrap_or_default();
            (format!("pod {}{named} {doing}, so it probably {verdict}", pod.name), rank)
        }
        [_, _, ..] if suspects.len() <= MAX_SUSPECTS => {
            let names: Vec<_> = suspects.iter().map(|(pod, _)| pod.name.as_str()).collect();
            (format!("pods {} had printed no error, so one of them probably {verdict}", names.join(" and ")), None)
        }
        _ => return victim,
    };
    let culprits = suspects.iter().map(|(pod, _)| pod.name.clone()).collect();
    Failure { message: shorten(format!("{summary}; its victim, {}", victim.message)), culprits, rank, ..victim }
}

/// Blames the worker in which the rank ran that mpirun tells of.
fn with_mpi_worker(episode: &Episode, crash: &Crash, failure: Failure) -> Failure {
    let Some(found) = crash.log_match().filter(|found| !found.is_symptom() && found.reason() == failure.reason) else {
        return failure;
    };
    let pods = || episode.pods.iter().copied();
    let has_host = |pod: &&PodFacts| {
        let end = format!("-{}-{}-{}", pod.replicated_job, pod.index.0, pod.index.1);
        found.host.as_ref().is_some_and(|host| host.ends_with(&end))
    };
    let has_rank =
        |pod: &&PodFacts| episode.jobset.ranks_in(pod).zip(found.rank).is_some_and(|(all, it)| all.contains(it));
    let Some(worker) = pods().find(has_host).or_else(|| pods().find(has_rank)) else {
        return episode.stored.filter(|stored| crash.is(Some(stored))).cloned().unwrap_or(failure);
    };
    if worker.uid == crash.pod.uid {
        return failure;
    }
    let rank = found.rank.map_or("a rank".into(), |rank| format!("rank {rank}"));
    let message = format!(
        "{rank} failed in the worker, {}: {}; so mpirun in pod {} exited with code {}",
        subject(worker, failure.class),
        what_log_shows(found).unwrap_or_default(),
        failure.pod,
        failure.exit_code.unwrap_or_default(),
    );
    Failure { message: shorten(message), culprits: vec![worker.name.clone()], ..failure }
}
