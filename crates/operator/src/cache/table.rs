//! The trimmed objects of one kind. Unlike kube's `Store`, it holds any type, and finds a job's children without a
//! scan of the cluster: their names begin with the job's.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use kube::ResourceExt;
use kube::runtime::watcher::Event;
use parking_lot::RwLock;

use super::SyncState;

/// By namespace, which is empty for a cluster-wide kind, and name.
pub(super) type Rows<T> = BTreeMap<(String, String), Arc<T>>;

pub struct Table<T> {
    rows: RwLock<Rows<T>>,
    pub seen: SyncState,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: RwLock::default(), seen: SyncState::default() }
    }
}

impl<T> Table<T> {
    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<T>> {
        self.rows.read().get(&(namespace.into(), name.into())).cloned()
    }

    /// For the webhooks, which cannot wait until a watch that has failed is back.
    pub fn get_if_current(&self, namespace: &str, name: &str) -> Option<Arc<T>> {
        self.seen.is_current().then(|| self.get(namespace, name))?
    }

    pub fn with_prefix(&self, namespace: &str, prefix: &str) -> Vec<Arc<T>> {
        let rows = self.rows.read();
        let from_prefix = rows.range((namespace.to_owned(), prefix.to_owned())..);
        let matching = from_prefix.take_while(|((its, name), _)| its == namespace && name.starts_with(prefix));
        matching.map(|(_, row)| Arc::clone(row)).collect()
    }

    /// The namespace and name of each row that matches.
    pub(super) fn scan(&self, matches: impl Fn(&T) -> bool) -> Vec<(String, String)> {
        self.rows.read().iter().filter(|(_, row)| matches(row)).map(|(key, _)| key.clone()).collect()
    }

    pub(super) fn insert(&self, namespace: &str, name: &str, row: T) {
        self.rows.write().insert((namespace.into(), name.into()), Arc::new(row));
    }

    pub(super) fn remove(&self, namespace: &str, name: &str) {
        self.rows.write().remove(&(namespace.into(), name.into()));
    }

    pub(super) fn clear(&self) {
        self.rows.write().clear();
    }

    /// Returns what applies a watch's events. A list shows only once it is complete.
    pub(super) fn writer<K: ResourceExt>(&self, trim: impl Fn(K) -> T) -> impl FnMut(Event<K>) {
        self.selective_writer(move |object| Some(trim(object)))
    }

    /// As `writer`, but an object that `trim` makes nothing of takes no room.
    pub(super) fn selective_writer<K: ResourceExt>(&self, trim: impl Fn(K) -> Option<T>) -> impl FnMut(Event<K>) {
        let mut listed = Rows::new();
        move |event| self.apply(event, &mut listed, &trim)
    }

    /// As `selective_writer`. `changed` gets the namespace and name of each row that is no longer as it was.
    pub(super) fn comparing_writer<K: ResourceExt>(
        &self,
        trim: impl Fn(K) -> Option<T>,
        changed: impl Fn(&str, &str),
    ) -> impl FnMut(Event<K>)
    where
        T: PartialEq,
    {
        let mut write = self.selective_writer(trim);
        move |event| match &event {
            Event::Apply(object) | Event::Delete(object) => {
                let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
                let before = self.get(&namespace, &name);
                write(event);
                if self.get(&namespace, &name) != before {
                    changed(&namespace, &name);
                }
            }
            Event::Init | Event::InitApply(_) => write(event),
            Event::InitDone => {
                let before = self.rows.read().clone();
                write(event);
                let after = self.rows.read().clone();
                let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(key)));
                for (namespace, name) in keys.filter(|key| before.get(key) != after.get(key)) {
                    changed(namespace, name);
                }
            }
        }
    }

    /// One step of a writer. `listed` holds the list that is under way.
    pub(super) fn apply<K: ResourceExt>(
        &self,
        event: Event<K>,
        listed: &mut Rows<T>,
        trim: impl FnOnce(K) -> Option<T>,
    ) {
        let key = |object: &K| (object.namespace().unwrap_or_default(), object.name_any());
        match event {
            Event::Apply(object) => match (key(&object), trim(object)) {
                (key, Some(row)) => drop(self.rows.write().insert(key, Arc::new(row))),
                (key, None) => drop(self.rows.write().remove(&key)),
            },
            Event::Delete(object) => drop(self.rows.write().remove(&key(&object))),
            Event::Init => listed.clear(),
            Event::InitApply(object) => listed.extend(Some(key(&object)).zip(trim(object).map(Arc::new))),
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

    #[test]
    fn a_prefix_stays_within_its_namespace() {
        let table = Table::default();
        let mut write = table.writer(|object: ConfigMap| object.name_any());
        for (namespace, name) in [("a", "j-0"), ("b", "i-0"), ("b", "j-1"), ("b", "j-2"), ("b", "jx"), ("c", "j-3")] {
            write(Event::Apply(object(namespace, name)));
        }
        assert_eq!(table.with_prefix("b", "j-"), ["j-1", "j-2"].map(|name| Arc::new(name.to_owned())));
    }

    #[test]
    fn only_a_change_to_what_is_kept_is_told() {
        let (table, told) = (Table::default(), RefCell::new(Vec::new()));
        let tell = |namespace: &str, name: &str| told.borrow_mut().push(format!("{namespace}/{name}"));
        let mut write = table.comparing_writer(|object: ConfigMap| object.immutable, tell);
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
        let mut write = table.writer(|_: ConfigMap| ());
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
