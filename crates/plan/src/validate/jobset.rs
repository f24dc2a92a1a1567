//! The rules of JobSet's webhook.

use trainyard_api::syntax::{self, BadValue};

use super::cursor::{Cursor, Report};
use super::pod::CONTAINERS;
use super::volumes::check_claim;
use crate::input::sources::POD_SPEC;
use crate::problem::Severity;

pub(super) const CLAIM_NAMES: &str = "volumeClaimPolicies.templates.metadata.name";
const GATED_CHOICES: [&str; 3] = ["RestartJob", "RestartJobAndIgnoreMaxRestarts", "InPlaceRestart"];
const FAILURE_REASONS: [&str; 5] =
    ["BackoffLimitExceeded", "DeadlineExceeded", "FailedIndexes", "MaxFailedIndexesExceeded", "PodFailurePolicy"];

pub(super) fn check(spec: &Cursor, report: &mut Report) {
    let jobs = spec.select("replicatedJobs");
    let names: Vec<_> = jobs.iter().map(|job| job.text_of("name")).collect();
    report.required(spec, "replicatedJobs", &["name"]);
    report.texts(spec, "replicatedJobs.name", syntax::dns_label);
    report.texts(spec, "replicatedJobs.groupName", syntax::host_label);
    for (index, job) in jobs.iter().enumerate() {
        report.references(job, "dependsOn.name", "earlier job", &names[..index]);
    }
    report.texts(spec, "managedBy", syntax::domain_and_path);

    report.references(spec, "successPolicy.targetReplicatedJobs", "job", &names);
    report.references(spec, "failurePolicy.rules.targetReplicatedJobs", "job", &names);
    report.choice(spec, "failurePolicy.rules.onJobFailureReasons", &FAILURE_REASONS);
    report.texts(spec, "failurePolicy.rules.name", rule_name);
    report.unique(spec, "failurePolicy.rules.name");

    for choice in ["failurePolicy.rules.action", "failurePolicy.restartStrategy"].iter().flat_map(|it| spec.select(it))
    {
        if GATED_CHOICES.contains(&choice.text()) {
            let message = format!("{} is behind a feature gate of JobSet, which is off by default", choice.text());
            report.add(Severity::Warning, &choice, message, "make sure that JobSet has it on");
        }
    }

    for scheduling in spec.select("scheduling") {
        let message = "JobSet's own scheduling needs JobSet v0.13, and is behind a feature gate there";
        report.add(Severity::Warning, &scheduling, message, "make sure that JobSet has it on, or use podGroupPolicy");
    }

    report.references(spec, "coordinator.replicatedJob", "job", &names);
    for coordinator in spec.select("coordinator") {
        let Some(job) = jobs.iter().find(|job| job.text_of("name") == coordinator.text_of("replicatedJob")) else {
            continue;
        };
        let last = |count: &serde_json::Value| i32::try_from(count.as_i64().unwrap_or(1) - 1).unwrap_or(0);
        report.range(&coordinator, "jobIndex", 0..=last(&job.value["replicas"]));
        report.range(&coordinator, "podIndex", 0..=last(&job.value["template"]["spec"]["completions"]));
        if job.value["template"]["spec"]["completionMode"] == "NonIndexed" {
            report.fatal(&coordinator, "its job is not Indexed", "remove that job's completionMode");
        }
    }
    check_claims(spec, report);
}

fn rule_name(name: &str) -> Result<(), BadValue> {
    let is_valid = name.len() <= 128
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.ends_with([',', ':'])
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_,:".contains(c));
    let fix = "start with a letter, and use at most 128 letters, digits and '_'";
    if is_valid { Ok(()) } else { Err(BadValue::new(format!("{name:?} cannot name a rule"), fix)) }
}

fn check_claims(spec: &Cursor, report: &mut Report) {
    const TEMPLATES: &str = "volumeClaimPolicies.templates";
    report.required(spec, TEMPLATES, &["metadata"]);
    report.required(spec, &format!("{TEMPLATES}.metadata"), &["name"]);
    check_claim(spec, TEMPLATES, report);
    report.texts(spec, CLAIM_NAMES, syntax::dns_label);
    report.unique(spec, CLAIM_NAMES);
    let mounted = spec.texts(&format!("replicatedJobs.{POD_SPEC}.{CONTAINERS}.volumeMounts.name"));
    for claim in spec.select(CLAIM_NAMES) {
        if !mounted.contains(&claim.text()) {
            let message = format!("no container mounts claim {:?}", claim.text());
            report.add(report.problems.fatal_for_jobs(), &claim, message, "add a volumeMount of that name");
        }
    }
}
