//! Reads the end of a container's log.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use futures::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt};
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::LogParams;
use trainyard_api::runtime::Step;
use trainyard_lifecycle::{CrashLogRequest, LogTail, LogTailRequest};

use super::error::CallError;

/// The timeout is short, because the diagnosis waits for the log and a lost node never answers.
pub const TIMEOUT: Duration = Duration::from_secs(3);
/// torchrun's summary of eight failed workers alone takes a hundred lines.
const LINES: i64 = 300;
/// A progress bar is one line of any length, and the server can only cut off a log's end, so the start is dropped here.
const KEPT_BYTES: usize = 128 * 1024;
/// This much of a line holds its timestamp, and shows whether it is a launcher's retry.
const LINE_BYTES: usize = 1024;
/// This is more than a kubelet keeps in one file by default.
const MAX_BYTES: usize = 16 * 1024 * 1024;

/// Reads the end of the log that a request names.
pub async fn read_log(pods: &Api<Pod>, request: &CrashLogRequest) -> Result<String> {
    fetch(pods, &request.pod, &params_of(request)).await
}

/// Reads on until the container has ended, and returns the end of its log.
pub async fn follow_log(pods: &Api<Pod>, request: &CrashLogRequest) -> Result<String> {
    end_of(open(pods, &request.pod, &LogParams { follow: true, ..params_of(request) }).await?).await
}

fn params_of(request: &CrashLogRequest) -> LogParams {
    let (container, previous) = (Some(request.container.clone()), request.is_previous);
    LogParams { container, previous, tail_lines: Some(LINES), ..LogParams::default() }
}

/// Reads the last lines of a running container, with their times. It takes a second request only if they are long.
pub async fn read_tail(pods: &Api<Pod>, check: &LogTailRequest) -> Result<LogTail> {
    let params = |lines: u8| LogParams {
        container: Some(check.container.clone()),
        timestamps: true,
        tail_lines: Some(lines.into()),
        limit_bytes: Some(LogTail::BYTES.into()),
        ..LogParams::default()
    };
    if let Some(entries) = check.entries {
        // The very last entry is mostly an empty one here, so it cannot stand in for a part that is cut off.
        let params = LogParams { tail_lines: Some(entries), limit_bytes: None, ..params(LogTail::LINES) };
        let text = in_time(async { starts_of_lines(open(pods, &check.pod, &params).await?).await }).await?;
        return Ok(LogTail { text, last: String::new() });
    }
    let text = fetch(pods, &check.pod, &params(LogTail::LINES)).await?;
    let last = if LogTail::is_open(&text) { fetch(pods, &check.pod, &params(1)).await? } else { String::new() };
    Ok(LogTail { text, last })
}

/// Reads the last lines of a pod's training container.
pub async fn read_last_lines(pods: &Api<Pod>, pod: &str, lines: i64) -> Result<String> {
    let container = Some(Step::Trainer.container_name().into());
    fetch(pods, pod, &LogParams { container, tail_lines: Some(lines), ..LogParams::default() }).await
}

async fn fetch(pods: &Api<Pod>, pod: &str, params: &LogParams) -> Result<String> {
    in_time(async { end_of(open(pods, pod, params).await?).await }).await
}

async fn open(pods: &Api<Pod>, pod: &str, params: &LogParams) -> Result<impl AsyncBufRead + Unpin> {
    Ok(pods.log_stream(pod, params).await.map_err(CallError::from)?)
}

async fn in_time(read: impl Future<Output = Result<String>>) -> Result<String> {
    tokio::time::timeout(TIMEOUT, read).await.map_err(|_| anyhow!("no answer within {TIMEOUT:?}"))?
}

async fn end_of(mut stream: impl AsyncRead + Unpin) -> Result<String> {
    let (mut kept, mut total) = (Vec::new(), 0);
    loop {
        let read = (&mut stream).take(KEPT_BYTES as u64).read_to_end(&mut kept).await?;
        if read == 0 {
            return Ok(String::from_utf8_lossy(&kept).into_owned());
        }
        total += read;
        ensure!(total <= MAX_BYTES, "its last {LINES} lines have more than {MAX_BYTES} bytes");
        kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
    }
}

async fn starts_of_lines(stream: impl AsyncBufRead + Unpin) -> Result<String> {
    let (mut stream, mut kept, mut line) = (stream.take(MAX_BYTES as u64), String::new(), Vec::new());
    while stream.read_until(b'\n', &mut line).await? > 0 {
        line.truncate(LINE_BYTES);
        kept.extend([String::from_utf8_lossy(&line).trim_end_matches('\n'), "\n"]);
        line.clear();
    }
    ensure!(stream.limit() > 0, "its last lines have more than {MAX_BYTES} bytes");
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_long_line_keeps_its_start_and_hides_no_later_one() {
        let log = [&b"1 "[..], &b"\r 10%".repeat(200_000), b"\n2 \n3 \xff"].concat();
        let text = starts_of_lines(&log[..]).await.unwrap();
        assert_eq!((&text[..7], &text[LINE_BYTES..]), ("1 \r 10%", "\n2 \n3 \u{fffd}\n"));
    }

    #[tokio::test]
    async fn the_end_of_a_long_log_is_kept_and_an_endless_one_is_given_up() {
        let log = [&b"\r 10%".repeat(200_000)[..], b"\xff\nMemoryError\n"].concat();
        let end = end_of(&log[..]).await.unwrap();
        assert!(end.ends_with("10%\u{fffd}\nMemoryError\n") && end.len() < KEPT_BYTES + 4);
        assert!(end_of(futures::io::repeat(b'x')).await.unwrap_err().to_string().contains("more than 16777216 bytes"));
    }
}
