//! Generated pairs of a runtime and a job, with all that bears on a job's size.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use trainyard_api::API_VERSION;
use trainyard_e2e::{Json, parse, patches};

const STEP: &str = "trainer.kubeflow.org/trainjob-ancestor-step";

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub runtime: Runtime,
    pub has_long_name: bool,
    nodes: Option<i32>,
    pub resources: Option<Value>,
    pub patched_resources: Option<Value>,
    sets_dataset: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Runtime {
    /// An empty name is an `mlPolicy` with no framework.
    pub policy: Option<&'static str>,
    nodes: Option<i32>,
    parallelism: Option<i32>,
    resources: Option<Value>,
    pub has_claim: bool,
    initializers: Vec<&'static str>,
    pub initializers_have_volume: bool,
    /// The replicas and the parallelism of a job that is no step.
    helper: Option<(i32, Option<i32>)>,
}

fn resources() -> impl Strategy<Value = Value> {
    let some = |cpus: &[&'static str], sizes: &[&'static str]| {
        (option::of(select(cpus.to_vec())), option::of(select(sizes.to_vec()))).prop_map(|(cpu, memory)| {
            [("cpu", cpu), ("memory", memory)].into_iter().filter_map(|(name, it)| Some((name, it?))).collect::<Value>()
        })
    };
    let device = option::weighted(0.4, (select(vec!["nvidia.com/gpu", "nvidia.com/mig-1g.5gb"]), 1..9));
    let requests = some(&["250m", "0.5", "1", "3"], &["512Mi", "1G", "1024Mi"]);
    (requests, some(&["2", "4000m", "8"], &["2Gi", "1.5Gi"]), device).prop_map(|(requests, mut limits, device)| {
        limits.as_object_mut().unwrap().extend(device.map(|(name, count)| (name.into(), json!(count))));
        json!({"requests": requests, "limits": limits})
    })
}

prop_compose! {
    fn runtimes()(
        policy in option::weighted(0.85, select(vec!["", "torch", "jax", "xgboost"])),
        nodes in option::of(1..5),
        parallelism in option::weighted(0.3, 1..4),
        resources in option::of(resources()),
        has_claim in prop::bool::weighted(0.1),
        initializers in subsequence(vec!["dataset-initializer", "model-initializer"], 0..=2),
        initializers_have_volume in prop::bool::weighted(0.8),
        helper in option::weighted(0.3, (1..4, option::of(1..4))),
    ) -> Runtime {
        Runtime { policy, nodes, parallelism, resources, has_claim, initializers, initializers_have_volume, helper }
    }
}

prop_compose! {
    fn cases()(
        runtime in runtimes(),
        has_long_name in prop::bool::weighted(0.04),
        nodes in option::of(prop_oneof![1 => Just(0), 12 => 1..200]),
        resources in option::of(resources()),
        patched_resources in option::weighted(0.08, resources()),
        sets_dataset in prop::bool::weighted(0.2),
    ) -> Case {
        Case { runtime, has_long_name, nodes, resources, patched_resources, sets_dataset }
    }
}

fn replicated_job(name: &str, step: Option<&str>) -> Value {
    let labels = Value::from_iter(step.map(|step| (STEP, step)));
    let container = json!({"name": name, "image": "base", "resources": {"requests": {"cpu": "100m"}}});
    let pod = json!({"spec": {"containers": [container]}});
    json!({"name": name, "template": {"metadata": {"labels": labels}, "spec": {"template": pod}}})
}

impl Runtime {
    pub fn object(&self, name: &str) -> Value {
        const POD: &str = "template.spec.template.spec";
        let mut jobs = self.initializers.iter().map(|name| replicated_job(name, Some(name))).collect::<Vec<_>>();
        for job in jobs.iter_mut().filter(|_| self.initializers_have_volume) {
            *job = job
                .take()
                .with(&format!("{POD}.volumes"), "[{name: initializer, emptyDir: {}}]")
                .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: initializer, mountPath: /workspace}]");
        }
        let mut trainer = replicated_job("node", Some("trainer"))
            .with("template.spec.parallelism", &json!(self.parallelism).to_string())
            .with(&format!("{POD}.containers.0.resources"), &json!(self.resources).to_string());
        if self.has_claim {
            trainer = trainer
                .with(&format!("{POD}.resourceClaims"), "[{name: gpu, resourceClaimTemplateName: gpu}]")
                .with(&format!("{POD}.containers.0.resources.claims"), "[{name: gpu}]");
        }
        jobs.push(trainer);
        jobs.extend(self.helper.map(|(replicas, parallelism)| {
            let helper = replicated_job("helper", None).with("replicas", &replicas.to_string());
            helper.with("template.spec.parallelism", &json!(parallelism).to_string())
        }));
        let policy = self.policy.map(|framework| match framework {
            "" => json!({"numNodes": self.nodes}),
            _ => json!({"numNodes": self.nodes, framework: {}}),
        });
        let spec = json!({"mlPolicy": policy, "template": {"spec": {"replicatedJobs": jobs}}});
        json!({"apiVersion": API_VERSION, "kind": "TrainingRuntime", "metadata": {"name": name}, "spec": spec})
    }
}

impl Case {
    pub fn job(&self, runtime: &str) -> Value {
        let name = if self.has_long_name { format!("{runtime:x<55}") } else { runtime.into() };
        let trainer = (self.nodes.is_some() || self.resources.is_some())
            .then(|| json!({"numNodes": self.nodes, "resourcesPerNode": self.resources}));
        let patch = |resources| patches(&json!({"containers": [{"name": "node", "resources": resources}]}).to_string());
        let spec = json!({
            "suspend": true, "runtimeRef": {"kind": "TrainingRuntime", "name": runtime}, "trainer": trainer,
            "runtimePatches": self.patched_resources.as_ref().map(|it| parse(&patch(it))),
            "initializer": self.sets_dataset.then(|| json!({"dataset": {"storageUri": "s3://data"}})),
        });
        json!({"apiVersion": API_VERSION, "kind": "TrainJob", "metadata": {"name": name}, "spec": spec})
    }
}

/// The same ones each time.
pub fn seeded(count: usize) -> Vec<Case> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| cases().new_tree(&mut runner).unwrap().current()).collect()
}
