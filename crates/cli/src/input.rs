//! Reads TrainJobs and runtimes from files, passing over other kinds.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use trainyard_api::runtime::{Runtime, RuntimeKind};
use trainyard_api::trainjob::TrainJob;
use trainyard_api::{API_VERSION, GROUP, yaml};

const MAX_FILE_MIB: u64 = 16;
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Where an object was read.
pub struct Origin {
    file: String,
    kind: String,
    name: String,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} {:?}", self.file, self.kind, self.name)
    }
}

pub struct Loaded<T> {
    pub object: T,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Inputs {
    pub jobs: Vec<Loaded<TrainJob>>,
    pub runtimes: Vec<Loaded<Runtime>>,
}

impl Inputs {
    /// Each path is a file, a directory of files, or `-` for standard input.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut inputs = Self::default();
        for path in paths {
            if path == Path::new("-") {
                inputs.add_file("standard input", io::stdin().lock())?;
                continue;
            }
            for file in files_at(path).with_context(|| format!("cannot list {}", path.display()))? {
                let name = file.display().to_string();
                inputs.add_file(&name, File::open(&file).with_context(|| format!("cannot open {name}"))?)?;
            }
        }
        Ok(inputs)
    }

    fn add_file(&mut self, file: &str, reader: impl Read) -> Result<()> {
        let limit = MAX_FILE_MIB << 20;
        let mut bytes = Vec::new();
        let size = reader.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {file}"))?;
        ensure!(size as u64 <= limit, "{file} is larger than {MAX_FILE_MIB} MiB");
        let documents = yaml::read(bytes.as_slice()).with_context(|| format!("{file} is not YAML or JSON"))?;
        documents.into_iter().try_for_each(|document| self.add_document(file, document))
    }

    fn add_document(&mut self, file: &str, mut document: Value) -> Result<()> {
        let text = |pointer| document.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        let (api_version, kind) = (text("/apiVersion"), text("/kind"));
        let name = [text("/metadata/name"), text("/metadata/generateName")].into_iter().find(|name| !name.is_empty());
        let origin = Origin { file: file.into(), kind: kind.clone(), name: name.unwrap_or_default() };

        if kind.ends_with("List")
            && let Some(Value::Array(items)) = document.get_mut("items").map(Value::take)
        {
            return items.into_iter().try_for_each(|item| self.add_document(file, item));
        }
        let (is_job, is_runtime) = (kind == "TrainJob", kind.parse::<RuntimeKind>().is_ok());
        if !is_job && !is_runtime {
            let in_our_group = api_version.split('/').next() == Some(GROUP);
            ensure!(!in_our_group, "{origin}: kind must be TrainJob, TrainingRuntime or ClusterTrainingRuntime");
            return Ok(());
        }
        ensure!(api_version == API_VERSION, "{origin}: apiVersion must be {API_VERSION}, not {api_version:?}");
        ensure!(!origin.name.is_empty(), "{origin}: metadata.name is missing");
        if is_job {
            self.jobs.push(parse(&document, origin)?);
        } else {
            self.runtimes.push(parse(&document, origin)?);
        }
        Ok(())
    }
}

fn files_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known)));
    files.sort();
    Ok(files)
}

/// Refuses a field that would be dropped, as kubectl does.
fn parse<T: DeserializeOwned>(document: &Value, origin: Origin) -> Result<Loaded<T>> {
    let mut unknown = Vec::new();
    let mut note = |path: serde_ignored::Path| unknown.push(field_path(&path));
    let parsed = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(document, &mut note));
    let object = parsed.with_context(|| origin.to_string())?;
    // The TrainJob type implies these two, and so does not read them.
    unknown.retain(|field| field != "apiVersion" && field != "kind");
    if !unknown.is_empty() {
        bail!("{origin}: unknown field {}", unknown.join(", "));
    }
    Ok(Loaded { object, origin })
}

fn field_path(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", field_path(parent)),
        Path::Map { parent: Path::Root, key } => key.clone(),
        Path::Map { parent, key } => format!("{}.{key}", field_path(parent)),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => field_path(parent),
    }
}
