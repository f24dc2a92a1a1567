//! Gives a new pod the number of its attempt. JobSet's label, which its variable refers to, lacks Trainyard's restarts.

use kube::ResourceExt;
use serde_json::{Value, json};
use trainyard_api::jobset::{ATTEMPT_LABEL, NAME_LABEL};
use trainyard_api::supervisor::ATTEMPT_VARIABLE;

use super::Request;
use crate::cache::Lookup;

/// Returns the values to set in the pod, by their JSON pointers.
pub(super) fn mutations(lookup: &Lookup, request: &Request) -> Option<Vec<(String, Value)>> {
    let pod = request.object.as_ref()?;
    let job = lookup.caches.trainjobs.get(request.namespace.as_ref()?, pod.labels().get(NAME_LABEL)?)?;
    let own_restarts = Some(job.facts.as_ref().ok()?.status.as_ref()?.own_restarts()).filter(|count| *count > 0)?;
    let attempt = pod.labels().get(ATTEMPT_LABEL)?.parse::<i32>().ok()?.checked_add(own_restarts)?;
    let containers = pod.data["spec"]["containers"].as_array()?.iter().enumerate();
    let with_number = containers.filter_map(|(index, container)| {
        let mut variables = container["env"].as_array()?.clone();
        let variable = variables.iter_mut().find(|it| it["name"] == ATTEMPT_VARIABLE && it["valueFrom"].is_object())?;
        *variable = json!({"name": ATTEMPT_VARIABLE, "value": attempt.to_string()});
        Some((format!("/spec/containers/{index}/env"), variables.into()))
    });
    Some(with_number.collect())
}
