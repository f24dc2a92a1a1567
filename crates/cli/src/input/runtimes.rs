//! Finds a job's runtime with no cluster: in the files, or else among those that Trainyard ships.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use trainyard_api::runtime::{Runtime, RuntimeKind};
use trainyard_api::spelling::nearest;
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;

use crate::input::files::{Document, Source};
use crate::input::objects::{self, Fault, Loaded};

macro_rules! embed {
    ($($file:literal),*) => {
        &[$((concat!("shipped ", $file), include_str!(concat!("../../../../manifests/runtimes/", $file)))),*]
    };
}
/// Each shipped runtime's file, by the name that messages give it.
const SHIPPED: &[(&str, &str)] = embed!(
    "deepspeed-distributed.yaml",
    "jax-distributed.yaml",
    "mlx-distributed.yaml",
    "torch-distributed.yaml",
    "torchtune-llama3.2-1b.yaml",
    "torchtune-llama3.2-3b.yaml",
    "torchtune-qwen2.5-1.5b.yaml",
    "xgboost-distributed.yaml"
);

/// The shipped runtime of this name, as it is written.
pub fn shipped(name: &str) -> Result<Value> {
    let (_, text) =
        SHIPPED.iter().find(|(file, _)| file.ends_with(&format!(" {name}.yaml"))).context("no such runtime")?;
    Ok(yaml::read(text.as_bytes())?.pop().unwrap_or_default())
}

/// Every shipped runtime.
pub fn shipped_documents() -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for (name, text) in SHIPPED {
        let source = Source::read(name, text.as_bytes())?;
        documents.extend(source.documents().map_err(|error| error.into_error(&source))?);
    }
    Ok(documents)
}

/// A suggestion is sought among this many names, so that many wrong names cost no more than their number.
const MAX_SUGGESTED: usize = 100;

pub struct Runtimes<'a> {
    given: &'a [Loaded<Runtime>],
    /// By name and namespace, the first of each kind and the first that differs from it. The namespace `None` stands
    /// for all, and an empty one for the runtimes that name none.
    distinct: HashMap<(&'a str, Option<&'a str>), Vec<&'a Loaded<Runtime>>>,
    shipped: Vec<Loaded<Runtime>>,
}

impl<'a> Runtimes<'a> {
    pub fn new(given: &'a [Loaded<Runtime>]) -> Result<Self> {
        let parse =
            |document| objects::parse(document).map_err(|fault| anyhow!("a shipped runtime: {}", fault.message));
        let shipped = shipped_documents()?.into_iter().map(parse).collect::<Result<_>>()?;
        let mut distinct = HashMap::<_, Vec<&Loaded<Runtime>>>::new();
        for runtime in given {
            for namespace in [None, Some(runtime.object.metadata.namespace.as_deref().unwrap_or_default())] {
                let known = distinct.entry((runtime.origin.name.as_str(), namespace)).or_default();
                let peers: Vec<_> = known.iter().filter(|it| it.object.kind == runtime.object.kind).collect();
                if peers.len() < 2 && peers.iter().all(|it| it.object.spec != runtime.object.spec) {
                    known.push(runtime);
                }
            }
        }
        Ok(Self { given, distinct, shipped })
    }

    fn named(&self, name: &str, namespace: Option<&str>) -> Vec<&Loaded<Runtime>> {
        self.distinct.get(&(name, namespace)).cloned().unwrap_or_default()
    }

    /// Whether the files or the shipped runtimes have one of this name.
    pub fn has(&self, name: &str) -> bool {
        self.distinct.contains_key(&(name, None)) || self.shipped.iter().any(|it| it.origin.name == name)
    }

    pub fn find(&self, job: &TrainJob) -> Result<&Loaded<Runtime>, Fault> {
        let wanted = &job.spec.runtime_ref;
        let Some(kind) = wanted.known_kind() else {
            let message = wanted.unknown_kind_message();
            return Err(Fault::new("spec.runtimeRef", message, "use ClusterTrainingRuntime or TrainingRuntime"));
        };
        // An object with no namespace goes wherever it is applied.
        let in_reach = match job.metadata.namespace.as_deref().filter(|_| kind == RuntimeKind::TrainingRuntime) {
            Some(own) => [self.named(&wanted.name, Some(own)), self.named(&wanted.name, Some(""))].concat(),
            None => self.named(&wanted.name, None),
        };
        let is_match = |it: &&Loaded<Runtime>| it.origin.name == wanted.name && it.object.kind == kind;
        let mut matches = in_reach.into_iter().filter(is_match);
        let found = matches.next().or_else(|| self.shipped.iter().find(is_match));
        let found = found.ok_or_else(|| self.explain_absence(kind, &wanted.name))?;
        if let Some(other) = matches.find(|other| other.object.spec != found.object.spec) {
            let message = format!("its runtime is given twice, and differently: {}; {}", found.origin, other.origin);
            return Err(Fault::new("spec.runtimeRef.name", message, "pass only one of the two"));
        }
        Ok(found)
    }

    fn explain_absence(&self, kind: RuntimeKind, name: &str) -> Fault {
        let (message, fix) =
            match self.named(name, None).into_iter().chain(&self.shipped).find(|it| it.origin.name == name) {
                Some(near) if near.object.kind == kind => (
                    format!("its runtime is in another namespace: {}", near.origin),
                    "put both in one namespace".into(),
                ),
                Some(near) => (
                    format!("it needs a {kind}, and {name:?} is a {}", near.object.kind),
                    "set spec.runtimeRef.kind".into(),
                ),
                None => {
                    let near = nearest(
                        name,
                        self.given.iter().take(MAX_SUGGESTED).chain(&self.shipped).map(|it| &it.origin.name),
                    );
                    let near = near.map(|near| format!("did you mean {near:?}? If not, ")).unwrap_or_default();
                    (format!("the files hold no {kind} {name:?}"), format!("{near}add its file with -f"))
                }
            };
        Fault::new("spec.runtimeRef.name", message, fix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_webhooks_name_each_shipped_runtime_so_that_it_can_be_applied_with_the_operator() {
        let quoted_name =
            |(file, _): &(&str, &str)| format!("'{}'", &file["shipped ".len()..file.len() - ".yaml".len()]);
        let names: Vec<_> = SHIPPED.iter().map(quoted_name).collect();
        let webhooks: String = include_str!("../../../../config/webhooks.yaml").split_whitespace().collect();
        assert_eq!(webhooks.matches(&format!("[{}]", names.join(","))).count(), 2);
    }
}
