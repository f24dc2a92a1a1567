//! The operator as a process: its identity, its shutdown, and helpers for its tasks.

mod apart;
pub mod panics;
mod replica;
mod shutdown;
mod side_thread;

use tracing::Span;

pub use self::apart::apart;
pub use self::replica::Replica;
pub use self::shutdown::{Shutdown, Stage};
pub use self::side_thread::SideThread;

/// Adds the job's namespace and name to each line that is logged inside the span, at any log level.
pub fn job_span(namespace: &str, job: &str) -> Span {
    tracing::error_span!("trainjob", namespace, job)
}
