//! Checks volumes and mounts. A claim, Secret or ConfigMap need not exist, because it may be created later.

use std::collections::BTreeSet;

use trainyard_api::quantity::Amount;
use trainyard_api::syntax::{self, BadValue};

use super::cursor::{Cursor, Report};
use super::pod::CONTAINERS;

const ACCESS_MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];
const FILE_FIELDS: [&str; 5] =
    ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];
const HOST_PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];

/// `claims` names the volumes that JobSet adds, and `later` those that a later step of rendering does.
pub(super) fn check(pod: &Cursor, claims: &[&str], later: &[&str], report: &mut Report) {
    report.required(pod, "volumes", &["name"]);
    for volume in pod.select("volumes") {
        check_source(&volume, report);
        if claims.contains(&volume.text_of("name")) {
            report.fatal(&volume, "one of the runtime's volumeClaimPolicies has this name", "rename the volume");
        }
    }
    let known = [pod.texts("volumes.name").as_slice(), claims, later].concat();
    for container in pod.select(CONTAINERS) {
        check_mounts(&container, &known, report);
    }
}

fn check_source(volume: &Cursor, report: &mut Report) {
    report.texts(volume, "name", syntax::dns_label);
    let fields = volume.value.as_object().into_iter().flatten().map(|(field, _)| field.as_str());
    let sources: Vec<_> = fields.filter(|field| *field != "name").collect();
    if sources.len() > 1 {
        report.fatal(volume, format!("has more than one source: {}", sources.join(", ")), "keep one");
    }
    for (source, fields) in [
        ("persistentVolumeClaim", &["claimName"][..]),
        ("configMap", &["name"]),
        ("secret", &["secretName"]),
        ("hostPath", &["path"]),
        ("nfs", &["server", "path"]),
        ("csi", &["driver"]),
        ("ephemeral", &["volumeClaimTemplate"]),
    ] {
        report.required(volume, source, fields);
    }
    for name in ["persistentVolumeClaim.claimName", "configMap.name", "secret.secretName"] {
        report.texts(volume, name, syntax::object_name);
    }
    report.range(volume, "projected.sources.serviceAccountToken.expirationSeconds", 600..=i32::MAX);
    check_claim(volume, "ephemeral.volumeClaimTemplate", report);
    report.texts(volume, "emptyDir.medium", syntax::medium);
    for limit in volume.select("emptyDir.sizeLimit") {
        let text = limit.value.as_str().map_or_else(|| limit.value.to_string(), str::to_owned);
        let fault = |error| BadValue::new(format!("{text:?} {error}"), "write a size such as 512Mi or 8Gi");
        report.check(&limit, text.parse::<Amount>().map(drop).map_err(fault));
    }
    report.texts(volume, "hostPath.path", syntax::descending_path);
    report.choice(volume, "hostPath.type", &HOST_PATH_TYPES);
    report.texts(volume, "nfs.path", syntax::absolute_path);
    for files in ["*", "projected.sources.*"].into_iter().flat_map(|pattern| volume.select(pattern)) {
        report.required(&files, "items", &["path"]);
        report.texts(&files, "items.path", syntax::relative_path);
        report.texts(&files, "items.fieldRef.fieldPath", |path| {
            if path.ends_with(']') { Ok(()) } else { syntax::one_of(path, &FILE_FIELDS) }
        });
        for mode in ["defaultMode", "items.mode"].into_iter().flat_map(|pattern| files.select(pattern)) {
            if mode.value.as_u64().is_none_or(|bits| bits > 0o777) {
                let fix = "write it in octal with a leading zero, as in 0644, or in decimal, as in 420";
                report.fatal(&mode, format!("{} is not a file mode", mode.value), fix);
            }
        }
    }
}

/// Checks the templates of claims at a path.
pub(super) fn check_claim(base: &Cursor, templates: &str, report: &mut Report) {
    for (below, fields) in [
        ("", &["spec"][..]),
        (".spec", &["accessModes", "resources"]),
        (".spec.resources", &["requests"]),
        (".spec.resources.requests", &["storage"]),
    ] {
        report.required(base, &format!("{templates}{below}"), fields);
    }
    report.choice(base, &format!("{templates}.spec.accessModes"), &ACCESS_MODES);
}

fn check_mounts(container: &Cursor, volumes: &[&str], report: &mut Report) {
    report.required(container, "volumeMounts", &["name", "mountPath"]);
    report.references(container, "volumeDevices.name", "volume", volumes);
    let mut paths = BTreeSet::new();
    for mount in container.select("volumeMounts") {
        for name in mount.select("name") {
            report.reference(report.problems.fatal_for_jobs(), &name, "volume", volumes);
        }
        for path in mount.select("mountPath") {
            report.check(&path, syntax::mount_path(path.text()));
            if !paths.insert(syntax::directories(path.text()).collect::<Vec<_>>()) {
                let message = format!("container {:?} has two mounts at {}", container.text_of("name"), path.text());
                report.fatal(&path, message, "keep one of the two, or give it another path");
            }
        }
        report.texts(&mount, "subPath|subPathExpr", syntax::relative_path);
        if mount.has("subPath") && mount.has("subPathExpr") {
            report.fatal(&mount, "has both subPath and subPathExpr", "keep one of the two");
        }
        report.choice(&mount, "mountPropagation", &["None", "HostToContainer", "Bidirectional"]);
        if mount.text_of("mountPropagation") == "Bidirectional"
            && container.value["securityContext"]["privileged"] != true
        {
            report.fatal(&mount, "only a privileged container can propagate mounts both ways", "use HostToContainer");
        }
    }
}
