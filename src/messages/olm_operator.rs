//! What olm-operator writes on CSVs.
//!
//! Sources are under `pkg/controller/`. A CSV's events repeat its reasons and messages.

use super::{ALL, wordings};

const OPERATOR: &str = "operators/olm/operator.go";
const API_SERVICES: &str = "operators/olm/apiservices.go";
const REQUIREMENTS: &str = "operators/olm/requirements.go";
const WEBHOOK: &str = "install/webhook.go";
const DEPLOYMENT: &str = "install/deployment.go";

wordings! {
    /// A CSV's `status.reason`.
    pub enum CsvReason {
        RequirementsNotMet = "something that the CSV requires is missing" {
            r"^RequirementsNotMet$", OPERATOR, ALL, "RequirementsNotMet";
        }
        NotUpgradeable = "the running version does not allow its upgrade" {
            r"^OperatorConditionNotUpgradeable$", OPERATOR, ALL, "OperatorConditionNotUpgradeable";
        }
        OwnerConflict = "another CSV owns one of the CSV's CRDs or APIServices" {
            r"^OwnerConflict$", OPERATOR, ALL, "OwnerConflict";
        }
        ComponentFailed = "OLM could not apply the CSV's Deployment, webhooks or APIServices" {
            r"^(?:InstallComponentFailed|APIServiceInstallFailed)$", OPERATOR, ALL, "InstallComponentFailed";
        }
        ComponentFailedNoRetry = "OLM could not apply the CSV's Deployment, and does not try again" {
            r"^InstallComponentFailedNoRetry$", OPERATOR, ALL, "InstallComponentFailedNoRetry";
        }
        Invalid = "the CSV's install strategy, install modes or webhooks are not valid" {
            r"^Invalid(?:InstallStrategy|InstallModes|WebhookDescription)$", OPERATOR, ALL, "InvalidInstallModes";
        }
        InstallCheckFailed = "the operator's Deployment did not become available in time" {
            r"^InstallCheckFailed$", OPERATOR, ALL, "InstallCheckFailed";
        }
        Unhealthy = "the operator had been running, and OLM is about to install it again" {
            r"^(?:ComponentUnhealthy|APIServiceResourceIssue)$", OPERATOR, ALL, "ComponentUnhealthy";
        }
        NoOperatorGroup = "the namespace has no OperatorGroup" {
            r"^NoOperatorGroup$", OPERATOR, ALL, "NoOperatorGroup";
        }
        TooManyOperatorGroups = "the namespace has more than one OperatorGroup" {
            r"^TooManyOperatorGroups$", OPERATOR, ALL, "TooManyOperatorGroups";
        }
        NoTargetNamespaces = "the OperatorGroup selects no namespace" {
            r"^NoTargetNamespaces$", OPERATOR, ALL, "NoTargetNamespaces";
        }
        UnsupportedOperatorGroup = "the operator does not support the OperatorGroup's targets" {
            r"^UnsupportedOperatorGroup$", OPERATOR, ALL, "UnsupportedOperatorGroup";
        }
        OperatorGroupsOverlap = "an overlapping OperatorGroup provides the same API" {
            r"^InterOperatorGroupOwnerConflict$", OPERATOR, ALL, "InterOperatorGroupOwnerConflict";
        }
        StaticProvidedApis = "the OperatorGroup does not accept new APIs" {
            r"^CannotModifyStaticOperatorGroupProvidedAPIs$", OPERATOR, ALL, "CannotModifyStaticOperatorGroupProvidedAPIs";
        }
        /// Not a fault. A successor keeps it while it waits for the CSV that it replaces.
        RequirementsUnknown = "OLM has not found an unmet requirement" {
            r"^RequirementsUnknown$", OPERATOR, ALL, "RequirementsUnknown";
        }
        // Not met as faults: AllRequirementsMet, InstallWaiting, InstallSucceeded,
        // NeedsReinstall, NeedsCertRotation, APIServiceResourcesNeedReinstall, DetectedClusterChange,
        // BeingReplaced and Replaced are steps on the way; a CSV that stays there is judged by its pods and
        // its clock. Copied marks a copy. WaitingOnCleanup is never set. The event DisabledCopiedCSVs
        // reports a setting.
    }
}

wordings! {
    /// A CSV's `status.message`.
    pub enum CsvMessage {
        NoOperatorGroup = "the namespace has no OperatorGroup" {
            r"csv in namespace with no operatorgroups", OPERATOR, ALL, "csv in namespace with no operatorgroups";
        }
        MultipleOperatorGroups = "the namespace has more than one OperatorGroup" {
            r"namespace with multiple operatorgroups", OPERATOR, ALL,
                "csv created in namespace with multiple operatorgroups, can't pick one automatically";
        }
        NoTargetNamespaces = "the OperatorGroup selects no namespace" {
            r"no targetNamespaces are matched|csv missing olm\.targetNamespaces annotation|cannot configure to watch zero namespaces",
                OPERATOR, ALL, "no targetNamespaces are matched operatorgroups namespace selection";
            r"TargetNamespaces cannot contain NamespaceAll|NamespaceAll found when", "operators/olm/operatorgroup.go", ALL,
                "TargetNamespaces cannot contain NamespaceAll: [a ]";
        }
        InstallModeUnsupported = "the operator does not support the OperatorGroup's targets" {
            r"(?<mode>\w+) InstallModeType not supported", "api pkg/operators/v1alpha1/clusterserviceversion.go", ALL,
                "OwnNamespace InstallModeType not supported, cannot configure to watch own namespace" => { mode: "OwnNamespace" };
        }
        OperatorGroupsOverlap = "an overlapping OperatorGroup provides the same API" {
            r"intersecting operatorgroups provide the same apis", OPERATOR, ALL, "intersecting operatorgroups provide the same apis";
        }
        StaticProvidedApis = "the OperatorGroup does not accept new APIs" {
            r"static provided api operatorgroup cannot be modified", OPERATOR, ALL,
                "static provided api operatorgroup cannot be modified by these apis";
        }
        NotUpgradeable = "the running version does not allow its upgrade" {
            r"operator is not upgradeable|the operatorcondition status .* is outdated", "operators/olm/operatorconditions.go", ALL,
                "operator is not upgradeable: the operator is not upgradeable: migrating";
        }
        RequirementsNotMet = "something that the CSV requires is missing; its requirementStatus says what" {
            r"one or more requirements couldn't be found|requirements (?:no longer|were not|not) met", OPERATOR, ALL,
                "one or more requirements couldn't be found";
        }
        CrdOwnerConflict = "another CSV in the namespace owns one of the CSV's CRDs" {
            r"conflicting CRD owner in namespace|CRD owned by another ClusterServiceVersion", OPERATOR, ALL,
                "conflicting CRD owner in namespace";
        }
        ApiServiceOwnerConflict = "one of the CSV's APIServices exists and belongs to something else" {
            r"unable to adopt APIService|APIService \S+ is not adoptable|is unadoptable", OPERATOR, ALL, "unable to adopt APIService";
        }
        CrdPreservesUnknownFields = "the CRD has preserveUnknownFields set, which rules out a conversion webhook" {
            r"PreserveUnknownFields must be false", WEBHOOK, ALL,
                "crd.Spec.PreserveUnknownFields must be false to let API Server call webhook to do the conversion";
        }
        Invalid = "the CSV is not valid, which is a defect of the bundle" {
            r"webhook rules cannot include|repeated WebhookDescription name", WEBHOOK, ALL, "webhook rules cannot include all groups";
            r"CSVs with conversion webhooks must support only AllNamespaces|conversion webhook must have at least one CRD|csv \S+ does not own CRD",
                WEBHOOK, ALL,
                "install strategy failed: unable to manage conversion webhook: CSVs with conversion webhooks must support only AllNamespaces";
            r"install strategy invalid|unrecognized install strategy|rule invalid: ", OPERATOR, ALL,
                "install strategy invalid: rule invalid: policy rule must have at least one verb";
            r"InstallMode list contains duplicates", "api pkg/operators/v1alpha1/clusterserviceversion.go", ALL,
                "InstallMode list contains duplicates, cannot make set: []";
            r"strategyDetailsDeployment is missing deployment|missing deployment \S+ for owned", API_SERVICES, ALL,
                "strategyDetailsDeployment is missing deployment d for WebhookDescription v.a.io";
        }
        /// The API server's error follows.
        ApplyFailed = "OLM could not apply the CSV's Deployment, webhooks or APIServices" {
            r"(?:install strategy|Webhook install|APIService install) failed: ", OPERATOR, ALL, "Webhook install failed: EOF";
        }
        WaitingForDeployment = "the operator's Deployment is not available; the cause is in its pods" {
            r"waiting for deployment (?<deployment>\S+) to become ready", DEPLOYMENT, ALL,
                "installing: waiting for deployment d to become ready: x" => { deployment: "d" };
            r#"deployment "?(?<deployment>[^\s"]+)"? (?:not ready|not available|exceeded its progress deadline)"#, DEPLOYMENT, ALL,
                "install failed: deployment d not ready before timeout: x" => { deployment: "d" };
        }
        InstallTimeout = "the operator did not become ready within five minutes; the cause is in its pods" {
            r"install timeout", OPERATOR, ALL, "install timeout";
        }
        ApiServicesUnavailable = "an APIService of the operator is not available" {
            r"(?i)apiServices not installed|APIService \S+ temporarily unavailable", OPERATOR, ALL, "apiServices not installed";
        }
        Reinstalling = "an object that OLM made for the operator was changed or deleted, and OLM restores it" {
            r"missing deployment with name=|annotations? (?:found )?on deployment|doesn't have a spec hash|deployment changed old hash",
                DEPLOYMENT, ALL, "installing: deployment changed old hash=a, new hash=b";
            r"webhooks not installed|conversionWebhook not ready|calculated deployment install is bad|CA cert hash does not match|service reference mismatch",
                API_SERVICES, ALL, "calculated deployment install is bad";
        }
        ReplacementMissing = "the CSV that was to replace this one was deleted" {
            r"marked as replacement, but no replacement CSV found|unable to identify last CSV in replacement chain", OPERATOR, ALL,
                "marked as replacement, but no replacement CSV found in cluster";
        }
        CleanupPending = "the CSV's deletion waits for its ClusterRoles and their bindings to be deleted" {
            r"waiting for ClusterRole(?:Binding)?s to delete", OPERATOR, "v0.27 on", "waiting for ClusterRoles to delete";
        }
        // Not met: "casting ... failed", "could not cast", "failed to typecast", "bug: ...", "tombstone",
        // "no pod spec/deployment provided" with their nine "failed to inject" wrappers, "unsupported
        // InstallStrategy type/CA Resource", "owner is not a CSV", "null InstallStrategy", "attempted to
        // install/check", "CSV is invalid", "invalid input", "failed to hash" and the errors of plugins and of
        // a config's options guard against bugs in OLM. "failed to list subscription", "error querying existing
        // deployments" and "failed to query cluster proxy" read a cache.
        // Not met as faults: "replacing" and "CSV being replaced is in phase" only requeue a CSV during an
        // upgrade. "could not create a rule checker" comes during shutdown, "failed to initialize syncer" stops
        // olm-operator at start, and "should have annotations" and "error retrieving OperatorGroup info" follow a
        // missing group, which has its own reason.
        // Not met on a CSV: the errors of copying CSVs, of labelling namespaces and of a group's roles are only
        // logged, and leave the operator running. "could not retrieve generated/caBundle", "unable to find
        // CA" and "unable to get secret" appear as "calculated deployment install is bad".
    }
}

wordings! {
    /// The message of an entry of `status.requirementStatus`.
    pub enum RequirementMessage {
        KubernetesTooOld = "the cluster is older than the CSV's minKubeVersion" {
            r"minKubeVersion \((?<wanted>[^)]*)\) > server version \((?<server>[^)]*)\)", REQUIREMENTS, ALL,
                "CSV version requirement not met: minKubeVersion (1.99.0) > server version (1.34.3)" => { wanted: "1.99.0" };
        }
        MinKubeVersionInvalid = "the CSV's minKubeVersion is not a version" {
            r"CSV version parsing error", REQUIREMENTS, ALL, "CSV version parsing error";
        }
        ServerVersionUnknown = "OLM could not read the cluster's version" {
            r"Server version (?:discovery|parsing) error", REQUIREMENTS, ALL, "Server version discovery error";
        }
        CrdMissing = "a CRD does not exist" {
            r"CRD is not present", REQUIREMENTS, ALL, "CRD is not present";
        }
        CrdVersionNotServed = "a CRD does not serve the version that the CSV names" {
            r"CRD version not served", REQUIREMENTS, ALL, "CRD version not served";
        }
        CrdNotEstablished = "the API server has not accepted a CRD" {
            r"the Established condition is False", REQUIREMENTS, ALL,
                "CRD is present but the Established condition is False (not available)";
        }
        CrdOfOtherCsv = "a CRD is still the one that was installed with another version" {
            r"CRD installed alongside other CSV", REQUIREMENTS, "v0.18 on", "CRD installed alongside other CSV(s): p.v1";
        }
        NativeApiMissing = "the cluster does not serve an API that the CSV lists under nativeAPIs" {
            r"Native API does not exist", REQUIREMENTS, ALL, "Native API does not exist";
        }
        ServiceAccountMissing = "the operator's ServiceAccount does not exist" {
            r"Service account does not exist", REQUIREMENTS, ALL, "Service account does not exist";
        }
        ServiceAccountOfOtherCsv = "the operator's ServiceAccount is owned by another CSV" {
            r"Service account is owned by another", REQUIREMENTS, "v0.18 on", "Service account is owned by another ClusterServiceVersion";
            r"Service account is not owned by this", REQUIREMENTS, "OpenShift 4.6", "Service account is not owned by this ClusterServiceVersion";
        }
        PermissionsMissing = "the operator's ServiceAccount lacks permissions that the CSV lists" {
            r"Policy rule not satisfied", REQUIREMENTS, ALL, "Policy rule not satisfied for service account";
        }
    }
}
