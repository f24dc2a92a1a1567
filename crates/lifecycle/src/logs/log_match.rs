//! What the end of a log says about a crash.

use std::sync::Arc;

use trainyard_api::reason::{Catalogue, CauseClass, KnownCause, Reason};

use super::launcher::{self, Summary};
use super::lines::{Line, shown_lines};
use super::{candidates, names};

const SIGABRT: i32 = 6;
const NETWORK_WORDS: [&str; 5] = ["Timeout", "Connect", "Disconnect", "Unavailable", "ServerError"];

/// A cause that a log shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogMatch {
    /// The catalogue's entry. It is absent for an exception that is in none.
    pub(crate) cause: Option<Arc<KnownCause>>,
    /// The class of the exception.
    pub exception: Option<String>,
    /// The module, directory, program or library that the cause is about.
    pub name: Option<String>,
    /// The place in the user's code.
    pub location: Option<String>,
    /// The global rank of the process.
    pub rank: Option<i32>,
    /// The line that shows it, counted from 0.
    pub(super) line: usize,
    /// The last line that is worth quoting. NCCL, for one, has the cause in the fourth line of its message.
    pub last_line: usize,
    /// The host on which mpirun says that the process ran. It is only ever compared with the names of pods.
    pub(crate) host: Option<String>,
    /// True for an exception after which so much was printed that the program may have caught it.
    pub(crate) may_be_caught: bool,
    /// True if next to nothing was printed after it.
    pub(super) is_last_word: bool,
    pub(super) source: Source,
    /// The exit code of a launcher's worker. That of torchrun itself is always 1.
    pub(super) worker_code: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// A shell's line about a command that it did not find.
    Shell,
    /// One of the last lines, from a program that may have gone on.
    LastLine,
    /// An exception that the program caught and printed. It may have exited for it, but has not died of a signal for it.
    CaughtException,
    /// An exception that the program may have printed itself.
    Exception,
    /// An exception that nothing caught, or other words after which a process always dies.
    Other,
}

impl LogMatch {
    pub(super) fn new(cause: Option<Arc<KnownCause>>, line: usize) -> Self {
        Self {
            cause,
            exception: None,
            name: None,
            location: None,
            rank: None,
            line,
            last_line: line,
            host: None,
            may_be_caught: false,
            is_last_word: true,
            source: Source::Other,
            worker_code: None,
        }
    }

    /// Reads the end of a log. Errors that the program went on from do not count.
    pub fn in_log(log: &str, catalogue: &Catalogue) -> Option<Self> {
        let shown: Vec<_> = shown_lines(log).collect();
        let all: Vec<_> = shown.iter().map(|line| Line::new(line)).collect();
        if all.is_empty() {
            return None;
        }
        let summary = launcher::summary(&all);
        let lines = &all[..summary.as_ref().map_or(all.len(), |summary| summary.line)];
        let found = Self::best_in(lines, summary.as_ref().and_then(|summary| summary.rank), catalogue);
        let found = match summary {
            Some(summary) => Self::with_summary(found, summary, catalogue),
            None => found,
        };
        let found = found?;
        if !catalogue.causes().any(|cause| cause.explains.contains(&found.reason())) {
            return Some(found);
        }
        let warnings = candidates::in_warnings(lines, found.line, catalogue);
        Some(match warnings.into_iter().find(|warning| warning.is_cause_of(found.reason())) {
            Some(Self { cause, name, .. }) => Self { cause, name, ..found },
            None => found,
        })
    }

    /// The warnings at the end of a log that has no error. One may explain the error of another pod.
    pub(crate) fn in_warnings(log: &str, catalogue: &Catalogue) -> Vec<Self> {
        let shown: Vec<_> = shown_lines(log).collect();
        let lines: Vec<_> = shown.iter().map(|line| Line::new(line)).collect();
        candidates::in_warnings(&lines, lines.len(), catalogue)
    }

    /// True for a warning that tells more exactly why a process ended for this reason.
    pub(crate) fn is_cause_of(&self, reason: Reason) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.explains.contains(&reason))
    }

    /// Weighs the processes of one pod. `first_rank` is the one that its launcher saw fail first.
    fn best_in(lines: &[Line], first_rank: Option<i32>, catalogue: &Catalogue) -> Option<Self> {
        let is_signal = |found: &Self| catalogue.is_signal(found.reason());
        let exceptions = candidates::in_tracebacks(lines, catalogue);
        let exception = exceptions.into_iter().min_by_key(|it| (it.is_symptom(), it.rank != first_rank));
        let mut others = candidates::in_aborts(lines, catalogue);
        others.extend(candidates::in_single_lines(lines, catalogue));
        let other = others.into_iter().min_by_key(|it| (is_signal(it), it.is_symptom()));
        match (exception, other) {
            (Some(exception), Some(other)) if other.tells_more_than(&exception, is_signal(&other)) => Some(other),
            (exception, other) => exception.or(other),
        }
    }

    /// Compares a native abort or a single line with an exception of the same pod.
    fn tells_more_than(&self, exception: &Self, is_signal: bool) -> bool {
        let (is_later, is_fatal) = (self.line > exception.line, self.source == Source::Other);
        if exception.may_be_caught && is_later && is_fatal {
            return true;
        }
        // A process that has raised often aborts, or times out, on its way out.
        if self.is_symptom() || (is_signal && is_later) {
            return false;
        }
        if exception.is_symptom() { is_fatal } else { exception.cause.is_none() && (is_later || is_fatal) }
    }

    /// A worker that a signal kills prints nothing, and the others in its pod print only that they lost it.
    fn with_summary(found: Option<Self>, summary: Summary, catalogue: &Catalogue) -> Option<Self> {
        let Summary { line, code, rank, host } = summary;
        let signal = code.filter(|code| *code < 0).map(i32::saturating_neg);
        let of_signal =
            signal.and_then(|number| catalogue.of_signal(number)).map(|it| Self::new(Some(Arc::clone(it)), line));
        let is_cause = |found: &Self| {
            let is_of_that_worker = rank.is_some() && found.rank == rank;
            let is_clear = found.is_last_word && !found.is_symptom() && found.is_fatal();
            // Libraries abort to end a process, so that this signal tells less than any words do.
            of_signal.is_none() || is_of_that_worker || is_clear || (signal == Some(SIGABRT) && !found.may_be_caught)
        };
        let found = found.filter(is_cause).or(of_signal)?;
        let is_of_that_worker = found.rank.is_none() || found.rank == rank;
        Some(Self {
            rank: found.rank.or(rank),
            host: host.filter(|_| is_of_that_worker),
            worker_code: code.filter(|code| *code > 0),
            ..found
        })
    }

    /// The cause.
    pub fn reason(&self) -> Reason {
        self.cause.as_ref().map_or(Reason::ContainerFailed, |cause| cause.reason)
    }

    /// What happened, in the catalogue's words.
    pub(crate) fn message(&self) -> Option<String> {
        Some(names::message(self.cause.as_ref()?, self.name.as_deref()))
    }

    /// An exception that is in no entry is a bug if it has a place, unless its name hints at the network.
    pub(crate) fn class(&self) -> Option<CauseClass> {
        let may_pass =
            self.exception.as_ref().is_some_and(|class| NETWORK_WORDS.iter().any(|word| class.contains(word)));
        self.cause
            .as_ref()
            .map(|cause| cause.class)
            .or((self.location.is_some() && !may_pass).then_some(CauseClass::Bug))
    }

    /// True if the rank dies because of another.
    pub(crate) fn is_symptom(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.class == CauseClass::Symptom)
    }

    /// True if a rank also fails in this way when its peer dies.
    pub(crate) fn may_be_symptom(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.may_be_symptom)
    }

    /// True if a process that printed this is sure to be on its way out, though its container still runs.
    pub(crate) fn is_fatal(&self) -> bool {
        self.source == Source::Other || (self.source == Source::Exception && self.is_last_word && !self.may_be_caught)
    }

    /// True if a process that failed of this would have this exit code. Otherwise it went on, and failed later.
    pub fn explains(&self, exit_code: i32) -> bool {
        match self.worker_code.unwrap_or(exit_code) {
            code if self.source == Source::Shell => code == 127,
            // Python does not answer an exception with SIGILL, SIGKILL or SIGSEGV, unless it is on its way out already.
            132 | 137 | 139 => self.is_fatal(),
            // Python exits with 1, or with 120 if it cannot flush, unless a signal comes first.
            1 | 120 | 129..=192 => true,
            // A rank that lost its peer is not to blame, however it then exits.
            _ => matches!(self.source, Source::Other | Source::LastLine) || (self.is_symptom() && self.is_last_word),
        }
    }
}
