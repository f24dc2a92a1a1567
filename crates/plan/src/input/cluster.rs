//! What rendering needs to know about the cluster.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::configuration::Defaults;
use trainyard_api::metadata::has_label;

use super::mesh::Injection;

const RESTRICTED: (&str, &str) = ("pod-security.kubernetes.io/enforce", "restricted");
const OPENSHIFT_UID_RANGE: &str = "openshift.io/sa.scc.uid-range";

/// The job's namespace and the operator's configuration. The default is an ordinary namespace, and an operator with no
/// configuration file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterContext {
    pub(crate) namespace: NamespaceInfo,
    pub(crate) defaults: Defaults,
}

impl ClusterContext {
    /// The context of a job in this namespace, under an operator with these defaults.
    pub fn new(namespace: NamespaceInfo, defaults: Defaults) -> Self {
        Self { namespace, defaults }
    }
}

/// What a namespace does to its pods after they are rendered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NamespaceInfo {
    /// Whether OpenShift gives the pods a UID from the namespace's range.
    pub(crate) assigns_uids: bool,
    /// Whether the namespace enforces the restricted Pod Security level.
    pub(crate) is_restricted: bool,
    pub(crate) injection: Injection,
}

impl NamespaceInfo {
    /// Reads a namespace's labels and annotations.
    pub fn of(namespace: &ObjectMeta) -> Self {
        let assigns_uids = namespace.annotations.as_ref().is_some_and(|it| it.contains_key(OPENSHIFT_UID_RANGE));
        Self {
            assigns_uids,
            is_restricted: has_label(namespace, RESTRICTED),
            injection: Injection::of_namespace(namespace),
        }
    }
}
