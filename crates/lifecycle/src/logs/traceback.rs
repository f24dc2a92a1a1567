//! Finds the Python exceptions that ended a container's processes.

use std::collections::BTreeMap;

/// An exception that is followed by more lines than this, stack frames apart, was caught.
const MAX_LINES_AFTER: usize = 25;
/// How many lines of an exception's message are read.
const MESSAGE_LINES: usize = 8;
/// A launcher raises these when its workers have ended, or it is told to stop.
const LAUNCHERS_OWN: [&str; 3] = ["ChildFailedError", "SignalException", "CalledProcessError"];

pub(super) struct Exception<'a> {
    /// The name of its class, without the module.
    pub class: &'a str,
    /// Its text, then that of each exception that it was raised from.
    pub chain: Vec<String>,
    pub line: usize,
    /// True if its process went on to print a line that is not a logger's.
    pub is_followed: bool,
    /// True if Torch has marked it as one that nothing caught.
    pub is_uncaught: bool,
}

/// What one process's lines have shown so far.
#[derive(Default)]
struct Process<'a> {
    last: Option<Exception<'a>>,
    is_in_traceback: bool,
    is_ignoring: bool,
    is_chained: bool,
    lines_after: usize,
}

/// The last exception of each process, in the order of the log.
pub(super) fn fatal<'a>(lines: &[&'a str]) -> Vec<Exception<'a>> {
    let mut processes = BTreeMap::<_, Process>::new();
    for (index, line) in lines.iter().enumerate() {
        let (rank, text) = split_rank(line);
        processes.entry(rank).or_default().read(index, text);
    }
    processes.retain(|_, process| process.last.is_some() && process.lines_after <= MAX_LINES_AFTER);
    // Torch puts the rank before the lines of an exception that nothing caught.
    if processes.len() > 1 {
        processes.remove(&None);
    }
    let last =
        |(rank, process): (Option<_>, Process<'a>)| Some(Exception { is_uncaught: rank.is_some(), ..process.last? });
    let mut exceptions: Vec<_> = processes.into_iter().filter_map(last).collect();
    exceptions.sort_by_key(|exception| exception.line);
    exceptions
}

impl<'a> Process<'a> {
    fn read(&mut self, line: usize, text: &'a str) {
        if text.is_empty() || text.starts_with([' ', '\t']) || text.starts_with("frame #") {
            return;
        }
        if text.ends_with("Traceback (most recent call last):") {
            self.is_in_traceback = true;
            return;
        }
        let was_in_traceback = std::mem::take(&mut self.is_in_traceback);
        match class_in(text, was_in_traceback) {
            Some(class) if std::mem::take(&mut self.is_ignoring) || LAUNCHERS_OWN.contains(&class) => {}
            Some(class) => {
                let mut chain = vec![text.to_owned()];
                if let Some(earlier) = self.last.take()
                    && std::mem::take(&mut self.is_chained)
                {
                    chain.extend(earlier.chain);
                }
                self.last = Some(Exception { class, chain, line, is_followed: false, is_uncaught: false });
                self.lines_after = 0;
            }
            None => {
                self.is_ignoring = text.starts_with("Exception ignored") || text.starts_with("--- Logging error");
                self.is_chained = text.starts_with("The above exception was the direct cause");
                self.lines_after += 1;
                if let Some(last) = &mut self.last
                    && !is_logged(text)
                {
                    last.is_followed = true;
                    if self.lines_after <= MESSAGE_LINES {
                        last.chain[0].extend(["\n", text]);
                    }
                }
            }
        }
    }
}

/// True if the line is an exception's, so that only [`fatal`] can tell whether it counts.
pub(super) fn is_exception(line: &str) -> bool {
    class_in(split_rank(line).1, false).is_some()
}

/// True if a logger wrote the line, so that it is no part of an exception's message.
fn is_logged(text: &str) -> bool {
    text.starts_with('[') || text.to_lowercase().contains("warn")
}

fn split_rank(line: &str) -> (Option<u32>, &str) {
    let split = line.strip_prefix("[rank").and_then(|rest| rest.split_once("]:"));
    match split.and_then(|(rank, text)| Some((rank.parse().ok()?, text))) {
        Some((rank, text)) if text.is_empty() || text.starts_with(' ') => (Some(rank), text.get(1..).unwrap_or(text)),
        _ => (None, line),
    }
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
    let is_class = (is_capitalized && (has_suffix || is_placed)) || (is_placed && class.ends_with("error"));
    (is_path && is_name && is_class).then_some(class)
}
