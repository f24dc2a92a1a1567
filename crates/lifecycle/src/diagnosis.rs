//! Ranks the findings. A job shows one cause, and [`RANKING`] alone says which.
//!
//! To add a cause, write its detector in a new file of [`crate::detect`], and give it a row here.

use std::ptr::fn_addr_eq;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use crate::attempt::Attempt;
use crate::detect::{self, Detector, Finding};
use crate::time::next_after;

/// The first row that has a finding wins.
const RANKING: &[Row] = &[
    // The job as a whole cannot go on.
    Row::of(detect::jobset_name::detect).even_if_stopped(),
    Row::of(detect::obstacle::detect).even_if_stopped(),
    Row::of(detect::job_creation::detect).even_if_stopped(),
    Row::of(detect::service_conflict::detect).even_if_stopped(),
    Row::of(detect::queued::detect).even_if_stopped(),
    Row::of(detect::back_off::detect).even_if_stopped(),
    // A pod cannot start until someone changes something.
    Row::of(detect::pod_creation::detect).only(Reason::PodRefused),
    Row::of(detect::container_start::detect).only(Reason::InvalidImageName),
    Row::of(detect::container_start::detect).only(Reason::SecretNotFound),
    Row::of(detect::pod_setup::detect).only(Reason::SecretNotFound),
    Row::of(detect::container_start::detect).only(Reason::ConfigMapNotFound),
    Row::of(detect::pod_setup::detect).only(Reason::ConfigMapNotFound),
    Row::of(detect::container_start::detect).only(Reason::KeyNotFound),
    Row::of(detect::pod_setup::detect).only(Reason::KeyNotFound),
    Row::of(detect::scheduling::detect).only(Reason::ClaimNotFound),
    Row::of(detect::container_start::detect).only(Reason::InvalidSecurityContext),
    Row::of(detect::scheduling::detect).only(Reason::DeviceClaimNotMade),
    // A node has failed, which explains whatever else is wrong with its pods.
    Row::of(detect::stuck_pod::detect),
    Row::of(detect::lost_node::detect).once_stalled(),
    Row::of(detect::scheduling::detect).only(Reason::NoOtherNode),
    // A pod does not start, but may yet.
    Row::of(detect::container_start::detect).only(Reason::ImagePullFailing),
    Row::of(detect::scheduling::detect).only(Reason::VolumeNotReady),
    Row::of(detect::pod_setup::detect).only(Reason::VolumeNotReady),
    Row::of(detect::container_start::detect).only(Reason::ContainerNotCreated),
    Row::of(detect::pod_setup::detect).only(Reason::ContainerNotCreated),
    Row::of(detect::scheduling::detect).only(Reason::SchedulerNotResponding),
    Row::of(detect::jobset_controller::detect),
    Row::of(detect::mpi_workers::detect).only(Reason::JobSetNotResponding),
    Row::of(detect::init_crash_loop::detect),
    Row::of(detect::container_start::detect).only(Reason::CommandNotFound),
    Row::of(detect::mpi_workers::detect).only(Reason::WorkersNotReady),
    // The ranks have started, and hang.
    Row::of(detect::rank_crash_loop::detect),
    Row::of(detect::rank_down::detect),
    Row::of(detect::sidecar_running::detect),
    Row::of(detect::standstill::detect).once_stalled(),
    Row::of(detect::rendezvous::detect),
    Row::of(detect::no_progress::detect).only(Reason::RankGone).once_stalled(),
    Row::of(detect::no_progress::detect).only(Reason::NoProgress).once_stalled(),
    // The pods wait in line, which is normal.
    Row::of(detect::pod_creation::detect).only(Reason::ClusterUnavailable),
    Row::of(detect::scheduling::detect).only(Reason::ClusterUnavailable),
    Row::of(detect::pod_creation::detect).only(Reason::NamespaceTerminating),
    Row::of(detect::scheduling::detect).only(Reason::NamespaceTerminating),
    Row::of(detect::scheduling::detect).only(Reason::Unschedulable).once_stalled(),
    Row::of(detect::missing_nodes::detect).only(Reason::TooFewNodes),
    Row::of(detect::scheduling::detect).only(Reason::Unschedulable),
    Row::of(detect::pod_creation::detect).only(Reason::QuotaExceeded),
    Row::of(detect::scheduling::detect).only(Reason::QuotaExceeded),
    Row::of(detect::scheduling::detect).only(Reason::SchedulingGated),
    // The job crashes.
    Row::of(detect::jobset_crash_loop::detect),
    Row::of(detect::crash::detect),
    // Something looks wrong, but is no stall so far.
    Row::of(detect::lost_node::detect),
    Row::of(detect::standstill::detect),
    Row::of(detect::no_progress::detect).only(Reason::RankGone),
    Row::of(detect::idle_ranks::detect),
    Row::of(detect::no_progress::detect).only(Reason::NoProgress),
    // The job is recovering by itself.
    Row::of(detect::restart::detect),
    Row::of(detect::sidecar_crash::detect),
    // The job is slow.
    Row::of(detect::straggler::detect),
    Row::of(detect::missing_nodes::detect).only(Reason::Shrunk),
];

/// Selects findings of one detector.
struct Row {
    detector: Detector,
    reason: Option<Reason>,
    needs_stall: bool,
    needs_active_attempt: bool,
}

impl Row {
    /// Selects all of the detector's findings about an attempt whose pods are meant to run.
    const fn of(detector: Detector) -> Self {
        Self { detector, reason: None, needs_stall: false, needs_active_attempt: true }
    }

    /// Selects only the findings with this reason, for a detector whose reasons rank differently.
    const fn only(self, reason: Reason) -> Self {
        Self { reason: Some(reason), ..self }
    }

    /// Selects a finding only once it stalls the job.
    const fn once_stalled(self) -> Self {
        Self { needs_stall: true, ..self }
    }

    /// Also applies to a job that is suspended or has no JobSet.
    const fn even_if_stopped(self) -> Self {
        Self { needs_active_attempt: false, ..self }
    }

    /// From when this row selects the finding, if it ever does.
    fn selects_from(&self, finding: &Finding) -> Option<Timestamp> {
        if self.reason.is_some_and(|reason| reason != finding.cause.reason()) {
            return None;
        }
        if self.needs_stall {
            return finding.stall_at.map(|stall_at| stall_at.max(finding.report_at));
        }
        Some(finding.report_at)
    }
}

/// The result of the ranking.
pub(crate) struct Ranked {
    /// The finding that the job shows. A healthy job has none.
    pub winner: Option<Finding>,
    /// When that could change, though no object does.
    pub recheck_at: Option<Timestamp>,
}

/// Runs the detectors in the order of their rows, until one has a finding that is due.
pub(crate) fn diagnose(attempt: &Attempt, now: Timestamp) -> Ranked {
    let mut findings = FindingsByDetector::default();
    let is_training = attempt.is_elastic() && attempt.elastic_size().is_some();
    let mut recheck_at = attempt.recheck_at(now);
    for row in RANKING.iter().filter(|row| attempt.is_active || !row.needs_active_attempt) {
        // What keeps a pod from starting does not hold up an elastic job that trains without it.
        for finding in findings.of(row.detector, attempt, now).iter().filter(|it| !(it.blocks_pods && is_training)) {
            let Some(from) = row.selects_from(finding) else { continue };
            if from <= now {
                let recheck_at = next_after(now, [recheck_at, finding.stall_at, finding.act_at, finding.recheck_at]);
                return Ranked { winner: Some(finding.clone()), recheck_at };
            }
            recheck_at = next_after(now, [recheck_at, Some(from)]);
        }
    }
    Ranked { winner: None, recheck_at }
}

/// Keeps a detector with several rows from going through the pods once for each.
#[derive(Default)]
struct FindingsByDetector(Vec<(Detector, Vec<Finding>)>);

impl FindingsByDetector {
    fn of(&mut self, detector: Detector, attempt: &Attempt, now: Timestamp) -> &[Finding] {
        if let Some(index) = self.0.iter().position(|(known, _)| fn_addr_eq(*known, detector)) {
            return &self.0[index].1;
        }
        let findings = detector(attempt, now);
        for finding in &findings {
            debug_assert!(has_row(detector, finding), "no row of RANKING selects {finding:?}");
        }
        let index = self.0.len();
        self.0.push((detector, findings));
        &self.0[index].1
    }
}

fn has_row(detector: Detector, finding: &Finding) -> bool {
    RANKING.iter().any(|row| fn_addr_eq(row.detector, detector) && row.selects_from(finding).is_some())
}
