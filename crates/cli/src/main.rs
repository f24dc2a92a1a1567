//! The `trainyard` command.

mod commands;
mod input;
mod layout;
mod pod_logs;
mod terminal;

fn main() -> std::process::ExitCode {
    commands::run()
}
