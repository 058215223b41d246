//! `plan switch`: another channel or catalog for one operator, or for all of a catalog.

use std::collections::BTreeSet;

use serde_json::json;

use super::approval::waiting_plan;
use super::planner::{Planned, Planner};
use super::{Alternative, PlanError, Reason, extension};
use crate::model::text::list;
use crate::model::{Action, Csv, InstallPlan, Key, Kind, Object, ObjectRef, Subscription};
use crate::resolver::upgrades::{BundleVersion, UpgradePath};
use crate::simulation::Unknown;

/// What is left `None` stays as it is.
#[derive(Debug, Clone, Default)]
pub struct Destination {
    pub channel: Option<String>,
    pub catalog: Option<Key>,
}

impl Destination {
    /// The flags that name it, with another channel if one is given.
    pub(super) fn flags(&self, channel: Option<&str>) -> Vec<String> {
        let channel =
            channel.or(self.channel.as_deref()).map(|name| ["--channel".into(), name.into()]);
        let source = self.catalog.as_ref().map(|key| ["--source".into(), key.to_string()]);
        source.into_iter().chain(channel).flatten().collect()
    }

    fn applied_to(&self, subscription: &Subscription) -> Subscription {
        let mut moved = subscription.clone();
        let Key { namespace, name } = self.catalog.clone().unwrap_or(subscription.catalog());
        (moved.spec.source_namespace, moved.spec.source) = (namespace, name);
        moved.spec.channel = self.channel.clone().unwrap_or(moved.spec.channel);
        moved
    }

    fn patch(&self, subscription: &Subscription) -> Action {
        let mut spec = json!({});
        if let Some(channel) = &self.channel {
            spec["channel"] = channel.as_str().into();
        }
        if let Some(Key { namespace, name }) = &self.catalog {
            (spec["source"], spec["sourceNamespace"]) = (json!(name), json!(namespace));
        }
        Action::patch_spec(&subscription.reference(), spec)
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let channel = self.channel.iter().map(|name| format!("channel {name}"));
        let catalog = self.catalog.iter().map(|key| format!("catalog {key}"));
        f.write_str(&Vec::from_iter(channel.chain(catalog)).join(" of "))
    }
}

pub fn switch(planner: &mut Planner, operator: &ObjectRef, to: &Destination) -> Planned {
    if operator.kind == Kind::ClusterExtension {
        return extension::switch(planner, operator, to);
    }
    let subscription = planner.subscription(operator)?;
    let moved = to.applied_to(subscription);
    if moved.spec == subscription.spec {
        planner.outcome(operator, format!("follows {to}"));
        return Ok(());
    }
    let package = planner.content_of(&moved.catalog())?.packages.get(&moved.spec.package);
    if let Some((package, name)) = package.zip(to.channel.as_ref())
        && !package.channels.contains_key(name)
    {
        let (package, channels) = (&package.name, list(package.channels.keys()));
        return Err(PlanError::Invalid(format!(
            "{package} has no channel {name:?} (it has: {channels})"
        )));
    }
    switch_each(planner, &[subscription], to)
}

/// Every operator in `scope` that follows the catalog `from`.
pub fn switch_all(
    planner: &mut Planner,
    scope: Option<&str>,
    from: &Key,
    to: &Destination,
) -> Planned {
    if from.namespace.is_empty() {
        return extension::switch_all(planner, scope, from, to);
    }
    let Some(mut all) = planner.reader.list::<Subscription>(scope.unwrap_or_default()) else {
        return Err(PlanError::Unreadable("the Subscriptions could not all be listed".into()));
    };
    all.retain(|one| one.catalog() == *from && to.applied_to(one).spec != one.spec);
    switch_each(planner, &all, to)?;
    if all.is_empty() && to.catalog.as_ref() != Some(from) {
        note_old_catalog(planner, from);
    }
    Ok(())
}

fn switch_each(planner: &mut Planner, all: &[&Subscription], to: &Destination) -> Planned {
    let ways: Vec<_> = all.iter().map(|one| way_forward(planner, one, to)).collect();
    if ways.iter().any(Result::is_err) {
        return Err(refusal(planner, all, ways, to));
    }
    for namespace in BTreeSet::from_iter(all.iter().map(|one| one.namespace())) {
        let own = Vec::from_iter(all.iter().filter(|one| one.namespace() == namespace));
        let mut actions = Vec::from_iter(own.iter().map(|one| to.patch(one)));
        let has_plan =
            planner.reader.seen::<InstallPlan>(namespace).any(InstallPlan::awaits_approval);
        if has_plan {
            actions = planner.replanning(namespace, actions);
        }
        let description = format!(
            "Point {} in {namespace} at {to}{}.",
            list(own.iter().map(|one| one.name())),
            if has_plan { ", and delete the waiting plans, which OLM then makes anew" } else { "" }
        );
        let trial = planner.try_next(&actions);
        if let Some(unknown @ Unknown::Resolution { .. }) =
            trial.simulation.unknowns.iter().find(|one| matches!(one, Unknown::Resolution { .. }))
        {
            return Err(PlanError::Unreadable(unknown.to_string()));
        }
        planner.add(&description, trial)?;
    }
    for (subscription, way) in all.iter().zip(ways.into_iter().flatten()) {
        let objects = planner.objects();
        let Some(after) = objects.subscriptions.at(&subscription.key()).found() else { continue };
        let installed =
            after.installed_csv().filter(|_| after.installed_csv() != subscription.installed_csv());
        let at_once = match (installed, waiting_plan(objects, after)) {
            (Some(csv), _) => format!("goes to {csv} at once"),
            (None, Some(_)) => format!("{} then waits for approval", after.status.current_csv),
            (None, None) => "nothing is upgraded now".into(),
        };
        planner.outcome(&subscription.reference(), format!("{way}; {at_once}"));
    }
    let old = all
        .iter()
        .map(|one| one.catalog())
        .filter(|old| to.catalog.as_ref().is_some_and(|new| new != old));
    BTreeSet::from_iter(old).iter().for_each(|old| note_old_catalog(planner, old));
    Ok(())
}

/// Where the installed version leads there, or why it would be stranded.
fn way_forward(
    planner: &Planner,
    subscription: &Subscription,
    to: &Destination,
) -> Planned<String> {
    let (reader, moved) = (planner.reader, to.applied_to(subscription));
    let (catalog, name, channel) = (moved.catalog(), &moved.spec.package, &moved.spec.channel);
    let stranded = |summary: String| PlanError::refused(Reason::NoPath, summary);
    if !reader.layout.can_see(reader.snapshot, moved.namespace(), &catalog) {
        return Err(stranded(format!("catalog {catalog} is not visible to {}", moved.namespace())));
    }
    let package = planner.content_of(&catalog)?.packages.get(name);
    let package =
        package.ok_or_else(|| stranded(format!("catalog {catalog} has no package {name}")))?;
    let csv = moved.installed_csv().map(|csv| reader.get::<Csv>(moved.namespace(), csv));
    if csv.as_ref().is_some_and(|csv| csv.is_unknown()) {
        return Err(PlanError::Unreadable(format!(
            "the CSV of {} was not read",
            moved.reference()
        )));
    }
    let Some(installed) = csv.and_then(|csv| csv.found()).map(BundleVersion::installed) else {
        return match package.channels_for(channel).is_empty() {
            true => Err(stranded(format!("{name} has no channel {channel} there"))),
            false => Ok("has installed nothing yet".into()),
        };
    };
    let (paths, csv) = (UpgradePath::all(package, &moved, &installed), &installed.csv);
    let why = match UpgradePath::taken(&paths, &moved) {
        Some(path) if path.arrives && path.hops.is_empty() => {
            return Ok(format!("{csv} is the head there"));
        }
        Some(path) if path.arrives => {
            return Ok(format!("{csv} has a way to the head, {}", path.head.csv));
        }
        Some(path) => {
            format!("{csv} has no way to {}, the head of {} there", path.head.csv, path.channel)
        }
        None => format!("{name} has no usable channel {channel} there"),
    };
    let other = paths.iter().find(|path| path.arrives).and_then(|path| {
        let flags = to.flags(Some(&path.channel));
        let is_change = to.catalog.is_some() || path.channel != subscription.spec.channel;
        is_change.then(|| {
            retry(planner, format!("Switch {name} to channel {}", path.channel), &moved, &flags)
        })
    });
    // A version that the old channel still leads to may have a way forward in the new one.
    let upgrade = || {
        let old = reader.content(&subscription.catalog())?.packages.get(name)?;
        let ahead = UpgradePath::all(old, subscription, &installed);
        let first = UpgradePath::taken(&ahead, subscription)?.hops.iter().find(|hop| {
            UpgradePath::taken(&UpgradePath::all(package, &moved, hop), &moved)
                .is_some_and(|path| path.arrives)
        })?;
        let description = format!("Upgrade to {} first, which has a way forward there", first.csv);
        Some(planner.other_goal(
            description,
            ("upgrade", &moved.reference()),
            &["--to", &first.version],
        ))
    };
    Err(stranded(why).or_else(upgrade()).or_else(other))
}

fn retry(
    planner: &Planner,
    description: String,
    subscription: &Subscription,
    flags: &[String],
) -> Alternative {
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    planner.other_goal(description, ("switch", &subscription.reference()), &flags)
}

/// Says of each operator how it would fare.
fn refusal(
    planner: &mut Planner,
    all: &[&Subscription],
    ways: Vec<Planned<String>>,
    to: &Destination,
) -> PlanError {
    let (mut stranded, mut nearest, mut movable) = (Vec::new(), Vec::new(), Vec::new());
    for (subscription, way) in all.iter().zip(ways) {
        let text = match way {
            Ok(text) => {
                let description = format!("Switch only {}", subscription.name());
                movable.push(retry(planner, description, subscription, &to.flags(None)));
                text
            }
            Err(PlanError::Refused(refusal)) => {
                stranded.push(subscription.key());
                nearest.extend(refusal.nearest);
                refusal.summary
            }
            Err(error) => return error,
        };
        planner.outcome(&subscription.reference(), text);
    }
    let summary = format!("{} would have no way forward in {to}", list(stranded));
    PlanError::refused(Reason::NoPath, summary).or_else(nearest).or_else(movable)
}

fn note_old_catalog(planner: &mut Planner, catalog: &Key) {
    let (reader, subscriptions) = (planner.reader, &planner.objects().subscriptions);
    let object = ObjectRef::new(Kind::CatalogSource, &catalog.namespace, &catalog.name);
    let users = Vec::from_iter(
        subscriptions.seen().filter(|one| one.catalog() == *catalog).map(Object::key),
    );
    let is_global = catalog.namespace == reader.layout.global_namespace;
    let note = if reader.snapshot.objects.catalogs.at(catalog).is_absent() {
        return;
    } else if !users.is_empty() {
        format!("Catalog {catalog} has to stay for {}.", list(users))
    } else if !subscriptions.coverage.is_complete(if is_global { "" } else { &catalog.namespace }) {
        format!("Catalog {catalog} may have other users: not all Subscriptions could be listed.")
    } else if reader.snapshot.restorer_of(&object).is_some() {
        format!(
            "No Subscription needs catalog {catalog} afterwards. It is a default catalog, so disable it in OperatorHub/cluster."
        )
    } else {
        format!("No Subscription needs catalog {catalog} afterwards, and it may be deleted.")
    };
    planner.note(note);
}
