//! Lists and watches one kind, for as long as the operator runs.

use std::pin::pin;

use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::Resource;
use kube::runtime::watcher::Event;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::trainjob::controlling_trainjob;

use super::caches::{Caches, JobRef};
use super::sync_state::{ResourceVersion, SyncState};
use crate::client::watch::{self, Backoff, Watch};
use crate::client::{Cluster, Raw};
use crate::process::panics;

/// A future that keeps one cache filled. It retries by itself, and never ends.
pub(super) type Informer<'a> = LocalBoxFuture<'a, ()>;

#[derive(Clone, Copy)]
pub(super) struct InformerFactory<'a> {
    pub cluster: &'a Cluster,
    pub caches: &'a Caches,
}

impl<'a> InformerFactory<'a> {
    /// Returns an informer that stores each change, and then enqueues the jobs that `affected` names.
    pub fn enqueuing<K: Resource + 'a>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        sync: &'a SyncState,
        mut store: impl FnMut(Event<K>) + 'a,
        affected: impl Fn(&ObjectMeta) -> Vec<JobRef> + 'a,
    ) -> Informer<'a> {
        self.storing(watch, parse, sync, move |event| match &event {
            Event::Apply(object) | Event::Delete(object) => {
                let jobs = affected(object.meta());
                store(event);
                for job in jobs {
                    self.caches.send(job);
                }
            }
            Event::Init | Event::InitApply(_) => store(event),
            Event::InitDone => {
                store(event);
                // A list does not tell what was deleted while no watch ran.
                self.caches.enqueue_all();
            }
        })
    }

    /// Returns an informer that only passes each change to `store`.
    pub fn storing<K: Resource + 'a>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        sync: &'a SyncState,
        mut store: impl FnMut(Event<K>) + 'a,
    ) -> Informer<'a> {
        let apply = move |event| {
            if let Some(event) = watch::convert(event, parse) {
                store(event.modify(|object| drop_bookkeeping(object.meta_mut())));
            }
        };
        run(self.cluster, watch, sync, Box::new(apply)).boxed_local()
    }
}

/// A watch that has failed is not resumed, because nothing would tell when it has caught up. The kind is listed again.
async fn run(cluster: &Cluster, watch: Watch, sync: &SyncState, mut apply: Box<dyn FnMut(Event<Raw>) + '_>) {
    let (kind, group, mut backoff) = (&watch.kind.kind, &watch.kind.group, Backoff::default());
    loop {
        let (request, next_request) = sync.relist_requests();
        let mut version = ResourceVersion::default();
        let mut events = pin!(watch.events_with_no_backoff(cluster).take_until(next_request));
        let failure = loop {
            let event = match events.next().await {
                Some(Ok(event)) => event,
                Some(Err(error)) => break Some(error),
                None => break None,
            };
            if let Event::Apply(it) | Event::Delete(it) | Event::InitApply(it) = &event {
                version = version.max(ResourceVersion::of(it.meta()));
            }
            let ends_list = matches!(event, Event::InitDone);
            let is_change = matches!(event, Event::Apply(_) | Event::Delete(_));
            if panics::contain(|| apply(event)).is_none() {
                tracing::error!(group, "skipped a {kind} after a panic");
            }
            if ends_list {
                sync.set_version(version);
                sync.finish_list(request);
            } else if is_change {
                sync.set_version(version);
                backoff.reset();
            }
        };
        sync.invalidate();
        if let Some(error) = failure {
            if !watch::has_expired(&error) {
                tracing::warn!(%error, group, "the watch of {kind}s failed");
            }
            backoff.pause().await;
        }
    }
}

/// Returns the job of this name in the object's namespace.
pub(super) fn job_named(object: &ObjectMeta, name: Option<&String>) -> Vec<JobRef> {
    let (Some(namespace), Some(name)) = (&object.namespace, name) else { return Vec::new() };
    vec![JobRef::new(name).within(namespace)]
}

/// Returns the job that controls the object.
pub(super) fn owner(object: &ObjectMeta) -> Vec<JobRef> {
    job_named(object, controlling_trainjob(object).map(|owner| &owner.name))
}
