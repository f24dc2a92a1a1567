//! What the end of a log says about a crash.

use k8s_openapi::api::core::v1::Container;
use trainyard_api::reason::Reason;

use super::mpirun;
use super::signatures::{self, is_caused_by_peer};
use super::traceback::{self, Exception};

/// With these words torchrun begins its own summary, which repeats nothing of the worker's but its exit code.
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
    /// True if next to nothing was printed after it.
    is_last_word: bool,
    /// True for an exception after which so much was printed that the program may have caught it.
    pub(crate) may_be_caught: bool,
    source: Source,
    /// The exit code of torchrun's worker. That of torchrun itself is always 1.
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

    /// True if a process that failed of this would have this exit code. Otherwise it went on, and failed later.
    pub fn explains(&self, exit_code: i32) -> bool {
        match self.worker_code.unwrap_or(exit_code) {
            code if self.source == Source::Shell => code == 127,
            // Python does not answer an exception with SIGILL, SIGKILL or SIGSEGV.
            132 | 137 | 139 => self.is_last_word,
            // Python exits with 1, or with 120 if it cannot flush, unless a signal comes first.
            1 | 120 | 129..=192 => true,
            // A rank that lost its peer is not to blame, however it then exits.
            _ => self.source == Source::Other || (is_caused_by_peer(self.reason) && self.is_last_word),
        }
    }

    pub(crate) fn is_about_a_kill(&self) -> bool {
        self.reason == Reason::ContainerFailed && self.name.as_deref() == Some("SIGKILL")
    }

    /// Reads the end of a log. Errors that the program went on from do not count.
    pub fn in_log(log: &str) -> Option<Self> {
        let all: Vec<_> = shown_lines(log).collect();
        let epilogue = all.iter().rposition(|line| line.contains(TORCHRUN_EPILOGUE));
        let lines = &all[..epilogue.unwrap_or(all.len())];
        let worker_code = epilogue.and_then(|line| worker_code(all[line])).filter(|code| *code > 0);
        let found = Self::in_lines(lines).map(|found| Self { worker_code, ..found.with_doubts(lines) });
        let is_clear = found.as_ref().is_some_and(|found| found.is_last_word && !is_caused_by_peer(found.reason));
        if is_clear {
            return found;
        }
        epilogue.and_then(|line| Self::of_killed_worker(line, all[line])).or(found)
    }

    /// The exception that ended a process. If that has no reason of its own, a line after it may give one.
    fn in_lines(lines: &[&str]) -> Option<Self> {
        let exceptions = traceback::fatal(lines);
        let exception = exceptions.iter().map(Self::of_exception).min_by_key(|it| is_caused_by_peer(it.reason));
        match (exception, Self::in_last_words(lines)) {
            (Some(exception), Some(words)) => {
                let says_more = exception.reason == Reason::ContainerFailed && !is_caused_by_peer(words.reason);
                Some(if says_more && words.line > exception.line { words } else { exception })
            }
            (exception, words) => exception.or(words),
        }
    }

    /// Notes how much the program went on to print.
    fn with_doubts(self, lines: &[&str]) -> Self {
        let lines_from_here = lines.iter().skip(self.line).filter(|text| !text.is_empty()).count();
        let is_last_word = self.exception.is_none() || lines_from_here <= LAST_WORDS;
        let is_followed = self.may_be_caught || (!is_last_word && !is_caused_by_peer(self.reason));
        Self { is_last_word, may_be_caught: is_followed && self.source == Source::Exception, ..self }
    }

    /// Reads the container runtime's reason for not starting a process. It can quote a hook's output and variables.
    pub(crate) fn in_start_error(message: &str, container: &Container) -> Self {
        let text = message.to_lowercase();
        let is_quoted = |word: &&String| message.split(['"', '`', '\\']).any(|part| part == *word);
        let program = container.command.iter().flatten().next().filter(is_quoted);
        let (reason, name) = if text.contains("argument list too long") {
            (Reason::ArgumentListTooLong, None)
        } else if signatures::is_missing_executable(&text) {
            (Reason::CommandNotFound, program.cloned())
        } else if signatures::is_about_executable(&text) && text.contains("permission denied") {
            (Reason::PermissionDenied, None)
        } else if text.contains("oom-killed") {
            (Reason::OutOfMemory, None)
        } else {
            (Reason::StartFailed, None)
        };
        Self::new(reason, name.filter(|name| name.len() <= 128), 0)
    }

    fn of_exception(exception: &Exception) -> Self {
        let known = exception.chain.iter().find_map(|text| signatures::of_exception(text));
        let signal = exception.chain.iter().any(|text| signatures::tells_of_a_kill(text)).then(|| "SIGKILL".into());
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
            let may_be_last_word = from_end < LAST_WORDS && !traceback::is_exception(text);
            let (reason, name) = match signatures::of_abort(text) {
                Some((Reason::MpiLaunchFailed, _)) if mpirun::lost_open_session(lines) => (Reason::PeerLost, None),
                Some(abort) => abort,
                None if may_be_last_word => signatures::of_line(text)?,
                None => return None,
            };
            let source = if signatures::is_shells_complaint(text) { Source::Shell } else { Source::Other };
            Some(Self { source, ..Self::new(reason, name, line) })
        })
    }

    /// A worker that a signal kills prints nothing, and the others in its pod print only that they lost it.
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

/// The worker's exit code in torchrun's summary. It is negative for a signal.
fn worker_code(epilogue: &str) -> Option<i32> {
    epilogue.split_once(TORCHRUN_EPILOGUE)?.1.split_once(')')?.0.parse().ok()
}
