//! Tells a rank's tries to reach its coordinator from the lines that show progress.

/// PyTorch and XGBoost log these when they try again to reach the coordinator.
const RETRIES: [&str; 7] = [
    "network addresses of",
    "client socket has timed out",
    "client socket has failed to connect",
    "failed to connect/validate",
    "waiting in store based barrier",
    "failed to connect to:",
    "retrying connection to",
];
/// These show a retry only in a line that also names the coordinator, as a script that waits for it prints.
const WAITING: [&str; 8] = [
    "waiting for",
    "retrying",
    "failed to connect",
    "connection refused",
    "not resolve",
    "can't find",
    "unknown host",
    "not known",
];
/// PyTorch prints these along with a retry.
const RETRY_DETAILS: [&str; 4] =
    ["exception raised from", "<omitting python frames>", "- [socket.", "[c10d] the hostname of the client socket"];

/// What a line says about its rank.
pub(crate) enum Line {
    Retry,
    /// The line belongs to a retry, as a frame of its stack trace does.
    RetryDetail,
    Blank,
    Progress,
}

/// Classifies one line. `host` is the coordinator's DNS name.
pub(crate) fn classify(line: &str, host: Option<&str>) -> Line {
    let line = line.rsplit('\r').find(|shown| !shown.is_empty()).unwrap_or_default().to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
    let is_from_launcher = has(&["[c10d]", "collective/socket", "store based barrier"]);
    if (is_from_launcher && has(&RETRIES)) || (host.is_some_and(|host| line.contains(host)) && has(&WAITING)) {
        Line::Retry
    } else if has(&RETRY_DETAILS) || (line.starts_with("frame #") && line.contains("(0x")) {
        Line::RetryDetail
    } else if line.trim().is_empty() {
        Line::Blank
    } else {
        Line::Progress
    }
}

/// True for the lines that NCCL prints while it connects the GPUs, which it does for the first collective.
pub(crate) fn is_nccl_setup(line: &str) -> bool {
    let is_teardown = ["Destroy", "Abort", "Close"].iter().any(|word| line.contains(word));
    line.starts_with("NCCL version ") || (line.contains(" NCCL INFO ") && !is_teardown && !line.contains("opCount"))
}
