//! When each job is looked at again, and how often its status is written. None of it needs to survive a restart.

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use moka::Expiry;
use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::time::Instant;
use trainyard_lifecycle::{CrashLog, LogActivityByPod};

use super::missing_job::Inquiry;

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// Also the longest that a job waits once a cause that is not watched has been mended.
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// A restart of the API server or of a webhook is no reason to alarm the job's owner.
const PATIENCE: Duration = Duration::from_secs(5);
const WRITE_INTERVAL: Duration = Duration::from_secs(1);
/// As often as the SDK reports from one process.
const REPORT_INTERVAL: Duration = Duration::from_secs(5);
/// A look reads all of a job's pods, and each pod's change asks for one. With a rest in between, the work grows as the
/// job does, and not as its square.
const REST_PER_POD: Duration = Duration::from_micros(200);
/// A suspension waits for it, and so does the log of a crashed pod that is about to be deleted.
const LONGEST_REST: Duration = Duration::from_secs(1);
/// Counted from the next look that is arranged, if there is one.
const FORGET_AFTER: Duration = Duration::from_mins(5);

/// What is remembered of a job between two looks.
#[derive(Default)]
struct History {
    failures: u32,
    failing_since: Option<Instant>,
    last_write: Option<Instant>,
    rests_until: Option<Instant>,
    memory: Memory,
}

/// What would be costly to find out again.
#[derive(Default)]
pub(super) struct Memory {
    pub logs: Vec<CrashLog>,
    pub log_activity: LogActivityByPod,
    pub inquiry: Option<Box<Inquiry>>,
    /// Whether the job has had a JobSet, or a try to make one has gone unanswered.
    pub may_have_run: bool,
    /// Whether the job has been told of a panic in its reconcile.
    pub has_panicked: bool,
    /// The name of the Secret that was made for the job's SSH keys.
    pub keys: Option<String>,
    /// The version of the job's snapshot, and the annotations of the runtime in it.
    pub runtime: Option<(String, Option<Box<ObjectMeta>>)>,
}

/// One job's pace during one look.
#[derive(Default)]
pub(super) struct Pace {
    history: History,
    failed: bool,
    next_look: Option<Instant>,
}

impl Pace {
    pub fn look_again_in(&mut self, delay: Duration) {
        self.next_look = self.next_look.into_iter().chain(Instant::now().checked_add(delay)).min();
    }

    pub fn fail(&mut self) {
        if !std::mem::replace(&mut self.failed, true) {
            self.history.failing_since.get_or_insert_with(Instant::now);
            self.history.failures = self.history.failures.saturating_add(1);
            // Spread out, since one outage fails many jobs in the same instant.
            let spread = fastrand::u32(..256);
            self.look_again_in(self.retry_delay().saturating_sub(self.retry_delay() * spread / 1024));
        }
    }

    pub fn has_failed_for_a_while(&self) -> bool {
        self.history.failing_since.is_some_and(|since| since.elapsed() >= PATIENCE)
    }

    /// Whether a write that can wait should, in which case a look is arranged. It waits longer while the job fails:
    /// each write brings another try, whose error may be worded differently again.
    pub fn defer_write(&mut self, is_only_a_report: bool) -> bool {
        let interval = if is_only_a_report { REPORT_INTERVAL } else { WRITE_INTERVAL };
        let interval = if self.failed { interval.max(self.retry_delay()) } else { interval };
        let left = self.history.last_write.and_then(|last| interval.checked_sub(last.elapsed()));
        left.inspect(|left| self.look_again_in(*left)).is_some()
    }

    pub fn rest_after(&mut self, pods: usize) {
        let rest = REST_PER_POD.saturating_mul(pods.try_into().unwrap_or(u32::MAX));
        self.history.rests_until = Some(Instant::now() + rest.min(LONGEST_REST));
    }

    pub fn wrote(&mut self) {
        self.history.last_write = Some(Instant::now());
    }

    pub fn memory(&mut self) -> &mut Memory {
        &mut self.history.memory
    }

    fn retry_delay(&self) -> Duration {
        FIRST_RETRY.saturating_mul(2_u32.saturating_pow(self.history.failures.saturating_sub(1))).min(LONGEST_RETRY)
    }
}

#[derive(Clone)]
struct Entry {
    history: Arc<Mutex<History>>,
    lifetime: Duration,
}

struct Lifetime;

impl Expiry<String, Entry> for Lifetime {
    fn expire_after_create(&self, _: &String, entry: &Entry, _: std::time::Instant) -> Option<Duration> {
        Some(entry.lifetime)
    }
}

/// The history of each job that was reconciled lately, by UID.
pub(super) struct Paces(Cache<String, Entry>);

impl Default for Paces {
    fn default() -> Self {
        Self(Cache::builder().expire_after(Lifetime).build())
    }
}

impl Paces {
    /// How much longer the job's next look must wait.
    pub fn rest_left(&self, uid: &str) -> Option<Duration> {
        let rests_until = self.0.get(uid)?.history.lock().rests_until?;
        rests_until.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }

    pub fn take(&self, uid: &str) -> Pace {
        let history = self.0.remove(uid).map(|entry| std::mem::take(&mut *entry.history.lock()));
        Pace { history: history.unwrap_or_default(), ..Pace::default() }
    }

    /// Ends a look, and returns the time until the next.
    pub fn put(&self, uid: String, Pace { mut history, failed, next_look }: Pace) -> Option<Duration> {
        if !failed {
            history = History { failures: 0, failing_since: None, ..history };
        }
        let delay = next_look.map(|time| time.saturating_duration_since(Instant::now()));
        let lifetime = FORGET_AFTER.saturating_add(delay.unwrap_or_default());
        self.0.insert(uid, Entry { history: Arc::new(history.into()), lifetime });
        delay
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    fn look(paces: &Paces, uid: &str, during: impl FnOnce(&mut Pace)) -> Option<Duration> {
        let mut pace = paces.take(uid);
        during(&mut pace);
        paces.put(uid.into(), pace)
    }

    fn assert_about(delay: Option<Duration>, millis: u128) {
        assert!((millis * 3 / 4..=millis).contains(&delay.unwrap().as_millis()), "{delay:?} is not {millis} ms");
    }

    #[tokio::test(start_paused = true)]
    async fn retries_back_off_for_each_job_alone_until_a_success() {
        let paces = Paces::default();
        for millis in [250, 500, 1000, 2000, 4000, 8000, 16_000].into_iter().chain([30_000; 40]) {
            assert_about(look(&paces, "a", Pace::fail), millis);
        }
        assert_about(look(&paces, "b", Pace::fail), 250);
        assert_eq!(look(&paces, "a", |_| {}), None);
        assert_about(look(&paces, "a", Pace::fail), 250);
    }

    #[tokio::test(start_paused = true)]
    async fn a_retry_never_postpones_a_deadline() {
        let delay = look(&Paces::default(), "a", |pace| {
            pace.look_again_in(Duration::from_millis(7));
            pace.fail();
            pace.look_again_in(Duration::MAX);
        });
        assert_eq!(delay, Some(Duration::from_millis(7)));
    }

    #[tokio::test(start_paused = true)]
    async fn a_failure_counts_once_it_has_lasted() {
        let mut pace = Pace::default();
        pace.fail();
        assert!(!pace.has_failed_for_a_while());
        advance(PATIENCE).await;
        assert!(pace.has_failed_for_a_while());
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_rests_between_two_looks_for_as_long_as_it_is_large() {
        let paces = Paces::default();
        for (uid, pods) in [("queued", 0), ("small", 4), ("large", 2500), ("largest", 100_000)] {
            look(&paces, uid, |pace| pace.rest_after(pods));
        }
        assert_eq!(paces.rest_left("queued"), None);
        advance(Duration::from_millis(1)).await;
        let left = ["small", "large", "largest"].map(|uid| paces.rest_left(uid).map(|it| it.as_millis()));
        assert_eq!(left, [None, Some(499), Some(999)]);
        advance(Duration::from_millis(999)).await;
        assert_eq!(paces.rest_left("largest"), None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_waits_out_the_interval() {
        let paces = Paces::default();
        look(&paces, "a", Pace::wrote);
        advance(Duration::from_millis(400)).await;
        assert_eq!(look(&paces, "a", |pace| assert!(pace.defer_write(false))), Some(Duration::from_millis(600)));
        advance(Duration::from_millis(601)).await;
        assert_eq!(look(&paces, "a", |pace| assert!(!pace.defer_write(false))), None);
    }
}
