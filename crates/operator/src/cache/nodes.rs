//! Trims a Node to its health. Only the nodes that are not ready are cached.

use k8s_openapi::api::core::v1::{Node, NodeCondition};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{Resource, ResourceExt};
use serde::Deserialize;
use trainyard_lifecycle::observed::LostNode;

/// This type skips the parsing of a Node's list of images, which is most of its size.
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

impl NodeHealth {
    pub(super) fn if_lost(self) -> Option<LostNode> {
        LostNode::of(&self.name_any(), &self.status.conditions.unwrap_or_default())
    }
}
