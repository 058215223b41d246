//! ClusterCatalogs. catalogd pulls and serves them itself, so they have no pod of their own.

use jiff::Timestamp;
use serde_json::json;

use crate::diagnosis::pod::{PodProblem, pods_of};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject, Verdict};
use crate::messages::Message;
use crate::messages::catalogd::CatalogdError;
use crate::messages::operator_controller::unreadable_catalog;
use crate::model::{
    Action, ClusterCatalog, ClusterExtension, Condition, Controller, Object, ProbeStep,
};
use crate::resolver::extension::{ExtensionProblem, ResolvedBundle};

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
    title: "A ClusterCatalog's content cannot be read from catalogd",
    meaning: "The catalog has had no content for five minutes, or says Serving while catalogd \
        answers 404, or operator-controller cannot reach catalogd. catalogd keeps content on \
        its pod's own disk, so a restart loses it, and the status still says Serving when \
        the image can no longer be pulled.",
    remedy: "Make catalogd unpack it again, and restore the image if that fails. If catalogd \
        answers through a port-forward, repair the network or the certificates between the two \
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
    let read_failure = readers.iter().find_map(|extension| {
        let (name, cause) = unreadable_catalog(&extension.progress()?.message)?;
        (name == catalog.name()).then_some((*extension, cause))
    });
    let ping = catalog.is_serving().then(|| cx.ping(&catalog.key())).flatten();
    // A download can fail for reasons of our own, such as the time limit.
    let probe_failure =
        ping.and_then(|ping| ping.failure()).filter(|(step, _)| *step != ProbeStep::ListPackages);
    let is_unserved = !catalog.is_serving()
        || probe_failure.is_some()
        || (ping.is_none() && read_failure.is_some());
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
        Some(failure) if is_unserved => {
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
        None if !is_unserved && read_failure.is_none() => return None,
        None if cx.is_young(clock(cx, catalog)) => {
            let state = format!(
                "catalogd has been unpacking it{}; up to five minutes is normal",
                cx.lasting(clock(cx, catalog))
            );
            about(Code::CatalogStarting, "is starting")
                .note("State", state)
                .calls_for(Verdict::Progressing)
        }
        None => unserved(
            cx,
            catalog,
            probe_failure,
            ping.is_some(),
            about(Code::ClusterCatalogNotServing, "is not served"),
        ),
    };
    let finding = match (probe_failure, read_failure) {
        (Some((_, error)), _) => finding.note("Probe", error),
        (None, Some((extension, cause))) if catalog.is_serving() => {
            finding.cite("OLM says", extension, cause)
        }
        (None, _) => finding,
    };
    // operator-controller keeps a copy of a catalog that it has once read.
    let blocked = readers.into_iter().filter(|e| !catalog.is_serving() || !e.is_settled());
    let blocked: Vec<_> = blocked.collect();
    let finding =
        if finding.is_error() { with_disabling(cx, catalog, &blocked, finding) } else { finding };
    Some(finding.affects(blocked).depends_on([Subject::Catalogd]).claims_object())
}

/// A new catalogd pod waits for the leader's lease and then unpacks every catalog again.
fn clock(cx: &Context, catalog: &ClusterCatalog) -> Option<Timestamp> {
    let pods = Controller::Catalogd.find(cx.objects).map(|found| pods_of(cx, found));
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
    let advice = match CatalogdError::of(message) {
        Some(CatalogdError::NotFileBased) => {
            "Build the image from a file-based catalog, with `opm generate dockerfile`. OLM v1 cannot read an SQLite index."
        }
        Some(CatalogdError::InvalidContent) => {
            "Publish an image whose files can be read; `kubectl olm lint DIR` finds the bad one."
        }
        Some(CatalogdError::Storage) => {
            "Free disk space on catalogd's node, and check its cache volume."
        }
        Some(CatalogdError::SignaturePolicy) => {
            "Correct the containers/policy.json that catalogd mounts."
        }
        Some(CatalogdError::Pull) | None => "",
    };
    let finding = if advice.is_empty() {
        let problem = PodProblem::of_pull_by("catalogd", cx, &object, image, message);
        finding.fixes(problem.advice()).evidence(problem.evidence)
    } else {
        finding.note("Image", image).note("OLM says", message).fix(Fix::advice(advice))
    };
    let patch = Action::patch_spec(&object, json!({ "source": { "image": { "ref": "<image>" } } }));
    // OpenShift restores the image of its own catalogs.
    let is_default = cx.layout.is_openshift && catalog.name().starts_with("openshift-");
    finding.fixes((!is_default).then(|| Fix::new("Or name another image.", [patch]).needs_input()))
}

fn unserved(
    cx: &Context,
    catalog: &ClusterCatalog,
    probe_failure: Option<(ProbeStep, &str)>,
    was_probed: bool,
    finding: Finding,
) -> Finding {
    let retry = Fix::new(
        "Make catalogd reconcile it again; it unpacks whatever it lacks.",
        [cx.nudge(catalog)],
    );
    let finding = match probe_failure {
        None if !catalog.is_serving() => {
            let since = cx.lasting(clock(cx, catalog));
            finding.note("Because", format!("catalogd has neither unpacked it nor reported an error{since}")).fix(retry)
        }
        Some((ProbeStep::Health, _)) => finding.note("State", "it says Serving, but no replica of catalogd has it").fix(retry),
        Some(_) => finding
            .note("State", "it says Serving, but catalogd accepts no connection")
            .fix(Fix::advice("Check that catalogd listens, and that its certificate is current and signed by the CA that its webhook names."))
            .explains([Subject::Catalogd])
            .likely(),
        None if was_probed => finding
            .note("Because", "catalogd answers through a port-forward, so the path from operator-controller is at fault")
            .fix(Fix::advice("Allow operator-controller to reach catalogd's Service: check DNS, NetworkPolicies, proxy settings and the CA that it trusts.")),
        None => finding.fix(retry).likely(),
    };
    let controller = if was_probed && probe_failure.is_none() {
        Controller::Extensions
    } else {
        Controller::Catalogd
    };
    finding.fix(cx.read_controller_log(controller))
}

/// Disabling the catalog comes first when every extension that it blocks resolves without it.
fn with_disabling<'a>(
    cx: &Context<'a>,
    catalog: &ClusterCatalog,
    blocked: &[&'a ClusterExtension],
    mut finding: Finding,
) -> Finding {
    let mut all_resolve = !blocked.is_empty();
    for extension in blocked {
        let mut problem = ExtensionProblem::of(cx, extension);
        // Other broken catalogs have findings and fixes of their own.
        problem.catalogs.retain(|other| other.name() != catalog.name() && cx.is_readable(other));
        let (_, error) = problem.hops(cx);
        // Below its priority, another publisher's bundle could take the place of the intended one.
        let is_outranked =
            |resolved: ResolvedBundle| resolved.catalog.spec.priority < catalog.spec.priority;
        all_resolve &= error.is_none() && !problem.solve(cx).is_ok_and(is_outranked);
    }
    let patch =
        Action::patch_spec(&catalog.reference(), json!({ "availabilityMode": "Unavailable" }));
    let what = match all_resolve {
        true => "The extensions that it blocks resolve without it. Disable it until it is fixed.",
        false => {
            "Disable it until it is fixed, so that extensions from other catalogs can resolve. Those that came from it may then move to another catalog."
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
