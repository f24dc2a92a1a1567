//! The job has stopped reporting its progress, or none of its ranks logs any more.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::Diagnosis;

use super::Finding;
use super::finding::messages;
use crate::attempt::{Activity, Attempt, Rank, RankLog, RankState, Reports, Standstill};
use crate::cause::Cause;
use crate::time::later;

const NOT_ACTED_ON: &str = "on-stall does not act on this, since a progress bar that the node holds back looks the \
    same; print a line at the start, or submit the job with on-stall already set, in an image that has sh";
const AFTER_NCCL_SETUP: &str =
    "there has been no progress since NCCL set up its connections, so the first collective probably hangs";
const NCCL_FIX: &str = "try NCCL_P2P_DISABLE=1, and if that helps, have the admins turn off the IOMMU or PCIe ACS on the \
    nodes; between nodes, check NCCL_SOCKET_IFNAME and try NCCL_IB_DISABLE=1; if the job is only quiet, raise \
    trainyard.dev/progress-timeout";

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (Some(activity), Some(timeout)) = (&attempt.activity, attempt.timeouts.progress) else { return Vec::new() };
    match activity.reports {
        Some(reports) => in_reports(attempt, activity, reports, timeout, now),
        None if activity.reads_logs => in_logs(attempt, activity, timeout, now),
        None => Vec::new(),
    }
}

fn in_reports(
    attempt: &Attempt,
    activity: &Activity,
    reports: Reports,
    timeout: SignedDuration,
    now: Timestamp,
) -> Vec<Finding> {
    let since = reports.latest.max(activity.start);
    // No report could arrive while the operator was down, so that time neither raises an alarm nor withdraws one.
    let stall_at = later(since.max(reports.received_since), timeout);
    let stored = attempt.status.diagnosis.as_ref().filter(|stored| is_ours(stored) && stored.since.0 == since);
    if let Some(stored) = stored
        && (later(since, timeout)..stall_at).contains(&now)
    {
        return vec![Finding { recheck_at: Some(stall_at), ..Finding::unconfirmed(stored, attempt, now) }];
    }
    let percentage = attempt.status.trainer_status.as_ref().and_then(|report| report.progress_percentage);
    let at = percentage.map(|percentage| format!(", at {percentage}%")).unwrap_or_default();
    let message =
        format!("the job has reported no progress for {timeout:#}; its last report came at {}{at}", reports.latest);
    let causes =
        [Some(with_place(attempt, Cause::plain(Reason::NoProgress, message))), absent_rank(attempt, since, timeout)];
    causes.into_iter().flatten().map(|cause| Finding::stall(cause, since, stall_at)).collect()
}

fn in_logs(attempt: &Attempt, activity: &Activity, timeout: SignedDuration, now: Timestamp) -> Vec<Finding> {
    if attempt.probes.shows_usual_pause() {
        return Vec::new();
    }
    // A probe that has yet to be heard may show that the quiet job trains.
    if !activity.was_silent_for(timeout) || attempt.probes.incomplete_until.is_some() {
        let is_being_read = activity.quiet_for(timeout) <= now && !activity.logs.iter().any(RankLog::is_unreadable);
        return match activity.stored_diagnosis {
            Some(stored) if is_being_read && is_ours(stored) => vec![Finding::unconfirmed(stored, attempt, now)],
            _ => Vec::new(),
        };
    }
    let is_stall = activity.silence_limit.is_some_and(|limit| activity.was_silent_for(limit));
    let is_certain = is_surely_silent(activity, timeout);
    let would_act = matches!(attempt.settings().on_stall, Some(OnStall::Restart | OnStall::Fail));
    let finding = |cause: Cause| {
        let cause = if would_act && !is_certain { cause.with_hint(NOT_ACTED_ON) } else { cause };
        Finding {
            stall_at: is_stall.then_some(now),
            act_at: (is_stall && is_certain).then_some(now),
            ..Finding::new(cause, activity.quiet_since)
        }
    };
    let silence = with_place(attempt, silence(attempt, activity, timeout));
    let causes = [Some(silence), absent_rank(attempt, activity.quiet_since, timeout)];
    causes.into_iter().flatten().map(finding).collect()
}

/// Adds the rank that the probes suspect, or else the place of the only rank.
fn with_place(attempt: &Attempt, cause: Cause) -> Cause {
    let suspect = attempt.standstill.as_ref().and_then(Standstill::culprit);
    let (process, lead) = match (suspect, attempt.probes.processes.as_slice()) {
        (Some(suspect), _) => (suspect, "the others probably wait for "),
        (None, [only]) if attempt.probes.is_complete() && only.location().is_some() => (*only, "the job has only "),
        _ => return cause,
    };
    process.blamed_for(cause.and(&format!("{lead}{process}{}", messages::at_place(",", process.location()))))
}

fn is_ours(stored: &Diagnosis) -> bool {
    matches!(stored.reason, Reason::NoProgress | Reason::RankGone)
}

/// A log with no line at all may have just been rotated, or hide a line that has not ended, unless the line-end probe
/// ends it.
fn is_surely_silent(activity: &Activity, timeout: SignedDuration) -> bool {
    activity.logs[0].last_progress().is_some() || activity.logs.iter().all(|log| log.longest_delay(timeout).is_some())
}

fn silence(attempt: &Attempt, activity: &Activity, timeout: SignedDuration) -> Cause {
    let silence = format!("no pod has logged for {timeout:#}");
    let printed_last = activity.logs[0];
    if let Some(time) = printed_last.last_progress() {
        let name = printed_last.rank.pod.name.as_str();
        let message = format!("{silence}; the last line came from pod {name} at {time}");
        let cause = Cause::plain(Reason::NoProgress, message).in_pods([name]);
        return if printed_last.ends_in_nccl_setup() { cause.and(AFTER_NCCL_SETUP).with_hint(NCCL_FIX) } else { cause };
    }
    let message = match attempt.coordinator() {
        Some(address) if activity.logs.len() > 1 => {
            format!("{silence}, nor before; the ranks may not have met at {address}")
        }
        _ => format!("{silence}, nor before"),
    };
    Cause::plain(Reason::NoProgress, message)
}

/// A rank whose absence would explain why the others have shown no progress since `quiet_since`.
fn absent_rank(attempt: &Attempt, quiet_since: Timestamp, timeout: SignedDuration) -> Option<Cause> {
    let oldest_run = attempt.ranks.iter().filter_map(Rank::running_since).min();
    let (rank, what) = attempt.ranks.iter().find_map(|rank| match (rank.state, rank.last_failed) {
        (RankState::Succeeded(_), _) => Some((rank, "has exited with code 0")),
        (RankState::Running(restarted), Some(failed)) => {
            let others_kept_running = oldest_run < Some(failed);
            let is_quiet_since_then = quiet_since.duration_since(restarted) < timeout;
            (others_kept_running && is_quiet_since_then).then_some((rank, "was started again alone"))
        }
        _ => None,
    })?;
    messages::rank_gone(attempt, rank, &format!("pod {} {what}", rank.pod.name))
}
