//! What the leader remembers of a job between two reconciles. None of it needs to survive a restart.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use moka::Expiry;
use moka::sync::Cache;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;
use trainyard_api::pod::Placements;
use trainyard_lifecycle::{Cause, CrashLog, LogActivityByPod, MissingJob};

use super::error::ReconcileError;
use super::schedule::Schedule;
use super::ssh_keys::SecretNames;
use crate::metrics::Outcome;

/// A state is dropped this long after the job's last reconcile, or after its next one was due.
const FORGET_AFTER: Duration = Duration::from_mins(5);
const BUSY_RETRY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct JobState {
    pub schedule: Schedule,
    /// The worst that has happened in the current reconcile.
    pub outcome: Outcome,
    pub crash_logs: Vec<CrashLog>,
    pub followed_logs: Vec<FollowedLog>,
    pub log_activity: LogActivityByPod,
    pub dry_run: Option<Box<DryRun>>,
    /// True if the job has had a JobSet, or a request to create one has gone unanswered.
    pub may_have_run: bool,
    /// The Secret that was made for the SSH keys of the job's next JobSet.
    pub ssh_secret: Option<Box<SecretNames>>,
    /// The resource version of the job's snapshot, and the annotations of the runtime in it.
    pub runtime_annotations: Option<(String, Option<Box<ObjectMeta>>)>,
    /// These are kept only for a job whose spec is too large to cache.
    pub placements: Option<Box<KnownPlacements>>,
    has_panicked: bool,
}

/// The log of a container that was still running when another failed, and that is being read to its end.
pub(super) struct FollowedLog {
    pub pod: String,
    pub container: String,
    pub text: AbortOnDropHandle<Option<String>>,
}

/// Where a suspended job's pods should go, and the versions of what that was worked out from.
pub(super) struct KnownPlacements {
    pub generation: Option<i64>,
    pub snapshot_version: String,
    pub placements: Placements,
}

/// The latest dry run of a Job that JobSet has not made.
pub(super) struct DryRun {
    pub job: MissingJob,
    pub next_try: tokio::time::Instant,
    pub cause: Option<Cause>,
}

impl JobState {
    /// Logs the error and schedules the retry. Returns its cause if that should be the job's diagnosis.
    pub fn record_error(&mut self, error: ReconcileError) -> Option<Cause> {
        match error {
            ReconcileError::JobGone => None,
            ReconcileError::Busy => {
                self.schedule.requeue_in(BUSY_RETRY.mul_f64(0.5 + fastrand::f64()));
                None
            }
            ReconcileError::Blocked(cause) => {
                self.outcome = self.outcome.max(Outcome::Blocked);
                Some(cause)
            }
            ReconcileError::Refused(cause) => {
                tracing::debug!(cause = cause.message(), "will retry");
                self.retry(Outcome::Blocked);
                Some(cause)
            }
            ReconcileError::Unanswered(cause) => {
                tracing::warn!(cause = cause.message(), "will retry");
                self.retry(Outcome::Error);
                self.schedule.has_failed_for_a_while().then_some(cause)
            }
            ReconcileError::Outdated => {
                self.retry(Outcome::Conflict);
                None
            }
            ReconcileError::Incidental(error) => {
                tracing::warn!(cause = error.to_string(), "will retry");
                self.retry(Outcome::Error);
                None
            }
        }
    }

    /// Schedules the retry, and returns whether this is the job's first panic.
    pub fn record_panic(&mut self) -> bool {
        self.retry(Outcome::Error);
        !mem::replace(&mut self.has_panicked, true)
    }

    fn retry(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
        self.schedule.fail();
    }
}

/// The state of each job that was reconciled lately, by UID.
pub(super) struct JobStates(Cache<String, Entry>);

#[derive(Clone)]
struct Entry {
    state: Arc<Mutex<JobState>>,
    lifetime: Duration,
}

struct Lifetime;

impl Expiry<String, Entry> for Lifetime {
    fn expire_after_create(&self, _: &String, entry: &Entry, _: Instant) -> Option<Duration> {
        Some(entry.lifetime)
    }
}

impl Default for JobStates {
    fn default() -> Self {
        Self(Cache::builder().expire_after(Lifetime).build())
    }
}

impl JobStates {
    /// Returns how much longer the job's next reconcile must wait.
    pub fn rest_left(&self, uid: &str) -> Option<Duration> {
        self.0.get(uid)?.state.lock().schedule.rest_left()
    }

    pub fn take(&self, uid: &str) -> JobState {
        self.0.remove(uid).map(|entry| mem::take(&mut *entry.state.lock())).unwrap_or_default()
    }

    /// Ends a reconcile, and returns the time until the next.
    pub fn put(&self, uid: String, mut state: JobState) -> Option<Duration> {
        let delay = state.schedule.finish();
        state.outcome = Outcome::default();
        let lifetime = FORGET_AFTER.saturating_add(delay.unwrap_or_default());
        self.0.insert(uid, Entry { state: Arc::new(state.into()), lifetime });
        delay
    }
}
