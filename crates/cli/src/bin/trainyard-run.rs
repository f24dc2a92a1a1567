//! The image's entry point: `trainyard`, but with only the code of `run`.

fn main() -> std::process::ExitCode {
    trainyard::run_or_delegate()
}
