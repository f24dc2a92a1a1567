//! A fake API server, for faults that a real one does not show on demand.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::{Method, Request, Response};
use kube::Client;
use kube::client::Body;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;
use trainyard_api::configuration::Configuration;
use trainyard_api::{API_VERSION, yaml};

use crate::cache::{Lookup, run_informers};
use crate::client::Cluster;

/// The server's watches never bring a change. It records writes, and stores none.
#[derive(Default)]
pub struct FakeApi {
    /// The objects, by resource and name.
    pub objects: Mutex<BTreeMap<(String, String), Value>>,
    /// The resource and the body of each write.
    pub writes: Mutex<Vec<(String, Value)>>,
    /// Lists and watches of this resource get a 503.
    pub broken: Mutex<&'static str>,
    pub breakage: Notify,
    pub fails_reviews: AtomicBool,
}

impl FakeApi {
    pub fn put(&self, resource: &str, mut object: Value, version: u32) {
        let metadata = &mut object["metadata"];
        let name = metadata["name"].as_str().unwrap().to_owned();
        (metadata["uid"], metadata["resourceVersion"]) = (name.clone().into(), version.to_string().into());
        if !resource.starts_with("cluster") {
            metadata["namespace"] = "a".into();
        }
        self.objects.lock().insert((resource.into(), name), object);
    }

    pub fn written(&self, resource: &str) -> Vec<Value> {
        self.writes.lock().iter().filter(|(its, _)| its == resource).map(|(_, body)| body.clone()).collect()
    }

    pub fn put_runtime(&self, image: &str, version: u32) {
        let mut runtime =
            yaml::read(include_str!("../../../manifests/runtimes/torch-distributed.yaml").as_bytes()).unwrap();
        let pod = "/spec/template/spec/replicatedJobs/0/template/spec/template/spec";
        runtime[0].pointer_mut(pod).unwrap()["containers"][0]["image"] = image.into();
        self.put("clustertrainingruntimes", runtime.remove(0), version);
    }

    /// Adds the job `j`, with a JobSet, a Job and the pod `j-node-0-0`.
    pub fn put_running_job(&self) {
        let owned = |name: &str, (api_version, kind): (&str, &str), owner: &str| {
            let owner =
                json!({"apiVersion": api_version, "kind": kind, "name": owner, "uid": owner, "controller": true});
            json!({"metadata": {"name": name, "labels": {"jobset.sigs.k8s.io/jobset-name": "j"}, "ownerReferences": [owner]}})
        };
        let mut jobset = owned("j", (API_VERSION, "TrainJob"), "j");
        jobset["spec"] = json!({});
        self.put("trainjobs", job("j"), 1);
        self.put("jobsets", jobset, 1);
        self.put("jobs", owned("j-node-0", ("jobset.x-k8s.io/v1alpha2", "JobSet"), "j"), 1);
        self.put("pods", owned("j-node-0-0", ("batch/v1", "Job"), "j-node-0"), 1);
    }

    async fn answer(&self, request: Request<Body>) -> (u16, Value) {
        let (head, body) = request.into_parts();
        let path = head.uri.path().replace("/namespaces/a/", "/");
        let mut parts = path.split('/').skip(if path.starts_with("/apis/") { 4 } else { 3 }).map(str::to_owned);
        let (resource, name) = (parts.next().unwrap(), parts.next());
        let failure = |code, reason| (code, json!({"status": "Failure", "code": code, "reason": reason}));
        if head.method != Method::GET {
            let mut body: Value = serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap();
            assert_ne!(body["metadata"]["name"], "cursed", "this stands for a bug in the reconciler");
            self.writes.lock().push((resource.clone(), body.clone()));
            if resource == "tokenreviews" && self.fails_reviews.load(Ordering::Relaxed) {
                return failure(500, "InternalError");
            }
            if head.method != Method::POST {
                body = json!({"metadata": {}});
            }
            return (200, body);
        }
        if let Some(name) = name {
            let found = self.objects.lock().get(&(resource, name)).cloned();
            return found.map_or(failure(404, "NotFound"), |object| (200, object));
        }
        while *self.broken.lock() != resource {
            if !head.uri.query().unwrap_or_default().contains("watch=true") {
                let objects = self.objects.lock();
                let items: Vec<_> = objects.iter().filter(|((its, _), _)| *its == resource).map(|it| it.1).collect();
                return (200, json!({"metadata": {"resourceVersion": "1"}, "items": items}));
            }
            self.breakage.notified().await;
        }
        failure(503, "ServiceUnavailable")
    }

    /// Runs a test beside informers that have filled the caches from this server.
    pub async fn with_caches(self: &Arc<Self>, test: impl AsyncFnOnce(&Arc<Lookup>)) {
        let server = Arc::clone(self);
        let service = tower::service_fn(move |request| {
            let server = Arc::clone(&server);
            async move {
                let (code, body) = server.answer(request).await;
                Response::builder().status(code).body(Body::from(body.to_string().into_bytes()))
            }
        });
        let cluster = Cluster::through(Client::new(service, "a"), None);
        let lookup =
            Arc::new(Lookup::new(cluster.clone(), Arc::default(), Configuration::default().defaults_from("a")));
        tokio::select! {
            () = run_informers(&cluster, &lookup.caches) => unreachable!(),
            () = Box::pin(async { lookup.caches.filled().await; test(&lookup).await }) => {}
        }
    }
}

pub fn job(name: &str) -> Value {
    json!({"metadata": {"name": name}, "spec": {"runtimeRef": {"name": "torch-distributed"}}})
}
