//! Jobs in the queues of the real Kueue.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_e2e::{
    Json, Kind, Lab, Peer, Phase, conditions, example, grid_of, obedient, parse, patches, resuming_job, time_in,
    with_initializer, with_setting,
};

use crate::job;

/// Each has a label and a taint of its own name, so that a leftover of the other would show.
const FLAVORS: [&str; 2] = ["spot", "reserved"];

/// Kueue, until this is dropped.
struct Kueue<'a> {
    lab: &'a Lab,
    _peer: Peer,
}

impl<'a> Kueue<'a> {
    fn start(lab: &'a Lab) -> Self {
        Self { lab, _peer: lab.start_kueue() }
    }
}

impl Drop for Kueue<'_> {
    /// The next test may remove the operator, which would leave its finalizer on the shipped runtimes.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.lab.kubectl("delete trainjobs --all");
            let is_free = |runtime: &Value| runtime.at("metadata.finalizers").is_null();
            let are_free = || self.lab.list(Kind::ClusterTrainingRuntime, "").iter().all(is_free).then_some(());
            self.lab.wait("the runtimes to be released", are_free);
        }
    }
}

fn of_kueue(kind: &str, name: &str) -> Value {
    json!({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": name}})
}

/// The `LocalQueue` `team`, with room for one job on the first flavor and none on the second.
fn make_queue(lab: &Lab) {
    let name = &lab.namespace;
    for flavor in FLAVORS {
        let spec = format!("{{nodeLabels: {{{flavor}: 'true'}}, tolerations: [{{key: {flavor}, operator: Exists}}]}}");
        lab.create(&of_kueue("ResourceFlavor", &format!("{name}-{flavor}")).with("spec", &spec));
    }
    let spec = "{namespaceSelector: {}, preemption: {withinClusterQueue: LowerPriority}}";
    lab.create(&of_kueue("ClusterQueue", name).with("spec", spec).with("spec.resourceGroups", &quotas(lab, [2, 0])));
    lab.create(&of_kueue("LocalQueue", "team").with("spec.clusterQueue", name));
    lab.create(&of_kueue("WorkloadPriorityClass", name).with("value", "100"));
}

fn quotas(lab: &Lab, cpus: [u32; 2]) -> String {
    let quota = |(flavor, cpus)| {
        let resources = json!([{"name": "cpu", "nominalQuota": cpus}, {"name": "memory", "nominalQuota": "8Gi"}]);
        json!({"name": format!("{}-{flavor}", lab.namespace), "resources": resources})
    };
    let flavors = FLAVORS.into_iter().zip(cpus).map(quota).collect::<Vec<_>>();
    json!([{"coveredResources": ["cpu", "memory"], "flavors": flavors}]).to_string()
}

/// Waits until so many CPUs of each flavor are taken.
fn wait_for_usage(lab: &Lab, cpus: [&str; 2]) {
    lab.wait(&format!("the usage {cpus:?}"), || {
        let queue = lab.get(Kind::ClusterQueue, &lab.namespace);
        let used = |flavor: &str| {
            let usage = queue.items("status.flavorsReservation").iter().find(|it| it.text("name").ends_with(flavor))?;
            Some(usage.items("resources").iter().find(|it| it["name"] == "cpu")?.text("total"))
        };
        (FLAVORS.map(used) == cpus.map(Some)).then_some(())
    });
}

fn queued(name: &str) -> Value {
    job(name)
        .with("metadata.labels", "kueue.x-k8s.io/queue-name: team")
        .with("metadata.annotations", "trainyard.dev/startup-timeout: 1s")
        .with("spec.trainer.resourcesPerNode", "requests: {cpu: '1'}")
}

/// After longer than its `startup-timeout`.
fn assert_only_waits(lab: &Lab) {
    lab.wait_for_reason("j", "Queued");
    let later = time_in(2);
    lab.wait("the timeout to pass", || (time_in(0) > later).then_some(()));
    let job = lab.after_another_reconcile("j");
    assert_eq!(conditions(&job), ["Suspended=True/Suspended"]);
    assert_eq!(job.text("status.diagnosis.message"), "the job waits for its queue \"team\" to admit it");
    assert_eq!(lab.pods("j", ""), [Value::Null; 0]);
}

fn assert_placed_on(pods: &[Value], flavor: &str) {
    for pod in pods {
        assert_eq!(*pod.at("spec.nodeSelector"), json!({flavor: "true", "own": "choice"}));
        let keys = pod.items("spec.tolerations").iter().map(|it| it.text("key"));
        assert_eq!(keys.filter(|key| !key.contains('/')).collect::<BTreeSet<_>>(), ["own", flavor].into());
    }
}

/// For pods that no node here can run.
fn complete(lab: &Lab, name: &str, pods: &[Value]) {
    lab.report(pods, Phase::Succeeded);
    assert_completes(lab, name);
}

fn assert_completes(lab: &Lab, name: &str) {
    assert_eq!(lab.wait_for_state(name, "Complete").at("status.restarts"), 0);
}

#[test]
fn a_job_waits_is_admitted_is_preempted_resumes_on_another_flavor_and_completes() {
    let lab = Lab::alone_with_pods();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    lab.kubectl("label nodes --all spot=true reserved=true own=choice");
    lab.create(&queued("earlier"));
    let earlier = lab.wait_until_running("earlier", 2);
    wait_for_usage(&lab, ["2", "0"]);

    let own = patches("{nodeSelector: {own: choice}, tolerations: [{key: own, operator: Exists}]}");
    lab.create(&queued("j").with("spec.runtimePatches", &own));
    assert_only_waits(&lab);
    lab.capture("j", "Queued");
    let why = || lab.why(&["j", "--namespace", &lab.namespace]).unwrap();
    lab.wait("Kueue's word", || why().contains("insufficient unused quota for cpu").then_some(()));

    lab.finish(&earlier);
    assert_completes(&lab, "earlier");
    assert_placed_on(&lab.wait_until_running("j", 2), "spot");
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.diagnosis"), &Value::Null);

    let mut urgent = queued("urgent");
    urgent["metadata"]["labels"]["kueue.x-k8s.io/priority-class"] = lab.namespace.clone().into();
    lab.create(&urgent);
    let urgent = lab.wait_until_running("urgent", 2);
    assert_only_waits(&lab);
    wait_for_usage(&lab, ["2", "0"]);

    lab.set(Kind::ClusterQueue, &lab.namespace, "spec.resourceGroups", &quotas(&lab, [2, 2]));
    let moved = lab.wait_until_running("j", 2);
    assert_placed_on(&moved, "reserved");
    wait_for_usage(&lab, ["2", "2"]);
    lab.finish(&moved);
    assert_completes(&lab, "j");
    wait_for_usage(&lab, ["2", "0"]);
    lab.delete(Kind::TrainJob, "urgent");
    wait_for_usage(&lab, ["0", "0"]);
    assert_eq!(urgent[0].text("spec.nodeSelector.spot"), "true");
    assert!(lab.list(Kind::Event, "").iter().all(|event| event["reason"] != "Stalled"));
}

#[test]
fn a_job_that_kueue_spells_otherwise_starts_as_it_was_written_and_a_failure_frees_its_quota() {
    let lab = Lab::alone();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    let pod = "{schedulerName: own, volumes: [{name: a, emptyDir: {sizeLimit: 1024Mi}}], \
               containers: [{name: node, volumeMounts: [{name: a, mountPath: /a, readOnly: false}]}]}";
    let written = queued("j")
        .with("spec.trainer.env", "[{name: EMPTY, value: ''}]")
        .with("spec.trainer.resourcesPerNode.requests", "{cpu: 1, memory: 1024Mi}")
        .with("spec.runtimePatches", &patches(pod));
    let runtime = lab.copy_of_runtime("torch").with("spec.template.spec.failurePolicy", "null");
    let stored = lab.submit_with(&runtime, written);
    let pods = lab.start_both_pods("j");
    assert_eq!(pods[0].text("spec.schedulerName"), "own");
    for path in ["spec.trainer", "spec.runtimePatches.0"] {
        assert_eq!(lab.get(Kind::TrainJob, "j").at(path), stored.at(path));
    }
    wait_for_usage(&lab, ["2", "0"]);
    lab.report(&pods, Phase::Failed);
    lab.wait_for_state("j", "Failed");
    wait_for_usage(&lab, ["0", "0"]);
}

#[test]
fn a_torchtune_job_and_mpi_jobs_start_and_are_charged_for_their_nodes() {
    let lab = Lab::alone();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    let like = |other: &str, name: &str, nodes: &str| {
        let job = queued(name).with("spec.runtimeRef", &example(other).at("spec.runtimeRef").to_string());
        job.with("spec.trainer.numNodes", nodes)
    };
    lab.create(&like("torchtune", "tune", "1").with("spec.trainer.command", "[tune, run]"));
    lab.report(&lab.wait_for_pending_pods("tune", 2), Phase::Succeeded);
    let trainer = lab.wait("the trainer", || lab.pods("tune", "jobset.sigs.k8s.io/replicatedjob-name=node").pop());
    assert_eq!(*lab.get(Kind::TrainJob, "tune").at("spec.trainer.command"), json!(["tune", "run"]));
    assert_eq!(trainer.text("spec.containers.0.command.7"), "full_finetune_distributed");
    wait_for_usage(&lab, ["1", "0"]);
    complete(&lab, "tune", &[trainer]);

    lab.create(&like("mpi", "pair", "2"));
    lab.report(&lab.wait_for_pending_pods("pair", 1), Phase::Running);
    let launcher = lab.wait_for_pending_pods("pair", 1);
    wait_for_usage(&lab, ["2", "0"]);
    complete(&lab, "pair", &launcher);

    // Kueue counts a worker too, and gives it back as its empty Job is complete.
    lab.create(&like("mpi", "alone", "1"));
    let launcher = lab.wait_for_pending_pods("alone", 1);
    wait_for_usage(&lab, ["1", "0"]);
    complete(&lab, "alone", &launcher);
}

#[test]
fn why_tells_that_the_queue_does_not_exist_and_a_job_with_no_queue_just_runs() {
    let lab = Lab::alone_with_pods();
    let _kueue = Kueue::start(&lab);
    lab.create(&queued("j"));
    let evidence = || lab.why_as_json("j")["evidence"].to_string();
    lab.wait("Kueue's word", || evidence().contains("LocalQueue team doesn't exist").then_some(()));
    assert_eq!(lab.why_as_json("j").at("diagnosis.reason"), &parse("Queued"));

    lab.create(&job("free"));
    lab.wait_until_running("free", 2);
}

#[test]
fn a_restart_runs_nothing_without_quota_and_a_job_whose_runtime_is_deleted_is_still_managed() {
    const INITIALIZER: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec.containers.0";
    let lab = Lab::alone_with_pods();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    // The nodes may have no flavor's label.
    lab.kubectl(&format!(
        r#"patch resourceflavor {}-spot --type=merge -p {{"spec":{{"nodeLabels":null}}}}"#,
        lab.namespace
    ));
    let runtime =
        with_initializer(lab.quick_runtime()).with(&format!("{INITIALIZER}.resources"), "requests: {cpu: 200m}");
    let job = obedient(1)
        .with("metadata.labels", "kueue.x-k8s.io/queue-name: team")
        .with("spec.trainer.resourcesPerNode", "requests: {cpu: 100m}");
    lab.submit_with(&runtime, job.clone());
    let running = |name: &str, attempt: u8| {
        let selector =
            format!("jobset.sigs.k8s.io/replicatedjob-name={name},jobset.sigs.k8s.io/restart-attempt={attempt}");
        lab.wait_for_pods("j", &selector, "Running", 1)
    };
    lab.tell(&running("dataset-initializer", 0)[0], "exit 0");
    lab.tell(&running("node", 0)[0], "exit 1");
    running("dataset-initializer", 1);
    wait_for_usage(&lab, ["300m", "0"]);

    lab.delete(Kind::TrainingRuntime, "own");
    let another = job.with("metadata.name", "new").with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}");
    lab.wait("new jobs to be refused", || lab.verdict(&another).err().filter(|it| it.contains("spec.runtimeRef.name")));
    lab.set(Kind::TrainJob, "j", "metadata.labels.edited", "later");
    let workload = lab.kubectl("get workloads -o name");
    lab.kubectl(&format!(r#"patch {} --type=merge -p {{"spec":{{"active":false}}}}"#, workload.trim()));
    lab.wait_for_state("j", "Suspended");
    wait_for_usage(&lab, ["0", "0"]);
    lab.delete(Kind::TrainJob, "j");
    lab.wait_until_gone(Kind::TrainingRuntime, "own");
}

#[test]
fn an_elastic_job_keeps_its_quota_while_it_is_shrunk_and_all_ranks_save_when_it_is_preempted() {
    let lab = Lab::alone_with_pods();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    lab.kubectl("label nodes --all spot=true reserved=true own=choice");
    let elastic = with_setting(resuming_job(2), "min-nodes", "1")
        .with("metadata.labels", "kueue.x-k8s.io/queue-name: team")
        .with("spec.trainer.resourcesPerNode", "requests: {cpu: '1'}");
    let job = lab.start_resuming("torch", elastic, |runtime| runtime);
    let ranks = job.wait_until_training(0, &[2]);
    lab.evict(job.pod_of(&ranks[0]).text("metadata.name"));
    let shrunk = lab.wait_for(Kind::TrainJob, "j", "status.trainingNodes", "1");
    assert_eq!(shrunk.at("status.jobsStatus.0.ready"), 1);
    wait_for_usage(&lab, ["2", "0"]);
    job.wait_until_training(2, &[2]);

    let saves = job.entries("saved").len();
    let urgent = json!({"kueue.x-k8s.io/queue-name": "team", "kueue.x-k8s.io/priority-class": lab.namespace});
    lab.create(&queued("urgent").with("metadata.labels", &urgent.to_string()));
    lab.finish(&lab.wait_until_running("urgent", 2));
    assert_eq!((job.entries("saved").len(), job.charged_restarts()), (saves + 2, 0));
    job.finish();
    wait_for_usage(&lab, ["0", "0"]);
}

#[test]
fn the_trials_of_a_search_wait_in_its_queue() {
    let lab = Lab::alone_with_pods();
    let _kueue = Kueue::start(&lab);
    make_queue(&lab);
    lab.kubectl("label --overwrite nodes --all spot=true");
    lab.create(&grid_of(&queued("j"), &["1", "2"], 2));
    let with = |field: &str, value: &str| {
        let search = lab.get(Kind::OptimizationJob, "j");
        search.items("status.trials").iter().find(|it| it[field] == value).map(|it| it.text("trainJobName").to_owned())
    };
    let (first, second) =
        lab.wait("one trial to run and one to wait", || with("state", "Running").zip(with("reason", "Queued")));
    for (name, loss) in [(&first, 2), (&second, 1)] {
        for pod in lab.wait_until_running(name, 2) {
            lab.tell(&pod, &format!("echo loss={loss}; exit 0"));
        }
    }
    assert_eq!(lab.wait_for_search("j", "Complete").text("status.result.trainJobName"), second);
}
