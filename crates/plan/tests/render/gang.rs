//! PodGroups.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use trainyard_api::podgroup::Scheduler;
use trainyard_plan::Severity::{Policy, Warning};
use trainyard_plan::admission;

use crate::support::{Case, JOBS, POD, assert_one, value};

const QUEUE: &str = "scheduling.volcano.sh/queue-name";

fn with_gang(mut case: Case, scheduler: &str) -> Case {
    for index in 0..case.objects().1.spec.template.spec.replicated_jobs.len() {
        case = case.runtime(&format!("{JOBS}.{index}.{POD}.schedulerName"), "gang");
    }
    case.runtime(&format!("spec.podGroupPolicy.{scheduler}"), "{}")
}

fn specs(case: &Case) -> BTreeMap<String, Value> {
    case.owned_objects().pod_groups.into_iter().map(|it| (it.metadata.name.unwrap(), it.data["spec"].clone())).collect()
}

fn sizes(case: Case) -> Value {
    specs(&with_gang(case, "volcano")).into_iter().map(|(name, spec)| (name, spec["minMember"].clone())).collect()
}

fn after(case: Case, job: usize, dependencies: &str) -> Case {
    case.runtime(&format!("{JOBS}.{job}.dependsOn"), dependencies)
}

#[test]
fn each_scheduler_gets_its_own_kind_its_own_mark_and_its_own_settings() {
    let case = with_gang(Case::with("torch"), "coscheduling");
    let group = json!(case.owned_objects().pod_groups[0]);
    assert_eq!(group["apiVersion"], "scheduling.x-k8s.io/v1alpha1");
    assert_eq!(group["metadata"]["ownerReferences"][0]["uid"], "uid-1");
    assert_eq!(group["spec"], value("{minMember: 2, scheduleTimeoutSeconds: 60}"));
    let marks = |case: &Case| case.rendered().job(0)["template"]["spec"]["template"]["metadata"].clone();
    assert_eq!(marks(&case), value("labels: {scheduling.x-k8s.io/pod-group: demo}"));

    let case = with_gang(Case::with("torch"), "volcano")
        .runtime("spec.podGroupPolicy.volcano.networkTopology", "{mode: hard, highestTierAllowed: 2}")
        .runtime("spec.template.metadata.annotations", &format!("{QUEUE}: all"))
        .patch_template(&format!("metadata: {{annotations: {{{QUEUE}: team}}}}"))
        .pod("priorityClassName", "high");
    assert_eq!(marks(&case), value("annotations: {scheduling.k8s.io/group-name: demo}"));
    let expected =
        "{minMember: 2, queue: team, priorityClassName: high, networkTopology: {mode: hard, highestTierAllowed: 2}}";
    assert_eq!(specs(&case)["demo"], value(expected));
    assert_eq!(Case::with("torch").owned_objects().pod_groups, []);
}

#[test]
fn only_pods_that_start_together_are_a_gang() {
    let helped = || Case::with("jax").extra_job("server", None).runtime(&format!("{JOBS}.1.replicas"), "3");
    let in_order = helped().runtime("spec.template.spec.startupPolicy.startupPolicyOrder", "InOrder");
    let fetched = Case::with("torch").extra_job("dataset-initializer", Some("dataset-initializer"));
    let as_node = Case::mpi().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true");
    for (case, expected) in [
        (helped(), "{demo: 5}"),
        (after(helped(), 1, "[{name: node, status: Ready}]"), "{demo: 2, demo.server: 3}"),
        (after(helped(), 1, "[{name: node, status: Complete}]"), "{demo: 2, demo.server: 3}"),
        (in_order, "{demo: 2, demo.server: 3}"),
        (fetched, "{demo: 2, demo.dataset-initializer: 1}"),
        (Case::plain().node("replicas", "2").trainer("numNodes", "6"), "{demo: 6}"),
        (Case::mpi().trainer("numNodes", "4"), "{demo: 4}"),
        (after(Case::mpi().trainer("numNodes", "4"), 1, "[]"), "{demo: 5}"),
        (as_node.clone().trainer("numNodes", "4"), "{demo: 3}"),
        (as_node, "{demo: 1}"),
    ] {
        assert_eq!(sizes(case), value(expected));
    }
}

#[test]
fn a_job_that_has_finished_is_not_waited_for_after_a_resume() {
    let case = with_gang(Case::with("jax").extra_job("warm-up", None), "coscheduling");
    let ((job, runtime), mut jobset) = (case.objects(), case.plan().jobset.unwrap());
    let counts = "replicatedJobsStatus: [{name: warm-up, succeeded: 1, ready: 0, active: 0, failed: 0, suspended: 0}]";
    jobset.status = serde_json::from_value(value(counts)).unwrap();
    assert_eq!(trainyard_plan::owned_objects(&job, &runtime, &jobset).pod_groups[0].data["spec"]["minMember"], 2);
}

#[test]
fn the_resources_are_what_kubernetes_would_count_and_include_a_launcher_that_comes_later() {
    let asked = |case: Case| specs(&with_gang(case, "volcano"))["demo"]["minResources"].clone();
    let main = "{requests: {cpu: 750m}, limits: {cpu: 4, memory: 1Gi, nvidia.com/gpu: 8}}";
    let case = || Case::with("torch").trainer("resourcesPerNode", main);
    assert_eq!(asked(case()), value("{cpu: 1500m, memory: 2Gi, nvidia.com/gpu: '16'}"));
    let inits = "[{name: side, image: a, restartPolicy: Always, resources: {requests: {cpu: 250m, memory: 256Mi}}}, \
                 {name: once, image: a, resources: {requests: {memory: 4Gi}}}]";
    assert_eq!(asked(case().pod("initContainers", inits)), value("{cpu: '2', memory: 8704Mi, nvidia.com/gpu: '16'}"));
    assert_eq!(
        asked(case().pod("resources", "{requests: {cpu: 5}, limits: {memory: 9Gi}}")),
        value("{cpu: '10', memory: 2Gi, nvidia.com/gpu: '16'}")
    );

    let mpi = Case::mpi().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true").trainer("numNodes", "3");
    assert_eq!(asked(mpi.trainer("resourcesPerNode", main))["nvidia.com/gpu"], "24");
    let fetched = case().extra_job("fetch", None).runtime(&format!("{JOBS}.1.{POD}.containers.0.resources"), main);
    let fetched = with_gang(after(fetched, 1, "[{name: node, status: Complete}]"), "volcano");
    assert_eq!(specs(&fetched)["demo.fetch"], value("minMember: 1"));
}

#[test]
fn what_would_undo_the_gang_is_named() {
    let unscheduled = Case::with("torch").runtime("spec.podGroupPolicy.volcano", "{}");
    unscheduled.rendered_despite(Warning, &format!("{JOBS}[0].{POD}.schedulerName"), "places each alone");
    let case = || unscheduled.clone().patch("node", "schedulerName: volcano");
    let own = case().node("template.spec.template.metadata.annotations", "scheduling.k8s.io/group-name: own");
    own.rendered_despite(Warning, &format!("{JOBS}[0].template.spec.template.metadata"), "not \"own\"");
    let path = format!("spec.runtimePatches[1].trainingRuntimeSpec.template.metadata.annotations[{QUEUE}]");
    case().patch_template(&format!("metadata: {{annotations: {{{QUEUE}: ''}}}}")).refused(&path, "is empty");

    let as_node = with_gang(Case::mpi(), "coscheduling").runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true");
    as_node.rendered();
    as_node.trainer("numNodes", "2").rendered_despite(Warning, &format!("{JOBS}[1]"), "starts after the gang");

    let prioritized = case().pod("priorityClassName", "system-node-critical").extra_job("helper", None);
    let (_, runtime) = prioritized.runtime(&format!("{JOBS}.1.{POD}.priorityClassName"), "high").objects();
    let (names, problems): (Vec<_>, Vec<_>) = admission::priority_classes(&runtime).into_iter().unzip();
    assert_eq!(names, ["system-node-critical", "high"]);
    assert_one(&problems[1..], Policy, &format!("{JOBS}[1].{POD}.priorityClassName"), "no PriorityClass");
}

/// A job's replicas, and whether it waits for each earlier job to complete (true) or to be ready (false).
type Layout = (i32, Vec<Option<bool>>);

/// A layout for each job after the first.
fn layouts() -> impl Strategy<Value = (bool, Vec<Layout>)> {
    (any::<bool>(), vec((1..4, vec(prop::option::weighted(0.3, any::<bool>()), 6)), 0..5))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Simulates JobSet and a scheduler with unlimited room. A job that another waits for completes at once.
    #[test]
    fn every_layout_gets_all_its_pods_placed((is_mpi, layout) in layouts()) {
        let mut case = if is_mpi { Case::mpi() } else { Case::plain() }.trainer("numNodes", "3");
        let mut names: Vec<_> = ["node", "launcher"][..=is_mpi.into()].iter().map(ToString::to_string).collect();
        for (replicas, awaited) in layout {
            let status = |completes| if completes { "Complete" } else { "Ready" };
            let dependencies = names.iter().zip(awaited).filter_map(|(name, it)| Some(json!({"name": name, "status": status(it?)})));
            let (index, dependencies) = (names.len(), dependencies.collect::<Value>().to_string());
            names.push(format!("job{index}"));
            case = after(case.extra_job(&names[index], None), index, &dependencies);
            case = case.runtime(&format!("{JOBS}.{index}.replicas"), &replicas.to_string());
        }
        let case = with_gang(case, "coscheduling");
        let (groups, jobs) = (specs(&case), case.plan().jobset.unwrap().spec.replicated_jobs);
        let group_of = |index: usize| Scheduler::Coscheduling.group_of(&jobs[index].template.spec.template.metadata).unwrap();
        let mut placed = vec![false; jobs.len()];
        while let Some(next) = (0..jobs.len()).find(|&index| {
            let exists = |it: usize| jobs[it].depends_on.iter().all(|on| placed[names.iter().position(|name| *name == on.name).unwrap()]);
            let members = (0..jobs.len()).filter(|&it| exists(it) && group_of(it) == group_of(index));
            let present: i32 = members.map(|it| jobs[it].total_pods()).sum();
            !placed[index] && exists(index) && groups[group_of(index)]["minMember"].as_i64() <= Some(present.into())
        }) {
            placed[next] = true;
        }
        prop_assert!(placed.iter().all(|it| *it), "{groups:?}");
        prop_assert!(groups["demo"]["minMember"].as_i64() >= Some(3));
        let (job, runtime) = case.objects();
        for (name, placement) in trainyard_plan::placements(&job, &runtime) {
            prop_assert_eq!(placement, jobs.iter().find(|it| it.name == name).unwrap().template.spec.template.placement());
        }
    }
}

#[test]
fn two_schedulers_in_a_group_a_misplaced_queue_and_jobsets_own_scheduling_draw_a_warning() {
    let split = with_gang(Case::mpi(), "volcano").runtime(&format!("{JOBS}.1.{POD}.schedulerName"), "other");
    split.rendered_despite(Warning, &format!("{JOBS}[1].{POD}.schedulerName"), "name scheduler \"gang\"");
    let queued = with_gang(Case::with("torch"), "volcano").job("metadata.annotations", &format!("{QUEUE}: team"));
    queued.rendered_despite(Warning, &format!("metadata.annotations[{QUEUE}]"), "no effect here");
    queued.runtime("spec.template.metadata.annotations", &format!("{QUEUE}: team")).rendered();
    let own = Case::with("torch").runtime("spec.template.spec.scheduling", "{}");
    own.rendered_despite(Warning, "spec.template.spec.scheduling", "JobSet v0.13");
}

#[test]
fn the_gang_of_an_elastic_job_has_the_size_and_the_resources_of_its_minimum() {
    let case = Case::with("torch").with_probe().setting("min-nodes", "2").trainer("numNodes", "5");
    let case = case.trainer("command", "[torchrun, x]").trainer("resourcesPerNode", "requests: {cpu: 3}");
    assert_eq!(specs(&with_gang(case, "volcano"))["demo"], value("{minMember: 2, minResources: {cpu: '6'}}"));
}
