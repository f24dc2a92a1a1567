//! What the operator asks of the API server for jobs that run, counted in its audit log.

use trainyard_e2e::{Json, Kind, Lab};

use crate::{job, suspended_job};

#[test]
fn a_whole_run_needs_no_read() {
    let lab = Lab::with_pods();
    lab.create(&job());
    lab.finish(&lab.wait_until_running("j", 2));
    lab.wait_for_event("j", "Complete");
    let calls = lab.calls_about("j");
    assert!(calls.len() > 4);
    assert!(calls.iter().all(|call| call.starts_with("create ") || call.starts_with("patch ")), "{calls:?}");
}

#[test]
fn a_restart_of_the_operator_changes_nothing_for_settled_jobs() {
    let lab = Lab::alone_with_pods();
    let names = ["running", "queued"];
    lab.create(&job().with("metadata.name", "running"));
    lab.create(&suspended_job().with("metadata.name", "queued"));
    lab.wait_until_running("running", 2);
    lab.wait_for(Kind::TrainJob, "running", "status.readyNodes", "2");
    lab.wait_for(Kind::TrainJob, "queued", "status.jobsStatus.0.suspended", "1");

    let stopped = lab.stop("operator");
    let before = names.map(|name| lab.calls_about(name));
    drop(stopped);
    lab.wait_for_the_operator();
    assert_eq!(names.map(|name| lab.calls_about(name)), before);
}
