//! Finds a job's runtime with no cluster: in the files, or else among those that Trainyard ships.

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use trainyard_api::runtime::{Runtime, RuntimeKind};
use trainyard_api::spelling::nearest;
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;

use crate::input::files::Source;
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

pub struct Runtimes<'a> {
    given: &'a [Loaded<Runtime>],
    shipped: Vec<Loaded<Runtime>>,
}

impl<'a> Runtimes<'a> {
    pub fn new(given: &'a [Loaded<Runtime>]) -> Result<Self> {
        let mut shipped = Vec::new();
        for (name, text) in SHIPPED {
            let source = Source::read(name, text.as_bytes())?;
            for document in source.documents().map_err(|error| error.into_error(&source))? {
                shipped.push(objects::parse(document).map_err(|fault| anyhow!("{name}: {}", fault.message))?);
            }
        }
        Ok(Self { given, shipped })
    }

    pub fn find(&self, job: &TrainJob) -> Result<&Loaded<Runtime>, Fault> {
        let wanted = &job.spec.runtime_ref;
        let Some(kind) = wanted.known_kind() else {
            let message = wanted.unknown_kind_message();
            return Err(Fault::new("spec.runtimeRef", message, "use ClusterTrainingRuntime or TrainingRuntime"));
        };
        // An object with no namespace goes wherever it is applied.
        let in_reach = |runtime: &Runtime| match (&runtime.metadata.namespace, &job.metadata.namespace) {
            (Some(its), Some(jobs)) if kind == RuntimeKind::TrainingRuntime => its == jobs,
            _ => true,
        };
        let is_match =
            |it: &&Loaded<Runtime>| it.origin.name == wanted.name && it.object.kind == kind && in_reach(&it.object);
        let mut matches = self.given.iter().filter(is_match);
        let found = matches.next().or_else(|| self.shipped.iter().find(is_match));
        let found = found.ok_or_else(|| self.explain_absence(kind, &wanted.name))?;
        if let Some(other) = matches.find(|other| other.object.spec != found.object.spec) {
            let message = format!("its runtime is given twice, and differently: {}; {}", found.origin, other.origin);
            return Err(Fault::new("spec.runtimeRef.name", message, "pass only one of the two"));
        }
        Ok(found)
    }

    fn explain_absence(&self, kind: RuntimeKind, name: &str) -> Fault {
        let all = || self.given.iter().chain(&self.shipped);
        let (message, fix) = match all().find(|it| it.origin.name == name) {
            Some(near) if near.object.kind == kind => {
                (format!("its runtime is in another namespace: {}", near.origin), "put both in one namespace".into())
            }
            Some(near) => (
                format!("it needs a {kind}, and {name:?} is a {}", near.object.kind),
                "set spec.runtimeRef.kind".into(),
            ),
            None => {
                let near = nearest(name, all().map(|it| &it.origin.name));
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
