//! Which targets suit the install modes of a namespace's operators.

use std::collections::BTreeSet;

use crate::catalog::InstallMode;
use crate::diagnosis::Context;
use crate::model::Targets;

/// The install modes of each operator that is in the namespace or wanted there, as far as known.
pub fn supported_modes(cx: &Context, namespace: &str) -> Vec<Option<BTreeSet<InstallMode>>> {
    let present = cx.objects.csvs.seen_in(namespace).filter(|csv| !csv.is_being_replaced());
    let wanted = cx
        .subscriptions_in(namespace)
        .filter(|subscription| cx.csv_of(subscription).found().is_none());
    let wanted = wanted.map(|subscription| {
        let named = subscription
            .current_csv()
            .or(Some(subscription.spec.starting_csv.as_str()).filter(|name| !name.is_empty()));
        let bundle = cx.offered(subscription, named).found().or_else(|| {
            // A wrong channel is a finding of its own, and the default one is the likely correction.
            let mut corrected = subscription.clone();
            corrected.spec.channel.clear();
            cx.offered(&corrected, None).found()
        });
        bundle?.install_modes.clone()
    });
    present.map(|csv| Some(csv.install_modes())).chain(wanted).collect()
}

pub fn suits(targets: &Targets, namespace: &str, modes: &[Option<BTreeSet<InstallMode>>]) -> bool {
    let needed = targets.modes_needed(namespace);
    !needed.is_empty() && modes.iter().flatten().all(|supported| needed.is_subset(supported))
}

pub fn target_list(targets: &Targets) -> serde_json::Value {
    match targets {
        Targets::All => serde_json::Value::Null,
        Targets::Some(names) => serde_json::json!(names),
    }
}

/// The namespaces that installs set aside for operators that watch the whole cluster.
pub fn is_shared(namespace: &str) -> bool {
    matches!(namespace, "openshift-operators" | "operators")
}
