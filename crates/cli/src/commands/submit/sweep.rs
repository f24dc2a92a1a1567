//! The options that turn the job into a grid search.

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, value_parser};
use kube::ResourceExt;
use trainyard_api::Enabled;
use trainyard_api::optimization::{
    Categorical, Direction, MAX_TRIALS, Objective, OptimizationJob, OptimizationJobSpec, Parameter, SearchAlgorithm,
    SearchSpace, TemplateMetadata, TrainJobTemplate, variable_of,
};
use trainyard_api::trainjob::TrainJob;
use trainyard_plan::admission;

#[derive(Args)]
#[command(group(ArgGroup::new("objective").requires("parameters")))]
pub(super) struct SweepFlags {
    /// Run a trial for each combination of these values, which it has in KUBEFLOW_TRAINER_OPT_<NAME>
    #[arg(long = "sweep", value_name = "NAME=A,B", value_parser = parameter, requires = "objective")]
    #[expect(clippy::doc_markdown, rustdoc::invalid_html_tags, reason = "this is the help text")]
    parameters: Vec<Parameter>,
    /// The best trial has the lowest value of this metric, which it prints as METRIC=0.25
    #[arg(long, value_name = "METRIC", group = "objective")]
    minimize: Option<String>,
    /// The best trial has the highest value of this metric
    #[arg(long, value_name = "METRIC", group = "objective")]
    maximize: Option<String>,
    /// How many trials run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(i32).range(1..), requires = "parameters")]
    parallel: i32,
}

fn parameter(text: &str) -> Result<Parameter> {
    let (name, values) = text.split_once('=').context("write the name and its values, as in lr=1e-4,3e-4")?;
    let choices: Vec<_> = values.split(',').map(|value| value.trim().to_owned()).collect();
    ensure!(!name.is_empty() && !choices.iter().any(String::is_empty), "the name or a value is empty");
    if let Some((_, twice)) = choices.iter().enumerate().find(|(at, choice)| choices[..*at].contains(choice)) {
        bail!("{twice} is given twice");
    }
    let search_space = SearchSpace { categorical: Some(Categorical { choices }), ..SearchSpace::default() };
    Ok(Parameter { name: name.into(), search_space })
}

impl SweepFlags {
    /// The variables of the parameters, if there are any.
    pub fn variables(&self) -> Option<String> {
        let names: Vec<_> = self.parameters.iter().map(|parameter| variable_of(&parameter.name)).collect();
        Some(names.join(", ")).filter(|names| !names.is_empty())
    }

    /// The search whose trials are this job, if one is asked for.
    pub fn search(&self, job: &TrainJob) -> Result<Option<OptimizationJob>> {
        let objective = match (&self.minimize, &self.maximize) {
            (Some(metric), _) => Objective { metric: metric.clone(), direction: Direction::Minimize },
            (None, Some(metric)) => Objective { metric: metric.clone(), direction: Direction::Maximize },
            (None, None) => return Ok(None),
        };
        let metadata = TemplateMetadata { labels: job.labels().clone(), annotations: job.annotations().clone() };
        let mut spec = OptimizationJobSpec {
            objectives: vec![objective],
            search_algorithm: Some(SearchAlgorithm { random: None, grid: Some(Enabled {}) }),
            parameters: self.parameters.clone(),
            num_trials: 1,
            parallel_trials: 1,
            train_job_template: TrainJobTemplate { metadata, spec: job.spec.clone() },
        };
        let size = spec.grid_size().unwrap_or(1);
        ensure!(size <= MAX_TRIALS, "these values make {size} trials, and a search has at most {MAX_TRIALS}");
        spec.num_trials = size.try_into()?;
        spec.parallel_trials = self.parallel.min(spec.num_trials);
        let mut search = OptimizationJob::new(&job.name_any(), spec);
        search.metadata.namespace = job.namespace();
        if let Some(problem) = admission::review_parameters(&search).iter().find(|it| it.refuses()) {
            bail!("--sweep: {}; {}", problem.message, problem.fix);
        }
        Ok(Some(search))
    }
}
