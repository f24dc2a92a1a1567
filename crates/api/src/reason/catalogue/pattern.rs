//! A phrase to look for in a log.

use serde::Deserialize;

const MIN_CHARACTERS: usize = 6;
const MAX_BYTES: usize = 200;

/// A phrase in which `*` stands for any text, and a last `$` for the end of a line. It is no regular expression, so a
/// search reads the text only once.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl Pattern {
    /// True if the phrase is in this text, which must be in lower case and end with a line break.
    pub fn is_in(&self, lower: &str) -> bool {
        self.0.split('*').try_fold(lower, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("a pattern has {} bytes; use at most {MAX_BYTES}", text.len()));
        }
        if text.chars().filter(|it| *it != '*' && !it.is_whitespace()).count() < MIN_CHARACTERS {
            return Err(format!("{text:?} would match too much; use at least {MIN_CHARACTERS} characters"));
        }
        if text.starts_with('^') || [".*", ".+", "\\d", "\\s", "\\w", "\\.", "(?"].iter().any(|it| text.contains(it)) {
            return Err(format!("{text:?} looks like a regular expression; write plain words, with * for any text"));
        }
        // A block in YAML ends with a line break that its author did not mean.
        let phrase = text.trim_end_matches(['\r', '\n']).to_lowercase();
        Ok(Self(phrase.strip_suffix('$').map(|start| format!("{start}\n")).unwrap_or(phrase)))
    }
}
