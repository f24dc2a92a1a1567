//! Gathers the evidence about a job's pods, and decides with it.

use futures::future;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Class;
use trainyard_api::settings::Timeout;
use trainyard_api::trainjob::{ConditionType, TrainJob};
use trainyard_lifecycle::evidence::service_name;
use trainyard_lifecycle::{Decision, Evidence, LogRequest, Observed, decide_with, logs_wanted};
use trainyard_plan::{snapshot, startup_timeout};

use super::Pass;
use crate::logs::read_log;

/// For this long after a job has failed, its pods' logs may still show why.
const AFTERMATH: SignedDuration = SignedDuration::from_mins(2);
/// Enough for the logs that one failure can ask for, and for those of the failure before.
const MAX_READINGS: usize = 64;

impl Pass<'_> {
    pub(super) async fn diagnose(&mut self, observed: Observed<'_>) -> Decision {
        let mut evidence = self.gather(&observed);
        let observed = Observed { jobset_warnings: &evidence.jobset_warnings(), ..observed };
        if self.may_read_logs(observed.job) {
            self.read_logs(logs_wanted(&observed, &evidence), &mut evidence).await;
        }
        let decision = decide_with(&observed, &evidence, Timestamp::now());
        // Only now, since it means parsing the snapshot.
        let class = decision.status.diagnosis.as_ref().map(|it| it.reason.class());
        if !matches!(class, Some(Class::StartUp | Class::InLine)) {
            return decision;
        }
        evidence.startup_timeout = self.startup_timeout(observed.job);
        if evidence.startup_timeout.is_none() { decision } else { decide_with(&observed, &evidence, Timestamp::now()) }
    }

    fn gather(&mut self, observed: &Observed) -> Evidence {
        let Some(jobset) = observed.own_jobset() else { return Evidence::default() };
        let (caches, children) = (self.caches, format!("{}-", self.name));
        let mut events = caches.warnings.with_prefix(self.namespace, &format!("{}.", self.name));
        events
            .extend([&caches.warnings, &caches.pulls].iter().flat_map(|it| it.with_prefix(self.namespace, &children)));
        let pods = caches.pods.with_prefix(self.namespace, &children);
        let mut evidence = Evidence::about(jobset, observed.children, pods, events);
        evidence.service = caches.services.get(self.namespace, service_name(jobset));
        evidence.logs.clone_from(self.pace.logs());
        evidence
    }

    fn may_read_logs(&self, job: &TrainJob) -> bool {
        let is_settled = job.status.as_ref().is_some_and(|status| {
            let is_long_ago =
                status.completion_time.as_ref().is_none_or(|it| Timestamp::now().duration_since(it.0) > AFTERMATH);
            status.is(ConditionType::Complete) || (status.is_finished() && is_long_ago)
        });
        self.lookup.defaults.read_logs && !is_settled
    }

    /// All at once, since the pods are about to be deleted. Each is tried once.
    async fn read_logs(&mut self, requests: Vec<LogRequest>, evidence: &mut Evidence) {
        if requests.is_empty() {
            return;
        }
        let pods = self.cluster.within(self.namespace);
        let read = async |request: LogRequest| {
            let log = read_log(&pods, &request).await;
            let log = log.inspect_err(|error| tracing::info!(pod = request.pod, cause = %error, "cannot read a log"));
            request.answer(log.ok().as_deref())
        };
        evidence.logs.extend(future::join_all(requests.into_iter().map(read)).await);
        evidence.logs.drain(..evidence.logs.len().saturating_sub(MAX_READINGS));
        self.pace.logs().clone_from(&evidence.logs);
    }

    /// From the caches alone. A job with no snapshot there follows its runtime as it is now.
    fn startup_timeout(&self, job: &TrainJob) -> Option<Timeout> {
        let stored = self.caches.snapshots.get(self.namespace, &snapshot::name(job));
        let runtime = stored
            .and_then(|it| snapshot::read_if_own(job, &it))
            .or_else(|| self.lookup.cached_runtime(self.namespace, &job.spec.runtime_ref)?.as_ref().clone().ok());
        startup_timeout(job, runtime.as_ref(), &self.lookup.defaults)
    }
}
