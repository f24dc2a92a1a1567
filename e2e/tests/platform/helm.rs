//! The chart's life, with the operator as real pods and a job that runs through all of it.

use trainyard_e2e::{Json, Kind, Lab, OBEY, busybox, obedient};

use crate::{assert_contains, with_no_submission_refused};

const CHART: &str = "trainyard manifests/helm/trainyard -n kubeflow-system";

fn helm(lab: &Lab, arguments: &str) {
    lab.run("helm", &arguments.split(' ').collect::<Vec<_>>());
}

fn in_its_namespace(lab: &Lab, call: &str) -> String {
    lab.kubectl(&format!("{call} -n kubeflow-system"))
}

/// The leader's pod goes with no warning, so its Lease must run out.
fn assert_an_eviction_restarts_a_job_during_a_failover(lab: &Lab) {
    let job = busybox(1, &OBEY.replace("exit 143", "exit 0")).with("metadata.name", "saving");
    lab.create(&job);
    let pod = lab.running_pods("saving", 1).remove(0);
    lab.tell(&pod, ":");
    let holder = || in_its_namespace(lab, "get lease trainer.kubeflow.org -o jsonpath={.spec.holderIdentity}");
    let before = holder();
    let pods = in_its_namespace(lab, "get pods -o jsonpath={.items[*].metadata.name}");
    let leader = pods.split(' ').find(|name| before.starts_with(name)).unwrap();
    let id =
        in_its_namespace(lab, &format!("get pod {leader} -o jsonpath={{.status.containerStatuses[0].containerID}}"));
    let node = in_its_namespace(lab, &format!("get pod {leader} -o jsonpath={{.spec.nodeName}}"));
    let kill = format!("--address /run/{node}.sock -n k8s.io tasks kill -s KILL {}", id.rsplit('/').next().unwrap());
    lab.run("ctr", &kill.split(' ').collect::<Vec<_>>());
    lab.evict(pod.text("metadata.name"));

    lab.running_pods_of_attempt("saving", 1, 1);
    lab.wait_for(Kind::TrainJob, "saving", "status.restarts", "1");
    assert_eq!(lab.wait_for_state("saving", "Running").text("status.lastFailure.reason"), "Evicted");
    assert_ne!(holder(), before);
}

#[test]
fn the_chart_is_installed_fails_over_is_upgraded_removed_and_installed_again_and_no_job_is_touched() {
    let lab = Lab::alone_with_pods();
    let _cleared = lab.clear_for_helm();
    let roll_out =
        || in_its_namespace(&lab, "rollout status deployment/kubeflow-trainer-controller-manager --timeout=3m");
    helm(&lab, &format!("install {CHART} --create-namespace"));
    roll_out();
    lab.kubectl("apply -k manifests/runtimes");
    lab.create(&obedient(2));
    let pods = lab.running_pods("j", 2);
    let uids = || lab.pods("j", "").iter().map(|pod| pod.text("metadata.uid").to_owned()).collect::<Vec<_>>();
    let first_pods = uids();
    let nodes = in_its_namespace(&lab, "get pods -o jsonpath={.items[*].spec.nodeName}");
    assert!(nodes.split_once(' ').is_some_and(|(one, other)| one != other), "{nodes}");
    lab.wait("the budget to cover both", || {
        (in_its_namespace(&lab, "get pdb -o jsonpath={.items[0].status.expectedPods}") == "2").then_some(())
    });
    assert_an_eviction_restarts_a_job_during_a_failover(&lab);

    let certificate = || {
        let objects =
            "secret/kubeflow-trainer-webhook-cert validatingwebhookconfiguration/validator.trainer.kubeflow.org";
        in_its_namespace(&lab, &format!("get {objects} -o jsonpath={{..data}}{{..caBundle}}"))
    };
    let before = certificate();
    roll_out();
    with_no_submission_refused(&lab, || {
        helm(&lab, &format!("upgrade {CHART} --set config.trainyard.sharedMemoryLimit=3Gi --set logFormat=json"));
        roll_out();
        lab.wait("the old replicas to go", || {
            (in_its_namespace(&lab, "get pods -o name").lines().count() == 2).then_some(())
        });
    });
    assert!(before.contains("tls.crt") && certificate() == before);
    lab.create(&obedient(1).with("metadata.name", "later"));
    assert_contains(&lab.running_pods("later", 1)[0].at("spec.volumes").to_string(), "3Gi");

    helm(&lab, "uninstall trainyard -n kubeflow-system");
    let left = in_its_namespace(&lab, "get deployments,services,validatingwebhookconfigurations,clusterroles -o name");
    let left: Vec<_> = left.lines().filter(|name| name.contains("trainer")).collect();
    assert_eq!(left, ["clusterrole.rbac.authorization.k8s.io/kubeflow-trainer-admin"]);
    assert_eq!((lab.get(Kind::TrainJob, "j").text("status.state"), uids()), ("Running", first_pods));

    lab.finish(&pods);
    helm(&lab, &format!("install {CHART}"));
    lab.wait_for_state("j", "Complete");
}
