//! Objects go in; the tests assert what comes out.
#![cfg(test)]

mod admission;
mod diagnosis;
mod edits;
mod environment;
mod frameworks;
mod home;
mod initializers;
mod kueue;
mod long_arguments;
mod network;
mod patches;
mod properties;
mod refusals;
mod reporting;
mod resources;
mod shape;
mod snapshots;
mod support;
mod volumes;
