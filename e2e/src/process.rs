//! Runs a job to its end. With no kubelet, each pod's command runs as a plain process that has the pod's variables,
//! UID, volumes and read-only root, but the host's programs in place of the image.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use trainyard_api::configuration::{DEFAULT_NAMESPACE, SERVICE};
use trainyard_api::quantity::Amount;

use crate::{CHECKOUT, Json, Kind, Lab, Phase};

const HOST_DIRECTORIES: [&str; 5] = ["/usr", "/bin", "/lib", "/lib64", "/etc"];

/// How a pod's training container ended.
#[derive(Debug, PartialEq)]
pub struct Ended {
    /// Its exit code.
    pub code: i64,
    /// Its output, then its errors.
    pub log: String,
}

impl Lab {
    /// Waits for the job's pods, which need not meet, and for their end. The results are in the order of the ranks.
    pub fn run_to_the_end(&self, job: &str, pods: usize) -> Vec<Ended> {
        if self.has_kubelet() {
            self.wait_for_end(job);
            let ended = |pod: &Value| Ended {
                code: pod.at("status.containerStatuses.0.state.terminated.exitCode").as_i64().unwrap(),
                log: self.kubectl(&format!("logs {}", pod.text("metadata.name"))),
            };
            let results: Vec<_> = self.pods(job, "").iter().map(ended).collect();
            assert_eq!(results.len(), pods);
            return results;
        }
        let run = |pod: &Value| {
            let ended = self.run_as_process(pod, "");
            self.report(std::slice::from_ref(pod), if ended.code == 0 { Phase::Succeeded } else { Phase::Failed });
            ended
        };
        self.wait_for_pending_pods(job, pods).iter().map(run).collect()
    }

    /// The logs of a job that must complete.
    pub fn logs_of_success(&self, job: &str, pods: usize) -> Vec<String> {
        let results = self.run_to_the_end(job, pods);
        assert!(results.iter().all(|ended| ended.code == 0), "{results:#?}");
        self.wait_for_state(job, "Complete");
        results.into_iter().map(|ended| ended.log).collect()
    }

    /// Runs the first container of a pod, with this standard input.
    pub fn run_as_process(&self, pod: &Value, input: &str) -> Ended {
        let files = TempDir::new().unwrap();
        let mut command = self.container_command(pod, "bin", &files);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        process.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let done = process.wait_with_output().unwrap();
        Ended {
            code: done.status.code().unwrap().into(),
            log: String::from_utf8([done.stdout, done.stderr].concat()).unwrap(),
        }
    }

    /// `programs` is the directory among the client tools that comes first in its `PATH`.
    pub(crate) fn container_command(&self, pod: &Value, programs: &str, files: &TempDir) -> Command {
        let (container, tools) = (pod.at("spec.containers.0"), self.client_tools());
        let mut command = self.in_cluster(tools.join("bin/bwrap"));
        // Any UID must get through to the tools.
        for parent in tools.ancestors().collect::<Vec<_>>().into_iter().rev().skip(1) {
            command.args(["--perms", "0755", "--dir"]).arg(parent);
        }
        for directory in HOST_DIRECTORIES.iter().map(OsStr::new).chain([tools.as_os_str()]) {
            command.arg("--ro-bind").args([directory, directory]);
        }
        command.args("--dev /dev --proc /proc --dir /workspace --perms 1777 --dir /tmp".split(' '));
        resolve_names(&mut command, pod, files);
        for mount in container.items("volumeMounts") {
            let volume = pod.items("spec.volumes").iter().find(|volume| volume["name"] == mount["name"]).unwrap();
            self.mount(&mut command, pod, volume, mount.text("mountPath"), files);
        }
        if container.at("securityContext.readOnlyRootFilesystem") == true {
            command.args(["--remount-ro", "/"]);
        }
        let uid = pod.at("spec.securityContext.runAsUser").as_u64().unwrap_or(0).to_string();
        command.args(["--chdir", container["workingDir"].as_str().unwrap_or("/workspace")]);
        command.args([
            "--cap-add",
            "ALL",
            "/usr/bin/setpriv",
            "--reuid",
            &uid,
            "--regid",
            "0",
            "--clear-groups",
            "env",
            "-i",
        ]);

        let variables = variables(pod, container);
        command.args([format!("PATH={}/{programs}:/usr/bin:/bin", tools.display()), "HOME=/".into()]);
        command.args(variables.iter().map(|(name, value)| format!("{name}={value}")));
        let words = container.items("command").iter().chain(container.items("args"));
        command.args(words.map(|word| expand(word.as_str().unwrap(), &variables)));
        command
    }

    fn mount(&self, command: &mut Command, pod: &Value, volume: &Value, path: &str, files: &TempDir) {
        if volume["emptyDir"].is_object() {
            if let Ok(size) = volume.text("emptyDir.sizeLimit").parse::<Amount>() {
                command.args(["--size", &size.ceil().to_string()]);
            }
            command.args(["--perms", "0777", "--tmpfs", path]);
        } else if volume["persistentVolumeClaim"].is_object() {
            let claim = self.get(Kind::PersistentVolumeClaim, volume.text("persistentVolumeClaim.claimName"));
            let bound = self.get(Kind::PersistentVolume, claim.text("spec.volumeName"));
            command.args(["--bind", bound.text("spec.hostPath.path"), path]);
        } else if volume["configMap"].is_object() || volume["projected"].is_object() {
            let directory = files.path().join(volume.text("name"));
            fs::create_dir(&directory).unwrap();
            for source in volume.items("projected.sources").iter().chain([volume]) {
                for (name, text) in self.files_of(pod, source) {
                    fs::write(directory.join(name), text).unwrap();
                }
            }
            command.arg("--ro-bind").arg(directory).arg(path);
        }
    }

    fn files_of(&self, pod: &Value, source: &Value) -> BTreeMap<String, String> {
        let audience = source.text("serviceAccountToken.audience");
        if !audience.is_empty() {
            return [(source.text("serviceAccountToken.path").into(), self.token_of(pod, audience))].into();
        }
        let stored = source.at("configMap.name").as_str().and_then(|name| self.find(Kind::ConfigMap, name));
        stored.map(|it| serde_json::from_value(it["data"].clone()).unwrap()).unwrap_or_default()
    }

    /// A token as a kubelet asks for one.
    pub fn token_of(&self, pod: &Value, audience: &str) -> String {
        let bound = format!("--bound-object-kind=Pod --bound-object-name={}", pod.text("metadata.name"));
        self.kubectl(&format!("create token default --audience={audience} {bound}")).trim().into()
    }

    /// Binds a claim to a new directory of the node.
    pub fn provide_volume(&self, claim: &str) {
        let directory = self.cluster_file("volumes").join(&self.namespace);
        fs::create_dir_all(&directory).unwrap();
        let spec = json!({
            "accessModes": ["ReadWriteOnce", "ReadWriteMany"], "capacity": {"storage": "20Gi"},
            "claimRef": {"namespace": self.namespace, "name": claim}, "hostPath": {"path": directory.canonicalize().unwrap()},
        });
        self.create(&json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": self.namespace}, "spec": spec}));
    }

    /// Holds Python with the Kubeflow SDK and Open MPI 5 and, below `mpi4` and `ml`, Open MPI 4 and PyTorch with torchtune.
    pub fn client_tools(&self) -> PathBuf {
        self.connection.access.join("client").canonicalize().unwrap()
    }

    /// A command that runs inside the cluster's network, which has no route out.
    pub fn in_cluster(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(format!("{CHECKOUT}/e2e/cluster/cluster.sh"));
        command.arg("exec").arg(program);
        command
    }
}

/// In place of the cluster's DNS. A pod that has chosen to do without that reaches nothing.
fn resolve_names(command: &mut Command, pod: &Value, files: &TempDir) {
    let names = if pod.text("spec.dnsPolicy") == "None" {
        command.arg("--unshare-net");
        String::new()
    } else {
        let job = pod.text("spec.subdomain");
        format!("{job}-node-0-0.{job} {SERVICE}.{DEFAULT_NAMESPACE}.svc")
    };
    let own = pod.at("spec.hostname").as_str().unwrap_or("node0");
    command.args(["--unshare-uts", "--hostname", own]);
    let hosts = files.path().join("hosts");
    let line = |alias: &Value| format!("{} {}\n", alias.text("ip"), alias.text("hostnames.0"));
    let aliases: String = pod.items("spec.hostAliases").iter().map(line).collect();
    fs::write(&hosts, format!("127.0.0.1 localhost {own} {names}\n{aliases}")).unwrap();
    command.arg("--ro-bind").arg(hosts).arg("/etc/hosts");
}

fn variables(pod: &Value, container: &Value) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for variable in container.items("env") {
        let value = match variable.text("valueFrom.fieldRef.fieldPath").split_once("['") {
            Some((map, key)) => pod.at(map)[key.trim_end_matches("']")].as_str().unwrap().into(),
            None => expand(variable.text("value"), &variables),
        };
        variables.insert(variable.text("name").to_owned(), value);
    }
    variables
}

/// The kubelet's rule, written apart from the operator's so that each checks the other.
fn expand(text: &str, variables: &BTreeMap<String, String>) -> String {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        if let Some((name, after)) = after.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
            expanded.push_str(variables.get(name).unwrap_or(&format!("$({name})")));
            rest = after;
        } else {
            expanded.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
        }
    }
    expanded + rest
}
