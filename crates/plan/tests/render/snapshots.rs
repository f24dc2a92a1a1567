//! The job's copy of its runtime.

use k8s_openapi::api::core::v1::ConfigMap;
use trainyard_plan::snapshot::{self, Unusable};

use crate::support::Case;

fn holding(text: &str) -> ConfigMap {
    ConfigMap { data: Some([("runtime".into(), text.into())].into()), ..ConfigMap::default() }
}

#[test]
fn a_snapshot_is_owned_by_its_job_and_reads_back_whole() {
    let case = Case::with("torch").container("args", r#"["yes", "0644", " a\n\tb \n"]"#).pod("futureField", "{a: 1}");
    let (job, runtime) = case.objects();
    let written = snapshot::write(&job, &runtime).unwrap();
    assert_eq!(written.metadata.name.as_deref(), Some("demo-runtime-snapshot"));
    assert_eq!(written.metadata.owner_references, case.plan().jobset.unwrap().metadata.owner_references);
    assert_eq!(snapshot::read(&job.spec.runtime_ref, &written), Ok(runtime));
}

#[test]
fn a_snapshot_with_nulls_and_full_metadata_is_read() {
    let text = "
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: base, creationTimestamp: null, generation: 3, managedFields: [{manager: kubectl, fieldsV1: {'f:spec': {}}}]}
spec:
  mlPolicy: {numNodes: 4, torch: {}}
  template: {metadata: {creationTimestamp: null}, spec: {}}";
    let runtime = snapshot::read(&Case::plain().objects().0.spec.runtime_ref, &holding(text)).unwrap();
    assert_eq!(runtime.spec.ml_policy.unwrap().num_nodes, Some(4));
    assert!(runtime.spec.template.metadata.is_empty());
}

#[test]
fn an_unusable_snapshot_says_why() {
    let (job, _) = Case::plain().objects();
    let of = |case: Case| snapshot::write(&job, &case.objects().1).unwrap();
    assert_eq!(snapshot::read(&job.spec.runtime_ref, &ConfigMap::default()), Err(Unusable::Empty));
    for (unusable, words) in [
        (holding("a: ["), "does not parse"),
        (holding("kind: Pod"), "does not parse: kind"),
        (of(Case::plain().runtime("metadata.name", "other")), r#"ClusterTrainingRuntime "other""#),
        (of(Case::plain().runtime("kind", "TrainingRuntime")), r#" TrainingRuntime "base""#),
    ] {
        let message = snapshot::read(&job.spec.runtime_ref, &unusable).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_pods_of_a_gang_that_kubeflow_trainer_made_stay_in_it_when_they_are_moved() {
    let placement = |policy| {
        let (job, runtime) = Case::with("torch").runtime("spec.podGroupPolicy", policy).objects();
        trainyard_plan::placements(&job, &runtime).remove("node").unwrap()
    };
    assert_eq!(placement("coscheduling: {}").labels["scheduling.x-k8s.io/pod-group"], "demo");
    assert_eq!(placement("volcano: {}").annotations["scheduling.k8s.io/group-name"], "demo");
}
