//! A pod that its kubelet rejects has not run, so its job has not failed. The Job replaces it, waiting longer each time.

use serde_json::{Value, json};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::REJECTED_CONDITION;

/// Kubernetes refuses a policy with more.
const MAX_RULES: usize = 20;

/// The rule comes last, so the runtime's own win and keep their indexes. A Job with no policy gets none, because having
/// one changes when its pods are replaced.
pub(crate) fn add_failure_rule(spec: &mut JobSetSpec) {
    for job in &mut spec.replicated_jobs {
        let policy = job.template.spec.rest.get_mut("podFailurePolicy");
        let rules = policy.and_then(|it| it.get_mut("rules")).and_then(Value::as_array_mut);
        if let Some(rules) = rules.filter(|rules| rules.len() < MAX_RULES) {
            rules
                .push(json!({"action": "Ignore", "onPodConditions": [{"type": REJECTED_CONDITION, "status": "True"}]}));
        }
    }
}
