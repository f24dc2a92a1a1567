//! What rendering and the settings contribute to diagnosis.

use k8s_openapi::jiff::SignedDuration;
use serde_json::{Value, from_value, json};
use trainyard_api::configuration::Defaults;
use trainyard_api::settings::Timeout;
use trainyard_plan::admission::review_job_update;
use trainyard_plan::{Severity, settings_in_force};

use crate::support::Case;

const FIELD: &str = "metadata.annotations[trainyard.dev/startup-timeout]";

fn after(seconds: i64) -> Timeout {
    Timeout::After(SignedDuration::from_secs(seconds))
}

fn timeout(case: &Case, configured: Value) -> Option<Timeout> {
    let (job, runtime) = case.objects();
    settings_in_force(&job.metadata, Some(&runtime.metadata), &from_value(configured).unwrap()).startup_timeout
}

#[test]
fn the_trainer_and_its_init_containers_keep_the_end_of_their_log_in_the_status_unless_told_otherwise() {
    let case = Case::plain()
        .pod("initContainers", "[{name: a, image: a}, {name: b, image: b, terminationMessagePolicy: File}]")
        .pod("containers", "[{name: node, image: base}, {name: proxy, image: proxy}]");
    let policies = |case: &Case| {
        let pod = case.rendered().pod(0).clone();
        let containers = ["initContainers", "containers"].into_iter().flat_map(|list| pod[list].as_array().unwrap());
        containers.map(|container| container["terminationMessagePolicy"].clone()).collect::<Value>()
    };
    assert_eq!(policies(&case), json!(["FallbackToLogsOnError", "File", "FallbackToLogsOnError", null]));
    assert_eq!(policies(&case.configured("{readLogs: false}")), json!([null, "File", null, null]));
}

#[test]
fn the_trainer_gets_the_line_end_probe_only_if_a_quiet_log_counts_and_process_1_is_its_own() {
    let period = |case: Case| case.rendered().pod(0)["containers"][0]["livenessProbe"]["periodSeconds"].as_i64();
    let acting = || Case::plain().setting("on-stall", "fail");
    assert_eq!(period(acting()), Some(360));
    assert_eq!(period(Case::plain().runtime_setting("progress-timeout", "2s")), Some(1));
    assert_eq!(period(acting().pod("containers.0.livenessProbe", "{tcpSocket: {port: 1}, periodSeconds: 7}")), Some(7));
    for case in [
        Case::plain(),
        Case::plain().setting("on-stall", "report").setting("progress-timeout", "30m"),
        acting().setting("progress-timeout", "never"),
        acting().configured("{readLogs: false}"),
        acting().pod("hostPID", "true"),
        acting().pod("shareProcessNamespace", "true"),
    ] {
        assert_eq!(period(case), None);
    }
}

#[test]
fn a_timeout_is_a_duration_with_a_unit_or_never() {
    for (text, expected) in [
        ("90s", after(90)),
        (" 1h30m\n", after(5400)),
        ("1.5h", after(5400)),
        ("2d", after(172_800)),
        ("never", Timeout::Never),
    ] {
        assert_eq!(timeout(&Case::plain().setting("startup-timeout", text), json!({})), Some(expected), "{text}");
    }
    for text in ["300", "0s", "-5m", "500ms", "1mo", "Never", "", "99999999999999999999h"] {
        let case = Case::plain().setting("startup-timeout", text);
        case.rendered_despite(Severity::Policy, FIELD, &format!("{text:?}"));
        assert_eq!(timeout(&case, json!({})), None);
    }
}

#[test]
fn the_jobs_timeout_beats_the_runtimes_which_beats_the_configurations() {
    let configured = || json!({"settings": {"startup-timeout": "3s"}});
    assert_eq!(timeout(&Case::plain(), configured()), Some(after(3)));
    let case = Case::plain().runtime_setting("startup-timeout", "2s");
    assert_eq!(timeout(&case, configured()), Some(after(2)));
    assert_eq!(timeout(&case.setting("startup-timeout", "never"), configured()), Some(Timeout::Never));
}

#[test]
fn auto_beats_a_timeout_of_the_runtime_or_the_configuration() {
    let configured = || json!({"settings": {"startup-timeout": "3s"}});
    assert_eq!(timeout(&Case::plain().runtime_setting("startup-timeout", "auto"), configured()), None);
    let case = Case::plain().runtime_setting("startup-timeout", "2s").setting("startup-timeout", " auto\n");
    assert_eq!(timeout(&case, configured()), None);
}

#[test]
fn a_bad_value_is_told_of_auto_only_where_the_setting_takes_it() {
    let fix = |name: &str| Case::plain().setting(name, "x").plan().problems.remove(0).fix;
    assert_eq!(fix("on-stall"), "use one of: auto, report, restart, fail");
    assert!(fix("progress-timeout").ends_with("or never or auto") && fix("ttl-after-finished").ends_with("or never"));
    assert_eq!(Case::plain().setting("ttl-after-finished", "auto").plan().problems.len(), 1);
}

#[test]
fn the_timeout_of_a_running_job_can_be_edited() {
    let (old, runtime) = Case::plain().setting("startup-timeout", "5m").objects();
    let case = Case::plain().setting("startup-timeout", "1h");
    assert_eq!(review_job_update(&case.objects().0, &old, Some(&runtime), &case.cluster(), true), []);
}

#[test]
fn the_settings_for_hangs_can_be_edited_and_a_bad_value_is_refused_and_counts_as_none() {
    let in_force = |case: &Case| settings_in_force(&case.objects().0.metadata, None, &Defaults::default());
    for (name, good, bad) in [
        ("progress-timeout", ["10m", "never"], ["600", "0s"]),
        ("on-stall", ["restart", " fail\n"], ["Restart", "retry"]),
        ("max-stall-restarts", ["0", "12"], ["-1", "1.5"]),
        ("ttl-after-finished", ["0s", "7d"], ["3600", "-1h"]),
    ] {
        let [old, new] = good.map(|text| Case::plain().setting(name, text));
        let (job, runtime) = new.objects();
        assert_eq!(review_job_update(&job, &old.objects().0, Some(&runtime), &new.cluster(), true), []);
        assert_ne!(in_force(&old), in_force(&new));
        for text in bad {
            let case = Case::plain().setting(name, text);
            case.rendered_despite(Severity::Policy, &format!("metadata.annotations[trainyard.dev/{name}]"), text);
            assert_eq!(in_force(&case), in_force(&Case::plain()));
        }
    }
}
