//! A namespace with several OperatorGroups.

use super::modes::{suits, supported_modes};
use super::unusable::{each_namespace, reported, unusable};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix};
use crate::messages::catalog_operator::InstallError;
use crate::messages::olm_operator::CsvMessage;
use crate::model::text::list;
use crate::model::{Action, Kind, Object, ObjectRef, OperatorGroup};

static MULTIPLE: Explanation = Explanation {
    code: Code::OperatorGroupMultiple,
    on: "Namespace",
    title: "A namespace has more than one OperatorGroup",
    meaning: "OLM cannot choose between groups. It stops resolving the namespace, often without a \
        condition, and fails the CSVs that were running there. The console adds a group with \
        a generated name, and so may a second set of manifests.",
    remedy: "Delete the group that was added. Keep the stock one, or else the older: every \
        operator in the namespace follows the targets of the group that remains.",
};

pub const CHECK: Check = Check { explanations: &[&MULTIPLE], run: |cx| each_namespace(cx, check) };

fn check(cx: &Context, namespace: &str) -> Option<Finding> {
    let mut groups: Vec<&OperatorGroup> = cx.objects.groups.seen_in(namespace).collect();
    let finding = |summary| {
        Finding::new(Code::OperatorGroupMultiple, ObjectRef::of_namespace(namespace), summary)
    };
    if groups.len() < 2 {
        let is_hidden = !cx.objects.groups.coverage.is_complete(namespace);
        let on_csv = Some(CsvMessage::MultipleOperatorGroups);
        let said = is_hidden
            .then(|| reported(cx, namespace, &[InstallError::MultipleOperatorGroups], on_csv))??;
        let look = Fix::new(
            "Delete the one that was added. To see them:",
            [Action::list(Kind::OperatorGroup, namespace)],
        );
        let finding = finding(format!("Namespace {namespace} has several OperatorGroups"))
            .evidence([said])
            .fix(look);
        return Some(unusable(cx, namespace, finding.likely()));
    }
    let modes = supported_modes(cx, namespace);
    // A CSV's `olm.operatorGroup` does not tell: `annotateCSVs` has every group write its own name.
    groups.sort_by_cached_key(|group| {
        let suits = suits(&group.targets(), namespace, &modes);
        (!group.is_stock(), group.created(), !suits, group.provided_apis().next().is_none())
    });
    let (kept, surplus) = groups.split_first()?;
    let names = list(surplus.iter().map(|group| group.name()));
    let why = if kept.is_stock() { "it comes with the platform" } else { "it came first" };
    let deletions = surplus.iter().flat_map(|group| Action::save_and_delete(&group.reference()));
    let fix =
        Fix::new(format!("Keep {} ({why}); save and delete {names}.", kept.name()), deletions);
    let described = groups.iter().map(|g| {
        Evidence::new("Group", g.reference(), format!("{} watches {}", g.name(), g.targets()))
    });
    let finding = finding(format!(
        "Namespace {namespace} has {} OperatorGroups, and OLM needs exactly one",
        groups.len()
    ));
    Some(unusable(cx, namespace, finding.evidence(described).fix(fix)))
}
