//! The watches: they fill the caches, and say which jobs each change concerns.

use std::pin::pin;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ConfigMap, Event as CoreEvent, Namespace, Pod, Service};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::reflector::store::Writer;
use kube::runtime::watcher::Event;
use serde::de::DeserializeOwned;
use trainyard_api::jobset::{self, JobSet};
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::runtime::{ClusterTrainingRuntime, TrainingRuntime};
use trainyard_api::trainjob::{TrainJob, controlling_trainjob};
use trainyard_lifecycle::observed::{ChildJob, EventFacts, ServiceFacts};
use trainyard_plan::config_map;

use super::nodes::NodeHealth;
use super::{Caches, StoredJob, SyncState, pods, trim};
use crate::client::Cluster;
use crate::client::Raw;
use crate::client::watch::{self, Backoff, Watch};
use crate::process::panics;

type JobRef = ObjectRef<StoredJob>;

/// The writing end of the caches.
pub struct Informers {
    trainjobs: Writer<StoredJob>,
}

impl Informers {
    pub(super) fn new(trainjobs: Writer<StoredJob>) -> Self {
        Self { trainjobs }
    }

    /// Each watch retries by itself.
    pub async fn run(mut self, cluster: &Cluster, caches: &Caches) {
        let Caches {
            trainjobs: _,
            trainjobs_seen,
            runtimes,
            cluster_runtimes,
            namespaces,
            snapshots,
            config_map_contents,
            jobsets,
            jobs,
            jobset_last_worked: _,
            pods,
            services,
            warnings,
            pulls,
            lost_nodes,
            pod_groups,
            due: _,
        } = caches;
        let watches = Watches { cluster, caches };
        let our_snapshots = Watch::all::<ConfigMap>().labels(&format!("{}={}", config_map::LABEL.0, config_map::LABEL.1));
        let [all_warnings, all_pulls] = EventFacts::SELECTORS.map(|it| Watch::all::<CoreEvent>().fields(it));
        let [jobsets_jobs, jobsets_pods] =
            [Watch::all::<Job>(), Watch::all::<Pod>()].map(|it| it.labels(jobset::NAME_LABEL));
        let namesake = |object: &ObjectMeta| beside(object, object.name.as_ref());
        let by_label = |job: &ObjectMeta| beside(job, job.labels.as_ref().and_then(|it| it.get(jobset::NAME_LABEL)));
        let is_ours = |pod: &Pod| by_label(&pod.metadata).iter().any(|job| caches.trainjobs.get(job).is_some());
        let job_facts = |job: Job| Some(ChildJob::from(job));
        let event_facts = |event: CoreEvent| {
            let owners = possible_owners(event.metadata.namespace.as_ref()?, event.metadata.name.as_ref()?, caches);
            (!owners.is_empty()).then(|| EventFacts::of(event))?
        };
        let users = |runtime: &ObjectMeta| users_of_runtime(runtime, caches);
        let look_at_tenants = |_: &str, node: &str| caches.enqueue(tenants_of(node, caches));
        let look_at_owners = |namespace: &str, child: &str| caches.enqueue(possible_owners(namespace, child, caches));
        let store_trainjob = |event: Event<StoredJob>| self.trainjobs.apply_watcher_event(&event);
        let nobody = |_: &ObjectMeta| Vec::new();
        let of_any_job = [
            watches.follow(Watch::all::<TrainJob>(), guarded, trainjobs_seen, store_trainjob, namesake),
            watches.follow(
                Watch::all::<TrainingRuntime>(),
                guarded,
                &runtimes.seen,
                runtimes.writer(trim::runtime::<TrainingRuntime>),
                users,
            ),
            watches.follow(
                Watch::all::<ClusterTrainingRuntime>(),
                guarded,
                &cluster_runtimes.seen,
                cluster_runtimes.writer(trim::runtime::<ClusterTrainingRuntime>),
                users,
            ),
            watches.follow(
                Watch::all::<PartialObjectMeta<Namespace>>(),
                Raw::parse_or_name,
                &namespaces.seen,
                namespaces.writer(trim::namespace),
                nobody,
            ),
            watches.follow(
                our_snapshots,
                Raw::parse_or_name,
                &snapshots.seen,
                snapshots.selective_writer(|stored| config_map_contents.keep_if_a_jobs(stored)),
                owner,
            ),
            watches.follow(Watch::all::<JobSet>(), guarded, &jobsets.seen, jobset_writer(caches), namesake),
            watches.fill(
                jobsets_jobs,
                Raw::parse_or_name,
                &jobs.seen,
                jobs.comparing_writer(job_facts, look_at_owners),
            ),
            watches.follow(
                Watch::all::<Service>(),
                Raw::parse_or_name::<Service>,
                &services.seen,
                services.writer(ServiceFacts::from),
                |service| users_of_service(service, caches),
            ),
            watches.fill(
                Watch::all::<NodeHealth>(),
                Raw::parse_or_name,
                &lost_nodes.seen,
                lost_nodes.comparing_writer(NodeHealth::if_lost, look_at_tenants),
            ),
            pod_groups.follow(&watches).boxed_local(),
        ];
        // These keep only what concerns a TrainJob, so they need to know them all.
        let of_known_jobs = [
            watches.follow(jobsets_pods, Raw::parse_or_name, &pods.seen, pods::writer(pods, is_ours), by_label),
            watches.fill(
                all_warnings,
                Raw::parse_or_name,
                &warnings.seen,
                warnings.comparing_writer(event_facts, look_at_owners),
            ),
            watches.fill(
                all_pulls,
                Raw::parse_or_name,
                &pulls.seen,
                pulls.comparing_writer(event_facts, look_at_owners),
            ),
        ]
        .map(|watch| trainjobs_seen.reach(0).then(|()| watch).boxed_local());
        // Unlike a join, it polls only the watch that has news.
        of_any_job.into_iter().chain(of_known_jobs).collect::<FuturesUnordered<_>>().count().await;
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it stands where `Raw::parse_or_name` can")]
fn guarded<K: DeserializeOwned>(raw: Raw) -> Option<DeserializeGuard<K>> {
    Some(raw.guarded())
}

pub(super) struct Watches<'a> {
    pub cluster: &'a Cluster,
    caches: &'a Caches,
}

impl Watches<'_> {
    /// Brings a look at the jobs that each change concerns.
    pub(super) fn follow<'a, K: Resource + 'a>(
        &'a self,
        subject: Watch,
        parse: fn(Raw) -> Option<K>,
        seen: &'a SyncState,
        mut store: impl FnMut(Event<K>) + 'a,
        concerned: impl Fn(&ObjectMeta) -> Vec<JobRef> + 'a,
    ) -> LocalBoxFuture<'a, ()> {
        self.fill(subject, parse, seen, move |event| {
            let due = if let Event::Apply(it) | Event::Delete(it) = &event { concerned(it.meta()) } else { Vec::new() };
            let is_listed = matches!(event, Event::InitDone);
            store(event);
            // A list does not tell what was deleted while no watch ran.
            if is_listed { self.caches.enqueue_all() } else { self.caches.enqueue(due) }
        })
    }

    /// For a `store` that brings the looks itself.
    fn fill<'a, K: Resource + 'a>(
        &'a self,
        subject: Watch,
        parse: fn(Raw) -> Option<K>,
        seen: &'a SyncState,
        mut store: impl FnMut(Event<K>) + 'a,
    ) -> LocalBoxFuture<'a, ()> {
        let apply = move |event| {
            if let Some(event) = watch::convert(event, parse) {
                store(event.modify(|object| drop_bookkeeping(object.meta_mut())));
            }
        };
        self.apply_each(subject, seen, Box::new(apply)).boxed_local()
    }

    /// A watch that has failed is not resumed, since nothing would tell when it has caught up. A list does.
    async fn apply_each(&self, subject: Watch, seen: &SyncState, mut apply: Box<dyn FnMut(Event<Raw>) + '_>) {
        let (what, group, mut backoff) = (&subject.kind.kind, &subject.kind.group, Backoff::default());
        loop {
            let ((request, next_request), mut version) = (seen.request(), 0);
            let mut events = pin!(subject.events_with_no_backoff(self.cluster).take_until(next_request));
            let failure = loop {
                let event = match events.next().await {
                    Some(Ok(event)) => event,
                    end => break end.and_then(Result::err),
                };
                if let Event::Apply(it) | Event::Delete(it) | Event::InitApply(it) = &event {
                    version = version.max(SyncState::version_of(it.meta()));
                }
                let is_listed = matches!(event, Event::InitDone);
                let is_change = matches!(event, Event::Apply(_) | Event::Delete(_));
                if panics::contain(|| apply(event)).is_none() {
                    tracing::error!(group, "passed over a {what} after a panic");
                }
                if is_listed || is_change {
                    seen.set(version);
                }
                if is_listed {
                    seen.listed(request);
                } else if is_change {
                    backoff.reset();
                }
            };
            seen.invalidate();
            if let Some(error) = failure {
                if !watch::has_expired(&error) {
                    tracing::warn!(%error, group, "the watch of {what}s failed");
                }
                backoff.pause().await;
            }
        }
    }
}

/// The job of this name in the object's namespace.
fn beside(object: &ObjectMeta, name: Option<impl AsRef<str>>) -> Vec<JobRef> {
    Vec::from_iter(
        name.zip(object.namespace.as_ref()).map(|(name, namespace)| JobRef::new(name.as_ref()).within(namespace)),
    )
}

pub(super) fn owner(object: &ObjectMeta) -> Vec<JobRef> {
    beside(object, controlling_trainjob(object).map(|owner| &owner.name))
}

/// The TrainJobs that a Job, a pod or an Event could be about. Their names begin with the job's.
fn possible_owners(namespace: &str, name: &str, caches: &Caches) -> Vec<JobRef> {
    let prefixes = name.match_indices(['-', '.']).map(|(end, _)| JobRef::new(&name[..end]).within(namespace));
    prefixes.filter(|job| caches.trainjobs.get(job).is_some()).collect()
}

/// Also notes when the JobSet controller was last seen at work.
fn jobset_writer(caches: &Caches) -> impl FnMut(Event<DeserializeGuard<JobSet>>) {
    let mut write = caches.jobsets.writer(trim::jobset);
    move |event| {
        if matches!(&event, Event::Apply(DeserializeGuard(Ok(jobset))) if jobset.status.is_some()) {
            *caches.jobset_last_worked.lock() = Some(Timestamp::now());
        }
        write(event);
    }
}

/// The TrainJobs that may have a pod on this node.
fn tenants_of(node: &str, caches: &Caches) -> impl Iterator<Item = JobRef> {
    let pods = caches.pods.scan(|pod| pod.node.as_deref() == Some(node));
    pods.into_iter().flat_map(|(namespace, name)| possible_owners(&namespace, &name, caches))
}

/// The TrainJobs whose pods get their DNS names from a Service that is about to be stored.
fn users_of_service(service: &ObjectMeta, caches: &Caches) -> Vec<JobRef> {
    let Some((namespace, name)) = service.namespace.as_deref().zip(service.name.as_deref()) else { return Vec::new() };
    // The namesake may also be waiting for it to go, with no JobSet yet.
    let namesake = beside(service, Some(name));
    if service.owner_references.iter().flatten().any(|owner| owner.kind == "JobSet" && owner.name == name) {
        // Each job has such a one, so a search would cost too much. A new one comes before the Jobs, which bring a look.
        return if caches.services.get(namespace, name).is_some() { namesake } else { Vec::new() };
    }
    let jobsets = caches.jobsets.with_prefix(namespace, "");
    let users = jobsets.iter().flat_map(|it| it.iter()).filter(|jobset| jobset.service_name == name);
    users.flat_map(|jobset| owner(&jobset.metadata)).chain(namesake).collect()
}

fn users_of_runtime(runtime: &ObjectMeta, caches: &Caches) -> Vec<JobRef> {
    let users = caches.trainjobs.state_filter(|job| {
        job.0.as_ref().is_ok_and(|job| Some(&job.spec.runtime_ref.name) == runtime.name.as_ref())
            && (runtime.namespace.is_none() || runtime.namespace == job.meta().namespace)
    });
    users.iter().map(|job| JobRef::from_obj(job)).collect()
}
