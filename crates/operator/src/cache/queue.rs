//! The work queue. As in controller-runtime, a job is in it at most once, and only one worker has it at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

/// A job's namespace and name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobKey {
    pub namespace: Arc<str>,
    pub name: Arc<str>,
}

impl JobKey {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

/// The variants are in the order in which they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Something has changed, or is due.
    High,
    /// The job was only seen in a list, so most likely there is nothing to do.
    Low,
}

/// A job's priority, and a number that keeps the jobs of one priority in their order of arrival.
type Position = (Priority, u64);

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    has_work: Notify,
    has_earlier_timer: Notify,
}

#[derive(Default)]
struct State {
    ready: BTreeMap<Position, JobKey>,
    positions: HashMap<JobKey, Position>,
    arrivals: u64,
    /// The jobs that workers have, each with its priority if it was added again meanwhile.
    active: HashMap<JobKey, Option<Priority>>,
    timers: BTreeSet<(Instant, JobKey)>,
    due: HashMap<JobKey, Instant>,
    is_closed: bool,
}

impl Queue {
    pub fn add(&self, job: JobKey, priority: Priority) {
        if self.state.lock().add(job, priority) {
            self.has_work.notify_one();
        }
    }

    /// Adds the job after a delay, unless a worker has taken it before then. Of two delays the earlier counts.
    pub fn add_after(&self, job: JobKey, delay: Duration) {
        if delay.is_zero() {
            return self.add(job, Priority::High);
        }
        let Some(time) = Instant::now().checked_add(delay) else { return };
        let mut state = self.state.lock();
        if state.due.get(&job).is_some_and(|due| *due <= time) {
            return;
        }
        if state.timers.first().is_none_or(|(first, _)| time < *first) {
            self.has_earlier_timer.notify_one();
        }
        state.cancel_timer(&job);
        state.due.insert(job.clone(), time);
        state.timers.insert((time, job));
    }

    /// Waits for a job, which the caller must then pass to [`Self::done`]. Returns `None` once the queue is closed.
    pub async fn next(&self) -> Option<JobKey> {
        loop {
            let mut woken = pin!(self.has_work.notified());
            woken.as_mut().enable();
            {
                let mut state = self.state.lock();
                if state.is_closed {
                    return None;
                }
                if let Some(job) = state.take() {
                    return Some(job);
                }
            }
            woken.await;
        }
    }

    pub fn done(&self, job: JobKey) {
        let mut state = self.state.lock();
        if let Some(Some(priority)) = state.active.remove(&job) {
            state.add(job, priority);
            self.has_work.notify_one();
        }
    }

    /// Hands out no more jobs.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.has_work.notify_waiters();
    }

    /// Adds each delayed job when its time has come.
    pub async fn run_timers(&self) -> ! {
        loop {
            let first = self.state.lock().timers.first().cloned();
            match first {
                Some((time, job)) if time <= Instant::now() => {
                    let mut state = self.state.lock();
                    if state.due.get(&job) == Some(&time) {
                        state.cancel_timer(&job);
                        state.add(job, Priority::High);
                        self.has_work.notify_one();
                    }
                }
                Some((time, _)) => _ = timeout_at(time, self.has_earlier_timer.notified()).await,
                None => self.has_earlier_timer.notified().await,
            }
        }
    }
}

impl State {
    /// Returns whether there is one more job for a worker to take.
    fn add(&mut self, job: JobKey, priority: Priority) -> bool {
        if let Some(again) = self.active.get_mut(&job) {
            *again = Some(again.map_or(priority, |earlier| earlier.min(priority)));
            return false;
        }
        let earlier = self.positions.get(&job).copied();
        if let Some(position) = earlier {
            if position.0 <= priority {
                return false;
            }
            self.ready.remove(&position);
        }
        self.arrivals += 1;
        self.ready.insert((priority, self.arrivals), job.clone());
        self.positions.insert(job, (priority, self.arrivals));
        earlier.is_none()
    }

    fn take(&mut self) -> Option<JobKey> {
        let (_, job) = self.ready.pop_first()?;
        self.positions.remove(&job);
        // Each reconcile sets the job's timer anew.
        self.cancel_timer(&job);
        self.active.insert(job.clone(), None);
        Some(job)
    }

    fn cancel_timer(&mut self, job: &JobKey) {
        if let Some(time) = self.due.remove(job) {
            self.timers.remove(&(time, job.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn key(name: &str) -> JobKey {
        JobKey::new("a", name)
    }

    fn take_all(queue: &Queue) -> Vec<String> {
        std::iter::from_fn(|| queue.next().now_or_never()?).map(|job| job.name.to_string()).collect()
    }

    #[test]
    fn a_changed_job_goes_before_those_that_were_only_listed() {
        let queue = Queue::default();
        for name in ["x", "y", "z"] {
            queue.add(key(name), Priority::Low);
        }
        for (name, priority) in [("new", Priority::High), ("z", Priority::High), ("new", Priority::Low)] {
            queue.add(key(name), priority);
        }
        assert_eq!(take_all(&queue), ["new", "z", "x", "y"]);
    }

    #[test]
    fn a_job_that_changes_during_its_reconcile_comes_once_more_after_it() {
        let queue = Queue::default();
        queue.add(key("j"), Priority::High);
        assert_eq!(take_all(&queue), ["j"]);
        queue.add(key("j"), Priority::High);
        queue.add(key("j"), Priority::Low);
        assert_eq!(take_all(&queue), [""; 0]);
        queue.add(key("listed"), Priority::Low);
        queue.done(key("j"));
        assert_eq!(take_all(&queue), ["j", "listed"]);
        queue.done(key("j"));
        assert_eq!(take_all(&queue), [""; 0]);
    }

    #[tokio::test(start_paused = true)]
    async fn the_earlier_of_two_delays_counts_and_a_reconcile_cancels_it() {
        let (queue, began) = (Queue::default(), Instant::now());
        for (name, seconds) in [("late", 9), ("j", 5), ("j", 2), ("j", 7), ("taken", 1), ("never", u64::MAX)] {
            queue.add_after(key(name), Duration::from_secs(seconds));
        }
        queue.add(key("taken"), Priority::High);
        let worker = async {
            let mut seen = Vec::new();
            while let Ok(Some(job)) = timeout_at(began + Duration::from_mins(1), queue.next()).await {
                seen.push(format!("{} at {}", job.name, began.elapsed().as_secs()));
                queue.done(job);
            }
            seen
        };
        let seen = tokio::select! { biased; seen = worker => seen, never = queue.run_timers() => never };
        assert_eq!(seen, ["taken at 0", "j at 2", "late at 9"]);
    }

    #[tokio::test]
    async fn closing_ends_each_wait() {
        let queue = Queue::default();
        let (first, second, ()) = tokio::join!(queue.next(), queue.next(), async { queue.close() });
        assert_eq!([first, second], [None, None]);
    }
}
