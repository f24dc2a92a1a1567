//! The informer of PodGroups. Their CRDs may come and go, so each kind is watched only while its CRD exists.

use futures::{FutureExt, StreamExt, future};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::PartialObjectMeta;
use kube::runtime::watcher::Event;
use trainyard_api::podgroup::{PodGroup, Scheduler};
use trainyard_api::trainjob::controlling_trainjob;
use trainyard_lifecycle::actions::StoredPodGroup;

use super::informer::{InformerFactory, owner};
use super::table::{Links, Row};
use crate::client::Raw;
use crate::client::watch::Watch;

type Group = PartialObjectMeta<PodGroup>;

/// The first list of the groups enqueues every job, and so also those that wait for the CRD.
pub(super) async fn informer(factory: InformerFactory<'_>, scheduler: Scheduler) {
    let (name, table) = (scheduler.crd_name(), factory.caches.pod_groups(scheduler));
    let mut crd_changes =
        Watch::all::<PartialObjectMeta<CustomResourceDefinition>>().named(&name).events(factory.cluster);
    let mut groups = future::pending().boxed();
    loop {
        let change = tokio::select! {
            Some(change) = crd_changes.next() => change,
            () = &mut groups => return,
        };
        match change {
            // The watch starts again at each change, because a new CRD is served only once its status has changed.
            Ok(Event::Apply(_) | Event::InitApply(_)) => {
                let watch = Watch::all_of::<Group>(&scheduler.resource());
                groups = factory.enqueuing(
                    watch,
                    Raw::parse_or_name,
                    &table.sync,
                    table.writer(move |group| trim(scheduler, group)),
                    owner,
                );
            }
            Ok(Event::Delete(_) | Event::Init) => {
                groups = future::pending().boxed();
                table.clear();
            }
            Ok(Event::InitDone) => {}
            Err(error) => tracing::warn!(%error, "the watch of CRD {name} failed"),
        }
    }
}

fn trim(scheduler: Scheduler, PartialObjectMeta { metadata, .. }: Group) -> Option<Row<StoredPodGroup>> {
    let links = Links { owner_uid: Some(controlling_trainjob(&metadata)?.uid.as_str().into()), ..Links::default() };
    let deleting = metadata.deletion_timestamp.is_some();
    Some(Row::new(StoredPodGroup { scheduler, name: metadata.name?, uid: metadata.uid?, deleting }, links))
}
