//! A TrainJob and its runtime in; a JobSet and a list of problems out.
//!
//! Everything here is pure, so the operator and the command line cannot disagree.

mod containers;
mod counts;
mod env;
mod framework;
mod hardware;
mod layout;
mod names;
mod patch;
mod problem;
mod resources;
mod site;
pub mod snapshot;
mod unsupported;

use trainyard_api::jobset::{JobSet, JobSetSpec, WITHHELD_TTL_ANNOTATION};
use trainyard_api::pod::Placements;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::problem::Problems;
pub use crate::problem::{Field, Problem, Severity, Subject};

/// The outcome of rendering.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The JobSet to create. It is absent exactly when a problem is fatal.
    pub jobset: Option<JobSet>,
    /// Every problem found, the gravest first.
    pub problems: Vec<Problem>,
}

/// Renders a job with its runtime.
pub fn render(job: &TrainJob, runtime: &Runtime) -> Plan {
    let mut problems = Problems::default();
    unsupported::check(job, runtime, &mut problems);
    layout::check(job, runtime, &mut problems);
    patch::check(job, runtime, &mut problems);

    let mut spec = runtime.spec.template.spec.clone();
    counts::apply(job, runtime, &mut spec, &mut problems);
    names::check(job, &spec, &mut problems);
    resources::apply(job, &mut spec, &mut problems);
    let wiring = framework::wire(job, runtime, &spec, &mut problems);
    containers::apply(job, wiring.as_ref(), &mut spec, &mut problems);
    // Last, because a patch can reorder containers, and the steps above report them by their place in the runtime.
    patch::apply(job, &mut spec);

    let jobset = assemble(job, runtime, spec);
    let problems = problems.into_sorted();
    let fatal = problems.iter().any(|problem| problem.severity == Severity::Fatal);
    Plan { jobset: (!fatal).then_some(jobset), problems }
}

/// Where the job's pods should go now. It cannot fail, so no later rule of rendering can keep a job from resuming.
pub fn placements(job: &TrainJob, runtime: &Runtime) -> Placements {
    let mut spec = runtime.spec.template.spec.clone();
    patch::apply(job, &mut spec);
    spec.replicated_jobs.into_iter().map(|job| (job.name, job.template.spec.template.placement())).collect()
}

fn assemble(job: &TrainJob, runtime: &Runtime, mut spec: JobSetSpec) -> JobSet {
    let mut own = runtime.spec.template.metadata.clone();
    for patch in &job.spec.runtime_patches {
        patch::merge_metadata(&mut own, &patch.training_runtime_spec.template.metadata);
    }
    if let Some(seconds) = spec.ttl_seconds_after_finished.take() {
        own.annotations.insert(WITHHELD_TTL_ANNOTATION.into(), seconds.to_string());
    }
    spec.suspend = Some(job.spec.suspend);

    let mut metadata = job.child_metadata(names::of(job).into());
    metadata.labels = Some(own.labels).filter(|labels| !labels.is_empty());
    metadata.annotations = Some(own.annotations).filter(|annotations| !annotations.is_empty());
    JobSet { metadata, spec, status: None }
}
