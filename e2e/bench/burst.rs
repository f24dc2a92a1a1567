//! The comparison: jobs one by one on an idle cluster, and then a thousand at once.

use std::thread;

use trainyard_e2e::Lab;

use crate::operator::{Operator, QUIET};
use crate::samples::{Figures, figures};
use crate::workload::{are_all_queued, bare_client, burst, median_latency, submit};

const JOBS: usize = 1000;

pub fn of_the_floor(lab: &Lab) -> Figures {
    let submit = bare_client(lab);
    // The cluster gets as much rest as it does under an operator.
    thread::sleep(QUIET);
    let latency = median_latency(lab, "single", &submit);
    thread::sleep(QUIET);
    figures([("latency_ms", latency), ("burst_s", burst(lab, "burst", JOBS, &submit))])
}

pub fn of_an_operator(lab: &Lab) -> Figures {
    let mut operator = Operator::at_rest(lab);
    let idle = operator.resident_mib();
    let latency = median_latency(lab, "single", submit);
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
