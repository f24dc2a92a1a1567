//! Gangs under the real schedulers of Volcano and of scheduler-plugins. The node has 1000 CPUs.

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, Phase, example, with_initializer};

use crate::gangs::{ganged, remove_job, sized};
use crate::job;

fn place_and_report(lab: &Lab, count: usize, phase: Phase) {
    lab.report(&lab.placed_pods("j", count), phase);
}

fn a_trainer_follows_its_initializer_and_is_resumed(lab: &Lab, scheduler: &str) {
    let runtime = ganged(with_initializer(lab.copy_of_runtime("torch")), scheduler, scheduler);
    lab.submit_with(&runtime, sized(job("j"), 2, 400));
    place_and_report(lab, 1, Phase::Succeeded);
    place_and_report(lab, 2, Phase::Running);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the trainer to stop", || (lab.pods("j", "").len() == 1).then_some(()));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    place_and_report(lab, 2, Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
    remove_job(lab);
}

fn a_launcher_follows_its_gang(lab: &Lab, scheduler: &str) {
    lab.submit_with(&ganged(lab.copy_of_runtime("deepspeed"), scheduler, scheduler), sized(example("mpi"), 3, 300));
    place_and_report(lab, 2, Phase::Running);
    place_and_report(lab, 1, Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
    remove_job(lab);
}

/// Two of its three pods would fit.
fn a_gang_that_does_not_fit_holds_nothing(lab: &Lab, scheduler: &str) {
    lab.submit_with(&ganged(lab.copy_of_runtime("torch"), scheduler, scheduler), sized(job("j"), 3, 400));
    let is_of_all = |job: &Value| job.text("status.diagnosis.message").starts_with("3 of 3 pods cannot be scheduled");
    lab.wait("the diagnosis", || lab.find(Kind::TrainJob, "j").filter(is_of_all));
    lab.create(&sized(job("small"), 2, 400).with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    lab.placed_pods("small", 2);
    assert!(lab.pods("j", "").iter().all(|pod| pod.at("spec.nodeName").is_null()));
    lab.delete(Kind::TrainJob, "small");
    remove_job(lab);
}

fn exercise(scheduler: &'static str) {
    let lab = Lab::alone();
    let _crds = lab.install_gang_crds(scheduler);
    let _scheduler = lab.start_gang_scheduler(scheduler);
    a_trainer_follows_its_initializer_and_is_resumed(&lab, scheduler);
    a_launcher_follows_its_gang(&lab.neighbour("{}"), scheduler);
    a_gang_that_does_not_fit_holds_nothing(&lab.neighbour("{}"), scheduler);
}

#[test]
#[ignore = "make test-heavy runs it"]
fn coscheduling_places_a_job_wave_by_wave_and_each_whole_or_not_at_all() {
    exercise("coscheduling");
}

#[test]
#[ignore = "make test-heavy runs it"]
fn volcano_does_too() {
    exercise("volcano");
}
