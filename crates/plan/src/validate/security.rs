//! Security contexts that no container can start with.

use super::cursor::{Cursor, Report};
use super::pod::CONTAINERS;
use crate::problem::Severity;

pub(super) fn check(pod: &Cursor, report: &mut Report) {
    let containers = pod.select(CONTAINERS);
    for context in containers.iter().chain([pod]).flat_map(|owner| owner.select("securityContext")) {
        report.range(&context, "runAsUser|runAsGroup|fsGroup|supplementalGroups", 0..=i32::MAX);
        report.choice(&context, "fsGroupChangePolicy", &["OnRootMismatch", "Always"]);
        for profile in context.select("seccompProfile|appArmorProfile") {
            report.choice(&profile, "type", &["RuntimeDefault", "Localhost", "Unconfined"]);
            if (profile.text_of("type") == "Localhost") != profile.has("localhostProfile") {
                report.fatal(&profile, "localhostProfile and the type Localhost go together", "set both, or neither");
            }
        }
        let is_privileged =
            context.value["privileged"] == true || context.texts("capabilities.add").contains(&"CAP_SYS_ADMIN");
        if is_privileged && context.value["allowPrivilegeEscalation"] == false {
            let message = "a privileged container cannot have allowPrivilegeEscalation: false";
            report.fatal(&context, message, "remove one of the two");
        }
    }
    for container in &containers {
        let effective = |field| effective(pod, container, field);
        if let Some(user) = effective("runAsUser").filter(|user| user.value == 0)
            && effective("runAsNonRoot").is_some_and(|on| on.value == true)
        {
            let message = "the container would run as root, which runAsNonRoot forbids";
            report.fatal(&user, message, "choose another runAsUser, or turn runAsNonRoot off");
        }
    }
}

/// This only warns, because the cluster may exempt the pods, or another webhook may add what they lack.
pub(super) fn check_restricted(pod: &Cursor, report: &mut Report) {
    let is_restricted = |container: &Cursor| {
        let value = |field| effective(pod, container, field).map(|cursor| cursor.value);
        value("runAsNonRoot").is_some_and(|on| on == true)
            && value("allowPrivilegeEscalation").is_some_and(|on| on == false)
            && value("seccompProfile.type").is_some_and(|kind| kind != "Unconfined")
            && container.texts("securityContext.capabilities.drop").contains(&"ALL")
    };
    if !pod.select(CONTAINERS).iter().all(is_restricted) {
        let message = "the namespace enforces the restricted Pod Security level, which these pods do not meet";
        let fix = "use the runtimes of manifests/restricted, or patch the security contexts as they do";
        report.add(Severity::Warning, pod, message, fix);
    }
}

/// A field of the container's security context, or else of the pod's.
fn effective<'a>(pod: &Cursor<'a>, container: &Cursor<'a>, field: &str) -> Option<Cursor<'a>> {
    [container, pod].into_iter().find_map(|owner| owner.select(&format!("securityContext.{field}")).pop())
}
