//! The cache of one kind. Unlike kube's `Store`, it holds trimmed values of any type, and has indexes.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use kube::ResourceExt;
use kube::runtime::watcher::Event;
use parking_lot::RwLock;

use super::sync_state::SyncState;

/// An object's namespace, which is empty for a cluster-wide kind, and its name.
type Key = Arc<(String, String)>;

fn key(namespace: &str, name: &str) -> Key {
    Arc::new((namespace.into(), name.into()))
}

fn key_of(object: &impl ResourceExt) -> Key {
    Arc::new((object.namespace().unwrap_or_default(), object.name_any()))
}

/// A trimmed object, with its links to other objects.
pub(super) struct Row<T> {
    pub value: Arc<T>,
    pub links: Links,
}

#[derive(Clone, Default)]
pub(super) struct Links {
    /// The UID of the object that this one belongs to. It is indexed.
    pub owner_uid: Option<Arc<str>>,
    /// The name of an object that this one uses, such as a pod's node. It is indexed.
    pub uses: Option<Arc<str>>,
    /// The name of the JobSet that a Job or a pod is part of, which is also the name of its TrainJob.
    pub jobset: Option<Arc<str>>,
}

impl<T> Row<T> {
    pub fn new(value: T, links: Links) -> Self {
        Self { value: Arc::new(value), links }
    }

    pub fn unlinked(value: T) -> Self {
        Self::new(value, Links::default())
    }
}

impl<T> Clone for Row<T> {
    fn clone(&self) -> Self {
        Self { value: Arc::clone(&self.value), links: self.links.clone() }
    }
}

/// An object that was added, changed or removed.
pub(super) struct Change<'a, T> {
    pub namespace: &'a str,
    pub name: &'a str,
    /// The object's new row or, if it is gone, its last one.
    pub row: &'a Row<T>,
    pub before: Option<&'a T>,
    pub after: Option<&'a T>,
}

/// The rows of a table, or of a list that is still being read.
pub(super) struct Rows<T> {
    objects: BTreeMap<Key, Row<T>>,
    by_owner: Index<T>,
    by_use: Index<T>,
}

type Index<T> = BTreeMap<(Arc<str>, Key), Arc<T>>;

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { objects: BTreeMap::new(), by_owner: Index::new(), by_use: Index::new() }
    }
}

impl<T> Rows<T> {
    /// Replaces or removes a row, and returns the old one.
    fn set(&mut self, key: Key, new: Option<Row<T>>) -> Option<Row<T>> {
        let old = self.objects.remove(&key);
        if let Some(old) = &old {
            for (index, link) in self.indexes(&old.links) {
                index.remove(&(link, Arc::clone(&key)));
            }
        }
        if let Some(new) = new {
            for (index, link) in self.indexes(&new.links) {
                index.insert((link, Arc::clone(&key)), Arc::clone(&new.value));
            }
            self.objects.insert(key, new);
        }
        old
    }

    /// Returns each index that a row with these links is in, with its value there.
    fn indexes(&mut self, links: &Links) -> impl Iterator<Item = (&mut Index<T>, Arc<str>)> {
        let all = [(&mut self.by_owner, links.owner_uid.clone()), (&mut self.by_use, links.uses.clone())];
        all.into_iter().filter_map(|(index, link)| Some((index, link?)))
    }

    pub fn insert_if_absent(&mut self, namespace: &str, name: &str, row: Row<T>) {
        let key = key(namespace, name);
        if !self.objects.contains_key(&key) {
            self.set(key, Some(row));
        }
    }
}

/// Returns the entries with this link, in one namespace or in all.
fn matching<'a, T>(
    index: &'a Index<T>,
    link: &'a str,
    namespace: Option<&'a str>,
) -> impl Iterator<Item = (&'a Key, &'a Arc<T>)> {
    let first = (link.into(), key(namespace.unwrap_or_default(), ""));
    index
        .range(first..)
        .take_while(move |((its_link, key), _)| **its_link == *link && namespace.is_none_or(|it| key.0 == it))
        .map(|((_, key), value)| (key, value))
}

pub struct Table<T> {
    rows: RwLock<Rows<T>>,
    pub sync: SyncState,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: RwLock::default(), sync: SyncState::default() }
    }
}

impl<T> Table<T> {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<T>> {
        self.row(namespace, name).map(|row| row.value)
    }

    /// Finds nothing while the watch is down. The webhooks use this, since they cannot wait for it to come back.
    pub fn get_if_current(&self, namespace: &str, name: &str) -> Option<Arc<T>> {
        if self.sync.is_current() { self.get(namespace, name) } else { None }
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.rows.read().objects.values().map(|row| Arc::clone(&row.value)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.read().objects.is_empty()
    }

    /// Returns the objects that belong to any of these UIDs, in the order of their names. Anyone can write any UID
    /// into an object of their own, so only the owners' namespace counts.
    pub fn owned_by<'a>(&self, namespace: &str, uids: impl IntoIterator<Item = &'a str>) -> Vec<Arc<T>> {
        let rows = self.rows.read();
        if rows.by_owner.is_empty() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for uid in uids {
            found.extend(matching(&rows.by_owner, uid, Some(namespace)));
        }
        found.sort_by_key(|(key, _)| *key);
        found.into_iter().map(|(_, value)| Arc::clone(value)).collect()
    }

    /// Returns the namespace and name of each object that uses the one of this name.
    pub fn users_of(&self, name: &str, namespace: Option<&str>) -> Vec<(String, String)> {
        matching(&self.rows.read().by_use, name, namespace).map(|(key, _)| (**key).clone()).collect()
    }

    pub(super) fn row(&self, namespace: &str, name: &str) -> Option<Row<T>> {
        self.rows.read().objects.get(&(namespace.to_owned(), name.to_owned())).cloned()
    }

    pub(super) fn set(&self, namespace: &str, name: &str, row: Option<Row<T>>) {
        self.rows.write().set(key(namespace, name), row);
    }

    pub(super) fn clear(&self) {
        *self.rows.write() = Rows::default();
    }

    /// Returns a function that applies a watch's events. An object for which `trim` returns `None` is not kept.
    pub(super) fn writer<K: ResourceExt>(&self, trim: impl Fn(K) -> Option<Row<T>>) -> impl FnMut(Event<K>) {
        let mut listed = Rows::default();
        move |event| self.apply(event, &mut listed, &trim)
    }

    /// Returns a [`Self::writer`] that calls `changed` for each object whose trimmed value has changed.
    pub(super) fn comparing_writer<K: ResourceExt>(
        &self,
        trim: impl Fn(K) -> Option<Row<T>>,
        changed: impl Fn(Change<T>),
    ) -> impl FnMut(Event<K>)
    where
        T: PartialEq,
    {
        let mut write = self.writer(trim);
        let compare = move |key: &Key, before: Option<&Row<T>>, after: Option<&Row<T>>| {
            if before.map(|row| &row.value) != after.map(|row| &row.value)
                && let Some(row) = after.or(before)
            {
                let (before, after) = (before.map(|row| &*row.value), after.map(|row| &*row.value));
                changed(Change { namespace: &key.0, name: &key.1, row, before, after });
            }
        };
        move |event| match &event {
            Event::Apply(object) | Event::Delete(object) => {
                let key = key_of(object);
                let before = self.row(&key.0, &key.1);
                write(event);
                compare(&key, before.as_ref(), self.row(&key.0, &key.1).as_ref());
            }
            Event::Init | Event::InitApply(_) => write(event),
            Event::InitDone => {
                let before = self.rows.read().objects.clone();
                write(event);
                let after = self.rows.read().objects.clone();
                for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                    compare(key, before.get(key), after.get(key));
                }
            }
        }
    }

    /// Applies one event. A list is collected in `listed`, and replaces the table's rows only once it is complete.
    pub(super) fn apply<K: ResourceExt>(
        &self,
        event: Event<K>,
        listed: &mut Rows<T>,
        trim: impl FnOnce(K) -> Option<Row<T>>,
    ) {
        match event {
            Event::Apply(object) => {
                let (key, row) = (key_of(&object), trim(object));
                self.rows.write().set(key, row);
            }
            Event::Delete(object) => drop(self.rows.write().set(key_of(&object), None)),
            Event::Init => *listed = Rows::default(),
            Event::InitApply(object) => drop(listed.set(key_of(&object), trim(object))),
            Event::InitDone => *self.rows.write() = mem::take(listed),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use k8s_openapi::api::core::v1::ConfigMap;
    use serde_json::{from_value, json};

    use super::*;

    fn object(namespace: &str, name: &str) -> ConfigMap {
        from_value(json!({"metadata": {"namespace": namespace, "name": name}})).unwrap()
    }

    /// Keeps the object's name, and takes its owner and what it uses from its data.
    #[expect(clippy::unnecessary_wraps, clippy::needless_pass_by_value, reason = "a writer asks for this signature")]
    fn linked(object: ConfigMap) -> Option<Row<String>> {
        let link = |field| Some(object.data.as_ref()?.get(field)?.as_str().into());
        Some(Row::new(object.name_any(), Links { owner_uid: link("owner"), uses: link("uses"), jobset: None }))
    }

    fn with_link(namespace: &str, name: &str, field: &str, link: &str) -> ConfigMap {
        ConfigMap { data: Some([(field.into(), link.into())].into()), ..object(namespace, name) }
    }

    #[test]
    fn children_are_found_by_their_owner_and_its_namespace_whatever_their_names() {
        let table = Table::default();
        let mut write = table.writer(linked);
        let found = |uids: &[&str]| {
            table.owned_by("b", uids.iter().copied()).iter().map(ToString::to_string).collect::<Vec<_>>()
        };
        for (namespace, name, owner) in
            [("a", "j-0", "j"), ("b", "z", "j"), ("b", "j-1", "j"), ("b", "j-x-0", "j-x"), ("c", "j-2", "j")]
        {
            write(Event::Apply(with_link(namespace, name, "owner", owner)));
        }
        assert_eq!(found(&["j"]), ["j-1", "z"]);
        assert_eq!(found(&["j", "j-x"]), ["j-1", "j-x-0", "z"]);

        write(Event::Apply(with_link("b", "z", "owner", "j-x")));
        write(Event::Delete(object("b", "j-x-0")));
        assert_eq!([found(&["j"]), found(&["j-x"])], [["j-1"], ["z"]]);

        [Event::Init, Event::InitApply(with_link("b", "new", "owner", "j")), Event::InitDone]
            .into_iter()
            .for_each(&mut write);
        assert_eq!(found(&["j", "j-x"]), ["new"]);
    }

    #[test]
    fn the_users_of_an_object_are_found_in_one_namespace_or_in_all() {
        let table = Table::default();
        let mut write = table.writer(linked);
        for (namespace, name, node) in [("a", "x", "node"), ("b", "y", "node"), ("b", "z", "node-2")] {
            write(Event::Apply(with_link(namespace, name, "uses", node)));
        }
        let names = |namespace| table.users_of("node", namespace).into_iter().map(|it| it.1).collect::<Vec<_>>();
        assert_eq!((names(None), names(Some("b"))), (vec!["x".into(), "y".into()], vec!["y".into()]));
    }

    #[test]
    fn only_a_change_to_what_is_kept_is_told() {
        let (table, told) = (Table::default(), RefCell::new(Vec::new()));
        let tell = |change: Change<bool>| told.borrow_mut().push(format!("{}/{}", change.namespace, change.name));
        let mut write = table.comparing_writer(|object: ConfigMap| object.immutable.map(Row::unlinked), tell);
        let with = |name, immutable| ConfigMap { immutable, ..object("a", name) };
        for (immutable, expected) in [(None, 0), (Some(false), 1), (Some(false), 0), (Some(true), 1), (None, 1)] {
            write(Event::Apply(with("j", immutable)));
            assert_eq!(told.take(), vec!["a/j"; expected]);
        }
        for (list, expected) in [
            ([("edited", true), ("gone", true), ("same", true)], ["a/edited", "a/gone", "a/same"]),
            ([("edited", false), ("new", true), ("same", true)], ["a/edited", "a/gone", "a/new"]),
        ] {
            let objects = list.map(|(name, immutable)| Event::InitApply(with(name, Some(immutable))));
            [Event::Init].into_iter().chain(objects).chain([Event::InitDone]).for_each(&mut write);
            assert_eq!(told.take(), expected);
        }
        write(Event::Delete(with("same", Some(true))));
        assert_eq!(told.take(), ["a/same"]);
    }

    #[test]
    fn a_new_list_replaces_the_old_one_only_when_it_is_complete() {
        let table = Table::default();
        let mut write = table.writer(|_: ConfigMap| Some(Row::unlinked(())));
        let present = || ["old", "aborted", "new"].map(|name| table.get("a", name).is_some());
        write(Event::Apply(object("a", "old")));
        for name in ["aborted", "new"] {
            write(Event::Init);
            write(Event::InitApply(object("a", name)));
        }
        assert_eq!(present(), [true, false, false]);
        write(Event::InitDone);
        assert_eq!(present(), [false, false, true]);
    }
}
