//! `plan uninstall`.

use super::approval::is_dependency;
use super::dependents::{csvs_of, dependents, needs, refuse_if_required};
use super::leftovers::origins;
use super::operands::{self, Api, Deletions, save_and_delete};
use super::planner::{Planned, Planner};
use super::{PlanError, Reason, extension};
use crate::model::text::{count, list};
use crate::model::{
    Action, ClusterRole, Crd, Csv, InstallPlan, Key, Kind, Meta, Object, ObjectRef, Operator,
    OperatorGroup, Subscription, Target, Until,
};

/// A dependency that goes with the operator.
struct Unneeded<'a> {
    subscription: &'a Subscription,
    csvs: Vec<&'a Csv>,
    apis: Vec<Api<'a>>,
}

pub fn uninstall<'a>(
    planner: &mut Planner<'a>,
    operator: &ObjectRef,
    deletions: Deletions,
) -> Planned {
    planner.last_check = Some(vec!["leftovers".into()]);
    if operator.kind == Kind::ClusterExtension {
        return extension::uninstall(planner, operator, deletions);
    }
    let (reader, namespace) = (planner.reader, operator.namespace.as_str());
    let objects = &reader.snapshot.objects;
    planner.last_check = Some(["leftovers", "-n", namespace].map(Into::into).into());
    reader.want_list::<InstallPlan>(namespace);
    if reader.list::<Csv>(namespace).is_none() || reader.list::<Subscription>(namespace).is_none() {
        let why = format!("the Subscriptions and CSVs of {namespace} could not be listed");
        return Err(PlanError::Unreadable(why));
    }
    let subscription = planner.subscription(operator).ok();
    let mut csvs = match subscription {
        Some(subscription) => csvs_of(objects, subscription),
        None => Vec::from_iter(objects.csvs.at(&operator.key()).found()),
    };
    // The CSV stays with the other of two duplicate Subscriptions.
    let others =
        objects.subscriptions.seen_in(namespace).filter(|one| one.reference() != *operator);
    csvs.retain(|csv| !others.clone().any(|other| other.installed_csv() == Some(csv.name())));
    if subscription.is_none() && operator.name == "packageserver" {
        return Err(PlanError::refused(Reason::InUse, "packageserver is part of OLM itself"));
    }
    refuse_if_required(planner, &csvs, true)?;
    let mut apis = Api::owned_by(reader, &csvs);
    let unneeded = unneeded(planner, &csvs, deletions.operands.then_some(&apis));
    let of_dependencies = Vec::from_iter(unneeded.iter().flat_map(|one| one.csvs.iter().copied()));
    let leaving = [csvs.clone(), of_dependencies.clone()].concat();
    let is_running = csvs.iter().any(|csv| csv.has_succeeded());
    operands::check(planner, operator, (&apis, &leaving), deletions, is_running)?;

    if deletions.operands {
        // What the operands own goes with them, and its finalizers need the dependency.
        let owned = unneeded.iter().flat_map(|one| &one.apis).filter(|api| api.may_have_objects());
        let waits =
            owned.map(|api| Action::Wait { target: api.every_object(), until: Until::Deleted });
        operands::delete_operands(planner, &apis, waits.collect())?;
    }
    let subscriptions = subscription.into_iter().chain(unneeded.iter().map(|one| one.subscription));
    let subscriptions: Vec<&Subscription> = subscriptions.collect();
    remove(planner, namespace, &subscriptions, &csvs)?;
    if !of_dependencies.is_empty() {
        let names = list(of_dependencies.iter().map(|csv| csv.name()));
        let actions =
            save_and_delete(of_dependencies.iter().map(|csv| Target::Object(csv.reference())));
        planner
            .step(&format!("Save and delete what only this operator needed: {names}."), &actions)?;
    }
    planner.outcome(operator, "is removed");
    for Unneeded { subscription, apis: own, .. } in unneeded {
        planner.outcome(&subscription.reference(), "is removed: nothing else needs it");
        apis.extend(own.into_iter().filter(|api| api.user(reader, &leaving, None).is_none()));
    }
    let packages = subscriptions.iter().map(|one| one.spec.package.clone());
    let packages = packages.chain(csvs.iter().filter_map(|csv| csv.package()));
    let installations =
        std::collections::BTreeSet::from_iter(packages.map(|name| Key::new(namespace, &name)));
    finish(planner, &apis, Vec::from_iter(installations), deletions)?;
    if planner.objects().csvs.seen_in(namespace).next().is_none() {
        let groups = reader.seen::<OperatorGroup>(namespace).filter(|group| !group.is_stock());
        let each = groups.map(|group| {
            format!("{} and its namespace, with no operator left in it", group.reference())
        });
        planner.stays.extend(each);
    }
    Ok(())
}

/// For a package whose operator has gone already. `None` if no CRD says that it was ever there.
pub fn uninstall_removed(
    planner: &mut Planner,
    namespace: Option<&str>,
    package: &str,
    deletions: Deletions,
) -> Option<Planned> {
    let reader = planner.reader;
    let is_it = |origin: &Key| {
        origin.name == package && namespace.is_none_or(|one| one == origin.namespace)
    };
    let crds =
        reader.seen::<Crd>("").filter(|crd| origins(&crd.metadata).any(|origin| is_it(&origin)));
    let crds: Vec<&Crd> = crds.collect();
    let installations = crds.iter().flat_map(|crd| origins(&crd.metadata)).filter(is_it);
    let installations = Vec::from_iter(std::collections::BTreeSet::from_iter(installations));
    let operator = ObjectRef::new(Kind::Subscription, &installations.first()?.namespace, package);
    let apis = Vec::from_iter(crds.iter().filter_map(|crd| Api::named(reader, crd.name())));
    planner.last_check = Some(["leftovers", "-n", &operator.namespace].map(Into::into).into());
    planner.outcome(&operator, "is not installed");
    Some(operands::check(planner, &operator, (&apis, &[]), deletions, false).and_then(|()| {
        if deletions.operands {
            operands::delete_operands(planner, &apis, Vec::new())?;
        }
        finish(planner, &apis, installations, deletions)
    }))
}

/// The dependencies that OLM installed and that nothing else needs. The others are listed as staying.
fn unneeded<'a>(
    planner: &mut Planner<'a>,
    csvs: &[&'a Csv],
    operands: Option<&Vec<Api>>,
) -> Vec<Unneeded<'a>> {
    let reader = planner.reader;
    let objects = &reader.snapshot.objects;
    let Some(namespace) = csvs.first().map(|csv| csv.namespace()) else { return Vec::new() };
    let kinds =
        Vec::from_iter(csvs.iter().flat_map(|csv| &csv.spec.crds.owned).map(|crd| &crd.kind));
    let goes_with_operands = |object: &Meta| {
        let deleted =
            operands.into_iter().flatten().flat_map(|api| api.objects.unwrap_or_default());
        !object.owner_references.is_empty()
            && object.owner_references.iter().all(|owner| {
                kinds.contains(&&owner.kind) && deleted.clone().any(|one| one.name == owner.name)
            })
    };
    let (mut leaving, mut found) = (csvs.to_vec(), Vec::new());
    loop {
        let (mut stays, before) = (Vec::new(), found.len());
        for subscription in objects.subscriptions.seen_in(namespace) {
            let own = csvs_of(objects, subscription);
            let Some(csv) =
                own.first().filter(|csv| !leaving.iter().any(|gone| gone.key() == csv.key()))
            else {
                continue;
            };
            if leaving.iter().all(|gone| needs(objects, gone, csv).is_empty()) {
                continue;
            }
            let users = dependents(objects, &[&leaving[..], &own].concat(), csv);
            let apis = Api::owned_by(reader, &own);
            let in_use = apis
                .iter()
                .find(|api| !api.objects.is_some_and(|all| all.iter().all(goes_with_operands)));
            let why = if !users.is_empty() {
                format!("{} requires it", list(users.iter().map(|(user, _)| user.name())))
            } else if !is_dependency(subscription) {
                "OLM did not create its Subscription".into()
            } else if let Some(api) = in_use {
                format!("its CRD {} may be in use ({})", api.crd, api.contents())
            } else {
                leaving.extend(&own);
                found.push(Unneeded { subscription, csvs: own, apis });
                continue;
            };
            stays.push(format!("The dependency {}: {why}", csv.name()));
        }
        if found.len() == before {
            planner.stays.extend(stays);
            return found;
        }
    }
}

/// All Subscriptions go first, so that OLM neither upgrades nor restores what follows.
fn remove(
    planner: &mut Planner,
    namespace: &str,
    subscriptions: &[&Subscription],
    csvs: &[&Csv],
) -> Planned {
    let requests = Vec::from_iter(subscriptions.iter().map(|one| Target::Object(one.reference())));
    let installed = Vec::from_iter(csvs.iter().map(|csv| Target::Object(csv.reference())));
    let mut deletions = Vec::from_iter(requests.iter().cloned().map(Action::delete));
    // Every Subscription of the namespace owns a plan, so one outlasts this one if there are others.
    let has_plan =
        planner.objects().plans.seen_in(namespace).filter(|plan| plan.awaits_approval()).any(
            |plan| {
                let csvs = plan.csv_names();
                subscriptions.iter().any(|one| {
                    let prefix = format!("{}.", one.spec.package);
                    csvs.iter().any(|csv| one.names_csv(csv) || csv.starts_with(&prefix))
                })
            },
        );
    if has_plan {
        deletions = planner.replanning(namespace, deletions);
        let is_moot = |action: &Action| matches!(action, Action::Patch { target, .. } if requests.contains(target));
        deletions.retain(|action| !is_moot(action));
    }
    let saves = requests.iter().chain(&installed).cloned().map(Action::Save);
    let actions = saves.chain(deletions).chain(installed.iter().cloned().map(Action::delete));
    let what = (subscriptions.iter().map(|one| format!("Subscription {}", one.name())))
        .chain(has_plan.then(|| "the plans that wait for approval".into()))
        .chain(csvs.iter().map(|csv| csv.name().into()));
    planner.step(&format!("Save and delete {}.", list(what)), &Vec::from_iter(actions))
}

/// Deletes the CRDs and the Operator objects that they keep alive, or lists them as staying.
fn finish(
    planner: &mut Planner,
    apis: &[Api],
    installations: Vec<Key>,
    deletions: Deletions,
) -> Planned {
    let reader = planner.reader;
    let operators = installations.iter().filter_map(|Key { namespace, name }| {
        reader.get::<Operator>("", &format!("{name}.{namespace}")).found().map(Object::reference)
    });
    let operators: Vec<ObjectRef> = operators.collect();
    if deletions.crds || apis.is_empty() {
        let all = Vec::from_iter(apis.iter().map(Api::reference).chain(operators));
        if all.is_empty() {
            return Ok(());
        }
        let actions = save_and_delete(all.iter().map(Target::from));
        return planner.step(&format!("Save and delete {}.", list(&all)), &actions);
    }
    for api in apis {
        let roles = reader.seen::<ClusterRole>("");
        let roles = roles.filter(|role| operands::crd_of(role) == Some(&api.crd)).count();
        let roles = if roles > 0 {
            format!(" and its {}", count(roles, "ClusterRole"))
        } else {
            String::new()
        };
        let contents = if deletions.operands { "it is left empty".into() } else { api.contents() };
        planner.stays.push(format!("The CRD {}{roles}: {contents}", api.crd));
        if !deletions.operands && api.with_finalizers() > 0 {
            planner.note(format!(
                "Without the operator, objects of {} with a finalizer cannot be deleted, nor can their namespaces. --delete-operands deletes them first.",
                api.crd
            ));
        }
    }
    let each =
        operators.iter().map(|one| format!("{one}: OLM restores it while one of its CRDs exists"));
    planner.stays.extend(each);
    Ok(())
}
