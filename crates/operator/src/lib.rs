//! Watches the cluster, serves the webhooks and the pods' reports, and carries out what `trainyard-plan` and
//! `trainyard-lifecycle` decide.
//!
//! Each folder imports only from those above it in this table.
//!
//! | Folder | Holds |
//! |---|---|
//! | `process` | The replica's identity, its shutdown, and what it does about a panic |
//! | `metrics` | The Prometheus registry |
//! | `client` | Requests to the API server: timeouts, retries, watches and logs |
//! | `leader` | Leader election |
//! | `cache` | Informers, their indexed caches, the work queue, and reads that fall back to the API server |
//! | `certificate` | The servers' certificate and its rotation |
//! | `server` | What the HTTP servers share |
//! | `monitoring`, `webhook`, `reports` | The servers of health checks and metrics, of admission, and of the pods' reports |
//! | `reconcile` | The controllers of TrainJobs, searches, runtimes and nodes |
//! | `manager` | Start-up, which wires all of these together |

mod cache;
mod certificate;
mod client;
#[cfg(test)]
mod fake_api;
mod leader;
mod manager;
mod metrics;
mod monitoring;
mod process;
mod reconcile;
mod reports;
mod server;
mod webhook;

pub use crate::client::logs::{read_log, read_tail};
pub use crate::client::{CallError, Kind, call_within, strict_create};
pub use crate::manager::{Options, run, unsupported_settings};
pub use crate::reconcile::unrenderable;
