//! The CRD's rules for a runtime's `scheduling`, which has the shape of a JobSet's.

use schemars::Schema;
use serde_json::json;

use crate::schema::rule;

/// The stricter limits of a runtime's own `scheduling`, beside those that it shares with JobSet's.
pub(super) fn runtime_limits(scheduling: &mut Schema) {
    if let Some(entries) = scheduling.pointer_mut("/properties/replicatedJobs") {
        entries["maxItems"] = json!(8);
    }
    rule(
        "!has(self.replicatedJobs) || self.replicatedJobs.all(entry, entry.targetReplicatedJobs.all(name, \
         self.replicatedJobs.exists_one(other, name in other.targetReplicatedJobs)))",
        "a job may be the target of one entry only",
    )(scheduling);
    if let Some(properties) = scheduling.get_mut("properties").and_then(|properties| properties.as_object_mut()) {
        for (name, property) in properties {
            crate::schema::walk(name, property, &mut |field, schema| {
                if field == "gang" {
                    schema.insert(
                        "x-kubernetes-validations".into(),
                        json!([{
                            "rule": "!has(self.minCount) && !has(self.minGroupCount)",
                            "message": "a gang's size comes from the job; remove minCount and minGroupCount",
                        }]),
                    );
                }
            });
        }
    }
}

/// Adds the rules on the fields that a runtime may not set together with `scheduling`.
pub(super) fn runtime_exclusions(runtime: &mut Schema) {
    const APPLIES: &str = "!has(self.scheduling) || !has(self.template) || !has(self.template.spec)";
    rule("!(has(self.scheduling) && has(self.podGroupPolicy))", "set either scheduling or podGroupPolicy")(runtime);
    rule(
        &format!(
            "{APPLIES} || (!has(self.template.spec.scheduling) && (!has(self.template.spec.replicatedJobs) \
             || self.template.spec.replicatedJobs.all(job, !has(job.template.spec) || (!has(job.template.spec.scheduling) \
             && !(has(job.template.spec.template.spec) && has(job.template.spec.template.spec.schedulingGroup))))))"
        ),
        "with scheduling, the template sets no scheduling or schedulingGroup of its own",
    )(runtime);
    rule(
        &format!(
            "{APPLIES} || (has(self.scheduling.replicatedJobs) && size(self.scheduling.replicatedJobs) > 0) \
             || (has(self.scheduling.schedulingPolicy) && has(self.scheduling.schedulingPolicy.basic)) \
             || (!(has(self.template.spec.startupPolicy) \
             && self.template.spec.startupPolicy.startupPolicyOrder == 'InOrder') \
             && (!has(self.template.spec.replicatedJobs) \
             || self.template.spec.replicatedJobs.all(job, !has(job.dependsOn) || size(job.dependsOn) == 0)))"
        ),
        "jobs that start one after another cannot be one gang; use scheduling.replicatedJobs",
    )(runtime);
}
