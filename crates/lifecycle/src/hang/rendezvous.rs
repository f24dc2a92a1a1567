//! Ranks that keep trying to reach their coordinator.
//!
//! A healthy rank retries until the first pod is up, and may never print again. So only a retry counts that was logged
//! after the timeout had passed with no progress anywhere.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;

use super::listening::{Errand, Listening, RankLog, recheck_interval};
use super::{Hang, later, silence};
use crate::Cause;

/// Launchers back off, but a rank whose last try is older than this, and than the timeout, has got through.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_mins(3);
/// How many timeouts after the start are each worth a read. Launchers give up by themselves within 20 minutes.
const EARLY_CHECKS: i32 = 4;

/// From PyTorch and XGBoost.
const RETRIES: [&str; 7] = [
    "network addresses of",
    "client socket has timed out",
    "client socket has failed to connect",
    "failed to connect/validate",
    "waiting in store based barrier",
    "failed to connect to:",
    "retrying connection to",
];
/// In a line that also names the coordinator, as from a script that waits for it.
const WAITING: [&str; 8] = [
    "waiting for",
    "retrying",
    "failed to connect",
    "connection refused",
    "not resolve",
    "can't find",
    "unknown host",
    "not known",
];
/// What comes along with a retry.
const ASIDES: [&str; 4] =
    ["exception raised from", "<omitting python frames>", "- [socket.", "[c10d] the hostname of the client socket"];

pub(super) enum Line {
    Retry,
    Aside,
    Blank,
    Progress,
}

/// `host` is the coordinator's.
pub(super) fn classify(line: &str, host: Option<&str>) -> Line {
    let line = line.rsplit('\r').find(|shown| !shown.is_empty()).unwrap_or_default().to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    let is_launchers = has(&["[c10d]", "collective/socket", "store based barrier"]);
    if (is_launchers && has(&RETRIES)) || (host.is_some_and(|host| line.contains(host)) && has(&WAITING)) {
        Line::Retry
    } else if has(&ASIDES) || (line.starts_with("frame #") && line.contains("(0x")) {
        Line::Aside
    } else if line.trim().is_empty() {
        Line::Blank
    } else {
        Line::Progress
    }
}

/// The two logs that tell: that of a rank which connects, and that of the first, which may still be busy.
struct Meeting<'a> {
    guest: RankLog<'a>,
    host: RankLog<'a>,
    timeout: SignedDuration,
    /// The guest's latest retry, if it is still at it.
    retry: Option<Timestamp>,
    is_held: bool,
}

impl<'a> Meeting<'a> {
    fn of(job: &Listening<'a>) -> Option<Self> {
        let is_due = job.coordinator.is_some() && job.voices.len() > 1 && job.report.is_none();
        let timeout = job.watch.short_timeout().filter(|_| is_due)?;
        let retry_of = |voice: &RankLog| {
            let pulse = voice.pulse.filter(|pulse| pulse.is_readable)?;
            let is_recent = |time: Timestamp| pulse.read_at.duration_since(time) <= LONGEST_BACKOFF.max(timeout);
            pulse.retry.filter(|time| *time > job.quiet_since && is_recent(*time))
        };
        let held = job.held(&[Reason::RendezvousFailing]);
        let is_named = |voice: &RankLog| held.is_some_and(|held| held.pods.contains(&voice.rank.pod.name));
        let voices = || job.voices.iter().copied();
        let guest = voices().max_by_key(|it| (retry_of(it).is_some(), is_named(it), it.rank.pod.index))?;
        let host = voices().min_by_key(|voice| voice.rank.pod.index)?;
        Some(Self { guest, host, timeout, retry: retry_of(&guest), is_held: held.is_some() })
    }
}

pub(super) fn hang(job: &Listening) -> Option<Hang> {
    let Meeting { guest, host, timeout, retry, is_held } = Meeting::of(job)?;
    if guest.is_unreadable() || host.is_unreadable() {
        return None;
    }
    if guest.pulse.is_none() || host.pulse.is_none() {
        return job.held(&[Reason::RendezvousFailing]).map(|held| job.watch.keep(held));
    }
    let is_silent = job.watch.progress_timeout().is_some_and(|timeout| silence::has_lasted(job, timeout));
    let has_failed = retry? >= job.after(if is_silent || is_held { timeout / 2 } else { timeout });
    let (name, address) = (&guest.rank.pod.name, job.coordinator.as_ref()?);
    let message = format!("the ranks have not met within {timeout:#}: pod {name} keeps trying to reach {address}");
    let cause = Cause::plain(Reason::RendezvousFailing, message).in_pods([name.as_str()]);
    (has_failed && host.read_at() >= job.after(timeout)).then(|| Hang::stall(cause, job.quiet_since))
}

pub(super) fn errand<'a>(job: &Listening<'a>) -> Option<Errand<'a>> {
    let Meeting { guest, host, timeout, retry, is_held } = Meeting::of(job)?;
    if retry.is_some() || is_held {
        let again = later(guest.read_at().min(host.read_at()), recheck_interval(timeout));
        return Some((again.max(job.after(timeout)), vec![guest, host]));
    }
    let time = later(guest.read_at().max(job.start), timeout);
    let is_early = time.max(job.watch.now) < later(job.start, timeout.saturating_mul(EARLY_CHECKS + 1));
    // Otherwise the check for silence comes as soon.
    (is_early && Some(timeout) != job.watch.progress_timeout()).then(|| (time, vec![guest]))
}
