//! One entry of the catalogue.

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use crate::reason::Reason;

const MAX_MESSAGE_BYTES: usize = 300;
const MAX_FIX_BYTES: usize = 600;

/// A cause of a crash, and the words by which a log shows it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct KnownCause {
    /// What the status calls it. Several entries may share a reason.
    pub reason: Reason,
    /// Whose fault it is.
    pub class: CauseClass,
    /// What happened. It follows "pod a exited with code 1: ".
    pub message: String,
    /// The message if the log names what it is about, with `{module}`, `{program}`, `{directory}` or `{library}`.
    pub message_with_name: Option<String>,
    /// What to do about it.
    pub fix: String,
    /// These count in the error that ended the process, which is a Python exception or a native abort. If a library
    /// raised the exception, its text begins with a line such as `/lib/python3.12/gzip.py in read`.
    #[serde(default)]
    pub error_patterns: Vec<Pattern>,
    /// These count in that error, and also in the log's last lines, for programs that print no traceback.
    #[serde(default)]
    pub patterns: Vec<Pattern>,
    /// These count in any line, because a process that prints them always dies.
    #[serde(default)]
    pub fatal_patterns: Vec<Pattern>,
    /// These count in any line, but only if the process ended for one of the reasons in `explains`.
    #[serde(default)]
    pub warning_patterns: Vec<Pattern>,
    /// The less exact reasons that a warning replaces with this one.
    #[serde(default)]
    pub explains: Vec<Reason>,
    /// The entry does not match a text that has one of these.
    #[serde(default)]
    pub unless: Vec<Pattern>,
    /// A process that dies of one of these signals, and prints nothing that tells more, has this cause.
    #[serde(default)]
    pub signals: Vec<Signal>,
    /// True if a rank also prints this when its peer dies, so that another pod's own cause comes first.
    #[serde(default)]
    pub may_be_symptom: bool,
}

/// Whose fault a crash is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CauseClass {
    /// The job's code, image or settings are wrong, so that another try ends the same way.
    Bug,
    /// It may pass by itself.
    Transient,
    /// The node is at fault.
    Node,
    /// The rank is only the victim of another.
    Symptom,
}

/// A signal that a process dies of, with its number on Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::FromRepr)]
#[serde(rename_all = "UPPERCASE")]
#[repr(i32)]
#[expect(missing_docs, reason = "the names are the kernel's")]
pub enum Signal {
    SigIll = 4,
    SigAbrt = 6,
    SigBus = 7,
    SigFpe = 8,
    SigKill = 9,
    SigSegv = 11,
}

impl KnownCause {
    /// True if it matches the text of the error that ended a process. All of these texts are in lower case.
    pub fn is_in_error(&self, lower: &str) -> bool {
        [&self.error_patterns, &self.patterns, &self.fatal_patterns].into_iter().any(|it| self.has(it, lower))
    }

    /// True if the text has one of these patterns, and none of `unless`.
    pub fn has(&self, patterns: &[Pattern], lower: &str) -> bool {
        patterns.iter().any(|it| it.is_in(lower)) && !self.unless.iter().any(|it| it.is_in(lower))
    }

    pub(super) fn pattern_count(&self) -> usize {
        let lists = [&self.error_patterns, &self.patterns, &self.fatal_patterns, &self.warning_patterns, &self.unless];
        lists.into_iter().map(Vec::len).sum()
    }

    /// Checks what the types of the fields do not.
    pub(super) fn check(&self) -> Result<(), String> {
        check_text("message", &self.message, MAX_MESSAGE_BYTES)?;
        self.message_with_name.iter().try_for_each(|text| check_text("messageWithName", text, MAX_MESSAGE_BYTES))?;
        check_text("fix", &self.fix, MAX_FIX_BYTES)?;
        if self.pattern_count() == self.unless.len() && self.signals.is_empty() {
            return Err("it can never match; give it patterns".into());
        }
        if self.warning_patterns.is_empty() != self.explains.is_empty() {
            return Err("warningPatterns and explains need each other; give both or neither".into());
        }
        Ok(())
    }

    /// A text in a YAML block has line breaks, and a status should have none.
    pub(super) fn on_single_lines(mut self) -> Self {
        for text in [&mut self.message, &mut self.fix].into_iter().chain(&mut self.message_with_name) {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        self
    }
}

fn check_text(field: &str, text: &str, max_bytes: usize) -> Result<(), String> {
    if text.is_empty() || text.len() > max_bytes {
        return Err(format!("{field} has {} bytes; write from 1 to {max_bytes}", text.len()));
    }
    Ok(())
}
