//! What a platform team relies on: replicas, faults, limits, monitoring and the chart. Each test has the control plane
//! to itself.
#![cfg(test)]

mod certificates;
mod faults;
mod fleet;
mod helm;
mod leader;
mod monitoring;
mod servers;
mod upgrade;

use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use serde_json::Value;
use trainyard_e2e::{Json, Lab, obedient, patches};

/// The job `j`, of two nodes.
fn job() -> Value {
    obedient(2)
}

/// Keeps submitting jobs that pass both webhooks, as dry runs, and fails if one is not admitted.
fn with_no_submission_refused(lab: &Lab, work: impl FnOnce()) {
    let (is_over, probe) = (AtomicBool::new(false), job().with("metadata.name", "probe"));
    let probe = probe.with("spec.runtimePatches", &patches("{}"));
    let submit = || {
        let lab = lab.neighbour("{}");
        let answers = std::iter::repeat_with(|| lab.try_create(&probe, true).err());
        answers.take_while(|_| !is_over.load(Ordering::Relaxed)).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let submitters = [scope.spawn(submit), scope.spawn(submit)];
        let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
        is_over.store(true, Ordering::Relaxed);
        let answers = submitters.map(|it| it.join().unwrap()).concat();
        result.unwrap_or_else(|cause| panic::resume_unwind(cause));
        let refusals: Vec<_> = answers.iter().flatten().collect();
        assert!(refusals.is_empty() && answers.len() > 10, "of {} submissions: {refusals:?}", answers.len());
        eprintln!("{} submissions were admitted", answers.len());
    });
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
