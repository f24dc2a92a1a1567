//! Observations go in; the tests assert the status and the action that come out.
#![cfg(test)]

mod actions;
mod bars;
mod cases;
mod claims;
mod crashes;
mod culprits;
mod deadline;
mod disruptions;
mod ending;
mod events;
mod evictions;
mod exits;
mod hangs;
mod kept_logs;
mod log_matches;
mod metrics;
mod missing;
mod obstacles;
mod output;
mod pods;
mod probes;
mod properties;
mod quota;
mod recovery;
mod rendezvous;
mod retries;
mod rollback;
mod running;
mod scene;
mod silence;
mod startup_faults;
mod suspension;
mod workers;
