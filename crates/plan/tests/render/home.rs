//! `writable-home`.

use serde_json::{Value, json};
use trainyard_plan::Severity::Warning;

use crate::support::{Case, JOBS, POD, env_of};

const HOME: &str = "/trainyard/home";
const OPENSHIFT: &str = "annotations: {openshift.io/sa.scc.uid-range: 1000650000/10000}";

fn read_only() -> Case {
    Case::plain().patch("node", "containers: [{name: node, securityContext: {readOnlyRootFilesystem: true}}]")
}

fn with_claim(more_of_the_mount: &str) -> Case {
    read_only()
        .pod("volumes", "[{name: own, persistentVolumeClaim: {claimName: own}}]")
        .container("volumeMounts", &format!("[{{name: own, mountPath: /workspace, {more_of_the_mount}}}]"))
}

/// Whether the trainer gets a home, and a `/tmp`.
fn gets(case: &Case) -> (bool, bool) {
    let rendered = case.rendered();
    let has_home = rendered.volume_at(HOME)["emptyDir"].is_object();
    assert_eq!(rendered.env().contains(&format!("HOME={HOME}")), has_home);
    (has_home, rendered.volume_at("/tmp")["emptyDir"].is_object())
}

#[test]
fn a_home_is_given_where_the_images_cannot_be_written_to() {
    let user = |uid| Case::plain().pod("securityContext.runAsUser", uid);
    assert_eq!(gets(&Case::plain()), (false, false));
    assert_eq!(gets(&user("65535")), (false, false));
    assert_eq!(gets(&user("65536")), (true, false));
    assert_eq!(gets(&user("1000650000").container("securityContext.runAsUser", "1000")), (false, false));
    assert_eq!(gets(&Case::plain().in_namespace(OPENSHIFT)), (true, false));
    assert_eq!(gets(&read_only()), (true, true));
    assert_eq!(gets(&Case::plain().setting("writable-home", "always")), (true, false));
    assert_eq!(gets(&read_only().in_namespace(OPENSHIFT).setting("writable-home", "never")), (false, false));
}

#[test]
fn the_users_home_and_tmp_stand() {
    let case = read_only().setting("empty-dirs", "[{mountPath: /tmp, name: own}]");
    let rendered = case.trainer("env", "[{name: CACHE, value: $(HOME)/c}, {name: HOME, value: /tmp/me}]").rendered();
    assert_eq!(rendered.env(), ["PYTHONUNBUFFERED=1", "HOME=/tmp/me", "CACHE=$(HOME)/c"]);
    assert_eq!(rendered.volume_at("/tmp")["name"], "own");
}

#[test]
fn an_initializer_gets_a_home_and_a_sidecar_does_not() {
    let rendered = Case::plain()
        .in_namespace(OPENSHIFT)
        .pod("containers", "[{name: node, image: base}, {name: side, image: base}]")
        .extra_job("model-initializer", Some("model-initializer"))
        .runtime(&format!("{JOBS}.1.{POD}.containers.0.env"), "[{name: HF_HOME, value: $(HOME)/hf}]")
        .rendered();
    assert_eq!(env_of(&rendered.pod(1)["containers"][0]), [&format!("HOME={HOME}"), "HF_HOME=$(HOME)/hf"]);
    assert_eq!(rendered.pod(0)["containers"][1]["env"], Value::Null);
}

#[test]
fn only_the_sdks_command_is_made_movable_and_it_keeps_its_lines() {
    let sdk = "\nread -r -d '' SCRIPT << EOM\n\nf()\n\nEOM\nprintf \"%s\" \"$SCRIPT\" > \"t.py\"\ntorchrun \"t.py\"";
    let script = |case: Case, script: &str| {
        let rendered = case.job_value("spec.trainer.command", json!(["bash", "-c", script])).rendered();
        assert_eq!(rendered.trainer().get("workingDir"), None);
        rendered.trainer()["command"][2].as_str().unwrap().to_owned()
    };
    let moved = script(read_only(), sdk);
    assert!(moved.starts_with("[ -w . ] || ") && moved.ends_with(sdk), "{moved}");
    assert_eq!(moved.lines().count(), sdk.lines().count());
    assert_eq!(script(Case::plain(), sdk), sdk);
    assert_eq!(script(read_only(), "python train.py"), "python train.py");
}

#[test]
fn with_env_from_the_defaults_come_from_a_config_map_that_the_users_sources_override() {
    let defaults = |case: Case| {
        let case = case.container("envFrom", "[{secretRef: {name: own}}]");
        let maps = trainyard_plan::default_env_maps(&case.objects().0, &case.plan().jobset.unwrap().spec);
        let sources = json!([{"configMapRef": {"name": maps[0].metadata.name}}, {"secretRef": {"name": "own"}}]);
        assert_eq!((&case.rendered().trainer()["envFrom"], case.rendered().env()), (&sources, vec![]));
        json!(maps[0].data)
    };
    assert_eq!(defaults(Case::plain()), json!({"PYTHONUNBUFFERED": "1"}));
    let packages = format!("{HOME}/.local");
    assert_eq!(defaults(read_only()), json!({"PYTHONUNBUFFERED": "1", "HOME": HOME, "PYTHONUSERBASE": packages}));
    assert_eq!(defaults(with_claim("")), defaults(read_only()));
}

#[test]
fn an_initializers_secret_can_set_its_home() {
    let case = Case::plain().in_namespace(OPENSHIFT).extra_job("model-initializer", Some("model-initializer"));
    let rendered = case.job("spec.initializer.model", "{secretRef: {name: keys}}").rendered_despite(
        Warning,
        "spec.initializer.model",
        "mounts none",
    );
    let container = &rendered.pod(1)["containers"][0];
    assert_eq!((&container["env"], &container["envFrom"][1]["secretRef"]["name"]), (&Value::Null, &json!("keys")));
}

#[test]
fn the_images_home_is_linked_by_the_commands_own_interpreter_or_else_by_sh() {
    let program = |case: Case| case.rendered().pod(0)["initContainers"][0]["command"][0].as_str().map(String::from);
    for (trainer, expected) in [
        ("{command: [bash, -c, train]}", Some("bash")),
        ("{command: [.venv/bin/python3.12, train.py]}", Some(".venv/bin/python3.12")),
        ("{command: [torchrun, train.py]}", Some("python3")),
        ("{command: [./train.sh]}", Some("/bin/sh")),
        ("{args: [python, train.py]}", Some("/bin/sh")),
        ("{command: [uv, run, train.py]}", Some("/bin/sh")),
        ("{command: [/opt/conda/bin/torchrun]}", Some("/bin/sh")),
        ("{args: [--epochs=3]}", Some("/bin/sh")),
        ("{command: [/train], env: [{name: HOME, value: /trainyard/home}]}", None),
        ("{command: [python], env: [{name: HOME, value: /tmp}]}", None),
    ] {
        assert_eq!(program(read_only().job("spec.trainer", trainer)).as_deref(), expected, "{trainer}");
    }
    assert_eq!(program(Case::plain().trainer("command", "[python]")), None);
}

#[test]
fn the_init_container_sees_the_images_home_and_takes_no_device() {
    let rendered = read_only()
        .trainer("command", "[python]")
        .trainer("env", "[{name: ROOT, value: /opt}, {name: DATA, value: large}, {name: PATH, value: $(ROOT)/bin}]")
        .trainer("resourcesPerNode", "{limits: {cpu: '2', nvidia.com/gpu: '1'}}")
        .rendered();
    let init = &rendered.pod(0)["initContainers"][0];
    assert_eq!(env_of(init), ["ROOT=/opt", "PATH=$(ROOT)/bin"]);
    assert_eq!(init["resources"], json!({"limits": {"cpu": "2"}}));
    for field in ["image", "securityContext", "volumeMounts"] {
        assert_eq!(init[field], rendered.trainer()[field]);
    }
}

#[test]
fn the_home_is_no_mount_point_where_the_images_may_be_on_a_claim() {
    let rendered = with_claim("").rendered();
    assert!(rendered.volume_at("/trainyard")["emptyDir"].is_object() && rendered.volume_at(HOME).is_null());
    assert_eq!(rendered.var("HOME"), HOME);
    assert_eq!(rendered.pod(0)["initContainers"][0]["volumeMounts"], rendered.trainer()["volumeMounts"]);

    assert_eq!(gets(&with_claim("readOnly: true")), (true, true));
    // With no init container, nothing would make the directory.
    assert_eq!(gets(&with_claim("").trainer("env", "[{name: HOME, value: /trainyard/home}]")), (true, true));
}
