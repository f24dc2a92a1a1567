//! Acquires and renews the Lease by client-go's rules, so that Kubeflow Trainer can compete for the same one.

use std::mem;
use std::net::SocketAddr;
use std::time::Duration;

use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{MicroTime, ObjectMeta};
use k8s_openapi::jiff::Timestamp;
use kube::api::PostParams;
use kube::{Api, ResourceExt};
use tokio::time::{Instant, sleep, sleep_until};
use trainyard_api::configuration::{LeaderElection, LeaseTimes};

use super::leadership::{Leadership, Role};
use crate::client::{COMPONENT, CallError, Cluster, call_within};
use crate::process::Replica;

/// Holds the leader's identity, a space, and its address for progress reports. The identity is needed because Kubeflow
/// Trainer leaves the annotation in place when it takes the Lease over.
const ADDRESS_ANNOTATION: &str = "trainyard.dev/leader-address";

pub struct Election<'a> {
    leadership: &'a Leadership,
    replica: &'a Replica,
    leases: Api<Lease>,
    name: &'a str,
    times: LeaseTimes,
    record: Record,
}

/// The Lease as it was last seen. Only our own clock counts, since the holder's may differ.
#[derive(Default)]
struct Record {
    lease: Option<Lease>,
    /// Another replica may be writing until this time.
    taken_until: Option<Instant>,
    /// How much longer to wait for a Lease that has not changed since this replica started. An older replica then goes
    /// first, since only it has seen the pods that were deleted meanwhile.
    deference: Duration,
}

fn holder(lease: &Lease) -> Option<&str> {
    lease.spec.as_ref()?.holder_identity.as_deref().filter(|name| !name.is_empty())
}

impl Record {
    fn observe(&mut self, lease: Option<Lease>, identity: &str) {
        if lease.as_ref().map(|it| &it.spec) != self.lease.as_ref().map(|it| &it.spec) {
            // If the Lease was deleted, its last holder does not know that yet, and may still write.
            let latest = lease.as_ref().or(self.lease.as_ref());
            let held_by_another = latest.filter(|it| holder(it).is_some_and(|holder| holder != identity));
            let seconds = held_by_another.and_then(|it| u64::try_from(it.spec.as_ref()?.lease_duration_seconds?).ok());
            let deference = mem::take(&mut self.deference);
            self.taken_until = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds) + deference);
        }
        self.lease = lease;
    }

    fn is_taken(&self) -> bool {
        self.taken_until.is_some_and(|end| Instant::now() < end)
    }

    fn other_leaders_address(&self) -> Option<SocketAddr> {
        self.taken_until?;
        let lease = self.lease.as_ref()?;
        let (author, address) = lease.annotations().get(ADDRESS_ANNOTATION)?.rsplit_once(' ')?;
        if holder(lease) == Some(author) { address.parse().ok() } else { None }
    }
}

impl<'a> Election<'a> {
    pub fn new(
        cluster: &Cluster,
        settings: &'a LeaderElection,
        replica: &'a Replica,
        leadership: &'a Leadership,
    ) -> Self {
        let leases = cluster.within(settings.namespace().unwrap_or(&replica.namespace));
        let times = settings.times();
        // An older replica sees the last renewal up to one retry period late.
        let record = Record { deference: times.retry * 2, ..Record::default() };
        Self { leadership, replica, leases, name: settings.lease(), times, record }
    }

    /// Takes part in the election while `work` runs. If `work` returns true, meaning that none of its writes is still
    /// under way, the lease is released.
    pub async fn during(&mut self, work: impl Future<Output = bool>) {
        let writes_have_ended = tokio::select! {
            writes_have_ended = work => writes_have_ended,
            never = self.campaign() => never,
        };
        self.leadership.set(Role::Follower(self.record.other_leaders_address()));
        if !writes_have_ended {
            return;
        }
        let released = match self.release().await {
            // A renewal that was under way can still land.
            Err(error) if error.is_conflict() => self.release().await,
            released => released,
        };
        if let Err(error) = released {
            tracing::warn!(cause = error.to_string(), "cannot hand the lease over; it will run out");
        }
    }

    /// Tracks the leader without competing, for the reports that still arrive during a shutdown.
    pub async fn follow(&mut self) -> ! {
        loop {
            sleep(self.times.retry / 4).await;
            if self.read().await.is_ok() {
                self.leadership.set(Role::Follower(self.record.other_leaders_address()));
            }
        }
    }

    /// Fails if RBAC denies the Lease, since the replica would otherwise be ready and never reconcile.
    pub async fn check(&self) -> anyhow::Result<()> {
        match self.call(self.leases.get_opt(self.name)).await {
            Err(error) if error.code() == Some(403) => {
                anyhow::bail!("{error}; give this user the Role in config/rbac.yaml")
            }
            _ => Ok(()),
        }
    }

    async fn campaign(&mut self) -> ! {
        loop {
            let next = Instant::now() + self.times.retry;
            match self.try_to_lead().await {
                Err(error) if !error.is_conflict() => {
                    tracing::warn!(cause = error.to_string(), "cannot get or renew Lease {}", self.name);
                }
                _ => {}
            }
            match self.record.taken_until {
                Some(end) if self.record.is_taken() => sleep_until(end.min(next)).await,
                _ => sleep_until(next).await,
            }
        }
    }

    async fn try_to_lead(&mut self) -> Result<(), CallError> {
        if self.leadership.is_leading() && self.claim().await.is_ok() {
            return Ok(());
        }
        self.read().await?;
        if self.record.is_taken() {
            self.leadership.set(Role::Follower(self.record.other_leaders_address()));
            return Ok(());
        }
        self.claim().await
    }

    async fn claim(&mut self) -> Result<(), CallError> {
        let Replica { identity, reports_address, .. } = self.replica;
        let metadata = ObjectMeta { name: Some(self.name.into()), ..ObjectMeta::default() };
        let mut lease = self.record.lease.clone().unwrap_or(Lease { metadata, spec: None });
        let (is_renewal, now) = (holder(&lease) == Some(identity), Some(MicroTime(Timestamp::now())));
        let spec = lease.spec.get_or_insert_default();
        if !is_renewal {
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |count| count.saturating_add(1)));
            (spec.holder_identity, spec.acquire_time) = (Some(identity.clone()), now.clone());
        }
        spec.renew_time = now;
        spec.lease_duration_seconds = self.times.lease.as_millis().div_ceil(1000).try_into().ok();
        lease
            .annotations_mut()
            .extend(reports_address.map(|it| (ADDRESS_ANNOTATION.into(), format!("{identity} {it}"))));

        // Other replicas time the lease from when they see the write, so timing it from here is on the safe side.
        let sent = Instant::now();
        self.write(&lease).await?;
        let LeaseTimes { lease, renew_deadline, .. } = self.times;
        self.leadership.set(Role::Leader { writes_until: sent + renew_deadline, lease_ends: sent + lease });
        Ok(())
    }

    async fn release(&mut self) -> Result<(), CallError> {
        self.read().await?;
        let own = self.record.lease.clone().filter(|it| holder(it) == Some(&self.replica.identity));
        let Some(Lease { metadata, spec }) = own else { return Ok(()) };
        let spec = LeaseSpec { holder_identity: None, lease_duration_seconds: Some(1), ..spec.unwrap_or_default() };
        self.write(&Lease { metadata, spec: Some(spec) }).await?;
        tracing::info!("handed the lease over");
        Ok(())
    }

    async fn read(&mut self) -> Result<(), CallError> {
        let stored = self.call(self.leases.get_opt(self.name)).await?;
        self.record.observe(stored, &self.replica.identity);
        Ok(())
    }

    /// The write fails if another replica wrote first.
    async fn write(&mut self, lease: &Lease) -> Result<(), CallError> {
        let params = PostParams { field_manager: Some(COMPONENT.into()), dry_run: false };
        let written = match lease.resource_version() {
            Some(_) => self.call(self.leases.replace(self.name, &params, lease)).await?,
            None => self.call(self.leases.create(&params, lease)).await?,
        };
        self.record.observe(Some(written), &self.replica.identity);
        Ok(())
    }

    /// The timeout leaves time for a second try before the renew deadline.
    async fn call<T>(&self, request: impl Future<Output = kube::Result<T>>) -> Result<T, CallError> {
        call_within(self.times.renew_deadline / 2, request).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};
    use tokio::time::advance;

    use super::*;

    fn lease(holder: &str, renewed: &str) -> Lease {
        let spec = json!({"holderIdentity": holder, "leaseDurationSeconds": 15, "renewTime": format!("{renewed}-01-01T00:00:00.000000Z")});
        from_value(json!({"metadata": {"annotations": {ADDRESS_ANNOTATION: "rival [::1]:9"}}, "spec": spec})).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn another_replicas_lease_lasts_from_its_last_change_whatever_its_clock_says_and_even_if_it_is_deleted() {
        let mut record = Record::default();
        for change in [Some(lease("rival", "1999")), Some(lease("rival", "2999")), None] {
            for is_taken in [true, true, true, false] {
                record.observe(change.clone(), "me");
                assert_eq!(record.is_taken(), is_taken, "{change:?}");
                advance(Duration::from_secs(5)).await;
            }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_replica_that_started_after_the_last_renewal_lets_the_older_ones_go_first() {
        let [mut old, mut new] = [(); 2].map(|()| Record { deference: Duration::from_secs(4), ..Record::default() });
        old.observe(Some(lease("rival", "2000")), "old");
        new.observe(Some(lease("rival", "2001")), "new");
        advance(Duration::from_secs(2)).await;
        old.observe(Some(lease("rival", "2001")), "old");
        advance(Duration::from_secs(15)).await;
        assert_eq!((old.is_taken(), new.is_taken()), (false, true));
        advance(Duration::from_secs(2)).await;
        assert!(!new.is_taken());
    }

    #[test]
    fn a_lease_that_is_released_or_ours_is_free_and_only_its_holder_has_an_address() {
        let mut record = Record::default();
        let seen = ["rival", "", "other", "me"].map(|holder| {
            record.observe(Some(lease(holder, "2000")), "me");
            (record.is_taken(), record.other_leaders_address().map(|it| it.port()))
        });
        assert_eq!(seen, [(true, Some(9)), (false, None), (true, None), (false, None)]);
    }
}
