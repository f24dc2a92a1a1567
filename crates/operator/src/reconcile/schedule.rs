//! When a job is reconciled again, and how often its status is written.

use std::mem;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use tokio::time::Instant;

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// This is also the longest that a job waits once a cause that is not watched has been mended.
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// A shorter failure, such as a restart of the API server or of a webhook, is no reason to alarm the job's owner.
const PATIENCE: Duration = Duration::from_secs(5);
const WRITE_INTERVAL: Duration = Duration::from_secs(1);
/// The SDK reports this often from one process.
const REPORT_INTERVAL: Duration = Duration::from_secs(5);
/// A reconcile reads all of a job's pods. Without a rest, thousands of pods that fail together would keep a core busy.
const REST_PER_POD: Duration = Duration::from_micros(200);
/// A suspension waits for the rest to end, and so does the log of a crashed pod that is about to be deleted.
const LONGEST_REST: Duration = Duration::from_secs(1);
/// The clock may be set meanwhile, so a time that is further away is checked again after this long.
const LONGEST_DELAY: Duration = Duration::from_hours(24);

#[derive(Default)]
pub(super) struct Schedule {
    /// How many reconciles in a row have failed.
    failures: u32,
    failing_since: Option<Instant>,
    /// True if the current reconcile has failed.
    has_failed: bool,
    last_write: Option<Instant>,
    rests_until: Option<Instant>,
    requeue: Option<Instant>,
}

impl Schedule {
    pub fn requeue_in(&mut self, delay: Duration) {
        let time = Instant::now() + delay.min(LONGEST_DELAY);
        self.requeue = Some(self.requeue.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn requeue_at(&mut self, time: Option<Timestamp>) {
        if let Some(time) = time {
            self.requeue_in(time.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        }
    }

    pub fn fail(&mut self) {
        if mem::replace(&mut self.has_failed, true) {
            return;
        }
        self.failing_since.get_or_insert_with(Instant::now);
        self.failures = self.failures.saturating_add(1);
        // The retries are spread out, since one outage fails many jobs in the same instant.
        self.requeue_in(self.retry_delay().mul_f64(1.0 - fastrand::f64() / 4.0));
    }

    pub fn has_failed_for_a_while(&self) -> bool {
        self.has_failed_for(PATIENCE)
    }

    pub fn has_failed_for(&self, duration: Duration) -> bool {
        self.failing_since.is_some_and(|since| since.elapsed() >= duration)
    }

    /// Returns whether a minor write should wait, and then requeues the job for it. It waits longer while the job
    /// fails, because each write causes another try, whose error may be worded differently again.
    pub fn defer_write(&mut self, is_only_a_report: bool) -> bool {
        let interval = if is_only_a_report { REPORT_INTERVAL } else { WRITE_INTERVAL };
        let interval = if self.has_failed { interval.max(self.retry_delay()) } else { interval };
        let left = self.last_write.and_then(|last| interval.checked_sub(last.elapsed()));
        left.inspect(|left| self.requeue_in(*left)).is_some()
    }

    pub fn wrote_status(&mut self) {
        self.last_write = Some(Instant::now());
    }

    pub fn rest_after(&mut self, pods: usize) {
        let rest = REST_PER_POD.saturating_mul(pods.try_into().unwrap_or(u32::MAX));
        self.rests_until = Some(Instant::now() + rest.min(LONGEST_REST));
    }

    pub fn rest_left(&self) -> Option<Duration> {
        self.rests_until?.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }

    /// Ends a reconcile, and returns the time until the next.
    pub fn finish(&mut self) -> Option<Duration> {
        if !mem::take(&mut self.has_failed) {
            (self.failures, self.failing_since) = (0, None);
        }
        self.requeue.take().map(|time| time.saturating_duration_since(Instant::now()))
    }

    fn retry_delay(&self) -> Duration {
        FIRST_RETRY.saturating_mul(2_u32.saturating_pow(self.failures.saturating_sub(1))).min(LONGEST_RETRY)
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    fn reconcile(schedule: &mut Schedule, during: impl FnOnce(&mut Schedule)) -> Option<Duration> {
        during(schedule);
        schedule.finish()
    }

    fn assert_about(delay: Option<Duration>, millis: u128) {
        assert!((millis * 3 / 4..=millis).contains(&delay.unwrap().as_millis()), "{delay:?} is not {millis} ms");
    }

    #[tokio::test(start_paused = true)]
    async fn retries_back_off_until_a_success() {
        let schedule = &mut Schedule::default();
        for millis in [250, 500, 1000, 2000, 4000, 8000, 16_000].into_iter().chain([30_000; 40]) {
            assert_about(reconcile(schedule, Schedule::fail), millis);
        }
        assert_eq!(reconcile(schedule, |_| {}), None);
        assert_about(reconcile(schedule, Schedule::fail), 250);
    }

    #[tokio::test(start_paused = true)]
    async fn a_retry_never_postpones_a_deadline() {
        let delay = reconcile(&mut Schedule::default(), |schedule| {
            schedule.requeue_in(Duration::from_millis(7));
            schedule.fail();
            schedule.requeue_in(Duration::MAX);
        });
        assert_eq!(delay, Some(Duration::from_millis(7)));
    }

    #[tokio::test(start_paused = true)]
    async fn a_failure_counts_once_it_has_lasted() {
        let mut schedule = Schedule::default();
        schedule.fail();
        assert!(!schedule.has_failed_for_a_while());
        advance(PATIENCE).await;
        assert!(schedule.has_failed_for_a_while());
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_rests_between_two_reconciles_for_as_long_as_it_is_large() {
        let schedules = [0, 4, 2500, 100_000].map(|pods| {
            let mut schedule = Schedule::default();
            schedule.rest_after(pods);
            schedule
        });
        assert_eq!(schedules[0].rest_left(), None);
        advance(Duration::from_millis(1)).await;
        let left = schedules.each_ref().map(|it| it.rest_left().map(|left| left.as_millis()));
        assert_eq!(left, [None, None, Some(499), Some(999)]);
        advance(Duration::from_millis(999)).await;
        assert_eq!(schedules[3].rest_left(), None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_waits_out_the_interval() {
        let schedule = &mut Schedule::default();
        reconcile(schedule, Schedule::wrote_status);
        advance(Duration::from_millis(400)).await;
        assert_eq!(reconcile(schedule, |it| assert!(it.defer_write(false))), Some(Duration::from_millis(600)));
        advance(Duration::from_millis(601)).await;
        assert_eq!(reconcile(schedule, |it| assert!(!it.defer_write(false))), None);
    }
}
