//! A catalog that runs, but that OLM cannot list or resolve from.

use super::outage::{each_catalog, failed_listing, outage};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::grpc::GrpcError;
use crate::messages::resolution::{NoOperators, ResolverMessage};
use crate::model::{Action, CatalogSource, Object, ProbeStep};

static INVALID: Explanation = Explanation {
    code: Code::CatalogContentInvalid,
    on: "CatalogSource",
    title: "A catalog runs, but cannot be listed or resolved from",
    meaning: "READY means only that a connection is up. The registry may still be empty, fail to \
        list its bundles, or send one that is over OLM's limit of 4 MiB. Content that passes \
        `opm validate` can also stop the resolver: a malformed versionRange or \
        olm.constraint, or a channel without exactly one head.",
    remedy: "Publish a corrected catalog, or go back to the last image that worked. `kubectl olm \
        probe catalog NAME --deep` lists what is wrong.",
};

pub const CHECK: Check = Check { explanations: &[&INVALID], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = each_catalog(cx, unlistable);
    findings.extend(cx.namespaces().filter_map(|namespace| unresolvable(cx, namespace)));
    findings
}

fn invalid(catalog: &CatalogSource, what: &str) -> Finding {
    let probe =
        Action::plugin(&["probe", "catalog", catalog.name(), "-n", catalog.namespace(), "--deep"]);
    let summary = format!("Catalog {} {what}", catalog.key());
    let description = "Publish a corrected catalog, or go back to the last image that worked. To list what is wrong:";
    Finding::new(Code::CatalogContentInvalid, catalog.reference(), summary)
        .fix(Fix::new(description, [probe]))
}

fn unlistable(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let key = catalog.key();
    if let Some(failure) =
        failed_listing(cx, catalog).filter(|failure| !failure.is_connection_error)
    {
        let error =
            GrpcError::of(&failure.evidence.text).filter(|error| *error != GrpcError::Interrupted);
        let finding = invalid(catalog, "runs, but OLM cannot list it")
            .note("Because", error.map(|error| error.to_string()).unwrap_or_default())
            .evidence([failure.evidence]);
        return Some(outage(cx, catalog, finding));
    }
    let candidates = match cx.scope() {
        Some(namespace) => cx.subscriptions_in(namespace).filter(|s| s.catalog() == key).collect(),
        None => cx.subscribers(&key).to_vec(),
    };
    let users = || candidates.iter().filter(|subscription| cx.catalog_of(subscription).is_some());
    let waiting =
        users().find(|s| !cx.is_settled(s) || cx.resolution_failure(s.namespace()).is_some())?;
    match cx.probe(&key, None).and_then(|probe| probe.failure()) {
        Some((ProbeStep::ListPackages, error)) if !GrpcError::Interrupted.is_in(error) => {
            let finding =
                invalid(catalog, "runs, but cannot list its packages").note("Probe", error);
            return Some(outage(cx, catalog, finding));
        }
        // The path through the API server can fail while OLM's own is fine.
        Some((_, error)) => cx.skip(format!("probe of catalog {key}"), error),
        None => {}
    }
    let failure = cx.resolution_failure(waiting.namespace());
    let in_this_catalog = NoOperators::InCatalog { namespace: &key.namespace, name: &key.name };
    let said = failure.filter(|f| f.no_operators.get(waiting.name()) == Some(&in_this_catalog));
    // The same words are left over from a catalog that came after its Subscription.
    let is_empty = cx
        .package_names(&key)
        .map_or(said.is_some() && catalog.created() < waiting.created(), |names| names.is_empty());
    is_empty.then(|| {
        let finding = invalid(catalog, "is empty")
            .note("Because", "it provides no package")
            .evidence(said.map(|f| f.evidence()));
        users().fold(finding.claims_object(), |finding, user| {
            finding.stops_resolution(cx, user.namespace())
        })
    })
}

fn unresolvable(cx: &Context, namespace: &str) -> Option<Finding> {
    let failure = cx.resolution_failure(namespace)?;
    let (catalog, is_certain) =
        catalog_at_fault(cx, namespace, &failure, failure.content_error()?)?;
    let finding =
        invalid(catalog, "has content that OLM cannot resolve from").evidence([failure.evidence()]);
    Some(finding.certain_if(is_certain).claims_object().stops_resolution(cx, namespace))
}

/// OLM's message never names the catalog, and for a bad range not even the package.
fn catalog_at_fault<'a>(
    cx: &Context<'a>,
    namespace: &str,
    failure: &ResolverMessage,
    package: Option<&str>,
) -> Option<(&'a CatalogSource, bool)> {
    let visible = cx.visible_catalogs(namespace);
    let mut subscriptions: Vec<_> = cx.subscriptions_in(namespace).collect();
    subscriptions.sort_by_key(|s| (package != Some(&s.spec.package), cx.is_settled(s)));
    let suspects = subscriptions
        .iter()
        .filter_map(|subscription| cx.catalog_of(subscription))
        .chain(visible.iter().copied());
    let term = failure.error.as_ref().and_then(|error| error.get("term"));
    let has_it = |catalog: &&CatalogSource| match (package, term) {
        (Some(package), _) => cx.outline(&catalog.key(), package).found().is_some(),
        (None, Some(term)) => cx.content_at_hand(&catalog.key()).is_some_and(|content| {
            let bundles = content.packages.values().flat_map(|package| package.bundles.values());
            bundles
                .flat_map(|bundle| &bundle.properties)
                .any(|p| p.kind != "olm.package" && p.value.contains(term))
        }),
        (None, None) => false,
    };
    let found = suspects.clone().find(has_it);
    Some((found.or(suspects.clone().next())?, found.is_some() || visible.len() == 1))
}
