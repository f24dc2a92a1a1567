//! Finds the Python exceptions that ended a container's processes.

use std::collections::BTreeMap;
use std::mem;

use super::lines::Line;
use super::location::Frame;
use super::native;
use super::progress::shows_progress;

/// An exception that is followed by more lines than this was caught, unless PyTorch says otherwise.
const MAX_LINES_AFTER: usize = 25;
/// This many lines of an exception's message are read, and this much of each.
const MESSAGE_LINES: usize = 12;
const MESSAGE_BYTES: usize = 2048;
/// These bound the work for a log that has nothing but exceptions.
const MAX_CHAIN: usize = 8;
const MAX_PER_PROCESS: usize = 8;
const MAX_PROCESSES: usize = 8;
/// A launcher raises these when its workers have ended, or it is told to stop.
const LAUNCHERS_OWN: [&str; 3] = ["ChildFailedError", "SignalException", "SIGTERMException"];
/// A data loader says this when its pod is told to stop.
const WORKER_STOPPED: &str = "is killed by signal: Terminated";

/// An exception with those that led to it.
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub(super) struct Traceback<'a> {
    /// The last to be raised comes first.
    pub chain: Vec<Exception<'a>>,
    pub rank: Option<i32>,
    /// True if its process went on to print a line that is not a logger's.
    pub is_followed: bool,
    /// True if PyTorch has marked it as one that nothing caught.
    pub is_uncaught: bool,
    /// True if its stack begins in a function, which therefore caught it. The program may still have ended for it.
    pub was_caught: bool,
    /// True if its process went on to print its next step.
    has_stepped: bool,
    lines_after: usize,
}

pub(super) struct Exception<'a> {
    /// The name of its class, without the module.
    pub class: &'a str,
    /// Its class and its message, each line with its line break.
    pub text: String,
    pub line: usize,
    /// Its innermost frame comes last.
    pub stack: Vec<Frame<'a>>,
    /// True if it was raised in an `except` or `finally` block, and not `from` the next one of the chain.
    pub interrupted_handling: bool,
}

/// How the exception that is being printed relates to the one before it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Link {
    #[default]
    None,
    From,
    DuringHandling,
    /// Python went on from it, as from one in a destructor.
    Ignored,
}

/// What one process's lines have shown so far.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
struct Process<'a> {
    tracebacks: Vec<Traceback<'a>>,
    stack: Vec<Frame<'a>>,
    link: Link,
    is_in_stack: bool,
    has_heading: bool,
    is_in_message: bool,
    was_last_ignored: bool,
}

/// The last tracebacks of each process. Processes that have no prefix look like one, which then has several.
pub(super) fn fatal<'a>(lines: &[Line<'a>]) -> Vec<Vec<Traceback<'a>>> {
    let mut processes = BTreeMap::<_, Process>::new();
    for (index, line) in lines.iter().enumerate() {
        processes.entry(line.process).or_default().read(index, line);
    }
    let is_fatal = |last: &Traceback| last.is_uncaught || (last.lines_after <= MAX_LINES_AFTER && !last.has_stepped);
    let mut all: Vec<_> = processes.into_values().map(|process| process.tracebacks).collect();
    all.retain(|tracebacks| tracebacks.last().is_some_and(is_fatal));
    if all.iter().any(|tracebacks| tracebacks[0].is_uncaught) {
        all.retain(|tracebacks| tracebacks[0].is_uncaught);
    }
    all.sort_by_key(|tracebacks| tracebacks[0].chain[0].line);
    all.truncate(MAX_PROCESSES);
    all
}

impl<'a> Process<'a> {
    fn read(&mut self, index: usize, line: &Line<'a>) {
        let text = line.text;
        if text.contains("Traceback (most recent call last)") {
            // A data loader raises its worker's exception again, and quotes the original.
            if text.starts_with("Original") {
                self.link = Link::From;
            }
            (self.is_in_stack, self.is_in_message) = (true, false);
            self.stack.clear();
            self.has_heading = !text.starts_with("Original");
        } else if let Some(frame) = Frame::parse(text) {
            (self.is_in_stack, self.is_in_message) = (true, false);
            self.stack.push(frame);
        } else if text.starts_with([' ', '\t', '│', '╰']) {
            self.add_to_message(text);
        } else if line.is_clean_up() {
            self.is_in_message &= text.is_empty();
        } else if let Some(class) = class_in(text, self.is_in_stack) {
            self.add_exception(class, index, line);
        } else {
            self.read_other(line);
        }
    }

    fn add_exception(&mut self, class: &'a str, index: usize, line: &Line<'a>) {
        let (relation, mut stack) = (mem::take(&mut self.link), mem::take(&mut self.stack));
        let begins_in_function = mem::take(&mut self.has_heading) && stack.first().is_some_and(|it| !it.is_outermost());
        let was_caught = begins_in_function && !line.is_uncaught;
        self.is_in_stack = false;
        // A launcher raises this one when its worker fails, and so does a script whose command fails.
        let is_of_worker =
            class == "CalledProcessError" && !(self.tracebacks.is_empty() && stack.iter().any(Frame::is_users));
        let is_of_stop = LAUNCHERS_OWN.contains(&class) || line.text.contains(WORKER_STOPPED);
        self.was_last_ignored = relation == Link::Ignored || is_of_worker || is_of_stop;
        self.is_in_message = !self.was_last_ignored;
        if self.was_last_ignored {
            return;
        }
        // Several processes print the same traceback at once, so one stack may be followed by each of their last lines.
        if let Some(mut twin) = self.tracebacks.pop_if(|last| stack.is_empty() && last.chain[0].class == class) {
            stack = twin.chain.swap_remove(0).stack;
        }
        let interrupted_handling = relation == Link::DuringHandling;
        let mut chain = vec![Exception { class, text: String::new(), line: index, stack, interrupted_handling }];
        if let Some(earlier) = self.tracebacks.pop_if(|_| relation != Link::None) {
            chain.extend(earlier.chain.into_iter().take(MAX_CHAIN - 1));
        }
        if self.tracebacks.last().is_some_and(|last| last.lines_after > MESSAGE_LINES || last.has_stepped) {
            self.tracebacks.clear();
        }
        self.tracebacks.drain(..self.tracebacks.len().saturating_sub(MAX_PER_PROCESS - 1));
        let (rank, is_uncaught) = (line.rank, line.is_uncaught);
        self.tracebacks.push(Traceback {
            chain,
            rank,
            is_followed: false,
            is_uncaught,
            was_caught,
            has_stepped: false,
            lines_after: 0,
        });
        self.add_to_message(line.text);
    }

    fn read_other(&mut self, line: &Line<'a>) {
        let text = line.text;
        // Another process's logger may write between two frames.
        if !line.is_logged() {
            self.is_in_stack = false;
        }
        let chained = |link| if self.was_last_ignored { Link::Ignored } else { link };
        self.link = if text.starts_with("The above exception was the direct cause") {
            chained(Link::From)
        } else if text.starts_with("-- Process ") && text.ends_with("with the following error:") {
            // PyTorch's `spawn` quotes its worker's exception in its own.
            Link::From
        } else if text.starts_with("During handling of the above exception") {
            chained(Link::DuringHandling)
        } else if text.starts_with("Exception ignored") || text.starts_with("--- Logging error") {
            Link::Ignored
        } else if text.starts_with("Exception in thread") && !self.tracebacks.is_empty() {
            // Helper threads often fail while their process ends.
            Link::Ignored
        } else if line.is_logged() {
            self.link
        } else {
            Link::None
        };
        let is_output = self.link == Link::None && !line.is_logged() && !native::begins_abort(line);
        self.is_in_message &= is_output || (line.is_uncaught && self.link == Link::None);
        self.add_to_message(text);
        if let Some(last) = self.tracebacks.last_mut() {
            last.lines_after += 1;
            last.is_followed |= is_output;
            last.has_stepped |= last.was_caught && shows_progress(text);
        }
    }

    fn add_to_message(&mut self, line: &str) {
        let Some(last) = self.tracebacks.last_mut().filter(|_| self.is_in_message) else { return };
        let text = &mut last.chain[0].text;
        text.extend([&line[..line.floor_char_boundary(MESSAGE_BYTES)], "\n"]);
        self.is_in_message = text.len() < MESSAGE_BYTES && text.lines().count() < MESSAGE_LINES;
    }
}

/// True if the line is an exception's, so that only [`fatal`] can tell whether it counts.
pub(super) fn is_exception(line: &Line) -> bool {
    class_in(line.text, false).is_some()
}

/// The class in `package.Class: message`. The start of the traceback may be cut off; then the name must tell.
fn class_in(text: &str, ends_traceback: bool) -> Option<&str> {
    let path = text.split_once(':').map_or(text, |(path, _)| path);
    let class = path.rsplit('.').next()?;
    let is_path = path.chars().all(|c| c.is_ascii_alphanumeric() || "._<>".contains(c));
    let has_suffix =
        ["Error", "Exception"].iter().any(|it| class.strip_suffix(it).is_some_and(|stem| !stem.is_empty()));
    let is_part = |c: char| c.is_ascii_alphabetic() || (has_suffix && c.is_ascii_digit());
    let is_name = (2..=64).contains(&class.len()) && class.chars().all(is_part);
    let is_capitalized = class.starts_with(|c: char| c.is_ascii_uppercase()) && class.ends_with(char::is_lowercase);
    // A word alone on its line could be another process's output.
    let is_placed =
        ends_traceback && (class != text || matches!(class, "Exception" | "KeyboardInterrupt" | "StopIteration"));
    let is_builtin_style = class.ends_with("error") || path == "socket.timeout";
    let is_class = (is_capitalized && (has_suffix || is_placed)) || (is_placed && is_builtin_style);
    (is_path && is_name && is_class).then_some(class)
}
