//! Why a job whose pods have started does not get on.

mod crash_loop;
mod gone;
mod listening;
mod node;
mod pulse;
mod ranks;
mod rendezvous;
mod sidecar;
mod silence;

use crate::observed::JobSetFacts;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::line_ends::DEFAULT_PROGRESS_TIMEOUT;
use trainyard_api::reason::Reason;
use trainyard_api::settings::Timeout;
use trainyard_api::trainjob::{ConditionType, Diagnosis, TrainJobStatus};

pub(crate) use self::crash_loop::{LOOP_FAILURES, SHORT_RUN};
pub use self::pulse::{LogActivity, LogActivityByPod, LogTail, LogTailRequest};
use self::ranks::Rank;
pub(crate) use self::ranks::has_trained;
pub(crate) use self::silence::outlasted;
use crate::crash::Relapse;
use crate::observed::PodFacts;
use crate::time::{BLIP, STARTUP};
use crate::{Cause, Evidence, Observed, recovery, whole_seconds};

/// One look at a job that is free to run.
pub(crate) struct Watch<'a> {
    observed: &'a Observed<'a>,
    jobset: &'a JobSetFacts,
    evidence: &'a Evidence,
    status: &'a TrainJobStatus,
    /// In the order of their indexes.
    ranks: Vec<Rank<'a>>,
    now: Timestamp,
}

/// What keeps the job from getting on.
pub(crate) struct Hang {
    pub cause: Cause,
    pub since: Timestamp,
    /// Otherwise it is only a diagnosis.
    pub is_stall: bool,
    /// Whether it is sure enough for `on-stall`. One that is only kept from the stored status is not.
    pub may_act: bool,
}

impl Hang {
    fn stall(cause: Cause, since: Timestamp) -> Self {
        Self { cause, since, is_stall: true, may_act: true }
    }
}

/// What one kind of evidence shows.
#[derive(Default)]
pub(crate) struct Finding {
    pub hang: Option<Hang>,
    /// When that could change with nothing but the time.
    pub requeue_at: Option<Timestamp>,
}

impl Finding {
    fn of(hang: Option<Hang>) -> Self {
        Self { hang, requeue_at: None }
    }

    /// The first stall of the two, or else the first hang.
    pub fn or(self, other: Self) -> Self {
        let hang = self.hang.into_iter().chain(other.hang).min_by_key(|hang| !hang.is_stall);
        Self { hang, requeue_at: self.requeue_at.into_iter().chain(other.requeue_at).min() }
    }
}

/// The logs that are due to be read, to see whether the job still gets on. Their answers go into
/// [`Evidence::log_activity`], and may make more due.
pub fn log_tails_to_read(observed: &Observed, evidence: &Evidence, now: Timestamp) -> Vec<LogTailRequest> {
    let is_free =
        |jobset: &&JobSetFacts| !jobset.is_suspended() && jobset.result().is_none() && !observed.was_finished();
    let Some(jobset) = observed.live_jobset().filter(is_free) else { return Vec::new() };
    let mut status = observed.job.status.clone().unwrap_or_default();
    evidence.add_report_to(&mut status);
    let evidence = recovery::without_replaced_pods(observed, evidence);
    let watch = Watch::new(observed, jobset, &evidence, &status, whole_seconds(now));
    listening::Listening::to(&watch).map(|it| it.log_tails_to_read()).unwrap_or_default()
}

impl<'a> Watch<'a> {
    pub fn new(
        observed: &'a Observed<'a>,
        jobset: &'a JobSetFacts,
        evidence: &'a Evidence,
        status: &'a TrainJobStatus,
        now: Timestamp,
    ) -> Self {
        Self { observed, jobset, evidence, status, ranks: ranks::of(observed, jobset, evidence, status), now }
    }

    /// These come before whatever else holds a pod up. `pods` includes those that a restart replaces.
    pub fn in_cluster(&self, pods: &[impl AsRef<PodFacts>]) -> Finding {
        let pods: Vec<_> = pods.iter().map(AsRef::as_ref).collect();
        node::stuck(self, &pods).or(node::lost(self, &pods))
    }

    /// `is_held_up` is whether a pod waits to be made or placed.
    pub fn in_job(&self, relapses: &[Relapse], is_held_up: bool) -> Finding {
        let group_loop = if is_held_up { Finding::default() } else { crash_loop::of_group(self) };
        let quiet = listening::Listening::to(self).map(|it| it.finding()).unwrap_or_default();
        crash_loop::of_rank(self, relapses).or(gone::find(self)).or(group_loop).or(sidecar::find(self)).or(quiet)
    }

    fn progress_timeout(&self) -> Option<SignedDuration> {
        duration(self.evidence.settings.progress_timeout, DEFAULT_PROGRESS_TIMEOUT)
    }

    /// For what is surely wrong, but could still come right.
    fn short_timeout(&self) -> Option<SignedDuration> {
        duration(self.evidence.settings.startup_timeout, STARTUP).into_iter().chain(self.progress_timeout()).min()
    }

    /// For what only the cluster can mend.
    fn shortest_timeout(&self) -> SignedDuration {
        self.short_timeout().map_or(BLIP, |timeout| timeout.min(BLIP))
    }

    /// A stall, once it has lasted for `timeout`.
    fn after(&self, since: Timestamp, timeout: Option<SignedDuration>, cause: impl FnOnce() -> Cause) -> Finding {
        match timeout.map(|timeout| later(since, timeout)) {
            Some(due) if due <= self.now => Finding::of(Some(Hang::stall(cause(), since))),
            requeue_at => Finding { hang: None, requeue_at },
        }
    }

    /// The stored diagnosis, if it has one of these reasons.
    fn held(&self, reasons: &[Reason]) -> Option<&'a Diagnosis> {
        self.status.diagnosis.as_ref().filter(|diagnosis| reasons.contains(&diagnosis.reason))
    }

    fn keep(&self, held: &Diagnosis) -> Hang {
        let is_stall = self.status.is(ConditionType::Stalled);
        Hang { cause: Cause::stored(held), since: held.since.0, is_stall, may_act: false }
    }
}

fn duration(timeout: Option<Timeout>, default: SignedDuration) -> Option<SignedDuration> {
    match timeout.unwrap_or(Timeout::After(default)) {
        Timeout::After(duration) => Some(duration),
        Timeout::Never => None,
    }
}

fn later(time: Timestamp, delay: SignedDuration) -> Timestamp {
    time.checked_add(delay).unwrap_or(Timestamp::MAX)
}

/// "pod a", or "pod a and 3 more".
fn some_pods(first: &PodFacts, count: usize) -> String {
    match count {
        ..=1 => format!("pod {}", first.name),
        _ => format!("pod {} and {} more", first.name, count - 1),
    }
}
