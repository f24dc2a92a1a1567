//! What the caches show of a job's pods, and what keeps the job from getting any.

use std::mem;

use trainyard_api::reason::Reason;
use trainyard_lifecycle::{Cause, Evidence};

use super::missing_job::explain_missing_job;
use super::objects::Objects;
use crate::reconcile::context::Context;
use crate::reconcile::job_state::JobState;

pub fn evidence(context: &Context, objects: &Objects, state: &mut JobState) -> Evidence {
    let (caches, observed) = (&context.lookup.caches, objects.observed());
    let (job, inbox) = (observed.job, &context.inbox);
    let mut evidence = Evidence::default();
    if let Some(jobset) = observed.own_jobset() {
        let pods = caches.pods_of(jobset, observed.children);
        let events = caches.events_of(jobset, observed.children, &pods);
        evidence = Evidence::for_jobset(jobset, observed.children, pods, events);
        evidence.service = caches.services.get(job.namespace(), &jobset.service_name);
        let is_present = |name: &String| evidence.pods.iter().any(|pod| pod.name == *name);
        state.crash_logs.retain(|log| is_present(&log.request.pod));
        state.followed_logs.retain(|log| is_present(&log.pod));
        evidence.crash_logs.clone_from(&state.crash_logs);
        evidence.jobset_last_worked = *caches.jobset_last_worked.lock();
        evidence.lost_nodes = caches.lost_nodes_of(&evidence.pods);
        evidence.probe_reports = inbox.probes.of(&evidence.pods);
        evidence.add_supervisors(&observed, &inbox.supervisors.of(&evidence.pods));
        evidence.receives_probes_since = Some(inbox.open_since(job.uid()));
        evidence.receives_reports_since =
            context.lookup.defaults.status_server(&job.metadata).and(evidence.receives_probes_since);
        state.schedule.rest_after(evidence.pods.len());
    }
    evidence.report = inbox.peek(job.uid());
    evidence.catalogue = context.lookup.defaults.causes.clone();
    evidence.settings = objects.settings.clone();
    evidence.log_activity = mem::take(&mut state.log_activity);
    evidence
}

/// Returns what keeps the job from having its JobSet or its Jobs.
pub async fn obstacle(
    context: &Context,
    objects: &Objects<'_>,
    evidence: &Evidence,
    state: &mut JobState,
) -> Option<Cause> {
    let observed = objects.observed();
    let namespace = observed.job.namespace();
    let missing_job = explain_missing_job(&context.lookup.cluster, &observed, evidence, state).await;
    // Whatever else the job lacks then, it is because the namespace's objects are being deleted.
    if context.lookup.caches.namespaces.get("", namespace).is_some_and(|it| it.is_terminating) {
        return Some(Cause::plain(Reason::NamespaceTerminating, format!("namespace {namespace:?} is being deleted")));
    }
    objects.failure_cause().cloned().or(missing_job)
}
