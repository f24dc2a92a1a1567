//! Gathers the evidence about a job's pods, and decides with it.

use std::mem;

use futures::future;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::ResourceExt;
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::{ConditionType, TrainJob};
use trainyard_lifecycle::{CrashLogRequest, Decision, Evidence, Observed, crash_logs_to_read, decide_with};
use trainyard_plan::{settings_in_force, snapshot};

use super::Pass;
use crate::client::logs::read_log;
use crate::reports::PendingReport;

/// For this long after a job has failed, its pods' logs may still show why.
const AFTERMATH: SignedDuration = SignedDuration::from_mins(2);
/// Enough for the logs that one failure can ask for, and for those of the failure before.
const MAX_READINGS: usize = 64;

impl Pass<'_> {
    pub(super) async fn diagnose(&mut self, observed: Observed<'_>, report: Option<PendingReport>) -> Decision {
        let mut evidence = self.gather(&observed);
        evidence.report = report;
        let unmade = Box::pin(self.explain_missing_job(&observed, &evidence)).await;
        let observed = Observed { obstacle: observed.obstacle.or(unmade.as_ref()), ..observed };
        // A job in a queue has no use for them.
        if !observed.job.spec.suspend && !observed.was_finished() {
            evidence.settings = self.settings(observed.job);
        }
        evidence.log_activity = mem::take(&mut self.pace.memory().log_activity);
        if self.may_read_logs(observed.job) {
            evidence.reads_logs = true;
            self.read_logs(crash_logs_to_read(&observed, &evidence), &mut evidence).await;
            self.check_logs(&observed, &mut evidence).await;
        }
        let decision = decide_with(&observed, &evidence, Timestamp::now());
        self.pace.memory().log_activity = evidence.log_activity;
        decision
    }

    fn gather(&mut self, observed: &Observed) -> Evidence {
        let Some(jobset) = observed.own_jobset() else { return Evidence::default() };
        let caches = self.caches;
        let pods = caches.pods_of(jobset, observed.children);
        let events = caches.events_of(jobset, observed.children, &pods);
        let mut evidence = Evidence::for_jobset(jobset, observed.children, pods, events);
        self.pace.rest_after(evidence.pods.len());
        evidence.service = caches.services.get(self.namespace, &jobset.service_name);
        evidence.crash_logs.clone_from(&self.pace.memory().logs);
        evidence.jobset_last_worked = caches.jobset_controller.lock().last_worked;
        evidence.lost_nodes = caches.lost_nodes_of(&evidence.pods);
        evidence.receives_reports_since = self.inbox.zip(observed.job.uid()).map(|(inbox, uid)| inbox.open_since(&uid));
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
    async fn read_logs(&mut self, requests: Vec<CrashLogRequest>, evidence: &mut Evidence) {
        if requests.is_empty() {
            return;
        }
        let pods = self.cluster.within(self.namespace);
        let read = async |request: CrashLogRequest| {
            let log = read_log(&pods, &request).await;
            let log = log.inspect_err(|error| tracing::info!(pod = request.pod, cause = %error, "cannot read a log"));
            request.with_log(log.ok().as_deref())
        };
        evidence.crash_logs.extend(future::join_all(requests.into_iter().map(read)).await);
        evidence.crash_logs.drain(..evidence.crash_logs.len().saturating_sub(MAX_READINGS));
        self.pace.memory().logs.clone_from(&evidence.crash_logs);
    }

    /// From the caches alone. A job with no snapshot there follows its runtime as it is now.
    pub(super) fn settings(&mut self, job: &TrainJob) -> Settings {
        let stored = self.caches.config_maps.get(self.namespace, &snapshot::name(job));
        let version = stored.as_ref().and_then(|it| it.metadata.resource_version.clone()).unwrap_or_default();
        let known = &mut self.pace.memory().runtime;
        known.take_if(|(known, _)| *known != version);
        let (_, pinned) = known.get_or_insert_with(|| {
            let runtime = stored.and_then(|it| self.caches.config_map_contents.read_if_own(job, &it));
            let annotations = runtime.map(|it| it.metadata.annotations.clone());
            (version, annotations.map(|annotations| Box::new(ObjectMeta { annotations, ..ObjectMeta::default() })))
        });
        let live = self.lookup.cached_runtime(self.namespace, &job.spec.runtime_ref);
        let runtime = pinned.as_deref().or_else(|| Some(&live.as_deref()?.as_ref().ok()?.metadata));
        settings_in_force(job, runtime, &self.lookup.defaults)
    }
}
