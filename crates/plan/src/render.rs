//! The steps of rendering, in their order.

use std::collections::BTreeSet;

use trainyard_api::jobset::{JobSet, JobSetSpec, NODE_JOBS_ANNOTATION, WITHHELD_TTL_ANNOTATION};
use trainyard_api::pod::Placements;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::GRACE_PERIOD;
use trainyard_api::trainjob::TrainJob;

use crate::containers::{self, default_env};
use crate::input::cluster::ClusterContext;
use crate::input::settings::ResolvedSettings;
use crate::input::{role, settings};
use crate::jobs::{attempts, counts, grace_period, layout, names, network, rejected_pods, restarts, unsupported};
use crate::monitoring::{line_ends, probe, reporting, termination_message};
use crate::problem::{Problem, Problems, Severity, Subject};
use crate::resources::{claims, requirements, sdk_limits};
use crate::scratch::{self, home_links};
use crate::{folder, framework, gang, patch, validate};

/// The outcome of rendering.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The JobSet to create. It is absent exactly when a problem is fatal.
    pub jobset: Option<JobSet>,
    /// Every problem found, the most severe first.
    pub problems: Vec<Problem>,
}

/// Renders a job with its runtime.
pub fn render(job: &TrainJob, runtime: &Runtime, cluster: &ClusterContext) -> Plan {
    let mut problems = Problems::default();
    let spec = render_spec(job, runtime, cluster, &mut problems);
    let problems = problems.into_sorted();
    if problems.iter().any(|problem| problem.severity == Severity::Fatal) {
        return Plan { jobset: None, problems };
    }
    Plan { jobset: Some(into_jobset(job, runtime, spec)), problems }
}

/// The steps go on after a fatal problem, so that the user learns of all problems at once.
pub(crate) fn render_spec(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    problems: &mut Problems,
) -> JobSetSpec {
    if layout::is_too_large(runtime) {
        layout::refuse_size(runtime, problems);
        return JobSetSpec::default();
    }
    check_inputs(job, runtime, problems);
    let settings = settings::resolve(job, Some(&runtime.metadata), &cluster.defaults, problems);
    let mut spec = merge_job_into_template(job, runtime, cluster, &settings, problems);
    let with_home = scratch::apply(job, runtime, cluster, &settings, &mut spec, problems);
    // This runs before the TrainJob's commands and variables go in, which are large and have checks of their own.
    validate::jobset(job, runtime, cluster, &spec, problems);
    set_up_containers(job, runtime, cluster, &settings, &with_home, &mut spec, problems);
    framework::edit_jobset(job, runtime, &mut spec, problems);
    network::search_subdomain(job, &settings.values, cluster, &mut spec);
    folder::apply(&settings, runtime, &mut spec, problems);
    add_monitoring(job, runtime, cluster, &mut spec);
    set_up_restarts(&settings, runtime, &mut spec, problems);
    gang::apply(job, runtime, &mut spec, problems);
    spec
}

/// Checks the job and the runtime as they were written.
fn check_inputs(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    unsupported::check(runtime, problems);
    layout::check(job, runtime, problems);
    framework::check(job, runtime, problems);
    patch::check(job, runtime, problems);
    sdk_limits::check(runtime, problems);
}

/// The runtime's template with the job's pod counts, patches, resources and device claims.
fn merge_job_into_template(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    settings: &ResolvedSettings,
    problems: &mut Problems,
) -> JobSetSpec {
    let mut spec = runtime.spec.template.spec.clone();
    counts::apply(job, runtime, &mut spec, problems);
    names::check(job, &spec, problems);
    // The job's own patch beats a grace period that it only inherits.
    let is_own = settings.annotation(GRACE_PERIOD).is_some_and(|field| field.subject == Subject::TrainJob);
    grace_period::set_in_pods(settings.values.grace_seconds, runtime, &mut spec);
    patch::apply(job, &mut spec);
    role::label_trainer(runtime, &mut spec);
    grace_period::set_in_pods(settings.values.grace_seconds.filter(|_| is_own), runtime, &mut spec);
    requirements::apply(job, runtime, &mut spec, problems);
    claims::apply(job, runtime, cluster, &mut spec, problems);
    spec
}

/// Gives the containers their images, commands and variables. `with_home` names the jobs that got a writable home.
fn set_up_containers(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    settings: &ResolvedSettings,
    with_home: &BTreeSet<String>,
    spec: &mut JobSetSpec,
    problems: &mut Problems,
) {
    let setup = framework::trainer_setup(job, runtime, settings, spec, problems);
    network::check(runtime, spec, setup.is_some(), cluster, problems);
    let with_default_home = containers::apply(job, runtime, cluster, setup.as_ref(), with_home, spec, problems);
    home_links::add(runtime, &with_default_home, spec);
    default_env::refer(job, runtime, with_home, spec);
    sdk_limits::make_readable(job, runtime, spec);
}

fn add_monitoring(job: &TrainJob, runtime: &Runtime, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    reporting::mount(job, runtime, cluster, spec);
    termination_message::fall_back_to_logs(runtime, cluster, spec);
    line_ends::add_probe(job, runtime, cluster, spec);
    probe::add(job, runtime, cluster, spec);
}

fn set_up_restarts(settings: &ResolvedSettings, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    restarts::apply(&settings.values, spec);
    rejected_pods::add_failure_rule(spec);
    grace_period::set_in_torchrun(runtime, spec);
    attempts::allow_restarts_in_place(settings, runtime, spec, problems);
    attempts::add_number(runtime, spec);
}

/// Adds the JobSet's metadata, and the fields of its spec that the operator goes on controlling.
fn into_jobset(job: &TrainJob, runtime: &Runtime, mut spec: JobSetSpec) -> JobSet {
    let mut merged = runtime.spec.template.metadata.clone();
    for patch in &job.spec.runtime_patches {
        patch::merge_metadata(&mut merged, &patch.training_runtime_spec.template.metadata);
    }
    if let Some(seconds) = spec.ttl_seconds_after_finished.take() {
        merged.annotations.insert(WITHHELD_TTL_ANNOTATION.into(), seconds.to_string());
    }
    if let Some(names) = role::mpi_node_jobs(runtime) {
        merged.annotations.insert(NODE_JOBS_ANNOTATION.into(), names.join(","));
    }
    spec.suspend = Some(job.spec.suspend);

    let mut metadata = job.child_metadata(names::of(job).into());
    metadata.labels = Some(merged.labels).filter(|labels| !labels.is_empty());
    metadata.annotations = Some(merged.annotations).filter(|annotations| !annotations.is_empty());
    JobSet { metadata, spec, status: None }
}

/// Where the job's pods should go now. This cannot fail, so a rule that a later release adds to rendering cannot keep
/// a job from resuming.
pub fn placements(job: &TrainJob, runtime: &Runtime) -> Placements {
    if layout::is_too_large(runtime) {
        return Placements::new();
    }
    let mut spec = runtime.spec.template.spec.clone();
    patch::apply(job, &mut spec);
    gang::mark_members(job, runtime, &mut spec);
    spec.replicated_jobs.into_iter().map(|job| (job.name, job.template.spec.template.placement())).collect()
}
