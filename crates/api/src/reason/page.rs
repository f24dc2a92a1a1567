//! The manual's page of reasons.

use std::sync::Arc;

use strum::{EnumMessage, IntoEnumIterator};

use super::{Catalogue, Class, KnownCause, Reason};

const HEAD: &str = "\
<!-- Generated from crates/api/src/reason by `make generate`. Do not edit. -->
# Troubleshooting

Every reason that `kubectl get trainjob` can show. `kubectl describe trainjob` has the particulars and a hint, and
`trainyard why NAME` adds the log. [Diagnosis](diagnosis.md) says how a reason is found.
";

const CLASSES: &str = "
The causes below are those that a log shows. In each, \"it\" is the pod. The class decides whether the job is
[tried again](lifecycle.md#what-is-tried-again).
";

const PROGRAMS: [&str; 6] = ["gloo", "mpirun", "pip", "torchrun", "uv", "ssh"];

/// The text of `docs/troubleshooting.md`.
pub fn troubleshooting_page() -> String {
    Class::iter().fold(HEAD.into(), |page: String, class| page + &section(class))
}

fn section(class: Class) -> String {
    let (title, effect) = match class {
        Class::Misconfiguration => (
            "Someone must change something",
            "The job is `Misconfigured`. [Admission](admission.md) refuses what it can foresee of these.",
        ),
        Class::StartUp => ("A pod does not start", "The job is `Stalled` once this has lasted for `startup-timeout`."),
        Class::InLine => {
            ("Waiting in line", "This is normal. The job is `Stalled` only if someone set `startup-timeout`.")
        }
        Class::Crash => {
            ("A pod failed", "The job [restarts or fails](lifecycle.md#restarts). `lastFailure` keeps the cause.")
        }
        Class::Ending => ("Other endings", "The job is `Failed`."),
        Class::Hang => ("The job hangs", "The job is `Stalled`. [Hangs](hangs.md) says when, and how it can recover."),
        Class::Slow => ("The job is slow", "The job goes on, and is never `Stalled` for this."),
    };
    let reasons = Reason::iter().filter(|reason| reason.class() == class && Catalogue::general(*reason).is_none());
    let rows: String = reasons.map(row).collect();
    let from_logs = if class == Class::Crash { catalogue() } else { String::new() };
    format!("\n## {title}\n\n{effect}\n\n| Reason | Cause | Fix |\n|---|---|---|\n{rows}{from_logs}")
}

fn row(reason: Reason) -> String {
    let cause = reason.get_documentation().unwrap_or_default().replace('\n', " ");
    format!("| `{reason}` | {} | {} |\n", cause.trim_end(), sentence(reason.fix()))
}

/// One table for each family of the catalogue. The entries of one reason stand together.
fn catalogue() -> String {
    let row = |cause: &Arc<KnownCause>| {
        format!("| `{}` | {} | {} | {} |\n", cause.reason, cause.class, sentence(&cause.message), sentence(&cause.fix))
    };
    let table = |(title, causes): (&str, &[Arc<KnownCause>])| {
        let mut causes = causes.to_vec();
        causes.sort_by_key(|cause| cause.reason.to_string());
        let rows: String = causes.iter().map(row).collect();
        format!("\n### {title}\n\n| Reason | Class | Cause | Fix |\n|---|---|---|---|\n{rows}")
    };
    Catalogue::families().map(table).fold(CLASSES.into(), |page: String, table| page + &table)
}

/// Capitalizes a first word that is not the name of a program or a variable, and ends the text with a full stop.
fn sentence(text: &str) -> String {
    let first = text.split([' ', ',', '\'']).next().unwrap_or_default();
    let is_name = PROGRAMS.contains(&first) || !first.chars().all(|it| it.is_ascii_lowercase());
    let (initial, rest) = text.split_at(usize::from(!is_name));
    format!("{}{rest}.", initial.to_uppercase()).replace('|', "\\|")
}
