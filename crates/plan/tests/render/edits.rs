//! The admission of updates to a job, and the times of its patches.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::{from_value, json};
use trainyard_plan::Problem;
use trainyard_plan::Severity::{Fatal, Policy, Warning};
use trainyard_plan::admission::{needs_review, patch_times, review_job_update};

use crate::support::{Case, PATCHED_JOB, POD, assert_one};

const PATCHES: &str = "spec.runtimePatches";
const MOVE: &str = "{nodeSelector: {a: b}, tolerations: [{key: a}], schedulingGates: [{name: example.com/a}]}";

fn suspended() -> Case {
    Case::with("torch").job("spec.suspend", "true")
}

fn edit(old: &Case, new: &Case) -> Vec<Problem> {
    let (job, runtime) = new.objects();
    assert!(needs_review(&job, &old.objects().0));
    review_job_update(&job, &old.objects().0, Some(&runtime), &new.cluster(), false)
}

fn affinity(more: &str) -> String {
    let terms = format!("[{{matchExpressions: [{{key: a, operator: Exists, {more}}}]}}]");
    format!("{{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: {terms}}}}}}}")
}

#[test]
fn a_round_trip_that_drops_empty_fields_is_no_edit() {
    let with = |more| suspended().patch("node", &format!("affinity: {}", affinity(more)));
    assert!(!needs_review(&with("").objects().0, &with("values: []").objects().0));
    assert_eq!(edit(&with("values: []"), &with("").patch("node", MOVE)), []);
    assert_eq!(edit(&suspended().patch("node", "{}"), &suspended().patch("node", "nodeSelector: {a: ''}")), []);
}

#[test]
fn suspending_labelling_and_finalizing_need_no_review() {
    let old = Case::with("torch").patch("missing", "{}").setting("shared-memory", "bad");
    for (path, yaml) in [
        ("spec.suspend", "true"),
        ("metadata.labels.team", "a"),
        ("metadata.annotations.note", "b"),
        ("metadata.finalizers", "[example.com/c]"),
        ("spec.runtimePatches.0.time", "'2030-01-01T00:00:00Z'"),
    ] {
        assert!(!needs_review(&old.clone().job(path, yaml).objects().0, &old.objects().0), "{path}");
    }
}

#[test]
fn a_job_can_be_moved_if_it_is_suspended_before_or_after_and_idle() {
    let running = Case::with("torch");
    for (old, new) in [(suspended(), suspended()), (suspended(), running.clone()), (running.clone(), suspended())] {
        let moved = new.patch("node", MOVE);
        assert_eq!(edit(&old, &moved), []);
        assert_eq!(edit(&old.patch("node", MOVE), &moved.job(PATCHES, "[]")), []);
    }
    assert_one(
        &edit(&running, &running.clone().patch("node", MOVE)),
        Policy,
        PATCHES,
        "only while the job is suspended",
    );

    let ((job, runtime), old) = (suspended().patch("node", MOVE).objects(), suspended().objects().0);
    assert_one(&review_job_update(&job, &old, Some(&runtime), &<_>::default(), true), Policy, PATCHES, "has pods");
}

#[test]
fn what_jobset_cannot_follow_can_be_neither_added_nor_removed() {
    for (field, written) in [
        ("affinity", affinity("").as_str()),
        ("serviceAccountName", "a"),
        ("schedulerName", "a"),
        ("imagePullSecrets", "[{name: a}]"),
        ("securityContext", "{fsGroup: 1}"),
        ("containers", "[{name: node, securityContext: {runAsUser: 1}}]"),
    ] {
        let patched = suspended().patch("node", &format!("{field}: {written}"));
        assert_one(&edit(&suspended(), &patched), Policy, &format!("{PATCHED_JOB}.{POD}.{field}"), "cannot change");
        assert_one(
            &edit(&patched, &suspended()),
            Policy,
            PATCHES,
            &format!("{field} of job \"node\" cannot be removed"),
        );
        assert_eq!(edit(&patched, &patched.clone().patch("node", MOVE)), []);
    }
    let labelled = |team: &str| {
        let job = json!({"name": "node", "template": {"metadata": {"labels": {"team": team}}}});
        suspended().patch_template(&json!({"spec": {"replicatedJobs": [job]}}).to_string())
    };
    let path = format!("{PATCHED_JOB}.template.metadata.labels");
    assert_one(&edit(&labelled("a"), &labelled("b")), Policy, &path, "cannot change");
}

#[test]
fn new_metadata_for_the_jobset_draws_a_warning() {
    assert_one(
        &edit(&suspended(), &suspended().patch_template("metadata: {labels: {a: b}}")),
        Warning,
        PATCHES,
        "keeps",
    );
}

#[test]
fn a_setting_that_shapes_the_pods_is_fixed_at_creation() {
    let sized = |size| suspended().setting("shared-memory", size);
    for (old, new) in [(suspended(), sized("1Gi")), (sized("1Gi"), sized("2Gi")), (sized("1Gi"), suspended())] {
        assert_one(&edit(&old, &new), Policy, "metadata.annotations[trainyard.dev/shared-memory]", "fixed");
    }
}

#[test]
fn only_what_an_edit_brings_in_is_held_against_it() {
    let old = suspended().trainer("env", "[{name: RANK, value: '0'}]");
    assert_eq!(edit(&old, &old.clone().patch("node", MOVE)), []);
    assert_one(&edit(&old, &old.clone().patch("nodes", MOVE)), Fatal, &format!("{PATCHED_JOB}.name"), "no job");
}

#[test]
fn a_job_whose_runtime_is_gone_can_be_moved_but_only_to_a_valid_place() {
    let moved = |to| {
        let (job, old) = (suspended().patch("node", to).objects().0, suspended().objects().0);
        review_job_update(&job, &old, None, &<_>::default(), false)
    };
    assert_eq!(moved(MOVE), []);
    assert_one(&moved("nodeSelector: {a: b c}"), Fatal, &format!("{PATCHED_JOB}.{POD}.nodeSelector[a]"), "label value");
}

#[test]
fn a_patch_has_the_time_of_its_last_change() {
    let time = |year: u32| from_value::<Time>(json!(format!("{year}-01-01T00:00:00Z"))).unwrap();
    let job = |pod: &str, year: Option<u32>| {
        let case = Case::plain().patch("node", pod).job_value("spec.runtimePatches.0.time", json!(year.map(time)));
        case.objects().0
    };
    let old = job("{}", Some(2001));
    for (new, old, expected) in [
        (job("{}", None), None, Some(2030)),
        (job("{}", Some(2002)), None, None),
        (job("{}", Some(2001)), Some(&old), None),
        (job("{}", None), Some(&old), Some(2001)),
        (job("{}", Some(2002)), Some(&old), Some(2001)),
        (job(MOVE, Some(2001)), Some(&old), Some(2030)),
    ] {
        assert_eq!(patch_times(&new, old, &time(2030)), Vec::from_iter(expected.map(|year| (0, time(year)))));
    }
}
