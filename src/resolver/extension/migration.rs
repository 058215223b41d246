//! Whether an operator of OLM v0 could become a ClusterExtension.

use serde::Serialize;

use super::support::{BundleFeatures, UnsupportedFeature};
use super::{ExtensionError, ExtensionProblem, FilterStage};
use crate::catalog::InstallMode;
use crate::model::text::list;
use crate::model::{CatalogFilter, Csv, Gates, Object, Reader};
use crate::resolver::upgrades::BundleVersion;

/// Whether OLM v1 could install what OLM v0 has installed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct V1Support {
    pub namespace: String,
    pub package: String,
    pub installed: BundleVersion,
    pub supported: bool,
    pub obstacles: Vec<UnsupportedFeature>,
    /// What would differ, or has to be done first.
    pub notes: Vec<String>,
}

impl V1Support {
    pub fn of(reader: &Reader, csv: &Csv) -> Self {
        let objects = &reader.snapshot.objects;
        let gates = Gates::detect(objects);
        let obstacles = BundleFeatures::of_csv(csv).unsupported(gates);
        let mut subscriptions = objects.subscriptions.seen_in(csv.namespace());
        let subscribed =
            subscriptions.find(|s| s.names_csv(csv.name())).map(|s| s.spec.package.clone());
        let package = subscribed.or_else(|| csv.package()).unwrap_or_default();
        let watched = csv.annotation("olm.targetNamespaces").filter(|names| !names.is_empty());
        let widens = watched.filter(|_| {
            !gates.narrow_watch && csv.install_modes().contains(&InstallMode::AllNamespaces)
        });
        let notes = [
            widens.map(|names| format!("It watches {names} now, and would watch all namespaces")),
            catalog_note(reader, &package, csv, gates),
        ];
        Self {
            namespace: csv.namespace().into(),
            package,
            installed: BundleVersion::installed(csv),
            supported: obstacles.is_empty(),
            notes: notes.into_iter().flatten().filter(|_| obstacles.is_empty()).collect(),
            obstacles,
        }
    }
}

fn catalog_note(reader: &Reader, package: &str, csv: &Csv, gates: Gates) -> Option<String> {
    let catalogs =
        reader.snapshot.objects.cluster_catalogs.seen().filter(|catalog| catalog.is_serving());
    let filter = CatalogFilter {
        package: package.into(),
        version: csv.spec.version.clone(),
        ..CatalogFilter::default()
    };
    let problem = ExtensionProblem { filter, installed: None, catalogs: catalogs.collect(), gates };
    problem.catalogs.first()?;
    match problem.solve(reader).err()? {
        ExtensionError::NoBundle(FilterStage::Package, _) => {
            Some("No ClusterCatalog has the package".into())
        }
        ExtensionError::NoBundle(..) => Some("No ClusterCatalog has this version".into()),
        ExtensionError::Tie(picks) => Some(format!(
            "It requires a selector: {} have the same priority",
            list(picks.iter().map(|pick| pick.catalog.name()))
        )),
        _ => None,
    }
}
