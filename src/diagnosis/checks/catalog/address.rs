//! An address that cannot be dialled.

use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity};
use crate::model::{Address, Backing, CatalogSource, Object, Pod};

static INVALID: Code = Code {
    name: "catalog-address-invalid",
    severity: Severity::Error,
    on: "CatalogSource",
    may_clear_by_itself: false,
    title: "OLM dials a catalog at an address that is malformed",
    meaning: "OLM dials spec.address, or else an address that it builds, unchecked, from \
        status.registryService. When that status has lost its parts, as after a change from \
        an address to an image, the result is `..svc:`. OLM repairs it only when it makes a \
        new pod.",
    remedy: "Delete the catalog's pod, and OLM rewrites the status. In spec.address write \
        host:port, with no scheme.",
};

pub const CHECK: Check = Check { codes: &[&INVALID], run: |cx| super::each(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let address = catalog.dialled_address().filter(|_| !catalog.is_ready())?;
    let why = Address::parse(&address).err()?;
    let finding = Finding::new(
        &INVALID,
        catalog.reference(),
        format!("OLM dials catalog {} at a malformed address", catalog.key()),
    )
    .note("Address", format!("\"{address}\": {why}"));
    let finding = if catalog.spec.address.is_empty() {
        cx.want_list::<Pod>(catalog.namespace());
        let pods = cx.snapshot.serving_pods(catalog);
        let selector = format!("{}={}", CatalogSource::SERVING_LABEL, catalog.name());
        let by_label = pods
            .is_empty()
            .then(|| cx.shell.run(&["delete", "pods", "-n", catalog.namespace(), "-l", &selector]));
        let deletions = pods.iter().map(|pod| cx.shell.delete(&pod.reference())).chain(by_label);
        finding
            .note("Because", "status.registryService has lost its service name, namespace or port")
            .fix(Fix::safe(
                "Delete the catalog's pod; OLM makes a new one and rewrites the address.",
                deletions,
            ))
    } else {
        finding.fix(correction(cx, catalog, &address))
    };
    Some(super::outage(cx, catalog, finding.note("OLM says", &catalog.status.message)))
}

fn correction(cx: &Context, catalog: &CatalogSource, address: &str) -> Fix {
    let patch = |address: Option<&str>| {
        [cx.shell.patch_spec(&catalog.reference(), json!({ "address": address }))]
    };
    if catalog.backing() != Some(Backing::Address) {
        return Fix::safe(
            "Remove spec.address; OLM then dials the catalog's own pod.",
            patch(None),
        );
    }
    let bare = address.rsplit("://").next().unwrap_or(address).trim().trim_end_matches(['/', ':']);
    let candidates = [bare.to_owned(), format!("{bare}:{}", CatalogSource::PORT)];
    match candidates
        .iter()
        .find(|candidate| !candidate.contains('*') && Address::parse(candidate).is_ok())
    {
        Some(fixed) => Fix::safe(format!("Write it as {fixed}."), patch(Some(fixed))),
        None => Fix::safe("Write it as host:port.", patch(Some("<host>:<port>"))).needs_input(),
    }
}
