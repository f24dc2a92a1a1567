//! Gives the trainer the probe of [`trainyard_api::line_ends`], if the settings make a quiet log count as a stall.

use serde_json::json;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::line_ends::{DEFAULT_PROGRESS_TIMEOUT, probe};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::settings::{OnStall, Timeout};
use trainyard_api::trainjob::TrainJob;

use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::input::settings::settings_in_force;

/// The probe adds empty lines to the log, so a job with the default settings does without it.
pub(crate) fn add_probe(job: &TrainJob, runtime: &Runtime, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    let settings = settings_in_force(&job.metadata, Some(&runtime.metadata), &cluster.defaults);
    let Timeout::After(timeout) = settings.progress_timeout.unwrap_or(Timeout::After(DEFAULT_PROGRESS_TIMEOUT)) else {
        return;
    };
    let acts_on_stall = matches!(settings.on_stall, Some(OnStall::Restart | OnStall::Fail));
    let is_wanted = acts_on_stall || timeout != DEFAULT_PROGRESS_TIMEOUT;
    if !is_wanted || !cluster.defaults.read_logs {
        return;
    }
    for job in spec.replicated_jobs.iter_mut().filter(|job| Role::of(runtime, job).step() == Some(Step::Trainer)) {
        let pod = &mut job.template.spec.template.spec;
        // Otherwise the probe would write to the log of another container.
        if !pod.shares_processes()
            && let Some(index) = pod.main_index()
        {
            pod.containers[index].rest.entry("livenessProbe").or_insert_with(|| json!(probe(timeout)));
        }
    }
}
