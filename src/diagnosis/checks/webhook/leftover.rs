//! Webhooks and APIs that outlived their operator.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::removal::{disable_conversion, remove_webhook};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{
    Action, ApiService, ClusterExtension, Crd, Key, Meta, Need, Object, ObjectRef, Service, Webhook,
};

static LEFTOVER: Explanation = Explanation {
    code: Code::LeftoverWebhook,
    on: "webhook configuration, CRD or APIService",
    title: "An operator's webhook or API points at a Service that is gone",
    meaning: "An uninstall left it behind. Writes that a dead webhook intercepts fail, a dead \
        conversion webhook makes objects unreadable and disturbs garbage collection, and a \
        dead API breaks discovery and holds namespaces in Terminating. A Service without \
        endpoints is an operator that is down, not a leftover.",
    remedy: "Delete the webhook configuration or the APIService, or set the CRD's conversion to \
        None. Never delete the CRD.",
};

pub const CHECK: Check = Check { explanations: &[&LEFTOVER], run };

fn run(cx: &Context) -> Vec<Finding> {
    let objects = cx.objects;
    let validating =
        objects.validating_webhooks.seen().map(|c| (c.reference(), &c.metadata, &c.webhooks));
    let mutating =
        objects.mutating_webhooks.seen().map(|c| (c.reference(), &c.metadata, &c.webhooks));
    let hooks = validating
        .chain(mutating)
        .filter_map(|(object, meta, hooks)| admission(cx, object, meta, hooks));
    let apis = objects.api_services.seen().filter_map(|api| aggregated(cx, api));
    hooks.chain(apis).chain(conversions(cx)).collect()
}

/// Whether the Service was an operator's, and is gone with no CSV left to bring it back.
fn is_abandoned(cx: &Context, meta: &Meta, service: &Key) -> bool {
    let owner = meta.labels.get("olm.owner").zip(meta.labels.get("olm.owner.namespace"));
    let has_owner = owner
        .is_some_and(|(name, namespace)| cx.objects.csvs.get(namespace, name).found().is_some());
    let is_operators =
        meta.is_from_olm() || cx.objects.groups.seen_in(&service.namespace).next().is_some();
    let is_installing = cx.objects.csvs.seen_in(&service.namespace).any(|csv| !csv.has_succeeded());
    cx.scope().is_none_or(|scope| scope == service.namespace)
        && is_operators
        && !has_owner
        && !has_extension(cx, meta)
        && !is_installing
        && cx.get::<Service>(&service.namespace, &service.name).is_absent()
}

/// OLM v1 restores whatever is missing of an extension.
fn has_extension(cx: &Context, meta: &Meta) -> bool {
    let owner = meta.labels.get(ClusterExtension::OWNER_LABEL);
    owner.is_some_and(|name| !cx.objects.extensions.get("", name).is_absent())
}

fn leftover(object: ObjectRef, service: &Key, effect: &str) -> Finding {
    Finding::new(
        Code::LeftoverWebhook,
        object.clone(),
        format!("{object} points at a Service that is gone"),
    )
    .note("Because", format!("Service {service} does not exist, so {effect}"))
    .depends_on([Subject::Object(object)])
}

fn admission(cx: &Context, object: ObjectRef, meta: &Meta, hooks: &[Webhook]) -> Option<Finding> {
    let dead = hooks.iter().filter_map(|hook| {
        Some((hook, hook.client_config.service.as_ref().filter(|s| is_abandoned(cx, meta, s))?))
    });
    let dead: Vec<(&Webhook, &Key)> = dead.collect();
    let (hook, service) = dead.iter().min_by_key(|(hook, _)| hook.failure_policy == "Ignore")?;
    let effect = format!(
        "every write that {} intercepts {}",
        hook.name,
        if hook.failure_policy == "Ignore" { "goes unchecked" } else { "fails" }
    );
    let fix = remove_webhook(&object, &hook.name, dead.len() < hooks.len());
    Some(leftover(object, service, &effect).fix(fix))
}

fn aggregated(cx: &Context, api: &ApiService) -> Option<Finding> {
    api.status.conditions.if_false("Available")?;
    let service =
        api.spec.service.as_ref().filter(|service| is_abandoned(cx, &api.metadata, service))?;
    let fix = Fix::new("Save and delete it.", Action::save_and_delete(&api.reference()));
    Some(
        leftover(
            api.reference(),
            service,
            "API discovery fails and namespaces cannot finish terminating",
        )
        .fix(fix),
    )
}

fn conversions(cx: &Context) -> Vec<Finding> {
    if cx.snapshot.is_dump_of_v1_alone() {
        return Vec::new();
    }
    // A diagnosis of one namespace must not walk the cluster's CSVs unless it has to.
    let owned = LazyCell::new(|| {
        let crds = cx.objects.csvs.seen().flat_map(|csv| &csv.spec.crds.owned);
        crds.map(|crd| crd.name.as_str()).collect::<BTreeSet<_>>()
    });
    let is_unowned = |crd: &&Crd| !owned.contains(crd.name()) && !has_extension(cx, &crd.metadata);
    let may_convert = |crd: &&Crd| {
        let service = crd.spec.conversion.webhook.client_config.service.as_ref();
        let is_in_scope = |key: &Key| cx.scope().is_none_or(|scope| scope == key.namespace);
        (crd.spec.versions.is_empty() || service.is_some_and(is_in_scope))
            && crd.metadata.is_from_olm()
    };
    let check = |crd: &Crd| {
        if crd.spec.versions.is_empty() {
            // The list has only its metadata.
            cx.need(Need::Object(crd.reference()));
        }
        let service = crd
            .spec
            .conversion
            .webhook
            .client_config
            .service
            .as_ref()
            .filter(|s| is_abandoned(cx, &crd.metadata, s))?;
        let fix = disable_conversion(&crd.reference());
        Some(
            leftover(
                crd.reference(),
                service,
                "objects that need its conversion webhook cannot be read",
            )
            .fix(fix),
        )
    };
    // Each one costs a request, so with one namespace in scope only those installed from it count.
    let is_in_scope = |crd: &&Crd| {
        let marks = crd.metadata.labels.keys().chain(crd.metadata.annotations.values());
        let is_from = |namespace| {
            marks.clone().any(|mark| {
                mark.ends_with(&format!(".{namespace}"))
                    || mark.starts_with(&format!("{namespace}/"))
            })
        };
        !crd.spec.versions.is_empty() || cx.scope().is_none_or(is_from)
    };
    let candidates = cx.seen::<Crd>("").filter(may_convert).filter(is_in_scope);
    candidates.filter(is_unowned).filter_map(check).collect()
}
