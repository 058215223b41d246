//! What a file's path says about its content, in each layout that collectors write.

use super::parse::ListId;
use crate::model::{Key, Kind, LogKey};

const OLM_GROUP: &str = "operators.coreos.com";
/// Stands for the namespace in the path of a ClusterCatalog's content. No namespace has this name.
const CLUSTER_SCOPE: &str = "_cluster";
/// The file that makes a dump a snapshot.
pub const MANIFEST: &str = "kubectl-olm-snapshot.json";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileRole {
    /// Objects of one kind, from a collector that reads a whole namespace at a time.
    Objects(ExpectedList),
    Log(LogKey),
    /// A file of a file-based catalog, and its path inside that catalog.
    Catalog(Key, String),
    Timestamp,
    Manifest,
    InsightsIndex,
    InsightsOperators,
    /// The custom resources that a support bundle could not list.
    CollectorErrors,
    /// The path says nothing, so the first bytes decide.
    Loose,
    Ignored,
}

/// The list that a file belongs to, going by its path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExpectedList {
    pub kind: Kind,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    pub collector: Collector,
}

impl ExpectedList {
    pub fn id(&self) -> ListId {
        (self.kind, self.namespace.clone())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Collector {
    /// `oc adm inspect`, must-gather and `snapshot`.
    Inspect,
    SupportBundle,
    Insights,
}

/// What to do with a folder on disk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FolderRole {
    Enter,
    Skip,
    /// It matters only if this namespace does.
    Workloads(String),
    Catalog(Key),
}

pub fn of_file(path: &str) -> FileRole {
    let parts = split(path);
    if (1..=parts.len()).any(|end| is_ignored(&parts[..end])) {
        return FileRole::Ignored;
    }
    (0..parts.len()).rev().find_map(|start| exact(&parts[start..])).unwrap_or_else(|| {
        (0..parts.len()).find_map(|start| enclosing(&parts[start..])).unwrap_or(FileRole::Loose)
    })
}

pub fn of_folder(path: &str) -> FolderRole {
    let parts = split(path);
    match parts[..] {
        _ if is_ignored(&parts) => FolderRole::Skip,
        [.., "namespaces", _, OLM_GROUP] => FolderRole::Enter,
        [.., "namespaces", namespace, "pods"] => FolderRole::Workloads(namespace.into()),
        [.., "namespaces", namespace, group] if is_read_group(group) => {
            FolderRole::Workloads(namespace.into())
        }
        [.., "namespaces", _, group] if is_other_group(group) => FolderRole::Skip,
        [.., "cluster-scoped-resources", group, plural] if kind(group, plural).is_none() => {
            FolderRole::Skip
        }
        [.., "catalogs", namespace, name] if namespace != "namespaces" && name != "namespaces" => {
            FolderRole::Catalog(catalog_key(namespace, name))
        }
        _ => FolderRole::Enter,
    }
}

/// The lists that a folder would hold. `None` if it may hold any.
pub fn lists_under(folder: &str) -> Option<Vec<ListId>> {
    let of_group = |group, namespace: &str| {
        let kinds = Kind::ALL.iter().filter(|kind| folder_of(**kind) == group);
        let kinds = kinds.filter(|kind| kind.endpoint().namespaced != namespace.is_empty());
        Some(kinds.map(|kind| (*kind, namespace.to_owned())).collect())
    };
    match (of_file(&format!("{folder}/any.yaml")), &split(folder)[..]) {
        (FileRole::Objects(list), _) => Some(vec![list.id()]),
        (_, [.., "namespaces", namespace, "pods"]) => Some(vec![(Kind::Pod, (*namespace).into())]),
        (_, [.., "namespaces", namespace, group]) if is_read_group(group) => {
            of_group(*group, namespace)
        }
        (_, [.., "cluster-scoped-resources", group]) => of_group(*group, ""),
        (_, [.., "cluster-resources"] | [.., "cluster-resources", "custom-resources"]) => None,
        (FileRole::Loose, _) => None,
        _ => Some(Vec::new()),
    }
}

fn split(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// What archivers and editors leave, and the parts of a must-gather that hold no objects. Its
/// Insights archives are older than the rest.
fn is_ignored(path: &[&str]) -> bool {
    const FOLDERS: [&str; 7] = [
        "__MACOSX",
        ".git",
        "insights-data",
        "host_service_logs",
        "audit_logs",
        "network_logs",
        "static-pods",
    ];
    match path {
        [] | [.., "namespaces", _] => false,
        [.., name] => FOLDERS.contains(name) || name.starts_with("._"),
    }
}

/// The role of a path that a layout defines from its first part to its last.
fn exact(parts: &[&str]) -> Option<FileRole> {
    let list = |kind: Kind, namespace: &str, collector| {
        let namespace = if kind.endpoint().namespaced { namespace } else { "" };
        FileRole::Objects(ExpectedList { kind, namespace: namespace.into(), collector })
    };
    let log = |namespace, pod, container: &str, previous| {
        FileRole::Log(LogKey {
            pod: Key::new(namespace, pod),
            container: container.into(),
            previous,
        })
    };
    let inspect = |kind, namespace| list(kind, namespace, Collector::Inspect);
    let bundle = |kind, namespace| list(kind, namespace, Collector::SupportBundle);
    Some(match *parts {
        ["timestamp"] => FileRole::Timestamp,
        [MANIFEST] => FileRole::Manifest,
        ["namespaces", namespace, file] if bare(file) == namespace => inspect(Kind::Namespace, ""),
        ["namespaces", namespace, "pods", pod, file] if bare(file) == pod => {
            inspect(Kind::Pod, namespace)
        }
        ["namespaces", namespace, "pods", pod, container, _, "logs", file] => {
            let run = file.strip_suffix(".log")?.trim_end_matches(".insecure");
            log(
                namespace,
                pod,
                container,
                ["current", "previous"].iter().position(|r| *r == run)? == 1,
            )
        }
        ["namespaces", namespace, group, file] => inspect(kind(group, bare(file))?, namespace),
        ["namespaces", namespace, group, plural, file] if !is_note(file) => {
            inspect(kind(group, plural)?, namespace)
        }
        ["cluster-scoped-resources", group, file] => inspect(kind(group, bare(file))?, ""),
        ["cluster-scoped-resources", group, plural, file] if !is_note(file) => {
            inspect(kind(group, plural)?, "")
        }
        ["cluster-resources", "custom-resources", "custom-resources-errors.json"] => {
            FileRole::CollectorErrors
        }
        ["cluster-resources", _, file] | ["cluster-resources", _, _, file]
            if file.ends_with("-errors.json") =>
        {
            FileRole::Ignored
        }
        ["cluster-resources", "custom-resources", resource, file] => {
            let (plural, group) = resource.split_once('.')?;
            bundle(kind(group, plural)?, stem(file)?)
        }
        ["cluster-resources", "custom-resources", file] => {
            let (plural, group) = stem(file)?.split_once('.')?;
            bundle(kind(group, plural).filter(|kind| !kind.endpoint().namespaced)?, "")
        }
        ["cluster-resources", "pods", "logs", namespace, pod, file] => {
            let name = file.strip_suffix(".log")?;
            let previous = name.strip_suffix("-previous");
            log(namespace, pod, previous.unwrap_or(name), previous.is_some())
        }
        ["cluster-resources", "network-policy", file] => bundle(Kind::NetworkPolicy, stem(file)?),
        ["cluster-resources", plural, file] => bundle(Kind::from_plural(plural)?, stem(file)?),
        ["cluster-resources", "namespaces.json"] => bundle(Kind::Namespace, ""),
        ["cluster-resources", "custom-resource-definitions.json"] => bundle(Kind::Crd, ""),
        ["insights-operator", "gathers.json"] => FileRole::InsightsIndex,
        ["config", "olm_operators.json"] => FileRole::InsightsOperators,
        ["config", "pod", namespace, "logs", pod, file] => {
            let (container, run) = file.strip_suffix(".log")?.rsplit_once('_')?;
            log(namespace, pod, container, run == "previous")
        }
        ["config", "version.json"] => list(Kind::ClusterVersion, "", Collector::Insights),
        ["config", "clusteroperator", file] if file.ends_with(".json") => {
            list(Kind::ClusterOperator, "", Collector::Insights)
        }
        ["config", "pod", namespace, file] if file.ends_with(".json") => {
            list(Kind::Pod, namespace, Collector::Insights)
        }
        // Insights removes their status, which would read as "never resolved".
        ["config", "subscriptions", _, file] if file.ends_with(".json") => FileRole::Ignored,
        _ => return None,
    })
}

/// The role of any other file below a folder that a layout defines.
fn enclosing(parts: &[&str]) -> Option<FileRole> {
    let is_plural = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase());
    match *parts {
        ["cluster-resources", "custom-resources", resource, ..] if resource.contains(OLM_GROUP) => {
            Some(FileRole::Loose)
        }
        ["namespaces", _, "pods", _, _, ..] | ["cluster-resources", _, ..] => {
            Some(FileRole::Ignored)
        }
        ["namespaces", _, group, resource, ref below @ ..]
        | ["cluster-scoped-resources", group, resource, ref below @ ..]
            if is_read_group(group) || is_other_group(group) =>
        {
            // A file that was renamed is not another kind's.
            let plural = if below.is_empty() { bare(resource) } else { resource };
            let is_other_kind =
                kind(group, plural).is_none() && is_plural(plural) && group != OLM_GROUP;
            Some(if is_other_kind { FileRole::Ignored } else { FileRole::Loose })
        }
        ["catalogs", namespace, name, ref inner @ ..] if !inner.is_empty() => {
            Some(FileRole::Catalog(catalog_key(namespace, name), inner.join("/")))
        }
        _ => None,
    }
}

pub fn catalog_folder(Key { namespace, name }: &Key) -> String {
    format!("catalogs/{}/{name}", if namespace.is_empty() { CLUSTER_SCOPE } else { namespace })
}

fn catalog_key(namespace: &str, name: &str) -> Key {
    Key::new(if namespace == CLUSTER_SCOPE { "" } else { namespace }, name)
}

fn kind(group: &str, plural: &str) -> Option<Kind> {
    Kind::from_plural(plural).filter(|kind| folder_of(*kind) == group)
}

/// The folder that `oc adm inspect` keeps a kind's group in.
pub fn folder_of(kind: Kind) -> &'static str {
    Some(kind.endpoint().group).filter(|group| !group.is_empty()).unwrap_or("core")
}

/// The kinds that are collected as one list for each namespace, and read only where they matter.
pub fn is_workload(kind: Kind) -> bool {
    kind.endpoint().namespaced && !Kind::OLM.contains(&kind)
}

fn is_read_group(name: &str) -> bool {
    Kind::ALL.iter().any(|kind| folder_of(*kind) == name)
}

fn is_other_group(name: &str) -> bool {
    let is_domain = [".io", ".com", ".org", ".dev"].iter().any(|end| name.ends_with(end));
    is_domain || matches!(name, "policy" | "autoscaling")
}

fn stem(file: &str) -> Option<&str> {
    let (stem, extension) = file.rsplit_once('.')?;
    let known = ["yaml", "yml", "json", "txt", "gz"];
    known.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// The name without such endings, however many renaming has left it with.
fn bare(file: &str) -> &str {
    std::iter::successors(Some(file), |name| stem(name)).last().unwrap_or(file)
}

/// What people and their tools leave among the objects.
fn is_note(file: &str) -> bool {
    file.starts_with('.')
        || [".md", ".log", ".db", ".ini", ".swp"].iter().any(|end| file.ends_with(end))
}
