//! The CRDs, generated from the Rust types.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use serde_json::{Value, json};

use crate::optimization::OptimizationJob;
use crate::runtime::{ClusterTrainingRuntime, TrainingRuntime};
use crate::schema;
use crate::trainjob::TrainJob;

/// The CRDs of TrainJob, TrainingRuntime, ClusterTrainingRuntime and OptimizationJob.
pub fn all() -> serde_json::Result<[Value; 4]> {
    Ok([
        finish(TrainJob::crd())?,
        finish(TrainingRuntime::crd())?,
        finish(ClusterTrainingRuntime::crd())?,
        finish(OptimizationJob::crd())?,
    ])
}

fn finish(crd: CustomResourceDefinition) -> serde_json::Result<Value> {
    let mut crd = serde_json::to_value(crd)?;
    let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    // `spec` is not required, because Kubeflow Trainer's CRDs allow an object without one.
    root.as_object_mut().map(|root| root.remove("required"));
    root["properties"]["apiVersion"] = json!({"type": "string", "description": crate::API_VERSION});
    root["properties"]["kind"] = json!({"type": "string", "description": "The kind of this object."});
    root["properties"]["metadata"] = json!({"type": "object"});
    schema::walk("", root, &mut |_, schema| {
        // Without this marker the API server drops a null, and applies the default.
        schema.remove("nullable");
        if let Some(Value::String(description)) = schema.get_mut("description") {
            *description = description.replace('\n', " ");
        }
    });
    Ok(crd)
}
