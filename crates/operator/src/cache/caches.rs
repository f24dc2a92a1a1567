//! All the caches, and the queue of jobs to reconcile.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future;
use k8s_openapi::jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::Runtime;
use trainyard_lifecycle::actions::{StoredConfigMap, StoredPodGroup};
use trainyard_lifecycle::observed::{ChildJob, EventFacts, JobSetFacts, LostNode, PodFacts, ServiceFacts};
use trainyard_lifecycle::suspects::{Suspect, suspects};

use super::config_maps::Contents;
use super::queue::{JobKey, Priority, Queue};
use super::sync_state::SyncState;
use super::table::Table;
use super::trainjobs::CachedJob;
use super::trim::{KeptNamespace, Parsed};

/// A reconcile reads all of a job's pods. If each pod's start caused one, the work would grow as the job's square.
const BATCH_TIME_PER_POD: Duration = Duration::from_millis(2);
const LONGEST_BATCH_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Caches {
    pub trainjobs: Table<CachedJob>,
    pub runtimes: Table<Parsed<Runtime>>,
    pub cluster_runtimes: Table<Parsed<Runtime>>,
    pub namespaces: Table<KeptNamespace>,
    /// The ConfigMaps that have the operator's label and that a TrainJob owns.
    pub config_maps: Table<StoredConfigMap>,
    pub config_map_contents: Contents,
    /// All JobSets are kept, so that a job knows when its name is taken and when it is free again.
    pub jobsets: Table<Parsed<JobSetFacts>>,
    /// When a JobSet that has a status last changed, which shows that its controller works.
    pub jobset_last_worked: Mutex<Option<Timestamp>>,
    pub jobs: Table<ChildJob>,
    pub pods: Table<PodFacts>,
    /// All Services are kept, since any of them could have the name of a job's subdomain.
    pub services: Table<ServiceFacts>,
    pub(super) warnings: Table<EventFacts>,
    pub(super) image_pulls: Table<EventFacts>,
    pub lost_nodes: Table<LostNode>,
    coscheduling_groups: Table<StoredPodGroup>,
    volcano_groups: Table<StoredPodGroup>,
    /// Only the leader has a queue.
    queue: RwLock<Weak<Queue>>,
    search_queue: RwLock<Weak<Queue>>,
}

impl Caches {
    /// Returns the PodGroups that TrainJobs own.
    pub fn pod_groups(&self, scheduler: Scheduler) -> &Table<StoredPodGroup> {
        if scheduler == Scheduler::Volcano { &self.volcano_groups } else { &self.coscheduling_groups }
    }

    /// Returns the nodes that jobs stay off.
    pub fn suspect_nodes(&self) -> Vec<Suspect> {
        let jobs = self.trainjobs.all();
        let jobs = jobs.iter().filter_map(|job| job.facts.as_ref().ok());
        suspects(jobs.filter_map(|job| Some((job.namespace(), job.name(), &*job.status.as_ref()?.avoided_nodes))))
    }

    pub fn children_of(&self, jobset: &JobSetFacts) -> Vec<ChildJob> {
        let jobs = self.jobs.owned_by(namespace_of(jobset), jobset.metadata.uid.as_deref());
        jobs.iter().map(|job| ChildJob::clone(job)).collect()
    }

    /// Returns the JobSet's pods, including those that were deleted a moment ago.
    pub fn pods_of(&self, jobset: &JobSetFacts, children: &[ChildJob]) -> Vec<Arc<PodFacts>> {
        self.pods.owned_by(namespace_of(jobset), uids_of(jobset, children))
    }

    /// Returns the name of the JobSet that this pod says it belongs to.
    pub fn jobset_name_of(&self, namespace: &str, pod: &str) -> Option<Arc<str>> {
        self.pods.row(namespace, pod)?.links.jobset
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

    /// Returns a queue with every job in it. Changes are added to it for as long as the caller keeps it.
    pub fn new_queue(&self) -> Arc<Queue> {
        let queue = Arc::default();
        *self.queue.write() = Arc::downgrade(&queue);
        self.enqueue_all();
        queue
    }

    /// Returns a queue that gets a search whenever one of its trials changes, for as long as the caller keeps it.
    pub fn new_search_queue(&self) -> Arc<Queue> {
        let queue = Arc::default();
        *self.search_queue.write() = Arc::downgrade(&queue);
        queue
    }

    pub(super) fn enqueue_search(&self, search: JobKey) {
        if let Some(queue) = self.search_queue.read().upgrade() {
            queue.add(search, Priority::High);
        }
    }

    /// Asks for a reconcile of this job, if it exists.
    pub fn enqueue(&self, namespace: &str, name: &str) {
        self.enqueue_after(namespace, name, Duration::ZERO);
    }

    /// Asks for a reconcile after a change that only moves the job's counters. A large job gathers such changes.
    pub(super) fn enqueue_batched(&self, namespace: &str, name: &str) {
        let jobset = self.jobsets.get(namespace, name);
        let pods = jobset.as_deref().and_then(|it| it.as_ref().ok()).map_or(0, JobSetFacts::total_pods);
        let delay = BATCH_TIME_PER_POD.saturating_mul(pods.try_into().unwrap_or(0));
        self.enqueue_after(namespace, name, delay.min(LONGEST_BATCH_TIME));
    }

    fn enqueue_after(&self, namespace: &str, name: &str, delay: Duration) {
        let Some(queue) = self.queue.read().upgrade() else { return };
        if self.trainjobs.get(namespace, name).is_some() {
            queue.add_after(JobKey::new(namespace, name), delay);
        }
    }

    /// Asks for a reconcile of every job. New jobs go first, since someone is waiting for each of them.
    pub fn enqueue_all(&self) {
        let Some(queue) = self.queue.read().upgrade() else { return };
        for job in self.trainjobs.all() {
            let is_new = job.facts.as_ref().is_ok_and(|it| it.is_managed && it.status.is_none());
            let [namespace, name] = [&job.metadata().namespace, &job.metadata().name].map(|it| it.as_deref());
            let key = JobKey::new(namespace.unwrap_or_default(), name.unwrap_or_default());
            queue.add(key, if is_new { Priority::High } else { Priority::Low });
        }
    }

    /// Lists every kind again, so that the caches show all that an earlier leader wrote. A watch can be a minute
    /// behind with no sign of it.
    pub async fn catch_up(&self) {
        let dependent = async {
            // These caches have dropped the objects of each job that the cache of TrainJobs did not have yet.
            self.trainjobs.sync.relist().await;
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
        self.independent().chain([&self.trainjobs.sync, &self.pods.sync])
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
