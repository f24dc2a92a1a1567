//! What the text of a log shows. Logs hold secrets, so only reasons, numbers and names of a strict form are taken from
//! them. The words of each cause are in the [catalogue](trainyard_api::reason::Catalogue).

mod attempts;
mod candidates;
mod launcher;
mod lines;
mod location;
mod log_match;
pub(crate) mod mpirun;
mod names;
mod native;
mod progress;
pub(crate) mod rendezvous;
mod start_error;
mod traceback;

pub use self::attempts::lines_of_attempt;
pub(crate) use self::attempts::of_latest_attempt;
pub use self::lines::{rank_of_line, shown_lines};
pub use self::location::is_users_frame;
pub(crate) use self::location::place_in;
pub use self::log_match::LogMatch;
pub(crate) use self::progress::Counters;
