//! Namespaces that are being deleted.

use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::namespace_controller::NamespaceDeletion;
use crate::model::{
    Action, ApiService, Crd, Kind, Namespace, Object, ObjectRef, Show, Target, Within,
};

static TERMINATING: Explanation = Explanation {
    code: Code::NamespaceTerminating,
    on: "Namespace",
    title: "An operator's namespace is being deleted",
    meaning: "Nothing can be created in a terminating namespace, so nothing installs there. It \
        often stays that way: the operator is deleted along with everything else, and is \
        then not there to release the finalizers of its custom resources. An aggregated API \
        that is down also blocks the deletion of every namespace. The first five minutes of a \
        deletion are reported as install-in-progress.",
    remedy: "Read what the namespace waits for. Repair an API that is down, or let a running copy of the \
        operator finish its clean-up. Removing a finalizer by hand skips that clean-up. \
        Install again once the namespace is gone.",
};

pub const CHECK: Check = Check { explanations: &[&TERMINATING], run };

fn run(cx: &Context) -> Vec<Finding> {
    let in_scope =
        |namespace: &&Namespace| cx.scope().is_none_or(|scope| scope == namespace.name());
    let terminating = cx
        .objects
        .namespaces
        .seen()
        .filter(|namespace| namespace.is_terminating())
        .filter(in_scope);
    terminating.filter_map(|namespace| check(cx, namespace)).collect()
}

fn check(cx: &Context, namespace: &Namespace) -> Option<Finding> {
    let (name, object) = (namespace.name(), namespace.reference());
    let since = namespace.metadata.deletion_timestamp;
    let conditions = &namespace.status.conditions;
    let content = conditions.if_true("NamespaceContentRemaining").map_or("", |c| &c.message);
    let remaining = NamespaceDeletion::ContentRemaining.find_all(content);
    let remaining: Vec<&str> = remaining.iter().map(|found| found.name("resource")).collect();
    let discovery = conditions.if_true("NamespaceDeletionDiscoveryFailure");

    let holds_operator = cx.subscriptions_in(name).next().is_some()
        || cx.objects.csvs.seen_in(name).next().is_some()
        || cx.objects.extensions_in(Some(name)).next().is_some();
    // Finalizers and remaining content are part of every deletion; a failed discovery is not.
    let is_stuck = discovery.is_some() || !cx.is_young(since);
    // OLM's own objects go first, so what is left must show that an operator had a part in it.
    let is_operators = |resource: &&str| {
        resource.ends_with(".operators.coreos.com")
            || (resource.matches('.').count() > 1
                && cx
                    .get::<Crd>("", resource)
                    .found()
                    .is_some_and(|crd| crd.metadata.is_from_olm()))
    };
    let had_operator = || {
        cx.scope().is_some()
            || namespace.metadata.is_from_olm()
            || remaining.iter().any(is_operators)
    };
    if !(holds_operator || is_stuck && had_operator()) {
        return None;
    }

    if !is_stuck {
        let finding = Finding::in_progress(object, format!("Namespace {name} is being deleted"));
        let state = format!("Terminating{}; up to five minutes is normal", cx.lasting(since));
        return Some(blocks_namespace(cx, name, finding.note("State", state)));
    }

    let waits_for = conditions
        .0
        .iter()
        .filter(|c| c.status == "True")
        .map(|c| Evidence::new("Waits for", object.clone(), &c.message));
    let leftovers =
        remaining.iter().map(|resource| Action::get(Target::every_in(resource, name), Show::Table));
    let look = if discovery.is_some() {
        Fix::new(
            "Repair or remove the API that does not answer. To find it:",
            [Action::get(
                Target::every(&Kind::ApiService.resource(), Within::Cluster),
                Show::Table,
            )],
        )
    } else {
        let commands = leftovers.chain(remaining.is_empty().then(|| Action::describe(&object)));
        Fix::new(
            "Let the controllers that own the finalizers remove them; removing them by hand skips its clean-up. To see what is left:",
            commands,
        )
    };
    let finding = Finding::new(
        Code::NamespaceTerminating,
        object.clone(),
        format!("Namespace {name} is being deleted"),
    )
    .note("State", format!("Terminating{}", cx.lasting(since)))
    .evidence(waits_for)
    .fix(look);
    let finding = blocks_namespace(cx, name, finding);
    let by_packageserver = !holds_operator
        && discovery.is_some_and(|c| {
            let failed = NamespaceDeletion::DiscoveryFailed.find_all(&c.message);
            failed.iter().any(|api| api.name("group") == "packages.operators.coreos.com")
        });
    let packageserver = Subject::Object(ObjectRef::new(Kind::ApiService, "", ApiService::PACKAGES));
    let mut finding = finding.depends_on(by_packageserver.then_some(packageserver));
    finding.affects.extend(by_packageserver.then_some(object));
    Some(finding)
}

fn blocks_namespace(cx: &Context, name: &str, finding: Finding) -> Finding {
    let finding = finding.stops_resolution(cx, name).affects(cx.objects.extensions_in(Some(name)));
    finding.explains([Subject::Namespace(name.into())])
}
