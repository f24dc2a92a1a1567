//! The caches and the reconciler against a fake API server.

use std::future;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::time::{sleep, timeout};

use super::{Context, run_trainjob_controller};
use crate::cache::Lookup;
use crate::fake_api::{FakeApi, job};
use crate::reports::Inbox;

/// The clock is paused, so this much passes as soon as there is nothing else to do.
const A_WHILE: Duration = Duration::from_secs(20);

/// Runs a test beside a reconciler.
async fn with_reconciler(server: &Arc<FakeApi>, test: impl AsyncFnOnce(&Arc<Lookup>)) {
    let beside = async |lookup: &Arc<Lookup>| {
        let context = Context::new(Arc::clone(lookup), Arc::default(), Arc::new(Inbox::new()), Arc::default());
        tokio::select! {
            () = run_trainjob_controller(context, 4, future::pending()) => unreachable!(),
            () = Box::pin(test(lookup)) => {}
        }
    };
    server.with_caches(beside).await;
}

/// Makes the cache of TrainJobs, and no other, show what the server has now.
async fn announce_jobs(server: &FakeApi, lookup: &Lookup) {
    *server.broken.lock() = "trainjobs";
    server.breakage.notify_waiters();
    while lookup.caches.trainjobs.sync.is_current() {
        sleep(Duration::from_millis(1)).await;
    }
    *server.broken.lock() = "";
    sleep(A_WHILE).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_job_gets_the_stored_runtime_although_the_watch_is_silent() {
    let server = Arc::<FakeApi>::default();
    server.put_runtime("old", 1);
    let test = async |lookup: &Arc<Lookup>| {
        server.put_runtime("new", 2);
        server.put("trainjobs", job("j"), 3);
        announce_jobs(&server, lookup).await;
        assert!(server.written("jobsets")[0].to_string().contains(r#""image":"new""#));

        server.objects.lock().retain(|(resource, _), _| resource != "clustertrainingruntimes");
        let wanted = serde_json::from_value(json!({"name": "torch-distributed"})).unwrap();
        assert!(lookup.cached_runtime("a", &wanted).is_some());
        assert_eq!(lookup.runtime("a", &wanted, Duration::from_secs(1)).await.unwrap(), None);
    };
    with_reconciler(&server, test).await;
}

#[tokio::test(start_paused = true)]
async fn no_job_is_reconciled_while_a_watch_is_down() {
    for resource in ["pods", "jobsets", "namespaces", "nodes"] {
        let server = Arc::<FakeApi>::default();
        server.put_runtime("i", 1);
        server.put("trainjobs", job("j"), 1);
        let test = async |lookup: &Arc<Lookup>| {
            sleep(A_WHILE).await;
            *server.broken.lock() = resource;
            server.breakage.notify_waiters();
            sleep(Duration::from_millis(1)).await;
            server.writes.lock().clear();
            lookup.caches.enqueue("a", "j");
            sleep(A_WHILE).await;
            assert_eq!(*server.writes.lock(), [], "{resource}");
            *server.broken.lock() = "";
            timeout(2 * A_WHILE, lookup.caches.current()).await.unwrap();
            sleep(A_WHILE).await;
            assert_ne!(*server.writes.lock(), [], "{resource}");
        };
        with_reconciler(&server, test).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_job_is_not_failed_for_its_deadline_while_a_silent_watch_hides_its_jobsets_change() {
    let server = Arc::<FakeApi>::default();
    server.put_running_job();
    let test = async |lookup: &Arc<Lookup>| {
        let has_failed = || json!(server.written("trainjobs")).to_string().contains("DeadlineExceeded");
        let jobset = server.objects.lock()[&("jobsets".into(), "j".into())].clone();
        server.put("jobsets", jobset, 2);
        let mut late = job("j");
        late["metadata"]["creationTimestamp"] = "2000-01-01T00:00:00Z".into();
        late["spec"]["activeDeadlineSeconds"] = 1.into();
        server.put("trainjobs", late, 3);
        announce_jobs(&server, lookup).await;
        assert!(!has_failed());
        lookup.caches.catch_up().await;
        sleep(A_WHILE).await;
        assert!(has_failed());
    };
    with_reconciler(&server, test).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_leader_has_the_pods_of_a_job_that_it_learnt_of_late() {
    let server = Arc::<FakeApi>::default();
    server.put_running_job();
    server.objects.lock().remove(&("trainjobs".into(), "j".into()));
    let test = async |lookup: &Arc<Lookup>| {
        let caches = &lookup.caches;
        server.put("trainjobs", job("j"), 1);
        assert!(caches.pods.get("a", "j-node-0-0").is_none());
        caches.catch_up().await;
        assert!(caches.pods.get("a", "j-node-0-0").is_some());
    };
    server.with_caches(test).await;
}

#[tokio::test(start_paused = true)]
async fn a_panic_over_one_job_is_told_once_and_stops_no_other() {
    let server = Arc::<FakeApi>::default();
    server.put_runtime("i", 1);
    server.put("trainjobs", job("cursed"), 1);
    let test = async |lookup: &Arc<Lookup>| {
        sleep(A_WHILE).await;
        server.put("trainjobs", job("j"), 2);
        announce_jobs(&server, lookup).await;
        assert_eq!(server.written("jobsets")[0]["metadata"]["name"], "j");
        let events = server.written("events");
        let told = events.iter().filter(|it| it["reason"] == "InternalError").map(|it| &it["involvedObject"]["name"]);
        assert_eq!(told.collect::<Vec<_>>(), ["cursed"]);
    };
    with_reconciler(&server, test).await;
}

#[tokio::test(start_paused = true)]
async fn a_script_that_is_too_long_to_cache_is_read_for_the_jobset() {
    let (server, script) = (Arc::<FakeApi>::default(), "x".repeat(20_000));
    server.put_runtime("i", 1);
    let mut long = job("j");
    long["spec"]["trainer"] = json!({"command": ["bash", "-c", script]});
    server.put("trainjobs", long, 1);
    let test = async |lookup: &Arc<Lookup>| {
        sleep(A_WHILE).await;
        assert!(lookup.caches.trainjobs.get("a", "j").unwrap().spec.is_none());
        assert!(server.written("jobsets")[0].to_string().contains(&script));
    };
    with_reconciler(&server, test).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_leader_starts_with_the_new_jobs() {
    let server = Arc::<FakeApi>::default();
    for name in ["a", "b", "new", "z"] {
        let mut job = job(name);
        if name != "new" {
            job["status"] = json!({"state": "Suspended"});
        }
        server.put("trainjobs", job, 1);
    }
    let test = async |lookup: &Arc<Lookup>| {
        assert_eq!(&*lookup.caches.new_queue().next().await.unwrap().name, "new");
    };
    server.with_caches(test).await;
}

#[tokio::test(start_paused = true)]
async fn jobs_with_long_scripts_take_turns_and_keep_no_other_job_waiting() {
    let server = Arc::<FakeApi>::default();
    server.put_runtime("i", 1);
    let mut long = job("long");
    long["spec"]["trainer"] = json!({"command": ["bash", "-c", "x".repeat(20_000)]});
    server.put("trainjobs", long, 1);
    server.put("trainjobs", job("short"), 1);
    let made = || json!(server.written("jobsets").iter().map(|it| &it["metadata"]["name"]).collect::<Vec<_>>());
    let test = async |lookup: &Arc<Lookup>| {
        let context = Context::new(Arc::clone(lookup), Arc::default(), Arc::new(Inbox::new()), Arc::default());
        context.large_jobs.forget_permits(usize::MAX);
        run_trainjob_controller(context, 1, sleep(A_WHILE)).await;
        assert_eq!(made(), json!(["short"]));
    };
    server.with_caches(test).await;
}
