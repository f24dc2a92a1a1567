//! Reads and writes single objects. Each update and deletion of an object that was read has a precondition.

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use axum::http::HeaderValue;
use axum::http::header::{ACCEPT, USER_AGENT};
use kube::api::{ApiResource, DeleteParams, ObjectMeta, Patch, PatchParams, PostParams, Preconditions};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::{DeserializeGuard, DynamicResourceScope, NamespaceResourceScope, Request};
use kube::{Api, Client, Config, Resource};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::error::CallError;
use super::raw::Raw;
use super::transport::{self, WriteFence};
use crate::metrics::Metrics;

/// Our name in `managedFields` and in Events.
pub const COMPONENT: &str = "trainyard";
/// The server ends each watch after this long, so a connection that is silent for longer is dead.
pub const WATCH_SECONDS: u32 = 60;
/// This is longer than an admission webhook's default of 10 s, so that the server can name a webhook that hangs.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(15);
const METADATA_ONLY: HeaderValue =
    HeaderValue::from_static("application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1");

/// A namespaced kind that can be read.
pub trait Kind: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + DeserializeOwned + Debug {}
impl<K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + DeserializeOwned + Debug> Kind for K {}

pub async fn call<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, CallError> {
    call_within(CALL_TIMEOUT, request).await
}

/// Gives up on a request after this long, retries included.
pub async fn call_within<T>(timeout: Duration, request: impl Future<Output = kube::Result<T>>) -> Result<T, CallError> {
    Ok(tokio::time::timeout(timeout, request).await.map_err(|_| CallError::Timeout(timeout))??)
}

#[derive(Clone)]
pub struct Cluster(Client);

/// Two clients that share their connections.
pub struct Clients {
    /// This one is for the work that every replica does.
    pub direct: Cluster,
    /// This one writes only while this replica leads.
    pub fenced: Cluster,
}

impl Clients {
    pub async fn connect(
        kubeconfig: Option<&Path>,
        identity: &str,
        metrics: &Arc<Metrics>,
        fence: Arc<dyn WriteFence>,
    ) -> anyhow::Result<Self> {
        let mut config = match kubeconfig {
            Some(path) => {
                Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &KubeConfigOptions::default()).await?
            }
            None => Config::infer().await.context("found no cluster; run in a pod, or give --kubeconfig")?,
        };
        config.read_timeout = Some(Duration::from_secs(WATCH_SECONDS.into()) + CALL_TIMEOUT);
        config.default_retry = false;
        // With the identity in the user agent, the audit log tells the replicas apart.
        config.headers.push((USER_AGENT, format!("{COMPONENT}/{} ({identity})", env!("CARGO_PKG_VERSION")).parse()?));
        let connection = Client::try_from(config)?;
        let cluster = |fence| Cluster(transport::client(connection.clone(), Arc::clone(metrics), fence));
        Ok(Self { direct: cluster(None), fenced: cluster(Some(fence)) })
    }
}

impl Cluster {
    #[cfg(test)]
    pub fn through(connection: Client, fence: Option<Arc<dyn WriteFence>>) -> Self {
        Self(transport::client(connection, Arc::default(), fence))
    }

    pub fn all<K: Resource<DynamicType = ()>>(&self) -> Api<K> {
        Api::all(self.0.clone())
    }

    pub fn within<K: Kind>(&self, namespace: &str) -> Api<K> {
        Api::namespaced(self.0.clone(), namespace)
    }

    /// Returns the API of a kind that is chosen at run time, whether namespaced or not.
    pub fn any<K>(&self, kind: &ApiResource, namespace: Option<&str>) -> Api<K>
    where
        K: Resource<DynamicType = ApiResource, Scope = DynamicResourceScope>,
    {
        match namespace {
            Some(namespace) => Api::namespaced_with(self.0.clone(), namespace, kind),
            None => Api::all_with(self.0.clone(), kind),
        }
    }

    pub fn unparsed<K: Resource<DynamicType = ()>>(&self, namespace: Option<&str>) -> Api<Raw> {
        self.any(&ApiResource::erase::<K>(&()), namespace)
    }

    /// Returns the object if it exists. One that does not parse comes with the reason.
    pub async fn find<K>(&self, namespace: Option<&str>, name: &str) -> Result<Option<DeserializeGuard<K>>, CallError>
    where
        K: Resource<DynamicType = ()> + DeserializeOwned,
    {
        Ok(call(self.unparsed::<K>(namespace).get_opt(name)).await?.map(Raw::guarded))
    }

    /// Creates with strict validation, so that a field which the server does not know is an error and is not dropped.
    pub async fn create<K: Kind + Serialize>(&self, object: &K) -> Result<Raw, CallError> {
        self.create_as(&(), object).await
    }

    /// Does what [`Self::create`] does, for a kind that is chosen at run time.
    pub async fn create_as<K: Resource + Serialize>(
        &self,
        kind: &K::DynamicType,
        object: &K,
    ) -> Result<Raw, CallError> {
        self.post(kind, object, false).await
    }

    /// Asks whether the object could be created.
    pub async fn dry_run_create<K: Kind + Serialize>(&self, object: &K) -> Result<(), CallError> {
        self.dry_run_create_as(&(), object).await
    }

    /// Does what [`Self::dry_run_create`] does, for a kind that is chosen at run time.
    pub async fn dry_run_create_as<K: Resource + Serialize>(
        &self,
        kind: &K::DynamicType,
        object: &K,
    ) -> Result<(), CallError> {
        self.post(kind, object, true).await.map(drop)
    }

    async fn post<K: Resource + Serialize>(
        &self,
        kind: &K::DynamicType,
        object: &K,
        dry_run: bool,
    ) -> Result<Raw, CallError> {
        let body = serde_json::to_vec(object).map_err(kube::Error::SerdeError)?;
        self.post_to(K::url_path(kind, object.meta().namespace.as_deref()), body, dry_run).await
    }

    async fn post_to(&self, path: String, body: Vec<u8>, dry_run: bool) -> Result<Raw, CallError> {
        let params = PostParams { field_manager: Some(COMPONENT.into()), dry_run };
        call(async { self.0.request(strict_create(&path, &params, body)?).await }).await
    }

    /// Sets the value at each JSON pointer, unless the object has changed since it was read.
    pub async fn set<K: Kind>(&self, read: &ObjectMeta, values: Vec<(String, Value)>) -> Result<K, CallError> {
        let api = self.unparsed::<K>(read.namespace.as_deref());
        set_through(&api, read, values).await.and_then(parsed)
    }

    /// Sets values in an object's status, if it has those in `tests`. Its controller writes that status often, so its
    /// version is no precondition.
    pub async fn set_in_status<K: Kind>(
        &self,
        (namespace, name): (&str, &str),
        tests: &[(&str, Value)],
        values: &[(&str, Value)],
    ) -> Result<K, CallError> {
        let steps = [("test", tests), ("add", values)].into_iter().flat_map(|(op, pairs)| {
            pairs.iter().map(move |(path, value)| json!({"op": op, "path": path, "value": value}))
        });
        let (api, steps) = (self.unparsed::<K>(Some(namespace)), steps.collect());
        let patch = async {
            let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(kube::Error::SerdeError)?);
            api.patch_status(name, &patch_params(), &patch).await
        };
        call(patch).await.and_then(parsed)
    }

    /// Replaces an object that the operator may not read, and so has no version of.
    pub async fn replace<K: Kind + Serialize>(&self, object: &K) -> Result<Raw, CallError> {
        let (meta, params) = (object.meta(), PostParams { field_manager: Some(COMPONENT.into()), dry_run: false });
        call(async {
            let body = serde_json::to_vec(object).map_err(kube::Error::SerdeError)?;
            let request = Request::new(K::url_path(&(), meta.namespace.as_deref()));
            let request = request.replace(meta.name.as_deref().unwrap_or_default(), &params, body);
            self.0.request(request.map_err(kube::Error::BuildRequest)?).await
        })
        .await
    }

    /// Replaces an object's status, unless the object has changed since it was read. Returns only its metadata.
    pub async fn set_status<K: Kind>(
        &self,
        read: &ObjectMeta,
        status: &(impl Serialize + Sync),
    ) -> Result<Raw, CallError> {
        let objects = Request::new(K::url_path(&(), read.namespace.as_deref()));
        call(async {
            let patch = guarded_patch(read, vec![("/status".into(), json!(status))])?;
            let request =
                objects.patch_subresource("status", read.name.as_deref().unwrap_or_default(), &patch_params(), &patch);
            let mut request = request.map_err(kube::Error::BuildRequest)?;
            request.headers_mut().insert(ACCEPT, METADATA_ONLY);
            self.0.request(request).await
        })
        .await
    }

    /// Deletes the object with this UID, after its dependents, and returns it unless it is gone already.
    pub async fn delete<K: Kind>(&self, namespace: &str, name: &str, uid: &str) -> Result<Option<K>, CallError> {
        delete_through(&self.within(namespace), name, uid, DeleteParams::foreground()).await
    }
}

/// Parses a response. Most callers need only its resource version, and skip this.
pub fn parsed<K: Resource + DeserializeOwned>(answer: Raw) -> Result<K, CallError> {
    answer.parse().map_err(|invalid| CallError::Transport(anyhow!(invalid.error)))
}

/// Does what [`Cluster::delete`] does, for any kind and any propagation policy.
pub async fn delete_through<K>(
    api: &Api<K>,
    name: &str,
    uid: &str,
    params: DeleteParams,
) -> Result<Option<K>, CallError>
where
    K: Resource + Clone + DeserializeOwned + Debug,
{
    let only_this = Preconditions { uid: Some(uid.into()), resource_version: None };
    match call(api.delete(name, &params.preconditions(only_this))).await {
        Err(error) if matches!(error.code(), Some(404 | 409)) => Ok(None),
        answer => Ok(answer?.left()),
    }
}

/// Does what [`Cluster::set`] does, for a kind of any scope.
pub async fn set_through<K>(api: &Api<K>, read: &ObjectMeta, values: Vec<(String, Value)>) -> Result<K, CallError>
where
    K: Resource + Clone + DeserializeOwned + Debug,
{
    let name = read.name.as_deref().unwrap_or_default();
    call(async { api.patch(name, &patch_params(), &guarded_patch(read, values)?).await }).await
}

/// A request to create an object, which is refused if that has an unknown field. `PostParams` cannot ask for that.
pub fn strict_create(path: &str, params: &PostParams, body: Vec<u8>) -> kube::Result<hyper::Request<Vec<u8>>> {
    let mut request = Request::new(path).create(params, body).map_err(kube::Error::BuildRequest)?;
    let strict = format!("{}&fieldValidation=Strict", request.uri()).parse();
    *request.uri_mut() = strict.map_err(|error| kube::Error::Service(Box::new(error)))?;
    Ok(request)
}

fn patch_params() -> PatchParams {
    PatchParams { field_manager: Some(COMPONENT.into()), ..PatchParams::default() }
}

fn guarded_patch(read: &ObjectMeta, values: Vec<(String, Value)>) -> kube::Result<Patch<()>> {
    let guard = ("/metadata/resourceVersion".into(), json!(read.resource_version));
    additions([guard].into_iter().chain(values)).map(Patch::Json).map_err(kube::Error::SerdeError)
}

/// Returns a patch that sets the value at each JSON pointer.
pub fn additions(values: impl IntoIterator<Item = (String, Value)>) -> serde_json::Result<json_patch::Patch> {
    let steps = values.into_iter().map(|(path, value)| json!({"op": "add", "path": path, "value": value}));
    serde_json::from_value(steps.collect())
}
