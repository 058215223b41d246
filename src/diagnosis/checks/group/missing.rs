//! A namespace without an OperatorGroup.

use serde_json::json;

use super::modes::{is_shared, suits, supported_modes, target_list};
use super::unusable::{each_namespace, reported, unusable};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::catalog_operator::{InnermostError, InstallError, plan_error};
use crate::messages::olm_operator::CsvMessage;
use crate::model::{Action, Kind, Object, ObjectRef, Targets};

static MISSING: Explanation = Explanation {
    code: Code::OperatorGroupMissing,
    on: "Namespace",
    title: "A namespace has operators but no OperatorGroup",
    meaning: "OLM needs exactly one OperatorGroup to install into a namespace. Recent releases \
        make no plan and set no condition without one. Older ones make a plan that waits, or \
        on OpenShift 4.8 fails permanently. CSVs that are already there turn Failed.",
    remedy: "Create a group whose targets the operator's install modes allow. A plan that has \
        Failed must also be replaced.",
};

pub const CHECK: Check = Check { explanations: &[&MISSING], run: |cx| each_namespace(cx, check) };

fn check(cx: &Context, namespace: &str) -> Option<Finding> {
    let groups = &cx.objects.groups;
    if groups.seen_in(namespace).next().is_some() {
        return None;
    }
    let is_known = groups.coverage.is_complete(namespace);
    let said = reported(
        cx,
        namespace,
        &[InstallError::NoOperatorGroup],
        Some(CsvMessage::NoOperatorGroup),
    );
    if !is_known && said.is_none() {
        return None;
    }

    let failed =
        cx.subscriptions_in(namespace).filter_map(|subscription| cx.plan_of(subscription).found());
    let mut failed: Vec<_> = failed
        .filter(|plan| {
            plan.has_failed()
                && plan_error(plan)
                    .is_some_and(|e| InnermostError::parse(e).is_about_operator_group())
        })
        .collect();
    failed.dedup_by_key(|plan| plan.name());
    let create = failed
        .iter()
        .fold(creation(cx, namespace), |fix, plan| fix.followed_by(cx.retry_plan(plan, "Then")));
    let because = if is_known {
        "OLM installs nothing in a namespace without one, and often sets no condition"
    } else {
        ""
    };
    let finding = Finding::new(
        Code::OperatorGroupMissing,
        ObjectRef::of_namespace(namespace),
        format!("Namespace {namespace} has no OperatorGroup"),
    )
    .note("Because", because)
    .evidence(said)
    .fix(create)
    .explains(failed.into_iter().map(Subject::of))
    .certain_if(is_known);
    Some(unusable(cx, namespace, finding))
}

fn creation(cx: &Context, namespace: &str) -> Fix {
    let modes = supported_modes(cx, namespace);
    // A CSV remembers the group that it had.
    let former = cx.objects.csvs.seen_in(namespace).find_map(|csv| {
        Some((
            csv.annotation("olm.operatorGroup")?,
            Targets::from_names(csv.annotation("olm.targetNamespaces")?.split(',')),
        ))
    });
    let own = Targets::from_names([namespace]);
    let usual = if is_shared(namespace) { [Targets::All, own] } else { [own, Targets::All] };
    let mut candidates = former.iter().map(|(_, targets)| targets).chain(&usual);
    let chosen = candidates.find(|targets| suits(targets, namespace, &modes));

    // Up to OpenShift 4.14, `ensureOpGroupClusterRole` overwrites the ClusterRoles NAME-admin, -edit
    // and -view, so a group named `cluster` empties cluster-admin. The name is also a label value.
    let fresh = format!("{namespace:.57}-group");
    let former_name = former.as_ref().map(|(name, _)| *name).filter(|name| *name != "cluster");
    let name = former_name.unwrap_or(&fresh);
    let create = |spec| {
        [Action::create(
            &ObjectRef::new(Kind::OperatorGroup, namespace, name),
            json!({ "spec": spec }),
        )]
    };
    let Some(targets) = chosen else {
        let description = "Create one. Neither this namespace alone nor all namespaces suits the install modes of every operator here, so name what they should watch.";
        return Fix::new(description, create(json!({ "targetNamespaces": ["<namespace>"] })))
            .needs_input();
    };
    let reason = match &former {
        Some((_, before)) if before == targets => ", as before",
        _ if modes.contains(&None) => {
            ". The install modes could not be read: if the operator supports only other targets, its CSV will say so"
        }
        _ => ", which the install modes allow",
    };
    let spec = if *targets == Targets::All {
        json!({})
    } else {
        json!({ "targetNamespaces": target_list(targets) })
    };
    Fix::new(format!("Create one that watches {targets}{reason}."), create(spec))
}
