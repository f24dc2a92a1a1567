//! Merges each container's requests and limits, and refuses a result that no pod can have.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use trainyard_api::device::{is_device, units};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::quantity::Amount;
use trainyard_api::runtime::Runtime;
use trainyard_api::syntax::{self, BadValue};
use trainyard_api::trainjob::TrainJob;

use crate::input::sources::each_container;
use crate::problem::{Field, Problems, Severity, Subject};

const MIN_MEMORY_BYTES: u64 = 1 << 20;
const HUGE_PAGES: &str = "hugepages-";

/// The request or limit that is in force for one resource, and where it was written.
struct Entry<'a> {
    quantity: &'a Quantity,
    field: Field,
}

type Merged<'a> = BTreeMap<&'a str, Entry<'a>>;

/// Merges the resources of the runtime, of each patch and of `resourcesPerNode`. The later wins, key by key.
pub(crate) fn apply(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let per_node = job.spec.trainer.as_ref().and_then(|trainer| trainer.resources_per_node.as_ref());
    each_container(job, runtime, spec, |source, container| {
        let mut layers = vec![(source.field.child("resources"), container.resources.as_ref())];
        layers.extend(source.patches.iter().map(|(field, patch)| (field.child("resources"), patch.resources.as_ref())));
        if source.is_node() {
            layers.push((Field::in_job("spec.trainer.resourcesPerNode"), per_node));
        }
        let requests = merge(&layers, "requests", |layer| layer.requests.as_ref());
        let limits = merge(&layers, "limits", |layer| layer.limits.as_ref());
        check(&requests, &limits, problems);
        let has_claims = job.spec.trainer.as_ref().is_some_and(|it| !it.resource_claims_per_node.is_empty());
        check_inherited_devices(&limits, source.is_node() && has_claims, problems);

        let claims = container.resources.as_ref().and_then(|resources| resources.claims.clone());
        let merged = ResourceRequirements { claims, limits: quantities(&limits), requests: quantities(&requests) };
        container.resources = Some(merged).filter(|merged| *merged != ResourceRequirements::default());
    });
}

fn merge<'a>(
    layers: &[(Field, Option<&'a ResourceRequirements>)],
    section: &str,
    select: impl Fn(&'a ResourceRequirements) -> Option<&'a BTreeMap<String, Quantity>>,
) -> Merged<'a> {
    let mut merged = Merged::new();
    for (field, layer) in layers {
        for (name, quantity) in layer.and_then(&select).into_iter().flatten() {
            merged.insert(name, Entry { quantity, field: field.item(section, name) });
        }
    }
    merged
}

fn quantities(merged: &Merged) -> Option<BTreeMap<String, Quantity>> {
    (!merged.is_empty()).then(|| merged.iter().map(|(&name, entry)| (name.into(), entry.quantity.clone())).collect())
}

fn check(requests: &Merged, limits: &Merged, problems: &mut Problems) {
    let has = |name| requests.contains_key(name) || limits.contains_key(name);
    for (name, entry) in limits.iter().chain(requests.iter().filter(|(name, _)| !limits.contains_key(*name))) {
        problems.check(Severity::Fatal, || entry.field.clone(), check_name(name));
        if name.starts_with(HUGE_PAGES) && !has("cpu") && !has("memory") {
            problems.fatal(entry.field.clone(), "huge pages need cpu or memory beside them", "ask for memory too");
        }
    }
    let limit_amounts: BTreeMap<_, _> = limits.iter().map(|(name, it)| (name, parse(name, it, problems))).collect();
    if let (Some(limit), Some(Some(amount))) = (limits.get("memory"), limit_amounts.get(&"memory"))
        && (1..MIN_MEMORY_BYTES).contains(&amount.ceil())
    {
        let message = format!("a limit of {} is less than a mebibyte, in which no process starts", limit.quantity.0);
        problems.fatal(limit.field.clone(), message, "add a unit such as Mi or Gi; m means thousandths");
    }
    for (name, request) in requests {
        let Some(requested) = parse(name, request, problems) else { continue };
        let Some(limit) = limits.get(name) else {
            if !can_overcommit(name) {
                let fix = format!("set limits[{name}] to {} too", request.quantity.0);
                problems.fatal(request.field.clone(), format!("a request for {name} needs an equal limit"), fix);
            }
            continue;
        };
        let Some(limited) = limit_amounts[name] else { continue };
        if can_overcommit(name) && requested > limited {
            report_clash(request, limit, "is above", "raise the limit or lower the request", problems);
        } else if !can_overcommit(name) && requested != limited {
            report_clash(request, limit, "differs from", "set the request and the limit to one value", problems);
        }
    }
}

/// Warns a job that asks for one kind of device and also inherits another from the runtime, which is rarely meant.
fn check_inherited_devices(limits: &Merged, has_claims: bool, problems: &mut Problems) {
    let devices = |subject| {
        limits.iter().filter(move |(name, it)| it.field.subject == subject && is_device(name) && units(it.quantity) > 0)
    };
    let field = match devices(Subject::TrainJob).next() {
        Some((_, entry)) => entry.field.clone(),
        None if has_claims => Field::in_job("spec.trainer.resourceClaimsPerNode"),
        None => return,
    };
    for (name, entry) in devices(Subject::Runtime) {
        let message = format!("the pods also get the runtime's {} of {name}", entry.quantity.0);
        problems.warning(field.clone(), message, format!("set limits[{name}] to 0, or repeat it if you want both"));
    }
}

fn check_name(name: &str) -> Result<(), BadValue> {
    if name.contains('/') || name.starts_with(HUGE_PAGES) {
        return syntax::qualified_name(name);
    }
    let unknown = |error: BadValue| {
        let is_device = name.to_lowercase().contains("gpu");
        let fix = if is_device { "name the device with its vendor, as in nvidia.com/gpu".into() } else { error.fix };
        BadValue::new(format!("{name:?} is not a resource"), fix)
    };
    syntax::one_of(name, &["cpu", "memory", "ephemeral-storage"]).map_err(unknown)
}

fn parse(name: &str, entry: &Entry, problems: &mut Problems) -> Option<Amount> {
    let text = &entry.quantity.0;
    let page = name.strip_prefix(HUGE_PAGES).and_then(|size| size.parse().ok()).map(Amount::ceil);
    let (message, fix) = match text.parse::<Amount>() {
        Ok(amount) if page.is_some_and(|page| !amount.ceil().is_multiple_of(page)) => {
            (format!("{text} is not a whole number of pages"), "ask for a multiple of the page's size")
        }
        Ok(amount) if amount.is_whole() || !is_extended(name) => return Some(amount),
        Ok(_) => (format!("{text} is not a whole number of devices"), "ask for whole devices, or for a MIG slice"),
        Err(error) => (format!("{text:?} {error}"), "write a quantity such as 2, 500m or 16Gi"),
    };
    problems.fatal(entry.field.clone(), message, fix);
    None
}

/// Reports a request and a limit that do not fit together, at the TrainJob's field if either is in the TrainJob.
fn report_clash(request: &Entry, limit: &Entry, relation: &str, fix: &str, problems: &mut Problems) {
    let blamed = if limit.field.subject == Subject::TrainJob && request.field.subject == Subject::Runtime {
        limit
    } else {
        request
    };
    let whose = |entry: &Entry| if entry.field.subject == blamed.field.subject { "the" } else { "the runtime's" };
    let (requested, limited) = (&request.quantity.0, &limit.quantity.0);
    let message = format!("{} request of {requested} {relation} {} limit of {limited}", whose(request), whose(limit));
    problems.fatal(blamed.field.clone(), message, fix);
}

/// Whether a device plugin, not Kubernetes itself, defines the resource.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

fn can_overcommit(name: &str) -> bool {
    !is_extended(name) && !name.starts_with(HUGE_PAGES)
}
