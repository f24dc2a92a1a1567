//! The resources that a scheduler must find for a group of pods.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::jobset::ReplicatedJob;
use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::quantity::Amount;

type Amounts = BTreeMap<String, Amount>;

/// The total requests of these jobs, each of which comes with its number of pods.
pub(super) fn of_all(members: &[(&ReplicatedJob, i32)]) -> BTreeMap<String, String> {
    let mut total = Amounts::new();
    for (job, pods) in members {
        combine(&mut total, &of_pod(job.pod()), |sum, one| sum.saturating_add(one.times(pods.unsigned_abs())));
    }
    total.retain(|_, amount| *amount > Amount::default());
    total.into_iter().map(|(name, amount)| (name, amount.to_string())).collect()
}

/// A pod's requests as Kubernetes counts them: the most that its containers need at any one time, unless the pod has
/// requests of its own.
fn of_pod(pod: &PodSpec) -> Amounts {
    let of = |container: &Container| container.resources.as_ref().map(requested).unwrap_or_default();
    let (mut running, mut peak) = (Amounts::new(), Amounts::new());
    for container in &pod.init_containers {
        let mut with_sidecars = running.clone();
        combine(&mut with_sidecars, &of(container), Amount::saturating_add);
        combine(&mut peak, &with_sidecars, Amount::max);
        if container.rest.get("restartPolicy").is_some_and(|policy| policy == "Always") {
            running = with_sidecars;
        }
    }
    for container in &pod.containers {
        combine(&mut running, &of(container), Amount::saturating_add);
    }
    combine(&mut peak, &running, Amount::max);
    let own = pod.rest.get("resources").and_then(|it| serde_json::from_value(it.clone()).ok());
    let ResourceRequirements { requests, limits, .. } = own.unwrap_or_default();
    // A pod's limit stands for its request only where its containers have none.
    let limits = limits.map(|all| all.into_iter().filter(|(name, _)| !peak.contains_key(name)).collect());
    peak.extend(requested(&ResourceRequirements { requests, limits, claims: None }));
    peak
}

/// A request that is left out equals its limit, and devices are mostly given as limits alone.
fn requested(resources: &ResourceRequirements) -> Amounts {
    let quantities = resources.limits.iter().chain(&resources.requests).flatten();
    quantities.filter_map(|(name, quantity)| Some((name.clone(), quantity.0.parse().ok()?))).collect()
}

fn combine(into: &mut Amounts, other: &Amounts, with: impl Fn(Amount, Amount) -> Amount) {
    for (name, amount) in other {
        let entry = into.entry(name.clone()).or_default();
        *entry = with(*entry, *amount);
    }
}
