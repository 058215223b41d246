//! What differs between two clusters, or between two moments of one.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Envelope, Observation, catalogs};
use crate::diagnosis::readable::scope_is_readable;
use crate::diagnosis::{Code, Context, Finding, Operator, Options, Severity, diagnose};
use crate::model::{Coverage, Key, Kind, ObjectRef, Reader, Skipped};

/// An operator by its namespace and package, or a catalog by its name.
type PropertyTable = BTreeMap<Key, BTreeMap<DiffProperty, Option<String>>>;

/// What is compared of one cluster. A property is `None` if it could not be read.
pub struct Inventory {
    operators: PropertyTable,
    catalogs: PropertyTable,
    findings: Vec<Finding>,
    namespace: Option<String>,
    is_complete: bool,
    global_namespace: String,
    catalog_lists: Coverage,
    lists_cluster_catalogs: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffProperty {
    Version,
    Channel,
    Catalog,
    Approval,
    /// A ClusterExtension's `version` field.
    Range,
    /// The image, ConfigMap or address that a catalog is served from.
    Source,
    Digest,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterDiff {
    pub a: Option<Observation>,
    pub b: Option<Observation>,
    pub operators: Vec<PropertyDiff>,
    pub catalogs: Vec<PropertyDiff>,
    pub findings: Vec<FindingDiff>,
    /// `false` if the operators of either side could not all be read.
    pub is_complete: bool,
}

/// One property of an operator or a catalog.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PropertyDiff {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// An operator's package, or a catalog's name.
    pub name: String,
    pub property: DiffProperty,
    /// `None` on the side that lacks the operator or the catalog. Empty if it is not set.
    pub a: Option<String>,
    pub b: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FindingDiff {
    pub only_in: Side,
    pub code: Code,
    pub severity: Severity,
    pub object: ObjectRef,
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    A,
    B,
}

impl ClusterDiff {
    pub fn count(&self) -> usize {
        self.operators.len() + self.catalogs.len() + self.findings.len()
    }
}

pub fn inventory(reader: &Reader, options: &Options) -> Envelope<Inventory> {
    let cx = Context::new(reader, options);
    let findings = diagnose(reader, options).findings;
    let of_catalog = |catalog: catalogs::CatalogState| {
        let digest = catalog.digest.or((catalog.kind != "image").then(String::new));
        let properties =
            [(DiffProperty::Source, Some(catalog.serves)), (DiffProperty::Digest, digest)];
        (Key::new(&catalog.namespace, &catalog.name), properties.into())
    };
    let catalogs = catalogs::catalogs(reader, options, None).body.catalogs;
    let inventory = Inventory {
        operators: Operator::all(&cx).into_iter().map(|one| properties(&cx, one)).collect(),
        catalogs: catalogs.into_iter().map(of_catalog).collect(),
        findings,
        namespace: options.namespace.clone(),
        is_complete: scope_is_readable(&cx),
        global_namespace: cx.layout.global_namespace.clone(),
        catalog_lists: Coverage::clone(&cx.objects.catalogs.coverage),
        lists_cluster_catalogs: cx.objects.cluster_catalogs.coverage.is_complete(""),
    };
    Envelope::new(reader, inventory)
}

fn properties(cx: &Context, operator: Operator) -> (Key, BTreeMap<DiffProperty, Option<String>>) {
    use DiffProperty::*;
    let mut known = vec![];
    if let Some(subscription) = operator.subscription {
        let approval = if subscription.is_manual() { "Manual" } else { "Automatic" };
        known.push((Channel, subscription.spec.channel.clone()));
        known.extend([(Catalog, subscription.catalog().to_string()), (Approval, approval.into())]);
    }
    if let Some(filter) = operator.extension.map(|extension| extension.filter()) {
        known.extend([(Channel, filter.channels.join(",")), (Range, filter.version.clone())]);
    }
    let is_installed = operator.subscription.is_some_and(|one| cx.is_installed(one));
    let version = operator.version.or((!is_installed).then_some("")).map(Into::into);
    // A CSV may have a Subscription that could not be read.
    let may_be_subscribed = operator.object.kind == Kind::Csv
        && !cx.objects.subscriptions.coverage.is_complete(operator.namespace);
    let unknown = [Channel, Catalog, Approval].into_iter().filter(|_| may_be_subscribed);
    let all = known.into_iter().map(|(property, value)| (property, Some(value)));
    let all = all.chain(unknown.map(|property| (property, None)));
    (Key::new(operator.namespace, &operator.package), all.chain([(Version, version)]).collect())
}

impl Inventory {
    /// Whether what it lacks in the namespace does not exist.
    fn covers(&self, namespace: &str) -> bool {
        self.is_complete && self.namespace.as_ref().is_none_or(|own| own == namespace)
    }

    fn covers_catalogs(&self, namespace: &str) -> bool {
        let is_visible = |own: &String| own == namespace || self.global_namespace == namespace;
        let is_listed = match namespace {
            "" => self.lists_cluster_catalogs,
            _ => self.catalog_lists.is_complete(namespace),
        };
        is_listed && self.namespace.as_ref().is_none_or(is_visible)
    }

    fn would_have(&self, finding: &Finding) -> bool {
        let ObjectRef { kind, namespace, name } = &finding.object;
        match kind {
            Kind::CatalogSource | Kind::ClusterCatalog => {
                self.catalogs.contains_key(&finding.object.key()) || self.covers_catalogs(namespace)
            }
            Kind::Namespace => self.covers(name),
            _ => {
                self.covers(namespace) || finding.affects.iter().any(|o| self.covers(&o.namespace))
            }
        }
    }
}

/// What one side could not read is no difference, and goes under `skipped`.
pub fn compare(a: &Envelope<Inventory>, b: &Envelope<Inventory>) -> Envelope<ClusterDiff> {
    let mut skipped = Vec::new();
    for (side, view) in [(Side::A, a), (Side::B, b)] {
        let gaps = view.skipped.iter();
        skipped.extend(gaps.map(|gap| Skipped::new(format!("{} ({side:?})", gap.what), &gap.why)));
    }
    let sides = [&a.body, &b.body];
    let operators =
        differences("operator", sides, |side| &side.operators, Inventory::covers, &mut skipped);
    let catalogs = differences(
        "catalog",
        sides,
        |side| &side.catalogs,
        Inventory::covers_catalogs,
        &mut skipped,
    );
    let findings = [(Side::A, &a.body, &b.body), (Side::B, &b.body, &a.body)].map(only_in).concat();
    let comparison = ClusterDiff {
        a: a.observed.clone(),
        b: b.observed.clone(),
        operators,
        catalogs,
        findings,
        is_complete: a.body.is_complete && b.body.is_complete,
    };
    let mut envelope = Envelope::local(comparison);
    envelope.skipped = skipped;
    envelope
}

fn differences(
    noun: &str,
    sides: [&Inventory; 2],
    part: fn(&Inventory) -> &PropertyTable,
    covers: fn(&Inventory, &str) -> bool,
    skipped: &mut Vec<Skipped>,
) -> Vec<PropertyDiff> {
    let mut found = Vec::new();
    for key in BTreeSet::from_iter(sides.iter().flat_map(|side| part(side).keys())) {
        let both = sides.map(|side| part(side).get(key));
        let properties = BTreeSet::from_iter(both.iter().flatten().flat_map(|all| all.keys()));
        // One row is enough for what only one side has.
        let count = if both.contains(&None) { 1 } else { properties.len() };
        for &property in properties.into_iter().take(count) {
            let value = |side: &Inventory| match part(side).get(key) {
                Some(all) => all.get(&property).cloned().unwrap_or(Some(String::new())).map(Some),
                None => covers(side, &key.namespace).then_some(None),
            };
            match sides.map(value) {
                [Some(a), Some(b)] if a == b => {}
                [Some(a), Some(b)] => {
                    let Key { namespace, name } = key.clone();
                    found.push(PropertyDiff { namespace, name, property, a, b });
                }
                values => {
                    let what = match both.contains(&None) {
                        true => format!("{noun} {key}"),
                        false => format!("{} of {noun} {key}", property.name()),
                    };
                    let why = match values {
                        [None, None] => "not known in A or B",
                        [None, _] => "not known in A",
                        _ => "not known in B",
                    };
                    skipped.push(Skipped::new(what, why));
                }
            }
        }
    }
    found
}

fn only_in((side, own, other): (Side, &Inventory, &Inventory)) -> Vec<FindingDiff> {
    let shared: BTreeSet<_> = other.findings.iter().map(Finding::cause).collect();
    let only = own.findings.iter().filter(|f| !shared.contains(&f.cause()) && other.would_have(f));
    let difference = |finding: &Finding| FindingDiff {
        only_in: side,
        code: finding.code,
        severity: finding.severity,
        object: finding.object.clone(),
        summary: finding.summary.clone(),
    };
    only.map(difference).collect()
}

impl DiffProperty {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
