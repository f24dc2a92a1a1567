//! The operator as a process: its identity, its shutdown, and what it does about a panic.

pub mod panics;
mod replica;
mod shutdown;

use tracing::Span;

pub use self::replica::Replica;
pub use self::shutdown::{Shutdown, Stage};

/// Adds the job's namespace and name to each line that is logged inside the span, at any log level.
pub fn job_span(namespace: &str, job: &str) -> Span {
    tracing::error_span!("trainjob", namespace, job)
}
