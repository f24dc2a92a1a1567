//! Finds the script in a command such as `bash -euo pipefail -c SCRIPT` or `mpirun -np 2 python -u -c SCRIPT`.

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "ash"];
pub(super) const MPI_LAUNCHERS: [&str; 2] = ["mpirun", "mpiexec"];
/// These are Python scripts, so an image that has one has Python.
pub(crate) const PYTHON_PROGRAMS: [&str; 7] =
    ["torchrun", "accelerate", "deepspeed", "horovodrun", "tune", "pip", "pip3"];
/// Programs that run the rest of their arguments as a command.
const OTHER_LAUNCHERS: [&str; 4] = ["torchrun", "env", "tini", "dumb-init"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Shell,
    Python,
}

#[derive(Clone, Copy)]
pub(crate) struct Script {
    pub language: Language,
    /// The index of the interpreter among the words of the command.
    pub interpreter: usize,
    /// The index of the script among the words of the command.
    pub index: usize,
    pub behind_mpi: bool,
}

impl Script {
    pub(crate) fn find(words: &[&str]) -> Option<Self> {
        let first = program(words.first()?);
        let behind_mpi = MPI_LAUNCHERS.contains(&first);
        let reach = if behind_mpi || OTHER_LAUNCHERS.contains(&first) { words.len() } else { 1 };
        let (interpreter, language) = (0..reach)
            .filter(|&at| !words[at].contains('='))
            .find_map(|at| Some((at, language(program(words[at]))?)))?;
        let options = &words[interpreter + 1..];
        let offset = if language == Language::Shell { shell_script(options) } else { python_script(options) };
        let index = interpreter + 1 + offset?;
        if index >= words.len() {
            return None;
        }
        Some(Self { language, interpreter, index, behind_mpi })
    }
}

pub(crate) fn program(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

pub(crate) fn language(program: &str) -> Option<Language> {
    if SHELLS.contains(&program) {
        return Some(Language::Shell);
    }
    let without_version = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    (without_version == "python").then_some(Language::Python)
}

/// A shell's `-c` takes no value: the script is the first word after all options.
fn shell_script(words: &[&str]) -> Option<usize> {
    let (mut at, mut has_c) = (0, false);
    while let Some(letters) = words.get(at)?.strip_prefix(['-', '+']) {
        at += 1;
        if letters == "-" {
            break;
        }
        if !letters.starts_with('-') {
            has_c |= letters.contains('c');
            at += letters.matches(['o', 'O']).count();
        }
    }
    has_c.then_some(at)
}

fn python_script(words: &[&str]) -> Option<usize> {
    let mut at = 0;
    loop {
        let letters = words.get(at)?.strip_prefix('-')?;
        at += 1;
        // These options take a value: the rest of the word, or else the next word.
        match letters.find(['c', 'm', 'W', 'X']).map(|start| &letters[start..]) {
            Some("c") => return Some(at),
            Some("W" | "X") => at += 1,
            Some(option) if option.starts_with(['c', 'm']) => return None,
            _ => {}
        }
    }
}
