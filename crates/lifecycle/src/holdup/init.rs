//! Init containers and initializers that keep failing.

use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;

use super::{Look, Snag};
use crate::crash::Relapse;

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let is_initializer = |relapse: &Relapse| {
        let mut jobs = look.jobset.spec.replicated_jobs.iter();
        jobs.any(|job| job.name == relapse.pod().replicated_job && job.step().is_some_and(|step| step != Step::Trainer))
    };
    let is_looping = |relapse: &&Relapse| {
        relapse.failures > 1
            && !relapse.is_disruption()
            && (relapse.is_before_main_containers() || is_initializer(relapse))
    };
    let snag = |relapse: &'a Relapse| {
        let failure = relapse.crash.describe();
        let text = format!("cannot initialize; after {} tries, {}", relapse.failures, failure.message);
        Snag {
            hint: Some(failure.hint),
            began: Some(relapse.first_failed),
            mended_at: relapse.mended_at,
            ..Snag::new(Reason::InitCrashLoop, Some(&relapse.pod().name), text)
        }
    };
    look.relapses.iter().filter(is_looping).map(snag).collect()
}
