//! Makes sure that Linux can start each container's process.

pub(crate) mod expansion;
mod last_command;
pub(crate) mod python_path;
pub(crate) mod script;
mod shell;
mod split;

use trainyard_api::pod::Container;

use self::expansion::Sizes;
use self::script::Script;
use crate::problem::{Field, Problems};

/// The most that Linux takes in one argument or one `NAME=value`.
pub(crate) const MAX_STRING_BYTES: usize = 131_071;
/// The most for all containers together. A process may get 2 MiB, but etcd stores no JobSet above 1.5 MiB.
const MAX_TOTAL_BYTES: usize = 1_400_000;
const MOVE_IT: &str = "put the data in a ConfigMap, a volume or the image, and pass its path";

/// Where a container's strings were written.
pub(crate) struct Origins {
    /// The field that holds `command`: `spec.trainer`, or the runtime's container.
    pub command: Field,
    /// The field that holds `args`.
    pub args: Field,
    /// The field of each variable, in order. It is `None` for a variable that Trainyard added.
    pub env: Vec<Option<Field>>,
}

/// Checks the size of each command, argument and variable of one JobSet, and their total.
#[derive(Default)]
pub(crate) struct SizeCheck {
    total: usize,
    largest: Option<(usize, Field)>,
}

impl SizeCheck {
    /// Cuts up a script that is too long, and refuses any other string that is.
    pub(crate) fn fit(&mut self, container: &mut Container, origins: &Origins, problems: &mut Problems) {
        let mut sizes = Sizes::default();
        for (variable, field) in container.env.iter().zip(&origins.env) {
            let (name, value) = (&variable.name, variable.value.as_deref().unwrap_or_default());
            let size = sizes.define(name, value).saturating_add(name.len() + "=".len());
            if let Some(field) = field
                && self.count(value, size, field, problems)
            {
                refuse_oversized(&format!("{name} with its value"), size, field.clone(), problems);
            }
        }

        let words = words_of(container);
        let mut oversized_script = None;
        for (index, word) in words.iter().enumerate() {
            let field = match index.checked_sub(container.command.len()) {
                Some(index) => origins.args.item("args", index),
                None => origins.command.item("command", index),
            };
            let size = sizes.of(word);
            if self.count(word, size, &field, problems) {
                match Script::find(&words).filter(|script| script.index == index) {
                    Some(script) => oversized_script = Some(script),
                    None => refuse_oversized("this argument", size, field, problems),
                }
            }
        }
        if let Some(script) = oversized_script {
            split::apply(container, script, &sizes);
        }
    }

    /// Adds a string to the total, and returns whether it is too long on its own.
    fn count(&mut self, text: &str, size: usize, field: &Field, problems: &mut Problems) -> bool {
        if text.contains('\0') {
            problems.fatal(field.clone(), "holds a NUL character, which no process can be given", "remove it");
        }
        let room = size.max(stored_size(text));
        self.total = self.total.saturating_add(room);
        if self.largest.as_ref().is_none_or(|(largest, _)| room > *largest) {
            self.largest = Some((room, field.clone()));
        }
        size > MAX_STRING_BYTES
    }

    pub(crate) fn check_total(self, problems: &mut Problems) {
        if self.total > MAX_TOTAL_BYTES
            && let Some((size, field)) = self.largest
        {
            let message = format!(
                "the job's commands and variables take {} bytes, {size} of them here, and the limit is {MAX_TOTAL_BYTES}",
                self.total
            );
            problems.fatal(field, message, MOVE_IT);
        }
    }
}

/// The text's size in the JSON that the API server stores, with its escapes.
fn stored_size(text: &str) -> usize {
    let size = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => r"\n".len(),
        b'<' | b'>' | b'&' | ..b' ' => r"\u003c".len(),
        _ => 1,
    };
    text.bytes().map(size).sum()
}

pub(crate) fn refuse_oversized(what: &str, size: usize, field: Field, problems: &mut Problems) {
    let message =
        format!("{what} has {size} bytes, and Linux starts no process with more than {MAX_STRING_BYTES} in one");
    problems.fatal(field, message, MOVE_IT);
}

/// The container's `command`, followed by its `args`.
pub(crate) fn words_of(container: &Container) -> Vec<&str> {
    container.command.iter().chain(&container.args).map(String::as_str).collect()
}

/// The list that holds the word at this index of [`words_of`], and its index there.
pub(crate) fn list_of(container: &mut Container, index: usize) -> (&mut Vec<String>, usize) {
    match index.checked_sub(container.command.len()) {
        Some(index) => (&mut container.args, index),
        None => (&mut container.command, index),
    }
}
