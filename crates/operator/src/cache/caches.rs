//! All the caches, and the queue of jobs to reconcile.

use std::sync::Arc;

use futures::channel::mpsc;
use futures::future;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::core::DeserializeGuard;
use kube::runtime::reflector::{ObjectRef, Store};
use parking_lot::Mutex;
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::observed::{ChildJob, EventFacts, JobSetFacts, LostNode, PodFacts, ServiceFacts};

use super::config_maps::{Contents, KeptConfigMap};
use super::sync_state::SyncState;
use super::table::Table;
use super::trim::{KeptNamespace, Parsed};

/// A TrainJob, or only its metadata if the rest does not parse.
pub type StoredJob = DeserializeGuard<TrainJob>;
pub(super) type JobRef = ObjectRef<StoredJob>;
/// The jobs that need a reconcile.
pub type Queue = mpsc::UnboundedReceiver<JobRef>;

/// What the JobSets show of their controller's work.
#[derive(Clone, Copy, Default)]
pub struct JobSetController {
    /// When a JobSet that has a status last changed.
    pub last_worked: Option<Timestamp>,
    /// When the newest such JobSet was created. The controller has come to all that were created before it.
    pub newest_reconciled: Option<Timestamp>,
}

pub struct Caches {
    pub trainjobs: Store<StoredJob>,
    pub trainjobs_sync: SyncState,
    pub runtimes: Table<Parsed<Runtime>>,
    pub cluster_runtimes: Table<Parsed<Runtime>>,
    pub namespaces: Table<KeptNamespace>,
    /// The ConfigMaps that have the operator's label and that a TrainJob owns.
    pub config_maps: Table<KeptConfigMap>,
    pub config_map_contents: Contents,
    /// All JobSets are kept, so that a job knows when its name is taken and when it is free again.
    pub jobsets: Table<Parsed<JobSetFacts>>,
    pub jobset_controller: Mutex<JobSetController>,
    pub jobs: Table<ChildJob>,
    pub pods: Table<PodFacts>,
    /// All Services are kept, since any of them could have the name of a job's subdomain.
    pub services: Table<ServiceFacts>,
    pub(super) warnings: Table<EventFacts>,
    pub(super) image_pulls: Table<EventFacts>,
    pub lost_nodes: Table<LostNode>,
    coscheduling_groups: Table<ObjectMeta>,
    volcano_groups: Table<ObjectMeta>,
    queue: mpsc::UnboundedSender<JobRef>,
}

impl Caches {
    pub(super) fn new(trainjobs: Store<StoredJob>, queue: mpsc::UnboundedSender<JobRef>) -> Self {
        Self {
            trainjobs,
            trainjobs_sync: SyncState::default(),
            runtimes: Table::default(),
            cluster_runtimes: Table::default(),
            namespaces: Table::default(),
            config_maps: Table::default(),
            config_map_contents: Contents::default(),
            jobsets: Table::default(),
            jobset_controller: Mutex::default(),
            jobs: Table::default(),
            pods: Table::default(),
            services: Table::default(),
            warnings: Table::default(),
            image_pulls: Table::default(),
            lost_nodes: Table::default(),
            coscheduling_groups: Table::default(),
            volcano_groups: Table::default(),
            queue,
        }
    }

    pub fn trainjob(&self, namespace: &str, name: &str) -> Option<Arc<StoredJob>> {
        self.trainjobs.get(&JobRef::new(name).within(namespace))
    }

    /// Returns the PodGroups that TrainJobs own, each with only its name, UID, owners and deletion time.
    pub fn pod_groups(&self, scheduler: Scheduler) -> &Table<ObjectMeta> {
        if scheduler == Scheduler::Volcano { &self.volcano_groups } else { &self.coscheduling_groups }
    }

    pub fn children_of(&self, jobset: &JobSetFacts) -> Vec<ChildJob> {
        let jobs = self.jobs.owned_by(namespace_of(jobset), jobset.metadata.uid.as_deref());
        jobs.iter().map(|job| ChildJob::clone(job)).collect()
    }

    /// Returns the JobSet's pods, including those that were deleted a moment ago.
    pub fn pods_of(&self, jobset: &JobSetFacts, children: &[ChildJob]) -> Vec<Arc<PodFacts>> {
        self.pods.owned_by(namespace_of(jobset), uids_of(jobset, children))
    }

    /// Returns the Events about the JobSet, its Jobs and its pods.
    pub fn events_of(
        &self,
        jobset: &JobSetFacts,
        children: &[ChildJob],
        pods: &[Arc<PodFacts>],
    ) -> Vec<Arc<EventFacts>> {
        let pod_uids = || pods.iter().map(|pod| pod.uid.as_str());
        let mut events = self.warnings.owned_by(namespace_of(jobset), uids_of(jobset, children).chain(pod_uids()));
        events.extend(self.image_pulls.owned_by(namespace_of(jobset), pod_uids()));
        events
    }

    /// Returns the nodes of these pods that are not ready.
    pub fn lost_nodes_of(&self, pods: &[Arc<PodFacts>]) -> Vec<Arc<LostNode>> {
        if self.lost_nodes.is_empty() {
            return Vec::new();
        }
        let mut names: Vec<_> = pods.iter().filter_map(|pod| pod.node.as_deref()).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().filter_map(|name| self.lost_nodes.get("", name)).collect()
    }

    /// Asks for a reconcile of this job, if it exists.
    pub fn enqueue(&self, namespace: &str, name: &str) {
        let job = JobRef::new(name).within(namespace);
        if self.trainjobs.get(&job).is_some() {
            self.send(job);
        }
    }

    pub fn enqueue_all(&self) {
        for job in self.trainjobs.state() {
            self.send(JobRef::from_obj(&*job));
        }
    }

    pub(super) fn send(&self, job: JobRef) {
        // The send fails only during a shutdown, when the receiver is gone.
        let _ = self.queue.unbounded_send(job);
    }

    /// Lists every kind again, so that the caches show all that an earlier leader wrote. A watch can be a minute
    /// behind with no sign of it.
    pub async fn catch_up(&self) {
        let dependent = async {
            // These caches have dropped the objects of each job that the cache of TrainJobs did not have yet.
            self.trainjobs_sync.relist().await;
            future::join_all(self.of_events().chain([&self.pods.sync]).map(SyncState::relist)).await;
        };
        future::join(dependent, future::join_all(self.independent().map(SyncState::relist))).await;
    }

    /// Waits until each kind has been listed once.
    pub async fn filled(&self) {
        for sync in self.required().chain(self.of_events()) {
            sync.wait_for_first_list().await;
        }
    }

    /// Waits until each watch that has failed has listed its kind again.
    pub async fn current(&self) {
        while let Some(behind) = self.required().find(|sync| !sync.is_current()) {
            behind.wait_until_current().await;
        }
    }

    /// Returns the caches that must be current for a decision. Events are left out, because Kubernetes drops some in
    /// any case, and their watches expire every few minutes. So are PodGroups, which a cluster need not serve.
    fn required(&self) -> impl Iterator<Item = &SyncState> {
        self.independent().chain([&self.trainjobs_sync, &self.pods.sync])
    }

    /// Returns the caches whose content does not depend on which TrainJobs are known.
    fn independent(&self) -> impl Iterator<Item = &SyncState> {
        [
            &self.runtimes.sync,
            &self.cluster_runtimes.sync,
            &self.namespaces.sync,
            &self.config_maps.sync,
            &self.jobsets.sync,
            &self.jobs.sync,
            &self.services.sync,
            &self.lost_nodes.sync,
        ]
        .into_iter()
    }

    fn of_events(&self) -> impl Iterator<Item = &SyncState> {
        [&self.warnings.sync, &self.image_pulls.sync].into_iter()
    }
}

fn namespace_of(jobset: &JobSetFacts) -> &str {
    jobset.metadata.namespace.as_deref().unwrap_or_default()
}

fn uids_of<'a>(jobset: &'a JobSetFacts, children: &'a [ChildJob]) -> impl Iterator<Item = &'a str> {
    children.iter().map(|child| child.uid.as_str()).chain(jobset.metadata.uid.as_deref())
}
