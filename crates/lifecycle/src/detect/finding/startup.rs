//! Turns the faults of single pods that do not start into findings about the job.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::ConditionType;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::time::{later, next_after};

/// What keeps one pod from starting, or the pods that one Job lacks, or all of them.
pub(crate) struct StartupFault<'a> {
    pub reason: Reason,
    /// The words that follow "2 of 4 pods" in the message, or the whole message if `count` is 0.
    pub text: String,
    /// A hint that takes the place of the reason's general one.
    pub hint: Option<String>,
    pub pod: Option<&'a str>,
    /// How many pods it holds up. This is 0 for a fault of the job as a whole.
    pub count: i32,
    /// When the objects say that it began.
    pub began: Option<Timestamp>,
    /// Before this time it is not reported, because healthy jobs pass through it too.
    pub report_at: Timestamp,
    /// If a new try is under way, this is when that will count as a success.
    pub recovered_at: Option<Timestamp>,
    /// From this time on, its evidence is too old to believe.
    pub expires_at: Option<Timestamp>,
}

impl<'a> StartupFault<'a> {
    pub fn of_job(reason: Reason, text: String) -> Self {
        let (began, report_at) = (None, Timestamp::MIN);
        Self { reason, text, hint: None, pod: None, count: 0, began, report_at, recovered_at: None, expires_at: None }
    }

    pub fn of_pod(reason: Reason, pod: &'a str, text: String) -> Self {
        Self { pod: Some(pod), count: 1, ..Self::of_job(reason, text) }
    }

    /// Reports the fault only once it has lasted for `delay`.
    pub fn after(self, began: Timestamp, delay: SignedDuration) -> Self {
        Self { began: Some(began), report_at: later(began, delay), ..self }
    }

    fn is_over(&self, now: Timestamp) -> bool {
        [self.recovered_at, self.expires_at].into_iter().flatten().any(|time| time <= now)
    }
}

/// Returns one finding for each reason among the faults, with a count of the pods that it affects.
pub(crate) fn findings<'a>(
    faults: impl IntoIterator<Item = StartupFault<'a>>,
    attempt: &Attempt,
    now: Timestamp,
) -> Vec<Finding> {
    let mut by_reason: Vec<Vec<StartupFault>> = Vec::new();
    for fault in faults.into_iter().filter(|fault| !fault.is_over(now)) {
        match by_reason.iter_mut().find(|group| group[0].reason == fault.reason) {
            Some(group) => group.push(fault),
            None => by_reason.push(vec![fault]),
        }
    }
    by_reason.iter().filter_map(|group| merge(group, attempt, now)).collect()
}

/// `faults` all have the same reason.
fn merge(faults: &[StartupFault], attempt: &Attempt, now: Timestamp) -> Option<Finding> {
    // A reason that is already diagnosed needs no delay, or it would come and go with each new pod.
    let is_diagnosed = attempt.stored_diagnosis(faults.first()?.reason).is_some();
    let report_at = |fault: &StartupFault| if is_diagnosed { now } else { fault.report_at.max(now) };
    let first = faults.iter().min_by_key(|fault| report_at(fault))?;

    let message = match faults.iter().map(|fault| fault.count).fold(0, i32::saturating_add) {
        0 => first.text.clone(),
        count => format!("{count} of {} {}", pods_wanted(attempt, count), first.text),
    };
    let cause = Cause::new(first.reason, message, first.hint.as_deref().unwrap_or(first.reason.fix()));
    let cause = cause.in_pods(faults.iter().filter_map(|fault| fault.pod));

    // An Event's time may be that of an earlier, other failure. It is used only if no operator has been watching.
    let was_watched = attempt.status.state.is_some();
    let began = faults.iter().filter_map(|fault| fault.began).min().unwrap_or(now);
    let first_seen = if was_watched { now } else { began.min(now) };

    let mut finding = with_timeout(cause, first_seen, attempt);
    finding.report_at = report_at(first);
    finding.recheck_at = next_after(now, faults.iter().flat_map(|fault| [fault.recovered_at, fault.expires_at]));
    // While each pod is having another try, the job does not become stalled. It does not stop being so either.
    let is_retrying = faults.iter().all(|fault| fault.recovered_at.is_some());
    let was_stalled = is_diagnosed && attempt.status.is(ConditionType::Stalled);
    if is_retrying && !was_stalled && finding.is_stall(now) {
        (finding.stall_at, finding.act_at) = (None, None);
    }
    Some(finding)
}

/// A finding that stalls the job once its reason has been diagnosed for as long as `startup-timeout` allows.
pub(crate) fn with_timeout(cause: Cause, first_seen: Timestamp, attempt: &Attempt) -> Finding {
    let timeout = match (cause.reason(), cause.reason().class()) {
        (Reason::ClusterUnavailable | Reason::NamespaceTerminating, _) => None,
        // A reason that is a crash elsewhere is a start-up fault while it keeps a pod waiting.
        (_, Class::StartUp | Class::Crash) => attempt.timeouts.startup,
        (_, Class::InLine) => attempt.timeouts.waiting,
        _ => None,
    };
    let finding = Finding::untimed(cause, attempt, first_seen);
    let stall_at = timeout.map(|timeout| later(finding.since, timeout));
    Finding { stall_at, act_at: stall_at, blocks_pods: true, ..finding }
}

/// Returns "1 pod" or "4 pods", for those that the unfinished Jobs should have now.
fn pods_wanted(attempt: &Attempt, at_least: i32) -> String {
    let unfinished = attempt.observed.children.iter().filter(|child| !child.finished && !child.deleting);
    match unfinished.map(|child| child.pods_wanted).fold(0, i32::saturating_add).max(at_least) {
        1 => "1 pod".into(),
        count => format!("{count} pods"),
    }
}
