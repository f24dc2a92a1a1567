//! The caches and the reconciler against a fake API server, for faults that a real one does not show on demand.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::http::{Method, Request, Response};
use futures::future;
use kube::Client;
use kube::client::Body;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use trainyard_api::configuration::Configuration;
use trainyard_api::{API_VERSION, yaml};

use crate::cache::Caches;
use crate::cluster::Cluster;
use crate::leader::Leadership;
use crate::lookup::Lookup;
use crate::replica::Replica;
use crate::reports::Inbox;
use crate::{Operator, reconcile};

/// The clock is paused, so this much passes as soon as there is nothing else to do.
const A_WHILE: Duration = Duration::from_secs(20);

/// Its watches never bring a change. It records writes, and stores none.
#[derive(Default)]
pub struct Server {
    /// By resource and name.
    objects: Mutex<BTreeMap<(String, String), Value>>,
    /// The resource and the body of each.
    writes: Mutex<Vec<(String, Value)>>,
    /// Lists and watches of this resource get a 503.
    broken: Mutex<&'static str>,
    breakage: Notify,
    pub fails_reviews: AtomicBool,
}

impl Server {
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

    fn put_runtime(&self, image: &str, version: u32) {
        let mut runtime =
            yaml::read(include_str!("../../../manifests/runtimes/torch-distributed.yaml").as_bytes()).unwrap();
        let pod = "/spec/template/spec/replicatedJobs/0/template/spec/template/spec";
        runtime[0].pointer_mut(pod).unwrap()["containers"][0]["image"] = image.into();
        self.put("clustertrainingruntimes", runtime.remove(0), version);
    }

    /// The job `j`, with a JobSet, a Job and the pod `j-node-0-0`.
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

    /// Runs a test beside a replica whose caches are filled. Only a leader reconciles.
    pub async fn with_operator(self: &Arc<Self>, is_leader: bool, test: impl AsyncFnOnce(&Arc<Operator>)) {
        let server = Arc::clone(self);
        let service = tower::service_fn(move |request| {
            let server = Arc::clone(&server);
            async move {
                let (code, body) = server.answer(request).await;
                Response::builder().status(code).body(Body::from(body.to_string().into_bytes()))
            }
        });
        let (cluster, configuration) = (Cluster::through(Client::new(service, "a")), Configuration::default());
        let (caches, feed, due) = Caches::new();
        let operator = Arc::new(Operator {
            lookup: Lookup::new(cluster.clone(), caches, configuration.defaults_from("a")),
            replica: Replica::own(&configuration),
            configuration,
            certificate: Arc::default(),
            inbox: Some(Inbox::new()),
            leadership: Arc::new(Leadership::new(false)),
            metrics: Arc::default(),
        });
        let caches = &operator.lookup.caches;
        let reconciler = async {
            if is_leader { reconcile::run(Arc::clone(&operator), due).await } else { future::pending().await }
        };
        tokio::select! {
            () = Box::pin(feed.run(&cluster, caches)) => unreachable!(),
            () = Box::pin(reconciler) => unreachable!(),
            () = Box::pin(async { caches.filled().await; test(&operator).await }) => {}
        }
    }
}

fn job(name: &str) -> Value {
    json!({"metadata": {"name": name}, "spec": {"runtimeRef": {"name": "torch-distributed"}}})
}

/// Has the cache of TrainJobs, and no other, show what the server has now.
async fn announce_jobs(server: &Server, operator: &Operator) {
    *server.broken.lock() = "trainjobs";
    server.breakage.notify_waiters();
    while operator.lookup.caches.trainjobs_seen.is_current() {
        sleep(Duration::from_millis(1)).await;
    }
    *server.broken.lock() = "";
    sleep(A_WHILE).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_job_gets_the_stored_runtime_although_the_watch_is_silent() {
    let server = Arc::<Server>::default();
    server.put_runtime("old", 1);
    let test = async |operator: &Arc<Operator>| {
        server.put_runtime("new", 2);
        server.put("trainjobs", job("j"), 3);
        announce_jobs(&server, operator).await;
        assert!(server.written("jobsets")[0].to_string().contains(r#""image":"new""#));

        server.objects.lock().retain(|(resource, _), _| resource != "clustertrainingruntimes");
        let wanted = serde_json::from_value(json!({"name": "torch-distributed"})).unwrap();
        assert!(operator.lookup.cached_runtime("a", &wanted).is_some());
        assert_eq!(operator.lookup.runtime("a", &wanted, Duration::from_secs(1)).await.unwrap(), None);
    };
    server.with_operator(true, test).await;
}

#[tokio::test(start_paused = true)]
async fn no_job_is_reconciled_while_a_watch_is_down() {
    for resource in ["pods", "jobsets", "namespaces", "nodes"] {
        let server = Arc::<Server>::default();
        server.put_runtime("i", 1);
        server.put("trainjobs", job("j"), 1);
        let test = async |operator: &Arc<Operator>| {
            sleep(A_WHILE).await;
            *server.broken.lock() = resource;
            server.breakage.notify_waiters();
            sleep(Duration::from_millis(1)).await;
            server.writes.lock().clear();
            operator.lookup.caches.look_at("a", "j");
            sleep(A_WHILE).await;
            assert_eq!(*server.writes.lock(), [], "{resource}");
            *server.broken.lock() = "";
            timeout(2 * A_WHILE, operator.lookup.caches.current()).await.unwrap();
            sleep(A_WHILE).await;
            assert_ne!(*server.writes.lock(), [], "{resource}");
        };
        server.with_operator(true, test).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_job_is_not_failed_for_its_deadline_while_a_silent_watch_hides_its_jobsets_change() {
    let server = Arc::<Server>::default();
    server.put_running_job();
    let test = async |operator: &Arc<Operator>| {
        let has_failed = || json!(server.written("trainjobs")).to_string().contains("DeadlineExceeded");
        let jobset = server.objects.lock()[&("jobsets".into(), "j".into())].clone();
        server.put("jobsets", jobset, 2);
        let mut late = job("j");
        late["metadata"]["creationTimestamp"] = "2000-01-01T00:00:00Z".into();
        late["spec"]["activeDeadlineSeconds"] = 1.into();
        server.put("trainjobs", late, 3);
        announce_jobs(&server, operator).await;
        assert!(!has_failed());
        operator.lookup.caches.catch_up().await;
        sleep(A_WHILE).await;
        assert!(has_failed());
    };
    server.with_operator(true, test).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_leader_has_the_pods_of_a_job_that_it_learnt_of_late() {
    let server = Arc::<Server>::default();
    server.put_running_job();
    server.objects.lock().remove(&("trainjobs".into(), "j".into()));
    let test = async |operator: &Arc<Operator>| {
        let caches = &operator.lookup.caches;
        server.put("trainjobs", job("j"), 1);
        assert!(caches.pods.get("a", "j-node-0-0").is_none());
        caches.catch_up().await;
        assert!(caches.pods.get("a", "j-node-0-0").is_some());
    };
    server.with_operator(false, test).await;
}

#[tokio::test(start_paused = true)]
async fn a_panic_over_one_job_is_told_once_and_stops_no_other() {
    let server = Arc::<Server>::default();
    server.put_runtime("i", 1);
    server.put("trainjobs", job("cursed"), 1);
    let test = async |operator: &Arc<Operator>| {
        sleep(A_WHILE).await;
        server.put("trainjobs", job("j"), 2);
        announce_jobs(&server, operator).await;
        assert_eq!(server.written("jobsets")[0]["metadata"]["name"], "j");
        let events = server.written("events");
        let told = events.iter().filter(|it| it["reason"] == "InternalError").map(|it| &it["involvedObject"]["name"]);
        assert_eq!(told.collect::<Vec<_>>(), ["cursed"]);
    };
    server.with_operator(true, test).await;
}
