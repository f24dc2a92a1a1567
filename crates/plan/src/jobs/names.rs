//! The names that JobSet derives from the job's, and their limits.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::syntax::{MAX_LABEL, host_label};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems, Severity};

/// A pod's name is its host name, a dash and five random characters.
const POD_NAME_SUFFIX: usize = 6;

pub(crate) fn of(job: &TrainJob) -> &str {
    job.metadata.name.as_deref().unwrap_or_default()
}

/// The DNS name of a pod, by the index of its Job and its own.
pub(crate) fn host(
    job: &TrainJob,
    spec: &JobSetSpec,
    replicated: &ReplicatedJob,
    (replica, index): (i32, i32),
) -> String {
    format!("{}.{}", replicated.pod_hostname(of(job), replica, index), spec.subdomain().unwrap_or(of(job)))
}

pub(crate) fn check(job: &TrainJob, spec: &JobSetSpec, problems: &mut Problems) {
    let name = of(job);
    let pods = spec.replicated_jobs.iter().map(room_beside_pods);
    let tightest = pods.chain(room_beside_claims(spec)).chain(room_in_coordinator(spec)).min_by_key(|(room, _)| *room);
    if let Some((room, what)) = tightest.filter(|(room, _)| name.len() > *room) {
        let message = format!("{} characters are too many for {what}", name.len());
        problems.fatal(Field::in_job("metadata.name"), message, format!("use a name of at most {room} characters"));
    } else {
        problems.check(Severity::Fatal, || Field::in_job("metadata.name"), host_label(name));
    }
    let field = || Field::in_runtime("spec.template.spec.network.subdomain");
    problems.check(Severity::Fatal, field, spec.subdomain().map_or(Ok(()), host_label));
}

/// The longest TrainJob name that fits, and what it has to fit in, in words for a message.
type Room = (usize, String);

fn room_beside_pods(job: &ReplicatedJob) -> Room {
    let last = |count: i32| count.max(1) - 1;
    let suffix = format!("-{}-{}-{}", job.name, last(job.replicas()), last(job.parallelism()));
    (MAX_LABEL.saturating_sub(suffix.len() + POD_NAME_SUFFIX), format!("the names of job {:?}'s pods", job.name))
}

fn room_beside_claims(spec: &JobSetSpec) -> impl Iterator<Item = Room> {
    let templates = spec.volume_claim_policies.iter().flat_map(|policy| &policy.templates);
    let names = templates.filter_map(|template| template.get("metadata")?["name"].as_str());
    names.map(|name| (MAX_LABEL.saturating_sub(name.len() + "-".len()), format!("the name of claim {name:?}")))
}

/// JobSet puts the coordinator's address in a label, so it must fit in a label's value.
fn room_in_coordinator(spec: &JobSetSpec) -> Option<Room> {
    let coordinator = spec.coordinator.as_ref()?;
    let [job, pod] = [coordinator.job_index, coordinator.pod_index].map(Option::unwrap_or_default);
    let left = MAX_LABEL.saturating_sub(format!("-{}-{job}-{pod}.", coordinator.replicated_job).len());
    let room = spec.subdomain().map_or(left / 2, |subdomain| left.saturating_sub(subdomain.len()));
    Some((room, "the address of the runtime's coordinator".into()))
}
