//! A job that has stopped reporting, or logging.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::TrainJobStatus;

use super::listening::{Errand, Listening, RankLog, recheck_interval};
use super::ranks::Standing;
use super::{Finding, Hang, gone, later};
use crate::{Cause, Evidence};

/// A silence is out of rhythm once it is this many times the longest before.
const GAPS: i32 = 4;
const SILENT: [Reason; 2] = [Reason::NoProgress, Reason::RankGone];
const NOT_ACTED_ON: &str = "on-stall does not act on this, since a progress bar that the node holds back looks the \
    same; print a line at the start, or submit the job with on-stall already set, in an image that has sh";

pub(super) fn of_reports(job: &Listening, report: Timestamp) -> Finding {
    let watch = job.watch;
    let Some(timeout) = watch.progress_timeout() else { return Finding::default() };
    let since = report.max(job.start);
    // No report could arrive while the operator was down.
    let counted_from = watch.evidence.receives_reports_since.map_or(since, |time| time.max(since));
    let found = watch.after(counted_from, Some(timeout), || {
        let percentage = watch.status.trainer_status.as_ref().and_then(|it| it.progress_percentage);
        let at = percentage.map(|percentage| format!(", at {percentage}%")).unwrap_or_default();
        let message = format!("the job has reported no progress for {timeout:#}; its last report came at {report}{at}");
        gone::behind_silence(watch, since).unwrap_or_else(|| Cause::plain(Reason::NoProgress, message))
    });
    let held = watch.held(&SILENT).filter(|held| held.since.0 == since && later(since, timeout) <= watch.now);
    Finding { hang: found.hang.map(|hang| Hang { since, ..hang }).or(held.map(|held| watch.keep(held))), ..found }
}

/// Whether each log was read once the job had been quiet for this long, and showed nothing new.
pub(super) fn has_lasted(job: &Listening, duration: SignedDuration) -> bool {
    job.voices.iter().all(|voice| !voice.is_unreadable() && voice.read_at() >= job.after(duration))
}

/// How long a silence lasts before it is a stall. Some healthy jobs never print, so it may be none.
fn stalls_after(job: &Listening, timeout: SignedDuration) -> Option<SignedDuration> {
    let (watch, evidence) = (job.watch, job.watch.evidence);
    let has_left = job.coordinator.is_some() && watch.ranks.iter().any(|it| matches!(it.standing, Standing::Done(_)));
    if evidence.settings.progress_timeout.is_some() || evidence.settings.on_stall.is_some() || has_left {
        // A line that was printed just in time may show only with the next line end.
        let delay = job.voices.iter().filter_map(|voice| voice.longest_delay(timeout)).max();
        return Some(timeout.saturating_add(delay.unwrap_or_default()));
    }
    let steady = job.voices.iter().filter_map(|voice| voice.pulse).filter(|pulse| pulse.span > timeout);
    let recent = steady.max_by_key(|pulse| pulse.progress)?.longest_gap;
    let outlasted = SignedDuration::from_secs(watch.status.longest_silence_seconds.unwrap_or(0));
    Some(recent.max(outlasted).saturating_mul(GAPS).max(timeout))
}

pub(super) fn hang(job: &Listening) -> Option<Hang> {
    let timeout = job.watch.progress_timeout()?;
    if !has_lasted(job, timeout) {
        let is_being_read = job.after(timeout) <= job.watch.now && !job.voices.iter().any(RankLog::is_unreadable);
        return job.held(&SILENT).filter(|_| is_being_read).map(|held| job.watch.keep(held));
    }
    let is_stall = stalls_after(job, timeout).is_some_and(|duration| has_lasted(job, duration));
    let cause = gone::behind_silence(job.watch, job.quiet_since).unwrap_or_else(|| cause(job, timeout));
    let may_act = is_surely_silent(job, timeout);
    let would_act = matches!(job.watch.evidence.settings.on_stall, Some(OnStall::Restart | OnStall::Fail));
    let cause = if would_act && !may_act { cause.with_hint(NOT_ACTED_ON) } else { cause };
    Some(Hang { is_stall, may_act, ..Hang::stall(cause, job.quiet_since) })
}

/// A log with no line at all may have just been rotated, or hide a line that has not ended, unless our probe ends it.
fn is_surely_silent(job: &Listening, timeout: SignedDuration) -> bool {
    job.voices[0].progress().is_some() || job.voices.iter().all(|voice| voice.longest_delay(timeout).is_some())
}

fn cause(job: &Listening, timeout: SignedDuration) -> Cause {
    let talker = job.voices[0];
    let (name, silence) = (&talker.rank.pod.name, format!("no pod has logged for {timeout:#}"));
    match (talker.progress(), job.coordinator.as_ref().filter(|_| job.voices.len() > 1)) {
        (Some(time), _) => {
            Cause::plain(Reason::NoProgress, format!("{silence}; the last line came from pod {name} at {time}"))
                .in_pods([name.as_str()])
        }
        (None, Some(address)) => {
            Cause::plain(Reason::NoProgress, format!("{silence}, nor before; the ranks may not have met at {address}"))
        }
        (None, None) => Cause::plain(Reason::NoProgress, format!("{silence}, nor before")),
    }
}

pub(super) fn errands<'a>(job: &Listening<'a>) -> Vec<Errand<'a>> {
    let Some(timeout) = job.watch.progress_timeout() else { return Vec::new() };
    if !has_lasted(job, timeout) {
        return vec![sweep(job, job.after(timeout), timeout)];
    }
    // The one that printed last, and the others in turn.
    let pair = [job.voices[0]].into_iter().chain(job.voices.iter().copied().min_by_key(RankLog::read_at));
    let recheck = |pause| (later(job.voices[0].read_at(), pause), pair.collect());
    match stalls_after(job, timeout) {
        Some(duration) if has_lasted(job, duration) => vec![recheck(recheck_interval(timeout))],
        Some(duration) => vec![sweep(job, job.after(duration), timeout), recheck(timeout)],
        None => vec![recheck(timeout)],
    }
}

/// In a healthy job the first log is enough, and moves the time. Only silence needs them all.
fn sweep<'a>(job: &Listening<'a>, time: Timestamp, timeout: SignedDuration) -> Errand<'a> {
    let first = job.voices[0];
    if first.read_at() < time {
        return (time, vec![first]);
    }
    // While one cannot be read, the others could prove nothing.
    let unreadable = job.voices.iter().copied().filter(RankLog::is_unreadable);
    let Some(oldest) = unreadable.clone().min_by_key(RankLog::read_at) else {
        return (time, job.voices.iter().copied().filter(|voice| voice.read_at() < time).collect());
    };
    let latest = unreadable.map(|voice| voice.read_at()).fold(time, Timestamp::max);
    (later(latest, SignedDuration::from_secs((timeout.as_secs() / 4).max(1))), vec![first, oldest])
}

/// The length in seconds of the diagnosed silence that the job has just come out of by itself.
pub(crate) fn outlasted(stored: &TrainJobStatus, evidence: &Evidence) -> Option<i64> {
    let since = stored.diagnosis.as_ref().filter(|it| it.reason == Reason::NoProgress)?.since.0;
    let spoken =
        evidence.log_activity.values().filter(|pulse| pulse.started <= since).filter_map(|pulse| pulse.progress);
    spoken.max().map(|time| time.duration_since(since).as_secs()).filter(|seconds| *seconds > 0)
}
