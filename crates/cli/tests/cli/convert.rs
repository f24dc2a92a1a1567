//! `trainyard convert`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_api::yaml;

use crate::{Run, trainyard};

const JOBS: &str = "/spec/template/spec/replicatedJobs";
const POD: &str = "/template/spec/template/spec";

fn documents(text: &str) -> Vec<Value> {
    yaml::read(text.as_bytes()).unwrap()
}

/// A v1 job that converts with no warning. It has a Master and two Workers, or under JAX three Workers.
#[derive(Clone)]
struct V1Job {
    job: Value,
    specs: &'static str,
}

impl V1Job {
    fn of(kind: &str) -> Self {
        let (specs, container) = match kind {
            "PyTorchJob" => ("pytorchReplicaSpecs", "pytorch"),
            "XGBoostJob" => ("xgbReplicaSpecs", "xgboost"),
            _ => ("jaxReplicaSpecs", "jax"),
        };
        let template = json!({"spec": {"containers": [{"name": container, "image": "mine:1"}]}});
        let group = |replicas| json!({"replicas": replicas, "restartPolicy": "OnFailure", "template": template});
        let groups = if kind == "JAXJob" {
            json!({"Worker": group(3)})
        } else {
            json!({"Master": group(1), "Worker": group(2)})
        };
        let spec = json!({specs: groups, "runPolicy": {"backoffLimit": 3}});
        Self {
            job: json!({"apiVersion": "kubeflow.org/v1", "kind": kind, "metadata": {"name": "old"}, "spec": spec}),
            specs,
        }
    }

    fn torch() -> Self {
        Self::of("PyTorchJob")
    }

    fn with(mut self, path: &str, yaml: &str) -> Self {
        let field = path.split('.').fold(&mut self.job, |value, key| match key.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[key],
        });
        *field = documents(yaml).pop().unwrap_or_default();
        self
    }

    fn group(self, name: &str, path: &str, yaml: &str) -> Self {
        let path = format!("spec.{}.{name}.{path}", self.specs);
        self.with(&path, yaml)
    }

    fn pods(self, path: &str, yaml: &str) -> Self {
        let path = format!("template.spec.{path}");
        self.group("Master", &path, yaml).group("Worker", &path, yaml)
    }

    fn run(&self) -> Run {
        trainyard(&["convert", "-f", "-"], self.job.to_string())
    }

    #[track_caller]
    fn converted(&self) -> Converted {
        let run = self.run();
        assert_eq!(run.code, 0, "{}", run.errors);
        let jobset = documents(&trainyard(&["render", "-f", "-"], run.output.as_str()).output).pop().unwrap();
        let notes = run.errors.lines().filter_map(|line| line.strip_prefix("warning: ")).map(String::from);
        Converted { objects: documents(&run.output), jobset, notes: notes.collect() }
    }
}

struct Converted {
    objects: Vec<Value>,
    jobset: Value,
    notes: Vec<String>,
}

impl Converted {
    fn job(&self, index: usize) -> &Value {
        &self.jobset["spec"]["replicatedJobs"][index]
    }

    fn pod(&self, job: usize) -> &Value {
        self.job(job).pointer(POD).unwrap()
    }

    /// These variables as a pod of this rank sees them.
    fn seen(&self, job: usize, rank: u32, names: &str) -> String {
        let mut known = Vec::<(String, String)>::new();
        for variable in self.pod(job)["containers"][0]["env"].as_array().unwrap() {
            let written = match variable["valueFrom"]["fieldRef"]["fieldPath"].as_str() {
                Some(path) if path.contains("jobset-name") => "old".into(),
                Some(_) => rank.to_string(),
                None => variable["value"].as_str().unwrap_or_default().to_owned(),
            };
            let value = known.iter().fold(written, |text, (name, value)| text.replace(&format!("$({name})"), value));
            known.push((variable["name"].as_str().unwrap().into(), value));
        }
        let value = |name| known.iter().find(|it| it.0 == name).map_or("unset", |it| it.1.as_str());
        names.split(' ').map(value).collect::<Vec<_>>().join(" ")
    }

    fn noted_fields(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.split(": ").next().unwrap()).collect()
    }
}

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
        let annotations = json!({"trainyard.dev/ttl-after-finished": "0s"});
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
    assert_eq!(
        [never, V1Job::torch().with("spec.runPolicy.backoffLimit", "7"), V1Job::torch()].map(restarts),
        [0, 7, 3]
    );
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
        .with("spec.elasticPolicy", "{minReplicas: 1, rdzvBackend: c10d}")
        .with("spec.runPolicy", "{cleanPodPolicy: None, schedulingPolicy: {queue: a}, backofLimit: 1}")
        .with("spec.successPolicy", "All")
        .group("Worker", "restartPolicy", "Never")
        .pods("containers.0.env", "[{name: RANK, value: '0'}]")
        .converted();
    let expected = [
        "metadata.finalizers",
        "spec.elasticPolicy.minReplicas",
        "spec.elasticPolicy.rdzvBackend",
        "spec.pytorchReplicaSpecs.Master",
        "spec.pytorchReplicaSpecs.Worker.restartPolicy",
        "spec.runPolicy.backoffLimit",
        "spec.runPolicy.backofLimit",
        "spec.runPolicy.cleanPodPolicy",
        "spec.runPolicy.schedulingPolicy.queue",
        "spec.successPolicy",
    ];
    assert_eq!(BTreeSet::from_iter(new.noted_fields()), expected.into());
    assert_eq!(new.seen(0, 2, "RANK"), "2");

    let pointing = V1Job::torch().pods("containers.0.args", "[--host=old-master-0]").converted();
    assert!(pointing.notes[0].contains("old-master-0, which is now old-node-0-0.old"), "{:?}", pointing.notes);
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
        (V1Job::torch().with("kind", "MPIJob").with("apiVersion", "kubeflow.org/v2beta1"), "cannot be converted"),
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
    assert!(trainyard(&["convert", "-f", "-"], crate::JOB).errors.contains("hold no PyTorchJob"));
}

#[test]
fn other_objects_pass_through_in_their_order() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": "no"}});
    let run = trainyard(&["convert", "-f", "-", "-f", "examples/v1"], secret.to_string());
    let objects = documents(&run.output);
    assert_eq!((objects.len(), &objects[0]), (2, &secret));
    assert_eq!([&objects[1]["kind"], &objects[1]["metadata"]["name"]], ["TrainJob", "line-fit"]);
}
