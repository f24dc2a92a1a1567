//! The two tutorials, followed as a reader would follow them.
//!
//! Each code block of a page is one step:
//!
//! - A `python` or `yaml` block is a file, and its first line is a comment with the file's name.
//! - A `diff` block replaces lines of the file that its first line names.
//! - A `console` block has commands after `$ `, each followed by lines that it must print. `...` stands for other lines.
//! - An `sh` block installs something, so it cannot run on a cluster that other tests use.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use regex::Regex;
use tempfile::TempDir;
use trainyard_e2e::{CHECKOUT, Json, Lab, assert_contains, parse};

/// The local cluster pulls from no registry, so its own image takes the place of this one.
const PUBLIC_IMAGE: &str = "pytorch/pytorch:2.13.0-cuda13.0-cudnn9-runtime";
const LOCAL_IMAGE: &str = "localhost/ml:1";
/// These commands change nothing, and what they show can lag behind the step before, so they are repeated.
const QUERIES: [&str; 3] = ["kubectl get ", "kubectl auth can-i ", "trainyard why "];

struct Block {
    language: String,
    text: String,
}

fn blocks_of(page: &str) -> Vec<Block> {
    let page = fs::read_to_string(format!("{CHECKOUT}/docs/{page}")).unwrap();
    let code = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    code.map(|(language, text)| Block { language: language.into(), text: text.into() }).collect()
}

fn block_with(page: &str, text: &str) -> Block {
    let found = blocks_of(page).into_iter().find(|block| block.text.contains(text));
    found.unwrap_or_else(|| panic!("no code block of {page} has {text:?}"))
}

/// The commands of a `console` block, each with the output that the page shows.
fn commands_of(block: &Block) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in block.text.lines() {
        match line.strip_prefix("$ ") {
            Some(command) => commands.push((command, Vec::new())),
            None => commands.last_mut().unwrap().1.push(line),
        }
    }
    commands
}

/// Hides what differs from run to run: the ends of pods' names, nodes, ages, the namespace and the widths of columns.
fn comparable(text: &str) -> Vec<String> {
    let varying = Regex::new(r"(?<pod>-node-\d+-\d+-)\w{5}|\bnode\d\b|\b(\d+[ms])+\b|Job [\w-]+/").unwrap();
    let text = varying.replace_all(text, "${pod}*");
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The first shown line that was not printed. Order does not count, because the logs of several pods mix.
fn missing_line(shown: &[&str], printed: &str) -> Option<String> {
    let printed = comparable(printed);
    comparable(&shown.join("\n")).into_iter().find(|line| line != "..." && !printed.contains(line))
}

/// An empty directory, and a shell in which kubectl and `trainyard` use the test's namespace.
struct Terminal<'a> {
    lab: &'a Lab,
    directory: TempDir,
    /// It has the kubeconfig, which `trainyard submit` must not find in the directory.
    home: TempDir,
}

impl<'a> Terminal<'a> {
    fn open(lab: &'a Lab) -> Self {
        let [directory, home] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let kubeconfig = parse(&lab.kubectl("config view --raw")).with("contexts.0.context.namespace", &lab.namespace);
        fs::write(home.path().join("kubeconfig"), kubeconfig.to_string()).unwrap();
        Self { lab, directory, home }
    }

    /// Whether the script succeeded, and its output with its errors.
    fn run(&self, script: &str) -> (bool, String) {
        let trainyard = self.lab.cluster_file("operator");
        let mut shell = Command::new("timeout");
        shell.args(["180", "bash", "-euo", "pipefail", "-c", &format!("exec 2>&1\n{script}")]);
        shell.current_dir(&self.directory).env_clear();
        shell.env("PATH", format!("{CHECKOUT}/.cluster/bin:{}:/usr/bin:/bin", trainyard.display()));
        shell.env("KUBECONFIG", self.home.path().join("kubeconfig")).env("KUBECACHEDIR", self.home.path());
        let output = shell.output().unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    }

    fn output_of(&self, script: &str) -> String {
        let (succeeded, printed) = self.run(script);
        assert!(succeeded, "$ {script}\n{printed}");
        printed
    }

    fn follow(&self, page: &str) {
        for block in blocks_of(page) {
            match block.language.as_str() {
                "python" | "yaml" => self.write_file(&block),
                "diff" => self.edit_file(&block),
                "console" => commands_of(&block).iter().for_each(|(command, shown)| self.check(command, shown)),
                other => assert_eq!(other, "sh", "{page} has a kind of code block that this test cannot follow"),
            }
        }
    }

    fn path_in(&self, block: &Block) -> PathBuf {
        let name = block.text.lines().next().and_then(|line| line.strip_prefix("# "));
        self.directory.path().join(name.expect("the first line of a file names it"))
    }

    fn write_file(&self, block: &Block) {
        fs::write(self.path_in(block), block.text.replace(PUBLIC_IMAGE, LOCAL_IMAGE)).unwrap();
    }

    fn edit_file(&self, block: &Block) {
        let marked =
            |sign| block.text.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
        let path = self.path_in(block);
        let before = fs::read_to_string(&path).unwrap();
        assert_contains(&before, &marked("-"));
        fs::write(path, before.replace(&marked("-"), &marked("+"))).unwrap();
    }

    /// Runs a command, which must print what the page shows, and fail only if the page shows an error.
    fn check(&self, command: &str, shown: &[&str]) {
        let shows_an_error = shown.iter().any(|line| line.starts_with("error:"))
            || (command.starts_with("trainyard submit") && shown.contains(&"Cause"));
        let is_query = QUERIES.iter().any(|query| command.starts_with(query));
        self.lab.wait(&format!("`{command}` to print what the page shows"), || {
            let (succeeded, printed) = self.run(command);
            let missing = missing_line(shown, &printed);
            if missing.is_none() && succeeded != shows_an_error {
                return Some(());
            }
            eprintln!("$ {command}\n{printed}succeeded: {succeeded}; the page also shows: {missing:?}");
            assert!(is_query, "`{command}` does not do what the page shows");
            None
        });
    }
}

#[test]
fn the_first_job_trains_and_its_crash_is_explained_as_the_page_shows() {
    Terminal::open(&Lab::with_busy_pods()).follow("first-job.md");
}

#[test]
fn the_first_runtime_is_refused_mended_and_used_as_the_page_shows() {
    Terminal::open(&Lab::with_pods()).follow("first-runtime.md");
}

/// The tests of Helm and of the takeover install for real, and `make test-install` runs `cargo install`.
#[test]
fn the_commands_of_the_install_pass_a_dry_run() {
    let lab = Lab::without_pods();
    let install = block_with("first-runtime.md", "manifests/trainyard.yaml").text;
    let dry_run = install.replace("kubectl apply", "kubectl apply --dry-run=server");
    let script = format!("cd {CHECKOUT:?}\nIMAGE=registry.example.com/trainyard:0.2.0\n{dry_run}");
    let printed = Terminal::open(&lab).output_of(&script);
    for object in ["deployment.apps/kubeflow-trainer-controller-manager", "trainer.kubeflow.org/torch-distributed"] {
        assert_contains(&printed, &format!("{object} configured (server dry run)"));
    }
}
