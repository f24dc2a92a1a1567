//! Objects go in; the tests assert what comes out.
#![cfg(test)]

mod environment;
mod frameworks;
mod initializers;
mod patches;
mod properties;
mod refusals;
mod resources;
mod shape;
mod snapshots;
mod support;
