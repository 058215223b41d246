//! The codes that each wording of `messages` can stand for.

use super::Reading;
use crate::diagnosis::Code::{self, *};
use crate::messages::Message;
use crate::messages::admission::AdmissionError;
use crate::messages::aggregator::{AggregatedApiError, AggregatorError};
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{CatalogHealthMessage, InstallError, InstallStage};
use crate::messages::catalogd::CatalogdError;
use crate::messages::cluster_operator::UpgradeBlock;
use crate::messages::container_log::ProcessError;
use crate::messages::kubelet::{ContainerReason, ProbeEvent, SetupError};
use crate::messages::namespace_controller::NamespaceDeletion;
use crate::messages::olm_operator::{CsvMessage, CsvReason, RequirementMessage};
use crate::messages::operator_controller::ReconcileError;
use crate::messages::opm::OpmError;
use crate::messages::registry_reconciler::RegistryError;
use crate::messages::runtime::{PullMessage, PullWrapper};
use crate::messages::unpacker::{UnpackError, UnpackStatus};

const NONE: &[Code] = &[];
const PULL: &[Code] = &[CatalogImagePull, OperatorImagePull, BundleUnpackFailed];
const CRASH: &[Code] = &[OperatorPodCrashing, CatalogPodCrashing];
const NOT_READY: &[Code] = &[OperatorPodNotReady, CatalogPodNotReady];
const OPERATOR_PODS: &[Code] = &[
    OperatorPodCrashing,
    OperatorImagePull,
    OperatorPodNotReady,
    OperatorPodUnschedulable,
    OperatorPodRejected,
];

/// A speaker whose words name the object that failed comes before those that it quotes.
pub fn read(message: &str) -> Option<Reading> {
    let speakers = [
        failing_webhook,
        registry_reconciler,
        unpacker,
        catalogd,
        operator_controller,
        catalog_operator,
        olm_operator,
        platform,
        pod,
        api_server,
    ];
    speakers.iter().find_map(|speaker| speaker(message))
}

/// The first wording of a table, unless it stands for no code.
fn by<M: Message>(message: &str, codes: impl FnOnce(M) -> &'static [Code]) -> Option<Reading> {
    let parsed = M::parse(message)?;
    let codes = Some(codes(parsed.meaning)).filter(|codes| !codes.is_empty())?;
    Some(Reading::new(codes, parsed.meaning).naming(parsed.names))
}

/// Adds the inner error.
fn because(mut reading: Reading, inner: Option<impl std::fmt::Display>) -> Reading {
    reading.meaning.extend(inner.map(|inner| format!(": {inner}")));
    reading
}

fn with_pull_error(reading: Reading, message: &str) -> Reading {
    let image = PullWrapper::Kubelet.find(message).and_then(|found| found.get("image"));
    let error = PullMessage::parse(image.unwrap_or_default(), message).reason;
    because(reading, error).naming(image.map(|image| ("image", image)))
}

fn failing_webhook(message: &str) -> Option<Reading> {
    by(message, |error| match error {
        ApiError::AdmissionWebhookFailed | ApiError::ConversionWebhookFailed => {
            &[WebhookFailing, LeftoverWebhook]
        }
        _ => NONE,
    })
}

fn registry_reconciler(message: &str) -> Option<Reading> {
    let reading = by(message, |error| match error {
        RegistryError::SpecInvalid | RegistryError::NameInvalid => &[CatalogSpecInvalid],
        RegistryError::IntervalInvalid => &[CatalogPollIntervalInvalid],
        RegistryError::ConfigMapMissing | RegistryError::ConfigMap => &[CatalogConfigMapMissing],
        RegistryError::UpdatePodFailed | RegistryError::UpdatePod => &[CatalogUpdateStuck],
        RegistryError::Address => &[CatalogAddressInvalid, CatalogUnreachable],
        _ => &[CatalogPodRejected],
    })?;
    Some(because(reading, AdmissionError::of(message)))
}

fn unpacker(message: &str) -> Option<Reading> {
    let status = || {
        let reading = by(message, |status| match status {
            UnpackStatus::CatalogMissing => &[SubscriptionCatalogMissing],
            UnpackStatus::Pending => &[InstallInProgress, BundleUnpackFailed, RecreatedInALoop],
            _ => &[BundleUnpackFailed],
        })?;
        let is_of_pull = UnpackStatus::PullFailed.is_in(message);
        Some(if is_of_pull { with_pull_error(reading, message) } else { reading })
    };
    // The API server refuses a large plan in the same words as a large bundle.
    let is_of_plan =
        InstallStage::parse(message).is_some_and(|s| s.meaning != InstallStage::Unpacking);
    by::<UnpackError>(message, |_| if is_of_plan { NONE } else { &[BundleUnpackFailed] })
        .or_else(status)
}

fn catalogd(message: &str) -> Option<Reading> {
    let reading = by(message, |error| match error {
        // Any program can find its disk full.
        CatalogdError::Storage => NONE,
        _ => &[ClusterCatalogUnpackFailed],
    })?;
    let is_of_pull = CatalogdError::of(message) == Some(CatalogdError::Pull);
    Some(if is_of_pull { with_pull_error(reading, message) } else { reading })
}

fn operator_controller(message: &str) -> Option<Reading> {
    use ReconcileError::*;
    by(message, |error| match error {
        InvalidRange | InvalidSelector | InvalidConfig => &[ExtensionSpecInvalid],
        CatalogUnreadable => &[ClusterCatalogNotServing, ClusterCatalogUnpackFailed],
        CatalogTie => &[ExtensionCatalogTie],
        NoUpgradePath => &[ExtensionNoUpgradePath],
        NoBundle => &[ExtensionNoBundle],
        Unsupported | InvalidBundle => &[ExtensionBundleUnsupported],
        Pull if PullWrapper::Kubelet.is_in(message) => NONE,
        Pull => &[BundleUnpackFailed],
        CrdUnsafe => &[ExtensionCrdUnsafe],
        // The rest quote the API server, as OLM v0 does.
        _ => NONE,
    })
}

fn catalog_operator(message: &str) -> Option<Reading> {
    use InstallError::*;
    let own = by(message, |error| match error {
        NoOperatorGroup => &[OperatorGroupMissing],
        MultipleOperatorGroups => &[OperatorGroupMultiple],
        ServiceAccountMissing | ServiceAccountToken => &[OperatorGroupServiceAccountMissing],
        UnpackAnnotationInvalid => &[OperatorGroupAnnotationInvalid],
        ObjectFailsNewSchema => &[InstallPlanCrdValidation],
        StoredVersionRemoved => &[InstallPlanCrdStoredVersion],
        ApiNotServed => &[InstallPlanApiMissing],
        CrdHasOtherOwner => &[ApiConflict],
        _ => &[InstallPlanFailed],
    });
    let health = || {
        by(message, |health| match health {
            CatalogHealthMessage::Unhealthy => {
                &[CatalogPodRejected, CatalogImagePull, CatalogStarting]
            }
            _ => &[SubscriptionCatalogMissing, SubscriptionCatalogNotVisible],
        })
    };
    let stage = || {
        let inner = api_server(message);
        inner.or_else(|| {
            by::<InstallStage>(message, |stage| match stage {
                InstallStage::ValidatingObjects => &[InstallPlanCrdValidation],
                InstallStage::Unpacking => &[BundleUnpackFailed],
                _ => NONE,
            })
        })
    };
    let is_of_plan = InstallStage::parse(message).is_some() && CsvMessage::of(message).is_none();
    own.or_else(health).or_else(|| is_of_plan.then(stage).flatten())
}

fn olm_operator(message: &str) -> Option<Reading> {
    let requirement = by::<RequirementMessage>(message, |_| &[CsvRequirementsUnmet]);
    let own = || {
        use CsvMessage::*;
        let reading = by(message, |wording| match wording {
            NoOperatorGroup => &[OperatorGroupMissing],
            MultipleOperatorGroups => &[OperatorGroupMultiple],
            NoTargetNamespaces => &[OperatorGroupNoTargets],
            InstallModeUnsupported => &[OperatorGroupInstallMode],
            OperatorGroupsOverlap | StaticProvidedApis => &[OperatorGroupOverlap],
            NotUpgradeable => &[CsvNotUpgradeable],
            RequirementsNotMet => &[CsvRequirementsUnmet, InstallPlanFailed, InstallInProgress],
            CrdOwnerConflict | ApiServiceOwnerConflict => &[ApiConflict, CsvOrphaned],
            WaitingForDeployment | InstallTimeout | ApiServicesUnavailable => OPERATOR_PODS,
            Reinstalling => &[InstallInProgress],
            CleanupPending => &[CsvStuckDeleting, InstallInProgress],
            ReplacementMissing => &[SubscriptionCsvDeleted],
            _ => &[CsvDeploymentRejected],
        })?;
        Some(because(reading, ApiError::of(message).filter(|_| ApplyFailed.is_in(message))))
    };
    let reason = || {
        use CsvReason::*;
        by(message, |reason| match reason {
            RequirementsNotMet | RequirementsUnknown => &[CsvRequirementsUnmet],
            NotUpgradeable => &[CsvNotUpgradeable],
            OwnerConflict => &[ApiConflict, CsvOrphaned],
            InstallCheckFailed | Unhealthy => OPERATOR_PODS,
            NoOperatorGroup => &[OperatorGroupMissing],
            TooManyOperatorGroups => &[OperatorGroupMultiple],
            NoTargetNamespaces => &[OperatorGroupNoTargets],
            UnsupportedOperatorGroup => &[OperatorGroupInstallMode],
            OperatorGroupsOverlap | StaticProvidedApis => &[OperatorGroupOverlap],
            _ => &[CsvDeploymentRejected],
        })
    };
    requirement.or_else(own).or_else(reason)
}

fn platform(message: &str) -> Option<Reading> {
    const API: &[Code] = &[PackageServerUnavailable, LeftoverWebhook];
    by::<UpgradeBlock>(message, |_| &[CsvBlocksClusterUpgrade])
        .or_else(|| by::<AggregatedApiError>(message, |_| API))
        .or_else(|| by::<AggregatorError>(message, |_| API))
        .or_else(|| {
            by(message, |deletion| match deletion {
                NamespaceDeletion::ContentRemaining => &[NamespaceTerminating],
                _ => NONE,
            })
        })
}

fn pod(message: &str) -> Option<Reading> {
    let is_of_pull =
        [PullWrapper::Kubelet, PullWrapper::Mirror].iter().any(|one| one.is_in(message));
    let pull = || with_pull_error(Reading::new(PULL, PullWrapper::Kubelet), message);
    let reason = |word: &str| {
        by(word.trim_matches(|c: char| !c.is_alphanumeric()), |reason| match reason {
            ContainerReason::PullFailed => PULL,
            ContainerReason::CreateFailed => NOT_READY,
            _ => CRASH,
        })
    };
    let admission = |error| match error {
        // Any request can be refused in these words.
        AdmissionError::Other | AdmissionError::Policy | AdmissionError::WebhookUnavailable => NONE,
        _ => &[OperatorPodRejected, CatalogPodRejected, BundleUnpackFailed][..],
    };
    let process = |error| match error {
        ProcessError::FileAccess | ProcessError::Forbidden => NONE,
        _ => CRASH,
    };
    (is_of_pull.then(pull))
        .or_else(|| by::<OpmError>(message, |_| &[CatalogPodCrashing]))
        .or_else(|| by(message, admission))
        .or_else(|| by::<SetupError>(message, |_| NOT_READY))
        .or_else(|| by::<ProbeEvent>(message, |_| &[OperatorPodCrashing, CatalogPodNotReady]))
        .or_else(|| by(message, process))
        .or_else(|| message.split(' ').find_map(reason))
}

fn api_server(message: &str) -> Option<Reading> {
    by(message, |error| match error {
        ApiError::Forbidden => &[InstallPlanForbidden, ExtensionInstallFailed, OperatorPodCrashing],
        ApiError::NamespaceTerminating => &[NamespaceTerminating],
        ApiError::StoredVersionRemoved => &[InstallPlanCrdStoredVersion],
        ApiError::TooLarge => &[InstallPlanTooLarge, InstallPlanFailed, ExtensionInstallFailed],
        ApiError::ResourceNotServed => &[InstallPlanApiMissing],
        ApiError::NotFound if InstallStage::of(message).is_none() => NONE,
        _ => &[InstallPlanFailed, CsvDeploymentRejected, ExtensionInstallFailed],
    })
}
