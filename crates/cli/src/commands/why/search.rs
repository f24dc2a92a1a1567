//! The summary of a search: its trials, with the best first. Its fields are those of `-o json`.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::ResourceExt;
use kube::api::DynamicObject;
use serde::Serialize;
use trainyard_api::optimization::{BestTrial, OptimizationJob, ParameterValue, TrialStatus};
use trainyard_api::trainjob::State;

use super::text::page;
use crate::layout::table;

/// Each reason is explained for the first trial that has it, and at most this many are.
const MAX_CAUSES: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchSummary {
    name: String,
    namespace: String,
    pub state: Option<State>,
    metric: String,
    total_trials: usize,
    conditions: Vec<Condition>,
    result: Option<BestTrial>,
    trials: Vec<Trial>,
}

#[derive(Serialize)]
struct Trial {
    #[serde(flatten)]
    status: TrialStatus,
    parameters: Vec<ParameterValue>,
}

impl SearchSummary {
    pub fn of(object: DynamicObject) -> Result<Self> {
        let search: OptimizationJob = object.try_parse().context("the search cannot be read")?;
        let status = search.status.clone().unwrap_or_default();
        let trial = |(index, status)| Trial { status, parameters: search.values(index) };
        let mut trials: Vec<_> = status.trials.into_iter().enumerate().map(trial).collect();
        let score = |trial: &Trial| search.spec.score(&trial.status).unwrap_or(f64::INFINITY);
        trials.sort_by(|left, right| score(left).total_cmp(&score(right)));
        Ok(Self {
            name: search.name_any(),
            namespace: search.namespace().unwrap_or_default(),
            state: status.state,
            metric: search.spec.metric().into(),
            total_trials: search.spec.total_trials(),
            conditions: status.conditions,
            result: status.result,
            trials,
        })
    }

    pub fn to_text(&self) -> String {
        let finished = self.trials.iter().filter(|trial| trial.status.is_finished()).count();
        let state = self.state.map_or("not yet seen by an operator".into(), |state| state.to_string());
        let (namespace, name, total) = (&self.namespace, &self.name, self.total_trials);
        let headline = format!("OptimizationJob {namespace}/{name} is {state}; trials finished: {finished} of {total}");
        let best = self.result.iter().map(|best| {
            let objective = best.objective.as_deref().unwrap_or_default();
            format!("{} has {}={objective}, with {}", best.train_job_name, self.metric, values(&best.parameters))
        });
        let is_trouble = |it: &&Condition| (it.type_ == "Failed") == (it.status == "True");
        let cause = self.conditions.iter().filter(is_trouble).map(|it| format!("{}: {}", it.reason, it.message));
        let sections =
            [("Trials", self.table()), ("Notes", self.causes()), ("Best", best.collect()), ("Cause", cause.collect())];
        page(headline, sections)
    }

    fn table(&self) -> Vec<String> {
        let Some(first) = self.trials.first() else { return Vec::new() };
        let names = first.parameters.iter().map(|it| it.name.as_str());
        let head = ["TRIAL", "STATE", &self.metric].into_iter().chain(names).chain(["REASON"]).map(str::to_owned);
        let row = |Trial { status, parameters }: &Trial| {
            let start = [
                status.train_job_name.clone(),
                state_of(status).to_string(),
                status.objective.clone().unwrap_or("-".into()),
            ];
            let values = parameters.iter().map(|it| it.value.clone());
            start.into_iter().chain(values).chain([status.reason.clone().unwrap_or_default()]).collect()
        };
        table(&[head.collect()].into_iter().chain(self.trials.iter().map(row)).collect::<Vec<_>>())
    }

    fn causes(&self) -> Vec<String> {
        let mut reasons = BTreeSet::new();
        let cause = |Trial { status, .. }: &Trial| {
            let (reason, message, hint) = (status.reason.clone()?, status.message.as_ref()?, status.hint.as_ref()?);
            reasons
                .insert(reason.clone())
                .then(|| format!("{}: {reason}: {message}\n  Fix: {hint}", status.train_job_name))
        };
        self.trials.iter().filter_map(cause).take(MAX_CAUSES).collect()
    }
}

/// One line about a trial whose state has changed.
pub fn trial_news(search: &OptimizationJob, index: usize, trial: &TrialStatus) -> String {
    let cause =
        trial.reason.as_ref().zip(trial.message.as_ref()).map(|(reason, message)| format!("; {reason}: {message}"));
    let objective = || trial.objective.as_ref().map(|value| format!("; {}={value}", search.spec.metric()));
    let is_stuck = matches!(trial.state, None | Some(State::Misconfigured | State::Stalled));
    let fix = trial.hint.as_ref().filter(|_| is_stuck).map(|hint| format!("\n  fix: {hint}"));
    let detail: String = cause.or_else(objective).into_iter().chain(fix).collect();
    format!("{} ({}) is {}{detail}", trial.train_job_name, values(&search.values(index)), state_of(trial))
}

fn state_of(trial: &TrialStatus) -> State {
    trial.state.unwrap_or(State::Pending)
}

fn values(parameters: &[ParameterValue]) -> String {
    parameters.iter().map(|it| format!("{}={}", it.name, it.value)).collect::<Vec<_>>().join(" ")
}
