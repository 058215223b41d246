//! Chooses what to install for a package, and where.

use std::collections::BTreeSet;

use super::catalog_set::no_channel;
use super::{AnyCatalog, CatalogSet, ViewError};
use crate::catalog::{Bundle, InstallMode, Outline};
use crate::model::{
    BundleKey, Gates, Namespace, Object, OperatorGroup, Subscription, Targets, text,
};
use crate::repair::procedure::{Installation, PlanError, Reason, bundle_named, channel_of};
use crate::resolver::extension::support::BundleFeatures;

#[derive(Debug, Clone, Copy)]
pub struct InstallRequest<'a> {
    pub package: &'a str,
    /// The default channel if `None`.
    pub channel: Option<&'a str>,
    /// The namespaces to watch. If empty, the install modes decide.
    pub targets: &'a [String],
}

/// For `packages -o manifests`, which follows the channel and rehearses nothing.
pub fn plan(catalogs: &CatalogSet, request: InstallRequest) -> Result<Installation, ViewError> {
    choose(catalogs, request, None).map_err(|error| match error {
        PlanError::Unreadable(why) => ViewError::Unreadable(why),
        other => ViewError::Absent(other.to_string()),
    })
}

/// The catalog, channel and bundle, and the namespace and group that the install modes allow.
pub fn choose(
    catalogs: &CatalogSet,
    request: InstallRequest,
    version: Option<&str>,
) -> Result<Installation, PlanError> {
    let offers = catalogs.outlines_of(request.package);
    let picks = offers.iter().map(|(catalog, outline)| {
        pick(catalogs, *catalog, outline, request.channel, version)
            .map(|pick| (catalog, outline, pick))
    });
    let (catalog, package, (channel_name, bundle)) =
        picks.min_by_key(Result::is_err).ok_or_else(|| catalogs.miss(request.package))??;
    let catalog = *catalog;
    let own_choice =
        if catalogs.is_global(catalog) { request.package } else { catalog.namespace() };
    let namespace = catalogs.namespace.unwrap_or(own_choice);
    let groups: Vec<_> = catalogs.reader.seen::<OperatorGroup>(namespace).collect();
    let exists = !groups.is_empty()
        || namespace == catalog.namespace()
        || catalogs.reader.seen::<Subscription>(namespace).next().is_some()
        || catalogs.reader.get::<Namespace>("", namespace).found().is_some();

    let of_channel = package.channels.get(&channel_name).map_or(&None, |one| &one.deprecation);
    let notices = [&package.deprecation, of_channel, &bundle.deprecation];
    let notices = notices.into_iter().flatten().map(|notice| format!("Deprecated: {notice}"));
    let mut plan = Installation {
        package: package.name.clone(),
        channel: channel_name,
        bundle: bundle.into(),
        is_pinned: version.is_some(),
        catalog: catalog.key(),
        namespace: namespace.to_owned(),
        creates_namespace: !exists,
        new_group: None,
        is_extension: catalog.is_v1(),
        remarks: notices.collect(),
    };
    if catalog.is_v1() {
        return as_extension(catalogs, request, bundle, plan);
    }
    let remarks = &mut plan.remarks;
    let subscriptions = catalogs.reader.seen::<Subscription>(namespace);
    if let Some(twin) = subscriptions.into_iter().find(|s| s.spec.package == request.package) {
        let twin = twin.key();
        return Err(refused(format!("Subscription {twin} already installs {}", request.package)));
    }
    if let Some(other) = catalogs.subscriptions_to(request.package).first() {
        let other = other.key();
        remarks.push(format!("Subscription {other} installs it too; the two must not overlap."));
    }
    if offers.len() > 1 {
        remarks.push(format!("{} catalogs have this package; --source picks one.", offers.len()));
    }

    if bundle.install_modes.is_none() {
        remarks.push("The catalog does not say which install modes it supports.".to_owned());
    }

    let targets = targets(request, namespace, &groups, bundle.install_modes.as_ref())?;
    if let Some(group) = groups.first() {
        remarks.push(format!("It joins OperatorGroup {}, which watches {targets}.", group.key()));
    }
    Ok(Installation { new_group: groups.is_empty().then_some(targets), ..plan })
}

/// The channel and the bundle that a catalog has for the request.
fn pick<'a>(
    catalogs: &CatalogSet<'a>,
    catalog: AnyCatalog,
    outline: &Outline,
    channel: Option<&str>,
    version: Option<&str>,
) -> Result<(String, &'a Bundle), PlanError> {
    let (name, preferred) = (&outline.name, channel.unwrap_or(&outline.default_channel));
    let summary = outline.channels.get(preferred);
    let summary = summary.ok_or_else(|| no_channel(name, preferred, &outline.channels))?;
    let Some(word) = version else {
        let title = format!("channel {preferred} of {name}");
        return match (catalogs.head(catalog, outline, preferred), &summary.head) {
            (Some(head), _) => Ok((preferred.into(), head)),
            (None, Some(_)) => {
                Err(catalogs.unreadable(format!("the head of {title} cannot be read")).into())
            }
            (None, None) => Err(refused(format!("{title} has no single head"))),
        };
    };
    let (reader, key) = (catalogs.reader, catalog.key());
    let package = reader.content(&key).and_then(|content| content.packages.get(name));
    let package = package
        .ok_or_else(|| catalogs.unreadable(format!("the bundles of {name} cannot be read")))?;
    let listed = bundle_named(package, word)?;
    let holder = channel_of(package, &listed.name, preferred)?;
    if channel.is_some_and(|named| named != holder) {
        let why = format!("channel {preferred} has no {}; channel {holder} has", listed.name);
        return Err(PlanError::Invalid(why));
    }
    // A registry sends the install modes only when it is asked for this one bundle.
    let wanted = BundleKey {
        package: name.clone(),
        channel: holder.into(),
        name: Some(listed.name.clone()),
    };
    Ok((holder.into(), reader.bundle(&key, &wanted).found().unwrap_or(listed)))
}

fn refused(summary: String) -> PlanError {
    PlanError::refused(Reason::Obstacle, summary)
}

fn as_extension(
    catalogs: &CatalogSet,
    request: InstallRequest,
    bundle: &Bundle,
    mut plan: Installation,
) -> Result<Installation, PlanError> {
    let objects = &catalogs.reader.snapshot.objects;
    let extensions =
        objects.extensions.seen().filter(|other| other.filter().package == request.package);
    let subscriptions =
        objects.subscriptions.seen().filter(|other| other.spec.package == request.package);
    if let Some(twin) =
        extensions.map(Object::reference).chain(subscriptions.map(Object::reference)).next()
    {
        return Err(refused(format!("{twin} already installs {}", request.package)));
    }
    if let Some(obstacle) = BundleFeatures::of(bundle).unsupported(Gates::detect(objects)).first() {
        return Err(refused(format!("OLM v1 cannot install {}: {}", bundle.name, obstacle.why)));
    }
    if !request.targets.is_empty() {
        return Err(refused(
            "--target-namespace is for a Subscription; an extension watches all".into(),
        ));
    }
    plan.remarks.push(format!(
        "Up to operator-controller 1.10 the ServiceAccount {}-installer must exist, with the right to manage the bundle's objects and all that the operator may do.",
        plan.package
    ));
    Ok(plan)
}

fn targets(
    request: InstallRequest,
    namespace: &str,
    groups: &[&OperatorGroup],
    supported: Option<&BTreeSet<InstallMode>>,
) -> Result<Targets, PlanError> {
    let wished = Targets::from_names(request.targets.iter().map(String::as_str));
    let (choices, advice) = match groups {
        [] if request.targets.is_empty() => (
            vec![Targets::All, Targets::from_names([namespace])],
            "name the namespaces to watch with --target-namespace".to_owned(),
        ),
        [] => (vec![wished], "name other namespaces with --target-namespace".to_owned()),
        [group] => {
            let (key, watched) = (group.key(), group.targets());
            let advice = format!("OperatorGroup {key} watches {watched}, so choose another -n");
            if !request.targets.is_empty() && wished != watched {
                return Err(refused(advice));
            }
            (vec![watched], advice)
        }
        _ => {
            let message = format!("namespace {namespace} has several OperatorGroups");
            return Err(refused(format!("{message}, so OLM installs nothing there")));
        }
    };
    let fits =
        |targets: &Targets| supported.is_none_or(|s| targets.modes_needed(namespace).is_subset(s));
    choices.into_iter().find(fits).ok_or_else(|| {
        let modes = text::list(supported.into_iter().flatten());
        refused(format!("the install modes of {} are {modes}: {advice}", request.package))
    })
}
