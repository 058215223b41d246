//! The procedures for a ClusterExtension. OLM v1 has no approval: an exact version holds it.

use serde_json::{Value, json};

use super::operands::{self, Api, Deletions};
use super::planner::{Planned, Planner};
use super::versions::{bundle_named, channel_of, names};
use super::{Destination, PlanError, Reason};
use crate::model::text::list;
use crate::model::{Action, ClusterCatalog, ClusterExtension, Crd, Key, Object, ObjectRef, Target};
use crate::resolver::extension::{ExtensionError, ExtensionProblem, channels};
use crate::resolver::upgrades::BundleVersion;
use crate::simulation::Unknown;

impl<'a> Planner<'a> {
    fn extension(&self, operator: &ObjectRef) -> Planned<&'a ClusterExtension> {
        let found = self.reader.snapshot.objects.extensions.at(&operator.key()).found();
        found.ok_or_else(|| PlanError::Unreadable(format!("{operator} was not read")))
    }

    /// A step after which the extension has settled, at `bundle` if one is named.
    pub(super) fn extension_step(
        &mut self,
        description: &str,
        mut actions: Vec<Action>,
        operator: &ObjectRef,
        bundle: Option<&str>,
    ) -> Planned {
        actions.extend(
            bundle.map(|name| Action::wait_for(operator, ".status.install.bundle.name", name)),
        );
        let trial = self.try_next(&actions);
        let mut unknowns = trial.simulation.unknowns.iter();
        if let Some(unknown) =
            unknowns.find(|one| matches!(one, Unknown::ExtensionResolution { .. }))
        {
            return Err(PlanError::Unreadable(unknown.to_string()));
        }
        let after = trial.simulation.snapshot.objects.extensions.at(&operator.key()).found();
        match after.and_then(ClusterExtension::failure) {
            Some(failure) => {
                let summary = format!("{operator} would fail: {}", failure.message);
                Err(PlanError::refused(Reason::Obstacle, summary))
            }
            None => self.add(description, trial),
        }
    }
}

fn set_filter(operator: &ObjectRef, filter: Value) -> Action {
    Action::patch_spec(operator, json!({ "source": { "catalog": filter } }))
}

fn stop(error: &ExtensionError, problem: &ExtensionProblem) -> PlanError {
    match error {
        ExtensionError::Unknown(why) => PlanError::Unreadable(why.clone()),
        _ => PlanError::refused(
            Reason::Obstacle,
            format!("OLM would fail: {}", error.reason(problem)),
        ),
    }
}

pub fn upgrade(planner: &mut Planner, operator: &ObjectRef, to: Option<&str>) -> Planned {
    let (reader, extension) = (planner.reader, planner.extension(operator)?);
    let Some(installed) = extension.installed().map(BundleVersion::from) else {
        let refusal =
            PlanError::refused(Reason::Obstacle, format!("{operator} has installed nothing"));
        return Err(refusal.or_else([planner.diagnosis_of(operator)]));
    };
    let problem = ExtensionProblem::of(reader, extension);
    let unpinned = problem.with(|unpinned| unpinned.filter.version.clear());
    let (ahead, error) = unpinned.hops(reader);
    let word = match (to, ahead.last(), &error) {
        (Some(word), ..) => word,
        (None, Some(last), _) => &last.bundle.name,
        (None, None, None) => &installed.csv,
        (None, None, Some(error)) => return Err(stop(error, &unpinned)),
    };
    if names(word, &installed) {
        planner.outcome(operator, format!("runs {}", installed.csv));
        return Ok(());
    }
    let offers = problem.packages(reader).map_err(|error| stop(&error, &problem))?;
    let found = offers
        .iter()
        .map(|offer| bundle_named(offer.package, word).map(|bundle| (offer.package, bundle)));
    let absent = || Err(PlanError::Invalid(format!("no catalog of {operator} has its package")));
    let (package, bundle) = found.min_by_key(Result::is_err).unwrap_or_else(absent)?;
    let target = BundleVersion::from(bundle);

    let mut goal = problem.with(|goal| goal.filter.version.clone_from(&target.version));
    let mut first = json!({});
    let mut followed = goal.filter.channels.iter().filter_map(|name| package.channels.get(name));
    if !goal.filter.channels.is_empty() && !followed.any(|one| one.entry(&target.csv).is_some()) {
        let channel = channel_of(package, &target.csv, "")?;
        planner.note(format!(
            "{} is not in its channels, so it follows {channel} as well.",
            target.csv
        ));
        goal.filter.channels.push(channel.into());
        first["channels"] = json!(goal.filter.channels);
    }
    let overrides_edges = target.is_before(&installed) && goal.filter.follows_edges();
    if overrides_edges {
        planner.note(format!(
            "No edge leads back, so the check is off for one step. {} may not understand what {} has written.",
            target.csv, installed.csv
        ));
        goal.filter.upgrade_constraint_policy = "SelfCertified".into();
        first["upgradeConstraintPolicy"] = "SelfCertified".into();
    }
    let Some(pins) = goal.detour(reader) else {
        let refusal = match goal.predict(reader) {
            Err(ExtensionError::NoBundle(..)) | Ok(_) => {
                let summary = format!(
                    "No channel that it follows leads from {} to {}",
                    installed.csv, target.csv
                );
                PlanError::refused(Reason::NoPath, summary)
            }
            Err(error) => stop(&error, &goal),
        };
        return Err(refusal.or_else(ahead.last().map(|last| {
            let description = format!("Go to {}", last.bundle.name);
            planner.other_goal(description, ("upgrade", operator), &["--to", &last.bundle.version])
        })));
    };
    let hops = Vec::from_iter(
        pins.iter().map(|pin| BundleVersion::from(pin.bundle)).chain([target.clone()]),
    );
    for BundleVersion { csv, version, .. } in &hops {
        let mut filter = std::mem::replace(&mut first, json!({}));
        filter["version"] = version.as_str().into();
        let actions = vec![set_filter(operator, filter)];
        planner.extension_step(&format!("Pin version {version}."), actions, operator, Some(csv))?;
    }
    if overrides_edges {
        let actions =
            vec![set_filter(operator, json!({ "upgradeConstraintPolicy": "CatalogProvided" }))];
        planner.extension_step("Have OLM check upgrade edges again.", actions, operator, None)?;
    }
    let route =
        Vec::from_iter([&installed].into_iter().chain(&hops).map(|hop| hop.version.as_str()));
    planner.outcome(operator, format!("goes from {}", route.join(" to ")));
    planner.note(format!("It stays at {} until its version is changed again.", target.version));
    Ok(())
}

pub fn switch(planner: &mut Planner, operator: &ObjectRef, to: &Destination) -> Planned {
    let (reader, extension) = (planner.reader, planner.extension(operator)?);
    let mut moved = extension.clone();
    let (filter, mut patch) = (&mut moved.spec.source.catalog, json!({}));
    if let Some(channel) = &to.channel {
        filter.channels = vec![channel.clone()];
        patch["channels"] = json!([channel]);
    }
    if let Some(catalog) = &to.catalog {
        if !catalog.namespace.is_empty() {
            return Err(PlanError::Invalid(format!(
                "{operator} reads ClusterCatalogs, and {catalog} is none"
            )));
        }
        // A merge patch keeps the labels that it does not name.
        let old = std::mem::take(&mut filter.selector).match_labels.into_keys();
        let mut labels: Value = old.map(|key| (key, Value::Null)).collect();
        labels[ClusterCatalog::NAME_LABEL] = catalog.name.as_str().into();
        filter
            .selector
            .match_labels
            .insert(ClusterCatalog::NAME_LABEL.into(), catalog.name.clone());
        patch["selector"] = json!({ "matchLabels": labels, "matchExpressions": null });
    }
    if moved.spec == extension.spec {
        planner.outcome(operator, format!("follows {to}"));
        return Ok(());
    }
    let problem = ExtensionProblem::of(reader, &moved);
    let offers = problem.packages(reader).map_err(|error| stop(&error, &problem))?;
    if let Some(name) = &to.channel
        && !offers.is_empty()
        && !offers.iter().any(|offer| offer.package.channels.contains_key(name))
    {
        let (package, all) = (&problem.filter.package, list(channels(&offers)));
        return Err(PlanError::Invalid(format!(
            "{package} has no channel {name:?} (it has: {all})"
        )));
    }
    let (hops, error) = problem.hops(reader);
    if let Some(error) = error {
        let summary =
            format!("{operator} would have no way forward in {to}: {}", error.reason(&problem));
        return Err(PlanError::refused(Reason::NoPath, summary));
    }
    let last = hops.last().map(|hop| hop.bundle.name.as_str());
    let description = format!("Point {} at {to}.", operator.name);
    planner.extension_step(&description, vec![set_filter(operator, patch)], operator, last)?;
    let at_once =
        last.map_or("nothing is upgraded now".into(), |name| format!("goes to {name} at once"));
    planner.outcome(operator, format!("has a way forward there; {at_once}"));
    Ok(())
}

/// The extensions that read the catalog `from` and may find their package in it.
pub fn switch_all(
    planner: &mut Planner,
    scope: Option<&str>,
    from: &Key,
    to: &Destination,
) -> Planned {
    let (reader, objects) = (planner.reader, &planner.reader.snapshot.objects);
    let Some(catalog) = objects.cluster_catalogs.at(from).found() else { return Ok(()) };
    let uses = |extension: &&ClusterExtension| {
        let names = reader.package_names(from);
        extension.reads(catalog)
            && names.is_none_or(|names| names.contains(&&*extension.filter().package))
    };
    for extension in objects.extensions_in(scope).filter(uses) {
        switch(planner, &extension.reference(), to)?;
    }
    let users = Vec::from_iter(planner.objects().extensions.seen().filter(uses).map(Object::key));
    planner.note(match users.is_empty() {
        true => format!("No extension needs catalog {from} afterwards, and it may go."),
        false => format!("Catalog {from} has to stay for {}.", list(users)),
    });
    Ok(())
}

/// OLM v1 deletes an extension's CRDs with it, so both flags have to say so.
pub fn uninstall(planner: &mut Planner, operator: &ObjectRef, deletions: Deletions) -> Planned {
    let (reader, extension) = (planner.reader, planner.extension(operator)?);
    let Some(mut crds) = reader.list::<Crd>("") else {
        let why = "deleting an extension deletes its CRDs, and those could not be listed";
        return Err(PlanError::Unreadable(why.into()));
    };
    crds.retain(|crd| crd.label(ClusterExtension::OWNER_LABEL) == Some(extension.name()));
    let apis = Vec::from_iter(crds.iter().filter_map(|crd| Api::named(reader, crd.name())));
    if !apis.is_empty() && !deletions.crds {
        let each = apis.iter().map(|api| format!("{} ({})", api.crd, api.contents()));
        let summary = format!("OLM v1 deletes an extension's CRDs with it: {}", list(each));
        let flags = ["--delete-operands", "--delete-crds"];
        let both = planner.other_goal("Delete those too", ("uninstall", operator), &flags);
        return Err(PlanError::refused(Reason::NeedsFlag, summary).or_else([both]));
    }
    operands::check(planner, operator, (&apis, &[]), deletions, extension.installed().is_some())?;
    operands::delete_operands(planner, &apis, Vec::new())?;
    let saves = apis.iter().map(|api| Action::Save(Target::Object(api.reference())));
    let actions = Vec::from_iter(saves.chain(Action::save_and_delete(operator)));
    planner.step(&format!("Save and delete {operator}, with all that it installed."), &actions)?;
    planner.outcome(operator, "is removed");
    planner
        .stays
        .push(format!("Namespace {}, and the account that installed it", extension.spec.namespace));
    Ok(())
}
