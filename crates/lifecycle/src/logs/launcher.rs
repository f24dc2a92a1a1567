//! Reads the summary in which a launcher tells how its first worker to fail ended.

use super::lines::Line;

/// The launcher's own exit code and traceback say nothing of the cause, so the log is read only up to here.
pub(super) struct Summary {
    /// The first line of the summary.
    pub line: usize,
    /// The worker's exit code. It is negative for a signal.
    pub code: Option<i32>,
    pub rank: Option<i32>,
    /// The worker's host, if that may be another pod.
    pub host: Option<String>,
}

pub(super) fn summary(lines: &[Line]) -> Option<Summary> {
    torchrun(lines).or_else(|| mpirun(lines)).or_else(|| one_line(lines))
}

fn torchrun(lines: &[Line]) -> Option<Summary> {
    let root_cause = lines.iter().rposition(|line| line.text.starts_with("Root Cause (first observed failure)"));
    let field = |name| {
        let mut fields = lines[root_cause?..].iter().filter_map(|line| line.text.split_once(": "));
        number_at(fields.find(|(key, _)| key.trim() == name)?.1)
    };
    let first = lines.iter().rposition(|line| line.text.contains("failed (exitcode: "));
    let code = field("exitcode").or_else(|| number_after("failed (exitcode: ", lines[first?].text));
    // A termination message is short, and may begin within the summary.
    let line = first.or(root_cause.map(|_| 0))?;
    Some(Summary { line, code, rank: field("rank"), host: None })
}

/// Open MPI wraps its messages anywhere, and version 5 calls itself prterun.
fn mpirun(lines: &[Line]) -> Option<Summary> {
    let starts =
        ["noticed that process rank", "detected that one or more processes exited", "has exited due to process"];
    let line = lines.iter().position(|line| starts.iter().any(|words| line.text.contains(words)))?;
    let words = lines[line..].iter().take(12).flat_map(|line| line.text.split_whitespace());
    let text = words.collect::<Vec<_>>().join(" ");
    let name = text.split_once("Process name: ").and_then(|(_, rest)| rest.split(' ').next()?.rsplit_once(','));
    let host = text.split_once(" on node ").or_else(|| text.split_once(" on host "));
    let is_host = |it: char| it.is_ascii_alphanumeric() || it == '-';
    // The notice that comes first follows the ranks' output, and is no part of it.
    let notice = lines[..line].iter().rposition(|line| line.text.starts_with("Primary job  terminated normally"));
    Some(Summary {
        line: notice.filter(|notice| line - notice <= 4).unwrap_or(line),
        code: number_after("on signal ", &text).map(i32::saturating_neg).or(number_after("Exit code: ", &text)),
        rank: number_after("process rank ", &text).or_else(|| number_at(name?.1)),
        host: host.and_then(|(_, rest)| rest.split(|it| !is_host(it)).next()).map(str::to_owned),
    })
}

/// These are the lines of DeepSpeed, of Lightning, and of a launcher that uses Python's `subprocess`.
fn one_line(lines: &[Line]) -> Option<Summary> {
    lines.iter().enumerate().rev().find_map(|(line, Line { text, .. })| {
        let signal = || number_after(": ", text.split_once("died with <Signals.")?.1).map(i32::saturating_neg);
        let by_lightning = || number_after("terminated with code ", text).filter(|_| text.contains("Child process"));
        let code = number_after("exits with return code = ", text).or_else(by_lightning).or_else(signal)?;
        Some(Summary { line, code: Some(code), rank: None, host: None })
    })
}

fn number_after(words: &str, text: &str) -> Option<i32> {
    number_at(text.split_once(words)?.1)
}

fn number_at(text: &str) -> Option<i32> {
    text.split(|it: char| !it.is_ascii_digit() && it != '-').next()?.parse().ok()
}
