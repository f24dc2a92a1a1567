//! Kubernetes' rules for names, labels and paths. Each public check returns what is wrong and how to fix it.

use crate::spelling::suggestion;

/// The most characters in a label's value, or in one part of a host name.
pub const MAX_LABEL: usize = 63;
const MAX_SUBDOMAIN: usize = 253;

/// What is wrong with a value, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}; {fix}")]
pub struct BadValue {
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub fix: String,
}

impl BadValue {
    /// An error with this message and this fix.
    pub fn new(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { message: message.into(), fix: fix.into() }
    }
}

fn require(holds: bool, text: &str, fault: &str, fix: &str) -> Result<(), BadValue> {
    if holds { Ok(()) } else { Err(BadValue::new(format!("{text:?} {fault}"), fix)) }
}

/// Whether the text is letters and digits, with only these characters between them.
fn is_word(text: &str, inner: &str) -> bool {
    let is_edge = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.chars().all(|c| is_edge(c) || inner.contains(c))
}

fn is_dns_word(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|c: char| c.is_ascii_uppercase())
}

/// Checks the name of a container or a volume.
pub fn dns_label(text: &str) -> Result<(), BadValue> {
    let fix = "use at most 63 of a-z, 0-9 and '-', and start and end with a letter or digit";
    require(text.len() <= MAX_LABEL && is_dns_word(text), text, "is not a valid name", fix)
}

/// Checks the name of a Service, or the start of a host name.
pub fn host_label(text: &str) -> Result<(), BadValue> {
    let fix = "start with a letter, end with a letter or digit, and use at most 63 of a-z, 0-9 and '-'";
    let holds = dns_label(text).is_ok() && text.starts_with(|c: char| c.is_ascii_lowercase());
    require(holds, text, "cannot be part of a host name", fix)
}

/// Checks the name of most kinds of object, such as a Secret or a runtime.
pub fn object_name(text: &str) -> Result<(), BadValue> {
    let fix = "use at most 253 of a-z, 0-9, '-' and '.', and start and end with a letter or digit";
    require(text.len() <= MAX_SUBDOMAIN && text.split('.').all(is_dns_word), text, "is not a valid name", fix)
}

/// Checks the key of a label, or the name of a resource or a scheduling gate.
pub fn qualified_name(text: &str) -> Result<(), BadValue> {
    let (domain, name) = text.split_once('/').unwrap_or(("local", text));
    let fix = "use at most 63 letters, digits, '-', '_' and '.', after an optional prefix such as example.com/";
    require(
        object_name(domain).is_ok() && name.len() <= MAX_LABEL && is_word(name, "-_."),
        text,
        "is not a valid key",
        fix,
    )
}

/// Checks the value of a label.
pub fn label_value(text: &str) -> Result<(), BadValue> {
    let fix = "use at most 63 letters, digits, '-', '_' and '.', and start and end with a letter or digit";
    require(text.is_empty() || (text.len() <= MAX_LABEL && is_word(text, "-_.")), text, "is not a label value", fix)
}

/// Checks the name of a controller or of a patch's manager.
pub fn domain_and_path(text: &str) -> Result<(), BadValue> {
    let is_path = |path: &str| path.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%!$&'()*+,;=:".contains(c));
    let holds = text
        .split_once('/')
        .is_some_and(|(domain, path)| object_name(domain).is_ok() && !path.is_empty() && is_path(path));
    require(holds, text, "is not a domain and a path", "write it like example.com/team")
}

/// Checks a key of a Secret or a ConfigMap.
pub fn data_key(text: &str) -> Result<(), BadValue> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let holds = text.len() <= MAX_SUBDOMAIN && text.chars().all(is_allowed) && text != "." && !text.starts_with("..");
    require(holds, text, "is not a valid key", "use letters, digits, '-', '_' and '.'")
}

/// Checks the name of an environment variable.
pub fn variable_name(text: &str) -> Result<(), BadValue> {
    let holds = !text.is_empty() && text.chars().all(|c| matches!(c, ' '..='~') && c != '=');
    require(holds, text, "cannot name a variable", "use printable ASCII without '='")
}

/// Checks the name of an image, such as `registry.example.com:5000/team/train:1.0`.
pub fn image(text: &str) -> Result<(), BadValue> {
    require(!text.contains(char::is_whitespace), text, "holds white space", "remove it from the image's name")?;
    require(!text.contains("://"), text, "is a URL", "name the image without a scheme")?;
    let (name, digest) = text.split_once('@').map_or((text, None), |(name, digest)| (name, Some(digest)));
    let (name, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, "latest"));
    // The first of several parts may be a registry, whose name can have capitals and a port.
    let path = name.split_once('/').map_or(name, |(_, path)| path);
    require(
        !path.contains(char::is_uppercase),
        text,
        "has capitals in its repository",
        "write that part in lower case",
    )?;
    let is_hash = |(_, hash): (&str, &str)| hash.len() >= 32 && hash.chars().all(|c| c.is_ascii_hexdigit());
    let holds = !name.starts_with('/')
        && path.split('/').all(|part| is_word(part, "-_."))
        && (1..=128).contains(&tag.len())
        && tag.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && digest.is_none_or(|digest| digest.split_once(':').is_some_and(is_hash));
    require(holds, text, "is not the name of an image", "write it like registry.example.com/team/train:1.0")
}

/// Checks that a path is absolute.
pub fn absolute_path(text: &str) -> Result<(), BadValue> {
    require(text.starts_with('/'), text, "is not an absolute path", "start it with '/'")
}

/// Checks that a path has no `..`.
pub fn descending_path(text: &str) -> Result<(), BadValue> {
    require(text.split('/').all(|part| part != ".."), text, "goes up a directory", "write it without '..'")
}

/// Checks that a path stays within its volume.
pub fn relative_path(text: &str) -> Result<(), BadValue> {
    require(!text.starts_with('/'), text, "is not a path within the volume", "drop the leading '/'")?;
    descending_path(text)
}

/// Checks that a volume can be mounted at this path.
pub fn mount_path(text: &str) -> Result<(), BadValue> {
    require(!same_path(text, "/"), text, "would hide the whole image", "mount the volume at a directory")
}

/// Whether two mount paths name one directory, as `/data` and `/data/` do.
pub fn same_path(left: &str, right: &str) -> bool {
    directories(left).eq(directories(right))
}

/// The directories that a mount path leads through.
pub fn directories(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

/// Checks the `medium` of an `emptyDir`.
pub fn medium(text: &str) -> Result<(), BadValue> {
    if text.is_empty() || text.starts_with("HugePages-") { Ok(()) } else { one_of(text, &["Memory", "HugePages"]) }
}

/// Checks that a text is one of a few choices.
pub fn one_of(text: &str, choices: &[&str]) -> Result<(), BadValue> {
    if choices.contains(&text) { Ok(()) } else { Err(unknown_choice(text, choices)) }
}

pub(crate) fn unknown_choice(text: &str, choices: &[&str]) -> BadValue {
    BadValue::new(format!("{text:?} is not a choice"), suggestion(text, choices))
}
