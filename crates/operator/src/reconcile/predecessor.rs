//! What a deleted job of the same name has left behind.

use std::collections::BTreeSet;

use serde_json::json;
use trainyard_api::jobset::JobSet;
use trainyard_api::trainjob::{Ownership, TrainJob};
use trainyard_lifecycle::JobSetFacts;

use super::{Pass, Setback};

const FOREGROUND: &str = "foregroundDeletion";

impl Pass<'_> {
    /// If a job is deleted and made again while the garbage collector's watch is down, the collector sees one update,
    /// and never removes the old job's objects. It checks an owner anew when a dependent stops blocking it.
    pub(super) async fn remind_collector(&mut self, job: &TrainJob, jobset: &JobSetFacts) -> Result<(), Setback> {
        let metadata = &jobset.metadata;
        let is_left = job.ownership_of(metadata) == Ownership::Predecessor && metadata.deletion_timestamp.is_none();
        let mut owners = metadata.owner_references.iter().flatten();
        let blocked = owners.position(|it| it.controller == Some(true) && it.block_owner_deletion == Some(true));
        let Some(index) = blocked.filter(|_| is_left) else { return Ok(()) };
        if !self.is_current(job).await? {
            return Err(Setback::Outdated);
        }
        let unblock = (format!("/metadata/ownerReferences/{index}/blockOwnerDeletion"), json!(false));
        // Its other watches may be down too, so the names must stay taken until the pods are gone.
        let finalizers: BTreeSet<_> =
            metadata.finalizers.iter().flatten().map(String::as_str).chain([FOREGROUND]).collect();
        match self
            .cluster
            .set::<JobSet>(metadata, vec![unblock, ("/metadata/finalizers".into(), json!(finalizers))])
            .await
        {
            Err(error) if error.code() == Some(404) => {}
            written => self.expect_echo(&self.caches.jobsets.sync, &written?),
        }
        Ok(())
    }
}
