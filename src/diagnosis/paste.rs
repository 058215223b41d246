//! What changes in a report when only a few pasted objects were read.

use std::collections::BTreeSet;

use super::{Confidence, Context, Report};
use crate::model::{Skipped, Unavailable};

/// No finding is certain, and one command replaces the list of all that is missing.
pub fn qualify(cx: &Context, report: &mut Report) {
    for finding in report.findings.iter_mut().chain(&mut report.ignored) {
        finding.confidence = Confidence::Likely;
    }
    let objects = cx.objects;
    let namespaces: BTreeSet<&str> = (objects.subscriptions.namespaces())
        .chain(objects.plans.namespaces())
        .chain(objects.csvs.namespaces())
        .chain(objects.groups.namespaces())
        .collect();
    let only = cx.scope().or(namespaces.first().copied().filter(|_| namespaces.len() == 1));
    let scope = match only.and_then(|namespace| shlex::try_quote(namespace).ok()) {
        Some(namespace) if !namespace.is_empty() => format!(" -n {namespace}"),
        _ => String::new(),
    };
    let command = format!("{} olm snapshot olm.tar.gz{scope}", report.client.program);
    let is_missing =
        |why: &Unavailable| matches!(why, Unavailable::NotInDump | Unavailable::NotCollected(..));
    report.skipped.retain(|gap| !is_missing(&gap.why));
    let why = format!("not in the paste; `{command}` collects it");
    report.skipped.push(Skipped::new("the rest of the cluster", why));
}
