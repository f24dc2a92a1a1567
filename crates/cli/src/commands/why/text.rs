//! Formats the summary as text. What matters most comes last, where it stays on the screen.

use super::history;
use super::summary::Summary;
use crate::layout::{ago, table};
use crate::terminal::clip;

const MAX_ENTRIES: usize = 12;
const MAX_RANKS: usize = 10;
/// A message in the timeline is cut to this length. The section "Cause" shows the diagnosis in full.
const ENTRY_CHARACTERS: usize = 100;

pub(super) fn render(summary: &Summary) -> String {
    let excerpts = summary.evidence.iter().flat_map(|excerpt| {
        [format!("{}:", excerpt.source)].into_iter().chain(excerpt.lines.iter().map(|line| format!("| {line}")))
    });
    let sections = [
        ("Timeline", timeline(summary)),
        ("Time", summary.time_spent.as_ref().map(history::time).unwrap_or_default()),
        ("Attempts", history::attempts(&summary.attempts, summary.time.0)),
        ("Avoided nodes", history::avoided_nodes(&summary.avoided_nodes, summary.time.0)),
        ("Ranks", ranks(summary)),
        ("Evidence", excerpts.collect()),
        ("Notes", summary.notes.clone()),
    ];
    page(headline(summary), sections.into_iter().chain(cause(summary)))
}

/// Only the end of [`render`].
pub(super) fn render_cause(summary: &Summary) -> String {
    page(headline(summary), cause(summary))
}

fn cause(summary: &Summary) -> [(&'static str, Vec<String>); 3] {
    let diagnosis = summary.diagnosis.as_ref();
    [
        ("Last failure", last_failure(summary)),
        ("Cause", Vec::from_iter(diagnosis.map(|it| format!("{}: {}", it.reason, it.message)))),
        ("Fix", Vec::from_iter(diagnosis.map(|it| it.hint.clone()))),
    ]
}

/// The headline, and each section that is not empty under its title.
pub(super) fn page(headline: String, sections: impl IntoIterator<Item = (&'static str, Vec<String>)>) -> String {
    let mut lines = vec![headline];
    for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        lines.extend([String::new(), title.into()]);
        // Every line is indented, so that no text from the cluster can pass for a heading.
        lines.extend(body.iter().flat_map(|text| text.lines()).map(|line| format!("  {line}").trim_end().to_owned()));
    }
    lines.join("\n") + "\n"
}

/// The section is empty if the diagnosis already includes the failure's message.
fn last_failure(summary: &Summary) -> Vec<String> {
    let Some(failure) = &summary.last_failure else { return Vec::new() };
    if summary.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.message.contains(&failure.message)) {
        return Vec::new();
    }
    vec![format!("{}: {}", failure.reason, failure.message), format!("Fix: {}", failure.hint)]
}

fn headline(summary: &Summary) -> String {
    let state = summary.state.map_or("in an unknown state".into(), |state| state.to_string());
    let mut parts = vec![format!("TrainJob {}/{} is {state}", summary.namespace, summary.name)];
    if let (Some(ready), Some(total)) = (summary.ready_nodes, summary.total_nodes) {
        parts.push(format!("nodes ready: {ready} of {total}"));
    }
    if let Some(restarts @ 1..) = summary.restarts {
        parts.push(format!("restarts: {restarts}"));
    }
    parts.join("; ")
}

/// Shows the first entry and the latest ones.
fn timeline(summary: &Summary) -> Vec<String> {
    let left_out = summary.timeline.len().saturating_sub(MAX_ENTRIES);
    let rows = summary.timeline.iter().take(1).chain(summary.timeline.iter().skip(1 + left_out)).map(|entry| {
        let message = clip(entry.message.lines().next().unwrap_or_default(), ENTRY_CHARACTERS);
        vec![ago(entry.time.0, summary.time.0), entry.reason.clone(), message]
    });
    let mut lines = table(&rows.collect::<Vec<_>>());
    if let Some(gap) = more(left_out) {
        lines.insert(1, gap);
    }
    lines
}

/// Shows the pods that the diagnosis names and those in trouble before any healthy one is given a row.
fn ranks(summary: &Summary) -> Vec<String> {
    if summary.ranks.is_empty() {
        return Vec::new();
    }
    let mut shown: Vec<_> = summary.ranks.iter().enumerate().collect();
    shown.sort_by_key(|(_, rank)| (!rank.is_named, matches!(&*rank.status, "Running" | "Succeeded")));
    shown.truncate(MAX_RANKS);
    shown.sort_by_key(|(index, _)| *index);
    let rows = shown.iter().map(|(_, it)| {
        let node = it.node.clone().unwrap_or_else(|| "-".into());
        vec![it.job.clone(), it.rank.to_string(), it.pod.clone(), node, it.restarts.to_string(), it.status.clone()]
    });
    let head = ["JOB", "RANK", "POD", "NODE", "RESTARTS", "STATUS"].map(str::to_owned).to_vec();
    let rows: Vec<_> = [head].into_iter().chain(rows).collect();
    table(&rows).into_iter().chain(more(summary.ranks.len() - shown.len())).collect()
}

fn more(count: usize) -> Option<String> {
    (count > 0).then(|| format!("({count} more with -o json)"))
}
