//! Kubeflow Trainer's feature gates.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::spelling::suggestion;

const STATUS: &str = "TrainJobStatus";
/// The gate that lets a TrainJob claim devices.
pub const DEVICE_CLAIMS_GATE: &str = "TrainJobDynamicResourceAllocation";
/// The one gate that is on by default.
pub const SEARCHES_GATE: &str = "OptimizationJob";
/// The gates of features that Trainyard does not support, each with what follows from that.
const UNSUPPORTED: [(&str, &str); 1] = [("TrainJobWorkloadAwareScheduling", "a runtime with `scheduling` is refused")];

/// Kubeflow Trainer's feature gates.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, bool>")]
#[non_exhaustive]
pub struct FeatureGates {
    /// Whether jobs can report their progress.
    pub train_job_status: bool,
    /// Whether a TrainJob can have device claims of its own.
    pub device_claims: bool,
    /// Whether OptimizationJobs are refused.
    pub searches_are_off: bool,
    /// The [`UNSUPPORTED`] gates that are on.
    unsupported: BTreeSet<&'static str>,
    /// The gates that were set by name, which beats `AllAlpha`.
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
        let gates: Vec<_> =
            [STATUS, DEVICE_CLAIMS_GATE, SEARCHES_GATE].into_iter().chain(UNSUPPORTED.map(|(gate, _)| gate)).collect();
        match name {
            // Kubernetes' library of gates adds these two groups. All of Kubeflow Trainer's gates are alpha.
            "AllBeta" => {}
            "AllAlpha" => {
                for gate in gates {
                    if !self.named.contains(gate) {
                        self.switch(gate, value);
                    }
                }
            }
            _ => {
                let Some(&gate) = gates.iter().find(|gate| **gate == name) else {
                    return Err(format!("{name:?} is no feature gate; {}", suggestion(name, &gates)));
                };
                self.named.insert(gate);
                self.switch(gate, value);
            }
        }
        Ok(())
    }

    fn switch(&mut self, gate: &'static str, is_on: bool) {
        match gate {
            STATUS => self.train_job_status = is_on,
            DEVICE_CLAIMS_GATE => self.device_claims = is_on,
            SEARCHES_GATE => self.searches_are_off = !is_on,
            _ if is_on => _ = self.unsupported.insert(gate),
            _ => _ = self.unsupported.remove(gate),
        }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let wanted = UNSUPPORTED.iter().filter(|(gate, _)| self.unsupported.contains(gate));
        wanted.map(|(gate, result)| format!("the feature gate {gate} has no effect: {result}"))
    }
}
