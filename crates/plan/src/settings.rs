//! The settings in force: the TrainJob's beat the runtime's, which beat the Configuration's.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::configuration::Defaults;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::{
    self, ALL_NAMES, EmptyDir, NAMES, PREFIX, Settings, SharedMemory, Timeout, WritableHome, written,
};
use trainyard_api::spelling::suggestion;
use trainyard_api::trainjob::TrainJob;

use crate::facts::Facts;
use crate::problem::{Field, Problems, Severity, Subject};

/// A setting's value, and the annotation that gave it, if one did.
pub(crate) struct Chosen<T> {
    pub value: T,
    pub field: Option<Field>,
}

pub(crate) struct InForce {
    pub empty_dirs: Chosen<Vec<EmptyDir>>,
    pub shared_memory: Chosen<SharedMemory>,
    pub writable_home: Chosen<WritableHome>,
}

pub(crate) fn resolve(job: &TrainJob, runtime: &Runtime, facts: &Facts, problems: &mut Problems) -> InForce {
    let layers = [
        (Some(Subject::TrainJob), &read(Subject::TrainJob, &job.metadata, problems)),
        (Some(Subject::Runtime), &read(Subject::Runtime, &runtime.metadata, problems)),
        (None, &facts.defaults.settings),
    ];
    InForce {
        empty_dirs: choose(&layers, settings::EMPTY_DIRS, |it| it.empty_dirs.clone(), Vec::new()),
        shared_memory: choose(&layers, settings::SHARED_MEMORY, |it| it.shared_memory.clone(), SharedMemory::Auto),
        writable_home: choose(&layers, settings::WRITABLE_HOME, |it| it.writable_home, WritableHome::Auto),
    }
}

fn choose<T>(
    layers: &[(Option<Subject>, &Settings)],
    name: &str,
    select: impl Fn(&Settings) -> Option<T>,
    default: T,
) -> Chosen<T> {
    let given = layers.iter().find_map(|(subject, settings)| Some((*subject, select(settings)?)));
    let (subject, value) = given.unwrap_or((None, default));
    Chosen { value, field: subject.map(|subject| field(subject, name)) }
}

pub(crate) fn field(subject: Subject, name: &str) -> Field {
    Field { subject, path: format!("metadata.annotations[{PREFIX}{name}]") }
}

/// What someone set for a job whose runtime has this metadata. A bad value counts as none.
pub fn settings_in_force(job: &TrainJob, runtime: Option<&ObjectMeta>, defaults: &Defaults) -> Settings {
    let mut settings = defaults.settings.clone();
    for (name, text) in runtime.into_iter().chain([&job.metadata]).flat_map(written) {
        let _ = settings.set(name, text);
    }
    settings
}

/// The `startup-timeout` among the [`settings_in_force`].
pub fn startup_timeout(job: &TrainJob, runtime: Option<&Runtime>, defaults: &Defaults) -> Option<Timeout> {
    settings_in_force(job, runtime.map(|it| &it.metadata), defaults).startup_timeout
}

pub(crate) fn read(subject: Subject, metadata: &ObjectMeta, problems: &mut Problems) -> Settings {
    let mut settings = Settings::default();
    for (name, text) in written(metadata) {
        if ALL_NAMES.contains(&name) {
            let severity = if NAMES.contains(&name) { Severity::Fatal } else { Severity::Policy };
            problems.check(severity, || field(subject, name), settings.set(name, text));
        } else {
            problems.unsupported(Severity::Fatal, field(subject, name), "this setting", &suggestion(name, &ALL_NAMES));
        }
    }
    settings
}
