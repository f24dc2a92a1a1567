//! Gives a job exactly the restarts that `max-restarts` asks for.

use serde_json::json;
use trainyard_api::jobset::{FailurePolicy, FailureRule, JobSetSpec};
use trainyard_api::settings::Settings;

const POD_FAILURE_POLICY: &str = "podFailurePolicy";
/// An elastic job needs a failure policy, and gets that of the shipped runtimes if its own has none.
const SHIPPED_MAX_RESTARTS: u16 = 3;

/// Makes each failure one restart of the whole JobSet. A Job or a kubelet that also tried again would multiply the
/// budget, and a rank cannot rejoin its peers alone.
pub(crate) fn apply(settings: &Settings, spec: &mut JobSetSpec) {
    let for_elastic = (settings.min_nodes.is_some() && spec.failure_policy.is_none()).then_some(SHIPPED_MAX_RESTARTS);
    let Some(max_restarts) = settings.max_restarts.or(for_elastic) else { return };
    let has_pod_rules = spec.replicated_jobs.iter().any(|job| job.template.spec.rest.contains_key(POD_FAILURE_POLICY));
    let policy = spec.failure_policy.get_or_insert_with(|| FailurePolicy {
        max_restarts: None,
        restart_strategy: Some("BlockingRecreate".into()),
        rules: Vec::new(),
    });
    policy.max_restarts = Some(max_restarts.into());
    // The budget is for the job's own failures. A runtime that has rules of its own has decided which those are.
    let exempts_disruptions = !has_pod_rules && policy.rules.is_empty();
    if exempts_disruptions {
        policy.rules.push(FailureRule {
            name: "Disrupted".into(),
            action: "RestartJobSetAndIgnoreMaxRestarts".into(),
            on_job_failure_reasons: vec!["PodFailurePolicy".into()],
            on_job_failure_message_patterns: Vec::new(),
            target_replicated_jobs: Vec::new(),
        });
    }
    for job in &mut spec.replicated_jobs {
        let job = &mut job.template.spec;
        job.rest.insert("backoffLimit".into(), 0.into());
        job.rest.entry("backoffLimitPerIndex").and_modify(|limit| *limit = 0.into());
        job.template.spec.rest.insert("restartPolicy".into(), "Never".into());
        if exempts_disruptions {
            let on_disruption = json!([{"type": "DisruptionTarget", "status": "True"}]);
            let rules = json!([{"action": "FailJob", "onPodConditions": on_disruption}]);
            job.rest.insert(POD_FAILURE_POLICY.into(), json!({"rules": rules}));
            // Kubernetes allows no other value than its default beside a `podFailurePolicy`.
            job.rest.remove("podReplacementPolicy");
        }
    }
}
