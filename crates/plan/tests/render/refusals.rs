//! Input that cannot work, and features that are not supported.

use trainyard_api::reason::Reason;
use trainyard_plan::Severity::{self, Policy};

use crate::support::{Case, JOBS, PATCHED_JOB, POD};

fn with_claim(name: &str) -> Case {
    let claim = format!(
        "{{metadata: {{name: {name}}}, spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1}}}}}}}}"
    );
    Case::plain()
        .runtime("spec.template.spec.volumeClaimPolicies", &format!("[{{templates: [{claim}]}}]"))
        .container("volumeMounts", &format!("[{{name: {name}, mountPath: /data}}]"))
}

#[test]
fn the_longest_name_that_fits_is_accepted_and_stated() {
    let initializer = |step| Case::plain().extra_job(step, Some(step));
    for (case, longest) in [
        (Case::plain().trainer("numNodes", "10"), 48),
        (Case::plain().trainer("numNodes", "11"), 47),
        (initializer("model-initializer"), 35),
        (initializer("dataset-initializer"), 33),
        (Case::plain().runtime("spec.template.spec.coordinator.replicatedJob", "node"), 26),
        (with_claim("a-claim-with-a-long-name"), 38),
    ] {
        case.clone().job("metadata.name", &"a".repeat(longest)).rendered();
        case.job("metadata.name", &"a".repeat(longest + 1)).refused("metadata.name", &format!("at most {longest} "));
    }
}

#[test]
fn names_must_be_fit_for_dns() {
    for name in ["My-Job", "1st", "a.b", "end-"] {
        Case::plain().job("metadata.name", name).refused("metadata.name", "a-z");
        let path = "spec.template.spec.network.subdomain";
        Case::plain().runtime(path, name).refused(path, "a-z");
    }
}

#[test]
fn counts_out_of_range_are_refused() {
    for field in ["numNodes", "numProcPerNode"] {
        for (count, fix) in [("0", "1 or more"), ("-1", "1 or more"), ("100001", "at most 100000")] {
            Case::with("torch").trainer(field, count).refused(&format!("spec.trainer.{field}"), fix);
        }
    }
    Case::plain().node("replicas", "0").refused(&format!("{JOBS}[0].replicas"), "1 or more");
}

#[test]
fn a_runtime_needs_one_trainer_with_its_container_and_an_image() {
    let unlabelled = |case: Case| case.node("template.metadata.labels", "{}");
    unlabelled(Case::with("torch")).refused(JOBS, "mlPolicy would go unused");
    unlabelled(Case::plain()).trainer("image", "own").refused(JOBS, "spec.trainer would go unused");
    unlabelled(Case::plain()).rendered_despite(Severity::Warning, JOBS, "trainjob-ancestor-step: trainer");
    Case::plain().runtime(JOBS, "[]").refused(JOBS, "no job");
    Case::plain().container("name", "main").refused(&format!("{JOBS}[0].{POD}.containers"), r#"it has "main""#);
    Case::plain().pod("containers", "[{name: node}]").refused("spec.trainer.image", "no image");

    let second = Case::plain().extra_job("node", Some("trainer")).runtime(&format!("{JOBS}.1.name"), "again");
    second.refused(
        &format!("{JOBS}[1].template.metadata.labels[trainer.kubeflow.org/trainjob-ancestor-step]"),
        "already",
    );
}

#[test]
fn a_feature_that_is_not_built_is_named_and_nothing_is_rendered() {
    let torch = || Case::with("torch");
    for (case, path) in [
        (Case::with("flux"), "spec.mlPolicy.flux"),
        (torch().runtime("spec.scheduling", "{}"), "spec.scheduling"),
        (torch().job("metadata.annotations", "trainyard.dev/x: a"), "metadata.annotations[trainyard.dev/x]"),
    ] {
        assert_eq!(case.refused(path, "does not support").problems[0].reason, Reason::FeatureNotSupported);
    }
}

#[test]
fn what_no_pod_can_have_is_refused_in_the_patch_or_the_runtime_that_says_it() {
    let mount = |fields: &str| format!("[{{name: node, image: base, volumeMounts: [{fields}]}}]");
    let expression = "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                      {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In}]}]}}}";
    for (field, written, below, words) in [
        ("nodeSelector", "{zone: 'eu west'}".into(), "[zone]", "not a label value"),
        ("tolerations", "[{key: a}, {key: b, operator: Exists, value: c}]".into(), "[1]", "takes no value"),
        ("tolerations", "[{value: c}]".into(), "[0]", "needs the operator Exists"),
        ("tolerations", "[{key: a, operator: exists}]".into(), "[0].operator", r#"did you mean "Exists"?"#),
        ("tolerations", "[{key: a, effect: Never}]".into(), "[0].effect", "NoSchedule"),
        ("tolerations", "[{key: a, tolerationSeconds: 5}]".into(), "[0]", "NoExecute"),
        ("serviceAccountName", "My_Account".into(), "", "not a valid name"),
        ("securityContext", "{runAsUser: 0, runAsNonRoot: true}".into(), ".runAsUser", "would run as root"),
        ("securityContext", "{fsGroup: -1}".into(), ".fsGroup", "out of range"),
        (
            "affinity",
            expression.into(),
            ".nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0]",
            "at least one value",
        ),
        ("containers", mount("{name: dta, mountPath: /d}"), "[0].volumeMounts[0].name", r#"did you mean "data"?"#),
        ("containers", mount("{name: data, mountPath: ''}"), "[0].volumeMounts[0]", "mountPath is missing"),
        ("containers", mount("{name: data, mountPath: /d, subPath: ../x}"), "[0].volumeMounts[0].subPath", "'..'"),
        (
            "containers",
            mount("{name: data, mountPath: /d}, {name: data, mountPath: /d/}"),
            "[0].volumeMounts[1].mountPath",
            "two mounts",
        ),
        (
            "volumes",
            "[{name: data, secret: {secretName: s, defaultMode: 644}}]".into(),
            "[0].secret.defaultMode",
            "0644",
        ),
        (
            "volumes",
            "[{name: data, secret: {secretName: My_Keys}}]".into(),
            "[0].secret.secretName",
            "not a valid name",
        ),
        ("volumes", "[{name: data, emptyDir: {medium: memory}}]".into(), "[0].emptyDir.medium", r#""Memory"?"#),
        ("volumes", "[{name: data, emptyDir: {sizeLimit: -1Gi}}]".into(), "[0].emptyDir.sizeLimit", "negative"),
        ("volumes", "[{name: data, emptyDir: {}, nfs: {server: s, path: /p}}]".into(), "[0]", "more than one source"),
    ] {
        let base = Case::plain()
            .pod("volumes", "[{name: data}]")
            .pod("initContainers", "[{name: fetch, image: base, volumeMounts: [{name: data, mountPath: /d}]}]");
        let patched = base.clone().patch("node", &format!("{field}: {written}"));
        patched.refused(&format!("{PATCHED_JOB}.{POD}.{field}{below}"), words);
        base.pod(field, &written).refused(&format!("{JOBS}[0].{POD}.{field}{below}"), words);
    }
}

#[test]
fn a_fault_keeps_its_place_when_a_patch_reorders_the_containers() {
    let containers = "[{name: node, image: base}, {name: side, image: base, imagePullPolicy: always}]";
    let case = Case::plain().pod("containers", containers).patch("node", "containers: [{name: side}, {name: node}]");
    case.refused(&format!("{JOBS}[0].{POD}.containers[1].imagePullPolicy"), r#""Always"?"#);
}

#[test]
fn what_jobset_would_refuse_is_refused() {
    for (field, written, below, words) in [
        ("successPolicy", "{operator: All, targetReplicatedJobs: [nod]}", ".targetReplicatedJobs[0]", r#""node"?"#),
        ("failurePolicy", "{rules: [{name: on-error, action: FailJobSet}]}", ".rules[0].name", "cannot name a rule"),
        ("coordinator", "{replicatedJob: node, podIndex: 1}", ".podIndex", "from 0 to 0"),
        ("managedBy", "me", "", "example.com/team"),
    ] {
        let path = format!("spec.template.spec.{field}");
        Case::plain().runtime(&path, written).refused(&format!("{path}{below}"), words);
    }
    let waiting = Case::plain().extra_job("later", None).node("dependsOn", "[{name: later, status: Ready}]");
    waiting.refused(&format!("{JOBS}[0].dependsOn[0].name"), "no earlier job");
    let path = "spec.template.spec.volumeClaimPolicies[0].templates[0].metadata.name";
    with_claim("work").container("volumeMounts", "[]").refused(path, "no container mounts");
}

#[test]
fn a_variable_or_an_image_that_no_pod_can_have_is_refused() {
    for (variable, below, words) in [
        ("{name: A=B}", "", "cannot name a variable"),
        ("{name: A, valueFrom: {}}", ".valueFrom", "exactly one"),
        ("{name: A, valueFrom: {secretKeyRef: {key: k}}}", ".valueFrom.secretKeyRef", "name is missing"),
        (
            "{name: A, valueFrom: {fieldRef: {fieldPath: status.podIp}}}",
            ".valueFrom.fieldRef.fieldPath",
            "status.podIP",
        ),
        (r#"{name: A, value: "\0"}"#, "", "NUL"),
    ] {
        Case::plain().trainer("env", &format!("[{variable}]")).refused(&format!("spec.trainer.env[0]{below}"), words);
    }
    Case::plain().trainer("image", "'base:1 '").refused("spec.trainer.image", "white space");
    for image in [
        "MyOrg/Train:1",
        "Train",
        "https://ghcr.io/a/b:1",
        "ghcr.io/a/b:",
        "a//b",
        "/a",
        "a:1:2",
        "a@sha256:0",
        "${IMAGE}",
    ] {
        Case::plain().trainer("image", &format!("'{image}'")).rendered_despite(Policy, "spec.trainer.image", image);
    }
    let digest = format!("a/b:1@sha256:{}", "0".repeat(64));
    for image in ["a", "localhost:5000/a", "Host.example/a_b/c-d.e:V1_rc-2", "[::1]:5000/a", &digest] {
        Case::plain().trainer("image", &format!("'{image}'")).rendered();
    }
}

#[test]
fn what_depends_on_the_cluster_draws_a_warning() {
    let pod = format!("{JOBS}[0].{POD}");
    let gated = Case::plain().pod("tolerations", "[{key: a, operator: Gt, value: '1'}]");
    gated.rendered_despite(Severity::Warning, &format!("{pod}.tolerations[0]"), "feature gate");
    let path = "spec.template.spec.failurePolicy.restartStrategy";
    Case::plain().runtime(path, "InPlaceRestart").rendered_despite(Severity::Warning, path, "feature gate");

    let label = "labels: {pod-security.kubernetes.io/enforce: restricted}";
    let restricted = Case::plain().in_namespace(label);
    restricted.rendered_despite(Severity::Warning, &pod, "manifests/restricted");
    restricted
        .pod("securityContext", "{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}")
        .container("securityContext", "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}")
        .rendered();
    Case::plain().in_namespace(&format!("{label}\nannotations: {{openshift.io/sa.scc.uid-range: 1/1}}")).rendered();
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let mounts: Vec<_> = (0..5000).map(|index| format!("{{name: v{index}, mountPath: /{index}}}")).collect();
    assert_eq!(Case::plain().container("volumeMounts", &format!("[{}]", mounts.join(", "))).plan().problems.len(), 100);
}

#[test]
fn all_problems_are_reported_at_once_with_the_gravest_first() {
    let case = Case::with("torch")
        .runtime("spec.template.spec.suspend", "true")
        .runtime("spec.template.spec.network.subdomain", "Upper")
        .job("spec.trainer", "{numNodes: 0, env: [{name: RANK, value: '0'}]}");
    let found: Vec<_> = case.plan().problems.iter().map(|problem| (problem.severity, problem.reason)).collect();
    let expected = [
        (Severity::Fatal, Reason::InvalidTrainJob),
        (Severity::Fatal, Reason::InvalidRuntime),
        (Severity::Policy, Reason::InvalidTrainJob),
        (Severity::Warning, Reason::InvalidRuntime),
    ];
    assert_eq!(found, expected);
}
