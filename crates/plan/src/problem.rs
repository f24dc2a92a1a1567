//! What is wrong, where, and what to do.

use std::fmt::{self, Display};

use trainyard_api::reason::Reason;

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

/// The object that holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The TrainJob.
    TrainJob,
    /// Its runtime.
    Runtime,
}

/// A place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The object.
    pub subject: Subject,
    /// The path within it, such as `spec.trainer.env[2].name`.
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
    /// How much it matters.
    pub severity: Severity,
    /// The diagnosis of a job that it stops.
    pub reason: Reason,
    /// Where it is.
    pub field: Field,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub fix: String,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = if self.field.subject == Subject::Runtime { "the runtime's " } else { "" };
        write!(f, "{owner}{}: {}", self.field.path, self.message)
    }
}

/// Collects problems, so that all are reported at once.
#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn add(&mut self, severity: Severity, field: Field, message: impl Into<String>, fix: impl Into<String>) {
        let reason = match field.subject {
            Subject::TrainJob => Reason::InvalidTrainJob,
            Subject::Runtime => Reason::InvalidRuntime,
        };
        self.0.push(Problem { severity, reason, field, message: message.into(), fix: fix.into() });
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

    pub(crate) fn unsupported(&mut self, field: Field, feature: &str, fix: &str) {
        self.0.push(Problem {
            severity: Severity::Fatal,
            reason: Reason::FeatureNotSupported,
            field,
            message: format!("this release of Trainyard does not support {feature}"),
            fix: fix.into(),
        });
    }

    pub(crate) fn into_sorted(mut self) -> Vec<Problem> {
        // What an unsupported feature would have supplied shows up as other problems, so it leads.
        self.0.sort_by_key(|problem| (problem.severity, problem.reason != Reason::FeatureNotSupported));
        self.0
    }
}

/// Lists names for a message: `"a", "b"`, or `none`.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("{name:?}")).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
