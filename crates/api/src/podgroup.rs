//! The PodGroups of the two gang schedulers. A cluster may serve either kind, both or neither.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::{ApiResource, DynamicObject, GroupVersionKind};
use serde_json::json;

use crate::JsonObject;
use crate::pod::Metadata;
use crate::runtime::Runtime;

/// The annotation that names a Volcano queue.
pub const QUEUE_ANNOTATION: &str = "scheduling.volcano.sh/queue-name";

/// A gang scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Scheduler {
    /// The plugin of scheduler-plugins.
    #[strum(to_string = "the coscheduling plugin")]
    Coscheduling,
    /// Volcano.
    Volcano,
}

impl Scheduler {
    /// Every gang scheduler that Trainyard supports.
    pub const ALL: [Self; 2] = [Self::Coscheduling, Self::Volcano];

    /// The gang scheduler that a runtime asks for.
    pub fn of(runtime: &Runtime) -> Option<Self> {
        let policy = runtime.spec.pod_group_policy.as_ref()?;
        match (&policy.volcano, &policy.coscheduling) {
            (Some(_), _) => Some(Self::Volcano),
            (None, Some(_)) => Some(Self::Coscheduling),
            (None, None) => None,
        }
    }

    /// The scheduler's kind of PodGroup.
    pub fn resource(self) -> ApiResource {
        let (group, version) = match self {
            Self::Coscheduling => ("scheduling.x-k8s.io", "v1alpha1"),
            Self::Volcano => ("scheduling.volcano.sh", "v1beta1"),
        };
        ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, "PodGroup"))
    }

    /// The name of the CRD of the scheduler's PodGroups.
    pub fn crd_name(self) -> String {
        let ApiResource { plural, group, .. } = self.resource();
        format!("{plural}.{group}")
    }

    /// The label or, for Volcano, the annotation by which a pod names its group.
    pub const fn member_key(self) -> &'static str {
        match self {
            Self::Coscheduling => "scheduling.x-k8s.io/pod-group",
            Self::Volcano => "scheduling.k8s.io/group-name",
        }
    }

    /// The group that a pod names.
    pub fn group_of(self, pod: &Metadata) -> Option<&str> {
        let entries = if self == Self::Volcano { &pod.annotations } else { &pod.labels };
        entries.get(self.member_key()).map(String::as_str)
    }

    /// Puts a pod in a group.
    pub fn add_to_group(self, pod: &mut Metadata, group: String) {
        let entries = if self == Self::Volcano { &mut pod.annotations } else { &mut pod.labels };
        entries.insert(self.member_key().into(), group);
    }

    /// Whether a group holds a share of its queue even with no pods, so that only a job that may run should have one.
    pub fn reserves_for_idle_groups(self) -> bool {
        self == Self::Volcano
    }

    /// A PodGroup of the scheduler's kind.
    pub fn pod_group(self, metadata: ObjectMeta, spec: &JsonObject) -> PodGroup {
        PodGroup { metadata, ..PodGroup::new("", &self.resource()).data(json!({"spec": spec})) }
    }
}

/// A PodGroup of either kind.
pub type PodGroup = DynamicObject;

/// Whether a group's name is one that this job gives: its own, or that with a dot and the name of a replicated job.
pub fn is_named_for(group: &str, job: &str) -> bool {
    group.split('.').next() == Some(job)
}
