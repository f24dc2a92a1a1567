//! Cuts a script into parts that Linux accepts, and puts a line in its place that joins and runs them. The
//! interpreter stays the same process, so its arguments, standard input and exit code are the script's own.

use trainyard_api::pod::{Container, EnvVar};

use super::expansion::{self, Piece, Sizes};
use super::script::{Language, Script};
use super::{last_command, list_of};

/// A part has half of Linux's limit, which leaves room for values that only the kubelet knows.
const PART_BYTES: usize = 64 * 1024;
/// A longer `$(...)` is a command substitution and not a variable's name, so it may be cut like any text.
const MAX_NAME_BYTES: usize = 1024;
/// Open MPI sends each variable with this prefix to every rank.
const PART_VARIABLE: &str = "OMPI_TRAINYARD_SCRIPT";
const JOB_INDEX: &str = "JOB_COMPLETION_INDEX";

pub(super) fn apply(container: &mut Container, script: Script, sizes: &Sizes) {
    let (list, at) = list_of(container, script.index);
    let text = std::mem::take(&mut list[at]);
    let divided = match script.language {
        Language::Shell => last_command::set_apart(&text, sizes),
        Language::Python => None,
    };
    let (text, tail) = divided.unwrap_or((text, String::new()));
    let parts = cut(&text, sizes);
    let joiner = if script.behind_mpi {
        // Kubernetes defines this variable after all others, which is too late for a part to refer to it.
        if expansion::references(&text).any(|it| it == JOB_INDEX) && container.env.iter().all(|it| it.name != JOB_INDEX)
        {
            container.env.push(EnvVar::completion_index(JOB_INDEX));
        }
        pass_as_variables(container, script.language, parts)
    } else {
        pass_as_arguments(container, script, parts)
    };
    let (list, at) = list_of(container, script.index);
    list[at] = joiner + &tail;
}

fn pass_as_arguments(container: &mut Container, script: Script, mut parts: Vec<String>) -> String {
    let count = parts.len();
    let mut after = script.index;
    let joiner = match script.language {
        Language::Python => format!(r#"exec("".join([__import__("sys").argv.pop(1) for _ in range({count})]))"#),
        Language::Shell => {
            // The word after a shell's script is its `$0`, which is otherwise the shell's name.
            if script.index + 1 < container.command.len() + container.args.len() {
                after += 1;
            } else {
                let (list, at) = list_of(container, script.interpreter);
                parts.insert(0, list[at].clone());
            }
            let joined: Vec<_> = (1..=count).map(|number| format!("${{{number}}}")).collect();
            format!(r#"eval "shift {count};{}""#, joined.concat())
        }
    };
    let (list, at) = list_of(container, after);
    list.splice(at + 1..=at, parts);
    joiner
}

/// Open MPI joins a rank's arguments into one variable, which would be too long again, so each part gets its own.
fn pass_as_variables(container: &mut Container, language: Language, parts: Vec<String>) -> String {
    let names: Vec<_> = (1..=parts.len()).map(|number| format!("{PART_VARIABLE}_{number}")).collect();
    container.env.extend(names.iter().zip(parts).map(|(name, part)| EnvVar::literal(name, part)));
    match language {
        Language::Python => format!(r#"exec("".join(map(__import__("os").environ.pop, {names:?})))"#),
        Language::Shell => {
            // With `?`, a part that did not arrive is an error, not an empty script that succeeds.
            let joined: Vec<_> = names.iter().map(|name| format!("${{{name}?}}")).collect();
            format!(r#"eval "unset {};{}""#, names.join(" "), joined.concat())
        }
    }
}

/// The kubelet expands each part alone, so no cut falls inside a `$(NAME)` or a `$$`.
fn cut(script: &str, sizes: &Sizes) -> Vec<String> {
    let mut parts = Parts::default();
    for piece in expansion::pieces(script) {
        match piece {
            Piece::Text(text) => parts.push_text(text),
            Piece::Reference(name) if name.len() > MAX_NAME_BYTES => parts.push_text(&format!("$({name})")),
            Piece::Reference(name) => parts.push(&format!("$({name})"), sizes.of_piece(piece)),
        }
    }
    parts.full.push(parts.current);
    parts.full
}

/// Doubles only the `$` that the kubelet could misread, since a script may be nearly as large as etcd allows.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        escaped.push(character);
        if character == '$' && matches!(text.as_bytes().get(at + 1), None | Some(b'$' | b'(')) {
            escaped.push('$');
        }
    }
    escaped
}

#[derive(Default)]
struct Parts {
    full: Vec<String>,
    current: String,
    /// The size of `current` once the kubelet has expanded it.
    size: usize,
}

impl Parts {
    fn push(&mut self, written: &str, size: usize) {
        if self.size.saturating_add(size) > PART_BYTES && !self.current.is_empty() {
            self.full.push(std::mem::take(&mut self.current));
            self.size = 0;
        }
        self.current.push_str(written);
        self.size = self.size.saturating_add(size);
    }

    fn push_text(&mut self, mut text: &str) {
        while !text.is_empty() {
            let (head, tail) = text.split_at(text.floor_char_boundary(PART_BYTES / 16));
            self.push(&escape(head), head.len());
            text = tail;
        }
    }
}
