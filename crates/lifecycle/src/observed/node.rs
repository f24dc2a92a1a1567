//! A node that is not ready.

use k8s_openapi::api::core::v1::NodeCondition;
use k8s_openapi::jiff::Timestamp;

/// What decisions read of a node that is not ready.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LostNode {
    /// Its name.
    pub name: String,
    pub(crate) since: Timestamp,
    /// True if its kubelet has stopped reporting, rather than reported a fault.
    pub(crate) is_silent: bool,
    /// True if its kubelet is stopping its pods, as when a spot instance is taken back.
    pub(crate) is_shutting_down: bool,
}

impl LostNode {
    /// Returns `None` for a node that is ready, or too new to say.
    pub fn of(name: &str, conditions: &[NodeCondition]) -> Option<Self> {
        let ready = conditions.iter().find(|it| it.type_ == "Ready" && it.status != "True")?;
        let since = ready.last_transition_time.as_ref()?.0;
        let is_shutting_down = ready.message.as_ref().is_some_and(|it| it.contains("node is shutting down"));
        Some(Self { name: name.into(), since, is_silent: ready.status == "Unknown", is_shutting_down })
    }
}
