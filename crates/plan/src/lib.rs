//! A TrainJob and its runtime in; a JobSet and a list of problems out.
//!
//! Everything here is pure, so the operator and the command line cannot disagree.

pub mod admission;
mod claims;
mod companions;
mod containers;
mod counts;
mod default_env;
mod env;
mod expansion;
mod facts;
mod framework;
mod gang;
mod hardware;
mod last_words;
mod launch;
mod layout;
mod line_ends;
mod mesh;
mod names;
mod network;
mod patch;
mod problem;
mod rejected_pods;
mod reporting;
mod resources;
mod role;
mod scratch;
mod sdk_limits;
mod settings;
mod site;
mod slices;
pub mod snapshot;
mod unsupported;
mod validate;

use trainyard_api::jobset::{JobSet, JobSetSpec, NODE_JOBS_ANNOTATION, WITHHELD_TTL_ANNOTATION};
use trainyard_api::pod::Placements;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

pub use crate::companions::{Companions, companions};
pub use crate::default_env::default_env_maps;
pub use crate::facts::{Facts, NamespaceFacts};
pub use crate::framework::COORDINATOR_PORT;
use crate::framework::mpi;
pub use crate::framework::mpi::{PRIVATE_KEY, PUBLIC_KEY, hostfile_name};
use crate::problem::Problems;
pub use crate::problem::{Field, Problem, Severity, Subject};
pub use crate::settings::settings_in_force;

/// The outcome of rendering.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The JobSet to create. It is absent exactly when a problem is fatal.
    pub jobset: Option<JobSet>,
    /// Every problem found, the gravest first.
    pub problems: Vec<Problem>,
}

/// Renders a job with its runtime, for an ordinary namespace and an operator with no configuration file.
pub fn render(job: &TrainJob, runtime: &Runtime) -> Plan {
    render_with(job, runtime, &Facts::default())
}

/// Renders a job with its runtime.
pub fn render_with(job: &TrainJob, runtime: &Runtime, facts: &Facts) -> Plan {
    let mut problems = Problems::default();
    let spec = render_into(job, runtime, facts, &mut problems);
    let problems = problems.into_sorted();
    let fatal = problems.iter().any(|problem| problem.severity == Severity::Fatal);
    Plan { jobset: (!fatal).then(|| assemble(job, runtime, spec)), problems }
}

fn render_into(job: &TrainJob, runtime: &Runtime, facts: &Facts, problems: &mut Problems) -> JobSetSpec {
    if layout::is_too_large(runtime) {
        layout::refuse_size(runtime, problems);
        return JobSetSpec::default();
    }
    unsupported::check(runtime, problems);
    layout::check(job, runtime, problems);
    mpi::check(job, runtime, problems);
    slices::check(runtime, problems);
    patch::check(job, runtime, problems);

    let mut spec = runtime.spec.template.spec.clone();
    sdk_limits::check(job, runtime, &mut spec, problems);
    counts::apply(job, runtime, &mut spec, problems);
    names::check(job, &spec, problems);
    patch::apply(job, &mut spec);
    resources::apply(job, runtime, &mut spec, problems);
    claims::apply(job, runtime, facts, &mut spec, problems);
    let with_home = scratch::apply(job, runtime, facts, &mut spec, problems);
    // Before the TrainJob's commands and variables go in, which are large and have checks of their own.
    validate::jobset(job, runtime, facts, &spec, problems);
    let wiring = framework::wire(job, runtime, &spec, problems);
    network::check(runtime, &spec, wiring.is_some(), facts, problems);
    let with_default_home = containers::apply(job, runtime, facts, wiring.as_ref(), &with_home, &mut spec, problems);
    scratch::home_links::add(runtime, &with_default_home, &mut spec);
    default_env::refer(job, runtime, &with_home, &mut spec);
    sdk_limits::make_readable(job, runtime, &mut spec);
    mpi::equip(job, runtime, &mut spec, problems);
    reporting::mount(job, runtime, facts, &mut spec);
    last_words::keep(runtime, facts, &mut spec);
    rejected_pods::replace(&mut spec);
    line_ends::add_probe(job, runtime, facts, &mut spec);
    gang::apply(job, runtime, &mut spec, problems);
    spec
}

/// Where the job's pods should go now. It cannot fail, so no later rule of rendering can keep a job from resuming.
pub fn placements(job: &TrainJob, runtime: &Runtime) -> Placements {
    if layout::is_too_large(runtime) {
        return Placements::new();
    }
    let mut spec = runtime.spec.template.spec.clone();
    patch::apply(job, &mut spec);
    gang::mark_members(job, runtime, &mut spec);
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
    own.annotations.extend(mpi::node_jobs(runtime).map(|names| (NODE_JOBS_ANNOTATION.into(), names)));
    spec.suspend = Some(job.spec.suspend);

    let mut metadata = job.child_metadata(names::of(job).into());
    metadata.labels = Some(own.labels).filter(|labels| !labels.is_empty());
    metadata.annotations = Some(own.annotations).filter(|annotations| !annotations.is_empty());
    JobSet { metadata, spec, status: None }
}
