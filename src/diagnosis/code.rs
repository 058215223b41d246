//! The kinds of finding.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::model::text::nearest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// An install, an upgrade or a running operator is broken.
    Error,
    /// It works now, but not as its owner would think.
    Warning,
    /// Waiting as designed, or advice.
    Info,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

macro_rules! codes {
    ($($variant:ident = $name:literal, $severity:ident, $may_clear:literal;)*) => {
        /// A kind of finding. Of two findings that claim one subject, the earlier code is the cause.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Code { $(#[serde(rename = $name)] $variant,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Permanent: scripts depend on it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// Whether Kubernetes or OLM keeps trying, so that the fault may pass with no change made.
            pub fn may_clear_by_itself(self) -> bool {
                match self { $(Self::$variant => $may_clear,)* }
            }
        }
    };
}

// Name, severity, and whether it may clear by itself; from causes to effects.
codes! {
    ClusterUpgrading = "cluster-upgrading", Info, true;
    OlmControllerDown = "olm-controller-down", Error, true;
    PackageServerUnavailable = "packageserver-unavailable", Error, true;
    ClusterOperatorDegraded = "clusteroperator-degraded", Error, true;
    NamespaceTerminating = "namespace-terminating", Error, false;
    WebhookFailing = "webhook-failing", Error, true;
    CatalogSpecInvalid = "catalog-spec-invalid", Error, false;
    CatalogConfigMapMissing = "catalog-configmap-missing", Error, false;
    RecreatedInALoop = "recreated-in-a-loop", Error, false;
    CatalogPodRejected = "catalog-pod-rejected", Error, false;
    CatalogPodUnschedulable = "catalog-pod-unschedulable", Error, true;
    CatalogImagePull = "catalog-image-pull", Error, true;
    CatalogPodCrashing = "catalog-pod-crashing", Error, true;
    CatalogPodNotReady = "catalog-pod-not-ready", Error, true;
    CatalogAddressInvalid = "catalog-address-invalid", Error, false;
    CatalogUnreachable = "catalog-unreachable", Error, true;
    CatalogStarting = "catalog-starting", Info, true;
    CatalogContentInvalid = "catalog-content-invalid", Error, false;
    CatalogUpdateStuck = "catalog-update-stuck", Warning, true;
    CatalogPollIntervalInvalid = "catalog-poll-interval-invalid", Warning, false;
    OperatorGroupMissing = "operatorgroup-missing", Error, false;
    OperatorGroupMultiple = "operatorgroup-multiple", Error, false;
    OperatorGroupServiceAccountMissing = "operatorgroup-serviceaccount-missing", Error, false;
    OperatorGroupNoTargets = "operatorgroup-no-targets", Error, false;
    OperatorGroupAnnotationInvalid = "operatorgroup-annotation-invalid", Error, false;
    OperatorGroupInstallMode = "operatorgroup-install-mode", Error, false;
    OperatorGroupOverlap = "operatorgroup-overlap", Error, false;
    SubscriptionDuplicate = "subscription-duplicate", Error, false;
    SubscriptionCatalogMissing = "subscription-catalog-missing", Error, false;
    SubscriptionCatalogNotVisible = "subscription-catalog-not-visible", Error, false;
    SubscriptionPackageMissing = "subscription-package-missing", Error, false;
    SubscriptionChannelMissing = "subscription-channel-missing", Error, false;
    SubscriptionStartingCsvMissing = "subscription-starting-csv-missing", Error, false;
    SubscriptionPlanMissing = "subscription-plan-missing", Error, false;
    SubscriptionCsvDeleted = "subscription-csv-deleted", Error, false;
    CsvStuckDeleting = "csv-stuck-deleting", Error, true;
    CsvOrphaned = "csv-orphaned", Error, false;
    SubscriptionApprovalInvalid = "subscription-approval-invalid", Warning, false;
    SubscriptionDeprecated = "subscription-deprecated", Warning, false;
    VersionUnexpected = "version-unexpected", Error, true;
    UpgradeNoPath = "upgrade-no-path", Warning, false;
    DependencyMissing = "dependency-missing", Error, false;
    ApiConflict = "api-conflict", Error, false;
    UpgradeHeldBack = "upgrade-held-back", Warning, false;
    InstallPlanTooLarge = "installplan-too-large", Error, false;
    BundleUnpackFailed = "bundle-unpack-failed", Error, true;
    InstallPlanCrdValidation = "installplan-crd-validation", Error, false;
    InstallPlanCrdStoredVersion = "installplan-crd-stored-version", Error, false;
    InstallPlanApiMissing = "installplan-api-missing", Error, false;
    InstallPlanForbidden = "installplan-forbidden", Error, false;
    InstallPlanFailed = "installplan-failed", Error, false;
    InstallPlanStale = "installplan-stale", Warning, false;
    InstallPlanNeedsApproval = "installplan-needs-approval", Info, false;
    InstallPlanApprovalInherited = "installplan-approval-inherited", Warning, false;
    CsvNotUpgradeable = "csv-not-upgradeable", Warning, true;
    CsvRequirementsUnmet = "csv-requirements-unmet", Error, true;
    CsvDeploymentRejected = "csv-deployment-rejected", Error, false;
    OperatorImagePull = "operator-image-pull", Error, true;
    OperatorPodCrashing = "operator-pod-crashing", Error, true;
    OperatorPodUnschedulable = "operator-pod-unschedulable", Error, true;
    OperatorPodRejected = "operator-pod-rejected", Error, false;
    OperatorPodNotReady = "operator-pod-not-ready", Error, true;
    CsvBlocksClusterUpgrade = "csv-blocks-cluster-upgrade", Warning, false;
    ClusterCatalogUnpackFailed = "clustercatalog-unpack-failed", Error, true;
    ClusterCatalogNotServing = "clustercatalog-not-serving", Error, true;
    ExtensionSpecInvalid = "extension-spec-invalid", Error, false;
    ExtensionNoBundle = "extension-no-bundle", Error, true;
    ExtensionNoUpgradePath = "extension-no-upgrade-path", Error, true;
    ExtensionCatalogTie = "extension-catalog-tie", Error, false;
    ExtensionBundleUnsupported = "extension-bundle-unsupported", Error, false;
    ExtensionCrdUnsafe = "extension-crd-unsafe", Error, false;
    ExtensionInstallFailed = "extension-install-failed", Error, true;
    ExtensionDeprecated = "extension-deprecated", Warning, false;
    LeftoverWebhook = "leftover-webhook", Warning, false;
    InstallInProgress = "install-in-progress", Info, true;
    Unexplained = "unexplained", Error, true;
    ManifestInvalid = "manifest-invalid", Error, false;
    MirrorConfigInvalid = "mirror-config-invalid", Error, false;
    MirrorCatalogInvalid = "mirror-catalog-invalid", Error, false;
}

impl Code {
    pub fn is_about_operator_pods(self) -> bool {
        use Code::*;
        matches!(
            self,
            OperatorImagePull
                | OperatorPodCrashing
                | OperatorPodUnschedulable
                | OperatorPodRejected
                | OperatorPodNotReady
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    /// The error suggests the nearest code.
    fn from_str(name: &str) -> Result<Self, String> {
        let codes = || Self::ALL.iter().copied();
        codes().find(|code| code.name() == name).ok_or_else(|| {
            match nearest(name, codes().map(Self::name))[..] {
                [near, ..] => format!("there is no code {name}; did you mean {near}?"),
                [] => format!("there is no code {name}; `kubectl olm explain codes` lists them"),
            }
        })
    }
}

/// What `explain CODE` prints, and the manual's page of codes. It stands beside the code's check.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Explanation {
    #[serde(flatten, serialize_with = "with_properties")]
    pub code: Code,
    /// The kind of object that it is reported on.
    pub on: &'static str,
    pub title: &'static str,
    /// What is seen, and why OLM behaves so.
    pub meaning: &'static str,
    /// How to repair it, and what to avoid.
    pub remedy: &'static str,
}

fn with_properties<S: Serializer>(code: &Code, out: S) -> Result<S::Ok, S::Error> {
    let (severity, may_clear) = (code.severity(), code.may_clear_by_itself());
    serde_json::json!({ "code": code, "severity": severity, "mayClearByItself": may_clear })
        .serialize(out)
}
