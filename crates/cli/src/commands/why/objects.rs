//! A job's objects as the cluster has them, and the diagnosis that the operator's own rules derive from them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Event, Node, Pod, Service};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::Deserialize;
use serde_json::Value;
use trainyard_api::configuration::Defaults;
use trainyard_api::folder;
use trainyard_api::jobset::JobSet;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::{Diagnosis, Ownership, State, TrainJob, TrainJobStatus};
use trainyard_lifecycle::observed::{ChildJob, EventFacts, JobSetFacts, LostNode, PodFacts};
use trainyard_lifecycle::{
    Cause, CrashLogRequest, Evidence, LogTail, LogTailRequest, Observed, TrainJobFacts, crash_logs_to_read,
    decide_status, log_tails_to_read, unreadable,
};
use trainyard_operator::unrenderable;

/// The reason of the Event that is Kubeflow Trainer's only report of a JobSet that it cannot create.
const UPSTREAM_REFUSAL: &str = "TrainJobResourcesCreationFailed";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct JobObjects {
    pub time: Time,
    /// The TrainJob stays JSON, because it may have passed the schema and still not parse.
    pub job: Value,
    pub runtime: Option<Runtime>,
    pub jobset: Option<JobSet>,
    pub service: Option<Service>,
    pub jobs: Vec<Job>,
    pub pods: Vec<Pod>,
    pub events: Vec<Event>,
    /// The end of the log of each container's latest failed run, by `pod/container`.
    pub logs: BTreeMap<String, String>,
    /// The end of the log of each pod's running container, by the pod's name.
    #[serde(default)]
    pub tails: BTreeMap<String, LogTail>,
    /// The latest logs that were kept, by the pod's name, or why they cannot be read.
    #[serde(default)]
    pub kept_logs: Option<Result<BTreeMap<String, String>, String>>,
    /// The nodes of the pods that are not ready.
    #[serde(default)]
    pub nodes: Vec<Node>,
    /// Kueue's Workloads, if the job waits in a queue.
    #[serde(default)]
    pub workloads: Vec<Value>,
    /// The error for each kind of object that could not be read.
    #[serde(default)]
    pub read_errors: BTreeMap<String, String>,
}

pub(super) fn log_key(request: &CrashLogRequest) -> String {
    format!("{}/{}", request.pod, request.container)
}

/// What the operator's rules derive from a job's objects.
pub(super) struct Analysis {
    pub metadata: ObjectMeta,
    pub status: TrainJobStatus,
    pub evidence: Evidence,
    /// The logs of crashed containers that the diagnosis asks for, and that have not been read yet.
    pub unread_logs: Vec<CrashLogRequest>,
    /// The logs of running pods that the diagnosis asks for, and that have not been read yet.
    pub unread_tails: Vec<LogTailRequest>,
    pub notes: Vec<String>,
}

impl JobObjects {
    pub fn parsed_job(&self) -> Result<TrainJob, String> {
        serde_path_to_error::deserialize(&self.job).map_err(|error| error.to_string())
    }

    pub fn analyze(&self) -> Analysis {
        let mut analysis = Analysis {
            metadata: ObjectMeta::deserialize(&self.job["metadata"]).unwrap_or_default(),
            status: TrainJobStatus::deserialize(&self.job["status"]).unwrap_or_default(),
            evidence: Evidence::default(),
            unread_logs: Vec::new(),
            unread_tails: Vec::new(),
            notes: self.read_errors.iter().map(|(kind, error)| format!("cannot read {kind}: {error}")).collect(),
        };
        match self.parsed_job() {
            Ok(job) if TrainJobFacts::from(&job).is_managed => self.analyze_job(&job, &mut analysis),
            Ok(job) if job.metadata.deletion_timestamp.is_some() => {
                analysis.notes.push("the job is being deleted".into());
            }
            Ok(job) => analysis.notes.push(format!("{} runs this job, maybe on another cluster", job.spec.managed_by)),
            Err(error) => analysis.status = unreadable(analysis.status, "TrainJob", &error, self.time.0),
        }
        analysis
    }

    fn analyze_job(&self, job: &TrainJob, analysis: &mut Analysis) {
        let jobset = self.jobset.as_ref().map(JobSetFacts::from);
        let own = jobset.as_ref().filter(|it| job.ownership_of(&it.metadata) == Ownership::Own);
        let mut children: Vec<_> = self.jobs.iter().cloned().map(ChildJob::from).collect();
        children.retain(|child| own.is_some_and(|own| child.jobset_uid == own.metadata.uid));
        let mut evidence = own.map(|own| self.evidence(own, &children)).unwrap_or_default();
        let runtime = self.runtime.as_ref().map(|it| &it.metadata);
        evidence.settings = trainyard_plan::settings_in_force(&job.metadata, runtime, &Defaults::default());
        // `why` shows the job as it is, and not as it would be after a restart, or a failure for a stall or a bug.
        evidence.settings.on_stall = evidence.settings.on_stall.and(Some(OnStall::Report));
        evidence.settings.max_restarts = Some(u16::MAX);
        let obstacle = self.obstacle(job);
        let facts = TrainJobFacts::from(job);
        let observed = Observed {
            job: &facts,
            jobset: jobset.as_ref(),
            children: &children,
            placements: None,
            obstacle: obstacle.as_ref(),
        };
        evidence.add_supervisors(&observed, &HashMap::new());
        for request in crash_logs_to_read(&observed, &evidence) {
            match self.logs.get(&log_key(&request)) {
                Some(log) => evidence.crash_logs.push(request.with_log(Some(log), &evidence.catalogue)),
                None => analysis.unread_logs.push(request),
            }
        }
        analysis.unread_tails = self.read_tails(&observed, &mut evidence);
        // An object that could not be read would look like one that is missing.
        if ["JobSets", "Jobs", "Pods"].iter().all(|kind| !self.read_errors.contains_key(*kind)) {
            analysis.adopt(decide_status(&observed, &evidence, self.time.0).status);
        }
        if self.jobset.is_none()
            && job.status.is_none()
            && analysis.status.diagnosis.is_none()
            && self.read_errors.is_empty()
        {
            analysis.notes.push("no operator has acted on this job yet; if this lasts, check that one runs".into());
        }
        analysis.evidence = evidence;
    }

    /// Adds the logs of running pods to the evidence, and returns those that are still needed. None are needed if
    /// Trainyard has stored a status with no hang, because it has read them itself.
    fn read_tails(&self, observed: &Observed, evidence: &mut Evidence) -> Vec<LogTailRequest> {
        let stored = observed.job.status.as_ref().filter(|status| status.state.is_some());
        evidence.reads_logs = stored.is_none_or(|status| is_hang(status.diagnosis.as_ref()));
        loop {
            let due = log_tails_to_read(observed, evidence, self.time.0).into_iter();
            let (known, unread_tails): (Vec<_>, _) = due.partition(|check| self.tails.contains_key(&check.pod));
            if known.is_empty() {
                return unread_tails;
            }
            for check in known {
                let tail = self.tails.get(&check.pod);
                check.record(tail, self.time.0, &mut evidence.log_activity);
            }
        }
    }

    fn evidence(&self, jobset: &JobSetFacts, children: &[ChildJob]) -> Evidence {
        let pods = self.pods.iter().cloned().map(PodFacts::from).map(Arc::new).collect();
        let events = self.events.iter().cloned().filter_map(EventFacts::of).map(Arc::new).collect();
        let mut evidence = Evidence::for_jobset(jobset, children, pods, events);
        evidence.service = self.service.clone().map(|service| Arc::new(service.into()));
        let lost = |node: &Node| LostNode::of(node.metadata.name.as_ref()?, node.status.as_ref()?.conditions.as_ref()?);
        evidence.lost_nodes = self.nodes.iter().filter_map(lost).map(Arc::new).collect();
        evidence
    }

    /// Why a job has no JobSet.
    fn obstacle(&self, job: &TrainJob) -> Option<Cause> {
        if self.jobset.is_some() {
            return None;
        }
        if folder::is_being_sent(&job.metadata) {
            return Some(Cause::plain(Reason::WaitingForFolder, folder::SENDING_MESSAGE));
        }
        if self.runtime.is_none() && !self.read_errors.contains_key("runtimes") {
            return Some(Cause::runtime_not_found(&job.spec.runtime_ref));
        }
        let is_refusal =
            |it: &&Event| it.reason.as_deref() == Some(UPSTREAM_REFUSAL) && it.involved_object.uid == job.metadata.uid;
        if let Some(event) = self.events.iter().rfind(is_refusal) {
            return Some(Cause::plain(Reason::JobSetRefused, event.message.clone().unwrap_or_default()));
        }
        let plan = trainyard_plan::render(job, self.runtime.as_ref()?, &trainyard_plan::ClusterContext::default());
        if plan.jobset.is_some() {
            return None;
        }
        // The cluster's operator may support a feature that this release lacks.
        Some(unrenderable(&plan.problems)).filter(|cause| cause.reason() != Reason::FeatureNotSupported)
    }
}

fn is_hang(diagnosis: Option<&Diagnosis>) -> bool {
    diagnosis.is_some_and(|it| it.reason.class() == Class::Hang)
}

impl Analysis {
    /// Chooses between the stored status and the one derived here. Only Trainyard stores a `state`, and it has watched
    /// the job and knows its own configuration. So its status wins unless the objects show more, as they do when it is
    /// down or may not read logs.
    fn adopt(&mut self, derived: TrainJobStatus) {
        let is_vague = |reason| matches!(reason, Reason::ContainerFailed | Reason::JobSetFailed);
        let stored = self.status.diagnosis.as_ref();
        // A derived hang is not trusted, because the operator's configuration may have other timeouts.
        let tells_more = derived.diagnosis.is_some() && !is_hang(derived.diagnosis.as_ref());
        if self.status.state.is_none() || (stored.is_none_or(|it| is_vague(it.reason)) && tells_more) {
            // Only the operator acts on a node, and has seen the job's past.
            let TrainJobStatus { attempts, time_spent, avoided_nodes, .. } = self.status.clone();
            self.status = TrainJobStatus { attempts, time_spent, avoided_nodes, ..derived };
        } else if let Some(state @ (State::Running | State::Complete | State::Failed)) = derived.state
            && self.status.state != derived.state
            && stored.is_none_or(|it| !matches!(it.reason, Reason::JobSetRefused | Reason::ClusterUnavailable))
            && !(is_hang(stored) && state == State::Running)
        {
            self.notes
                .push(format!("its objects show the job as {state}; if that lasts, check that the operator runs"));
        }
    }
}
