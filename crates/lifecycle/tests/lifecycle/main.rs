//! Observations go in; the tests assert the status and the action that come out.
#![cfg(test)]

mod bars;
mod claims;
mod clues;
mod crashes;
mod deadline;
mod disruptions;
mod ending;
mod evictions;
mod exits;
mod hangs;
mod holdups;
mod measures;
mod missing;
mod notices;
mod obstacles;
mod output;
mod pods;
mod properties;
mod quota;
mod remedies;
mod rendezvous;
mod rollback;
mod running;
mod scene;
mod silence;
mod suspension;
mod workers;
