//! Builds the TrainJob from the options, and from a file if there is one.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::ResourceExt;
use serde_json::json;
use trainyard_api::folder::SENDING_ANNOTATION;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::optimization::{OBJECTIVE_ANNOTATION, SEARCH_LABEL};
use trainyard_api::pod::{EnvVar, escape_references};
use trainyard_api::runtime::{Runtime, RuntimeKind, Step};
use trainyard_api::settings::{FOLDER, PREFIX};
use trainyard_api::trainjob::{QUEUE_LABEL, TrainJob, TrainJobSpec, Trainer};

use super::flags::{DEFAULT_RUNTIME, JobFlags, Pair};
use crate::input::files::Source;
use crate::input::{objects, outdated};

/// With five random characters and a trial's number, such a name still fits the pods of any runtime.
const MAX_STEM: usize = 22;
/// The schema allows this many words in `command`, and as many in `args`.
const MAX_WORDS: usize = 128;
const MANAGER: &str = "trainyard.dev/submit";

pub(super) fn from_flags(flags: &JobFlags, folder: Option<&OsStr>) -> Result<TrainJob> {
    let on_runtime = |name| TrainJobSpec::on(RuntimeKind::ClusterTrainingRuntime, name);
    let from_file = flags.file.as_deref().map(read).transpose()?;
    let mut job = from_file.unwrap_or(TrainJob {
        metadata: ObjectMeta::default(),
        spec: on_runtime(DEFAULT_RUNTIME),
        status: None,
    });
    let prefix = job.metadata.generate_name.take().unwrap_or_else(|| stem(folder.unwrap_or_default()) + "-");
    job.metadata.name = flags.name.clone().or(job.metadata.name).or_else(|| Some(prefix + &random_letters()));
    if let Some(runtime) = &flags.runtime {
        job.spec.runtime_ref = on_runtime(runtime).runtime_ref;
    }
    if let Some(queue) = &flags.queue {
        job.labels_mut().insert(QUEUE_LABEL.into(), queue.clone());
    }
    job.annotations_mut().extend(flags.settings.clone());
    let mut trainer = job.spec.trainer.take().unwrap_or_default();
    edit_trainer(&mut trainer, flags)?;
    job.spec.trainer = Some(trainer).filter(|trainer| *trainer != Trainer::default());
    Ok(job)
}

/// A job that was saved from a cluster is taken without what the cluster has added.
fn read(path: &Path) -> Result<TrainJob> {
    let source = Source::of_argument(path)?;
    let documents = source.documents().map_err(|error| error.into_error(&source))?;
    let mut document = match <[_; 1]>::try_from(documents) {
        Ok([document]) if document.origin.kind == "TrainJob" && document.api_version == trainyard_api::API_VERSION => {
            document
        }
        _ => bail!("{} must hold one object, a TrainJob; apply any others with kubectl", source.name),
    };
    outdated::refuse(&mut document)?;
    document.value.as_object_mut().map(|fields| fields.remove("status"));
    let mut job: TrainJob =
        objects::parse(document).map_err(|fault| anyhow!("{}: {}", source.name, fault.message))?.object;
    drop_bookkeeping(&mut job.metadata);
    // These belong to an earlier submission, or to the search that the job was a trial of.
    for key in [&format!("{PREFIX}{FOLDER}"), SENDING_ANNOTATION, OBJECTIVE_ANNOTATION] {
        job.annotations_mut().remove(key);
    }
    job.labels_mut().remove(SEARCH_LABEL);
    let ObjectMeta { name, generate_name, namespace, labels, annotations, .. } = job.metadata;
    job.metadata = ObjectMeta { name, generate_name, namespace, labels, annotations, ..ObjectMeta::default() };
    Ok(job)
}

/// What a job's name can hold of a folder's.
fn stem(folder: &OsStr) -> String {
    let lower = folder.to_string_lossy().to_ascii_lowercase();
    let words: Vec<_> = lower.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().skip_while(|it| !it.is_ascii_lowercase()).take(MAX_STEM).collect();
    if stem.is_empty() { "job".into() } else { stem.trim_end_matches('-').into() }
}

/// Five characters with no vowel, so that they spell no word, as in the names that Kubernetes makes.
pub(super) fn random_letters() -> String {
    (0..5).filter_map(|_| fastrand::choice(b"bcdfghjklmnpqrstvwxz2456789").copied().map(char::from)).collect()
}

fn edit_trainer(trainer: &mut Trainer, flags: &JobFlags) -> Result<()> {
    trainer.image = flags.image.clone().or(trainer.image.take());
    trainer.num_nodes = flags.nodes.or(trainer.num_nodes);
    if !flags.command.is_empty() {
        ensure!(
            flags.command.len() <= 2 * MAX_WORDS,
            "the command has more than {} words; put it in a script",
            2 * MAX_WORDS
        );
        let mut words = flags.command.iter().map(|word| escape_references(word));
        trainer.command = Some(words.by_ref().take(MAX_WORDS).collect());
        // Without args of its own, the job would get the runtime's.
        trainer.args = Some(words.collect());
    }
    for (name, value) in &flags.env {
        let variable = EnvVar::literal(name, escape_references(value));
        match trainer.env.iter_mut().find(|it| it.name == *name) {
            Some(earlier) => *earlier = variable,
            None => trainer.env.push(variable),
        }
    }
    let named = |name: &str, amount: &Option<String>| Some((name.to_owned(), amount.clone()?));
    for (name, amount) in
        [flags.gpus.clone(), named("cpu", &flags.cpus), named("memory", &flags.memory)].into_iter().flatten()
    {
        // With both, neither can conflict with the runtime's other one.
        let resources = trainer.resources_per_node.get_or_insert_default();
        for section in [&mut resources.requests, &mut resources.limits] {
            section.get_or_insert_default().insert(name.clone(), Quantity(amount.clone()));
        }
    }
    Ok(())
}

/// Adds a patch for each of the runtime's jobs that train. Without the runtime, that is taken to be the usual one.
pub(super) fn add_mounts(job: &mut TrainJob, mounts: &[Pair], runtime: Option<&Runtime>) -> Result<()> {
    let (mut claims, mut volumes, mut volume_mounts) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (index, (claim, path)) in mounts.iter().enumerate() {
        ensure!(claims.insert(claim), "the claim {claim:?} is given twice; a pod can mount it only once");
        let name = format!("trainyard-claim-{index}");
        volumes.push(json!({"name": name, "persistentVolumeClaim": {"claimName": claim}}));
        volume_mounts.push(json!({"name": name, "mountPath": path}));
    }
    if mounts.is_empty() {
        return Ok(());
    }
    let node = Step::Trainer.container_name();
    let pod = json!({"volumes": volumes, "containers": [{"name": node, "volumeMounts": volume_mounts}]});
    let names = runtime.map_or(vec![node], |runtime| trainyard_plan::training_jobs(runtime).collect());
    let jobs: Vec<_> =
        names.iter().map(|name| json!({"name": name, "template": {"spec": {"template": {"spec": pod}}}})).collect();
    let patch = json!({"manager": MANAGER, "trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": jobs}}}});
    job.spec.runtime_patches.retain(|patch| patch.manager != MANAGER);
    job.spec.runtime_patches.push(serde_json::from_value(patch)?);
    Ok(())
}
