//! A command of `trainyard` that runs while the test goes on.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::{NamedTempFile, TempDir};

use crate::client::output;
use crate::{Lab, User};

/// A new folder with these files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// It is killed when this is dropped.
pub struct Running<'a> {
    lab: &'a Lab,
    process: Child,
    /// Its output and its errors.
    files: [NamedTempFile; 2],
}

/// How a command ended.
#[derive(Debug)]
pub struct Exit {
    /// Its exit code.
    pub code: i32,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub errors: String,
}

impl<'a> User<'a> {
    /// Starts `trainyard` in a folder. The words of `flags` are split at spaces, and `command` follows them after `--`.
    pub fn start(&self, folder: &Path, flags: &str, command: &[&str]) -> Running<'a> {
        let files = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let mut trainyard = self.lab.trainyard();
        trainyard.env("KUBECONFIG", self.kubeconfig.path()).current_dir(folder).args(flags.split(' '));
        trainyard.args((!command.is_empty()).then_some("--")).args(command);
        let process = trainyard.stdout(files[0].reopen().unwrap()).stderr(files[1].reopen().unwrap()).spawn().unwrap();
        Running { lab: self.lab, process, files }
    }

    /// Runs a command that sends no folder to its end.
    pub fn run(&self, flags: &str) -> Exit {
        self.start(Path::new("/"), flags, &[]).end()
    }
}

impl Running<'_> {
    fn printed(&self) -> [String; 2] {
        self.files.each_ref().map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into())
    }

    /// Waits until its output or its errors have these words.
    pub fn wait_for(&mut self, words: &str) {
        self.lab.wait(&format!("the command to print {words:?}"), || {
            let has_ended = self.process.try_wait().unwrap().is_some();
            let is_there = self.printed().iter().any(|text| text.contains(words));
            assert!(is_there || !has_ended, "the command has ended without {words:?}");
            is_there.then_some(())
        });
    }

    /// Does what Ctrl-C does.
    pub fn interrupt(self) -> Exit {
        output(Command::new("kill").args(["-INT", &self.process.id().to_string()]));
        self.end()
    }

    /// Waits for its end.
    pub fn end(mut self) -> Exit {
        let status = self.lab.wait("the command to end", || self.process.try_wait().unwrap());
        let [output, errors] = self.printed();
        Exit { code: status.code().unwrap(), output, errors }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the command has printed: {}", self.printed().concat());
        }
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Exit {
    /// Returns the output, if the exit code is this one and the errors have these words.
    #[track_caller]
    pub fn expect(&self, code: i32, words: &str) -> &str {
        assert!(self.code == code && self.errors.contains(words), "expected {code} and {words:?}: {self:#?}");
        &self.output
    }

    /// The lines of the output that have this mark, without it.
    pub fn lines_of(&self, mark: &str) -> Vec<&str> {
        self.output.lines().filter_map(|line| line.strip_prefix(&format!("[{mark}] "))).collect()
    }
}
