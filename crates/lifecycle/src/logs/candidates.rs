//! Matches the parts of a log against the catalogue. Each match is a candidate for the cause.

use std::sync::Arc;

use trainyard_api::reason::{Catalogue, KnownCause, Reason};

use super::lines::Line;
use super::location::{self, Frame};
use super::log_match::{LogMatch, Source};
use super::progress::shows_progress;
use super::traceback::{self, Exception, Traceback};
use super::{mpirun, names, native};

/// A line that is not part of a traceback explains an exit only if the program stopped soon after it.
const LAST_LINES: usize = 6;
const QUOTED_LINES: usize = 4;

/// The exception that ended each process, the earliest first.
pub(super) fn in_tracebacks(lines: &[Line], catalogue: &Catalogue) -> Vec<LogMatch> {
    let of_process = |tracebacks: Vec<Traceback>| {
        let matches = tracebacks.iter().rev().map(|traceback| of_traceback(traceback, lines, catalogue));
        // Ranks with no prefix look like one process, in which the victims' exceptions follow the culprit's.
        matches.min_by_key(LogMatch::is_symptom)
    };
    traceback::fatal(lines).into_iter().filter_map(of_process).collect()
}

fn of_traceback(traceback: &Traceback, lines: &[Line], catalogue: &Catalogue) -> LogMatch {
    let found = of_chain(&traceback.chain, catalogue);
    let last = &traceback.chain[0];
    // A first line that ends in a colon shows that the lines after it are the message's own.
    let is_long_message = last.text.lines().next().is_some_and(|first| first.ends_with(':'));
    let own_lines = if is_long_message { last.text.lines().count() } else { 0 };
    let written = lines[last.line..].iter().filter(|line| !line.is_clean_up()).skip(own_lines);
    let is_last_word = written.filter(|line| !line.text.starts_with([' ', '\t'])).count() <= LAST_LINES;
    // Programs often catch these and do without the module, and the message has one line.
    let is_optional_import =
        traceback.is_followed && !is_long_message && matches!(last.class, "ImportError" | "ModuleNotFoundError");
    // A tool's line, such as `LustreError: evicted`, can look like an exception.
    let is_of_tool = last.stack.is_empty()
        && is_last_word
        && found.cause.as_ref().is_some_and(|it| it.has(&it.patterns, &last.text.to_lowercase()));
    let went_on = is_optional_import || (!is_last_word && !found.is_symptom());
    LogMatch {
        rank: traceback.rank,
        is_last_word,
        may_be_caught: went_on && !traceback.is_uncaught,
        source: match (traceback.is_uncaught, traceback.was_caught) {
            (true, _) => Source::Other,
            (_, true) => Source::CaughtException,
            _ if is_of_tool => Source::LastLine,
            _ => Source::Exception,
        },
        ..found
    }
}

/// `chain` is not empty, and begins with the exception that was raised last.
fn of_chain(chain: &[Exception], catalogue: &Catalogue) -> LogMatch {
    let own_length = chain.iter().position(|it| it.interrupted_handling).map_or(chain.len(), |index| index + 1);
    let (own, handled) = chain.split_at(own_length);
    let outer = of_exceptions(&chain[0], own, catalogue);
    if handled.is_empty() {
        return outer;
    }
    let inner = of_chain(handled, catalogue);
    if outer.is_symptom() {
        // A `finally` block that waits for the other ranks fails, because those have not got to it.
        return if handled[0].stack.iter().any(Frame::is_users) && !inner.is_symptom() { inner } else { outer };
    }
    if inner.is_symptom() && outer.cause.is_none() {
        return inner;
    }
    // A library mostly raises its own error for the one that it handles. A script may have got past that one.
    if chain[0].stack.last().is_some_and(Frame::is_users) { outer } else { of_exceptions(&chain[0], chain, catalogue) }
}

/// Describes `last` by the first entry that matches any of `exceptions`.
fn of_exceptions(last: &Exception, exceptions: &[Exception], catalogue: &Catalogue) -> LogMatch {
    // A full /dev/shm and a full disk, for example, differ only in where the error is raised.
    let with_frame = |it: &Exception| it.stack.last().and_then(Frame::for_patterns).unwrap_or_default() + &it.text;
    let lower: Vec<_> = exceptions.iter().map(|exception| with_frame(exception).to_lowercase()).collect();
    let first_lines: Vec<_> =
        exceptions.iter().map(|it| it.text.lines().next().unwrap_or_default().to_lowercase() + "\n").collect();
    let known = catalogue.causes().find_map(|cause| {
        // The lines that follow an exception may be those of a crash on the way out.
        let texts = if catalogue.is_signal(cause.reason) { &first_lines } else { &lower };
        Some((cause, texts.iter().position(|text| cause.is_in_error(text))?))
    });
    let found = known.map(|(cause, index)| of_cause(cause, &exceptions[index].text, last.line));
    let stacks = || exceptions.iter().map(|exception| exception.stack.as_slice());
    LogMatch {
        exception: Some(last.class.into()),
        last_line: last_quoted(last.line, &last.text),
        location: stacks().find_map(location::in_scripts).or_else(|| stacks().find_map(location::in_packages)),
        ..found.unwrap_or(LogMatch::new(None, last.line))
    }
}

fn last_quoted(first: usize, text: &str) -> usize {
    first + text.trim_end().lines().count().clamp(1, QUOTED_LINES) - 1
}

fn of_cause(cause: &Arc<KnownCause>, text: &str, line: usize) -> LogMatch {
    LogMatch { name: names::find(cause, text), ..LogMatch::new(Some(Arc::clone(cause)), line) }
}

/// The native aborts that the catalogue knows, the earliest first.
pub(super) fn in_aborts(lines: &[Line], catalogue: &Catalogue) -> Vec<LogMatch> {
    let of_abort = |native::Abort { text, line, rank, location }| {
        let lower = text.to_lowercase();
        let cause = catalogue.causes().find(|cause| cause.is_in_error(&lower))?;
        Some(LogMatch { rank, location, last_line: last_quoted(line, &text), ..of_cause(cause, &text, line) })
    };
    native::aborts(lines).into_iter().filter_map(of_abort).collect()
}

/// The lines that a process always dies of, and the last lines of a shell or a tool, the latest first.
pub(super) fn in_single_lines(lines: &[Line], catalogue: &Catalogue) -> Vec<LogMatch> {
    let with_fatal: Vec<_> = catalogue.causes().filter(|cause| !cause.fatal_patterns.is_empty()).collect();
    let written = lines.iter().enumerate().rev().filter(|(_, line)| !line.is_clean_up());
    let of_line = |(from_end, (index, line)): (usize, (usize, &Line))| {
        let lower = line.lower();
        if let Some(cause) = with_fatal.iter().find(|cause| cause.has(&cause.fatal_patterns, &lower)) {
            return Some(LogMatch { rank: line.rank, ..of_cause(cause, line.text, index) });
        }
        let is_plain = !line.is_harmless() && !line.text.starts_with(' ') && !traceback::is_exception(line);
        if from_end >= LAST_LINES || !is_plain {
            return None;
        }
        let cause = catalogue.causes().find(|cause| cause.has(&cause.patterns, &lower))?;
        // A shell that has not found a command exits with 127.
        let source = if lower.ends_with("not found\n") && cause.reason == Reason::CommandNotFound {
            Source::Shell
        } else {
            Source::LastLine
        };
        Some(LogMatch { rank: line.rank, source, ..of_cause(cause, line.text, index) })
    };
    let mut matches: Vec<_> = written.enumerate().filter_map(of_line).collect();
    let is_launch = |found: &LogMatch| found.reason() == Reason::MpiLaunchFailed;
    if matches.iter().any(is_launch) && mpirun::lost_open_session(lines) {
        for found in matches.iter_mut().filter(|found| is_launch(found)) {
            found.cause = Catalogue::general(Reason::PeerLost).cloned();
        }
    }
    matches
}

/// The entries whose warnings are in these lines, in the catalogue's order. `end` is the line of the error, if any.
pub(super) fn in_warnings(lines: &[Line], end: usize, catalogue: &Catalogue) -> Vec<LogMatch> {
    // A warning that the job trained on from explains nothing. One more step may be another rank's.
    let mut steps = lines.iter().enumerate().take(end).rev().filter(|(_, line)| shows_progress(line.text));
    let start = steps.nth(1).map_or(0, |(index, _)| index);
    let lower: Vec<_> = lines[start..].iter().map(Line::lower).collect();
    let of_entry = |cause: &Arc<KnownCause>| {
        let index = start + lower.iter().position(|line| cause.has(&cause.warning_patterns, line))?;
        Some(LogMatch { rank: lines[index].rank, ..of_cause(cause, lines[index].text, index) })
    };
    catalogue.causes().filter(|cause| !cause.warning_patterns.is_empty()).filter_map(of_entry).collect()
}
