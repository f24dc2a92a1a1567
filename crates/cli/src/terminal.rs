//! Writes to the terminal.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Writes to standard output. A closed pipe is no error, because a reader such as `head` may stop early.
pub fn output(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub fn error(error: &anyhow::Error) {
    // Every further line gets the same indent, so that an excerpt keeps its columns.
    print(&format!("error: {error:#}").replace('\n', "\n "));
}

pub fn warning(text: &str) {
    print(&format!("warning: {text}"));
}

pub fn note(text: &str) {
    print(&format!("note: {text}"));
}

/// Writes one message to standard error.
pub fn print(text: &str) {
    write_errors(&(printable(&indented(text)) + "\n"));
}

/// Writes to standard error as it is. If that fails, as when its reader has stopped, there is nowhere to say so.
pub fn write_errors(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// True if the reader of the output has stopped early, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}

/// Only the first line begins in the first column, so that no quoted text can pass for a message.
pub fn indented(text: &str) -> String {
    let indent =
        |(at, line): (usize, &str)| if at == 0 || line.starts_with(' ') { line.into() } else { format!(" {line}") };
    text.lines().enumerate().map(indent).collect::<Vec<_>>().join("\n")
}

/// Names the first `most`, and counts the rest.
pub fn listed(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (names.len() > most).then(|| format!("and {} more", names.len() - most));
    names.take(most).chain(more).collect::<Vec<_>>().join(", ")
}

/// Formats a value as JSON. It also escapes the characters that JSON allows in a string but a terminal would obey.
pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(escaped(&serde_json::to_string_pretty(value)?, |it| format!("\\u{:04x}", u32::from(it))) + "\n")
}

/// True for the control characters, and for those that change the direction of text.
fn controls_terminal(character: char) -> bool {
    (character.is_control() && character != '\n')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The first characters of a text, with dots for any that are left out.
pub fn clip(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// Escapes control characters. Messages quote the user's files, which must not be able to control the terminal.
pub fn printable(text: &str) -> String {
    escaped(text, |it| it.escape_default().collect())
}

fn escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if controls_terminal(character) {
            safe += &escape(character);
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "é\u{1b}[2J\r\u{7f}\u{9b}\u{202e}\nnote: forged";

    #[test]
    fn a_message_can_neither_steer_the_terminal_nor_begin_another() {
        assert_eq!(printable(&indented(HOSTILE)), "é\\u{1b}[2J\\r\\u{7f}\\u{9b}\\u{202e}\n note: forged");
    }

    #[test]
    fn json_is_as_harmless_and_means_the_same() {
        let text = json(&[HOSTILE]).unwrap();
        assert_eq!(printable(&text), text);
        assert_eq!(serde_json::from_str::<[String; 1]>(&text).unwrap(), [HOSTILE]);
    }
}
