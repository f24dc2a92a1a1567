//! Excerpts of the Events and logs that a diagnosis rests on. Unlike the status, they may hold a log's own text.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::Pod;
use serde::Serialize;
use serde_json::Value;
use trainyard_api::reason::Class;
use trainyard_lifecycle::{CrashLogRequest, LogMatch, shown_lines};

use super::objects::{Analysis, JobObjects, log_key};
use crate::terminal::clip;

const LOG_LINES: usize = 10;
const LINE_CHARACTERS: usize = 400;
const MAX_EVENTS: usize = 3;

#[derive(Serialize)]
pub(super) struct Excerpt {
    pub source: String,
    pub lines: Vec<String>,
}

/// The request for the log of the container that failed first, if its pod still exists.
pub(super) fn culprit(analysis: &Analysis) -> Option<CrashLogRequest> {
    let failure = analysis.status.last_failure.as_ref()?;
    let pod = analysis.evidence.pods.iter().find(|pod| pod.name == failure.pod)?;
    CrashLogRequest::of(pod, pod.containers.iter().find(|it| Some(&it.name) == failure.container.as_ref())?)
}

pub(super) fn of(objects: &JobObjects, analysis: &mut Analysis) -> Vec<Excerpt> {
    let mut excerpts: Vec<_> = objects.workloads.iter().map(of_workload).collect();
    if analysis.status.diagnosis.as_ref().is_some_and(|it| it.reason.class() < Class::Crash) {
        let mut reasons = BTreeSet::new();
        let latest =
            analysis.evidence.events.iter().rev().filter(|it| it.reason != "Pulling" && reasons.insert(&it.reason));
        excerpts.extend(latest.take(MAX_EVENTS).map(|event| Excerpt {
            source: format!("Event {} about {}", event.reason, event.subject),
            lines: event.message.lines().map(str::to_owned).collect(),
        }));
    }
    let named = analysis.status.diagnosis.as_ref().and_then(|it| it.pods.first());
    if let Some((pod, tail)) = named.and_then(|pod| objects.tails.get_key_value(pod)) {
        let log = if tail.last.is_empty() { &tail.text } else { &tail.last };
        // An empty line of the log has only its timestamp, and is left out.
        let lines: Vec<_> = shown_lines(log).filter(|line| line.contains(' ') || !line.ends_with('Z')).collect();
        excerpts.push(Excerpt { source: format!("end of the log of pod {pod}"), lines: last_of(&lines) });
    }
    if let Some(request) = culprit(analysis) {
        let log = objects.logs.get(&log_key(&request)).filter(|log| !log.trim().is_empty());
        let log = log.map(|log| ("log", log.as_str()));
        let pod = objects.pods.iter().find(|pod| pod.metadata.name.as_ref() == Some(&request.pod));
        let message = pod.and_then(|pod| termination_message(pod, &request)).map(|text| ("termination message", text));
        // A node that has removed the container returns an error as its log, so the text with the cause is preferred.
        let best = log.into_iter().chain(message).min_by_key(|(_, text)| match_in(text, &request).is_none());
        excerpts.extend(best.map(|(kind, text)| Excerpt {
            source: format!("{kind} of container {} in pod {}", request.container, request.pod),
            lines: lines_up_to_cause(text, &request),
        }));
    } else if let Some(failure) = analysis.status.last_failure.as_ref().filter(|it| it.container.is_some())
        && !objects.read_errors.contains_key("Pods")
    {
        analysis.notes.push(format!("the log of the failure in pod {} is gone", failure.pod));
    }
    excerpts
}

fn of_workload(workload: &Value) -> Excerpt {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let line = |it: &Value| format!("{}={}: {}", text(&it["type"]), text(&it["status"]), text(&it["message"]));
    let mut lines: Vec<_> = workload["status"]["conditions"].as_array().into_iter().flatten().map(line).collect();
    if lines.is_empty() {
        lines.push("Kueue has not come to it yet".into());
    }
    Excerpt { source: format!("Workload {}", text(&workload["metadata"]["name"])), lines }
}

fn termination_message<'a>(pod: &'a Pod, request: &CrashLogRequest) -> Option<&'a str> {
    let status = pod.status.as_ref()?;
    let mut containers = status.init_container_statuses.iter().chain(&status.container_statuses).flatten();
    let container = containers.find(|container| container.name == request.container)?;
    let state = if request.is_previous { &container.last_state } else { &container.state };
    state.as_ref()?.terminated.as_ref()?.message.as_deref()
}

fn match_in(log: &str, request: &CrashLogRequest) -> Option<LogMatch> {
    LogMatch::in_log(log).filter(|found| found.explains(request.exit_code))
}

/// The lines up to the one that shows the cause, or the log's last lines if none does.
fn lines_up_to_cause(log: &str, request: &CrashLogRequest) -> Vec<String> {
    let lines: Vec<_> = shown_lines(log.trim_end()).collect();
    let end = match_in(log, request).map_or(lines.len(), |found| lines.len().min(found.line + 1));
    last_of(&lines[..end])
}

fn last_of(lines: &[&str]) -> Vec<String> {
    let as_quoted = |line: &&str| clip(&line.replace('\t', "    "), LINE_CHARACTERS);
    lines[lines.len().saturating_sub(LOG_LINES)..].iter().map(as_quoted).collect()
}
