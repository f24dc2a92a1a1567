//! The comparison: jobs one by one on an idle cluster, and then a thousand at once.

use std::thread;

use serde_json::Value;
use trainyard_e2e::Lab;

use crate::operator::{Operator, QUIET};
use crate::samples::{Figures, figures, median};
use crate::workload::{are_all_queued, bare_client, burst, latency, submit};

const JOBS: usize = 1000;
const SINGLE_JOBS: usize = 21;

fn idle_latency(lab: &Lab, submit: impl Fn(&Lab, &Value) + Sync) -> f64 {
    median((0..SINGLE_JOBS).map(|index| latency(lab, &format!("single-{index}"), &submit)).collect())
}

pub fn of_the_floor(lab: &Lab) -> Figures {
    let submit = bare_client(lab);
    // The cluster gets as much rest as it does under an operator.
    thread::sleep(QUIET);
    let latency = idle_latency(lab, &submit);
    thread::sleep(QUIET);
    figures([("latency_ms", latency), ("burst_s", burst(lab, "burst", JOBS, &submit))])
}

pub fn of_an_operator(lab: &Lab) -> Figures {
    let mut operator = Operator::at_rest(lab);
    let idle = operator.resident_mib();
    let latency = idle_latency(lab, submit);
    operator.settle(|| are_all_queued(lab));
    let (cpu, writes) = (operator.cpu_ms(), operator.writes());
    let time = burst(lab, "burst", JOBS, submit);
    operator.settle(|| are_all_queued(lab));
    figures([
        ("idle_mib", idle),
        ("latency_ms", latency),
        ("burst_s", time),
        ("cpu_per_job_ms", (operator.cpu_ms() - cpu) / JOBS as f64),
        ("writes_per_job", (operator.writes() - writes) / JOBS as f64),
        ("peak_mib", operator.peak_mib()),
    ])
}
