//! The objects of one kind, and how much of that kind was seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Key, Meta, Object, Shared, Unavailable};

/// The answer to "is there an object of this name?". Not seen is not missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookup<T> {
    Found(T),
    /// It was looked for where it would be, and is not there.
    Absent,
    Unknown,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Absent | Self::Unknown => None,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        match self {
            Self::Found(found) => Lookup::Found(change(found)),
            Self::Absent => Lookup::Absent,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }
}

impl<T> From<Option<T>> for Lookup<T> {
    /// The result of searching a complete list.
    fn from(found: Option<T>) -> Self {
        found.map_or(Self::Absent, Self::Found)
    }
}

/// Where the list of a kind is complete, and why it is not elsewhere.
///
/// A place is a namespace, or [`Coverage::EVERYWHERE`], which is also where cluster-scoped objects are.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    listed: BTreeSet<String>,
    refused: BTreeMap<String, (Unavailable, String)>,
    damaged: BTreeMap<String, String>,
    absent: BTreeSet<Key>,
}

impl Coverage {
    pub const EVERYWHERE: &str = "";

    pub fn mark_listed(&mut self, place: &str) {
        self.listed.insert(place.into());
    }

    /// The list could not be had. A later list of one namespace still counts.
    pub fn mark_refused(&mut self, place: &str, why: Unavailable) {
        self.refused.insert(place.into(), (why.clone(), why.to_string()));
    }

    /// Part of the list could not be read, so it proves no absence even though it was captured.
    pub fn mark_damaged(&mut self, place: &str, why: String) {
        self.damaged.insert(place.into(), why);
    }

    /// The server was asked for this object and has none.
    pub fn mark_absent(&mut self, key: Key) {
        self.absent.insert(key);
    }

    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().map(String::as_str)
    }

    pub fn refused(&self) -> impl Iterator<Item = (&str, &Unavailable)> {
        self.refused.iter().map(|(place, (why, _))| (place.as_str(), why))
    }

    pub fn damaged(&self) -> impl Iterator<Item = (&str, &str)> {
        self.damaged.iter().map(|(place, why)| (place.as_str(), why.as_str()))
    }

    pub fn absent(&self) -> impl Iterator<Item = &Key> {
        self.absent.iter()
    }

    pub fn is_complete(&self, place: &str) -> bool {
        (self.listed.contains(place) || self.listed.contains(Self::EVERYWHERE))
            && self.damage(place).is_none()
    }

    /// Whether any namespace's list was captured.
    pub fn is_listed_anywhere(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Why the list is incomplete, if an attempt to read it failed.
    pub fn failure(&self, place: &str) -> Option<&str> {
        if self.is_complete(place) {
            return None;
        }
        let refusal = self.refused.get(place).or(self.refused.get(Self::EVERYWHERE));
        self.damage(place).or(refusal.map(|(_, text)| text.as_str()))
    }

    /// Why the list is incomplete, if an attempt to read it failed.
    pub fn unavailable(&self, place: &str) -> Option<Unavailable> {
        self.failure(place)?;
        let refusal = self.refused.get(place).or(self.refused.get(Self::EVERYWHERE));
        let damage = self.damage(place).map(|why| Unavailable::Damaged(why.into()));
        damage.or_else(|| refusal.map(|(why, _)| why.clone()))
    }

    /// Whether this very list was requested, whatever came of it.
    pub fn was_asked(&self, place: &str) -> bool {
        self.listed.contains(place)
            || self.listed.contains(Self::EVERYWHERE)
            || self.refused.contains_key(place)
    }

    /// Why part of a captured list could not be read.
    pub fn damage(&self, place: &str) -> Option<&str> {
        let why = match place {
            Self::EVERYWHERE => self.damaged.values().next(),
            _ => self.damaged.get(place).or(self.damaged.get(Self::EVERYWHERE)),
        };
        why.map(String::as_str)
    }
}

/// Behind a pointer, because a map reserves room for eleven values, and most namespaces have one.
type Rows<T> = BTreeMap<String, Arc<T>>;

/// The objects of one kind, in the order of namespace and name.
///
/// A clone shares them, and a write to it then costs only the objects of that one namespace.
#[derive(Debug, Clone)]
pub struct Table<T> {
    shared: Arc<BTreeMap<String, Rows<T>>>,
    /// The namespaces that were written while `shared` was shared. They take its place.
    written: BTreeMap<String, Shared<Rows<T>>>,
    pub coverage: Shared<Coverage>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { shared: Arc::default(), written: BTreeMap::new(), coverage: Shared::default() }
    }
}

impl<T: Object> Table<T> {
    /// Adds an object. Of two versions, the later one stays.
    pub fn insert(&mut self, object: T) {
        let version = |object: &T| object.meta().resource_version.parse::<u64>().ok();
        let rows = self.rows_mut(object.namespace());
        if rows.get(object.name()).is_none_or(|held| version(held) <= version(&object)) {
            rows.insert(object.name().into(), Arc::new(object));
        }
    }

    /// Adds an object, in place of any version of it.
    pub fn put(&mut self, object: T) {
        self.rows_mut(object.namespace()).insert(object.name().into(), Arc::new(object));
    }

    pub fn remove(&mut self, namespace: &str, name: &str) -> Option<Arc<T>> {
        self.rows(namespace)?.get(name)?;
        self.rows_mut(namespace).remove(name)
    }

    pub fn get(&self, namespace: &str, name: &str) -> Lookup<&T> {
        match self.rows(namespace).and_then(|rows| rows.get(name)) {
            Some(object) => Lookup::Found(object),
            None if self.coverage.is_complete(namespace) => Lookup::Absent,
            None if self.coverage.absent.contains(&Key::new(namespace, name)) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    pub fn at(&self, key: &Key) -> Lookup<&T> {
        self.get(&key.namespace, &key.name)
    }

    /// Every object of the namespace, or `None` when there may be others than those seen.
    pub fn all_in(&self, namespace: &str) -> Option<Vec<&T>> {
        self.coverage.is_complete(namespace).then(|| self.seen_in(namespace).collect())
    }

    /// The objects seen in a namespace. They prove presence, never absence.
    pub fn seen_in<'a>(
        &'a self,
        namespace: &str,
    ) -> impl Iterator<Item = &'a T> + Clone + use<'a, T> {
        self.rows(namespace).into_iter().flat_map(BTreeMap::values).map(Arc::as_ref)
    }

    /// The objects seen anywhere.
    pub fn seen(&self) -> impl Iterator<Item = &T> + Clone {
        self.all_rows().flat_map(|(_, rows)| rows.values()).map(Arc::as_ref)
    }

    pub fn metas(&self, namespace: Option<&str>) -> Vec<&Meta> {
        match namespace {
            Some(namespace) => self.seen_in(namespace).map(Object::meta).collect(),
            None => self.seen().map(Object::meta).collect(),
        }
    }

    /// The namespaces in which an object was seen.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.all_rows().filter(|(_, rows)| !rows.is_empty()).map(|(name, _)| name.as_str())
    }

    /// Makes the next clone cheap again. It copies the table if another still shares it.
    pub fn compact(&mut self) {
        for (namespace, rows) in std::mem::take(&mut self.written) {
            Arc::make_mut(&mut self.shared).insert(namespace, Rows::clone(&rows));
        }
    }

    fn rows(&self, namespace: &str) -> Option<&Rows<T>> {
        self.written.get(namespace).map(|rows| &**rows).or_else(|| self.shared.get(namespace))
    }

    fn rows_mut(&mut self, namespace: &str) -> &mut Rows<T> {
        if self.written.is_empty() && Arc::strong_count(&self.shared) == 1 {
            return Arc::make_mut(&mut self.shared).entry(namespace.into()).or_default();
        }
        let copy = || self.shared.get(namespace).cloned().unwrap_or_default().into();
        self.written.entry(namespace.into()).or_insert_with(copy)
    }

    /// Merges the two maps, in the order of their namespaces.
    fn all_rows(&self) -> impl Iterator<Item = (&String, &Rows<T>)> + Clone {
        let (mut shared, mut written) =
            (self.shared.iter().peekable(), self.written.iter().peekable());
        std::iter::from_fn(move || {
            let Some(&(next, _)) = written.peek() else { return shared.next() };
            shared.next_if(|(name, _)| *name < next).or_else(|| {
                shared.next_if(|(name, _)| *name == next);
                written.next().map(|(name, rows)| (name, &**rows))
            })
        })
    }
}
