//! The controller of OptimizationJobs. Searches are few and their templates can be large, so they are not cached.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, future};
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use kube::core::DeserializeGuard;
use kube::runtime::WatchStreamExt;
use trainyard_api::optimization::{OptimizationJob, OptimizationJobStatus, TrialStatus};
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::search::{self, is_trial_of};
use trainyard_plan::{admission, trial};

use crate::cache::{CachedJob, JobKey, Lookup, Priority, Queue};
use crate::client::CallError;
use crate::client::watch::Watch;
use crate::process::panics;

const WORKERS: usize = 4;
const RETRY: Duration = Duration::from_secs(3);
/// A search that is under way is reconciled this often, since a new list of the TrainJobs enqueues none.
const RESYNC: Duration = Duration::from_secs(20);

pub async fn run_search_controller(lookup: &Lookup) {
    if !lookup.defaults.runs_searches() {
        return;
    }
    let queue = lookup.caches.new_search_queue();
    let searches = Watch { metadata_only: true, ..Watch::all::<OptimizationJob>() }.events(&lookup.cluster);
    let enqueue = searches.applied_objects().for_each(async |search| match search {
        Ok(search) => {
            queue.add(JobKey::new(&search.namespace().unwrap_or_default(), &search.name_any()), Priority::High);
        }
        Err(error) => tracing::warn!(%error, "the watch of OptimizationJobs failed"),
    });
    let workers = future::join_all((0..WORKERS).map(|_| work(lookup, &queue)));
    future::join3(enqueue, workers, queue.run_timers()).await;
}

async fn work(lookup: &Lookup, queue: &Queue) {
    while let Some(key) = queue.next().await {
        lookup.caches.current().await;
        let delay = match panics::contain_async(Box::pin(reconcile(lookup, &key))).await {
            Some(Ok(delay)) => delay,
            Some(Err(error)) => {
                if !error.is_conflict() {
                    tracing::warn!(%error, namespace = &*key.namespace, search = &*key.name, "will retry");
                }
                Some(RETRY)
            }
            None => Some(RESYNC),
        };
        if let Some(delay) = delay {
            queue.add_after(key.clone(), delay);
        }
        queue.done(key);
    }
}

/// Returns when to reconcile again.
async fn reconcile(lookup: &Lookup, key: &JobKey) -> Result<Option<Duration>, CallError> {
    let (cluster, now) = (&lookup.cluster, Timestamp::now());
    let mut search = match cluster.find::<OptimizationJob>(Some(&key.namespace), &key.name).await? {
        Some(DeserializeGuard(Ok(search))) if search.metadata.deletion_timestamp.is_none() => search,
        Some(DeserializeGuard(Err(invalid))) => {
            let since = invalid.metadata.creation_timestamp.as_ref().map_or(now, |time| time.0);
            let status = search::refused(<_>::default(), &format!("it cannot be read: {}", invalid.error), since);
            return cluster.set_status::<OptimizationJob>(&invalid.metadata, &status).await.map(|_| None);
        }
        _ => return Ok(None),
    };
    let mut status = if let Some(problem) = admission::review_parameters(&search).iter().find(|it| it.refuses()) {
        search::refused(search.status.clone().unwrap_or_default(), &format!("{problem}. Fix: {}", problem.fix), now)
    } else {
        let jobs = jobs_of(lookup, key, &search).await?;
        search::decide(&search, &jobs.iter().filter_map(|job| job.facts.as_ref().ok()).collect::<Vec<_>>(), now)
    };
    store(lookup, &mut search, &status).await?;
    if status.outcome().is_some() {
        return Ok(None);
    }
    // The next reconcile finds each new TrainJob, and enters its state.
    for (index, entry) in status.trials.iter_mut().enumerate().filter(|(_, entry)| entry.state.is_none()) {
        create(lookup, &search, &trial(&search, index), entry).await?;
    }
    store(lookup, &mut search, &status).await?;
    let is_held_up = status.trials.iter().any(|entry| entry.state.is_none());
    Ok(Some(if is_held_up { RETRY } else { RESYNC }))
}

async fn jobs_of(lookup: &Lookup, key: &JobKey, search: &OptimizationJob) -> Result<Vec<Arc<CachedJob>>, CallError> {
    let mut jobs = Vec::new();
    for entry in search.status.iter().flat_map(|status| &status.trials) {
        let cached = lookup.caches.trainjobs.get(&key.namespace, &entry.train_job_name);
        jobs.extend(match cached.filter(|job| is_trial_of(job.metadata(), search)) {
            // The trial is about to count as deleted, which is too much to rest on a cache that may be behind.
            None if entry.state.is_some() && !entry.is_finished() => {
                let stored = lookup.cluster.find::<TrainJob>(Some(&key.namespace), &entry.train_job_name).await?;
                stored.map(|job| Arc::new(job.into()))
            }
            cached => cached,
        });
    }
    Ok(jobs)
}

async fn store(lookup: &Lookup, search: &mut OptimizationJob, status: &OptimizationJobStatus) -> Result<(), CallError> {
    if search.status.as_ref() != Some(status) {
        let written = lookup.cluster.set_status::<OptimizationJob>(&search.metadata, status).await?;
        (search.metadata.resource_version, search.status) = (written.resource_version(), Some(status.clone()));
    }
    Ok(())
}

/// A refusal goes into the trial's entry, and the trial is tried again.
async fn create(
    lookup: &Lookup,
    search: &OptimizationJob,
    job: &TrainJob,
    entry: &mut TrialStatus,
) -> Result<(), CallError> {
    match lookup.cluster.create(job).await {
        Ok(_) => {}
        Err(error) if error.is_already_exists() => {
            let other = lookup.caches.trainjobs.get(&job.namespace().unwrap_or_default(), &entry.train_job_name);
            if other.is_some_and(|other| !is_trial_of(other.metadata(), search)) {
                let hint = "delete that job, and the search goes on by itself; or submit the search under another name";
                search::explain(entry, "NameConflict", "another TrainJob has its name".into(), hint);
            }
        }
        Err(error @ CallError::Answer(_)) if !error.is_conflict() => {
            let hint = "mend what the message names, and the search goes on by itself; or submit the search again";
            search::explain(entry, "TrialRefused", format!("cannot create its TrainJob: {error}"), hint);
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
