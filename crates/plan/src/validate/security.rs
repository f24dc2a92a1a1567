//! Security contexts that no container can start with.

use super::node::{Node, Report};
use super::pod::CONTAINERS;

pub(super) fn check(pod: &Node, report: &mut Report) {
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
        if context.value["privileged"] == true && context.value["allowPrivilegeEscalation"] == false {
            let message = "a privileged container cannot have allowPrivilegeEscalation: false";
            report.fatal(&context, message, "remove one of the two");
        }
    }
    for container in &containers {
        let effective = |field: &str| {
            [container, pod].into_iter().find_map(|owner| owner.select(&format!("securityContext.{field}")).pop())
        };
        if let Some(user) = effective("runAsUser").filter(|user| user.value == 0)
            && effective("runAsNonRoot").is_some_and(|on| on.value == true)
        {
            let message = "the container would run as root, which runAsNonRoot forbids";
            report.fatal(&user, message, "choose another runAsUser, or turn runAsNonRoot off");
        }
    }
}
