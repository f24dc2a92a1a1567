//! A problem says what is wrong with the input, where, and what to do about it.

use std::fmt::{self, Display};

use trainyard_api::reason::Reason;
use trainyard_api::syntax::BadValue;

/// Nobody reads more problems than this, and finding the field and the fix of thousands would hold up the webhook.
const MAX_PER_SEVERITY: usize = 100;

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// No JobSet can be made.
    Fatal,
    /// A JobSet can be made, but the input breaks a rule and should be refused where that is still possible.
    Policy,
    /// The input is suspect.
    Warning,
}

impl Severity {
    /// The severity of a field that has no effect. A job's author can remove it, but a runtime may also have to serve
    /// other operators.
    pub(crate) fn of_ignored(subject: Subject) -> Self {
        if subject == Subject::TrainJob { Self::Policy } else { Self::Warning }
    }
}

/// The object that holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The field is in the TrainJob.
    TrainJob,
    /// The field is in the job's runtime.
    Runtime,
}

/// A place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The object that holds the field.
    pub subject: Subject,
    /// The path within that object, such as `spec.trainer.env[2].name`.
    pub path: String,
}

impl Field {
    pub(crate) fn in_job(path: impl Into<String>) -> Self {
        Self { subject: Subject::TrainJob, path: path.into() }
    }

    pub(crate) fn in_runtime(path: impl Into<String>) -> Self {
        Self { subject: Subject::Runtime, path: path.into() }
    }

    /// The runtime's replicated job at this index.
    pub(crate) fn runtime_job(index: usize) -> Self {
        Self::in_runtime(format!("spec.template.spec.replicatedJobs[{index}]"))
    }

    pub(crate) fn child(&self, name: &str) -> Self {
        Self { subject: self.subject, path: format!("{}.{name}", self.path) }
    }

    /// An item of a list or a map below this field.
    pub(crate) fn item(&self, collection: &str, key: impl Display) -> Self {
        Self { subject: self.subject, path: format!("{}.{collection}[{key}]", self.path) }
    }
}

/// One finding about the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// How much the problem matters.
    pub severity: Severity,
    /// The reason in the diagnosis of a job that this problem stops.
    pub reason: Reason,
    /// The field that has the problem.
    pub field: Field,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub fix: String,
}

impl Problem {
    pub(crate) fn new(severity: Severity, field: Field, message: String, fix: String) -> Self {
        let reason = match field.subject {
            Subject::TrainJob => Reason::InvalidTrainJob,
            Subject::Runtime => Reason::InvalidRuntime,
        };
        Self { severity, reason, field, message, fix }
    }

    /// Whether admission refuses an object that has this problem.
    pub fn refuses(&self) -> bool {
        self.severity != Severity::Warning
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = if self.field.subject == Subject::Runtime { "the runtime's " } else { "" };
        write!(f, "{owner}{}: {}", self.field.path, self.message)
    }
}

/// Collects problems, so that all are reported at once.
#[derive(Default)]
pub(crate) struct Problems {
    found: Vec<Problem>,
    /// How many problems of each severity were found.
    counts: [usize; 3],
    is_runtime_alone: bool,
}

impl Problems {
    /// A collector for the admission of a runtime, which is rendered with a placeholder job.
    pub(crate) fn of_runtime_alone() -> Self {
        Self { is_runtime_alone: true, ..Self::default() }
    }

    /// The severity of a problem that stops a job but does not refuse its runtime, as a job may supply what is missing.
    pub(crate) fn fatal_for_jobs(&self) -> Severity {
        if self.is_runtime_alone { Severity::Warning } else { Severity::Fatal }
    }

    /// The severity of a problem that refuses a new runtime, but only warns a job on a runtime that is already stored.
    pub(crate) fn refused_in_runtimes(&self) -> Severity {
        if self.is_runtime_alone { Severity::Policy } else { Severity::Warning }
    }

    pub(crate) fn has_room(&self, severity: Severity) -> bool {
        self.counts[severity as usize] < MAX_PER_SEVERITY
    }

    /// A duplicate is dropped, so a field that applies to several replicated jobs is reported once.
    fn push(&mut self, problem: Problem) {
        if self.has_room(problem.severity) && !self.found.contains(&problem) {
            self.counts[problem.severity as usize] += 1;
            self.found.push(problem);
        }
    }

    pub(crate) fn add(&mut self, severity: Severity, field: Field, message: impl Into<String>, fix: impl Into<String>) {
        self.push(Problem::new(severity, field, message.into(), fix.into()));
    }

    pub(crate) fn fatal(&mut self, field: Field, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Fatal, field, message, fix);
    }

    pub(crate) fn policy(&mut self, field: Field, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Policy, field, message, fix);
    }

    pub(crate) fn warning(&mut self, field: Field, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Warning, field, message, fix);
    }

    pub(crate) fn check(&mut self, severity: Severity, field: impl FnOnce() -> Field, result: Result<(), BadValue>) {
        if let Err(BadValue { message, fix }) = result {
            self.add(severity, field(), message, fix);
        }
    }

    pub(crate) fn unsupported(&mut self, severity: Severity, field: Field, feature: &str, fix: &str) {
        self.push(Problem {
            severity,
            reason: Reason::FeatureNotSupported,
            field,
            message: format!("this release of Trainyard does not support {feature}"),
            fix: fix.into(),
        });
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&Problem) -> bool) {
        self.found.retain(keep);
    }

    pub(crate) fn into_sorted(mut self) -> Vec<Problem> {
        // An unsupported feature comes first, because other problems can follow from its absence.
        self.found.sort_by_key(|problem| (problem.severity, problem.reason != Reason::FeatureNotSupported));
        self.found
    }
}

/// Lists names for a message: `"a", "b"`, or `none`.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("{name:?}")).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
