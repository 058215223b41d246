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
pub struct Obstacle {
    pub kind: ObstacleKind,
    /// A clause about the bundle: "it needs …".
    pub why: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ObstacleKind {
    Dependencies,
    InstallModes,
    ApiServices,
    Webhooks,
    Version,
}

/// What decides whether an operator is supported, from a catalog or from its CSV.
pub struct Traits {
    needs: BTreeSet<String>,
    install_modes: Option<BTreeSet<InstallMode>>,
    has_api_services: bool,
    has_webhooks: bool,
}

impl Traits {
    /// A catalog does not say whether a bundle has webhooks.
    pub fn of(bundle: &Bundle) -> Self {
        Self {
            needs: needs(&bundle.properties),
            install_modes: bundle.install_modes.clone(),
            has_api_services: bundle.has_api_services,
            has_webhooks: false,
        }
    }

    pub fn of_csv(csv: &Csv) -> Self {
        let spec = &csv.spec;
        let mut needs = needs(&csv.properties().and_then(Result::ok).unwrap_or_default());
        if needs.is_empty() {
            // In a catalog these become properties.
            let required = spec.crds.required.iter().chain(&spec.api_services.required);
            needs.extend(required.map(|api| format!("the API {}.{}", api.kind, api.api_group())));
        }
        Self {
            needs,
            install_modes: Some(csv.install_modes()),
            has_api_services: !spec.api_services.owned.is_empty(),
            has_webhooks: !spec.webhooks.is_empty(),
        }
    }
}

fn needs(properties: &[Property]) -> BTreeSet<String> {
    let stated = properties.iter().filter(|property| DEPENDENCIES.contains(&&*property.kind));
    let describe = |property: &Property| match Requirement::from_property(property) {
        Some(Ok(requirement)) => requirement.to_string(),
        _ => format!("what its {} property says", property.kind),
    };
    stated.map(describe).collect()
}

/// Why the resolver itself rejects its winner. It then tries no other bundle.
pub(super) fn refusal(bundle: &Bundle) -> Option<Obstacle> {
    match Version::parse(&bundle.version) {
        Ok(_) => dependencies(&needs(&bundle.properties)),
        Err(error) => Some(Obstacle { kind: ObstacleKind::Version, why: error.to_string() }),
    }
}

fn dependencies(needs: &BTreeSet<String>) -> Option<Obstacle> {
    let why = format!("it needs {}, and OLM v1 refuses any bundle with a dependency", list(needs));
    (!needs.is_empty()).then_some(Obstacle { kind: ObstacleKind::Dependencies, why })
}

pub fn obstacles(traits: &Traits, gates: Gates) -> Vec<Obstacle> {
    use InstallMode::{AllNamespaces, OwnNamespace, SingleNamespace};
    let usable: &[InstallMode] = match gates.narrow_watch {
        true => &[AllNamespaces, OwnNamespace, SingleNamespace],
        false => &[AllNamespaces],
    };
    let modes = traits.install_modes.as_ref();
    let modes =
        modes.filter(|modes| !usable.iter().any(|mode| modes.contains(mode))).map(|modes| {
            let usable = list(usable).replace(" and ", " or ");
            let why = format!("its install modes are {}, and OLM v1 needs {usable}", list(modes));
            Obstacle { kind: ObstacleKind::InstallModes, why }
        });
    let when = |holds: bool, kind, why: &str| holds.then(|| Obstacle { kind, why: why.into() });
    let all = [
        dependencies(&traits.needs),
        when(
            traits.has_api_services,
            ObstacleKind::ApiServices,
            "it serves an APIService, which OLM v1 does not support",
        ),
        when(
            traits.has_webhooks && !gates.webhooks,
            ObstacleKind::Webhooks,
            "it has webhooks, and this OLM v1 has no certificate provider switched on",
        ),
        modes,
    ];
    all.into_iter().flatten().collect()
}
