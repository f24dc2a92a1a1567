//! Reads files, and takes them apart into objects as kubectl does.

use std::cell::OnceCell;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::Value;
use trainyard_api::yaml;

use super::aliases;

const MAX_FILE_MIB: usize = 16;
/// The argument that stands for standard input.
const STDIN: &str = "-";
const STDIN_NAME: &str = "standard input";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(Args)]
pub struct Files {
    /// Files or directories that hold TrainJobs, runtimes and their namespaces; - for standard input
    #[arg(short = 'f', long = "filename", value_name = "FILE", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Read the directories within directories too
    #[arg(short = 'R', long)]
    recursive: bool,
}

impl Files {
    /// Whether the command line names this file itself, and not only its directory.
    pub fn names(&self, source: &Source) -> bool {
        self.paths.iter().any(|path| *path == Path::new(&source.name) || path == STDIN && source.name == STDIN_NAME)
    }

    pub fn read(&self) -> Result<Vec<Rc<Source>>> {
        let mut sources = Vec::new();
        for path in &self.paths {
            if path != STDIN && path.is_dir() {
                for file in self.files_in(path).with_context(|| format!("cannot list {}", path.display()))? {
                    sources.push(Source::open(&file)?);
                }
            } else {
                sources.push(Source::of_argument(path)?);
            }
        }
        Ok(sources)
    }

    fn files_in(&self, directory: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type()?.is_dir() {
                if self.recursive {
                    files.extend(self.files_in(&path)?);
                }
            } else if path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known)) {
                files.push(path);
            }
        }
        files.sort();
        Ok(files)
    }
}

/// One file.
pub struct Source {
    pub name: String,
    pub text: String,
    is_too_large: bool,
    is_misencoded: bool,
    /// The offset at which each line begins.
    line_starts: OnceCell<Vec<usize>>,
}

/// Why no objects can be read from a file.
pub struct Unreadable {
    pub message: String,
    pub fix: &'static str,
    /// The line and the column, from 1.
    pub position: Option<(usize, usize)>,
}

impl Source {
    /// The file that an argument of `-f` names, or standard input.
    pub fn of_argument(path: &Path) -> Result<Rc<Self>> {
        if path == STDIN { Self::read(STDIN_NAME, io::stdin().lock()) } else { Self::open(path) }
    }

    pub fn open(path: &Path) -> Result<Rc<Self>> {
        let name = path.display().to_string();
        Self::read(&name, File::open(path).with_context(|| format!("cannot open {name}"))?)
    }

    pub fn read(name: &str, reader: impl Read) -> Result<Rc<Self>> {
        let (limit, mut bytes) = (MAX_FILE_MIB << 20, Vec::new());
        reader.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        let (text, _, is_misencoded) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Rc::new(Self {
            name: name.into(),
            text: text.into(),
            is_too_large: bytes.len() > limit,
            is_misencoded,
            line_starts: OnceCell::new(),
        }))
    }

    /// The line of this number, from 1, without its end.
    pub fn line(&self, number: usize) -> Option<&str> {
        let starts = || [0].into_iter().chain(self.text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let starts = self.line_starts.get_or_init(starts);
        let (start, end) = (*starts.get(number.checked_sub(1)?)?, starts.get(number).copied());
        Some(self.text[start..end.unwrap_or(self.text.len())].trim_end_matches(['\r', '\n']))
    }

    /// The line and the column, from 1, of a byte.
    pub fn position_of(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        (before.split('\n').count(), before.chars().rev().take_while(|c| *c != '\n').count() + 1)
    }

    /// Whether it holds nothing but comments and the marks between documents.
    pub fn is_blank(&self) -> bool {
        let is_blank = |line: &str| ["", "---", "...", "null"].contains(&line.split('#').next().unwrap_or("").trim());
        !self.is_too_large && self.text.lines().all(is_blank)
    }

    pub fn documents(self: &Rc<Self>) -> Result<Vec<Document>, Unreadable> {
        if self.is_too_large {
            let message = format!("is larger than {MAX_FILE_MIB} MiB");
            return Err(Unreadable { message, fix: "split it into several files", position: None });
        }
        if self.is_misencoded {
            let position = self.text.find(char::REPLACEMENT_CHARACTER).map(|offset| self.position_of(offset));
            return Err(Unreadable { message: "is not UTF-8".into(), fix: "save it as UTF-8", position });
        }
        if let Some(position) = aliases::first_past(&self.text, MAX_FILE_MIB << 20) {
            let message = format!("has aliases that stand for more than {MAX_FILE_MIB} MiB");
            return Err(Unreadable {
                message,
                fix: "use fewer, or split it into several files",
                position: Some(position),
            });
        }
        let values = yaml::read(self.text.as_bytes()).map_err(|error| {
            let number = |number| usize::try_from(number).unwrap_or(1);
            let position = error.location().map(|at| (number(at.line()), number(at.column())));
            let message = format!("is not YAML or JSON: {}", yaml::explain(&error));
            Unreadable { message, fix: "correct the syntax", position }
        })?;
        let mut documents = Vec::new();
        for (index, value) in values.into_iter().enumerate() {
            self.unpack(value, format!("[{index}]"), &mut documents);
        }
        Ok(documents)
    }

    fn unpack(self: &Rc<Self>, mut value: Value, place: String, documents: &mut Vec<Document>) {
        let text = |pointer| value.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        let name = [text("/metadata/name"), text("/metadata/generateName")].into_iter().find(|name| !name.is_empty());
        let (api_version, kind) = (text("/apiVersion"), text("/kind"));
        if kind.ends_with("List")
            && let Some(Value::Array(items)) = value.get_mut("items").map(Value::take)
        {
            for (index, item) in items.into_iter().enumerate() {
                self.unpack(item, format!("{place}.items[{index}]"), documents);
            }
            return;
        }
        let origin = Origin { source: Rc::clone(self), place, kind, name: name.unwrap_or_default() };
        documents.push(Document { value, api_version, origin });
    }
}

/// One object, of any kind.
pub struct Document {
    pub value: Value,
    pub api_version: String,
    pub origin: Origin,
}

/// Where an object was read.
#[derive(Clone)]
pub struct Origin {
    pub source: Rc<Source>,
    /// The object's path from the file's list of documents, such as `[0].items[2]`.
    pub place: String,
    pub kind: String,
    pub name: String,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} {:?}", self.source.name, self.kind, self.name)
    }
}

impl Unreadable {
    pub fn into_error(self, source: &Source) -> anyhow::Error {
        anyhow::anyhow!("{} {}; {}", source.name, self.message, self.fix)
    }
}
