//! A bundle that holds a kind which the cluster does not serve.

use super::stopped::{each_error, retry_afterwards, stopped};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{InnermostError, InstallError};
use crate::model::{Crd, InstallPlan};

static MISSING: Explanation = Explanation {
    code: Code::InstallPlanApiMissing,
    on: "InstallPlan",
    title: "A bundle needs an API that the cluster does not serve",
    meaning: "The bundle ships an object, such as a ServiceMonitor, whose CRD is not installed, or \
        uses a version that Kubernetes has removed. OLM does not treat these as \
        dependencies. The plan fails after a minute and leaves the new CSV Pending.",
    remedy: "Install what provides the API, then run the plan again. For a removed version, use a \
        newer release of the operator.",
};

pub const CHECK: Check = Check { explanations: &[&MISSING], run: |cx| each_error(cx, check) };

fn check(cx: &Context, plan: &InstallPlan, error: &InnermostError) -> Option<Finding> {
    let [group, version, kind] = match (error.olm(), error.api()) {
        (Some(InstallError::ApiNotServed), _) => {
            [error.get("group")?, error.get("version")?, error.get("kind")?]
        }
        (_, Some(ApiError::ResourceNotServed)) => {
            let resource = &plan.next_step()?.resource;
            [&resource.group, &resource.version, &resource.kind].map(String::as_str)
        }
        _ => return None,
    };
    let is_builtin =
        !group.contains('.') || group.ends_with(".k8s.io") && group != "autoscaling.k8s.io";
    if !is_builtin && is_served(cx, group, version, kind) {
        return None;
    }
    let finding = stopped(
        cx,
        Code::InstallPlanApiMissing,
        plan,
        &format!("needs the API {kind} ({group}/{version}), which the cluster lacks"),
    );
    if is_builtin {
        return Some(finding.fix(Fix::advice(format!(
            "This version of Kubernetes does not serve {group}/{version}. Use a release of the \
             operator that was built for it."
        ))));
    }
    let provider = if group == "monitoring.coreos.com" {
        ", which come with the Prometheus operator"
    } else {
        ""
    };
    Some(
        finding
            .fix(Fix::advice(format!("Install the CRDs of {group}{provider}.")))
            .fixes(retry_afterwards(cx, plan)),
    )
}

/// Every kind that a bundle may hold has a regular plural.
fn is_served(cx: &Context, group: &str, version: &str, kind: &str) -> bool {
    let crd = cx.get::<Crd>("", &format!("{}s.{group}", kind.to_lowercase())).found();
    crd.is_some_and(|crd| {
        crd.spec.versions.iter().any(|served| served.served && served.name == version)
    })
}
