//! Objects go in; the tests assert what comes out.
#![cfg(test)]

mod admission;
mod claims;
mod diagnosis;
mod edits;
mod environment;
mod folder;
mod frameworks;
mod gang;
mod home;
mod initializers;
mod jobset;
mod kueue;
mod limits;
mod long_arguments;
mod long_scripts;
mod mpi;
mod network;
mod patches;
mod probe;
mod properties;
mod recovery;
mod refusals;
mod reporting;
mod resources;
mod searches;
mod slices;
mod snapshots;
mod support;
mod torchtune;
mod volumes;
