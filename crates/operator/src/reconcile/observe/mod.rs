//! Gathers what the decisions about a job need, from the caches wherever they can be trusted. Nothing here writes.

mod crash_logs;
mod evidence;
mod logs;
mod missing_job;
mod objective;
mod objects;
mod render;
mod runtime;
mod settings;
mod unreadable;

pub(super) use self::crash_logs::stall_logs;
pub(super) use self::evidence::{evidence, obstacle};
pub(super) use self::logs::logs;
pub(super) use self::objective::add_printed_objective;
pub(super) use self::objects::objects;
pub(super) use self::render::input_warnings;
pub use self::runtime::unrenderable;
pub(super) use self::unreadable::unreadable_job;
