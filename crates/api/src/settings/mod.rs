//! Trainyard's own settings. They are annotations, because Kueue erases the spec fields that it does not know.

mod empty_dirs;

use std::str::FromStr;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::Deserialize;
use strum::VariantNames;

pub use self::empty_dirs::EmptyDir;
use crate::JsonObject;
use crate::folder::MAX_PARTS;
use crate::quantity::Amount;
use crate::spelling::suggestion;
use crate::syntax::{self, BadValue};
use crate::yaml::as_text;

/// The prefix of a setting's annotation.
pub const PREFIX: &str = "trainyard.dev/";
/// The settings that may be edited on a running job. The others shape the JobSet, and so are fixed when a job is created.
pub const EDITABLE_NAMES: [&str; 5] =
    [STARTUP_TIMEOUT, PROGRESS_TIMEOUT, ON_STALL, MAX_STALL_RESTARTS, TTL_AFTER_FINISHED];
/// Every setting.
pub const ALL_NAMES: [&str; 16] = [
    EMPTY_DIRS,
    SHARED_MEMORY,
    WRITABLE_HOME,
    MAX_RESTARTS,
    PROBE,
    GRACE_PERIOD,
    MIN_NODES,
    FOLDER,
    REQUIREMENTS,
    PROCESSES_PER_NODE,
    RESOLVE_HOSTNAMES,
    STARTUP_TIMEOUT,
    PROGRESS_TIMEOUT,
    ON_STALL,
    MAX_STALL_RESTARTS,
    TTL_AFTER_FINISHED,
];
/// The name of [`Settings::empty_dirs`].
pub const EMPTY_DIRS: &str = "empty-dirs";
/// The name of [`Settings::shared_memory`].
pub const SHARED_MEMORY: &str = "shared-memory";
/// The name of [`Settings::writable_home`].
pub const WRITABLE_HOME: &str = "writable-home";
/// The name of [`Settings::max_restarts`].
pub const MAX_RESTARTS: &str = "max-restarts";
/// The name of [`Settings::probe`].
pub const PROBE: &str = "probe";
/// The name of [`Settings::grace_seconds`].
pub const GRACE_PERIOD: &str = "grace-period";
/// The name of [`Settings::min_nodes`].
pub const MIN_NODES: &str = "min-nodes";
/// The name of [`Settings::folder`].
pub const FOLDER: &str = "folder";
/// The name of [`Settings::requirements`].
pub const REQUIREMENTS: &str = "requirements";
/// The name of [`Settings::processes_per_node`].
pub const PROCESSES_PER_NODE: &str = "processes-per-node";
/// The name of [`Settings::resolve_hostnames`].
pub const RESOLVE_HOSTNAMES: &str = "resolve-hostnames";
/// The name of [`Settings::startup_timeout`].
pub const STARTUP_TIMEOUT: &str = "startup-timeout";
/// The name of [`Settings::progress_timeout`].
pub const PROGRESS_TIMEOUT: &str = "progress-timeout";
/// The name of [`Settings::on_stall`].
pub const ON_STALL: &str = "on-stall";
/// The name of [`Settings::max_stall_restarts`].
pub const MAX_STALL_RESTARTS: &str = "max-stall-restarts";
/// The name of [`Settings::ttl_after_finished`].
pub const TTL_AFTER_FINISHED: &str = "ttl-after-finished";

/// The default of [`Settings::max_stall_restarts`].
pub const DEFAULT_MAX_STALL_RESTARTS: u16 = 3;

/// The value that leaves a setting to the operator's judgement.
const AUTO: &str = "auto";
const LONGEST_GRACE_PERIOD: SignedDuration = SignedDuration::from_hours(24);

/// A value for every setting. It does not record whether a default was written or left out, so no decision can
/// depend on that.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "JsonObject")]
#[non_exhaustive]
pub struct Settings {
    /// Scratch volumes for the training container.
    pub empty_dirs: Vec<EmptyDir>,
    /// What backs `/dev/shm`.
    pub shared_memory: SharedMemory,
    /// Whether containers get a home directory from Trainyard.
    pub writable_home: WritableHome,
    /// Exactly how often the job is restarted for its own failures. `None` is `auto`: as often as the runtime allows,
    /// unless the same bug ends two attempts in a row.
    pub max_restarts: Option<u16>,
    /// Whether the training containers get the probe that names a hanging rank.
    pub probe: Probe,
    /// The time between SIGTERM and SIGKILL. `None` is `auto`: the pod's own.
    pub grace_seconds: Option<i64>,
    /// The fewest nodes that the job trains on. `None` is `auto`: all of them, so that the job is not elastic.
    pub min_nodes: Option<i32>,
    /// The Secrets that hold the job's [folder](crate::folder), in their order.
    pub folder: Vec<String>,
    /// The file from which pip installs packages before the command starts.
    pub requirements: Option<String>,
    /// How many processes torchrun starts, unless the TrainJob has a `numProcPerNode`.
    pub processes_per_node: Processes,
    /// Whether the pods find each other by their host names alone, with no subdomain.
    pub resolve_hostnames: ResolveHostnames,
    /// How long one cause may keep a pod from starting before the job is `Stalled`. `None` is `auto`: five minutes
    /// for a fault, and no limit on a normal wait.
    pub startup_timeout: Option<Timeout>,
    /// How long running pods may show no progress. `None` is `auto`: thirty minutes, after which a quiet log alone is
    /// diagnosed but is no stall.
    pub progress_timeout: Option<Timeout>,
    /// What becomes of a job that is `Stalled`. `None` is `auto`: as `report`, but a quiet log alone is no stall.
    pub on_stall: Option<OnStall>,
    /// How often `on-stall: restart` restarts a job before it fails it.
    pub max_stall_restarts: u16,
    /// How long a finished job is kept.
    pub ttl_after_finished: Timeout,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            empty_dirs: Vec::new(),
            shared_memory: SharedMemory::Auto,
            writable_home: WritableHome::Auto,
            max_restarts: None,
            probe: Probe::Auto,
            grace_seconds: None,
            min_nodes: None,
            folder: Vec::new(),
            requirements: None,
            processes_per_node: Processes::Auto,
            resolve_hostnames: ResolveHostnames::Never,
            startup_timeout: None,
            progress_timeout: None,
            on_stall: None,
            max_stall_restarts: DEFAULT_MAX_STALL_RESTARTS,
            ttl_after_finished: Timeout::Never,
        }
    }
}

/// A value of `shared-memory`.
#[derive(Clone, Debug, PartialEq)]
pub enum SharedMemory {
    /// `/dev/shm` may use all of the memory limit, or the Configuration's `sharedMemoryLimit` if there is none.
    Auto,
    /// `/dev/shm` has this size.
    Size(String),
    /// `/dev/shm` stays the container runtime's, which has 64 MB.
    Never,
}

/// A value of `writable-home`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum WritableHome {
    /// A container gets one if it probably cannot write to its image's home.
    Auto,
    /// Every job gets one.
    Always,
    /// No job gets one.
    Never,
}

/// A value of `probe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Probe {
    /// A container gets it, and its command starts it if that can be done safely.
    Auto,
    /// No container gets it, and no command is changed.
    Never,
}

/// A value of `processes-per-node`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processes {
    /// A node has one for each device, or else for each CPU.
    Auto,
    /// A node has one for each CPU that it asks for, even if it has devices.
    Cpu,
    /// A node has one for each GPU that torchrun finds.
    Gpu,
    /// A node has this many.
    Count(i32),
}

impl FromStr for Processes {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        match (text, text.parse()) {
            (AUTO, _) => Ok(Self::Auto),
            ("cpu", _) => Ok(Self::Cpu),
            ("gpu", _) => Ok(Self::Gpu),
            (_, Ok(count @ 1..=100_000)) => Ok(Self::Count(count)),
            _ => Err(BadValue::new(
                format!("{text:?} is not a number of processes"),
                "write auto, cpu, gpu or a whole number from 1 to 100000",
            )),
        }
    }
}

/// A value of `resolve-hostnames`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum ResolveHostnames {
    /// The pods search their subdomain for a name.
    Always,
    /// A pod's name resolves only with its subdomain.
    Never,
}

/// A value of `on-stall`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum OnStall {
    /// The job is only reported as `Stalled`, and keeps running.
    Report,
    /// All of the job's ranks are restarted together.
    Restart,
    /// The job fails, and its pods are stopped.
    Fail,
}

/// The value of a timeout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timeout {
    /// The timeout is this many whole seconds.
    After(SignedDuration),
    /// There is no timeout.
    Never,
}

/// An object's settings as they are written: names without the prefix, and values.
pub fn written(metadata: &ObjectMeta) -> impl Iterator<Item = (&str, &str)> {
    metadata.annotations.iter().flatten().filter_map(|(key, value)| Some((key.strip_prefix(PREFIX)?, value.as_str())))
}

impl Settings {
    /// Sets one setting by its name, without the prefix. A bad value leaves the setting as it was.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), BadValue> {
        match name {
            EMPTY_DIRS => self.empty_dirs = empty_dirs::read(text)?,
            SHARED_MEMORY => self.shared_memory = shared_memory(text.trim())?,
            WRITABLE_HOME => self.writable_home = choice(text)?,
            MAX_RESTARTS => self.max_restarts = count_or_auto(text.trim())?,
            PROBE => self.probe = choice(text)?,
            GRACE_PERIOD => self.grace_seconds = grace_seconds(text.trim())?,
            MIN_NODES => self.min_nodes = min_nodes(text.trim())?,
            FOLDER => self.folder = folder(text)?,
            REQUIREMENTS => self.requirements = Some(text.trim().to_owned()).filter(|path| !path.is_empty()),
            PROCESSES_PER_NODE => self.processes_per_node = text.trim().parse()?,
            RESOLVE_HOSTNAMES => self.resolve_hostnames = choice(text)?,
            STARTUP_TIMEOUT => self.startup_timeout = timeout_or_auto(text.trim())?,
            PROGRESS_TIMEOUT => self.progress_timeout = timeout_or_auto(text.trim())?,
            ON_STALL => self.on_stall = on_stall(text)?,
            MAX_STALL_RESTARTS => self.max_stall_restarts = count(text.trim())?,
            TTL_AFTER_FINISHED => self.ttl_after_finished = time_to_live(text.trim())?,
            _ => return Err(BadValue::new(format!("there is no setting {name:?}"), suggestion(name, &ALL_NAMES))),
        }
        Ok(())
    }

    /// The fixed settings whose values differ in `other`.
    pub fn immutable_differences(&self, other: &Self) -> Vec<&'static str> {
        let differences = [
            (EMPTY_DIRS, self.empty_dirs != other.empty_dirs),
            (SHARED_MEMORY, self.shared_memory != other.shared_memory),
            (WRITABLE_HOME, self.writable_home != other.writable_home),
            (MAX_RESTARTS, self.max_restarts != other.max_restarts),
            (PROBE, self.probe != other.probe),
            (GRACE_PERIOD, self.grace_seconds != other.grace_seconds),
            (MIN_NODES, self.min_nodes != other.min_nodes),
            (FOLDER, self.folder != other.folder),
            (REQUIREMENTS, self.requirements != other.requirements),
            (PROCESSES_PER_NODE, self.processes_per_node != other.processes_per_node),
            (RESOLVE_HOSTNAMES, self.resolve_hostnames != other.resolve_hostnames),
        ];
        differences.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name).collect()
    }
}

impl TryFrom<JsonObject> for Settings {
    type Error = String;

    fn try_from(written: JsonObject) -> Result<Self, String> {
        let mut settings = Self::default();
        for (name, value) in &written {
            settings.set(name, &as_text(value)).map_err(|error| format!("{name}: {error}"))?;
        }
        if settings.min_nodes.is_some() {
            return Err(format!("{MIN_NODES}: not every job can be elastic; set it on a job or a runtime"));
        }
        if !settings.folder.is_empty() {
            return Err(format!("{FOLDER}: a folder belongs to one job; set it there"));
        }
        Ok(settings)
    }
}

/// Checks a volume's size. Zero is refused, because Kubernetes reads it as no limit.
pub(crate) fn size(text: &str) -> Result<(), BadValue> {
    let message = match text.parse::<Amount>() {
        Ok(amount) if amount > Amount::default() && !text.ends_with('m') => return Ok(()),
        Ok(_) if text.ends_with('m') => format!("{text} means thousandths of a byte"),
        Ok(_) => format!("{text} is no size"),
        Err(error) => format!("{text:?} {error}"),
    };
    Err(BadValue::new(message, "write a size such as 512Mi or 8Gi"))
}

fn choice<T: FromStr + VariantNames>(text: &str) -> Result<T, BadValue> {
    text.trim().parse().map_err(|_| syntax::unknown_choice(text, T::VARIANTS))
}

fn on_stall(text: &str) -> Result<Option<OnStall>, BadValue> {
    if text.trim() == AUTO {
        return Ok(None);
    }
    text.trim().parse().map(Some).map_err(|_| syntax::unknown_choice(text, &[&[AUTO], OnStall::VARIANTS].concat()))
}

fn count(text: &str) -> Result<u16, BadValue> {
    text.parse().map_err(|_| BadValue::new(format!("{text:?} is not a count"), "write a whole number from 0 to 65535"))
}

fn count_or_auto(text: &str) -> Result<Option<u16>, BadValue> {
    if text == AUTO {
        return Ok(None);
    }
    count(text).map(Some).map_err(|error| BadValue::new(error.message, format!("{}, or {AUTO}", error.fix)))
}

fn min_nodes(text: &str) -> Result<Option<i32>, BadValue> {
    match text.parse() {
        Ok(count @ 1..) => Ok(Some(count)),
        _ if text == AUTO => Ok(None),
        _ => {
            Err(BadValue::new(format!("{text:?} is not a number of nodes"), "write a whole number from 1 on, or auto"))
        }
    }
}

fn folder(text: &str) -> Result<Vec<String>, BadValue> {
    let names: Vec<_> = text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    if names.len() > MAX_PARTS {
        return Err(BadValue::new(format!("{} Secrets are too many", names.len()), format!("use at most {MAX_PARTS}")));
    }
    names.into_iter().map(|name| syntax::object_name(name).map(|()| name.into())).collect()
}

fn grace_seconds(text: &str) -> Result<Option<i64>, BadValue> {
    const FIX: &str = "write a duration with its unit, such as 90s or 5m; or auto";
    match timeout_or_auto(text).map_err(|error| BadValue::new(error.message, FIX))? {
        Some(Timeout::After(duration)) if duration <= LONGEST_GRACE_PERIOD => Ok(Some(duration.as_secs())),
        Some(_) => Err(BadValue::new(format!("{text:?} is more than a day"), FIX)),
        None => Ok(None),
    }
}

fn shared_memory(text: &str) -> Result<SharedMemory, BadValue> {
    match text {
        AUTO => Ok(SharedMemory::Auto),
        "never" => Ok(SharedMemory::Never),
        _ if text.starts_with(char::is_alphabetic) => {
            Err(syntax::unknown_choice(text, &[AUTO, "never", "a size such as 8Gi"]))
        }
        _ => size(text).map(|()| SharedMemory::Size(text.into())),
    }
}

fn time_to_live(text: &str) -> Result<Timeout, BadValue> {
    // Unlike a timeout, this may be zero.
    if text.parse().is_ok_and(Span::is_zero) { Ok(Timeout::After(SignedDuration::ZERO)) } else { timeout(text) }
}

fn timeout_or_auto(text: &str) -> Result<Option<Timeout>, BadValue> {
    if text == AUTO {
        return Ok(None);
    }
    timeout(text).map(Some).map_err(|error| BadValue::new(error.message, format!("{} or {AUTO}", error.fix)))
}

/// Reads a duration of at least a second, or `never`.
pub fn timeout(text: &str) -> Result<Timeout, BadValue> {
    if text == "never" {
        return Ok(Timeout::Never);
    }
    let duration = text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let message = match duration.map(|duration| duration.as_secs()) {
        Ok(seconds @ 1..) => return Ok(Timeout::After(SignedDuration::from_secs(seconds))),
        Ok(_) => format!("{text:?} is less than a second"),
        Err(_) => format!("{text:?} is not a duration"),
    };
    Err(BadValue::new(message, "write one with its unit, such as 90s, 10m or 1h30m; or never"))
}
