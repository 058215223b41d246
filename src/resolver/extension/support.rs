//! What OLM v1 cannot install.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::requirement::Requirement;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, InstallMode, Property};
use crate::model::text::list;
use crate::model::{Csv, Gates};

const DEPENDENCIES: [&str; 3] = ["olm.package.required", "olm.gvk.required", "olm.constraint"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnsupportedFeature {
    pub kind: UnsupportedKind,
    /// A clause about the bundle: "it requires …".
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnsupportedKind {
    Dependencies,
    InstallModes,
    ApiServices,
    Webhooks,
    Version,
}

/// What decides whether an operator is supported, from a catalog or from its CSV.
pub struct BundleFeatures {
    requirements: BTreeSet<String>,
    install_modes: Option<BTreeSet<InstallMode>>,
    has_api_services: bool,
    has_webhooks: bool,
}

impl BundleFeatures {
    /// A catalog does not say whether a bundle has webhooks.
    pub fn of(bundle: &Bundle) -> Self {
        Self {
            requirements: requirements(&bundle.properties),
            install_modes: bundle.install_modes.clone(),
            has_api_services: bundle.has_api_services,
            has_webhooks: false,
        }
    }

    pub fn of_csv(csv: &Csv) -> Self {
        let spec = &csv.spec;
        let mut requirements =
            requirements(&csv.properties().and_then(Result::ok).unwrap_or_default());
        if requirements.is_empty() {
            // In a catalog these become properties.
            let required = spec.crds.required.iter().chain(&spec.api_services.required);
            requirements
                .extend(required.map(|api| format!("the API {}.{}", api.kind, api.api_group())));
        }
        Self {
            requirements,
            install_modes: Some(csv.install_modes()),
            has_api_services: !spec.api_services.owned.is_empty(),
            has_webhooks: !spec.webhooks.is_empty(),
        }
    }
}

fn requirements(properties: &[Property]) -> BTreeSet<String> {
    let stated = properties.iter().filter(|property| DEPENDENCIES.contains(&&*property.kind));
    let describe = |property: &Property| match Requirement::from_property(property) {
        Some(Ok(requirement)) => requirement.to_string(),
        _ => format!("what its {} property says", property.kind),
    };
    stated.map(describe).collect()
}

/// Why the resolver itself rejects its winner. It then tries no other bundle.
pub(super) fn refusal(bundle: &Bundle) -> Option<UnsupportedFeature> {
    match Version::parse(&bundle.version) {
        Ok(_) => dependencies(&requirements(&bundle.properties)),
        Err(error) => {
            Some(UnsupportedFeature { kind: UnsupportedKind::Version, why: error.to_string() })
        }
    }
}

fn dependencies(requirements: &BTreeSet<String>) -> Option<UnsupportedFeature> {
    let why = format!(
        "it requires {}, and OLM v1 refuses any bundle with a dependency",
        list(requirements)
    );
    (!requirements.is_empty())
        .then_some(UnsupportedFeature { kind: UnsupportedKind::Dependencies, why })
}

impl BundleFeatures {
    pub fn unsupported(&self, gates: Gates) -> Vec<UnsupportedFeature> {
        use InstallMode::{AllNamespaces, OwnNamespace, SingleNamespace};
        let usable: &[InstallMode] = match gates.narrow_watch {
            true => &[AllNamespaces, OwnNamespace, SingleNamespace],
            false => &[AllNamespaces],
        };
        let modes = self.install_modes.as_ref();
        let modes =
            modes.filter(|modes| !usable.iter().any(|mode| modes.contains(mode))).map(|modes| {
                let usable = list(usable).replace(" and ", " or ");
                let why =
                    format!("its install modes are {}, and OLM v1 requires {usable}", list(modes));
                UnsupportedFeature { kind: UnsupportedKind::InstallModes, why }
            });
        let when = |holds: bool, kind, why: &str| {
            holds.then(|| UnsupportedFeature { kind, why: why.into() })
        };
        let all = [
            dependencies(&self.requirements),
            when(
                self.has_api_services,
                UnsupportedKind::ApiServices,
                "it serves an APIService, which OLM v1 does not support",
            ),
            when(
                self.has_webhooks && !gates.webhooks,
                UnsupportedKind::Webhooks,
                "it has webhooks, and this OLM v1 has no certificate provider enabled",
            ),
            modes,
        ];
        all.into_iter().flatten().collect()
    }
}
