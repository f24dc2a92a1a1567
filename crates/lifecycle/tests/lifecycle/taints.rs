//! Which nodes the operator taints, once a platform team has asked for that.

use trainyard_api::configuration::NodeTaints;
use trainyard_api::trainjob::AvoidedNode;
use trainyard_lifecycle::suspects::TaintChange::{Add, Remove};
use trainyard_lifecycle::suspects::{Suspect, TaintedNode, suspects, taint_changes};

use crate::scene::at;

const SIX_HOURS: i64 = 6 * 3600;

/// Each fault has a node, a namespace and a time.
fn found(faults: &[(&str, &str, i64)]) -> Vec<Suspect> {
    let avoided = |&(node, _, time): &(&str, &str, i64)| {
        let (name, reason, time) = (node.into(), "GpuHardwareError".into(), at(time));
        [AvoidedNode { name, reason, time, attempt: 0, faults: 1, retry_time: None, retrying: false }]
    };
    let nodes: Vec<_> = faults.iter().map(avoided).collect();
    suspects(faults.iter().zip(&nodes).map(|(fault, nodes)| (fault.1, "job", &nodes[..])))
}

fn cluster(size: usize) -> Vec<TaintedNode> {
    (0..size).map(|index| TaintedNode { name: format!("n{index}"), has_taint: false, tainted_at: None }).collect()
}

#[test]
fn it_takes_several_namespaces_and_the_cap_goes_to_the_worst_node() {
    let of = |node, namespaces: &[&'static str]| namespaces.iter().map(|it| (node, *it, 0)).collect::<Vec<_>>();
    let faults = [of("n0", &["a"; 9]), of("n1", &["a", "b", "c"]), of("n2", &["a", "b", "c", "d"])].concat();
    for (size, writes, spared) in [(9, vec![], vec!["n2", "n1"]), (19, vec![Add("n2")], vec!["n1"])] {
        let nodes = cluster(size);
        let changes = taint_changes(&nodes, &found(&faults), &NodeTaints::default(), at(60).0);
        assert_eq!((changes.writes, changes.spared), (writes, spared));
    }
    assert_eq!(taint_changes(&cluster(20), &found(&faults), &NodeTaints::default(), at(SIX_HOURS).0).writes, []);
}

#[test]
fn a_taint_expires_and_one_that_an_admin_has_removed_needs_new_faults() {
    let faults = |time| found(&["a", "b", "c"].map(|namespace| ("n0", namespace, time)));
    let (mut nodes, rules) = (cluster(10), NodeTaints::default());
    (nodes[0].has_taint, nodes[0].tainted_at) = (true, Some(at(10).0));
    let changes = taint_changes(&nodes, &faults(0), &rules, at(60).0);
    assert_eq!((changes.writes, changes.next_expiry), (vec![], Some(at(SIX_HOURS + 10).0)));
    assert_eq!(taint_changes(&nodes, &faults(0), &rules, at(SIX_HOURS + 10).0).writes, [Remove("n0")]);

    nodes[0].has_taint = false;
    assert_eq!(taint_changes(&nodes, &faults(0), &rules, at(60).0).writes, []);
    assert_eq!(taint_changes(&nodes, &faults(20), &rules, at(60).0).writes, [Add("n0")]);
}
