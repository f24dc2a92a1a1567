//! Reviews the status with which a pod ends. `trainyard_lifecycle::disruption` says what to correct.

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::api::ListParams;
use serde_json::{Value, json};
use trainyard_api::jobset::NAME_LABEL;
use trainyard_api::syntax;
use trainyard_api::trainjob::controlling_trainjob;
use trainyard_lifecycle::disruption::{self, PodContext};
use trainyard_lifecycle::observed::{JobSetFacts, PodFacts};

use super::{Request, stored_job};
use crate::cache::trim;
use crate::cache::{CachedJob, Lookup};
use crate::client::logs::read_last_lines;
use crate::client::{CallError, call};

/// The API server waits 3 s for this webhook.
const DIAGNOSIS_WAIT: Duration = Duration::from_secs(2);

/// Returns the values to set in the pod, by their JSON pointers.
pub(super) async fn mutations(lookup: &Lookup, request: &Request) -> Result<Vec<(String, Value)>, CallError> {
    let [pod, before] = [&request.object, &request.old_object].map(|it| serde_json::from_value::<Pod>(json!(it)));
    let (Ok(pod), Ok(Pod { status: Some(before), .. })) = (pod, before) else { return Ok(Vec::new()) };
    let (namespace, job) = (pod.namespace().unwrap_or_default(), pod.labels().get(NAME_LABEL));
    // Anyone can call a webhook, and these names go into requests.
    let is_name = |name: &str| syntax::object_name(name).is_ok();
    let Some(job) = job.filter(|job| is_name(job) && is_name(&namespace) && is_name(&pod.name_any())) else {
        return Ok(Vec::new());
    };
    let Some(jobset) = jobset_of_trainjob(lookup, &namespace, job).await? else { return Ok(Vec::new()) };

    let mut pods = lookup.caches.pods_of(&jobset, &lookup.caches.children_of(&jobset));
    let mut log = String::new();
    let api = lookup.cluster.within::<Pod>(&namespace);
    let is_launcher = disruption::is_success_of_mpi_launcher(&pod, &before);
    // Complete is final, and so is a restart that was used up. The cache then only adds the pods that are gone.
    if is_launcher || !lookup.caches.pods.sync.is_current() {
        let stored = call(api.list(&ListParams::default().labels(&format!("{NAME_LABEL}={job}")))).await?;
        pods.extend(stored.into_iter().map(|it| Arc::new(PodFacts::from(it))));
    }
    if is_launcher && lookup.defaults.read_logs {
        match read_last_lines(&api, &pod.name_any(), disruption::LAUNCHER_LINES).await {
            Ok(lines) => log = lines,
            Err(error) if disruption::may_wait_for_log(&pod, Timestamp::now()) => {
                return Err(CallError::Transport(error.context("cannot read mpirun's log")));
            }
            Err(error) => tracing::warn!(%error, "cannot read mpirun's log; going by the workers' pods alone"),
        }
    }
    let is_lost = |node: &str| lookup.caches.lost_nodes.get_if_current("", node).is_some();
    let facts = PodFacts::from(pod.clone());
    let is_ready = |status: &_| !disruption::awaits_diagnosis(&facts, &jobset, status);
    let trainjob = stored_job::once(lookup, (&namespace, job), DIAGNOSIS_WAIT, is_ready).await;
    let job = trainjob.as_deref().and_then(CachedJob::status);
    let context = PodContext { pods: &pods, is_node_lost: &is_lost, job, jobset: &jobset, launcher_log: &log };
    let Some(status) = disruption::corrected_status(&pod, &before, &context, Timestamp::now()) else {
        return Ok(Vec::new());
    };
    tracing::info!(namespace, pod = pod.name_any(), "corrected the status with which a pod ended");
    // The other fields stay as they were sent, with any that this version does not know.
    let status = json!(status);
    let fields = ["phase", "conditions", "reason", "message"].into_iter();
    Ok(fields.filter_map(|field| Some((format!("/status/{field}"), status.get(field)?.clone()))).collect())
}

/// Returns the JobSet of this name, if a TrainJob controls it.
async fn jobset_of_trainjob(lookup: &Lookup, namespace: &str, name: &str) -> Result<Option<JobSetFacts>, CallError> {
    let jobset = match lookup.caches.jobsets.get_if_current(namespace, name) {
        Some(cached) => Some(Arc::unwrap_or_clone(cached)),
        None => lookup.cluster.find(Some(namespace), name).await?.map(trim::jobset),
    };
    Ok(jobset.and_then(Result::ok).filter(|it| controlling_trainjob(&it.metadata).is_some()))
}
