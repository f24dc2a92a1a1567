//! What a job finds inside its container.

use serde_json::{Value, json};
use trainyard_api::yaml;
use trainyard_e2e::{Json, Lab, POD, example, parse, patches};

pub const RESTRICTED: &str = "labels: {pod-security.kubernetes.io/enforce: restricted}";

fn running(command: &Value) -> Value {
    let mut job = example("environment").with("spec.trainer", "{}");
    job["spec"]["trainer"]["command"] = command.clone();
    job
}

#[test]
fn the_users_variables_stand_and_refer_to_the_frameworks() {
    let lab = Lab::with_pods();
    lab.create(&example("environment"));
    lab.create(&running(&json!(["env"])).with("metadata.name", "plain"));
    let lines = |log: &str, names: &[&str]| {
        let named = |name| log.lines().filter(move |line| line.split('=').next() == Some(name));
        names.iter().flat_map(|name| named(*name)).collect::<Vec<_>>().join(" ")
    };
    for (rank, log) in lab.logs_of_success("j", 2).iter().enumerate() {
        let expected = format!("PYTHONUNBUFFERED= SHARD=/data/{rank}-of-2 RANK={rank}");
        assert_eq!(lines(log, &["PYTHONUNBUFFERED", "SHARD", "RANK"]), expected);
    }
    assert_eq!(lines(&lab.logs_of_success("plain", 1)[0], &["PYTHONUNBUFFERED"]), "PYTHONUNBUFFERED=1");
}

#[test]
fn each_pod_has_its_own_empty_dirs_by_either_route_and_room_in_shared_memory() {
    let lab = Lab::with_pods();
    let script = "set -e; head -c 96M /dev/zero > /dev/shm/batch
        for directory in /scratch /fast /patched; do touch $directory/$PET_NODE_RANK; ls $directory; done
        df --output=fstype,size -BM /fast /patched | tail -n 2 | tr -s ' '";
    let patch = "{volumes: [{name: patched, emptyDir: {medium: Memory, sizeLimit: 16Mi}}], \
                 containers: [{name: node, volumeMounts: [{name: patched, mountPath: /patched}]}]}";
    let job = example("empty-dirs").with("spec.runtimePatches", &patches(patch));
    lab.create(&job.with("spec.trainer", &json!({"numNodes": 2, "command": ["bash", "-c", script]}).to_string()));
    for (rank, log) in lab.logs_of_success("j", 2).iter().enumerate() {
        assert_eq!(*log, format!("{rank}\n{rank}\n{rank}\ntmpfs 32M\ntmpfs 16M\n"));
    }
}

#[test]
fn the_restricted_example_writes_where_programs_expect_to_and_fails_without_our_home() {
    let lab = Lab::with_pods().in_namespace(RESTRICTED);
    lab.create(&example("restricted"));
    let log = lab.logs_of_success("j", 1).remove(0);
    assert_eq!(log.lines().filter(|line| line.starts_with("1000650000 wrote to /")).count(), 3, "{log}");

    let job = example("restricted").with("metadata", "{name: bare, annotations: {trainyard.dev/writable-home: never}}");
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.failurePolicy", "null"), job);
    let ended = lab.run_to_the_end("bare", 1).remove(0);
    assert!(ended.code == 1 && ended.log.contains("No usable temporary directory"), "{ended:?}");
}

/// A runtime of `manifests/restricted` as the TrainingRuntime `own`, with the local image.
pub fn restricted_runtime(lab: &Lab, framework: &str) -> Value {
    let all = yaml::read(lab.kubectl("kustomize manifests/restricted").as_bytes()).unwrap();
    let shipped = all.into_iter().find(|it| it.text("metadata.name").starts_with(framework)).unwrap();
    let labels = format!("{{name: own, labels: {{trainer.kubeflow.org/framework: {framework}}}}}");
    shipped
        .with("kind", "TrainingRuntime")
        .with("metadata", &labels)
        .with(&format!("{POD}.containers.0.image"), "localhost/ml:1")
}

/// That runtime, with code in a working directory that cannot be written to. The SDK's file has a namesake there.
pub fn runtime_with_code(lab: &Lab) -> Value {
    let files = json!({"helper.py": "NAME = 'helper'", "data.txt": "data", "submit.py": "raise SystemExit(9)"});
    lab.create(&parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: code}}").with("data", &files.to_string()));
    restricted_runtime(lab, "jax")
        .with(&format!("{POD}.volumes"), "[{name: code, configMap: {name: code}}]")
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: code, mountPath: /code}]")
        .with(&format!("{POD}.containers.0.workingDir"), "/code")
}

#[test]
fn the_restricted_runtimes_pass_that_level_and_have_a_home() {
    for framework in ["torch", "jax", "xgboost"] {
        let lab = Lab::with_pods().in_namespace(RESTRICTED);
        lab.submit_with(&restricted_runtime(&lab, framework), running(&json!(["sh", "-c", "touch ~/file && id -u"])));
        assert_eq!(lab.logs_of_success("j", 1), ["65536\n"]);
    }
}

#[test]
fn each_pod_of_each_restricted_runtime_passes_that_level() {
    let lab = Lab::without_pods().in_namespace(RESTRICTED);
    let pod = |spec: &Value| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec});
    let lax = pod(&parse("containers: [{name: a, image: a}]"));
    lab.wait("the level to be in force", || lab.verdict(&lax).err().filter(|it| it.contains("PodSecurity")));
    let runtimes = yaml::read(lab.kubectl("kustomize manifests/restricted").as_bytes()).unwrap();
    let jobs: Vec<_> = runtimes.iter().flat_map(|it| it.items("spec.template.spec.replicatedJobs")).collect();
    assert_eq!(jobs.len(), 16);
    for job in jobs {
        // JobSet adds the claims' volumes.
        let spec = job.at("template.spec.template.spec").clone().with("containers.0.volumeMounts", "[]");
        assert_eq!(lab.verdict(&pod(&spec)), Ok(vec![]));
    }
}

#[test]
fn an_sdk_job_installs_packages_with_any_uid_and_a_read_only_root_however_long_its_function() {
    let beside = Lab::with_busy_pods();
    let index = beside.serve_index();
    for padding in [0, 300_000] {
        let lab = beside.neighbour(RESTRICTED);
        let runtime = runtime_with_code(&lab)
            .with(&format!("{POD}.securityContext.runAsUser"), "1000650000")
            .with(&format!("{POD}.containers.0.securityContext.readOnlyRootFilesystem"), "true")
            .with(
                &format!("{POD}.containers.0.env"),
                &json!([{"name": "PIP_TRUSTED_HOST", "value": index.host}]).to_string(),
            );
        lab.create(&runtime);
        lab.submit_through_sdk("own", &index, padding);
        let log = lab.logs_of_success("j", 1).remove(0);
        assert!(
            log.contains("(user): tiny") && log.contains(&format!("result 1000650000 42 helper data {padding}\n")),
            "{log}"
        );
    }
}

#[test]
fn kubeflow_mcps_volumes_are_there_to_write_to() {
    let lab = Lab::with_pods().in_namespace(RESTRICTED);
    let job = running(&json!(["touch", "/.local/a", "/.cache/a", "/workspace/a", "/mnt/data/a"]))
        .with("metadata.labels", "{kubeflow-mcp/managed-by: mcp}")
        .with(
            "spec.runtimePatches",
            &patches(
                "{volumes: [{name: dot-local}, {name: dot-cache}, {name: workspace}, {name: data, emptyDir: {}}]}",
            ),
        );
    lab.submit_with(&restricted_runtime(&lab, "torch"), job);
    assert_eq!(lab.logs_of_success("j", 1), [""]);
}

#[test]
fn the_long_script_example_runs() {
    let lab = Lab::with_pods();
    lab.create(&example("long-script"));
    assert_eq!(lab.logs_of_success("j", 1), ["read 200000 characters, with the arguments --epochs 3\n"]);
}

#[test]
fn a_script_of_a_megabyte_keeps_its_arguments_and_its_exit_code() {
    let lab = Lab::with_pods();
    let script = "true\n".repeat(209_000) + r#"echo "$0|$1|$2|$(PET_NNODES)|"'$$'; exit 7"#;
    let runtime = lab.copy_of_runtime("torch").with("spec.template.spec.failurePolicy", "null");
    lab.submit_with(&runtime, running(&json!(["sh", "-c", script, "name", "a b", "-c"])));
    let ended = lab.run_to_the_end("j", 1).remove(0);
    assert_eq!((ended.code, ended.log.as_str()), (7, "name|a b|-c|1|$\n"));
}

#[test]
fn a_dozen_small_jobs_submitted_at_once_all_complete_with_no_service_links() {
    let lab = Lab::with_pods();
    lab.create(&parse("{apiVersion: v1, kind: Service, metadata: {name: crowd}, spec: {ports: [{port: 80}]}}"));
    let names: Vec<_> = (0..12).map(|index| format!("small{index}")).collect();
    std::thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| lab.create(&running(&json!(["env"])).with("metadata.name", name)));
        }
    });
    for name in &names {
        assert!(!lab.logs_of_success(name, 1)[0].contains("CROWD_"));
        assert_eq!(lab.pods(name, "")[0].at("spec.enableServiceLinks"), false);
    }
}
