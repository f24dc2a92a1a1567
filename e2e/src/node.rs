//! Keeps a job's pods running as plain processes, where there is no kubelet to do it.

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::{fs, io, thread};

use k8s_openapi::jiff::SignedDuration;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::output::copy_as_entries;
use crate::{Ended, Json, Kind, Lab};

/// The node of the job `j`. It acts only while a test [waits](Node::until) on it.
pub struct Node<'a> {
    lab: &'a Lab,
    /// By the pod's name.
    containers: BTreeMap<String, Container>,
    _port: Option<MutexGuard<'static, ()>>,
}

struct Container {
    process: Child,
    _files: TempDir,
}

impl Drop for Container {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            signal("KILL", &family(self.process.id()));
            self.process.wait().unwrap();
        }
    }
}

/// A process, and then all that descend from it.
fn family(id: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let children: String = threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    [id].into_iter().chain(children.split_whitespace().flat_map(|child| family(child.parse().unwrap()))).collect()
}

fn signal(name: &str, ids: &[u32]) {
    Command::new("kill")
        .args(["-s", name])
        .args(ids.iter().map(u32::to_string))
        .stderr(Stdio::null())
        .status()
        .unwrap();
}

impl<'a> Node<'a> {
    /// For the job in this namespace.
    pub fn of(lab: &'a Lab) -> Self {
        Self { lab, containers: BTreeMap::new(), _port: None }
    }

    /// For a job whose first rank listens. The processes of all pods share one network, so such jobs take turns.
    pub fn with_coordinator(lab: &'a Lab) -> Self {
        static PORT: Mutex<()> = Mutex::new(());
        Self { lab, containers: BTreeMap::new(), _port: Some(PORT.lock()) }
    }

    /// As [`Lab::wait`].
    pub fn until<T>(&mut self, what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
        self.lab.wait(what, || {
            if !self.lab.has_kubelet() {
                self.sync();
            }
            probe()
        })
    }

    /// Waits until the job is in this state.
    pub fn until_job_is(&mut self, state: &str) -> Value {
        let lab = self.lab;
        self.until(state, || lab.find(Kind::TrainJob, "j").filter(|job| job.text("status.state") == state))
    }

    /// Waits until the pod has logged this, and returns its log.
    pub fn until_logged(&mut self, pod: &Value, words: &str) -> String {
        let lab = self.lab;
        self.until(words, || Some(lab.log_of(pod)).filter(|log| log.contains(words)))
    }

    /// Sends SIGSTOP to a process of the pod, by the id that it knows itself by.
    pub fn freeze(&self, pod: &Value, id: &str) {
        let name = pod.text("metadata.name");
        if self.lab.has_kubelet() {
            let arguments =
                ["exec", "--namespace", &self.lab.namespace, name, "--", "sh", "-c", &format!("kill -STOP {id}")];
            crate::client::output(self.lab.connection.kubectl().args(arguments));
            return;
        }
        let has_id = |outer: &u32| {
            let status = fs::read_to_string(format!("/proc/{outer}/status")).unwrap_or_default();
            status.lines().any(|line| line.starts_with("NSpid:") && line.rsplit('\t').next() == Some(id))
        };
        signal("STOP", &[family(self.containers[name].process.id()).into_iter().rfind(has_id).unwrap()]);
    }

    fn sync(&mut self) {
        let pods = self.lab.list(Kind::Pod, "jobset.sigs.k8s.io/jobset-name=j");
        self.containers.retain(|name, _| pods.iter().any(|pod| pod.text("metadata.name") == name));
        for pod in pods.iter().filter(|pod| pod.at("spec.nodeName").is_string()) {
            let name = pod.text("metadata.name");
            let exit = self.containers.get_mut(name).map(|it| it.process.try_wait().unwrap());
            let code = match (exit, pod.at("metadata.deletionTimestamp").is_string()) {
                (Some(Some(exit)), _) => exit.code().unwrap_or(137),
                (Some(None), true) => 137,
                (None, true) => {
                    self.lab.kubelet_removes(pod);
                    continue;
                }
                (None, false) if pod.text("status.phase") == "Pending" => {
                    self.containers.insert(name.into(), self.start(pod));
                    continue;
                }
                (_, false) => continue,
            };
            self.containers.remove(name);
            match code {
                0 => self.lab.kubelet_succeeds(pod),
                _ => self.lab.kubelet_fails(pod, &Ended { code: code.into(), log: self.lab.log_of(pod) }, &json!({})),
            }
        }
    }

    fn start(&self, pod: &Value) -> Container {
        let (files, (output, input)) = (TempDir::new().unwrap(), io::pipe().unwrap());
        let mut command = self.lab.container_command(pod, "ml/bin", &files);
        let process = command.stdin(Stdio::null()).stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        let log = self.lab.open_log(pod);
        thread::spawn(|| copy_as_entries(output, log, SignedDuration::ZERO));
        self.lab.kubelet_starts(pod);
        Container { process, _files: files }
    }
}
