//! Reads from a log how far its job has come.

use trainyard_api::trainjob::Progress;

use super::lines::shown_lines;

/// The name of each counter, and the words that scripts print before its value.
const COUNTERS: [(&str, &[&str]); 4] = [
    ("step", &["step", "steps", "iter", "iteration", "update", "updates", "round"]),
    ("batch", &["batch"]),
    ("epoch", &["epoch"]),
    ("checkpoint", &["checkpoint", "ckpt", "resume", "resumed", "resuming", "restored", "saved"]),
];
/// These may stand between such a word and its value, as in "resuming from 20".
const FILLERS: [&str; 3] = ["from", "at", "is"];
/// The name of the counter that a progress bar draws.
const BAR: &str = "bar";
/// Only the start of a line is read, since a bar's line has no limit.
const LINE_BYTES: usize = 512;

/// The last value that the log shows for each counter.
pub(crate) fn progress_in(log: &str) -> Progress {
    let mut progress = Progress::new();
    for line in shown_lines(log) {
        let lower = line[..line.floor_char_boundary(LINE_BYTES)].to_lowercase();
        let words = lower.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
        let words: Vec<_> = words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect();
        for pair in words.windows(2) {
            let counter = COUNTERS.iter().find(|(_, names)| names.contains(&pair[0]));
            progress.extend(counter.and_then(|(name, _)| Some(((*name).into(), number(pair[1])?))));
        }
        let in_bar = lower.split_once("%|").and_then(|(_, rest)| rest.split_once("| ")?.1.split_once('/'));
        progress.extend(in_bar.and_then(|(done, _)| Some((BAR.into(), number(done.trim())?))));
    }
    progress
}

/// Raises each counter to its value in `other`.
pub(crate) fn raise_progress(progress: &mut Progress, other: &Progress) {
    for (name, value) in other {
        progress.entry(name.clone()).and_modify(|own| *own = own.max(*value)).or_insert(*value);
    }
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
