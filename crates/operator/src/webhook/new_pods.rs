//! Gives a new pod what its JobSet cannot: the number of its attempt, and the nodes to stay off.

use std::time::Duration;

use k8s_openapi::api::core::v1::NodeAffinity;
use kube::ResourceExt;
use kube::core::DynamicObject;
use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::jobset::{ATTEMPT_LABEL, NAME_LABEL};
use trainyard_api::pod::AVOIDED_NODES_ANNOTATION;
use trainyard_api::supervisor::ATTEMPT_VARIABLE;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::{JobSetFacts, excluded_nodes, node_affinity};

use super::{Request, stored_job};
use crate::cache::Lookup;

/// The API server waits 2 s for this webhook.
const RESTART_WAIT: Duration = Duration::from_secs(1);

/// Returns the values to set in the pod, by their JSON pointers.
pub(super) async fn mutations(lookup: &Lookup, request: &Request) -> Option<Vec<(String, Value)>> {
    let pod = request.object.as_ref()?;
    let (namespace, name) = (request.namespace.as_ref()?, pod.labels().get(NAME_LABEL)?);
    let jobset_restarts = pod.labels().get(ATTEMPT_LABEL)?.parse::<i32>().ok()?;
    // The status that counts a restart also has the node that was to blame.
    let is_ready = |status: &TrainJobStatus| status.jobset_restarts().unwrap_or(0) >= jobset_restarts;
    let job = stored_job::once(lookup, (namespace, name), RESTART_WAIT, is_ready).await?;
    let status = job.status()?;
    let mut values = Vec::new();
    if status.own_restarts() > 0 {
        values.extend(with_attempt(pod, jobset_restarts.saturating_add(status.own_restarts())));
    }
    let jobset = lookup.caches.jobsets.get(namespace, name);
    let placement = jobset.and_then(|jobset| with_affinity(pod, status, jobset.as_ref().as_ref().ok()?));
    values.extend(placement.into_iter().flatten());
    Some(values)
}

/// JobSet's label, which the variable refers to, lacks Trainyard's restarts.
fn with_attempt(pod: &DynamicObject, attempt: i32) -> impl Iterator<Item = (String, Value)> {
    let containers = pod.data["spec"]["containers"].as_array().into_iter().flatten().enumerate();
    containers.filter_map(move |(index, container)| {
        let mut variables = container["env"].as_array()?.clone();
        let variable = variables.iter_mut().find(|it| it["name"] == ATTEMPT_VARIABLE && it["valueFrom"].is_object())?;
        *variable = json!({"name": ATTEMPT_VARIABLE, "value": attempt.to_string()});
        Some((format!("/spec/containers/{index}/env"), variables.into()))
    })
}

/// A pod that names its node is left alone, since its kubelet would reject it for ever.
fn with_affinity(pod: &DynamicObject, status: &TrainJobStatus, jobset: &JobSetFacts) -> Option<Vec<(String, Value)>> {
    let spec = Some(&pod.data["spec"]).filter(|spec| spec["nodeName"].is_null())?;
    let own = Option::<NodeAffinity>::deserialize(&spec["affinity"]["nodeAffinity"]).ok()?.unwrap_or_default();
    let wanted = Some(node_affinity(own.clone(), &pod.name_any(), status, jobset)).filter(|it| *it != own)?;
    let mut affinity = spec["affinity"].as_object().cloned().unwrap_or_default();
    affinity.insert("nodeAffinity".into(), json!(wanted));
    let (excluded, mut annotations) = (excluded_nodes(status, jobset), pod.annotations().clone());
    annotations.extend((!excluded.is_empty()).then(|| (AVOIDED_NODES_ANNOTATION.into(), excluded.join(","))));
    Some(vec![("/spec/affinity".into(), affinity.into()), ("/metadata/annotations".into(), json!(annotations))])
}
