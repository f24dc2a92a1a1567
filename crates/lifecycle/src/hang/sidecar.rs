//! A pod ends only with its last regular container, so one that never exits keeps its Job open.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::ranks::worker;
use super::{Finding, Hang, Watch, some_pods};
use crate::Cause;
use crate::observed::{ContainerFacts, ContainerState, PodFacts, Role};

struct Kept<'a> {
    pod: &'a PodFacts,
    work: &'a ContainerFacts,
    sidecar: &'a ContainerFacts,
    since: Timestamp,
}

fn kept<'a>(watch: &Watch, pod: &'a PodFacts) -> Option<Kept<'a>> {
    let work = worker(watch.jobset, pod).filter(|it| pod.is_active() && it.state == ContainerState::Ended)?;
    let failed = work.failure.as_ref().map(|exit| exit.finished).filter(|_| !pod.restarts_in_place);
    let sidecar = pod.containers.iter().find(|it| it.role == Role::Main && it.state != ContainerState::Ended)?;
    Some(Kept { pod, work, sidecar, since: work.succeeded.or(failed)? })
}

pub(super) fn find(watch: &Watch) -> Finding {
    if watch.running().next().is_some() {
        return Finding::default();
    }
    let has_step = |pod: &&PodFacts| {
        watch.jobset.replicated_jobs.iter().any(|job| job.name == pod.replicated_job && job.step.is_some())
    };
    let pods = watch.evidence.pods.iter().map(AsRef::as_ref).filter(has_step);
    let all: Vec<_> = pods.filter_map(|pod| kept(watch, pod)).collect();
    let Some(first) = all.iter().min_by_key(|it| (it.work.failure.is_none(), it.pod.index)) else {
        return Finding::default();
    };
    let ends = all.iter().map(|it| it.since).chain(watch.settled_since());
    let found = watch.after(ends.fold(first.since, Timestamp::max), watch.short_timeout(), || {
        let message = format!(
            "container {:?} has exited with code {}, but container {:?} keeps {} running",
            first.work.name,
            first.work.failure.as_ref().map_or(0, |exit| exit.code),
            first.sidecar.name,
            some_pods(first.pod, all.len()),
        );
        Cause::plain(Reason::SidecarStillRunning, message).in_pods(all.iter().map(|it| it.pod.name.as_str()))
    });
    // After a success, the other container may have work of its own to finish.
    Finding { hang: found.hang.map(|hang| Hang { may_act: first.work.failure.is_some(), ..hang }), ..found }
}
