//! Sees to it that a job has its ConfigMaps, its SSH keys and its PodGroups before its pods need them.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use trainyard_api::jobset::NODE_JOBS_ANNOTATION;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;

use super::action::{Action, ConfigMapKind, Sequence};
use super::inputs::{Inputs, Snapshot, Stored};
use super::jobset::JobSetChange;
use super::pod_groups;
use crate::cause::Cause;
use crate::observed::{JobSetFacts, Observed, TrainJobFacts};

/// What the caller must render before it calls [`decide`](super::decide).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate request")]
pub struct Wanted {
    /// A new JobSet, with all the objects that it needs.
    pub new_jobset: bool,
    /// The SSH keys, the hostfile and the PodGroups of the existing JobSet, as it will be once it has been changed.
    pub owned_objects: bool,
    /// The default variables of the existing JobSet.
    pub default_env: bool,
    /// Whether a failure to render or to write these holds the job up.
    pub blocks_job: bool,
}

const NOTHING: Wanted = Wanted { new_jobset: false, owned_objects: false, default_env: false, blocks_job: true };

/// Returns what must be rendered. That is nothing for a job that runs well or waits in a queue.
pub fn wanted(observed: &Observed, change: Option<&JobSetChange>, stored: &Stored) -> Wanted {
    match (change, observed.own_jobset()) {
        (Some(JobSetChange::Create), _) => Wanted { new_jobset: true, ..NOTHING },
        (Some(JobSetChange::Update { suspend: false, .. }), Some(jobset)) => {
            Wanted { owned_objects: is_mpi(jobset) || pod_groups::named_by(jobset).next().is_some(), ..NOTHING }
        }
        (None, Some(jobset)) if !jobset.is_suspended() && jobset.result().is_none() && !observed.was_finished() => {
            to_restore(observed.job, jobset, stored)
        }
        _ => NOTHING,
    }
}

/// Returns what may have been deleted from under a job that is free to run.
fn to_restore(job: &TrainJobFacts, jobset: &JobSetFacts, stored: &Stored) -> Wanted {
    let reason = job.diagnosis().map(|it| it.reason);
    // Secrets are not watched. A pod that lacks one gives the first reason, and a failure to create it the others.
    let may_lack_keys = matches!(
        reason,
        Some(Reason::SecretNotFound | Reason::CompanionRefused | Reason::NameConflict | Reason::ClusterUnavailable)
    );
    let may_lack_files = is_mpi(jobset) && (may_lack_keys || !stored.has_hostfile);
    let default_env = reason == Some(Reason::ConfigMapNotFound);
    let is_running = job.status.as_ref().is_some_and(|it| it.state == Some(State::Running));
    Wanted {
        new_jobset: false,
        owned_objects: may_lack_files || pod_groups::lacks_one(jobset, stored),
        default_env,
        // Pods that already run have no more need of these objects.
        blocks_job: default_env || !is_running,
    }
}

fn is_mpi(jobset: &JobSetFacts) -> bool {
    jobset.metadata.annotations.as_ref().is_some_and(|it| it.contains_key(NODE_JOBS_ANNOTATION))
}

/// Returns the write that the job's snapshot needs, if any.
pub(super) fn for_snapshot<'a>(snapshot: &'a Snapshot, stored: &Stored) -> Option<Action<'a>> {
    match snapshot {
        Snapshot::Unchanged => None,
        Snapshot::Unlabelled(metadata) => Some(Action::LabelSnapshot(metadata)),
        Snapshot::New(config_map) => ensure(ConfigMapKind::Snapshot, config_map, stored),
    }
}

fn ensure<'a>(kind: ConfigMapKind, desired: &'a ConfigMap, stored: &Stored) -> Option<Action<'a>> {
    let existing = stored.config_maps.iter().find(|it| it.metadata.name == desired.metadata.name);
    if existing.is_some_and(|it| *it.data == desired.data) {
        None
    } else {
        Some(Action::EnsureConfigMap(kind, desired))
    }
}

/// Returns the writes that come before the JobSet is created or resumed, or why it must not be.
pub(super) fn before_start<'a>(inputs: &Inputs<'a>) -> Result<Vec<Action<'a>>, Cause> {
    let Inputs { observed, stored, desired, .. } = *inputs;
    let mut actions = Vec::new();
    if !has_unsuspended_jobset(&observed) {
        actions.extend(authority(inputs)?);
    }
    if let Some(jobset) = &desired.jobset {
        // Pods that could never reach each other would only hold their GPUs.
        if let Some(conflict) = desired.existing_service.as_ref().and_then(|it| it.conflict_with(&jobset.into())) {
            return Err(conflict);
        }
        actions.extend(pod_groups::check_jobset(jobset, desired));
    }
    actions.extend(desired.ssh_keys.as_ref().map(|secret| ssh_keys(secret, inputs)));
    actions.extend(desired.hostfile.as_ref().and_then(|it| ensure(ConfigMapKind::Hostfile, it, stored)));
    actions.extend(desired.default_env.iter().filter_map(|it| ensure(ConfigMapKind::DefaultEnv, it, stored)));
    // The PodGroups come last, because they may hold a share of a queue.
    actions.extend(pod_groups::ensure(desired));
    Ok(actions)
}

fn ssh_keys<'a>(secret: &'a Secret, inputs: &Inputs) -> Action<'a> {
    if inputs.desired.jobset.is_some() {
        return Action::CreateSshKeys(secret);
    }
    let name = secret.metadata.name.as_deref().unwrap_or_default();
    let is_missed = inputs.observed.job.diagnosis().is_some_and(|it| it.message.contains(name));
    Action::RestoreSshKeys { secret, may_fail: !is_missed }
}

fn has_unsuspended_jobset(observed: &Observed) -> bool {
    observed.own_jobset().is_some_and(|it| !it.is_suspended())
}

/// Keeps the authority of a started job up to date. A failure must not keep the job from being restarted or stopped.
pub(super) fn refresh_authority<'a>(inputs: &Inputs<'a>) -> Sequence<'a> {
    if !has_unsuspended_jobset(&inputs.observed) {
        return Sequence::empty();
    }
    match authority(inputs) {
        Ok(action) => Sequence::in_background(action),
        Err(obstacle) => Sequence { obstacle: Some(obstacle), ..Sequence::empty() },
    }
}

/// This comes before the JobSet, so that the first pods find the probe. They train without it too, so a failure holds
/// nothing up.
pub(super) fn supply_probe<'a>(inputs: &Inputs<'a>) -> Sequence<'a> {
    let desired = inputs.desired.probe.as_ref();
    Sequence::in_background(desired.and_then(|it| ensure(ConfigMapKind::Probe, it, inputs.stored)))
}

/// Pods that report their progress cannot start without the ConfigMap of the authority.
fn authority<'a>(inputs: &Inputs<'a>) -> Result<Option<Action<'a>>, Cause> {
    let Inputs { observed, stored, desired, .. } = *inputs;
    let name_is_taken = observed.jobset.is_some() && observed.own_jobset().is_none();
    if !desired.reports_progress || observed.job.suspend || observed.was_finished() || name_is_taken {
        return Ok(None);
    }
    match &desired.authority {
        Some(config_map) => Ok(ensure(ConfigMapKind::Authority, config_map, stored)),
        None => Err(Cause::new(
            Reason::ClusterUnavailable,
            "the operator has no certificate yet for the job's progress reports",
            "ask the cluster's admins to read the operator's log",
        )),
    }
}
