//! What `trainyard why` tells. Its fields are those of `-o json`.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;
use trainyard_api::trainjob::{Diagnosis, Failure, State};

use super::dossier::Dossier;
use super::ranks::{self, Member};
use super::timeline::{self, Moment};
use super::witness::{self, Quote};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Story {
    pub name: String,
    pub namespace: String,
    pub time: Time,
    pub state: Option<State>,
    pub ready_nodes: Option<i32>,
    pub total_nodes: Option<i32>,
    pub restarts: Option<i32>,
    pub diagnosis: Option<Diagnosis>,
    pub last_failure: Option<Failure>,
    pub timeline: Vec<Moment>,
    pub ranks: Vec<Member>,
    pub evidence: Vec<Quote>,
    /// What limits the story.
    pub notes: Vec<String>,
}

impl Story {
    pub fn of(dossier: &Dossier) -> Self {
        let mut findings = dossier.examine();
        let (timeline, ranks) = (timeline::of(dossier, &findings), ranks::of(dossier, &findings));
        let evidence = witness::quotes(dossier, &mut findings);
        let status = findings.status;
        Self {
            name: findings.metadata.name.unwrap_or_default(),
            namespace: findings.metadata.namespace.unwrap_or_default(),
            time: dossier.time.clone(),
            state: status.state,
            ready_nodes: status.ready_nodes,
            total_nodes: status.total_nodes,
            restarts: status.restarts,
            diagnosis: status.diagnosis,
            last_failure: status.last_failure,
            timeline,
            ranks,
            evidence,
            notes: findings.notes,
        }
    }
}
