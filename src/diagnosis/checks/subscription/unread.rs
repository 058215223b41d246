//! A Subscription that could not be read, judged by the clause that its neighbours have about it.

use crate::diagnosis::{Check, Code, Context, Finding, Fix};
use crate::messages::resolution::NoOperators;
use crate::model::{Action, Kind, ObjectRef};

pub const CHECK: Check = Check {
    explanations: &[],
    run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
};

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let Some(failure) = cx.resolution_failure(namespace) else { return Vec::new() };
    let clauses = failure.no_operators.iter();
    let unread =
        clauses.filter(|(name, _)| cx.objects.subscriptions.get(namespace, name).is_unknown());
    let findings = unread.map(|(name, filter)| {
        let (code, what) = match filter {
            NoOperators::InCatalog { namespace, name } => {
                (Code::SubscriptionCatalogMissing, format!("catalog {namespace}/{name}"))
            }
            NoOperators::InPackage(name) => {
                (Code::SubscriptionPackageMissing, format!("package {name}"))
            }
            NoOperators::InChannel(name) => {
                (Code::SubscriptionChannelMissing, format!("channel {name}"))
            }
            NoOperators::WithName(name) => {
                (Code::SubscriptionStartingCsvMissing, format!("startingCSV {name}"))
            }
            NoOperators::Unspecified => {
                (Code::SubscriptionPackageMissing, "a package, channel or startingCSV".into())
            }
        };
        let object = ObjectRef::new(Kind::Subscription, namespace, name);
        let summary =
            format!("Subscription {} asks for {what}, which OLM cannot find", object.key());
        let description = "Correct that Subscription; it blocks its whole namespace. To see it:";
        let fix = Fix::new(description, [Action::show(&object)]);
        let finding = Finding::new(code, object, summary).evidence([failure.evidence()]).fix(fix);
        finding.stops_resolution(cx, namespace).likely()
    });
    findings.collect()
}
