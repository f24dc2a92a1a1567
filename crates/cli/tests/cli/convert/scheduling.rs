//! `elasticPolicy` and `schedulingPolicy`.

use serde_json::{Value, json};

use super::{V1Job, assert_refused, converted, file, with};

const CONTAINER: &str = "spec.pytorchReplicaSpecs.Worker.template.spec.containers.0";

fn elastic(path: &str, yaml: &str) -> [Value; 1] {
    [with(file("pytorchjob-elastic").remove(0), path, yaml)]
}

fn running(line: &str) -> [Value; 1] {
    elastic(&format!("{CONTAINER}.command.2"), line)
}

#[test]
fn the_bounds_and_the_restarts_become_settings() {
    let new = converted(&file("pytorchjob-elastic"));
    assert_eq!(["min-nodes", "max-restarts"].map(|name| new.setting(name)), [Some("2"), Some("10")]);
    assert_eq!((new.objects.len(), new.seen(0, 0, "PET_NNODES PET_RDZV_BACKEND")), (1, "3 unset".into()));
    assert_eq!(converted(&elastic("spec.elasticPolicy.minReplicas", "3")).setting("min-nodes"), None);
    assert_eq!(converted(&elastic("spec.elasticPolicy.maxReplicas", "64")).seen(0, 0, "PET_NNODES"), "3");
    assert_refused(&elastic("spec.elasticPolicy", "{minReplicas: 4, maxReplicas: 8}"), "trains on 4 to 8");
    V1Job::torch()
        .with("spec.elasticPolicy", "{minReplicas: 2, maxReplicas: 3}")
        .group("Worker", "template.spec.containers.0.image", "other")
        .assert_refused("all pods of an elastic job are alike");
}

#[test]
fn the_commands_own_flags_count() {
    assert_eq!(converted(&running("torchrun --nnodes=3 a.py")).setting("min-nodes"), None);
    assert_eq!(converted(&running("torchrun --nnodes 1:3 a.py")).setting("min-nodes"), Some("1"));
    let command = |old: &[Value]| converted(old).objects[0]["spec"]["trainer"]["command"].clone();
    assert_eq!(command(&running("torchrun --nnodes=1:64 a.py"))[2], "torchrun --nnodes=1:3 a.py");
    let words = elastic(&format!("{CONTAINER}.command"), "[torchrun, --nnodes, '2:4', a.py, '2:4']");
    assert_eq!(command(&words), json!(["torchrun", "--nnodes", "2:3", "a.py", "2:4"]));
    let [filled] = running("torchrun --nnodes=${MIN:-1}:$MAX a.py");
    assert_refused(std::slice::from_ref(&filled), "remove that flag");
    let filled = with(filled, &format!("{CONTAINER}.env"), "[{name: MAX, value: '4'}]");
    assert_eq!(command(&[filled])[2], "torchrun --nnodes=1:3 a.py");
    assert_eq!(converted(&running("torchrun --nnodes=$PET_NNODES a.py")).setting("min-nodes"), Some("2"));
    assert_eq!(converted(&running("torchrun --max-restarts=$PET_MAX_RESTARTS a")).seen(0, 0, "PET_MAX_RESTARTS"), "10");
    let own = converted(&running("torchrun --rdzv-backend=c10d a.py"));
    assert_eq!(own.seen(0, 1, "PET_RDZV_ENDPOINT"), "old-node-0-0:23456");
    let [own] = running("torchrun --rdzv-backend=c10d a.py");
    let own = converted(&[with(own, "spec.elasticPolicy.rdzvHost", "j-worker-1")]);
    assert_eq!(own.seen(0, 1, "PET_RDZV_ENDPOINT"), "j-node-0-1:23456");
}

#[test]
fn a_metric_is_refused_only_if_it_could_have_changed_the_size() {
    let metric = |name| {
        let metrics = format!("[{{type: Resource, resource: {{name: {name}, target: {{type: Utilization}}}}}}]");
        elastic("spec.elasticPolicy.metrics", &metrics)
    };
    assert_refused(&metric("cpu"), "spec.elasticPolicy.metrics: a TrainJob grows when there is room");
    assert!(converted(&metric("memory")).noted_fields().contains(&"spec.elasticPolicy.metrics"));
}

fn ganged(policy: &str) -> V1Job {
    V1Job::torch().with("spec.runPolicy.schedulingPolicy", policy)
}

#[test]
fn a_gang_keeps_its_scheduler_its_queue_and_its_priority() {
    let outcome = |old: V1Job| {
        let new = old.converted();
        let group = [
            "/apiVersion",
            "/spec/minMember",
            "/spec/queue",
            "/spec/priorityClassName",
            "/spec/scheduleTimeoutSeconds",
        ];
        json!([new.pod(0)["schedulerName"], group.map(|field| new.owned("PodGroup", field))])
    };
    let volcano = "scheduling.volcano.sh/v1beta1";
    assert_eq!(outcome(ganged("{queue: a, priorityClass: low}")), json!(["volcano", [volcano, 3, "a", "low", null]]));
    let annotated = V1Job::torch()
        .pods("schedulerName", "volcano")
        .with("metadata.annotations", "scheduling.volcano.sh/queue-name: b");
    assert_eq!(outcome(annotated), json!(["volcano", [volcano, 3, "b", null, null]]));
    let plugin = ganged("{minAvailable: 3, queue: unread, scheduleTimeoutSeconds: 9}").pods("schedulerName", "plugins");
    assert_eq!(outcome(plugin), json!(["plugins", ["scheduling.x-k8s.io/v1alpha1", 3, null, null, 9]]));
    let apart = ganged("{queue: a}").group("Worker", "template.spec.containers.0.image", "other");
    assert_eq!(outcome(apart)[1][1], 3);
    let mpi = converted(&[with(file("mpijob").remove(0), "spec.runPolicy.schedulingPolicy", "{queue: a}")]);
    assert_eq!(json!([mpi.owned("PodGroup", "/spec/queue"), mpi.pod(1)["schedulerName"]]), json!(["a", "volcano"]));
}

#[test]
fn a_gang_that_cannot_be_made_as_it_was_is_refused() {
    ganged("{minAvailable: 3}").assert_refused("set schedulerName");
    ganged("{queue: a}").pods("schedulerName", "kai-scheduler").assert_refused("cannot carry over to kai-scheduler");
    ganged("{queue: a, priorityClass: low}").pods("priorityClassName", "high").assert_refused("make the two equal");
    ganged("{queue: a}").with("metadata.annotations", "volcano.sh/preemptable: 'true'").assert_refused("the PodGroup");
    assert_refused(&elastic("spec.runPolicy.schedulingPolicy", "{queue: a, minAvailable: 3}"), "its minReplicas, 2");
    let queued =
        ganged("{minAvailable: 3, priorityClass: low}").with("metadata.labels", "kueue.x-k8s.io/queue-name: a");
    assert_eq!(queued.converted().pod(0)["priorityClassName"], "low");
}
