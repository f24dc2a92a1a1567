//! The settings `folder` and `requirements`.

use serde_json::json;

use crate::support::Case;

fn with_folder(case: Case) -> Case {
    case.setting("folder", "a, b").trainer("command", "[torchrun, train.py]")
}

#[test]
fn each_pod_that_trains_unpacks_the_parts_in_their_order_and_works_there() {
    let rendered = with_folder(Case::mpi()).extra_job("helper", None).rendered();
    for (job, interpreter) in [(0, "/bin/sh"), (1, "python3")] {
        let pod = rendered.pod(job);
        assert_eq!(
            [&pod["containers"][0]["workingDir"], &pod["initContainers"][0]["command"][0]],
            ["/trainyard/folder", interpreter]
        );
        let parts =
            pod["volumes"].as_array().unwrap().iter().find(|it| it["name"] == "trainyard-folder-parts").unwrap();
        let second = json!({"secret": {"name": "b", "items": [{"key": "part", "path": "001"}]}});
        assert_eq!(parts["projected"]["sources"][1], second);
    }
    assert!(
        rendered.pod(2)["initContainers"].is_null() && rendered.volume_at("/trainyard/folder")["emptyDir"].is_object()
    );
}

#[test]
fn unpacking_needs_no_more_than_the_training_and_takes_no_device() {
    let case = with_folder(Case::with("torch")).trainer("resourcesPerNode", "limits: {cpu: '2', nvidia.com/gpu: '8'}");
    let rendered = case.container("securityContext", "runAsUser: 7").rendered();
    let unpacker = &rendered.pod(0)["initContainers"][0];
    assert_eq!(
        (&unpacker["resources"], &unpacker["securityContext"]["runAsUser"]),
        (&json!({"limits": {"cpu": "2"}}), &json!(7))
    );
}

#[test]
fn a_job_with_requirements_still_restarts_in_place_and_their_path_stays_text() {
    let case = with_folder(Case::with("torch")).with_probe().setting("min-nodes", "1");
    let rendered = case.setting("requirements", "$(HOME).txt").rendered();
    assert!(rendered.trainer()["command"].to_string().ends_with(r#""sh","$$(HOME).txt","torchrun","train.py"]"#));
    assert_eq!(rendered.var("TRAINYARD_RESTARTS_IN_PLACE"), "true");
}

#[test]
fn what_cannot_work_is_refused() {
    let annotation = |name| format!("metadata.annotations[trainyard.dev/{name}]");
    Case::plain().setting("requirements", "r.txt").refused(&annotation("requirements"), "has no command");
    Case::plain().setting("folder", "a,B").refused(&annotation("folder"), "\"B\"");
    let taken = with_folder(Case::plain()).setting("empty-dirs", "[{mountPath: /trainyard/folder}]");
    taken.refused(&annotation("folder"), "another mount");
}
