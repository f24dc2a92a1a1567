//! Walks a rendered object as JSON, and traces each problem back to the field of the input that caused it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde_json::Value;
use trainyard_api::spelling::nearest;
use trainyard_api::syntax::{BadValue, one_of};

use crate::problem::{Field, Problems, Severity};

#[derive(Clone, Copy)]
enum Segment<'a> {
    Field(&'a str),
    Entry(&'a str),
    Item(&'a Value),
}

/// A value within the rendered object, and its path from the root.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub value: &'a Value,
    path: Vec<Segment<'a>>,
}

impl<'a> Cursor<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: Vec::new() }
    }

    fn then(&self, segment: Segment<'a>, value: &'a Value) -> Self {
        Self { value, path: self.path.iter().copied().chain([segment]).collect() }
    }

    /// The values at a dotted path, in which `a|b` is either field and `*` is any. A list stands for its items. An
    /// empty text is passed over, since to Kubernetes it is unset.
    pub fn select(&self, pattern: &str) -> Vec<Self> {
        let (names, rest) = pattern.split_once('.').map_or((pattern, None), |(names, rest)| (names, Some(rest)));
        let mut found = Vec::new();
        for (key, value) in self.value.as_object().into_iter().flatten() {
            if value.is_null() || value == "" || !names.split('|').any(|name| name == "*" || name == key) {
                continue;
            }
            let cursor = self.then(Segment::Field(key), value);
            match value.as_array() {
                Some(items) => found.extend(items.iter().map(|item| cursor.then(Segment::Item(item), item))),
                None => found.push(cursor),
            }
        }
        match rest {
            Some(rest) => found.iter().flat_map(|cursor| cursor.select(rest)).collect(),
            None => found,
        }
    }

    /// The entries of the maps at a path.
    pub fn entries(&self, pattern: &str) -> Vec<(&'a str, Self)> {
        let of = |map: Self| {
            let entries = map.value.as_object().into_iter().flatten();
            entries.map(move |(key, value)| (key.as_str(), map.then(Segment::Entry(key), value)))
        };
        self.select(pattern).into_iter().flat_map(of).collect()
    }

    pub fn text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    /// The text of a field, or an empty one.
    pub fn text_of(&self, field: &str) -> &'a str {
        self.value[field].as_str().unwrap_or_default()
    }

    /// The texts at a path.
    pub fn texts(&self, pattern: &str) -> Vec<&'a str> {
        self.select(pattern).iter().map(Self::text).collect()
    }

    pub fn has(&self, field: &str) -> bool {
        let value = &self.value[field];
        !value.is_null() && value != "" && value.as_array().is_none_or(|items| !items.is_empty())
    }

    /// Follows this cursor's path in one layer. Returns how many segments the layer has, and the field they lead to.
    fn follow(&self, (field, layer): &Layer) -> (usize, Field) {
        let (mut value, mut field) = (layer, field.clone());
        for (depth, segment) in self.path.iter().enumerate() {
            let next = match *segment {
                Segment::Field(key) if field.path.is_empty() => value.get(key).map(|it| (key.to_owned(), it)),
                Segment::Field(key) => value.get(key).map(|it| (format!(".{key}"), it)),
                Segment::Entry(key) => value.get(key).map(|it| (format!("[{key}]"), it)),
                Segment::Item(item) => place_of(item, value).map(|index| (format!("[{index}]"), &value[index])),
            };
            let Some((suffix, next)) = next else { return (depth, field) };
            field.path.push_str(&suffix);
            value = next;
        }
        (self.path.len(), field)
    }
}

/// The index of an item in a layer's list. Merging moves items and adds fields to them, so it may be found by its key.
fn place_of(item: &Value, list: &Value) -> Option<usize> {
    let list = list.as_array()?;
    list.iter().position(|other| other == item).or_else(|| {
        let key = ["mountPath", "name"].into_iter().find(|key| item.get(key).is_some())?;
        list.iter().position(|other| other[key] == item[key])
    })
}

/// One of the inputs that an object was merged from, and the field that holds it.
pub(super) type Layer = (Field, Value);
type Layers<'a> = LazyCell<Vec<Layer>, Box<dyn FnOnce() -> Vec<Layer> + 'a>>;

/// Applies rules to one object, and collects the problems.
pub(super) struct Report<'a> {
    layers: Layers<'a>,
    pub problems: &'a mut Problems,
}

impl<'a> Report<'a> {
    /// `layers` returns the inputs in the order of merging. It is called only once there is a problem.
    pub fn new(layers: impl FnOnce() -> Vec<Layer> + 'a, problems: &'a mut Problems) -> Self {
        Self { layers: LazyCell::new(Box::new(layers)), problems }
    }

    /// The field of the input that a value came from. That is in the last layer that has most of the value's path.
    pub fn field_of(&self, cursor: &Cursor) -> Field {
        let deepest = self.layers.iter().map(|layer| cursor.follow(layer)).max_by_key(|(depth, _)| *depth);
        deepest.map_or_else(|| Field::in_job("spec"), |(_, field)| field)
    }

    pub fn add(&mut self, severity: Severity, cursor: &Cursor, message: impl Into<String>, fix: impl Into<String>) {
        if self.problems.has_room(severity) {
            self.problems.add(severity, self.field_of(cursor), message, fix);
        }
    }

    pub fn fatal(&mut self, cursor: &Cursor, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Fatal, cursor, message, fix);
    }

    pub fn check(&mut self, cursor: &Cursor, result: Result<(), BadValue>) {
        if let Err(BadValue { message, fix }) = result {
            self.fatal(cursor, message, fix);
        }
    }

    /// Checks each text at a path with a rule.
    pub fn texts(&mut self, base: &Cursor, pattern: &str, rule: impl Fn(&str) -> Result<(), BadValue>) {
        for cursor in base.select(pattern) {
            self.check(&cursor, rule(cursor.text()));
        }
    }

    pub fn choice(&mut self, base: &Cursor, pattern: &str, choices: &[&str]) {
        self.texts(base, pattern, |text| one_of(text, choices));
    }

    pub fn range(&mut self, base: &Cursor, pattern: &str, range: RangeInclusive<i32>) {
        for cursor in base.select(pattern) {
            if cursor.value.as_i64().is_some_and(|it| !i32::try_from(it).is_ok_and(|it| range.contains(&it))) {
                let fix = format!("use a number from {} to {}", range.start(), range.end());
                self.fatal(&cursor, format!("{} is out of range", cursor.value), fix);
            }
        }
    }

    pub fn required(&mut self, base: &Cursor, pattern: &str, fields: &[&str]) {
        for cursor in base.select(pattern) {
            for field in fields.iter().filter(|field| !cursor.has(field)) {
                self.fatal(&cursor, format!("{field} is missing or empty"), "set it");
            }
        }
    }

    pub fn exactly_one(&mut self, base: &Cursor, pattern: &str, fields: &[&str]) {
        for cursor in base.select(pattern) {
            let count = fields.iter().filter(|field| cursor.has(field)).count();
            if count != 1 {
                self.fatal(&cursor, format!("has {count} of {}", fields.join(", ")), "set exactly one");
            }
        }
    }

    /// Each text at a path must be among the `known` names. `kind` says in a message what they name.
    pub fn references(&mut self, base: &Cursor, pattern: &str, kind: &str, known: &[&str]) {
        for cursor in base.select(pattern) {
            self.reference(Severity::Fatal, &cursor, kind, known);
        }
    }

    pub fn reference(&mut self, severity: Severity, cursor: &Cursor, kind: &str, known: &[&str]) {
        if self.problems.has_room(severity) && !known.contains(&cursor.text()) {
            let fix = match nearest(cursor.text(), known) {
                Some(name) => format!("did you mean {name:?}?"),
                None => format!("add that {kind}, or name one that exists"),
            };
            self.add(severity, cursor, format!("there is no {kind} {:?}", cursor.text()), fix);
        }
    }

    /// No two texts at a path may be the same.
    pub fn unique(&mut self, base: &Cursor, pattern: &str) {
        let mut seen = BTreeSet::new();
        for cursor in base.select(pattern).iter().filter(|cursor| !seen.insert(cursor.text())) {
            self.fatal(cursor, format!("{:?} is used twice", cursor.text()), "rename one of the two");
        }
    }
}
