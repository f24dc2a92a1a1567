//! The options that shape the TrainJob.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use trainyard_api::quantity::Amount;
use trainyard_api::settings::{FOLDER, PREFIX, Settings};
use trainyard_api::syntax::{self, BadValue};

pub(super) const DEFAULT_RUNTIME: &str = "torch-distributed";

/// A name and its value.
pub(super) type Pair = (String, String);

#[derive(Args)]
pub(super) struct JobFlags {
    /// Start from the TrainJob in this file; the other options change it
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The job's name; by default the folder's, and five random characters
    #[arg(long, value_parser = checked(syntax::host_label))]
    pub name: Option<String>,
    /// A runtime of the namespace, or else of the cluster [default: torch-distributed]
    #[arg(long, value_name = "NAME", value_parser = checked(syntax::object_name))]
    pub runtime: Option<String>,
    /// The image; by default the runtime's
    #[arg(long, value_parser = checked(syntax::image))]
    pub image: Option<String>,
    /// The number of training pods
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(1..))]
    pub nodes: Option<i32>,
    /// The GPUs of each node: a number of nvidia.com/gpu, or as in amd.com/gpu=8
    #[arg(long, value_name = "N", value_parser = gpus)]
    pub gpus: Option<Pair>,
    /// The CPUs of each node, such as 8 or 500m
    #[arg(long, value_name = "N", value_parser = cpus)]
    pub cpus: Option<String>,
    /// The memory of each node, such as 64Gi
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<String>,
    /// A variable for the ranks; with NAME alone, it has the value that it has here
    #[arg(short, long, value_name = "NAME[=VALUE]", value_parser = variable)]
    pub env: Vec<Pair>,
    /// Mount a PersistentVolumeClaim
    #[arg(long = "mount", value_name = "CLAIM:PATH", value_parser = mount)]
    pub mounts: Vec<Pair>,
    /// The Kueue queue to wait in
    #[arg(long, value_name = "NAME", value_parser = checked(syntax::label_value))]
    pub queue: Option<String>,
    /// One of Trainyard's settings, such as max-restarts=0
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<Pair>,
    /// The command and its arguments, which no shell reads
    #[arg(last = true, required_unless_present = "file")]
    pub command: Vec<String>,
}

impl JobFlags {
    /// False if a file names the runtime, and with it its kind.
    pub fn chooses_runtime(&self) -> bool {
        self.runtime.is_some() || self.file.is_none()
    }
}

fn checked(check: fn(&str) -> Result<(), BadValue>) -> impl Fn(&str) -> Result<String, BadValue> + Clone {
    move |text| check(text).map(|()| text.into())
}

fn gpus(text: &str) -> Result<Pair> {
    let (resource, count) = text.split_once('=').unwrap_or(("nvidia.com/gpu", text));
    syntax::domain_and_path(resource)?;
    Ok((resource.into(), count.parse::<u16>().context("write a whole number")?.to_string()))
}

fn cpus(text: &str) -> Result<String> {
    let is_count = text.trim_end_matches('m').parse::<f64>().is_ok() && is_positive(text);
    is_count.then(|| text.into()).context("write a number such as 8, 0.5 or 500m")
}

/// Kubernetes would take `64` for bytes, and `512m` for half a byte.
fn memory(text: &str) -> Result<String> {
    let has_unit = text.trim_end_matches('i').ends_with(['M', 'G', 'T']);
    (has_unit && is_positive(text)).then(|| text.into()).context("write a size with its unit, such as 512Mi or 64Gi")
}

fn is_positive(quantity: &str) -> bool {
    quantity.parse().is_ok_and(|amount: Amount| amount > Amount::default())
}

fn variable(text: &str) -> Result<Pair> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.to_owned())));
    syntax::variable_name(name)?;
    let value = value.or_else(|| env::var(name).ok());
    Ok((name.into(), value.ok_or_else(|| anyhow!("it is not set here; write {name}=VALUE"))?))
}

fn mount(text: &str) -> Result<Pair> {
    let (claim, path) = text.split_once(':').context("write the claim and the path, as in data:/data")?;
    syntax::object_name(claim)?;
    syntax::absolute_path(path)?;
    syntax::mount_path(path)?;
    Ok((claim.into(), path.into()))
}

fn setting(text: &str) -> Result<Pair> {
    let (name, value) = text.split_once('=').context("write the setting and its value, as in max-restarts=0")?;
    let name = name.strip_prefix(PREFIX).unwrap_or(name);
    ensure!(name != FOLDER, "this command sets it; choose the folder with --dir");
    Settings::default().set(name, value)?;
    Ok((format!("{PREFIX}{name}"), value.into()))
}
