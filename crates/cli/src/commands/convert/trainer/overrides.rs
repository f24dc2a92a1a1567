//! Turns `podSpecOverrides`, `podTemplateOverrides`, `spec.labels` and `spec.annotations` into `runtimePatches`.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::runtime::Step;
use trainyard_api::yaml::as_text;
use trainyard_api::{JsonObject, StringMap};
use trainyard_plan::LAUNCHER;

use super::runtimes::RuntimeFacts;
use crate::commands::convert::json::{MANAGER, items, items_mut, parse};
use crate::commands::convert::notes::Notes;
use crate::input::outdated::OldField;

/// Kueue up to v0.16 adds overrides when it admits a job, and keeps the index of the first in this annotation.
const FIRST_OF_KUEUE: &str = "kueue.x-k8s.io/trainjob-override-idx";
/// A later Kueue fills and empties the patch of this manager.
const KUEUE_MANAGER: &str = "kueue.x-k8s.io/manager";
const NODE: &str = Step::Trainer.container_name();

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Override {
    target_jobs: Vec<Value>,
    #[serde(flatten)]
    rest: JsonObject,
}

/// One override of one replicated job.
struct PodOverride {
    field: String,
    job: String,
    template: Value,
    is_kueues: bool,
}

#[derive(Default)]
pub(super) struct Overrides<'a> {
    runtime: Option<&'a RuntimeFacts>,
    /// The JobSet's labels and annotations.
    metadata: JsonObject,
    pods: Vec<PodOverride>,
    /// The variables of the trainer's container, which a patch may not set.
    variables: Vec<Value>,
    /// The same for MPI's launcher.
    launcher_variables: Vec<Value>,
    /// The last override that has either.
    variables_field: String,
}

impl<'a> Overrides<'a> {
    pub fn on(runtime: Option<&'a RuntimeFacts>) -> Self {
        Self { runtime, ..Self::default() }
    }

    pub fn add_metadata(&mut self, field: OldField, value: Value) -> Result<()> {
        let entries: StringMap = parse(field.path(), value)?;
        self.metadata.insert(field.path().trim_start_matches("spec.").into(), json!(entries));
        Ok(())
    }

    pub fn add(&mut self, field: OldField, value: Value, trainjob: &mut Value, notes: &mut Notes) -> Result<()> {
        let annotations = trainjob.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut);
        let first_of_kueue = annotations.and_then(|all| as_text(&all.remove(FIRST_OF_KUEUE)?).parse().ok());
        for (index, Override { target_jobs, rest }) in parse::<Vec<_>>(field.path(), value)?.into_iter().enumerate() {
            let mut template = if field == OldField::PodSpecOverrides { json!({"spec": rest}) } else { json!(rest) };
            let field = format!("{}[{index}]", field.path());
            // The first builds of v2.0 took plain names.
            let jobs: Vec<_> = target_jobs.iter().map(|it| as_text(it.get("name").unwrap_or(it))).collect();
            self.take_variables(&mut template, &jobs, &field, notes)?;
            let is_kueues = first_of_kueue.is_some_and(|first: usize| index >= first);
            let of = |job| PodOverride { field: field.clone(), job, template: template.clone(), is_kueues };
            self.pods.extend(jobs.into_iter().map(of));
        }
        Ok(())
    }

    fn take_variables(&mut self, template: &mut Value, jobs: &[String], field: &str, notes: &mut Notes) -> Result<()> {
        let targets = |name: &str| jobs.iter().any(|job| job == name);
        let is_for_launcher = targets(LAUNCHER) && self.runtime.is_none_or(|it| it.has_launcher);
        if !targets(NODE) && !is_for_launcher {
            return Ok(());
        }
        let containers = template.get_mut("spec").into_iter().flat_map(|spec| items_mut(spec, "containers"));
        if let Some(env) = containers.filter(|it| it["name"] == NODE).find_map(|it| it.as_object_mut()?.remove("env")) {
            let env: Vec<Value> = parse(&format!("{field}: env"), env)?;
            if is_for_launcher {
                self.launcher_variables.extend(env.clone());
            }
            if targets(NODE) {
                self.variables.extend(env);
            }
            self.variables_field = field.into();
            notes.warn(field, "the variables of the container node are moved to spec.trainer.env");
        }
        Ok(())
    }

    fn refuse_unequal_variables(&self, notes: &mut Notes) {
        let has_launcher = !self.launcher_variables.is_empty() || self.runtime.is_some_and(|it| it.has_launcher);
        if has_launcher && self.launcher_variables != self.variables {
            let message = "the launcher's variables differ from the workers', but spec.trainer.env reaches both";
            notes.refuse(&self.variables_field, message, "give both the same, or set them in the runtime");
        }
    }

    /// A later override beats an earlier one, and `spec.trainer` beats them all.
    fn put_variables_in(&self, trainjob: &mut Value) -> Result<()> {
        if self.variables.is_empty() {
            return Ok(());
        }
        parse::<Option<JsonObject>>("spec.trainer", trainjob["spec"]["trainer"].clone())?;
        let env = &mut trainjob["spec"]["trainer"]["env"];
        let own: Option<Vec<Value>> = parse("spec.trainer.env", env.take())?;
        let all: Vec<_> = self.variables.iter().chain(own.iter().flatten()).collect();
        let mut last: HashMap<_, _> = all.iter().map(|it| (&it["name"], *it)).collect();
        *env = all.iter().filter_map(|it| last.remove(&it["name"])).cloned().collect();
        Ok(())
    }

    /// A patch names each replicated job once, so a job's second override goes into a second patch.
    pub fn put_in(mut self, trainjob: &mut Value, notes: &mut Notes) -> Result<()> {
        self.refuse_unequal_variables(notes);
        self.put_variables_in(trainjob)?;
        self.keep_last_tolerations(notes);
        let mut patches = BTreeMap::<_, Value>::new();
        if !self.metadata.is_empty() {
            patches.insert((false, 1), json!({"metadata": self.metadata}));
        }
        let (mut counts, mut jobs) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        for PodOverride { job, template, is_kueues, .. } in self.pods {
            let number = *counts.entry((is_kueues, job.clone())).and_modify(|count| *count += 1).or_insert(1);
            let patch = json!({"name": job, "template": {"spec": {"template": template}}});
            jobs.entry((is_kueues, number)).or_default().push(patch);
        }
        for (key, jobs) in jobs {
            patches.entry(key).or_default()["spec"] = json!({"replicatedJobs": jobs});
        }
        if patches.is_empty() {
            return Ok(());
        }
        let patches = patches.into_iter().map(|((is_kueues, number), template)| {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let manager = format!("{}{suffix}", if is_kueues { KUEUE_MANAGER } else { MANAGER });
            json!({"manager": manager, "trainingRuntimeSpec": {"template": template}})
        });
        let own: Option<Vec<Value>> = parse("spec.runtimePatches", trainjob["spec"]["runtimePatches"].take())?;
        trainjob["spec"]["runtimePatches"] = patches.chain(own.into_iter().flatten()).collect();
        Ok(())
    }

    /// An override's tolerations replaced all earlier ones, and a patch's are added to them.
    fn keep_last_tolerations(&mut self, notes: &mut Notes) {
        let mut replaced = HashSet::new();
        for PodOverride { field, job, template, .. } in self.pods.iter_mut().rev().filter(|it| !it.is_kueues) {
            let own = items(&template["spec"]["tolerations"]);
            if own.is_empty() {
                continue;
            }
            if !replaced.insert(job.clone()) {
                template["spec"].as_object_mut().map(|spec| spec.remove("tolerations"));
                continue;
            }
            let mut inherited = self.runtime.and_then(|it| it.tolerations.get(job)).into_iter().flatten();
            let tolerates_all = own.contains(&json!({"operator": "Exists"}));
            if let Some(kept) = inherited.find(|toleration| !tolerates_all && !own.contains(toleration)) {
                let message =
                    format!("its tolerations replaced those of job {job:?}, but now the runtime's {kept} would stay");
                notes.refuse(field, &message, "add that one to the override, or remove it from the runtime");
            }
        }
    }
}
