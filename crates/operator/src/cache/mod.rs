//! What the operator knows of the cluster without asking.

mod config_maps;
mod informers;
mod lookup;
mod nodes;
mod pod_groups;
mod pods;
mod sync_state;
mod table;
pub mod trim;

use std::sync::Arc;

use futures::channel::mpsc;
use futures::future;
use k8s_openapi::jiff::Timestamp;
use kube::core::DeserializeGuard;
use kube::runtime::reflector::{self, ObjectRef, Store};
use parking_lot::Mutex;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::observed::{ChildJob, EventFacts, JobSetFacts, LostNode, PodFacts, ServiceFacts};

use self::config_maps::Contents;
pub use self::config_maps::KeptConfigMap;
pub use self::informers::Informers;
pub use self::lookup::{FOR_KUEUE, Lookup, kind_of};
use self::pod_groups::PodGroups;
pub use self::sync_state::SyncState;
use self::table::Table;
use self::trim::{KeptNamespace, Parsed};

/// A TrainJob, or only its metadata if the rest does not parse.
pub type StoredJob = DeserializeGuard<TrainJob>;
/// The jobs whose surroundings have changed.
pub type Queue = mpsc::UnboundedReceiver<ObjectRef<StoredJob>>;

pub struct Caches {
    pub trainjobs: Store<StoredJob>,
    pub trainjobs_seen: SyncState,
    pub runtimes: Table<Parsed<Runtime>>,
    pub cluster_runtimes: Table<Parsed<Runtime>>,
    pub namespaces: Table<KeptNamespace>,
    /// With the jobs' other ConfigMaps that the operator keeps.
    pub snapshots: Table<KeptConfigMap>,
    pub config_map_contents: Contents,
    /// Everyone's, so that a job knows when its name is taken, and when it is free again.
    pub jobsets: Table<Parsed<JobSetFacts>>,
    pub jobs: Table<ChildJob>,
    /// When a JobSet with a status last changed, which shows its controller at work.
    pub jobset_last_worked: Mutex<Option<Timestamp>>,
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
    pub fn new() -> (Self, Informers, Queue) {
        let (trainjobs, writer) = reflector::store();
        let (sender, due) = mpsc::unbounded();
        let caches = Self {
            trainjobs,
            trainjobs_seen: SyncState::default(),
            runtimes: Table::default(),
            cluster_runtimes: Table::default(),
            namespaces: Table::default(),
            snapshots: Table::default(),
            config_map_contents: Contents::default(),
            jobsets: Table::default(),
            jobs: Table::default(),
            jobset_last_worked: Mutex::default(),
            pods: Table::default(),
            services: Table::default(),
            warnings: Table::default(),
            pulls: Table::default(),
            lost_nodes: Table::default(),
            pod_groups: PodGroups::default(),
            due: sender,
        };
        (caches, Informers::new(writer), due)
    }

    pub fn trainjob(&self, namespace: &str, name: &str) -> Option<Arc<StoredJob>> {
        self.trainjobs.get(&ObjectRef::new(name).within(namespace))
    }

    pub fn children_of(&self, jobset: &JobSetFacts) -> Vec<ChildJob> {
        let candidates = self
            .jobs
            .with_prefix(jobset.metadata.namespace.as_deref().unwrap_or_default(), &format!("{}-", jobset.name()));
        candidates.iter().filter(|it| it.jobset_uid == jobset.metadata.uid).map(|it| ChildJob::clone(it)).collect()
    }

    pub fn enqueue_job(&self, namespace: &str, name: &str) {
        self.enqueue([ObjectRef::new(name).within(namespace)]);
    }

    pub fn enqueue_all(&self) {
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
        let SyncStates { of_any_job, pods, events } = self.sync_states();
        let of_known_jobs = async {
            // These have dropped the objects of each job that the watch of TrainJobs had yet to bring.
            self.trainjobs_seen.relist().await;
            future::join_all(events.into_iter().chain([pods]).map(SyncState::relist)).await;
        };
        future::join(of_known_jobs, future::join_all(of_any_job.map(SyncState::relist))).await;
    }

    /// Waits until each kind has been listed once.
    pub async fn filled(&self) {
        for seen in self.of_state().chain(self.sync_states().events) {
            seen.reach(0).await;
        }
    }

    /// Waits until each watch that has failed has listed its kind anew.
    pub async fn current(&self) {
        while let Some(behind) = self.of_state().find(|seen| !seen.is_current()) {
            behind.current().await;
        }
    }

    /// Events are left out. Kubernetes drops some in any case, and their watches expire every few minutes.
    fn of_state(&self) -> impl Iterator<Item = &SyncState> {
        let SyncStates { of_any_job, pods, events: _ } = self.sync_states();
        of_any_job.into_iter().chain([&self.trainjobs_seen, pods])
    }

    fn sync_states(&self) -> SyncStates<'_> {
        let Self {
            trainjobs: _,
            trainjobs_seen: _,
            runtimes,
            cluster_runtimes,
            namespaces,
            snapshots,
            config_map_contents: _,
            jobsets,
            jobs,
            jobset_last_worked: _,
            pods,
            services,
            warnings,
            pulls,
            lost_nodes,
            // A cluster need not serve them.
            pod_groups: _,
            due: _,
        } = self;
        let of_any_job = [
            &runtimes.seen,
            &cluster_runtimes.seen,
            &namespaces.seen,
            &snapshots.seen,
            &jobsets.seen,
            &jobs.seen,
            &services.seen,
            &lost_nodes.seen,
        ];
        SyncStates { of_any_job, pods: &pods.seen, events: [&warnings.seen, &pulls.seen] }
    }
}

/// Those of each kind but TrainJobs.
struct SyncStates<'a> {
    of_any_job: [&'a SyncState; 8],
    pods: &'a SyncState,
    events: [&'a SyncState; 2],
}
