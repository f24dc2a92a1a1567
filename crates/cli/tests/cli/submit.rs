//! `trainyard submit --dry-run`: which files it would send, and which job it would make.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;
use trainyard_api::yaml;

use crate::{JOB, Run, trainyard};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn submit(folder: &Path, arguments: &str, input: &str) -> Run {
    let start = ["submit", "--dry-run", "--dir", folder.to_str().unwrap()].into_iter();
    trainyard(&start.chain(arguments.split(' ')).collect::<Vec<_>>(), input)
}

fn sent(folder: &Path) -> Vec<String> {
    let run = submit(folder, "-- true", "");
    assert_eq!(run.code, 0, "{}", run.errors);
    run.output.lines().filter_map(|line| Some(line.strip_prefix("# sends \"")?.rsplit_once('"')?.0.into())).collect()
}

/// The object must also pass `trainyard check`.
fn object(arguments: &str, input: &str) -> Value {
    let run = submit(folder(&[("r.txt", "")]).path(), arguments, input);
    assert_eq!((run.code, run.errors.as_str()), (0, ""));
    assert_eq!(trainyard(&["check", "-f", "-"], run.output.clone()).code, 0, "{}", run.output);
    yaml::read(run.output.as_bytes()).unwrap().remove(0)
}

#[test]
fn ignored_files_credentials_environments_and_what_is_outside_stay_here() {
    let never =
        [".git/config", "sub/.git", ".env", "sub/.env.local", ".ssh/id", "py/pyvenv.cfg", "py/a", "c/conda-meta/a"];
    let others = ["train.py", ".env.example", "a.ckpt", "best.ckpt", "data/x", "sub/own", "sub/kept", "env/maze.py"];
    let ignores = [(".gitignore", "\u{feff}*.ckpt\r\n!best.ckpt\r\n/data/\r\n!.env\r\n"), ("sub/.gitignore", "own")];
    let files: Vec<_> = never.into_iter().chain(others).map(|name| (name, "")).chain(ignores).collect();
    let (inside, outside) = (folder(&files), folder(&[("secret", "")]));
    symlink(outside.path(), inside.path().join("link")).unwrap();
    let expected = ".env.example .gitignore best.ckpt env/maze.py link sub/.gitignore sub/kept train.py";
    assert_eq!(sent(inside.path()).join(" "), expected);
}

#[test]
fn a_parents_gitignore_counts_only_within_a_repository() {
    let parent = folder(&[(".gitignore", "*.ckpt"), ("sub/a.ckpt", ""), ("sub/.gitignore", "b"), ("sub/b", "")]);
    assert_eq!(sent(&parent.path().join("sub")), [".gitignore", "a.ckpt"]);
    fs::create_dir(parent.path().join(".git")).unwrap();
    assert_eq!(sent(&parent.path().join("sub")), [".gitignore"]);
}

#[test]
fn a_worktree_a_nested_repository_and_an_environment_around_the_code_are_known() {
    let repository = [("main/.git/info/exclude", "token"), ("main/.git/worktrees/w/commondir", "../..\n")];
    let worktree = [("w/.git", "gitdir: ../main/.git/worktrees/w\n"), ("w/.gitignore", "data/")];
    let files = ["w/token", "w/pyvenv.cfg", "w/lib/a", "w/data/a", "w/inner/.git", "w/inner/data/a", "w/inner/lib/a"];
    let parent = folder(&[&repository[..], &worktree, &files.map(|name| (name, ""))].concat());
    assert_eq!(sent(&parent.path().join("w")), [".gitignore", "inner/data/a", "inner/lib/a"]);
}

#[test]
fn code_that_is_ignored_is_not_left_out_in_silence() {
    let parent = folder(&[(".git", ""), (".gitignore", "scratch/**"), ("scratch/train.py", "")]);
    let all = submit(&parent.path().join("scratch"), "-- python train.py", "");
    assert!(all.code == 2 && all.errors.contains("are left out"), "{}", all.errors);
    let one = submit(parent.path(), "-- python ./scratch/train.py", "");
    assert_eq!(one.errors, "warning: the command names ./scratch/train.py, which is not sent\n");
}

#[test]
fn a_gitignore_holds_in_any_encoding_that_is_not_ambiguous() {
    let folder = folder(&[("{key}", "")]);
    for text in [&b"# caf\xe9\n{key}\n"[..], b"\xff\xfe{\0k\0*\0\r\0\n\0"] {
        fs::write(folder.path().join(".gitignore"), text).unwrap();
        assert_eq!(sent(folder.path()), [".gitignore"]);
    }
    fs::write(folder.path().join(".gitignore"), b"cl\xe9\n").unwrap();
    let run = submit(folder.path(), "-- true", "");
    assert!(run.code == 2 && run.errors.contains("save it as UTF-8"), "{}", run.errors);
}

#[test]
fn a_folder_above_the_limit_is_refused_unread_with_its_largest_files() {
    let folder = folder(&[("data/small", "x")]);
    for (name, bytes) in [("model.pt", 20 << 20), ("data/all.bin", 100 << 30)] {
        File::create(folder.path().join(name)).unwrap().set_len(bytes).unwrap();
    }
    let run = submit(folder.path(), "-- true", "");
    let words = run.errors.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(run.code == 2 && words.contains("the limit is 32 MiB"), "{words}");
    assert!(words.ends_with("102400 MiB data/all.bin 20 MiB model.pt 1 B data/small"), "{words}");
}

#[test]
fn each_option_shows_in_the_job_and_the_users_words_stay_text() {
    let arguments = "--name j -n team --image i --nodes 2 --gpus 8 --cpus 0.5 --memory 64Gi -e A=1 -e A=$(B)=$$ --queue q \
        --set max-restarts=0 --requirements r.txt --mount data:/data -- torchrun --lr $(A) $HOME;x";
    let job = object(arguments, "");
    let resources = json!({"cpu": "0.5", "memory": "64Gi", "nvidia.com/gpu": "8"});
    let expected = json!({
        "image": "i", "numNodes": 2, "resourcesPerNode": {"limits": resources, "requests": resources}, "args": [],
        "env": [{"name": "A", "value": "$$(B)=$$$"}], "command": ["torchrun", "--lr", "$$(A)", "$HOME;x"],
    });
    assert_eq!(job["spec"]["trainer"], expected);
    let metadata = &job["metadata"];
    assert_eq!(
        [&metadata["name"], &metadata["namespace"], &metadata["labels"]["kueue.x-k8s.io/queue-name"]],
        ["j", "team", "q"]
    );
    let setting = |name| metadata["annotations"][format!("trainyard.dev/{name}")].as_str().unwrap();
    assert_eq!(
        [setting("max-restarts"), setting("requirements"), &setting("folder")[..9]],
        ["0", "r.txt", "j-folder-"]
    );
    let under_mpi = object("--runtime deepspeed-distributed --mount data:/data -- mpirun x", "");
    assert_eq!(under_mpi["spec"]["runtimePatches"].to_string().matches("\"claimName\":\"data\"").count(), 2);
}

#[test]
fn a_file_is_the_start_and_the_options_change_it() {
    let saved = JOB.replace("name: demo", "name: demo\n  uid: old") + "    command: [a]\nstatus: {state: Failed}\n";
    let job = object("-f - --gpus amd.com/gpu=1", &saved);
    assert_eq!(
        (&job["metadata"]["name"], &job["metadata"]["uid"], &job["status"]),
        (&json!("demo"), &Value::Null, &Value::Null)
    );
    let trainer = &job["spec"]["trainer"];
    assert_eq!((&trainer["numNodes"], &trainer["command"]), (&json!(2), &json!(["a"])));
    assert_eq!(trainer["resourcesPerNode"]["limits"], json!({"amd.com/gpu": "1"}));
}

#[test]
fn any_folder_gives_a_valid_name() {
    for (name, stem) in [
        ("My Model_v2", "my-model-v2-"),
        ("2024-été", "t-"),
        ("模型", "job-"),
        (&"ab-".repeat(30), "ab-ab-ab-ab-ab-ab-ab-a-"),
    ] {
        let parent = folder(&[(&format!("{name}/a"), "")]);
        let job = yaml::read(submit(&parent.path().join(name), "-- true", "").output.as_bytes()).unwrap().remove(0);
        assert_eq!(job["metadata"]["name"].as_str().unwrap().strip_prefix(stem).map(str::len), Some(5), "{job}");
    }
}

#[test]
fn sweeps_make_a_grid_whose_trials_share_the_folder() {
    let search = object("--sweep lr=1e-4,3e-4 --sweep batch=32,64,96 --maximize accuracy -- true", "");
    let spec = &search["spec"];
    assert_eq!([&spec["numTrials"], &spec["parallelTrials"]], [6, 4]);
    assert_eq!(spec["objectives"], json!([{"metric": "accuracy", "direction": "Maximize"}]));
    assert_eq!(spec["parameters"][0]["searchSpace"]["categorical"]["choices"], json!(["1e-4", "3e-4"]));
    assert!(spec["trainJobTemplate"]["metadata"]["annotations"]["trainyard.dev/folder"].is_string());
}

#[test]
fn a_mistake_is_named_and_exits_with_2() {
    let folder = folder(&[]);
    for (arguments, words) in [
        ("--nodes 2", "<COMMAND>"),
        ("--memory 64 -- x", "with its unit"),
        ("--mount data -- x", "as in data:/data"),
        ("--mount a:/a --mount a:/b -- x", "given twice"),
        ("--set max-restart=1 -- x", "did you mean \"max-restarts\""),
        ("-e NOT_SET_ANYWHERE -- x", "is not set here"),
        ("--requirements absent.txt -- x", "cannot open absent.txt"),
        ("--sweep lr=1,2 -- x", "--minimize"),
        ("--minimize loss -- x", "--sweep"),
        ("--sweep lr=1,1 --minimize loss -- x", "1 is given twice"),
        ("--sweep lr=1 --sweep LR=2 --minimize loss -- x", "KUBEFLOW_TRAINER_OPT_LR"),
        ("--sweep a=1,2,3,4,5 --sweep b=1,2,3,4,5 --sweep c=1,2,3,4,5 --minimize loss -- x", "125 trials"),
        ("-f manifests/runtimes/torch-distributed.yaml", "must hold one object, a TrainJob"),
    ] {
        let run = submit(folder.path(), arguments, "");
        assert!(run.code == 2 && run.output.is_empty() && run.errors.contains(words), "{arguments}: {}", run.errors);
    }
}
