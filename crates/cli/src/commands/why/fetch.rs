//! Reads a job's objects from the cluster. What the caller may not read becomes a note, and the rest is still shown.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use futures::future;
use k8s_openapi::api::core::v1::{ConfigMap, Event, Node, Pod};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::{Api, Client, ResourceExt};
use serde_json::Value;
use trainyard_api::jobset::{JobSet, NAME_LABEL};
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, RuntimeKind, TrainingRuntime};
use trainyard_api::syntax;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::observed::EventFacts;
use trainyard_lifecycle::{CrashLogRequest, LogTailRequest};
use trainyard_operator::{Kind, read_log, read_tail};
use trainyard_plan::snapshot;

use super::excerpts::failed_run;
use super::objects::{JobObjects, log_key};
use crate::input::connection::call;
use crate::input::job::read_kept_logs;

/// One summary reads at most this many nodes, and this many logs of running pods.
const MAX_NODES: usize = 16;
const MAX_TAILS: usize = 64;

struct Reader<'a> {
    client: Client,
    namespace: &'a str,
    read_errors: BTreeMap<String, String>,
}

pub(super) async fn job_objects(client: Client, job: DynamicObject, now: Timestamp) -> Result<JobObjects> {
    let (namespace, name) = (&job.namespace().unwrap_or_default(), &job.name_any());
    let mut reader = Reader { client, namespace, read_errors: BTreeMap::new() };
    let of_job = ListParams::default().labels(&format!("{NAME_LABEL}={name}"));
    let jobset: Option<JobSet> = reader.get(name).await;
    let mut objects = JobObjects {
        time: Time(now),
        runtime: None,
        service: match &jobset {
            Some(jobset) => reader.get(jobset.service_name()).await,
            None => None,
        },
        jobset,
        jobs: reader.list(&of_job).await,
        pods: reader.list(&of_job).await,
        events: reader.events(job.metadata.uid.as_deref().unwrap_or_default()).await,
        job: serde_json::to_value(job)?,
        logs: BTreeMap::new(),
        tails: BTreeMap::new(),
        kept_logs: None,
        nodes: Vec::new(),
        workloads: Vec::new(),
        read_errors: BTreeMap::new(),
    };
    if let Ok(job) = objects.parsed_job() {
        objects.runtime = reader.runtime(&job, objects.jobset.is_some()).await;
        if job.spec.suspend && job.queue().is_some() {
            objects.workloads = reader.workloads(&job).await;
        }
    }
    objects.read_errors.append(&mut reader.read_errors);
    objects.nodes = reader.nodes(&objects.pods).await;
    let suspects = objects.analyze().unread_logs;
    reader.logs(suspects, &mut objects).await;
    let failed = failed_run(&objects.analyze()).filter(|request| !objects.logs.contains_key(&log_key(request)));
    reader.logs(Vec::from_iter(failed), &mut objects).await;
    if let Some(kept) = objects.analyze().status.kept_logs.last().filter(|kept| kept.error.is_none()) {
        objects.kept_logs = Some(read_kept_logs(&reader.api(), kept).await.map_err(|error| format!("{error:#}")));
    }
    while !objects.read_errors.contains_key("logs") {
        let unread_tails = objects.analyze().unread_tails;
        if unread_tails.is_empty() {
            break;
        }
        reader.tails(unread_tails, &mut objects).await;
    }
    Ok(objects)
}

impl Reader<'_> {
    fn api<K: Kind>(&self) -> Api<K> {
        Api::namespaced(self.client.clone(), self.namespace)
    }

    fn note<T>(&mut self, kind: &str, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.read_errors.insert(kind.into(), format!("{error:#}"))).ok()
    }

    async fn get<K: Kind>(&mut self, name: &str) -> Option<K> {
        let found = call(self.api::<K>().get_opt(name)).await;
        self.note(&format!("{}s", K::kind(&())), found)?
    }

    async fn list<K: Kind>(&mut self, params: &ListParams) -> Vec<K> {
        let found = call(self.api::<K>().list(params)).await;
        self.note(&format!("{}s", K::kind(&())), found).map(|list| list.items).unwrap_or_default()
    }

    async fn events(&mut self, job_uid: &str) -> Vec<Event> {
        let about_job = format!("involvedObject.uid={job_uid},type=Normal");
        let mut events = Vec::new();
        for selector in EventFacts::SELECTORS.into_iter().chain([about_job.as_str()]) {
            events.extend(self.list(&ListParams::default().fields(selector)).await);
        }
        events
    }

    /// Once there is a JobSet, the runtime is needed only for its settings, so an error in reading it draws no note.
    async fn runtime(&mut self, job: &TrainJob, has_jobset: bool) -> Option<Runtime> {
        let stored = call(self.api::<ConfigMap>().get_opt(&snapshot::name(&job.name_any()))).await.ok().flatten();
        if let Some(pinned) = stored.and_then(|it| snapshot::read_if_own(job, &it)) {
            return Some(pinned);
        }
        let wanted = &job.spec.runtime_ref;
        syntax::object_name(&wanted.name).ok()?;
        let found = match wanted.known_kind()? {
            RuntimeKind::TrainingRuntime => {
                call(self.api::<TrainingRuntime>().get_opt(&wanted.name)).await.map(|it| it.map(Into::into))
            }
            RuntimeKind::ClusterTrainingRuntime => {
                let runtimes = Api::<ClusterTrainingRuntime>::all(self.client.clone());
                call(runtimes.get_opt(&wanted.name)).await.map(|it| it.map(Into::into))
            }
        };
        if has_jobset { found.ok()? } else { self.note("runtimes", found)? }
    }

    async fn workloads(&mut self, job: &TrainJob) -> Vec<Value> {
        let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("kueue.x-k8s.io", "v1beta2", "Workload"));
        let api = Api::<DynamicObject>::namespaced_with(self.client.clone(), self.namespace, &kind);
        let of_job = format!("kueue.x-k8s.io/job-uid={}", job.metadata.uid.as_deref().unwrap_or_default());
        let found = call(api.list(&ListParams::default().labels(&of_job))).await;
        self.note("Kueue's Workloads", found).into_iter().flatten().map(|it| serde_json::json!(it)).collect()
    }

    /// The nodes of the pods that are not ready. Few users may read nodes, so an error draws no note.
    async fn nodes(&self, pods: &[Pod]) -> Vec<Node> {
        let is_ready = |pod: &Pod| {
            let mut conditions = pod.status.iter().flat_map(|status| status.conditions.iter().flatten());
            conditions.any(|it| it.type_ == "Ready" && it.status == "True")
        };
        let names = pods.iter().filter(|pod| !is_ready(pod)).filter_map(|pod| pod.spec.as_ref()?.node_name.as_ref());
        let (names, nodes) = (names.collect::<BTreeSet<_>>(), Api::<Node>::all(self.client.clone()));
        let found = future::join_all(names.into_iter().take(MAX_NODES).map(|name| call(nodes.get(name)))).await;
        found.into_iter().flatten().collect()
    }

    async fn tails(&self, checks: Vec<LogTailRequest>, objects: &mut JobObjects) {
        if objects.tails.len() >= MAX_TAILS {
            let message = format!("those of {} pods show no progress, and no more are read", objects.tails.len());
            objects.read_errors.insert("logs".into(), message);
            return;
        }
        let pods = self.api();
        let tails = future::join_all(checks.iter().map(|check| read_tail(&pods, check))).await;
        for (check, tail) in checks.into_iter().zip(tails) {
            match tail {
                Ok(tail) => drop(objects.tails.insert(check.pod, tail)),
                Err(error) => drop(objects.read_errors.insert("logs".into(), format!("{error:#}"))),
            }
        }
    }

    async fn logs(&self, requests: Vec<CrashLogRequest>, objects: &mut JobObjects) {
        let pods = self.api();
        let logs = future::join_all(requests.iter().map(|request| read_log(&pods, request))).await;
        for (request, log) in requests.iter().zip(logs) {
            match log {
                Ok(log) => objects.logs.insert(log_key(request), log),
                Err(error) => objects.read_errors.insert("logs".into(), format!("{error:#}")),
            };
        }
    }
}
