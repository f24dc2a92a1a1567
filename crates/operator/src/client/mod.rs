//! The client of the API server. Every request has a timeout.

mod cluster;
mod error;
mod list;
pub mod logs;
mod raw;
mod transport;
pub mod watch;

pub use self::cluster::{
    CALL_TIMEOUT, COMPONENT, Clients, Cluster, Kind, additions, call, call_within, delete_through, parsed, set_through,
    strict_create,
};
pub use self::error::CallError;
pub use self::raw::Raw;
pub use self::transport::WriteFence;
