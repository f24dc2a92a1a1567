//! The JobSet as a whole: metadata, counts, and what passes through.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, JOBS, Rendered, value};

fn pods(rendered: &Rendered, job: usize) -> i64 {
    let spec = &rendered.job(job)["template"]["spec"];
    assert_eq!(spec["parallelism"], spec["completions"]);
    spec["parallelism"].as_i64().unwrap()
}

#[test]
fn the_jobset_is_owned_by_the_job_and_labelled_by_the_runtime() {
    let case = Case::plain().job("metadata.labels", "{own: x}").runtime("spec.template.metadata.labels", "{team: a}");
    let expected = "{name: demo, namespace: team, labels: {team: a}, ownerReferences: [{kind: TrainJob, name: demo, \
                    apiVersion: trainer.kubeflow.org/v1alpha1, uid: uid-1, controller: true, blockOwnerDeletion: true}]}";
    assert_eq!(case.rendered().0["metadata"], value(expected));
}

#[test]
fn the_jobs_suspend_decides() {
    assert_eq!(Case::plain().job("spec.suspend", "true").rendered().0["spec"]["suspend"], true);
    let path = "spec.template.spec.suspend";
    assert_eq!(
        Case::plain().runtime(path, "true").rendered_despite(Warning, path, "no effect").0["spec"]["suspend"],
        false
    );
}

#[test]
fn the_ttl_is_withheld() {
    let rendered = Case::plain().runtime("spec.template.spec.ttlSecondsAfterFinished", "0").rendered();
    assert_eq!(rendered.0["spec"].get("ttlSecondsAfterFinished"), None);
    assert_eq!(rendered.0["metadata"]["annotations"], value("trainyard.dev/withheld-ttl-seconds: '0'"));
}

#[test]
fn the_node_count_is_the_jobs_then_the_policys_then_the_parallelism() {
    let parallel = Case::plain().node("template.spec.parallelism", "3");
    assert_eq!(pods(&Case::plain().rendered(), 0), 1);
    assert_eq!(pods(&parallel.rendered(), 0), 3);
    assert_eq!(pods(&parallel.clone().trainer("numNodes", "5").rendered(), 0), 5);
    assert_eq!(pods(&Case::with("torch").rendered(), 0), 2);
    assert_eq!(pods(&Case::with("torch").trainer("numNodes", "5").rendered(), 0), 5);

    let overruled = parallel.runtime("spec.mlPolicy", "{}");
    let path = format!("{JOBS}[0].template.spec.parallelism");
    assert_eq!(pods(&overruled.rendered_despite(Warning, &path, "spec.mlPolicy.numNodes"), 0), 1);
}

#[test]
fn other_jobs_keep_their_replicas_and_parallelism() {
    let case = Case::with("torch").extra_job("helper", None).runtime(&format!("{JOBS}.1.replicas"), "2");
    let rendered =
        case.runtime(&format!("{JOBS}.1.template.spec.parallelism"), "3").trainer("numNodes", "9").rendered();
    assert_eq!((rendered.job(1)["replicas"].as_i64(), pods(&rendered, 1)), (Some(2), 3));
}

#[test]
fn a_runtime_with_no_nodes_breaks_a_rule_and_gets_one() {
    let case = Case::with("torch").runtime("spec.mlPolicy.numNodes", "0");
    assert_eq!(pods(&case.rendered_despite(Policy, "spec.mlPolicy.numNodes", "1 or more"), 0), 1);
}

#[test]
fn image_command_and_args_are_replaced_one_by_one() {
    let case = Case::plain().container("command", "[old]").container("args", "[--kept]");
    let rendered = case.clone().trainer("image", "own").trainer("command", "[new]").rendered();
    let shown = ["image", "command", "args"].map(|field| rendered.trainer()[field].clone());
    assert_eq!(shown, ["own", "[new]", "[--kept]"].map(value));
    assert_eq!(case.trainer("args", "[]").rendered().trainer().get("args"), None);
}

#[test]
fn every_other_field_passes_through_and_no_policy_is_added() {
    let rendered = Case::plain()
        .without_shared_memory()
        .runtime("spec.template.spec.futureField", "a")
        .node("template.spec.backoffLimit", "4")
        .pod("hostnameOverride", "b")
        .container("workingDir", "/c")
        .rendered();
    let expected = "
        futureField: a
        suspend: false
        replicatedJobs:
          - name: node
            template:
              metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
              spec:
                backoffLimit: 4
                parallelism: 1
                completions: 1
                template:
                  spec:
                    hostnameOverride: b
                    containers:
                      - name: node
                        image: base
                        workingDir: /c
                        env:
                          - name: TRAINYARD_ATTEMPT
                            valueFrom: {fieldRef: {fieldPath: \"metadata.labels['jobset.sigs.k8s.io/restart-attempt']\"}}
                          - {name: PYTHONUNBUFFERED, value: '1'}
                        terminationMessagePolicy: FallbackToLogsOnError";
    assert_eq!(rendered.0["spec"], value(expected));
}

#[test]
fn max_restarts_is_the_only_budget_and_a_disruption_costs_none_of_it() {
    let rendered = Case::plain().node("template.spec.backoffLimit", "6").setting("max-restarts", "2").rendered();
    let disrupted =
        "{name: Disrupted, action: RestartJobSetAndIgnoreMaxRestarts, onJobFailureReasons: [PodFailurePolicy]}";
    let policy = format!("{{maxRestarts: 2, restartStrategy: BlockingRecreate, rules: [{disrupted}]}}");
    assert_eq!(rendered.0["spec"]["failurePolicy"], value(&policy));
    let job = &rendered.job(0)["template"]["spec"];
    assert_eq!([&job["backoffLimit"], &rendered.pod(0)["restartPolicy"]], [&value("0"), &value("Never")]);
    assert_eq!(job["podFailurePolicy"]["rules"][0]["onPodConditions"][0]["type"], "DisruptionTarget");
}

#[test]
fn max_restarts_leaves_a_runtimes_own_rules_as_they_are() {
    let policy =
        |max| format!("{{maxRestarts: {max}, restartStrategy: Recreate, rules: [{{name: a, action: RestartJobSet}}]}}");
    let rendered =
        Case::plain().runtime("spec.template.spec.failurePolicy", &policy(3)).setting("max-restarts", "0").rendered();
    assert_eq!(rendered.0["spec"]["failurePolicy"], value(&policy(0)));
    assert_eq!(rendered.job(0)["template"]["spec"].get("podFailurePolicy"), None);
}
