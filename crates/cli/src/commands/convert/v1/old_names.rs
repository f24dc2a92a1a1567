//! Finds the old pods' names and labels in the objects that pass through, such as a Service or a ConfigMap with a script.

use std::collections::HashSet;

use serde_json::Value;

use super::hostnames::OLD_NAME;
use super::is_job;
use super::labels::OLD_LABELS;
use crate::commands::convert::notes::Notes;
use crate::input::files::Document;

/// The names of the v1 jobs in the files.
pub struct OldNames(HashSet<String>);

impl OldNames {
    pub fn of(documents: &[Document]) -> Self {
        Self(documents.iter().filter(|it| is_job(it)).map(|it| it.origin.name.clone()).collect())
    }

    pub(in crate::commands::convert) fn refuse_in(&self, object: &Value, notes: &mut Notes) {
        if self.0.is_empty() {
            return;
        }
        for (field, value) in object.as_object().into_iter().flatten().filter(|(name, _)| *name != "metadata") {
            let text = value.to_string().replace("\\n", "\n");
            if let Some(label) = OLD_LABELS.iter().find(|label| text.contains(*label)) {
                let fix = "use jobset.sigs.k8s.io/jobset-name and batch.kubernetes.io/job-completion-index";
                notes.refuse(field, &format!("names the label {label}, which the pods no longer have"), fix);
            }
            let mut hosts = OLD_NAME.iter().flat_map(|pattern| pattern.captures_iter(&text));
            let is_numbered = |found: &regex::Captures| found.name("index").or(found.name("open")).is_some();
            if let Some(found) = hosts.find(|found| self.0.contains(&found["stem"]) && is_numbered(found)) {
                let fix = format!(
                    "use $MASTER_ADDR or MPI's hostfile, or the new names, such as {}-node-0-0",
                    &found["stem"]
                );
                notes.refuse(field, &format!("names the host {}, and the pods have other names now", &found[0]), &fix);
            }
        }
    }
}
