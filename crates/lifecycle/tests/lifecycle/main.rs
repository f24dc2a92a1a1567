//! Observations go in; the tests assert the status and the action that come out.
#![cfg(test)]

mod clues;
mod crashes;
mod deadline;
mod ending;
mod holdups;
mod notices;
mod obstacles;
mod pods;
mod properties;
mod running;
mod scene;
mod suspension;
