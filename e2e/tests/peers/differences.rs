//! Kueue charges a job for what Kubeflow Trainer would make of it. So seeded jobs go through both controllers, and
//! their job names, pod counts and resources must agree, except as docs/compatibility.md says.

use std::collections::BTreeMap;

use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use trainyard_api::API_VERSION;
use trainyard_api::quantity::Amount;
use trainyard_api::settings::as_text;
use trainyard_e2e::{Json, Kind, Lab, parse, patches};

const CASES: usize = 200;
const STEP: &str = "trainer.kubeflow.org/trainjob-ancestor-step";

#[derive(Clone, Debug, PartialEq)]
struct Case {
    runtime: Runtime,
    has_long_name: bool,
    nodes: Option<i32>,
    resources: Option<Value>,
    patched_resources: Option<Value>,
    sets_dataset: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Runtime {
    /// An empty name is an `mlPolicy` with no framework.
    policy: Option<&'static str>,
    nodes: Option<i32>,
    parallelism: Option<i32>,
    resources: Option<Value>,
    has_claim: bool,
    initializers: Vec<&'static str>,
    initializers_have_volume: bool,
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
    fn object(&self, name: &str) -> Value {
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
    fn job(&self, runtime: &str) -> Value {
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

    /// What is left of the job once Kubeflow Trainer v2.3 has overlooked parts of it, and what those are.
    fn as_it_is_read(&self) -> (Self, Vec<&'static str>) {
        let (mut read, mut overlooked) = (self.clone(), Vec::new());
        if read.patched_resources.take().is_some() {
            overlooked.push("a patch's resources, which came with v2.4");
        }
        if read.resources.take_if(|_| self.runtime.policy.is_none()).is_some() {
            overlooked.push("resourcesPerNode on a runtime with no mlPolicy");
        }
        if read.resources.is_some() && std::mem::take(&mut read.runtime.has_claim) {
            overlooked.push("the runtime's claims beside resourcesPerNode");
        }
        (read, overlooked)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Refused(String),
    /// Admitted, but with no JobSet, or with one whose Jobs the API server refuses.
    Stuck,
    /// For each job: its name, replicas, parallelism, completions, and the resources of its containers.
    Made(Vec<Value>),
}

fn size_of(job: &Value) -> Value {
    let amounts = |section: &Value| {
        let amount = |quantity| format!("{:?}", as_text(quantity).parse::<Amount>().unwrap());
        section.as_object().into_iter().flatten().map(|(name, it)| (name.clone(), amount(it))).collect::<Value>()
    };
    let resources = |container: &Value| {
        let all = &container["resources"];
        json!([container["name"], amounts(&all["requests"]), amounts(&all["limits"]), all["claims"]])
    };
    let spec = job.at("template.spec");
    let containers = spec.items("template.spec.initContainers").iter().chain(spec.items("template.spec.containers"));
    json!([
        job["name"],
        job["replicas"],
        spec["parallelism"],
        spec["completions"],
        containers.map(resources).collect::<Value>()
    ])
}

fn outcomes(lab: &Lab, cases: &[Case]) -> Vec<Outcome> {
    let submit = |(index, case): (usize, &Case)| {
        let name = format!("case{index}");
        lab.try_submit_with(&case.runtime.object(&name), case.job(&name))
    };
    let submitted = cases.iter().enumerate().map(submit).collect::<Vec<_>>();
    let outcome = |job: &Value| {
        let name = job.text("metadata.name");
        let is_failure = |it: &Value| it["type"] == "Warning" && it.text("involvedObject.name") == name;
        let Some(jobset) = lab.find(Kind::JobSet, name) else {
            return lab.list(Kind::Event, "").iter().any(is_failure).then_some(Outcome::Stuck);
        };
        let jobs = jobset.items("spec.replicatedJobs");
        let is_valid = |job: &Value| {
            let spec = job.at("template.spec");
            let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "probe"}, "spec": spec});
            lab.try_create(&job, true).is_ok()
        };
        Some(if jobs.iter().all(is_valid) { Outcome::Made(jobs.iter().map(size_of).collect()) } else { Outcome::Stuck })
    };
    let wait =
        |job: Result<Value, String>| job.map_or_else(Outcome::Refused, |it| lab.wait("a JobSet", || outcome(&it)));
    submitted.into_iter().map(wait).collect()
}

/// The reason for which the two may differ on a job that both read alike.
fn known_difference(case: &Case, ours: &Outcome, theirs: &Outcome) -> Option<&'static str> {
    let has_no_pods = |jobs: &[Value]| jobs.iter().any(|job| job[0] == "node" && job[2] == 0);
    match (ours, theirs) {
        (Outcome::Refused(why), Outcome::Stuck) if case.has_long_name && why.contains("are too many") => {
            Some("a name that is too long is admitted")
        }
        (Outcome::Refused(why), Outcome::Stuck) if why.contains("is above") => {
            Some("a request above its limit is admitted")
        }
        (Outcome::Refused(why), Outcome::Made(jobs)) if why.contains("numNodes") && has_no_pods(jobs) => {
            Some("no nodes at all are admitted")
        }
        (Outcome::Made(_), Outcome::Refused(why))
            if !case.runtime.initializers_have_volume && why.contains("volume") =>
        {
            Some("an initializer must have a volume of a fixed name")
        }
        _ => None,
    }
}

#[test]
fn job_names_pod_counts_and_resources_differ_from_kubeflow_trainers_only_for_a_known_reason() {
    let mut seeded = TestRunner::deterministic();
    let cases = (0..CASES).map(|_| cases().new_tree(&mut seeded).unwrap().current()).collect::<Vec<_>>();
    let (as_read, overlooked): (Vec<_>, Vec<_>) = cases.iter().map(Case::as_it_is_read).unzip();
    let lab = Lab::alone();
    let ours = outcomes(&lab, &cases);
    let reduced =
        as_read.iter().zip(&cases).filter(|(read, case)| read != case).map(|it| it.0.clone()).collect::<Vec<_>>();
    let mut ours_of_reduced = outcomes(&lab.neighbour("{}"), &reduced).into_iter();
    let _trainer = lab.install_kubeflow_trainer();
    let theirs = outcomes(&lab.neighbour("{}"), &cases);

    let mut tally = BTreeMap::<_, usize>::new();
    for (index, (case, theirs)) in as_read.iter().zip(&theirs).enumerate() {
        let expected = if overlooked[index].is_empty() { ours[index].clone() } else { ours_of_reduced.next().unwrap() };
        let reasons = match (&expected, theirs) {
            (Outcome::Refused(_), Outcome::Refused(_)) => vec!["both refuse"],
            (_, Outcome::Made(_)) if ours[index] == *theirs => vec!["equal"],
            (_, Outcome::Made(_)) if expected == *theirs => overlooked[index].clone(),
            _ => Vec::from_iter(known_difference(case, &expected, theirs)),
        };
        assert!(!reasons.is_empty(), "case {index}: {case:?}\n  ours: {expected:?}\ntheirs: {theirs:?}");
        for reason in reasons {
            *tally.entry(reason).or_default() += 1;
        }
    }
    println!("{tally:#?}");
    // Each reason is met, so none is an excuse that has outlived its cause.
    assert!(tally.len() == 9 && tally["equal"] > CASES / 2, "{tally:#?}");
}
