//! The kinds of fault of an extension, from operator-controller's message or from the resolver.

use crate::messages::operator_controller::ReconcileError;
use crate::resolver::extension::{ExtensionError, FilterStage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExtensionFault {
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

impl ExtensionFault {
    pub fn reported(error: Option<ReconcileError>) -> Self {
        use ReconcileError::*;
        match error {
            Some(InvalidRange | InvalidSelector | InvalidConfig) => Self::Spec,
            Some(CatalogUnreadable) => Self::Catalog,
            Some(CatalogTie) => Self::Tie,
            Some(NoUpgradePath) => Self::NoPath,
            Some(NoBundle) => Self::NoBundle,
            Some(Unsupported | InvalidBundle) => Self::Unsupported,
            Some(Pull) => Self::Unpack,
            Some(CrdUnsafe) => Self::CrdUnsafe,
            Some(
                NamespaceMissing
                | ServiceAccountMissing
                | Forbidden
                | OwnedByAnother
                | TooLarge
                | ApiMissing
                | ImmutableField
                | RevisionChanged
                | ApplyFailed,
            ) => Self::Install,
            Some(Conflict) | None => Self::Other,
        }
    }

    pub fn predicted(error: &ExtensionError) -> Option<Self> {
        Some(match error {
            ExtensionError::Unknown(_) => return None,
            ExtensionError::Invalid(_) => Self::Spec,
            ExtensionError::CatalogDown(_) => Self::Catalog,
            ExtensionError::NoBundle(FilterStage::Edges, _) => Self::NoPath,
            ExtensionError::NoBundle(..) => Self::NoBundle,
            ExtensionError::Tie(_) => Self::Tie,
            ExtensionError::Unsupported(..) => Self::Unsupported,
        })
    }

    /// Whether catalog content can say more about it.
    pub fn depends_on_content(self) -> bool {
        matches!(self, Self::NoBundle | Self::NoPath | Self::Tie | Self::Unsupported)
    }
}
