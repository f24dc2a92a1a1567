//! The time from a fault in a real training job until the status names its rank.

use std::time::Instant;

use trainyard_e2e::Launcher::{Accelerate, Jax, Mpirun, Pipeline, Python, Sdk, Torchrun, Xgboost};
use trainyard_e2e::{Lab, Launcher};

use crate::samples::Figures;

/// Each has its launcher, the fault's name in `faults.py`, the fault in words, and the reason.
pub const CASES: [(Launcher, &str, &str, &str); 15] = [
    (Torchrun, "sleep", "sleeps, in a job that never prints", "RankBehind"),
    (Torchrun, "read", "blocks in a system call", "RankBehind"),
    (Torchrun, "gil", "holds the GIL", "RankBehind"),
    (Torchrun, "stop", "is stopped by a signal", "RankBehind"),
    (Torchrun, "chatter", "sleeps while a thread prints", "RankBehind"),
    (Torchrun, "broadcast", "calls another collective", "RanksDisagree"),
    (Torchrun, "leave", "leaves the loop", "RanksDisagree"),
    (Torchrun, "slow", "takes twice as long for each step", "Straggler"),
    (Pipeline, "sleep", "sleeps", "RankBehind"),
    (Python, "sleep", "sleeps", "RankBehind"),
    (Sdk, "sleep", "sleeps", "RankBehind"),
    (Accelerate, "sleep", "sleeps", "RankBehind"),
    (Mpirun, "sleep", "sleeps", "RankBehind"),
    (Jax, "sleep", "sleeps", "RankBehind"),
    (Xgboost, "sleep", "sleeps", "RankBehind"),
];
const AT_ONCE: usize = 3;

pub fn figure(launcher: Launcher, kind: &str) -> String {
    format!("{launcher:?}_{kind}_s")
}

pub fn measure(lab: &Lab) -> Figures {
    let figures = parking_lot::Mutex::new(Figures::new());
    for cases in CASES.chunks(AT_ONCE) {
        lab.side_by_side(cases, |lab, &(launcher, kind, _, reason)| {
            let pod = lab.start_training(launcher, |job| job);
            let began = Instant::now();
            lab.order(&pod, kind, launcher.last_rank());
            lab.wait_for_culprit(reason, &pod, launcher.last_rank());
            figures.lock().insert(figure(launcher, kind), began.elapsed().as_secs_f64());
        });
    }
    figures.into_inner()
}
