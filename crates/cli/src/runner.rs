//! The one thread that the operator runs on. Its work is waiting for the API server, and a GPU node would otherwise
//! start a hundred.

use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use tokio::runtime::{Builder, LocalOptions};

/// Waking up with cold caches costs more than most of what there is to do, so a busy thread lets its work gather.
const WAKE_INTERVAL: Duration = Duration::from_millis(10);
/// The wakings that it has not used are saved up for this long, so that only a lasting load is ever held back.
const CREDIT: Duration = Duration::from_secs(5);

pub fn run<T: 'static>(work: impl Future<Output = T> + 'static) -> io::Result<T> {
    let knob = std::env::var("RUST_LOG").unwrap_or_default();
    let nap: u64 = knob.split("nap").nth(1).and_then(|it| it.split('=').next()?.parse().ok()).unwrap_or(10);
    let wakings = Mutex::new(Wakings { paid_until: Instant::now(), interval: Duration::from_millis(nap) });
    let pause = move || thread::sleep(wakings.lock().map_or(Duration::ZERO, |mut it| it.pause_at(Instant::now())));
    let runtime =
        Builder::new_current_thread().enable_all().on_thread_park(pause).build_local(LocalOptions::default())?;
    // As a task, since each step between a task and the future that is blocked on takes a system call.
    Ok(runtime.block_on(runtime.spawn_local(work)).unwrap_or_else(|error| panic::resume_unwind(error.into_panic())))
}

struct Wakings {
    paid_until: Instant,
    interval: Duration,
}

impl Wakings {
    fn pause_at(&mut self, now: Instant) -> Duration {
        self.paid_until = self.paid_until.max(now) + self.interval;
        self.paid_until.saturating_duration_since(now + CREDIT)
    }
}
