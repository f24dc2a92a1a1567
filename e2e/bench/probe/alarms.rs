//! Healthy jobs with long pauses, which print nothing and are set to be restarted if they stall.

use std::thread;
use std::time::Duration;

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, training_job, with_setting};

use crate::samples::Figures;

pub const HABITS: [&str; 6] =
    ["checkpoints", "sharded-checkpoints", "evaluation", "uneven-data", "slow-start", "downloads"];
/// The jobs together run for over an hour.
pub const EACH: Duration = Duration::from_secs(610);

pub fn measure(lab: &Lab) -> Figures {
    let figures = parking_lot::Mutex::new(Figures::new());
    lab.side_by_side(HABITS, |lab, habit| {
        let job = training_job(2, &["torchrun", "/scripts/healthy.py", habit, &EACH.as_secs().to_string()]);
        let job = with_setting(with_setting(job, "on-stall", "restart"), "progress-timeout", "3m");
        lab.submit_with(&lab.runtime_with_scripts("torch"), job);
        thread::sleep(EACH);
        lab.wait_for_state("j", "Complete");
        let mut events = lab.list(Kind::Event, "");
        events.retain(|event| event.text("involvedObject.kind") == "TrainJob");
        events.retain(|event| !["Running", "Complete"].contains(&event.text("reason")));
        let (alarms, named): (Vec<_>, Vec<&Value>) = events.iter().partition(|event| event["type"] == "Warning");
        for event in &events {
            eprintln!("{habit}: {}", event.text("message"));
        }
        figures
            .lock()
            .extend([(format!("{habit}_alarms"), alarms.len() as f64), (format!("{habit}_named"), named.len() as f64)]);
    });
    figures.into_inner()
}
