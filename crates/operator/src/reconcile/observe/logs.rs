//! Reads the logs that a diagnosis asks for.

use std::collections::HashSet;
use std::time::Duration;

use futures::future;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::Api;
use trainyard_api::trainjob::ConditionType;
use trainyard_lifecycle::{Evidence, LogTail, LogTailRequest, Observed, TrainJobFacts, log_tails_to_read};

use super::crash_logs;
use crate::client::logs::read_tail;
use crate::reconcile::context::Context;
use crate::reconcile::job_state::JobState;

/// For this long after a job has failed, its pods' logs may still show why.
const READ_AFTER_FAILURE: SignedDuration = SignedDuration::from_mins(2);
/// A job whose reads were held back by the limits asks again after this long.
const RETRY: Duration = Duration::from_secs(1);

/// Adds the logs to the evidence.
pub async fn logs(context: &Context, observed: &Observed<'_>, evidence: &mut Evidence, state: &mut JobState) {
    if !context.lookup.defaults.read_logs || is_long_over(observed.job) {
        return;
    }
    evidence.reads_logs = true;
    let pods = || context.lookup.cluster.within(observed.job.namespace());

    crash_logs::of_failure(context, observed, evidence, state).await;

    let now = Timestamp::now();
    let mut requests = log_tails_to_read(observed, evidence, now);
    if requests.is_empty() {
        return;
    }
    let permit = context.log_readers.try_acquire();
    requests.retain(|_| permit.is_ok() && context.log_rate.check().is_ok());
    let present: HashSet<_> = evidence.pods.iter().map(|pod| &pod.name).collect();
    evidence.log_activity.retain(|pod, _| present.contains(pod));
    for (request, tail) in future::join_all(requests.into_iter().map(|request| read_log_tail(pods(), request))).await {
        request.record(tail.as_ref(), now, &mut evidence.log_activity);
    }
    if !log_tails_to_read(observed, evidence, Timestamp::now()).is_empty() {
        state.schedule.requeue_in(RETRY);
    }
}

fn is_long_over(job: &TrainJobFacts) -> bool {
    let Some(status) = job.status.as_ref().filter(|it| it.is_finished()) else { return false };
    let end = status.completion_time.as_ref();
    status.is(ConditionType::Complete)
        || end.is_none_or(|end| Timestamp::now().duration_since(end.0) > READ_AFTER_FAILURE)
}

async fn read_log_tail(pods: Api<Pod>, request: LogTailRequest) -> (LogTailRequest, Option<LogTail>) {
    let tail = read_tail(&pods, &request).await;
    let tail = tail.inspect_err(|error| tracing::info!(pod = request.pod, cause = %error, "cannot read a log"));
    (request, tail.ok())
}
