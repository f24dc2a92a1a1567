//! An MPI job: its workers, "node", and the launcher that waits for them.

use serde_json::{from_value, json};
use trainyard_api::jobset::NODE_JOBS_ANNOTATION;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::ChildJob;

use crate::pods::Cluster;
use crate::scene::{Scene, at};

const WELL: (State, Option<Reason>) = (State::Pending, None);

fn add_job(scene: &mut Scene, name: &str, pods: i32) {
    scene.children.push(ChildJob {
        uid: name.into(),
        replicated_job: name.into(),
        pods_wanted: pods,
        ..ChildJob::default()
    });
    scene.count(name, |counts| counts.active = 1);
    (0..pods).for_each(|index| scene.add_pod(name, index));
}

/// Two workers have a node. Ranks run in `node_jobs`.
fn placed(node_jobs: &str) -> Scene {
    let mut scene = Scene::created(false);
    let labels = json!({"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"});
    let jobs = json!([
        {"name": "node", "template": {"spec": {"parallelism": 2}}},
        {"name": "launcher", "dependsOn": [{"name": "node", "status": "Ready"}], "template": {"metadata": {"labels": labels}}},
    ]);
    scene.jobset().spec.replicated_jobs = from_value(jobs).unwrap();
    scene.jobset().metadata.annotations = Some([(NODE_JOBS_ANNOTATION.into(), node_jobs.into())].into());
    scene.cluster = Some(Cluster::default());
    add_job(&mut scene, "node", 2);
    scene
}

impl Scene {
    /// The first pod is the launcher, which runs a rank as well, and the others are its workers.
    pub fn under_mpirun(pods: i32) -> Self {
        let mut scene = placed("launcher,node");
        scene.jobset().spec.replicated_jobs[0].template.spec.parallelism = Some(pods - 1);
        scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.containers =
            from_value(json!([{"name": "node"}])).unwrap();
        scene.children.clear();
        scene.cluster().pods.clear();
        add_job(&mut scene, "launcher", 1);
        scene.pod(0)["spec"]["containers"][0]["name"] = "node".into();
        add_job(&mut scene, "node", pods - 1);
        make_ready(&mut scene, 0, [0]);
        make_ready(&mut scene, 1, 1..pods.try_into().unwrap());
        assert_eq!(scene.settled_state(), State::Running);
        scene
    }
}

fn start(scene: &mut Scene, pod: usize, is_ready: bool) {
    scene.set_container(pod, "Running", json!({"state": {"running": {"startedAt": at(scene.now)}}}));
    scene.pod(pod)["status"]["conditions"] = json!([{"type": "Ready", "status": if is_ready { "True" } else { "False" }, "lastTransitionTime": at(scene.now)}]);
}

fn make_ready(scene: &mut Scene, child: usize, pods: impl IntoIterator<Item = usize>) {
    pods.into_iter().for_each(|pod| start(scene, pod, true));
    scene.children[child].ready_pods = scene.children[child].pods_wanted;
    scene.count(&scene.children[child].replicated_job.clone(), |counts| (counts.active, counts.ready) = (1, 1));
}

#[test]
fn the_job_runs_once_its_launcher_does_and_counts_the_pods_that_run_ranks() {
    for (node_jobs, nodes) in [("node", 2), ("node,launcher", 3)] {
        let mut scene = placed(node_jobs);
        make_ready(&mut scene, 0, 0..2);
        add_job(&mut scene, "launcher", 1);
        assert_eq!((scene.verdict(), scene.status().ready_nodes), (WELL, Some(2)));
        make_ready(&mut scene, 1, [2]);
        assert_eq!(scene.verdict(), (State::Running, None));
        assert_eq!([scene.status().ready_nodes, scene.status().total_nodes], [Some(nodes); 2]);
    }
}

#[test]
fn a_worker_that_is_not_ready_is_named_after_a_minute_and_stalls_the_job_until_it_is() {
    let mut scene = placed("node");
    start(&mut scene, 0, true);
    start(&mut scene, 1, false);
    assert_eq!(scene.verdict_at(59), WELL);
    assert_eq!(scene.verdict_at(60), (State::Pending, Some(Reason::WorkersNotReady)));
    assert_eq!(scene.diagnosis().pods, ["p1"]);
    assert_eq!(scene.verdict_at(360), (State::Stalled, Some(Reason::WorkersNotReady)));
    make_ready(&mut scene, 0, 0..2);
    assert_eq!(scene.verdict(), WELL);
}

#[test]
fn workers_that_take_an_hour_to_pull_their_image_are_no_fault_of_jobset() {
    let mut scene = placed("node");
    (0..2).for_each(|pod| scene.record(("Pod", &format!("p{pod}")), "Pulling", ""));
    assert_eq!(scene.verdict_at(3600), WELL);
    make_ready(&mut scene, 0, 0..2);
    assert_eq!(scene.verdict_at(3601), WELL);
}

#[test]
fn ready_workers_that_get_no_launcher_are_the_fault_of_jobset() {
    let mut scene = placed("node");
    start(&mut scene, 0, true);
    scene.now = 30;
    start(&mut scene, 1, true);
    assert_eq!([scene.verdict_at(89).1, scene.verdict_at(90).1], [None, Some(Reason::JobSetNotResponding)]);
    add_job(&mut scene, "launcher", 1);
    assert_eq!(scene.verdict(), WELL);
}

#[test]
fn a_launcher_that_exists_waits_for_no_worker() {
    let mut scene = placed("node");
    make_ready(&mut scene, 0, 0..2);
    add_job(&mut scene, "launcher", 1);
    make_ready(&mut scene, 1, [2]);
    scene.settle();
    start(&mut scene, 0, false);
    assert_eq!(scene.verdict_at(600).1, None);
}
