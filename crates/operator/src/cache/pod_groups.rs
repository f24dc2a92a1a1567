//! The PodGroups of TrainJobs. Their CRDs may come and go, so each kind is watched only while its CRD is there.

use futures::{FutureExt, StreamExt, future};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::PartialObjectMeta;
use kube::runtime::watcher::Event;
use trainyard_api::podgroup::{PodGroup, Scheduler};
use trainyard_api::trainjob::controlling_trainjob;

use super::informers::{Watches, owner};
use super::table::Table;
use crate::client::Raw;
use crate::client::watch::Watch;

type Group = PartialObjectMeta<PodGroup>;

/// Of each group, its name, its UID and its owner.
#[derive(Default)]
pub struct PodGroups {
    coscheduling: Table<ObjectMeta>,
    volcano: Table<ObjectMeta>,
}

impl PodGroups {
    pub fn of(&self, scheduler: Scheduler) -> &Table<ObjectMeta> {
        if scheduler == Scheduler::Volcano { &self.volcano } else { &self.coscheduling }
    }

    pub(super) async fn follow(&self, watches: &Watches<'_>) {
        future::join_all(Scheduler::ALL.map(|scheduler| follow_kind(watches, scheduler, self.of(scheduler)))).await;
    }
}

/// The first list of the groups brings a look at every job, and so at those that wait for the CRD.
async fn follow_kind(watches: &Watches<'_>, scheduler: Scheduler, table: &Table<ObjectMeta>) {
    let name = scheduler.crd_name();
    let mut changes = Watch::all::<PartialObjectMeta<CustomResourceDefinition>>().named(&name).events(watches.cluster);
    let mut groups = future::pending().boxed_local();
    loop {
        let change = tokio::select! {
            Some(change) = changes.next() => change,
            () = &mut groups => return,
        };
        match change {
            // Begun anew on each change, since a new CRD is served only after one.
            Ok(Event::Apply(_) | Event::InitApply(_)) => {
                let (subject, store) = (Watch::all_of::<Group>(&scheduler.resource()), table.selective_writer(trim));
                groups = watches.follow(subject, Raw::parse_or_name, &table.seen, store, owner);
            }
            Ok(Event::Delete(_) | Event::Init) => {
                groups = future::pending().boxed_local();
                table.clear();
            }
            Ok(Event::InitDone) => {}
            Err(error) => tracing::warn!(%error, "the watch of CRD {name} failed"),
        }
    }
}

fn trim(PartialObjectMeta { metadata, .. }: Group) -> Option<ObjectMeta> {
    controlling_trainjob(&metadata)?;
    let ObjectMeta { name, uid, owner_references, deletion_timestamp, .. } = metadata;
    Some(ObjectMeta { name, uid, owner_references, deletion_timestamp, ..ObjectMeta::default() })
}
