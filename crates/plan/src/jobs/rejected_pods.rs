//! Makes a Job replace a pod that its kubelet rejected. Such a pod has not run, so it must not count as a failure.

use serde_json::{Value, json};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::REJECTED_CONDITION;

/// Kubernetes refuses a `podFailurePolicy` with more rules than this.
const MAX_RULES: usize = 20;

/// The rule comes last, so the runtime's own win and keep their indexes. A Job with no policy gets none, because having
/// one changes when its pods are replaced.
pub(crate) fn add_failure_rule(spec: &mut JobSetSpec) {
    for job in &mut spec.replicated_jobs {
        let policy = job.template.spec.rest.get_mut("podFailurePolicy");
        let rules = policy.and_then(|it| it.get_mut("rules")).and_then(Value::as_array_mut);
        if let Some(rules) = rules.filter(|rules| rules.len() < MAX_RULES) {
            let condition = json!({"type": REJECTED_CONDITION, "status": "True"});
            rules.push(json!({"action": "Ignore", "onPodConditions": [condition]}));
        }
    }
}
