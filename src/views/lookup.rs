//! Finds the object that a word on the command line means.

use crate::model::text::{list, nearest};
use crate::model::{ClusterExtension, Key, Kind, Object, ObjectRef, Reader};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NoMatch {
    #[error("{0}")]
    Absent(String),
    #[error("{0}")]
    Ambiguous(String),
}

/// `NAME`, `KIND/NAME`, `NAMESPACE/NAME` or `KIND/NAMESPACE/NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ObjectName<'a> {
    pub kind: Option<Kind>,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
}

/// The kind that a word names, in any of the forms that kubectl takes.
pub fn kind_named(word: &str) -> Option<Kind> {
    let word = word.to_lowercase();
    let word = word
        .trim_end_matches(".operators.coreos.com")
        .trim_end_matches(".olm.operatorframework.io");
    match word.trim_end_matches('s') {
        "extension" | "clusterextension" => Some(Kind::ClusterExtension),
        "clustercatalog" => Some(Kind::ClusterCatalog),
        "sub" | "subscription" => Some(Kind::Subscription),
        "ip" | "installplan" => Some(Kind::InstallPlan),
        "csv" | "clusterserviceversion" => Some(Kind::Csv),
        "catsrc" | "catalogsource" => Some(Kind::CatalogSource),
        _ => None,
    }
}

impl<'a> ObjectName<'a> {
    pub fn parse(word: &'a str) -> Self {
        let kind = word.split_once('/').and_then(|(kind, rest)| Some((kind_named(kind)?, rest)));
        let rest = kind.map_or(word, |(_, rest)| rest);
        let (namespace, name) =
            rest.split_once('/').map_or((None, rest), |(namespace, name)| (Some(namespace), name));
        Self { kind: kind.map(|(kind, _)| kind), namespace, name }
    }
}

/// A Subscription or an extension by its name, its package or its CSV; or a CSV that has neither.
pub fn operator(reader: &Reader, scope: Option<&str>, word: &str) -> Result<ObjectRef, NoMatch> {
    let wanted = ObjectName::parse(word);
    let scope = wanted.namespace.or(scope);
    let objects = &reader.snapshot.objects;
    let in_scope = |namespace: &str| scope.is_none_or(|scope| scope == namespace);
    let subscriptions = objects.subscriptions.seen().filter(|s| in_scope(s.namespace()));
    let csvs = objects.csvs.seen().filter(|csv| in_scope(csv.namespace()));
    let may_be = |kind| wanted.kind.is_none_or(|wanted| wanted == kind);

    let by_name =
        subscriptions.clone().filter(|s| may_be(Kind::Subscription) && s.name() == wanted.name);
    let by_package =
        subscriptions.clone().filter(|s| wanted.kind.is_none() && s.spec.package == wanted.name);
    let by_csv = subscriptions.clone().filter(|s| may_be(Kind::Csv) && s.names_csv(wanted.name));
    let lone_csv = csvs.clone().filter(|csv| may_be(Kind::Csv) && csv.name() == wanted.name);
    let extensions = objects.extensions_in(scope).filter(|_| may_be(Kind::ClusterExtension));
    let extensions_by = |field: fn(&ClusterExtension) -> &str| {
        extensions
            .clone()
            .filter(move |extension| field(extension) == wanted.name)
            .map(Object::reference)
    };
    let tiers: [Vec<ObjectRef>; 4] = [
        by_name.map(Object::reference).chain(extensions_by(|e| e.name())).collect(),
        by_package.map(Object::reference).chain(extensions_by(|e| &e.filter().package)).collect(),
        by_csv
            .map(Object::reference)
            .chain(extensions_by(|e| e.installed().map_or("", |b| &b.name)))
            .collect(),
        lone_csv.map(Object::reference).collect(),
    ];
    let known = subscriptions
        .flat_map(|s| [s.name(), &s.spec.package])
        .chain(csvs.map(Object::name))
        .chain(extensions.clone().map(Object::name));
    let what = match wanted.kind {
        Some(Kind::ClusterExtension) => (Kind::ClusterExtension, "ClusterExtension"),
        _ if objects.has_olm_v1() => {
            (Kind::Subscription, "Subscription, extension, package or CSV")
        }
        _ => (Kind::Subscription, "Subscription, package or CSV"),
    };
    let found = tiers.into_iter().find(|tier| !tier.is_empty()).unwrap_or_default();
    one(reader, what, scope, wanted.name, found, known)
}

/// In a namespace, its own catalog comes before a global one of the same name.
pub fn catalog(reader: &Reader, scope: Option<&str>, word: &str) -> Result<Key, NoMatch> {
    let wanted = ObjectName::parse(word);
    let table = &reader.snapshot.objects.catalogs;
    let candidates = match (wanted.namespace, scope) {
        (Some(namespace), _) => reader.seen(namespace).collect(),
        (None, Some(namespace)) => reader.layout.visible_catalogs(reader.snapshot, namespace),
        (None, None) => table.seen().collect(),
    };
    let scope = wanted.namespace.or(scope);
    let may_be = |kind| wanted.kind.is_none_or(|wanted| wanted == kind);
    let sources = candidates.iter().filter(|_| may_be(Kind::CatalogSource));
    let cluster_wide = (reader.snapshot.objects.cluster_catalogs.seen())
        .filter(|_| may_be(Kind::ClusterCatalog) && wanted.namespace.is_none());
    let all: Vec<ObjectRef> =
        sources.map(|c| c.reference()).chain(cluster_wide.map(Object::reference)).collect();
    let found = all.iter().filter(|catalog| catalog.name == wanted.name).cloned();
    let found = found.take(if scope.is_some() { 1 } else { usize::MAX }).collect();
    let known = all.iter().map(|catalog| catalog.name.as_str());
    one(reader, (Kind::CatalogSource, "catalog"), scope, wanted.name, found, known)
        .map(|found| found.key())
}

/// A plan by its name, or the plan of an operator.
pub fn plan(reader: &Reader, scope: Option<&str>, word: &str) -> Result<ObjectRef, NoMatch> {
    let wanted = ObjectName::parse(word);
    let objects = &reader.snapshot.objects;
    let place = wanted.namespace.or(scope);
    let plans =
        objects.plans.seen().filter(|plan| place.is_none_or(|place| place == plan.namespace()));
    let mut found: Vec<ObjectRef> =
        plans.clone().filter(|plan| plan.name() == wanted.name).map(Object::reference).collect();
    if let (true, Ok(operator)) = (found.is_empty(), operator(reader, scope, word)) {
        let name = objects
            .subscriptions
            .at(&operator.key())
            .found()
            .and_then(|subscription| subscription.plan_name());
        let plan = name.and_then(|name| objects.plans.get(&operator.namespace, name).found());
        let absent = || {
            NoMatch::Absent(format!(
                "{operator} has no InstallPlan; `kubectl olm validate {}` says why",
                operator.key()
            ))
        };
        found.push(plan.ok_or_else(absent)?.reference());
    }
    one(
        reader,
        (Kind::InstallPlan, "InstallPlan"),
        place,
        wanted.name,
        found,
        plans.map(Object::name),
    )
}

fn one<'a>(
    reader: &Reader,
    (kind, noun): (Kind, &str),
    scope: Option<&str>,
    name: &str,
    mut found: Vec<ObjectRef>,
    known: impl Iterator<Item = &'a str>,
) -> Result<ObjectRef, NoMatch> {
    if found.len() > 1 {
        return Err(NoMatch::Ambiguous(format!(
            "{name} could be {}; name one of them",
            list(found.iter().map(|one| match one.namespace.is_empty() {
                true => format!("{}/{}", one.kind.name().to_lowercase(), one.name),
                false => one.key().to_string(),
            }))
        )));
    }
    found.pop().ok_or_else(|| {
        let place =
            scope.map(|namespace| format!(" for namespace {namespace}")).unwrap_or_default();
        let coverage = reader.snapshot.objects.coverage(kind);
        let mut known: Vec<&str> = known.collect();
        known.sort_unstable();
        known.dedup();
        let similar: Vec<&str> =
            known.iter().copied().filter(|known| known.contains(name)).collect();
        let near = Some(nearest(name, known.iter().copied()))
            .filter(|near| !near.is_empty())
            .unwrap_or(similar);
        let hint =
            match coverage.failure(scope.unwrap_or_default()).filter(|_| reader.snapshot.is_live())
            {
                Some(why) => format!("; not all could be read: {why}"),
                None if !near.is_empty() => format!(
                    "; did you mean {}?",
                    near.iter().take(3).copied().collect::<Vec<_>>().join(" or ")
                ),
                None if !known.is_empty() => format!("; there are {}", list(known)),
                None => String::new(),
            };
        NoMatch::Absent(format!("found no {noun} named {name}{place}{hint}"))
    })
}
