//! The `trainyard` command.

fn main() -> std::process::ExitCode {
    trainyard::any_command()
}
