//! Kueue charges a job for what Kubeflow Trainer would make of it. So seeded jobs go through both controllers, on
//! Trainyard's CRDs. Their job names, pod counts and resources must agree, except as docs/migration.md says.

use std::collections::BTreeMap;
use std::thread;

use serde_json::{Value, json};
use trainyard_api::quantity::Amount;
use trainyard_api::yaml::as_text;
use trainyard_e2e::{Json, Kind, Lab, older_file};

use crate::cases::{Case, seeded};

const CASES: usize = 200;
const CLIENTS: usize = 4;

impl Case {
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

/// The cases are split among a few clients, each with a namespace that is deleted as soon as it is done.
fn outcomes(lab: &Lab, cases: &[Case]) -> Vec<Outcome> {
    thread::scope(|scope| {
        let parts = cases.chunks(cases.len().div_ceil(CLIENTS));
        let clients: Vec<_> = parts.map(|part| scope.spawn(|| outcomes_in(&lab.neighbour("{}"), part))).collect();
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    })
}

fn outcomes_in(lab: &Lab, cases: &[Case]) -> Vec<Outcome> {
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
    match (ours, theirs) {
        (Outcome::Refused(why), Outcome::Stuck) if case.has_long_name && why.contains("are too many") => {
            Some("a name that is too long is admitted")
        }
        (Outcome::Refused(why), Outcome::Stuck) if why.contains("is above") => {
            Some("a request above its limit is admitted")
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
    let cases = seeded(CASES);
    let (as_read, overlooked): (Vec<_>, Vec<_>) = cases.iter().map(Case::as_it_is_read).unzip();
    let lab = Lab::alone();
    let reduced =
        as_read.iter().zip(&cases).filter(|(read, case)| read != case).map(|it| it.0.clone()).collect::<Vec<_>>();
    let ours = outcomes(&lab, &cases);
    let mut ours_of_reduced = outcomes(&lab, &reduced).into_iter();
    let _trainer = lab.hand_over_to_kubeflow_trainer();
    let theirs = outcomes(&lab, &cases);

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
    assert!(tally.len() == 8 && tally["equal"] > CASES / 2, "{tally:#?}");
}

/// MPI runtimes in shapes that work under Kubeflow Trainer, each with a job.
fn mpi_layouts() -> Vec<(Value, Value)> {
    const JOBS: &str = "spec.template.spec.replicatedJobs";
    const LABEL: &str = "{trainer.kubeflow.org/trainjob-ancestor-step: trainer}";
    let [runtime, job] = <[Value; 2]>::try_from(older_file("mpi-no-label")).unwrap();
    let with = |path: &str, yaml| runtime.clone().with(&format!("{JOBS}.{path}"), yaml);
    let unsized_job = job.clone().with("spec.trainer", "null");
    let one_node = |runtime: Value| runtime.with("spec.mlPolicy.numNodes", "1");
    let alone = |job: Value| {
        one_node(runtime.clone().with(JOBS, &json!([job]).to_string()).with("spec.template.spec.successPolicy", "null"))
    };
    let labelled_workers = with("1.template.metadata.labels", LABEL);
    let [keys_runtime, keys_job] = <[Value; 2]>::try_from(older_file("mpi-copied-keys")).unwrap();
    vec![
        (runtime.clone(), job.clone()),
        (runtime.clone().with("spec.mlPolicy.mpi.runLauncherAsNode", "true"), job.clone()),
        (keys_runtime, keys_job),
        (with("1.template.spec.parallelism", "3"), unsized_job.clone()),
        (one_node(with("1.replicas", "2")), unsized_job.clone()),
        (labelled_workers.clone(), job.clone()),
        (labelled_workers.clone(), unsized_job.clone()),
        (labelled_workers.clone().with("spec.mlPolicy.mpi.runLauncherAsNode", "true"), unsized_job.clone()),
        (one_node(labelled_workers.clone().with(&format!("{JOBS}.0.template.metadata.labels"), LABEL)), job.clone()),
        (with("1.template.spec.template.spec.hostNetwork", "true"), job.clone()),
        (with("1.template.spec.template.spec.containers.0.name", "worker"), job.clone()),
        (one_node(with("1.name", "worker")), unsized_job.clone()),
        (alone(runtime.at(&format!("{JOBS}.0")).clone()), unsized_job),
        (alone(labelled_workers.at(&format!("{JOBS}.1")).clone()), job),
    ]
}

#[test]
fn mpi_layouts_that_work_under_kubeflow_trainer_are_admitted_and_have_its_sizes() {
    let sizes = |lab: &Lab| {
        let size = |(index, (runtime, job)): (usize, (Value, Value))| {
            let name = format!("case{index}");
            lab.submit_with(&runtime.with("metadata.name", &name), job.with("metadata.name", &name));
            let jobset = lab.wait("a JobSet", || lab.find(Kind::JobSet, &name));
            jobset.items("spec.replicatedJobs").iter().map(size_of).collect::<Vec<_>>()
        };
        mpi_layouts().into_iter().enumerate().map(size).collect::<Vec<_>>()
    };
    let lab = Lab::alone();
    let ours = sizes(&lab.neighbour("{}"));
    let _trainer = lab.hand_over_to_kubeflow_trainer();
    for (index, theirs) in sizes(&lab).iter().enumerate() {
        assert_eq!(&ours[index], theirs, "case {index}");
    }
}
