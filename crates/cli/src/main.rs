//! The `trainyard` command.

mod commands;
mod input;
mod layout;
mod terminal;

fn main() -> std::process::ExitCode {
    commands::run()
}
