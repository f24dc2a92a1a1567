//! What the API server, the scheduler, JobSet and the Job controller show of a job that does not start.

use serde_json::{Value, json};
use trainyard_e2e::{
    BUSYBOX, Json, Kind, Lab, OBEY, POD, assert_contains, conditions, core, obedient, patches, with_initializer,
    with_setting,
};

use crate::causes::{assert_is_well, assert_says};
use crate::hangs::stalled;
use crate::job;

fn assert_starts(lab: &Lab, pods: usize) {
    lab.running_pods("j", pods);
    assert_is_well(lab);
}

#[test]
fn pods_that_lack_their_service_account_are_refused_until_it_exists() {
    let lab = Lab::with_pods();
    lab.create(&obedient(2).with("spec.runtimePatches", &patches("{serviceAccountName: trainer}")));
    let job = lab.diagnosed("PodRefused-account");
    assert_says(&job, "Misconfigured", "2 of 2 pods cannot be created: error looking up service account");
    assert_contains(job.text("status.diagnosis.hint"), "create that ServiceAccount");
    lab.kubectl("create serviceaccount trainer");
    assert_starts(&lab, 2);
}

#[test]
fn pods_that_break_a_rule_of_the_namespace_are_refused() {
    let lab = Lab::without_pods();
    let limited = lab.neighbour("{}");
    limited.create(&core("LimitRange", "small", "spec: {limits: [{type: Container, max: {cpu: 1}}]}"));
    limited.create(&obedient(1).with("spec.trainer.resourcesPerNode.limits.cpu", "2"));
    let guarded = lab.neighbour("{labels: {pod-security.kubernetes.io/enforce: baseline}}");
    guarded.submit_with(&guarded.copy_of_runtime("torch").with(&format!("{POD}.hostPID"), "true"), obedient(1));
    assert_says(&limited.diagnosed("PodRefused-limit"), "Misconfigured", "maximum cpu usage per Container is 1");
    assert_says(&guarded.diagnosed("PodRefused-security"), "Misconfigured", "violates PodSecurity \"baseline:latest\"");
}

#[test]
fn a_job_over_its_quota_waits_in_line() {
    let lab = Lab::with_pods();
    lab.create(&core("ResourceQuota", "team", "spec: {hard: {pods: 1}}"));
    lab.wait("the quota to count", || {
        Some(lab.kubectl("get quota team -o jsonpath={.status.used.pods}")).filter(|it| it == "0")
    });
    lab.submit_with(&lab.quick_runtime(), obedient(2));
    let job = lab.diagnosed("QuotaExceeded");
    assert_says(&job, "Pending", "1 of 2 pods cannot be created: exceeded quota: team");
    assert_eq!((conditions(&job), lab.wait_for_event("j", "QuotaExceeded").text("type")), (vec![], "Normal"));
    lab.kubectl("delete quota team");
    assert_starts(&lab, 2);
}

#[test]
fn an_unschedulable_job_quotes_the_scheduler_and_stalls_only_when_its_runtime_asks() {
    let lab = Lab::with_pods();
    let impatient = lab.neighbour("{}");
    let gpus = |count| obedient(count).with("spec.trainer.resourcesPerNode.limits", "{nvidia.com/gpu: 1}");
    lab.submit_with(&lab.quick_runtime(), gpus(2));
    impatient.submit_with(&with_setting(impatient.quick_runtime(), "startup-timeout", "1s"), gpus(1));
    impatient.wait_for(Kind::TrainJob, "j", "status.conditions.0.reason", "Unschedulable");
    assert_eq!(conditions(&impatient.wait_for_state("j", "Stalled")), ["Stalled=True/Unschedulable"]);
    let job = lab.diagnosed("Unschedulable");
    assert_eq!((job.text("status.state"), conditions(&job)), ("Pending", vec![]));
    assert_says(&job, "Pending", "2 of 2 pods cannot be scheduled: 0/3 nodes are available: ");
    assert_says(&job, "Pending", "3 Insufficient nvidia.com/gpu");

    impatient.set(Kind::TrainJob, "j", "spec.suspend", "true");
    let suspended = impatient.wait_for_state("j", "Suspended");
    assert_eq!(
        (conditions(&suspended), suspended.at("status.diagnosis")),
        (vec!["Suspended=True/Suspended".into()], &Value::Null)
    );
}

#[test]
fn a_claim_is_first_missing_and_then_unbound() {
    let lab = Lab::with_pods();
    let volume = "{volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], \
        containers: [{name: node, volumeMounts: [{name: data, mountPath: /data}]}]}";
    lab.submit_with(&lab.quick_runtime(), obedient(1).with("spec.runtimePatches", &patches(volume)));
    assert_says(&lab.diagnosed("ClaimNotFound"), "Misconfigured", "persistentvolumeclaim \"data\" not found");
    lab.create(&core(
        "PersistentVolumeClaim",
        "data",
        "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}",
    ));
    let job = lab.diagnosed("VolumeNotReady-unbound");
    assert_says(&job, "Pending", "unbound immediate PersistentVolumeClaims");
    assert_eq!(conditions(&job), [""; 0]);
}

#[test]
fn gated_pods_wait_in_line_until_they_are_placed() {
    let lab = Lab::with_pods();
    let gated = obedient(1).with("spec.runtimePatches", &patches("{schedulingGates: [{name: example.com/turn}]}"));
    lab.submit_with(&lab.quick_runtime(), gated);
    let job = lab.diagnosed("SchedulingGated");
    assert_says(&job, "Pending", "example.com/turn");
    lab.set(Kind::Pod, job.text("status.diagnosis.pods.0"), "spec.schedulingGates", "null");
    assert_starts(&lab, 1);
}

#[test]
fn a_scheduler_that_never_answers_stalls_the_job_until_its_pod_is_placed() {
    let lab = Lab::with_pods();
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.schedulerName"), "absent");
    lab.submit_with(&runtime, with_setting(obedient(1), "startup-timeout", "1s"));
    let job = stalled(&lab, "SchedulerNotResponding");
    assert_says(&job, "Stalled", "had no answer from scheduler \"absent\"");
    lab.create(&core("Binding", job.text("status.diagnosis.pods.0"), "target: {name: node0}"));
    assert_starts(&lab, 1);
}

#[test]
fn a_jobset_controller_that_stops_answering_stalls_the_job() {
    let lab = Lab::alone_with_pods();
    lab.create(&with_setting(obedient(1), "startup-timeout", "1s"));
    assert_starts(&lab, 1);
    let stopped = lab.stop("jobset");
    lab.finish(&lab.pods("j", ""));
    lab.wait_for_state("j", "Stalled");
    assert_says(&lab.diagnosed("JobSetNotResponding"), "Stalled", "has not noticed the end of a Job of \"node\"");
    drop(stopped);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.diagnosis"), &Value::Null);
}

#[test]
fn someone_elses_service_keeps_a_job_from_taking_nodes_unless_its_ranks_need_no_names() {
    let lab = Lab::with_pods();
    let lone = lab.neighbour("{}");
    for lab in [&lab, &lone] {
        lab.create(&core("Service", "j", "spec: {selector: {app: inference}, ports: [{port: 80}]}"));
        lab.wait_for_the_operator();
    }
    lone.create(&obedient(1));
    assert_starts(&lone, 1);

    lab.create(&obedient(2));
    assert_says(&lab.diagnosed("NameConflict-service"), "Misconfigured", "Service \"j\" exists");
    assert_eq!(lab.find(Kind::JobSet, "j"), None);
    lab.delete(Kind::Service, "j");
    assert_starts(&lab, 2);
}

#[test]
fn a_second_job_on_a_fixed_subdomain_waits_for_the_first_to_go() {
    let lab = Lab::with_pods();
    let runtime = lab.copy_of_runtime("torch").with("spec.template.spec.network.subdomain", "ring");
    lab.submit_with(&runtime, job().with("metadata.name", "first"));
    lab.wait_until_running("first", 2);
    lab.create(&job().with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    assert_contains(lab.wait_for_reason("j", "NameConflict").text("status.diagnosis.hint"), "network.subdomain");
    lab.delete(Kind::TrainJob, "first");
    assert_starts(&lab, 2);
}

#[test]
fn a_running_job_sees_its_service_turn_to_other_pods_and_back_whatever_its_name_and_owner() {
    let first = Lab::with_pods();
    for (lab, name) in [(&first, "j"), (&first.neighbour("{}"), "ring")] {
        lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.network.subdomain", name), obedient(2));
        assert_starts(lab, 2);
        let select = |metadata: &Value, app: Option<&str>| {
            let patch = json!({"metadata": metadata, "spec": {"selector": {"app": app}}});
            lab.kubectl(&format!("patch service {name} --type=merge --patch={patch}"));
        };
        for metadata in [json!({}), json!({"ownerReferences": null})] {
            lab.wait_for_the_operator();
            select(&metadata, Some("inference"));
            let job = lab.wait_for_reason("j", "NameConflict");
            assert_contains(job.text("status.diagnosis.message"), &format!("Service {name:?}"));
            select(&metadata, None);
            assert_is_well(lab);
        }
    }
}

#[test]
fn a_node_that_cannot_set_up_a_pod_says_so() {
    let lab = Lab::with_pods();
    let setting = "[{name: net.ipv4.ip_local_port_range, value: none}]";
    lab.submit_with(&lab.quick_runtime().with(&format!("{POD}.securityContext.sysctls"), setting), obedient(1));
    assert_says(&lab.diagnosed("ContainerNotCreated"), "Pending", "sandbox");
}

/// The neighbour's stall shows that the same timeout and every patience have passed.
#[test]
fn a_slow_init_container_a_long_download_and_a_queue_raise_no_alarm() {
    let impatient = || with_setting(obedient(1), "startup-timeout", "1s");
    let preparing = Lab::with_pods();
    let [downloading, queued, stuck] = [(); 3].map(|()| preparing.neighbour("{}"));
    let init = json!([{"name": "prepare", "image": BUSYBOX, "command": ["sh", "-c", OBEY]}]).to_string();
    preparing.submit_with(&preparing.quick_runtime().with(&format!("{POD}.initContainers"), &init), impatient());
    preparing.wait("the init container", || {
        preparing.pods("j", "").pop().filter(|pod| pod.at("status.initContainerStatuses.0.state.running").is_object())
    });
    downloading.submit_with(&with_initializer(downloading.quick_runtime()), impatient());
    downloading.wait_for_state("j", "Initializing");
    queued.create(&impatient().with("spec.suspend", "true"));
    stuck.submit_with(&stuck.quick_runtime().with(&format!("{POD}.schedulerName"), "absent"), impatient());
    stuck.wait_for(Kind::TrainJob, "j", "status.conditions.0.reason", "SchedulerNotResponding");

    for (lab, state) in [(&preparing, "Pending"), (&downloading, "Initializing"), (&queued, "Suspended")] {
        let job = lab.after_another_reconcile("j");
        assert_eq!((job.text("status.state"), job.at("status.diagnosis")), (state, &Value::Null));
        // On a loaded machine, JobSet can really be that slow.
        let alarms = "involvedObject.kind=TrainJob,reason!=JobSetNotResponding,reason!=Stalled";
        assert_eq!(lab.kubectl(&format!("get events --field-selector={alarms} -o name")), "");
    }
}
