//! What holds for any input. The seeds are fixed.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use trainyard_api::settings::{ALL_NAMES, Settings};
use trainyard_plan::{Severity, admission, settings_in_force};

use crate::support::{Case, Rendered};

/// The variables share a few names, so that overrides, chains and cycles are common.
fn variables() -> impl Strategy<Value = Vec<(String, String)>> {
    vec(("[A-E]|PYTHONUNBUFFERED", r"(x|\$\([A-E]\)){0,2}"), 0..6)
}

fn as_env(variables: &[(String, String)]) -> String {
    variables.iter().map(|(name, value)| json!({"name": name, "value": value})).collect::<Value>().to_string()
}

fn resources() -> impl Strategy<Value = String> {
    let section = || vec((r"cpu|memory|nvidia\.com/gpu|a\.io/gpumem", "0|1|2|500m|1Gi|9223372036854775807|-1|x"), 0..3);
    (section(), section()).prop_map(|(requests, limits)| {
        json!({"requests": Value::from_iter(requests), "limits": Value::from_iter(limits)}).to_string()
    })
}

fn count() -> impl Strategy<Value = String> {
    prop_oneof![8 => 1..4, 1 => select(vec![i32::MIN, 0, 100_000, i32::MAX])].prop_map(|count: i32| count.to_string())
}

/// Text that mixes the characters of names, paths, quantities and references.
const TEXT: &str = r"([a-c]|[/.$() -]|\$\(A\)|/tmp|/dev/shm|dot-|1Gi|never|\PC){0,5}";

/// Some fields that users can set, with any text in them.
fn arbitrary_fields() -> impl Strategy<Value = Vec<(usize, String, String)>> {
    vec((0..9_usize, TEXT, TEXT), 0..4)
}

fn with_arbitrary_field(case: Case, (kind, a, b): &(usize, String, String)) -> Case {
    let patch = |pod: Value| case.clone().patch("node", &pod.to_string());
    match kind {
        0 => case.setting("empty-dirs", &json!([{"mountPath": a, "name": b}]).to_string()),
        1 => case.setting("shared-memory", a).runtime_setting(b, a),
        2 => case.runtime_setting("empty-dirs", a).setting("writable-home", "always"),
        3 => patch(json!({"containers": [{"name": "node", "volumeMounts": [{"name": a, "mountPath": b}]}]})),
        4 => patch(json!({"volumes": [{"name": a}]})).job("metadata.labels", "kubeflow-mcp/managed-by: mcp"),
        5 => patch(json!({"nodeSelector": {a: b}, "tolerations": [{"key": a, "operator": b}]})),
        6 => case.job_value("spec.trainer.command", json!(["bash", format!("-{a}"), "-c", b.repeat(30_000)])),
        7 => case.job_value("spec.trainer.args", json!(["mpirun", "python", format!("-{a}c"), b.repeat(30_000), a])),
        _ => case.job_value("spec.trainer.env", json!([{"name": a, "value": b}])),
    }
}

prop_compose! {
    fn cases()(
        framework in select(vec!["torch", "jax", "xgboost"]),
        name in "[a-z]{1,55}",
        counts in [count(), count(), count()],
        env in [variables(), variables()],
        resources in [resources(), resources()],
        with_resources in any::<bool>(),
        patched in select(vec!["node", "node", "helper", "missing"]),
        zone in "[a-z]{1,3}",
        arbitrary_fields in arbitrary_fields(),
    ) -> Case {
        let case = Case::with(framework)
            .with_probe()
            .extra_job("helper", None)
            .job("metadata.name", &format!("'{name}'"))
            .runtime("spec.mlPolicy.numNodes", &counts[0])
            .trainer("numNodes", &counts[1])
            .node("template.spec.completions", &counts[2])
            .container("env", &as_env(&env[0]))
            .trainer("env", &as_env(&env[1]))
            .patch(patched, &json!({"nodeSelector": {"zone": zone}, "tolerations": [{"key": zone}]}).to_string());
        let case = arbitrary_fields.iter().fold(case, with_arbitrary_field);
        if with_resources {
            case.container("resources", &resources[0]).trainer("resourcesPerNode", &resources[1])
        } else {
            case
        }
    }
}

/// Each setting, its default as the manual gives it, and another value.
const SETTINGS: [(&str, &str, &str); ALL_NAMES.len()] = [
    ("empty-dirs", "[]", "[{mountPath: /scratch}]"),
    ("shared-memory", "auto", "1Gi"),
    ("writable-home", "auto", "always"),
    ("max-restarts", "auto", "1"),
    ("startup-timeout", "auto", "5m"),
    ("progress-timeout", "auto", "30m"),
    ("on-stall", "auto", "report"),
    ("max-stall-restarts", "3", "0"),
    ("probe", "auto", "never"),
    ("grace-period", "auto", "90s"),
    ("min-nodes", "auto", "1"),
    ("folder", "", "part-0,part-1"),
    ("requirements", "", "requirements.txt"),
    ("processes-per-node", "auto", "2"),
    ("resolve-hostnames", "never", "always"),
    ("ttl-after-finished", "never", "1h"),
];

/// Where a setting can be written, from the weakest place to the strongest.
#[derive(Clone, Copy, Debug)]
enum Place {
    Configuration,
    Runtime,
    Job,
}

const PLACES: [Place; 3] = [Place::Configuration, Place::Runtime, Place::Job];

fn write(case: Case, place: Place, settings: &[(&str, &str)]) -> Case {
    let settings = settings.iter().copied();
    match place {
        Place::Configuration => case.configured(&json!({"settings": settings.collect::<Value>()}).to_string()),
        Place::Runtime => settings.fold(case, |case, (name, text)| case.runtime_setting(name, text)),
        Place::Job => settings.fold(case, |case, (name, text)| case.setting(name, text)),
    }
}

/// All that the reconciler knows of a job's settings.
fn in_force(case: &Case) -> Settings {
    let (job, runtime) = case.objects();
    settings_in_force(&job.metadata, Some(&runtime.metadata), case.defaults())
}

#[test]
fn a_default_beats_a_value_in_a_weaker_place() {
    for (name, default, other) in SETTINGS {
        for (weak, strong) in [(0, 1), (0, 2), (1, 2)].map(|(weak, strong)| (PLACES[weak], PLACES[strong])) {
            if matches!(name, "min-nodes" | "folder") && matches!(weak, Place::Configuration) {
                continue;
            }
            let inherited = write(Case::plain().with_probe(), weak, &[(name, other)]);
            assert_ne!(in_force(&inherited), Settings::default(), "{name} in {weak:?}");
            let case = write(inherited, strong, &[(name, default)]);
            assert_eq!(in_force(&case), Settings::default(), "{name} in {strong:?}");
            assert_eq!(case.plan(), Case::plain().with_probe().plan(), "{name} in {strong:?}");
        }
    }
}

proptest! {
    // Each case renders six times, and covers several settings.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn writing_a_settings_default_changes_nothing(
        case in cases(),
        settings in subsequence(&SETTINGS[..], 1..=SETTINGS.len()),
        place in select(&PLACES[..]),
    ) {
        let defaults: Vec<_> = settings.into_iter().map(|(name, default, _)| (name, default)).collect();
        let left_out = defaults.iter().fold(case, |case, (name, _)| case.without_setting(name));
        let written = write(left_out.clone(), place, &defaults);
        prop_assert_eq!(written.plan(), left_out.plan());
        prop_assert_eq!(in_force(&written), in_force(&left_out));

        let ((job, runtime), (old, _)) = (written.objects(), left_out.objects());
        for (job, old) in [(&job, &old), (&old, &job)] {
            prop_assert_eq!(admission::review_job_update(job, old, Some(&runtime), &written.cluster(), true), []);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rendering_is_deterministic_and_gives_a_jobset_or_a_fatal_problem(case in cases()) {
        let plan = case.plan();
        prop_assert_eq!(plan.jobset.is_none(), plan.problems.iter().any(|it| it.severity == Severity::Fatal));
        prop_assert_eq!(plan, case.plan());
    }

    #[test]
    fn admission_refuses_what_does_not_render_and_never_an_edit_that_changes_nothing(case in cases()) {
        let ((job, runtime), cluster) = (case.objects(), case.cluster());
        let refused = admission::refuses(&admission::review_job(&job, Some(&runtime), &cluster));
        prop_assert!(refused || case.plan().jobset.is_some());
        prop_assert_eq!(admission::review_job_update(&job, &job, Some(&runtime), &cluster, true), []);
        prop_assert!(!admission::refuses(&admission::review_runtime(&runtime, Some(&runtime))));
    }

    #[test]
    fn placements_are_those_of_the_rendered_jobset(case in cases()) {
        let (job, runtime) = case.objects();
        let placements = trainyard_plan::placements(&job, &runtime);
        for rendered in case.plan().jobset.iter().flat_map(|jobset| &jobset.spec.replicated_jobs) {
            prop_assert_eq!(&placements[&rendered.name], &rendered.template.spec.template.placement());
        }
    }

    #[test]
    fn each_name_appears_once_with_its_last_value_and_expands_unless_warned(runtime in variables(), job in variables()) {
        let plan = Case::plain().container("env", &as_env(&runtime)).trainer("env", &as_env(&job)).plan();
        let lines = Rendered::new(&plan.jobset.unwrap()).env();
        let written = [vec![("PYTHONUNBUFFERED".into(), "1".into())], runtime, job].concat();
        let names: BTreeSet<_> = written.iter().map(|(name, _)| name.as_str()).collect();
        prop_assert_eq!(lines.len(), names.len());

        let mut unset = names;
        let mut unexpanded = 0;
        for line in &lines {
            let (name, value) = line.split_once('=').unwrap();
            prop_assert_eq!(value, &written.iter().rfind(|(it, _)| it == name).unwrap().1);
            unexpanded += usize::from(unset.iter().any(|later| value.contains(&format!("$({later})"))));
            prop_assert!(unset.remove(name));
        }
        prop_assert_eq!(plan.problems.len(), unexpanded);
    }
}
