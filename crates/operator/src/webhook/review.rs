//! Gathers what each verdict needs. `trainyard_plan::admission` gives the verdicts.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::scheduling::v1::PriorityClass;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::core::DynamicObject;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use trainyard_api::optimization::OptimizationJob;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, RuntimeRef, TrainJob};
use trainyard_lifecycle::JobSetFacts;
use trainyard_plan::{ClusterContext, Problem, admission, snapshot};

use super::Request;
use crate::cache::Lookup;
use crate::cache::trim::{self, Parsed};
use crate::client::{CallError, additions, call};

/// A burst of jobs shares one read of their runtime for this long. The reconciler always reads anew.
const MAX_RUNTIME_AGE: Duration = Duration::from_secs(1);

/// Why there is no verdict.
pub(super) enum Undecided {
    /// The object passed the schema, but this field does not parse.
    Unreadable {
        field: String,
        cause: String,
    },
    Call(CallError),
}

impl From<CallError> for Undecided {
    fn from(error: CallError) -> Self {
        Self::Call(error)
    }
}

pub(super) type Verdict = Result<Vec<Problem>, Undecided>;

fn parse<T: DeserializeOwned>(object: Option<&DynamicObject>) -> Result<T, Undecided> {
    let mut value = json!(object);
    // An edit cannot change the status, and so cannot be refused for it.
    value.as_object_mut().map(|fields| fields.remove("status"));
    serde_path_to_error::deserialize(value).map_err(|error| {
        let field = if error.path().iter().len() == 0 { "spec".into() } else { error.path().to_string() };
        Undecided::Unreadable { field, cause: error.into_inner().to_string() }
    })
}

/// Returns the new object and the old one, or nothing if the edit is always admitted.
fn objects<T: DeserializeOwned>(request: &Request) -> Result<Option<(T, Option<T>)>, Undecided> {
    let Some(old) = &request.old_object else { return Ok(Some((parse(request.object.as_ref())?, None))) };
    match parse(Some(old)) {
        Ok(parsed) if old.metadata.deletion_timestamp.is_none() => {
            Ok(Some((parse(request.object.as_ref())?, Some(parsed))))
        }
        // An edit of an unreadable object cannot be judged, and may be the one that repairs it.
        _ => Ok(None),
    }
}

/// Returns the values to set in a job, by their JSON pointers.
pub(super) fn mutations(request: &Request) -> Vec<(String, Value)> {
    let edit = request.object.as_ref().zip(request.old_object.as_ref());
    let mut values = edit.map(|(job, old)| admission::stored_spellings(&job.data, &old.data)).unwrap_or_default();
    // The spellings are restored first, so that a runtime patch which is sent back unchanged keeps its time.
    let mut patched = Cow::Borrowed(request);
    if !values.is_empty()
        && let Ok(patch) = additions(values.clone())
        && let Some(job) = &mut patched.to_mut().object
    {
        let _ = json_patch::patch(&mut job.data, &patch);
    }
    if let Ok(Some((job, old))) = objects(&patched) {
        let times = admission::patch_times(&job, old.as_ref(), &Time(Timestamp::now()));
        values.extend(times.into_iter().map(|(at, time)| (format!("/spec/runtimePatches/{at}/time"), json!(time))));
    }
    values
}

pub(super) fn runtime(request: &Request) -> Verdict {
    Ok(objects(request)?.map(|(runtime, old)| admission::review_runtime(&runtime, old.as_ref())).unwrap_or_default())
}

pub(super) async fn job(lookup: &Lookup, request: &Request) -> Verdict {
    let namespace = request.namespace.as_deref().unwrap_or_default();
    match objects(request)? {
        Some((job, None)) => {
            let review =
                |runtime: Option<&Runtime>, facts: &ClusterContext| admission::review_job(&job, runtime, facts);
            with_runtime(lookup, namespace, &job.spec.runtime_ref, &review).await
        }
        Some((job, Some(old))) if admission::needs_review(&job, &old) => {
            edited_job(lookup, namespace, &job, &old).await
        }
        _ => Ok(Vec::new()),
    }
}

/// The spec is immutable, so only a new search is judged.
pub(super) async fn search(lookup: &Lookup, request: &Request) -> Verdict {
    let Some((search, None)) = objects::<OptimizationJob>(request)? else { return Ok(Vec::new()) };
    let review = |runtime: Option<&Runtime>, facts: &ClusterContext| admission::review_search(&search, runtime, facts);
    let namespace = request.namespace.as_deref().unwrap_or_default();
    with_runtime(lookup, namespace, &search.spec.train_job_template.spec.runtime_ref, &review).await
}

type Review<'a> = &'a (dyn Fn(Option<&Runtime>, &ClusterContext) -> Vec<Problem> + Sync);

/// Reviews a new object with the runtime that it names.
async fn with_runtime(lookup: &Lookup, namespace: &str, wanted: &RuntimeRef, review: Review<'_>) -> Verdict {
    let facts = lookup.cluster_context(namespace).await?;
    if let Some(Ok(recent)) = lookup.runtime(namespace, wanted, MAX_RUNTIME_AGE).await? {
        let problems = with_priority_classes(lookup, Some(&recent), review(Some(&recent), &facts)).await?;
        if !admission::refuses(&problems) {
            return Ok(problems);
        }
    }
    // No job is refused on an earlier answer: the runtime may have been created or mended a moment ago.
    let runtime = lookup.runtime(namespace, wanted, Duration::ZERO).await?;
    let runtime = runtime.transpose().map_err(|cause| Undecided::Unreadable {
        field: "spec.runtimeRef".into(),
        cause: format!("in the runtime, {cause}"),
    })?;
    with_priority_classes(lookup, runtime.as_ref(), review(runtime.as_ref(), &facts)).await
}

async fn with_priority_classes(lookup: &Lookup, runtime: Option<&Runtime>, mut problems: Vec<Problem>) -> Verdict {
    for (name, if_missing) in runtime.map(admission::priority_classes).unwrap_or_default() {
        if call(lookup.cluster.all::<PriorityClass>().get_metadata_opt(name)).await?.is_none() {
            problems.push(if_missing);
        }
    }
    Ok(problems)
}

async fn edited_job(lookup: &Lookup, namespace: &str, job: &TrainJob, old: &TrainJob) -> Verdict {
    let facts = lookup.cluster_context(namespace).await?;
    let runtime = pinned_runtime(lookup, namespace, job).await?;
    let has_active_pods = has_active_pods(lookup, namespace, job).await?;
    Ok(admission::review_job_update(job, old, runtime.as_deref(), &facts, has_active_pods))
}

async fn pinned_runtime(lookup: &Lookup, namespace: &str, job: &TrainJob) -> Result<Option<Arc<Runtime>>, CallError> {
    let stored =
        lookup.config_map(namespace, &snapshot::name(job.metadata.name.as_deref().unwrap_or_default())).await?;
    match stored.and_then(|it| lookup.caches.config_map_contents.read_if_own(&job.into(), &it)) {
        Some(runtime) => Ok(Some(runtime)),
        None => Ok(lookup.stored_runtime(namespace, &job.spec.runtime_ref).await?.and_then(Result::ok).map(Arc::new)),
    }
}

async fn has_active_pods(lookup: &Lookup, namespace: &str, job: &TrainJob) -> Result<bool, CallError> {
    let name = job.metadata.name.as_deref().unwrap_or_default();
    let is_active = |jobset: &Parsed<JobSetFacts>| {
        let own = jobset.as_ref().ok().filter(|it| job.ownership_of(&it.metadata) == Ownership::Own);
        own.is_some_and(JobSetFacts::has_active_jobs)
    };
    let jobsets = &lookup.caches.jobsets;
    if jobsets.sync.is_current() && !jobsets.get(namespace, name).is_some_and(|cached| is_active(&cached)) {
        return Ok(false);
    }
    let stored = lookup.cluster.find(Some(namespace), name).await?;
    Ok(stored.map(trim::jobset).is_some_and(|stored| is_active(&stored)))
}
