//! Cluster-scoped objects: namespaces, API extensions, and OpenShift's own.

use super::{ConditionStatus, Conditions, Key, Meta, Object, Phase, api_structs};

api_structs! {
    struct Namespace {
        metadata: Meta,
        status: NamespaceStatus,
    }

    struct NamespaceStatus {
        phase: Phase,
        conditions: Conditions,
    }

    struct ClusterNode {
        metadata: Meta,
    }

    struct ClusterRole {
        metadata: Meta,
    }

    struct ClusterRoleBinding {
        metadata: Meta,
    }

    struct Crd {
        metadata: Meta,
        spec: CrdSpec,
        status: CrdStatus,
    }

    struct CrdSpec {
        versions: Vec<CrdVersion>,
        conversion: Conversion,
    }

    struct CrdVersion {
        name: String,
        served: bool,
        storage: bool,
        schema: super::CrdSchema,
    }

    struct Conversion {
        webhook: Webhook,
    }

    struct CrdStatus {
        stored_versions: Vec<String>,
    }

    struct ApiService {
        metadata: Meta,
        spec: ApiServiceSpec,
        status: ConditionStatus,
    }

    struct ApiServiceSpec {
        ca_bundle: String,
        #[serde(serialize_with = "super::meta::as_reference")]
        service: Option<Key>,
    }

    struct ValidatingWebhooks {
        metadata: Meta,
        webhooks: Vec<Webhook>,
    }

    struct MutatingWebhooks {
        metadata: Meta,
        webhooks: Vec<Webhook>,
    }

    struct Webhook {
        name: String,
        failure_policy: String,
        client_config: WebhookClient,
        rules: Vec<WebhookRule>,
    }

    struct WebhookRule {
        resources: Vec<String>,
    }

    struct WebhookClient {
        #[serde(serialize_with = "super::meta::as_reference")]
        service: Option<Key>,
        ca_bundle: String,
    }

    struct ClusterOperator {
        metadata: Meta,
        status: ConditionStatus,
    }

    struct ClusterVersion {
        metadata: Meta,
        status: ClusterVersionStatus,
    }

    struct ClusterVersionStatus {
        desired: Release,
        conditions: Conditions,
    }

    struct Release {
        version: String,
    }

    struct OperatorHub {
        metadata: Meta,
        spec: HubSources,
        status: HubSources,
    }

    struct HubSources {
        disable_all_default_sources: bool,
        sources: Vec<HubSource>,
    }

    struct HubSource {
        name: String,
        disabled: bool,
    }

    struct DigestMirrorSet {
        metadata: Meta,
        spec: MirrorRules,
    }

    struct TagMirrorSet {
        metadata: Meta,
        spec: MirrorRules,
    }

    struct ContentSourcePolicy {
        metadata: Meta,
        spec: MirrorRules,
    }

    struct MirrorRules {
        #[serde(rename = "imageDigestMirrors", alias = "imageTagMirrors", alias = "repositoryDigestMirrors")]
        rules: Vec<MirrorRule>,
    }

    struct MirrorRule {
        source: String,
        mirrors: Vec<String>,
    }
}

impl Crd {
    /// As [`super::Csv::BULK`].
    pub const BULK: &[&str] = &["openAPIV3Schema"];
}

impl Namespace {
    pub fn is_terminating(&self) -> bool {
        self.is_being_deleted() || self.status.phase == Phase::Terminating
    }
}

impl Webhook {
    /// Whether a rule names the kind's resource. Selectors and match conditions are not read.
    pub fn applies_to(&self, kind: super::Kind) -> bool {
        let resource = kind.resource();
        let plural = resource.split('.').next().unwrap_or_default();
        let mut resources = self.rules.iter().flat_map(|rule| &rule.resources);
        resources.any(|name| name == plural || name.starts_with('*'))
    }
}

impl ApiService {
    pub const PACKAGES: &str = "v1.packages.operators.coreos.com";
}

impl Meta {
    /// Whether OLM created the object or counts it as part of an operator.
    pub fn is_from_olm(&self) -> bool {
        let is_mark = |key: &String| {
            // OLM v1's own manifests carry other keys of its domain.
            (key.starts_with("olm.") && !key.starts_with("olm.operatorframework.io/"))
                || key == super::ClusterExtension::OWNER_LABEL
                || key.starts_with("operators.coreos.com/")
                || key.starts_with("operatorframework.io/installed-alongside")
        };
        self.labels.keys().chain(self.annotations.keys()).any(is_mark)
    }
}

impl MirrorRules {
    pub fn covering(&self, image: &str) -> Option<&MirrorRule> {
        self.rules.iter().find(|rule| match rule.source.strip_prefix('*') {
            Some(domain) => {
                image.split(['/', ':']).next().is_some_and(|host| host.ends_with(domain))
            }
            None => image
                .strip_prefix(&rule.source)
                .is_some_and(|rest| rest.starts_with(['/', ':', '@'])),
        })
    }
}
