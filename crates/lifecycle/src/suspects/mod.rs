//! The nodes that jobs stay off, as a platform team sees them.

mod taints;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;
use trainyard_api::trainjob::AvoidedNode;

pub use self::taints::{TAINT_KEY, TAINTED_ANNOTATION, TaintChange, TaintChanges, TaintedNode, taint_changes};

/// A node on which jobs have had faults.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suspect {
    /// The node's name.
    pub node: String,
    /// Each job's latest fault on it, the latest first.
    pub jobs: Vec<JobFault>,
}

/// One job's latest fault on a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JobFault {
    /// The job's namespace.
    pub namespace: String,
    /// The job's name.
    pub name: String,
    /// The cause.
    pub reason: String,
    /// When it happened.
    pub time: Timestamp,
}

impl Suspect {
    /// How many namespaces have had a fault on it after this time. One tenant can make up any number of faults.
    pub fn namespaces_since(&self, time: Timestamp) -> usize {
        self.jobs.iter().filter(|job| job.time > time).map(|job| &job.namespace).collect::<BTreeSet<_>>().len()
    }
}

/// Takes each job's namespace, name and avoided nodes. The node with the most namespaces comes first.
pub fn suspects<'a>(jobs: impl IntoIterator<Item = (&'a str, &'a str, &'a [AvoidedNode])>) -> Vec<Suspect> {
    let mut by_node = BTreeMap::<&str, Vec<_>>::new();
    for (namespace, name, nodes) in jobs {
        for node in nodes {
            let (namespace, name, reason) = (namespace.into(), name.into(), node.reason.clone());
            by_node.entry(&node.name).or_default().push(JobFault { namespace, name, reason, time: node.time.0 });
        }
    }
    let mut suspects: Vec<_> = by_node.into_iter().map(|(node, jobs)| Suspect { node: node.into(), jobs }).collect();
    for Suspect { jobs, .. } in &mut suspects {
        jobs.sort_by_cached_key(|job| (Reverse(job.time), job.namespace.clone(), job.name.clone()));
    }
    suspects.sort_by_cached_key(|it| Reverse((it.namespaces_since(Timestamp::MIN), it.jobs.len())));
    suspects
}
