//! The controller of the nodes' taints. It runs only if the configuration asks for it.

use std::time::Duration;

use k8s_openapi::api::core::v1::{Node, Taint};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::api::ListParams;
use kube::{Resource, ResourceExt};
use serde::Deserialize;
use serde_json::json;
use tokio::time::sleep;
use trainyard_lifecycle::suspects::{Suspect, TAINT_KEY, TAINTED_ANNOTATION, TaintChange, TaintedNode, taint_changes};

use crate::cache::Lookup;
use crate::client::{CallError, call, set_through};

const INTERVAL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(15);
/// The nodes are listed when the suspects change or a taint expires, and otherwise this often.
const RESYNC: Duration = Duration::from_mins(5);

/// This type skips the parsing of a Node's status, which is most of its size.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = Node)]
struct NodeTaints {
    metadata: ObjectMeta,
    #[serde(default)]
    spec: Spec,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct Spec {
    #[serde(default)]
    taints: Vec<Taint>,
}

pub async fn run_node_controller(lookup: &Lookup) {
    if !lookup.defaults.node_taints.enabled {
        return;
    }
    let (mut known, mut due) = (Vec::new(), Timestamp::MIN);
    loop {
        let (suspects, now) = (lookup.caches.suspect_nodes(), Timestamp::now());
        if suspects != known || due <= now {
            due = reconcile(lookup, &suspects, now).await.unwrap_or_else(|error| {
                tracing::warn!(%error, "cannot update the nodes' taints; will retry");
                now + RETRY
            });
            known = suspects;
        }
        sleep(INTERVAL).await;
    }
}

/// Returns when to reconcile again.
async fn reconcile(lookup: &Lookup, suspects: &[Suspect], now: Timestamp) -> Result<Timestamp, CallError> {
    let api = lookup.cluster.all::<NodeTaints>();
    let nodes = call(api.list(&ListParams::default().labels(&lookup.defaults.node_taints.node_selector))).await?.items;
    let facts: Vec<_> = nodes.iter().map(facts_of).collect();
    let changes = taint_changes(&facts, suspects, &lookup.defaults.node_taints, now);
    for change in &changes.writes {
        let (TaintChange::Add(name) | TaintChange::Remove(name)) = *change;
        let Some(node) = nodes.iter().find(|node| node.name_any() == name) else { continue };
        let mut taints: Vec<_> = node.spec.taints.iter().filter(|taint| taint.key != TAINT_KEY).cloned().collect();
        let mut values = Vec::new();
        if let TaintChange::Add(_) = change {
            taints.push(Taint { key: TAINT_KEY.into(), effect: "NoSchedule".into(), ..Taint::default() });
            let mut annotations = node.annotations().clone();
            annotations.insert(TAINTED_ANNOTATION.into(), format!("{now:.0}"));
            values.push(("/metadata/annotations".into(), json!(annotations)));
        }
        values.push(("/spec/taints".into(), json!(taints)));
        set_through(&api, &node.metadata, values).await?;
        tracing::info!(?change, "changed a node's taint");
    }
    if !changes.spared.is_empty() {
        tracing::warn!(nodes = ?changes.spared, "did not taint these nodes, because of nodeTaints.maxPercent");
    }
    Ok(changes.next_expiry.unwrap_or(Timestamp::MAX).min(now + RESYNC))
}

fn facts_of(node: &NodeTaints) -> TaintedNode {
    TaintedNode {
        name: node.name_any(),
        has_taint: node.spec.taints.iter().any(|taint| taint.key == TAINT_KEY),
        tainted_at: node.annotations().get(TAINTED_ANNOTATION).and_then(|time| time.parse().ok()),
    }
}
