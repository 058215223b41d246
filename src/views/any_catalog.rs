//! A catalog of either OLM.

use crate::model::{CatalogSource, ClusterCatalog, Key, Object};

#[derive(Debug, Clone, Copy)]
pub enum AnyCatalog<'a> {
    V0(&'a CatalogSource),
    V1(&'a ClusterCatalog),
}

impl<'a> AnyCatalog<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::V0(catalog) => catalog.name(),
            Self::V1(catalog) => catalog.name(),
        }
    }

    /// Empty for a ClusterCatalog.
    pub fn namespace(self) -> &'a str {
        match self {
            Self::V0(catalog) => catalog.namespace(),
            Self::V1(_) => "",
        }
    }

    pub fn key(self) -> Key {
        Key::new(self.namespace(), self.name())
    }

    pub fn priority(self) -> i64 {
        match self {
            Self::V0(catalog) => catalog.spec.priority,
            Self::V1(catalog) => catalog.spec.priority,
        }
    }

    pub fn is_v1(self) -> bool {
        matches!(self, Self::V1(_))
    }
}
