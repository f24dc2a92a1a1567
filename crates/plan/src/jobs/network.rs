//! Whether the training pods can find each other.

use serde_json::{Value, json};
use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::{ResolveHostnames, Settings};
use trainyard_api::trainjob::TrainJob;

use super::names;
use crate::input::cluster::ClusterContext;
use crate::input::role::{self, Role};
use crate::input::sources::POD_SPEC;
use crate::problem::{Field, Problems, Severity};

/// `has_coordinator` says whether the runtime has a framework, whose pods reach each other by their DNS names.
pub(crate) fn check(
    runtime: &Runtime,
    spec: &JobSetSpec,
    has_coordinator: bool,
    cluster: &ClusterContext,
    problems: &mut Problems,
) {
    let jobs = || role::jobs(runtime, spec, Role::trains).filter(|(_, job)| job.total_pods() > 0);
    let is_multi_node = jobs().fold(0_i32, |sum, (_, job)| sum.saturating_add(job.total_pods())) > 1;
    let severity = match (is_multi_node, has_coordinator) {
        (true, true) => Severity::Fatal,
        (true, false) => Severity::Policy,
        // A lone process may never look for a coordinator.
        (false, true) => Severity::Warning,
        (false, false) => return,
    };
    let network = spec.network.clone().unwrap_or_default();
    let network_field = Field::in_runtime("spec.template.spec.network");
    if network.enable_dns_hostnames == Some(false) {
        let message = "the training pods get no DNS names, so they cannot find each other";
        problems.add(severity, network_field.child("enableDNSHostnames"), message, "remove it, or set it to true");
    }
    for (index, trainer) in jobs() {
        let job = Field::runtime_job(index);
        if trainer.template.spec.rest.get("completionMode").is_some_and(|mode| mode == "NonIndexed") {
            let message = "the training pods get no index and no fixed host name, so they cannot find each other";
            problems.add(
                severity,
                job.child("template.spec.completionMode"),
                message,
                "remove it, or set it to Indexed",
            );
        }
        if has_coordinator
            && is_multi_node
            && let Some(field) = bypasses_cluster_dns(trainer)
        {
            let message = "the training pods use their node's DNS, which does not know the first pod's name";
            // MPI's workers are only called, and answer to an address.
            let severity = if Role::of(runtime, trainer) == Role::Worker { Severity::Warning } else { Severity::Fatal };
            problems.add(
                severity,
                job.child(POD_SPEC).child(field),
                message,
                "set dnsPolicy to ClusterFirstWithHostNet",
            );
        }
        let has_probe = |name| trainer.pod().containers.iter().any(|container| container.rest.contains_key(name));
        let is_probed =
            Role::of(runtime, trainer) == Role::Trainer && (has_probe("readinessProbe") || has_probe("startupProbe"));
        if network.publish_not_ready_addresses == Some(false) && is_probed {
            let message = "a pod has no DNS name until its probes pass, which they may do only once the ranks have met";
            problems.warning(network_field.child("publishNotReadyAddresses"), message, "remove it, or set it to true");
        }
        let pod_metadata = &trainer.template.spec.template.metadata;
        if is_multi_node && let Some(mesh) = cluster.namespace.injection.for_pod(pod_metadata) {
            let message =
                format!("{} adds its proxy to these pods, which can block the ranks and outlive them", mesh.name);
            let fix = format!("give the pods {}, in the runtime or in a patch", mesh.opt_out);
            problems.warning(job.child("template.spec.template.metadata"), message, fix);
        }
    }
}

/// Under `resolve-hostnames`, adds the pods' subdomain to the domains in which they search for a name.
pub(crate) fn search_subdomain(job: &TrainJob, settings: &Settings, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    if settings.resolve_hostnames == ResolveHostnames::Never {
        return;
    }
    let (subdomain, namespace) = (spec.subdomain().unwrap_or(names::of(job)), job.metadata.namespace.as_deref());
    let domain =
        json!(format!("{subdomain}.{}.svc.{}", namespace.unwrap_or("default"), cluster.defaults.cluster_domain()));
    for replicated in &mut spec.replicated_jobs {
        if let Value::Object(config) =
            replicated.template.spec.template.spec.rest.entry("dnsConfig").or_insert(json!({}))
            && let Value::Array(searches) = config.entry("searches").or_insert(json!([]))
            && !searches.contains(&domain)
        {
            searches.push(domain.clone());
        }
    }
}

/// The field that makes the pods use their node's DNS. It is `None` if none does, or if they name their own servers.
fn bypasses_cluster_dns(job: &ReplicatedJob) -> Option<&'static str> {
    let pod = &job.pod().rest;
    match pod.get("dnsPolicy").and_then(Value::as_str) {
        _ if pod.get("dnsConfig").is_some_and(|it| it["nameservers"][0].is_string()) => None,
        Some("Default") => Some("dnsPolicy"),
        None | Some("" | "ClusterFirst") if pod.get("hostNetwork").is_some_and(|on| on == true) => Some("hostNetwork"),
        _ => None,
    }
}
