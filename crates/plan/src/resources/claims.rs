//! The devices that a TrainJob claims through dynamic resource allocation.

use k8s_openapi::api::core::v1::{PodResourceClaim, ResourceClaim};
use serde_json::{Value, json};
use trainyard_api::configuration::DEVICE_CLAIMS_GATE;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::runtime::Runtime;
use trainyard_api::syntax;
use trainyard_api::trainjob::{ContainerPatch, NodeResourceClaim, TrainJob};

use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::input::sources::{self, ContainerList, JobSource, POD_SPEC};
use crate::problem::{Field, Problems, Severity};

const PER_NODE: &str = "spec.trainer.resourceClaimsPerNode";

fn per_node(job: &TrainJob) -> &[NodeResourceClaim] {
    job.spec.trainer.as_ref().map_or(&[], |trainer| &trainer.resource_claims_per_node)
}

fn of_patch(container: &ContainerPatch) -> Option<&Vec<ResourceClaim>> {
    container.resources.as_ref()?.claims.as_ref().filter(|claims| !claims.is_empty())
}

/// The fields in which the TrainJob has claims.
pub(crate) fn fields(job: &TrainJob) -> Vec<Field> {
    let mut fields = Vec::new();
    if !per_node(job).is_empty() {
        fields.push(Field::in_job(PER_NODE));
    }
    for (field, patch) in sources::job_patches(job) {
        let (field, pod) = (field.child(POD_SPEC), &patch.template.spec.template.spec);
        if !pod.resource_claims.is_empty() {
            fields.push(field.child("resourceClaims"));
        }
        for list in ContainerList::BOTH {
            let claiming = list.of_patch(pod).iter().enumerate().filter(|(_, it)| of_patch(it).is_some());
            fields.extend(claiming.map(|(index, _)| field.item(list.field_name(), index).child("resources.claims")));
        }
    }
    fields
}

/// Merges the claims of the runtime, of each patch and of `resourceClaimsPerNode`, in that order.
pub(crate) fn apply(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    spec: &mut JobSetSpec,
    problems: &mut Problems,
) {
    let fields = fields(job);
    if fields.is_empty() {
        return;
    }
    if !cluster.defaults.allows_device_claims() {
        report_closed_gate(fields, problems);
    }
    sources::each_container(job, runtime, spec, |source, container| {
        if let Some(claims) = source.patches.iter().rev().find_map(|(_, patch)| of_patch(patch)) {
            claims_of(container).clone_from(claims);
        }
        if !source.is_node() {
            return;
        }
        for NodeResourceClaim { name, .. } in per_node(job) {
            let claims = claims_of(container);
            claims.retain(|claim| claim.name != *name);
            claims.push(ResourceClaim { name: name.clone(), request: None });
        }
    });
    for (source, replicated) in JobSource::all(job, runtime).zip(&mut spec.replicated_jobs) {
        let pod = &mut replicated.template.spec.template.spec;
        for (field, patch) in source.pod_patches() {
            for (index, claim) in patch.resource_claims.iter().enumerate() {
                declare(field.item("resourceClaims", index), claim, pod, problems);
            }
        }
        if !Role::of(runtime, source.original).is_node() {
            continue;
        }
        for (index, claim) in per_node(job).iter().enumerate() {
            let claim = PodResourceClaim {
                name: claim.name.clone(),
                resource_claim_name: None,
                resource_claim_template_name: Some(claim.resource_claim_template_name.clone()),
            };
            declare(Field::in_job(format!("{PER_NODE}[{index}]")), &claim, pod, problems);
        }
    }
}

/// The problem is not fatal, so that a job which was admitted keeps running if the gate is switched off later.
fn report_closed_gate(fields: Vec<Field>, problems: &mut Problems) {
    for field in fields {
        let message = format!("device claims in a TrainJob need the feature gate {DEVICE_CLAIMS_GATE}, which is off");
        let fix = "switch it on in the operator's Configuration, or declare the claim in the runtime";
        problems.policy(field, message, fix);
    }
}

fn claims_of(container: &mut Container) -> &mut Vec<ResourceClaim> {
    container.resources.get_or_insert_default().claims.get_or_insert_default()
}

/// Adds a claim to the pod. A claim has only one source, so it replaces one of the same name and is not merged with it.
fn declare(field: Field, claim: &PodResourceClaim, pod: &mut PodSpec, problems: &mut Problems) {
    problems.check(Severity::Fatal, || field.child("name"), syntax::dns_label(&claim.name));
    let sources = [
        ("resourceClaimName", &claim.resource_claim_name),
        ("resourceClaimTemplateName", &claim.resource_claim_template_name),
    ];
    for (source, name) in sources {
        problems.check(Severity::Fatal, || field.child(source), name.as_deref().map_or(Ok(()), syntax::object_name));
    }
    let claims_in_use = pod.all_containers().filter_map(|it| it.resources.as_ref()?.claims.as_ref());
    if claims_in_use.flatten().all(|it| it.name != claim.name) {
        let message = format!("claim {:?} would hold devices that no container can see", claim.name);
        problems.warning(field, message, "name it in a container's resources.claims");
    }
    if let Value::Array(claims) = pod.rest.entry("resourceClaims").or_insert(json!([])) {
        match claims.iter_mut().find(|it| it["name"] == claim.name) {
            Some(existing) => *existing = json!(claim),
            None => claims.push(json!(claim)),
        }
    }
}
