//! Labels, annotations, and the fields that say where a pod may run.

use trainyard_api::settings::{ALL_NAMES, PREFIX};
use trainyard_api::syntax;

use super::cursor::{Cursor, Report};
use crate::input::sources::POD_SPEC;
use crate::problem::Severity;

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// Checks a replicated job, or a patch of one.
pub(super) fn check(job: &Cursor, report: &mut Report) {
    template(job, "template.metadata", report);
    template(job, "template.spec.template.metadata", report);
    for pod in job.select(POD_SPEC) {
        labels(&pod, "nodeSelector", report);
        report.required(&pod, "schedulingGates", &["name"]);
        report.texts(&pod, "schedulingGates.name", syntax::qualified_name);
        for toleration in pod.select("tolerations") {
            check_toleration(&toleration, report);
        }
        for affinity in pod.select("affinity") {
            check_affinity(&affinity, report);
        }
        report.range(&pod, "topologySpreadConstraints.maxSkew", 1..=i32::MAX);
        report.choice(&pod, "topologySpreadConstraints.whenUnsatisfiable", &["DoNotSchedule", "ScheduleAnyway"]);
    }
}

/// Checks the metadata of a template.
pub(super) fn template(base: &Cursor, path: &str, report: &mut Report) {
    metadata(base, path, report);
    for (key, annotation) in base.entries(&format!("{path}.annotations")) {
        if key.strip_prefix(PREFIX).is_some_and(|name| ALL_NAMES.contains(&name)) {
            let fix = "move it to metadata.annotations, at the top of the TrainJob or the runtime";
            report.add(Severity::Policy, &annotation, "a setting has no effect here", fix);
        }
    }
}

pub(super) fn metadata(base: &Cursor, path: &str, report: &mut Report) {
    for metadata in base.select(path) {
        labels(&metadata, "labels", report);
        report.texts(&metadata, "finalizers", syntax::qualified_name);
        let mut size = 0;
        for (key, annotation) in metadata.entries("annotations") {
            report.check(&annotation, syntax::qualified_name(&key.to_lowercase()));
            size += key.len() + annotation.text().len();
        }
        if size > MAX_ANNOTATION_BYTES
            && let Some(annotations) = metadata.select("annotations").first()
        {
            let message = format!("they have {size} bytes, and the limit is {MAX_ANNOTATION_BYTES}");
            report.fatal(annotations, message, "put the data in a ConfigMap");
        }
    }
}

fn labels(base: &Cursor, path: &str, report: &mut Report) {
    for (key, label) in base.entries(path) {
        report.check(&label, syntax::qualified_name(key).and(syntax::label_value(label.text())));
    }
}

fn check_toleration(toleration: &Cursor, report: &mut Report) {
    report.texts(toleration, "key", syntax::qualified_name);
    report.choice(toleration, "operator", &["Equal", "Exists", "Lt", "Gt"]);
    report.choice(toleration, "effect", &EFFECTS);
    let operator = toleration.text_of("operator");
    if matches!(operator, "Lt" | "Gt") {
        let message = format!("the operator {operator} is behind a feature gate of Kubernetes");
        report.add(Severity::Warning, toleration, message, "make sure that the cluster has it on");
    }
    if matches!(operator, "" | "Equal") {
        report.texts(toleration, "value", syntax::label_value);
    }
    if operator == "Exists" && toleration.has("value") {
        report.fatal(toleration, "the operator Exists takes no value", "remove the value, or use Equal");
    }
    if operator != "Exists" && !toleration.has("key") {
        report.fatal(toleration, "a toleration with no key needs the operator Exists", "add a key, or use Exists");
    }
    if toleration.has("tolerationSeconds") && toleration.text_of("effect") != "NoExecute" {
        report.fatal(toleration, "tolerationSeconds needs the effect NoExecute", "set that effect, or remove it");
    }
}

fn check_affinity(affinity: &Cursor, report: &mut Report) {
    const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
    const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
    const NODE_OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
    report.range(affinity, &format!("*.{PREFERRED}.weight"), 1..=100);
    report.required(affinity, &format!("nodeAffinity.{REQUIRED}"), &["nodeSelectorTerms"]);
    for terms in [format!("{REQUIRED}.nodeSelectorTerms"), format!("{PREFERRED}.preference")] {
        expressions(affinity, &format!("nodeAffinity.{terms}"), &NODE_OPERATORS, report);
        report.choice(affinity, &format!("nodeAffinity.{terms}.matchFields.key"), &["metadata.name"]);
        report.choice(affinity, &format!("nodeAffinity.{terms}.matchFields.operator"), &NODE_OPERATORS[..2]);
    }
    for terms in [REQUIRED.into(), format!("{PREFERRED}.podAffinityTerm")] {
        let terms = format!("podAffinity|podAntiAffinity.{terms}");
        report.required(affinity, &terms, &["topologyKey"]);
        report.texts(affinity, &format!("{terms}.topologyKey"), syntax::qualified_name);
        let selectors = format!("{terms}.labelSelector|namespaceSelector");
        labels(affinity, &format!("{selectors}.matchLabels"), report);
        expressions(affinity, &selectors, &NODE_OPERATORS[..4], report);
    }
}

fn expressions(base: &Cursor, selectors: &str, operators: &[&str], report: &mut Report) {
    for expression in base.select(&format!("{selectors}.matchExpressions")) {
        let operator = expression.text_of("operator");
        report.check(&expression, syntax::qualified_name(expression.text_of("key")));
        report.check(&expression, syntax::one_of(operator, operators));
        report.texts(&expression, "values", syntax::label_value);
        let wanted = match (operator, expression.select("values").len()) {
            ("In" | "NotIn", 0) => "at least one value",
            ("Exists" | "DoesNotExist", 1..) => "no values",
            ("Gt" | "Lt", 0 | 2..) => "exactly one value",
            _ => continue,
        };
        report.fatal(
            &expression,
            format!("the operator {operator} takes {wanted}"),
            "change the operator or the values",
        );
    }
}
