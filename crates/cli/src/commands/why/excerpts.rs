//! Excerpts of the Events and logs that a diagnosis rests on. Unlike the status, they may hold a log's own text.

use std::borrow::Cow;
use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::Pod;
use serde::Serialize;
use serde_json::Value;
use trainyard_api::reason::{Catalogue, Class};
use trainyard_api::trainjob::{KeptLogs, KeptPod};
use trainyard_lifecycle::{CrashLog, CrashLogRequest, LogMatch, shown_lines};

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
pub(super) fn failed_run(analysis: &Analysis) -> Option<CrashLogRequest> {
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
    let live = failed_run(analysis).and_then(|request| Some((of_failed_run(objects, &request)?, request.pod)));
    let shown = live.as_ref().map(|(_, pod)| pod.clone());
    excerpts.extend(of_kept_logs(objects, analysis, shown.as_deref()));
    excerpts.extend(live.map(|(excerpt, _)| excerpt));
    let notes = notes_on_logs(objects, analysis, shown.is_some());
    analysis.notes.extend(notes);
    excerpts
}

fn of_failed_run(objects: &JobObjects, request: &CrashLogRequest) -> Option<Excerpt> {
    let log = objects.logs.get(&log_key(request)).filter(|log| !log.trim().is_empty() && CrashLog::is_log(log));
    let log = log.map(|log| ("log", log.as_str()));
    let pod = objects.pods.iter().find(|pod| pod.metadata.name.as_ref() == Some(&request.pod));
    let message = pod.and_then(|pod| termination_message(pod, request)).map(|text| ("termination message", text));
    // A container that could not start has its cause only in the message.
    let (kind, text) =
        log.into_iter().chain(message).min_by_key(|(_, text)| match_in(text, request.exit_code).is_none())?;
    let source = format!("{kind} of container {} in pod {}", request.container, request.pod);
    Some(Excerpt { source, lines: lines_up_to_cause(text, request.exit_code) })
}

/// Of the latest kept logs, the culprit's and that of the pod that failed, unless their pods have shown them.
fn of_kept_logs(objects: &JobObjects, analysis: &Analysis, shown: Option<&str>) -> Vec<Excerpt> {
    let (Some(kept), Some(Ok(logs))) = (analysis.status.kept_logs.last(), &objects.kept_logs) else {
        return Vec::new();
    };
    let failed = analysis.status.last_failure.as_ref().map(|failure| &failure.pod);
    let pods = kept.pods.iter().enumerate().filter(|(index, pod)| *index == 0 || Some(&pod.name) == failed);
    let pods = pods.filter(|(_, pod)| Some(pod.name.as_str()) != shown && !objects.tails.contains_key(&pod.name));
    let excerpt = |(_, pod): (usize, &KeptPod)| {
        let source = format!("kept log of container {} in pod {}, attempt {}", pod.container, pod.name, kept.attempt);
        let log = logs.get(&pod.name).filter(|log| !log.trim().is_empty())?;
        Some(Excerpt { source, lines: lines_up_to_cause(log, pod.exit_code) })
    };
    pods.filter_map(excerpt).collect()
}

fn notes_on_logs(objects: &JobObjects, analysis: &Analysis, is_failure_shown: bool) -> Vec<String> {
    let status = &analysis.status;
    let lost = |kept: &KeptLogs| {
        Some(format!("the logs of attempt {} could not be kept: {}", kept.attempt, kept.error.as_ref()?))
    };
    let mut notes: Vec<_> = status.kept_logs.iter().filter_map(lost).collect();
    notes.extend(objects.kept_logs.clone().and_then(Result::err));
    let stored = || status.kept_logs.iter().filter(|kept| kept.error.is_none());
    let attempts: BTreeSet<_> = stored().map(|kept| kept.attempt).collect();
    if !attempts.is_empty() {
        let attempts = attempts.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
        let [namespace, name] =
            [&analysis.metadata.namespace, &analysis.metadata.name].map(|it| it.as_deref().unwrap_or_default());
        notes.push(format!(
            "`trainyard logs -n {namespace} {name} --attempt N` prints the kept logs; N is one of {attempts}"
        ));
    }
    if let Some(failure) = status.last_failure.as_ref().filter(|it| it.container.is_some() && !is_failure_shown)
        && !analysis.evidence.pods.iter().any(|pod| pod.name == failure.pod)
        && !stored().flat_map(|kept| &kept.pods).any(|pod| pod.name == failure.pod)
        && !objects.read_errors.contains_key("Pods")
    {
        notes.push(format!("the log of the failure in pod {} is gone", failure.pod));
    }
    notes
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

fn match_in(log: &str, exit_code: Option<i32>) -> Option<LogMatch> {
    LogMatch::in_log(log, &Catalogue::default()).filter(|found| exit_code.is_none_or(|code| found.explains(code)))
}

/// The lines up to the one that shows the cause, or the log's last lines if none does.
fn lines_up_to_cause(log: &str, exit_code: Option<i32>) -> Vec<String> {
    let lines: Vec<_> = shown_lines(log.trim_end()).collect();
    let end = match_in(log, exit_code).map_or(lines.len(), |found| lines.len().min(found.last_line + 1));
    last_of(&lines[..end])
}

fn last_of(lines: &[Cow<str>]) -> Vec<String> {
    let as_quoted = |line: &Cow<str>| clip(&line.replace('\t', "    "), LINE_CHARACTERS);
    lines[lines.len().saturating_sub(LOG_LINES)..].iter().map(as_quoted).collect()
}
