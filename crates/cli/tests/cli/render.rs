//! `trainyard render`.

use std::fs;

use serde_json::{Value, json};
use trainyard_api::yaml;

use crate::{JOB, Run, trainyard};

const RUNTIMES: &str = "manifests/runtimes";

fn render(input: impl Into<Vec<u8>>) -> Run {
    trainyard(&["render", "-f", RUNTIMES, "-f", "-"], input)
}

#[track_caller]
fn objects(run: &Run) -> Vec<Value> {
    assert_eq!((run.code, run.errors.as_str()), (0, ""));
    yaml::read(run.output.as_bytes()).unwrap()
}

#[track_caller]
fn assert_refused(run: &Run, words: &str) {
    assert_eq!((run.code, run.output.as_str()), (1, ""), "{}", run.errors);
    assert!(run.errors.contains(words), "{:?} lacks {words:?}", run.errors);
}

fn namespaced_runtime(namespace: &str, image: &str) -> String {
    let pod = json!({"spec": {"containers": [{"name": "node", "image": image}]}});
    let labels = json!({"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"});
    let job = json!({"name": "node", "template": {"metadata": {"labels": labels}, "spec": {"template": pod}}});
    let runtime = json!({
        "apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "TrainingRuntime",
        "metadata": {"name": "own", "namespace": namespace}, "spec": {"template": {"spec": {"replicatedJobs": [job]}}},
    });
    format!("---\n{runtime}\n")
}

#[test]
fn every_example_renders_on_the_shipped_runtimes_without_a_warning() {
    let rendered = objects(&trainyard(&["render", "-f", "examples", RUNTIMES], ""));
    let jobsets = rendered.iter().filter(|object| object["kind"] == "JobSet");
    let names: Vec<_> = jobsets.map(|jobset| jobset["metadata"]["name"].as_str().unwrap()).collect();
    for expected in ["jax-circle", "torch-spirals", "xgboost-chequers"] {
        assert!(names.contains(&expected), "{names:?}");
    }
}

#[test]
fn yaml_is_one_document_for_each_object_and_json_is_one_list_of_the_same() {
    let documents = objects(&render(JOB));
    let names: Vec<_> = documents.iter().map(|it| format!("{} {}", it["kind"], it["metadata"]["name"])).collect();
    assert_eq!(names, [r#""ConfigMap" "demo-runtime-snapshot""#, r#""JobSet" "demo""#]);

    let list: Value =
        serde_json::from_str(&trainyard(&["render", "-o", "json", "-f", RUNTIMES, "-"], JOB).output).unwrap();
    assert_eq!(list, json!({"apiVersion": "v1", "kind": "List", "items": documents}));
}

#[test]
fn a_file_gives_the_same_result_however_it_was_saved() {
    let job = yaml::read(JOB.as_bytes()).unwrap().remove(0);
    let utf16: Vec<u8> = format!("\u{feff}{JOB}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = objects(&render(JOB));
    assert_eq!(objects(&render(utf16)), expected);
    for text in [
        format!("\u{feff}{}", JOB.replace('\n', "\r\n")),
        format!("---\n# nothing\n---\napiVersion: v1\nkind: Secret\n---\n{JOB}    env:\nstatus: {{}}\n---\n"),
        format!("{job:#}"),
        json!({"apiVersion": "v1", "kind": "List", "items": [job]}).to_string(),
    ] {
        assert_eq!(objects(&render(text.as_str())), expected, "{text}");
    }
}

#[test]
fn a_generated_name_is_rendered_at_its_real_length() {
    assert_eq!(objects(&render(JOB.replace("name: demo", "generateName: run-")))[1]["metadata"]["name"], "run-xxxxx");
}

#[test]
fn a_namespaced_runtime_serves_only_its_namespace() {
    let job = JOB.replace("name: demo", "{name: demo, namespace: a}");
    let job = job.replace("name: torch-distributed", "{name: own, kind: TrainingRuntime}");
    let (own, other) = (namespaced_runtime("a", "right"), namespaced_runtime("b", "wrong"));
    let jobset = &objects(&render(format!("{job}{other}{own}{own}")))[1];
    assert_eq!(
        jobset.pointer("/spec/replicatedJobs/0/template/spec/template/spec/containers/0/image").unwrap(),
        "right"
    );

    assert_refused(&render(format!("{job}{other}")), "another namespace");
    assert_refused(&render(format!("{job}{own}{}", namespaced_runtime("a", "again"))), "given twice");
    assert_refused(&render(format!("{}{own}", job.replace(", kind: TrainingRuntime", ""))), "set spec.runtimeRef.kind");
}

#[test]
fn one_refused_job_means_no_output_and_each_problem_has_its_place_and_fix() {
    let bad = JOB.replace("demo", "bad").replace("numNodes: 2", "{numNodes: 0, env: [{name: PET_NNODES}]}");
    let expected = "\
error: spec.trainer.numNodes: 0 is too few
   in: standard input, TrainJob \"bad\"
  fix: use 1 or more
error: spec.trainer.env[0]: the Torch policy sets PET_NNODES";
    assert_refused(&render(format!("{JOB}---\n{bad}")), expected);
}

#[test]
fn a_warning_does_not_stop_the_output() {
    let run = render(JOB.replace("torch", "jax").replace("numNodes: 2", "numProcPerNode: 1"));
    assert_eq!((run.code, yaml::read(run.output.as_bytes()).unwrap().len()), (0, 2));
    assert!(run.errors.starts_with("warning: spec.trainer.numProcPerNode"), "{}", run.errors);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (input, words) in [
        (String::new(), "no TrainJob"),
        (JOB.replace("numNodes", "numNode"), "unknown field spec.trainer.numNode"),
        (JOB.replace("spec:", "suspend: true\nspec:"), "unknown field suspend"),
        (JOB.replace(": 2", ": two"), "spec.trainer.numNodes: invalid type"),
        (JOB.replace("v1alpha1", "v1"), "apiVersion must be"),
        (JOB.replace("TrainJob", "Trainjob"), "kind must be"),
        (JOB.replace("name: demo", "labels: {}"), "metadata.name is missing"),
        (JOB.replace("torch-distributed", "other"), "add its file with -f"),
        (JOB.replace("    numNodes", "\tnumNodes"), "line 9"),
        (format!("{JOB}    numNodes: 3\n"), "duplicate"),
        (JOB.replace("numNodes", "\"\\e[2J\""), "unknown field spec.trainer.\\u{1b}[2J"),
        (" ".repeat((16 << 20) + 1), "larger than 16 MiB"),
    ] {
        assert_refused(&render(input), words);
    }
    assert_refused(&trainyard(&["render", "-f", "absent.yaml"], ""), "cannot open absent.yaml");
}

#[test]
fn a_directory_is_read_for_its_yaml_and_json_files_alone() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("job.yml"), JOB).unwrap();
    fs::write(directory.path().join("notes.txt"), "a: [").unwrap();
    let run = trainyard(&["render", "-f", directory.path().to_str().unwrap(), RUNTIMES], "");
    assert_eq!(objects(&run), objects(&render(JOB)));
}

#[test]
fn the_shipped_runtimes_need_no_file() {
    for entry in fs::read_dir(format!("{}/../../{RUNTIMES}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
        let document = yaml::read(fs::File::open(entry.unwrap().path()).unwrap()).unwrap().remove(0);
        let Some(name) = document["metadata"]["name"].as_str() else { continue };
        let job = JOB.replace("torch-distributed", name);
        assert_eq!(objects(&trainyard(&["render", "-f", "-"], job.as_str())), objects(&render(job)));
    }
}

#[test]
fn a_namespace_in_the_files_and_the_configuration_reach_the_pods() {
    let configuration = tempfile::NamedTempFile::new().unwrap();
    let with = |trainyard_part: &str, input: &str| {
        let head = "apiVersion: config.trainer.kubeflow.org/v1alpha1\nkind: Configuration";
        fs::write(&configuration, format!("{head}\ntrainyard: {trainyard_part}")).unwrap();
        trainyard(&["render", "--config", configuration.path().to_str().unwrap(), "-f", "-"], input)
    };
    let namespace =
        "{apiVersion: v1, kind: Namespace, metadata: {name: a, annotations: {openshift.io/sa.scc.uid-range: 1/1}}}";
    let jobset = &objects(&with("{sharedMemoryLimit: 3Gi}", &format!("{JOB}---\n{namespace}")))[1];
    let volumes = jobset.pointer("/spec/replicatedJobs/0/template/spec/template/spec/volumes").unwrap();
    assert_eq!([&volumes[0]["emptyDir"]["sizeLimit"], &volumes[1]["name"]], ["3Gi", "trainyard-home"]);

    assert_refused(&with("{sharedMemoryLimit: lots}", JOB), "trainyard.sharedMemoryLimit: \"lots\" is not a quantity");
    assert_refused(&with("{settings: {writable-hom: always}}", JOB), "did you mean \"writable-home\"?");
    assert_refused(&with("{setings: {}}", JOB), "unknown field `setings`");
    let shipped = trainyard(&["render", "--config", "config/configuration.yaml", "-f", "-"], JOB);
    assert_eq!(objects(&shipped), objects(&render(JOB)));
}

#[test]
fn a_feature_gate_changes_the_pods_and_an_unknown_one_is_refused() {
    let with = |gate| trainyard(&["render", "-f", "examples/torch.yaml", RUNTIMES, "--feature-gates", gate], "");
    let url = "https://kubeflow-trainer-controller-manager.kubeflow-system.svc:10443/apis/";
    assert_eq!(
        ["TrainJobStatus=true", "TrainJobStatus=false"].map(|gate| with(gate).output.contains(url)),
        [true, false]
    );
    assert_eq!(["Progress=true", "TrainJobStatus"].map(|gate| with(gate).code), [1, 1]);
}

#[test]
fn an_mpi_job_comes_with_its_hostfile_and_a_secret_that_holds_no_key() {
    let rendered = objects(&trainyard(&["render", "-f", "examples/mpi.yaml", RUNTIMES], ""));
    let [_snapshot, keys, hostfile, jobset] = &rendered[..] else { panic!("{rendered:#?}") };
    assert_eq!((&keys["kind"], &keys["data"], &jobset["kind"]), (&json!("Secret"), &Value::Null, &json!("JobSet")));
    assert_eq!(
        hostfile["data"]["hostfile"],
        "mpi-sum-node-0-0.mpi-sum slots=1\nmpi-sum-launcher-0-0.mpi-sum slots=1\n"
    );
}

#[test]
fn what_only_the_crd_refuses_is_not_rendered_either() {
    let misplaced = format!("{JOB}    resourcesPerNode: {{claims: [{{name: gpu}}]}}\n");
    assert_refused(&render(misplaced), "resourceClaimsPerNode");
    let intel = include_str!("../../../../manifests/runtimes/mlx-distributed.yaml").replace("OpenMPI", "Intel");
    let run = trainyard(&["render", "-f", "-"], format!("{JOB}---\n{intel}"));
    assert_refused(&run, "mpiImplementation: \"Intel\" is not a choice; use one of: OpenMPI\n");
}
