//! What Kueue does to a job, and what it cannot count.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use trainyard_plan::Problem;
use trainyard_plan::Severity::Warning;
use trainyard_plan::admission::{review_job, stored_spellings};

use crate::support::{Case, PATCHED_JOB, POD, assert_one, value};

const RESOURCES: &str = "spec.trainer.resourcesPerNode";
const PATCHED_POD: &str =
    "/spec/runtimePatches/0/trainingRuntimeSpec/template/spec/replicatedJobs/0/template/spec/template/spec";

fn queued(case: Case) -> Vec<Problem> {
    let case = case.job("metadata.labels", "kueue.x-k8s.io/queue-name: team");
    let (job, runtime) = case.objects();
    review_job(&job, Some(&runtime), &case.cluster())
}

#[test]
fn a_queued_job_is_warned_of_what_would_escape_its_quota() {
    let gpus = Case::with("torch").container("resources.limits", "nvidia.com/gpu: 2");
    let cpu_only = gpus.clone().trainer("resourcesPerNode.requests", "cpu: 1");
    assert_one(&queued(cpu_only.clone()), Warning, RESOURCES, "nvidia.com/gpu");
    assert_one(&queued(Case::plain().trainer("resourcesPerNode.requests", "cpu: 1")), Warning, RESOURCES, "mlPolicy");
    let patched = Case::with("torch").patch("node", "containers: [{name: node, resources: {requests: {cpu: 1}}}]");
    assert_one(&queued(patched), Warning, &format!("{PATCHED_JOB}.{POD}.containers[0].resources"), "Kueue");

    assert_eq!(queued(gpus), []);
    assert_eq!(queued(cpu_only.clone().trainer("resourcesPerNode.limits", "nvidia.com/gpu: 1")), []);
    let (job, runtime) = cpu_only.objects();
    assert_eq!(review_job(&job, Some(&runtime), &cpu_only.cluster()), []);
}

#[test]
fn a_queued_job_is_warned_where_kueue_would_miscount_or_lose_a_part_of_it() {
    let claims = "[{name: gpu, resourceClaimTemplateName: gpu}]";
    let one_cpu = |case: Case| case.trainer("resourcesPerNode.requests", "cpu: 1");
    let as_node = Case::mpi().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true");
    for (case, path, words) in [
        (as_node.clone(), "spec.trainer.numNodes", "quota for a worker"),
        (one_cpu(Case::mpi()), RESOURCES, "for the launcher"),
        (Case::mpi().runtime("spec.mlPolicy.numNodes", "2"), "spec.trainer.numNodes", "as launchers"),
        (Case::plain().node("replicas", "2"), "spec.runtimeRef", "several replicas"),
        (
            Case::plain().with_device_claims().trainer("resourceClaimsPerNode", claims),
            "spec.trainer.resourceClaimsPerNode",
            "cannot start",
        ),
    ] {
        assert_one(&queued(case), Warning, path, words);
    }
    assert_eq!(queued(one_cpu(as_node.trainer("numNodes", "2"))), []);
}

#[test]
fn a_torchtune_command_that_kueue_has_completed_is_put_back_but_no_other_edit() {
    let job = |trainer: &str, manager| with_pod(&value(trainer), &json!({}), manager);
    for (written, manager, is_undone) in [
        ("{command: [tune, run, a, --config, b]}", "kueue.x-k8s.io/manager", true),
        ("{command: [tune, run, a, --config, b], numNodes: 2}", "kueue.x-k8s.io/manager", false),
        ("{command: [tune, run, a]}", "kueue.x-k8s.io/manager", false),
        ("{command: [tune, run, a, --config, b]}", "example.com/b", false),
    ] {
        let old = job("command: [tune, run]", manager);
        assert_eq!(with_stored_spellings(job(written, manager), &old) == old, is_undone, "{written}");
    }
}

/// A field of the trainer or of a patch's pod: as a user writes it, as Go writes it back, and with another meaning.
const SPELLINGS: [(&str, [&str; 3]); 7] = [
    ("env", ["[{name: A, value: ''}]", "[{name: A}]", "[{name: A, value: ' '}]"]),
    ("resourcesPerNode", ["limits: {memory: 1024Mi, cpu: 2}", "limits: {memory: 1Gi, cpu: '2'}", "limits: {cpu: 2}"]),
    ("args", ["[a, '']", "[a, '']", "[a]"]),
    ("volumes", ["[{emptyDir: {sizeLimit: '0.5'}}]", "[{emptyDir: {sizeLimit: 500m}}]", "[{emptyDir: {}}]"]),
    (
        "containers",
        ["[{volumeMounts: [{readOnly: false}]}]", "[{volumeMounts: [{}]}]", "[{volumeMounts: [{readOnly: true}]}]"],
    ),
    (
        "initContainers",
        [
            "[{env: [{valueFrom: {resourceFieldRef: {resource: a}}}]}]",
            "[{env: [{valueFrom: {resourceFieldRef: {resource: a, divisor: '0'}}}]}]",
            "[{env: [{valueFrom: {resourceFieldRef: {resource: a, divisor: 1m}}}]}]",
        ],
    ),
    ("securityContext", ["{runAsNonRoot: false, sysctls: []}", "{runAsNonRoot: false}", "{sysctls: []}"]),
];

fn with_pod(trainer: &Value, pod: &Value, manager: &str) -> Value {
    let jobs = json!([{"name": "node", "template": {"spec": {"template": {"spec": pod}}}}]);
    let patch =
        json!({"manager": "example.com/a", "trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": jobs}}}});
    json!({"spec": {"trainer": trainer, "runtimePatches": [patch, {"manager": manager}]}})
}

fn spelt(fields: &[(usize, usize)]) -> Value {
    let (mut trainer, mut pod) = (json!({}), json!({}));
    for &(field, spelling) in fields {
        let (name, spellings) = SPELLINGS[field];
        let place = if field < 3 { &mut trainer } else { &mut pod };
        place[name] = value(spellings[spelling]);
    }
    with_pod(&trainer, &pod, "kueue.x-k8s.io/manager")
}

fn with_stored_spellings(mut job: Value, old: &Value) -> Value {
    for (pointer, stored) in stored_spellings(&job, old) {
        let (parent, field) = pointer.rsplit_once('/').unwrap();
        job.pointer_mut(parent).unwrap()[field] = stored;
    }
    job
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_respelling_is_undone_and_a_real_edit_is_left_to_be_refused(
        fields in subsequence((0..SPELLINGS.len()).collect::<Vec<_>>(), 1..=SPELLINGS.len()),
        edited in any::<prop::sample::Index>(),
    ) {
        let all = |spelling| fields.iter().map(|field| (*field, spelling)).collect::<Vec<_>>();
        let (old, mut written_back) = (spelt(&all(0)), all(1));
        prop_assert_eq!(&with_stored_spellings(spelt(&written_back), &old), &old);
        edited.get_mut(&mut written_back).1 = 2;
        prop_assert_ne!(with_stored_spellings(spelt(&written_back), &old), old);
    }
}

#[test]
fn adding_an_empty_initializer_is_a_real_edit() {
    let with = |initializer: &str| json!({"spec": {"initializer": value(initializer)}});
    assert_eq!(stored_spellings(&with("{model: {}, dataset: {}}"), &with("model: {}")), []);
}

#[test]
fn a_scheduler_that_kueue_has_lost_is_put_back_but_not_one_that_a_user_takes_out() {
    for (manager, kept) in [("kueue.x-k8s.io/manager", json!("mine")), ("example.com/b", Value::Null)] {
        let old = with_pod(&json!({}), &json!({"schedulerName": "mine"}), manager);
        let job = with_stored_spellings(with_pod(&json!({}), &json!({}), manager), &old);
        assert_eq!(job.pointer(PATCHED_POD).unwrap()["schedulerName"], kept);
    }
}
