//! The jobs, and the clients that submit them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, from_value, json};
use trainyard_e2e::{Json, Kind, Lab};
use trainyard_plan::snapshot;

use crate::samples::median;

const CLIENTS: usize = 8;
const SINGLE_JOBS: u32 = 21;
/// Between two jobs that are submitted one by one, so that each finds the cluster done with the last.
const PAUSE: Duration = Duration::from_millis(400);

pub fn queued_job(name: &str) -> Value {
    let trainer = json!({
        "numNodes": 4,
        "command": ["torchrun", "train.py", "--epochs=10"],
        "env": [{"name": "RUN_NAME", "value": name}],
        "resourcesPerNode": {"limits": {"cpu": "8", "memory": "32Gi", "nvidia.com/gpu": "1"}},
    });
    json!({
        "apiVersion": trainyard_api::API_VERSION, "kind": "TrainJob", "metadata": {"name": name},
        "spec": {"suspend": true, "runtimeRef": {"name": "torch-distributed"}, "trainer": trainer},
    })
}

/// One that is free to run on the stand-in node, with the runtime `own`.
pub fn running_job(name: &str, nodes: usize) -> Value {
    let mut job = queued_job(name).with("spec.suspend", "false").with("spec.trainer.resourcesPerNode", "{}");
    job["spec"]["trainer"]["numNodes"] = nodes.into();
    job.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}")
}

/// Each client takes the next number as soon as it is done with its last.
pub fn from_all_clients(lab: &Lab, count: usize, work: impl Fn(&Lab, usize) + Sync) {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| {
                let client = lab.another_client();
                while let Some(index) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < count) {
                    work(&client, index);
                }
            });
        }
    });
}

/// The seconds from the first submission until the last JobSet exists.
pub fn burst(lab: &Lab, prefix: &str, count: usize, submit: impl Fn(&Lab, &Value) + Sync) -> f64 {
    let mut jobsets = lab.watch_names(Kind::JobSet);
    let began = Instant::now();
    thread::scope(|scope| {
        scope.spawn(|| {
            from_all_clients(lab, count, |lab, index| submit(lab, &queued_job(&format!("{prefix}-{index}"))));
        });
        (jobsets.until_added(count) - began).as_secs_f64()
    })
}

/// The milliseconds from a job's submission until its JobSet exists.
pub fn latency(lab: &Lab, name: &str, submit: impl Fn(&Lab, &Value) + Sync) -> f64 {
    let mut jobsets = lab.watch_names(Kind::JobSet);
    thread::scope(|scope| {
        let seen = scope.spawn(move || jobsets.until(|jobset, _| jobset.text("metadata.name") == name));
        thread::sleep(PAUSE);
        let began = Instant::now();
        submit(lab, &queued_job(name));
        (seen.join().unwrap() - began).as_secs_f64() * 1000.0
    })
}

/// The median [`latency`] of jobs that are submitted one by one.
pub fn median_latency(lab: &Lab, prefix: &str, submit: impl Fn(&Lab, &Value) + Sync) -> f64 {
    median((0..SINGLE_JOBS).map(|index| latency(lab, &format!("{prefix}-{index}"), &submit)).collect())
}

/// The seconds that kubectl takes to list all TrainJobs. It fetches them whole, and prints only their names.
pub fn kubectl_list_time(lab: &Lab) -> f64 {
    let time = |_| {
        let began = Instant::now();
        lab.kubectl("get trainjobs --all-namespaces --output=name");
        began.elapsed().as_secs_f64()
    };
    median((0..3).map(time).collect())
}

/// The way of a user, who leaves the rest to the operator.
pub fn submit(lab: &Lab, job: &Value) {
    lab.create(job);
}

/// Whether each job shows what JobSet has made of it.
pub fn are_all_queued(lab: &Lab) -> bool {
    lab.list(Kind::TrainJob, "").iter().all(|job| job.at("status.jobsStatus.0.suspended") == 1)
}

/// The way of a client that needs no operator. It renders once, so that it costs next to nothing itself.
pub fn bare_client(lab: &Lab) -> impl Fn(&Lab, &Value) + Sync + use<> {
    let pattern = queued_job("pattern").with("metadata.uid", "the-uid").with("metadata.namespace", &lab.namespace);
    let job = from_value(pattern).unwrap();
    let runtime = from_value(lab.get(Kind::ClusterTrainingRuntime, "torch-distributed")).unwrap();
    let children = [
        json!(snapshot::write(&job, &runtime).unwrap()).to_string(),
        json!(trainyard_plan::render(&job, &runtime, &trainyard_plan::ClusterContext::default()).jobset.unwrap())
            .to_string(),
    ];
    move |lab, job| {
        let stored = lab.create(job);
        for child in &children {
            let named = child.replace("pattern", stored.text("metadata.name"));
            lab.create(&serde_json::from_str(&named.replace("the-uid", stored.text("metadata.uid"))).unwrap());
        }
    }
}
