//! What the metrics say of a job.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Pod;
use serde_json::{from_value, json};
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::observed::PodFacts;
use trainyard_lifecycle::{Evidence, held_accelerators, time_to_running};

use crate::scene::at;

#[test]
fn only_the_first_running_after_a_start_or_a_resume_is_timed() {
    let resumed = json!([{"type": "Suspended", "status": "False", "reason": "Resumed", "message": "", "lastTransitionTime": at(70)}]);
    let stalled = |reason| json!({"state": "Stalled", "diagnosis": {"reason": reason, "message": "", "hint": "", "since": at(0)}});
    for (old, seconds) in [
        (json!({"state": "Pending"}), Some(90)),
        (stalled("ImagePullFailing"), Some(90)),
        (json!({"state": "Pending", "restarts": 2, "conditions": resumed, "lastResumeTime": at(70)}), Some(30)),
        (stalled("NoProgress"), None),
        (json!({"state": "Running"}), None),
        (json!({"state": "Restarting"}), None),
        (json!({"state": "Pending", "restarts": 1}), None),
        (json!({}), None),
    ] {
        let new = json!({"state": "Running", "startTime": at(10), "lastResumeTime": old["lastResumeTime"]});
        let [before, after]: [TrainJobStatus; 2] = [old.clone(), new].map(|it| from_value(it).unwrap());
        assert_eq!(time_to_running(&before, &after, at(100).0).map(|it| it.as_secs()), seconds, "{old}");
    }
}

#[test]
fn a_pod_holds_its_accelerators_from_when_it_has_a_node_until_it_ends_or_is_gone() {
    let container = |limits| json!({"resources": {"limits": limits}});
    let pod = |node: &str, phase: &str| {
        let containers =
            [container(json!({"nvidia.com/gpu": "2", "cpu": "8"})), container(json!({"amd.com/gpu": "1"}))];
        let spec = json!({"nodeName": node, "containers": containers, "initContainers": [containers[0]]});
        let metadata = json!({"deletionTimestamp": at(5)});
        PodFacts::from(
            from_value::<Pod>(json!({"metadata": metadata, "spec": spec, "status": {"phase": phase}})).unwrap(),
        )
    };
    let gone = pod("n", "Running").into_deleted(at(9).0).unwrap();
    let held = [pod("n", "Pending"), pod("n", "Running"), pod("", "Pending"), pod("n", "Failed"), gone].map(|pod| {
        let mut evidence = Evidence::default();
        evidence.pods.push(Arc::new(pod));
        held_accelerators(&evidence)
    });
    assert_eq!(held, [3, 3, 0, 0, 0]);
}
