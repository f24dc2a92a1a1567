//! What the text of a log shows. Logs hold secrets, so only reasons and names of a strict form are taken from them.

mod log_match;
pub(crate) mod mpirun;
pub(crate) mod rendezvous;
mod signatures;
mod traceback;

pub use self::log_match::{LogMatch, shown_lines};
pub(crate) use self::signatures::is_caused_by_peer;
