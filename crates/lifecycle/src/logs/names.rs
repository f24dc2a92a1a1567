//! The names that a cause is about. A status may repeat them, so each must have a strict form.

use trainyard_api::reason::KnownCause;

/// Any other word that a shell cannot find could be a secret.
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

type Finder = fn(&str) -> Option<String>;

/// What an entry's `messageWithName` can ask for.
const PLACEHOLDERS: [(&str, Finder); 4] =
    [("{module}", module), ("{program}", program), ("{directory}", top_directory), ("{library}", library)];

/// The name that this entry asks for, if the text has it.
pub(super) fn find(cause: &KnownCause, text: &str) -> Option<String> {
    let message = cause.message_with_name.as_ref()?;
    let (_, finder) = PLACEHOLDERS.iter().find(|(placeholder, _)| message.contains(placeholder))?;
    finder(text)
}

pub(super) fn message(cause: &KnownCause, name: Option<&str>) -> String {
    let (Some(message), Some(name)) = (&cause.message_with_name, name) else { return cause.message.clone() };
    PLACEHOLDERS.iter().fold(message.clone(), |message, (placeholder, _)| message.replace(placeholder, name))
}

fn module(text: &str) -> Option<String> {
    let name =
        text.split_once("No module named ")?.1.split_whitespace().next()?.trim_end_matches(';').trim_matches('\'');
    let is_part = |part: &str| {
        part.starts_with(|c: char| !c.is_ascii_digit()) && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    (name.len() <= 80 && name.split('.').all(is_part)).then(|| name.into())
}

fn program(text: &str) -> Option<String> {
    text.lines().next()?.rsplit(": ").nth(1).filter(|word| PROGRAMS.contains(word)).map(str::to_owned)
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

/// The shared library that the dynamic loader did not find, such as `libcudnn.so.9`.
fn library(text: &str) -> Option<String> {
    let name = text.split_once(": cannot open shared object")?.0.rsplit([' ', '/']).next()?;
    let is_plain = name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c));
    (is_plain && name.starts_with("lib") && name.contains(".so")).then(|| name.into())
}
