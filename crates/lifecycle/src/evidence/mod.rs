//! What the cluster shows of a job's pods. Objects are cut down to these types before they are cached.

mod container;
mod event;
mod job;
mod pod;
mod service;

use std::collections::HashSet;
use std::sync::Arc;

use trainyard_api::jobset::JobSet;
use trainyard_api::settings::Timeout;

pub use self::container::{ContainerFacts, ContainerState, Exit, Role};
pub use self::event::EventFacts;
pub(crate) use self::event::Topic;
pub use self::job::ChildJob;
pub(crate) use self::pod::SilentWait;
pub use self::pod::{Phase, PodFacts};
pub use self::service::{ServiceFacts, keep_addresses, service_in_the_way, service_name};
use crate::Warning;
use crate::crash::LogReading;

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

    /// For [`Observed::jobset_warnings`](crate::Observed::jobset_warnings).
    pub fn jobset_warnings(&self) -> Vec<Warning> {
        let refusals = self.events.iter().filter(|event| event.topic == Topic::JobCreation);
        refusals.map(|event| Warning { reason: event.reason.clone(), message: event.message.clone() }).collect()
    }
}
