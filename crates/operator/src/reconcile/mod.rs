//! The controllers. [`trainjob`] has the reconcile of a TrainJob.

mod apply;
mod context;
mod error;
mod job_state;
mod nodes;
mod observe;
mod runtimes;
mod schedule;
mod searches;
mod ssh_keys;
#[cfg(test)]
mod tests;
mod trainjob;
mod workers;

pub use self::context::Context;
pub use self::nodes::run_node_controller;
pub use self::observe::unrenderable;
pub use self::runtimes::run_runtime_controller;
pub use self::searches::run_search_controller;
pub use self::workers::run_trainjob_controller;
