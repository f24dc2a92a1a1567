//! Creates the job and then the Secrets with its folder, which it owns from the start. So whatever becomes of this
//! process, deleting the job leaves nothing behind.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use backon::{ExponentialBuilder, Retryable};
use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::api::{DeleteParams, DynamicObject, Patch, PatchParams, PostParams, Preconditions};
use kube::core::Status;
use kube::{Api, Client, Resource, ResourceExt};
use serde_json::json;
use tokio::time::timeout;
use trainyard_api::folder::{KEY, SECRET_TYPE, SENDING_ANNOTATION};
use trainyard_operator::{CallError, call_within, strict_create};

use super::job::random_letters;
use crate::commands::follow::Interrupt;
use crate::input::job::{Job, JobKind};
use crate::terminal;

/// A Secret holds at most 1 MiB.
const PART_BYTES: usize = 1_000_000;
const PARALLEL_UPLOADS: usize = 2;
const TIMEOUT: Duration = Duration::from_mins(1);
/// A request is tried again for about half a minute.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new().with_max_times(5);
const CLEAN_UP_TIME: Duration = Duration::from_secs(20);
/// This annotation tells our own job from another of its name, if the answer to its creation was lost.
const ID_ANNOTATION: &str = "submit.trainyard.dev/id";
const FIELD_MANAGER: &str = "trainyard-submit";

pub(super) struct Submission {
    pub kind: JobKind,
    pub object: DynamicObject,
    pub parts: Vec<Secret>,
}

/// The Secrets for an archive. Their names are partly random, since those of a deleted job may still exist.
pub(super) fn parts(job: &str, archive: &[u8]) -> Vec<Secret> {
    let letters = random_letters();
    let secret = |(index, part): (usize, &[u8])| Secret {
        metadata: ObjectMeta { name: Some(format!("{job}-folder-{letters}-{index}")), ..ObjectMeta::default() },
        data: Some([(KEY.into(), ByteString(part.into()))].into()),
        type_: Some(SECRET_TYPE.into()),
        immutable: Some(true),
        ..Secret::default()
    };
    archive.chunks(PART_BYTES).enumerate().map(secret).collect()
}

impl Submission {
    pub async fn dry_run(&self, client: &Client) -> Result<()> {
        self.post(client, &self.object, true).await.map(drop).map_err(|error| self.explain(error))
    }

    /// After an error, it has deleted the job again or has said that it could not.
    pub async fn send(&self, client: &Client, interrupt: &mut Interrupt) -> Result<Job> {
        let mut object = self.object.clone();
        object.annotations_mut().insert(ID_ANNOTATION.into(), random_letters() + &random_letters());
        object.annotations_mut().extend((!self.parts.is_empty()).then(|| (SENDING_ANNOTATION.into(), "true".into())));
        let (name, mut may_exist) = (self.kind.before(&object.name_any()), true);
        let steps = async {
            let created = self.create(client, &object).await.map_err(|error| {
                may_exist = is_passing(&error);
                self.explain(error)
            })?;
            self.upload(client, created).await.context("cannot send the folder")
        };
        let result = tokio::select! {
            sent = steps => sent.map(|object| Job { client: client.clone(), kind: self.kind, object }),
            () = interrupt.wait() => Err(anyhow!("the submission was interrupted")),
        };
        if may_exist && result.is_err() {
            let is_gone = tokio::select! {
                withdrawn = timeout(CLEAN_UP_TIME, self.withdraw(client, &object)) => matches!(withdrawn, Ok(Ok(()))),
                () = interrupt.wait() => false,
            };
            terminal::note(&if is_gone {
                "nothing was submitted".into()
            } else {
                format!("if {name} exists, delete it")
            });
        }
        result
    }

    async fn create(&self, client: &Client, object: &DynamicObject) -> Result<DynamicObject, CallError> {
        match self.post(client, object, false).await {
            Err(error) if error.is_already_exists() => self.find(client, object).await?.ok_or(error),
            result => result,
        }
    }

    /// Unlike `Api::create`, this has unknown fields refused, and prints the server's warnings.
    async fn post(&self, client: &Client, object: &DynamicObject, dry_run: bool) -> Result<DynamicObject, CallError> {
        let path = DynamicObject::url_path(&self.kind.resource(), Some(client.default_namespace()));
        let params = PostParams { dry_run, field_manager: Some(FIELD_MANAGER.into()) };
        persist(async || {
            let body = serde_json::to_vec(object).map_err(kube::Error::SerdeError)?;
            let request = strict_create(&path, &params, body)?;
            let (head, body) = client.send(request.map(Into::into)).await?.into_parts();
            let body = body.collect_bytes().await?;
            for warning in head.headers.get_all(http::header::WARNING) {
                let quoted = String::from_utf8_lossy(warning.as_bytes()).trim_start_matches("299 - ").to_owned();
                terminal::warning(&serde_json::from_str(&quoted).unwrap_or(quoted));
            }
            if head.status.is_success() {
                return serde_json::from_slice(&body).map_err(kube::Error::SerdeError);
            }
            let plain = || Status::failure(&String::from_utf8_lossy(&body), "").with_code(head.status.as_u16());
            Err(kube::Error::Api(Box::new(serde_json::from_slice(&body).unwrap_or_else(|_| plain()))))
        })
        .await
    }

    fn explain(&self, error: CallError) -> anyhow::Error {
        let name = self.kind.before(&self.object.name_any());
        match error {
            error if error.is_already_exists() => anyhow!("{name} exists already; delete it, or choose another --name"),
            CallError::Answer(status) if status.code < 500 => anyhow!("{name} was refused: {}", status.message),
            error => anyhow!("cannot create {name}: {error}"),
        }
    }

    /// The job that this process has made, if there is one.
    async fn find(&self, client: &Client, object: &DynamicObject) -> Result<Option<DynamicObject>, CallError> {
        let (api, name) = (self.kind.api(client), object.name_any());
        let found = persist(async || api.get_opt(&name).await).await?;
        Ok(found.filter(|found| found.annotations().get(ID_ANNOTATION) == object.annotations().get(ID_ANNOTATION)))
    }

    /// Returns the job, which is then free to start.
    async fn upload(&self, client: &Client, job: DynamicObject) -> Result<DynamicObject, CallError> {
        if self.parts.is_empty() {
            return Ok(job);
        }
        let secrets = Api::<Secret>::default_namespaced(client.clone());
        let upload = async |part: &Secret| {
            let mut part = part.clone();
            part.owner_references_mut().extend(job.owner_ref(&self.kind.resource()));
            let created = persist(async || secrets.create(&PostParams::default(), &part).await).await;
            // An earlier try has made it, and its answer was lost.
            created.map(drop).or_else(|error| if error.is_already_exists() { Ok(()) } else { Err(error) })
        };
        stream::iter(&self.parts).map(upload).buffer_unordered(PARALLEL_UPLOADS).try_collect::<()>().await?;
        let release = Patch::Merge(json!({"metadata": {"uid": job.uid(), "annotations": {SENDING_ANNOTATION: null}}}));
        let (api, name) = (self.kind.api(client), job.name_any());
        persist(async || api.patch(&name, &PatchParams::default(), &release).await).await
    }

    async fn withdraw(&self, client: &Client, object: &DynamicObject) -> Result<(), CallError> {
        let Some(job) = self.find(client, object).await? else { return Ok(()) };
        let params = DeleteParams::background().preconditions(Preconditions { uid: job.uid(), resource_version: None });
        let (api, name) = (self.kind.api(client), job.name_any());
        persist(async || api.delete(&name, &params).await).await.map(drop)
    }
}

/// Makes a request until it is answered for good.
async fn persist<T>(request: impl AsyncFn() -> kube::Result<T>) -> Result<T, CallError> {
    let warn = |error: &CallError, _| terminal::warning(&format!("will try again: {error}"));
    (|| call_within(TIMEOUT, request())).retry(RETRIES).when(is_passing).notify(warn).await
}

/// A conflict other than that of a name is one in a quota's count.
fn is_passing(error: &CallError) -> bool {
    !error.is_already_exists()
        && !matches!(error, CallError::Answer(status) if status.code < 500 && !matches!(status.code, 409 | 429))
}
