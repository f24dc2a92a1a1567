//! The failure policy of the shipped runtimes.

use trainyard_e2e::{Json, Kind, Lab, Phase, conditions};

use crate::{job, lab};

/// Ends one pod of this attempt, once all its pods exist.
fn end_attempt(lab: &Lab, attempt: usize, phase: Phase) {
    let selector = format!("jobset.sigs.k8s.io/restart-attempt={attempt}");
    let pods = lab.wait(&selector, || Some(lab.pods("j", &selector)).filter(|pods| pods.len() == 2));
    assert_eq!(lab.pods("j", "").len(), 2, "a rank of an earlier attempt is left");
    lab.report(&pods[1..], phase);
}

#[test]
fn one_crash_restarts_every_rank_and_the_fourth_fails_the_job() {
    let lab = lab();
    lab.create(&job());
    lab.start_both_pods("j");
    end_attempt(&lab, 0, Phase::Failed);
    assert_eq!(lab.wait_for_state("j", "Restarting").at("status.restarts"), 1);
    lab.wait_for_event("j", "Restarting");
    for attempt in 1..=3 {
        end_attempt(&lab, attempt, Phase::Failed);
    }
    let failed = lab.wait_for_state("j", "Failed");
    assert_eq!(conditions(&failed), ["Failed=True/ReachedMaxRestarts"]);
    assert_eq!(failed.at("status.restarts"), 3);
}

#[test]
fn a_disruption_uses_up_no_restart() {
    let lab = lab();
    lab.create(&job());
    for attempt in 0..4 {
        end_attempt(&lab, attempt, Phase::Disrupted);
    }
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "4");
    assert_eq!(lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_i64().unwrap_or(0), 0);
    end_attempt(&lab, 4, Phase::Running);
    lab.report(&lab.pods("j", ""), Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
}
