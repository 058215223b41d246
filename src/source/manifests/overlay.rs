//! What a snapshot would hold just after manifests were applied.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::model::{
    AnyObject, CatalogSource, ClusterCatalog, Key, Kind, Manifest, Meta, Object, OperatorGroup,
    Skipped, Snapshot, Subscription, Targets,
};

/// An object that exists keeps its identity and its status, and takes the manifest's `spec`.
pub fn lay_over(snapshot: &mut Snapshot, manifests: &[Manifest]) {
    for manifest in manifests {
        note_if_new(snapshot, manifest);
    }
    for manifest in manifests {
        let Some(mut object) = manifest.object.clone() else { continue };
        let objects = &snapshot.objects;
        let key = manifest.reference.key();
        let metadata = merged(objects.meta(&manifest.reference), object.meta(), snapshot.now);
        match &mut object {
            AnyObject::Subscription(new) => {
                new.metadata = metadata;
                if let Some(old) = objects.subscriptions.at(&key).found() {
                    new.status = old.status.clone();
                }
            }
            AnyObject::OperatorGroup(new) => {
                new.metadata = metadata;
                let old = objects.groups.at(&key).found();
                if let Some(old) = old.filter(|old| old.spec == new.spec) {
                    new.status = old.status.clone();
                }
            }
            AnyObject::CatalogSource(new) => {
                new.metadata = metadata;
                match objects.catalogs.at(&key).found().filter(|old| serves_the_same(old, new)) {
                    Some(old) => new.status = old.status.clone(),
                    None => forget_content(snapshot, key),
                }
            }
            AnyObject::ClusterCatalog(new) => {
                new.metadata = metadata;
                new.metadata.labels.insert(ClusterCatalog::NAME_LABEL.into(), key.name.clone());
                let old = objects.cluster_catalogs.at(&key).found();
                match old.filter(|old| old.image() == new.image() && !old.is_disabled()) {
                    Some(old) => new.status = old.status.clone(),
                    None => forget_content(snapshot, key),
                }
            }
            AnyObject::ClusterExtension(new) => {
                new.metadata = metadata;
                if let Some(old) = objects.extensions.at(&key).found() {
                    new.status.install = old.status.install.clone();
                    if old.spec == new.spec {
                        new.status = old.status.clone();
                    }
                }
            }
            AnyObject::Namespace(new) => {
                new.metadata = metadata;
                new.metadata.labels.insert("kubernetes.io/metadata.name".into(), key.name.clone());
                if let Some(old) = objects.namespaces.at(&key).found() {
                    new.status = old.status.clone();
                }
            }
            _ => {}
        }
        snapshot.objects.insert(object);
    }
    if manifests.iter().any(|manifest| manifest.reference.kind == Kind::ClusterCatalog) {
        // Any extension may now resolve otherwise.
        for mut extension in Vec::from_iter(snapshot.objects.extensions.seen().cloned()) {
            extension.status.conditions = Default::default();
            snapshot.objects.extensions.insert(extension);
        }
    }
    let touched: BTreeSet<&str> = manifests.iter().map(|m| &*m.reference.namespace).collect();
    for namespace in touched {
        forget_failures(snapshot, namespace);
        select_targets(snapshot, namespace);
    }
}

/// A namespace that does not exist yet is empty, whether or not its lists could be read. One that
/// the manifests declare and a dump knows nothing of is taken to be such a one.
fn note_if_new(snapshot: &mut Snapshot, manifest: &Manifest) {
    let (objects, name) = (&snapshot.objects, manifest.home());
    let found = objects.namespaces.get("", name);
    let is_unheard_of = found.is_unknown()
        && manifest.reference.kind == Kind::Namespace
        && !snapshot.is_live()
        && !objects.subscriptions.coverage.is_complete(name)
        && objects.subscriptions.seen_in(name).next().is_none()
        && objects.csvs.seen_in(name).next().is_none();
    if !name.is_empty() && (found.is_absent() || is_unheard_of) {
        for kind in Kind::OLM {
            snapshot.objects.coverage_mut(kind).mark_listed(name);
        }
    }
    if is_unheard_of {
        let why = "it is not in the dump, and was taken to be new";
        snapshot.skipped.push(Skipped::new(format!("what namespace {name} holds now"), why));
    }
}

fn merged(old: Option<&Meta>, new: &Meta, now: Timestamp) -> Meta {
    let mut merged = old.cloned().unwrap_or_else(|| Meta {
        name: new.name.clone(),
        namespace: new.namespace.clone(),
        creation_timestamp: Some(now),
        ..Meta::default()
    });
    merged.labels.extend(new.labels.clone());
    merged.annotations.extend(new.annotations.clone());
    merged
}

fn serves_the_same(old: &CatalogSource, new: &CatalogSource) -> bool {
    let (old, new) = (&old.spec, &new.spec);
    (&old.source_type, &old.image, &old.address, &old.config_map)
        == (&new.source_type, &new.image, &new.address, &new.config_map)
}

fn forget_content(snapshot: &mut Snapshot, catalog: Key) {
    let why = format!("it is not served yet; --catalog {catalog}=DIR supplies it");
    let registry = snapshot.registries.entry(catalog).or_default();
    *registry = Default::default();
    registry.names = Some(Err(why.clone().into()));
    registry.content = Some(Err(why.into()));
}

/// What OLM last said of the namespace is about the objects as they were.
fn forget_failures(snapshot: &mut Snapshot, namespace: &str) {
    let seen: Vec<Subscription> =
        snapshot.objects.subscriptions.seen_in(namespace).cloned().collect();
    for mut subscription in seen {
        subscription.status.conditions = Default::default();
        snapshot.objects.subscriptions.insert(subscription);
    }
}

/// Fills in the status that OLM gives a new OperatorGroup, as far as it can be told.
fn select_targets(snapshot: &mut Snapshot, namespace: &str) {
    let objects = &mut snapshot.objects;
    let new = objects.groups.seen_in(namespace).filter(|g| g.status == Default::default());
    for mut group in new.cloned().collect::<Vec<OperatorGroup>>() {
        let selected =
            objects.namespaces.seen().filter(|n| group.spec.selector.matches(&n.metadata.labels));
        group.status.namespaces = match group.targets() {
            Targets::All => vec![String::new()],
            Targets::Some(names) if !names.is_empty() => names.into_iter().collect(),
            Targets::Some(_) => selected.map(|namespace| namespace.name().to_owned()).collect(),
        };
        objects.groups.insert(group);
    }
}
