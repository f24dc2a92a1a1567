//! MPIJobs.

use serde_json::{Value, json};

use super::{assert_refused, converted, file, with};

const LAUNCHER: &str = "spec.mpiReplicaSpecs.Launcher.template.spec";
const WORKER: &str = "spec.mpiReplicaSpecs.Worker.template.spec";

fn job(changes: &[(&str, &str)]) -> [Value; 1] {
    [changes.iter().fold(file("mpijob").remove(0), |job, (path, yaml)| with(job, path, yaml))]
}

const V1: (&str, &str) = ("apiVersion", "kubeflow.org/v1");

#[test]
fn the_hostfile_has_the_same_nodes_and_slots() {
    let hostfile = |changes: &[_]| converted(&job(changes)).owned("ConfigMap", "/data/hostfile");
    let (workers, gpus) =
        ("j-node-0-0.j slots=2\nj-node-0-1.j slots=2\n", format!("{LAUNCHER}.containers.0.resources.limits"));
    let all = format!("{workers}j-launcher-0-0.j slots=2\n");
    assert_eq!(hostfile(&[]), workers);
    assert_eq!(hostfile(&[("spec.runLauncherAsWorker", "true")]), all);
    assert_eq!(hostfile(&[(&gpus, "nvidia.com/gpu: 2")]), workers);
    assert_eq!(hostfile(&[V1, (&gpus, "nvidia.com/gpu: 2")]), all);
    let on_gpus = format!("{WORKER}.containers.0.resources.limits");
    assert_eq!(
        hostfile(&[("spec.slotsPerWorker", "null"), (&on_gpus, "nvidia.com/gpu: 8")]),
        workers.replace('2', "1")
    );
}

#[test]
fn the_pods_are_the_users_with_what_the_mpi_operator_added() {
    let new = converted(&job(&[(&format!("{WORKER}.hostNetwork"), "true"), ("spec.runPolicy", "{}")]));
    assert_eq!(new.notes, [""; 0]);
    let worker = &new.pod(0)["containers"][0];
    assert_eq!(
        json!([worker["command"], worker["resources"]["limits"]["memory"]]),
        json!([["/usr/sbin/sshd", "-De"], "512Mi"])
    );
    assert_eq!(
        json!([new.pod(0)["dnsPolicy"], new.pod(0)["securityContext"]]),
        json!(["ClusterFirstWithHostNet", null])
    );
    assert_eq!(new.seen(1, 0, "K_MPI_JOB_ROLE NVIDIA_VISIBLE_DEVICES"), "launcher ");
    assert_eq!(new.jobset["spec"]["failurePolicy"]["maxRestarts"], 6);
}

#[test]
fn what_named_the_old_keys_hostfile_and_hosts_names_the_new_ones() {
    let init = "[{name: wait, image: a, args: [ssh j-worker-1.j.team.svc j-worker-0.j-worker j-worker-$i.j j-launcher], \
                volumeMounts: [{name: ssh-auth, mountPath: /a}, {name: mpi-job-config, mountPath: /b}, {name: own, mountPath: /c}]}]";
    let volumes = "[{name: own, secret: {secretName: j-ssh}}]";
    let new =
        converted(&job(&[(&format!("{LAUNCHER}.initContainers"), init), (&format!("{LAUNCHER}.volumes"), volumes)]));
    let init = &new.pod(1)["initContainers"][0];
    assert_eq!(init["args"][0], "ssh j-node-0-1.j.team.svc j-node-0-0.j j-node-0-$i.j j-launcher-0-0");
    assert_eq!([0, 1].map(|at| init["volumeMounts"][at]["name"].clone()), ["mpi-ssh-auth", "mpi-hostfile"]);
    assert_eq!(new.pod(1)["volumes"][0]["secret"]["secretName"], "j-mpi-ssh-auth");
}

#[test]
fn a_v1_worker_gets_a_server_that_is_in_nobodys_way() {
    let worker = |field, yaml| {
        converted(&job(&[V1, (&format!("{WORKER}.containers.0.{field}"), yaml)])).pod(0)["containers"][0].clone()
    };
    let (plain, own) = (worker("args", "[ignored]"), worker("command", "[/usr/sbin/sshd, -D]"));
    assert!(plain["args"].is_null() && plain["command"].to_string().contains("-p 22 "), "{plain}");
    let hook = own["lifecycle"]["postStart"].to_string();
    assert!(hook.contains("sshd") && !hook.contains("-p 22 "), "{hook}");
}

#[test]
fn a_launcher_with_no_workers_runs_alone() {
    let new = converted(&job(&[("spec.mpiReplicaSpecs.Worker", "null")]));
    assert_eq!(new.jobset["spec"]["replicatedJobs"].as_array().unwrap().len(), 1);
    assert_eq!(new.seen(0, 0, "OMPI_MCA_orte_default_hostfile"), "unset");
}

#[test]
fn another_mpi_and_what_only_the_old_operators_had_are_refused_by_name() {
    let arguments = format!("{LAUNCHER}.containers.0.args");
    for (changes, words) in [
        (&[("spec.mpiImplementation", "Intel")][..], "spec.mpiImplementation: Intel is not supported"),
        (&[("spec.mpiImplementation", "MPICH")], "MPICH is not supported"),
        (&[V1, ("spec.mpiDistribution", "IntelMPI")], "spec.mpiDistribution: IntelMPI is not supported"),
        (&[(&arguments, "[mpirun.mpich]")], "belongs to MPICH"),
        (&[V1, (&arguments, "[kubectl exec a]")], "use ssh"),
        (&[V1, (&arguments, "[horovodrun]"), (&format!("{WORKER}.hostNetwork"), "true")], "horovodrun calls ssh"),
        (
            &[V1, (&arguments, "[-mca, plm_rsh_agent, ssh]"), (&format!("{WORKER}.hostNetwork"), "true")],
            "remove that flag",
        ),
        (&[V1, (&format!("{WORKER}.securityContext.fsGroup"), "100")], "Worker.template.spec.securityContext.fsGroup"),
        (&[V1, (&format!("{WORKER}.securityContext.runAsUser"), "7")], "runs as user 0 and the workers as 7"),
        (&[(&arguments, "[grep -c worker /etc/mpi/hostfile]")], "look for -node-"),
        (&[V1, (&arguments, "[-genv, I_MPI_DEBUG=5]")], "Intel MPI"),
        (&[(&arguments, "[--host-discovery-script, /etc/mpi/discover_hosts.sh]")], "--hostfile /etc/mpi/hostfile"),
        (&[("spec.mpiReplicaSpecs.Launcher", "null")], "Launcher is missing"),
        (&[("apiVersion", "kubeflow.org/v1alpha2")], "kubeflow.org/v2beta1 or kubeflow.org/v1"),
    ] {
        assert_refused(&job(changes), words);
    }
}

#[test]
fn a_script_in_a_config_map_may_not_use_the_old_operators_files() {
    let [job] = job(&[(&format!("{LAUNCHER}.volumes"), "[{name: a, projected: {sources: [{configMap: {name: b}}]}}]")]);
    let map = json!({"kind": "ConfigMap", "metadata": {"name": "b"}, "data": {"run": "/etc/mpi/discover_hosts.sh"}});
    assert_refused(&[job, map], "data[\"run\"]: discover_hosts.sh lists the hosts");
}
