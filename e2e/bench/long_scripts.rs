//! A failover among jobs whose scripts have a megabyte each, while another tenant waits.

use std::thread;
use std::time::{Duration, Instant};

use k8s_openapi::jiff::Timestamp;
use serde_json::json;
use trainyard_e2e::{Json, Kind, Lab};

use crate::operator::Operator;
use crate::samples::{Figures, figures};
use crate::workload::{kubectl_list_time, queued_job, submit};

/// The failover is timed among the first number of jobs, and its memory is measured among the second.
pub const SIZES: [usize; 2] = [130, 200];
const SCRIPT_LINES: usize = 10_000;
const LINE_BYTES: usize = 100;
const LABEL_CHANGES_PER_SECOND: u32 = 45;
const LEASE: &str = "lease trainer.kubeflow.org --namespace=kubeflow-system";

pub fn measure(lab: &Lab) -> Figures {
    let mut operator = Operator::at_rest(lab);
    let (idle, other_tenant) = (operator.resident_mib(), lab.neighbour("{}"));
    let mut grow = |range: std::ops::Range<usize>| {
        let script = format!("#{}\n", "x".repeat(LINE_BYTES - 2)).repeat(SCRIPT_LINES);
        for index in range {
            let name = format!("long-{index}");
            let mut job = queued_job(&name);
            job["spec"]["trainer"]["command"] = json!(["bash", "-c", script]);
            submit(lab, &job);
        }
        operator.settle(|| are_all_suspended(lab));
        let peak = operator.peak_mib();
        operator.reset_peak();
        peak
    };

    let submitting = grow(0..SIZES[0]);
    submit(lab, &queued_job("changing"));
    let (list, wait) =
        while_a_label_changes(lab, || (kubectl_list_time(&other_tenant), fail_over(&other_tenant, "first")));
    grow(SIZES[0]..SIZES[1]);
    fail_over(&other_tenant, "second");
    operator.settle(|| true);
    let peak = operator.peak_mib();

    lab.kubectl("delete trainjobs --all --wait=false");
    operator.settle(|| lab.kubectl("get jobsets,jobs --no-headers --ignore-not-found").is_empty());
    figures([
        ("idle_mib", idle),
        ("submitting_peak_mib", submitting),
        ("list_s", list),
        ("wait_s", wait),
        ("peak_mib", peak),
        ("after_mib", operator.resident_mib()),
    ])
}

/// This asks for a table, since the jobs themselves are too large to poll.
fn are_all_suspended(lab: &Lab) -> bool {
    lab.kubectl("get trainjobs --no-headers").lines().all(|row| row.contains("Suspended"))
}

fn while_a_label_changes<T: Send>(lab: &Lab, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let (work, began) = (scope.spawn(work), Instant::now());
        for count in (0..).take_while(|_| !work.is_finished()) {
            let due = began + Duration::from_secs(1) * count / LABEL_CHANGES_PER_SECOND;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            lab.set(Kind::TrainJob, "changing", "metadata.labels.count", &format!("c{count}"));
        }
        work.join().unwrap()
    })
}

/// Gives the Lease to a holder that never renews it, so the operator follows and then wins again. Returns the seconds
/// from that win until a job which was submitted meanwhile has its JobSet.
fn fail_over(lab: &Lab, job: &str) -> f64 {
    let field = |name| lab.kubectl(&format!("get {LEASE} --output=jsonpath={{.spec.{name}}}"));
    let patch = json!({"spec": {"holderIdentity": "gone", "leaseDurationSeconds": 15}});
    lab.kubectl(&format!("patch {LEASE} --type=merge --patch={patch}"));
    // The operator notices within its retry period of 2 s.
    thread::sleep(Duration::from_secs(5));
    let mut jobsets = lab.watch_names(Kind::JobSet);
    submit(lab, &queued_job(job));
    jobsets.until(|jobset, _| jobset.text("metadata.name") == job);
    let seen = Timestamp::now();
    assert_ne!(field("holderIdentity"), "gone", "the operator wrote without the Lease");
    seen.duration_since(field("acquireTime").parse().unwrap()).as_secs_f64()
}
