//! Writes to the terminal.

use std::io::{self, Write};

use anyhow::{Context, Result};
use trainyard_plan::Problem;

use crate::files::Origin;

/// Writes to standard output, whose reader may have seen enough.
pub fn output(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub fn error(error: &anyhow::Error) {
    print(&format!("error: {error:#}"));
}

pub fn warning(text: &str) {
    print(&format!("warning: {text}"));
}

pub fn note(text: &str) {
    print(&format!("note: {text}"));
}

/// Prints a problem, with the file and the object that hold its field.
pub fn problem(problem: &Problem, origin: &Origin, while_rendering: Option<&Origin>) {
    let level = if problem.refuses() { "error" } else { "warning" };
    let context = while_rendering.map(|job| format!("\n  for: {job}")).unwrap_or_default();
    print(&format!(
        "{level}: {}: {}\n   in: {origin}{context}\n  fix: {}",
        problem.field.path, problem.message, problem.fix
    ));
}

fn print(text: &str) {
    eprintln!("{}", printable(text));
}

/// The first characters of a text, with dots for any that are left out.
pub fn clip(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// Messages quote the user's files, whose control characters must not reach the terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
