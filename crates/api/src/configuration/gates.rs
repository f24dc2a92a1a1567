//! Kubeflow Trainer's feature gates.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::spelling::suggestion;

const STATUS: &str = "TrainJobStatus";
/// The gate that lets a TrainJob claim devices.
pub const DEVICE_CLAIMS_GATE: &str = "TrainJobDynamicResourceAllocation";
/// Go's library of gates adds these two. All of Kubeflow Trainer's are alpha.
const GROUPS: [&str; 2] = ["AllAlpha", "AllBeta"];
/// Those that switch on something which Trainyard lacks, and what follows from that.
const LACKING: [(&str, &str); 2] = [
    ("OptimizationJob", "OptimizationJobs are not supported, and none is run"),
    ("TrainJobWorkloadAwareScheduling", "a runtime with `scheduling` is refused"),
];

/// Kubeflow Trainer's feature gates.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, bool>")]
#[non_exhaustive]
pub struct FeatureGates {
    /// Whether jobs can report their progress.
    pub train_job_status: bool,
    /// Whether a TrainJob can have device claims of its own.
    pub device_claims: bool,
    switched_on: BTreeSet<&'static str>,
    /// Those that were set by name, which beats `AllAlpha`.
    named: BTreeSet<&'static str>,
}

impl TryFrom<BTreeMap<String, bool>> for FeatureGates {
    type Error = String;

    fn try_from(written: BTreeMap<String, bool>) -> Result<Self, String> {
        let mut gates = Self::default();
        written.into_iter().try_for_each(|(name, value)| gates.set_by_name(&name, value))?;
        Ok(gates)
    }
}

impl FeatureGates {
    /// Sets one gate from `Name=true` or `Name=false`.
    pub fn set(&mut self, text: &str) -> Result<(), String> {
        match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some((name, "true" | "True" | "TRUE" | "t" | "T" | "1")) => self.set_by_name(name, true),
            Some((name, "false" | "False" | "FALSE" | "f" | "F" | "0")) => self.set_by_name(name, false),
            _ => Err(format!("{text:?} is no feature gate; write {STATUS}=true or {STATUS}=false")),
        }
    }

    fn set_by_name(&mut self, name: &str, value: bool) -> Result<(), String> {
        let mut gates: Vec<_> = [STATUS, DEVICE_CLAIMS_GATE].into_iter().chain(LACKING.map(|(gate, _)| gate)).collect();
        if let Some(&gate) = gates.iter().find(|gate| **gate == name) {
            self.named.insert(gate);
            gates = vec![gate];
        } else if GROUPS.contains(&name) {
            gates.retain(|gate| name == GROUPS[0] && !self.named.contains(gate));
        } else {
            return Err(format!("{name:?} is no feature gate; {}", suggestion(name, &gates)));
        }
        for gate in gates {
            match (gate, value) {
                (STATUS, _) => self.train_job_status = value,
                (DEVICE_CLAIMS_GATE, _) => self.device_claims = value,
                (_, true) => _ = self.switched_on.insert(gate),
                (_, false) => _ = self.switched_on.remove(gate),
            }
        }
        Ok(())
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let wanted = LACKING.iter().filter(|(gate, _)| self.switched_on.contains(gate));
        wanted.map(|(gate, result)| format!("the feature gate {gate} has no effect: {result}"))
    }
}
