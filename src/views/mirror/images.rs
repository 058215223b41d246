//! The images that a plan mirrors.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::plan::{PlannedCatalog, SourceCatalog};
use crate::model::ImageName;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlannedImage {
    pub image: String,
    /// A digest mirror does not redirect it.
    pub is_named_by_tag: bool,
    /// Empty for a catalog.
    pub bundles: BTreeSet<String>,
}

/// `None` unless the images of every catalog are known.
pub(super) fn images(
    catalogs: &[PlannedCatalog],
    sources: &[SourceCatalog],
) -> Option<Vec<PlannedImage>> {
    let mut users: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for PlannedCatalog { catalog, packages } in catalogs {
        let known = sources.iter().find(|source| source.image == *catalog)?.images.as_ref()?;
        users.entry(catalog).or_default();
        for (package, bundle) in packages
            .iter()
            .flat_map(|one| one.bundles.iter().map(|bundle| (&one.entry.name, bundle)))
        {
            for image in known.get(&(package.clone(), bundle.clone())).into_iter().flatten() {
                users.entry(image).or_default().insert(bundle.clone());
            }
        }
    }
    let planned = |(image, bundles): (&str, _)| PlannedImage {
        image: image.to_owned(),
        is_named_by_tag: ImageName::parse(image).digest.is_empty(),
        bundles,
    };
    Some(users.into_iter().map(planned).collect())
}
