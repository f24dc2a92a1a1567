//! Observations go in; the tests assert the status and the action that come out.
#![cfg(test)]

mod deadline;
mod ending;
mod notices;
mod obstacles;
mod properties;
mod running;
mod scene;
mod suspension;
