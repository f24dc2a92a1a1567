//! `writable-home`.

use serde_json::{Value, json};

use crate::support::{Case, JOBS, POD, env_of};

const HOME: &str = "/trainyard/home";
const OPENSHIFT: &str = "annotations: {openshift.io/sa.scc.uid-range: 1000650000/10000}";

fn read_only() -> Case {
    Case::plain().patch("node", "containers: [{name: node, securityContext: {readOnlyRootFilesystem: true}}]")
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
