//! Keeps a job's new pods off the nodes that it avoids. A JobSet's affinity cannot be edited, so a webhook does this.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{NodeAffinity, NodeSelectorRequirement, NodeSelectorTerm, PreferredSchedulingTerm};
use trainyard_api::trainjob::{AvoidedNode, TrainJobStatus};

use crate::attempt::without_suffix;
use crate::observed::JobSetFacts;

/// This is the highest weight that Kubernetes allows.
const WEIGHT: i32 = 100;

/// The avoided nodes that a new pod may not go to. Only a job that restarts at no cost can take that back.
pub fn excluded_nodes<'a>(job: &'a TrainJobStatus, jobset: &JobSetFacts) -> Vec<&'a str> {
    // An elastic job would never grow back onto a node that has only rebooted.
    let may_have_healed = |node: &AvoidedNode| jobset.min_nodes.is_some() && node.has_stopped_pod();
    let is_excluded = |node: &&AvoidedNode| jobset.restarts_for_disruptions && !node.retrying && !may_have_healed(node);
    job.avoided_nodes.iter().filter(is_excluded).map(|node| node.name.as_str()).collect()
}

/// The pod's own affinity, with what the job's faults add to it. `name` is the pod's name or its `generateName`.
pub fn node_affinity(mut own: NodeAffinity, name: &str, job: &TrainJobStatus, jobset: &JobSetFacts) -> NodeAffinity {
    let excluded = excluded_nodes(job, jobset);
    if !excluded.is_empty() {
        let all = || excluded.iter().map(|node| other_than(node));
        let terms =
            &mut own.required_during_scheduling_ignored_during_execution.get_or_insert_default().node_selector_terms;
        if terms.is_empty() {
            terms.push(NodeSelectorTerm { match_fields: Some(all().collect()), match_expressions: None });
        } else {
            // A node needs to match only one term, and an empty term matches none.
            let is_empty =
                |it: &NodeSelectorTerm| it.match_expressions.iter().chain(&it.match_fields).all(Vec::is_empty);
            for term in terms.iter_mut().filter(|term| !is_empty(term)) {
                term.match_fields.get_or_insert_default().extend(all());
            }
        }
    }
    let others = job.avoided_nodes.iter().map(|node| node.name.as_str()).filter(|name| !excluded.contains(name));
    for node in others.chain(nodes_to_leave(name, job)) {
        let preference = NodeSelectorTerm { match_fields: Some(vec![other_than(node)]), match_expressions: None };
        let preferred = own.preferred_during_scheduling_ignored_during_execution.get_or_insert_default();
        preferred.push(PreferredSchedulingTerm { preference, weight: WEIGHT });
    }
    own
}

/// The nodes on which this rank was slow, or failed twice for no known cause. Once it has moved, the next fault shows
/// whether the rank or the node is to blame.
fn nodes_to_leave<'a>(name: &str, job: &'a TrainJobStatus) -> impl Iterator<Item = &'a str> {
    let mut weights = BTreeMap::<&str, usize>::new();
    for attempt in &job.attempts {
        let failed = attempt.pod.as_ref().zip(attempt.node.as_ref()).filter(|_| attempt.unexplained).map(|it| (it, 1));
        let slow = attempt.straggler.as_ref().map(|it| ((&it.pod, &it.node), 2));
        for ((pod, node), weight) in failed.into_iter().chain(slow) {
            if without_suffix(pod) == without_suffix(name) {
                *weights.entry(node).or_default() += weight;
            }
        }
    }
    weights.into_iter().filter(|(_, weight)| *weight >= 2).map(|(node, _)| node)
}

/// A selector of a field takes only one value.
fn other_than(node: &str) -> NodeSelectorRequirement {
    NodeSelectorRequirement { key: "metadata.name".into(), operator: "NotIn".into(), values: Some(vec![node.into()]) }
}
