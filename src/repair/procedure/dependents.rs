//! Which installed operators need which.

use super::planner::{Planned, Planner};
use super::{PlanError, Reason};
use crate::catalog::requirement::{Provider, Requirement};
use crate::model::text::list;
use crate::model::{Csv, Object, ObjectRef, Objects, Subscription};
use crate::resolver::InstalledCsv;

/// The CSVs that a Subscription names, and those that they are replacing.
pub fn csvs_of<'o>(objects: &'o Objects, subscription: &Subscription) -> Vec<&'o Csv> {
    let all = objects.csvs.seen_in(subscription.namespace());
    let (mut own, mut rest): (Vec<_>, Vec<_>) =
        all.partition(|csv| subscription.names_csv(csv.name()));
    while let Some(at) =
        rest.iter().position(|old| own.iter().any(|new| new.spec.replaces == old.name()))
    {
        own.push(rest.remove(at));
    }
    own
}

/// The Subscription of a CSV, or else the CSV itself.
pub fn operator_of(objects: &Objects, csv: &Csv) -> ObjectRef {
    let mut subscriptions = objects.subscriptions.seen_in(csv.namespace());
    subscriptions.find(|one| one.names_csv(csv.name())).map_or(csv.reference(), Object::reference)
}

/// What `dependent` requires and `provider` has, in words.
pub fn needs(objects: &Objects, dependent: &Csv, provider: &Csv) -> Vec<String> {
    let read = |csv: &Csv| {
        let subscriptions = Vec::from_iter(objects.subscriptions.seen_in(csv.namespace()).cloned());
        InstalledCsv::read(csv, &subscriptions).unwrap_or_default()
    };
    let (wants, has) = (read(dependent), read(provider));
    let offer = Provider::new(&has.package, Some(has.version.clone()), &has.properties);
    // A negation is met by almost any operator, and so shows no need of this one.
    let declared = wants.properties.iter().filter_map(Requirement::from_property).flatten();
    let declared = declared
        .filter(|need| !matches!(need, Requirement::Not(_)) && need.is_met_by(&offer) != Ok(false));
    let declared: Vec<String> = declared.map(|need| need.to_string()).collect();
    if declared.is_empty() { crds_needed(dependent, provider) } else { declared }
}

fn crds_needed(dependent: &Csv, provider: &Csv) -> Vec<String> {
    let required = dependent.spec.crds.required.iter();
    let required =
        required.filter(|crd| provider.spec.crds.owned.iter().any(|own| own.name == crd.name));
    required.map(|crd| format!("the CRD {}", crd.name)).collect()
}

/// The CSVs that would lose something that they require if `leaving` went, each with that thing.
pub fn dependents<'o>(objects: &'o Objects, leaving: &[&Csv], of: &Csv) -> Vec<(&'o Csv, String)> {
    let stays = |csv: &&Csv| !leaving.iter().any(|gone| gone.key() == csv.key());
    let lost = |dependent: &'o Csv| {
        // OLM resolves within a namespace. Beyond it, only a required CRD shows a dependency.
        let needs_of = |provider: &Csv| match dependent.namespace() == of.namespace() {
            true => needs(objects, dependent, provider),
            false => crds_needed(dependent, provider),
        };
        let others = objects.csvs.seen_in(dependent.namespace()).filter(stays);
        let is_lost = |need: &String| !others.clone().any(|other| needs_of(other).contains(need));
        Some((dependent, needs_of(of).into_iter().find(is_lost)?))
    };
    objects.csvs.seen().filter(stays).filter_map(lost).collect()
}

/// `anywhere` also counts the operators of other namespaces.
pub fn refuse_if_required(planner: &Planner, leaving: &[&Csv], anywhere: bool) -> Planned {
    let objects = &planner.reader.snapshot.objects;
    for csv in leaving {
        let mut found = dependents(objects, leaving, csv);
        found.retain(|(dependent, _)| anywhere || dependent.namespace() == csv.namespace());
        if found.is_empty() {
            continue;
        }
        let each =
            found.iter().map(|(dependent, need)| format!("{} requires {need}", dependent.key()));
        let summary = format!("{} is still needed: {}", csv.name(), list(each));
        let nearest = found.iter().map(|(dependent, _)| {
            let description = format!("Uninstall {} first", dependent.name());
            planner.other_goal(description, ("uninstall", &operator_of(objects, dependent)), &[])
        });
        return Err(PlanError::refused(Reason::InUse, summary).or_else(nearest));
    }
    Ok(())
}
