//! Chooses the files of a folder that are sent with a job, and packs them.

mod exclusions;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};

use self::exclusions::{Patterns, is_private};
use crate::layout::{size, table};
use crate::terminal;

/// The folder is stored in etcd, which all of the cluster shares.
const MAX_BYTES: u64 = 32 << 20;
const MAX_FILES: usize = 20_000;
const MAX_NAMED: usize = 5;
/// A requirements file that is outside the folder has this name in it.
const OUTSIDE_REQUIREMENTS: &str = ".trainyard-requirements.txt";
const LEAVE_OUT: &str = "add files to .gitignore, and bring data with --mount; or send another folder with --dir";

pub struct Folder {
    root: PathBuf,
    /// Each entry by its path within the folder, so that a directory comes before its files.
    entries: BTreeMap<PathBuf, Entry>,
}

struct Entry {
    source: PathBuf,
    metadata: Metadata,
}

impl Entry {
    fn bytes(&self) -> u64 {
        if self.metadata.is_file() { self.metadata.len() } else { 0 }
    }
}

impl Folder {
    /// Lists the folder. No file is read yet, so a refusal comes at once.
    pub fn open(path: &Path) -> Result<Self> {
        let root = path.canonicalize().with_context(|| format!("cannot open the folder {}", path.display()))?;
        ensure!(root.is_dir(), "{} is not a folder", path.display());
        let (mut folder, mut withheld) = (Self { root: root.clone(), entries: BTreeMap::new() }, BTreeSet::new());
        folder.walk(&root, &mut Patterns::above(&root)?, &mut withheld)?;
        if !withheld.is_empty() {
            let names = terminal::listed(withheld.iter().map(|path| path.display().to_string()), MAX_NAMED);
            terminal::note(&format!("credentials and virtual environments are never sent: {names}"));
        }
        let has_files = || fs::read_dir(&root).into_iter().flatten().flatten().any(|it| it.file_name() != ".git");
        ensure!(
            !folder.entries.is_empty() || !has_files(),
            "all files in {} are left out, as by a .gitignore above it; change that, or give --no-folder",
            root.display()
        );
        folder.check_size()?;
        Ok(folder)
    }

    /// No link is followed. Sockets, pipes and devices are left out.
    fn walk(&mut self, directory: &Path, patterns: &mut Patterns, withheld: &mut BTreeSet<PathBuf>) -> Result<()> {
        patterns.enter(directory)?;
        for entry in fs::read_dir(directory).with_context(|| format!("cannot list {}", directory.display()))? {
            let source = entry?.path();
            let path = self.relative(&source);
            let metadata = fs::symlink_metadata(&source).with_context(|| format!("cannot read {}", path.display()))?;
            let is_directory = metadata.is_dir();
            if patterns.ignore(&source, is_directory) || !(is_directory || metadata.is_file() || metadata.is_symlink())
            {
                continue;
            }
            if is_private(&source, is_directory) {
                withheld.insert(path);
                continue;
            }
            if metadata.is_symlink() && source.canonicalize().is_ok_and(|target| !target.starts_with(&self.root)) {
                terminal::note(&format!("{} points outside the folder, so only the link is sent", path.display()));
            }
            self.entries.insert(path, Entry { source: source.clone(), metadata });
            if self.entries.len() > MAX_FILES {
                bail!(
                    "the folder has more than {MAX_FILES} files; {LEAVE_OUT}. Of those, the most are in:\n{}",
                    self.fullest()
                );
            }
            if is_directory && source.join(".git").exists() {
                self.walk(&source, &mut Patterns::above(&source)?, withheld)?;
            } else if is_directory {
                self.walk(&source, patterns, withheld)?;
            }
        }
        patterns.leave();
        Ok(())
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_owned()
    }

    /// Makes sure that this file is sent, and returns its path within the folder.
    pub fn include_requirements(&mut self, file: &Path) -> Result<String> {
        let source = file.canonicalize().or_else(|_| self.root.join(file).canonicalize());
        let source = source.with_context(|| format!("cannot open {}", file.display()))?;
        let metadata = fs::metadata(&source)?;
        ensure!(metadata.is_file(), "{} is not a file", file.display());
        let inside = source.strip_prefix(&self.root).ok().and_then(Path::to_str);
        let path = inside.unwrap_or(OUTSIDE_REQUIREMENTS).to_owned();
        self.entries.insert(path.clone().into(), Entry { source, metadata });
        self.check_size()?;
        Ok(path)
    }

    /// True if this path within the folder is a file here, and is not sent.
    pub fn leaves_out(&self, path: &Path) -> bool {
        let source = self.root.join(path).canonicalize().ok().filter(|it| path.is_relative() && it.is_file());
        source.is_some_and(|source| !self.entries.contains_key(&self.relative(&source)))
    }

    pub fn name(&self) -> &OsStr {
        self.root.file_name().unwrap_or_default()
    }

    /// The files and links, with their sizes.
    pub fn files(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.entries.iter().filter(|(_, entry)| !entry.metadata.is_dir()).map(|(path, entry)| (&**path, entry.bytes()))
    }

    pub fn bytes(&self) -> u64 {
        self.entries.values().map(Entry::bytes).fold(0, u64::saturating_add)
    }

    fn check_size(&self) -> Result<()> {
        if self.bytes() <= MAX_BYTES {
            return Ok(());
        }
        let largest = leaders(self.files(), size);
        bail!(
            "the folder has {}, and the limit is {}; {LEAVE_OUT}. Its largest files are:\n{largest}",
            size(self.bytes()),
            size(MAX_BYTES)
        )
    }

    fn fullest(&self) -> String {
        let mut counts = BTreeMap::new();
        for path in self.entries.keys().filter_map(|path| path.parent()) {
            *counts.entry(Path::new(path.iter().next().unwrap_or(".".as_ref()))).or_default() += 1;
        }
        leaders(counts.into_iter(), |count| count.to_string())
    }

    /// Returns a `.tar.gz` archive.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let mut archive = Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        for (path, entry) in &self.entries {
            self.append(&mut archive, path, entry).with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(archive.into_inner()?.finish()?)
    }

    fn append(&self, archive: &mut Builder<GzEncoder<Vec<u8>>>, path: &Path, entry: &Entry) -> Result<()> {
        let Entry { source, metadata } = entry;
        let (mut header, mut content) = (Header::new_gnu(), Vec::new());
        // The job owns its copy, and may write to all of it.
        header.set_mode(metadata.mode() & 0o777 | if metadata.is_dir() { 0o700 } else { 0o600 });
        header.set_mtime(metadata.mtime().try_into().unwrap_or(0));
        header.set_uid(0);
        header.set_gid(0);
        header.set_size(0);
        if metadata.is_symlink() {
            header.set_entry_type(EntryType::Symlink);
            return Ok(archive.append_link(&mut header, path, self.link_target(path, source)?)?);
        }
        if metadata.is_dir() {
            header.set_entry_type(EntryType::Directory);
        } else {
            // A file that is being written has another size by now.
            File::open(source)?.take(metadata.len()).read_to_end(&mut content)?;
            header.set_size(content.len().try_into()?);
        }
        Ok(archive.append_data(&mut header, path, &*content)?)
    }

    /// The folder has another path in the pod, so a link that gets into it by way of its path here is made relative.
    fn link_target(&self, path: &Path, source: &Path) -> Result<PathBuf> {
        let written = fs::read_link(source)?;
        let depth = path.iter().count() - 1;
        let leaves = written.is_absolute() || written.iter().filter(|part| *part == "..").count() > depth;
        let inside = source.canonicalize().ok().filter(|target| leaves && target.starts_with(&self.root));
        Ok(inside
            .map_or(written, |target| Path::new(&format!("./{}", "../".repeat(depth))).join(self.relative(&target))))
    }
}

/// A table of the paths with the highest amounts.
fn leaders<'a>(amounts: impl Iterator<Item = (&'a Path, u64)>, show: fn(u64) -> String) -> String {
    let mut amounts: Vec<_> = amounts.collect();
    amounts.sort_by_key(|(_, amount)| Reverse(*amount));
    let row = |(path, amount): &(&Path, u64)| vec![format!(" {}", show(*amount)), path.display().to_string()];
    table(&amounts.iter().take(MAX_NAMED).map(row).collect::<Vec<_>>()).join("\n")
}
