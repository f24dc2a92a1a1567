//! What the operator asks of the API server for jobs that wait, counted in its audit log.

use trainyard_e2e::{Json, Kind};

use crate::{job, lab, suspended_job};

#[test]
fn a_suspended_job_costs_at_most_four_writes_and_no_read() {
    let lab = lab();
    let names: Vec<_> = (0..20).map(|index| format!("queued{index}")).collect();
    for name in &names {
        lab.create(&suspended_job().with("metadata.name", name));
    }
    for name in &names {
        lab.wait_for(Kind::TrainJob, name, "status.jobsStatus.0.suspended", "1");
    }
    lab.wait_for_the_operator();
    let most = ["create configmaps 201", "create jobsets 201", "patch trainjobs 200", "patch trainjobs 200"];
    for name in &names {
        let calls = lab.calls_about(name);
        assert!(calls == most || calls == most[..3], "{name}: {calls:?}");
    }
}

#[test]
fn a_job_that_waits_for_its_runtime_asks_for_it_once() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    lab.create(&job().with("spec.runtimeRef", "{kind: TrainingRuntime, name: j-missing}"));
    lab.wait_for_event("j", "RuntimeNotFound");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait_for(Kind::TrainJob, "j", "status.conditions.1.type", "Suspended");
    let reads = lab.calls_about("j").into_iter().filter(|call| call.starts_with("get "));
    assert_eq!(reads.collect::<Vec<_>>(), ["get trainingruntimes 404", "get configmaps 404"]);
}
