//! The files of Kubeflow Trainer v2.0 and v2.1.

use serde_json::{Value, json};

use super::{assert_refused, convert, converted, documents, file, with};
use crate::trainyard;

const RUNTIMES_POD: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec";

/// The runtime and the job, each with one field changed.
fn old(runtime: (&str, &str), job: (&str, &str)) -> Vec<Value> {
    file("trainer-2.1").into_iter().zip([runtime, job]).map(|(it, (path, yaml))| with(it, path, yaml)).collect()
}

const SAME: (&str, &str) = ("status", "null");

fn findings(flags: &[&str], objects: &[Value]) -> Vec<String> {
    let run = trainyard(
        &[&["check", "-o", "json", "-f", "-"], flags].concat(),
        json!({"kind": "List", "items": objects}).to_string(),
    );
    let report: Value = serde_json::from_str(&run.output).unwrap();
    let text = |it: &Value| format!("{}; {}", it["message"].as_str().unwrap(), it["fix"].as_str().unwrap());
    report["findings"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn check_render_and_submit_name_the_release_and_the_command() {
    let mut objects = old(("spec.mlPolicy.torch.elasticPolicy", "{}"), ("spec.podSpecOverrides", "[]"));
    objects[1]["spec"]["trainer"]["numProcPerNode"] = json!("gpu");
    let all = findings(&[], &objects);
    assert_eq!(all.len(), 7, "{all:#?}");
    assert!(all.iter().all(|it| it.contains("Kubeflow Trainer v2.") && it.contains("trainyard convert")), "{all:#?}");
    assert!(all.concat().contains("spec.podSpecOverrides is from Kubeflow Trainer v2.0,"));
    assert!(all.concat().contains("spec.podTemplateOverrides is from Kubeflow Trainer v2.1,"));
    for command in [&["render", "-f", "-"][..], &["submit", "--dry-run", "--no-folder", "-f", "-"]] {
        assert!(trainyard(command, objects[1].to_string()).errors.contains("trainyard convert"), "{command:?}");
    }
}

#[test]
fn the_overrides_of_either_release_give_the_same_pods() {
    let v20 = |mut job: Value| {
        let overrides = job["spec"].as_object_mut().unwrap().remove("podTemplateOverrides").unwrap();
        let flat = |it: &Value| with(it["spec"].clone(), "targetJobs", &it["targetJobs"].to_string());
        job["spec"]["podSpecOverrides"] = overrides.as_array().unwrap().iter().map(flat).collect();
        job
    };
    let objects = file("trainer-2.1");
    for objects in [vec![objects[0].clone(), v20(objects[1].clone())], objects] {
        let new = converted(&objects);
        assert_eq!((&new.notes[..], new.seen(0, 0, "PET_NPROC_PER_NODE")), (&[][..], "2".into()));
        assert_eq!(new.jobset["metadata"]["labels"], json!({"team": "vision"}));
        assert_eq!(new.pod(0)["tolerations"], json!([{"key": "spot", "operator": "Exists"}]));
        assert_eq!(new.pod(0)["nodeSelector"], json!({"kubernetes.io/os": "linux"}));
        assert_eq!(new.pod(0)["volumes"][0]["persistentVolumeClaim"]["claimName"], "datasets");
        assert_eq!(converted(&new.objects).objects, new.objects);
    }
    let tolerant = old((&format!("{RUNTIMES_POD}.tolerations"), "[{key: gpu, operator: Exists}]"), SAME);
    assert_refused(&tolerant, "spec.podTemplateOverrides[1]: its tolerations replaced");
}

#[test]
fn the_last_override_of_a_variable_wins_and_their_order_stays() {
    const ENV: &str = "spec.podTemplateOverrides.0.spec.containers.0.env";
    let mut objects = old(SAME, (ENV, "[{name: A, value: '1'}, {name: B, value: $(A)}, {name: C, value: '1'}]"));
    objects[1]["spec"]["podTemplateOverrides"][1]["spec"]["containers"] =
        json!([{"name": "node", "env": [{"name": "A", "value": "2"}]}]);
    objects[1]["spec"]["trainer"]["env"] = json!([{"name": "C", "value": "3"}]);
    assert_eq!(converted(&objects).seen(0, 0, "A B C"), "2 2 3");
    assert_refused(&old(SAME, (ENV, "{A: b}")), "env: invalid type");
}

#[test]
fn the_variables_of_an_mpi_job_move_only_if_the_launcher_and_the_workers_have_the_same() {
    let job = |targets: &[&str]| {
        let containers = json!([{"name": "node", "env": [{"name": "A", "value": "b"}]}]);
        let names = |jobs: &str| jobs.split(' ').map(|name| json!({"name": name})).collect::<Vec<_>>();
        let overrides: Vec<_> =
            targets.iter().map(|it| json!({"targetJobs": names(it), "containers": containers})).collect();
        let spec = json!({"runtimeRef": {"name": "deepspeed-distributed"}, "podSpecOverrides": overrides});
        [with(file("trainer-2.1").remove(1), "spec", &spec.to_string())]
    };
    for alone in ["node", "launcher"] {
        assert_refused(&job(&[alone]), "spec.podSpecOverrides[0]: the launcher's variables differ");
    }
    for both in [&["node launcher"][..], &["launcher", "node"]] {
        let new = documents(&convert(&job(both)).output);
        assert_eq!(new[0]["spec"]["trainer"]["env"], json!([{"name": "A", "value": "b"}]));
    }
}

#[test]
fn resources_that_replaced_the_runtimes_are_refused_if_a_merge_would_add_to_them() {
    let with_gpus = format!("{RUNTIMES_POD}.containers.0.resources.limits");
    let asking = |limits| old((&with_gpus, "nvidia.com/gpu: 8"), ("spec.trainer.resourcesPerNode.limits", limits));
    assert_refused(&asking("cpu: 2"), "now its limits.nvidia.com/gpu would stay");
    let on_shipped = with(asking("cpu: 2").remove(1), "spec.runtimeRef", "{name: torchtune-llama3.2-1b}");
    assert_refused(&[on_shipped], "now its limits.nvidia.com/gpu would stay");
    let new = converted(&asking("{cpu: 2, nvidia.com/gpu: 1}"));
    assert_eq!(new.pod(0)["containers"][0]["resources"]["limits"]["nvidia.com/gpu"], "1");
}

#[test]
fn the_jobs_processes_beat_the_runtimes_in_each_spelling() {
    for (of_runtime, of_job, expected) in [
        ("2", "null", "2"),
        ("2", "auto", "auto"),
        ("2", "'5'", "5"),
        ("cpu", "null", "3"),
        ("auto", "cpu", "3"),
        ("gpu", "null", "gpu"),
        ("cpu", "1", "1"),
    ] {
        let mut objects =
            old(("spec.mlPolicy.torch.numProcPerNode", of_runtime), ("spec.trainer.numProcPerNode", of_job));
        objects[1]["spec"]["trainer"]["resourcesPerNode"] = json!({"limits": {"cpu": 2.5, "nvidia.com/gpu": 4}});
        assert_eq!(converted(&objects).seen(0, 0, "PET_NPROC_PER_NODE"), expected, "{of_runtime} {of_job}");
    }
    assert_refused(&old(SAME, ("spec.trainer.numProcPerNode", "many")), "spec.trainer.numProcPerNode: \"many\"");
}

#[test]
fn a_runtimes_elastic_policy_becomes_its_settings_and_no_job_changes_its_size() {
    let policy = ("spec.mlPolicy.torch.elasticPolicy", "{minNodes: 2, maxNodes: 8, maxRestarts: 5}");
    for (nodes, expected) in [("4", "2 4"), ("null", "1 1")] {
        let new = converted(&old(policy, ("spec.trainer.numNodes", nodes)));
        assert_eq!(new.seen(0, 0, "TRAINYARD_MIN_NODES PET_NNODES"), expected);
        assert_eq!(new.jobset["spec"]["failurePolicy"]["maxRestarts"], 5);
        assert_eq!(new.noted_fields()[0], "spec.mlPolicy.torch.elasticPolicy.maxNodes");
    }
}

#[test]
fn a_job_converts_without_its_runtime() {
    let run = convert(&old(SAME, ("spec.trainer.numProcPerNode", "auto"))[1..]);
    assert!(run.code == 0 && run.errors.contains("hold no runtime \"own\""), "{}", run.errors);
    assert_eq!(
        documents(&run.output)[0]["metadata"]["annotations"],
        json!({"trainyard.dev/processes-per-node": "auto"})
    );
}

#[test]
fn a_stored_object_is_listed_if_it_would_lose_something_and_converts_to_its_replacement() {
    let metadata = "{name: j, uid: a, resourceVersion: '1', finalizers: [example.com/a], \
                    annotations: {kueue.x-k8s.io/trainjob-override-idx: '1'}}";
    let mut objects = old(("spec.mlPolicy.torch.numProcPerNode", "auto"), ("metadata", metadata));
    objects[1]["spec"]["trainer"]["image"] = json!("Refused/Today");
    assert_eq!(findings(&["--stored"], &objects).len(), 3);
    let new = documents(&convert(&objects).output);
    assert_eq!(findings(&["--stored"], &new), [""; 0]);
    assert_eq!(new[1]["metadata"], json!({"name": "j", "finalizers": ["example.com/a"], "annotations": {}}));
    let mut unstored = old(SAME, ("spec.trainer.image", "Refused/Today"));
    unstored.push(objects[1].clone());
    assert_refused(&unstored, "spec.trainer.image");
    let managers = [0, 1].map(|at| new[1]["spec"]["runtimePatches"][at]["manager"].clone());
    assert_eq!(managers, ["trainyard.dev/convert", "kueue.x-k8s.io/manager"]);
}

/// Each field of each file is replaced in turn, by values of each type.
#[test]
fn no_field_of_the_wrong_type_makes_it_panic() {
    fn paths(value: &Value, path: &str, all: &mut Vec<String>) {
        all.push(path.into());
        for (name, field) in value.as_object().into_iter().flatten() {
            paths(field, &format!("{path}/{}", name.replace('/', "~1")), all);
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            paths(item, &format!("{path}/{index}"), all);
        }
    }
    let mut objects = Vec::new();
    for object in ["trainer-2.1", "mpijob", "pytorchjob-elastic", "pytorchjob-gang"].into_iter().flat_map(file) {
        let mut all = Vec::new();
        paths(&object, "", &mut all);
        for (path, wrong) in
            all.iter().flat_map(|path| [json!("a"), json!(0), json!([1]), json!({})].map(|it| (path, it)))
        {
            let mut object = object.clone();
            *object.pointer_mut(path).unwrap() = wrong;
            objects.push(object);
        }
    }
    let run = convert(&objects);
    assert_eq!(run.code, 1, "{}", run.errors.lines().rev().take(4).collect::<String>());
}
