//! The OptimizationJob's status.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::schema::{Builtin, atomic, keyed_by};
use crate::trainjob::{State, condition_limits, unless_unknown};

/// How far the search has come, and its best trial.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OptimizationJobStatus {
    /// Pending, Running, Complete or Failed.
    #[serde(default, deserialize_with = "unless_unknown")]
    #[schemars(with = "Option<String>")]
    pub state: Option<State>,
    /// Created, once there is a trial; and at the end Complete or Failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<Condition>>", length(max = 8))]
    #[schemars(transform = keyed_by("type"), transform = condition_limits)]
    pub conditions: Vec<Condition>,
    /// The best trial so far.
    pub result: Option<BestTrial>,
    /// The seed of a random search.
    pub seed: Option<i64>,
    /// How many trials have completed or failed.
    pub finished_trials: Option<i32>,
    /// How many trials the whole search has.
    pub total_trials: Option<i32>,
    /// The trials that have begun, in their order. Each is entered here before its TrainJob is made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub trials: Vec<TrialStatus>,
}

impl OptimizationJobStatus {
    /// The condition Complete or Failed, if the search has ended.
    pub fn outcome(&self) -> Option<&Condition> {
        self.conditions.iter().find(|it| it.status == "True" && matches!(it.type_.as_str(), "Complete" | "Failed"))
    }

    /// True if the search still needs this TrainJob, because it has not stored how that ended.
    pub fn awaits(&self, name: &str) -> bool {
        self.outcome().is_none() && self.trials.iter().any(|it| it.train_job_name == name && !it.is_finished())
    }
}

/// The trial with the best objective.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BestTrial {
    /// Its TrainJob.
    pub train_job_name: String,
    /// Its values.
    #[serde(default)]
    #[schemars(transform = atomic)]
    pub parameters: Vec<ParameterValue>,
    /// Its objective.
    pub objective: Option<String>,
}

/// The value of one parameter in one trial.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ParameterValue {
    /// The parameter.
    pub name: String,
    /// Its value.
    pub value: String,
}

/// One trial. The entry outlasts its TrainJob.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrialStatus {
    /// Its TrainJob.
    pub train_job_name: String,
    /// The state of that job. It is absent until the job exists.
    #[serde(default, deserialize_with = "unless_unknown")]
    #[schemars(with = "Option<String>")]
    pub state: Option<State>,
    /// The metric's last value, once the job is complete.
    pub objective: Option<String>,
    /// Why it waits, has failed or has no objective that counts.
    pub reason: Option<String>,
    /// What is wrong.
    pub message: Option<String>,
    /// What to do about it.
    pub hint: Option<String>,
    /// The cause and the place of its failure, if that is a bug of the job. Trials with the same bug have the same text.
    pub bug: Option<String>,
}

impl TrialStatus {
    /// True if it has completed or failed.
    pub fn is_finished(&self) -> bool {
        matches!(self.state, Some(State::Complete | State::Failed))
    }
}
