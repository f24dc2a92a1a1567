//! The `empty-dirs` setting.

use trainyard_api::pod::PodSpec;
use trainyard_api::settings::EMPTY_DIRS;
use trainyard_api::syntax::same_path;

use super::{add_empty_dir, add_mount, has_volume};
use crate::input::settings::ResolvedSettings;
use crate::input::sources::JobSource;
use crate::problem::{Problems, Subject};

pub(super) fn mount(
    settings: &ResolvedSettings,
    source: &JobSource,
    pod: &mut PodSpec,
    trainer: usize,
    problems: &mut Problems,
) {
    let annotation = settings.annotation(EMPTY_DIRS);
    // The named ones go first, so that no generated name can take theirs.
    let (named, unnamed): (Vec<_>, Vec<_>) = settings.values.empty_dirs.iter().partition(|dir| dir.name.is_some());
    for dir in named.into_iter().chain(unnamed) {
        let path = dir.mount_path.as_str();
        let container = &mut pod.containers[trainer];
        if let Some(at) = container.volume_mounts.iter().position(|it| same_path(&it.mount_path, path)) {
            let Some(field) = &annotation else { continue };
            let is_patched = source.patches_mount(&container.name, path);
            match (field.subject, is_patched) {
                (Subject::TrainJob, false) => {
                    let replaced = container.volume_mounts.remove(at).name;
                    let message = format!("the trainer no longer sees the runtime's volume {replaced:?} at {path}");
                    problems.warning(field.clone(), message, "choose another path, unless that is what you want");
                }
                (Subject::Runtime, true) => continue,
                (Subject::TrainJob, true) | (Subject::Runtime, false) => {
                    let message = format!("the container has another mount at {path}");
                    problems.fatal(field.clone(), message, "keep one of the two");
                    continue;
                }
            }
        }
        if let (Some(name), Some(field)) = (&dir.name, &annotation)
            && has_volume(pod, name)
        {
            let message = format!("the pod has a volume named {name:?} already");
            problems.fatal(field.clone(), message, "choose another name, or give none");
        }
        let wanted = dir.name.as_deref().unwrap_or("trainyard-scratch");
        let name = add_empty_dir(pod, wanted, dir.medium.as_deref(), dir.size_limit.as_deref());
        add_mount(&mut pod.containers[trainer], &name, path);
    }
}
