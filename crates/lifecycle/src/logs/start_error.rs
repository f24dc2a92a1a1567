//! Reads the container runtime's reason for not starting a process. It can quote a hook's output and variables.

use k8s_openapi::api::core::v1::Container;
use trainyard_api::reason::{Catalogue, Reason};

use super::log_match::LogMatch;

impl LogMatch {
    pub(crate) fn in_start_error(message: &str, container: &Container) -> Self {
        let text = message.to_lowercase() + "\n";
        let is_quoted = |word: &&String| message.split(['"', '`', '\\']).any(|part| part == *word);
        let program = container.command.iter().flatten().next().filter(is_quoted);
        // runc and crun have their own words, and CRI-O may escape the quotes.
        let is_about_executable =
            ["exec: \"", "exec: \\\"", "executable file `", "open executable"].iter().any(|words| text.contains(words));
        let is_missing = text.contains("not found") || text.contains("no such file or directory");
        let (reason, name) = if text.contains("argument list too long") {
            (Reason::ArgumentListTooLong, None)
        } else if is_about_executable && is_missing {
            (Reason::CommandNotFound, program.cloned())
        } else if is_about_executable && text.contains("permission denied") {
            (Reason::PermissionDenied, None)
        } else if text.contains("oom-killed") {
            (Reason::OutOfMemory, None)
        } else {
            (Reason::StartFailed, None)
        };
        let catalogue = Catalogue::default();
        // NVIDIA's hook tells of a driver that is too old or broken.
        let of_hook = catalogue.causes().filter(|_| reason == Reason::StartFailed && text.contains("nvidia-container"));
        let cause = of_hook.into_iter().find(|cause| cause.is_in_error(&text)).or(Catalogue::general(reason));
        Self { name: name.filter(|name| name.len() <= 128), ..Self::new(cause.cloned(), 0) }
    }
}
