//! What a report that cannot be judged does to its job's stall clock.

use std::sync::atomic::Ordering;

use k8s_openapi::ByteString;
use serde_json::json;
use trainyard_api::configuration::Configuration;

use super::*;
use crate::fake_api::FakeApi;

/// A token that nobody signed, which names the job's pod and this UID.
fn forged(pod_uid: &str) -> Delivery {
    let claims =
        json!({"kubernetes.io": {"namespace": "a", "pod": {"name": "j-node-0-0", "uid": pod_uid}}}).to_string();
    let payload = json!(ByteString(claims.into())).as_str().unwrap().replace('=', "");
    let token = format!("header.{payload}.signature");
    Delivery {
        method: Method::POST,
        uri: Uri::default(),
        token: Some(token),
        is_relayed: false,
        body: Ok(Bytes::new()),
    }
}

#[tokio::test(start_paused = true)]
async fn bad_tokens_neither_restart_a_jobs_stall_clock_nor_keep_its_own_from_a_review() {
    let cluster = Arc::<FakeApi>::default();
    cluster.put_running_job();
    let test = async |lookup: &Arc<Lookup>| {
        // The limit goes by the real clock, so it must not fill up again during the test.
        let mut settings = Configuration::default().status_server;
        settings.qps = 0.001;
        let server = Server {
            lookup: Arc::clone(lookup),
            leadership: Arc::new(Leadership::new(false)),
            inbox: Arc::new(Inbox::new()),
            tokens: Tokens::new(&lookup.cluster, &settings).unwrap(),
            relay: Relay::new(Arc::default(), String::new()),
        };
        let inbox = &server.inbox;
        let (before, reviews) = (inbox.open_since("j"), || cluster.written("tokenreviews").len());

        cluster.fails_reviews.store(true, Ordering::Relaxed);
        for _ in 0..50 {
            assert!(progress::accept(&server, "a", "j", &forged("guess")).await.is_err());
            assert!(
                progress::accept(&server, "a", "j", &Delivery { token: Some("garbage".into()), ..forged("") })
                    .await
                    .is_err()
            );
        }
        assert_eq!((reviews(), inbox.open_since("j")), (10, before));

        cluster.fails_reviews.store(false, Ordering::Relaxed);
        for _ in 0..50 {
            assert!(progress::accept(&server, "a", "j", &forged("j-node-0-0")).await.is_err());
        }
        assert_eq!((reviews(), inbox.open_since("j"), inbox.peek("j")), (11, before, None));

        // What may well be the job's own report is lost by no fault of the job's.
        tokio::time::sleep(Duration::from_secs(6)).await;
        cluster.fails_reviews.store(true, Ordering::Relaxed);
        assert!(progress::accept(&server, "a", "j", &forged("j-node-0-0")).await.is_err());
        assert!(inbox.open_since("j") > before);
    };
    cluster.with_caches(test).await;
}
