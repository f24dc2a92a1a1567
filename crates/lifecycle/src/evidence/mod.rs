//! What the cluster shows of a job's pods. Objects are cut down to these types before they are cached.

mod container;
mod event;
mod job;
mod node;
mod pod;
mod service;

use std::collections::HashSet;
use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::JobSet;
use trainyard_api::settings::{OnStall, Settings, Timeout};
use trainyard_api::trainjob::{TrainJobStatus, TrainerStatus};

pub(crate) use self::container::STATUS_UNKNOWN;
pub use self::container::{ContainerFacts, ContainerState, Exit, Role};
pub use self::event::EventFacts;
pub(crate) use self::event::Topic;
pub use self::job::ChildJob;
pub use self::node::LostNode;
pub(crate) use self::pod::SilentWait;
pub use self::pod::{Phase, PodFacts};
pub(crate) use self::service::coordinator;
pub use self::service::{ServiceFacts, keep_addresses, service_in_the_way, service_name};
use crate::crash::LogReading;
use crate::{Pulses, Warning, whole_seconds};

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
    /// What came of reading the logs that [`logs_wanted`](crate::logs_wanted) asked for.
    pub logs: Vec<LogReading>,
    /// The `startup-timeout` that someone set.
    pub startup_timeout: Option<Timeout>,
    /// The `progress-timeout` that someone set.
    pub progress_timeout: Option<Timeout>,
    /// The `on-stall` that someone set.
    pub on_stall: Option<OnStall>,
    /// The `max-stall-restarts` that someone set.
    pub max_stall_restarts: Option<u16>,
    /// The nodes that are not ready, or at least those of them that hold the pods.
    pub lost_nodes: Vec<Arc<LostNode>>,
    /// When the JobSet controller was last seen at work on any JobSet.
    pub jobset_last_worked: Option<Timestamp>,
    /// Whether the caller reads the logs that [`checks_due`](crate::checks_due) asks for.
    pub reads_logs: bool,
    /// What came of that.
    pub pulses: Pulses,
    /// A progress report that is not stored yet, and when it arrived. One that was refused has only its time.
    pub report: Option<(Option<TrainerStatus>, Timestamp)>,
    /// Since when no report can have been missed. Absent if none is taken.
    pub hears_reports_since: Option<Timestamp>,
}

impl Evidence {
    /// Picks out what belongs to this JobSet.
    pub fn about(
        jobset: &JobSet,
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

    /// Takes the settings that a diagnosis depends on.
    pub fn configure(&mut self, settings: &Settings) {
        (self.startup_timeout, self.progress_timeout) = (settings.startup_timeout, settings.progress_timeout);
        (self.on_stall, self.max_stall_restarts) = (settings.on_stall, Some(settings.max_stall_restarts));
    }

    pub(crate) fn add_report_to(&self, status: &mut TrainJobStatus) {
        let Some((report, arrived)) = &self.report else { return };
        if let Some(report) = report {
            let last_updated_time = report.last_updated_time.as_ref().map(|it| Time(whole_seconds(it.0)));
            status.trainer_status = Some(TrainerStatus { last_updated_time, ..report.clone() });
        }
        status.last_report_time = Some(Time(whole_seconds(*arrived)));
    }

    /// For [`Observed::jobset_warnings`](crate::Observed::jobset_warnings).
    pub fn jobset_warnings(&self) -> Vec<Warning> {
        let refusals = self.events.iter().filter(|event| event.topic == Topic::JobCreation);
        refusals.map(|event| Warning { reason: event.reason.clone(), message: event.message.clone() }).collect()
    }
}
