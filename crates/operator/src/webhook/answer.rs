//! Turns a verdict into an admission response that reads well in kubectl.

use kube::core::Status;
use kube::core::admission::AdmissionResponse;
use kube::core::response::{StatusCause, StatusDetails};
use serde_json::Value;
use trainyard_plan::{Problem, Subject};

use super::Request;
use super::review::{Undecided, Verdict};
use crate::client::additions;
use crate::metrics::ReviewResult;

/// Texts are cut, because a message can quote a user's text, which can have a megabyte.
const MAX_TEXT_BYTES: usize = 512;
const INVALID: u16 = 422;

pub(super) fn with_patch(request: &Request, values: Vec<(String, Value)>) -> AdmissionResponse {
    let response = AdmissionResponse::from(request);
    let patch = additions(values).ok().filter(|patch| !patch.is_empty());
    patch.and_then(|patch| response.clone().with_patch(patch).ok()).unwrap_or(response)
}

pub(super) fn with_verdict(request: &Request, verdict: Verdict) -> AdmissionResponse {
    let mut response = AdmissionResponse::from(request);
    let causes = match verdict {
        Ok(problems) => {
            let (refusals, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.refuses());
            response.warnings = Some(warnings.into_iter().map(|it| line(&cause_of(request, it))).collect());
            refusals.into_iter().map(|it| cause_of(request, it)).collect()
        }
        Err(Undecided::Unreadable { field, cause: why }) => {
            vec![cause(&field, &format!("cannot be read: {why}"), "correct it")]
        }
        Err(Undecided::Call(error)) => {
            tracing::warn!(cause = error.to_string(), "cannot review a TrainJob");
            let message = format!("Trainyard cannot read what it needs to check this job: {error}; try again");
            response.allowed = false;
            response.result = Status::failure(&message, "ServiceUnavailable").with_code(503);
            return response;
        }
    };
    if !causes.is_empty() {
        let message = causes.iter().map(line).collect::<Vec<_>>().join("\n");
        let (name, group, kind) = (request.name.clone(), request.kind.group.clone(), request.kind.kind.clone());
        let details = StatusDetails { name, group, kind, uid: String::new(), causes, retry_after_seconds: 0 };
        response.allowed = false;
        response.result = Status::failure(&message, "Invalid").with_code(INVALID).with_details(details);
    }
    response
}

pub(super) fn result_of(response: &AdmissionResponse) -> ReviewResult {
    match (response.allowed, response.result.code) {
        (true, _) => ReviewResult::Allowed,
        (false, INVALID) => ReviewResult::Refused,
        (false, _) => ReviewResult::Error,
    }
}

fn cause_of(request: &Request, Problem { field, message, fix, .. }: &Problem) -> StatusCause {
    let reference = match (field.subject, request.kind.kind.as_str()) {
        (Subject::Runtime, "TrainJob") => "spec.runtimeRef",
        (Subject::Runtime, "OptimizationJob") => "spec.trainJobTemplate.spec.runtimeRef",
        _ => return cause(&field.path, message, fix),
    };
    cause(reference, &format!("in the runtime, {}: {message}", field.path), fix)
}

fn cause(field: &str, message: &str, fix: &str) -> StatusCause {
    let message = format!("{}. Fix: {}", plain(message), plain(fix));
    StatusCause { reason: "FieldValueInvalid".into(), message, field: plain(field) }
}

fn line(cause: &StatusCause) -> String {
    format!("{}: {}", cause.field, cause.message)
}

/// Shortens a text and replaces its control characters, for which the API server would drop a warning.
fn plain(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_TEXT_BYTES);
    let ellipsis = if end < text.len() { "..." } else { "" };
    text[..end].replace(char::is_control, "\u{fffd}") + ellipsis
}
