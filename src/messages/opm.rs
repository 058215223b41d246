//! Why `opm serve` and the older registry servers exit.

use super::{ALL, wordings};

wordings! {
    pub enum OpmError {
        StaleCache = "the prebuilt cache does not match the catalog's content" {
            r"integrity check failed|cache requires rebuild|cache directory has unexpected contents",
                "operator-registry cmd/opm/serve/serve.go", "opm 1.26 and later",
                "integrity check failed: read existing cache digest: open /tmp/cache/digest: no such file or directory";
        }
        NeedsRoot = "the registry server needs to write where only root may" {
            r"open (?:\./)?(?:db-\d+|/etc/nsswitch\.conf|\S*\.db\S*): (?:permission denied|read-only file system)|unable to open database file|readonly database",
                "operator-registry pkg/lib/tmp/copy.go", "SQLite images", "Error: open db-118615996: permission denied";
        }
        DirectoryMissing = "the image does not hold the directory that the pod serves or copies" {
            r"(?:stat|open) \S*(?:configs|catalog|cache)\S*: no such file or directory",
                "operator-registry alpha/declcfg/load.go, OLM cmd/copy-content/main.go", ALL,
                "failed to copy catalog: lstat /configs: no such file or directory";
        }
        InvalidContent = "the catalog's content is not valid" {
            r"invalid index|could not build index model|failed to (?:load or )?rebuild cache|load declarative config",
                "operator-registry cmd/opm/serve/serve.go", ALL, "failed to load or rebuild cache: invalid index: invalid package";
            r"error (?:loading|parsing|adding) .*configmap|permissive mode disabled",
                "operator-registry cmd/configmap-server/main.go", ALL, "permissive mode disabled";
        }
    }
}
