//! One catalog that a namespace sees, with an index of who provides what.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::catalog::requirement::{Api, Offer, Requirement};
use crate::catalog::{Catalog, Package};
use crate::model::Key;

#[derive(Debug, Clone)]
pub struct Shelf<'a> {
    pub key: Key,
    pub priority: i64,
    /// `None` when it is out of sight.
    pub content: Option<&'a Catalog>,
    /// Shared with the variants of a problem, and built only if a requirement calls for it.
    index: Rc<OnceCell<Index>>,
}

/// The packages in which some bundle has an API or a label.
#[derive(Debug, Default)]
struct Index {
    apis: HashMap<Api, BTreeSet<String>>,
    labels: HashMap<String, BTreeSet<String>>,
}

impl<'a> Shelf<'a> {
    pub fn new(key: Key, priority: i64, content: Option<&'a Catalog>) -> Self {
        Self { key, priority, content, index: Rc::default() }
    }

    pub(super) fn package(&self, name: &str) -> Option<&'a Package> {
        self.content?.packages.get(name)
    }

    /// The packages that are worth testing against a requirement, by name.
    pub(super) fn packages_for(&self, requirement: &Requirement) -> Vec<&'a Package> {
        match self.narrow(requirement) {
            Some(names) => names.iter().filter_map(|name| self.package(name)).collect(),
            None => self.content.iter().flat_map(|content| content.packages.values()).collect(),
        }
    }

    /// `None` if a bundle of any package could meet it.
    fn narrow(&self, requirement: &Requirement) -> Option<BTreeSet<String>> {
        let index = || self.index.get_or_init(|| self.content.map(Index::of).unwrap_or_default());
        match requirement {
            Requirement::Package { name, .. } => Some([name.clone()].into()),
            Requirement::Api(api) => Some(index().apis.get(api).cloned().unwrap_or_default()),
            Requirement::Label(label) => {
                Some(index().labels.get(label).cloned().unwrap_or_default())
            }
            Requirement::All(members) => members.iter().find_map(|member| self.narrow(member)),
            Requirement::Any(members) => {
                members.iter().try_fold(BTreeSet::new(), |all, one| Some(&all | &self.narrow(one)?))
            }
            Requirement::Not(_) | Requirement::Cel(_) => None,
        }
    }
}

impl Index {
    fn of(catalog: &Catalog) -> Self {
        let mut index = Self::default();
        for (name, package) in &catalog.packages {
            // The bundles of a package mostly repeat each other, so each text is decoded once.
            let mut seen = HashSet::new();
            let provided = (package.bundles.values().flat_map(|bundle| &bundle.properties))
                .filter(|property| property.kind == "olm.gvk" || property.kind == "olm.label")
                .filter(|property| seen.insert((property.kind == "olm.gvk", &property.value)));
            for property in provided {
                let offer = Offer::new(name, None, std::slice::from_ref(property));
                for api in offer.apis {
                    index.apis.entry(api).or_default().insert(name.clone());
                }
                for label in offer.labels {
                    index.labels.entry(label).or_default().insert(name.clone());
                }
            }
        }
        index
    }
}
