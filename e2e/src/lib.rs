//! What the cluster tests share. Objects are plain JSON, so that the tests see what any client sees.
#![expect(clippy::unwrap_used, clippy::panic, clippy::missing_panics_doc, reason = "a panic is how a test fails")]

mod audit;
mod capture;
mod client;
mod containers;
mod faults;
mod flaky;
mod jobs;
mod json;
mod kubelet;
mod lab;
mod node;
mod output;
mod peers;
mod pods;
mod ports;
mod process;
mod replicas;
mod sdk;
mod turns;
mod watch;
mod why;

pub use crate::client::Kind;
pub use crate::containers::{BUSYBOX, OBEY, busybox, obedient};
pub use crate::faults::{Configured, Frozen, Refusal, Stopped, Unguarded};
pub use crate::flaky::Flaky;
pub use crate::jobs::{JOB, POD, conditions, example, patches, with_initializer, with_setting};
pub use crate::json::{Json, core, parse};
pub use crate::kubelet::time_in;
pub use crate::lab::Lab;
pub use crate::node::Node;
pub use crate::peers::{HandedOver, Peer};
pub use crate::pods::Phase;
pub use crate::process::Ended;
pub use crate::replicas::Replicas;
pub use crate::sdk::{Index, User};
pub use crate::watch::Watch;

/// The root of the repository.
pub const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
