//! Turns a TrainJob and its runtime into a JobSet and a list of problems. [`render()`] lists the steps.
//!
//! Everything here is pure, so the operator and the command line cannot disagree.

pub mod admission;
pub mod config_map;
mod containers;
mod folder;
mod framework;
mod gang;
mod input;
mod jobs;
mod launch;
mod monitoring;
mod owned_objects;
mod patch;
mod problem;
mod render;
mod resources;
mod scratch;
pub mod snapshot;
mod trial;
mod validate;

pub use crate::containers::default_env::default_env_maps;
pub use crate::framework::COORDINATOR_PORT;
pub use crate::framework::mpi::{PRIVATE_KEY, PUBLIC_KEY, hostfile_name, ssh_secret_name};
pub use crate::input::cluster::{ClusterContext, NamespaceInfo};
pub use crate::input::role::{LAUNCHER, MPI_HOSTFILE_VOLUME, MPI_KEYS_VOLUME, training_jobs};
pub use crate::input::settings::settings_in_force;
pub use crate::launch::expansion::references;
pub use crate::monitoring::probe::probe_files;
pub use crate::owned_objects::{OwnedObjects, owned_objects};
pub use crate::problem::{Field, Problem, Severity, Subject};
pub use crate::render::{Plan, placements, render};
pub use crate::trial::trial;
