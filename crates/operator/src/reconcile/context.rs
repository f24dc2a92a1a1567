//! What all reconciles share.

use std::num::NonZeroU32;
use std::sync::Arc;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

use crate::cache::Lookup;
use crate::certificate::Certificate;
use crate::metrics::Metrics;
use crate::reports::Inbox;

const LOG_READS_PER_SECOND: NonZeroU32 = NonZeroU32::new(16).unwrap();
/// Nodes that do not answer must not tie up every worker.
const LOG_READERS: usize = 4;
/// Each followed log holds a connection to a node open, through the API server.
const FOLLOWED_LOGS: usize = 64;
/// The reconcile of a job with a long script holds several copies of it.
const LARGE_JOBS_AT_ONCE: usize = 4;

pub struct Context {
    pub(super) lookup: Arc<Lookup>,
    pub(super) certificate: Arc<Certificate>,
    pub(super) inbox: Arc<Inbox>,
    pub(super) metrics: Arc<Metrics>,
    /// These two limit the reads of running pods' logs.
    pub(super) log_rate: DefaultDirectRateLimiter,
    pub(super) log_readers: Semaphore,
    pub(super) followed_logs: Arc<Semaphore>,
    /// A reconcile needs a permit to read a spec that is too large to cache.
    pub(super) large_jobs: Semaphore,
}

impl Context {
    pub fn new(lookup: Arc<Lookup>, certificate: Arc<Certificate>, inbox: Arc<Inbox>, metrics: Arc<Metrics>) -> Self {
        Self {
            lookup,
            certificate,
            inbox,
            metrics,
            log_rate: RateLimiter::direct(Quota::per_second(LOG_READS_PER_SECOND)),
            log_readers: Semaphore::new(LOG_READERS),
            followed_logs: Arc::new(Semaphore::new(FOLLOWED_LOGS)),
            large_jobs: Semaphore::new(LARGE_JOBS_AT_ONCE),
        }
    }
}
