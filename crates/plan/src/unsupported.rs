//! Features that the API describes and this release lacks. A job that needs one is not rendered at all.

use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems, Severity};
use crate::site::{List, POD_SPEC, job_patches};

const CLAIM_IN_RUNTIME: &str = "declare the claim in the runtime's pod template";

pub(crate) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    check_runtime(runtime, problems);
    check_job(job, runtime, problems);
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
    ] {
        if wanted {
            problems.unsupported(problems.fatal_for_jobs(), Field::in_runtime(path), feature, fix);
        }
    }
    if spec.scheduling.is_some() {
        let (field, fix) = (Field::in_runtime("spec.scheduling"), "use a runtime without scheduling");
        problems.unsupported(Severity::Fatal, field, "workload-aware scheduling", fix);
    }
    for (index, job) in spec.template.spec.replicated_jobs.iter().enumerate() {
        if job.step() == Some(Step::Trainer) && job.replicas() > 1 {
            let fix = "set replicas to 1, and the number of pods with numNodes";
            let field = Field::runtime_job(index).child("replicas");
            problems.unsupported(problems.fatal_for_jobs(), field, "several trainer replicas", fix);
        }
    }
}

fn check_job(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    if let Some(trainer) = &job.spec.trainer {
        let torch = runtime.spec.ml_policy.as_ref().is_some_and(|policy| policy.torch.is_some());
        if torch && trainer.command.as_ref().is_some_and(|command| command == &["tune", "run"]) {
            let fix = "write the whole command, with its recipe and --config";
            problems.unsupported(
                Severity::Fatal,
                Field::in_job("spec.trainer.command"),
                "choosing a torchtune recipe",
                fix,
            );
        }
        if !trainer.resource_claims_per_node.is_empty() {
            let field = Field::in_job("spec.trainer.resourceClaimsPerNode");
            problems.unsupported(Severity::Fatal, field, "device claims in a TrainJob", CLAIM_IN_RUNTIME);
        }
    }
    for (field, patch) in job_patches(job) {
        let (field, pod) = (field.child(POD_SPEC), &patch.template.spec.template.spec);
        if !pod.resource_claims.is_empty() {
            problems.unsupported(
                Severity::Fatal,
                field.child("resourceClaims"),
                "device claims in a TrainJob",
                CLAIM_IN_RUNTIME,
            );
        }
        for list in List::BOTH {
            for (index, container) in list.of_patch(pod).iter().enumerate() {
                if container.resources.iter().any(|it| it.claims.iter().any(|claims| !claims.is_empty())) {
                    let field = field.item(list.field_name(), index).child("resources.claims");
                    problems.unsupported(Severity::Fatal, field, "device claims in a TrainJob", CLAIM_IN_RUNTIME);
                }
            }
        }
    }
}
