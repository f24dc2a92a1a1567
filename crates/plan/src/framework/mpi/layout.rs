//! The jobs that MPI needs, and when they have succeeded.

use serde_json::json;
use trainyard_api::jobset::{Dependency, JobSetSpec, ReplicatedJob, SuccessPolicy};
use trainyard_api::runtime::{MpiPolicy, Runtime, STEP_LABEL, Step};
use trainyard_api::syntax;
use trainyard_api::trainjob::{TrainJob, Trainer};

use crate::input::role::{self, LAUNCHER, Role, WORKERS};
use crate::input::sources::POD_SPEC;
use crate::jobs::counts::Nodes;
use crate::problem::{Field, Problems, Severity, quoted};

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
    let mut launchers = role::jobs(runtime, spec, Role::runs_command);
    let Some((index, launcher)) = launchers.next() else { return };
    let trainer = job.spec.trainer.clone().unwrap_or_default();
    // Kubeflow Trainer gives the command to each job with the label.
    let has_command = trainer.command.is_some() || trainer.args.is_some();
    let workers = role::workers(runtime, spec);
    let second = launchers.next().map(|it| if it.1.step().is_some() { it } else { (index, launcher) });
    let mislabelled = workers.filter(|(_, workers)| has_command && workers.step().is_some());
    if let Some((index, labelled)) = second.filter(|_| has_unlabelled(spec)).or(mislabelled) {
        let message = format!("job {:?} is the trainer, and would run mpirun in the launcher's place", labelled.name);
        let fix = format!("put this label on a job {LAUNCHER:?}, and leave the workers, {WORKERS:?}, with none");
        return problems.add(
            severity,
            Field::runtime_job(index).item("template.metadata.labels", STEP_LABEL),
            message,
            fix,
        );
    }
    if launcher.step().is_none() {
        check_container(index, launcher, has_command || reaches_every_pod(&trainer), problems);
    }
    let Some((workers_index, workers)) = workers else { return check_alone(job, runtime, launcher, problems) };
    if launcher.depends_on.iter().any(|it| it.name == WORKERS && it.status == Dependency::COMPLETE) {
        let message = "the launcher starts only if its workers exit, and an SSH server does not";
        problems.warning(Field::runtime_job(index).child("dependsOn"), message, "wait for them to be Ready");
    }
    if workers.step().is_none() {
        check_container(workers_index, workers, reaches_every_pod(&trainer), problems);
    }
}

fn has_unlabelled(spec: &JobSetSpec) -> bool {
    spec.replicated_jobs.iter().any(|it| it.name == LAUNCHER && it.step().is_none())
}

fn reaches_every_pod(trainer: &Trainer) -> bool {
    trainer.image.is_some() || !trainer.env.is_empty() || trainer.resources_per_node.is_some()
}

/// A pod with no container `node` can work if it sets up SSH itself, and the TrainJob has nothing to give it.
fn check_container(index: usize, job: &ReplicatedJob, is_needed: bool, problems: &mut Problems) {
    if job.pod().main_index().is_some() {
        return;
    }
    let (wanted, found) = (Step::Trainer.container_name(), job.pod().containers.iter().map(|it| &it.name));
    let (severity, loss) = match (json!(job.pod()).to_string().contains("ssh"), is_needed) {
        (false, _) => (problems.fatal_for_jobs(), "gets no SSH keys"),
        (true, true) => (Severity::Fatal, "takes nothing from spec.trainer"),
        (true, false) => (Severity::Warning, "must bring or mount its own SSH keys"),
    };
    let message =
        format!("job {:?} has no container named {wanted:?}, so it {loss}; it has {}", job.name, quoted(found));
    let field = Field::runtime_job(index).child(POD_SPEC).child("containers");
    problems.add(severity, field, message, format!("rename its main container to {wanted:?}"));
}

/// Checks a runtime that has no workers. Its one job can be several nodes only if they start SSH servers themselves.
fn check_alone(job: &TrainJob, runtime: &Runtime, alone: &ReplicatedJob, problems: &mut Problems) {
    let Some(nodes) = Nodes::requested(job).or_else(|| Nodes::by_default(runtime)) else { return };
    let has_helper = role::jobs(runtime, &runtime.spec.template.spec, |role| role == Role::Helper).next().is_some();
    if alone.name != WORKERS {
        if nodes.count > 1 || has_helper && Role::of(runtime, alone) == Role::Trainer {
            let message = format!("the runtime has no job {WORKERS:?}, so there are no workers to run ranks on");
            let fix = "add that job, with an SSH server; or set runLauncherAsNode, and use one node";
            // The other jobs may be workers that the command finds by itself.
            let severity = if nodes.count > 1 { problems.fatal_for_jobs() } else { Severity::Warning };
            problems.add(severity, nodes.field, message, fix);
        }
    } else if nodes.count > 1 {
        let (own, given) = (alone.step_container(), job.spec.trainer.as_ref());
        let own = own.iter().flat_map(|it| it.command.iter().chain(&it.args));
        let words: Vec<_> =
            own.chain(given.iter().flat_map(|it| it.command.iter().chain(&it.args).flatten())).collect();
        let runs = |program| words.iter().any(|word| word.contains(program));
        let severity = if runs("mpirun") && !runs("sshd") { problems.fatal_for_jobs() } else { Severity::Warning };
        let message = "the runtime has no launcher, so each node runs the command by itself";
        problems.add(
            severity,
            nodes.field,
            message,
            format!("move mpirun and the trainer's label to a job {LAUNCHER:?}"),
        );
    }
}

/// An SSH server never exits, so a JobSet that waited for its workers would never complete.
pub(super) fn succeed_with_launcher(runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let Some((_, launcher)) = role::trainer(runtime, spec) else { return };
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
