//! A home directory, for a container that could not write to its image's.

use trainyard_api::pod::PodSpec;
use trainyard_api::settings::WritableHome;

use super::{add_empty_dir, add_mount, is_mounted};
use crate::input::cluster::ClusterContext;

/// A new path, so that it hides nothing in the image.
pub(crate) const HOME: &str = "/trainyard/home";
pub(super) const ABOVE_HOME: &str = "/trainyard";
pub(super) const VOLUME: &str = "trainyard-home";
/// No image has a home for this UID or a higher one.
const FIRST_HOMELESS_UID: u64 = 65536;

/// Returns whether the container is to use [`HOME`].
pub(super) fn mount(setting: WritableHome, cluster: &ClusterContext, pod: &mut PodSpec, container: usize) -> bool {
    let own = pod.containers[container].security_context.as_ref();
    let has_read_only_root = own.and_then(|it| it.get("readOnlyRootFilesystem")).is_some_and(|on| on == true);
    let uid = pod.user_of(&pod.containers[container]);
    let is_wanted = match setting {
        WritableHome::Always => true,
        WritableHome::Never => false,
        WritableHome::Auto => has_read_only_root || cluster.namespace.assigns_uids || uid >= Some(FIRST_HOMELESS_UID),
    };
    for (name, path, is_due) in [(VOLUME, HOME, true), ("trainyard-tmp", "/tmp", has_read_only_root)] {
        if is_wanted && is_due && !is_mounted(&pod.containers[container], path) {
            let name = add_empty_dir(pod, name, None, None);
            add_mount(&mut pod.containers[container], &name, path);
        }
    }
    is_wanted
}
