//! The grace period, the number of the attempt, restarts in place and `min-nodes`.

use serde_json::json;

use crate::support::{Case, value};

const GRACE: &str = "TORCH_ELASTIC_SHUTDOWN_TIMEOUT";

/// A Torch job with the failure policy of the shipped runtimes.
fn torch() -> Case {
    Case::with("torch")
        .with_probe()
        .setting("max-restarts", "3")
        .trainer("numNodes", "4")
        .trainer("command", "[torchrun, x]")
}

fn variable(case: &Case, name: &str) -> Option<String> {
    let rendered = case.rendered();
    let variable = rendered.trainer()["env"].as_array()?.iter().find(|it| it["name"] == name)?;
    variable["value"].as_str().map(str::to_owned)
}

fn refusal(case: &Case) -> String {
    let plan = case.plan();
    assert!(plan.jobset.is_none());
    format!("{}: {}", plan.problems[0].field.path, plan.problems[0].message)
}

#[test]
fn torchrun_allows_what_the_pod_does_and_the_jobs_own_word_wins() {
    let patch = "{terminationGracePeriodSeconds: 120}";
    for (case, in_pod, in_torchrun) in [
        (torch(), json!(null), "30"),
        (torch().patch("node", patch), json!(120), "120"),
        (torch().setting("grace-period", "1m30s").patch("node", patch), json!(90), "90"),
        (torch().runtime_setting("grace-period", "90s").patch("node", patch), json!(120), "120"),
        (
            torch().runtime_setting("grace-period", "90s").trainer("env", &format!("[{{name: {GRACE}, value: '5'}}]")),
            json!(90),
            "5",
        ),
    ] {
        assert_eq!(case.rendered().pod(0)["terminationGracePeriodSeconds"], in_pod);
        assert_eq!(variable(&case, GRACE).as_deref(), Some(in_torchrun));
    }
    assert_eq!(variable(&Case::with("jax"), GRACE), None);
    assert!(refusal(&torch().setting("grace-period", "never")).contains("grace-period"));
}

#[test]
fn each_training_container_gets_the_attempt_first_and_the_hook_unless_it_has_its_own() {
    let rendered = Case::mpi().with_probe().setting("grace-period", "90s").rendered();
    for pod in [rendered.pod(0), rendered.pod(1)] {
        let container = &pod["containers"][0];
        assert_eq!(
            (&container["env"][0]["name"], &pod["terminationGracePeriodSeconds"]),
            (&json!("TRAINYARD_ATTEMPT"), &json!(90))
        );
        let hook = container["lifecycle"]["preStop"]["exec"]["command"][2].as_str().unwrap();
        assert!(hook.contains("kill -s TERM") && !hook.contains("/trainyard/probe"), "{hook}");
    }
    let own = torch().trainer("command", "[sh, x]").container("lifecycle", "preStop: {sleep: {seconds: 1}}");
    assert_eq!(own.rendered().trainer()["lifecycle"], value("preStop: {sleep: {seconds: 1}}"));
}

#[test]
fn a_job_restarts_in_place_unless_that_would_pass_by_a_rule_of_its_runtime() {
    let by_code = "rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]";
    for (case, expected) in [
        (torch(), true),
        (torch().without_setting("max-restarts"), false),
        (torch().pod("restartPolicy", "Never").node("template.spec.podFailurePolicy", by_code), false),
        (torch().setting("probe", "never"), false),
        (torch().trainer("command", "[/train]"), false),
        (Case::with("jax").with_probe().setting("max-restarts", "3").trainer("command", "[python, x]"), false),
    ] {
        assert_eq!(variable(&case, "TRAINYARD_RESTARTS_IN_PLACE").is_some(), expected);
    }
}

#[test]
fn an_elastic_job_keeps_its_full_size_and_gets_a_failure_policy_if_it_has_none() {
    let case = torch().without_setting("max-restarts").setting("min-nodes", "2");
    let spec = &case.rendered().0["spec"];
    let job = &spec["replicatedJobs"][0]["template"]["spec"];
    assert_eq!((&job["parallelism"], &spec["failurePolicy"]["maxRestarts"]), (&json!(4), &json!(3)));
    let first_rule = "{action: Ignore, onPodConditions: [{type: trainyard.dev/Replaced, status: 'True'}]}";
    assert_eq!(job["podFailurePolicy"]["rules"][0], value(first_rule));
    assert_eq!(variable(&torch().runtime_setting("min-nodes", "8"), "TRAINYARD_MIN_NODES").as_deref(), Some("4"));
}

#[test]
fn min_nodes_is_refused_where_it_cannot_work() {
    for (case, count, words) in [
        (Case::with("jax").with_probe(), "1", "only a Torch job"),
        (Case::mpi().with_probe(), "1", "only a Torch job"),
        (torch(), "5", "is more than the job's 4 nodes"),
        (torch(), "0", "is not a number of nodes"),
        (torch().setting("probe", "never"), "2", "needs the probe"),
        (torch().trainer("command", "[/train]"), "2", "cannot start with this command"),
    ] {
        let refusal = refusal(&case.setting("min-nodes", count));
        assert!(
            refusal.starts_with("metadata.annotations[trainyard.dev/min-nodes]") && refusal.contains(words),
            "{refusal}"
        );
    }
}
