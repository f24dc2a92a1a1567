//! Runs the watches and the reconciles on one thread. They mostly wait for the API server, so one is enough. A thread
//! for each core would make a hundred on a GPU node.

use std::time::{Duration, Instant};
use std::{io, panic, thread};

use parking_lot::Mutex;
use tokio::runtime::{Builder, LocalOptions};

/// Waking up with cold CPU caches costs more than most of the work, so a busy thread wakes at most this often.
const WAKE_INTERVAL: Duration = Duration::from_millis(60);
/// Unused wake-ups are saved up for this long, so that only a lasting load is slowed down.
const CREDIT: Duration = Duration::from_secs(30);

pub fn run<T: 'static>(work: impl Future<Output = T> + 'static) -> io::Result<T> {
    let wakings = Mutex::new(Wakings { paid_until: Instant::now() });
    let pause = move || thread::sleep(wakings.lock().pause_at(Instant::now()));
    let runtime =
        Builder::new_current_thread().enable_all().on_thread_park(pause).build_local(LocalOptions::default())?;
    // The work is spawned as a task, because waking the future that `block_on` runs takes a system call each time.
    Ok(runtime.block_on(runtime.spawn_local(work)).unwrap_or_else(|error| panic::resume_unwind(error.into_panic())))
}

struct Wakings {
    paid_until: Instant,
}

impl Wakings {
    /// How long a thread that has run out of work should sleep.
    fn pause_at(&mut self, now: Instant) -> Duration {
        self.paid_until = self.paid_until.max(now) + WAKE_INTERVAL;
        self.paid_until.saturating_duration_since(now + CREDIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_load_is_held_back_and_never_for_longer_than_one_interval() {
        let mut now = Instant::now();
        let mut wakings = Wakings { paid_until: now };
        let mut after = |idle| {
            let pause = wakings.pause_at(now + idle);
            now += idle + pause;
            pause
        };
        assert!((0..500).all(|_| after(Duration::ZERO).is_zero()));
        assert!((0..1000).all(|_| after(Duration::ZERO) == WAKE_INTERVAL));
        assert_eq!(after(Duration::from_millis(15)), Duration::from_millis(45));
        // A long idle time saves up no more than the credit.
        assert_eq!(after(Duration::from_hours(1)), Duration::ZERO);
        assert_eq!((0..2000).filter(|_| after(Duration::ZERO).is_zero()).count(), 499);
    }
}
