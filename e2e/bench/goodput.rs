//! One real PyTorch job: undisturbed, and then through one schedule of faults under each operator.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, Resuming, training_job, with_setting};

use crate::recovery::now;
use crate::samples::Figures;

/// Each kind of fault, its words in the report, and how often it comes.
pub const KINDS: [(&str, &str, usize); 4] = [
    ("crash", "A rank is killed", 3),
    ("eviction", "A pod is evicted", 2),
    ("hang", "A rank hangs", 2),
    ("node", "A node goes bad", 1),
];
/// The names with which the figures of the two disturbed runs begin.
pub const SIDES: [&str; 2] = ["trainyard", "trainer"];
/// The parts of a recovery, and their words in the report.
pub const PARTS: [(&str, &str); 3] = [
    ("restart", "From the fault until the script starts for good"),
    ("script", "The script's own start"),
    ("repeat", "Steps that are done again"),
];
const SEED: u64 = 1;
const RANKS: usize = 2;
/// Each fault has a stretch of this many steps to itself, and comes in its middle.
const STRETCH: usize = 200;
const TIMEOUT_SECONDS: u32 = 10;
const GRACE_SECONDS: u32 = 3;
/// The bad node is cordoned after this long, as by a quick admin. A job that keeps going back to it would never end.
const CORDON_SECONDS: f64 = 180.0;
/// Each pod has a node of its own. A scheduler prefers the nodes that have a job's large image, but here all have it. So
/// a preference stands in for that, or chance and the operator's own pod would decide where the pods go.
const AFFINITY: &str = "
podAntiAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {jobset.sigs.k8s.io/jobset-name: j}}}
nodeAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - {weight: 1, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [node0]}]}}";

/// The node goes bad last. Otherwise a job that returns to it would add to the cost of the faults after it.
fn schedule() -> Vec<Value> {
    let mut dice = fastrand::Rng::with_seed(SEED);
    let mut kinds: Vec<_> = KINDS.iter().flat_map(|(kind, _, count)| [*kind].repeat(*count)).collect();
    let last = kinds.len() - 1;
    dice.shuffle(&mut kinds[..last]);
    let fault = |(index, kind)| json!({"kind": kind, "step": index * STRETCH + dice.usize(STRETCH / 3..2 * STRETCH / 3), "rank": dice.usize(..RANKS)});
    kinds.into_iter().enumerate().map(fault).collect()
}

/// What one run's journal shows.
struct Run {
    /// When each step was first done.
    steps: BTreeMap<usize, f64>,
    /// Each event of any rank, in the order of their times.
    events: Vec<Value>,
    weights: Value,
}

fn time(entry: &Value) -> f64 {
    entry["time"].as_f64().unwrap()
}

impl Run {
    fn of(lab: &Lab, (runtime, job): (Value, Resuming), faults: &[Value]) -> Self {
        let runtime = runtime
            .with("spec.template.spec.failurePolicy.maxRestarts", "100")
            .with(&format!("{POD}.terminationGracePeriodSeconds"), &GRACE_SECONDS.to_string())
            .with(&format!("{POD}.affinity"), AFFINITY);
        let steps = schedule().len() * STRETCH;
        let variables = json!([
            {"name": "STEPS", "value": steps.to_string()},
            {"name": "FAULTS", "value": json!(faults).to_string()},
            {"name": "TIMEOUT_SECONDS", "value": TIMEOUT_SECONDS.to_string()},
            {"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}},
        ]);
        let trainjob = training_job(RANKS, &["torchrun", "--nproc-per-node=1", "/scripts/goodput.py"]);
        let trainjob = with_setting(trainjob, "max-restarts", "100");
        lab.submit_with(&runtime, trainjob.with("spec.trainer.env", &variables.to_string()));
        for (index, fault) in faults.iter().enumerate() {
            let entry = lab.wait("the next fault", || job.entries("fault").get(index).cloned());
            if fault["kind"] == "eviction" {
                lab.evict(job.pod_of(&entry).text("metadata.name"));
            }
        }
        let went_bad = job.entries("fault").pop();
        let is_done = || !job.entries("weights").is_empty();
        // Each step or start renews the patience.
        let mut seen = 0;
        while !is_done() {
            let count = || job.entries("start").len() + job.entries("step").len();
            seen = lab.wait("the job to get on", || {
                let is_due = |fault: &&Value| now() > time(fault) + CORDON_SECONDS;
                if let Some(fault) = went_bad.as_ref().filter(is_due) {
                    lab.set(Kind::Node, fault.text("node"), "spec.unschedulable", "true");
                }
                Some(count()).filter(|count| *count > seen + 5 || is_done())
            });
        }
        lab.wait_for(Kind::JobSet, "j", "status.terminalState", "Completed");

        let mut events = ["start", "ready", "step", "fault"].map(|event| job.entries(event)).concat();
        events.sort_by(|a, b| time(a).total_cmp(&time(b)));
        let step = |entry: &Value| (entry["step"].as_u64().unwrap().try_into().unwrap(), time(entry));
        Self {
            steps: job.entries("step").iter().rev().map(step).collect(),
            events,
            weights: job.entries("weights")[0]["hash"].clone(),
        }
    }

    /// The times of the first and the last step of a stretch.
    fn stretch(&self, index: usize) -> (f64, f64) {
        (self.steps[&(index * STRETCH).max(1)], self.steps[&((index + 1) * STRETCH)])
    }

    fn seconds(&self) -> f64 {
        self.steps.values().next_back().unwrap() - self.steps[&1]
    }

    /// The seconds of each of `PARTS`, for the fault in a stretch.
    fn parts(&self, index: usize) -> [f64; 3] {
        let (begin, end) = self.stretch(index);
        let within = || self.events.iter().filter(|entry| (begin..=end).contains(&time(entry)));
        let last = |event: &str| within().rfind(|entry| entry["event"] == event).map_or(f64::NAN, time);
        let first_new_step = self.steps.values().find(|time| **time > last("ready")).unwrap();
        [last("start") - last("fault"), last("ready") - last("start"), first_new_step - last("ready")]
    }
}

pub fn measure(lab: &Lab) -> Figures {
    let labs = [(); 3].map(|()| lab.neighbour("{}"));
    // The runtimes are copied while Trainyard's are installed, so that both operators get the same.
    let [calm, ours, theirs] = labs.each_ref().map(|lab| lab.prepare_resuming("torch"));
    let faults = schedule();
    let (calm, ours) = (Run::of(&labs[0], calm, &[]), Run::of(&labs[1], ours, &faults));
    assert_eq!(ours.weights, calm.weights);
    eprintln!("{}", labs[1].why(&["j", "-n", &labs[1].namespace]).unwrap());
    let _trainer = lab.install_kubeflow_trainer();
    let theirs = Run::of(&labs[2], theirs, &faults);

    let mut figures = Figures::from([("undisturbed_s".into(), calm.seconds())]);
    for (side, run) in SIDES.into_iter().zip([ours, theirs]) {
        let mut add = |name: String, value| *figures.entry(format!("{side}_{name}")).or_default() += value;
        add("all_s".into(), run.seconds() - calm.seconds());
        add("speed_percent".into(), 100.0 * calm.seconds() / run.seconds());
        add(
            "restarts".into(),
            (run.events.iter().filter(|it| it["event"] == "start" && it["rank"] == 0).count() - 1) as f64,
        );
        add("same_weights".into(), f64::from(run.weights == calm.weights));
        for (index, fault) in faults.iter().enumerate() {
            let (kind, _, count) = KINDS.into_iter().find(|(kind, ..)| fault["kind"] == *kind).unwrap();
            let [own, undisturbed] = [&run, &calm].map(|run| run.stretch(index)).map(|(begin, end)| end - begin);
            add(format!("{kind}_s"), (own - undisturbed) / count as f64);
            add("but_node_s".into(), if kind == "node" { 0.0 } else { own - undisturbed });
            for ((part, _), seconds) in PARTS.into_iter().zip(run.parts(index)) {
                add(format!("{kind}_{part}_s"), seconds / count as f64);
            }
        }
    }
    figures
}
