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
pub struct LogMatch {
    /// The cause.
    pub reason: Reason,
    /// The class of the exception.
    pub exception: Option<String>,
    /// The module, directory, program or signal that the cause is about.
    pub name: Option<String>,
    /// The line that shows it, counted from 0.
    pub line: usize,
    /// Whether next to nothing was printed after it.
    is_last_word: bool,
    /// Whether it is an exception that enough was printed after to leave a doubt.
    pub(super) may_be_caught: bool,
    source: Source,
    /// The exit code of torchrun's worker, where torchrun's own is always 1.
    worker_code: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// A shell's line about a command that it did not find.
    Shell,
    /// An exception that the program may have printed itself.
    Exception,
    /// An exception that nothing caught, or a last line of another kind.
    Other,
}

/// A log's lines as a terminal shows them. Of a progress bar, which ends each update with a carriage return, that is
/// only the last.
pub fn shown_lines(log: &str) -> impl Iterator<Item = &str> {
    log.lines().map(|line| line.trim_end().rsplit('\r').next().unwrap_or(line))
}

impl LogMatch {
    fn new(reason: Reason, name: Option<String>, line: usize) -> Self {
        let (may_be_caught, source, worker_code) = (false, Source::Other, None);
        Self { reason, exception: None, name, line, is_last_word: true, may_be_caught, source, worker_code }
    }

    /// Whether a process that failed of this would have this exit code. Otherwise it went on, and failed later.
    pub fn explains(&self, exit_code: i32) -> bool {
        match self.worker_code.unwrap_or(exit_code) {
            code if self.source == Source::Shell => code == 127,
            // Python does not answer an exception with SIGILL, SIGKILL or SIGSEGV.
            132 | 137 | 139 => self.is_last_word,
            // Python exits with 1, or with 120 if it cannot flush, unless a signal comes first.
            1 | 120 | 129..=192 => true,
            // A rank that lost its peer is not to blame, however it then exits.
            _ => self.source == Source::Other || (is_second_hand(self.reason) && self.is_last_word),
        }
    }

    pub(super) fn is_about_a_kill(&self) -> bool {
        self.reason == Reason::ContainerFailed && self.name.as_deref() == Some("SIGKILL")
    }

    /// Reads the end of a log. Errors that the program went on from do not count.
    pub fn in_log(log: &str) -> Option<Self> {
        let all: Vec<_> = shown_lines(log).collect();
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
        let worker_code = epilogue.and_then(|line| worker_code(all[line])).filter(|code| *code > 0);
        let found = found.map(|clue| {
            let is_last_word = clue.exception.is_none() || is_last(&clue);
            let is_followed = clue.may_be_caught || (!is_last_word && !is_second_hand(clue.reason));
            let may_be_caught = is_followed && clue.source == Source::Exception;
            Self { is_last_word, may_be_caught, worker_code, ..clue }
        });
        match found {
            Some(found) if found.is_last_word && !is_second_hand(found.reason) => Some(found),
            found => killed.or(found),
        }
    }

    /// Reads the container runtime's reason for not starting a process. It can quote a hook's output and variables.
    pub(crate) fn in_start_error(message: &str, container: &Container) -> Self {
        let text = message.to_lowercase();
        let is_quoted = |word: &&String| message.split(['"', '`', '\\']).any(|part| part == *word);
        let program = container.command.iter().flatten().next().filter(is_quoted);
        let (reason, name) = match () {
            () if text.contains("argument list too long") => (Reason::ArgumentListTooLong, None),
            () if signature::is_missing_executable(&text) => (Reason::CommandNotFound, program.cloned()),
            () if signature::is_about_executable(&text) && text.contains("permission denied") => {
                (Reason::PermissionDenied, None)
            }
            () if text.contains("oom-killed") => (Reason::OutOfMemory, None),
            () => (Reason::StartFailed, None),
        };
        Self::new(reason, name.filter(|name| name.len() <= 128), 0)
    }

    fn of_exception(exception: &Exception) -> Self {
        let known = exception.chain.iter().find_map(|text| signature::of_exception(text));
        let signal = exception.chain.iter().any(|text| signature::tells_of_a_kill(text)).then(|| "SIGKILL".into());
        let (reason, name) = known.unwrap_or((Reason::ContainerFailed, signal));
        // Programs often catch these and do without the module, and the message has one line.
        let may_be_caught = exception.is_followed && matches!(exception.class, "ImportError" | "ModuleNotFoundError");
        let source = if exception.is_uncaught { Source::Other } else { Source::Exception };
        Self {
            exception: Some(exception.class.into()),
            may_be_caught,
            source,
            ..Self::new(reason, name, exception.line)
        }
    }

    fn in_last_words(lines: &[&str]) -> Option<Self> {
        let written = lines.iter().enumerate().rev().filter(|(_, text)| !text.is_empty());
        written.enumerate().find_map(|(from_end, (line, text))| {
            let known = signature::of_abort(text).or_else(|| {
                signature::of_line(text).filter(|_| from_end < LAST_WORDS && !traceback::is_exception(text))
            });
            let source = if signature::is_shells_complaint(text) { Source::Shell } else { Source::Other };
            known.map(|(reason, name)| Self { source, ..Self::new(reason, name, line) })
        })
    }

    /// Such a worker prints nothing, and the others in its pod only that they lost it.
    fn of_killed_worker(line: usize, text: &str) -> Option<Self> {
        let signal = match worker_code(text)? {
            -4 => "SIGILL",
            -7 => "SIGBUS",
            -9 => "SIGKILL",
            -11 => "SIGSEGV",
            _ => return None,
        };
        Some(Self::new(Reason::ContainerFailed, Some(signal.into()), line))
    }
}

/// It is negative for a signal.
fn worker_code(epilogue: &str) -> Option<i32> {
    epilogue.split_once(TORCHRUN_EPILOGUE)?.1.split_once(')')?.0.parse().ok()
}
