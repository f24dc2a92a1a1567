//! Keeps the ends of the logs of failures and stalls, in Secrets that the job owns.
//!
//! The operator can neither read nor delete a Secret, since the answer to a deletion may have the data too. So a job
//! has a fixed set of names, and new logs replace old ones.

use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use trainyard_api::probe::{KEPT_STACKS_KEY, Stacks};
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{KeptLogs, KeptPod, TrainJobStatus, child_metadata};

use crate::attempt::{Attempt, ReadLogs, logs_of_failure, logs_of_stall};
use crate::cause::shorten;
use crate::observed::{Evidence, Observed};

const MAX_SECRETS: usize = 5;
/// The first attempt may have both stalled and failed.
const MAX_OF_FIRST_ATTEMPT: usize = 2;
const CULPRIT_BYTES: usize = 64 * 1024;
const PEER_BYTES: usize = 16 * 1024;
const MAX_STACKS: usize = 32;
const STACKS_BYTES: usize = 256 * 1024;

/// A Secret to write, and its entry in the status.
#[derive(Clone, Debug, PartialEq)]
pub struct LogsToKeep {
    /// The Secret. If one of its name exists, it is the job's own and is to be replaced.
    pub secret: Secret,
    entry: KeptLogs,
}

impl LogsToKeep {
    fn with_stacks(mut self, mut stacks: Stacks) -> Self {
        stacks.cut_to(MAX_STACKS);
        let text = serde_json::to_vec(&stacks).ok().filter(|it| !stacks.groups.is_empty() && it.len() <= STACKS_BYTES);
        self.secret.data.get_or_insert_default().extend(text.map(|it| (KEPT_STACKS_KEY.into(), ByteString(it))));
        self
    }

    /// Enters the write in the status. `error` is why it failed, if it did.
    pub fn record(self, error: Option<String>, status: &mut TrainJobStatus) {
        // A write that was refused has left the Secret as it was, with fewer logs of the same failure.
        let is_earlier = |kept: &KeptLogs| (&kept.secret, kept.attempt) == (&self.entry.secret, self.entry.attempt);
        if error.is_some() && status.kept_logs.iter().any(|kept| is_earlier(kept) && kept.error.is_none()) {
            return;
        }
        status.kept_logs.retain(|kept| kept.secret != self.entry.secret);
        status.kept_logs.push(KeptLogs { error: error.map(shorten), ..self.entry });
        status.kept_logs.sort_by_key(|kept| (kept.attempt, kept.time.0));
    }
}

/// The logs of the latest failure in `status`, unless they are kept already.
pub fn failure_logs_to_keep(observed: &Observed, evidence: &Evidence, status: &TrainJobStatus) -> Option<LogsToKeep> {
    let failure = status.last_failure.as_ref()?;
    let logs = logs_of_failure(observed, evidence, failure)?;
    // `status` may have the restart for this failure already.
    let stored = observed.job.status.as_ref();
    let is_before_stall_restart = observed.stored_recovery().is_some_and(|it| it.start_time >= failure.time);
    let own_restarts = stored.map_or(0, TrainJobStatus::own_restarts) - i32::from(is_before_stall_restart);
    let attempt = failure.attempt.saturating_add(own_restarts);
    let is_same = |kept: &&KeptLogs| kept.attempt == attempt && is_of_crash(kept) && kept.time.0 >= logs.since;
    let earlier = status.kept_logs.iter().find(is_same);
    let name = earlier.map_or_else(|| next_name(observed, status), |kept| kept.secret.clone());
    let new = to_keep(observed, &logs, name, (attempt, failure.reason, failure.time.clone()))?;
    earlier.is_none_or(|earlier| tells_more(&new.entry, earlier)).then_some(new)
}

/// The logs of the stall that `status` is the first to have.
pub fn stall_logs_to_keep(observed: &Observed, evidence: &Evidence, status: &TrainJobStatus) -> Option<LogsToKeep> {
    let logs = logs_of_stall(observed, evidence, status)?;
    let attempt = status.restarts.unwrap_or(0);
    // An attempt that stalls again and again must not push out the logs of the others.
    let earlier = status.kept_logs.iter().skip(1).find(|kept| kept.attempt == attempt && !is_of_crash(kept));
    let name = earlier.map_or_else(|| next_name(observed, status), |kept| kept.secret.clone());
    let new = to_keep(observed, &logs, name, (attempt, status.diagnosis.as_ref()?.reason, Time(logs.since)))?;
    Some(new.with_stacks(Attempt::new(observed, Some(evidence), status, logs.since).probes.stacks()))
}

fn is_of_crash(kept: &KeptLogs) -> bool {
    kept.reason.parse().is_ok_and(|reason: Reason| reason.class() == Class::Crash)
}

/// The pods go one by one, and their logs must not go with them.
fn tells_more(new: &KeptLogs, earlier: &KeptLogs) -> bool {
    let has_other_cause = (&new.reason, &new.time) != (&earlier.reason, &earlier.time);
    let has_more_logs = new.pods.len() >= earlier.pods.len() && new.pods != earlier.pods;
    has_other_cause || has_more_logs || earlier.error.is_some()
}

/// An unused name, or else that of the oldest logs that are not the first attempt's.
fn next_name(observed: &Observed, status: &TrainJobStatus) -> String {
    let kept = &status.kept_logs;
    let of_first = kept.iter().take(MAX_OF_FIRST_ATTEMPT).take_while(|it| it.attempt == kept[0].attempt).count();
    if let Some(oldest) = kept.get(of_first).filter(|_| kept.len() >= MAX_SECRETS) {
        return oldest.secret.clone();
    }
    // With the UID in it, the name is not that of a deleted job's Secret.
    let uid: String = observed.job.uid().chars().take(8).collect();
    format!("{}-logs-{uid}-{}", observed.job.name(), kept.len())
}

fn to_keep(observed: &Observed, logs: &ReadLogs, name: String, what: (i32, Reason, Time)) -> Option<LogsToKeep> {
    let (jobset, (attempt, reason, time)) = (observed.own_jobset()?, what);
    let mut entry =
        KeptLogs { attempt, reason: reason.to_string(), time, secret: name.clone(), pods: Vec::new(), error: None };
    let metadata = child_metadata(&observed.job.metadata, name);
    let mut secret = Secret { metadata, type_: Some(KeptLogs::SECRET_TYPE.into()), ..Secret::default() };
    for (pod, log) in &logs.logs {
        let text = log.text(if entry.pods.is_empty() { CULPRIT_BYTES } else { PEER_BYTES })?;
        secret.data.get_or_insert_default().insert(pod.name.clone(), ByteString(text.into()));
        let (container, exit_code) = (log.request.container.clone(), log.request.exit_code);
        let ranks = jobset.ranks_in_log(pod, &container);
        entry.pods.push(KeptPod { name: pod.name.clone(), container, ranks, exit_code });
    }
    (!entry.pods.is_empty()).then_some(LogsToKeep { secret, entry })
}
