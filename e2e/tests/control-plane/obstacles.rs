//! A job that was stored and cannot start says why, and starts by itself once that is mended.

use trainyard_api::API_VERSION;
use trainyard_e2e::{Json, Kind, Lab, Refusal, conditions, parse};

use crate::{POD, TRAINER, assert_contains, job, lab, patches};

/// Waits until the job is held up for this reason, and returns the message.
fn held_up(lab: &Lab, name: &str, reason: &str) -> String {
    let job = lab.wait_for_reason(name, reason);
    assert_eq!(conditions(&job), [format!("Misconfigured=True/{reason}")]);
    assert_eq!(job.text("status.state"), "Misconfigured");
    assert_ne!(job.text("status.diagnosis.hint"), "");
    assert_eq!(lab.find(Kind::JobSet, name), None);
    let event = lab.wait_for_event(name, reason);
    assert!(event["type"] == "Warning" && event["firstTimestamp"].is_string());
    lab.capture(name, reason);
    job.text("status.diagnosis.message").into()
}

fn assert_starts(lab: &Lab) {
    lab.wait_for_pending_pods("j", 2);
    let job = lab.wait_for_state("j", "Pending");
    assert_eq!(conditions(&job), [""; 0]);
    // No scheduler answers for these pods.
    assert!(["", "SchedulerNotResponding"].contains(&job.text("status.diagnosis.reason")), "{job}");
}

#[test]
fn a_job_waits_for_its_runtime_of_either_kind() {
    for kind in ["TrainingRuntime", "ClusterTrainingRuntime"] {
        let lab = lab();
        let _unguarded = lab.unguarded();
        let name = &lab.namespace;
        lab.create(&job().with("spec.runtimeRef", &format!("{{kind: {kind}, name: {name}}}")));
        assert_contains(&held_up(&lab, "j", "RuntimeNotFound"), name);
        lab.create(&lab.copy_of_runtime("torch").with("kind", kind).with("metadata.name", name));
        assert_starts(&lab);
    }
}

#[test]
fn a_runtime_that_does_not_render_is_not_copied_and_can_be_mended() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    let sound = lab.copy_of_runtime("torch");
    lab.submit_with(&sound.clone().with(&format!("{TRAINER}.metadata"), "{}"), job());
    assert_contains(&held_up(&lab, "j", "InvalidRuntime"), "no job is the trainer");
    assert_eq!(lab.find(Kind::ConfigMap, "j-runtime-snapshot"), None);
    lab.set(Kind::TrainingRuntime, "own", "spec", &sound["spec"].to_string());
    assert_starts(&lab);
}

#[test]
fn a_field_that_the_installed_jobset_lacks_is_named_and_a_mended_runtime_replaces_the_snapshot() {
    let lab = lab();
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.activeDeadlineSeconds", "600"), job());
    assert_contains(&held_up(&lab, "j", "JobSetRefused"), "spec.activeDeadlineSeconds");
    lab.set(Kind::TrainingRuntime, "own", "spec.template.spec.activeDeadlineSeconds", "null");
    assert_starts(&lab);
    assert!(!lab.get(Kind::ConfigMap, "j-runtime-snapshot").text("data.runtime").contains("activeDeadlineSeconds"));
}

#[test]
fn the_longest_name_that_jobset_takes_starts_and_a_longer_one_is_explained() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    let (fits, too_long) = ("n".repeat(48), "n".repeat(49));
    for name in [&fits, &too_long] {
        lab.create(&job().with("metadata.name", name));
    }
    lab.wait_for_pending_pods(&fits, 2);
    assert_contains(&held_up(&lab, &too_long, "InvalidTrainJob"), "metadata.name");
}

#[test]
fn a_feature_that_is_not_built_is_named() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.mlPolicy", "{flux: {}}"), job());
    assert_contains(&held_up(&lab, "j", "FeatureNotSupported"), "flux");
}

#[test]
fn a_refusal_by_the_cluster_is_quoted_and_retried() {
    for (resource, reason) in [("jobsets", "JobSetRefused"), ("configmaps", "SnapshotRefused")] {
        let lab = lab();
        let refusal = lab.refuse("CREATE", resource);
        lab.create(&job());
        assert_contains(&held_up(&lab, "j", reason), Refusal::MESSAGE);
        drop(refusal);
        assert_starts(&lab);
    }
}

#[test]
fn a_job_or_service_that_jobset_cannot_create_is_named_until_it_can() {
    for resource in ["jobs", "services"] {
        let lab = lab();
        let refusal = lab.refuse("CREATE", resource);
        lab.create(&job());
        let refused = lab.diagnosed("JobRefused");
        assert_eq!(conditions(&refused), ["Misconfigured=True/JobRefused"]);
        assert_contains(refused.text("status.diagnosis.message"), Refusal::MESSAGE);
        drop(refusal);
        assert_starts(&lab);
    }
}

#[test]
fn a_damaged_snapshot_is_named_and_is_taken_again_once_deleted() {
    let lab = lab();
    lab.create(&job().with("spec.suspend", "true"));
    lab.wait_for_state("j", "Suspended");
    lab.set(Kind::ConfigMap, "j-runtime-snapshot", "data.runtime", "'['");
    assert_contains(lab.diagnosed("InvalidSnapshot").text("status.diagnosis.message"), "j-runtime-snapshot");
    lab.delete(Kind::ConfigMap, "j-runtime-snapshot");
    lab.wait_for_state("j", "Suspended");
}

#[test]
fn objects_that_do_not_parse_stop_no_other_job_even_at_start_up() {
    let lab = Lab::alone();
    // The schema bounds neither a port nor a year as tightly as the types do.
    let probe = format!("{POD}.containers.0.readinessProbe");
    let late =
        job().with("spec.runtimePatches", &patches("{}")).with("spec.runtimePatches.0.time", "'9999-12-31T23:59:59Z'");
    let _unguarded = lab.unguarded();
    lab.create(&late.with("metadata.name", "late"));
    {
        let _stopped = lab.stop("operator");
        lab.create(&job().with("metadata.name", "empty").with("spec", "null"));
        lab.create(&lab.copy_of_runtime("torch").with(&probe, "{tcpSocket: {port: 99999999999}}"));
        lab.create(&job());
        let (time, event) = ("9999-12-31T23:59:59Z", parse("{apiVersion: v1, kind: Event, type: Warning}"));
        let event = event.with("metadata.name", "j.late").with("involvedObject.namespace", &lab.namespace);
        assert_eq!(lab.create(&event.with("firstTimestamp", time))["firstTimestamp"], time);
        let applied = format!(
            "[{{manager: m, operation: Apply, apiVersion: {API_VERSION}, fieldsType: FieldsV1, \
            fieldsV1: {{'f:spec': {{}}}}, time: '{time}'}}]"
        );
        assert_contains(&lab.set(Kind::TrainJob, "j", "metadata.managedFields", &applied).to_string(), time);
    }
    assert_starts(&lab);
    assert_contains(&held_up(&lab, "empty", "Unreadable"), "spec");
    assert_contains(&held_up(&lab, "late", "Unreadable"), "spec.runtimePatches[0].time");
}

#[test]
fn a_cause_of_240_pods_makes_a_short_message() {
    let lab = lab();
    lab.create(&job().with("spec.trainer.numNodes", "240"));
    let message = "240 of 240 pods had no answer from scheduler \"no-scheduler\"";
    let job = lab.wait_for(Kind::TrainJob, "j", "status.diagnosis.message", &format!("{message:?}"));
    assert_eq!(job.items("status.diagnosis.pods").len(), 3);
}
