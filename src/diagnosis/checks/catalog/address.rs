//! An address that cannot be dialled.

use serde_json::json;

use super::outage::{each_catalog, outage};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Address, Backing, CatalogSource, Kind, Object, Pod, Target};

static INVALID: Explanation = Explanation {
    code: Code::CatalogAddressInvalid,
    on: "CatalogSource",
    title: "OLM dials a catalog at an address that is malformed",
    meaning: "OLM dials spec.address, or else an address that it builds, unchecked, from \
        status.registryService. When that status has lost its parts, as after a change from \
        an address to an image, the result is `..svc:`. OLM repairs it only when it creates a new pod.",
    remedy: "Delete the catalog's pod, and OLM rewrites the status. In spec.address write \
        host:port, with no scheme.",
};

pub const CHECK: Check = Check { explanations: &[&INVALID], run: |cx| each_catalog(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let address = catalog.dialled_address().filter(|_| !catalog.is_ready())?;
    let why = Address::parse(&address).err()?;
    let finding = Finding::new(
        Code::CatalogAddressInvalid,
        catalog.reference(),
        format!("OLM dials catalog {} at a malformed address", catalog.key()),
    )
    .note("Address", format!("\"{address}\": {why}"));
    let finding = if catalog.spec.address.is_empty() {
        cx.want_list::<Pod>(catalog.namespace());
        let pods = cx.snapshot.serving_pods(catalog);
        let label = CatalogSource::SERVING_LABEL;
        let labelled = Target::labelled(Kind::Pod, catalog.namespace(), label, catalog.name());
        let by_label = pods.is_empty().then(|| Action::delete(labelled));
        let deletions = pods.iter().map(|pod| Action::delete(&pod.reference())).chain(by_label);
        finding
            .note("Because", "status.registryService has lost its service name, namespace or port")
            .fix(Fix::new(
                "Delete the catalog's pod; OLM creates a new one and rewrites the address.",
                deletions,
            ))
    } else {
        finding.fix(correction(catalog, &address))
    };
    Some(outage(cx, catalog, finding.note("OLM says", &catalog.status.message)))
}

fn correction(catalog: &CatalogSource, address: &str) -> Fix {
    let patch = |address: Option<&str>| {
        [Action::patch_spec(&catalog.reference(), json!({ "address": address }))]
    };
    if catalog.backing() != Some(Backing::Address) {
        return Fix::new("Remove spec.address; OLM then dials the catalog's own pod.", patch(None));
    }
    let bare = address.rsplit("://").next().unwrap_or(address).trim().trim_end_matches(['/', ':']);
    let candidates = [bare.to_owned(), format!("{bare}:{}", CatalogSource::PORT)];
    match candidates
        .iter()
        .find(|candidate| !candidate.contains('*') && Address::parse(candidate).is_ok())
    {
        Some(fixed) => Fix::new(format!("Write it as {fixed}."), patch(Some(fixed))),
        None => Fix::new("Write it as host:port.", patch(Some("<host>:<port>"))).needs_input(),
    }
}
