//! Keeps the last command of a long shell script out of the `eval` that runs the rest.
//!
//! A shell replaces itself with the last command of `-c`, which then gets SIGTERM directly. It does not do that inside
//! an `eval`. With the last command still in `-c`, the shell treats it exactly as it would in a short script.

use std::ops::Range;

use super::MAX_STRING_BYTES;
use super::expansion::{self, Piece, Sizes};
use super::shell::{self, Boundary, Outline};
use super::split::escape;

/// This limit leaves room for the line that joins the parts, and for values that only the kubelet knows.
const MAX_TAIL_BYTES: usize = MAX_STRING_BYTES - 4096;
const MAX_TRAILING_COMMENT_BYTES: usize = 1024;
const MAX_BLANK_LINES: usize = 32 * 1024;
/// This variable carries `$?` out of the `eval`, which must itself succeed or `set -e` would end the script.
const STATUS: &str = "trainyard_status";
/// These variables describe the previous command, and do not survive the `eval`. A command that uses one stays in it.
const PREVIOUS_COMMAND_VARIABLES: [&str; 3] = ["PIPESTATUS", "$_", "${_"];

/// Returns the text to `eval`, and the text to follow that `eval`. Both are written for the kubelet to expand.
pub(super) fn set_apart(written: &str, sizes: &Sizes) -> Option<(String, String)> {
    let script = Expanded::new(written);
    let outline = shell::outline(&script.text)?;
    let ends = outline.boundaries.iter().skip(1).map(|next| next.at).chain([outline.end]);
    let usable: Vec<_> = (outline.boundaries.iter().zip(ends))
        .filter(|(boundary, end)| {
            !PREVIOUS_COMMAND_VARIABLES.iter().any(|name| script.text[boundary.at..*end].contains(name))
        })
        .map(|(boundary, _)| *boundary)
        .collect();
    // The whole last chain of `&&` and `||` is tried first, and then only its last command.
    let candidates = [usable.iter().rfind(|it| !it.is_conditional), usable.last()];
    candidates.into_iter().flatten().find_map(|&boundary| {
        let (head, tail) = script.divide(&outline, boundary);
        let room = MAX_TAIL_BYTES.checked_sub(sizes.of(&tail))?;
        // Blank lines keep the line numbers in the shell's errors.
        let lines = script.text[..boundary.at].matches('\n').count();
        let gap = "\n".repeat(if (1..=room.min(MAX_BLANK_LINES)).contains(&lines) { lines } else { 1 });
        // If the status is not set, the `eval` ended early, as it does on a syntax error.
        let check = format!(r#"; case ${{{STATUS}-}} in "") exit;; esac"#);
        let restore = format!(r#"eval "unset {STATUS}; (exit ${STATUS})""#);
        Some(if boundary.is_conditional {
            (head, format!("{check}{gap}{restore} {tail}"))
        } else {
            (head, format!("{check}; {restore} && :{gap}{tail}"))
        })
    })
}

/// A script as the shell gets it, but with each `$(NAME)` still in place.
struct Expanded {
    text: String,
    references: Vec<Range<usize>>,
}

impl Expanded {
    fn new(written: &str) -> Self {
        let (mut text, mut references) = (String::new(), Vec::new());
        for piece in expansion::pieces(written) {
            let start = text.len();
            match piece {
                Piece::Text(plain) => text.push_str(plain),
                Piece::Reference(name) => {
                    text.extend(["$(", name, ")"]);
                    references.push(start..text.len());
                }
            }
        }
        Self { text, references }
    }

    fn divide(&self, outline: &Outline, Boundary { at, is_conditional }: Boundary) -> (String, String) {
        let save = if is_conditional { format!(" && {STATUS}=0 || {STATUS}=$?\n") } else { format!("{STATUS}=$?\n") };
        let mut head = self.written(0..at) + &save;
        let mut tail = String::new();
        let mut from = at;
        // In `cat <<EOF >file && python file`, the first command's lines come after the second command.
        for document in outline.here_documents.iter().filter(|it| it.operator < at && at < it.body.start) {
            tail += &self.written(from..document.body.start);
            head += &self.written(document.body.clone());
            from = document.body.end;
        }
        let end =
            if self.text.len() - outline.end > MAX_TRAILING_COMMENT_BYTES { outline.end } else { self.text.len() };
        (head, tail + &self.written(from..end))
    }

    /// This range of the script, escaped again so that the kubelet expands it to the same text.
    fn written(&self, Range { start, end }: Range<usize>) -> String {
        let (mut written, mut from) = (String::new(), start);
        let first = self.references.partition_point(|it| it.start < start);
        for reference in self.references[first..].iter().take_while(|it| it.end <= end) {
            written += &escape(&self.text[from..reference.start]);
            written += &self.text[reference.clone()];
            from = reference.end;
        }
        written + &escape(&self.text[from..end])
    }
}
