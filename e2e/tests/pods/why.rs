//! `trainyard why` and `kubectl get`, as a user runs them.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, assert_contains};

use crate::causes::{in_place, running};
use crate::crashes::{crash, crash_in_place, patient_runtime, start};

fn fail_two_ranks(lab: &Lab) -> Vec<Value> {
    let pods = start(lab, &patient_runtime(lab), 2);
    lab.tell(&pods[0], &crash("torchrun-peer-lost"));
    lab.tell(&pods[1], &crash("torchrun-exception"));
    pods
}

#[test]
fn the_summary_of_a_crash_has_the_lines_that_the_status_may_not_have() {
    let lab = Lab::with_pods();
    let first = fail_two_ranks(&lab)[1].text("metadata.name").to_owned();
    let job = lab.wait_for_failure("j", "ContainerFailed");
    let table = lab.kubectl("get trainjob j");
    let cells: Vec<_> = table.split_whitespace().take(14).collect();
    assert_eq!(cells.join(" "), "NAME STATE REASON READY NODES RESTARTS PROGRESS AGE j Failed ContainerFailed 0 2 0");

    let report = lab.why_as_json("trainjob.trainer.kubeflow.org/j");
    assert_eq!(
        [&report["diagnosis"], &report["lastFailure"]],
        [job.at("status.diagnosis"), job.at("status.lastFailure")]
    );
    assert_eq!(report.text("ranks.1.status"), "Exited with 1 (failed first)");
    let text = lab.why(&["j", "-n", &lab.namespace]).unwrap();
    for part in [
        "is Failed",
        "Submitted",
        &format!("log of container node in pod {first}"),
        "| [rank1]: ValueError: bad batch",
        "\nFix\n",
    ] {
        assert_contains(&text, part);
    }
}

#[test]
fn it_follows_a_context_and_tells_what_it_can_with_few_rights() {
    let lab = Lab::with_pods();
    fail_two_ranks(&lab);
    lab.wait_for_failure("j", "ContainerFailed");
    lab.kubectl("create role reader --verb=get --resource=trainjobs");
    lab.kubectl(&format!("create rolebinding reader --role=reader --serviceaccount={}:default", lab.namespace));
    let kubeconfig = lab.kubeconfig_of("default").with("current-context", "elsewhere");
    let path = format!("{}/{}", env!("CARGO_TARGET_TMPDIR"), lab.namespace);
    fs::write(&path, kubeconfig.to_string()).unwrap();
    let why = |name| lab.why(&[name, "--kubeconfig", &path, "--context", "local"]);
    let (text, absent) = (lab.wait("the role", || why("j").ok()), why("absent").unwrap_err());
    fs::remove_file(&path).unwrap();
    for part in ["it raised ValueError", "cannot read Pods: pods is forbidden", "cannot read JobSets"] {
        assert_contains(&text, part);
    }
    assert!(!text.contains("hunter2"));
    assert_contains(&absent, &format!("there is no TrainJob \"absent\" in namespace \"{}\"", lab.namespace));
}

#[test]
fn it_explains_the_jobs_of_kubeflow_trainer() {
    let lab = Lab::alone_with_pods();
    let _trainer = lab.hand_over_to_kubeflow_trainer();
    let [looping, waiting, refused] = [(); 3].map(|()| lab.neighbour("{}"));
    let gpus = running(&json!(["true"])).with("spec.trainer.resourcesPerNode.limits", "{nvidia.com/gpu: 1}");
    waiting.submit_with(&waiting.quick_runtime(), gpus);
    let _refusal = refused.refuse("CREATE", "jobsets");
    refused.create(&running(&json!(["true"])));
    let pod = &start(&looping, &in_place(looping.quick_runtime()), 1)[0];
    crash_in_place(&looping, pod, "torchrun-module", 2);
    let first = fail_two_ranks(&lab).remove(1);
    lab.wait_for(Kind::TrainJob, "j", "status.conditions.0.type", "Failed");
    assert_eq!(lab.why_as_json("j").at("lastFailure.pod"), first.at("metadata.name"));

    for (lab, state, reason) in [
        (&looping, "Running", "MissingPythonModule"),
        (&lab, "Failed", "ContainerFailed"),
        (&waiting, "Pending", "Unschedulable"),
        (&refused, "Misconfigured", "JobSetRefused"),
    ] {
        let is_told = |report: &Value| (report.text("state"), report.text("diagnosis.reason")) == (state, reason);
        lab.wait(reason, || Some(lab.why_as_json("j")).filter(is_told));
        assert_eq!(lab.get(Kind::TrainJob, "j").at("status.state"), &Value::Null);
        lab.capture("j", &format!("{reason}-upstream"));
    }
}
