//! Tells the attempts apart in the log of a container that has restarted in place.

use trainyard_api::supervisor::attempt_started_by;

/// Each part of the log, with the attempt that its first line marks.
fn parts(log: &str) -> Vec<(Option<i32>, &str)> {
    let (mut parts, mut attempt, mut start, mut at) = (Vec::new(), None, 0, 0);
    for line in log.split_inclusive('\n') {
        if let Some(next) = attempt_started_by(line) {
            parts.push((attempt, &log[start..at]));
            (attempt, start) = (Some(next), at);
        }
        at += line.len();
    }
    parts.push((attempt, &log[start..]));
    parts
}

/// The lines of the latest attempt. An error of an earlier one would pass for the cause.
pub(crate) fn of_latest_attempt(log: &str) -> &str {
    parts(log).last().map_or(log, |(_, part)| part)
}

/// The lines of one attempt, unless the node has dropped them. `latest` is the container's latest attempt.
pub fn lines_of_attempt(log: &str, wanted: i32, latest: i32) -> Option<String> {
    let parts = parts(log);
    let first_marked = parts.get(1).and_then(|(attempt, _)| *attempt);
    let is_wanted = |(attempt, _): &&(Option<i32>, &str)| match (*attempt, first_marked) {
        (Some(attempt), _) => attempt == wanted,
        (None, Some(next)) if parts.iter().all(|(it, _)| *it != Some(wanted)) => wanted == next.saturating_sub(1),
        (None, Some(_)) => false,
        (None, None) => wanted == latest,
    };
    Some(parts.iter().filter(is_wanted).map(|(_, part)| *part).collect::<String>()).filter(|text| !text.is_empty())
}
