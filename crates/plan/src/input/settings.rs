//! The settings in force: the TrainJob's beat the runtime's, which beat the Configuration's.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::configuration::Defaults;
use trainyard_api::settings::{ALL_NAMES, EDITABLE_NAMES, PREFIX, Settings, written};
use trainyard_api::spelling::suggestion;
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems, Severity, Subject};

/// The settings in force for one job, and where each was written.
pub(crate) struct ResolvedSettings {
    pub values: Settings,
    /// The object whose annotation is in force, by the setting's name.
    sources: BTreeMap<&'static str, Subject>,
}

impl ResolvedSettings {
    /// The annotation that gave this setting its value, if an annotation did.
    pub(crate) fn annotation(&self, name: &str) -> Option<Field> {
        self.sources.get(name).map(|subject| field(*subject, name))
    }

    /// Lays one object's annotations over the values so far.
    fn read(&mut self, subject: Subject, metadata: &ObjectMeta, problems: &mut Problems) {
        for (name, text) in written(metadata) {
            let Some(name) = ALL_NAMES.into_iter().find(|known| *known == name) else {
                let fix = suggestion(name, &ALL_NAMES);
                problems.unsupported(Severity::Fatal, field(subject, name), "this setting", &fix);
                continue;
            };
            let result = self.values.set(name, text);
            if result.is_ok() {
                self.sources.insert(name, subject);
            }
            let severity = if EDITABLE_NAMES.contains(&name) { Severity::Policy } else { Severity::Fatal };
            problems.check(severity, || field(subject, name), result);
        }
    }
}

/// Reads the settings of a job and its runtime, and reports each bad name or value.
pub(crate) fn resolve(
    job: &TrainJob,
    runtime: Option<&ObjectMeta>,
    defaults: &Defaults,
    problems: &mut Problems,
) -> ResolvedSettings {
    let mut settings = ResolvedSettings { values: defaults.settings.clone(), sources: BTreeMap::new() };
    if let Some(runtime) = runtime {
        settings.read(Subject::Runtime, runtime, problems);
    }
    settings.read(Subject::TrainJob, &job.metadata, problems);
    settings
}

/// The settings that the metadata of a job and of its runtime give. A bad value is ignored.
pub fn settings_in_force(job: &ObjectMeta, runtime: Option<&ObjectMeta>, defaults: &Defaults) -> Settings {
    let mut settings = defaults.settings.clone();
    for (name, text) in runtime.into_iter().chain([job]).flat_map(written) {
        let _ = settings.set(name, text);
    }
    settings
}

/// The annotation that holds a setting.
pub(crate) fn field(subject: Subject, name: &str) -> Field {
    Field { subject, path: format!("metadata.annotations[{PREFIX}{name}]") }
}
