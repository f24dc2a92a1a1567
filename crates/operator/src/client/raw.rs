//! An object of any kind, as the API server sent it. Any user can store a time that Kubernetes takes and our types do
//! not, and one such object would fail each list of its kind, in all namespaces. So objects are parsed one by one.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::api::ApiResource;
use kube::core::error_boundary::InvalidObject;
use kube::core::{DeserializeGuard, DynamicResourceScope};
use kube::{Resource, ResourceExt};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// An object's JSON text. With `METADATA_ONLY`, the API server is asked for the metadata alone.
#[derive(Clone, Debug)]
pub struct Raw<const METADATA_ONLY: bool = false> {
    /// This holds only the namespace, the name and the resource version.
    identity: ObjectMeta,
    /// The text lacks `managedFields`, which are half of an object's bytes and would take most of the time to parse.
    text: String,
}

#[derive(Deserialize)]
struct Head<'a> {
    #[serde(borrow)]
    metadata: Identity<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identity<'a> {
    namespace: Option<String>,
    name: Option<String>,
    resource_version: Option<String>,
    #[serde(borrow)]
    managed_fields: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Described {
    metadata: ObjectMeta,
}

impl<const METADATA_ONLY: bool> Raw<METADATA_ONLY> {
    fn new(text: &str) -> serde_json::Result<Self> {
        let Identity { namespace, name, resource_version, managed_fields } =
            serde_json::from_str::<Head>(text)?.metadata;
        let text = managed_fields.map(RawValue::get).map_or_else(
            || text.into(),
            |part| {
                let start = part.as_ptr().addr() - text.as_ptr().addr();
                [&text[..start], "null", &text[start + part.len()..]].concat()
            },
        );
        Ok(Self { identity: ObjectMeta { namespace, name, resource_version, ..ObjectMeta::default() }, text })
    }

    pub fn into_plain(self) -> Raw {
        Raw { identity: self.identity, text: self.text }
    }
}

impl Raw {
    pub fn parse<K: DeserializeOwned>(&self) -> serde_json::Result<K> {
        serde_json::from_str(&self.text)
    }

    /// Parses the object. One that does not parse is reduced to its name, and so concerns no job.
    pub fn parse_or_name<K: DeserializeOwned>(self) -> Option<K> {
        let object = self.parse().or_else(|error| {
            let kind = std::any::type_name::<K>();
            tracing::warn!(%error, kind, namespace = self.namespace(), name = self.name_any(), "skipped an object that does not parse");
            serde_json::from_str(&json!({"metadata": self.identity}).to_string())
        });
        object.ok()
    }

    /// Parses the object. One that does not parse yields the error, and as much of its metadata as does parse.
    pub fn guarded<K: DeserializeOwned>(self) -> DeserializeGuard<K> {
        let object = self.parse().or_else(|_| {
            // The second parse names the bad field, where the first gives a column in a text that nobody sees.
            let value = self.parse::<Value>().map_err(|error| error.to_string())?;
            serde_path_to_error::deserialize(value).map_err(|error| error.to_string())
        });
        DeserializeGuard(object.map_err(|error| InvalidObject { error, metadata: self.into_metadata() }))
    }

    /// Returns the metadata, or only the identity if the metadata does not parse.
    pub fn into_metadata(self) -> ObjectMeta {
        self.parse().map_or(self.identity, |Described { metadata }| metadata)
    }
}

impl<'de, const METADATA_ONLY: bool> Deserialize<'de> for Raw<METADATA_ONLY> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(<&RawValue>::deserialize(input)?.get()).map_err(D::Error::custom)
    }
}

impl<const METADATA_ONLY: bool> Resource for Raw<METADATA_ONLY> {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(kind: &ApiResource) -> Cow<'_, str> {
        kind.kind.as_str().into()
    }

    fn group(kind: &ApiResource) -> Cow<'_, str> {
        kind.group.as_str().into()
    }

    fn version(kind: &ApiResource) -> Cow<'_, str> {
        kind.version.as_str().into()
    }

    fn plural(kind: &ApiResource) -> Cow<'_, str> {
        kind.plural.as_str().into()
    }

    fn metadata_api() -> bool {
        METADATA_ONLY
    }

    fn meta(&self) -> &ObjectMeta {
        &self.identity
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.identity
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Event;
    use kube::api::WatchEvent;
    use trainyard_api::trainjob::TrainJob;

    use super::*;

    const LATE: &str = "9999-12-31T23:59:59Z";
    const FINE: &str = "2000-01-01T00:00:00Z";

    fn watched(object: &impl ToString) -> Raw {
        let line = format!(r#"{{"type": "ADDED", "object": {}}}"#, object.to_string());
        let WatchEvent::Added(raw) = serde_json::from_str(&line).unwrap() else { panic!() };
        raw
    }

    #[test]
    fn as_much_of_an_object_is_kept_as_can_be_read() {
        let event = |applied: &str, seen: &str| -> Event {
            let metadata = json!({"name": "e", "resourceVersion": "7", "managedFields": [{"time": applied}]});
            watched(&json!({"metadata": metadata, "reason": "Why", "firstTimestamp": seen})).parse_or_name().unwrap()
        };
        let kept = [event(FINE, FINE), event(LATE, FINE), event(FINE, LATE)];
        assert!(kept.iter().all(|it| it.metadata.resource_version.as_deref() == Some("7")));
        assert_eq!(kept.map(|it| it.reason.is_some()), [true, true, false]);
    }

    #[test]
    fn one_that_is_nested_too_deeply_keeps_its_name() {
        let fields = format!("{}1{}", r#"{"f": "#.repeat(500), "}".repeat(500));
        let bookkeeping = format!(r#"{{"metadata": {{"name": "e", "managedFields": [{{"fieldsV1": {fields}}}]}}}}"#);
        assert_eq!(watched(&bookkeeping).parse_or_name::<Event>().unwrap().name_any(), "e");
        let job = watched(&format!(r#"{{"metadata": {{"name": "j", "uid": "u"}}, "spec": {fields}}}"#));
        assert_eq!(job.guarded::<TrainJob>().0.unwrap_err().metadata.uid.as_deref(), Some("u"));
    }

    #[test]
    fn only_the_objects_own_managed_fields_are_cut_out() {
        let decoy = json!({"managedFields": [{"manager": "é"}]});
        let mut object =
            json!({"data": decoy, "message": decoy.to_string(), "metadata": decoy, "spec": {"metadata": decoy}});
        let kept: Value = watched(&object).parse().unwrap();
        object["metadata"]["managedFields"] = Value::Null;
        assert_eq!(kept, object);
    }

    #[test]
    fn a_guarded_object_names_its_bad_field_and_keeps_its_metadata_if_that_parses() {
        let job = |created: &str| {
            let spec = json!({"runtimeRef": {"name": "r"}, "trainer": {"numNodes": "many"}});
            let object = json!({"metadata": {"name": "j", "uid": "u", "creationTimestamp": created}, "spec": spec});
            watched(&object).guarded::<TrainJob>().0.unwrap_err()
        };
        assert!(job(FINE).error.starts_with("spec.trainer.numNodes: invalid type"), "{}", job(FINE));
        assert_eq!([job(FINE).metadata.uid, job(LATE).metadata.uid], [Some("u".into()), None]);
        assert_eq!(job(LATE).metadata.name.as_deref(), Some("j"));
    }
}
