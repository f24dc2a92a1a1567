//! Reads from a log how far its job has come.

use trainyard_api::trainjob::Progress;

use super::lines::{Line, shown_lines};

/// The name of each counter, and the words that scripts print before its value.
const COUNTERS: [(&str, &[&str]); 4] = [
    ("step", &["step", "steps", "global_step", "train_step", "iter", "iteration", "update", "num_updates", "round"]),
    ("batch", &["batch", "batch_idx"]),
    ("epoch", &["epoch"]),
    ("checkpoint", &["checkpoint", "ckpt", "resume", "resumed", "resuming", "restored", "saved"]),
];
/// These may stand between such a word and its value, as in "resuming from 20".
const FILLERS: [&str; 3] = ["from", "at", "is"];
/// The name of the counter that a progress bar draws.
const BAR: &str = "bar";
/// Only the start of a line is read, since a bar's line has no limit.
const LINE_BYTES: usize = 512;

/// The last value that a log shows for each counter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    /// These have risen within the log, so that they surely count the job's work.
    pub rising: Progress,
    /// These have not, and may be settings that only look like counters.
    pub steady: Progress,
}

impl Counters {
    pub fn in_log(log: &str) -> Self {
        let mut counters = Self::default();
        for (name, value) in shown_lines(log).flat_map(|line| in_line(Line::new(&line).text)) {
            let has_risen =
                counters.rising.contains_key(name) || counters.steady.get(name).is_some_and(|it| *it < value);
            counters.steady.remove(name);
            if has_risen { &mut counters.rising } else { &mut counters.steady }.insert(name.into(), value);
        }
        counters
    }

    /// Takes the higher value of each counter.
    pub fn with(mut self, other: &Self) -> Self {
        for (own, others) in [(&mut self.rising, &other.rising), (&mut self.steady, &other.steady)] {
            for (name, value) in others {
                own.entry(name.clone()).and_modify(|own| *own = own.max(*value)).or_insert(*value);
            }
        }
        self
    }
}

/// True if the line has a counter.
pub(super) fn shows_progress(line: &str) -> bool {
    !in_line(line).is_empty()
}

fn in_line(line: &str) -> Vec<(&'static str, f64)> {
    let lower = line[..line.floor_char_boundary(LINE_BYTES)].to_lowercase();
    // A finished bar is mostly that of a download, or of loading the model.
    let in_bar = lower.split_once("%|").and_then(|(_, rest)| rest.split_once("| ")?.1.split_once('/'));
    let mut found = Vec::from_iter(
        in_bar.filter(|_| !lower.contains("100%|")).and_then(|(done, _)| Some((BAR, number(done.trim())?))),
    );
    // A traceback quotes the source with this indent.
    if lower.starts_with("    ") && lower.contains(['(', '=']) {
        return found;
    }
    let words = lower.split(|it: char| !it.is_ascii_alphanumeric() && !"._".contains(it)).flat_map(without_number);
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect();
    for pair in words.windows(2) {
        let counter = COUNTERS.iter().find(|(_, names)| names.contains(&pair[0]));
        found.extend(counter.and_then(|(name, _)| Some((*name, number(pair[1])?))));
    }
    found
}

/// Splits `ckpt_20`, and leaves `max_steps` whole.
fn without_number(word: &str) -> [&str; 2] {
    let parts = word.rsplit_once('_').filter(|(_, end)| end.starts_with(|it: char| it.is_ascii_digit()));
    parts.map_or([word, ""], Into::into)
}

/// Reads `120`, `0.5`, and the `120` of `120.pt`. A longer run of digits is no counter, and could be a secret.
fn number(word: &str) -> Option<f64> {
    let digits = word.trim_end_matches(|it: char| it.is_ascii_lowercase()).strip_suffix('.').unwrap_or(word);
    let is_plain = digits.starts_with(|it: char| it.is_ascii_digit()) && !digits.contains(char::is_alphabetic);
    if is_plain && digits.split('.').next()?.len() <= 9 {
        digits.get(..16).unwrap_or(digits).parse().ok()
    } else {
        None
    }
}
