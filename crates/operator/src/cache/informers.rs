//! Which kinds are watched, and which jobs a change of each affects.

use std::sync::Arc;

use futures::FutureExt;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ConfigMap, Event as CoreEvent, Namespace, Pod, Service};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use kube::runtime::watcher::Event;
use kube::{Resource, ResourceExt};
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;
use trainyard_api::jobset::{JobSet, NAME_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::optimization::controlling_search;
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, TrainingRuntime};
use trainyard_api::trainjob::{TrainJob, controlling_trainjob};
use trainyard_lifecycle::observed::{ChildJob, EventFacts, LostNode, PodFacts, ServiceFacts};
use trainyard_plan::config_map;

use super::caches::Caches;
use super::informer::{Informer, InformerFactory, job_named, owner};
use super::nodes::NodeHealth;
use super::queue::JobKey;
use super::table::{Change, Links, Row, Table};
use super::trainjobs::CachedJob;
use super::trim::{self, Parsed};
use super::{pod_groups, pods};
use crate::client::watch::Watch;
use crate::client::{Cluster, Raw};

const INFORMERS: [for<'a> fn(InformerFactory<'a>) -> Informer<'a>; 14] = [
    trainjobs,
    |factory| runtimes::<TrainingRuntime>(factory, &factory.caches.runtimes),
    |factory| runtimes::<ClusterTrainingRuntime>(factory, &factory.caches.cluster_runtimes),
    namespaces,
    config_maps,
    jobsets,
    jobs,
    services,
    nodes,
    |factory| pod_groups::informer(factory, Scheduler::Coscheduling).boxed(),
    |factory| pod_groups::informer(factory, Scheduler::Volcano).boxed(),
    |factory| after_trainjobs(factory, pods(factory)),
    |factory| after_trainjobs(factory, events(factory, EventFacts::SELECTORS[0], &factory.caches.warnings)),
    |factory| after_trainjobs(factory, events(factory, EventFacts::SELECTORS[1], &factory.caches.image_pulls)),
];

/// Fills the caches, and keeps them filled. It returns only if an informer has ended, which is a bug.
pub async fn run_informers(cluster: &Cluster, caches: &Arc<Caches>) {
    let mut tasks = JoinSet::new();
    for informer in INFORMERS {
        let (cluster, caches) = (cluster.clone(), Arc::clone(caches));
        tasks.spawn(async move { informer(InformerFactory { cluster: &cluster, caches: &caches }).await });
    }
    tasks.join_next().await;
}

/// An informer that keeps only what belongs to a TrainJob starts once all TrainJobs are known.
fn after_trainjobs<'a>(factory: InformerFactory<'a>, informer: Informer<'a>) -> Informer<'a> {
    factory.caches.trainjobs.sync.wait_for_first_list().then(|()| informer).boxed()
}

#[expect(clippy::unnecessary_wraps, reason = "it must have the signature of `Raw::parse_or_name`")]
fn guarded<K: Resource + DeserializeOwned>(raw: Raw) -> Option<DeserializeGuard<K>> {
    Some(raw.guarded())
}

fn same_name(object: &ObjectMeta) -> Vec<JobKey> {
    job_named(object, object.name.as_ref())
}

fn jobset_name(object: &ObjectMeta) -> Option<&String> {
    object.labels.as_ref()?.get(NAME_LABEL)
}

fn trainjobs(factory: InformerFactory<'_>) -> Informer<'_> {
    let table = &factory.caches.trainjobs;
    let mut write = table.writer(|stored: DeserializeGuard<TrainJob>| {
        let runtime = stored.0.as_ref().ok().map(|job| job.spec.runtime_ref.name.as_str().into());
        Some(Row::new(CachedJob::from(stored), Links { uses: runtime, ..Links::default() }))
    });
    let store = move |event: Event<DeserializeGuard<TrainJob>>| {
        let (Event::Apply(job) | Event::Delete(job)) = &event else { return write(event) };
        let Some(search) = controlling_search(job.meta()) else { return write(event) };
        let (namespace, name) = (job.namespace().unwrap_or_default(), job.name_any());
        let search = JobKey::new(&namespace, &search.name);
        let summary = || table.get(&namespace, &name).map(|job| job.state_and_reason());
        let before = summary();
        write(event);
        if summary() != before {
            factory.caches.enqueue_search(search);
        }
    };
    let is_minor = |before: Option<&CachedJob>, job: &CachedJob| before.is_some_and(|it| job.is_minor_change_of(it));
    factory.batching(Watch::all::<TrainJob>(), guarded, table, store, |job| job.name.as_ref(), is_minor)
}

fn runtimes<'a, K>(factory: InformerFactory<'a>, table: &'a Table<Parsed<Runtime>>) -> Informer<'a>
where
    K: Resource<DynamicType = ()> + DeserializeOwned + Into<Runtime> + 'a,
{
    let users = |runtime: &ObjectMeta| {
        let name = runtime.name.as_deref().unwrap_or_default();
        let users = factory.caches.trainjobs.users_of(name, runtime.namespace.as_deref());
        users.iter().map(|(namespace, job)| JobKey::new(namespace, job)).collect()
    };
    let store = table.writer(|stored| Some(Row::unlinked(trim::runtime::<K>(stored))));
    factory.enqueuing(Watch::all::<K>(), guarded, &table.sync, store, users)
}

fn namespaces(factory: InformerFactory<'_>) -> Informer<'_> {
    let (table, watch) = (&factory.caches.namespaces, Watch::all::<PartialObjectMeta<Namespace>>());
    let store = table.writer(|namespace| Some(Row::unlinked(trim::namespace(namespace))));
    factory.enqueuing(watch, Raw::parse_or_name, &table.sync, store, |_| Vec::new())
}

fn config_maps(factory: InformerFactory<'_>) -> Informer<'_> {
    let Caches { config_maps: table, config_map_contents: contents, .. } = factory.caches;
    let watch = Watch::all::<ConfigMap>().labels(&format!("{}={}", config_map::LABEL.0, config_map::LABEL.1));
    let store = table.writer(|stored: ConfigMap| {
        // Anyone can put the label on a ConfigMap, so only those of TrainJobs are kept.
        let owner_uid = controlling_trainjob(&stored.metadata)?.uid.as_str().into();
        Some(Row::new(contents.keep(stored), Links { owner_uid: Some(owner_uid), ..Links::default() }))
    });
    factory.enqueuing(watch, Raw::parse_or_name, &table.sync, store, owner)
}

fn jobsets(factory: InformerFactory<'_>) -> Informer<'_> {
    let Caches { jobsets: table, jobset_last_worked, .. } = factory.caches;
    let mut write = table.writer(|stored| {
        let facts = trim::jobset(stored);
        let with_subdomain = facts.as_ref().ok().filter(|it| it.service_name != it.name());
        let links = Links { uses: with_subdomain.map(|it| it.service_name.as_str().into()), ..Links::default() };
        Some(Row::new(facts, links))
    });
    let store = move |event: Event<DeserializeGuard<JobSet>>| {
        if let Event::Apply(DeserializeGuard(Ok(jobset))) = &event
            && jobset.status.is_some()
        {
            *jobset_last_worked.lock() = Some(Timestamp::now());
        }
        write(event);
    };
    factory.enqueuing(Watch::all::<JobSet>(), guarded, &table.sync, store, same_name)
}

fn jobs(factory: InformerFactory<'_>) -> Informer<'_> {
    let (caches, watch) = (factory.caches, Watch::all::<Job>().labels(NAME_LABEL));
    let trim = |job: Job| {
        let links = Links {
            owner_uid: controller_uid(&job.metadata).map(Into::into),
            jobset: jobset_name(&job.metadata).map(|name| name.as_str().into()),
            uses: None,
        };
        Some(Row::new(ChildJob::from(job), links))
    };
    let changed = |Change { namespace, row, before, after, .. }: Change<ChildJob>| {
        let Some(jobset) = &row.links.jobset else { return };
        if before.zip(after).is_some_and(|(before, after)| after.only_gained_ready_pods_since(before)) {
            caches.enqueue_batched(namespace, jobset);
        } else {
            caches.enqueue(namespace, jobset);
        }
    };
    factory.storing(watch, Raw::parse_or_name, &caches.jobs.sync, caches.jobs.comparing_writer(trim, changed))
}

fn enqueue_linked(caches: &Caches, namespace: &str, links: &Links) {
    if let Some(jobset) = &links.jobset {
        caches.enqueue(namespace, jobset);
    }
}

fn pods(factory: InformerFactory<'_>) -> Informer<'_> {
    let (caches, watch) = (factory.caches, Watch::all::<Pod>().labels(NAME_LABEL));
    let is_of_trainjob = move |pod: &Pod| {
        let job = pod.metadata.namespace.as_ref().zip(jobset_name(&pod.metadata));
        job.is_some_and(|(namespace, name)| caches.trainjobs.get(namespace, name).is_some())
    };
    let is_minor =
        |before: Option<&PodFacts>, pod: &PodFacts| pod.is_healthy() && before.is_none_or(PodFacts::is_healthy);
    let store = pods::writer(&caches.pods, is_of_trainjob);
    factory.batching(watch, Raw::parse_or_name, &caches.pods, store, jobset_name, is_minor)
}

fn services(factory: InformerFactory<'_>) -> Informer<'_> {
    let caches = factory.caches;
    let users = |service: &ObjectMeta| {
        let (Some(namespace), Some(name)) = (&service.namespace, &service.name) else { return Vec::new() };
        let is_jobsets = service.owner_references.iter().flatten().any(|it| it.kind == "JobSet" && it.name == *name);
        if is_jobsets && caches.services.get(namespace, name).is_none() {
            // JobSet creates the Jobs right after its Service, and those cause a reconcile.
            return Vec::new();
        }
        // A job of the same name has no JobSet yet while it waits for the Service to be deleted.
        let mut jobs = same_name(service);
        let by_subdomain = caches.jobsets.users_of(name, Some(namespace));
        jobs.extend(by_subdomain.iter().map(|(_, jobset)| JobKey::new(namespace, jobset)));
        jobs
    };
    let store = caches.services.writer(|service: Service| Some(Row::unlinked(ServiceFacts::from(service))));
    factory.enqueuing(Watch::all::<Service>(), Raw::parse_or_name, &caches.services.sync, store, users)
}

fn nodes(factory: InformerFactory<'_>) -> Informer<'_> {
    let caches = factory.caches;
    let changed = |node: Change<LostNode>| {
        for (namespace, name) in caches.pods.users_of(node.name, None) {
            if let Some(pod) = caches.pods.row(&namespace, &name) {
                enqueue_linked(caches, &namespace, &pod.links);
            }
        }
    };
    let store = caches.lost_nodes.comparing_writer(|node: NodeHealth| node.if_lost().map(Row::unlinked), changed);
    factory.storing(Watch::all::<NodeHealth>(), Raw::parse_or_name, &caches.lost_nodes.sync, store)
}

fn events<'a>(factory: InformerFactory<'a>, selector: &str, table: &'a Table<EventFacts>) -> Informer<'a> {
    let caches = factory.caches;
    let trim = |event: CoreEvent| {
        let subject = &event.involved_object;
        if !may_belong_to_trainjob(caches, event.metadata.namespace.as_ref()?, subject.name.as_ref()?) {
            return None;
        }
        let links = Links { owner_uid: subject.uid.as_deref().map(Into::into), ..Links::default() };
        Some(Row::new(EventFacts::of(event)?, links))
    };
    // A Job or a pod that is not cached yet causes a reconcile when it arrives.
    let changed = |Change { namespace, row: event, .. }: Change<EventFacts>| {
        let subject = &event.value.subject;
        caches.enqueue(namespace, subject);
        if let Some(job) = caches.jobs.row(namespace, subject) {
            enqueue_linked(caches, namespace, &job.links);
        }
        if let Some(pod) = caches.pods.row(namespace, subject) {
            enqueue_linked(caches, namespace, &pod.links);
        }
    };
    let watch = Watch::all::<CoreEvent>().fields(selector);
    factory.storing(watch, Raw::parse_or_name, &table.sync, table.comparing_writer(trim, changed))
}

/// Whether an Event about this object is worth keeping. An Event can arrive before its Job or pod does, so this goes
/// by the name, which begins with the TrainJob's. It only saves memory: a job finds its Events by UID.
fn may_belong_to_trainjob(caches: &Caches, namespace: &str, name: &str) -> bool {
    let prefixes = name.match_indices('-').map(|(end, _)| &name[..end]);
    prefixes.chain([name]).any(|job| caches.trainjobs.get(namespace, job).is_some())
}
