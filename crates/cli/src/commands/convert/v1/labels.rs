//! Gives the pods what their templates expect of the `training.kubeflow.org/` labels.

use serde_json::{Value, json};
use trainyard_api::jobset::{COMPLETION_INDEX, JOB_INDEX_LABEL, NAME_LABEL};

use super::job::{Group, Job};
use super::trainjob::Layout;
use crate::commands::convert::notes::Notes;

const JOB_NAME: &str = "training.kubeflow.org/job-name";
const REPLICA_INDEX: &str = "training.kubeflow.org/replica-index";
const REPLICA_TYPE: &str = "training.kubeflow.org/replica-type";
const JOB_ROLE: &str = "training.kubeflow.org/job-role";
pub(super) const OLD_LABELS: [&str; 4] = [JOB_NAME, REPLICA_INDEX, REPLICA_TYPE, JOB_ROLE];
/// This is how a downward API volume asks for all of a pod's labels.
const ALL_LABELS: &str = "\"metadata.labels\"";

/// Whether the template reads a label by which the Master and the Workers differ.
pub(super) fn tell_apart(group: &Group) -> bool {
    let text = group.pod.text();
    [REPLICA_INDEX, REPLICA_TYPE, JOB_ROLE].iter().any(|label| text.contains(label))
}

/// The labels that are equal in all pods of a template are added. The others are named by their new keys, in the
/// downward API, in selectors and in scripts alike.
pub(super) fn carry_over(job: &mut Job, layout: Layout, notes: &mut Notes) {
    let texts: Vec<_> = job.groups.iter().map(|group| group.pod.text()).collect();
    let is_read = |label: &str| texts.iter().any(|text| text.contains(label));
    let has_own_templates = layout != Layout::OneJob || job.groups.len() == 1;
    let index = if layout == Layout::SeparateWorkers { JOB_INDEX_LABEL } else { COMPLETION_INDEX };
    let counts_launcher = job.mpi.as_ref().is_some_and(|mpi| mpi.run_launcher_as_worker);
    for (group, text) in job.groups.iter_mut().zip(&texts) {
        if counts_launcher && !group.is_master && text.contains(REPLICA_INDEX) {
            let message = "with runLauncherAsWorker, replica-index counted the workers from 1, and no label does now";
            notes.refuse(&group.field, message, &format!("read {COMPLETION_INDEX}, and add 1"));
        }
        let role = job.framework.master.filter(|_| group.is_master).unwrap_or("worker");
        let has_role = group.is_master || job.mpi.is_some();
        let renamed = text.replace(JOB_NAME, NAME_LABEL).replace(REPLICA_INDEX, index);
        if renamed.replace(REPLICA_TYPE, "").replace(JOB_ROLE, "").contains("training.kubeflow.org/") {
            let message = "names a training.kubeflow.org/ label that no pod has now";
            notes.refuse(&group.field, message, &format!("remove it, or use {NAME_LABEL}"));
        }
        group.pod.edit(|template| {
            if let Ok(renamed) = serde_json::from_str::<Value>(&renamed) {
                *template = renamed;
            }
            for (label, is_set) in [(REPLICA_TYPE, true), (JOB_ROLE, has_role)] {
                if is_set && has_own_templates && (is_read(label) || is_read(ALL_LABELS)) {
                    template["metadata"]["labels"][label] = json!(role);
                }
            }
        });
    }
}
