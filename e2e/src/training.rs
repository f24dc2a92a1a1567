//! Jobs that really train, from the scripts in `e2e/python/training`, and in which a test makes one rank misbehave.

use serde_json::{Value, json};

use crate::{Json, Kind, Lab, example};

const ML_IMAGE: &str = "localhost/ml:1";
/// The script that ends each kind of hang. It reads nothing from a pipe that no rank has open.
const RELEASE: &str =
    "cd /dev/shm; rm order; if [ -e stopped ]; then kill -CONT $(cat stopped); rm stopped; fi; printf x 1<>pipe";

/// A way to start the ranks. Each job has two pods, and its last rank is in the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launcher {
    /// `torchrun`, with two ranks in the second pod.
    Torchrun,
    /// `torchrun` behind `| tee`.
    Pipeline,
    /// `python`, with no launcher.
    Python,
    /// The Kubeflow SDK's script.
    Sdk,
    /// `accelerate launch`.
    Accelerate,
    /// `mpirun`, with mpi4py.
    Mpirun,
    /// `python`, with JAX.
    Jax,
    /// `python`, with XGBoost.
    Xgboost,
}

impl Launcher {
    /// The job's last rank.
    pub fn last_rank(self) -> i32 {
        if self == Self::Torchrun { 3 } else { 1 }
    }

    fn framework_and_command(self) -> (&'static str, Vec<&'static str>) {
        let accelerate = "accelerate launch --multi_gpu --num_processes=2 --num_machines=2 --machine_rank=$(PET_NODE_RANK) \
            --main_process_ip=$(PET_MASTER_ADDR) --main_process_port=$(PET_MASTER_PORT) /scripts/ddp.py";
        match self {
            Self::Torchrun => ("torch", vec!["torchrun", "--nproc-per-node=2", "/scripts/ddp.py"]),
            Self::Pipeline => ("torch", vec!["bash", "-c", "torchrun /scripts/ddp.py 2>&1 | tee /tmp/log"]),
            Self::Python | Self::Sdk => ("torch", vec!["python", "/scripts/ddp.py"]),
            Self::Accelerate => ("torch", accelerate.split(' ').collect()),
            Self::Mpirun => ("deepspeed", vec!["mpirun", "python", "/scripts/allreduce.py"]),
            Self::Jax => ("jax", vec!["python", "/scripts/sharded.py"]),
            Self::Xgboost => ("xgboost", vec!["python", "/scripts/boost.py"]),
        }
    }
}

/// The job `j` on the machine-learning image.
pub fn training_job(nodes: usize, command: &[&str]) -> Value {
    let trainer = json!({"numNodes": nodes, "image": ML_IMAGE, "command": command});
    example("torch").with("spec.trainer", &trainer.to_string())
}

impl Lab {
    /// A copy of a shipped runtime whose pods have the scripts in `/scripts`, and are killed soon after SIGTERM.
    pub fn runtime_with_scripts(&self, framework: &str) -> Value {
        self.kubectl("create configmap scripts --from-file=e2e/python/training");
        let mut runtime = self.copy_of_runtime(framework);
        runtime["metadata"]["labels"] = json!({"trainer.kubeflow.org/framework": framework});
        for job in runtime["spec"]["template"]["spec"]["replicatedJobs"].as_array_mut().unwrap() {
            let pod = &mut job["template"]["spec"]["template"]["spec"];
            pod["terminationGracePeriodSeconds"] = 2.into();
            pod["volumes"] = json!([{"name": "scripts", "configMap": {"name": "scripts"}}]);
            pod["containers"][0]["volumeMounts"] = json!([{"name": "scripts", "mountPath": "/scripts"}]);
        }
        runtime
    }

    /// Starts the job `j` as `edit` leaves it, and returns the pod of its last rank once that steps.
    pub fn start_training(&self, launcher: Launcher, edit: impl FnOnce(Value) -> Value) -> Value {
        let (framework, command) = launcher.framework_and_command();
        let (runtime, job) = (self.runtime_with_scripts(framework), edit(training_job(2, &command)));
        match launcher {
            Launcher::Sdk => {
                self.create(&runtime);
                self.user_with("edit").sdk(&["script", "own", "ddp"])
            }
            Launcher::Mpirun => self.submit_with(&runtime, job.with("spec.trainer.image", "localhost/mpi5:1")),
            _ => self.submit_with(&runtime, job),
        };
        let pod = self.running_pods("j", 2).remove(1);
        self.wait_until_stepping(&pod);
        pod
    }

    /// Waits until a rank in this pod is past its first steps.
    pub fn wait_until_stepping(&self, pod: &Value) {
        self.exec(pod, "timeout 180 sh -c 'until [ -e /dev/shm/stepping ]; do sleep 0.5; done'");
    }

    /// Has a rank of this pod do what `faults.py` calls `kind`.
    pub fn order(&self, pod: &Value, kind: &str, rank: i32) {
        self.exec(pod, &format!("cd /dev/shm; [ -p pipe ] || mkfifo pipe; echo {kind} {rank} >new; mv new order"));
    }

    /// Ends the order, and waits until the job has no diagnosis.
    pub fn release(&self, pod: &Value) {
        self.exec(pod, RELEASE);
        self.wait_for(Kind::TrainJob, "j", "status.diagnosis", "null");
    }

    /// Waits until the job has this reason, and asserts that it blames this rank of this pod.
    #[track_caller]
    pub fn wait_for_culprit(&self, reason: &str, pod: &Value, rank: i32) -> Value {
        let job = self.wait_for_reason("j", reason);
        let diagnosis = job.at("status.diagnosis");
        assert_eq!(
            (diagnosis.at("pods.0"), diagnosis.at("rank")),
            (pod.at("metadata.name"), &json!(rank)),
            "{diagnosis}"
        );
        job
    }
}
