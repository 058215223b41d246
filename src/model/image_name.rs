//! The parts of an image's name.

use crate::catalog::mirror::CatalogSelection;

/// Each part is as written, or empty. Nothing is completed or validated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageName<'a> {
    pub registry: &'a str,
    pub repository: &'a str,
    pub tag: &'a str,
    pub digest: &'a str,
}

impl<'a> ImageName<'a> {
    /// Also takes `docker://IMAGE`, and `oci://PATH`, which oc-mirror names after its folder.
    pub fn parse(text: &'a str) -> Self {
        let text = match text.strip_prefix("oci:") {
            Some(path) => path.trim_end_matches('/').rsplit('/').next().unwrap_or(path),
            None => text.strip_prefix("docker://").unwrap_or(text),
        };
        let (named, digest) = text.split_once('@').unwrap_or((text, ""));
        let (registry, tagged) = match named.split_once('/') {
            Some((host, rest)) if host.contains(['.', ':']) || host == "localhost" => (host, rest),
            _ => ("", named),
        };
        let (repository, tag) = tagged.split_once(':').unwrap_or((tagged, ""));
        Self { registry, repository, tag, digest }
    }

    /// With the `targetCatalog` and `targetTag` of an ImageSetConfiguration.
    pub fn mirrored_by(mut self, selection: &'a CatalogSelection) -> Self {
        if !selection.target_catalog.is_empty() {
            self.repository = &selection.target_catalog;
        }
        if !selection.target_tag.is_empty() {
            (self.tag, self.digest) = (&selection.target_tag, "");
        }
        self
    }

    /// oc-mirror puts a repository below any path of the mirror registry.
    pub fn may_be_mirror_of(&self, source: &CatalogSelection) -> bool {
        let name = ImageName::parse(&source.catalog);
        [name.repository, name.mirrored_by(source).repository].into_iter().any(|repository| {
            let prefix = self.repository.strip_suffix(repository);
            prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'))
        })
    }
}
