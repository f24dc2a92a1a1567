//! The OptimizationJob: a search for hyperparameters, whose trials are TrainJobs.
#![expect(clippy::duplicated_attributes, reason = "printer columns share types")]

mod space;
mod status;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use self::space::*;
pub use self::status::*;
use crate::schema::{atomic, either, immutable, keyed_by, rule};
use crate::trainjob::TrainJobSpec;
use crate::{Enabled, StringMap};

/// A search has at most this many trials.
pub const MAX_TRIALS: usize = 100;
/// This label of a trial has the name of its search.
pub const SEARCH_LABEL: &str = "trainyard.dev/optimization-job";
/// This annotation of a trial has the name of the metric that its search compares.
pub const OBJECTIVE_ANNOTATION: &str = "optimization.trainyard.dev/objective";

/// What to vary, what to compare, and the job to run for each trial. Immutable.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "trainer.kubeflow.org", version = "v1alpha1", kind = "OptimizationJob", namespaced)]
#[kube(status = "OptimizationJobStatus", derive = "PartialEq")]
#[kube(doc = "A search for hyperparameters. The operator runs a TrainJob for each trial, and names the best.")]
#[kube(printcolumn(name = "State", type_ = "string", json_path = ".status.state"))]
#[kube(printcolumn(name = "Finished", type_ = "integer", json_path = ".status.finishedTrials"))]
#[kube(printcolumn(name = "Trials", type_ = "integer", json_path = ".status.totalTrials"))]
#[kube(printcolumn(name = "Best", type_ = "string", json_path = ".status.result.trainJobName"))]
#[kube(printcolumn(name = "Objective", type_ = "string", json_path = ".status.result.objective"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
#[schemars(transform = immutable)]
#[schemars(transform = rule("self.parallelTrials <= self.numTrials", "parallelTrials must be at most numTrials"))]
pub struct OptimizationJobSpec {
    /// The one metric by which trials are compared.
    #[schemars(length(min = 1, max = 1), transform = atomic)]
    pub objectives: Vec<Objective>,
    /// How the trials' values are chosen. The default is a random search.
    pub search_algorithm: Option<SearchAlgorithm>,
    /// What varies. A trial has each value in the variable `KUBEFLOW_TRAINER_OPT_<NAME>`.
    #[schemars(length(min = 1, max = 100), transform = keyed_by("name"))]
    pub parameters: Vec<Parameter>,
    /// How many trials to run. A grid search also ends when it has tried each combination.
    #[serde(default = "one")]
    #[schemars(range(min = 1, max = 100))]
    pub num_trials: i32,
    /// How many trials may be under way at once.
    #[serde(default = "one")]
    #[schemars(range(min = 1, max = 100))]
    pub parallel_trials: i32,
    /// The TrainJob that each trial is made from.
    pub train_job_template: TrainJobTemplate,
}

fn one() -> i32 {
    1
}

/// A metric, and which way is better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Objective {
    /// The name under which a trial reports it, or prints it as `name=value`.
    #[schemars(length(min = 1, max = 64))]
    pub metric: String,
    /// Minimize or Maximize.
    #[serde(default)]
    pub direction: Direction,
}

/// Which values of a metric are better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Direction {
    /// Lower ones are.
    #[default]
    Minimize,
    /// Higher ones are.
    Maximize,
}

/// Exactly one way to choose values.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = either("random", "grid"))]
pub struct SearchAlgorithm {
    /// Each value is drawn from its search space.
    pub random: Option<RandomSearch>,
    /// Each combination of choices is tried once. All parameters must be categorical.
    pub grid: Option<Enabled>,
}

/// The settings of a random search.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RandomSearch {
    /// The same seed gives the same trials. Without one, the status has the seed that was used.
    pub seed: Option<i64>,
}

/// A TrainJob without a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrainJobTemplate {
    /// The labels and annotations of each trial.
    #[serde(default)]
    pub metadata: TemplateMetadata,
    /// The spec of each trial.
    pub spec: TrainJobSpec,
}

/// Labels and annotations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TemplateMetadata {
    /// Labels, such as that of a Kueue queue.
    #[serde(default, skip_serializing_if = "StringMap::is_empty")]
    pub labels: StringMap,
    /// Annotations, such as Trainyard's settings.
    #[serde(default, skip_serializing_if = "StringMap::is_empty")]
    pub annotations: StringMap,
}

impl OptimizationJobSpec {
    /// The name of the metric that is compared.
    pub fn metric(&self) -> &str {
        self.objectives.first().map_or("", |objective| &objective.metric)
    }

    /// A trial's rank by its objective, of which the lowest is the best. A trial that has no finite one has none.
    pub fn score(&self, trial: &TrialStatus) -> Option<f64> {
        let value = trial.objective.as_ref()?.parse::<f64>().ok().filter(|value| value.is_finite())?;
        Some(if self.objectives.first()?.direction == Direction::Minimize { value } else { -value })
    }

    /// How many combinations there are, if this is a grid search.
    pub fn grid_size(&self) -> Option<usize> {
        self.search_algorithm.as_ref()?.grid.as_ref()?;
        Some(self.parameters.iter().map(|it| it.search_space.choices().len()).fold(1, usize::saturating_mul))
    }

    /// How many trials a whole search has.
    pub fn total_trials(&self) -> usize {
        usize::try_from(self.num_trials).unwrap_or(0).min(self.grid_size().unwrap_or(MAX_TRIALS))
    }
}

impl OptimizationJob {
    /// The name of the TrainJob of the trial with this index.
    pub fn trial_name(&self, index: usize) -> String {
        format!("{}-{index}", self.metadata.name.as_deref().unwrap_or_default())
    }

    /// The seed of its random draws.
    pub fn seed(&self) -> i64 {
        let given = self.spec.search_algorithm.as_ref().and_then(|it| it.random.as_ref()?.seed);
        // A search that is restored from a backup has another UID, and still has its status.
        let used = self.status.as_ref().and_then(|status| status.seed);
        let of_uid = || i64::from_str_radix(self.metadata.uid.as_ref()?.get(..8)?, 16).ok();
        given.or(used).or_else(of_uid).unwrap_or(0)
    }

    /// The values of the trial with this index.
    pub fn values(&self, index: usize) -> Vec<ParameterValue> {
        match self.spec.grid_size() {
            Some(_) => grid_point(&self.spec.parameters, index),
            None => random_point(&self.spec.parameters, self.seed(), index),
        }
    }
}

/// The metric that a TrainJob's search compares, if the job is a trial.
pub fn objective_of(job: &ObjectMeta) -> Option<&str> {
    job.annotations.as_ref()?.get(OBJECTIVE_ANNOTATION).map(String::as_str)
}

/// The search that controls a TrainJob, if one does.
pub fn controlling_search(job: &ObjectMeta) -> Option<&OwnerReference> {
    let mut owners = job.owner_references.iter().flatten();
    owners
        .find(|it| it.controller == Some(true) && it.kind == "OptimizationJob" && it.api_version == crate::API_VERSION)
}
