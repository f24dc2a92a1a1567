//! What the operator knows of the cluster without asking.

mod config_maps;
mod feed;
mod nodes;
mod pod_groups;
mod pods;
mod table;
pub mod trim;
mod watermark;

use std::sync::Arc;

use futures::channel::mpsc;
use kube::ResourceExt;
use kube::core::DeserializeGuard;
use kube::runtime::reflector::{self, ObjectRef, Store};
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::evidence::{ChildJob, EventFacts, LostNode, PodFacts, ServiceFacts};
use trainyard_plan::NamespaceFacts;

use self::config_maps::Contents;
pub use self::config_maps::KeptConfigMap;
pub use self::feed::Feed;
use self::pod_groups::PodGroups;
use self::table::Table;
use self::trim::Parsed;
pub use self::watermark::Watermark;

/// A TrainJob, or only its metadata if the rest does not parse.
pub type StoredJob = DeserializeGuard<TrainJob>;
/// The jobs whose surroundings have changed.
pub type Due = mpsc::UnboundedReceiver<ObjectRef<StoredJob>>;

pub struct Caches {
    pub trainjobs: Store<StoredJob>,
    pub trainjobs_seen: Watermark,
    pub runtimes: Table<Parsed<Runtime>>,
    pub cluster_runtimes: Table<Parsed<Runtime>>,
    pub namespaces: Table<NamespaceFacts>,
    /// With the jobs' other ConfigMaps that the operator keeps.
    pub snapshots: Table<KeptConfigMap>,
    pub config_map_contents: Contents,
    /// Everyone's, so that a job knows when its name is taken, and when it is free again.
    pub jobsets: Table<Parsed<JobSet>>,
    pub jobs: Table<ChildJob>,
    pub pods: Table<PodFacts>,
    /// Everyone's, since any could have the name of a job's subdomain.
    pub services: Table<ServiceFacts>,
    /// About the objects of TrainJobs. An Event's name is that of its object, a dot, and the time.
    pub warnings: Table<EventFacts>,
    pub pulls: Table<EventFacts>,
    pub lost_nodes: Table<LostNode>,
    pub pod_groups: PodGroups,
    due: mpsc::UnboundedSender<ObjectRef<StoredJob>>,
}

impl Caches {
    pub fn new() -> (Self, Feed, Due) {
        let (trainjobs, writer) = reflector::store();
        let (sender, due) = mpsc::unbounded();
        let caches = Self {
            trainjobs,
            trainjobs_seen: Watermark::default(),
            runtimes: Table::default(),
            cluster_runtimes: Table::default(),
            namespaces: Table::default(),
            snapshots: Table::default(),
            config_map_contents: Contents::default(),
            jobsets: Table::default(),
            jobs: Table::default(),
            pods: Table::default(),
            services: Table::default(),
            warnings: Table::default(),
            pulls: Table::default(),
            lost_nodes: Table::default(),
            pod_groups: PodGroups::default(),
            due: sender,
        };
        (caches, Feed::new(writer), due)
    }

    pub fn trainjob(&self, namespace: &str, name: &str) -> Option<Arc<StoredJob>> {
        self.trainjobs.get(&ObjectRef::new(name).within(namespace))
    }

    pub fn children_of(&self, jobset: &JobSet) -> Vec<ChildJob> {
        let candidates =
            self.jobs.with_prefix(&jobset.namespace().unwrap_or_default(), &format!("{}-", jobset.name_any()));
        candidates.iter().filter(|it| it.jobset_uid == jobset.metadata.uid).map(|it| ChildJob::clone(it)).collect()
    }

    pub fn look_at(&self, namespace: &str, name: &str) {
        self.enqueue([ObjectRef::new(name).within(namespace)]);
    }

    pub fn look_at_all(&self) {
        self.enqueue(self.trainjobs.state().iter().map(|job| ObjectRef::from_obj(&**job)));
    }

    fn enqueue(&self, jobs: impl IntoIterator<Item = ObjectRef<StoredJob>>) {
        for job in jobs {
            // Nobody listens during a shutdown.
            let _ = self.due.unbounded_send(job);
        }
    }

    /// Waits until they show all that an earlier leader wrote. A watch can be a minute behind, with no sign of it.
    pub async fn catch_up(&self) {
        tokio::join!(self.trainjobs_seen.relist(), self.jobsets.seen.relist(), self.jobs.seen.relist(), self.filled());
    }

    /// Waits until each kind has been listed once.
    pub async fn filled(&self) {
        let Self {
            trainjobs: _,
            trainjobs_seen,
            runtimes,
            cluster_runtimes,
            namespaces,
            snapshots,
            config_map_contents: _,
            jobsets,
            jobs,
            pods,
            services,
            warnings,
            pulls,
            lost_nodes,
            // A cluster need not serve them.
            pod_groups: _,
            due: _,
        } = self;
        for seen in [
            trainjobs_seen,
            &runtimes.seen,
            &cluster_runtimes.seen,
            &namespaces.seen,
            &snapshots.seen,
            &jobsets.seen,
            &jobs.seen,
            &pods.seen,
            &services.seen,
            &warnings.seen,
            &pulls.seen,
            &lost_nodes.seen,
        ] {
            seen.reach(0).await;
        }
    }
}
