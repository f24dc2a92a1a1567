//! JobSet takes an existing Service of its subdomain's name as it is, whether or not that gives its pods DNS names.

use k8s_openapi::api::core::v1::Service;
use trainyard_api::StringMap;
use trainyard_api::jobset::{JobSet, NAME_LABEL, ReplicatedJob, is_controllers_key};
use trainyard_api::pod::{Container, EnvVar};
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;

use crate::Cause;

/// What matters about a Service.
#[derive(Clone, Debug, PartialEq)]
pub struct ServiceFacts {
    /// The pods that it gives DNS names to. Only a headless one gives any.
    selector: Option<StringMap>,
}

impl From<Service> for ServiceFacts {
    fn from(service: Service) -> Self {
        let headless = service.spec.filter(|spec| spec.cluster_ip.as_deref() == Some("None"));
        Self { selector: headless.and_then(|spec| spec.selector).filter(|selector| !selector.is_empty()) }
    }
}

/// The name of the Service that a JobSet uses.
pub fn service_name(jobset: &JobSet) -> &str {
    jobset.spec.subdomain().or(jobset.metadata.name.as_deref()).unwrap_or_default()
}

/// What a cache must keep of a job's containers: the variables and the flag that hold a pod's DNS name in this
/// subdomain, or the coordinator's port.
pub fn keep_addresses(job: &ReplicatedJob, subdomain: &str) -> Vec<Container> {
    let keep = |container: &Container| {
        let env = container.env.iter().filter(|it| is_address(it, subdomain) || is_port(it)).cloned().collect();
        let command = container.command.iter().filter(|it| is_endpoint(it, subdomain)).cloned().collect();
        Container { name: container.name.clone(), command, env, ..Container::default() }
    };
    job.step_container().map(keep).into_iter().collect()
}

fn is_address(variable: &EnvVar, subdomain: &str) -> bool {
    variable.value.as_ref().is_some_and(|value| names_first_pod(value, subdomain))
}

/// torchtune takes the address in this flag.
fn is_endpoint(word: &str, subdomain: &str) -> bool {
    word.starts_with("--rdzv_endpoint=") && names_first_pod(word, subdomain)
}

fn names_first_pod(text: &str, subdomain: &str) -> bool {
    text.contains(&format!("-0-0.{subdomain}"))
}

fn is_port(variable: &EnvVar) -> bool {
    matches!(variable.name.as_str(), "PET_MASTER_PORT" | "DMLC_TRACKER_PORT" | "MASTER_PORT")
}

/// The host, and the port if it is known, that the ranks are sent to.
pub(crate) fn coordinator(jobset: &JobSet) -> Option<String> {
    let (Container { env, command, .. }, subdomain) =
        (jobset.spec.job_for(Step::Trainer)?.step_container()?, service_name(jobset));
    let in_variable = env.iter().find(|it| is_address(it, subdomain)).and_then(|it| it.value.as_ref());
    let value = in_variable.or_else(|| command.iter().find(|it| is_endpoint(it, subdomain)))?;
    // A user's own variable may hold more.
    let mut words = value.split(|c: char| !c.is_ascii_alphanumeric() && !".-:".contains(c));
    let address = words.find(|word| word.contains("-0-0."))?;
    let port = env.iter().find(|it| is_port(it)).and_then(|it| it.value.as_ref()?.parse::<u16>().ok());
    Some(port.filter(|_| !address.contains(':')).map_or(address.into(), |port| format!("{address}:{port}")))
}

/// Why this JobSet's ranks could not meet. Pods that are not sent to each other have no use for the Service.
pub fn service_in_the_way(jobset: &JobSet, service: &ServiceFacts) -> Option<Cause> {
    let trainer =
        || jobset.spec.job_for(Step::Trainer).filter(|it| it.total_pods() > 1 && coordinator(jobset).is_some());
    let (name, sought) = (service_name(jobset), jobset.workers().or_else(trainer)?);
    let labels = &sought.template.spec.template.metadata.labels;
    let matches = |(key, value): (&String, &String)| match key.as_str() {
        NAME_LABEL => jobset.metadata.name.as_ref() == Some(value),
        _ => is_controllers_key(key) || labels.get(key) == Some(value),
    };
    let serves = service.selector.as_ref().is_some_and(|selector| selector.iter().all(matches));
    if serves {
        return None;
    }
    let message = format!("Service {name:?} exists and gives this job's pods no DNS names, so its ranks cannot meet");
    let other_name = if jobset.metadata.name.as_deref() == Some(name) {
        "submit the job under another name"
    } else {
        "use a runtime with no network.subdomain, which only one job at a time can have"
    };
    // JobSet is not told when someone else's Service goes.
    let then = if jobset.metadata.uid.is_some() { "submit the job again" } else { "the job starts by itself" };
    Some(Cause::new(Reason::NameConflict, message, format!("{other_name}; or delete that Service, and {then}")))
}
