//! The `trainyard` command. It is a library only so that two programs can share it.

mod commands;
mod input;
mod terminal;

pub use crate::commands::{any_command, run_or_delegate};
