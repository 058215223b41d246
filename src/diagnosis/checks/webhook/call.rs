//! From the API server's error to the webhook that it called, and to what serves that.

use jiff::Timestamp;

use crate::diagnosis::Context;
use crate::messages::api_server::{ApiError, WebhookCall, WebhookError};
use crate::messages::catalog_operator::InstallStage;
use crate::messages::{Message, Parsed};
use crate::model::{
    Crd, Csv, Key, Lookup, Meta, MutatingWebhooks, Need, Object, ObjectRef, Pod, Service,
    ValidatingWebhooks, Webhook,
};

pub struct FailedCall<'a> {
    /// The webhook configuration or the CRD. `None` if it could not be read.
    pub object: Option<ObjectRef>,
    /// Empty for a conversion webhook.
    pub name: String,
    pub error: Option<WebhookError>,
    /// `None` for a webhook that is called by its URL.
    pub service: Option<Key>,
    pub is_service_missing: bool,
    /// The pods behind the Service, if both could be read.
    pub pods: Option<Vec<&'a Pod>>,
    /// The operator that serves it.
    pub csv: Option<&'a Csv>,
    /// Whether its configuration has webhooks with another Service.
    pub has_others: bool,
}

/// A webhook configuration, or a CRD with its one conversion webhook.
type Holder<'a> = (ObjectRef, &'a Meta, &'a [Webhook]);

impl<'a> FailedCall<'a> {
    /// `None` for another error, and for a webhook that has since been removed or has recovered.
    /// `failed` is when OLM stopped trying, if it has.
    pub fn find(cx: &Context<'a>, message: &str, failed: Option<Timestamp>) -> Option<Self> {
        let error = ApiError::parse(message)?;
        let called = WebhookCall::parse(error.after);
        let called = called.map(|url| Key::new(url.name("namespace"), url.name("name")));
        let name = error.name("webhook");
        let is_called = |hook: &&Webhook| {
            hook.name == name
                && hook.failure_policy != "Ignore"
                && (called.is_none() || hook.client_config.service == called)
        };
        let holder = match error.meaning {
            ApiError::AdmissionWebhookFailed => configuration(cx, |hook| is_called(&hook)),
            ApiError::ConversionWebhookFailed => crd(cx, message, &error),
            _ => return None,
        };
        if holder.is_absent() {
            return None;
        }
        let holder = holder.found();
        let hooks = holder.as_ref().map_or(&[][..], |(.., hooks)| hooks);
        let configured = hooks.iter().find(is_called).and_then(|h| h.client_config.service.clone());
        let service = called.or(configured);

        let lookup = service.as_ref().map(|key| cx.get::<Service>(&key.namespace, &key.name));
        let found = lookup.and_then(Lookup::found);
        let pods = found.and_then(|service| {
            let pods = cx.list::<Pod>(service.namespace())?.into_iter();
            Some(pods.filter(|pod| service.selects(pod) && !pod.has_ended()).collect::<Vec<_>>())
        });
        let error = WebhookError::of(error.after);
        let had_no_pod =
            matches!(error, Some(WebhookError::ServiceMissing | WebhookError::NoEndpoints));
        let mut ready = pods.iter().flatten().filter(|pod| pod.is_ready());
        if failed.is_some() && ready.any(|pod| had_no_pod || pod.ready_since() > failed) {
            return None;
        }
        let by_label = holder.as_ref().and_then(|(_, meta, _)| meta.labels.get("olm.owner"));
        let by_service = found.and_then(|service| service.metadata.owner("ClusterServiceVersion"));
        let owner = service.as_ref().zip(by_label.map(String::as_str).or(by_service));
        Some(Self {
            csv: owner.and_then(|(key, name)| cx.objects.csvs.get(&key.namespace, name).found()),
            is_service_missing: lookup.is_some_and(|lookup| {
                lookup.is_absent()
                    || lookup.is_unknown() && error == Some(WebhookError::ServiceMissing)
            }),
            has_others: hooks.iter().any(|hook| hook.client_config.service != service),
            object: holder.map(|(object, ..)| object),
            name: name.into(),
            error,
            service,
            pods,
        })
    }
}

fn configuration<'a>(cx: &Context<'a>, is_called: impl Fn(&Webhook) -> bool) -> Lookup<Holder<'a>> {
    let validating = cx.seen::<ValidatingWebhooks>("");
    let validating = validating.map(|one| (one.reference(), &one.metadata, &one.webhooks[..]));
    let mutating = cx.seen::<MutatingWebhooks>("");
    let mutating = mutating.map(|one| (one.reference(), &one.metadata, &one.webhooks[..]));
    let is_listed = cx.objects.validating_webhooks.coverage.is_complete("")
        && cx.objects.mutating_webhooks.coverage.is_complete("");
    match validating.chain(mutating).find(|(.., hooks)| hooks.iter().any(&is_called)) {
        None if !is_listed => Lookup::Unknown,
        found => found.into(),
    }
}

fn crd<'a>(cx: &Context<'a>, message: &str, error: &Parsed<ApiError>) -> Lookup<Holder<'a>> {
    let name = InstallStage::ValidatingObjects.find(message).and_then(|stage| stage.get("crd"));
    // The error has only the kind, and a plural begins with all but its last letter.
    let (kind, group) = (error.name("kind").to_lowercase(), error.name("group"));
    let is_of_kind = |crd: &&Crd| {
        let stem = kind.trim_end_matches('y');
        crd.name()
            .split_once('.')
            .is_some_and(|(plural, of)| of == group && plural.starts_with(stem))
    };
    let crd = match name {
        Some(name) => cx.get::<Crd>("", name).found(),
        None => cx.seen::<Crd>("").filter(is_of_kind).min_by_key(|crd| crd.name().len()),
    };
    let Some(crd) = crd else { return Lookup::Unknown };
    let webhook = &crd.spec.conversion.webhook;
    if crd.spec.versions.is_empty() {
        // A list of CRDs has only their metadata.
        cx.need(Need::Object(crd.reference()));
    } else if *webhook == Webhook::default() && WebhookCall::of(message).is_some() {
        return Lookup::Absent;
    }
    Lookup::Found((crd.reference(), &crd.metadata, std::slice::from_ref(webhook)))
}
