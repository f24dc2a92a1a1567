//! Walks a rendered object as JSON, and traces what is wrong in it back to the input that said it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde_json::Value;
use trainyard_api::spelling::nearest;
use trainyard_api::syntax::{BadValue, one_of};

use crate::problem::{Field, Problems, Severity};

#[derive(Clone, Copy)]
enum Hop<'a> {
    Field(&'a str),
    Entry(&'a str),
    Item(&'a Value),
}

/// A value, and the way to it.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    trail: Vec<Hop<'a>>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, trail: Vec::new() }
    }

    fn then(&self, hop: Hop<'a>, value: &'a Value) -> Self {
        Self { value, trail: self.trail.iter().copied().chain([hop]).collect() }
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
            let node = self.then(Hop::Field(key), value);
            match value.as_array() {
                Some(items) => found.extend(items.iter().map(|item| node.then(Hop::Item(item), item))),
                None => found.push(node),
            }
        }
        match rest {
            Some(rest) => found.iter().flat_map(|node| node.select(rest)).collect(),
            None => found,
        }
    }

    /// The entries of the maps at a path.
    pub fn entries(&self, pattern: &str) -> Vec<(&'a str, Self)> {
        let of = |map: Self| {
            let entries = map.value.as_object().into_iter().flatten();
            entries.map(move |(key, value)| (key.as_str(), map.then(Hop::Entry(key), value)))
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

    /// How many hops of the trail a layer has, and the field that they lead to.
    fn follow(&self, (field, layer): &Layer) -> (usize, Field) {
        let (mut value, mut field) = (layer, field.clone());
        for (depth, hop) in self.trail.iter().enumerate() {
            let next = match *hop {
                Hop::Field(key) if field.path.is_empty() => value.get(key).map(|it| (key.to_owned(), it)),
                Hop::Field(key) => value.get(key).map(|it| (format!(".{key}"), it)),
                Hop::Entry(key) => value.get(key).map(|it| (format!("[{key}]"), it)),
                Hop::Item(item) => place_of(item, value).map(|index| (format!("[{index}]"), &value[index])),
            };
            let Some((suffix, next)) = next else { return (depth, field) };
            field.path.push_str(&suffix);
            value = next;
        }
        (self.trail.len(), field)
    }
}

/// Merging moves items and adds to them, so one is known by its key.
fn place_of(item: &Value, list: &Value) -> Option<usize> {
    let list = list.as_array()?;
    list.iter().position(|other| other == item).or_else(|| {
        let key = ["mountPath", "name"].into_iter().find(|key| item.get(key).is_some())?;
        list.iter().position(|other| other[key] == item[key])
    })
}

/// One of the inputs that an object was merged from, and where it stands.
pub(super) type Layer = (Field, Value);
type Layers<'a> = LazyCell<Vec<Layer>, Box<dyn FnOnce() -> Vec<Layer> + 'a>>;

/// Collects the faults of one object.
pub(super) struct Report<'a> {
    layers: Layers<'a>,
    pub problems: &'a mut Problems,
}

impl<'a> Report<'a> {
    /// The layers are in the order of merging, and are built only once there is a fault.
    pub fn new(layers: impl FnOnce() -> Vec<Layer> + 'a, problems: &'a mut Problems) -> Self {
        Self { layers: LazyCell::new(Box::new(layers)), problems }
    }

    /// The last layer that has the node is the one that said it.
    pub fn field_of(&self, node: &Node) -> Field {
        let deepest = self.layers.iter().map(|layer| node.follow(layer)).max_by_key(|(depth, _)| *depth);
        deepest.map_or_else(|| Field::in_job("spec"), |(_, field)| field)
    }

    pub fn add(&mut self, severity: Severity, node: &Node, message: impl Into<String>, fix: impl Into<String>) {
        if self.problems.has_room(severity) {
            self.problems.add(severity, self.field_of(node), message, fix);
        }
    }

    pub fn fatal(&mut self, node: &Node, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Fatal, node, message, fix);
    }

    pub fn check(&mut self, node: &Node, result: Result<(), BadValue>) {
        if let Err(BadValue { message, fix }) = result {
            self.fatal(node, message, fix);
        }
    }

    /// Holds each text at a path to a rule.
    pub fn texts(&mut self, base: &Node, pattern: &str, rule: impl Fn(&str) -> Result<(), BadValue>) {
        for node in base.select(pattern) {
            self.check(&node, rule(node.text()));
        }
    }

    pub fn choice(&mut self, base: &Node, pattern: &str, choices: &[&str]) {
        self.texts(base, pattern, |text| one_of(text, choices));
    }

    pub fn range(&mut self, base: &Node, pattern: &str, range: RangeInclusive<i32>) {
        for node in base.select(pattern) {
            if node.value.as_i64().is_some_and(|it| !i32::try_from(it).is_ok_and(|it| range.contains(&it))) {
                let fix = format!("use a number from {} to {}", range.start(), range.end());
                self.fatal(&node, format!("{} is out of range", node.value), fix);
            }
        }
    }

    pub fn required(&mut self, base: &Node, pattern: &str, fields: &[&str]) {
        for node in base.select(pattern) {
            for field in fields.iter().filter(|field| !node.has(field)) {
                self.fatal(&node, format!("{field} is missing or empty"), "set it");
            }
        }
    }

    pub fn exactly_one(&mut self, base: &Node, pattern: &str, fields: &[&str]) {
        for node in base.select(pattern) {
            let count = fields.iter().filter(|field| node.has(field)).count();
            if count != 1 {
                self.fatal(&node, format!("has {count} of {}", fields.join(", ")), "set exactly one");
            }
        }
    }

    /// Each text at a path must be among `known`, which are things of this kind.
    pub fn references(&mut self, base: &Node, pattern: &str, kind: &str, known: &[&str]) {
        for node in base.select(pattern) {
            self.reference(Severity::Fatal, &node, kind, known);
        }
    }

    pub fn reference(&mut self, severity: Severity, node: &Node, kind: &str, known: &[&str]) {
        if self.problems.has_room(severity) && !known.contains(&node.text()) {
            let fix = match nearest(node.text(), known) {
                Some(name) => format!("did you mean {name:?}?"),
                None => format!("add that {kind}, or name one that exists"),
            };
            self.add(severity, node, format!("there is no {kind} {:?}", node.text()), fix);
        }
    }

    /// No two texts at a path may be the same.
    pub fn unique(&mut self, base: &Node, pattern: &str) {
        let mut seen = BTreeSet::new();
        for node in base.select(pattern).iter().filter(|node| !seen.insert(node.text())) {
            self.fatal(node, format!("{:?} is used twice", node.text()), "rename one of the two");
        }
    }
}
