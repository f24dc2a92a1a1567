//! One test's namespace.

use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use kube::api::{DeleteParams, GetParams, ListParams, Patch, PatchParams, PostParams};
use serde_json::{Value, json};

use crate::client::{Connection, collection_of, output};
use crate::turns::{Need, Turn};
use crate::{Json, Kind, parse};

/// Long, because the garbage collector learns of a new CRD only every 30 s. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_mins(3);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Where pods run, a long wait polls ever more slowly, to leave the cores to them.
const SLOWEST_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// In a namespace with this label, a pod that names no scheduler gets one that does not exist.
const NO_PODS: &str = "test.trainyard.dev/no-pods";

/// A namespace of its own, deleted when the test ends. A test that fails prints what was in it.
pub struct Lab {
    /// Its name.
    pub namespace: String,
    pub(crate) connection: Connection,
    has_pods: bool,
    /// True in a namespace that another lab deletes.
    is_guest: bool,
    /// Only a test's first lab has one.
    turn: Option<Turn>,
}

impl Lab {
    /// For a test whose pods run, beside other tests.
    pub fn with_pods() -> Self {
        Self::open(true, Some(Turn::wait_for(Need::Share)), "{}")
    }

    /// The same for PyTorch, JAX or pip, which keep a core busy. Only a few of these tests run at once.
    pub fn with_busy_pods() -> Self {
        Self::open(true, Some(Turn::wait_for(Need::Core)), "{}")
    }

    /// For a test whose pods stay pending, beside other tests.
    pub fn without_pods() -> Self {
        Self::open(false, Some(Turn::wait_for(Need::Share)), "{}")
    }

    /// For a test that stops or configures a controller or a node, and whose pods run.
    pub fn alone_with_pods() -> Self {
        Self::open(true, Some(Turn::wait_for(Need::Everything)), "{}")
    }

    /// For a test that stops or configures a controller, and whose pods stay pending.
    pub fn alone() -> Self {
        Self::open(false, Some(Turn::wait_for(Need::Everything)), "{}")
    }

    /// Moves to a namespace that has these labels and annotations from its start.
    #[must_use]
    pub fn in_namespace(mut self, metadata: &str) -> Self {
        Self::open(self.has_pods, self.turn.take(), metadata)
    }

    /// A second namespace for the same test, with these labels and annotations.
    #[must_use]
    pub fn neighbour(&self, metadata: &str) -> Self {
        Self::open(self.has_pods, None, metadata)
    }

    /// Tries all cases at once, each in a namespace of its own.
    pub fn side_by_side<T: Send>(&self, cases: impl IntoIterator<Item = T>, test: impl Fn(&Self, T) + Sync) {
        thread::scope(|scope| {
            for case in cases {
                scope.spawn(|| test(&self.neighbour("{}"), case));
            }
        });
    }

    /// The same namespace through a connection of its own, for another thread.
    #[must_use]
    pub fn another_client(&self) -> Self {
        let (namespace, connection) = (self.namespace.clone(), Connection::new());
        Self { namespace, connection, has_pods: self.has_pods, is_guest: true, turn: None }
    }

    fn open(has_pods: bool, turn: Option<Turn>, metadata: &str) -> Self {
        let mut lab = Self { namespace: String::new(), connection: Connection::new(), has_pods, is_guest: false, turn };
        let mut namespace = parse("{apiVersion: v1, kind: Namespace}").with("metadata", metadata);
        if !has_pods {
            namespace["metadata"]["labels"][NO_PODS] = "".into();
        }
        let namespace = lab.create(&namespace.with("metadata.generateName", "test-"));
        lab.namespace = namespace.text("metadata.name").into();
        // Pods are refused until it exists, and their Job then backs off.
        let _ = lab.try_create(&parse("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"), false);
        lab
    }

    pub(crate) fn is_alone(&self) -> bool {
        matches!(self.turn, Some(Turn(Need::Everything)))
    }

    /// Creates an object, or returns the server's refusal.
    pub fn try_create(&self, object: &Value, dry_run: bool) -> Result<Value, String> {
        let params = PostParams { dry_run, ..PostParams::default() };
        let request = collection_of(object, &self.namespace).create(&params, object.to_string().into()).unwrap();
        self.connection.call(request)
    }

    /// What admission says of a new object: its warnings, or the refusal.
    pub fn verdict(&self, object: &Value) -> Result<Vec<String>, String> {
        let params = PostParams { dry_run: true, ..PostParams::default() };
        self.connection
            .warnings(collection_of(object, &self.namespace).create(&params, object.to_string().into()).unwrap())
    }

    /// Creates an object.
    pub fn create(&self, object: &Value) -> Value {
        self.try_create(object, false).unwrap()
    }

    /// The object, if it exists.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Value> {
        let request = kind.collection(&self.namespace).get(name, &GetParams::default()).unwrap();
        match self.connection.call(request) {
            Err(error) if error.starts_with("NotFound") => None,
            found => Some(found.unwrap()),
        }
    }

    /// The object, which must exist.
    pub fn get(&self, kind: Kind, name: &str) -> Value {
        self.find(kind, name).unwrap_or_else(|| panic!("there is no {kind:?} {name}"))
    }

    /// The objects that match a label selector, in the order of their names.
    pub fn list(&self, kind: Kind, selector: &str) -> Vec<Value> {
        let request = kind.collection(&self.namespace).list(&ListParams::default().labels(selector)).unwrap();
        self.connection.call(request).unwrap().items("items").to_vec()
    }

    /// Sends a merge patch, or returns the server's refusal.
    pub fn try_patch(&self, kind: Kind, name: &str, patch: &Value) -> Result<Value, String> {
        let request = kind.collection(&self.namespace).patch(name, &PatchParams::default(), &Patch::Merge(patch));
        self.connection.call(request.unwrap())
    }

    /// Merges this into an object's status.
    pub fn patch_status(&self, kind: Kind, name: &str, status: &Value) {
        let patch = json!({"status": status});
        // A pod keeps the scheduler's condition.
        let patch = if matches!(kind, Kind::Pod) { Patch::Strategic(patch) } else { Patch::Merge(patch) };
        let request =
            kind.collection(&self.namespace).patch_subresource("status", name, &PatchParams::default(), &patch);
        match self.connection.call(request.unwrap()) {
            // As for a kubelet, a pod can go at any moment.
            Err(error) if error.starts_with("NotFound") && matches!(kind, Kind::Pod) => {}
            written => drop(written.unwrap()),
        }
    }

    /// Merges this YAML into the value at a dotted path.
    pub fn set(&self, kind: Kind, name: &str, path: &str, yaml: &str) -> Value {
        self.try_patch(kind, name, &json!({}).with(path, yaml)).unwrap()
    }

    fn try_delete(&self, kind: Kind, name: &str) -> Result<Value, String> {
        let request = kind.collection(&self.namespace).delete(name, &DeleteParams::background()).unwrap();
        self.connection.call(request)
    }

    /// Deletes an object, and leaves its dependents to the garbage collector.
    pub fn delete(&self, kind: Kind, name: &str) {
        self.try_delete(kind, name).unwrap();
    }

    /// Evicts a pod, as a drain does.
    pub fn evict(&self, pod: &str) {
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}).to_string();
        let request = Kind::Pod.collection(&self.namespace).create_subresource(
            "eviction",
            pod,
            &PostParams::default(),
            eviction.into(),
        );
        self.connection.call(request.unwrap()).unwrap();
    }

    /// Runs kubectl in the namespace, from the root of the repository.
    pub fn kubectl(&self, arguments: &str) -> String {
        output(self.connection.kubectl().args(["--namespace", &self.namespace]).args(arguments.split(' ')))
    }

    /// The same, for a command that may fail.
    pub fn try_kubectl(&self, arguments: &str) -> std::process::Output {
        self.connection.kubectl().args(["--namespace", &self.namespace]).args(arguments.split(' ')).output().unwrap()
    }

    /// A kubeconfig with the token of a service account of the namespace.
    pub fn kubeconfig_of(&self, account: &str) -> Value {
        parse(&self.kubectl("config view --raw"))
            .with("users.0.user", &format!("token: {}", self.kubectl(&format!("create token {account}"))))
            .with("contexts.0.context.namespace", &self.namespace)
    }

    /// The binary that the operator beside the control plane runs from.
    pub fn trainyard(&self) -> Command {
        let mut command = Command::new(self.cluster_file("operator/trainyard"));
        command.env_clear();
        command
    }

    /// A path within the directory that the cluster runs in.
    pub fn cluster_file(&self, path: &str) -> PathBuf {
        self.connection.access.join("log/..").join(path)
    }

    /// Polls until there is a value.
    pub fn wait<T>(&self, what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(value) = probe() {
                return value;
            }
            assert!(start.elapsed() < PATIENCE, "timed out in {}, waiting for {what}", self.namespace);
            let slowest = if self.has_pods { SLOWEST_POLL_INTERVAL } else { POLL_INTERVAL };
            thread::sleep((start.elapsed() / 4).clamp(POLL_INTERVAL, slowest));
        }
    }

    /// Waits until the object has this YAML at a dotted path.
    pub fn wait_for(&self, kind: Kind, name: &str, path: &str, yaml: &str) -> Value {
        let wanted = parse(yaml);
        self.wait(&format!("{kind:?} {name} to have {path}: {yaml}"), || {
            self.find(kind, name).filter(|object| *object.at(path) == wanted)
        })
    }

    /// Waits until the object is gone.
    pub fn wait_until_gone(&self, kind: Kind, name: &str) {
        self.wait(&format!("{kind:?} {name} to go"), || self.find(kind, name).is_none().then_some(()));
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        if self.is_guest {
            return;
        }
        if thread::panicking() {
            let summary = r"jsonpath={range .items[*]}{.kind} {.metadata.name} {.status}{.message}{'\n'}{end}";
            let everything =
                ["get", "optimizationjobs,trainjobs,jobsets,jobs,pods,events", "-n", &self.namespace, "-o", summary];
            if let Ok(output) = self.connection.kubectl().args(everything).output() {
                eprintln!("{}", String::from_utf8_lossy(&output.stdout));
            }
            eprintln!("the cluster's logs are in {}", self.connection.access.join("log").display());
        }
        if !self.namespace.is_empty() {
            // A test's own node, volume and cluster runtime have the name of its namespace.
            for kind in [Kind::Namespace, Kind::Node, Kind::PersistentVolume, Kind::ClusterTrainingRuntime] {
                let _ = self.try_delete(kind, &self.namespace);
            }
        }
    }
}
