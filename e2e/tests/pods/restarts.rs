//! The failure policy of the shipped runtimes.

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, conditions};

use crate::{job, unready};

fn pods_of_attempt(lab: &Lab, attempt: usize) -> Vec<Value> {
    let pods = lab.running_pods_of_attempt("j", attempt, 2);
    assert_eq!(lab.list(Kind::Pod, "").len(), 2, "a rank of an earlier attempt is left");
    pods
}

#[test]
fn one_crash_restarts_every_rank_and_the_fourth_fails_the_job() {
    let lab = Lab::with_pods();
    lab.submit_with(&unready(lab.copy_of_runtime("torch")), job());
    lab.tell(&pods_of_attempt(&lab, 0)[1], "exit 1");
    assert_eq!(lab.wait_for_state("j", "Restarting").at("status.restarts"), 1);
    lab.wait_for_event("j", "Restarting");
    for attempt in 1..=3 {
        lab.tell(&pods_of_attempt(&lab, attempt)[1], "exit 1");
    }
    let failed = lab.wait_for_state("j", "Failed");
    assert_eq!(conditions(&failed), ["Failed=True/ReachedMaxRestarts"]);
    assert_eq!(failed.at("status.restarts"), 3);
}

#[test]
fn a_disruption_uses_up_no_restart() {
    let lab = Lab::with_pods();
    lab.create(&job());
    for attempt in 0..4 {
        lab.evict(pods_of_attempt(&lab, attempt)[1].text("metadata.name"));
    }
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "4");
    assert_eq!(lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_i64().unwrap_or(0), 0);
    lab.finish(&pods_of_attempt(&lab, 4));
    lab.wait_for_state("j", "Complete");
}
