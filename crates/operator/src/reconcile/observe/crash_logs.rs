//! Reads the logs of a failure or a stall, before their pods are deleted.

use std::sync::Arc;
use std::time::Duration;

use futures::future;
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::{CrashLog, CrashLogRequest, Evidence, Observed, crash_logs_to_read, stall_logs_to_read};

use crate::client::logs::{TIMEOUT, follow_log, read_log};
use crate::reconcile::context::Context;
use crate::reconcile::job_state::{FollowedLog, JobState};

/// What one batch of logs shows may ask for another. The rest is left to the next reconcile.
const MAX_BATCHES: usize = 5;
/// This is enough for the logs that one failure can ask for, while they run and once they have ended.
const MAX_LOGS: usize = 192;
/// A job follows at most this many logs, for at most this long.
const MAX_FOLLOWED: usize = 8;
const LONGEST_FOLLOW: Duration = Duration::from_mins(2);

/// Adds the logs of the latest failure to the evidence. Each is tried once.
pub(super) async fn of_failure(
    context: &Context,
    observed: &Observed<'_>,
    evidence: &mut Evidence,
    state: &mut JobState,
) {
    for _ in 0..MAX_BATCHES {
        let requests = crash_logs_to_read(observed, evidence);
        if requests.is_empty() {
            return;
        }
        let pods = context.lookup.cluster.within(observed.job.namespace());
        let mut reads = Vec::new();
        for request in requests {
            let is_of_request = |log: &FollowedLog| log.pod == request.pod && log.container == request.container;
            let followed = state.followed_logs.extract_if(.., |log| is_of_request(log)).next();
            if request.should_follow && state.followed_logs.len() < MAX_FOLLOWED {
                state.followed_logs.extend(follow(context, &pods, &request));
            }
            reads.push(read(context, &pods, request, followed));
        }
        evidence.crash_logs.extend(future::join_all(reads).await);
        evidence.crash_logs.drain(..evidence.crash_logs.len().saturating_sub(MAX_LOGS));
        state.crash_logs.clone_from(&evidence.crash_logs);
    }
}

/// Adds the logs of the stall that `status` is the first to have. They are stored at once, so the state needs none.
pub async fn stall_logs(context: &Context, observed: &Observed<'_>, evidence: &mut Evidence, status: &TrainJobStatus) {
    let requests = if evidence.reads_logs { stall_logs_to_read(observed, evidence, status) } else { Vec::new() };
    if !requests.is_empty() {
        let pods = context.lookup.cluster.within(observed.job.namespace());
        let reads = requests.into_iter().map(|request| read(context, &pods, request, None));
        evidence.crash_logs.extend(future::join_all(reads).await);
    }
}

async fn read(context: &Context, pods: &Api<Pod>, request: CrashLogRequest, followed: Option<FollowedLog>) -> CrashLog {
    let mut log = read_log(pods, &request).await;
    let catalogue = &context.lookup.defaults.causes;
    // A terminating pod is mostly gone by the time that its end is seen.
    if let Some(followed) =
        followed.filter(|_| request.exit_code.is_some() && !log.as_deref().is_ok_and(CrashLog::is_log))
        && let Ok(Ok(Some(text))) = timeout(TIMEOUT, followed.text).await
    {
        log = Ok(text);
    }
    let log = log.inspect_err(|error| tracing::info!(pod = request.pod, cause = %error, "cannot read a log"));
    request.with_log(log.ok().as_deref(), catalogue)
}

/// Returns nothing if too many logs are being followed already.
fn follow(context: &Context, pods: &Api<Pod>, request: &CrashLogRequest) -> Option<FollowedLog> {
    let permit = Arc::clone(&context.followed_logs).try_acquire_owned().ok()?;
    let (pods, request) = (pods.clone(), request.clone());
    let (pod, container) = (request.pod.clone(), request.container.clone());
    let text = AbortOnDropHandle::new(tokio::spawn(async move {
        let _permit = permit;
        timeout(LONGEST_FOLLOW, follow_log(&pods, &request)).await.ok()?.ok()
    }));
    Some(FollowedLog { pod, container, text })
}
