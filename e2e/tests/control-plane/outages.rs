//! What jobs read, and what new ones get, while a part of the cluster is down.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, conditions, parse};

use crate::{assert_contains, job, lab};

/// Long enough for a client's watches to back off for half a minute.
const OUTAGE: Duration = Duration::from_secs(40);

fn assert_never_misconfigured(lab: &Lab) {
    let events = lab.list(Kind::Event, "");
    let mut of_jobs = events.iter().filter(|it| it.at("involvedObject.kind") == "TrainJob");
    assert_eq!(of_jobs.find(|it| it.text("reason").ends_with("Refused")), None);
}

fn assert_waits(job: &Value, words: &str) {
    assert_eq!((job.text("status.state"), conditions(job)), ("Pending", vec![]));
    assert_contains(job.text("status.diagnosis.message"), words);
}

#[test]
fn right_after_an_outage_of_the_api_server_a_new_job_gets_its_runtime_as_it_is_now() {
    let lab = Lab::alone();
    let image = format!("{POD}.containers.0.image");
    let runtime = lab.copy_of_runtime("torch");
    let on = |runtime: &str| job().with("spec.runtimeRef", &format!("{{kind: TrainingRuntime, name: {runtime}}}"));
    lab.create(&runtime.clone().with(&image, "old"));
    lab.create(&runtime.clone().with("metadata.name", "gone"));
    lab.wait_for_the_operator();

    // On a real cluster these lose their leases, and exit.
    let controllers = ["controller-manager", "jobset"].map(|name| lab.stop(name));
    let apiserver = lab.stop("apiserver");
    thread::sleep(OUTAGE);
    drop(apiserver);
    let edit = json!({"spec": runtime.with(&image, "new")["spec"]});
    lab.wait("the edit", || lab.try_patch(Kind::TrainingRuntime, "own", &edit).ok());
    lab.delete(Kind::TrainingRuntime, "gone");
    lab.wait("a job to be admitted", || lab.try_create(&on("own"), false).ok());
    assert_contains(&lab.verdict(&on("gone").with("metadata.name", "late")).unwrap_err(), "spec.runtimeRef.name");
    drop(controllers);

    let jobset = lab.wait("the JobSet", || lab.find(Kind::JobSet, "j"));
    assert_eq!(jobset.text(image.strip_prefix("spec.template.").unwrap()), "new");
    assert_never_misconfigured(&lab);
}

#[test]
fn jobs_wait_for_a_jobset_controller_that_is_down_and_say_so() {
    let lab = Lab::alone();
    lab.create(&job().with("metadata.name", "queued").with("spec.suspend", "true"));
    lab.wait_for(Kind::TrainJob, "queued", "status.jobsStatus.0.suspended", "1");
    let stopped = lab.stop("jobset");
    lab.create(&job().with("metadata.annotations", "trainyard.dev/startup-timeout: 1s"));
    lab.set(Kind::TrainJob, "queued", "spec.suspend", "false");

    assert_waits(&lab.diagnosed("ClusterUnavailable"), "mjobset.kb.io");
    assert_eq!(conditions(&lab.wait_for_reason("queued", "ClusterUnavailable")), ["Suspended=True/Suspended"]);
    drop(stopped);
    for name in ["j", "queued"] {
        lab.wait_for_pending_pods(name, 2);
    }
    assert_never_misconfigured(&lab);
}

#[test]
fn a_job_waits_for_a_webhook_on_its_jobs_or_pods_that_does_not_answer() {
    lab().side_by_side([("batch", "jobs"), ("", "pods")], |lab, (group, resource)| {
        // There is no such Service.
        let webhook = json!({
            "name": "absent.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"service": {"namespace": lab.namespace, "name": "absent"}},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": lab.namespace}},
            "rules": [
                {"operations": ["CREATE"], "apiGroups": [group], "apiVersions": ["v1"], "resources": [resource]},
                {"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["limitranges"]},
            ],
        });
        let configuration =
            parse("{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration}");
        lab.create(
            &configuration.with("metadata.name", &lab.namespace).with("webhooks", &json!([webhook]).to_string()),
        );
        let probe = parse("{apiVersion: v1, kind: LimitRange, metadata: {name: probe}}");
        lab.wait("the webhook to be in force", || lab.try_create(&probe, true).err());

        lab.create(&job());
        assert_waits(&lab.wait_for_reason("j", "ClusterUnavailable"), "absent.example.com");
        lab.kubectl(&format!("delete validatingwebhookconfiguration {}", lab.namespace));
        lab.wait_for_pending_pods("j", 2);
        assert_never_misconfigured(lab);
    });
}

#[test]
fn a_job_in_a_namespace_that_is_being_deleted_says_so_and_is_not_misconfigured() {
    let lab = lab();
    // Kubernetes deletes nothing else in a namespace until its pods are gone.
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p, finalizers: [example.com/hold]}}";
    lab.create(&parse(pod).with("spec.containers", "[{name: c, image: i}]"));
    lab.create(&job().with("spec.suspend", "true"));
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.suspended", "1");
    lab.delete(Kind::Namespace, &lab.namespace);
    lab.delete(Kind::JobSet, "j");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.wait_for_state("j", "Pending");
    let waiting = lab.diagnosed("NamespaceTerminating");
    assert_eq!(conditions(&waiting), ["Suspended=False/Resumed"]);
    lab.set(Kind::Pod, "p", "metadata.finalizers", "null");
}
