//! A job that saves and resumes, from `e2e/python/training/resumes.py`, and the journal that its ranks keep.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Json, Kind, Lab, training_job};

/// The job's directory `/state`, which all nodes share.
pub struct Resuming<'a> {
    lab: &'a Lab,
    state: PathBuf,
}

/// The job `j`, which runs the script behind a pipe, after a step that must not be repeated in place.
pub fn resuming_job(nodes: usize) -> Value {
    training_job(
        nodes,
        &["bash", "-o", "pipefail", "-c", "echo installing; torchrun /scripts/resumes.py 2>&1 | tee /tmp/log"],
    )
}

impl Lab {
    /// Creates the job on a copy of a shipped runtime as `edit` leaves that, with the scripts and with `/state`.
    pub fn start_resuming(&self, framework: &str, job: Value, edit: impl FnOnce(Value) -> Value) -> Resuming<'_> {
        let (runtime, resuming) = self.prepare_resuming(framework);
        self.submit_with(&edit(runtime), job);
        resuming
    }

    /// The same runtime, for a test that creates it and the job in another way.
    pub fn prepare_resuming(&self, framework: &str) -> (Value, Resuming<'_>) {
        let state = self.cluster_file("volumes").join(&self.namespace);
        fs::create_dir_all(&state).unwrap();
        fs::set_permissions(&state, fs::Permissions::from_mode(0o777)).unwrap();
        let mut runtime = self.runtime_with_scripts(framework);
        for job in runtime["spec"]["template"]["spec"]["replicatedJobs"].as_array_mut().unwrap() {
            let pod = &mut job["template"]["spec"]["template"]["spec"];
            pod["terminationGracePeriodSeconds"] = 30.into();
            pod["volumes"]
                .as_array_mut()
                .unwrap()
                .push(json!({"name": "state", "hostPath": {"path": state.canonicalize().unwrap()}}));
            pod["containers"][0]["volumeMounts"]
                .as_array_mut()
                .unwrap()
                .push(json!({"name": "state", "mountPath": "/state"}));
        }
        (runtime, Resuming { lab: self, state })
    }
}

impl Resuming<'_> {
    /// The journal's entries of this kind.
    pub fn entries(&self, event: &str) -> Vec<Value> {
        let journal = fs::read_to_string(self.state.join("journal")).unwrap_or_default();
        journal
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|it| it["event"] == event)
            .collect()
    }

    /// Makes an empty file, such as `finish` or `crash-2`.
    pub fn touch(&self, name: &str) {
        fs::write(self.state.join(name), "").unwrap();
    }

    /// Waits until all ranks of an attempt from `least` on have trained for a while, with one of these numbers of ranks.
    /// Returns their entries, in the order of the ranks.
    pub fn wait_until_training(&self, least: i64, worlds: &[usize]) -> Vec<Value> {
        self.lab.wait(&format!("attempt {least} or a later one to train on {worlds:?} ranks"), || {
            let attempt =
                self.entries("start").iter().filter_map(|it| it["attempt"].as_i64()).max().filter(|it| *it >= least)?;
            let mut ranks = self.entries("training");
            ranks.retain(|it| it["attempt"] == attempt);
            ranks.sort_by_key(|it| it["rank"].as_i64());
            (worlds.contains(&ranks.len()) && ranks[0]["world"] == ranks.len()).then_some(ranks)
        })
    }

    /// The running pod that a rank's entry came from.
    pub fn pod_of(&self, rank: &Value) -> Value {
        let is_its =
            |pod: &Value| pod.text("spec.hostname") == rank.text("host") && pod.text("status.phase") == "Running";
        self.lab.wait("the rank's pod", || self.lab.pods("j", "").into_iter().find(is_its))
    }

    /// Kills a rank with SIGKILL.
    pub fn kill(&self, rank: &Value) {
        self.lab.exec(&self.pod_of(rank), &format!("kill -KILL {}", rank["pid"]));
    }

    /// Asserts that this attempt began at the step after the one that the attempt before it had saved on SIGTERM.
    #[track_caller]
    pub fn assert_lost_no_step(&self, attempt: &Value) {
        let saved = self.entries("saved").pop().unwrap();
        let first = self.entries("first-step").into_iter().find(|it| it["attempt"] == *attempt).unwrap();
        assert_eq!(first["step"].as_i64(), saved["step"].as_i64().map(|step| step + 1), "{saved} {first}");
    }

    /// Lets the job end. Asserts that it has the weights of an undisturbed run, and that no two attempts have met.
    #[track_caller]
    pub fn finish(&self) -> Value {
        self.touch("finish");
        let job = self.lab.wait_for_state("j", "Complete");
        assert!(!self.entries("same-weights").is_empty());
        assert_eq!(self.entries("mixed"), [Value::Null; 0]);
        job
    }

    /// How many restarts have counted against the budget.
    pub fn charged_restarts(&self) -> i64 {
        self.lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_i64().unwrap_or(0)
    }
}
