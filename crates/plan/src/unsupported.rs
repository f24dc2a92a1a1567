//! Features that the API describes and this release lacks. A job that needs one is not rendered at all.

use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems};
use crate::site::{List, POD_SPEC, job_patches};

const SETTING_PREFIX: &str = "trainyard.dev/";
const CLAIM_IN_RUNTIME: &str = "declare the claim in the runtime's pod template";

pub(crate) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    check_runtime(runtime, problems);
    check_job(job, runtime, problems);
    let metadata = [(Field::in_job("metadata"), &job.metadata), (Field::in_runtime("metadata"), &runtime.metadata)];
    for (field, metadata) in metadata {
        for (key, _) in metadata.annotations.iter().flatten().filter(|(key, _)| key.starts_with(SETTING_PREFIX)) {
            problems.unsupported(field.item("annotations", key), "this setting", "remove the annotation");
        }
    }
}

fn check_runtime(runtime: &Runtime, problems: &mut Problems) {
    const OTHER_POLICY: &str = "use a runtime with the torch, jax or xgboost policy";
    let spec = &runtime.spec;
    let policy = spec.ml_policy.as_ref();
    let gang = spec.pod_group_policy.as_ref().is_some_and(|it| it.coscheduling.is_some() || it.volcano.is_some());
    for (wanted, path, feature, fix) in [
        (policy.is_some_and(|it| it.mpi.is_some()), "spec.mlPolicy.mpi", "MPI", OTHER_POLICY),
        (policy.is_some_and(|it| it.flux.is_some()), "spec.mlPolicy.flux", "Flux", OTHER_POLICY),
        (gang, "spec.podGroupPolicy", "gang scheduling", "use a runtime without podGroupPolicy"),
        (spec.scheduling.is_some(), "spec.scheduling", "workload-aware scheduling", "use a runtime without scheduling"),
    ] {
        if wanted {
            problems.unsupported(Field::in_runtime(path), feature, fix);
        }
    }
    for (index, job) in spec.template.spec.replicated_jobs.iter().enumerate() {
        if job.step() == Some(Step::Trainer) && job.replicas() > 1 {
            let fix = "set replicas to 1, and the number of pods with numNodes";
            problems.unsupported(Field::runtime_job(index).child("replicas"), "several trainer replicas", fix);
        }
    }
}

fn check_job(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    if let Some(trainer) = &job.spec.trainer {
        let torch = runtime.spec.ml_policy.as_ref().is_some_and(|policy| policy.torch.is_some());
        if torch && trainer.command.as_ref().is_some_and(|command| command == &["tune", "run"]) {
            let fix = "write the whole command, with its recipe and --config";
            problems.unsupported(Field::in_job("spec.trainer.command"), "choosing a torchtune recipe", fix);
        }
        if !trainer.resource_claims_per_node.is_empty() {
            let field = Field::in_job("spec.trainer.resourceClaimsPerNode");
            problems.unsupported(field, "device claims in a TrainJob", CLAIM_IN_RUNTIME);
        }
    }
    for (field, patch) in job_patches(job) {
        let (field, pod) = (field.child(POD_SPEC), &patch.template.spec.template.spec);
        if !pod.resource_claims.is_empty() {
            problems.unsupported(field.child("resourceClaims"), "device claims in a TrainJob", CLAIM_IN_RUNTIME);
        }
        for list in List::BOTH {
            for (index, container) in list.of_patch(pod).iter().enumerate() {
                if container.resources.iter().any(|it| it.claims.iter().any(|claims| !claims.is_empty())) {
                    let field = field.item(list.field_name(), index).child("resources.claims");
                    problems.unsupported(field, "device claims in a TrainJob", CLAIM_IN_RUNTIME);
                }
            }
        }
    }
}
