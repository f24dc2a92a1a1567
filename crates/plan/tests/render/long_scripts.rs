//! A shell script that was cut up does what a short one does. Both are run here, by bash and by sh.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::Case;

/// The start of each script. `parent` prints who started it.
const PROLOGUE: &str = "parent='echo parent=$PPID'\n";

/// Runs a script and returns its exit code and output. `PAD` stands for this many bytes, and `LAST` for a command that
/// prints whether it replaced the shell.
fn run(launcher: &[&str], script: &str, bytes: usize) -> (Option<i32>, String) {
    let script = [PROLOGUE, script].concat().replace("LAST", "sh -c \"$parent\"").replace("PAD", &"x".repeat(bytes));
    let script = script.replace('$', "$$");
    let words = [launcher, &["-c", &script, "name", "a b"]].concat();
    let rendered = Case::plain().job_value("spec.trainer.command", json!(words)).rendered();
    let expand = |text: &serde_json::Value| text.as_str().unwrap().replace("$$", "$");
    let words = rendered.trainer()["command"].as_array().unwrap().iter().map(expand);
    let words: Vec<_> = words.skip_while(|word| word == "mpirun").collect();
    let variables = rendered.trainer()["env"].as_array().unwrap().iter().filter(|it| it["value"].is_string());
    let variables = variables.map(|it| (expand(&it["name"]), expand(&it["value"])));
    let output = Command::new(&words[0]).args(&words[1..]).envs(variables).stdin(Stdio::null()).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let lines = lines.lines().map(|line| match line.strip_prefix("parent=") {
        Some(id) if id == std::process::id().to_string() => "in the shell's place",
        Some(_) => "the shell's child",
        None => line,
    });
    (output.status.code(), lines.collect::<Vec<_>>().join("\n"))
}

#[track_caller]
fn assert_alike(launcher: &[&str], script: &str) -> String {
    let short = run(launcher, script, 1);
    assert_eq!(run(launcher, script, 200_000), short, "{launcher:?}: {script}");
    short.1
}

#[test]
fn the_last_command_takes_the_shells_place_so_that_signals_reach_it() {
    for script in [
        "# PAD\nLAST",
        ": PAD\nLAST\n",
        ": PAD; LAST",
        ": 'PAD' && LAST",
        "! : PAD || LAST",
        ": PAD &&\n  # why\n  LAST",
        ": PAD\ncd / && A=1 B='2 3' LAST",
        ": PAD\nLAST \\\n  --epochs 3 \\\n  \"$@\" # it's done; fi",
        ": PAD\nLAST # PAD",
        ": PAD\nLAST 'a\nb; c' \"$(echo\necho)\"",
        "cat >/dev/null <<'EOF'\nit's ( PAD\nEOF\nLAST",
        "cat >/dev/null <<EOF && LAST\nit's ( PAD\nEOF\n",
        "cat <<-A <<\\B >/dev/null; LAST\n\tPAD\\\nA\n\tA\n\\\nB",
        "set -euo pipefail\ntrap 'echo no' TERM\n: PAD\ntrap - TERM\nfalse && :\nLAST",
        "read -r -d '' SCRIPT << EOM\nPAD\nEOM\nprintf \"%s\" \"$SCRIPT\" > /dev/null\nLAST",
    ] {
        for launcher in [&["bash"][..], &["mpirun", "bash"]] {
            assert_eq!(assert_alike(launcher, script), "in the shell's place", "{script}");
        }
    }
}

#[test]
fn the_last_command_is_found_behind_each_kind_of_syntax() {
    for syntax in [
        "if true; then echo fi; elif false; then :; else\n:\nfi",
        "for done in if case; do while false; do :; done done",
        "for ((i = 1; i << 1 < 5; i++)); do echo $((i << 2)); done; ((1 << 2))",
        "case in in (a | if) :;; *) case b in\nb) echo esac;& c) ;;& esac\nesac",
        "echo \"$(case a in a) echo \")\";; esac)\" `echo \\`echo ';'\\`` ${x:-\"}\"} ${#x} $# a#b $'\\''",
        "f()\n{\n echo f\n}\nfunction g\n{ f; }\nfunction h() (g)\nh",
        "list=(a # it's\n b) none=()\necho ${list[1]}",
        "[[ a < b &&\n  ab =~ ^(a|if)b$ ]] && echo yes",
        "shopt -s extglob\necho /@(dev|;) | cat - <(echo a\n) &>/dev/null",
        "cat <<<'<<EOF' >&2; (echo é) |\n cat",
        "x=$(cat <<EOF\n)'\nEOF\n); echo \"$x\"",
    ] {
        let output = assert_alike(&["bash"], &format!(": PAD\n{syntax}\nLAST"));
        assert!(output.ends_with("in the shell's place"), "{syntax}: {output}");
        assert_alike(&["bash"], &format!(": PAD\n{syntax}"));
    }
}

#[test]
fn traps_statuses_arguments_and_errors_are_those_of_a_short_script() {
    for script in [
        "trap 'echo trapped' EXIT\n: PAD\nLAST",
        "trap 'echo saved' TERM\n: PAD\nLAST",
        ": PAD\nLAST | cat",
        ": PAD\nLAST 2>&1",
        ": PAD\nLAST &\nwait",
        "sh <<EOF\n# PAD\necho $1\nEOF",
        ": PAD\nsh <<EOF\necho $1\nEOF",
        ": PAD\nf() { LAST; }\nf",
        ": PAD\n(exit 7)\necho $? \"$0|$#|$1\"",
        ": PAD\n(exit 7)\nexit",
        ": PAD\nset -- b\necho \"$@\"",
        "set -e\n: PAD\nfalse\necho never",
        "set -e\n: PAD\n! true\necho $?",
        "set -e\n(: PAD; exit 3) && echo never",
        "set -eu\n(: PAD; exit 3) || echo $?",
        "set -a\n: PAD\nenv | grep -c trainyard_",
        ": PAD && exit 5 &",
        ": PAD\nexit 4\necho never",
        ": PAD\nif then fi\necho never",
        ": PAD\necho 'unclosed\necho never",
        ": PAD\n\n\necho $LINENO $(echo '$$')",
    ] {
        assert_alike(&["bash"], script);
        assert_alike(&["sh"], script);
    }
    for script in [
        ": PAD\n(exit 3) | cat\nexit ${PIPESTATUS[0]}",
        ": PAD\n: word\necho $_",
        "set -E\ntrap 'echo failed' ERR\n: PAD\nfalse\necho $?",
    ] {
        assert_alike(&["bash"], script);
    }
}

#[test]
fn the_kubelet_expands_the_last_command_as_it_would_have() {
    let script = format!("# $( {}\ntrain $(NAME) $$(NAME) $(NAME) $$$$", "x".repeat(200_000));
    let rendered = Case::plain().job_value("spec.trainer.command", json!(["bash", "-c", script])).rendered();
    // The first `$(NAME)` closes the `$(` in the comment, so the kubelet does not expand it.
    assert!(rendered.trainer()["command"][2].as_str().unwrap().ends_with("\ntrain $$(NAME) $$(NAME) $(NAME) $$$$"));
}

#[test]
fn no_nesting_is_too_deep_to_render() {
    for opening in ["$$(", "\"$${", "$$((", "<(", "(", "{ "] {
        Case::plain().job_value("spec.trainer.command", json!(["bash", "-c", opening.repeat(140_000)])).rendered();
    }
}
