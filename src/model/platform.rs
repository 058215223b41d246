//! What OpenShift and OLM own, and so restore when it is edited or deleted.

use std::fmt;

use super::{ApiService, CatalogSource, Key, Kind, Layout, Object, ObjectRef, Snapshot};

/// A controller that undoes changes to its objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Restorer {
    Marketplace,
    ClusterVersionOperator,
    PackageServerManager,
    /// It manages OLM v1 and its default ClusterCatalogs.
    ClusterOlmOperator,
    HostedControlPlane,
    Olm,
}

impl fmt::Display for Restorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Marketplace => "the marketplace operator",
            Self::ClusterVersionOperator => "the cluster version operator",
            Self::PackageServerManager => "package-server-manager",
            Self::ClusterOlmOperator => "cluster-olm-operator",
            Self::HostedControlPlane => "the hosted control plane",
            Self::Olm => "OLM",
        })
    }
}

impl CatalogSource {
    /// The default catalogs of OpenShift.
    pub const DEFAULTS: [&str; 4] =
        ["redhat-operators", "certified-operators", "community-operators", "redhat-marketplace"];
    /// The annotation that marketplace puts on them.
    pub const MANAGED_BY: (&str, &str) =
        ("operatorframework.io/managed-by", "marketplace-operator");

    fn has_default_name(&self) -> bool {
        self.namespace() == Layout::MARKETPLACE && Self::DEFAULTS.contains(&self.name())
    }

    /// A default catalog of a hosted cluster, whose address resolves only in the management cluster.
    pub fn runs_in_management_cluster(&self) -> bool {
        self.has_default_name()
            && self.spec.image.is_empty()
            && *self.spec.address == format!("{}:{}", self.name(), Self::PORT)
    }
}

impl Snapshot {
    /// Whether OLM's controllers run in a management cluster, as with HyperShift.
    pub fn is_hosted(&self) -> bool {
        let api = self.objects.api_services.get("", ApiService::PACKAGES).found();
        let service = api.and_then(|api| api.spec.service.as_ref());
        service == Some(&Key::new("default", "packageserver")) || self.has_hosted_catalogs()
    }

    fn has_hosted_catalogs(&self) -> bool {
        let mut catalogs = self.objects.catalogs.seen_in(Layout::MARKETPLACE);
        catalogs.any(CatalogSource::runs_in_management_cluster)
    }

    /// Whether an admission policy of a hosted cluster refuses every change to objects of the kind.
    pub fn is_locked(&self, kind: Kind) -> bool {
        match kind {
            Kind::DigestMirrorSet | Kind::TagMirrorSet | Kind::ContentSourcePolicy => {
                self.is_hosted()
            }
            Kind::OperatorHub => self.has_hosted_catalogs(),
            _ => false,
        }
    }

    /// The part of OpenShift that re-creates the object and restores its spec.
    pub fn restorer_of(&self, object: &ObjectRef) -> Option<Restorer> {
        if object.kind == Kind::CatalogSource {
            return self.restorer_of_catalog(self.objects.catalogs.at(&object.key()).found()?);
        }
        let meta = self.objects.meta(object)?;
        let is_in_release = meta.owner("ClusterVersion").is_some();
        match (object.kind, object.namespace.as_str(), object.name.as_str()) {
            _ if meta.annotations.contains_key("release.openshift.io/create-only") => None,
            (Kind::OperatorHub, ..) => None,
            (Kind::Csv, Layout::OPENSHIFT_HOME, "packageserver") => {
                Some(Restorer::PackageServerManager)
            }
            (Kind::Deployment, Layout::OPENSHIFT_HOME, "packageserver") => None,
            (Kind::ClusterCatalog, _, name) => {
                let name = name.strip_prefix("openshift-")?;
                CatalogSource::DEFAULTS.contains(&name).then_some(Restorer::ClusterOlmOperator)
            }
            (Kind::Deployment, "openshift-catalogd" | "openshift-operator-controller", _) => {
                Some(Restorer::ClusterOlmOperator)
            }
            (Kind::Deployment, Layout::OPENSHIFT_HOME, _)
            | (Kind::Deployment, Layout::MARKETPLACE, "marketplace-operator")
            | (Kind::OperatorGroup, "openshift-operators", "global-operators")
            | (Kind::OperatorGroup, Layout::OPENSHIFT_HOME, "olm-operators")
            | (Kind::OperatorGroup, "openshift-monitoring", "openshift-cluster-monitoring") => {
                Some(Restorer::ClusterVersionOperator)
            }
            _ => is_in_release.then_some(Restorer::ClusterVersionOperator),
        }
    }

    fn restorer_of_catalog(&self, catalog: &CatalogSource) -> Option<Restorer> {
        if catalog.has_default_name() && self.is_hosted() {
            return Some(Restorer::HostedControlPlane);
        }
        let mut sources = self.objects.operator_hubs.seen().flat_map(|hub| &hub.status.sources);
        let is_enabled = catalog.namespace() == Layout::MARKETPLACE
            && sources.any(|source| source.name == catalog.name() && !source.disabled);
        let (annotation, manager) = CatalogSource::MANAGED_BY;
        (is_enabled || catalog.annotation(annotation) == Some(manager))
            .then_some(Restorer::Marketplace)
    }
}
