//! The thread of the watches and the reconciles. Their work is waiting for the API server, so one is enough, where a
//! GPU node would otherwise start a hundred.

use std::time::{Duration, Instant};
use std::{io, panic, thread};

use parking_lot::Mutex;
use tokio::runtime::{Builder, LocalOptions};

/// Waking up with cold caches costs more than most of what there is to do, so a busy thread lets its work gather.
const WAKE_INTERVAL: Duration = Duration::from_millis(60);
/// Wakings that it does not use are saved up for this long, so that only a lasting load is ever held back.
const CREDIT: Duration = Duration::from_secs(30);

pub fn run<T: 'static>(work: impl Future<Output = T> + 'static) -> io::Result<T> {
    let wakings = Mutex::new(Wakings { paid_until: Instant::now() });
    let pause = move || thread::sleep(wakings.lock().pause_at(Instant::now()));
    let runtime =
        Builder::new_current_thread().enable_all().on_thread_park(pause).build_local(LocalOptions::default())?;
    // As a task, since each step between a task and the future that is blocked on takes a system call.
    Ok(runtime.block_on(runtime.spawn_local(work)).unwrap_or_else(|error| panic::resume_unwind(error.into_panic())))
}

struct Wakings {
    paid_until: Instant,
}

impl Wakings {
    /// For a thread that has run out of work.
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
        // A long calm earns no more than the credit.
        assert_eq!(after(Duration::from_hours(1)), Duration::ZERO);
        assert_eq!((0..2000).filter(|_| after(Duration::ZERO).is_zero()).count(), 499);
    }
}
