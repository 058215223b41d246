//! The bundle's objects cannot be applied.

use serde_json::json;

use super::fault::{after_resolution, lacks_account};
use super::{Case, Fault};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, ClusterExtension, Namespace, Object, ObjectRef};
use crate::pattern;

static CRD_UNSAFE: Explanation = Explanation {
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

static FAILED: Explanation = Explanation {
    code: Code::ExtensionInstallFailed,
    on: "ClusterExtension",
    title: "An extension's objects cannot be applied",
    meaning: "Its namespace is missing, an object already belongs to someone else, or the API \
        server refuses one. Up to operator-controller 1.10 the install runs as \
        spec.serviceAccount, which must exist and hold every right that the operator itself \
        gets.",
    remedy: "Create what is missing or grant the rights; the controller keeps trying. Never \
        delete the ClusterExtension to retry: that deletes its CRDs and all their objects.",
};

pub const CHECK: Check = Check { explanations: &[&CRD_UNSAFE, &FAILED], run };

const TAKES_OVER: &str = "would take over objects that belong to someone else";
const ONE_OWNER: &str = "Let only one of them manage the operator. OLM v1 takes over no existing object, \
    and deleting a CRD to make room deletes all its objects.";

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = super::each(cx, Fault::CrdUnsafe, unsafe_crd);
    findings.extend(super::each(cx, Fault::Install, failed));
    findings.extend(cx.extensions().filter_map(|extension| foreseen_clash(cx, extension)));
    findings
}

fn unsafe_crd<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let advice = "Tell the publisher. Only with the custom resources backed up and checked against the new schema, set spec.install.preflight.crdUpgradeSafety.enforcement to None.";
    case.finding(Code::ExtensionCrdUnsafe, "would change a CRD in an unsafe way")
        .fixes(case.hold(cx))
        .fix(Fix::advice(advice))
}

fn failed<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let (spec, message) = (&case.extension.spec, case.message());
    let (namespace, account) = (&spec.namespace, &spec.service_account.name);
    let binding = format!("{}-installer", case.extension.name());
    let subject = json!({ "kind": "ServiceAccount", "namespace": namespace, "name": account });
    let grant = Action::create_binding("", &binding, "<role>", subject);
    let rights =
        "a ClusterRole that may manage the bundle's objects and holds the operator's own rights";
    let account_fix = lacks_account(message).then(|| {
        let create = Action::create_service_account(namespace, account);
        Fix::new(
            format!("Create the ServiceAccount, and bind it to {rights}."),
            [create, grant.clone()],
        )
        .needs_input()
    });
    let finding = |what: &str| case.finding(Code::ExtensionInstallFailed, what);
    let finding = if cx.get::<Namespace>("", namespace).is_absent()
        || message.contains(&format!("namespaces {namespace:?} not found"))
    {
        let create = Fix::new(
            "Create the namespace.",
            [Action::create(&ObjectRef::of_namespace(namespace), json!({}))],
        );
        finding(&format!("has no namespace {namespace} to install into"))
            .fix(account_fix.into_iter().fold(create, Fix::followed_by))
    } else if let Some(fix) = account_fix {
        finding(&format!("has no ServiceAccount {namespace}/{account}")).fix(fix)
    } else if pattern!(r"pre-authorization failed|is forbidden: [Uu]ser").is_match(message)
        && !account.is_empty()
    {
        let fix = Fix::new(format!("Bind the ServiceAccount to {rights}."), [grant]).needs_input();
        finding(&format!("lacks rights as ServiceAccount {namespace}/{account}")).fix(fix)
    } else if pattern!(r"already exists|cannot be managed by|invalid ownership|[Cc]ollision")
        .is_match(message)
    {
        finding(TAKES_OVER)
            .note("Owner", rivals(cx, case.extension).unwrap_or_default())
            .fix(Fix::advice(ONE_OWNER))
    } else {
        finding("cannot be applied")
            .fix(Fix::advice("Change what the message objects to; the controller keeps trying."))
    };
    finding.fixes(after_resolution(message).and_then(|_| case.hold(cx)))
}

/// The controller has yet to see it, and its package is installed already.
fn foreseen_clash(cx: &Context, extension: &ClusterExtension) -> Option<Finding> {
    let is_new = extension.progress().is_none() && extension.installed().is_none();
    let rivals = rivals(cx, extension).filter(|_| is_new)?;
    let finding = Finding::new(
        Code::ExtensionInstallFailed,
        extension.reference(),
        format!("Extension {} {TAKES_OVER}", extension.name()),
    );
    Some(
        finding
            .note("Owner", rivals)
            .fix(Fix::advice(ONE_OWNER))
            .affects([extension])
            .likely()
            .claims_object(),
    )
}

/// Whoever else has installed the same package.
fn rivals(cx: &Context, extension: &ClusterExtension) -> Option<String> {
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
