//! The names that JobSet derives from the job's, and their limits.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems};

const MAX_LABEL: usize = 63;
/// A pod's name is its host name, a dash and five random characters.
const POD_NAME_SUFFIX: usize = 6;
const LABEL_RULE: &str = "start with a letter, end with a letter or digit, and use at most 63 of a-z, 0-9 and '-'";

pub(crate) fn of(job: &TrainJob) -> &str {
    job.metadata.name.as_deref().unwrap_or_default()
}

/// The DNS name of the first pod of a replicated job.
pub(crate) fn first_host(job: &TrainJob, spec: &JobSetSpec, replicated: &ReplicatedJob) -> String {
    format!("{}-{}-0-0.{}", of(job), replicated.name, subdomain(spec).unwrap_or(of(job)))
}

fn subdomain(spec: &JobSetSpec) -> Option<&str> {
    spec.network.as_ref()?.subdomain.as_deref().filter(|subdomain| !subdomain.is_empty())
}

pub(crate) fn check(job: &TrainJob, spec: &JobSetSpec, problems: &mut Problems) {
    let name = of(job);
    let tightest = spec.replicated_jobs.iter().map(|job| (room_for_name(job), job)).min_by_key(|(room, _)| *room);
    if let Some((room, replicated)) = tightest.filter(|(room, _)| name.len() > *room) {
        let message =
            format!("{} characters are too many for the names of job {:?}'s pods", name.len(), replicated.name);
        problems.fatal(Field::in_job("metadata.name"), message, format!("use a name of at most {room} characters"));
    } else if !is_label(name) {
        problems.fatal(Field::in_job("metadata.name"), format!("{name:?} cannot begin a host name"), LABEL_RULE);
    }
    if let Some(subdomain) = subdomain(spec).filter(|subdomain| !is_label(subdomain)) {
        let field = Field::in_runtime("spec.template.spec.network.subdomain");
        problems.fatal(field, format!("{subdomain:?} cannot name a Service"), LABEL_RULE);
    }
}

fn room_for_name(job: &ReplicatedJob) -> usize {
    let last = |count: i32| count.max(1) - 1;
    let suffix = format!("-{}-{}-{}", job.name, last(job.replicas()), last(job.parallelism()));
    MAX_LABEL.saturating_sub(suffix.len() + POD_NAME_SUFFIX)
}

/// Whether a name is a DNS-1035 label.
fn is_label(name: &str) -> bool {
    name.len() <= MAX_LABEL
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}
