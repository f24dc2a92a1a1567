//! The Service that gives a JobSet's pods their DNS names.

use k8s_openapi::api::core::v1::Service;
use trainyard_api::StringMap;
use trainyard_api::jobset::{NAME_LABEL, is_controllers_key};
use trainyard_api::reason::Reason;

use super::JobSetFacts;
use crate::cause::Cause;

/// What decisions read of a Service.
#[derive(Clone, Debug, PartialEq)]
pub struct ServiceFacts {
    /// The pods that it gives DNS names to. This is absent unless the Service is headless.
    selector: Option<StringMap>,
}

impl From<Service> for ServiceFacts {
    fn from(service: Service) -> Self {
        let headless = service.spec.filter(|spec| spec.cluster_ip.as_deref() == Some("None"));
        Self { selector: headless.and_then(|spec| spec.selector).filter(|selector| !selector.is_empty()) }
    }
}

impl ServiceFacts {
    /// Says why this Service would keep the JobSet's ranks from meeting, if it would.
    ///
    /// JobSet takes an existing Service of its subdomain's name as it is, whether or not that selects its pods.
    pub fn conflict_with(&self, jobset: &JobSetFacts) -> Option<Cause> {
        // Pods that are not sent to each other have no use for the Service.
        let trainer = jobset.trainer().filter(|trainer| trainer.total_pods > 1 && jobset.coordinator.is_some());
        let labels = &jobset.workers().or(trainer)?.pod_metadata.labels;
        let matches = |(key, value): (&String, &String)| match key.as_str() {
            NAME_LABEL => jobset.name() == value,
            _ => is_controllers_key(key) || labels.get(key) == Some(value),
        };
        if self.selector.as_ref().is_some_and(|selector| selector.iter().all(matches)) {
            return None;
        }
        let name = &jobset.service_name;
        let message =
            format!("Service {name:?} exists and gives this job's pods no DNS names, so its ranks cannot meet");
        let other_name = if jobset.name() == name {
            "submit the job under another name"
        } else {
            "use a runtime with no network.subdomain, which only one job at a time can have"
        };
        // JobSet is not told when someone else's Service is deleted.
        let then = if jobset.metadata.uid.is_some() { "submit the job again" } else { "the job starts by itself" };
        Some(Cause::new(Reason::NameConflict, message, format!("{other_name}; or delete that Service, and {then}")))
    }
}
