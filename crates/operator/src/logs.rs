//! Reads the end of a crashed container's log.

use std::time::Duration;

use futures::AsyncReadExt;
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::LogParams;
use trainyard_lifecycle::LogRequest;

/// The diagnosis waits for the log, and a node that is lost never answers.
const TIMEOUT: Duration = Duration::from_secs(3);

/// The log that a request names.
pub async fn read_log(pods: &Api<Pod>, request: &LogRequest) -> anyhow::Result<String> {
    let params = LogParams {
        container: Some(request.container.clone()),
        previous: request.is_previous,
        tail_lines: Some(LogRequest::LINES),
        limit_bytes: Some(LogRequest::BYTES),
        ..LogParams::default()
    };
    let read = async {
        let stream = pods.log_stream(&request.pod, &params).await.map_err(crate::cluster::CallError::from)?;
        let mut bytes = Vec::new();
        stream.take(LogRequest::BYTES.unsigned_abs()).read_to_end(&mut bytes).await?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    tokio::time::timeout(TIMEOUT, read).await.map_err(|_| anyhow::anyhow!("no answer within {TIMEOUT:?}"))?
}
