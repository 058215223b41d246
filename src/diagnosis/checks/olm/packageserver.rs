//! The aggregated API that lists packages.

use jiff::Timestamp;

use super::upgrading::unless_upgrading;
use crate::diagnosis::network::certificate;
use crate::diagnosis::pod::{PodProblem, unavailable_since};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::aggregator::AggregatorError;
use crate::messages::go::NetworkError;
use crate::model::{Action, ApiService, Condition, Deployment, Kind, Object, ObjectRef, Target};

static UNAVAILABLE: Explanation = Explanation {
    code: Code::PackageServerUnavailable,
    on: "APIService or Deployment",
    title: "The package server does not answer",
    meaning: "The API packages.operators.coreos.com is served by OLM's packageserver. OLM's \
        resolver does not use it, so installs continue. But while it is down, API discovery fails \
        for every client, the console lists no operators, and deleted namespaces stay \
        Terminating. With an expired certificate the APIService still says Available.",
    remedy: "If its pods are ready, the API server cannot reach them: allow TCP 5443 from the \
        control plane. Otherwise fix the pods. For an expired certificate, delete its Secret and \
        the APIService, and OLM creates both again. Do not remove finalizers from namespaces, \
        which leaves the cause in place.",
};

pub const CHECK: Check =
    Check { explanations: &[&UNAVAILABLE], run: |cx| check(cx).into_iter().collect() };

const NAME: &str = "packageserver";

fn check(cx: &Context) -> Option<Finding> {
    let api = cx.objects.api_services.get("", ApiService::PACKAGES).found();
    let home = cx.layout.home.as_deref().unwrap_or_default();
    let is_down = api.is_some_and(|api| api.status.conditions.if_false("Available").is_some());
    let deployment = match is_down && !home.is_empty() {
        true => cx.get::<Deployment>(home, NAME).found(),
        false => cx.objects.deployments.get(home, NAME).found(),
    };
    let finding = api.and_then(|api| expired(cx, api)).or_else(|| outage(cx, api, deployment))?;
    let components = [
        ObjectRef::new(Kind::Csv, home, NAME),
        ObjectRef::new(Kind::ApiService, "", ApiService::PACKAGES),
        ObjectRef::new(Kind::ClusterOperator, "", "operator-lifecycle-manager-packageserver"),
    ];
    Some(finding.explains(components.map(Subject::Object)))
}

fn unavailable(object: &ObjectRef, state: &str) -> Finding {
    Finding::new(
        Code::PackageServerUnavailable,
        object.clone(),
        format!("The package server {state}"),
    )
}

/// The aggregator's availability check skips verification, but the requests that it proxies do not.
fn expired(cx: &Context, api: &ApiService) -> Option<Finding> {
    let expiry = certificate::expiry(&api.spec.ca_bundle).filter(|end| *end < cx.snapshot.now)?;
    let because = format!(
        "the certificate in its caBundle expired at {expiry}, so the API server refuses it"
    );
    let finding = unavailable(&api.reference(), "has an expired certificate");
    Some(finding.note("Because", because).fix(renewal(cx, api)).depends_on([Subject::OlmOperator]))
}

/// OLM's `checkAPIServiceResources` reinstalls the CSV, with a new certificate, when either is gone.
fn renewal(cx: &Context, api: &ApiService) -> Fix {
    match api.spec.service.as_ref().filter(|_| !cx.snapshot.is_hosted()) {
        None => Fix::advice(HOSTED),
        Some(service) => {
            let secret =
                Target::other("secrets", &service.namespace, &format!("{}-cert", service.name));
            let description = format!(
                "Delete Secret {}/{}-cert and APIService {}; olm-operator creates both again with a new certificate.",
                service.namespace,
                service.name,
                api.name()
            );
            Fix::new(description, [Action::delete(secret), Action::delete(&api.reference())])
        }
    }
}

const HOSTED: &str = "In a hosted cluster the package server runs in the management cluster. Ask \
    its owner to check packageserver in the hosted control plane's namespace.";

fn outage(
    cx: &Context,
    api: Option<&ApiService>,
    deployment: Option<&Deployment>,
) -> Option<Finding> {
    let failure = api.and_then(|api| Some((api, api.status.conditions.if_false("Available")?)));
    let stopped = deployment.filter(|deployment| deployment.status.available_replicas == 0);
    let (object, since) = match failure {
        Some((api, condition)) => (api.reference(), condition.last_transition_time),
        None => (stopped?.reference(), unavailable_since(stopped?)),
    };
    let finding = deployment
        .and_then(|deployment| broken_pods(cx, &object, deployment, since))
        .or_else(|| failure.map(|(api, condition)| broken_path(cx, api, condition, deployment)))?;
    let said = failure.map(|(_, condition)| Evidence::new("API says", object, condition));
    Some(unless_upgrading(cx, since, finding.evidence(said)))
}

fn broken_pods(
    cx: &Context,
    object: &ObjectRef,
    deployment: &Deployment,
    since: Option<Timestamp>,
) -> Option<Finding> {
    if deployment.wanted_replicas() == 0 {
        let finding = unavailable(object, "is scaled to zero").cite(
            "Because",
            deployment,
            "its Deployment has spec.replicas 0",
        );
        return Some(
            finding.fix(Fix::new("Scale it up.", [Action::scale(&deployment.reference(), 1)])),
        );
    }
    Some(match PodProblem::of_deployment(cx, deployment) {
        Some(problem) if problem.is_starting() && cx.is_young(since) => {
            Finding::in_progress(object.clone(), "The package server is starting")
                .evidence(problem.evidence)
        }
        Some(problem) => unavailable(object, &problem.headline())
            .fixes(problem.advice())
            .evidence(problem.evidence),
        None if deployment.status.available_replicas == 0 => {
            let because = format!("its Deployment has been unavailable{}", cx.lasting(since));
            let look = [Action::describe(&deployment.reference())];
            unavailable(object, "has no available pod")
                .cite("Because", deployment, because)
                .fix(Fix::new("Look at the Deployment and its events.", look))
        }
        None => return None,
    })
}

fn broken_path(
    cx: &Context,
    api: &ApiService,
    condition: &Condition,
    deployment: Option<&Deployment>,
) -> Finding {
    use NetworkError::{CertificateExpired, CertificateName, CertificateUntrusted};
    let error = AggregatorError::parse(&condition.message);
    let port = error.as_ref().and_then(|error| error.get("port")).unwrap_or("5443");
    let look = [Action::describe(&api.reference())];
    let fix = match (
        error.as_ref().map(|error| error.meaning),
        NetworkError::of(&condition.message),
    ) {
        _ if cx.snapshot.is_hosted() => Fix::advice(HOSTED),
        (_, Some(CertificateExpired | CertificateName | CertificateUntrusted)) => renewal(cx, api),
        (Some(AggregatorError::AccessRefused), _) => Fix::new(
            "The network works, but access is refused: check the API server's front-proxy certificate and packageserver's RBAC.",
            look,
        ),
        (Some(AggregatorError::BadStatus), _) => cx.read_olm_log(NAME),
        (_, Some(NetworkError::ProxyRefused | NetworkError::ProxyUnreachable)) => {
            Fix::advice("Add the pod and Service networks to NO_PROXY of the API server.")
        }
        (Some(AggregatorError::NoResponse), _) | (None, Some(_)) => Fix::advice(format!(
            "Allow TCP {port} from the control plane to the pods, in the firewall and in any NetworkPolicy."
        )),
        (Some(AggregatorError::ServiceMissing | AggregatorError::NoEndpoints) | None, _) => {
            Fix::new(
                "Restore its Service and pods; olm-operator creates them from the CSV packageserver.",
                look,
            )
        }
    };
    let pods = deployment.map(|deployment| {
        Evidence::new(
            "Pods",
            deployment.reference(),
            "its pods are ready, so the fault is in the connection to them",
        )
    });
    unavailable(&api.reference(), "does not answer the API server").evidence(pods).fix(fix)
}
