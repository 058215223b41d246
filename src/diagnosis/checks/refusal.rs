//! What removes an error that OLM meets while it creates objects, whichever object reports it.

use crate::diagnosis::Fix;
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{InnermostError, InstallError};
use crate::model::{Action, Kind, ObjectRef, Target};

pub fn report_to_publisher() -> Fix {
    Fix::advice(
        "The bundle is at fault, so another attempt ends the same way. Report it to the \
         publisher, and use a corrected release or another version.",
    )
}

/// For an error whose cause is in the cluster. `namespace` is that of the refused object.
pub fn advice(error: &InnermostError, namespace: &str) -> Option<Fix> {
    let name = error.get("name").unwrap_or_default();
    let text = match (error.olm(), error.api()) {
        (Some(InstallError::ServiceAccountToken), _) => format!(
            "Check that ServiceAccount {name} exists, and on old clusters that it has a token Secret."
        ),
        (Some(InstallError::PullSecretMissing), _) => format!(
            "Create Secret {name} in the catalog's namespace, or remove it from the catalog's spec.secrets."
        ),
        (_, Some(ApiError::QuotaExceeded)) => {
            let description = format!(
                "Raise ResourceQuota {name} in namespace {namespace}, or free some of it. To see it:"
            );
            let quota = Target::other("resourcequotas", namespace, name);
            return Some(Fix::new(description, [Action::describe(quota)]));
        }
        (_, Some(ApiError::DiscoveryFailed)) => {
            let api = format!("{}.{}", error.get("version")?, error.get("group")?);
            let description = format!("Repair or remove APIService {api}. To see it:");
            let api = ObjectRef::new(Kind::ApiService, "", &api);
            return Some(Fix::new(description, [Action::describe(&api)]));
        }
        (_, Some(ApiError::DeniedByWebhook)) => {
            format!("Exempt OLM's requests in namespace {namespace} from admission webhook {name}.")
        }
        (_, Some(ApiError::DeniedByPolicy)) => format!(
            "Exempt OLM's requests in namespace {namespace} from ValidatingAdmissionPolicy {name}."
        ),
        (_, Some(ApiError::Forbidden)) => format!(
            "Grant {} the permission that the message names.",
            error.get("user").unwrap_or("the account that OLM installs with")
        ),
        (_, Some(ApiError::EtcdFull)) => {
            "Compact and defragment etcd, then clear its NOSPACE alarm.".into()
        }
        (_, Some(ApiError::NamespaceTerminating)) => {
            "Wait until the namespace is gone, then create it and install again.".into()
        }
        (_, Some(ApiError::CrdTerminating)) => {
            "Let the deletion of the CRD finish; the finalizers of its objects may block it.".into()
        }
        (_, Some(ApiError::AdmissionWebhookFailed | ApiError::ConversionWebhookFailed)) => {
            "Repair the webhook that the message names.".into()
        }
        _ => return None,
    };
    Some(Fix::advice(text))
}
