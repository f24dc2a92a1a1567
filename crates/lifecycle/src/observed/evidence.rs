//! What the cluster shows of a job's pods.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Catalogue;
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::TrainerStatus;

use super::{
    ChildJob, CrashLog, EventFacts, JobSetFacts, LogActivityByPod, LostNode, PodFacts, ProbeReport, ServiceFacts,
};

/// What a diagnosis rests on, beyond the JobSet and its Jobs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// The JobSet's pods, with those that were deleted a moment ago.
    pub pods: Vec<Arc<PodFacts>>,
    /// The Events about the JobSet, its Jobs and its pods, the oldest first.
    pub events: Vec<Arc<EventFacts>>,
    /// The Service that has the name of the JobSet's subdomain.
    pub service: Option<Arc<ServiceFacts>>,
    /// The nodes that are not ready, or at least those of them that hold the pods.
    pub lost_nodes: Vec<Arc<LostNode>>,
    /// When the JobSet controller was last seen at work on any JobSet.
    pub jobset_last_worked: Option<Timestamp>,
    /// The settings that are in force for the job.
    pub settings: Settings,
    /// The causes that a log can show.
    pub catalogue: Catalogue,
    /// The results of the reads that [`crash_logs_to_read`](crate::crash_logs_to_read) and
    /// [`stall_logs_to_read`](crate::stall_logs_to_read) asked for, the latest last.
    pub crash_logs: Vec<CrashLog>,
    /// True if the caller makes the reads that [`log_tails_to_read`](crate::log_tails_to_read) asks for.
    pub reads_logs: bool,
    /// The results of those reads.
    pub log_activity: LogActivityByPod,
    /// A progress report that is not stored yet, and when it arrived. One that was refused has only its time.
    pub report: Option<(Option<TrainerStatus>, Timestamp)>,
    /// No progress report can have been missed since this time. It is absent if the caller takes no reports.
    pub receives_reports_since: Option<Timestamp>,
    /// The latest report of each pod's probe, by the pod's UID.
    pub probe_reports: HashMap<String, Arc<ProbeReport>>,
    /// No probe's report can have been missed since this time. It is absent if the caller takes none.
    pub receives_probes_since: Option<Timestamp>,
}

impl Evidence {
    /// Keeps those of the pods and Events that belong to this JobSet.
    pub fn for_jobset(
        jobset: &JobSetFacts,
        children: &[ChildJob],
        mut pods: Vec<Arc<PodFacts>>,
        mut events: Vec<Arc<EventFacts>>,
    ) -> Self {
        let uid = jobset.metadata.uid.as_deref().unwrap_or_default();
        pods.retain(|pod| match &pod.jobset_uid {
            Some(label) => label == uid,
            None => children.iter().any(|child| child.uid == pod.job_uid),
        });
        let owned = children.iter().map(|child| child.uid.as_str()).chain(pods.iter().map(|pod| pod.uid.as_str()));
        let subjects: HashSet<_> = owned.chain([uid]).collect();
        events.retain(|event| subjects.contains(event.subject_uid.as_str()));
        events.sort_by_key(|event| event.last_seen);
        Self { pods, events, ..Self::default() }
    }
}
