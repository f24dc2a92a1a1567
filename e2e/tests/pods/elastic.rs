//! A job with `min-nodes` trains on the pods that it has.

use std::env;

use serde_json::{Value, json};
use trainyard_e2e::{
    Json, Kind, Lab, POD, Resuming, assert_contains, conditions, resuming_job, training_job, uid, with_setting,
};

use crate::APART;

fn elastic_job() -> Value {
    with_setting(resuming_job(3), "min-nodes", "2")
}

fn gated(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.schedulingGates"), "[{name: example.com/room}]")
}

/// Lets the pod of this index be scheduled.
fn open_gate(lab: &Lab, index: usize) {
    let pod =
        lab.wait_for_pods("j", &format!("batch.kubernetes.io/job-completion-index={index}"), "Pending", 1).remove(0);
    lab.set(Kind::Pod, pod.text("metadata.name"), "spec.schedulingGates", "[]");
}

fn attempt(ranks: &[Value]) -> i64 {
    ranks[0]["attempt"].as_i64().unwrap()
}

#[test]
fn a_job_waits_for_its_minimum_grows_shrinks_with_no_step_lost_and_completes_on_fewer_nodes() {
    let lab = Lab::with_busy_pods();
    let job = lab.start_resuming("torch", elastic_job(), gated);
    open_gate(&lab, 1);
    let waiting = lab.diagnosed("TooFewNodes");
    assert_eq!((waiting.text("status.state"), waiting.at("status.trainingNodes")), ("Pending", &json!(0)));

    open_gate(&lab, 2);
    assert_eq!(attempt(&job.wait_until_training(0, &[2])), 0);
    let shrunk = lab.diagnosed("Shrunk");
    assert_contains(shrunk.text("status.diagnosis.message"), "the job trains on 2 of its 3 nodes; pod j-node-0-0-");
    assert_eq!(
        (shrunk.text("status.state"), shrunk.at("status.trainingNodes"), conditions(&shrunk)),
        ("Running", &json!(2), vec![])
    );

    open_gate(&lab, 0);
    let ranks = job.wait_until_training(1, &[3]);
    job.assert_lost_no_step(&ranks[0]["attempt"]);
    lab.wait_for(Kind::TrainJob, "j", "status.diagnosis", "null");
    let stays = job.pod_of(&ranks[1]);

    lab.evict(job.pod_of(&ranks[0]).text("metadata.name"));
    let ranks = job.wait_until_training(2, &[2]);
    job.assert_lost_no_step(&ranks[0]["attempt"]);
    assert_eq!(uid(&job.pod_of(&ranks[0])), uid(&stays));
    let done = job.finish();
    assert_eq!((done.at("status.restarts"), done.text("status.lastFailure.reason")), (&json!(2), "Evicted"));
    assert_eq!(job.charged_restarts(), 0);
    lab.wait("only the pods that trained to be left", || {
        let pods = lab.pods("j", "");
        pods.iter().all(|pod| pod.text("status.phase") != "Pending").then_some(())
    });
    assert_eq!(lab.wait_for_pods("j", "", "Succeeded", 2).len(), 2);
}

#[test]
fn a_pod_that_exits_with_0_before_it_joins_is_replaced_and_does_not_complete_the_job() {
    let lab = Lab::with_busy_pods();
    let command = "rm /state/stray && exit; torchrun /scripts/resumes.py";
    let elastic = with_setting(training_job(2, &["bash", "-c", command]), "min-nodes", "1");
    let job = lab.start_resuming("torch", elastic, gated);
    open_gate(&lab, 0);
    job.wait_until_training(0, &[1]);
    job.touch("stray");
    open_gate(&lab, 1);
    lab.wait_for_pods("j", "", "Failed", 1);
    open_gate(&lab, 1);
    job.wait_until_training(1, &[2]);
    assert_eq!((job.finish().at("status.restarts"), job.charged_restarts()), (&json!(1), 0));
}

#[test]
fn a_job_that_is_resumed_after_one_pod_has_succeeded_starts_again_at_no_cost() {
    let lab = Lab::with_busy_pods();
    let upload = "[ $JOB_COMPLETION_INDEX = 0 ] || until [ -e /state/uploaded ]; do sleep 0.2; done";
    let command = format!("torchrun --no-python true && {{ {upload}; }}");
    let elastic = with_setting(training_job(2, &["bash", "-c", &command]), "min-nodes", "2");
    let job = lab.start_resuming("torch", with_setting(elastic, "grace-period", "2s"), |runtime| runtime);
    lab.wait_for_pods("j", "", "Succeeded", 1);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the other pod to go", || (lab.pods("j", "").len() == 1).then_some(()));
    job.touch("uploaded");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_eq!((lab.wait_for_state("j", "Complete").at("status.restarts"), job.charged_restarts()), (&json!(1), 0));
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    KilledRank,
    Eviction,
    Drain,
    KilledNode,
    /// The leader dies just as a pod is evicted.
    Failover,
}

/// Lets the job's pods have the node again, also if the test fails.
struct Cordon<'a>(&'a Lab, String);

impl Drop for Cordon<'_> {
    fn drop(&mut self) {
        self.0.kubectl(&format!("uncordon {}", self.1));
    }
}

fn cordon<'a>(lab: &'a Lab, node: &str) -> Cordon<'a> {
    lab.kubectl(&format!("cordon {node}"));
    Cordon(lab, node.into())
}

/// Shrinks the job by draining a node, and lets it grow again.
fn drain(lab: &Lab, job: &Resuming, pod: &Value, next: i64) {
    let node = cordon(lab, pod.text("spec.nodeName"));
    lab.kubectl(&format!("drain {} --delete-emptydir-data --pod-selector=jobset.sigs.k8s.io/jobset-name=j", node.1));
    job.assert_lost_no_step(&job.wait_until_training(next, &[2])[0]["attempt"]);
}

#[test]
fn a_seeded_mix_of_faults_ends_with_the_weights_of_an_undisturbed_run() {
    let seed = env::var("TRAINYARD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut faults = [Fault::KilledRank, Fault::Eviction, Fault::Drain, Fault::KilledNode, Fault::Failover];
    dice.shuffle(&mut faults);

    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("");
    replicas.take_reports_from_pods();
    // The first pod must not be on node0, which has the control plane and cannot be killed.
    let first_node = cordon(&lab, "node0");
    let job = lab.start_resuming("torch", elastic_job(), |runtime| runtime.with(&format!("{POD}.affinity"), APART));
    job.wait_until_training(0, &[2]);
    drop(first_node);
    let mut ranks = job.wait_until_training(1, &[3]);
    for fault in faults {
        eprintln!("seed {seed}: {fault:?}");
        let (rank, next) = (&ranks[dice.usize(..3)], attempt(&ranks) + 1);
        match fault {
            Fault::KilledRank => job.kill(rank),
            Fault::Eviction => lab.evict(job.pod_of(rank).text("metadata.name")),
            Fault::Drain => drain(&lab, &job, &job.pod_of(rank), next),
            Fault::KilledNode => {
                let pod =
                    ranks.iter().map(|rank| job.pod_of(rank)).find(|pod| pod.text("spec.nodeName") != "node0").unwrap();
                let _node = lab.kill_node(pod.text("spec.nodeName"));
                job.wait_until_training(next, &[2]);
                // The pod is replaced although its node has not come back.
                lab.wait_for_pending_pods("j", 1);
            }
            Fault::Failover => {
                let leader = replicas.leader().unwrap();
                replicas.send(leader, &["kill", "withdraw"]);
                lab.evict(job.pod_of(rank).text("metadata.name"));
                replicas.wait_for_leader(3 - leader);
                replicas.start(leader);
            }
        }
        ranks = job.wait_until_training(next, &[3]);
    }
    assert_eq!(job.finish().at("status.restarts"), attempt(&ranks));
    assert_eq!(job.charged_restarts(), 1);
}
