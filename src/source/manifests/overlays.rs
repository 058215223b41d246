//! Finds the parts of a folder that are alternatives, and so are never applied together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::model::{Creation, Kind, Layout, Manifest, ObjectRef};

/// Folders whose subfolders are alternatives by convention.
const FORKS: [&str; 4] = ["overlays", "clusters", "environments", "envs"];

/// Sets each manifest's `overlay` to the innermost alternative that holds it.
pub fn assign(manifests: &mut [Manifest]) {
    let mut overlays = BTreeSet::new();
    for manifest in &*manifests {
        let is_fork = |parent: &Path| FORKS.iter().any(|name| parent.ends_with(name));
        let folders = folder(manifest).ancestors();
        overlays
            .extend(folders.filter(|one| one.parent().is_some_and(is_fork)).map(Path::to_owned));
    }
    let of_objects = redefinitions(manifests).chain(wrapped_groups(manifests));
    for rivals in of_objects.chain([platforms(manifests), assumed(manifests)]) {
        overlays.extend(branches(&rivals));
    }
    for manifest in manifests {
        let place = place(manifest);
        let innermost = place.ancestors().find(|one| overlays.contains(*one));
        manifest.overlay = innermost.map(Path::to_owned).unwrap_or_default();
    }
}

/// Places with what each says. Two that say different things are rivals.
type Rivals = BTreeSet<(PathBuf, String)>;

/// Objects that are written more than once. Several parts may well bring the same catalog or group.
fn redefinitions(manifests: &[Manifest]) -> impl Iterator<Item = Rivals> {
    let mut by_object: BTreeMap<_, Rivals> = BTreeMap::new();
    for manifest in manifests.iter().filter(|one| one.creation != Creation::IfAbsent) {
        let Some(object) = &manifest.object else { continue };
        let says = match object.kind() {
            Kind::Namespace => continue,
            Kind::Subscription | Kind::ClusterExtension => manifest.location.to_string(),
            _ => object.to_value()["spec"].to_string(),
        };
        by_object.entry(&manifest.reference).or_default().insert((place(manifest), says));
    }
    by_object.into_values()
}

/// Two policies that each give a namespace its group are placed on different clusters.
fn wrapped_groups(manifests: &[Manifest]) -> impl Iterator<Item = Rivals> {
    let mut by_namespace: BTreeMap<_, Rivals> = BTreeMap::new();
    for manifest in manifests.iter().filter(|manifest| manifest.wrapper.is_some()) {
        let ObjectRef { kind, namespace, name } = &manifest.reference;
        if *kind == Kind::OperatorGroup && manifest.creation == Creation::Applied {
            by_namespace.entry(namespace).or_default().insert((place(manifest), name.clone()));
        }
    }
    by_namespace.into_values()
}

/// One folder may be for OpenShift and another for upstream OLM.
fn platforms(manifests: &[Manifest]) -> Rivals {
    let platform = |manifest: &Manifest| {
        let global = &manifest.subscription()?.spec.source_namespace;
        let is_stock = [Layout::MARKETPLACE, "olm"].contains(&global.as_str());
        is_stock.then(|| (folder(manifest).to_owned(), global.clone()))
    };
    manifests.iter().filter_map(platform).collect()
}

/// A deployment tool gives each folder a namespace of its own.
fn assumed(manifests: &[Manifest]) -> Rivals {
    let folders = manifests.iter().filter(|manifest| manifest.is_namespace_assumed).map(folder);
    folders.map(|folder| (folder.to_owned(), folder.display().to_string())).collect()
}

/// For each pair of rivals, the two paths just below their common folder.
fn branches(rivals: &Rivals) -> BTreeSet<PathBuf> {
    let mut said_under: BTreeMap<&Path, BTreeSet<&str>> = BTreeMap::new();
    for (place, says) in rivals {
        for path in place.ancestors() {
            said_under.entry(path).or_default().insert(says);
        }
    }
    // A path is a branch if something else is said beside it.
    let is_branch = |(path, said): &(&&Path, &BTreeSet<&str>)| {
        path.parent().and_then(|parent| said_under.get(parent)).is_some_and(|all| all != *said)
    };
    said_under.iter().filter(is_branch).map(|(path, _)| path.to_path_buf()).collect()
}

fn folder(manifest: &Manifest) -> &Path {
    Path::new(&*manifest.location.file).parent().unwrap_or(Path::new(""))
}

/// The wrappers of one file may go to different clusters.
fn place(manifest: &Manifest) -> PathBuf {
    let file = Path::new(&*manifest.location.file);
    manifest.wrapper.as_ref().map_or_else(|| file.to_owned(), |wrapper| file.join(wrapper))
}
