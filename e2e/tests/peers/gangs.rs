//! `PodGroups` on an API server with their real CRDs. The ordinary scheduler places the pods, and reads no group.

use serde_json::{Value, json};
use trainyard_e2e::{BUSYBOX, Json, Kind, Lab, OBEY, POD, conditions, obedient, older_file, parse, with_initializer};

use crate::job;

const JOBS: &str = "spec.template.spec.replicatedJobs";

/// Each of its pods runs until it is told to exit.
pub fn ganged(mut runtime: Value, policy: &str, scheduler: &str) -> Value {
    for index in 0..runtime.items(JOBS).len() {
        let pod = format!("{JOBS}.{index}.template.spec.template.spec");
        runtime = runtime
            .with(&format!("{pod}.schedulerName"), scheduler)
            .with(&format!("{pod}.containers.0.image"), BUSYBOX)
            .with(&format!("{pod}.containers.0.command"), &json!(["sh", "-c", OBEY]).to_string())
            .with(&format!("{pod}.containers.0.readinessProbe"), "null");
    }
    runtime.with(&format!("spec.podGroupPolicy.{policy}"), "{}")
}

pub fn sized(nodes: usize, cpu: &str) -> Value {
    obedient(nodes).with("spec.trainer.resourcesPerNode.limits.cpu", cpu)
}

/// Waits until this many of the job's pods run, and has them succeed.
pub fn finish(lab: &Lab, count: usize) {
    lab.running_pods("j", count).iter().for_each(|pod| lab.tell(pod, "exit 0"));
}

/// Waits for the launcher beside two workers, and has it succeed.
pub fn finish_launcher(lab: &Lab) {
    lab.tell(&lab.running_pods("j", 3)[0], "exit 0");
    lab.wait_for_state("j", "Complete");
}

pub fn remove_job(lab: &Lab) {
    lab.delete(Kind::TrainJob, "j");
    lab.wait("its pods to go", || lab.pods("j", "").is_empty().then_some(()));
}

fn group_of(pod: &Value) -> &str {
    let label = pod["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"].as_str();
    label.or(pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"].as_str()).unwrap()
}

/// Waits for the pods of a replicated job, which a gang scheduler would place only if enough of their group exist.
fn assert_gang_is_whole(lab: &Lab, kind: Kind, job: &str, count: usize) {
    let pods = lab.wait_for_pods("j", &format!("jobset.sigs.k8s.io/replicatedjob-name={job}"), "Running", count);
    assert!(lab.get(kind, group_of(&pods[0])).at("spec.minMember").as_u64().unwrap() <= count as u64);
}

fn sizes(lab: &Lab, kind: Kind) -> Value {
    lab.list(kind, "").iter().map(|it| (it.text("metadata.name"), it.at("spec.minMember").clone())).collect()
}

/// From before the CRD is installed. Volcano's groups exist only while the job may run.
fn exercise(policy: &'static str, kind: Kind, is_kept: bool) {
    let lab = Lab::alone_with_pods();
    let runtime = ganged(with_initializer(lab.copy_of_runtime("torch")), policy, "default-scheduler");
    lab.submit_with(&runtime, sized(2, "500m").with("spec.suspend", "true"));
    let waiting = lab.diagnosed(&format!("GangSchedulerNotInstalled-{policy}"));
    assert!(conditions(&waiting).contains(&"Misconfigured=True/GangSchedulerNotInstalled".into()));
    assert_eq!(lab.find(Kind::JobSet, "j"), None);

    let _crds = lab.install_gang_crds(policy);
    lab.wait_for_state("j", "Suspended");
    let both = parse("{j: 2, j.dataset-initializer: 1}");
    let idle = if is_kept { both.clone() } else { json!({}) };
    let wait_until_idle = || lab.wait("the groups of an idle job", || (sizes(&lab, kind) == idle).then_some(()));
    wait_until_idle();
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_gang_is_whole(&lab, kind, "dataset-initializer", 1);
    finish(&lab, 1);
    assert_gang_is_whole(&lab, kind, "node", 2);
    lab.wait_for_state("j", "Running");
    assert_eq!((sizes(&lab, kind), lab.get(kind, "j").text("spec.minResources.cpu")), (both, "1"));

    let group = lab.get(kind, "j");
    lab.delete(kind, "j");
    lab.wait("a new group", || lab.find(kind, "j").filter(|it| it.at("metadata.uid") != group.at("metadata.uid")));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the trainer to stop", || (lab.pods("j", "").len() == 1).then_some(()));
    wait_until_idle();
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_gang_is_whole(&lab, kind, "node", 2);
    finish(&lab, 2);
    lab.wait_for_state("j", "Complete");
    wait_until_idle();
    remove_job(&lab);

    let lab = lab.neighbour("{}");
    lab.submit_with(&ganged(lab.copy_of_runtime("deepspeed"), policy, "default-scheduler"), sized(3, "'1'"));
    assert_gang_is_whole(&lab, kind, "node", 2);
    assert_eq!((sizes(&lab, kind), lab.get(kind, "j").text("spec.minResources.cpu")), (json!({"j": 2}), "3"));
    finish_launcher(&lab);
    remove_job(&lab);
}

#[test]
fn under_coscheduling_a_job_waits_for_the_crd_and_no_group_waits_for_a_later_pod() {
    exercise("coscheduling", Kind::CoschedulingGroup, true);
}

#[test]
fn under_volcano_it_is_the_same_and_a_suspended_or_finished_job_holds_no_group() {
    exercise("volcano", Kind::VolcanoGroup, false);
}

#[test]
fn volcano_gets_the_queue_the_priority_and_the_topology_and_someone_elses_group_is_left_alone() {
    let lab = Lab::alone();
    let _crds = lab.install_gang_crds("volcano");
    let runtime = ganged(lab.copy_of_runtime("torch"), "volcano", "volcano")
        .with("spec.podGroupPolicy.volcano.networkTopology", "{mode: soft}")
        .with("spec.template.metadata.annotations", "scheduling.volcano.sh/queue-name: team")
        .with(&format!("{POD}.priorityClassName"), &lab.namespace);
    let refusal = lab.try_submit_with(&runtime, job("j")).unwrap_err();
    assert!(refusal.contains("there is no PriorityClass"), "{refusal}");
    lab.kubectl(&format!("create priorityclass {} --value=5", lab.namespace));

    let foreign = lab.create(&parse(
        "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: j}, spec: {minMember: 9}}",
    ));
    lab.create(&job("j").with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    lab.wait_for_reason("j", "NameConflict");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait_for_state("j", "Suspended");
    lab.after_another_reconcile("j");
    assert_eq!(lab.get(Kind::VolcanoGroup, "j").at("metadata.uid"), foreign.at("metadata.uid"));

    lab.delete(Kind::VolcanoGroup, "j");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    let group = lab.wait_for(Kind::VolcanoGroup, "j", "spec.minMember", "2");
    assert_eq!([group.text("spec.queue"), group.text("spec.priorityClassName")], ["team", &lab.namespace]);
    assert_eq!(*group.at("spec.networkTopology"), parse("{mode: soft, highestTierAllowed: 1}"));
    lab.kubectl(&format!("delete priorityclass {}", lab.namespace));
}

#[test]
fn a_job_whose_jobset_is_refused_holds_no_share_of_volcanos_queue() {
    let lab = Lab::alone();
    let _crds = lab.install_gang_crds("volcano");
    let refusal = lab.refuse("CREATE", "jobsets");
    lab.submit_with(&ganged(lab.copy_of_runtime("torch"), "volcano", "volcano"), job("j"));
    lab.wait_for_reason("j", "JobSetRefused");
    assert_eq!(sizes(&lab, Kind::VolcanoGroup), json!({}));
    drop(refusal);
    lab.wait_for_pending_pods("j", 2);
    assert_eq!(sizes(&lab, Kind::VolcanoGroup), json!({"j": 2}));
}

/// The Volcano queue and the priority class of `pytorchjob-gang.yaml`.
fn provide_queue(lab: &Lab) {
    let objects = "{apiVersion: v1, kind: List, items: [
        {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch-low}, value: 0},
        {apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: research}, spec: {weight: 1}}]}";
    send(lab, "apply", &parse(objects));
}

fn send(lab: &Lab, verb: &str, object: &Value) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, object.to_string()).unwrap();
    lab.kubectl(&format!("{verb} -f {}", file.path().display()));
}

/// `place` stands for what happens between the pods' creation and their start.
pub fn a_converted_job_trains_in_its_queue(lab: &Lab, place: impl FnOnce()) {
    provide_queue(lab);
    lab.provide_code();
    lab.create_converted(&older_file("pytorchjob-gang"));
    let group = lab.wait("the PodGroup", || lab.find(Kind::VolcanoGroup, "j"));
    let fields = ["minMember", "queue", "priorityClassName"].map(|name| group["spec"][name].clone());
    assert_eq!(json!(fields), json!([2, "research", "batch-low"]));
    place();
    let pods = lab.wait_until_met(2, "rank-0 rank-1");
    assert!(pods.iter().all(|pod| group_of(pod) == "j" && pod.text("spec.schedulerName") == "volcano"));
    remove_job(lab);
}

#[test]
fn a_converted_job_waits_for_its_own_scheduler() {
    let lab = Lab::alone_with_pods();
    let _crds = lab.install_gang_crds("volcano");
    a_converted_job_trains_in_its_queue(&lab, || {
        for pod in lab.wait_for_pending_pods("j", 2) {
            let binding = parse("{apiVersion: v1, kind: Binding, target: {kind: Node, name: node1}}");
            send(&lab, "create", &binding.with("metadata.name", pod.text("metadata.name")));
        }
    });
}
