//! What the commands read: files, the objects in them, the operator's configuration, and the cluster.

mod aliases;
pub mod configuration;
pub mod connection;
pub mod files;
pub mod folder;
pub mod job;
pub mod objects;
pub mod outdated;
pub mod runtimes;
pub mod schema;
pub mod watch;
