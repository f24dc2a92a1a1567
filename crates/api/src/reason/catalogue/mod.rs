//! The causes of crashes that a log can show. They are data, in the YAML files of this folder.

mod cause;
mod pattern;

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

pub use self::cause::{CauseClass, KnownCause, Signal};
pub use self::pattern::Pattern;
use super::Reason;
use crate::yaml;

/// Each pattern costs one pass over a log's end, so their number bounds the cost of a cluster's own entries.
const MAX_PATTERNS: usize = 256;
const MAX_CAUSES: usize = 128;

/// The title of each family in the manual, and its entries. The first entry that matches wins, so the families whose
/// words are more exact come first: a rank and a download both lose their connection as "reset by peer".
const FAMILIES: [(&str, &str); 10] = [
    ("GPUs and their drivers", include_str!("gpu.yaml")),
    ("Ranks that disagree", include_str!("collectives.yaml")),
    ("The network between ranks", include_str!("network.yaml")),
    ("Host and shared memory", include_str!("memory.yaml")),
    ("Victims of another rank", include_str!("symptoms.yaml")),
    ("Native crashes and signals", include_str!("signals.yaml")),
    ("Downloads", include_str!("downloads.yaml")),
    ("The program and its libraries", include_str!("program.yaml")),
    ("Storage", include_str!("storage.yaml")),
    ("Numerical failures", include_str!("numerics.yaml")),
];

/// These are parsed at the first crash, so that an idle operator does not hold them.
static SHIPPED: LazyLock<[Vec<Arc<KnownCause>>; FAMILIES.len()]> = LazyLock::new(|| {
    // A test shows that each file parses.
    FAMILIES.map(|(_, text)| parse(text).unwrap_or_default().into_iter().map(Arc::new).collect())
});

/// Each failed pod of a job is compared with these, and there are few.
static OF_SIGNALS: LazyLock<Vec<&Arc<KnownCause>>> =
    LazyLock::new(|| SHIPPED.iter().flatten().filter(|cause| !cause.signals.is_empty()).collect());

fn parse(text: &str) -> Result<Vec<KnownCause>, yaml::ReadError> {
    Ok(yaml::read_as::<Vec<KnownCause>>(text.as_bytes())?.concat())
}

/// A cluster's own causes, followed by the shipped ones. The default has only the shipped ones.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Vec<KnownCause>")]
pub struct Catalogue {
    own: Arc<[Arc<KnownCause>]>,
}

impl Catalogue {
    /// Every entry, in the order in which they are tried.
    pub fn causes(&self) -> impl Iterator<Item = &Arc<KnownCause>> {
        self.own.iter().chain(SHIPPED.iter().flatten())
    }

    fn of_signals(&self) -> impl Iterator<Item = &Arc<KnownCause>> {
        self.own.iter().filter(|cause| !cause.signals.is_empty()).chain(OF_SIGNALS.iter().copied())
    }

    /// The entry for a death by the signal of this number.
    pub fn of_signal(&self, number: i32) -> Option<&Arc<KnownCause>> {
        let signal = Signal::from_repr(number)?;
        self.of_signals().find(|cause| cause.signals.contains(&signal))
    }

    /// True if the reason tells only of the signal that a process died of, and not of what went wrong before.
    pub fn is_signal(&self, reason: Reason) -> bool {
        self.of_signals().any(|cause| cause.reason == reason)
    }

    /// The last shipped entry of a reason, which is its most general one.
    pub fn general(reason: Reason) -> Option<&'static Arc<KnownCause>> {
        SHIPPED.iter().flatten().rfind(|cause| cause.reason == reason)
    }

    pub(super) fn families() -> impl Iterator<Item = (&'static str, &'static [Arc<KnownCause>])> {
        FAMILIES.iter().zip(&*SHIPPED).map(|((title, _), causes)| (*title, causes.as_slice()))
    }
}

impl TryFrom<Vec<KnownCause>> for Catalogue {
    type Error = String;

    fn try_from(causes: Vec<KnownCause>) -> Result<Self, String> {
        let patterns: usize = causes.iter().map(KnownCause::pattern_count).sum();
        if causes.len() > MAX_CAUSES || patterns > MAX_PATTERNS {
            let (count, limit) = (causes.len(), format!("{MAX_CAUSES} causes and {MAX_PATTERNS} patterns"));
            return Err(format!("there are {count} causes with {patterns} patterns; use at most {limit} in all"));
        }
        let catalogue = Self { own: causes.into_iter().map(KnownCause::on_single_lines).map(Arc::new).collect() };
        for (index, cause) in catalogue.own.iter().enumerate() {
            catalogue.check(cause).map_err(|error| format!("item {} ({}): {error}", index + 1, cause.reason))?;
        }
        Ok(catalogue)
    }
}

impl Catalogue {
    fn check(&self, cause: &KnownCause) -> Result<(), String> {
        cause.check()?;
        if !matches!(cause.reason, Reason::Named(_)) && Self::general(cause.reason).is_none() {
            return Err("Trainyard gives that reason for something else; choose another".into());
        }
        let is_known =
            |reason: &&Reason| **reason == Reason::ContainerFailed || self.causes().any(|it| it.reason == **reason);
        match cause.explains.iter().find(|reason| !is_known(reason)) {
            Some(unknown) => Err(format!("it explains {unknown}, which no log can show; name another cause's reason")),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shipped_entry_parses_and_passes_the_checks_of_a_clusters_own() {
        for (title, text) in FAMILIES {
            for cause in parse(text).unwrap_or_else(|error| panic!("{title}: {error}")) {
                assert_eq!(Catalogue::default().check(&cause), Ok(()), "{}", cause.message);
                assert_eq!(cause.clone().on_single_lines(), cause);
            }
        }
    }
}
