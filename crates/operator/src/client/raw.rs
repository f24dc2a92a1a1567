//! An object of any kind, as the API server sent it. Any user can store a time that Kubernetes takes and our types do
//! not, and one such object would fail each list of its kind, in all namespaces. So objects are parsed one by one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::Resource;
use kube::api::ApiResource;
use kube::core::error_boundary::InvalidObject;
use kube::core::{DeserializeGuard, DynamicResourceScope};
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

/// An object of which only the metadata is parsed. With `METADATA_ONLY`, the API server is asked for nothing else.
#[derive(Clone, Debug)]
pub struct Raw<const METADATA_ONLY: bool = false> {
    /// If the metadata does not parse, this holds only the namespace, the name and the resource version.
    metadata: ObjectMeta,
    metadata_error: Option<String>,
    /// The object's top-level fields, with empty metadata.
    fields: Fields,
}

type Fields = BTreeMap<String, Box<RawValue>>;

fn deserializer(fields: &Fields) -> impl Deserializer<'_, Error = serde_json::Error> {
    MapDeserializer::new(fields.iter().map(|(name, value)| (name.as_str(), &**value)))
}

impl<const METADATA_ONLY: bool> Raw<METADATA_ONLY> {
    fn new(mut fields: Fields) -> serde_json::Result<Self> {
        let text = fields.insert("metadata".into(), to_raw_value(&json!({}))?);
        let mut entries: Fields = serde_json::from_str(text.ok_or_else(|| Error::missing_field("metadata"))?.get())?;
        // Any client can put a time there that does not parse, and that must not make the object unreadable.
        entries.remove("managedFields");
        let error = match ObjectMeta::deserialize(deserializer(&entries)) {
            Ok(metadata) => return Ok(Self { metadata, metadata_error: None, fields }),
            Err(error) => format!("metadata: {error}"),
        };
        entries.retain(|name, _| matches!(name.as_str(), "namespace" | "name" | "resourceVersion"));
        let metadata = ObjectMeta::deserialize(deserializer(&entries))?;
        Ok(Self { metadata, metadata_error: Some(error), fields })
    }

    pub fn into_plain(self) -> Raw {
        Raw { metadata: self.metadata, metadata_error: self.metadata_error, fields: self.fields }
    }
}

impl Raw {
    /// Parses the object. One that does not parse yields the error, and as much of its metadata as does parse.
    pub fn parse<K: Resource + DeserializeOwned>(self) -> Result<K, Box<InvalidObject>> {
        self.parse_with(describe::<K>)
    }

    fn parse_with<K: Resource + DeserializeOwned>(
        self,
        describe: fn(&Fields, &serde_json::Error) -> String,
    ) -> Result<K, Box<InvalidObject>> {
        let Self { metadata, metadata_error, fields } = self;
        let parsed = match metadata_error {
            Some(error) => Err(error),
            None => K::deserialize(deserializer(&fields)).map_err(|error| describe(&fields, &error)),
        };
        match parsed {
            Ok(mut object) => {
                *object.meta_mut() = metadata;
                Ok(object)
            }
            Err(error) => Err(Box::new(InvalidObject { error, metadata })),
        }
    }

    /// Parses the object. One that does not parse is reduced to its name, and so concerns no job.
    pub fn parse_or_name<K: Resource + DeserializeOwned>(self) -> Option<K> {
        let InvalidObject { error, metadata } = match self.parse_with(|_, error| error.to_string()) {
            Ok(object) => return Some(object),
            Err(invalid) => *invalid,
        };
        let ObjectMeta { namespace, name, resource_version, .. } = metadata;
        tracing::warn!(
            error,
            kind = std::any::type_name::<K>(),
            namespace,
            name,
            "skipped an object that does not parse"
        );
        let metadata = ObjectMeta { namespace, name, resource_version, ..ObjectMeta::default() };
        serde_json::from_str(&json!({"metadata": metadata}).to_string()).ok()
    }

    /// Does what [`Self::parse`] does, with a result that counts as a resource.
    pub fn guarded<K: Resource + DeserializeOwned>(self) -> DeserializeGuard<K> {
        DeserializeGuard(self.parse().map_err(|invalid| *invalid))
    }

    /// Returns one top-level field, if the object has it and it parses.
    pub fn field<T: DeserializeOwned>(&self, name: &str) -> serde_json::Result<Option<T>> {
        self.fields.get(name).map_or(Ok(None), |value| serde_json::from_str(value.get()))
    }

    pub fn into_metadata(self) -> ObjectMeta {
        self.metadata
    }
}

/// Parses once more to name the bad field, since `error` gives only a column in a text that nobody sees.
fn describe<K: DeserializeOwned>(fields: &Fields, error: &serde_json::Error) -> String {
    let by_path = serde_json::to_value(fields).ok().and_then(|it| serde_path_to_error::deserialize::<_, K>(it).err());
    by_path.map_or_else(|| error.to_string(), |error| error.to_string())
}

impl<'de, const METADATA_ONLY: bool> Deserialize<'de> for Raw<METADATA_ONLY> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(Fields::deserialize(input)?).map_err(D::Error::custom)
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
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Event;
    use kube::ResourceExt;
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
