//! Whether a service mesh will put its proxy in a pod.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::pod::Metadata;

pub(crate) struct Mesh {
    pub name: &'static str,
    /// The label or annotation by which a pod opts in or out.
    pod_key: &'static str,
    /// How a pod opts out, in words for a message.
    pub opt_out: &'static str,
    /// The labels or annotations by which a namespace opts in or out. The first that is present decides.
    namespace_keys: &'static [&'static str],
}

const MESHES: [Mesh; 3] = [
    Mesh {
        name: "Istio",
        pod_key: "sidecar.istio.io/inject",
        opt_out: "the label sidecar.istio.io/inject: \"false\"",
        namespace_keys: &["istio-injection", "istio.io/rev"],
    },
    Mesh {
        name: "Linkerd",
        pod_key: "linkerd.io/inject",
        opt_out: "the annotation linkerd.io/inject: disabled",
        namespace_keys: &["linkerd.io/inject"],
    },
    Mesh {
        name: "Kuma",
        pod_key: "kuma.io/sidecar-injection",
        opt_out: "the label kuma.io/sidecar-injection: disabled",
        namespace_keys: &["kuma.io/sidecar-injection"],
    },
];

/// For each mesh, whether a namespace has opted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Injection([bool; MESHES.len()]);

impl Injection {
    pub(crate) fn of_namespace(namespace: &ObjectMeta) -> Self {
        let value = |key: &&str| namespace.labels.iter().chain(&namespace.annotations).find_map(|it| it.get(*key));
        Self(MESHES.map(|mesh| mesh.namespace_keys.iter().find_map(value).is_some_and(|it| is_on(it))))
    }

    /// The mesh that a pod with this metadata joins.
    pub(crate) fn for_pod(self, pod: &Metadata) -> Option<&'static Mesh> {
        let joins = |mesh: &Mesh, by_default| {
            let own = pod.labels.get(mesh.pod_key).or_else(|| pod.annotations.get(mesh.pod_key));
            own.map_or(by_default, |it| is_on(it))
        };
        MESHES.iter().zip(self.0).find(|&(mesh, by_default)| joins(mesh, by_default)).map(|(mesh, _)| mesh)
    }
}

fn is_on(value: &str) -> bool {
    !matches!(value, "false" | "disabled")
}
