//! The cause that a job is given for what its pods did.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, Refusal, busybox, conditions, core, obedient, with_setting};

const FAILURE_POLICY: &str = "spec.template.spec.failurePolicy";
/// Long enough that a loaded node runs the probe that ends the lines, which it does every 3 s then.
const TIMEOUT: usize = 15;

/// Its pods have a claim of their JobSet's at `/work`.
fn runtime_with_claim(lab: &Lab) -> Value {
    let claim = "{metadata: {name: work}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}";
    lab.quick_runtime()
        .with("spec.template.spec.volumeClaimPolicies", &format!("[{{templates: [{claim}]}}]"))
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: work, mountPath: /work}]")
}

fn failing_on_stall(job: Value) -> Value {
    with_setting(job, "on-stall", "fail")
}

fn failing_on_silence(script: &str) -> Value {
    with_setting(failing_on_stall(busybox(1, script)), "progress-timeout", &format!("{TIMEOUT}s"))
}

/// The deadline counts from the latest resume, so moving that back makes it pass once the test is ready.
fn pass_the_deadline(lab: &Lab) {
    lab.patch_status(Kind::TrainJob, "j", &json!({"lastResumeTime": "2020-01-01T00:00:00Z"}));
    assert_eq!(conditions(&lab.wait_for_state("j", "Failed")), ["Failed=True/DeadlineExceeded"]);
}

fn wait_until_no_pod_is_left(lab: &Lab) {
    lab.wait("the pods to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
}

#[test]
fn a_deadline_stops_the_pods_and_keeps_the_claim_with_their_last_checkpoint() {
    let lab = Lab::with_pods();
    lab.provide_volume("work-j");
    let script = "trap 'echo saved >/work/checkpoint; exit 0' TERM; echo ready; sleep 600 & wait";
    let runtime = runtime_with_claim(&lab).with(&format!("{POD}.terminationGracePeriodSeconds"), "30");
    lab.submit_with(&runtime, busybox(1, script).with("spec.activeDeadlineSeconds", "3600"));
    lab.wait_for_log(&lab.running_pods("j", 1)[0], "ready");

    pass_the_deadline(&lab);
    wait_until_no_pod_is_left(&lab);
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    let job = lab.after_another_reconcile("j");
    assert_eq!(
        (conditions(&job), job.at("status.lastFailure")),
        (vec!["Failed=True/DeadlineExceeded".into()], &Value::Null)
    );
    assert_eq!(lab.get(Kind::JobSet, "j").at("spec.suspend"), true);

    let reader = runtime
        .with("metadata.name", "reader")
        .with("spec.template.spec.volumeClaimPolicies", "null")
        .with(&format!("{POD}.volumes"), "[{name: work, persistentVolumeClaim: {claimName: work-j}}]");
    lab.submit_with(&reader, busybox(1, "cat /work/checkpoint").with("metadata.name", "next"));
    assert_eq!(lab.logs_of_success("next", 1), ["saved\n"]);
}

#[test]
fn after_a_deadline_the_runtimes_time_to_live_still_deletes_the_jobset() {
    let lab = Lab::with_pods();
    let runtime = lab.quick_runtime().with("spec.template.spec.ttlSecondsAfterFinished", "3");
    lab.submit_with(&runtime, obedient(1).with("spec.activeDeadlineSeconds", "3600"));
    lab.running_pods("j", 1);
    pass_the_deadline(&lab);
    lab.wait_until_gone(Kind::JobSet, "j");
    assert_eq!(conditions(&lab.after_another_reconcile("j")), ["Failed=True/DeadlineExceeded"]);
}

#[test]
fn a_deadline_stops_the_pods_even_if_jobset_cannot_suspend_their_job() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), obedient(1).with("spec.activeDeadlineSeconds", "3600"));
    lab.running_pods("j", 1);
    let _refusal = lab.refuse("UPDATE", "jobs");
    pass_the_deadline(&lab);
    wait_until_no_pod_is_left(&lab);
    assert_eq!(lab.get(Kind::JobSet, "j").at("spec.suspend"), true);
}

#[test]
fn a_job_whose_only_output_is_a_progress_bar_is_not_killed_for_silence() {
    let bar = format!(r"for i in $(seq {}); do printf '\r%d%%' $i; sleep 1; done", 3 * TIMEOUT);
    let as_a_user = "{runAsUser: 1234, runAsNonRoot: true}";
    let cases = [(bar.clone(), "{}"), (format!("echo starting; {bar} >&2"), as_a_user)];
    Lab::with_pods().side_by_side(cases, |lab, (script, security)| {
        let runtime = lab.quick_runtime().with(&format!("{POD}.securityContext"), security);
        lab.submit_with(&runtime, failing_on_silence(&script));
        let log = lab.logs_of_success("j", 1).remove(0);
        assert_eq!(log.matches('%').count(), 3 * TIMEOUT, "{log}");
    });
}

#[test]
fn a_hang_is_caught_after_a_progress_bar_or_a_line_or_no_output_at_all() {
    Lab::with_pods().side_by_side(
        [r"printf '\r1%%'; sleep 600", "echo step 1; sleep 600", "sleep 600"],
        |lab, script| {
            lab.submit_with(&lab.quick_runtime(), failing_on_silence(script));
            let job = lab.wait_for_failure("j", "NoProgress");
            assert_eq!(conditions(&job), ["Failed=True/Stalled"]);
            assert_eq!(job.text("status.diagnosis.message").contains("the last line came"), script != "sleep 600");
        },
    );
}

#[test]
fn a_progress_bar_in_a_pod_that_started_without_the_probe_does_not_show_and_is_not_acted_on() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), busybox(1, r"while true; do printf '\r1%%'; sleep 1; done"));
    let pod = lab.running_pods("j", 1).remove(0);
    lab.try_patch(Kind::TrainJob, "j", &with_setting(failing_on_stall(json!({})), "progress-timeout", "2s")).unwrap();
    lab.wait_for_state("j", "Stalled");
    let reads = lab.log_reads("j");
    lab.wait("several more timeouts", || (lab.log_reads("j") >= reads + 6).then_some(()));
    let job = lab.after_another_reconcile("j");
    assert_eq!((job.text("status.state"), lab.log_of(&pod)), ("Stalled", String::new()));
    assert!(job.text("status.diagnosis.hint").starts_with("on-stall does not act on this"));
}

#[test]
fn quick_evictions_are_no_crash_loop() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), failing_on_stall(obedient(1)));
    for attempt in 0..4 {
        lab.evict(lab.running_pods_of_attempt("j", attempt, 1)[0].text("metadata.name"));
    }
    lab.tell(&lab.running_pods_of_attempt("j", 4, 1)[0], "exit 0");
    let job = lab.wait_for_end("j");
    let told = ["state", "restarts", "lastFailure.reason"].map(|field| job.at(&format!("status.{field}")).clone());
    assert_eq!(told, [json!("Complete"), json!(4), json!("Evicted")]);
}

#[test]
fn an_exception_is_the_cause_only_if_it_ended_the_process_and_is_read_by_its_class() {
    let python = |code: &str| {
        busybox(1, "")
            .with("spec.trainer.image", "localhost/ml:1")
            .with("spec.trainer.command", &json!(["python", "-c", code]).to_string())
    };
    let caught = "import traceback\ntry: import absent\nexcept ImportError: traceback.print_exc()\nraise SystemExit(3)";
    let on_device =
        "class OutOfMemoryError(RuntimeError): __module__ = 'torch'\nraise OutOfMemoryError('Allocation on device')";
    let cases = [
        (caught, "ContainerFailed", "exited with code 3"),
        (on_device, "GpuOutOfMemory", "its GPU ran out of memory (at <string>:2)"),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (code, reason, ending)| {
        lab.submit_with(&lab.quick_runtime().with(FAILURE_POLICY, "null"), python(code));
        lab.wait_for_failure("j", reason);
        let job = lab.after_another_reconcile("j");
        assert!(job.text("status.diagnosis.message").ends_with(ending), "{}", job["status"]);
    });
}

#[test]
fn the_timeline_of_a_crash_loop_ends_with_its_failure() {
    let lab = Lab::with_pods();
    let runtime = lab.quick_runtime().with(&format!("{FAILURE_POLICY}.maxRestarts"), "100");
    lab.submit_with(&runtime, failing_on_stall(busybox(1, "exit 3")));
    lab.wait_for_failure("j", "CrashLoop");
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.suspended", "1");
    lab.after_another_reconcile("j");
    let report = lab.why_as_json("j");
    let reasons: Vec<_> = report.items("timeline").iter().map(|moment| moment.text("reason")).collect();
    assert!(reasons.contains(&"Restarting") && reasons.ends_with(&["Failed"]), "{reasons:?}");
}

#[test]
fn a_refusal_that_is_too_long_for_an_event_is_still_named_until_it_is_lifted() {
    let lab = Lab::with_pods();
    lab.provide_volume("work-j");
    let refusal = lab.refuse("CREATE", "jobs");
    let words = "x".repeat(1000);
    let patch = json!({"spec": {"validations": [{"expression": "false", "message": words}]}});
    lab.kubectl(&format!("patch validatingadmissionpolicy {} --type=merge -p {patch}", lab.namespace));
    let probe = core("LimitRange", "probe", "{}");
    lab.wait("the long words", || lab.try_create(&probe, true).err().filter(|it| !it.contains(Refusal::MESSAGE)));

    lab.submit_with(&runtime_with_claim(&lab), busybox(1, "true"));
    let job = lab.wait_for_reason("j", "JobRefused");
    assert!(job.text("status.diagnosis.message").contains("denied request: xxx"), "{}", job["status"]);
    assert!(lab.list(Kind::Event, "").iter().all(|event| event.text("reason") != "JobCreationFailed"));
    drop(refusal);
    lab.wait_for_state("j", "Complete");
}

#[test]
fn a_job_whose_name_another_trainjob_has_taken_is_a_name_conflict() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), obedient(1).with("metadata.name", "a-x"));
    lab.running_pods("a-x", 1);
    let runtime =
        lab.quick_runtime().with("metadata.name", "other").with("spec.template.spec.replicatedJobs.0.name", "x-node");
    let unguarded = lab.unguarded();
    lab.submit_with(&runtime, busybox(1, "true").with("metadata.name", "a"));
    drop(unguarded);
    let job = lab.wait_for_reason("a", "NameConflict");
    assert_eq!(job.text("status.diagnosis.message"), "Job \"a-x-node-0\" exists and belongs to JobSet \"a-x\"");
    lab.delete(Kind::TrainJob, "a-x");
    lab.wait_for_state("a", "Complete");
}
