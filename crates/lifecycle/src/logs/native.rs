//! Finds the errors of native code that end a process with no Python traceback.

use super::lines::Line;
use super::location::{self, Frame};

/// With these words a C++ runtime, PyTorch's watchdog, Python itself or UCX gives up.
const ABORTS: [&str; 6] = [
    "terminate called after throwing",
    "terminating due to uncaught exception",
    "watchdog thread terminated with exception",
    PYTHONS_OWN,
    "] Caught signal ",
    "*** An error occurred in MPI_",
];
const PYTHONS_OWN: &str = "Fatal Python error:";
const MESSAGE_LINES: usize = 12;
const MESSAGE_BYTES: usize = 2048;
/// The first few aborts have the cause, and the others are those of more ranks.
const MAX_ABORTS: usize = 8;

pub(super) struct Abort {
    /// Its message, each line with its line break.
    pub text: String,
    pub line: usize,
    pub rank: Option<i32>,
    pub location: Option<String>,
}

pub(super) fn begins_abort(line: &Line) -> bool {
    // TensorFlow and XLA put the level after the time.
    let is_fatal_log = line.glog_level() == Some('F') || (line.is_logged() && line.text.contains(": F "));
    is_fatal_log || ABORTS.iter().any(|words| line.text.contains(words))
}

pub(super) fn aborts(lines: &[Line]) -> Vec<Abort> {
    let starts = lines.iter().enumerate().filter(|(_, line)| begins_abort(line));
    let abort = |(index, first): (usize, &Line)| {
        let later = &lines[index + 1..];
        let is_message = |line: &&Line| {
            let is_from_another = line.is_logged() || line.text.starts_with(PYTHONS_OWN);
            line.text.is_empty() || line.text.starts_with(' ') || !(is_from_another || line.is_clean_up())
        };
        let message = [first].into_iter().chain(later.iter().take(MESSAGE_LINES).take_while(is_message));
        let mut text: String = message.flat_map(|line| [line.text, "\n"]).collect();
        text.truncate(text.floor_char_boundary(MESSAGE_BYTES));
        Abort { text, line: index, rank: first.rank, location: dumped_location(later) }
    };
    starts.take(MAX_ABORTS).map(abort).collect()
}

/// The place that `faulthandler` shows for the thread that got the signal. It prints the innermost frame first.
fn dumped_location(lines: &[Line]) -> Option<String> {
    let heading = lines.iter().position(|line| line.text.starts_with("Current thread 0x"))?;
    let frames = lines[heading + 1..].iter().take_while(|line| line.text.starts_with(' '));
    let mut stack: Vec<_> = frames.filter_map(|line| Frame::parse(line.text)).collect();
    stack.reverse();
    location::in_scripts(&stack).or_else(|| location::in_packages(&stack))
}
