//! What catalog-operator writes on plans and Subscriptions, and in its log.
//!
//! Sources are under `pkg/controller/operators/catalog/` unless they start with `pkg/`.

use super::api_server::ApiError;
use super::{ALL, Message, Parsed, wordings};
use crate::model::InstallPlan;

const OPERATOR: &str = "operator.go";
const STEP: &str = "step.go";
const QUERIER: &str = "pkg/lib/scoped/querier.go";

wordings! {
    /// An error that is catalog-operator's own, as opposed to one that it quotes.
    pub enum InstallError {
        NoOperatorGroup = "the namespace has no usable OperatorGroup" {
            r"no operator group found that is managing this namespace", QUERIER, ALL,
                "invalid operator group - no operator group found that is managing this namespace";
            r"found 0 operatorGroups, expected 1", "pkg/controller/registry/resolver/fail_forward.go", "v0.25 on",
                "found 0 operatorGroups, expected 1";
            r"expected 1 OperatorGroup in the namespace, found 0", "pkg/controller/registry/resolver/step_resolver.go",
                "v0.29 on, OpenShift 4.12 on", "expected 1 OperatorGroup in the namespace, found 0";
        }
        MultipleOperatorGroups = "the namespace has more than one OperatorGroup" {
            r"more than one operator group", QUERIER, ALL,
                "more than one operator group(s) are managing this namespace count=2";
            r"found \d+ operatorGroups, expected 1|expected 1 OperatorGroup in the namespace, found \d+",
                "pkg/controller/registry/resolver/fail_forward.go", "v0.21 on", "found 2 operatorGroups, expected 1";
        }
        ServiceAccountMissing = "the OperatorGroup's ServiceAccount does not exist" {
            r"please make sure the service account exists\. sa=(?<name>\S*)", QUERIER, ALL,
                "please make sure the service account exists. sa=installer operatorgroup=a/main" => { name: "installer" };
        }
        ServiceAccountToken = "OLM cannot get a token for the OperatorGroup's ServiceAccount" {
            r"(?:retrieving API secret associated with the service account|from TokenRequest API for|does not have any API token) sa=[^\s/]+/(?<name>[^\s;]+)",
                "pkg/lib/scoped/token_retriever.go", ALL,
                "the secret does not have any API token sa=a/installer secret=s" => { name: "installer" };
        }
        UnpackAnnotationInvalid = "an unpack annotation of the OperatorGroup is not a duration" {
            r"failed to parse unpack (?:timeout|retry) annotation", "pkg/controller/bundle/bundle_unpacker.go", "v0.18 on",
                "failed to parse unpack timeout annotation(operatorframework.io/bundle-unpack-timeout: 10): missing unit";
        }
        ObjectFailsNewSchema = "a stored object is not valid under the new CRD's schema" {
            r#"error validating \S+ Kind=\S+ "(?:(?<namespace>[^"/]*)/)?(?<name>[^"]+)": "#, OPERATOR, "v0.26 on",
                r#"error validating a.io/v1, Kind=Queue "team-a/orders": updated validation is too restrictive: x"#
                => { namespace: "team-a", name: "orders" };
            r"error validating custom resource against new schema(?: for \w+ (?<namespace>[^\s/]*)/(?<name>[^\s:]+))?",
                OPERATOR, "up to v0.25",
                "error validating custom resource against new schema for Queue team-a/orders: [].spec: Required value"
                => { name: "orders" };
        }
        StoredVersionRemoved = "the new CRD drops a version that objects are stored in" {
            r#"risk of data loss updating "?(?<crd>[^\s":]+)"?: new CRD removes version (?<version>\S+)"#, STEP, ALL,
                r#"risk of data loss updating "qs.a.io": new CRD removes version v1beta1 that is listed as a stored version"#
                => { crd: "qs.a.io", version: "v1beta1" };
        }
        ApiNotServed = "the bundle holds an object whose API the cluster does not serve" {
            r"GroupVersionKind (?<group>[^\s/]*)/(?<version>\S+), Kind=(?<kind>\w+) not found", "not_found.go", "v0.19 on",
                "api-server resource not found installing K m: GroupVersionKind a.io/v1, Kind=K not found on the cluster."
                => { group: "a.io", version: "v1", kind: "K" };
            r"Unable to find GVK in discovery: (?<group>\S*) (?<version>\S+) (?<kind>\w+)", "pkg/controller/errors/errors.go", ALL,
                "Unable to find GVK in discovery: a.io v1 K" => { kind: "K" };
        }
        UnsupportedKind = "the bundle holds an object of a kind that OLM does not install" {
            r"the InstallPlan contains invalid data", OPERATOR, ALL, "the InstallPlan contains invalid data";
        }
        CrdHasOtherOwner = "another CSV in the namespace already owns a dependency's CRD" {
            r"pre-existing CRD owners found for owned CRD\(s\) of dependent CSV (?<csv>\S+)", OPERATOR, ALL,
                "pre-existing CRD owners found for owned CRD(s) of dependent CSV p.v1" => { csv: "p.v1" };
            r"Existing CSVs .* all claim to own CRD", "pkg/controller/errors/errors.go", ALL,
                "error checking crd owners for: p.v1: Existing CSVs [a b] in namespace n all claim to own CRD qs.a.io";
        }
        UnpackedBundleMissing = "the ConfigMap with the plan's unpacked bundle was deleted or changed" {
            r"error (?:finding|loading) unpacked bundle configmap", "manifests.go", ALL,
                r#"error finding unpacked bundle configmap for ref {ConfigMap 3f2a olm}: configmap "3f2a" not found"#;
            r"couldn't find unpacked step for", "manifests.go", ALL, "couldn't find unpacked step for p.v1: r[Role]";
        }
        CsvDeleted = "the plan's CSV was deleted while the plan ran" {
            r#"error generating ownerrefs for .*clusterserviceversions\S* "(?<csv>[^"]+)" not found"#, OPERATOR, ALL,
                r#"error generating ownerrefs for role r: clusterserviceversions.operators.coreos.com "p.v1" not found"#
                => { csv: "p.v1" };
        }
        PullSecretMissing = "a pull secret that the catalog names does not exist" {
            r"secret (?<name>\S+) does not exist - ", "step_ensurer.go", ALL,
                r#"secret pull does not exist - secrets "pull" not found"# => { name: "pull" };
        }
        BundleInvalid = "the bundle has a manifest that OLM cannot use" {
            r"bundle CSV \S+ missing (?:APIVersion|Kind)", "pkg/controller/registry/resolver/steps.go", "v0.22 on",
                "bundle CSV p.v1 missing APIVersion";
            r"error parsing step manifest|error decoding \S+ object to an unstructured object", OPERATOR, ALL,
                "error parsing step manifest: r: json: cannot unmarshal string";
            r"failed to turn bundle into steps|error calculating steps for ref|failed to load bundle properties", OPERATOR, ALL,
                "failed to turn bundle into steps: unrecognized install strategy";
            r"crd unmarshaling failed|empty CRD manifest|CRD APIVersion from manifest not supported|could not find any versions in the new CRD",
                "pkg/lib/crd", ALL, "CRD APIVersion from manifest not supported: v2";
            r"error creating validator for schema version", OPERATOR, ALL,
                "error creating validator for schema version v1: unsupported type";
            r"failed to extract bundle from configmap", "operator-registry pkg/configmap/configmap.go", ALL,
                "failed to extract bundle from configmap - error decoding gzip-encoded bundle data";
        }
        // Not met: "casting ... failed", "wrong type", "unable to convert input", "couldn't get object from
        // tombstone", "tombstone contained", "nil state/reference/subscription", "unexpected subscription
        // state", "context closed", "stepper interface does not support", "could not get reconciler",
        // "couldn't get object metadata", "failed to generate reference" and the checks of a config's
        // options guard against bugs in OLM, or end a sync during shutdown.
        // Not met: the reasons PlanUnknown, DependenciesConflict, InvalidCatalog and UpgradeSucceeded, and
        // the condition Resolved, are defined but never set.
        // Not met as faults: the events CRDValidation and AppliedWithWarnings, after which the plan goes on.
    }
}

impl InstallError {
    pub fn is_about_operator_group(self) -> bool {
        matches!(
            self,
            Self::NoOperatorGroup | Self::MultipleOperatorGroups | Self::ServiceAccountMissing
        )
    }
}

wordings! {
    /// What catalog-operator was doing when it met the error that follows.
    pub enum InstallStage {
        ValidatingObjects = "OLM was checking the stored objects against a new CRD" {
            r#"validating existing CRs agains?t? new CRD's schema(?: for "(?<crd>[^"]+)")?"#, STEP, ALL,
                r#"error validating existing CRs against new CRD's schema for "qs.a.io": EOF"# => { crd: "qs.a.io" };
        }
        CreatingPlan = "OLM was creating an InstallPlan" {
            r"error ensuring InstallPlan: ", OPERATOR, "v0.29 on", "error ensuring InstallPlan: EOF";
        }
        WritingPlanStatus = "OLM was writing an InstallPlan's status" {
            r"error updating InstallPlan status: |failed to attach attenuated ServiceAccount to status", OPERATOR, ALL,
                "error updating InstallPlan status: EOF";
        }
        WritingSubscriptionStatus = "OLM was writing a Subscription's status" {
            r"error updating Subscription status: ", OPERATOR, ALL, "error updating Subscription status: EOF";
        }
        Unpacking = "OLM was creating the objects that unpack a bundle" {
            r"bundle unpacking failed(?: with an error)?: ", OPERATOR, ALL, "bundle unpacking failed with an error: EOF";
        }
        Applying = "OLM was applying an object of the bundle" {
            r"error (?:creating|updating|getting|finding the|generating ownerrefs for|checking crd owners for)|checking CRD for potential data loss",
                "step_ensurer.go", ALL, "error updating rolebinding r: EOF";
        }
    }
}

wordings! {
    /// The message of a Subscription's `CatalogSourcesUnhealthy` condition.
    pub enum CatalogHealthMessage {
        Missing = "the Subscription's catalog does not exist, or is not visible from its namespace" {
            r"targeted catalogsource (?<namespace>[^\s/]*)/(?<name>\S*) missing", "subscription/state.go", ALL,
                "targeted catalogsource n/c missing" => { namespace: "n", name: "c" };
        }
        Unhealthy = "the Subscription's catalog lacks its pod, Service or ServiceAccount" {
            r"targeted catalogsource (?<namespace>[^\s/]*)/(?<name>\S*) unhealthy", "subscription/state.go", ALL,
                "targeted catalogsource n/c unhealthy" => { name: "c" };
        }
        NoCatalogs = "no catalog is visible from the Subscription's namespace" {
            r"dependency resolution requires at least one catalogsource", "subscription/state.go", ALL,
                "dependency resolution requires at least one catalogsource";
        }
    }
}

wordings! {
    /// The `status.message` of a plan that has not failed yet.
    pub enum PlanMessage {
        Retrying = "OLM keeps trying a step that fails" {
            r"^retrying execution due to error: ", OPERATOR, "v0.18 on", "retrying execution due to error: EOF";
        }
    }
}

/// What stops a plan, in OLM's words. While OLM retries, only `status.message` has them.
pub fn plan_error(plan: &InstallPlan) -> Option<&str> {
    if plan.is_complete() {
        return None;
    }
    let condition = plan.status.conditions.if_false("Installed").map(|c| &*c.message);
    let message: &str = &plan.status.message;
    let message = PlanMessage::Retrying.find(message).map_or(message, |prefix| prefix.after);
    condition.into_iter().chain([message]).find(|text| !text.is_empty())
}

/// The innermost error of a message. What OLM wraps around it says only where it was met.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InnermostError<'t> {
    Olm(Parsed<'t, InstallError>),
    Api(Parsed<'t, ApiError>),
    Unknown,
}

impl<'t> InnermostError<'t> {
    pub fn parse(message: &'t str) -> Self {
        // OLM's own errors quote the API server's only to say the same in other words.
        (InstallError::parse(message).map(Self::Olm))
            .or_else(|| ApiError::parse(message).map(Self::Api))
            .unwrap_or(Self::Unknown)
    }

    pub fn olm(&self) -> Option<InstallError> {
        if let Self::Olm(error) = self { Some(error.meaning) } else { None }
    }

    pub fn api(&self) -> Option<ApiError> {
        if let Self::Api(error) = self { Some(error.meaning) } else { None }
    }

    /// In plain words.
    pub fn meaning(&self) -> Option<String> {
        self.olm().map(|error| error.to_string()).or(self.api().map(|error| error.to_string()))
    }

    pub fn is_transient(&self) -> bool {
        self.api().is_some_and(ApiError::is_transient)
    }

    pub fn is_about_operator_group(&self) -> bool {
        self.olm().is_some_and(InstallError::is_about_operator_group)
    }

    pub fn is_webhook_failure(&self) -> bool {
        use ApiError::{AdmissionWebhookFailed, ConversionWebhookFailed};
        matches!(self.api(), Some(AdmissionWebhookFailed | ConversionWebhookFailed))
    }

    /// Whether the bundle is at fault, so that every attempt ends the same way.
    pub fn is_bundle_defect(&self) -> bool {
        use ApiError::{ImmutableField, Invalid, TooLarge};
        matches!(self.olm(), Some(InstallError::UnsupportedKind | InstallError::BundleInvalid))
            || matches!(self.api(), Some(Invalid | TooLarge | ImmutableField))
    }

    /// What a named group of the wording captured.
    pub fn get(&self, group: &str) -> Option<&'t str> {
        match self {
            Self::Olm(error) => error.get(group),
            Self::Api(error) => error.get(group),
            Self::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inner_error_decides_whatever_wraps_it() {
        let wrapped = |inner| {
            format!(
                "error validating existing CRs against new CRD's schema for \"qs.a.io\": {inner}"
            )
        };
        let webhook =
            wrapped("conversion webhook for a.io/v1, Kind=Queue failed: service \"s\" not found");
        assert_eq!(InnermostError::parse(&webhook).api(), Some(ApiError::ConversionWebhookFailed));
        let outage = wrapped("etcdserver: leader changed");
        assert_eq!(InnermostError::parse(&outage).api(), Some(ApiError::Unavailable));
        let object =
            wrapped("error validating a.io/v1, Kind=Queue \"q\": spec.timeout: Invalid value");
        assert_eq!(InnermostError::parse(&object).olm(), Some(InstallError::ObjectFailsNewSchema));
    }
}
