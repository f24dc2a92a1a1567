//! The jobs that MPI needs, and when they have succeeded.

use trainyard_api::jobset::{Dependency, JobSetSpec, SuccessPolicy};
use trainyard_api::runtime::{MpiPolicy, Runtime, STEP_LABEL, Step};
use trainyard_api::syntax;
use trainyard_api::trainjob::TrainJob;

use crate::input::role::{self, Role, WORKERS};
use crate::input::sources::POD_SPEC;
use crate::jobs::counts::Nodes;
use crate::problem::{Field, Problems, quoted};

const LAUNCHER: &str = "launcher";

/// These problems stop a job but never refuse a runtime, which may be stored already and serve another operator.
pub(super) fn check(job: &TrainJob, policy: &MpiPolicy, runtime: &Runtime, problems: &mut Problems) {
    let (spec, severity) = (&runtime.spec.template.spec, problems.fatal_for_jobs());
    let field = Field::in_runtime("spec.mlPolicy.mpi");
    if policy.mpi_implementation.as_deref() == Some("") {
        problems.add(severity, field.child("mpiImplementation"), "is empty", "remove it, or set it to OpenMPI");
    }
    if let Some(path) = &policy.ssh_auth_mount_path {
        let is_valid = syntax::absolute_path(path).and_then(|()| syntax::mount_path(path));
        problems.check(severity, || field.child("sshAuthMountPath"), is_valid);
    }
    let Some((launcher_index, launcher)) = role::jobs(runtime, spec, Role::runs_command).next() else { return };
    if launcher.name == WORKERS || spec.replicated_jobs.iter().any(|it| it.name == LAUNCHER && it.step().is_none()) {
        let message = format!("job {:?} is the trainer, and would run mpirun in the launcher's place", launcher.name);
        let fix = format!("put this label on a job {LAUNCHER:?}, and leave the workers, {WORKERS:?}, with none");
        return problems.add(
            severity,
            Field::runtime_job(launcher_index).item("template.metadata.labels", STEP_LABEL),
            message,
            fix,
        );
    }
    let Some((index, workers)) = role::workers(runtime, spec) else {
        let nodes = Nodes::requested(job).or_else(|| Nodes::by_default(runtime));
        if let Some(nodes) = nodes.filter(|it| it.count > Role::of(runtime, launcher).is_node().into()) {
            let message = format!("the runtime has no job {WORKERS:?}, so there are no workers to run ranks on");
            let fix = "add that job, with an SSH server; or set runLauncherAsNode, and use one node";
            problems.add(severity, nodes.field, message, fix);
        }
        return;
    };
    if launcher.depends_on.iter().any(|it| it.name == WORKERS && it.status == Dependency::COMPLETE) {
        let message = "the launcher starts only if its workers exit, and an SSH server does not";
        problems.warning(Field::runtime_job(launcher_index).child("dependsOn"), message, "wait for them to be Ready");
    }
    if workers.pod().main_index().is_none() {
        let (wanted, found) = (Step::Trainer.container_name(), workers.pod().containers.iter().map(|it| &it.name));
        let message = format!("the workers have no container named {wanted:?}; they have {}", quoted(found));
        let field = Field::runtime_job(index).child(POD_SPEC).child("containers");
        problems.add(severity, field, message, format!("rename the one that runs the SSH server to {wanted:?}"));
    }
}

/// An SSH server never exits, so a JobSet that waited for its workers would never complete.
pub(super) fn succeed_with_launcher(runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let Some(launcher) = spec.job_for(Step::Trainer) else { return };
    let Some((_, workers)) = role::workers(runtime, spec) else { return };
    let has_workers = workers.total_pods() > 0;
    // A job that runs after the launcher, such as an upload, must also finish.
    let mut targets = vec![launcher.name.clone()];
    for job in &spec.replicated_jobs {
        if job.depends_on.iter().any(|it| it.status == Dependency::COMPLETE && targets.contains(&it.name)) {
            targets.push(job.name.clone());
        }
    }
    let policy =
        spec.success_policy.get_or_insert(SuccessPolicy { operator: "All".into(), target_replicated_jobs: Vec::new() });
    // A Job with no pods is complete at once, so as a target it would end the JobSet before training starts.
    policy.target_replicated_jobs.retain(|name| has_workers || name != WORKERS);
    if policy.target_replicated_jobs.is_empty() {
        policy.target_replicated_jobs = targets;
    } else if policy.operator == "All" && policy.target_replicated_jobs.iter().any(|name| name == WORKERS) {
        let field = Field::in_runtime("spec.template.spec.successPolicy.targetReplicatedJobs");
        problems.warning(
            field,
            "the job ends only if its workers exit, and an SSH server does not",
            "name only the launcher",
        );
    }
}
