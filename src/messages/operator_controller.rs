//! The conditions of a ClusterExtension. Sources are relative to operator-controller's
//! `internal/operator-controller/`.

use super::{ALL, Message, wordings};

wordings! {
    /// Why operator-controller does not install or upgrade an extension.
    pub enum ReconcileError {
        InvalidRange = "the version range is not valid" {
            r"desired version range .* is invalid", "resolve/catalog.go", ALL, r#"desired version range "x" is invalid: improper constraint"#;
        }
        InvalidSelector = "the catalog selector is not valid" {
            r"desired catalog selector is invalid|invalid catalog selector", "resolve/catalog.go", ALL,
                "desired catalog selector is invalid: bad operator";
        }
        InvalidConfig = "spec.config does not fit the bundle" {
            r"invalid ClusterExtension configuration|invalid deploymentConfig", "applier/provider.go", "releases with spec.config",
                r#"invalid ClusterExtension configuration: invalid configuration: required field "watchNamespace" is missing"#;
        }
        CatalogUnreadable = "a selected catalog cannot be read" {
            r#"error getting package "(?<package>[^"]*)" from catalog "(?<catalog>[^"]*)": "#, "resolve/catalog.go", ALL,
                r#"error walking catalogs: error getting package "a" from catalog "c": cache for catalog "c" not found"# => { catalog: "c" };
        }
        CatalogTie = "catalogs of the same priority provide the package" {
            r"in multiple catalogs with the same priority", "resolve/catalog.go", ALL,
                r#"found bundles for package "a" in multiple catalogs with the same priority [b c]"#;
        }
        NoUpgradePath = "no bundle that matches is an upgrade from the installed version" {
            r#"error upgrading from currently installed version "(?<version>[^"]*)": no (?:bundles found for )?package "(?<package>[^"]*)""#,
                "resolve/catalog.go", ALL, r#"error upgrading from currently installed version "1.0.0": no bundles found for package "a""#;
        }
        NoBundle = "no bundle matches the package, channels and version" {
            r#"no bundles found for package "(?<package>[^"]*)""#, "resolve/catalog.go", ALL,
                r#"no bundles found for package "a" in channels [b]"# => { package: "a" };
        }
        Unsupported = "OLM v1 does not support the bundle" {
            r"has a dependency declared via property", "resolve/validation.go", ALL,
                r#"bundle "a" has a dependency declared via property "olm.gvk.required" which is currently not supported"#;
            r"unsupported bundle|Defini?tions are not supported", "applier/provider.go", ALL,
                "unsupported bundle: apiServiceDefintions are not supported";
            r"supported install modes|contains unsupported resource|unsupported resource .* with kind|contains forbidden rule|conversion webhooks are only supported",
                "rukpak/render/render.go, registryv1/validators/validator.go", ALL,
                "supported install modes [OwnNamespace] do not support targeting all namespaces";
        }
        InvalidBundle = "the bundle is malformed" {
            r"no ClusterServiceVersion found in|subdirectories are not allowed within|error parsing objects in|failed to (?:unmarshal|read) \S*properties",
                "rukpak/bundle/source/source.go", ALL, r#"no ClusterServiceVersion found in "manifests""#;
            concat!(
                r"duplicate (?:strategy deployment|custom resource definition|webhook)|invalid cluster service version strategy",
                r"|not found in bundle|package name is empty|references non-existent deployment|not owned bundle",
                r"|reference same custom resource|webhook of type \S+ has invalid name|by multiple conversion webhook",
                r"|must have \.spec\.preserveUnknownFields"
            ), "rukpak/render/registryv1/validators/validator.go", ALL, "bundle contains duplicate custom resource definition 'a'";
            r"error getting resolved bundle version|error finding upgrade edges", "resolve/catalog.go", ALL,
                r#"error getting resolved bundle version for bundle "a": no package property found"#;
        }
        Pull = "the bundle's image cannot be pulled" {
            concat!(
                r"error (?:creating (?:image source|(?:\w+ )?reference)|getting (?:manifest|digest|policy)",
                r"|(?:copying|applying|unpacking) image|parsing image reference|resolving canonical|loading policy context",
                r"|checking cache for existing|deleting old images)"
            ), "../shared/util/image/pull.go", ALL, "error creating image source: manifest unknown";
        }
        CrdUnsafe = "the new CRD could break the objects that exist" {
            r"validating upgrade for CRD|CRDUpgradeSafety|CRD upgrade safety", "rukpak/preflights/crdupgradesafety/crdupgradesafety.go", ALL,
                r#"validating upgrade for CRD "a.example.com": storedVersionRemoval"#;
        }
        /// The next attempt gets past it.
        Conflict = "something else changed an object at the same time" {
            r"the object has been modified|another operation \S+ is in progress", "apiserver, Helm", ALL,
                "another operation (install/upgrade/rollback) is in progress";
        }
        NamespaceMissing = "the namespace to install into does not exist" {
            r#"namespaces? "(?<namespace>[^"]*)" not found"#, "applier/helm.go", ALL, r#"namespaces "a" not found"# => { namespace: "a" };
        }
        ServiceAccountMissing = "the installer's ServiceAccount does not exist" {
            r#"(?i)service ?accounts? "(?<name>[^"]*)" not found"#, "authentication/tokengetter.go", "up to 1.10",
                r#"service account "a" not found in namespace "b": unable to authenticate with the Kubernetes cluster."#;
        }
        Forbidden = "the installer's ServiceAccount lacks permissions" {
            r"pre-authorization failed|is forbidden: [Uu]ser|cannot set blockOwnerDeletion", "applier/helm.go", "up to 1.10",
                "pre-authorization failed: service account requires the following permissions to manage cluster extension";
        }
        OwnedByAnother = "an object of the bundle already belongs to someone else" {
            r"already exists in namespace|cannot be managed by|invalid ownership|object collision|\S already exists", "applier/helm.go, controllers/clusterobjectset_controller.go", ALL,
                "CustomResourceDefinition 'a' already exists in namespace '' and cannot be managed by operator-controller";
        }
        TooLarge = "the bundle is too large to store in the cluster" {
            r"Too long: (?:must have at most|may not be more than) \d+ bytes|[Rr]equest (?:entity|is) too large|exceeds maximum (?:data )?size",
                "applier/helm.go, applier/secretpacker.go", ALL, "Secret is invalid: data: Too long: must have at most 1048576 bytes";
        }
        ApiMissing = "the bundle holds a kind that the cluster does not serve" {
            r#"no matches for kind "(?<kind>\w+)""#, "applier/helm.go", ALL,
                r#"resource mapping not found: no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1""# => { kind: "ServiceMonitor" };
        }
        ImmutableField = "the upgrade changes a field that cannot be changed" {
            r"field is immutable|cannot change roleRef", "applier/helm.go", ALL, "spec.selector: Invalid value: field is immutable";
        }
        RevisionChanged = "the stored objects of the revision were changed or removed" {
            r"secrets are not immutable|number of phases has changed|resolving ref in phase|resolved content of \d+ phase", "controllers/clusterobjectset_controller.go",
                "the Boxcutter runtime", "number of phases has changed (expected 3 phases, got 2)";
        }
        /// Any other error after a bundle was chosen. Up to OpenShift 4.19 the cause comes first.
        ApplyFailed = "the bundle's objects cannot be applied" {
            r#"(?:^error)? for resolved bundle "(?<bundle>[^"]*)" with version "(?<version>[^"]*)"(?:: )?"#, "controllers/clusterextension_controller.go", ALL,
                r#"error for resolved bundle "a.v1" with version "1.0.0": denied"# => { bundle: "a.v1" };
            r"is forbidden|revision validation error|phase \d+ validation error", "controllers/clusterobjectset_controller.go", ALL,
                "revision validation error: invalid object";
        }
        // Not met: "is nil", "cannot be nil", "must be specified", "unregistered progressing reason", "unknown
        // progressionProbe", "unexpected release state" and the errors of marshalling: guards against its own bugs.
        // Not met: "error updating status", "error updating finalizers", "error populating cache": only logged.
        // Not met: "catalog content unavailable and no release installed": the failed resolution is reported first.
    }
}

/// The bundle that was chosen, and the error that followed.
pub fn after_resolution(message: &str) -> Option<(&str, &str)> {
    let found = ReconcileError::ApplyFailed.find(message)?;
    let error = if found.after.is_empty() { &message[..found.start] } else { found.after };
    Some((found.get("bundle")?, error))
}

/// The catalog that could not be read, and why.
pub fn unreadable_catalog(message: &str) -> Option<(&str, &str)> {
    ReconcileError::CatalogUnreadable
        .find(message)
        .map(|found| (found.name("catalog"), found.after))
}
