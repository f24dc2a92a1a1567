//! What the cluster tests share. Objects are plain JSON, so that the tests see what any client sees.
#![expect(clippy::unwrap_used, clippy::panic, clippy::missing_panics_doc, reason = "a panic is how a test fails")]

mod audit;
mod capture;
mod client;
mod command;
mod containers;
mod faults;
mod flaky;
mod jobs;
mod json;
mod lab;
mod older;
mod peers;
mod pods;
mod ports;
mod relay;
mod replicas;
mod reports;
mod resuming;
mod sdk;
mod searches;
mod training;
mod turns;
mod volumes;
mod watch;
mod why;

pub use crate::client::Kind;
pub use crate::command::{Exit, Running, folder};
pub use crate::containers::{BUSYBOX, OBEY, busybox, obedient};
pub use crate::faults::{Configured, Frozen, Refusal, Stopped, Unguarded};
pub use crate::flaky::Flaky;
pub use crate::jobs::{JOB, POD, conditions, example, patches, with_initializer, with_setting};
pub use crate::json::{Json, assert_contains, core, parse, time_in, uid, variable};
pub use crate::lab::Lab;
pub use crate::older::{PEERS_SCRIPT, older_file};
pub use crate::peers::{HandedOver, Peer};
pub use crate::pods::{Ended, Phase};
pub use crate::relay::Relay;
pub use crate::replicas::Replicas;
pub use crate::resuming::{Resuming, resuming_job};
pub use crate::sdk::{Index, User};
pub use crate::searches::grid_of;
pub use crate::training::{Launcher, training_job};
pub use crate::watch::Watch;

/// The root of the repository.
pub const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
