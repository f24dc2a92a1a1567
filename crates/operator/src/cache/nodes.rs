//! The nodes that are not ready. The others take no room.

use k8s_openapi::api::core::v1::{Node, NodeCondition};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::runtime::watcher::Event;
use kube::{Resource, ResourceExt};
use serde::Deserialize;
use trainyard_lifecycle::evidence::LostNode;

use super::table::Table;

/// Most of a Node is its list of images.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = Node)]
pub(super) struct NodeHealth {
    metadata: ObjectMeta,
    #[serde(default)]
    status: Status,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct Status {
    conditions: Option<Vec<NodeCondition>>,
}

/// `changed` gets the name of each node that is lost or comes back, and hears of no heartbeat.
pub(super) fn writer(table: &Table<LostNode>, changed: impl Fn(&str)) -> impl FnMut(Event<NodeHealth>) {
    let mut write = table.selective_writer(|node: NodeHealth| {
        LostNode::of(&node.name_any(), &node.status.conditions.unwrap_or_default())
    });
    move |event| {
        let (Event::Apply(node) | Event::Delete(node)) = &event else { return write(event) };
        let name = node.name_any();
        let before = table.get("", &name);
        write(event);
        if table.get("", &name) != before {
            changed(&name);
        }
    }
}
