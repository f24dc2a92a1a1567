//! One job whose thousands of pods are made and then start, while small jobs come in.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, POD};

use crate::kubelet;
use crate::operator::Operator;
use crate::samples::{Figures, median};
use crate::workload::{bare_client, from_all_clients, latency, running_job, submit};

pub const SIZES: [usize; 2] = [1000, 5000];
/// The small jobs count towards the CPU time, so their number grows as the large job does.
const PODS_PER_SMALL_JOB: usize = 200;
/// This is longer than any period of the operator, such as that of its watches.
const SETTLED: Duration = Duration::from_secs(70);

pub fn measure(lab: &Lab) -> Figures {
    lab.create(&lab.copy_of_runtime("torch").with(&format!("{POD}.nodeName"), "node0"));
    let mut operator = Operator::at_rest(lab);
    // Not a burst, whose freed memory would hold half of the smaller job.
    latency(lab, "warm-up", submit);
    // So that the settled cluster has a job with a diagnosis, too.
    let runtime = kubelet::scheduled_runtime(lab).with("metadata.name", "scheduled");
    lab.submit_with(
        &runtime,
        running_job("waiting", 4).with("spec.trainer.resourcesPerNode.limits", "{nvidia.com/gpu: 1}"),
    );
    lab.wait_for_reason("waiting", "Unschedulable");
    let mut all = Figures::new();
    for size in SIZES {
        let name = format!("large{size}");
        let (memory, cpu) = (operator.resident_mib(), operator.cpu_ms());
        let (mut made, began) = (lab.watch_names(Kind::Pod), Instant::now());
        lab.create(&running_job(&name, size));
        made.until_added(size);
        let pods = lab.pods(&name, "");
        let start_all = || {
            from_all_clients(lab, size, |lab, index| kubelet::starts(lab, &pods[index]));
            let started = began.elapsed();
            lab.wait_for_state(&name, "Running");
            [started, began.elapsed()].map(|time| time.as_secs_f64())
        };
        let ([small, bare], [started, running]) = thread::scope(|scope| {
            let churn = scope.spawn(start_all);
            (small_jobs_while(lab, &name, size / PODS_PER_SMALL_JOB, || !churn.is_finished()), churn.join().unwrap())
        });
        operator.settle(|| true);
        for (figure, value) in [
            ("time_s", started),
            ("lag_s", running - started),
            ("cpu_s", (operator.cpu_ms() - cpu) / 1000.0),
            ("growth_mib", operator.peak_mib() - memory),
            ("status_writes", status_writes(lab, &name)),
            ("small_job_ms", median(small.clone())),
            ("bare_job_ms", median(bare.clone())),
            ("slowest_small_job_ms", small.into_iter().fold(0.0, f64::max)),
            ("slowest_bare_job_ms", bare.into_iter().fold(0.0, f64::max)),
        ] {
            all.insert(format!("{size}_{figure}"), value);
        }
    }
    all.insert("settled_writes".into(), operator.writes_within(SETTLED));
    all
}

fn status_writes(lab: &Lab, job: &str) -> f64 {
    lab.calls_about(job).iter().filter(|call| call.starts_with("patch trainjobs")).count() as f64
}

/// The times to a JobSet, through the operator and without it. The churn slows the API server for both.
fn small_jobs_while(lab: &Lab, large: &str, most: usize, goes_on: impl Fn() -> bool) -> [Vec<f64>; 2] {
    let bare = bare_client(lab);
    let past_the_operator =
        |lab: &Lab, job: &Value| bare(lab, &job.clone().with("spec.managedBy", "kueue.x-k8s.io/multikueue"));
    let (mut served, mut unserved) = (Vec::new(), Vec::new());
    while served.is_empty() || (served.len() < most && goes_on()) {
        served.push(latency(lab, &format!("small-{large}-{}", served.len()), submit));
        unserved.push(latency(lab, &format!("bare-{large}-{}", served.len()), past_the_operator));
    }
    [served, unserved]
}
