//! `empty-dirs`, `/dev/shm`, and volumes that nothing mounts.

use serde_json::Value;
use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, PATCHED_JOB, POD, value};

const EMPTY_DIRS: &str = "metadata.annotations[trainyard.dev/empty-dirs]";
const SHARED_MEMORY: &str = "metadata.annotations[trainyard.dev/shared-memory]";

/// A patch that mounts the claim `own` at this path of the trainer.
fn own_mount(path: &str) -> String {
    let volumes = "volumes: [{name: own, persistentVolumeClaim: {claimName: own}}]";
    format!("{{{volumes}, containers: [{{name: node, volumeMounts: [{{name: own, mountPath: '{path}'}}]}}]}}")
}

fn runtime_mount(case: Case, path: &str) -> Case {
    case.pod("volumes", "[{name: base}]").container("volumeMounts", &format!("[{{name: base, mountPath: {path}}}]"))
}

#[test]
fn an_empty_dir_arrives_whole_by_either_route() {
    let volume = "{name: fast, emptyDir: {medium: Memory, sizeLimit: 1Gi}}";
    let mount = "containers: [{name: node, volumeMounts: [{name: fast, mountPath: /fast}]}]";
    for case in [
        Case::plain().patch("node", &format!("{{volumes: [{volume}], {mount}}}")),
        Case::plain()
            .setting("empty-dirs", "- mountPath: /fast\r\n  name: fast\r\n  medium: Memory\r\n  sizeLimit: 1Gi\r\n"),
        Case::plain()
            .setting("empty-dirs", r#"[{"mountPath":"/fast","name":"fast","medium":"Memory","sizeLimit":"1Gi"}]"#),
    ] {
        assert_eq!(case.rendered().volume_at("/fast"), &value(volume));
    }
}

#[test]
fn unnamed_empty_dirs_get_names_that_are_free() {
    let list = "[{mountPath: /a}, {mountPath: /b, sizeLimit: 1000000}, {mountPath: /c, name: trainyard-scratch}]";
    let rendered = Case::plain().setting("empty-dirs", list).rendered();
    assert_eq!(rendered.volume_at("/a"), &value("{name: trainyard-scratch-2, emptyDir: {}}"));
    assert_eq!(rendered.volume_at("/b"), &value("{name: trainyard-scratch-3, emptyDir: {sizeLimit: '1000000'}}"));
    assert_eq!(rendered.volume_at("/c")["name"], "trainyard-scratch");
}

#[test]
fn a_setting_is_the_jobs_then_the_runtimes_then_the_configurations() {
    let size = |case: &Case| case.rendered().volume_at("/dev/shm")["emptyDir"]["sizeLimit"].clone();
    let configured = Case::plain().configured("settings: {shared-memory: 1Gi, empty-dirs: [{mountPath: /a}]}");
    let in_runtime = configured.clone().runtime_setting("shared-memory", "2Gi");
    let in_job = in_runtime.clone().setting("shared-memory", "3Gi");
    assert_eq!([&configured, &in_runtime, &in_job].map(size), ["1Gi", "2Gi", "3Gi"]);
    assert_eq!(in_job.rendered().volume_at("/a")["emptyDir"], value("{}"));
    assert_eq!(in_job.setting("empty-dirs", "[]").rendered().volume_at("/a"), &Value::Null);
}

#[test]
fn at_one_path_the_job_beats_the_runtime_and_one_object_may_not_ask_twice() {
    let list = "[{mountPath: /data, name: listed}]";
    let winner = |case: Case| case.rendered().volume_at("/data")["name"].clone();
    let replacing = runtime_mount(Case::plain(), "/data").setting("empty-dirs", list);
    assert_eq!(replacing.rendered_despite(Warning, EMPTY_DIRS, "no longer sees").volume_at("/data")["name"], "listed");
    assert_eq!(winner(Case::plain().runtime_setting("empty-dirs", list).patch("node", &own_mount("/data"))), "own");
    assert_eq!(
        winner(runtime_mount(Case::plain(), "/data").configured(&format!("settings: {{empty-dirs: {list}}}"))),
        "base"
    );
    Case::plain().setting("empty-dirs", list).patch("node", &own_mount("/data/")).refused(EMPTY_DIRS, "another mount");
    runtime_mount(Case::plain(), "/data").runtime_setting("empty-dirs", list).refused(EMPTY_DIRS, "another mount");
    let clash = runtime_mount(Case::plain(), "/other").setting("empty-dirs", "[{mountPath: /data, name: base}]");
    clash.refused(EMPTY_DIRS, r#"a volume named "base""#);
}

#[test]
fn a_bad_setting_is_refused_with_the_nearest_valid_spelling() {
    for (name, text, words) in [
        ("empty-dir", "[]", r#"did you mean "empty-dirs"?"#),
        ("sharedMemory", "1Gi", r#"did you mean "shared-memory"?"#),
        ("shared-memory", "nevr", r#"did you mean "never"?"#),
        ("shared-memory", "8GB", "not a quantity"),
        ("shared-memory", "512m", "thousandths of a byte"),
        ("shared-memory", "0", "no size"),
        ("writable-home", "Always", r#"did you mean "always"?"#),
        ("writable-home", "true", "auto, always, never"),
        ("empty-dirs", "/scratch", "is not a list"),
        ("empty-dirs", "[{mountPath: /a", "is not YAML"),
        ("empty-dirs", "[{mountpath: /a}]", r#"did you mean "mountPath"?"#),
        ("empty-dirs", "[{name: a}]", "mountPath is missing"),
        ("empty-dirs", "[{mountPath: a}]", "absolute"),
        ("empty-dirs", "[{mountPath: /}]", "whole image"),
        ("empty-dirs", "[{mountPath: /a}, {mountPath: /a/}]", "item 2: an earlier item"),
        ("empty-dirs", "[{mountPath: /a, name: A_}]", "not a valid name"),
        ("empty-dirs", "[{mountPath: /a, medium: memory}]", r#""Memory"?"#),
        ("empty-dirs", "[{mountPath: /a, sizeLimit: big}]", "not a quantity"),
    ] {
        Case::plain().setting(name, text).refused(&format!("metadata.annotations[trainyard.dev/{name}]"), words);
    }
}

#[test]
fn a_setting_in_a_template_breaks_a_rule() {
    for name in trainyard_api::settings::ALL_NAMES {
        let path =
            format!("spec.runtimePatches[0].trainingRuntimeSpec.template.metadata.annotations[trainyard.dev/{name}]");
        let case = Case::plain().patch_template(&format!("metadata: {{annotations: {{trainyard.dev/{name}: never}}}}"));
        case.rendered_despite(Policy, &path, "no effect here");
    }
}

#[test]
fn shared_memory_has_a_size_limit_only_where_memory_has_none() {
    let source = |case: Case| case.rendered().volume_at("/dev/shm")["emptyDir"].clone();
    assert_eq!(source(Case::plain()), value("{medium: Memory, sizeLimit: 16Gi}"));
    assert_eq!(source(Case::plain().configured("sharedMemoryLimit: 2Gi")), value("{medium: Memory, sizeLimit: 2Gi}"));
    assert_eq!(source(Case::plain().trainer("resourcesPerNode.limits.memory", "64Gi")), value("medium: Memory"));
    assert_eq!(source(Case::plain().pod("resources.limits.memory", "64Gi")), value("medium: Memory"));
    assert_eq!(source(Case::plain().without_shared_memory()), Value::Null);
    assert_eq!(source(Case::plain().pod("hostIPC", "true")), Value::Null);
}

#[test]
fn every_container_of_a_training_pod_shares_dev_shm_and_no_other_pod_has_it() {
    let rendered = Case::plain()
        .pod("initContainers", "[{name: fetch, image: base}]")
        .pod("containers", "[{name: node, image: base}, {name: side, image: base}]")
        .extra_job("helper", None)
        .rendered();
    for container in [&rendered.pod(0)["initContainers"][0], rendered.trainer(), &rendered.pod(0)["containers"][1]] {
        assert_eq!(container["volumeMounts"], value("[{name: trainyard-shm, mountPath: /dev/shm}]"));
    }
    assert_eq!(rendered.pod(1).get("volumes"), None);
}

#[test]
fn a_users_own_shared_memory_wins() {
    let own = Case::plain().patch("node", &own_mount("/dev/shm/"));
    assert_eq!(own.rendered().pod(0)["volumes"].as_array().unwrap().len(), 1);
    own.setting("shared-memory", "1Gi").rendered_despite(Warning, SHARED_MEMORY, "its own /dev/shm");
    let listed = Case::plain().setting("empty-dirs", "[{mountPath: /dev/shm, name: own}]").rendered();
    assert_eq!(listed.volume_at("/dev/shm")["name"], "own");
    Case::plain().pod("hostIPC", "true").setting("shared-memory", "1Gi").rendered_despite(
        Policy,
        SHARED_MEMORY,
        "hostIPC",
    );
}

fn from_mcp(case: Case) -> Case {
    case.job("metadata.labels", "kubeflow-mcp/managed-by: mcp")
}

#[test]
fn kubeflow_mcps_volumes_are_mounted_where_their_names_say() {
    let field = format!("{PATCHED_JOB}.{POD}.volumes[0]");
    for (name, path) in [
        ("dot-local", "/.local"),
        ("tmp", "/tmp"),
        ("workspace", "/workspace"),
        ("home", "/home"),
        ("data", "/mnt/data"),
    ] {
        for source in ["emptyDir: {}", ""] {
            let case = Case::plain().patch("node", &format!("volumes: [{{name: {name}, {source}}}]"));
            let rendered = from_mcp(case.clone()).rendered_despite(Warning, &field, &format!("mounted at {path};"));
            assert_eq!(rendered.volume_at(path)["name"], name);
            assert_eq!(case.rendered_despite(Warning, &field, "unused").volume_at(path), &Value::Null);
        }
    }
    let under_mpi = from_mcp(Case::mpi()).patch("node", "volumes: [{name: home}]").plan();
    assert!(under_mpi.problems.iter().any(|it| it.message.ends_with("mounted at /mnt/home")));
}

#[test]
fn kubeflow_mcps_volumes_yield_to_the_users_mounts_and_ours_to_both() {
    let field = format!("{PATCHED_JOB}.{POD}.volumes[0]");
    let case = from_mcp(Case::plain()).patch("node", "volumes: [{name: tmp}]");
    let taken = runtime_mount(case.clone(), "/tmp").rendered_despite(Warning, &field, "unused");
    assert_eq!(taken.volume_at("/tmp")["name"], "base");
    let read_only = case.container("securityContext.readOnlyRootFilesystem", "true");
    assert_eq!(read_only.rendered_despite(Warning, &field, "mounted at").volume_at("/tmp")["name"], "tmp");
    let claim = from_mcp(Case::plain()).patch("node", "volumes: [{name: tmp, persistentVolumeClaim: {claimName: c}}]");
    claim.rendered_despite(Warning, &field, "unused");
}
