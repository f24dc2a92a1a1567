//! Whether the training pods can find each other.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, JOBS, POD};

#[test]
fn pods_without_names_are_refused_if_there_are_several() {
    let completion_mode = format!("{JOBS}.0.template.spec.completionMode");
    for (field, written) in
        [("spec.template.spec.network.enableDNSHostnames", "false"), (&completion_mode, "NonIndexed")]
    {
        let path = field.replace(".0.", "[0].");
        let (torch, plain) = (Case::with("torch").runtime(field, written), Case::plain().runtime(field, written));
        torch.refused(&path, "cannot find each other");
        torch.trainer("numNodes", "1").rendered_despite(Warning, &path, "cannot find each other");
        plain.rendered();
        plain.trainer("numNodes", "2").rendered_despite(Policy, &path, "cannot find each other");
    }
}

#[test]
fn pods_on_the_hosts_network_need_the_clusters_dns() {
    let case = Case::with("torch").pod("hostNetwork", "true");
    case.refused(&format!("{JOBS}[0].{POD}.hostNetwork"), "ClusterFirstWithHostNet");
    case.clone()
        .pod("dnsConfig.options", "[{name: ndots}]")
        .refused(&format!("{JOBS}[0].{POD}.hostNetwork"), "node's DNS");
    case.pod("dnsPolicy", "ClusterFirstWithHostNet").rendered();
}

#[test]
fn a_name_that_waits_for_a_probe_is_suspect() {
    let path = "spec.template.spec.network.publishNotReadyAddresses";
    let case = Case::with("torch").runtime(path, "false");
    case.rendered();
    case.container("readinessProbe", "{tcpSocket: {port: 29500}}").rendered_despite(Warning, path, "probes");
}

#[test]
fn a_service_mesh_on_several_nodes_draws_a_warning_until_the_pods_opt_out() {
    let path = format!("{JOBS}[0].template.spec.template.metadata");
    let with_pod = |case: Case, metadata| case.node("template.spec.template.metadata", metadata);
    for (namespace, opt_out, mesh) in [
        ("labels: {istio-injection: enabled}", "labels: {sidecar.istio.io/inject: 'false'}", "Istio"),
        ("labels: {istio.io/rev: canary}", "annotations: {sidecar.istio.io/inject: 'false'}", "Istio"),
        ("annotations: {linkerd.io/inject: enabled}", "annotations: {linkerd.io/inject: disabled}", "Linkerd"),
    ] {
        let case = Case::with("torch").in_namespace(namespace);
        case.rendered_despite(Warning, &path, mesh);
        case.clone().trainer("numNodes", "1").rendered();
        with_pod(case, opt_out).rendered();
    }
    with_pod(Case::with("jax"), "labels: {sidecar.istio.io/inject: 'true'}").rendered_despite(Warning, &path, "Istio");
    Case::with("torch").in_namespace("labels: {istio-injection: disabled, istio.io/rev: canary}").rendered();
}

#[test]
fn resolve_hostnames_adds_the_subdomain_to_the_pods_own_search_list() {
    let case = Case::with("torch").pod("dnsConfig.searches", "[example.com]");
    let searches = |case: Case| case.rendered().pod(0)["dnsConfig"]["searches"].to_string();
    assert_eq!(searches(case.clone()), r#"["example.com"]"#);
    let case = case.setting("resolve-hostnames", "always").runtime("spec.template.spec.network.subdomain", "ring");
    assert_eq!(searches(case), r#"["example.com","ring.team.svc.cluster.local"]"#);
}
