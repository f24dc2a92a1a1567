//! The output of `trainyard why`. Its fields are those of `-o json`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;
use trainyard_api::trainjob::{Diagnosis, Failure, State};

use super::excerpts::{self, Excerpt};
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
        let status = analysis.status;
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
            ranks,
            evidence,
            notes: analysis.notes,
        }
    }
}
