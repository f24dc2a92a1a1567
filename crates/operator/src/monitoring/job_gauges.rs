//! Counts the jobs, their time and the nodes that they avoid. Only the leader does, so that a sum over the replicas is right.

use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use strum::IntoEnumIterator;
use tokio::time::{Instant, sleep};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{Ownership, State};
use trainyard_lifecycle::{AcceleratorTime, Evidence, TrainJobFacts, goodput, held_accelerators};

use crate::cache::Caches;
use crate::metrics::Metrics;
use crate::process::panics;

const INTERVAL: Duration = Duration::from_secs(5);
const SUSPECT_FOR: Duration = Duration::from_hours(24);

/// Updates the gauges periodically. They are reset when the future is dropped.
pub async fn count_jobs(metrics: &Metrics, caches: &Caches) -> ! {
    let gauges = JobGauges(metrics);
    // This is not set when the lease is won, so that a leader which cannot start to reconcile raises the alert.
    metrics.leader.set(1);
    loop {
        let (held, since) = (gauges.update(caches), Instant::now());
        sleep(INTERVAL).await;
        metrics.stalled_accelerator_seconds.inc_by(f64::from(held) * since.elapsed().as_secs_f64());
        gauges.add_time(caches, since.elapsed());
        gauges.count_suspects(caches);
    }
}

struct JobGauges<'a>(&'a Metrics);

impl JobGauges<'_> {
    /// Returns how many accelerators stalled jobs hold.
    fn update(&self, caches: &Caches) -> u32 {
        let mut counts: Vec<_> = State::iter().map(|state| ((state, None), 0)).collect();
        let mut held = 0_u64;
        for stored in caches.trainjobs.all() {
            let kind = match &stored.facts {
                Ok(job) if job.is_managed => kind_of(job),
                Ok(_) => continue,
                Err(_) => (State::Misconfigured, Some(Reason::Unreadable)),
            };
            if let (Ok(job), (State::Stalled, _)) = (&stored.facts, kind) {
                held = held.saturating_add(panics::contain(|| held_by(job, caches)).unwrap_or(0));
            }
            match counts.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, count)) => *count += 1,
                None => counts.push((kind, 1)),
            }
        }
        self.0.jobs.clear();
        for ((state, reason), count) in counts {
            let reason = reason.map(|it| it.to_string()).unwrap_or_default();
            self.0.jobs.get_or_create(&[("state", state.to_string()), ("reason", reason)]).set(count);
        }
        let held = held.try_into().unwrap_or(u32::MAX);
        self.0.stalled_accelerators.set(held.into());
        held
    }

    fn add_time(&self, caches: &Caches, interval: Duration) {
        let jobs = caches.trainjobs.all();
        let jobs = jobs.iter().filter_map(|job| job.facts.as_ref().ok()).filter(|job| job.is_managed);
        let unfinished = jobs.filter_map(|job| job.status.as_ref()).filter(|status| !status.is_finished());
        for time in unfinished.clone().filter_map(|it| AcceleratorTime::of_interval(it, interval.as_secs_f64())) {
            self.0.spent(time);
        }
        match goodput(unfinished, Timestamp::now()) {
            Some(share) => _ = self.0.goodput.get_or_create(&Vec::new()).set(share),
            None => self.0.goodput.clear(),
        }
    }

    fn count_suspects(&self, caches: &Caches) {
        let (suspects, since) = (caches.suspect_nodes(), Timestamp::now() - SUSPECT_FOR);
        self.0.suspect_nodes.clear();
        for suspect in suspects {
            if let Ok(count @ 1..) = suspect.namespaces_since(since).try_into() {
                self.0.suspect_nodes.get_or_create(&[("node", suspect.node)]).set(count);
            }
        }
    }
}

impl Drop for JobGauges<'_> {
    fn drop(&mut self) {
        self.0.leader.set(0);
        self.0.jobs.clear();
        self.0.stalled_accelerators.set(0);
        self.0.goodput.clear();
        self.0.suspect_nodes.clear();
    }
}

fn kind_of(job: &TrainJobFacts) -> (State, Option<Reason>) {
    (job.status.as_ref().and_then(|it| it.state).unwrap_or(State::Pending), job.diagnosis().map(|it| it.reason))
}

fn held_by(job: &TrainJobFacts, caches: &Caches) -> u64 {
    let jobset = caches.jobsets.get(job.namespace(), job.name());
    let own = jobset.as_deref().and_then(|it| it.as_ref().ok());
    own.filter(|it| job.ownership_of(&it.metadata) == Ownership::Own).map_or(0, |own| {
        let children = caches.children_of(own);
        held_accelerators(&Evidence::for_jobset(own, &children, caches.pods_of(own, &children), Vec::new()))
    })
}
