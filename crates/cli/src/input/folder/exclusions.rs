//! The files that are not sent: those that git ignores, and those that are never meant for a cluster.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::terminal;

/// These hold credentials, and so does any `.env.<name>` that is not one of [`TEMPLATES`].
const CREDENTIALS: [&str; 6] = [".env", ".envrc", ".ssh", ".kube", ".aws", ".netrc"];
const TEMPLATES: [&str; 3] = [".env.example", ".env.sample", ".env.template"];
/// A virtual environment has one of these, whatever its name.
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// After `python -m venv .`, these are beside the code.
const ENVIRONMENT_PARTS: [&str; 6] = ["bin", "include", "lib", "lib64", "share", "pyvenv.cfg"];

/// True for credentials and virtual environments.
pub(super) fn is_private(path: &Path, is_directory: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    CREDENTIALS.contains(&&*name)
        || (name.starts_with(".env.") && !TEMPLATES.contains(&&*name))
        || (ENVIRONMENT_PARTS.contains(&&*name) && path.with_file_name("pyvenv.cfg").exists())
        || (is_directory && ENVIRONMENT_MARKS.iter().any(|mark| path.join(mark).exists()))
}

/// The patterns that hold in one directory, from the weakest file of them to the strongest.
#[derive(Default)]
pub(super) struct Patterns(Vec<Gitignore>);

impl Patterns {
    /// Those that a folder inherits. As for git, it does so only within a repository.
    pub fn above(folder: &Path) -> Result<Self> {
        let Some(repository) = folder.ancestors().find(|it| it.join(".git").exists()) else {
            return Ok(Self::default());
        };
        let mut patterns =
            Self(vec![Gitignore::global().0, read(repository, &git_directory(repository).join("info/exclude"))?]);
        let parents: Vec<_> = folder.ancestors().skip(1).take_while(|it| it.starts_with(repository)).collect();
        parents.into_iter().rev().try_for_each(|parent| patterns.enter(parent))?;
        Ok(patterns)
    }

    pub fn enter(&mut self, directory: &Path) -> Result<()> {
        self.0.push(read(directory, &directory.join(".gitignore"))?);
        Ok(())
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    pub fn ignore(&self, path: &Path, is_directory: bool) -> bool {
        let mut matches = self.0.iter().rev().map(|file| file.matched(path, is_directory));
        path.ends_with(".git") || matches.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

/// In a worktree or a submodule, `.git` is a file that names the directory.
fn git_directory(repository: &Path) -> PathBuf {
    let follow = |from: &Path, file: &str| {
        let text = fs::read_to_string(from.join(file)).ok()?;
        Some(from.join(text.trim().trim_start_matches("gitdir: ")))
    };
    let own = follow(repository, ".git").unwrap_or_else(|| repository.join(".git"));
    follow(&own, "commondir").unwrap_or(own)
}

/// The library's own reader stops without a word at the first line that is not UTF-8.
fn read(directory: &Path, path: &Path) -> Result<Gitignore> {
    if !path.is_file() {
        return Ok(Gitignore::empty());
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut builder = GitignoreBuilder::new(directory);
    for line in encoding_rs::UTF_8.decode(&bytes).0.lines().filter(|line| !line.starts_with('#')) {
        let is_text = !line.contains([char::REPLACEMENT_CHARACTER, '\0']);
        ensure!(is_text, "{} is not UTF-8, so the files that it names could be sent; save it as UTF-8", path.display());
        // Braces are plain characters to git.
        if let Err(error) = builder.add_line(None, &line.replace('{', "[{]").replace('}', "[}]")) {
            terminal::warning(&format!("{}: {error}", path.display()));
        }
    }
    Ok(builder.build()?)
}
