//! The probe in the training pods: where it is mounted, what it reports, and the stacks that the operator makes of that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The name of the probe's volume. A number is added if the name is taken.
pub const VOLUME: &str = "trainyard-probe";
/// Where the training container has the probe's files.
pub const DIRECTORY: &str = "/trainyard/probe";
/// The audience of the probe's token. The token's pod says which job a report is for.
pub const AUDIENCE: &str = "trainyard.dev/probe";
/// The path that the probe posts its reports to.
pub const REPORTS_PATH: &str = "/probe/reports";
/// The most that one report may have.
pub const MAX_REPORT_BYTES: usize = 128 << 10;
/// The key of the stacks in a Secret of kept logs. No pod can have this name.
pub const KEPT_STACKS_KEY: &str = "_stacks";
/// A rank reports the share of its time that it waited in each of this many windows.
pub const WINDOWS: usize = 5;

const MAX_RANKS: usize = 256;
const MAX_FRAMES: usize = 40;
const MAX_GROUPS: usize = 16;
const MAX_NAME_CHARACTERS: usize = 200;

/// The name of the ConfigMap with the probe's files. A job's name has no dot, so no other job can want this one.
pub fn config_map_name(job: &str) -> String {
    format!("{job}.probe")
}

/// The path at which the operator serves a job's [`Stacks`].
pub fn stacks_path(namespace: &str, job: &str) -> String {
    format!("/probe/namespaces/{namespace}/trainjobs/{job}/stacks")
}

/// The user's own program, in a command that begins by putting the probe on Python's path.
pub fn wrapped_program(command: &[String]) -> Option<&String> {
    let script = command.iter().take(4).position(|word| word.contains("PYTHONPATH") && word.contains(DIRECTORY))?;
    command.get(script + 1)
}

/// What one pod says of its ranks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The ranks that run in the pod, or have run in it.
    pub ranks: Vec<RankReport>,
}

/// What the probe sees of one rank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RankReport {
    /// The global rank.
    pub rank: i32,
    /// Whether its process answers.
    pub state: ProcessState,
    /// The main thread's frames, the outermost first.
    pub stack: Vec<Frame>,
    /// The time since it began a collective or, if it counts none, since its stack changed.
    pub still_seconds: u32,
    /// The time since it began a collective, or moved within a framework's code.
    pub idle_seconds: u32,
    /// The longest pause that it has come out of at this place.
    pub usual_pause_seconds: u32,
    /// True once it is past its set-up.
    pub is_stepping: bool,
    /// The time since it first was.
    pub stepping_seconds: Option<u32>,
    /// True while it compiles or downloads.
    pub is_preparing: bool,
    /// How many collectives it has begun in each process group.
    pub groups: BTreeMap<String, u64>,
    /// Whether it waits for other ranks. An old PyTorch does not show that.
    pub is_waiting: Option<bool>,
    /// The call in which its stack shows it to wait.
    pub collective: Option<String>,
    /// The collective that PyTorch's flight recorder shows it to wait in.
    pub unfinished: Option<Collective>,
    /// The share of its time that it waited for others, in each of the latest windows.
    pub wait_percents: Option<[u8; WINDOWS]>,
    /// Where it was most often while it did not wait.
    #[serde(default)]
    pub busiest_stack: Vec<Frame>,
}

/// Whether a rank's process answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ProcessState {
    /// It sends samples.
    #[default]
    Running,
    /// It sends none, as when C code holds the GIL. Its stack is still known.
    Unresponsive,
    /// A signal or a debugger has stopped it.
    Stopped,
    /// Its script has ended.
    Exited,
}

/// One frame of a Python stack.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// The file's path. That of an installed package begins at `site-packages`.
    pub file: String,
    /// The line's number.
    pub line: u32,
    /// The function's name.
    pub function: String,
    /// The last line of the function's outermost loop around this line, if there is one.
    pub loop_end: Option<u32>,
}

/// One collective of a process group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collective {
    /// The group's name, which is the same on all its ranks.
    pub group: String,
    /// How many collectives the group had begun with this one.
    pub number: u64,
    /// The kind of collective, such as `all_reduce`.
    pub name: String,
}

impl Report {
    /// Bounds what the operator holds for a pod, and the names that may go into a status.
    pub fn check(&self) -> Result<(), &'static str> {
        if self.ranks.len() > MAX_RANKS {
            return Err("there are more than 256 ranks");
        }
        self.ranks.iter().try_for_each(RankReport::check)
    }
}

impl RankReport {
    fn check(&self) -> Result<(), &'static str> {
        let stacks = [&self.stack, &self.busiest_stack];
        let names = stacks.into_iter().flatten().flat_map(|frame| [&frame.file, &frame.function]);
        let mut names = names.chain(self.groups.keys()).chain(self.unfinished.iter().map(|it| &it.group));
        let mut collectives = self.collective.iter().chain(self.unfinished.iter().map(|it| &it.name));
        let is_identifier =
            |name: &String| name.len() <= 64 && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let rules = [
            (self.rank >= 0, "a rank is negative"),
            (stacks.iter().all(|stack| stack.len() <= MAX_FRAMES), "a stack has more than 40 frames"),
            (self.groups.len() <= MAX_GROUPS, "a rank has more than 16 groups"),
            (names.all(|name| name.chars().count() <= MAX_NAME_CHARACTERS), "a name has more than 200 characters"),
            (collectives.all(is_identifier), "a collective's name is no identifier"),
            (self.wait_percents.iter().flatten().all(|it| *it <= 100), "a share is above 100"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, fault)| Err(fault))
    }
}

/// Where all of a job's ranks are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stacks {
    /// The ranks that do not wait come first, and smaller groups before larger ones.
    pub groups: Vec<StackGroup>,
    /// The running pods that have sent no report lately.
    pub silent_pods: Vec<String>,
}

impl Stacks {
    /// Keeps at most `most` groups, and returns the others. The last group stays, because it is the largest of those
    /// that wait, which the first ones are to be compared with.
    pub fn cut_to(&mut self, most: usize) -> Vec<StackGroup> {
        let count = self.groups.len();
        if count > most { self.groups.drain(most - 1..count - 1).collect() } else { Vec::new() }
    }
}

/// Ranks that have equal stacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackGroup {
    /// The ranks, in their order.
    pub ranks: Vec<i32>,
    /// The pod of the first rank.
    pub pod: String,
    /// Whether their processes answer.
    pub state: ProcessState,
    /// True if they wait for other ranks.
    pub is_waiting: bool,
    /// The time since any of them made progress.
    pub still_seconds: u32,
    /// Their frames, the outermost first.
    pub stack: Vec<Frame>,
}
