//! What the cluster shows of a job's pods.

use std::collections::HashSet;
use std::sync::Arc;

use crate::observed::JobSetFacts;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::{TrainJobStatus, TrainerStatus};

use super::{ChildJob, EventFacts, LostNode, PodFacts, ServiceFacts};
use crate::crash::CrashLog;
use crate::{LogActivityByPod, whole_seconds};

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
    /// What came of reading the logs that [`crash_logs_to_read`](crate::crash_logs_to_read) asked for.
    pub crash_logs: Vec<CrashLog>,
    /// The settings that are in force for the job.
    pub settings: Settings,
    /// The nodes that are not ready, or at least those of them that hold the pods.
    pub lost_nodes: Vec<Arc<LostNode>>,
    /// When the JobSet controller was last seen at work on any JobSet.
    pub jobset_last_worked: Option<Timestamp>,
    /// Whether the caller reads the logs that [`log_tails_to_read`](crate::log_tails_to_read) asks for.
    pub reads_logs: bool,
    /// What came of that.
    pub log_activity: LogActivityByPod,
    /// A progress report that is not stored yet, and when it arrived. One that was refused has only its time.
    pub report: Option<(Option<TrainerStatus>, Timestamp)>,
    /// Since when no report can have been missed. Absent if none is taken.
    pub receives_reports_since: Option<Timestamp>,
}

impl Evidence {
    /// Picks out what belongs to this JobSet.
    pub fn for_jobset(
        jobset: &JobSetFacts,
        children: &[ChildJob],
        mut pods: Vec<Arc<PodFacts>>,
        mut events: Vec<Arc<EventFacts>>,
    ) -> Self {
        let uid = jobset.metadata.uid.as_deref().unwrap_or_default();
        let is_childs = |pod: &PodFacts| children.iter().any(|child| child.uid == pod.job_uid);
        pods.retain(|pod| pod.jobset_uid.as_ref().map_or_else(|| is_childs(pod), |its| its == uid));
        let owned = children.iter().map(|child| child.uid.as_str()).chain(pods.iter().map(|pod| pod.uid.as_str()));
        let subjects: HashSet<_> = owned.chain([uid]).collect();
        events.retain(|event| subjects.contains(event.subject_uid.as_str()));
        events.sort_by_key(|event| event.last_seen);
        Self { pods, events, ..Self::default() }
    }

    pub(crate) fn add_report_to(&self, status: &mut TrainJobStatus) {
        let Some((report, arrived)) = &self.report else { return };
        if let Some(report) = report {
            let last_updated_time = report.last_updated_time.as_ref().map(|it| Time(whole_seconds(it.0)));
            status.trainer_status = Some(TrainerStatus { last_updated_time, ..report.clone() });
        }
        status.last_report_time = Some(Time(whole_seconds(*arrived)));
    }
}
