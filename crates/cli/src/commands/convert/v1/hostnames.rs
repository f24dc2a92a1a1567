//! Under the old operators a pod's name was also its host name, which the other pods could resolve. A TrainJob's pod
//! has a random name, so its host name takes that place.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::job::Job;
use super::own_name;
use super::trainjob::Layout;
use crate::commands::convert::json::{edit_texts, items_mut};
use crate::commands::convert::notes::Notes;

/// A container's fields in which a name can mean a host.
const FIELDS: [&str; 7] = ["args", "command", "env", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];
/// After a name, these show a file and not a namespace.
const EXTENSIONS: [&str; 9] = ["csv", "err", "json", "log", "out", "py", "sh", "txt", "yaml"];

/// A name such as `mnist-worker-0`. Its stem or its index can also be a variable.
pub(super) static OLD_NAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let stem = r"(?<stem>\$[({]?\w+[)}]?|\w[\w-]*)";
    Regex::new(&format!(r"{stem}-(?<role>master|worker|launcher)(?:-(?<index>\d+)\b|(?<open>-[$%{{])|\b)")).ok()
});

pub(super) fn carry_over(job: &mut Job, layout: Layout, notes: &mut Notes) {
    let names = Names { job: job.name().map(str::to_owned), layout, has_master: job.has_master() };
    if let Some(host) = job.elastic.as_mut().and_then(|it| it.rdzv_host.as_mut()) {
        names.rewrite(host, "spec.elasticPolicy.rdzvHost", notes);
    }
    let keeps_numbers = !names.has_master || layout == Layout::Mpi;
    for group in &mut job.groups {
        group.pod.edit(|template| {
            let pod = &mut template["spec"];
            // On the host's network, only this policy resolves the cluster's names.
            if pod["hostNetwork"] == true && (pod["dnsPolicy"].is_null() || pod["dnsPolicy"] == "ClusterFirst") {
                pod["dnsPolicy"] = json!("ClusterFirstWithHostNet");
            }
            for list in ["initContainers", "containers"] {
                for container in items_mut(pod, list) {
                    for field in FIELDS {
                        let Some(value) = container.get_mut(field) else { continue };
                        edit_hosts(value, &mut |text| names.rewrite(text, &group.field, notes));
                    }
                    own_name::refuse_in_container(container, keeps_numbers, &group.field, notes);
                    own_name::replace(container, &group.field, notes);
                }
            }
        });
    }
}

/// A `valueFrom` names a Secret or a ConfigMap, and never a host.
fn edit_hosts(field: &mut Value, edit: &mut impl FnMut(&mut String)) {
    match field {
        Value::Array(items) => {
            items.iter_mut().filter(|it| it.get("valueFrom").is_none()).for_each(|it| edit_texts(it, edit));
        }
        _ => edit_texts(field, edit),
    }
}

struct Names {
    job: Option<String>,
    layout: Layout,
    has_master: bool,
}

impl Names {
    fn rewrite(&self, text: &mut String, field: &str, notes: &mut Notes) {
        let Some(pattern) = &*OLD_NAME else { return };
        let rewritten = pattern.replace_all(text, |found: &Captures| {
            let (old, range) = (&found[0], found.get_match().range());
            match self.new_name(found, &text[..range.start], &text[range.end..]) {
                Ok(Some(new)) => {
                    notes.warn(field, &format!("the host name {old} becomes {new}"));
                    return new;
                }
                Ok(None) => {}
                Err(()) => {
                    let job = self.job.as_deref().unwrap_or("JOB");
                    let example = self.layout.host(job, u32::from(self.layout == Layout::SeparateWorkers));
                    let fix = format!("use $MASTER_ADDR or MPI's hostfile, or the new names, such as {example}");
                    notes.refuse(
                        field,
                        &format!("puts a pod's name together from {old}, and the pods have other names now"),
                        &fix,
                    );
                }
            }
            old.into()
        });
        *text = rewritten.into_owned();
    }

    /// It is `None` if the match is not one of the job's hosts, and an error if it is one that cannot be rewritten.
    fn new_name(&self, found: &Captures, before: &str, after: &str) -> Result<Option<String>, ()> {
        let (stem, role) = (&found["stem"], &found["role"]);
        let (index, open) = (found.name("index").map(|it| it.as_str()), found.name("open").map(|it| it.as_str()));
        // The next label can be a variable, such as one with the namespace.
        let ends_label = |it: char| !it.is_ascii_alphanumeric() && !"-$%{".contains(it);
        let next = after.strip_prefix('.').and_then(|rest| rest.split(ends_label).next());
        let is_path =
            before.ends_with('/') && !before.ends_with("//") || next.is_some_and(|it| EXTENSIONS.contains(&it));
        let is_of_job = role == "worker" || (role == "launcher") == (self.layout == Layout::Mpi);
        if is_path || !is_of_job || open.is_none() && after.starts_with('-') {
            return Ok(None);
        }
        if stem.starts_with('$') {
            return if index.or(open).is_some() { Err(()) } else { Ok(None) };
        }
        let Some(job) = self.job.as_deref().filter(|job| *job == stem) else { return Ok(None) };
        let first_worker = u32::from(self.has_master && self.layout != Layout::Mpi);
        let host = match (role, index, open) {
            ("launcher", None, None) => format!("{job}-launcher-0-0"),
            ("master", Some(_), _) => self.layout.host(job, 0),
            ("worker", Some(index), _) => {
                self.layout.host(job, index.parse::<u32>().map_err(drop)?.saturating_add(first_worker))
            }
            ("worker", _, Some(open)) if first_worker == 0 => return Ok(Some(format!("{job}-node-0{open}"))),
            (_, _, Some(_)) => return Err(()),
            // This was the subdomain under early releases of the MPI Operator.
            ("worker", None, None) if before.ends_with('.') => return Ok(Some(job.into())),
            _ => return Ok(None),
        };
        // The Training Operator's pods had no subdomain, so there the namespace came straight after the name.
        let lacks_subdomain = next.is_some_and(|next| !["", job, &format!("{job}-worker")].contains(&next));
        Ok(Some(if lacks_subdomain { format!("{host}.{job}") } else { host }))
    }
}
