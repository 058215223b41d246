//! The messages about unpacking a bundle: catalog-operator's, and those of the Job's containers.

use super::{ALL, wordings};

const UNPACKER: &str = "pkg/controller/bundle/bundle_unpacker.go";
const CATALOG_OPERATOR: &str = "pkg/controller/operators/catalog/operator.go";

wordings! {
    /// What a Subscription's or a plan's conditions say about the unpack Job.
    pub enum UnpackStatus {
        JobFailed = "the Job that unpacks the bundle has failed; the cause is in its pods and events" {
            r"(?:[Bb]undle unpacking failed\.|Bundle extract Job failed with) Reason: (?<reason>\w+)", CATALOG_OPERATOR, "up to v0.42",
                "bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active longer than specified deadline"
                => { reason: "DeadlineExceeded" };
            r"Bundle unpacking failed - (?<reason>\w+)", CATALOG_OPERATOR, "v0.43 on",
                "Bundle unpacking failed - BackoffLimitExceeded: Job has reached the specified backoff limit";
        }
        PullFailed = "the bundle image cannot be pulled" {
            r"Bundle image pull failed", CATALOG_OPERATOR, "v0.43 on", "Bundle image pull failed. Common causes: auth failure";
            r"is pending\. Reason: (?:ErrImagePull|ImagePullBackOff|InvalidImageName)", UNPACKER, ALL,
                "unpack job not completed: Unpack pod(olm/3f2a) container(pull) is pending. Reason: ErrImagePull, Message: x";
        }
        CatalogMissing = "the catalog that the bundle comes from no longer exists" {
            r"referenced catalogsource not found", UNPACKER, ALL, "referenced catalogsource not found";
        }
        Pending = "the bundle has not been unpacked yet" {
            r"unpack job not (?:yet started|completed)|bundle contents have not yet been persisted", UNPACKER, ALL,
                "unpack job not yet started";
        }
        // Not met: the eleven "is nil" and "no ... image given" errors stop catalog-operator at start, and
        // "configmap reference is nil" guards against a bug. "failed to list pods for job" reads a cache.
        // "failed to retrieve/update configmap" wrap an error of the API server, which decides.
    }
}

wordings! {
    /// Why a container of the unpack Job exited.
    pub enum UnpackError {
        BundleTooLarge = "the bundle is too large for the ConfigMap that it is unpacked into (1 MiB)" {
            r"[Bb]undle files exceeded \d+ bytes limit|file \S+ bigger than total allowed limit",
                "operator-registry pkg/configmap/configmap_writer.go", ALL,
                "error loading manifests from directory: bundle files exceeded 1048576 bytes limit";
            r"ConfigMap \S+ is invalid: .*Too long|[Rr]equest (?:entity|is) too large",
                "operator-registry pkg/configmap/configmap_writer.go", ALL,
                r#"error loading manifests from directory: ConfigMap "3f2a" is invalid: []: Too long: must have at most 1048576 bytes"#;
        }
        ApiServerUnreachable = "the unpack pod cannot reach the API server" {
            r#"/api/v1/namespaces/[^\s/]+/configmaps\S* .*(?:[Tt]imeout|connection refused|no route to host|network is unreachable|operation not permitted|deadline exceeded)"#,
                "operator-registry cmd/opm/alpha/bundle/extract.go", ALL,
                r#"error loading manifests from directory: Get "https://10.96.0.1:443/api/v1/namespaces/olm/configmaps/3f2a": dial tcp 10.96.0.1:443: i/o timeout"#;
        }
        NotABundle = "the image does not have the manifests and metadata of a bundle" {
            r"error finding metadata directory|couldn't get content of annotations\.yaml|annotations\.yaml file unmarshalling failed",
                "util/cpb/main.go", ALL, "Error: annotations.yaml file unmarshalling failed: /metadata/annotations.yaml";
            r"error loading manifests from directory: open /bundle/\S+ no such file",
                "operator-registry cmd/opm/alpha/bundle/extract.go", ALL,
                "error loading manifests from directory: open /bundle/manifests/: no such file or directory";
        }
        FilesUnreadable = "the files in the bundle image are not readable by the unpack pod's user" {
            r"(?:open|lstat|stat|mkdir) /(?:bundle/)?(?:manifests|metadata)\S* permission denied", "util/cpb/main.go", ALL,
                "Error: open /manifests/a.yaml: permission denied";
        }
    }
}

impl UnpackError {
    /// Whether the bundle itself is at fault, so that every attempt ends the same way.
    pub fn is_permanent(self) -> bool {
        self != Self::ApiServerUnreachable
    }
}
