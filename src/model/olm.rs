//! CatalogSource, Subscription, OperatorGroup and OperatorCondition.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::text::Masked;
use super::{
    ConditionStatus, Conditions, EnvVar, Key, Labels, Meta, Named, Object, Pod, Resources,
    Selector, api_structs,
};
use crate::catalog::InstallMode;

api_structs! {
    struct CatalogSource {
        metadata: Meta,
        spec: CatalogSpec,
        status: CatalogStatus,
    }

    struct CatalogSpec {
        source_type: String,
        image: Masked,
        address: Masked,
        config_map: String,
        priority: i64,
        secrets: Vec<String>,
        update_strategy: UpdateStrategy,
        grpc_pod_config: GrpcPodConfig,
    }

    struct UpdateStrategy {
        registry_poll: Option<RegistryPoll>,
    }

    struct RegistryPoll {
        interval: String,
    }

    struct GrpcPodConfig {
        node_selector: Labels,
        security_context_config: String,
        extract_content: Option<ExtractContent>,
    }

    struct ExtractContent {
        cache_dir: String,
    }

    struct CatalogStatus {
        reason: String,
        message: Masked,
        latest_image_registry_poll: Option<Timestamp>,
        registry_service: Option<RegistryService>,
        connection_state: ConnectionState,
    }

    struct RegistryService {
        service_name: String,
        service_namespace: String,
        port: String,
    }

    struct ConnectionState {
        address: Masked,
        last_observed_state: String,
    }

    struct Subscription {
        metadata: Meta,
        spec: SubscriptionSpec,
        status: SubscriptionStatus,
    }

    struct SubscriptionSpec {
        #[serde(rename = "name")]
        package: String,
        source: String,
        source_namespace: String,
        channel: String,
        #[serde(rename = "startingCSV")]
        starting_csv: String,
        install_plan_approval: String,
        config: SubscriptionConfig,
    }

    struct SubscriptionConfig {
        env: Vec<EnvVar>,
        node_selector: Labels,
        resources: Resources,
    }

    struct SubscriptionStatus {
        state: String,
        #[serde(rename = "currentCSV")]
        current_csv: String,
        #[serde(rename = "installedCSV")]
        installed_csv: String,
        install_plan_ref: Option<Named>,
        /// What old releases write in place of `installPlanRef`.
        #[serde(rename = "installplan")]
        legacy_plan: Option<Named>,
        catalog_health: Vec<CatalogHealth>,
        conditions: Conditions,
        last_updated: Option<Timestamp>,
    }

    struct CatalogHealth {
        #[serde(serialize_with = "super::meta::as_reference")]
        catalog_source_ref: Key,
        healthy: Option<bool>,
        /// When `healthy` last changed.
        last_updated: Option<Timestamp>,
    }

    struct OperatorGroup {
        metadata: Meta,
        spec: GroupSpec,
        status: GroupStatus,
    }

    struct GroupSpec {
        target_namespaces: Vec<String>,
        selector: Selector,
        service_account_name: String,
        #[serde(rename = "staticProvidedAPIs")]
        static_provided_apis: bool,
        upgrade_strategy: String,
    }

    struct GroupStatus {
        namespaces: Vec<String>,
        service_account_ref: Option<Named>,
        conditions: Conditions,
        last_updated: Option<Timestamp>,
    }

    struct OperatorCondition {
        metadata: Meta,
        spec: OperatorConditionSpec,
        status: ConditionStatus,
    }

    struct Operator {
        metadata: Meta,
    }

    struct OperatorConditionSpec {
        overrides: Conditions,
    }
}

/// What serves a catalog's content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backing {
    Image,
    ConfigMap,
    Address,
}

impl CatalogSource {
    pub const PORT: u16 = 50051;
    pub const SERVING_LABEL: &str = "olm.catalogSource";
    pub const UPDATE_LABEL: &str = "catalogsource.operators.coreos.com/update";

    /// `None` when OLM refuses the spec.
    pub fn backing(&self) -> Option<Backing> {
        match self.spec.source_type.as_str() {
            "grpc" if !self.spec.image.is_empty() => Some(Backing::Image),
            "grpc" if !self.spec.address.is_empty() => Some(Backing::Address),
            "configmap" | "internal" if !self.spec.config_map.is_empty() => {
                Some(Backing::ConfigMap)
            }
            _ => None,
        }
    }

    /// The address that OLM dials. `spec.address` wins for every type.
    pub fn dialled_address(&self) -> Option<String> {
        if !self.spec.address.is_empty() {
            return Some(self.spec.address.to_string());
        }
        let observed = &self.status.connection_state.address;
        (self.status.registry_service.as_ref())
            .map(|s| format!("{}.{}.svc:{}", s.service_name, s.service_namespace, s.port))
            .or_else(|| (!observed.is_empty()).then(|| observed.to_string()))
    }

    /// The name of the Service that OLM makes for the catalog's pod.
    pub fn service_name(&self) -> String {
        match self.backing() {
            Some(Backing::Image) => self.name().replace('.', "-"),
            _ => self.name().into(),
        }
    }

    pub fn state(&self) -> &str {
        &self.status.connection_state.last_observed_state
    }

    pub fn is_ready(&self) -> bool {
        self.state() == "READY"
    }

    /// Promotion swaps the values of the two labels, so their presence says nothing.
    pub fn is_served_by(&self, pod: &Pod) -> bool {
        pod.label(Self::SERVING_LABEL) == Some(self.name())
    }

    pub fn is_updated_by(&self, pod: &Pod) -> bool {
        pod.label(Self::UPDATE_LABEL) == Some(self.name()) && !self.is_served_by(pod)
    }
}

impl Subscription {
    pub const GENERATED_BY: &str = "olm.generated-by";

    pub fn catalog(&self) -> Key {
        Key::new(&self.spec.source_namespace, &self.spec.source)
    }

    /// Any other value, `manual` included, means Automatic.
    pub fn is_manual(&self) -> bool {
        self.spec.install_plan_approval == "Manual"
    }

    pub fn plan_name(&self) -> Option<&str> {
        let plan = self.status.install_plan_ref.as_ref().or(self.status.legacy_plan.as_ref())?;
        Some(&plan.name)
    }

    pub fn installed_csv(&self) -> Option<&str> {
        Some(self.status.installed_csv.as_str()).filter(|name| !name.is_empty())
    }

    /// The CSV that OLM last chose, installed or not.
    pub fn current_csv(&self) -> Option<&str> {
        Some(self.status.current_csv.as_str()).filter(|name| !name.is_empty())
    }

    pub fn names_csv(&self, name: &str) -> bool {
        self.status.installed_csv == name || self.status.current_csv == name
    }
}

/// The namespaces that an OperatorGroup's operators watch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Targets {
    All,
    Some(BTreeSet<String>),
}

impl Targets {
    /// From OLM's spelling, in which one empty name stands for all namespaces.
    pub fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: BTreeSet<String> = names.into_iter().map(Into::into).collect();
        if names.contains("") { Self::All } else { Self::Some(names) }
    }

    pub fn contains(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Some(names) => names.contains(namespace),
        }
    }

    /// The install modes that an operator in namespace `own` needs to watch these.
    pub fn modes_needed(&self, own: &str) -> BTreeSet<InstallMode> {
        let Self::Some(names) = self else { return [InstallMode::AllNamespaces].into() };
        match (names.len(), names.contains(own)) {
            (0, _) => [].into(),
            (1, true) => [InstallMode::OwnNamespace].into(),
            (1, false) => [InstallMode::SingleNamespace].into(),
            (_, true) => [InstallMode::MultiNamespace, InstallMode::OwnNamespace].into(),
            (_, false) => [InstallMode::MultiNamespace].into(),
        }
    }
}

impl std::fmt::Display for Targets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::All => f.write_str("all namespaces"),
            Self::Some(names) if names.is_empty() => f.write_str("no namespace"),
            Self::Some(names) => f.write_str(&super::text::list(names)),
        }
    }
}

impl OperatorGroup {
    pub const EXCLUDE_GLOBAL: &str = "olm.operatorframework.io/exclude-global-namespace-resolution";

    /// A list wins over a selector, and with neither the group watches everything.
    pub fn targets(&self) -> Targets {
        if !self.spec.target_namespaces.is_empty() {
            Targets::from_names(self.spec.target_namespaces.iter().map(String::as_str))
        } else if self.spec.selector.is_empty() {
            Targets::All
        } else {
            Targets::from_names(self.status.namespaces.iter().map(String::as_str))
        }
    }

    /// A group's own namespace counts as one of its targets here.
    pub fn overlaps(&self, other: &Self) -> bool {
        let reaches =
            |group: &Self, name: &str| group.namespace() == name || group.targets().contains(name);
        match self.targets() {
            Targets::All => true,
            Targets::Some(names) => (names.iter().map(String::as_str))
                .chain([self.namespace()])
                .any(|name| reaches(other, name)),
        }
    }

    /// Each as `Kind.version.group`.
    pub fn provided_apis(&self) -> impl Iterator<Item = &str> {
        self.annotation("olm.providedAPIs")
            .unwrap_or_default()
            .split(',')
            .filter(|api| !api.is_empty())
    }

    /// Whether OpenShift or OLM's own manifests bring it.
    pub fn is_stock(&self) -> bool {
        self.metadata.owner("ClusterVersion").is_some()
            || matches!(
                (self.namespace(), self.name()),
                ("openshift-operators" | "operators", "global-operators")
                    | ("openshift-operator-lifecycle-manager" | "olm", "olm-operators")
                    | ("openshift-monitoring", "openshift-cluster-monitoring")
            )
    }

    pub fn excludes_global_catalogs(&self) -> bool {
        self.annotation(Self::EXCLUDE_GLOBAL) == Some("true")
    }

    pub fn fails_forward(&self) -> bool {
        self.spec.upgrade_strategy == "TechPreviewUnsafeFailForward"
    }
}
