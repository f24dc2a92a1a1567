//! The validation of the webhooks and of `trainyard check`. It renders the job, and so judges what would be created.

mod edits;
mod queue;
mod round_trip;
mod search;

use std::collections::HashMap;

use trainyard_api::runtime::Runtime;
use trainyard_api::syntax;
use trainyard_api::trainjob::{TrainJob, TrainJobSpec};

pub use self::edits::{needs_review, patch_times};
pub use self::round_trip::stored_spellings;
pub use self::search::{review_parameters, review_search};
pub use crate::gang::priority_classes;
use crate::input::cluster::ClusterContext;
use crate::input::settings;
use crate::problem::{Field, Problem, Problems, Severity, Subject};
use crate::render::render_spec;
use crate::{patch, validate};

/// Whether these problems refuse the object. If they do not, they are the response's warnings.
pub fn refuses(problems: &[Problem]) -> bool {
    problems.iter().any(Problem::refuses)
}

/// Judges a new job. `runtime` is absent if the one that it names does not exist.
pub fn review_job(job: &TrainJob, runtime: Option<&Runtime>, cluster: &ClusterContext) -> Vec<Problem> {
    let mut problems = problems_of(job, runtime, cluster);
    validate::own_metadata(Subject::TrainJob, &job.metadata, &mut problems);
    queue::check(job, runtime, &mut problems);
    let wanted = &job.spec.runtime_ref;
    match wanted.known_kind() {
        None => {
            let fix = "use ClusterTrainingRuntime or TrainingRuntime, of trainer.kubeflow.org";
            problems.fatal(Field::in_job("spec.runtimeRef"), wanted.unknown_kind_message(), fix);
        }
        Some(_) if runtime.is_none() => {
            let fix = "create it first, or correct the name or spec.runtimeRef.kind";
            problems.fatal(Field::in_job("spec.runtimeRef.name"), wanted.not_found_message(), fix);
        }
        Some(_) => {}
    }
    problems.into_sorted()
}

/// Judges an update of a job, and reports only the problems that the update adds. `runtime` is the job's snapshot, or
/// else the live runtime, if either still exists. `has_active_pods` says whether the job's JobSet has pods.
pub fn review_job_update(
    job: &TrainJob,
    old: &TrainJob,
    runtime: Option<&Runtime>,
    cluster: &ClusterContext,
    has_active_pods: bool,
) -> Vec<Problem> {
    let mut known = KnownProblems::new(&problems_of(old, runtime, cluster).into_sorted());
    let mut problems = problems_of(job, runtime, cluster);
    problems.retain(|problem| !known.take(problem));
    let in_force =
        |job: &TrainJob| settings::settings_in_force(&job.metadata, runtime.map(|it| &it.metadata), &cluster.defaults);
    edits::check_settings(&in_force(job), &in_force(old), &mut problems);
    edits::check_patches(job, old, has_active_pods, &mut problems);
    problems.into_sorted()
}

fn problems_of(job: &TrainJob, runtime: Option<&Runtime>, cluster: &ClusterContext) -> Problems {
    let mut problems = Problems::default();
    if let Some(runtime) = runtime {
        render_spec(job, runtime, cluster, &mut problems);
    } else {
        patch::check_managers(job, &mut problems);
        settings::resolve(job, None, &cluster.defaults, &mut problems);
        validate::placement_patches(job, &mut problems);
    }
    problems
}

/// Judges a runtime by how the plainest job would fare on it. A fault that `old` had already is only a warning, so
/// that the runtime can still be edited.
pub fn review_runtime(runtime: &Runtime, old: Option<&Runtime>) -> Vec<Problem> {
    let mut known = KnownProblems::new(&old.map(runtime_problems).unwrap_or_default());
    let mut problems = runtime_problems(runtime);
    for problem in problems.iter_mut().filter(|problem| known.take(problem)) {
        problem.severity = Severity::Warning;
    }
    problems.sort_by_key(|problem| problem.severity);
    problems
}

fn runtime_problems(runtime: &Runtime) -> Vec<Problem> {
    let name = runtime.metadata.name.clone().unwrap_or_default();
    let mut problems = Problems::of_runtime_alone();
    problems.check(Severity::Fatal, || Field::in_runtime("metadata.name"), syntax::object_name(&name));
    validate::own_metadata(Subject::Runtime, &runtime.metadata, &mut problems);
    let spec = TrainJobSpec::on(runtime.kind, &name);
    render_spec(&TrainJob::new("j", spec), runtime, &ClusterContext::default(), &mut problems);
    problems.retain(|problem| problem.field.subject == Subject::Runtime);
    problems.into_sorted()
}

/// Counts the problems that an object had before an update. An update can move a list's items, so the indexes in a
/// field's path are ignored.
struct KnownProblems(HashMap<(bool, String, String), usize>);

impl KnownProblems {
    fn new(problems: &[Problem]) -> Self {
        let mut counts = HashMap::new();
        for problem in problems {
            *counts.entry(Self::key(problem)).or_default() += 1;
        }
        Self(counts)
    }

    fn key(problem: &Problem) -> (bool, String, String) {
        let path = problem.field.path.split(['[', ']']).filter(|part| part.parse::<usize>().is_err()).collect();
        (problem.refuses(), path, problem.message.clone())
    }

    /// Whether the problem was there before. Each old problem excuses only one new one.
    fn take(&mut self, problem: &Problem) -> bool {
        match self.0.get_mut(&Self::key(problem)) {
            Some(left) if *left > 0 => {
                *left -= 1;
                true
            }
            _ => false,
        }
    }
}
