//! A launcher and its workers.

use serde_json::{Value, json};
use trainyard_plan::Severity::{Policy, Warning};
use trainyard_plan::admission;

use crate::support::{Case, JOBS, POD, Rendered, assert_one, env_of, value};

const WORKERS: usize = 0;
const LAUNCHER: usize = 1;

fn as_node() -> Case {
    Case::mpi().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true")
}

fn main_of(rendered: &Rendered, job: usize) -> &Value {
    &rendered.pod(job)["containers"][0]
}

fn counts(rendered: &Rendered) -> [i64; 2] {
    [WORKERS, LAUNCHER].map(|job| rendered.job(job)["template"]["spec"]["parallelism"].as_i64().unwrap())
}

fn hostfile(case: &Case) -> String {
    case.owned_objects().hostfile.unwrap().data.unwrap()["hostfile"].clone()
}

#[test]
fn there_is_one_launcher_and_the_nodes_are_workers_wherever_their_number_is_written() {
    for (case, expected) in [
        (Case::mpi(), [1, 1]),
        (Case::mpi().trainer("numNodes", "3"), [3, 1]),
        (Case::mpi().runtime("spec.mlPolicy.numNodes", "4"), [4, 1]),
        (Case::mpi().node("template.spec.parallelism", "5"), [5, 1]),
        (Case::mpi().node("template.spec.parallelism", "5").trainer("numNodes", "2"), [2, 1]),
        (Case::mpi().node("replicas", "2").runtime("spec.mlPolicy.numNodes", "6"), [3, 1]),
        (as_node(), [0, 1]),
        (as_node().trainer("numNodes", "3"), [2, 1]),
        (as_node().runtime("spec.mlPolicy.numNodes", "4"), [3, 1]),
    ] {
        assert_eq!(counts(&case.rendered()), expected, "{case:?}");
    }
    let path = format!("{JOBS}.1.template.spec.parallelism");
    let doubled = Case::mpi().runtime(&path, "2").rendered_despite(Warning, &path.replace(".1", "[1]"), "one launcher");
    assert_eq!(counts(&doubled), [1, 1]);
}

#[test]
fn a_launcher_that_is_a_node_resolves_its_own_line_and_keeps_its_other_aliases() {
    let aliases = |case: Case| case.rendered().pod(LAUNCHER)["hostAliases"].clone();
    assert_eq!(aliases(Case::mpi()), Value::Null);
    assert_eq!(aliases(as_node()), value("[{ip: 127.0.0.1, hostnames: [demo-launcher-0-0.demo]}]"));
    let own = as_node().runtime(&format!("{JOBS}.1.{POD}.hostAliases"), "[{ip: 127.0.0.1, hostnames: [proxy]}]");
    assert_eq!(aliases(own), value("[{ip: 127.0.0.1, hostnames: [proxy, demo-launcher-0-0.demo]}]"));
}

#[test]
fn the_hostfile_names_each_node_in_the_jobs_order() {
    assert_eq!(hostfile(&as_node()), "demo-launcher-0-0.demo slots=1\n");
    let three = as_node().trainer("numNodes", "3").trainer("numProcPerNode", "4");
    assert_eq!(
        hostfile(&three),
        "demo-node-0-0.demo slots=4\ndemo-node-0-1.demo slots=4\ndemo-launcher-0-0.demo slots=4\n"
    );
    let spread = Case::mpi().node("replicas", "2").trainer("numNodes", "2");
    assert_eq!(
        hostfile(&spread.runtime("spec.template.spec.network.subdomain", "ring")),
        "demo-node-0-0.ring slots=1\ndemo-node-1-0.ring slots=1\n"
    );
    Case::mpi().trainer("numNodes", "34184").refused("spec.trainer.numNodes", "at most 34183 nodes");
    assert!(hostfile(&Case::mpi().trainer("numNodes", "34183")).len() <= 1 << 20);
}

#[test]
fn slots_are_the_jobs_number_or_the_policys_or_the_devices_that_a_worker_ends_up_with() {
    let gpus = || Case::mpi().container("resources.limits", "nvidia.com/gpu: 4");
    let policy = |case: Case| case.runtime("spec.mlPolicy.mpi.numProcPerNode", "2");
    for (case, slots) in [
        (gpus(), 4),
        (gpus().trainer("resourcesPerNode.requests", "cpu: 8"), 4),
        (Case::mpi().trainer("resourcesPerNode.limits", "nvidia.com/gpu: 8"), 8),
        (policy(gpus()), 2),
        (policy(gpus()).trainer("numProcPerNode", "1"), 1),
    ] {
        assert_eq!(hostfile(&case), format!("demo-node-0-0.demo slots={slots}\n"));
        let env = env_of(main_of(&case.rendered(), LAUNCHER));
        for name in ["OMPI_MCA_orte_set_default_slots", "PRTE_MCA_prte_set_default_slots"] {
            assert!(env.contains(&format!("{name}={slots}")), "{env:?}");
        }
    }
    let uneven = gpus().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true").trainer("numNodes", "2");
    uneven.rendered_despite(Warning, &format!("{JOBS}[0]"), "\"launcher\" has 0");
}

#[test]
fn image_variables_and_resources_reach_every_rank_and_the_command_only_the_launcher() {
    let trainer = "{numNodes: 2, image: own, command: [mpirun], args: [train], env: [{name: A, value: b}], \
                   resourcesPerNode: {limits: {cpu: '3'}}}";
    for (case, is_node) in [(Case::mpi(), false), (as_node(), true)] {
        let rendered = case.container("command", "[sshd]").job("spec.trainer", trainer).reporting().rendered();
        let [worker, launcher] = [WORKERS, LAUNCHER].map(|job| main_of(&rendered, job));
        for container in [worker, launcher] {
            assert_eq!(container["image"], "own");
            assert!(env_of(container).contains(&"A=b".into()));
            let mounts = container["volumeMounts"].to_string();
            assert!(mounts.contains("/dev/shm") && mounts.contains("/var/run/secrets/kubeflow"), "{mounts}");
            assert_eq!(container["ports"], Value::Null);
        }
        assert_eq!(json!([worker["command"], worker["args"]]), value("[[sshd], null]"));
        assert_eq!(json!([launcher["command"], launcher["args"]]), value("[[mpirun], [train]]"));
        assert_eq!(worker["resources"]["limits"]["cpu"], "3");
        assert_eq!(launcher["resources"] == worker["resources"], is_node);
        assert!(!env_of(worker).concat().contains("MCA"));
    }
}

#[test]
fn the_launcher_has_the_variables_of_both_open_mpis_and_only_the_defaults_may_be_overridden() {
    let own = Case::mpi().trainer("env", "[{name: OMPI_MCA_orte_launch_agent, value: own}]");
    assert_eq!(
        env_of(main_of(&own.rendered(), LAUNCHER)),
        [
            "OMPI_MCA_orte_default_hostfile=/etc/mpi/hostfile",
            "OMPI_MCA_orte_keep_fqdn_hostnames=true",
            "OMPI_MCA_orte_set_default_slots=1",
            "OMPI_MCA_plm_rsh_args=-o ConnectionAttempts=10",
            "PRTE_MCA_prte_default_hostfile=/etc/mpi/hostfile",
            "PRTE_MCA_prte_keep_fqdn_hostnames=false",
            "PRTE_MCA_prte_set_default_slots=1",
            "PRTE_MCA_plm_ssh_args=-o ConnectionAttempts=10",
            "OMPI_MCA_orte_launch_agent=own",
            "PRTE_MCA_prte_launch_agent=. /trainyard/mpi/env; prted",
            "PRTE_MCA_plm_ssh_no_tree_spawn=1",
            "OMPI_ALLOW_RUN_AS_ROOT=1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
            "PYTHONUNBUFFERED=1",
        ]
    );
    let reserved = Case::mpi().trainer("env", "[{name: PRTE_MCA_plm_ssh_args, value: a}]");
    reserved.rendered_despite(Policy, "spec.trainer.env[0]", "the MPI policy sets");
    Case::mpi().trainer("env", "[{name: A=B}]").refused("spec.trainer.env[0]", "A=B");
}

#[test]
fn a_workers_own_hook_runs_after_ours_and_one_that_cannot_draws_a_warning() {
    let hooks = "{postStart: {exec: {command: [warm, up]}}, preStop: {sleep: {seconds: 1}}}";
    let lifecycle = Case::mpi().container("lifecycle", hooks).rendered().trainer()["lifecycle"].clone();
    let chained = json!(["/bin/sh", "-c", "export -p >/trainyard/mpi/env && exec \"$@\"", "sh", "warm", "up"]);
    assert_eq!(lifecycle, json!({"postStart": {"exec": {"command": chained}}, "preStop": {"sleep": {"seconds": 1}}}));

    let sleeping = Case::mpi().container("lifecycle.postStart", "sleep: {seconds: 1}");
    let rendered = sleeping.rendered_despite(Warning, &format!("{JOBS}[0].{POD}"), "do not reach the ranks");
    assert!(!env_of(main_of(&rendered, LAUNCHER)).concat().contains("launch_agent"));
}

#[test]
fn the_private_key_has_a_mode_that_ssh_accepts_and_its_user_can_read() {
    let in_home = || Case::mpi().runtime("spec.mlPolicy.mpi.sshAuthMountPath", "/home/u/.ssh");
    for (case, path, mode) in [
        (Case::mpi(), "/root/.ssh", 0o600),
        (in_home().container("securityContext.runAsUser", "0"), "/home/u/.ssh", 0o600),
        (in_home().pod("securityContext", "{runAsUser: 1000, fsGroup: 1000}"), "/home/u/.ssh", 0o640),
        (in_home(), "/home/u/.ssh", 0o644),
    ] {
        let rendered = case.rendered();
        let secret = &rendered.volume_at(path)["secret"];
        assert_eq!(secret["secretName"], json!(case.owned_objects().ssh_keys.unwrap().metadata.name));
        assert_eq!(secret["items"][0], json!({"key": "ssh-privatekey", "path": "id_rsa", "mode": mode}));
    }
    assert!(!env_of(main_of(&in_home().rendered(), LAUNCHER)).concat().contains("AS_ROOT"));
    let grouped = Case::mpi().pod("securityContext.fsGroup", "5");
    grouped.rendered_despite(Warning, &format!("{JOBS}[0].{POD}.securityContext.fsGroup"), "ssh refuses");

    let own = Case::mpi().pod("volumes", "[{name: own, secret: {secretName: own}}]");
    let own = own.container("volumeMounts", "[{name: own, mountPath: /root/.ssh/}]");
    let rendered = own.rendered_despite(Warning, &format!("{JOBS}[0].{POD}"), "SSH keys");
    assert!(!rendered.pod(WORKERS).to_string().contains("mpi-ssh-auth"));
}

#[test]
fn the_job_ends_with_its_launcher_and_what_follows_it_and_never_with_absent_workers() {
    const PATH: &str = "spec.template.spec.successPolicy";
    let targets = |case: Case| case.rendered().0["spec"]["successPolicy"]["targetReplicatedJobs"].clone();
    assert_eq!(targets(Case::mpi()), json!(["launcher"]));
    let upload = Case::mpi().extra_job("upload", None);
    let upload = upload.runtime(&format!("{JOBS}.2.dependsOn"), "[{name: launcher, status: Complete}]");
    assert_eq!(targets(upload), json!(["launcher", "upload"]));
    assert_eq!(
        targets(as_node().runtime(PATH, "{operator: Any, targetReplicatedJobs: [node, launcher]}")),
        json!(["launcher"])
    );
    let endless = Case::mpi().runtime(PATH, "{operator: All, targetReplicatedJobs: [node]}");
    endless.rendered_despite(Warning, &format!("{PATH}.targetReplicatedJobs"), "only if its workers exit");
}

#[test]
fn a_layout_that_cannot_work_stops_a_job_and_only_warns_of_its_runtime() {
    let label = format!("{JOBS}[1].template.metadata.labels[trainer.kubeflow.org/trainjob-ancestor-step]");
    let renamed = || Case::mpi().node("name", "workers").runtime(&format!("{JOBS}.1.dependsOn"), "[]");
    for (case, path, words) in [
        (
            renamed().extra_job("launcher", None).runtime(&format!("{JOBS}.1.name"), "boss"),
            label,
            "in the launcher's place",
        ),
        (Case::with("mpi").container("command", "[mpirun, a]"), "spec.mlPolicy.numNodes".into(), "no launcher"),
        (renamed().runtime("spec.mlPolicy.numNodes", "2"), "spec.mlPolicy.numNodes".into(), "no workers"),
        (Case::mpi().container("name", "worker"), format!("{JOBS}[0].{POD}.containers"), "\"worker\""),
        (Case::mpi().runtime(&format!("{JOBS}.1.replicas"), "2"), format!("{JOBS}[1].replicas"), "the same workers"),
        (
            Case::mpi().runtime("spec.mlPolicy.mpi.mpiImplementation", "''"),
            "spec.mlPolicy.mpi.mpiImplementation".into(),
            "empty",
        ),
        (
            Case::mpi().runtime("spec.mlPolicy.mpi.sshAuthMountPath", ".ssh"),
            "spec.mlPolicy.mpi.sshAuthMountPath".into(),
            ".ssh",
        ),
    ] {
        case.refused(&path, words);
        assert_one(&admission::review_runtime(&case.objects().1, None), Warning, &path, words);
    }
    let alone = renamed().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true");
    assert_eq!(hostfile(&alone), "demo-launcher-0-0.demo slots=1\n");
    alone.trainer("numNodes", "2").refused("spec.trainer.numNodes", "no workers");
    let nameless = Case::mpi().runtime("spec.template.spec.network.enableDNSHostnames", "false");
    nameless.refused("spec.template.spec.network.enableDNSHostnames", "no DNS names");
}

#[test]
fn a_patch_that_misses_a_launcher_with_ranks_and_a_launcher_that_never_starts_draw_a_warning() {
    const POOL: &str = "nodeSelector: {pool: a}";
    let patched = as_node().patch("node", POOL);
    let path = "spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0]";
    patched.rendered_despite(Warning, path, "repeat the patch for job \"launcher\"");
    patched.patch("launcher", POOL).rendered();
    Case::mpi().patch("node", POOL).rendered();

    let late = Case::mpi().runtime(&format!("{JOBS}.1.dependsOn"), "[{name: node, status: Complete}]");
    late.rendered_despite(Warning, &format!("{JOBS}[1].dependsOn"), "only if its workers exit");
}

const LABEL: &str = "{trainer.kubeflow.org/trainjob-ancestor-step: trainer}";

#[test]
fn the_names_of_the_jobs_decide_their_roles_wherever_the_label_is() {
    let labelled = |[workers, launcher]: [&str; 2]| {
        let case = Case::mpi().trainer("numNodes", "3").node("template.metadata.labels", workers);
        case.runtime(&format!("{JOBS}.1.template.metadata.labels"), launcher)
    };
    let usual = labelled(["{}", LABEL]).rendered().0;
    for labels in [["{}", "{}"], [LABEL, "{}"], [LABEL, LABEL]] {
        assert_eq!(labelled(labels).rendered().0, usual, "{labels:?}");
    }
    let label = format!("{JOBS}[0].template.metadata.labels[trainer.kubeflow.org/trainjob-ancestor-step]");
    labelled([LABEL, "{}"]).trainer("command", "[mpirun]").refused(&label, "in the launcher's place");
}

#[test]
fn any_container_may_mount_the_keys_and_the_launchers_the_hostfile() {
    let init = |volume| format!("[{{name: copy, image: a, volumeMounts: [{{name: {volume}, mountPath: /from}}]}}]");
    let own = Case::mpi().pod("initContainers", &init("mpi-ssh-auth")).pod("volumes", "[{name: ssh, emptyDir: {}}]");
    let own = own.container("volumeMounts", "[{name: ssh, mountPath: /root/.ssh}]");
    let rendered = own.runtime(&format!("{JOBS}.1.{POD}.initContainers"), &init("mpi-hostfile")).rendered();
    assert!(rendered.pod(WORKERS)["volumes"].to_string().contains("demo-mpi-ssh-auth"));
    assert_eq!(rendered.volume_at("/root/.ssh")["name"], "ssh");
    let path = format!("{JOBS}[0].{POD}.initContainers[0].volumeMounts[0].name");
    Case::mpi().pod("initContainers", &init("mpi-hostfile")).refused(&path, "no volume");
    Case::with("torch").pod("initContainers", &init("mpi-ssh-auth")).refused(&path, "no volume");
}

#[test]
fn a_container_of_another_name_may_set_up_ssh_itself_unless_the_job_has_something_for_it() {
    let own =
        Case::mpi().container("name", "worker").container("volumeMounts", "[{name: mpi-ssh-auth, mountPath: /a}]");
    let path = format!("{JOBS}[0].{POD}.containers");
    let rendered = own.rendered_despite(Warning, &path, "its own SSH keys");
    assert_eq!(rendered.volume_at("/a")["secret"]["secretName"], "demo-mpi-ssh-auth");
    assert!(!env_of(main_of(&rendered, LAUNCHER)).concat().contains("launch_agent"));
    own.trainer("image", "other").refused(&path, "takes nothing from spec.trainer");
}
