//! Puts the probe at the front of a container's `PYTHONPATH`.
//!
//! A variable in the pod's spec would replace the image's, which the operator cannot see. So a few words before the
//! command extend the variable, and then become the command. A program that is missing would fail the pod, so those
//! words use only an interpreter that the command itself needs.

use trainyard_api::pod::Container;
use trainyard_api::probe::DIRECTORY;

use super::script::{Language, MPI_LAUNCHERS, PYTHON_PROGRAMS, language, program};
use super::{list_of, words_of};

/// These run the rest of their arguments as a command, and some change the environment first. Each has the number of
/// its own words that are no options.
const RUNNERS: [(&str, usize); 8] =
    [("env", 0), ("tini", 0), ("dumb-init", 0), ("nice", 0), ("numactl", 0), ("stdbuf", 0), ("timeout", 1), ("uv", 1)];
/// Any other option of a runner is taken to have a value.
const RUNNER_FLAGS: [&str; 11] =
    ["--", "-g", "-i", "-q", "-s", "-v", "--foreground", "--frozen", "--locked", "--no-project", "--no-sync"];
/// These need a shell themselves.
const SHELL_PROGRAMS: [&str; 4] = ["conda", "mamba", "micromamba", "poetry"];
/// pip puts programs in these whichever Python it belongs to.
const SHARED_DIRECTORIES: [&str; 3] = ["/usr/bin/", "/usr/local/bin/", "/.local/bin/"];
/// A script with one of these does something else if `PYTHONPATH` is empty.
const EMPTINESS_TESTS: [&str; 6] =
    ["${PYTHONPATH:-", "${PYTHONPATH:=", "${PYTHONPATH-", "${PYTHONPATH=", "-z \"$PYTHONPATH", "-z \"${PYTHONPATH"];

/// A slash after the directory tells the probe that the variable was empty.
pub(crate) fn shell_statement() -> String {
    format!(r#"export PYTHONPATH="{DIRECTORY}${{PYTHONPATH:+:}}${{PYTHONPATH:-/}}""#)
}

/// The subshell fails if the variable is empty, and the command names a file with one of the [`EMPTINESS_TESTS`].
fn shell_script() -> String {
    format!(
        r#"(set -f; IFS="$IFS;&|"; [ "${{PYTHONPATH:-}}" ] || for word in "$0" $*; do
  case $word in *.sh) [ -f "$word" ] && grep -Eqs -e '[{{]PYTHONPATH:?[-=][^}}]|-z "?[$][{{]?PYTHONPATH' -- "$word" && exit 1 ;; esac
done; exit 0) 2>&- && {}; exec "$0" "$@""#,
        shell_statement()
    )
}

/// The working directory is taken off the path first, since it may hold a module with a name such as `stat`.
fn python_script() -> String {
    format!(
        r#"import sys
sys.path = [it for it in sys.path if it]
import os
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
    if let Some(index) = index_of_program(&words)
        && let Some(before) = words_before(words[index], may_add_shell)
    {
        let (list, at) = list_of(container, index);
        list.splice(at..at, before);
    }
}

/// Skips the runners that the command begins with, and their own words.
fn index_of_program(words: &[&str]) -> Option<usize> {
    let mut at = 0;
    while let Some(&(runner, mut own_words)) = RUNNERS.iter().find(|(name, _)| *name == program(words[at])) {
        at += 1;
        loop {
            let word = *words.get(at)?;
            let has_value_attached = word.contains('=') || (!word.starts_with("--") && word.len() > 2);
            at += match word.starts_with('-') {
                true if has_value_attached || RUNNER_FLAGS.contains(&word) => 1,
                true => 2,
                false if runner == "env" && word.contains('=') => 1,
                false if own_words == 0 => break,
                false if runner == "uv" && word != "run" => return None,
                false => {
                    own_words -= 1;
                    1
                }
            };
        }
    }
    Some(at)
}

fn depends_on_empty_path(word: &str) -> bool {
    // This form only guards against `set -u`.
    let word = word.replace("${PYTHONPATH:-}", "");
    EMPTINESS_TESTS.iter().any(|test| word.contains(test))
}

fn words_before(word: &str, may_add_shell: bool) -> Option<Vec<String>> {
    let name = program(word);
    let by_python = |python: String| vec![python, "-S".into(), "-c".into(), python_script()];
    let by_shell =
        |shell: &[&str]| shell.iter().map(ToString::to_string).chain(["-c".into(), shell_script()]).collect();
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
            let needs_shell = MPI_LAUNCHERS.contains(&name)
                || SHELL_PROGRAMS.contains(&name)
                || name.rsplit_once('.').is_some_and(|it| it.1 == "sh");
            (needs_shell && may_add_shell).then(|| by_shell(&["/bin/sh"]))
        }
    }
}
