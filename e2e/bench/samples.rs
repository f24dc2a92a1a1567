//! What the runs have measured.

use std::collections::BTreeMap;

use crate::Trial;

/// Those of one run of one trial, by name. A name ends with its unit.
pub type Figures = BTreeMap<String, f64>;

pub fn figures<const N: usize>(pairs: [(&str, f64); N]) -> Figures {
    pairs.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[derive(Default)]
pub struct Samples(BTreeMap<Trial, BTreeMap<String, Vec<f64>>>);

impl Samples {
    pub fn add(&mut self, trial: Trial, figures: Figures) {
        for (name, value) in figures {
            self.0.entry(trial).or_default().entry(name).or_default().push(value);
        }
    }

    pub fn of(&self, trial: Trial, name: &str) -> Option<&[f64]> {
        Some(self.0.get(&trial)?.get(name)?)
    }

    pub fn median(&self, trial: Trial, name: &str) -> Option<f64> {
        self.of(trial, name).map(|values| median(values.into()))
    }

    pub fn to_json(&self) -> String {
        let named: BTreeMap<_, _> = self.0.iter().map(|(trial, figures)| (trial.to_string(), figures)).collect();
        serde_json::to_string_pretty(&named).unwrap()
    }
}
