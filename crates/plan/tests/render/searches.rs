//! A search's trials, and its admission.

use serde_json::{Value, from_value, json};
use trainyard_api::optimization::OptimizationJob;
use trainyard_plan::{Problem, Severity, admission, render, trial};

use crate::support::{Case, Rendered, assert_one, value};

fn search(edit: impl FnOnce(&mut Value)) -> OptimizationJob {
    let mut search = value(
        "metadata: {name: s, namespace: team, uid: u, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  objectives: [{metric: loss}]
  searchAlgorithm: {grid: {}}
  parameters: [{name: learning-rate, searchSpace: {categorical: {choices: [$(A), '2']}}}]
  numTrials: 2
  trainJobTemplate: {spec: {runtimeRef: {name: base}, trainer: {env: [{name: A, value: b}]}}}",
    );
    edit(&mut search);
    from_value(search).unwrap()
}

fn review(edit: impl FnOnce(&mut Value)) -> Vec<Problem> {
    let case = Case::with("torch");
    admission::review_search(&search(edit), Some(&case.objects().1), &case.cluster())
}

#[test]
fn a_trial_has_its_values_as_text_its_queue_and_the_means_to_report_without_the_gate() {
    let (job, case) = (trial(&search(|_| {}), 0), Case::with("torch"));
    assert_eq!((job.metadata.name.as_deref(), job.queue()), (Some("s-0"), Some("q")));
    let rendered = Rendered::new(&render(&job, &case.objects().1, &case.cluster()).jobset.unwrap());
    assert_eq!(rendered.var("KUBEFLOW_TRAINER_OPT_LEARNING_RATE"), "$$(A)");
    assert!(rendered.var("KUBEFLOW_TRAINER_SERVER_URL").ends_with("/trainjobs/s-0/status"));
    assert_eq!(review(|_| {}), []);
}

#[test]
fn each_problem_names_its_field_in_the_search() {
    let (space, env) = ("/spec/parameters/0/searchSpace", "/spec/trainJobTemplate/spec/trainer/env/0/name");
    let (in_space, in_env) = ("spec.parameters[0].searchSpace", "spec.trainJobTemplate.spec.trainer.env[0].name");
    for (pointer, yaml, path, words) in [
        (space, "uniform: {min: '2', max: '1'}", in_space, "min is not below max"),
        (space, "uniform: {min: '0,1', max: '1'}", in_space, "is not a number"),
        (space, "uniform: {min: '0.1', max: '0.9', type: Int}", in_space, "no whole number"),
        (space, "logUniform: {min: '0', max: '1'}", in_space, "no logarithm"),
        (env, "KUBEFLOW_TRAINER_OPT_LEARNING_RATE", in_env, "the variable of a parameter"),
        (env, "PET_NNODES", in_env.trim_end_matches(".name"), "PET_NNODES"),
        ("/metadata/name", &"s".repeat(47), "metadata.name", "with the trial's number"),
    ] {
        let problems = review(|search| {
            search["spec"]["searchAlgorithm"] = json!({"random": {}});
            *search.pointer_mut(pointer).unwrap() = value(yaml);
        });
        assert!(problems[0].refuses(), "{yaml}");
        assert_one(&problems, problems[0].severity, path, words);
    }
}

#[test]
fn a_grid_needs_choices_distinct_variables_and_enough_trials() {
    let range = review(|it| it["spec"]["parameters"][0]["searchSpace"] = value("uniform: {min: '1', max: '2'}"));
    assert_one(&range, Severity::Fatal, "spec.parameters[0].searchSpace", "cannot go through a range");
    let twin = value("{name: learning_rate, searchSpace: {categorical: {choices: [x]}}}");
    let twins = review(|it| it["spec"]["parameters"].as_array_mut().unwrap().push(twin));
    assert_one(&twins, Severity::Fatal, "spec.parameters[1].name", "rename one of the two");
    assert_one(&review(|it| it["spec"]["numTrials"] = 1.into()), Severity::Warning, "spec.numTrials", "set it to 2");
    let setting = review(|it| it["metadata"]["annotations"] = value("trainyard.dev/probe: never"));
    assert_one(&setting, Severity::Policy, "metadata.annotations[trainyard.dev/probe]", "move it to");
}
