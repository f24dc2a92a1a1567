//! The TrainingRuntime of a job whose pods the shipped runtime and a patch cannot hold.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde_json::{Value, json};
use trainyard_api::runtime::FRAMEWORK_LABEL;

use super::job::Job;
use super::pod::Pod;

/// The shipped replicated job with the user's pod template. A field that the user does not set keeps the shipped value.
pub(super) fn with_pod(shipped: &Value, pod: &Pod, env: &[Value]) -> Value {
    let (mut job, mut template) = (shipped.clone(), pod.assemble(env));
    for field in ["restartPolicy", "enableServiceLinks"] {
        if template["spec"].get(field).is_none() {
            template["spec"][field] = shipped["template"]["spec"]["template"]["spec"][field].clone();
        }
    }
    job["template"]["spec"]["template"] = template;
    job
}

/// Turns the shipped runtime into the job's own TrainingRuntime. Its name ends in a digest of its spec, so that a
/// changed job never runs on the runtime of an earlier one.
pub(super) fn make_namespaced(job: &Job, runtime: &mut Value) {
    let mut digest = FnvHasher::default();
    digest.write(runtime["spec"].to_string().as_bytes());
    let stem = job.metadata.name.as_ref().or(job.metadata.generate_name.as_ref());
    let name = format!("{}-{:08x}", stem.map_or("", |it| it.trim_end_matches('-')), digest.finish() >> 32);
    let framework =
        if job.mpi.is_some() { json!("mpi") } else { runtime["metadata"]["labels"][FRAMEWORK_LABEL].take() };
    runtime["kind"] = json!("TrainingRuntime");
    runtime["metadata"] = json!({"name": name, "labels": {FRAMEWORK_LABEL: framework}});
    if let Some(namespace) = &job.metadata.namespace {
        runtime["metadata"]["namespace"] = json!(namespace);
    }
}
