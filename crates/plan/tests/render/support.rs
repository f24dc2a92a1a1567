//! Builds a job and a runtime from small pieces of YAML.

use serde_json::{Value, json};
use trainyard_api::configuration::{Configuration, Defaults};
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::Probe;
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;
use trainyard_plan::{ClusterContext, NamespaceInfo, OwnedObjects, Plan, Problem, Severity};

pub const JOBS: &str = "spec.template.spec.replicatedJobs";
pub const POD: &str = "template.spec.template.spec";
pub const PATCHED_JOB: &str = "spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0]";

pub fn value(text: &str) -> Value {
    yaml::read(text.as_bytes()).unwrap().remove(0)
}

/// Sets a field by its dotted path. A number in the path indexes a list.
fn set(mut target: &mut Value, path: &str, new: Value) {
    for key in path.split('.') {
        target = match key.parse::<usize>() {
            Ok(index) => &mut target[index],
            Err(_) => &mut target[key],
        };
    }
    *target = new;
}

fn push(list: &mut Value, item: Value) {
    *list = list.as_array().into_iter().flatten().cloned().chain([item]).collect();
}

fn replicated_job(name: &str, step: Option<&str>, container: &str) -> Value {
    let labels = step.map_or(json!({}), |step| json!({"trainer.kubeflow.org/trainjob-ancestor-step": step}));
    let pod = json!({"spec": {"containers": [{"name": container, "image": "base"}]}});
    json!({"name": name, "template": {"metadata": {"labels": labels}, "spec": {"template": pod}}})
}

/// The job `demo`, on a runtime whose first job is the trainer, `node`.
#[derive(Clone, Debug)]
pub struct Case {
    job: Value,
    runtime: Value,
    namespace: NamespaceInfo,
    defaults: Defaults,
    /// Without the probe, a pod has only the words and the volumes that its test is about.
    has_probe: bool,
}

impl Case {
    /// A job on a runtime with no `mlPolicy`.
    pub fn plain() -> Self {
        Self {
            job: json!({
                "apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "TrainJob",
                "metadata": {"name": "demo", "namespace": "team", "uid": "uid-1"},
                "spec": {"runtimeRef": {"name": "base"}},
            }),
            runtime: json!({
                "apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "ClusterTrainingRuntime",
                "metadata": {"name": "base"},
                "spec": {"template": {"spec": {"replicatedJobs": [replicated_job("node", Some("trainer"), "node")]}}},
            }),
            namespace: NamespaceInfo::default(),
            defaults: Defaults::default(),
            has_probe: false,
        }
    }

    /// A job on a runtime with this framework's policy and two nodes.
    pub fn with(framework: &str) -> Self {
        Self::plain().runtime("spec.mlPolicy", &format!("{{numNodes: 2, {framework}: {{}}}}"))
    }

    /// An MPI job. Its first replicated job is the workers, `node`, and its second is a launcher that waits for them.
    pub fn mpi() -> Self {
        let mut launcher = replicated_job("launcher", Some("trainer"), "node");
        launcher["dependsOn"] = value("[{name: node, status: Ready}]");
        let jobs = json!([replicated_job("node", None, "node"), launcher]);
        Self::plain().runtime("spec.mlPolicy", "{numNodes: 1, mpi: {}}").runtime_value(JOBS, jobs)
    }

    pub fn job(mut self, path: &str, yaml: &str) -> Self {
        set(&mut self.job, path, value(yaml));
        self
    }

    /// Gives the job a `trainyard.dev/` annotation.
    pub fn setting(mut self, name: &str, text: &str) -> Self {
        self.job["metadata"]["annotations"][format!("trainyard.dev/{name}")] = text.into();
        self
    }

    pub fn runtime_setting(mut self, name: &str, text: &str) -> Self {
        self.runtime["metadata"]["annotations"][format!("trainyard.dev/{name}")] = text.into();
        self
    }

    /// Removes a setting from the job and from the runtime.
    pub fn without_setting(mut self, name: &str) -> Self {
        for object in [&mut self.job, &mut self.runtime] {
            if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") {
                annotations.remove(&format!("trainyard.dev/{name}"));
            }
        }
        self
    }

    pub fn defaults(&self) -> &Defaults {
        &self.defaults
    }

    /// Turns `/dev/shm` off, so that the pod holds only the volumes that the test wrote.
    pub fn without_shared_memory(self) -> Self {
        self.setting("shared-memory", "never")
    }

    pub fn in_namespace(self, metadata: &str) -> Self {
        Self { namespace: NamespaceInfo::of(&serde_json::from_value(value(metadata)).unwrap()), ..self }
    }

    pub fn configured(self, defaults: &str) -> Self {
        Self { defaults: serde_json::from_value(value(defaults)).unwrap(), ..self }
    }

    /// Puts the job under an operator in the namespace `ops` that takes progress reports.
    pub fn reporting(self) -> Self {
        let mut configuration = Configuration::default();
        configuration.feature_gates.train_job_status = true;
        Self { defaults: configuration.defaults_from("ops"), ..self }
    }

    pub fn with_device_claims(self) -> Self {
        let mut configuration = Configuration::default();
        configuration.feature_gates.set("TrainJobDynamicResourceAllocation=true").unwrap();
        Self { defaults: configuration.defaults_from("ops"), ..self }
    }

    pub fn with_probe(self) -> Self {
        Self { has_probe: true, ..self }
    }

    pub fn cluster(&self) -> ClusterContext {
        let mut defaults = self.defaults.clone();
        if !self.has_probe {
            defaults.settings.probe = Probe::Never;
        }
        ClusterContext::new(self.namespace, defaults)
    }

    /// Sets a field of the job to a value that is too large or too odd to write as YAML.
    pub fn job_value(mut self, path: &str, new: Value) -> Self {
        set(&mut self.job, path, new);
        self
    }

    pub fn runtime_value(mut self, path: &str, new: Value) -> Self {
        set(&mut self.runtime, path, new);
        self
    }

    pub fn trainer(self, path: &str, yaml: &str) -> Self {
        self.job(&format!("spec.trainer.{path}"), yaml)
    }

    pub fn runtime(mut self, path: &str, yaml: &str) -> Self {
        set(&mut self.runtime, path, value(yaml));
        self
    }

    /// Sets a field of the runtime's trainer job.
    pub fn node(self, path: &str, yaml: &str) -> Self {
        self.runtime(&format!("{JOBS}.0.{path}"), yaml)
    }

    pub fn pod(self, path: &str, yaml: &str) -> Self {
        self.node(&format!("{POD}.{path}"), yaml)
    }

    pub fn container(self, path: &str, yaml: &str) -> Self {
        self.pod(&format!("containers.0.{path}"), yaml)
    }

    /// Appends a job whose one container has the job's name.
    pub fn extra_job(mut self, name: &str, step: Option<&str>) -> Self {
        push(&mut self.runtime["spec"]["template"]["spec"]["replicatedJobs"], replicated_job(name, step, name));
        self
    }

    /// Appends a patch of the whole JobSet template.
    pub fn patch_template(mut self, yaml: &str) -> Self {
        let patch = json!({"manager": "example.com/test", "trainingRuntimeSpec": {"template": value(yaml)}});
        push(&mut self.job["spec"]["runtimePatches"], patch);
        self
    }

    /// Appends a patch of one job's pod spec.
    pub fn patch(self, job: &str, pod_spec: &str) -> Self {
        let job = json!({"name": job, "template": {"spec": {"template": {"spec": value(pod_spec)}}}});
        self.patch_template(&json!({"spec": {"replicatedJobs": [job]}}).to_string())
    }

    pub fn objects(&self) -> (TrainJob, Runtime) {
        (serde_json::from_value(self.job.clone()).unwrap(), serde_json::from_value(self.runtime.clone()).unwrap())
    }

    pub fn plan(&self) -> Plan {
        let (job, runtime) = self.objects();
        trainyard_plan::render(&job, &runtime, &self.cluster())
    }

    pub fn owned_objects(&self) -> OwnedObjects {
        let (job, runtime) = self.objects();
        trainyard_plan::owned_objects(&job, &runtime, &self.plan().jobset.unwrap())
    }

    /// Renders, and expects no problem at all.
    #[track_caller]
    pub fn rendered(&self) -> Rendered {
        let plan = self.plan();
        assert_eq!(plan.problems, []);
        Rendered::new(&plan.jobset.unwrap())
    }

    /// Renders, and expects one problem, which does not stop the job.
    #[track_caller]
    pub fn rendered_despite(&self, severity: Severity, path: &str, words: &str) -> Rendered {
        Rendered::new(&self.with_one_problem(severity, path, words).jobset.unwrap())
    }

    /// Expects one problem, a fatal one.
    #[track_caller]
    pub fn refused(&self, path: &str, words: &str) -> Plan {
        let plan = self.with_one_problem(Severity::Fatal, path, words);
        assert_eq!(plan.jobset, None);
        plan
    }

    #[track_caller]
    fn with_one_problem(&self, severity: Severity, path: &str, words: &str) -> Plan {
        let plan = self.plan();
        assert_one(&plan.problems, severity, path, words);
        plan
    }
}

#[track_caller]
pub fn assert_one(problems: &[Problem], severity: Severity, path: &str, words: &str) {
    let [problem] = problems else { panic!("expected one problem at {path}: {problems:#?}") };
    assert_eq!((problem.severity, problem.field.path.as_str()), (severity, path), "{problem}");
    let text = format!("{}; {}", problem.message, problem.fix);
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}

/// A JobSet as it goes on the wire.
pub struct Rendered(pub Value);

impl Rendered {
    pub fn new(jobset: &JobSet) -> Self {
        Self(serde_json::to_value(jobset).unwrap())
    }

    pub fn job(&self, index: usize) -> &Value {
        &self.0["spec"]["replicatedJobs"][index]
    }

    pub fn pod(&self, job: usize) -> &Value {
        &self.job(job)["template"]["spec"]["template"]["spec"]
    }

    pub fn trainer(&self) -> &Value {
        &self.pod(0)["containers"][0]
    }

    /// What is mounted at this path of the trainer: its volume, or null.
    pub fn volume_at(&self, path: &str) -> &Value {
        let mount = self.trainer()["volumeMounts"].as_array().into_iter().flatten().find(|it| it["mountPath"] == path);
        let mut volumes = self.pod(0)["volumes"].as_array().into_iter().flatten();
        mount.and_then(|mount| volumes.find(|it| it["name"] == mount["name"])).unwrap_or(&Value::Null)
    }

    pub fn env(&self) -> Vec<String> {
        env_of(self.trainer())
    }

    #[track_caller]
    pub fn var(&self, name: &str) -> String {
        self.env().iter().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap().into()
    }
}

/// `NAME=value` lines. The pod's index shows as `<index>`, and any other source as its JSON.
pub fn env_of(container: &Value) -> Vec<String> {
    let index = json!({"fieldRef": {"fieldPath": "metadata.annotations['batch.kubernetes.io/job-completion-index']"}});
    let line = |variable: &Value| {
        let shown = match (variable.get("valueFrom"), variable["value"].as_str()) {
            (Some(source), None) if *source == index => "<index>".into(),
            (Some(source), None) => source.to_string(),
            (None, literal) => literal.unwrap_or_default().into(),
            (Some(_), Some(_)) => panic!("{variable} has two sources"),
        };
        format!("{}={shown}", variable["name"].as_str().unwrap())
    };
    // Each training container has these, and they have tests of their own.
    let is_particular =
        |it: &&Value| it["name"] != "TRAINYARD_ATTEMPT" && it["name"] != "TORCH_ELASTIC_SHUTDOWN_TIMEOUT";
    container["env"].as_array().into_iter().flatten().filter(is_particular).map(line).collect()
}
