//! `runtimePatches`.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, PATCHED_JOB, POD, Rendered, value};

/// Asserts what one field of the pod's spec becomes.
#[track_caller]
fn merges(field: &str, runtime: &str, patch: &str, expected: &str) {
    let plan =
        Case::plain().without_shared_memory().pod(field, runtime).patch("node", &format!("{field}: {patch}")).plan();
    assert!(
        plan.problems.iter().all(|it| it.severity == Warning && it.message.contains("unused")),
        "{:?}",
        plan.problems
    );
    assert_eq!(Rendered::new(&plan.jobset.unwrap()).pod(0)[field], value(expected), "{field}");
}

#[test]
fn scalars_overwrite_and_maps_merge() {
    merges("serviceAccountName", "old", "new", "new");
    merges("schedulerName", "old", "new", "new");
    merges("terminationGracePeriodSeconds", "30", "0", "0");
    merges("nodeSelector", "{a: old, b: kept}", "{a: new, c: added}", "{a: new, b: kept, c: added}");
    merges("securityContext", "{runAsUser: 1, fsGroup: 2}", "{runAsUser: 3}", "{runAsUser: 3, fsGroup: 2}");
    merges("affinity", "{podAffinity: {}}", "{nodeAffinity: {}}", "{podAffinity: {}, nodeAffinity: {}}");
}

#[test]
fn a_list_inside_an_object_is_replaced_unless_the_new_one_is_empty() {
    merges("securityContext", "{supplementalGroups: [1]}", "{supplementalGroups: [2]}", "{supplementalGroups: [2]}");
    merges("securityContext", "{supplementalGroups: [1]}", "{supplementalGroups: []}", "{supplementalGroups: [1]}");
}

#[test]
fn keyed_lists_merge_by_name() {
    for field in ["imagePullSecrets", "schedulingGates"] {
        merges(field, "[{name: a}, {name: b}]", "[{name: b}, {name: x}]", "[{name: a}, {name: b}, {name: x}]");
    }
    merges(
        "volumes",
        "[{name: a, emptyDir: {medium: Memory}}]",
        "[{name: x, emptyDir: {}}, {name: a, emptyDir: {sizeLimit: 1Gi}}]",
        "[{name: x, emptyDir: {}}, {name: a, emptyDir: {medium: Memory, sizeLimit: 1Gi}}]",
    );
}

#[test]
fn tolerations_add_up() {
    merges("tolerations", "[{key: a}, {key: b}]", "[{key: b}, {key: c}]", "[{key: a}, {key: b}, {key: c}]");
    let two = Case::plain().patch("node", "tolerations: [{key: user}]").patch("node", "tolerations: [{key: flavor}]");
    assert_eq!(two.rendered().pod(0)["tolerations"], value("[{key: user}, {key: flavor}]"));
}

#[test]
fn a_changed_source_replaces_its_item() {
    let claim = "[{name: a, persistentVolumeClaim: {claimName: data}}]";
    merges("volumes", "[{name: a, emptyDir: {}}]", claim, claim);
    let profile = "{seccompProfile: {type: RuntimeDefault}}";
    merges("securityContext", "{seccompProfile: {type: Localhost, localhostProfile: p}}", profile, profile);
}

#[test]
fn mounts_match_on_their_path() {
    let rendered = Case::plain()
        .without_shared_memory()
        .pod("volumes", "[{name: a}, {name: b}, {name: c}]")
        .container("volumeMounts", "[{name: a, mountPath: /one, subPath: s}, {name: a, mountPath: /two, subPath: s}]")
        .patch(
            "node",
            "containers: [{name: node, securityContext: {runAsUser: 7}, volumeMounts: \
             [{name: a, mountPath: /one, readOnly: true}, {name: b, mountPath: /two}, {name: c, mountPath: /three}]}]",
        )
        .rendered();
    let expected = "[{name: a, mountPath: /one, subPath: s, readOnly: true}, {name: b, mountPath: /two}, \
                    {name: c, mountPath: /three}]";
    assert_eq!(rendered.trainer()["volumeMounts"], value(expected));
    assert_eq!(rendered.trainer()["securityContext"], value("runAsUser: 7"));
}

#[test]
fn metadata_merges_at_all_three_levels_and_the_later_patch_wins() {
    let labels = |owner| format!("metadata: {{labels: {{owner: {owner}}}, annotations: {{{owner}: here}}}}");
    let patch = |owner| {
        let own = labels(owner);
        format!(
            "{{{own}, spec: {{replicatedJobs: [{{name: node, template: {{{own}, spec: {{template: {{{own}}}}}}}}}]}}}}"
        )
    };
    let rendered = Case::plain().patch_template(&patch("first")).patch_template(&patch("second")).rendered();
    let job = &rendered.job(0)["template"];
    for metadata in [&rendered.0["metadata"], &job["metadata"], &job["spec"]["template"]["metadata"]] {
        assert_eq!(metadata["labels"]["owner"], "second");
        assert_eq!(metadata["annotations"], value("{first: here, second: here}"));
    }
}

#[test]
fn an_empty_patch_changes_nothing() {
    let empty = Case::with("torch").patch_template("spec: {}").patch("node", "containers: [{name: node}]");
    assert_eq!(empty.rendered().0, Case::with("torch").rendered().0);
}

#[test]
fn a_patch_must_name_what_exists_in_the_right_list() {
    let case = Case::plain().pod("initContainers", "[{name: fetch, image: base}]");
    case.clone().patch("nodes", "{}").refused(&format!("{PATCHED_JOB}.name"), r#"name one of "node""#);
    for (list, name, fix) in [
        ("containers", "fetch", "move it to initContainers"),
        ("initContainers", "node", "move it to containers"),
        ("containers", "sidecar", "cannot add a container"),
    ] {
        let patched = case.clone().patch("node", &format!("{list}: [{{name: {name}}}]"));
        patched.refused(&format!("{PATCHED_JOB}.{POD}.{list}[0].name"), fix);
    }
}

#[test]
fn a_patch_cannot_relabel_a_step() {
    let label = "trainer.kubeflow.org/trainjob-ancestor-step";
    let patch =
        format!("spec: {{replicatedJobs: [{{name: node, template: {{metadata: {{labels: {{{label}: x}}}}}}}}]}}");
    Case::plain().patch_template(&patch).refused(&format!("{PATCHED_JOB}.template.metadata.labels[{label}]"), "step");
}

#[test]
fn a_name_for_the_jobset_breaks_a_rule() {
    let path = "spec.runtimePatches[0].trainingRuntimeSpec.template.metadata.name";
    let rendered = Case::plain().patch_template("metadata: {name: other}").rendered_despite(Policy, path, "no effect");
    assert_eq!(rendered.0["metadata"]["name"], "demo");
}

#[test]
fn placements_are_known_even_for_a_job_that_no_longer_renders() {
    let case = Case::with("flux").pod("nodeSelector", "{disk: ssd}").patch("node", "nodeSelector: {flavor: spot}");
    let (job, runtime) = case.objects();
    assert_eq!(case.plan().jobset, None);
    let selector = &trainyard_plan::placements(&job, &runtime)["node"].node_selector;
    assert_eq!(serde_json::json!(selector), value("{disk: ssd, flavor: spot}"));
}
