//! The ways in which operator-controller gives up, told from its message or from the resolver.

use crate::pattern;
use crate::resolver::extension::{Filter, Miss};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Spec,
    Catalog,
    NoBundle,
    NoPath,
    Tie,
    Unsupported,
    Unpack,
    CrdUnsafe,
    Install,
    Other,
}

impl Fault {
    pub fn told(message: &str) -> Self {
        let has = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
        let later = after_resolution(message);
        match () {
            () if has(&[
                "desired version range",
                "desired catalog selector",
                "invalid ClusterExtension configuration",
            ]) =>
            {
                Self::Spec
            }
            () if has(&["error getting package"]) => Self::Catalog,
            () if has(&["in multiple catalogs with the same priority"]) => Self::Tie,
            () if has(&["no bundles found for package"]) && has(&["error upgrading from"]) => {
                Self::NoPath
            }
            () if has(&["no bundles found for package"]) => Self::NoBundle,
            () if has(&["unsupported bundle", "has a dependency declared"]) => Self::Unsupported,
            // In older releases these come without that prefix.
            () if has(&[
                "tions are not supported",
                "supported install modes",
                "contains unsupported resource",
            ]) =>
            {
                Self::Unsupported
            }
            () if later.is_some_and(|[.., cause]| is_pull_error(cause)) => Self::Unpack,
            () if has(&[
                "validating upgrade for CRD",
                "CRDUpgradeSafety",
                "CRD upgrade safety",
            ]) =>
            {
                Self::CrdUnsafe
            }
            // The next try gets past these.
            () if has(&["the object has been modified", "another operation"]) => Self::Other,
            () if has(&["service account", "pre-authorization failed", "is forbidden"])
                || lacks_account(message)
                || later.is_some() =>
            {
                Self::Install
            }
            () => Self::Other,
        }
    }

    pub fn foreseen(miss: &Miss) -> Option<Self> {
        Some(match miss {
            Miss::Unknown(_) => return None,
            Miss::Invalid(_) => Self::Spec,
            Miss::CatalogDown(_) => Self::Catalog,
            Miss::NoBundle(Filter::Edges, _) => Self::NoPath,
            Miss::NoBundle(..) => Self::NoBundle,
            Miss::Tie(_) => Self::Tie,
            Miss::Unsupported(..) => Self::Unsupported,
        })
    }

    /// Whether catalog content can say more about it.
    pub fn lies_in_content(self) -> bool {
        matches!(self, Self::NoBundle | Self::NoPath | Self::Tie | Self::Unsupported)
    }
}

fn is_pull_error(cause: &str) -> bool {
    let opening = pattern!(concat!(
        r"^(?:terminal error: )?error (?:creating (?:image source|(?:\w+ )?reference)",
        r"|getting (?:manifest|digest|policy)|(?:copying|applying|unpacking) image",
        r"|parsing image reference|resolving canonical)"
    ));
    opening.is_match(cause)
}

pub fn lacks_account(message: &str) -> bool {
    pattern!(r#"(?i)service ?accounts? "[^"]*" not found"#).is_match(message)
}

/// The catalog that a message complains of, and the complaint.
pub fn unreadable_catalog(message: &str) -> Option<[&str; 2]> {
    pattern!(r#"error getting package "[^"]*" from catalog "([^"]*)": (.*)"#).groups(message)
}

/// The bundle that was chosen, its version, and what went wrong afterwards. Up to OpenShift 4.19
/// the cause comes first.
pub fn after_resolution(message: &str) -> Option<[&str; 3]> {
    let [before, name, version, after] =
        pattern!(r#"(?s)^(.*?) for resolved bundle "([^"]*)" with version "([^"]*)"(?:: )?(.*)"#)
            .groups(message)?;
    Some([name, version, if after.is_empty() { before } else { after }])
}
