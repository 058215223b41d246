//! The same view of several clusters.

mod report;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::Skipped;
use crate::model::text::list;

pub use report::{FleetReport, merge_findings};

#[derive(Debug, Clone, Serialize)]
pub struct Fleet<T> {
    /// In the order of their names.
    pub clusters: Vec<ContextResult<T>>,
}

/// What one context gave: a view or an error.
#[derive(Debug, Clone, Serialize)]
pub struct ContextResult<T> {
    pub context: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub view: Option<T>,
}

impl<T> ContextResult<T> {
    pub fn new(context: &str, result: Result<T, String>) -> Self {
        let error = result.as_ref().err().cloned();
        Self { context: context.into(), error, view: result.ok() }
    }
}

impl<T> Fleet<T> {
    pub fn views(&self) -> impl Iterator<Item = (&str, &T)> + Clone {
        self.clusters.iter().filter_map(|one| Some((one.context.as_str(), one.view.as_ref()?)))
    }

    pub fn errors(&self) -> impl Iterator<Item = (&str, &str)> {
        self.clusters.iter().filter_map(|one| Some((one.context.as_str(), one.error.as_deref()?)))
    }

    /// The clusters that gave an error, and each gap of the others with the contexts that have it.
    pub fn skipped(&self, of_view: fn(&T) -> &[Skipped]) -> Vec<Skipped> {
        let gaps = self
            .views()
            .flat_map(|(context, view)| of_view(view).iter().map(move |gap| (gap, (context, gap))));
        let gaps = groups(gaps).into_iter().filter_map(|alike| {
            let Skipped { what, why } = alike.first()?.1;
            let contexts = list(alike.iter().map(|(context, _)| context));
            Some(Skipped::new(format!("{what} ({contexts})"), why))
        });
        let errors = self.errors().map(|(name, why)| Skipped::new(format!("context {name}"), why));
        errors.chain(gaps).collect()
    }

    pub fn map<U>(&self, change: impl Fn(&T) -> U) -> Fleet<U> {
        let changed =
            self.clusters.iter().map(|ContextResult { context, error, view }| ContextResult {
                context: context.clone(),
                error: error.clone(),
                view: view.as_ref().map(&change),
            });
        Fleet { clusters: changed.collect() }
    }
}

/// The values that share a key, in the order in which the keys first appear.
fn groups<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<Vec<V>> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<V>>::new());
    for (key, value) in pairs {
        let place = *places.entry(key).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(value),
            None => groups.push(vec![value]),
        }
    }
    groups
}
