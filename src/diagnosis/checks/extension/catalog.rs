//! ClusterCatalogs. catalogd pulls and serves them itself, so they have no pod of their own.

use jiff::Timestamp;
use serde_json::json;

use super::fault::unreadable_catalog;
use crate::diagnosis::pod::Trouble;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject, Verdict};
use crate::model::{
    Action, ClusterCatalog, ClusterExtension, Condition, Controller, Object, ProbeStep,
};
use crate::resolver::extension::{Pick, Problem};

static UNPACK_FAILED: Explanation = Explanation {
    code: Code::ClusterCatalogUnpackFailed,
    on: "ClusterCatalog",
    title: "A ClusterCatalog's image cannot be pulled or unpacked",
    meaning: "catalogd pulls the image itself, with its own CAs and pull secret, so there is no \
        pod or event to look at. The image must hold a file-based catalog and carry the \
        label that says where. While the catalog is not served, every extension that selects \
        it stops resolving, even one whose package is elsewhere.",
    remedy: "Correct or mirror the image. Setting availabilityMode to Unavailable takes the \
        catalog out of every resolution meanwhile.",
};

static NOT_SERVING: Explanation = Explanation {
    code: Code::ClusterCatalogNotServing,
    on: "ClusterCatalog",
    title: "A ClusterCatalog's content cannot be had from catalogd",
    meaning: "The catalog has had no content for five minutes, or says Serving while catalogd \
        answers 404, or operator-controller cannot reach catalogd. catalogd keeps content on \
        its pod's own disk, so a restart loses it, and the status still says Serving when \
        the image can no longer be pulled.",
    remedy: "Have catalogd unpack it again, and restore the image if that fails. If catalogd \
        answers through a port-forward, mend the network or the certificates between the two \
        controllers.",
};

pub const CHECK: Check = Check { explanations: &[&UNPACK_FAILED, &NOT_SERVING], run };

fn run(cx: &Context) -> Vec<Finding> {
    let catalogs = cx.objects.cluster_catalogs_for(cx.scope());
    let in_use = catalogs.filter(|catalog| !catalog.is_disabled() && !catalog.is_being_deleted());
    in_use.filter_map(|catalog| check(cx, catalog)).collect()
}

fn check<'a>(cx: &Context<'a>, catalog: &'a ClusterCatalog) -> Option<Finding> {
    let readers: Vec<_> = cx.extensions().filter(|extension| extension.reads(catalog)).collect();
    let complaint = readers.iter().find_map(|extension| {
        let [name, cause] = unreadable_catalog(&extension.progress()?.message)?;
        (name == catalog.name()).then_some((*extension, cause))
    });
    let ping = catalog.is_serving().then(|| cx.ping(&catalog.key())).flatten();
    // A download can fail for reasons of our own, such as the time limit.
    let refusal =
        ping.and_then(|ping| ping.failure()).filter(|(step, _)| *step != ProbeStep::ListPackages);
    let is_out =
        !catalog.is_serving() || refusal.is_some() || (ping.is_none() && complaint.is_some());
    let about = |code, what: &str| {
        Finding::new(code, catalog.reference(), format!("Catalog {} {what}", catalog.name()))
    };
    let finding = match catalog.pull_failure() {
        Some(failure) if !catalog.is_serving() => failed_pull(
            cx,
            catalog,
            failure,
            about(Code::ClusterCatalogUnpackFailed, "cannot be unpacked"),
        ),
        Some(failure) if is_out => {
            let finding = about(
                Code::ClusterCatalogNotServing,
                "has lost its content and cannot pull it again",
            );
            failed_pull(cx, catalog, failure, finding.note("State", "it still says Serving"))
        }
        Some(failure) => {
            let old = catalog.status.resolved_source.image.reference.to_string();
            let finding = about(Code::CatalogUpdateStuck, "serves old content: its pull fails")
                .note("Serves", old);
            let keep =
                "Do not restart catalogd meanwhile: it holds the only copy, and would lose it.";
            let finding = failed_pull(cx, catalog, failure, finding).fix(Fix::advice(keep));
            return Some(finding.depends_on([Subject::Catalogd]));
        }
        None if !is_out && complaint.is_none() => return None,
        None if cx.is_young(clock(cx, catalog)) => {
            let state = format!(
                "catalogd has been at it{}; up to five minutes is normal",
                cx.lasting(clock(cx, catalog))
            );
            about(Code::CatalogStarting, "is starting")
                .note("State", state)
                .calls_for(Verdict::Progressing)
        }
        None => unserved(
            cx,
            catalog,
            refusal,
            ping.is_some(),
            about(Code::ClusterCatalogNotServing, "is not served"),
        ),
    };
    let finding = match (refusal, complaint) {
        (Some((_, error)), _) => finding.note("Probe", error),
        (None, Some((extension, cause))) if catalog.is_serving() => {
            finding.cite("OLM says", extension, cause)
        }
        (None, _) => finding,
    };
    // operator-controller keeps a copy of a catalog that it has once read.
    let held_up = readers.into_iter().filter(|e| !catalog.is_serving() || !e.is_settled());
    let held_up: Vec<_> = held_up.collect();
    let finding =
        if finding.is_error() { with_way_out(cx, catalog, &held_up, finding) } else { finding };
    Some(finding.affects(held_up).depends_on([Subject::Catalogd]).claims_object())
}

/// A new catalogd pod waits for the leader's lease and then unpacks every catalog again.
fn clock(cx: &Context, catalog: &ClusterCatalog) -> Option<Timestamp> {
    let pods = Controller::Catalogd.find(cx.objects).map(|found| Trouble::pods_of(cx, found));
    let restarted = pods.into_iter().flatten().filter_map(|pod| pod.ready_since()).max();
    let serving = catalog.status.conditions.if_true("Serving").and_then(|c| c.last_transition_time);
    catalog.metadata.last_edited().max(serving).max(restarted)
}

fn failed_pull(
    cx: &Context,
    catalog: &ClusterCatalog,
    failure: &Condition,
    finding: Finding,
) -> Finding {
    let (object, image, message) = (catalog.reference(), catalog.image(), &failure.message);
    let finding = if message.contains("missing the required label") {
        let advice = "Build the image from a file-based catalog, with `opm generate dockerfile`. OLM v1 cannot read an SQLite index.";
        finding.note("Image", image).note("OLM says", message).fix(Fix::advice(advice))
    } else if message.contains("error storing fbc") {
        let advice =
            "Publish an image whose files can be read; `kubectl olm lint DIR` finds the bad one.";
        finding.note("Image", image).note("OLM says", message).fix(Fix::advice(advice))
    } else {
        let trouble = Trouble::of_pull_by("catalogd", cx, &object, image, message);
        finding.fixes(trouble.advice()).evidence(trouble.evidence)
    };
    let patch = Action::patch_spec(&object, json!({ "source": { "image": { "ref": "<image>" } } }));
    // OpenShift restores the image of its own catalogs.
    let is_default = cx.layout.is_openshift && catalog.name().starts_with("openshift-");
    finding.fixes((!is_default).then(|| Fix::new("Or name another image.", [patch]).needs_input()))
}

fn unserved(
    cx: &Context,
    catalog: &ClusterCatalog,
    refusal: Option<(ProbeStep, &str)>,
    was_tried: bool,
    finding: Finding,
) -> Finding {
    let retry = Fix::new(
        "Have catalogd look at it again; it unpacks whatever it lacks.",
        [cx.nudge(catalog)],
    );
    let finding = match refusal {
        None if !catalog.is_serving() => {
            let since = cx.lasting(clock(cx, catalog));
            finding.note("Because", format!("catalogd has neither unpacked it nor reported an error{since}")).fix(retry)
        }
        Some((ProbeStep::Health, _)) => finding.note("State", "it says Serving, but no replica of catalogd has it").fix(retry),
        Some(_) => finding
            .note("State", "it says Serving, but catalogd takes no connection")
            .fix(Fix::advice("Check that catalogd listens, and that its certificate is current and signed by the CA that its webhook names."))
            .explains([Subject::Catalogd])
            .likely(),
        None if was_tried => finding
            .note("Because", "catalogd answers through a port-forward, so the path from operator-controller is at fault")
            .fix(Fix::advice("Allow operator-controller to reach catalogd's Service: check DNS, NetworkPolicies, proxy settings and the CA that it trusts.")),
        None => finding.fix(retry).likely(),
    };
    let controller =
        if was_tried && refusal.is_none() { Controller::Extensions } else { Controller::Catalogd };
    finding.fix(cx.read_controller_log(controller))
}

/// Switching the catalog off comes first when every extension that it holds up can do without it.
fn with_way_out<'a>(
    cx: &Context<'a>,
    catalog: &ClusterCatalog,
    held_up: &[&'a ClusterExtension],
    mut finding: Finding,
) -> Finding {
    let mut all_resolve = !held_up.is_empty();
    for extension in held_up {
        let mut problem = Problem::of(cx, extension);
        // Other broken catalogs have findings and fixes of their own.
        problem.catalogs.retain(|other| other.name() != catalog.name() && cx.is_readable(other));
        let (_, miss) = problem.hops(cx);
        // Below its priority, another publisher's bundle could take the place of the intended one.
        let is_outranked = |pick: Pick| pick.catalog.spec.priority < catalog.spec.priority;
        all_resolve &= miss.is_none() && !problem.solve(cx).is_ok_and(is_outranked);
    }
    let patch =
        Action::patch_spec(&catalog.reference(), json!({ "availabilityMode": "Unavailable" }));
    let what = match all_resolve {
        true => {
            "The extensions that it holds up can do without it. Switch it off until it is mended."
        }
        false => {
            "Switch it off until it is mended, so that extensions from other catalogs can go on. Those that came from it may then move to another."
        }
    };
    let fix = Fix::new(what, [patch]);
    let has_repair = finding
        .fixes
        .first()
        .is_some_and(|fix| fix.is_runnable() && catalog.pull_failure().is_none());
    let place = if all_resolve && !has_repair { 0 } else { finding.fixes.len() };
    finding.fixes.insert(place, fix);
    finding
}
