//! The jobs of the Training Operator.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{JOBS, POD, V1Job, assert_refused, convert, documents};
use crate::trainyard;

const V1_VARIABLES: &str = "RANK WORLD_SIZE MASTER_ADDR MASTER_PORT";

#[test]
fn each_kind_becomes_one_trainjob_whose_pods_have_v1s_variables() {
    for (kind, runtime, names) in [
        ("PyTorchJob", "torch-distributed", V1_VARIABLES),
        ("XGBoostJob", "xgboost-distributed", V1_VARIABLES),
        ("JAXJob", "jax-distributed", "PROCESS_ID NUM_PROCESSES COORDINATOR_ADDRESS COORDINATOR_PORT"),
    ] {
        let new = V1Job::of(kind).converted();
        assert_eq!((new.objects.len(), &new.notes[..]), (1, &[][..]), "{kind}");
        assert_eq!(new.objects[0]["spec"]["runtimeRef"], json!({"name": runtime}));
        assert_eq!(new.job(0)["template"]["spec"]["parallelism"], 3);
        assert_eq!(new.seen(0, 2, names), "2 3 old-node-0-0.old 29500");
    }
    let workers = V1Job::of("XGBoostJob").converted().seen(0, 0, "WORKER_ADDRS");
    assert_eq!(workers, "old-node-0-1.old,old-node-0-2.old");
}

#[test]
fn the_users_variables_volumes_resources_and_run_policy_are_kept() {
    let old = V1Job::torch()
        .pods("containers.0.env", "[{name: PYTHONUNBUFFERED, value: '0'}, {name: SHARD, value: 'no: $(RANK)'}]")
        .pods("containers.0.resources", "{limits: {nvidia.com/gpu: 2}, requests: {cpu: 500m}}")
        .pods("containers.0.volumeMounts", "[{name: data, mountPath: /data, readOnly: true}]")
        .pods("volumes", "[{name: data, persistentVolumeClaim: {claimName: images}}]")
        .with("metadata", "{name: old, namespace: team, labels: {a: b}, uid: stored, resourceVersion: '1'}")
        .with(
            "spec.runPolicy",
            "{backoffLimit: 3, activeDeadlineSeconds: 60, suspend: true, ttlSecondsAfterFinished: 0}",
        );
    // The second job has a field that no patch can hold, and so needs a runtime of its own.
    for (old, objects) in [(old.clone(), 1), (old.pods("containers.0.workingDir", "/code"), 2)] {
        let new = old.converted();
        assert_eq!((new.objects.len(), &new.notes[..]), (objects, &[][..]));
        assert_eq!(new.seen(0, 1, "PYTHONUNBUFFERED SHARD WORLD_SIZE"), "0 no: 1 3");
        let (pod, job) = (new.pod(0), new.objects.last().unwrap());
        let container = &pod["containers"][0];
        assert_eq!([&container["image"], &container["resources"]["requests"]["cpu"]], ["mine:1", "500m"]);
        assert_eq!(container["resources"]["limits"]["nvidia.com/gpu"], "2");
        assert_eq!(container["volumeMounts"][0], json!({"name": "data", "mountPath": "/data", "readOnly": true}));
        assert_eq!(pod["volumes"][0]["persistentVolumeClaim"]["claimName"], "images");
        assert_eq!([&job["spec"]["activeDeadlineSeconds"], &job["spec"]["suspend"]], [&json!(60), &json!(true)]);
        let annotations =
            json!({"trainyard.dev/ttl-after-finished": "0s", "trainyard.dev/resolve-hostnames": "always"});
        let metadata = json!({"name": "old", "namespace": "team", "labels": {"a": "b"}, "annotations": annotations});
        assert_eq!(job["metadata"], metadata);
        assert_eq!(new.objects[0]["metadata"]["namespace"], "team");
    }
}

#[test]
fn the_world_size_counts_processes_as_v1_does() {
    let new = V1Job::torch().with("spec.nprocPerNode", "'2'").converted();
    assert_eq!(new.seen(0, 1, "WORLD_SIZE PET_NNODES PET_NPROC_PER_NODE"), "6 3 2");
}

#[test]
fn the_restart_policy_and_the_backoff_limit_become_the_number_of_restarts() {
    let restarts = |old: V1Job| old.converted().jobset["spec"]["failurePolicy"]["maxRestarts"].as_u64().unwrap_or(0);
    let never = V1Job::torch().group("Master", "restartPolicy", "Never").group("Worker", "restartPolicy", "Never");
    let limited = |limit| V1Job::torch().with("spec.runPolicy.backoffLimit", limit);
    assert_eq!([never, limited("7"), limited("3"), limited("null")].map(restarts), [0, 7, 3, 65535]);
    assert_eq!(limited("7").converted().objects.len(), 1);
    V1Job::torch().group("Worker", "restartPolicy", "Never").assert_refused("Worker.restartPolicy: differs");
    for policy in ["Always", "ExitCode"] {
        V1Job::of("JAXJob")
            .group("Worker", "restartPolicy", policy)
            .assert_refused(&format!("{policy} cannot carry over"));
    }
}

#[test]
fn workers_that_differ_from_the_master_keep_their_own_template_and_go_on_counting() {
    let new = V1Job::torch().group("Worker", "template.spec.containers.0.resources", "limits: {cpu: 4}").converted();
    assert_eq!(new.noted_fields(), ["spec.pytorchReplicaSpecs.Worker.template.spec.containers[0].resources"]);
    assert_eq!([&new.job(1)["name"], &new.job(1)["replicas"]], [&json!("worker"), &json!(2)]);
    assert_eq!(new.pod(0)["containers"][0]["resources"], Value::Null);
    assert_eq!(new.pod(1)["containers"][0]["resources"]["limits"].to_string().replace('"', ""), "{cpu:4}");
    assert_eq!(new.seen(0, 0, V1_VARIABLES), "0 3 old-node-0-0.old 29500");
    assert_eq!(new.seen(1, 2, V1_VARIABLES), "2 3 old-node-0-0.old 29500");
}

#[test]
fn a_runtime_is_named_for_what_it_holds() {
    let name = |directory| {
        let new = V1Job::torch().pods("containers.0.workingDir", directory).converted();
        assert_eq!(new.objects[0].pointer(&format!("{JOBS}/0{POD}/containers/0/workingDir")).unwrap(), directory);
        assert_eq!(new.objects[0]["metadata"]["name"], new.objects[1]["spec"]["runtimeRef"]["name"]);
        new.objects[0]["metadata"]["name"].clone()
    };
    assert_eq!(name("/a"), name("/a"));
    assert_ne!(name("/a"), name("/b"));
}

#[test]
fn every_field_that_is_not_carried_over_is_named() {
    let new = V1Job::torch()
        .with("metadata.finalizers", "[example.com/a]")
        .with("spec.runPolicy", "{cleanPodPolicy: None, backofLimit: 1}")
        .with("spec.successPolicy", "All")
        .pods("containers.0.env", "[{name: RANK, value: '0'}]")
        .converted();
    let expected = [
        "metadata.finalizers",
        "spec.pytorchReplicaSpecs.Master",
        "spec.runPolicy.backofLimit",
        "spec.runPolicy.cleanPodPolicy",
        "spec.successPolicy",
    ];
    assert_eq!(BTreeSet::from_iter(new.noted_fields()), expected.into());
    assert_eq!(new.seen(0, 2, "RANK"), "2");
}

#[test]
fn the_old_names_of_hosts_become_the_new_ones_and_other_text_stays() {
    let argument = |text: &str| V1Job::torch().pods("containers.0.args", &json!([text]).to_string());
    for (old, new) in [
        ("--host=old-master-0", "--host=old-node-0-0"),
        ("tcp://old-worker-1:23456,old-worker-0", "tcp://old-node-0-2:23456,old-node-0-1"),
        ("old-master-0.team.svc.cluster.local", "old-node-0-0.old.team.svc.cluster.local"),
        ("old-master-0.old,$(dig old-worker-0.old)", "old-node-0-0.old,$(dig old-node-0-1.old)"),
        ("old-master-0.${NS},old-worker-0", "old-node-0-0.old.${NS},old-node-0-1"),
        ("[ $HOSTNAME = old-master-0 ]", "[ $HOSTNAME = old-node-0-0 ]"),
        ("/data/old-master-0 bold-master-0 old-master-0-cache old-worker >old-worker-0.log", ""),
    ] {
        let converted = argument(old).converted();
        assert_eq!(converted.objects[0]["spec"]["trainer"]["args"][0], if new.is_empty() { old } else { new });
    }
    argument("ssh old-worker-$i").assert_refused("puts a pod's name together");
    argument("--host=${JOB}-master-0").assert_refused("use $MASTER_ADDR");
}

#[test]
fn a_script_that_takes_its_pods_name_apart_is_refused_unless_it_gets_the_same_answer() {
    let running = |line: &str| {
        V1Job::torch()
            .pods("containers.0.args", &json!([line]).to_string())
            .pods("containers.0.env", "[{name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]")
    };
    for line in [
        "--node_rank=$((${HOSTNAME##*-}+1))",
        "n=${HOSTNAME: -1}",
        "n=$(hostname | awk -F- '{print $NF}')",
        "echo $ME | rev | cut -d'-' -f1 | rev",
        "hostname -s | grep -oE '[0-9]+$'",
        "echo \"${ME}\" | sed 's/.*-//'",
        "[[ $HOSTNAME =~ -([0-9]+)$ ]]",
        "[[ $(hostname) == *-0 ]]",
        "case $ME in *-0) a;; esac",
        "socket.gethostname().split('-')[-1]",
        "os.environ[\"ME\"].rsplit(\"-\", 1)[-1]",
    ] {
        running(line).assert_refused("takes the pod's name apart");
        running(line).with("spec.pytorchReplicaSpecs.Master", "null").converted();
    }
    for line in [
        "[[ $HOSTNAME == *master* ]]",
        "[ \"$(hostname)\" = \"$MASTER_ADDR\" ]",
        "case $ME in\n *-master-*) a;; esac",
        "hostname | grep -q worker",
        "job=${ME%-worker-*}",
        "echo $ME | rev",
        "hostname | cut -d- -f3",
        "hostname | cut -f3 -d-",
        "hostname | sed 's/.*worker-//'",
        "hostname | awk -F- '{print $3}'",
        "echo $HOSTNAME | tr -dc 0-9",
        "n=${ME:11}",
        "[[ $ME =~ ([0-9]+) ]]",
        "'master' in socket.gethostname()",
        "os.getenv('HOSTNAME').split('-')[2]",
    ] {
        running(line).assert_refused("takes the pod's name apart");
        running(line).with("spec.pytorchReplicaSpecs.Master", "null").assert_refused("takes the pod's name apart");
    }
    running("kubectl label pod $ME a=b").assert_refused("gives $ME to kubectl");
    for line in [
        "echo ${HOSTNAME%%.*} ${ME:-x} ${ME:-1} ${OTHER##*-} ${ADDRESS:-$ME:29500} ${ME}/logs-${RANK}",
        "hostname | cut -d. -f1; hostname -f | awk -F. '{print $1}'",
        "echo $ME is a worker; echo \"$HOSTNAME in worker mode\"; echo $(hostname) in $MASTER_ADDR",
        "--local_addr=$(hostname -i | awk '{print $1}') $(hostname -I | sed 's/ .*//')",
    ] {
        running(line).converted();
    }
}

#[test]
fn another_object_that_names_the_old_pods_is_refused() {
    let beside = |yaml| [V1Job::torch().job, documents(yaml).remove(0)];
    let service = "{apiVersion: v1, kind: Service, spec: {selector: {training.kubeflow.org/job-name: old}}}";
    assert_refused(&beside(service), "spec: names the label training.kubeflow.org/job-name");
    assert_refused(
        &beside("{kind: ConfigMap, data: {a: \"ssh\\nold-worker-0\"}}"),
        "data: names the host old-worker-0",
    );
    assert_eq!(convert(&beside("{kind: ConfigMap, data: {a: other-worker-0}}")).code, 0);
}

#[test]
fn a_script_in_a_config_map_is_judged_by_the_job_that_mounts_it() {
    let job = V1Job::torch()
        .pods("volumes", "[{name: scripts, configMap: {name: mounted}}]")
        .pods("containers.0.volumeMounts", "[{name: scripts, mountPath: /scripts}]")
        .pods("containers.0.env", "[{name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]");
    let map = |name| json!({"kind": "ConfigMap", "metadata": {"name": name}, "data": {"run.sh": "n=${ME##*-}"}});
    assert_refused(&[map("mounted"), job.job.clone()], "data[\"run.sh\"]: takes the pod's name apart");
    assert_eq!(convert(&[map("other"), job.job.clone()]).code, 0);
    assert_eq!(convert(&[map("mounted"), job.with("spec.pytorchReplicaSpecs.Master", "null").job]).code, 0);
}

#[test]
fn a_variable_that_is_set_twice_keeps_its_last_value_unless_the_earlier_one_is_read() {
    let setting = |rest: &str| V1Job::torch().pods("containers.0.env", &format!("[{{name: A, value: a}}, {rest}]"));
    assert_eq!(setting("{name: A, value: b}, {name: B, value: $(A)}").converted().seen(0, 0, "A B"), "b b");
    for rest in ["{name: A, value: 'b:$(A)'}", "{name: B, value: $(A)}, {name: A, value: b}"] {
        setting(rest).assert_refused("env[\"A\"]: is set twice, and a $(A) reads the earlier value");
    }
}

#[test]
fn a_pods_name_is_one_that_resolves() {
    let new =
        V1Job::torch().pods("containers.0.env", "[{name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]");
    let new = new.with("metadata.namespace", "team").converted();
    assert_eq!(new.seen(0, 2, "ME"), "old-node-0-2");
    assert_eq!(new.pod(0)["dnsConfig"]["searches"], json!(["old.team.svc.cluster.local"]));
}

#[test]
fn a_template_that_reads_the_old_labels_gets_their_values() {
    let item =
        |label| format!("{{path: a, fieldRef: {{fieldPath: \"metadata.labels['training.kubeflow.org/{label}']\"}}}}");
    let reading = |label| {
        let volumes = format!("[{{name: me, downwardAPI: {{items: [{}]}}}}]", item(label));
        V1Job::torch().pods("volumes", &volumes).pods("containers.0.volumeMounts", "[{name: me, mountPath: /me}]")
    };
    let types = reading("replica-type").converted();
    let label = |job: usize| {
        types.job(job).pointer("/template/spec/template/metadata/labels/training.kubeflow.org~1replica-type")
    };
    assert_eq!(json!([label(0), label(1)]), json!(["master", "worker"]));
    assert!(reading("replica-index").converted().pod(1).to_string().contains("jobset.sigs.k8s.io/job-index"));
    assert!(reading("job-name").converted().pod(0)["volumes"].to_string().contains("jobset.sigs.k8s.io/jobset-name"));
    reading("operator-name").assert_refused("no pod has now");
}

#[test]
fn a_sidecar_gets_the_variables_too_and_a_fraction_becomes_a_quantity() {
    let containers = "[{name: pytorch, image: a, resources: {limits: {cpu: 1.5}}}, {name: side, image: b, resources: {requests: {cpu: 0.25}}}]";
    let mut new = V1Job::torch().pods("containers", containers).converted();
    assert_eq!(new.pod(0)["containers"][0]["resources"]["limits"]["cpu"], "1.5");
    new.jobset
        .pointer_mut(&format!("/spec/replicatedJobs/0{POD}/containers"))
        .unwrap()
        .as_array_mut()
        .unwrap()
        .remove(0);
    assert_eq!(new.pod(0)["containers"][0]["resources"]["requests"]["cpu"], "0.25");
    assert_eq!(new.seen(0, 2, V1_VARIABLES), "2 3 old-node-0-0.old 29500");
}

#[test]
fn what_the_result_needs_of_the_cluster_is_said() {
    assert!(V1Job::torch().run().errors.starts_with("note: the restarts come from torch-distributed"));
    assert!(V1Job::torch().pods("priorityClassName", "high").run().errors.contains("takes the role admin"));
}

#[test]
fn a_job_that_kueue_had_admitted_loses_that_admission_and_keeps_the_users_requests() {
    let admitted = |old: V1Job, group: &str| {
        let annotations = "{kueue.x-k8s.io/workload: w, kueue.x-k8s.io/podset-required-topology: rack}";
        let metadata = format!("{{labels: {{kueue.x-k8s.io/podset: {group}}}, annotations: {annotations}}}");
        old.group(group, "template.metadata", &metadata)
    };
    let old = V1Job::torch().pods("schedulingGates", "[{name: kueue.x-k8s.io/topology}]");
    let new = ["Master", "Worker"].into_iter().fold(old, admitted).converted();
    assert!(new.notes.len() == 2 && new.notes.iter().all(|note| note.contains("that flavor's nodeSelector")));
    let template = new.job(0)["template"].to_string();
    assert!(template.matches("kueue.x-k8s.io").count() == 1 && template.contains("podset-required-topology"));
    assert_eq!(new.job(0)["template"]["spec"]["parallelism"], 3);
}

#[test]
fn what_names_the_training_container_follows_it_or_is_named() {
    let annotations = "{container.apparmor.security.beta.kubernetes.io/jax: unconfined, example.com/into: 'a, jax'}";
    let new = V1Job::of("JAXJob").group("Worker", "template.metadata.annotations", annotations).converted();
    let kept =
        json!({"container.apparmor.security.beta.kubernetes.io/node": "unconfined", "example.com/into": "a, jax"});
    assert_eq!(new.job(0)["template"]["spec"]["template"]["metadata"]["annotations"], kept);
    assert_eq!(
        new.noted_fields(),
        [r#"spec.jaxReplicaSpecs.Worker.template.metadata.annotations["example.com/into"]"#]
    );
}

#[test]
fn no_variable_of_the_users_can_spoil_the_address() {
    let env = "[{name: TRAINJOB_NAME, value: mine}, {name: TRAINYARD_JOB_NAME, value: mine}]";
    let new = V1Job::of("XGBoostJob").pods("containers.0.env", env).converted();
    assert_eq!((new.seen(0, 1, "TRAINJOB_NAME MASTER_ADDR").as_str(), new.notes.len()), ("mine old-node-0-0.old", 1));
}

#[test]
fn a_chosen_port_is_kept_and_the_one_that_the_training_operator_added_is_not() {
    let port = |number: u16| {
        let ports = format!("[{{name: pytorchjob-port, containerPort: {number}}}]");
        V1Job::torch().pods("containers.0.ports", &ports).converted().seen(0, 0, "MASTER_PORT")
    };
    assert_eq!([23456, 4000].map(port), ["29500", "4000"]);
}

#[test]
fn what_cannot_be_converted_is_refused_with_its_cause_and_nothing_is_printed() {
    for (old, words) in [
        (V1Job::torch().with("kind", "TFJob"), "cannot be converted, only PyTorchJob, XGBoostJob, JAXJob"),
        (V1Job::torch().with("apiVersion", "kubeflow.org/v1beta1"), "apiVersion must be kubeflow.org/v1"),
        (V1Job::torch().group("Master", "replicas", "2"), "only one Master"),
        (V1Job::torch().group("Worker", "replicas", "two"), "spec.pytorchReplicaSpecs.Worker.replicas"),
        (V1Job::torch().group("Worker", "replicas", "4000000000"), "too many"),
        (V1Job::torch().pods("containers.0.name", "main"), "no container named \"pytorch\""),
        (V1Job::torch().with("spec.pytorchReplicaSpecs", "{}"), "has no replica"),
        (V1Job::torch().with("metadata.name", &"a".repeat(60)), "use a name of at most"),
        (V1Job::torch().pods("containers.0.volumeMounts", "[{name: absent, mountPath: /a}]"), "absent"),
    ] {
        let run = trainyard(&["convert", "-f", "-"], format!("{}\n---\n{}", V1Job::of("JAXJob").job, old.job));
        assert_eq!((run.code, run.output.as_str()), (1, ""), "{words}");
        assert!(run.errors.contains(words), "{words:?} is not in {}", run.errors);
    }
    assert!(trainyard(&["convert", "-f", "-"], "kind: Secret").errors.contains("hold no PyTorchJob"));
}

#[test]
fn other_objects_pass_through_in_their_order() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": "no"}});
    let run = trainyard(&["convert", "-f", "-", "-f", "examples/v1"], secret.to_string());
    let objects = documents(&run.output);
    assert_eq!((objects.len(), &objects[0]), (2, &secret));
    assert_eq!([&objects[1]["kind"], &objects[1]["metadata"]["name"]], ["TrainJob", "line-fit"]);
}
