//! The one write to a pod.

use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::Timestamp;
use serde_json::json;
use trainyard_lifecycle::disruption::given_up_conditions;

use super::Applier;
use crate::reconcile::error::ReconcileError;

impl Applier<'_> {
    /// Kubernetes does the same to the pods of a node that is deleted. A kubelet that comes back stops the pod.
    pub(super) async fn give_up_pod(&mut self, name: &str, uid: &str) -> Result<(), ReconcileError> {
        let tests = [("/metadata/uid", json!(uid))];
        let values =
            [("/status/phase", json!("Failed")), ("/status/conditions", json!(given_up_conditions(Timestamp::now())))];
        let written = self.cluster.set_in_status::<Pod>((self.namespace(), name), &tests, &values).await;
        self.expect_in(&self.caches.pods.sync, &written.map_err(ReconcileError::Incidental)?);
        tracing::info!(pod = name, "gave up a pod whose node is lost, so that it is replaced");
        Ok(())
    }
}
