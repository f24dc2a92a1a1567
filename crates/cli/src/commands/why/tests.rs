//! The summary of each reason, from objects that `make capture` saved on the local cluster. Each file's name begins
//! with its reason.

use std::fs;

use serde_json::{Value, json};
use strum::IntoEnumIterator;
use trainyard_api::reason::{Class, Reason};

use super::objects::JobObjects;
use super::summary::Summary;
use super::text;

/// These diagnoses depend on what the operator did or chose not to do, or on the log of a pod that is gone. So the
/// objects alone do not show them.
const ONLY_THE_OPERATOR_SEES: [&str; 17] = [
    "ClusterUnavailable",
    "CollectiveTimeout-gloo",
    "CompanionRefused",
    "FeatureNotSupported",
    "GangSchedulerNotInstalled-coscheduling",
    "GangSchedulerNotInstalled-volcano",
    "InvalidSnapshot",
    "JobSetRefused",
    "NameConflict-service",
    "NamespaceTerminating",
    "NoOtherNode",
    "NoProgress-reports",
    "RankBehind",
    "RanksDisagree",
    "Shrunk",
    "SnapshotRefused",
    "Straggler",
];

fn captures() -> Vec<(String, Reason, JobObjects)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/captured")).unwrap();
    let read = |file: std::io::Result<fs::DirEntry>| {
        let path = file.unwrap().path();
        let label = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let reason = label.split('-').next().unwrap().parse().unwrap();
        (label, reason, serde_json::from_slice(&fs::read(&path).unwrap()).unwrap())
    };
    files.map(read).collect()
}

fn capture(wanted: &str) -> JobObjects {
    captures().into_iter().find(|(label, ..)| label == wanted).unwrap().2
}

/// Leaves the status as Kubeflow Trainer would have written it.
fn forget_diagnosis(objects: &mut JobObjects) {
    if let Some(status) = objects.job.get_mut("status").and_then(Value::as_object_mut) {
        status.retain(|field, _| matches!(field.as_str(), "conditions" | "jobsStatus"));
        if let Some(Value::Array(conditions)) = status.get_mut("conditions") {
            conditions.retain(|it| it["type"] != "Misconfigured" && it["type"] != "Stalled");
        }
    }
}

#[test]
fn every_reason_was_captured_and_is_told_with_its_cause_and_fix() {
    let captures = captures();
    let missing: Vec<_> = Reason::iter().filter(|reason| captures.iter().all(|(_, its, _)| its != reason)).collect();
    assert_eq!(missing, []);
    for (label, reason, objects) in captures {
        let summary = Summary::of(&objects);
        let diagnosis = summary.diagnosis.as_ref().unwrap_or_else(|| panic!("{label}"));
        assert_eq!(diagnosis.reason, reason, "{label}");
        assert!(diagnosis.message.len() < 400 && !diagnosis.hint.is_empty(), "{label}");
        let text = text::render(&summary);
        assert!(
            text.contains(&format!("\nCause\n  {reason}: "))
                && text.ends_with(&format!("\nFix\n  {}\n", diagnosis.hint)),
            "{text}"
        );
    }
}

#[test]
fn each_cause_is_found_again_from_the_objects_alone() {
    let mut wrong = Vec::new();
    for (label, reason, mut objects) in captures() {
        let stored = Summary::of(&objects).diagnosis.unwrap();
        forget_diagnosis(&mut objects);
        let found = Summary::of(&objects).diagnosis.map(|it| (it.reason, it.message, it.pods));
        let is_same = found.as_ref().is_some_and(|(its, message, pods)| {
            // The operator writes the message of an ending at the time, so only its reason can be found again.
            *its == reason && (reason.class() == Class::Ending || (message, pods) == (&stored.message, &stored.pods))
        });
        if is_same == ONLY_THE_OPERATOR_SEES.contains(&label.as_str()) {
            wrong.push((label, found, stored.message));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn objects_that_may_not_be_read_are_not_taken_for_missing_ones() {
    let mut objects = capture("PeerLost");
    forget_diagnosis(&mut objects);
    (objects.jobset, objects.read_errors) = (None, [("JobSets".into(), "forbidden".into())].into());
    let summary = Summary::of(&objects);
    assert_eq!((summary.diagnosis, summary.notes), (None, vec!["cannot read JobSets: forbidden".into()]));
}

#[test]
fn a_stored_cause_that_the_objects_no_longer_show_gets_a_note() {
    let mut objects = capture("Unschedulable");
    assert_eq!(Summary::of(&objects).notes, [""; 0]);
    objects.pods.iter_mut().for_each(|pod| pod.status.as_mut().unwrap().phase = Some("Running".into()));
    objects.jobset.as_mut().unwrap().status.as_mut().unwrap().replicated_jobs_status[0].ready = 1;
    assert!(Summary::of(&objects).notes[0].starts_with("its objects show the job as Running"));
}

#[test]
fn the_evidence_is_the_lines_up_to_the_cause_or_else_the_termination_message() {
    let mut objects = capture("MissingPythonModule-upstream");
    let last_line = |objects: &JobObjects| Summary::of(objects).evidence.pop().map(|mut it| it.lines.pop().unwrap());
    assert_eq!(last_line(&objects).unwrap(), "ModuleNotFoundError: No module named 'transformers'");

    objects = capture("MissingPythonModule");
    objects.logs.values_mut().for_each(|log| *log = "unable to retrieve container logs".into());
    assert_eq!(last_line(&objects).unwrap(), "ModuleNotFoundError: No module named 'absent'");
    objects.pods.clear();
    objects.job["status"]["keptLogs"] = json!([]);
    assert_eq!(last_line(&objects), None);
    assert!(Summary::of(&objects).notes[0].ends_with("is gone"));
}

#[test]
fn a_large_job_shows_ten_ranks_and_the_first_to_fail_is_among_them() {
    let mut objects = capture("OutOfMemory");
    for index in 1..240 {
        let mut pod = json!(objects.pods[0]);
        pod["metadata"]["name"] = format!("j-node-0-{index}-abcde").into();
        pod["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] = format!("-{index}").into();
        pod["status"] = json!({"phase": "Running"});
        objects.pods.push(serde_json::from_value(pod).unwrap());
    }
    let text = text::render(&Summary::of(&objects));
    assert!(text.contains("(failed first)\n  (230 more with -o json)") && text.lines().count() < 30, "{text}");
}

#[test]
fn ranks_are_counted_across_slices() {
    let mut objects = capture("OutOfMemory");
    let template = &mut objects.jobset.as_mut().unwrap().spec.replicated_jobs[0].template.spec;
    (template.parallelism, template.completions) = (Some(4), Some(4));
    let mut pod = json!(objects.pods[0]);
    pod["metadata"]["labels"]["jobset.sigs.k8s.io/job-index"] = "2".into();
    pod["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] = "1".into();
    objects.pods = vec![serde_json::from_value(pod).unwrap()];
    assert_eq!(Summary::of(&objects).ranks[0].rank, 9);
}

#[test]
fn the_end_comes_last_however_late_an_event_was_written() {
    let mut objects = capture("OutOfMemory");
    let late = json!({
        "metadata": {}, "involvedObject": {"uid": objects.job["metadata"]["uid"]},
        "reason": "Restarting", "message": "", "firstTimestamp": "2099-01-01T00:00:00Z",
    });
    objects.events.push(serde_json::from_value(late).unwrap());
    let timeline = Summary::of(&objects).timeline;
    assert!(timeline.is_sorted_by_key(|entry| entry.time.0));
    assert_eq!(timeline.last().unwrap().reason, "Failed");
}
