//! What could have made a container's arguments and variables too large for the kernel.

use k8s_openapi::api::core::v1::{Container, PodSpec};

/// This is well below the kernel's 128 KiB for one string, since `$(NAME)` can multiply it.
const LARGE: usize = 32 * 1024;
const MAX_SOURCES: usize = 3;

/// Returns the start of a hint, which gives names and sizes, and no values.
pub(super) fn what_is_large(pod: &PodSpec, container: &Container) -> String {
    let words = [("command", &container.command), ("args", &container.args)].into_iter().flat_map(|(list, words)| {
        words.iter().flatten().enumerate().map(move |(index, word)| (word.len(), format!("{list}[{index}]")))
    });
    let variables = container.env.iter().flatten();
    let variables = variables.map(|it| (it.value.as_ref().map_or(0, String::len), format!("variable {:?}", it.name)));
    let sizes: Vec<_> = words.chain(variables).collect();
    let total: usize = sizes.iter().map(|(size, _)| size).sum();

    let mut suspects = Vec::new();
    if total >= LARGE
        && let Some((size, name)) = sizes.into_iter().max()
    {
        suspects.push(format!("{name}, with {size} of the {total} bytes in the pod's spec"));
    }
    suspects.extend(sources(container).into_iter().take(MAX_SOURCES));
    if pod.enable_service_links != Some(false) {
        suspects.push("the variables for the namespace's Services, which enableServiceLinks: false turns off".into());
    }
    if suspects.is_empty() {
        return "nothing in the pod's spec is large, so look at the commands that its script builds".into();
    }
    format!("look at {}", suspects.join("; then at "))
}

/// The Secrets and ConfigMaps that the container gets variables from. The pod does not show their sizes.
fn sources(container: &Container) -> Vec<String> {
    let single = container.env.iter().flatten().filter_map(|variable| {
        let source = variable.value_from.as_ref()?;
        let secret = source.secret_key_ref.as_ref().map(|it| ("Secret", &it.name));
        let (kind, name) = secret.or(source.config_map_key_ref.as_ref().map(|it| ("ConfigMap", &it.name)))?;
        Some(format!("variable {:?} from {kind} {name:?}", variable.name))
    });
    let whole = container.env_from.iter().flatten().filter_map(|source| {
        let secret = source.secret_ref.as_ref().map(|it| ("Secret", &it.name));
        let (kind, name) = secret.or(source.config_map_ref.as_ref().map(|it| ("ConfigMap", &it.name)))?;
        Some(format!("the keys of {kind} {name:?}"))
    });
    whole.chain(single).collect()
}
