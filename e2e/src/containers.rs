//! Small jobs of busybox, and what a test does with running containers.

use std::io::Write;
use std::process::{Output, Stdio};

use kube::api::LogParams;
use serde_json::{Value, json};

use crate::{Json, Kind, Lab, example};

/// The image that starts fastest.
pub const BUSYBOX: &str = "localhost/busybox:1";
/// A script that does what it is [told](Lab::tell), and exits with 143 on SIGTERM.
pub const OBEY: &str = "trap 'exit 143' TERM; mkfifo /dev/shm/orders; exec 3<>/dev/shm/orders
while :; do read -r order <&3 && eval \"$order\"; done";

/// The job `j` on the Torch runtime, whose pods run this script. As process 1, `sh` ignores SIGTERM unless it traps it.
pub fn busybox(nodes: usize, script: &str) -> Value {
    let trainer = json!({"numNodes": nodes, "image": BUSYBOX, "command": ["sh", "-c", script]});
    example("torch").with("spec.trainer", &trainer.to_string())
}

/// The job `j`, whose pods run until they are [told](Lab::tell) to exit, or are stopped.
pub fn obedient(nodes: usize) -> Value {
    busybox(nodes, OBEY)
}

impl Lab {
    /// Has the main process of a pod that runs [`OBEY`] run one line of shell, such as `echo lost; exit 3`.
    pub fn tell(&self, pod: &Value, line: &str) {
        let script = r#"until [ -p /dev/shm/orders ]; do sleep 0.1; done
            echo sending; printf '%s\n' "$0" >/dev/shm/orders"#;
        // The exit code says nothing, since the container may end before this command does.
        let done = self.connect("exec", pod, &["sh", "-c", script, line], "");
        assert!(done.stdout.starts_with(b"sending"), "{done:?}");
    }

    /// Tells each of these pods to exit with 0.
    pub fn finish(&self, pods: &[Value]) {
        for pod in pods {
            self.tell(pod, "exit 0");
        }
    }

    /// Runs a script that must succeed in the pod's first container, and returns its output.
    pub fn exec(&self, pod: &Value, script: &str) -> String {
        self.exec_with_input(pod, &["sh", "-c", script], "")
    }

    /// The same for any command, with this standard input.
    pub fn exec_with_input(&self, pod: &Value, command: &[&str], input: &str) -> String {
        let done = self.connect("exec", pod, command, input);
        assert!(done.status.success(), "{command:?}: {done:?}");
        String::from_utf8(done.stdout).unwrap()
    }

    /// Writes to the standard input of the pod's first container, which must have `stdin: true`.
    pub fn attach(&self, pod: &Value, input: &str) {
        let done = self.connect("attach", pod, &[], input);
        assert!(done.status.success(), "{done:?}");
    }

    fn connect(&self, verb: &str, pod: &Value, command: &[&str], input: &str) -> Output {
        let (name, container) = (pod.text("metadata.name"), pod.text("spec.containers.0.name"));
        let mut kubectl = self.connection.kubectl();
        kubectl.args([verb, "--namespace", &self.namespace, name, "--container", container]);
        kubectl.arg(format!("--stdin={}", !input.is_empty())).arg("--").args(command);
        let mut process = kubectl.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        process.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        process.wait_with_output().unwrap()
    }

    /// The log of the pod's first container, if it has one yet.
    pub fn log_of(&self, pod: &Value) -> String {
        let params = LogParams { container: Some(pod.text("spec.containers.0.name").into()), ..LogParams::default() };
        self.log(pod, &params).unwrap_or_default()
    }

    pub(crate) fn log(&self, pod: &Value, params: &LogParams) -> Option<String> {
        let request = Kind::Pod.collection(&self.namespace).logs(pod.text("metadata.name"), params).unwrap();
        self.connection.answer(self.connection.client.request_text(request)).ok()
    }

    /// Waits until the pod has logged this, and returns its log.
    pub fn wait_for_log(&self, pod: &Value, words: &str) -> String {
        let what = format!("{} to log {words:?}", pod.text("metadata.name"));
        self.wait(&what, || Some(self.log_of(pod)).filter(|log| log.contains(words)))
    }
}
