//! What the end of a log says about a crash. Only names of a strict form are taken from it, since logs hold secrets.

use k8s_openapi::api::core::v1::Container;
use trainyard_api::reason::Reason;

use super::signature::{self, is_second_hand};
use super::traceback::{self, Exception};

/// Where torchrun begins its own account, which repeats nothing of the worker's but its exit code.
const TORCHRUN_EPILOGUE: &str = "] failed (exitcode: ";
/// A line that is not part of a traceback explains an exit only if the program stopped soon after it.
const LAST_WORDS: usize = 6;

/// A cause that a log shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clue {
    /// The cause.
    pub reason: Reason,
    /// The class of the exception.
    pub exception: Option<String>,
    /// The module, directory, program or signal that the cause is about.
    pub name: Option<String>,
    /// The line that shows it, counted from 0.
    pub line: usize,
    /// Whether next to nothing was printed after it.
    pub(super) is_last_word: bool,
}

impl Clue {
    /// Reads the end of a log. Errors that the program went on from do not count.
    pub fn in_log(log: &str) -> Option<Self> {
        // A progress bar ends its lines with a carriage return, and only the last of them would show.
        let all: Vec<_> = log.lines().map(|line| line.trim_end().rsplit('\r').next().unwrap_or(line)).collect();
        let epilogue = all.iter().rposition(|line| line.contains(TORCHRUN_EPILOGUE));
        let lines = &all[..epilogue.unwrap_or(all.len())];
        let found = traceback::fatal(lines).iter().map(Self::of_exception).min_by_key(|it| is_second_hand(it.reason));
        let last_words = Self::in_last_words(lines);
        let found = match (found, last_words) {
            (Some(found), Some(later)) if found.reason == Reason::ContainerFailed && later.line > found.line => {
                Some(if is_second_hand(later.reason) { found } else { later })
            }
            (found, last_words) => found.or(last_words),
        };
        let killed = epilogue.and_then(|line| Self::of_killed_worker(line, all[line]));
        let is_last = |clue: &Self| lines.iter().skip(clue.line).filter(|text| !text.is_empty()).count() <= LAST_WORDS;
        let found = found.map(|clue| Self { is_last_word: clue.exception.is_none() || is_last(&clue), ..clue });
        match found {
            Some(found) if found.is_last_word && !is_second_hand(found.reason) => Some(found),
            found => killed.or(found),
        }
    }

    /// Reads the container runtime's reason for not starting a process. It can quote a hook's output and variables.
    pub(crate) fn in_start_error(message: &str, container: &Container) -> Self {
        let text = message.to_lowercase();
        let program = container.command.iter().flatten().next().filter(|it| message.contains(&format!("exec: {it:?}")));
        let is_missing = text.contains("executable file not found") || text.contains("no such file or directory");
        let (reason, name) = match () {
            () if text.contains("argument list too long") => (Reason::ArgumentListTooLong, None),
            () if text.contains("exec: \"") && is_missing => (Reason::CommandNotFound, program.cloned()),
            () if text.contains("exec: \"") && text.contains("permission denied") => (Reason::PermissionDenied, None),
            () if text.contains("oom-killed") => (Reason::OutOfMemory, None),
            () => (Reason::StartFailed, None),
        };
        Self { reason, exception: None, name: name.filter(|name| name.len() <= 128), line: 0, is_last_word: true }
    }

    fn of_exception(exception: &Exception) -> Self {
        let known = exception.chain.iter().find_map(|text| signature::of_exception(text));
        let (reason, name) = known.unwrap_or((Reason::ContainerFailed, None));
        Self { reason, exception: Some(exception.class.into()), name, line: exception.line, is_last_word: true }
    }

    fn in_last_words(lines: &[&str]) -> Option<Self> {
        let written = lines.iter().enumerate().rev().filter(|(_, text)| !text.is_empty());
        written.enumerate().find_map(|(from_end, (line, text))| {
            let known = signature::of_abort(text).or_else(|| {
                signature::of_line(text).filter(|_| from_end < LAST_WORDS && !traceback::is_exception(text))
            });
            known.map(|(reason, name)| Self { reason, exception: None, name, line, is_last_word: true })
        })
    }

    /// Such a worker prints nothing, and the others in its pod only that they lost it.
    fn of_killed_worker(line: usize, text: &str) -> Option<Self> {
        let signal = match text.split_once(TORCHRUN_EPILOGUE)?.1.split_once(')')?.0 {
            "-4" => "SIGILL",
            "-7" => "SIGBUS",
            "-9" => "SIGKILL",
            "-11" => "SIGSEGV",
            _ => return None,
        };
        Some(Self {
            reason: Reason::ContainerFailed,
            exception: None,
            name: Some(signal.into()),
            line,
            is_last_word: true,
        })
    }
}
