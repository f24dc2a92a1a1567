//! A blocking client for the local cluster. It reads no kubeconfig but that cluster's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::{ApiResource, DynamicObject, GroupVersion, Request};
use kube::{Client, Config, Resource};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::{CHECKOUT, Json};

/// A read timeout would not do, since it also ends an idle connection, perhaps just as a call takes it up.
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

/// The kinds that tests handle.
#[expect(missing_docs, reason = "each is named as in Kubernetes, or a PodGroup by its scheduler")]
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    TrainJob,
    OptimizationJob,
    TrainingRuntime,
    ClusterTrainingRuntime,
    JobSet,
    Job,
    Pod,
    Service,
    ConfigMap,
    Event,
    Namespace,
    PersistentVolumeClaim,
    PersistentVolume,
    Node,
    ClusterQueue,
    Secret,
    ResourceClaim,
    CoschedulingGroup,
    VolcanoGroup,
}

impl Kind {
    pub(crate) fn collection(self, namespace: &str) -> Request {
        let api_version = match self {
            Self::TrainJob | Self::OptimizationJob | Self::TrainingRuntime | Self::ClusterTrainingRuntime => {
                trainyard_api::API_VERSION
            }
            Self::JobSet => "jobset.x-k8s.io/v1alpha2",
            Self::Job => "batch/v1",
            Self::ClusterQueue => "kueue.x-k8s.io/v1beta2",
            Self::ResourceClaim => "resource.k8s.io/v1",
            Self::CoschedulingGroup => "scheduling.x-k8s.io/v1alpha1",
            Self::VolcanoGroup => "scheduling.volcano.sh/v1beta1",
            _ => "v1",
        };
        let is_group = matches!(self, Self::CoschedulingGroup | Self::VolcanoGroup);
        Request::new(collection_path(
            api_version,
            &if is_group { "PodGroup".into() } else { format!("{self:?}") },
            namespace,
        ))
    }
}

pub(crate) fn collection_of(object: &Value, namespace: &str) -> Request {
    Request::new(collection_path(object.text("apiVersion"), object.text("kind"), namespace))
}

fn collection_path(api_version: &str, kind: &str, namespace: &str) -> String {
    let resource = ApiResource::from_gvk(&api_version.parse::<GroupVersion>().unwrap().with_kind(kind));
    let cluster_wide = [
        "Namespace",
        "Node",
        "PersistentVolume",
        "ResourceFlavor",
        "WorkloadPriorityClass",
        "DeviceClass",
        "ResourceSlice",
    ]
    .contains(&kind)
        || kind.starts_with("Cluster")
        || kind.starts_with("Validating");
    DynamicObject::url_path(&resource, (!cluster_wide).then_some(namespace))
}

pub(crate) struct Connection {
    pub client: Client,
    pub runtime: Runtime,
    /// Holds the kubeconfig, kubectl, the client tools and the logs.
    pub access: PathBuf,
}

impl Connection {
    pub fn new() -> Self {
        let access = PathBuf::from(CHECKOUT).join(".cluster");
        let kubeconfig = Kubeconfig::read_from(access.join("kubeconfig"))
            .unwrap_or_else(|error| panic!("the cluster is not running; use a target of the Makefile: {error}"));
        // A thread of its own notices between two calls that the server has closed a connection.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
            config.proxy_url = None;
            config.try_into().unwrap()
        });
        Self { client, runtime, access }
    }

    /// The error is the server's message.
    pub fn answer<T>(&self, call: impl Future<Output = kube::Result<T>>) -> Result<T, String> {
        match self.runtime.block_on(async { timeout(CALL_TIMEOUT, call).await }) {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(kube::Error::Api(status))) => Err(format!("{}: {}", status.reason, status.message)),
            Ok(Err(other)) => Err(format!("no answer: {other}")),
            Err(late) => Err(format!("no answer: {late}")),
        }
    }

    pub fn call(&self, request: http::Request<Vec<u8>>) -> Result<Value, String> {
        self.answer(self.client.request(request))
    }

    /// The warnings of a call that succeeds, or the server's message.
    pub fn warnings(&self, request: http::Request<Vec<u8>>) -> Result<Vec<String>, String> {
        let (head, body) = self.answer(self.client.send(request.map(Into::into))).unwrap().into_parts();
        let answer: Value = serde_json::from_slice(&self.answer(body.collect_bytes()).unwrap()).unwrap();
        let warnings = head.headers.get_all("warning").iter().map(|it| String::from_utf8_lossy(it.as_bytes()).into());
        if head.status.is_success() { Ok(warnings.collect()) } else { Err(answer.text("message").into()) }
    }

    pub fn kubectl(&self) -> Command {
        let mut kubectl = Command::new(self.access.join("bin/kubectl"));
        kubectl.env("KUBECONFIG", self.access.join("kubeconfig"));
        kubectl.env("KUBECACHEDIR", self.access.join("log/../kubectl-cache")).current_dir(CHECKOUT);
        kubectl
    }
}

/// Runs a program that must succeed, and returns its output.
pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
