//! A catalog as the resolver uses it: its precedence, and indexes of its content.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::upgrades::UpgradeGraph;
use crate::catalog::graph::OrderError;
use crate::catalog::requirement::{Gvk, Provider, Requirement};
use crate::catalog::{Catalog, Channel, Package};
use crate::model::Key;

/// Sorts catalogs as OLM tries them for a dependency (`newSortableSnapshots`): by priority, then
/// those of the namespace itself before the global ones, then by name.
pub fn precedence(name: &str, priority: i64, is_local: bool) -> impl Ord + use<'_> {
    (Reverse(priority), !is_local, name)
}

#[derive(Debug, Clone)]
pub struct IndexedCatalog<'a> {
    pub key: Key,
    pub priority: i64,
    /// `None` when it could not be read.
    pub content: Option<&'a Catalog>,
    /// Shared with the variants of a problem, and built only if a requirement calls for it.
    index: Rc<OnceCell<ProviderPackages>>,
    /// Shared likewise, so that a long upgrade path indexes its channel once.
    graphs: Rc<RefCell<GraphsByChannel>>,
}

/// By the names of package and channel.
type GraphsByChannel = HashMap<(String, String), Result<Rc<UpgradeGraph>, OrderError>>;

/// The packages in which some bundle has an API or a label.
#[derive(Debug, Default)]
struct ProviderPackages {
    apis: HashMap<Gvk, BTreeSet<String>>,
    labels: HashMap<String, BTreeSet<String>>,
}

impl<'a> IndexedCatalog<'a> {
    pub fn new(key: Key, priority: i64, content: Option<&'a Catalog>) -> Self {
        Self { key, priority, content, index: Rc::default(), graphs: Rc::default() }
    }

    pub(super) fn upgrade_graph(
        &self,
        package: &Package,
        channel: &Channel,
    ) -> Result<Rc<UpgradeGraph>, OrderError> {
        let mut graphs = self.graphs.borrow_mut();
        let graph = graphs.entry((package.name.clone(), channel.name.clone()));
        graph.or_insert_with(|| UpgradeGraph::v0(package, channel).map(Rc::new)).clone()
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
        let index = || {
            self.index.get_or_init(|| self.content.map(ProviderPackages::of).unwrap_or_default())
        };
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

impl ProviderPackages {
    fn of(catalog: &Catalog) -> Self {
        let mut index = Self::default();
        for (name, package) in &catalog.packages {
            // The bundles of a package mostly repeat each other, so each text is decoded once.
            let mut seen = HashSet::new();
            let provided = (package.bundles.values().flat_map(|bundle| &bundle.properties))
                .filter(|property| property.kind == "olm.gvk" || property.kind == "olm.label")
                .filter(|property| seen.insert((property.kind == "olm.gvk", &property.value)));
            for property in provided {
                let provider = Provider::new(name, None, std::slice::from_ref(property));
                for api in provider.apis {
                    index.apis.entry(api).or_default().insert(name.clone());
                }
                for label in provider.labels {
                    index.labels.entry(label).or_default().insert(name.clone());
                }
            }
        }
        index
    }
}
