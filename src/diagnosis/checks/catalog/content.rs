//! A catalog that runs, but that OLM cannot list or resolve from.

use crate::diagnosis::messages::{Failure, NoOperators, is_connection_error};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix};
use crate::model::{Action, CatalogSource, Object, ProbeStep, Subscription};
use crate::pattern;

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
    let mut findings = super::each(cx, unlistable);
    findings.extend(cx.namespaces().filter_map(|namespace| unresolvable(cx, namespace)));
    findings
}

fn invalid(catalog: &CatalogSource, what: &str) -> Finding {
    let probe =
        Action::plugin(&["probe", "catalog", catalog.name(), "-n", catalog.namespace(), "--deep"]);
    Finding::new(Code::CatalogContentInvalid, catalog.reference(), format!("Catalog {} {what}", catalog.key()))
        .fix(Fix::new("Publish a corrected catalog, or go back to the last image that worked. To list what is wrong:", [probe]))
}

fn unlistable(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let key = catalog.key();
    if let Some((on, cause)) =
        super::complaint(cx, catalog).filter(|(_, cause)| !is_connection_error(cause))
    {
        let finding = invalid(catalog, "runs, but OLM cannot list it")
            .evidence([Evidence::new("OLM says", on, cause)]);
        return Some(super::outage(cx, catalog, finding));
    }
    let in_scope = |s: &&&Subscription| {
        cx.scope().is_none_or(|scope| scope == s.namespace()) && cx.catalog_of(s).is_some()
    };
    let waiting = cx
        .subscribers(&key)
        .iter()
        .filter(in_scope)
        .find(|s| !cx.is_settled(s) || cx.failure(s.namespace()).is_some())?;
    match cx.probe(&key, None).and_then(|probe| probe.failure()) {
        Some((ProbeStep::ListPackages, error))
            if !pattern!("(?i-u)time|deadline|transport|closed|cancel").is_match(error) =>
        {
            let finding =
                invalid(catalog, "runs, but cannot list its packages").note("Probe", error);
            return Some(super::outage(cx, catalog, finding));
        }
        // The way through the API server can fail while OLM's own is fine.
        Some((_, error)) => cx.skip(format!("probe of catalog {key}"), error),
        None => {}
    }
    let failure = cx.failure(waiting.namespace());
    let said = failure.filter(|f| matches!(f.no_operators(waiting.name()), Some(NoOperators::InCatalog { name, namespace }) if name == key.name && namespace == key.namespace));
    // The same words are left over from a catalog that came after its Subscription.
    let is_empty = cx
        .package_names(&key)
        .map_or(said.is_some() && catalog.created() < waiting.created(), |names| names.is_empty());
    is_empty.then(|| {
        let finding = invalid(catalog, "is empty")
            .note("Because", "it offers no package")
            .evidence(said.map(|f| f.evidence()));
        let users = cx.subscribers(&key).iter().filter(in_scope);
        users.fold(finding.claims_object(), |finding, user| {
            finding.stops_resolution(cx, user.namespace())
        })
    })
}

fn unresolvable(cx: &Context, namespace: &str) -> Option<Finding> {
    let failure = cx.failure(namespace)?;
    let (catalog, is_certain) = culprit(cx, namespace, &failure, failure.content_error()?)?;
    let finding =
        invalid(catalog, "has content that OLM cannot resolve from").evidence([failure.evidence()]);
    Some(finding.certain_if(is_certain).claims_object().stops_resolution(cx, namespace))
}

/// OLM's message never names the catalog, and for a bad range not even the package.
fn culprit<'a>(
    cx: &Context<'a>,
    namespace: &str,
    failure: &Failure,
    package: Option<&str>,
) -> Option<(&'a CatalogSource, bool)> {
    let visible = cx.visible_catalogs(namespace);
    let mut subscriptions: Vec<_> = cx.subscriptions_in(namespace).collect();
    subscriptions.sort_by_key(|s| (package != Some(&s.spec.package), cx.is_settled(s)));
    let suspects = subscriptions
        .iter()
        .filter_map(|subscription| cx.catalog_of(subscription))
        .chain(visible.iter().copied());
    let term =
        pattern!(r#"(?:Range|from string:) "([^"]+)""#).groups(failure.message).map(|[term]| term);
    let holds_it = |catalog: &&CatalogSource| match (package, term) {
        (Some(package), _) => cx.outline(&catalog.key(), package).found().is_some(),
        (None, Some(term)) => cx.content_at_hand(&catalog.key()).is_some_and(|content| {
            let bundles = content.packages.values().flat_map(|package| package.bundles.values());
            bundles
                .flat_map(|bundle| &bundle.properties)
                .any(|p| p.kind != "olm.package" && p.value.contains(term))
        }),
        (None, None) => false,
    };
    let found = suspects.clone().find(holds_it);
    Some((found.or(suspects.clone().next())?, found.is_some() || visible.len() == 1))
}
