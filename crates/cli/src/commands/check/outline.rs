//! Where in a file each field was written.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};
use trainyard_api::yaml;

/// A value's shape, without its content.
pub(super) enum Outline {
    Null,
    Scalar,
    List(Vec<Spanned<Outline>>),
    /// The entries are sorted by their keys, so that a map with many faults is not searched from its start for each.
    Map {
        first_key: Option<Location>,
        entries: Vec<(Spanned<String>, Spanned<Outline>)>,
    },
}

impl Outline {
    /// The outline of a file: a list of its documents, without the empty ones.
    pub fn of(text: &str) -> Self {
        let mut documents: Vec<Spanned<Self>> = yaml::read_as(text.as_bytes()).unwrap_or_default();
        documents.retain(|document| !matches!(document.value, Self::Null));
        Self::List(documents)
    }

    /// The line, the column and the width of a field. For a missing field, they are those of its nearest parent.
    pub fn find(&self, path: &str) -> Option<((usize, usize), usize)> {
        let (mut outline, mut found) = (self, None);
        for step in steps(path) {
            let next = match outline {
                Self::List(items) => {
                    step.parse().ok().and_then(|index: usize| items.get(index)).map(|item| (start(item), item))
                }
                Self::Map { entries, .. } => {
                    let place = entries.binary_search_by(|(key, _)| key.value.as_str().cmp(step)).ok();
                    place.map(|place| (entries[place].0.defined, &entries[place].1))
                }
                Self::Null | Self::Scalar => None,
            };
            let Some((location, value)) = next else { break };
            (outline, found) = (&value.value, Some(location));
        }
        let number = |number| usize::try_from(number).unwrap_or(1);
        found.map(|at| ((number(at.line()), number(at.column())), number(at.span().len()).max(1)))
    }
}

/// A map has no token of its own to mark, so its first key stands for it.
fn start(item: &Spanned<Outline>) -> Location {
    match &item.value {
        Outline::Map { first_key, .. } => first_key.unwrap_or(item.defined),
        _ => item.defined,
    }
}

/// The parts of a path such as `limits[nvidia.com/gpu]` or `env[0].name`.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(']').flat_map(|part| {
        let (fields, key) = part.split_once('[').map_or((part, None), |(fields, key)| (fields, Some(key)));
        fields.split('.').filter(|field| !field.is_empty()).chain(key)
    })
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Shape)
    }
}

struct Shape;

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E: Error>(self, _: $type) -> Result<Outline, E> { Ok(Outline::Scalar) })*
    };
}

impl<'de> Visitor<'de> for Shape {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(self) -> Result<Outline, E> {
        Ok(Outline::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Outline, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Outline::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Outline, A::Error> {
        let mut entries: Vec<(Spanned<String>, _)> =
            std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>()?;
        let first_key = entries.first().map(|(key, _)| key.defined);
        entries.sort_unstable_by(|(one, _), (other, _)| one.value.cmp(&other.value));
        Ok(Outline::Map { first_key, entries })
    }
}
