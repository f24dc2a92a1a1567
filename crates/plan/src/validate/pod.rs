//! The rules for a Job, its pod and its containers.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use trainyard_api::syntax::{self, BadValue};

use super::cursor::{Cursor, Report};
use crate::input::sources::POD_SPEC;
use crate::launch::{MAX_STRING_BYTES, refuse_oversized};

pub(super) const CONTAINERS: &str = "initContainers|containers";
const PROBES: &str = "livenessProbe|readinessProbe|startupProbe";
const PORTS: RangeInclusive<i32> = 1..=65535;

pub(super) fn check_job(replicated: &Cursor, report: &mut Report) {
    let containers = replicated.texts(&format!("{POD_SPEC}.{CONTAINERS}.name"));
    for job in replicated.select("template.spec") {
        report.choice(&job, "completionMode", &["Indexed", "NonIndexed"]);
        report.choice(&job, "podReplacementPolicy", &["TerminatingOrFailed", "Failed"]);
        report.range(&job, "backoffLimit|backoffLimitPerIndex|ttlSecondsAfterFinished", 0..=i32::MAX);
        report.choice(&job, "podFailurePolicy.rules.action", &["FailJob", "FailIndex", "Ignore", "Count"]);
        report.exactly_one(&job, "podFailurePolicy.rules", &["onExitCodes", "onPodConditions"]);
        report.choice(&job, "podFailurePolicy.rules.onExitCodes.operator", &["In", "NotIn"]);
        report.references(&job, "podFailurePolicy.rules.onExitCodes.containerName", "container", &containers);
        for codes in job.select("podFailurePolicy.rules.onExitCodes") {
            let values: Vec<_> = codes.select("values").iter().map(|code| code.value.as_i64()).collect();
            let matches_success = codes.text_of("operator") == "In" && values.contains(&Some(0));
            if values.is_empty() || matches_success || !values.is_sorted_by(|a, b| a < b) {
                report.fatal(
                    &codes,
                    "these are not exit codes of failures in rising order",
                    "list each once, and not 0",
                );
            }
        }
        if job.has("podFailurePolicy") {
            for policy in job.select("podReplacementPolicy").iter().filter(|it| it.text() == "TerminatingOrFailed") {
                report.fatal(policy, "it cannot be used with a podFailurePolicy", "use Failed");
            }
        }
        if !job.has("backoffLimitPerIndex")
            && let Some(limit) = job.select("maxFailedIndexes").first()
        {
            report.fatal(limit, "it needs backoffLimitPerIndex", "set that too");
        }
        // JobSet gives a pod with no restartPolicy the value OnFailure.
        if matches!(job.texts("template.spec.restartPolicy").as_slice(), [] | ["OnFailure"]) {
            for policy in job.select("podFailurePolicy") {
                report.fatal(&policy, "it needs pods that are not restarted", "set the pod's restartPolicy to Never");
            }
        }
    }
}

pub(super) fn check(pod: &Cursor, report: &mut Report) {
    report.choice(pod, "restartPolicy", &["Never", "OnFailure"]);
    report.choice(pod, "dnsPolicy", &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
    report.texts(pod, "serviceAccountName|priorityClassName|runtimeClassName|nodeName", syntax::object_name);
    report.range(pod, "activeDeadlineSeconds", 1..=i32::MAX);
    if let Some(policy) = pod.select("dnsPolicy").first()
        && policy.text() == "None"
        && pod.select("dnsConfig.nameservers").is_empty()
    {
        report.fatal(policy, "the policy None needs name servers", "add dnsConfig.nameservers");
    }
    report.texts(pod, "hostAliases.ip", |ip| {
        ip.parse::<IpAddr>().map(drop).map_err(|_| BadValue::new(format!("{ip:?} is not an IP address"), "write one"))
    });
    report.exactly_one(pod, "resourceClaims", &["resourceClaimName", "resourceClaimTemplateName"]);
    for container in pod.select("ephemeralContainers") {
        report.fatal(&container, "a pod cannot start with an ephemeral container", "remove it");
    }

    let has_host_network = pod.value["hostNetwork"] == true;
    for port in pod.select("containers.ports") {
        let host_port = port.value["hostPort"].as_i64().unwrap_or(0);
        if has_host_network && host_port != 0 && port.value["containerPort"] != host_port {
            report.fatal(&port, "on the host's network, hostPort must equal containerPort", "remove hostPort");
        }
    }
    report.required(pod, CONTAINERS, &["name"]);
    report.unique(pod, &format!("{CONTAINERS}.name"));
    let claims = pod.texts("resourceClaims.name");
    for container in pod.select(CONTAINERS) {
        check_container(&container, report);
        report.references(&container, "resources.claims.name", "pod-level resource claim", &claims);
    }
    for container in pod.select("initContainers").iter().filter(|it| it.text_of("restartPolicy") != "Always") {
        for field in container.select(&format!("{PROBES}|lifecycle")) {
            let fix = "remove it, or make the container a sidecar with restartPolicy: Always";
            report.fatal(&field, "an init container cannot have this", fix);
        }
    }
}

fn check_container(container: &Cursor, report: &mut Report) {
    report.texts(container, "name", syntax::dns_label);
    report.choice(container, "imagePullPolicy", &["Always", "IfNotPresent", "Never"]);
    report.choice(container, "terminationMessagePolicy", &["File", "FallbackToLogsOnError"]);
    report.range(container, "ports.containerPort", PORTS);
    report.choice(container, "ports.protocol", &["TCP", "UDP", "SCTP"]);
    report.texts(container, "ports.name", port_name);
    report.unique(container, "ports.name");
    report.exactly_one(container, PROBES, &["exec", "httpGet", "tcpSocket", "grpc"]);
    report.range(container, &format!("{PROBES}.*.port"), PORTS);
    report.range(
        container,
        &format!("{PROBES}.initialDelaySeconds|periodSeconds|timeoutSeconds|failureThreshold"),
        0..=i32::MAX,
    );
    report.range(container, "livenessProbe|startupProbe.successThreshold", 0..=1);
    report.exactly_one(container, "envFrom", &["configMapRef", "secretRef"]);
    report.required(container, "envFrom.configMapRef|secretRef", &["name"]);
    report.texts(container, "envFrom.configMapRef|secretRef.name", syntax::object_name);
    for pattern in [format!("{PROBES}.exec.command"), "lifecycle.*.exec.command".into()] {
        for word in container.select(&pattern).iter().filter(|word| word.text().len() > MAX_STRING_BYTES) {
            refuse_oversized("this argument", word.text().len(), report.field_of(word), report.problems);
        }
    }
}

fn port_name(name: &str) -> Result<(), BadValue> {
    if syntax::dns_label(name).is_ok() && name.len() <= 15 && name.contains(char::is_alphabetic) && !name.contains("--")
    {
        return Ok(());
    }
    Err(BadValue::new(format!("{name:?} cannot name a port"), "use at most 15 of a-z, 0-9 and '-', with a letter"))
}
