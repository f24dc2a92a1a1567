//! What a job waits for its JobSet while five jobs come each second.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use trainyard_e2e::{Json, Kind, Lab};

use crate::operator::Operator;
use crate::samples::{Figures, figures, median};
use crate::workload::{median_latency, queued_job, submit};

const JOBS: u32 = 500;
const BETWEEN_JOBS: Duration = Duration::from_millis(200);

pub fn measure(lab: &Lab) -> Figures {
    Operator::at_rest(lab);
    let idle = median_latency(lab, "idle", submit);
    let (mut jobsets, mut seen) = (lab.watch_names(Kind::JobSet), HashMap::new());
    let submitted = thread::scope(|scope| {
        scope.spawn(|| {
            jobsets.until(|jobset, is_new| {
                if is_new {
                    seen.insert(jobset.text("metadata.name").to_owned(), Instant::now());
                }
                seen.len() == JOBS as usize
            })
        });
        submit_steadily(lab)
    });
    let mut waits: Vec<_> = submitted.iter().map(|(name, time)| (seen[name] - *time).as_secs_f64() * 1000.0).collect();
    waits.sort_by(f64::total_cmp);
    figures([("idle_ms", idle), ("p99_ms", waits[waits.len() * 99 / 100 - 1]), ("median_ms", median(waits))])
}

/// Returns each job's name with the time of its submission. A slow submission does not lower the rate.
fn submit_steadily(lab: &Lab) -> Vec<(String, Instant)> {
    let began = Instant::now();
    let submit_one = |index| {
        thread::sleep((began + BETWEEN_JOBS * index).saturating_duration_since(Instant::now()));
        let (name, time) = (format!("load-{index}"), Instant::now());
        submit(lab, &queued_job(&name));
        (name, time)
    };
    (1..=JOBS).map(submit_one).collect()
}
