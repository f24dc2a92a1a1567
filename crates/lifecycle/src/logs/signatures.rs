//! The words by which programs announce each cause. Write them in lower case; the first match counts.
//!
//! `ABORTS` count in any line, `COMMON` in an exception or in the last lines, and `IN_EXCEPTIONS` only in an exception.

use trainyard_api::reason::Reason;

use super::mpirun::{LOST_DAEMON, SESSION_FAILED};

type Signatures = &'static [(Reason, &'static [&'static str])];
/// A cause, and the name that it is about.
type Match = (Reason, Option<String>);

/// A process that prints these dies of them, however much it prints on its way out.
const ABORTS: Signatures = &[
    (Reason::CollectiveTimeout, &["watchdog caught collective operation timeout"]),
    (Reason::SharedMemoryExhausted, &["unexpected bus error encountered in worker"]),
    (
        Reason::PeerLost,
        &[
            "terminating process because the jax distributed service",
            "remote process exited or there was a network error",
            LOST_DAEMON,
        ],
    ),
    (
        Reason::MpiLaunchFailed,
        &["unable to reliably start one or more daemons", SESSION_FAILED, "not enough slots available"],
    ),
    (Reason::CommandNotFound, &["was unable to find the specified executable file"]),
    (Reason::OutOfMemory, &["an instance of 'std::bad_alloc'"]),
];

/// These mean the same in an exception as from a shell or the kernel.
const COMMON: Signatures = &[
    (Reason::ArgumentListTooLong, &["argument list too long"]),
    (
        Reason::GpuOutOfMemory,
        &[
            "cuda out of memory",
            "cuda error: out of memory",
            "hip out of memory",
            "xpu out of memory",
            "cublas_status_alloc_failed",
            "out of memory while trying to allocate",
            "cudaerrormemoryallocation",
            "outofmemoryerror: allocation on device",
        ],
    ),
    (
        Reason::SharedMemoryExhausted,
        &["out of shared memory", "allocate shared memory", "creating shared memory segment", "write to file </torch_"],
    ),
    (
        Reason::OutOfMemory,
        &["can't allocate memory", "cannot allocate memory", "resource_exhausted: out of memory", "std::bad_alloc"],
    ),
    (Reason::MissingPythonModule, &["no module named "]),
    (Reason::ReadOnlyFileSystem, &["read-only file system"]),
    (Reason::DiskFull, &["no space left on device", "disk quota exceeded"]),
];

/// These count only in the message of an exception.
const IN_EXCEPTIONS: Signatures = &[
    (Reason::PermissionDenied, &["[errno 13]", "permission denied (os error 13)"]),
    (
        Reason::CollectiveTimeout,
        &[
            "ms for recv operation",
            "ms for send operation",
            "clients joined",
            "client socket has timed out",
            "rendezvoustimeouterror",
            "wait timeout after",
            "timed out initializing process group",
            "failed to pass monitoredbarrier",
        ],
    ),
    (
        Reason::PeerLost,
        &[
            "connection closed by peer",
            "ncclremoteerror",
            "rendezvousconnectionerror",
            "rendezvousclosederror",
            "ring allreduce failed",
            "ring allgather failed",
            "broadcast failed",
        ],
    ),
];

/// The names of these programs may be repeated in a status. Any other word that a shell cannot find could be a secret.
const PROGRAMS: [&str; 14] = [
    "accelerate",
    "bash",
    "curl",
    "deepspeed",
    "gcc",
    "git",
    "mpirun",
    "pip",
    "python",
    "python3",
    "torchrun",
    "tune",
    "uv",
    "wget",
];

/// True if a rank that dies for this reason does so because of another rank.
pub(crate) fn is_caused_by_peer(reason: Reason) -> bool {
    matches!(reason, Reason::CollectiveTimeout | Reason::PeerLost)
}

pub(super) fn of_abort(line: &str) -> Option<Match> {
    find(ABORTS, &line.to_lowercase()).map(|reason| (reason, None))
}

pub(super) fn of_exception(text: &str) -> Option<Match> {
    let lower = text.to_lowercase();
    let class = lower.split(':').next().unwrap_or_default();
    // A download loses its connection in the same words.
    let is_between_ranks = lower.contains("gloo") || class.starts_with("torch.distributed.");
    let is_cut_off =
        ["connection reset", "connection was likely closed", "broken pipe"].iter().any(|it| lower.contains(it));
    // InfiniBand's "cannot allocate memory" is the limit on locked memory, which a larger container does not raise.
    let common = if lower.contains("ibv_") { None } else { find(COMMON, &lower) };
    let reason = match common.or_else(|| find(IN_EXCEPTIONS, &lower)).or_else(|| find(ABORTS, &lower)) {
        Some(reason) => reason,
        None if is_between_ranks && is_cut_off => Reason::PeerLost,
        None if is_about_device_memory(class) => Reason::GpuOutOfMemory,
        None if class.ends_with("memoryerror") => Reason::OutOfMemory,
        None => return None,
    };
    Some(with_name(reason, text))
}

/// PyTorch has this class only for a device's memory, whatever its message. Ray has one for the host's.
fn is_about_device_memory(class: &str) -> bool {
    class.ends_with(".outofmemoryerror") && (class.starts_with("torch.") || class.contains("cuda"))
}

/// True if an exception tells of a child process that was killed, as a data loader's or a pool's.
pub(super) fn tells_of_a_kill(text: &str) -> bool {
    let lower = text.to_lowercase();
    ["killed by signal: killed", "sigkill", ") exited unexpectedly", "terminated abruptly"]
        .iter()
        .any(|words| lower.contains(words))
}

/// True if the line says that the container runtime found no such program. runc and crun have their own words, and
/// CRI-O may escape the quotes.
pub(super) fn is_missing_executable(lower: &str) -> bool {
    let is_missing = lower.contains("not found") || lower.contains("no such file or directory");
    is_about_executable(lower) && is_missing
}

pub(super) fn is_about_executable(lower: &str) -> bool {
    ["exec: \"", "exec: \\\"", "executable file `", "open executable"].iter().any(|words| lower.contains(words))
}

/// True if a shell wrote the line on finding no such command, for which its exit code is 127.
pub(super) fn is_shells_complaint(line: &str) -> bool {
    line.ends_with(": command not found") || line.ends_with(": not found")
}

/// Matches a line from a shell, the container runtime or a tool.
pub(super) fn of_line(line: &str) -> Option<Match> {
    let lower = line.to_lowercase();
    let speaker = lower.split(':').next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
    let is_shell = matches!(speaker.rsplit('.').next(), Some("sh" | "bash" | "dash" | "ash"));
    let is_harmless = lower.contains("warn") || line.contains("INFO") || line.contains("DEBUG");
    let is_exec = lower.starts_with("exec ");
    let is_missing = lower.ends_with(": command not found")
        || (is_shell && lower.ends_with(": not found"))
        || (lower.ends_with("no such file or directory") && (is_exec || lower.contains(": can't open file ")));
    // Unless the interpreter itself says so, a missing module is one that the program does without.
    let is_optional_module = lower.contains("no module named ") && !speaker.starts_with("python");
    if is_harmless || is_optional_module || line.starts_with(' ') {
        return None;
    }
    let reason = if is_missing {
        Reason::CommandNotFound
    } else if lower.ends_with("exec format error") {
        Reason::StartFailed
    } else if lower.ends_with(": permission denied") || lower.contains("[errno 13]") {
        Reason::PermissionDenied
    } else {
        find(COMMON, &lower)?
    };
    Some(with_name(reason, line))
}

fn find(signatures: Signatures, text: &str) -> Option<Reason> {
    signatures.iter().find(|(_, phrases)| phrases.iter().any(|it| text.contains(it))).map(|(reason, _)| *reason)
}

fn with_name(reason: Reason, text: &str) -> Match {
    match reason {
        Reason::DiskFull if text.contains("/dev/shm") => (Reason::SharedMemoryExhausted, None),
        Reason::DiskFull | Reason::ReadOnlyFileSystem | Reason::PermissionDenied => (reason, top_directory(text)),
        Reason::MissingPythonModule => (reason, module(text)),
        Reason::CommandNotFound => {
            let program = text.rsplit(": ").nth(1).filter(|word| PROGRAMS.contains(word));
            (reason, program.map(str::to_owned))
        }
        _ => (reason, None),
    }
}

fn module(text: &str) -> Option<String> {
    let name =
        text.split_once("No module named ")?.1.split_whitespace().next()?.trim_end_matches(';').trim_matches('\'');
    let is_part = |part: &str| {
        part.starts_with(|c: char| !c.is_ascii_digit()) && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (name.len() <= 80 && name.split('.').all(is_part)).then(|| name.into())
}

/// The first part of the last absolute path in the first line, such as `/.cache`.
fn top_directory(text: &str) -> Option<String> {
    let mut words = text.lines().next()?.rsplit([' ', '\'', '"', '‘', '’', ':']);
    let top = words.find_map(|word| word.strip_prefix('/'))?.split('/').next()?;
    let letters = top.strip_prefix('.').unwrap_or(top);
    let is_plain =
        (1..=16).contains(&letters.len()) && letters.chars().all(|c| c.is_ascii_lowercase() || "_-".contains(c));
    is_plain.then(|| format!("/{top}"))
}
