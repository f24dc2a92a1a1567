//! Puts the probe at the front of a container's `PYTHONPATH`.
//!
//! A variable in the pod's spec would replace the image's, which the operator cannot see. So a few words before the
//! command extend the variable, and then become the command. A program that is missing would fail the pod, so those
//! words use only an interpreter that the command itself needs.

use trainyard_api::pod::Container;
use trainyard_api::probe::DIRECTORY;

use super::script::{Language, MPI_LAUNCHERS, PYTHON_PROGRAMS, language, program};
use super::{list_of, words_of};

/// These run the rest of their arguments as a command, and some change the environment first.
const RUNNERS: [&str; 13] = [
    "env",
    "tini",
    "dumb-init",
    "uv",
    "conda",
    "mamba",
    "micromamba",
    "poetry",
    "pixi",
    "nice",
    "numactl",
    "stdbuf",
    "timeout",
];
/// pip puts programs in these whichever Python it belongs to.
const SHARED_DIRECTORIES: [&str; 3] = ["/usr/bin/", "/usr/local/bin/", "/.local/bin/"];
/// A script with one of these does something else if `PYTHONPATH` is empty.
const EMPTINESS_TESTS: [&str; 6] =
    ["${PYTHONPATH:-", "${PYTHONPATH:=", "${PYTHONPATH-", "${PYTHONPATH=", "-z \"$PYTHONPATH", "-z \"${PYTHONPATH"];

/// A slash after the directory tells the probe that the variable was empty.
pub(crate) fn shell_statement() -> String {
    format!(r#"export PYTHONPATH="{DIRECTORY}${{PYTHONPATH:+:}}${{PYTHONPATH:-/}}""#)
}

fn python_script() -> String {
    format!(
        r#"import os, sys
theirs = os.environ.get("PYTHONPATH")
os.environ["PYTHONPATH"] = "{DIRECTORY}" + (":" + theirs if theirs else "/")
try:
    os.execvp(sys.argv[1], sys.argv[1:])
except OSError as error:
    sys.stderr.write("sh: %s: %s\n" % (sys.argv[1], "command not found" if error.errno == 2 else error.strerror))
    sys.exit(127 if error.errno == 2 else 126)"#
    )
}

/// Leaves the command alone if it shows no interpreter, as when it is the image's entry point.
pub(crate) fn add_probe(container: &mut Container) {
    let words = words_of(container);
    if container.command.is_empty() || words.iter().any(|word| depends_on_empty_path(word)) {
        return;
    }
    // Most shells drop a variable whose name they could not use.
    let may_add_shell =
        container.env.iter().all(|it| it.name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'));
    let reach = if RUNNERS.contains(&program(words[0])) { words.len() } else { 1 };
    let is_program = |&at: &usize| {
        let is_options_value = at > 0 && words[at - 1].starts_with('-') && words[at - 1] != "--";
        !is_options_value && !words[at].contains('=')
    };
    let found = (0..reach).filter(is_program).find_map(|at| Some((at, words_before(words[at], may_add_shell)?)));
    if let Some((index, before)) = found {
        let (list, at) = list_of(container, index);
        list.splice(at..at, before);
    }
}

fn depends_on_empty_path(word: &str) -> bool {
    // This form only guards against `set -u`.
    let word = word.replace("${PYTHONPATH:-}", "");
    EMPTINESS_TESTS.iter().any(|test| word.contains(test))
}

fn words_before(word: &str, may_add_shell: bool) -> Option<Vec<String>> {
    let name = program(word);
    let by_python = |python: String| vec![python, "-S".into(), "-c".into(), python_script()];
    let by_shell = |shell: &[&str]| {
        let script = format!(r#"{}; exec "$0" "$@""#, shell_statement());
        shell.iter().map(ToString::to_string).chain(["-c".into(), script]).collect()
    };
    match language(name) {
        // With this option, bash leaves `BASH_ENV` to the user's own shell.
        Some(Language::Shell) if name == "bash" => Some(by_shell(&[word, "-p"])),
        Some(Language::Shell) => Some(by_shell(&[word])),
        Some(Language::Python) => Some(by_python(word.into())),
        None if PYTHON_PROGRAMS.contains(&name) => {
            let directory = word.strip_suffix(name)?;
            let is_beside = directory.ends_with("bin/") && !SHARED_DIRECTORIES.iter().any(|it| directory.ends_with(it));
            Some(by_python(format!("{}python3", if is_beside { directory } else { "" })))
        }
        None => {
            let needs_shell = MPI_LAUNCHERS.contains(&name) || name.rsplit_once('.').is_some_and(|it| it.1 == "sh");
            (needs_shell && may_add_shell).then(|| by_shell(&["/bin/sh"]))
        }
    }
}
