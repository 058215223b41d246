//! OLM v1: ClusterCatalogs, then each ClusterExtension from its spec to its pods.

mod bundle;
mod case;
mod catalog;
mod deprecated;
mod fault;
mod install;
mod no_bundle;
mod no_path;
mod pods;
mod rest;
mod spec;
mod tie;

pub use case::Case;
pub use catalog::CHECK as CATALOG_CHECK;
use fault::Fault;

use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::model::Object;

pub static CHECKS: &[Check] = &[
    catalog::CHECK,
    spec::CHECK,
    no_bundle::CHECK,
    no_path::CHECK,
    tie::CHECK,
    bundle::CHECK,
    install::CHECK,
    pods::CHECK,
    deprecated::CHECK,
    rest::CHECK,
];

/// Runs a check on each extension that has this fault.
fn each<'c>(
    cx: &Context<'c>,
    fault: Fault,
    check: impl for<'a> Fn(&Context<'a>, &Case<'a>) -> Finding,
) -> Vec<Finding> {
    let cases = cx.extensions().map(|extension| Case::of(cx, extension));
    let finish = |case: Case<'c>| {
        let home = Subject::Namespace(case.extension.spec.namespace.clone());
        let mut finding = check(cx, &case);
        if case.is_contradicted {
            let doubt = "its catalogs do have a bundle for it, so the controller's copy of them is old or damaged";
            let catalogs = case.problem.catalogs.iter().map(|catalog| Subject::of(*catalog));
            finding = finding.note("But", doubt).likely().depends_on(catalogs);
        }
        let finding = finding.affects([case.extension]).depends_on([home]).claims_object();
        match case.extension.installed() {
            Some(bundle) => finding.note("Installed", format!("{} stays in place", bundle.name)),
            None => finding,
        }
    };
    cases
        .filter(|case| case.fault == Some(fault) && !case.extension.is_being_deleted())
        .map(finish)
        .collect()
}
