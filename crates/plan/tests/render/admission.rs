//! The admission of new jobs and of runtimes.

use trainyard_api::runtime::RuntimeKind;
use trainyard_plan::Problem;
use trainyard_plan::Severity::{Fatal, Policy, Warning};
use trainyard_plan::admission::{refuses, review_job, review_runtime};

use crate::support::{Case, JOBS, POD, assert_one};

fn created(case: &Case) -> Vec<Problem> {
    review_runtime(&case.objects().1, None)
}

fn edited(old: &Case, new: &Case) -> Vec<Problem> {
    review_runtime(&new.objects().1, Some(&old.objects().1))
}

fn submitted(case: &Case) -> Vec<Problem> {
    let (job, runtime) = case.objects();
    review_job(&job, Some(&runtime), &case.cluster())
}

#[test]
fn a_framework_runtime_of_either_kind_must_name_its_trainer_node() {
    for framework in ["torch", "jax", "xgboost"] {
        for kind in [RuntimeKind::TrainingRuntime, RuntimeKind::ClusterTrainingRuntime] {
            let sound = Case::with(framework).runtime("kind", &kind.to_string());
            let renamed = sound.clone().node("name", "workers");
            assert_eq!(created(&sound), []);
            for problems in [created(&renamed), edited(&sound, &renamed)] {
                assert_one(&problems, Policy, &format!("{JOBS}[0].name"), r#"name it "node""#);
            }
        }
    }
}

#[test]
fn mpi_flux_and_plain_runtimes_may_name_it_anything() {
    assert_eq!(created(&Case::plain().node("name", "workers")), []);
    assert_eq!(created(&Case::mpi().runtime("spec.template.spec.replicatedJobs.1.name", "head")), []);
    let problems = created(&Case::with("flux").node("name", "launcher"));
    assert_one(&problems, Warning, "spec.mlPolicy.flux", "does not support");
}

#[test]
fn a_runtime_that_has_the_name_already_can_be_edited_and_its_jobs_are_admitted() {
    let old = Case::with("torch").node("name", "workers");
    let mut reordered = old.clone().extra_job("helper", None).objects().1;
    reordered.spec.template.spec.replicated_jobs.reverse();
    assert_one(&review_runtime(&reordered, Some(&old.objects().1)), Warning, &format!("{JOBS}[1].name"), "workers");
    for new in [old.clone().runtime("metadata.labels.team", "a"), old.clone().container("image", "newer")] {
        assert!(!refuses(&edited(&old, &new)));
    }
    assert_eq!(edited(&old, &Case::with("torch")), []);
    assert_one(&submitted(&old), Warning, &format!("{JOBS}[0].name"), "SDK");

    assert!(refuses(&edited(&old, &old.clone().node("name", "other"))));
    assert!(refuses(&edited(&Case::plain().node("name", "workers"), &old)));
}

#[test]
fn an_old_fault_excuses_no_second_one_like_it() {
    let tolerating = |list| Case::plain().pod("tolerations", list);
    let problems = edited(&tolerating("[{value: a}]"), &tolerating("[{value: a}, {value: b}]"));
    assert_eq!(problems.iter().map(|it| it.severity).collect::<Vec<_>>(), [Fatal, Warning]);
}

#[test]
fn a_runtime_may_leave_to_its_jobs_what_they_can_supply() {
    assert_eq!(created(&Case::with("torch").pod("containers", "[{name: node}]")), []);
    let open = Case::plain().container("volumeMounts", "[{name: data, mountPath: /data}]");
    let path = format!("{JOBS}[0].{POD}.containers[0].volumeMounts[0].name");
    assert_one(&created(&open), Warning, &path, "no volume");
    assert_one(&submitted(&open), Fatal, &path, "no volume");
    assert_eq!(
        submitted(&open.patch("node", "volumes: [{name: data, persistentVolumeClaim: {claimName: later}}]")),
        []
    );
}

#[test]
fn a_runtime_that_no_job_could_use_is_refused() {
    for (case, severity, path) in [
        (Case::plain().container("name", "main"), Fatal, format!("{JOBS}[0].{POD}.containers")),
        (
            Case::plain().extra_job("helper", None).runtime(&format!("{JOBS}.1.replicas"), "0"),
            Policy,
            format!("{JOBS}[1].replicas"),
        ),
        (Case::with("torch").runtime("spec.mlPolicy.numNodes", "0"), Policy, "spec.mlPolicy.numNodes".into()),
        (Case::plain().runtime("spec.scheduling", "{}"), Fatal, "spec.scheduling".into()),
        (
            Case::plain().runtime_setting("writable-home", "yes"),
            Fatal,
            "metadata.annotations[trainyard.dev/writable-home]".into(),
        ),
        (Case::plain().runtime("metadata.labels.team", "a b"), Fatal, "metadata.labels[team]".into()),
    ] {
        assert_one(&created(&case), severity, &path, "");
    }
}

#[test]
fn a_deprecated_runtime_draws_a_warning_and_so_do_its_jobs() {
    let case = Case::plain().runtime("metadata.labels", "trainer.kubeflow.org/support: deprecated");
    for problems in [created(&case), submitted(&case)] {
        assert_one(&problems, Warning, "metadata.labels[trainer.kubeflow.org/support]", "deprecated");
    }
}

#[test]
fn a_new_job_needs_a_runtime_that_exists() {
    let without = |case: Case| review_job(&case.objects().0, None, &case.cluster());
    assert_one(&without(Case::plain()), Fatal, "spec.runtimeRef.name", r#"no ClusterTrainingRuntime "base""#);
    assert_one(&without(Case::plain().job("spec.runtimeRef.kind", "Recipe")), Fatal, "spec.runtimeRef", "Recipe");
}

#[test]
fn a_patchs_manager_is_a_domain_and_a_path() {
    for manager in ["me", "example.com/", "/me", "Example.com/me", "example.com/a b"] {
        let case = Case::plain().patch("node", "{}").job("spec.runtimePatches.0.manager", manager);
        assert_one(&submitted(&case), Policy, "spec.runtimePatches[0].manager", "example.com/team");
    }
}
