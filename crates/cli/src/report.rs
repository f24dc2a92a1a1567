//! Messages on standard error.

use trainyard_plan::{Problem, Severity};

use crate::input::Origin;

pub fn error(error: &anyhow::Error) {
    print(&format!("error: {error:#}"));
}

/// Prints a problem, with the file and the object that hold its field.
pub fn problem(problem: &Problem, origin: &Origin, while_rendering: Option<&Origin>) {
    let level = if problem.severity == Severity::Warning { "warning" } else { "error" };
    let context = while_rendering.map(|job| format!("\n  for: {job}")).unwrap_or_default();
    print(&format!(
        "{level}: {}: {}\n   in: {origin}{context}\n  fix: {}",
        problem.field.path, problem.message, problem.fix
    ));
}

/// Messages quote the user's files, whose control characters must not reach the terminal.
fn print(text: &str) {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    eprintln!("{safe}");
}
