//! The settings `folder` and `requirements`, with which `trainyard submit` brings a user's code into the pods.

use std::path::Path;

use serde_json::json;
use trainyard_api::folder::{DIRECTORY, KEY};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, PodSpec, Volume, escape_references};
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::{FOLDER, REQUIREMENTS};

use crate::input::role::Role;
use crate::input::settings::{self, ResolvedSettings};
use crate::launch::script::Language;
use crate::problem::{Problems, Subject};
use crate::scratch::{add_empty_dir, add_mount, free_volume_name, init_container, is_mounted};

const CONTAINER: &str = "trainyard-folder";
const PARTS: &str = "/trainyard/folder-parts";
/// With `-o`, root does not try to give the files away, which it may lack the capability for.
const UNPACK_IN_SHELL: &str = r#"cat "$0"/* | tar -xzof - -C "$1""#;
/// The archive is the user's own, so its links may point anywhere.
const UNPACK_IN_PYTHON: &str = r#"import glob, io, sys, tarfile
parts = sorted(glob.glob(sys.argv[1] + "/*"))
archive = tarfile.open(fileobj=io.BytesIO(b"".join(open(it, "rb").read() for it in parts)))
archive.extraction_filter = lambda member, _: member
archive.extractall(sys.argv[2])"#;
/// pip installs into the user's home if it may not write to Python's own directory, and puts the programs there too.
const INSTALL: &str = r#"PIP_BREAK_SYSTEM_PACKAGES=1 PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-warn-script-location -r "$1" || exit
shift
PATH="$PATH:${PYTHONUSERBASE:-$HOME/.local}/bin"
exec "$@""#;

/// This must come after the containers have their images and commands.
pub(crate) fn apply(settings: &ResolvedSettings, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let field = |name| settings.annotation(name).unwrap_or_else(|| settings::field(Subject::TrainJob, name));
    for job in spec.replicated_jobs.iter_mut().filter(|job| Role::of(runtime, job).trains()) {
        let pod = &mut job.template.spec.template.spec;
        let Some(main) = pod.main_index() else { continue };
        if !settings.values.folder.is_empty() {
            if [DIRECTORY, PARTS].iter().any(|path| is_mounted(&pod.containers[main], path)) {
                problems.fatal(
                    field(FOLDER),
                    format!("the container has another mount at {DIRECTORY}"),
                    "move that one",
                );
            }
            unpack(&settings.values.folder, pod, main);
        }
        let Some(requirements) = &settings.values.requirements else { continue };
        if pod.containers[main].command.is_empty() {
            let message = format!("job {:?} has no command that pip could run before", job.name);
            problems.add(
                problems.fatal_for_jobs(),
                field(REQUIREMENTS),
                message,
                "give one, or put the packages in the image",
            );
        }
        install(requirements, &mut pod.containers[main]);
    }
}

fn unpack(secrets: &[String], pod: &mut PodSpec, main: usize) {
    let folder = add_empty_dir(pod, "trainyard-folder", None, None);
    add_mount(&mut pod.containers[main], &folder, DIRECTORY);
    let command = match init_container::interpreter(&pod.containers[main]) {
        (Language::Shell, shell) => [shell, "-c", UNPACK_IN_SHELL, PARTS, DIRECTORY],
        (Language::Python, python) => [python, "-c", UNPACK_IN_PYTHON, PARTS, DIRECTORY],
    };
    let mut unpacker = init_container::like(&pod.containers[main], CONTAINER, &command);
    // The archive would otherwise overwrite what such a volume holds, at each start of a pod.
    unpacker.volume_mounts.retain(|mount| mount.name == folder || !Path::new(&mount.mount_path).starts_with(DIRECTORY));
    pod.containers[main].rest.insert("workingDir".into(), DIRECTORY.into());

    let name = free_volume_name(pod, "trainyard-folder-parts");
    add_mount(&mut unpacker, &name, PARTS);
    let source =
        |(index, name)| json!({"secret": {"name": name, "items": [{"key": KEY, "path": format!("{index:03}")}]}});
    let sources: Vec<_> = secrets.iter().enumerate().map(source).collect();
    pod.volumes
        .push(Volume { name, source: [("projected".into(), json!({"sources": sources}))].into_iter().collect() });
    pod.init_containers.push(unpacker);
}

fn install(requirements: &str, container: &mut Container) {
    let before = ["/bin/sh", "-c", INSTALL, "sh", &escape_references(requirements)].map(str::to_owned);
    container.command.splice(..0, before);
}
