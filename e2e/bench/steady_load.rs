//! What a job waits under a load that is light but lasts, where the operator pauses between its wakings.

use std::thread;
use std::time::Duration;

use trainyard_e2e::Lab;

use crate::operator::Operator;
use crate::samples::{Figures, figures};
use crate::workload::{median_latency, queued_job, submit};

const BETWEEN_JOBS: Duration = Duration::from_millis(200);
/// Long enough to use up the wakings that calm has earned.
const LEAD: Duration = Duration::from_secs(40);
/// The last job ended at a waking, so after a fixed rest each would meet the same part of the pause.
const STAGGER: Duration = Duration::from_millis(17);

pub fn measure(lab: &Lab) -> Figures {
    Operator::at_rest(lab);
    let idle = median_latency(lab, "idle", Duration::ZERO, submit);
    let loaded = thread::scope(|scope| {
        let timed = scope.spawn(|| {
            thread::sleep(LEAD);
            median_latency(&lab.another_client(), "loaded", STAGGER, submit)
        });
        for index in (0_u32..).take_while(|_| !timed.is_finished()) {
            submit(lab, &queued_job(&format!("load-{index}")));
            thread::sleep(BETWEEN_JOBS);
        }
        timed.join().unwrap()
    });
    figures([("idle_ms", idle), ("loaded_ms", loaded)])
}
