//! Targets that an operator cannot watch.

use serde_json::json;

use super::modes::{is_shared, suits, supported_modes, target_list};
use super::unusable::each_group;
use crate::catalog::InstallMode;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::CsvReason;
use crate::model::text::list;
use crate::model::{Action, Csv, Object, OperatorGroup, Targets};

static UNSUPPORTED: Explanation = Explanation {
    code: Code::OperatorGroupInstallMode,
    on: "OperatorGroup",
    title: "An operator does not support its group's targets",
    meaning: "The targets call for an install mode: AllNamespaces, OwnNamespace, SingleNamespace \
        or MultiNamespace. OLM checks it only on the CSV, after the plan has completed, and \
        an upgrade can drop a mode that was in use.",
    remedy: "Change the group's targets if every operator in the namespace supports the new ones; \
        the CSV then recovers by itself. Otherwise install the operator in a namespace of \
        its own. Never narrow a shared group such as global-operators.",
};

pub const CHECK: Check = Check { explanations: &[&UNSUPPORTED], run: |cx| each_group(cx, check) };

/// OLM's `InstallModeSet.Supports`.
fn check(cx: &Context, group: &OperatorGroup) -> Option<Finding> {
    let (namespace, targets) = (group.namespace(), group.targets());
    let needed = targets.modes_needed(namespace);
    let is_unsupported = |csv: &&Csv| {
        let lacks_mode =
            !csv.spec.install_modes.is_empty() && !needed.is_subset(&csv.install_modes());
        !csv.has_succeeded()
            && !csv.is_being_replaced()
            && (lacks_mode
                || (csv.spec.install_modes.is_empty()
                    && CsvReason::UnsupportedOperatorGroup.is_in(&csv.status.reason)))
    };
    let unsupported: Vec<&Csv> =
        cx.objects.csvs.seen_in(namespace).filter(is_unsupported).collect();
    let summary = format!(
        "{} cannot watch what OperatorGroup {} targets",
        unsupported.first()?.name(),
        group.key()
    );
    let finding = Finding::new(Code::OperatorGroupInstallMode, group.reference(), summary)
        .note(
            "Group",
            format!("it targets {targets}, which requires the install mode {}", list(&needed)),
        )
        .fix(fix(cx, group, &unsupported))
        .depends_on([Subject::group(namespace)]);
    Some(unsupported.into_iter().fold(finding, |finding, csv| {
        finding
            .cite("Operator", csv, format!("{} supports {}", csv.name(), list(csv.install_modes())))
            .affects(cx.subscriptions_of_csv(csv))
            .explains([Subject::of(csv)])
    }))
}

fn fix(cx: &Context, group: &OperatorGroup, unsupported: &[&Csv]) -> Fix {
    let namespace = group.namespace();
    let modes = supported_modes(cx, namespace);
    let elsewhere = Targets::from_names(["<namespace to watch>"]);
    let candidates = [Targets::from_names([namespace]), Targets::All, elsewhere.clone()];
    let is_shared = (is_shared(namespace) && group.targets() == Targets::All)
        || cx.snapshot.restorer_of(&group.reference()).is_some();
    match candidates.into_iter().find(|targets| !is_shared && suits(targets, namespace, &modes)) {
        Some(targets) => {
            let patch = Action::patch_spec(
                &group.reference(),
                json!({ "targetNamespaces": target_list(&targets), "selector": null }),
            );
            Fix::new(
                format!("Have the group target {targets}; the CSV then recovers by itself."),
                [patch],
            )
            .needs_input_if(targets == elsewhere)
        }
        None => {
            let modes: std::collections::BTreeSet<InstallMode> =
                unsupported.iter().flat_map(|csv| csv.install_modes()).collect();
            Fix::advice(format!(
                "This group is shared or belongs to the platform, so leave it. Remove this operator's Subscription and CSV, and install it in a namespace of its own whose group fits {}.",
                list(modes)
            ))
        }
    }
}
