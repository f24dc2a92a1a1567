//! One try at training, from the creation of its Jobs to their end.
//!
//! A job's pods outlive their attempt, and Trainyard itself stops some of them. This is the only place that works out
//! which of them count, and what each rank is doing. The detectors read the result.

mod activity;
mod crash;
mod crash_logs;
mod crash_message;
mod culprits;
mod episode;
mod failing;
mod fault;
mod first_failure;
mod log_reads;
mod probes;
mod ranks;
mod stacks;
mod standstill;
mod state;
mod supervision;
mod timeouts;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::{Catalogue, Class, Reason};
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::{Diagnosis, Failure, State, TrainJobStatus};

pub(crate) use self::activity::{Activity, RankLog, Reports};
pub(crate) use self::crash::{SHORT_RUN, is_disruption};
pub(crate) use self::crash_logs::{ReadLogs, logs_of_failure, logs_of_stall};
pub use self::crash_logs::{crash_logs_to_read, stall_logs_to_read};
pub(crate) use self::crash_message::{HOME_CONTAINER_FIX, missing_command};
pub(crate) use self::episode::LONGEST_EPISODE;
pub(crate) use self::failing::FailingPod;
pub(crate) use self::fault::{Fault, FaultKind, must_leave_node};
pub(crate) use self::probes::{Probes, Process};
pub(crate) use self::ranks::{Rank, RankState, without_suffix};
pub(crate) use self::standstill::{Blame, Standstill};
pub(crate) use self::supervision::{SILENT_AFTER, Supervision};
pub(crate) use self::timeouts::{DEFAULT_STARTUP_TIMEOUT, Timeouts};
use crate::observed::{
    ChildJob, ContainerFacts, EventFacts, Evidence, JobSetFacts, LostNode, Observed, PodFacts, ServiceFacts,
};
use crate::time::{SETTLE_TIME, later, next_after};

/// This many early failures in a row are a crash loop.
pub(crate) const CRASH_LOOP_FAILURES: i32 = 3;

static NO_EVIDENCE: LazyLock<Evidence> = LazyLock::new(Evidence::default);

/// A job's current attempt. A job that has no JobSet yet has an attempt with no pods.
pub(crate) struct Attempt<'a> {
    pub observed: &'a Observed<'a>,
    /// The stored status, with its clocks and its progress report brought up to date.
    pub status: &'a TrainJobStatus,
    /// The job's own JobSet, unless that is being deleted.
    pub jobset: Option<&'a JobSetFacts>,
    /// How often JobSet had restarted the job before this attempt.
    pub number: i32,
    /// True while the pods are meant to run. It is false once we have stopped them for a suspension, before the job
    /// has a JobSet, after its end, and if the caller has not looked at the pods.
    pub is_active: bool,
    /// How far the attempt has come, whatever may be wrong with it.
    pub state: State,
    /// When the job last came out of suspension, or out of the wait before a restart.
    pub resumed: Option<Timestamp>,
    /// The training pods, in the order of their indexes. An index that has no pod yet has no rank.
    pub ranks: Vec<Rank<'a>>,
    /// This is present if the ranks can restart in their pods.
    pub supervision: Option<Supervision<'a>>,
    /// The ranks and initializers that have failed in this attempt, and have not recovered.
    pub failing: Vec<FailingPod<'a>>,
    /// The first failure of the latest attempt that failed, which may be an earlier one than this.
    pub last_failure: Option<Failure>,
    /// What the pods' probes report.
    pub probes: Probes<'a>,
    /// This is present if the probes show ranks that have waited for long.
    pub standstill: Option<Standstill<'a>>,
    /// What the ranks log and report. This is absent until all have started, and while none runs.
    pub activity: Option<Activity<'a>>,
    pub timeouts: Timeouts,
    evidence: &'a Evidence,
    /// The JobSet's pods, but for those that we stopped in a restart for a stall.
    pods: Vec<&'a PodFacts>,
    /// The Events by the UID of their object, the oldest first.
    events: HashMap<&'a str, Vec<&'a EventFacts>>,
}

impl<'a> Attempt<'a> {
    /// `evidence` is absent if the caller has not looked at the pods.
    pub fn new(
        observed: &'a Observed<'a>,
        evidence: Option<&'a Evidence>,
        status: &'a TrainJobStatus,
        now: Timestamp,
    ) -> Self {
        let jobset = observed.live_jobset();
        let may_run = jobset.is_some_and(|jobset| !jobset.is_suspended() && jobset.result().is_none());
        let is_active = may_run && !observed.job.suspend && !status.is_finished() && evidence.is_some();
        let evidence = evidence.unwrap_or(&NO_EVIDENCE);
        let pods = counted_pods(observed, evidence);
        let mut attempt = Self {
            observed,
            status,
            jobset,
            number: jobset.map_or(0, JobSetFacts::restarts),
            is_active,
            state: State::Pending,
            resumed: status.last_unsuspended().map(|time| time.0),
            ranks: Vec::new(),
            supervision: None,
            failing: Vec::new(),
            last_failure: first_failure::find(observed, &pods, evidence, status),
            probes: Probes::default(),
            standstill: None,
            activity: None,
            timeouts: Timeouts::new(&evidence.settings),
            evidence,
            pods,
            events: HashMap::new(),
        };
        if is_active {
            // Each of these steps reads the results of those before it.
            let by_index = by_index(&attempt.pods);
            attempt.ranks = ranks::find(&attempt, &by_index);
            attempt.supervision = Supervision::of(&attempt);
            attempt.failing = failing::find(&attempt, &by_index, now);
            attempt.probes = Probes::of(&attempt, now);
            attempt.standstill = Standstill::of(&attempt.probes);
            attempt.activity = Activity::of(&attempt);
            for event in &evidence.events {
                attempt.events.entry(&event.subject_uid).or_default().push(event);
            }
        }
        attempt.state = state::of(&attempt);
        attempt
    }

    /// When the attempt must be looked at again, though no object changes.
    pub fn recheck_at(&self, now: Timestamp) -> Option<Timestamp> {
        let recoveries = self.failing.iter().map(|failing| failing.recovered_at);
        next_after(now, recoveries.chain([self.next_log_read(now), self.probes.incomplete_until]))
    }

    pub fn catalogue(&self) -> &'a Catalogue {
        &self.evidence.catalogue
    }

    pub fn settings(&self) -> &'a Settings {
        &self.evidence.settings
    }

    /// The Jobs of this attempt that are not being deleted.
    pub fn jobs(&self) -> impl Iterator<Item = &'a ChildJob> {
        self.observed.children.iter().filter(|child| !child.deleting && child.attempt >= self.number)
    }

    /// The pods that may still run.
    pub fn active_pods(&self) -> impl Iterator<Item = &'a PodFacts> {
        self.pods.iter().copied().filter(|pod| pod.is_active())
    }

    /// The active pods of a replicated job, but for those whose Job is being deleted.
    pub fn live_pods_of(&self, replicated_job: &str) -> impl Iterator<Item = &'a PodFacts> {
        self.active_pods()
            .filter(move |pod| pod.replicated_job == replicated_job && pod.is_live_in(self.observed.children))
    }

    /// The pods that this Job has made, with those that have ended.
    pub fn pods_made_by(&self, job: &ChildJob) -> impl Iterator<Item = &'a PodFacts> {
        self.pods.iter().copied().filter(|pod| pod.job_uid == job.uid)
    }

    /// The containers of this name in the pods of attempt `number` and later.
    pub fn containers_since(&self, number: i32, name: &str) -> impl Iterator<Item = &'a ContainerFacts> {
        let pods = self.pods.iter().copied().filter(move |pod| pod.attempt >= number);
        pods.filter_map(move |pod| pod.container(name))
    }

    /// The pods that the attempt cannot do without: those that may run and, while a rank is missing, those that must
    /// stop first. That includes pods which we have stopped ourselves.
    pub fn awaited_pods(&self) -> impl Iterator<Item = &'a PodFacts> {
        let lacks_rank = !self.has_all_ranks();
        let pods = self.evidence.pods.iter().map(AsRef::as_ref);
        let is_elastic = self.is_elastic();
        pods.filter(move |pod| !is_elastic && (pod.is_active() || (lacks_rank && pod.stops_by().is_some())))
    }

    /// The terminating pods whose successors cannot be made yet, each with the end of its grace period.
    pub fn pods_in_the_way(&self) -> Vec<(&'a PodFacts, Timestamp)> {
        if self.has_all_ranks() || self.is_elastic() {
            return Vec::new();
        }
        let pods = || self.evidence.pods.iter().map(AsRef::as_ref);
        let filled: HashSet<_> = pods().filter(|pod| pod.is_active()).map(index_of).collect();
        let unreplaced = pods().filter(|pod| !filled.contains(&index_of(pod)));
        unreplaced.filter_map(|pod| Some((pod, pod.grace_ends?))).collect()
    }

    /// The Events about the JobSet, Job or pod with this UID, the oldest first.
    pub fn events_about(&self, uid: &str) -> &[&'a EventFacts] {
        self.events.get(uid).map_or(&[], Vec::as_slice)
    }

    /// The latest Event in which JobSet says why it cannot make this attempt's Jobs.
    pub fn job_refusal(&self) -> Option<&'a EventFacts> {
        self.observed.job_refusal(self.evidence)
    }

    /// The Service that has the name of the JobSet's subdomain.
    pub fn service(&self) -> Option<&'a ServiceFacts> {
        self.evidence.service.as_deref()
    }

    /// The pod's node, if that is not ready.
    pub fn lost_node_of(&self, pod: &PodFacts) -> Option<&'a LostNode> {
        self.evidence.lost_nodes.iter().map(AsRef::as_ref).find(|node| Some(&node.name) == pod.node.as_ref())
    }

    /// When the JobSet controller was last seen at work on any JobSet.
    pub fn jobset_last_worked(&self) -> Option<Timestamp> {
        self.evidence.jobset_last_worked
    }

    /// The stored diagnosis, if it has this reason.
    pub fn stored_diagnosis(&self, reason: Reason) -> Option<&'a Diagnosis> {
        self.status.diagnosis.as_ref().filter(|diagnosis| diagnosis.reason == reason)
    }

    /// True if the stored diagnosis is a crash of any kind.
    pub fn shows_crash(&self) -> bool {
        self.status.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.reason.class() == Class::Crash)
    }

    /// True if `last_failure` is not stored yet.
    pub fn is_failure_new(&self) -> bool {
        self.observed.job.status.is_none() || self.status.last_failure != self.last_failure
    }

    /// If `last_failure` is only the loss of a peer, this is how long that peer gets to show a cause of its own.
    pub fn waits_for_peer_until(&self) -> Option<Timestamp> {
        let failure = self.last_failure.as_ref()?;
        if failure.reason != Reason::PeerLost || self.shows_crash() {
            return None;
        }
        Some(later(failure.time.0, SETTLE_TIME))
    }
}

/// Leaves out the pods that a restart for a stall has stopped, and those that an elastic job has gone on without. They
/// have the same attempt number as their successors, and their ends are no failures of this attempt.
fn counted_pods<'a>(observed: &Observed, evidence: &'a Evidence) -> Vec<&'a PodFacts> {
    let was_stopped = |pod: &PodFacts| {
        let recovery = observed.stored_recovery();
        recovery.is_some_and(|it| {
            it.job_uids.contains(&pod.job_uid) || (pod.deleted.is_some() && it.has_replaced(pod.created))
        })
    };
    let launch = observed.job.status.as_ref().and_then(|status| status.launch.as_ref()).filter(|it| it.pods.is_some());
    let has_left = |pod: &PodFacts| {
        let is_left_out = launch.is_some_and(|it| it.job_uid == pod.job_uid) && pod.node_rank.is_none();
        is_left_out && !pod.is_active() && !pod.is_charged
    };
    evidence.pods.iter().map(AsRef::as_ref).filter(|pod| !was_stopped(pod) && !has_left(pod)).collect()
}

/// A Job replaces a failed pod with one that has the same value of this.
fn index_of(pod: &PodFacts) -> (&str, (i32, i32)) {
    (&pod.replicated_job, pod.index)
}

/// Groups the pods that have followed one another in one place. The groups are in the order of their indexes.
fn by_index<'a>(pods: &[&'a PodFacts]) -> Vec<Vec<&'a PodFacts>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &pod in pods {
        groups.entry(index_of(pod)).or_default().push(pod);
    }
    groups.into_values().collect()
}

/// The pod of such a group that came last.
fn newest<'a>(pods: impl Iterator<Item = &'a PodFacts>) -> Option<&'a PodFacts> {
    pods.max_by_key(|pod| (pod.created, pod.is_active()))
}
