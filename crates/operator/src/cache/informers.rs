//! Which kinds are watched, and which jobs a change of each affects.

use futures::channel::mpsc;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ConfigMap, Event as CoreEvent, Namespace, Pod, Service};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use kube::runtime::reflector::{self, store::Writer};
use kube::runtime::watcher::Event;
use serde::de::DeserializeOwned;
use trainyard_api::jobset::{JobSet, NAME_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, TrainingRuntime};
use trainyard_api::trainjob::{TrainJob, controlling_trainjob};
use trainyard_lifecycle::observed::{ChildJob, EventFacts, LostNode, ServiceFacts};
use trainyard_plan::config_map;

use super::caches::{Caches, JobRef, Queue, StoredJob};
use super::informer::{Informer, InformerFactory, job_named, owner};
use super::nodes::NodeHealth;
use super::table::{Links, Row, Table};
use super::trim::{self, Parsed};
use super::{pod_groups, pods};
use crate::client::watch::Watch;
use crate::client::{Cluster, Raw};

/// The writing end of the caches.
pub struct Informers {
    trainjobs: Writer<StoredJob>,
}

impl Informers {
    /// Also returns the empty caches that they fill, and the queue that they send jobs to.
    pub fn new() -> (Self, Caches, Queue) {
        let (store, trainjobs) = reflector::store();
        let (sender, queue) = mpsc::unbounded();
        (Self { trainjobs }, Caches::new(store, sender), queue)
    }

    pub async fn run(mut self, cluster: &Cluster, caches: &Caches) {
        let factory = InformerFactory { cluster, caches };
        let store_trainjob = |event: Event<StoredJob>| self.trainjobs.apply_watcher_event(&event);
        let independent = [
            factory.enqueuing(Watch::all::<TrainJob>(), guarded, &caches.trainjobs_sync, store_trainjob, same_name),
            runtimes::<TrainingRuntime>(factory, &caches.runtimes),
            runtimes::<ClusterTrainingRuntime>(factory, &caches.cluster_runtimes),
            namespaces(factory),
            config_maps(factory),
            jobsets(factory),
            jobs(factory),
            services(factory),
            nodes(factory),
        ];
        let pod_groups = Scheduler::ALL.map(|scheduler| pod_groups::informer(factory, scheduler).boxed_local());
        // These keep only what belongs to a TrainJob, so they start once all TrainJobs are known.
        let [warnings, image_pulls] = EventFacts::SELECTORS;
        let dependent = [
            pods(factory),
            events(factory, warnings, &caches.warnings),
            events(factory, image_pulls, &caches.image_pulls),
        ];
        let dependent = dependent.map(|it| caches.trainjobs_sync.wait_for_first_list().then(|()| it).boxed_local());
        // Unlike a join, this polls only the informer that was woken.
        let all: FuturesUnordered<_> = independent.into_iter().chain(pod_groups).chain(dependent).collect();
        all.count().await;
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it must have the signature of `Raw::parse_or_name`")]
fn guarded<K: DeserializeOwned>(raw: Raw) -> Option<DeserializeGuard<K>> {
    Some(raw.guarded())
}

fn same_name(object: &ObjectMeta) -> Vec<JobRef> {
    job_named(object, object.name.as_ref())
}

fn jobset_name(object: &ObjectMeta) -> Option<&String> {
    object.labels.as_ref()?.get(NAME_LABEL)
}

fn runtimes<'a, K>(factory: InformerFactory<'a>, table: &'a Table<Parsed<Runtime>>) -> Informer<'a>
where
    K: Resource<DynamicType = ()> + DeserializeOwned + Into<Runtime> + 'a,
{
    let users = |runtime: &ObjectMeta| {
        let users = factory.caches.trainjobs.state_filter(|job| {
            job.0.as_ref().is_ok_and(|job| Some(&job.spec.runtime_ref.name) == runtime.name.as_ref())
                && (runtime.namespace.is_none() || runtime.namespace == job.meta().namespace)
        });
        users.iter().map(|job| JobRef::from_obj(job)).collect()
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
    let Caches { jobsets: table, jobset_controller, .. } = factory.caches;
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
            let mut controller = jobset_controller.lock();
            let created = jobset.metadata.creation_timestamp.as_ref().map(|time| time.0);
            controller.last_worked = Some(Timestamp::now());
            controller.newest_reconciled = controller.newest_reconciled.max(created);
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
    let changed = |namespace: &str, _: &str, job: &Row<ChildJob>| enqueue_linked(caches, namespace, &job.links);
    factory.storing(watch, Raw::parse_or_name, &caches.jobs.sync, caches.jobs.comparing_writer(trim, changed))
}

fn enqueue_linked(caches: &Caches, namespace: &str, links: &Links) {
    if let Some(jobset) = &links.jobset {
        caches.enqueue(namespace, jobset);
    }
}

fn pods(factory: InformerFactory<'_>) -> Informer<'_> {
    let (caches, watch) = (factory.caches, Watch::all::<Pod>().labels(NAME_LABEL));
    let job_of = |pod: &ObjectMeta| job_named(pod, jobset_name(pod));
    let is_of_trainjob = move |pod: &Pod| job_of(&pod.metadata).iter().any(|job| caches.trainjobs.get(job).is_some());
    factory.enqueuing(watch, Raw::parse_or_name, &caches.pods.sync, pods::writer(&caches.pods, is_of_trainjob), job_of)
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
        jobs.extend(by_subdomain.iter().map(|(_, jobset)| JobRef::new(jobset).within(namespace)));
        jobs
    };
    let store = caches.services.writer(|service: Service| Some(Row::unlinked(ServiceFacts::from(service))));
    factory.enqueuing(Watch::all::<Service>(), Raw::parse_or_name, &caches.services.sync, store, users)
}

fn nodes(factory: InformerFactory<'_>) -> Informer<'_> {
    let caches = factory.caches;
    let changed = |_: &str, node: &str, _: &Row<LostNode>| {
        for (namespace, name) in caches.pods.users_of(node, None) {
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
    let changed = |namespace: &str, _: &str, event: &Row<EventFacts>| {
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
    prefixes.chain([name]).any(|job| caches.trainjob(namespace, job).is_some())
}
