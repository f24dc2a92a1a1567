//! What the actions are decided from: the objects that exist, and the objects that should.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::StringMap;
use trainyard_api::jobset::JobSet;
use trainyard_api::podgroup::{PodGroup, Scheduler};
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::Settings;

use super::jobset::JobSetChange;
use crate::observed::{Observed, ServiceFacts};

/// The input of [`decide`](super::decide).
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    /// The job, its JobSet and its Jobs.
    pub observed: Observed<'a>,
    /// The change that the job's JobSet needs next.
    pub jobset_change: Option<&'a JobSetChange>,
    /// True if the job has a JobSet that does not parse. Nothing that depends on the JobSet is done then.
    pub jobset_is_unreadable: bool,
    /// True if the job has been seen with a JobSet, or if a request to create one went unanswered.
    pub may_have_run: bool,
    /// The settings that are in force for the job.
    pub settings: &'a Settings,
    /// The runtime that the job names, as it is now. The job itself follows its snapshot.
    pub live_runtime: Option<&'a Runtime>,
    /// The job's other objects, as the caches show them.
    pub stored: &'a Stored,
    /// The objects that were rendered for this reconcile.
    pub desired: &'a Desired,
}

/// The objects that a job owns beside its JobSet. Secrets are not among them, since the operator cannot read any.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    /// The job's ConfigMaps.
    pub config_maps: Vec<Arc<StoredConfigMap>>,
    /// True if one of those is an MPI hostfile.
    pub has_hostfile: bool,
    /// The job's PodGroups.
    pub pod_groups: Vec<StoredPodGroup>,
}

/// A ConfigMap, trimmed for the cache.
#[derive(Debug)]
pub struct StoredConfigMap {
    /// Its whole metadata.
    pub metadata: ObjectMeta,
    /// False for one that Kubeflow Trainer made, until the operator has labelled it.
    pub has_our_label: bool,
    /// Its data, which ConfigMaps with equal data share.
    pub data: Arc<Option<StringMap>>,
}

/// A PodGroup, trimmed for the cache.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredPodGroup {
    /// The scheduler whose kind it is of.
    pub scheduler: Scheduler,
    /// Its name.
    pub name: String,
    /// Its UID.
    pub uid: String,
    /// True if it is being deleted.
    pub deleting: bool,
}

/// The objects that should exist. Rendering costs time and requests, so only what is [`wanted`](super::wanted) is here.
#[derive(Clone, Debug, Default)]
pub struct Desired {
    /// True if a read or the rendering failed, so that something which was wanted is missing.
    pub is_incomplete: bool,
    /// What was learnt of the snapshot while the runtime was read.
    pub snapshot: Snapshot,
    /// The JobSet to create.
    pub jobset: Option<JobSet>,
    /// The Service that already has the name of that JobSet's subdomain.
    pub existing_service: Option<Arc<ServiceFacts>>,
    /// True if the job's pods report their progress, or will once they exist.
    pub reports_progress: bool,
    /// The ConfigMap that such pods need. It is `None` until the operator has a certificate.
    pub authority: Option<ConfigMap>,
    /// The ConfigMap of the probe, if it may need a write. It is empty once the job has finished.
    pub probe: Option<ConfigMap>,
    /// The Secret for an MPI job's SSH keys, without data, and under the name that the JobSet mounts.
    pub ssh_keys: Option<Secret>,
    /// The hostfile of an MPI job.
    pub hostfile: Option<ConfigMap>,
    /// The ConfigMaps of the default variables.
    pub default_env: Vec<ConfigMap>,
    /// The gang scheduler that the runtime asks for.
    pub scheduler: Option<Scheduler>,
    /// The PodGroups for that scheduler.
    pub pod_groups: Vec<PodGroup>,
}

/// The state of a job's copy of its runtime.
#[derive(Clone, Debug, Default)]
pub enum Snapshot {
    /// The snapshot was not read, or needs no write.
    #[default]
    Unchanged,
    /// The snapshot with this metadata is the job's own, but lacks the operator's label.
    Unlabelled(ObjectMeta),
    /// The job was rendered from the live runtime, and this is the snapshot of that.
    New(ConfigMap),
}
