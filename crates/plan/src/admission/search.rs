//! Judges an OptimizationJob by its parameters, and by how its trials would fare.

use std::collections::BTreeMap;

use trainyard_api::configuration::SEARCHES_GATE;
use trainyard_api::optimization::{MAX_TRIALS, OptimizationJob, variable_of};
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::{self, PREFIX};

use super::review_job;
use crate::input::cluster::ClusterContext;
use crate::problem::{Field, Problem, Problems, Severity, Subject};
use crate::trial::trial;

const TEMPLATE: &str = "spec.trainJobTemplate";
/// The schema of a TrainJob allows this many items in `spec.trainer.env`.
const MAX_VARIABLES: usize = 128;

/// Judges a new search. `runtime` is absent if the one that its template names does not exist.
pub fn review_search(search: &OptimizationJob, runtime: Option<&Runtime>, cluster: &ClusterContext) -> Vec<Problem> {
    let mut problems = Problems::default();
    check_parameters(search, &mut problems);
    check_surroundings(search, cluster, &mut problems);
    // The last trial has the longest name.
    let last = search.spec.total_trials().saturating_sub(1);
    let of_trial = review_job(&trial(search, last), runtime, cluster).into_iter();
    let mut problems = problems.into_sorted();
    problems.extend(of_trial.map(|problem| in_template(problem, search, last)));
    problems.sort_by_key(|problem| problem.severity);
    problems
}

/// The problems of a search that do not depend on the cluster.
pub fn review_parameters(search: &OptimizationJob) -> Vec<Problem> {
    let mut problems = Problems::default();
    check_parameters(search, &mut problems);
    problems.into_sorted()
}

fn check_parameters(search: &OptimizationJob, problems: &mut Problems) {
    let (spec, mut variables) = (&search.spec, BTreeMap::new());
    let grid_size = spec.grid_size();
    for (index, parameter) in spec.parameters.iter().enumerate() {
        let field = Field::in_job("spec").item("parameters", index);
        problems.check(Severity::Fatal, || field.child("searchSpace"), parameter.search_space.check());
        if grid_size.is_some() && parameter.search_space.categorical.is_none() {
            let fix = "list its values under categorical.choices, or use a random search";
            problems.fatal(field.child("searchSpace"), "a grid search cannot go through a range", fix);
        }
        if parameter.search_space.choices().iter().any(|choice| choice.contains('\0')) {
            problems.fatal(field.child("searchSpace"), "a choice holds a NUL character", "remove it");
        }
        let variable = variable_of(&parameter.name);
        if let Some(earlier) = variables.insert(variable.clone(), &parameter.name) {
            problems.fatal(
                field.child("name"),
                format!("{earlier:?} has the variable {variable} too"),
                "rename one of the two",
            );
        }
    }
    let (own, env) =
        (spec.train_job_template.spec.trainer.iter().flat_map(|it| &it.env), format!("{TEMPLATE}.spec.trainer.env"));
    for (index, variable) in own.clone().enumerate().filter(|(_, it)| variables.contains_key(&it.name)) {
        let message = format!("{} is the variable of a parameter", variable.name);
        problems.fatal(Field::in_job(format!("{env}[{index}].name")), message, "remove it");
    }
    if own.count() + spec.parameters.len() > MAX_VARIABLES {
        let message = format!("with the parameters, a trial has more than {MAX_VARIABLES} variables");
        problems.fatal(Field::in_job(env), message, "move some to the runtime");
    }
    if let Some(size) = grid_size.filter(|size| *size > spec.total_trials()) {
        let message = format!("only {} of the grid's combinations are tried", spec.total_trials());
        let fix = if size > MAX_TRIALS {
            format!("use at most {MAX_TRIALS} combinations")
        } else {
            format!("set it to {size}")
        };
        problems.warning(Field::in_job("spec.numTrials"), message, fix);
    }
}

fn check_surroundings(search: &OptimizationJob, cluster: &ClusterContext, problems: &mut Problems) {
    if !cluster.defaults.runs_searches() {
        let message = format!("the operator's feature gate {SEARCHES_GATE} is off");
        problems.fatal(Field::in_job("kind"), message, "ask the cluster's admins to turn it on");
    }
    if !cluster.defaults.read_logs {
        let message = "the operator may not read logs, and so does not see an objective that is only printed";
        problems.warning(Field::in_job("spec.objectives"), message, "report it to the progress server");
    }
    for (name, _) in settings::written(&search.metadata) {
        let field = Field::in_job(format!("metadata.annotations[{PREFIX}{name}]"));
        problems.policy(
            field,
            "a setting has no effect on a search",
            format!("move it to {TEMPLATE}.metadata.annotations"),
        );
    }
}

/// Turns the problem of a trial into one of the search.
fn in_template(mut problem: Problem, search: &OptimizationJob, index: usize) -> Problem {
    if problem.field.subject == Subject::Runtime {
        return problem;
    }
    let path = &problem.field.path;
    let variable = path.strip_prefix("spec.trainer.env[").and_then(|rest| rest.split_once(']'));
    problem.field.path = match variable.and_then(|(at, rest)| Some((at.parse::<usize>().ok()?, rest))) {
        Some((at, rest)) => match at.checked_sub(search.spec.parameters.len()) {
            Some(at) => format!("{TEMPLATE}.spec.trainer.env[{at}]{rest}"),
            None => format!("spec.parameters[{at}]"),
        },
        None if path == "metadata.name" => {
            problem.message = format!("as the name of trial {:?}: {}", search.trial_name(index), problem.message);
            problem.fix = format!("{}, with the trial's number", problem.fix);
            path.clone()
        }
        None => format!("{TEMPLATE}.{path}"),
    };
    problem
}
