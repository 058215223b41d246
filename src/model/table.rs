//! The objects of one kind, and how much of that kind was seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Key, Object, Unavailable};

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

/// The objects of one kind, in the order of namespace and name.
#[derive(Debug, Clone)]
pub struct Table<T> {
    /// Behind a pointer, because a map reserves room for eleven values, and most namespaces have one.
    rows: BTreeMap<String, BTreeMap<String, Arc<T>>>,
    pub coverage: Coverage,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: BTreeMap::new(), coverage: Coverage::default() }
    }
}

impl<T: Object> Table<T> {
    /// Adds an object. Of two versions, the later one stays.
    pub fn insert(&mut self, object: T) {
        let version = |object: &T| object.meta().resource_version.parse::<u64>().ok();
        let rows = self.rows.entry(object.namespace().into()).or_default();
        if rows.get(object.name()).is_none_or(|held| version(held) <= version(&object)) {
            rows.insert(object.name().into(), Arc::new(object));
        }
    }

    pub fn remove(&mut self, namespace: &str, name: &str) -> Option<Arc<T>> {
        self.rows.get_mut(namespace)?.remove(name)
    }

    pub fn get(&self, namespace: &str, name: &str) -> Lookup<&T> {
        match self.rows.get(namespace).and_then(|rows| rows.get(name)) {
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
        self.rows.get(namespace).into_iter().flat_map(BTreeMap::values).map(Arc::as_ref)
    }

    /// The objects seen anywhere.
    pub fn seen(&self) -> impl Iterator<Item = &T> + Clone {
        self.rows.values().flat_map(BTreeMap::values).map(Arc::as_ref)
    }

    /// The namespaces in which an object was seen.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|(_, rows)| !rows.is_empty()).map(|(name, _)| name.as_str())
    }
}
