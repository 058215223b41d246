//! The bundle's objects cannot be applied.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::operator_controller::{ReconcileError, after_resolution};
use crate::model::text::list;
use crate::model::{Action, ClusterExtension, Namespace, Object, ObjectRef};

pub static CRD_UNSAFE: Explanation = Explanation {
    code: Code::ExtensionCrdUnsafe,
    on: "ClusterExtension",
    title: "An extension's new CRD could break the objects that exist",
    meaning: "Before it applies a CRD over an existing one, OLM v1 compares the two schemas, and \
        refuses a changed type, a new required field, a dropped field or a dropped stored \
        version. It does not look at the objects themselves.",
    remedy: "Stay on the installed version and tell the publisher. Setting \
        spec.install.preflight.crdUpgradeSafety.enforcement to None forces the change, and \
        can make stored objects unreadable.",
};

pub static FAILED: Explanation = Explanation {
    code: Code::ExtensionInstallFailed,
    on: "ClusterExtension",
    title: "An extension's objects cannot be applied",
    meaning: "Its namespace is missing, an object already belongs to someone else, or the API \
        server refuses one. Up to operator-controller 1.10 the install runs as \
        spec.serviceAccount, which must exist and hold every permission that the operator itself \
        gets.",
    remedy: "Create what is missing or grant the permissions; the controller keeps trying. Never \
        delete the ClusterExtension to retry: that deletes its CRDs and all their objects.",
};

const TAKES_OVER: &str = "would take over objects that belong to someone else";
const ONE_OWNER: &str = "Let only one of them manage the operator. OLM v1 takes over no existing object, \
    and deleting a CRD to make room deletes all its objects.";

pub fn unsafe_crd<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let advice = "Tell the publisher. Only with the custom resources backed up and checked against the new schema, set spec.install.preflight.crdUpgradeSafety.enforcement to None.";
    state
        .finding(Code::ExtensionCrdUnsafe, "would change a CRD in an unsafe way")
        .fixes(state.pin_installed(cx))
        .fix(Fix::advice(advice))
}

pub fn failed<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let spec = &state.extension.spec;
    let (namespace, account) = (&spec.namespace, &spec.service_account.name);
    let finding = |what: &str| state.finding(Code::ExtensionInstallFailed, what);
    let advised = |what, advice| finding(what).fix(Fix::advice(advice));
    let lacks_account = state.reported == Some(ReconcileError::ServiceAccountMissing);
    let missing = ReconcileError::NamespaceMissing.find(state.message());
    let lacks_namespace = missing.is_some_and(|found| found.name("namespace") == namespace)
        || cx.get::<Namespace>("", namespace).is_absent();
    let finding = match state.reported {
        _ if lacks_namespace => {
            let create = Action::create(&ObjectRef::of_namespace(namespace), json!({}));
            let account = lacks_account.then(|| grant(state.extension, true));
            let fix = account
                .into_iter()
                .fold(Fix::new("Create the namespace.", [create]), Fix::followed_by);
            finding(&format!("has no namespace {namespace} to install into")).fix(fix)
        }
        _ if lacks_account => finding(&format!("has no ServiceAccount {namespace}/{account}"))
            .fix(grant(state.extension, true)),
        Some(ReconcileError::Forbidden) if !account.is_empty() => {
            let what = format!("lacks permissions as ServiceAccount {namespace}/{account}");
            finding(&what).fix(grant(state.extension, false))
        }
        Some(ReconcileError::OwnedByAnother) => advised(TAKES_OVER, ONE_OWNER)
            .note("Owner", other_installs(cx, state.extension).unwrap_or_default()),
        Some(ReconcileError::TooLarge) => advised(
            "has a bundle that is too large to store",
            "Ask the publisher for a smaller bundle, or install it with a Subscription of OLM v0. A retry does not help.",
        ),
        Some(ReconcileError::ApiMissing) => advised(
            "requires an API that the cluster does not serve",
            "Install the CRD or the operator that provides that kind; OLM v1 installs no dependencies.",
        ),
        Some(ReconcileError::ImmutableField) => advised(
            "would change a field that is immutable",
            "Tell the publisher. Unless it holds data, save and delete the object that the message names; the controller creates it again.",
        ),
        Some(ReconcileError::RevisionChanged) => advised(
            "has a revision whose stored objects were changed",
            "Restore the Secrets that its ClusterObjectSet refers to, with immutable set to true.",
        ),
        _ => advised(
            "cannot be applied",
            "Change what the message names; the controller keeps trying.",
        ),
    };
    finding.fixes(after_resolution(state.message()).and_then(|_| state.pin_installed(cx)))
}

/// Binds the installer's ServiceAccount to a role that the user names.
fn grant(extension: &ClusterExtension, create_account: bool) -> Fix {
    const ROLE: &str = "a ClusterRole that may manage the bundle's objects and holds the operator's own permissions";
    let (namespace, account) = (&extension.spec.namespace, &extension.spec.service_account.name);
    let subject = json!({ "kind": "ServiceAccount", "namespace": namespace, "name": account });
    let bind =
        Action::create_binding("", &format!("{}-installer", extension.name()), "<role>", subject);
    let fix = match create_account {
        true => Fix::new(
            format!("Create the ServiceAccount, and bind it to {ROLE}."),
            [Action::create_service_account(namespace, account), bind],
        ),
        false => Fix::new(format!("Bind the ServiceAccount to {ROLE}."), [bind]),
    };
    fix.needs_input()
}

/// The controller has yet to see it, and its package is installed already.
pub fn already_installed(cx: &Context, extension: &ClusterExtension) -> Option<Finding> {
    let is_new = extension.progress().is_none() && extension.installed().is_none();
    let other_installs = other_installs(cx, extension).filter(|_| is_new)?;
    let finding = Finding::new(
        Code::ExtensionInstallFailed,
        extension.reference(),
        format!("Extension {} {TAKES_OVER}", extension.name()),
    );
    Some(
        finding
            .note("Owner", other_installs)
            .fix(Fix::advice(ONE_OWNER))
            .affects([extension])
            .likely()
            .claims_object(),
    )
}

/// Whoever else has installed the same package.
fn other_installs(cx: &Context, extension: &ClusterExtension) -> Option<String> {
    let package = &extension.filter().package;
    let subscriptions = cx
        .objects
        .subscriptions
        .seen()
        .filter(|s| s.spec.package == *package && cx.is_installed(s));
    let extensions = cx.objects.extensions.seen().filter(|other| {
        other.filter().package == *package
            && other.name() != extension.name()
            && other.installed().is_some()
    });
    let all: Vec<_> =
        subscriptions.map(Object::reference).chain(extensions.map(Object::reference)).collect();
    (!all.is_empty()).then(|| format!("{package} is installed by {}", list(all)))
}
