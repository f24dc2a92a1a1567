//! The output of `trainyard why`. Its fields are those of `-o json`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;
use trainyard_api::trainjob::{AttemptStatus, AvoidedNode, Diagnosis, Failure, State, TimeSpent};

use super::excerpts::{self, Excerpt};
use super::history;
use super::objects::JobObjects;
use super::ranks::{self, PodRow};
use super::timeline::{self, Entry};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    pub name: String,
    pub namespace: String,
    pub time: Time,
    pub state: Option<State>,
    pub ready_nodes: Option<i32>,
    pub total_nodes: Option<i32>,
    pub restarts: Option<i32>,
    pub diagnosis: Option<Diagnosis>,
    pub last_failure: Option<Failure>,
    pub timeline: Vec<Entry>,
    /// This and the attempts have the seconds until now.
    pub time_spent: Option<TimeSpent>,
    pub accelerator_hours_lost: Option<f64>,
    pub attempts: Vec<AttemptStatus>,
    pub avoided_nodes: Vec<AvoidedNode>,
    pub ranks: Vec<PodRow>,
    pub evidence: Vec<Excerpt>,
    /// What the summary may lack, such as objects that could not be read.
    pub notes: Vec<String>,
}

impl Summary {
    pub fn of(objects: &JobObjects) -> Self {
        let mut analysis = objects.analyze();
        let (timeline, ranks) = (timeline::of(objects, &analysis), ranks::of(objects, &analysis));
        let evidence = excerpts::of(objects, &mut analysis);
        let mut status = analysis.status;
        if status.time_spent.is_none() && !status.has_started() && !status.is_finished() {
            status.time_spent = analysis.metadata.creation_timestamp.clone().map(TimeSpent::queued_since).map(Box::new);
        }
        status.count_time_until(objects.time.0);
        Self {
            name: analysis.metadata.name.unwrap_or_default(),
            namespace: analysis.metadata.namespace.unwrap_or_default(),
            time: objects.time.clone(),
            state: status.state,
            ready_nodes: status.ready_nodes,
            total_nodes: status.total_nodes,
            restarts: status.restarts,
            diagnosis: status.diagnosis,
            last_failure: status.last_failure,
            timeline,
            accelerator_hours_lost: status.time_spent.as_deref().map(history::accelerator_hours_lost),
            time_spent: status.time_spent.map(|spent| *spent),
            attempts: status.attempts,
            avoided_nodes: status.avoided_nodes,
            ranks,
            evidence,
            notes: analysis.notes,
        }
    }
}
