//! The manual's page of reasons.

use strum::{EnumMessage, IntoEnumIterator};

use super::{Class, Reason};

const HEAD: &str = "\
<!-- Generated from crates/api/src/reason by `make generate`. Do not edit. -->
# Troubleshooting

Every reason that `kubectl get trainjob` can show. `kubectl describe trainjob` has the particulars and a hint, and
`trainyard why NAME` adds the log. [Diagnosis](diagnosis.md) says how a reason is found.
";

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
            ("A pod failed", "The job restarts or fails, as its runtime says. `lastFailure` keeps the cause.")
        }
        Class::Ending => ("Other endings", "The job is `Failed`."),
        Class::Hang => ("The job hangs", "The job is `Stalled`. [Hangs](hangs.md) says when, and how it can recover."),
    };
    let rows: Vec<_> = Reason::iter().filter(|reason| reason.class() == class).map(row).collect();
    format!("\n## {title}\n\n{effect}\n\n| Reason | Cause | Fix |\n|---|---|---|\n{}", rows.concat())
}

fn row(reason: Reason) -> String {
    let cause = reason.get_documentation().unwrap_or_default().replace('\n', " ");
    let (initial, rest) = reason.fix().split_at(1);
    format!("| `{reason}` | {} | {}{rest}. |\n", cause.trim_end(), initial.to_uppercase())
}
