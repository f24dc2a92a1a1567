//! Gangs under the real schedulers of Volcano and of scheduler-plugins.

use std::thread::available_parallelism;

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, resuming_job, with_initializer, with_setting};

use crate::gangs::{a_converted_job_trains_in_its_queue, finish, finish_launcher, ganged, remove_job, sized};

fn share_of_node(percent: usize) -> String {
    format!("{}m", available_parallelism().unwrap().get() * percent * 10)
}

/// Each of the three nodes has room for one pod of this job.
fn large(nodes: usize) -> Value {
    sized(nodes, &share_of_node(60))
}

fn a_trainer_follows_its_initializer_and_is_resumed(lab: &Lab, scheduler: &str) {
    lab.submit_with(&ganged(with_initializer(lab.copy_of_runtime("torch")), scheduler, scheduler), large(2));
    finish(lab, 1);
    lab.running_pods("j", 2);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the trainer to stop", || (lab.pods("j", "").len() == 1).then_some(()));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    finish(lab, 2);
    lab.wait_for_state("j", "Complete");
    remove_job(lab);
}

fn a_launcher_follows_its_gang(lab: &Lab, scheduler: &str) {
    lab.submit_with(&ganged(lab.copy_of_runtime("deepspeed"), scheduler, scheduler), large(3));
    finish_launcher(lab);
    remove_job(lab);
}

fn a_gang_that_does_not_fit_holds_nothing(lab: &Lab, scheduler: &str) {
    lab.submit_with(&ganged(lab.copy_of_runtime("torch"), scheduler, scheduler), large(4));
    let is_of_all = |job: &Value| job.text("status.diagnosis.message").starts_with("4 of 4 pods cannot be scheduled");
    lab.wait("the diagnosis", || lab.find(Kind::TrainJob, "j").filter(is_of_all));
    // It fits beside no pod of the gang, but within the share of Volcano's queue that the gang leaves.
    let small = sized(1, &share_of_node(50)).with("metadata.name", "small");
    lab.create(&small.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    lab.running_pods("small", 1);
    assert!(lab.pods("j", "").iter().all(|pod| pod.at("spec.nodeName").is_null()));
    lab.delete(Kind::TrainJob, "small");
    remove_job(lab);
}

fn an_elastic_gang_starts_with_the_pods_that_fit(lab: &Lab, scheduler: &str) {
    let resources = large(4).at("spec.trainer.resourcesPerNode").to_string();
    let job = with_setting(resuming_job(4), "min-nodes", "2").with("spec.trainer.resourcesPerNode", &resources);
    let job = job.with("spec.trainer.numProcPerNode", "1");
    let job = lab.start_resuming("torch", job, |runtime| ganged(runtime, scheduler, scheduler));
    job.wait_until_training(0, &[3]);
    job.finish();
    remove_job(lab);
}

fn exercise(scheduler: &'static str) {
    let lab = Lab::alone_with_pods();
    let _crds = lab.install_gang_crds(scheduler);
    let _scheduler = lab.start_gang_scheduler(scheduler);
    a_trainer_follows_its_initializer_and_is_resumed(&lab, scheduler);
    a_launcher_follows_its_gang(&lab.neighbour("{}"), scheduler);
    a_gang_that_does_not_fit_holds_nothing(&lab.neighbour("{}"), scheduler);
    an_elastic_gang_starts_with_the_pods_that_fit(&lab.neighbour("{}"), scheduler);
    if scheduler == "volcano" {
        a_converted_job_trains_in_its_queue(&lab.neighbour("{}"), || ());
    }
}

#[test]
#[ignore = "make test-schedulers runs it"]
fn coscheduling_places_a_job_wave_by_wave_and_each_whole_or_not_at_all() {
    exercise("coscheduling");
}

#[test]
#[ignore = "make test-schedulers runs it"]
fn volcano_does_too() {
    exercise("volcano");
}
