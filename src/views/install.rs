//! The objects that install a package.

use std::collections::BTreeSet;

use super::catalog_set::no_channel;
use super::{CatalogSet, ViewError};
use crate::catalog::{Bundle, InstallMode, Outline};
use crate::model::{Gates, Key, Namespace, Object, OperatorGroup, Subscription, Targets, text};
use crate::resolver::extension::support::BundleFeatures;

#[derive(Debug, Clone, Copy)]
pub struct InstallRequest<'a> {
    pub package: &'a str,
    /// The default channel if `None`.
    pub channel: Option<&'a str>,
    /// The namespaces to watch. If empty, the install modes decide.
    pub targets: &'a [String],
}

#[derive(Debug)]
pub struct Installation {
    pub package: String,
    pub channel: String,
    pub head: String,
    pub catalog: Key,
    pub namespace: String,
    /// Applying a bare Namespace over an existing one could strip its labels.
    pub creates_namespace: bool,
    /// `None` when the namespace has its OperatorGroup: a second would stop OLM there.
    pub new_group: Option<Targets>,
    /// A ClusterExtension takes the place of the Subscription.
    pub is_extension: bool,
    /// What the user should know before applying.
    pub remarks: Vec<String>,
}

pub fn plan(catalogs: &CatalogSet, request: InstallRequest) -> Result<Installation, ViewError> {
    let offers = catalogs.outlines_of(request.package);
    let has_channel =
        |outline: &Outline| request.channel.is_none_or(|c| outline.channels.contains_key(c));
    let chosen = offers.iter().find(|(_, outline)| has_channel(outline)).or(offers.first());
    let (catalog, package) = chosen.ok_or_else(|| catalogs.miss(request.package))?;
    let catalog = *catalog;
    let own_choice =
        if catalogs.is_global(catalog) { request.package } else { catalog.namespace() };
    let namespace = catalogs.namespace.unwrap_or(own_choice);
    let groups: Vec<_> = catalogs.reader.seen::<OperatorGroup>(namespace).collect();
    let exists = !groups.is_empty()
        || namespace == catalog.namespace()
        || catalogs.reader.get::<Namespace>("", namespace).found().is_some();

    let channel_name = request.channel.unwrap_or(&package.default_channel);
    let channel = package.channels.get(channel_name);
    let channel =
        channel.ok_or_else(|| no_channel(request.package, channel_name, &package.channels))?;
    let head = catalogs.head(catalog, package, channel_name).ok_or_else(|| {
        let title = format!("channel {channel_name} of {}", request.package);
        match channel.head {
            Some(_) => catalogs.unreadable(format!("the head of {title} cannot be read")),
            None => ViewError::Absent(format!("{title} has no single head")),
        }
    })?;

    let notices = [&package.deprecation, &channel.deprecation, &head.deprecation];
    let notices = notices.into_iter().flatten().map(|notice| format!("Deprecated: {notice}"));
    let mut plan = Installation {
        package: package.name.clone(),
        channel: channel_name.to_owned(),
        head: head.name.clone(),
        catalog: catalog.key(),
        namespace: namespace.to_owned(),
        creates_namespace: !exists,
        new_group: None,
        is_extension: catalog.is_v1(),
        remarks: notices.collect(),
    };
    if catalog.is_v1() {
        return as_extension(catalogs, request, head, plan);
    }
    let remarks = &mut plan.remarks;
    let subscriptions = catalogs.reader.seen::<Subscription>(namespace);
    if let Some(twin) = subscriptions.into_iter().find(|s| s.spec.package == request.package) {
        let twin = twin.key();
        return Err(ViewError::Absent(format!(
            "Subscription {twin} already installs {}",
            request.package
        )));
    }
    if let Some(other) = catalogs.subscriptions_to(request.package).first() {
        let other = other.key();
        remarks.push(format!("Subscription {other} installs it too; the two must not overlap."));
    }
    if offers.len() > 1 {
        remarks.push(format!("{} catalogs have this package; --source picks one.", offers.len()));
    }

    if head.install_modes.is_none() {
        remarks.push("The catalog does not say which install modes it supports.".to_owned());
    }

    let targets = targets(request, namespace, &groups, head.install_modes.as_ref())?;
    if let Some(group) = groups.first() {
        remarks.push(format!("It joins OperatorGroup {}, which watches {targets}.", group.key()));
    }
    Ok(Installation { new_group: groups.is_empty().then_some(targets), ..plan })
}

fn as_extension(
    catalogs: &CatalogSet,
    request: InstallRequest,
    head: &Bundle,
    mut plan: Installation,
) -> Result<Installation, ViewError> {
    let objects = &catalogs.reader.snapshot.objects;
    let extensions =
        objects.extensions.seen().filter(|other| other.filter().package == request.package);
    let subscriptions =
        objects.subscriptions.seen().filter(|other| other.spec.package == request.package);
    if let Some(twin) =
        extensions.map(Object::reference).chain(subscriptions.map(Object::reference)).next()
    {
        return Err(ViewError::Absent(format!("{twin} already installs {}", request.package)));
    }
    if let Some(obstacle) = BundleFeatures::of(head).unsupported(Gates::detect(objects)).first() {
        return Err(ViewError::Absent(format!(
            "OLM v1 cannot install {}: {}",
            head.name, obstacle.why
        )));
    }
    if !request.targets.is_empty() {
        return Err(ViewError::Absent(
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
) -> Result<Targets, ViewError> {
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
                return Err(ViewError::Absent(advice));
            }
            (vec![watched], advice)
        }
        _ => {
            let message = format!("namespace {namespace} has several OperatorGroups");
            return Err(ViewError::Absent(format!("{message}, so OLM installs nothing there")));
        }
    };
    let fits =
        |targets: &Targets| supported.is_none_or(|s| targets.modes_needed(namespace).is_subset(s));
    choices.into_iter().find(fits).ok_or_else(|| {
        let modes = text::list(supported.into_iter().flatten());
        ViewError::Absent(format!("the install modes of {} are {modes}: {advice}", request.package))
    })
}
