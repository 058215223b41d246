//! The Progressing condition of a ClusterCatalog. Sources are relative to operator-controller's
//! `internal/`.

use super::{ALL, wordings};

wordings! {
    pub enum CatalogdError {
        NotFileBased = "the image is not labelled as a file-based catalog" {
            r"catalog image is missing the required label", "shared/util/image/cache.go", ALL,
                r#"catalog image is missing the required label "operators.operatorframework.io.index.configs.v1""#;
        }
        Storage = "catalogd cannot write to its own disk" {
            concat!(
                r"no space left on device|error (?:checking (?:image content|cache for)|ensuring empty unpack|making unpack directory",
                r"|getting mod time|creating temporary directory|deleting old images|removing orphaned temp)"
            ), "shared/util/image/cache.go, catalogd/storage/localdir.go", ALL,
                "error storing fbc: write /var/cache/catalogs/a: no space left on device";
        }
        InvalidContent = "a file of the catalog cannot be parsed" {
            r"error storing fbc", "catalogd/controllers/core/clustercatalog_controller.go", ALL,
                "error storing fbc: error walking FBC root: invalid character";
        }
        SignaturePolicy = "catalogd cannot load its signature policy" {
            r"error loading (?:policy context|signature policy)", "shared/util/image/pull.go", ALL,
                "source catalog content: error loading policy context: invalid policy";
        }
        Pull = "the catalog's image cannot be pulled" {
            r"source catalog content: ", "catalogd/controllers/core/clustercatalog_controller.go", ALL,
                "source catalog content: error creating image source: manifest unknown";
        }
        // Not met: "unknown source type", "image source is nil": the CRD refuses such a spec.
        // Not met: "error updating status", "error updating finalizers", "failed to setup finalizers": only logged.
        // Not met: the errors of the GraphQL and metas handlers: they go to an HTTP client, not to a condition.
    }
}
