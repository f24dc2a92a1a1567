//! Ten times the jobs of the burst, and a restart among them.

use trainyard_e2e::Lab;

use crate::operator::Operator;
use crate::samples::{Figures, figures};
use crate::workload::{are_all_queued, burst, kubectl_list_time, latency, submit};

pub const SIZES: [usize; 2] = [1000, 10_000];

pub fn measure(lab: &Lab) -> Figures {
    let mut operator = Operator::at_rest(lab);
    // What only the first jobs cost must not count towards the smaller size.
    burst(lab, "warm-up", 50, submit);
    operator.settle(|| are_all_queued(lab));
    let (idle, cpu) = (operator.resident_mib(), operator.cpu_ms());
    let (mut all, mut submitted, mut time) = (Figures::new(), 0, 0.0);
    for size in SIZES {
        time += burst(lab, &format!("to{size}"), size - submitted, submit);
        submitted = size;
        operator.settle(|| are_all_queued(lab));
        let growth = operator.peak_mib() - idle;
        for (name, value) in [("time_s", time), ("cpu_s", (operator.cpu_ms() - cpu) / 1000.0), ("growth_mib", growth)] {
            all.insert(format!("{size}_{name}"), value);
        }
    }
    let (writes, list) = (operator.writes(), kubectl_list_time(lab));
    drop(lab.stop("deployment"));
    latency(lab, "after-restart", submit);
    let restart = operator.age_s();
    operator.settle(|| true);
    all.extend(figures([
        ("list_s", list),
        ("restart_s", restart),
        ("restart_peak_mib", operator.peak_mib()),
        ("restart_writes", operator.writes() - writes),
    ]));
    all
}
