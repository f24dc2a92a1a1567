//! Finds what relies on the old pods in the objects that pass through, such as a Service or a ConfigMap with a script.

use std::collections::{HashMap, HashSet};

use super::framework::{Framework, Policy};
use super::hostnames::OLD_NAME;
use super::labels::OLD_LABELS;
use super::{is_job, mpi, own_name};
use crate::commands::convert::json::nested;
use crate::commands::convert::notes::Notes;
use crate::input::files::Document;

#[derive(Default)]
pub struct OldNames {
    /// The names of the v1 jobs in the files.
    jobs: HashSet<String>,
    /// The ConfigMaps that those jobs mount, by name.
    config_maps: HashMap<String, MountedBy>,
    /// The variables that hold a pod's name in any of those jobs.
    variables: HashSet<String>,
}

/// What is true of any of the jobs that mount a ConfigMap.
#[derive(Default)]
struct MountedBy {
    has_master: bool,
    is_mpi: bool,
}

impl OldNames {
    pub fn of(documents: &[Document]) -> Self {
        let mut all = Self::default();
        for Document { value, origin, .. } in documents.iter().filter(|it| is_job(it)) {
            all.jobs.insert(origin.name.clone());
            let Some(framework) = Framework::of(&origin.kind) else { continue };
            let specs = &value["spec"][framework.replica_specs];
            let has_master =
                specs.as_object().into_iter().flatten().any(|(name, _)| name.eq_ignore_ascii_case("master"));
            all.variables.extend(nested(specs).filter_map(own_name::variable).map(String::from));
            for name in nested(specs).filter_map(|it| it["configMap"]["name"].as_str()) {
                let mounted = all.config_maps.entry(name.into()).or_default();
                mounted.has_master |= has_master;
                mounted.is_mpi |= framework.policy == Policy::Mpi;
            }
        }
        all
    }

    pub(in crate::commands::convert) fn refuse_in(&self, Document { value, origin, .. }: &Document, notes: &mut Notes) {
        if self.jobs.is_empty() {
            return;
        }
        for (field, value) in value.as_object().into_iter().flatten().filter(|(name, _)| *name != "metadata") {
            self.refuse_names(&value.to_string().replace("\\n", "\n"), field, notes);
        }
        let Some(mounted) = self.config_maps.get(&origin.name).filter(|_| origin.kind == "ConfigMap") else { return };
        for (name, script) in value["data"].as_object().into_iter().flatten() {
            let (field, script) = (format!("data[{name:?}]"), script.as_str().unwrap_or_default());
            own_name::refuse_in_script(script, &self.variables, !mounted.has_master, &field, notes);
            if mounted.is_mpi {
                mpi::refuse_old_files(script, &field, notes);
            }
        }
    }

    fn refuse_names(&self, text: &str, field: &str, notes: &mut Notes) {
        if let Some(label) = OLD_LABELS.iter().find(|label| text.contains(*label)) {
            let fix = "use jobset.sigs.k8s.io/jobset-name and batch.kubernetes.io/job-completion-index";
            notes.refuse(field, &format!("names the label {label}, which the pods no longer have"), fix);
        }
        let mut hosts = OLD_NAME.iter().flat_map(|pattern| pattern.captures_iter(text));
        let is_numbered = |found: &regex::Captures| found.name("index").or(found.name("open")).is_some();
        if let Some(found) = hosts.find(|found| self.jobs.contains(&found["stem"]) && is_numbered(found)) {
            let fix =
                format!("use $MASTER_ADDR or MPI's hostfile, or the new names, such as {}-node-0-0", &found["stem"]);
            notes.refuse(field, &format!("names the host {}, and the pods have other names now", &found[0]), &fix);
        }
    }
}
