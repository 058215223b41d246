//! A catalog pod that OLM replaces without end.

use jiff::SignedDuration;
use serde_json::json;

use super::clock::RecentPods;
use super::outage::{each_catalog, outage};
use crate::diagnosis::checks::recreation::{self, Difference, RECREATED};
use crate::diagnosis::context::PATIENCE;
use crate::diagnosis::{Check, Context, Finding, Fix, Subject};
use crate::model::text::{count, list};
use crate::model::{Action, Backing, CatalogSource, Container, Kind, Object, ObjectRef, Pod};

pub const CHECK: Check = Check { explanations: &[&RECREATED], run: |cx| each_catalog(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let pods = cx.snapshot.serving_pods(catalog);
    let newest = pods.iter().copied().max_by_key(|pod| pod.created());
    let differences = newest.map(|pod| differences(catalog, pod)).unwrap_or_default();
    let has_lasting_pod =
        pods.iter().any(|pod| !pod.is_being_deleted() && !cx.is_young(pod.created()));
    let looks_healthy = catalog.is_ready() && differences.is_empty();
    if catalog.backing()? == Backing::Address || has_lasting_pod || looks_healthy {
        return None;
    }
    let recent = RecentPods::within(cx, catalog, PATIENCE);
    let is_loop = match newest.filter(|_| !differences.is_empty()) {
        // A pod from before an edit differs too, but is replaced once.
        Some(pod) => {
            let is_first_spec =
                catalog.metadata.generation == 1 || catalog.metadata.spec_changed.is_some();
            let is_of_this_spec = is_first_spec && pod.created() > catalog.metadata.last_edited();
            let is_brand_new = cx.age(pod.created()) < SignedDuration::from_mins(1);
            recent.beyond_polling >= 3
                || (is_brand_new
                    && (is_of_this_spec || !cx.is_young(catalog.created()) && recent.count >= 2))
        }
        None => recent.beyond_polling >= 6,
    };
    if !is_loop {
        return None;
    }
    let changed = newest
        .map_or(ObjectRef::new(Kind::Pod, catalog.namespace(), catalog.name()), Object::reference);
    let summary = format!("OLM keeps replacing the pod of catalog {}", catalog.key());
    let mut finding =
        recreation::finding(cx, catalog.reference(), &changed, &summary, &differences);
    if recent.count > 1 {
        finding = finding
            .note("Pods", format!("{} in the last five minutes", count(recent.count, "pod")));
    }
    let finding = finding.fixes(newest.and_then(|pod| adopt_image(catalog, pod, &differences)));
    Some(outage(cx, catalog, finding.depends_on([Subject::CatalogOperator])))
}

/// What makes OLM's `correctImages` refuse the pod. The images of OLM's own tools are not known.
fn differences(catalog: &CatalogSource, pod: &Pod) -> Vec<Difference> {
    let (spec, image) = (&pod.spec, &catalog.spec.image);
    let (init, main) = (&spec.init_containers[..], &spec.containers[..]);
    let containers = |field, found: &[Container], wanted: usize| {
        let names = list(found.iter().map(|container| &container.name));
        Difference::of(field, count(wanted, "container"), names).filter(|_| found.len() != wanted)
    };
    let is_extracted = catalog.spec.grpc_pod_config.extract_content.is_some();
    let found = match (init, main) {
        _ if catalog.backing() != Some(Backing::Image) => None,
        (_, []) => None,
        (_, [first, ..]) if !is_extracted => {
            Difference::of("spec.containers[0].image", image, &first.image)
        }
        ([_, content], [_]) => {
            Difference::of("spec.initContainers[1].image", image, &content.image)
        }
        _ => containers("spec.initContainers", init, 2).or(containers("spec.containers", main, 1)),
    };
    found.into_iter().collect()
}

/// If only the catalog's image is rewritten, OLM accepts the pod once the spec names that image.
fn adopt_image(catalog: &CatalogSource, pod: &Pod, differences: &[Difference]) -> Option<Fix> {
    let image = &differences.first()?.found;
    let is_only_container = matches!(&pod.spec.containers[..], [only] if *only.image == **image);
    let patch = Action::patch_spec(&catalog.reference(), json!({ "image": image }));
    is_only_container.then(|| {
        Fix::new("Or name the rewritten image in the CatalogSource.", [patch])
            .after("Check that the image holds the same catalog, and is not rewritten again.")
    })
}
