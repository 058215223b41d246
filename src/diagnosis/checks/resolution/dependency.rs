//! A requirement that nothing satisfies.

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity, Subject};
use crate::model::Object;

static MISSING: Code = Code {
    name: "dependency-missing",
    severity: Severity::Error,
    on: "Subscription",
    may_clear_by_itself: false,
    title: "An operator needs something that no visible catalog offers",
    meaning: "A bundle requires a package, an API or a constraint, and no catalog that the \
        namespace sees has a bundle that meets it. A filtered mirror is the usual reason. \
        Operators in other namespaces and CRDs that are already on the cluster do not count.",
    remedy: "Add the dependency to the mirror, or add a catalog that has it.",
};

pub const CHECK: Check = Check {
    codes: &[&MISSING],
    run: |cx| cx.namespaces().filter_map(|ns| check(cx, ns)).collect(),
};

fn check(cx: &Context, namespace: &str) -> Option<Finding> {
    let failure = cx.failure(namespace).filter(|f| !super::is_stale(cx, namespace, f))?;
    let requirements = failure.requirements();
    if requirements.is_empty() || !failure.rivals().iter().all(|rivals| rivals.api.is_none()) {
        return None;
    }
    let is_needy = |csv: &str| requirements.iter().any(|(needy, _)| *needy == csv);
    let subscription = cx.subscriptions_in(namespace).max_by_key(|s| {
        let has_needy_option = failure.options(s.name()).iter().any(|id| is_needy(id.csv));
        (has_needy_option, failure.subscriptions().contains(&s.name()), !cx.is_settled(s))
    })?;
    let summary = format!(
        "Subscription {} needs an operator that no visible catalog offers",
        subscription.key()
    );
    let finding = requirements.iter().fold(
        Finding::new(&MISSING, subscription.reference(), summary),
        |finding, (csv, what)| {
            finding.note(
                "Needs",
                format!(
                    "{csv} requires an operator {}",
                    what.unwrap_or("that this release of OLM does not name")
                ),
            )
        },
    );
    let finding = finding
        .evidence([failure.evidence()])
        .fix(Fix::advice("Add the dependency to the catalog, or add a catalog that has it to this or the global namespace."))
        .unless([Subject::Conflict(namespace.into())]);
    Some(finding.stops_resolution(cx, namespace))
}
