//! `trainyard convert`.

mod mpi;
mod scheduling;
mod trainer;
mod v1;

use serde_json::{Value, json};
use trainyard_api::yaml;

use crate::{Run, trainyard};

const JOBS: &str = "/spec/template/spec/replicatedJobs";
const POD: &str = "/template/spec/template/spec";

fn documents(text: &str) -> Vec<Value> {
    yaml::read(text.as_bytes()).unwrap()
}

/// A v1 job that converts with no warning. It has a Master and two Workers, or under JAX three Workers.
#[derive(Clone)]
struct V1Job {
    job: Value,
    specs: &'static str,
}

impl V1Job {
    fn of(kind: &str) -> Self {
        let (specs, container) = match kind {
            "PyTorchJob" => ("pytorchReplicaSpecs", "pytorch"),
            "XGBoostJob" => ("xgbReplicaSpecs", "xgboost"),
            _ => ("jaxReplicaSpecs", "jax"),
        };
        let template = json!({"spec": {"containers": [{"name": container, "image": "mine:1"}]}});
        let group = |replicas| json!({"replicas": replicas, "restartPolicy": "OnFailure", "template": template});
        let groups = if kind == "JAXJob" {
            json!({"Worker": group(3)})
        } else {
            json!({"Master": group(1), "Worker": group(2)})
        };
        let spec = json!({specs: groups, "runPolicy": {"backoffLimit": 3}});
        Self {
            job: json!({"apiVersion": "kubeflow.org/v1", "kind": kind, "metadata": {"name": "old"}, "spec": spec}),
            specs,
        }
    }

    fn torch() -> Self {
        Self::of("PyTorchJob")
    }

    fn with(mut self, path: &str, yaml: &str) -> Self {
        self.job = with(self.job, path, yaml);
        self
    }

    fn group(self, name: &str, path: &str, yaml: &str) -> Self {
        let path = format!("spec.{}.{name}.{path}", self.specs);
        self.with(&path, yaml)
    }

    fn pods(self, path: &str, yaml: &str) -> Self {
        let path = format!("template.spec.{path}");
        self.group("Master", &path, yaml).group("Worker", &path, yaml)
    }

    fn run(&self) -> Run {
        trainyard(&["convert", "-f", "-"], self.job.to_string())
    }

    #[track_caller]
    fn converted(&self) -> Converted {
        converted(std::slice::from_ref(&self.job))
    }

    #[track_caller]
    fn assert_refused(self, words: &str) {
        assert_refused(&[self.job], words);
    }
}

struct Converted {
    objects: Vec<Value>,
    jobset: Value,
    /// What is rendered beside the JobSet.
    owned: Vec<Value>,
    notes: Vec<String>,
}

impl Converted {
    fn job(&self, index: usize) -> &Value {
        &self.jobset["spec"]["replicatedJobs"][index]
    }

    fn pod(&self, job: usize) -> &Value {
        self.job(job).pointer(POD).unwrap()
    }

    /// These variables as a pod of this rank sees them.
    fn seen(&self, job: usize, rank: u32, names: &str) -> String {
        let mut known = Vec::<(String, String)>::new();
        for variable in self.pod(job)["containers"][0]["env"].as_array().unwrap() {
            let written = match variable["valueFrom"]["fieldRef"]["fieldPath"].as_str() {
                Some(path) if path.contains("jobset-name") => "old".into(),
                Some(path) if path.contains("job-name") => "old-node-0".into(),
                Some(_) => rank.to_string(),
                None => variable["value"].as_str().unwrap_or_default().to_owned(),
            };
            let value = known.iter().fold(written, |text, (name, value)| text.replace(&format!("$({name})"), value));
            known.push((variable["name"].as_str().unwrap().into(), value));
        }
        let value = |name| known.iter().find(|it| it.0 == name).map_or("unset", |it| it.1.as_str());
        names.split(' ').map(value).collect::<Vec<_>>().join(" ")
    }

    fn setting(&self, name: &str) -> Option<&str> {
        self.objects.last()?["metadata"]["annotations"][format!("trainyard.dev/{name}")].as_str()
    }

    fn owned(&self, kind: &str, field: &str) -> Value {
        self.owned.iter().filter(|it| it["kind"] == kind).find_map(|it| it.pointer(field)).cloned().unwrap_or_default()
    }

    fn noted_fields(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.split(": ").next().unwrap()).collect()
    }
}

/// The objects in one of the files that the cluster tests run.
fn file(name: &str) -> Vec<Value> {
    documents(&std::fs::read_to_string(format!("{}/../../e2e/files/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

/// Sets a field by its dotted path.
fn with(mut object: Value, path: &str, yaml: &str) -> Value {
    let field = path.split('.').fold(&mut object, |value, key| match key.parse::<usize>() {
        Ok(index) => &mut value[index],
        Err(_) => &mut value[key],
    });
    *field = documents(yaml).pop().unwrap_or_default();
    object
}

fn convert(objects: &[Value]) -> Run {
    trainyard(&["convert", "-f", "-"], json!({"kind": "List", "items": objects}).to_string())
}

#[track_caller]
fn converted(objects: &[Value]) -> Converted {
    let run = convert(objects);
    assert_eq!(run.code, 0, "{}", run.errors);
    let rendered = trainyard(&["render", "-f", "-"], run.output.as_str());
    assert_eq!(rendered.code, 0, "{}", rendered.errors);
    let mut owned = documents(&rendered.output);
    let notes = run.errors.lines().filter_map(|line| line.strip_prefix("warning: ")).map(String::from);
    Converted { objects: documents(&run.output), jobset: owned.pop().unwrap(), owned, notes: notes.collect() }
}

#[track_caller]
fn assert_refused(objects: &[Value], words: &str) {
    let run = convert(objects);
    assert_eq!((run.code, run.output.as_str()), (1, ""), "{words}");
    assert!(run.errors.contains(words), "{words:?} is not in {}", run.errors);
}
