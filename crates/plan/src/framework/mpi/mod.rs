//! Open MPI: one launcher runs mpirun, which starts the ranks on the workers over SSH.

mod environment;
mod hosts;
mod keys;
mod layout;
mod patches;

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{EnvVar, PodSpec, Volume};
use trainyard_api::runtime::{MpiPolicy, Runtime, Step};
use trainyard_api::trainjob::TrainJob;

pub(crate) use self::environment::run_before_saving_variables;
pub use self::hosts::name as hostfile_name;
pub use self::keys::{PRIVATE_KEY, PUBLIC_KEY, name as ssh_secret_name};
use super::{Framework, TrainerInput, TrainerSetup};
use crate::input::role::{self, Role};
use crate::input::sources::POD_SPEC;
use crate::jobs::names;
use crate::problem::{Field, Problems};
use crate::scratch::{add_mount, free_volume_name, is_mounted};

const SSH_ARGUMENTS: &str = "-o ConnectionAttempts=10";

impl Framework for MpiPolicy {
    fn name(&self) -> &'static str {
        "MPI"
    }

    /// Open MPI 4 reads the `OMPI_` variables, and Open MPI 5 reads the `PRTE_` ones.
    fn trainer_setup(&self, input: &TrainerInput, _: &mut Problems) -> TrainerSetup {
        let TrainerInput { runtime, spec, .. } = input;
        let slots = hosts::slots(self, input.requested_processes, input.hardware).to_string();
        let env = [
            ("OMPI_MCA_orte_default_hostfile", hosts::PATH),
            ("OMPI_MCA_orte_keep_fqdn_hostnames", "true"),
            ("OMPI_MCA_orte_set_default_slots", &slots),
            ("OMPI_MCA_plm_rsh_args", SSH_ARGUMENTS),
            ("PRTE_MCA_prte_default_hostfile", hosts::PATH),
            // With `true`, it does not know the launcher in the hostfile for itself.
            ("PRTE_MCA_prte_keep_fqdn_hostnames", "false"),
            ("PRTE_MCA_prte_set_default_slots", &slots),
            ("PRTE_MCA_plm_ssh_args", SSH_ARGUMENTS),
        ];
        let mut defaults = Vec::new();
        if role::workers(runtime, spec).is_some_and(|(_, workers)| environment::can_save(workers.pod())) {
            defaults.extend(environment::launch_agents());
        }
        if spec.job_for(Step::Trainer).is_some_and(|launcher| keys::may_be_root(self, launcher.pod())) {
            defaults.push(EnvVar::literal("OMPI_ALLOW_RUN_AS_ROOT", "1"));
            defaults.push(EnvVar::literal("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"));
        }
        // With no launcher, mpirun starts its ranks in its own pod, unless the command names the hostfile.
        let has_launcher = role::mpi_node_jobs(runtime).is_some();
        TrainerSetup {
            env: env.into_iter().filter(|_| has_launcher).map(|(name, value)| EnvVar::literal(name, value)).collect(),
            defaults,
            uses_process_count: true,
            counted_hardware: input.requested_processes.is_none() && self.num_proc_per_node.unwrap_or(1) == 1,
            ..TrainerSetup::default()
        }
    }

    fn why_one_replica(&self) -> Option<&'static str> {
        Some("each would run mpirun on the same workers")
    }

    fn check(&self, job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
        layout::check(job, self, runtime, problems);
    }

    /// Gives the pods their keys and the hostfile, and makes the JobSet complete when its launcher does.
    fn edit_jobset(&self, job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
        hosts::check(job, self, runtime, spec, problems);
        patches::check(job, runtime, problems);
        layout::succeed_with_launcher(runtime, spec, problems);
        let launcher_host = role::launcher_as_node(runtime, spec).map(|(_, it)| names::host(job, spec, it, (0, 0)));
        for (index, replicated) in spec.replicated_jobs.iter_mut().enumerate() {
            let role = Role::of(runtime, replicated);
            if !role.trains() {
                continue;
            }
            let spec = &mut replicated.template.spec.template.spec;
            let mut pod =
                Pod { main: spec.main_index(), spec, field: Field::runtime_job(index).child(POD_SPEC), problems };
            keys::mount(job, self, &mut pod);
            if role == Role::Worker {
                environment::save_for_ranks(&mut pod);
            } else {
                hosts::mount(job, &mut pod);
                if let Some(host) = &launcher_host {
                    hosts::resolve_own_name(host, &mut pod);
                }
            }
        }
    }
}

/// The Secret for the SSH keys and the ConfigMap of the hostfile, if the runtime uses MPI.
pub(crate) fn owned_objects(job: &TrainJob, runtime: &Runtime, spec: &JobSetSpec) -> Option<(Secret, ConfigMap)> {
    let policy = role::mpi_policy(runtime)?;
    Some((keys::secret(job), hosts::config_map(job, policy, runtime, spec)))
}

/// The pod of the launcher or of a worker, while it is being edited.
struct Pod<'a> {
    spec: &'a mut PodSpec,
    /// The index of the container `node`. A pod that has none mounts the keys and the hostfile itself.
    main: Option<usize>,
    field: Field,
    problems: &'a mut Problems,
}

impl Pod<'_> {
    /// Mounts a new volume, unless the user has a mount at the path. `content` describes the volume for the warning.
    fn mount(&mut self, name: &str, (kind, source): (&str, serde_json::Value), path: &str, content: &str) {
        let name = free_volume_name(self.spec, name);
        match self.main.map(|main| (main, is_mounted(&self.spec.containers[main], path))) {
            Some((main, false)) => add_mount(&mut self.spec.containers[main], &name, path),
            _ if mounts(self.spec, &name) => {}
            Some((_, true)) => {
                let message = format!("the pod has a mount of its own at {path}, and does not get {content}");
                return self.problems.warning(
                    self.field.clone(),
                    message,
                    "remove that mount, unless it brings its own",
                );
            }
            None => return,
        }
        self.spec.volumes.push(Volume { name, source: [(kind.into(), source)].into_iter().collect() });
    }
}

fn mounts(pod: &PodSpec, volume: &str) -> bool {
    pod.all_containers().flat_map(|container| &container.volume_mounts).any(|mount| mount.name == volume)
}
