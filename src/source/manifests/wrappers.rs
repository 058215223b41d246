//! Finds objects inside those that deliver them: Lists, Templates, ACM's policies, Hive's SyncSets.

use super::file::olm_kind_in;
use super::template;
use crate::catalog::Location;
use crate::model::{Creation, Kind, Mistake, Skipped};
use crate::source::document::{Data, Node, Section};

const POLICY: &str = "policy.open-cluster-management.io";

/// An object, and what its wrappers say about it.
#[derive(Clone)]
pub struct Found<'a> {
    pub node: Node<'a>,
    pub wrapper: Option<String>,
    pub creation: Creation,
    /// A policy may give only the fields that it cares about.
    pub may_be_partial: bool,
    pub mistakes: Vec<Mistake>,
    pub unknown: Option<String>,
}

impl<'a> Found<'a> {
    fn new(node: Node<'a>, wrapper: Option<String>) -> Self {
        let (creation, may_be_partial, mistakes, unknown) = Default::default();
        Self { node, wrapper, creation, may_be_partial, mistakes, unknown }
    }
}

/// The objects that a document has a cluster create. Parts that are templates go to `unrendered`.
pub fn objects<'a>(
    document: Node<'a>,
    file: &Location,
    unrendered: &mut Vec<Skipped>,
) -> Vec<Found<'a>> {
    // Text within a document can hold documents again.
    const DEEPEST: usize = 8;
    let (mut pending, mut found) = (vec![(Found::new(document, None), 0)], Vec::new());
    while let Some((outer, depth)) = pending.pop() {
        match contents(&outer, file, unrendered).filter(|_| depth < DEEPEST) {
            Some(inner) => pending.extend(inner.into_iter().rev().map(|one| (one, depth + 1))),
            None => found.push(outer),
        }
    }
    found
}

/// `None` if it is no wrapper.
fn contents<'a>(
    outer: &Found<'a>,
    file: &Location,
    unrendered: &mut Vec<Skipped>,
) -> Option<Vec<Found<'a>>> {
    let node = &outer.node;
    let group = node.text("apiVersion").rsplit_once('/').map_or("", |(group, _)| group);
    let kind = node.text("kind");
    let name = node.field("metadata").map_or("", |metadata| metadata.text("name"));
    let label = format!("{kind} {}", name.replace(['/', '\\'], "_"));
    let wrapper = outer.wrapper.clone().or(Some(label));
    let wrapped = |nodes: Vec<Node<'a>>, wrapper: &Option<String>| {
        nodes.into_iter().map(|node| Found::new(node, wrapper.clone())).collect()
    };
    let spec = node.field("spec");
    Some(match (group, kind) {
        // One of the patches of a SyncSet, kept in a file of its own.
        _ if node.field("patch").is_some() && node.field("metadata").is_none() => Vec::new(),
        _ if kind.ends_with("List") && node.field("items").is_some() => {
            wrapped(node.list("items").to_vec(), &outer.wrapper)
        }
        // One Template may hold the SyncSets of many clusters, so they keep their own names.
        ("template.openshift.io" | "", "Template") => {
            wrapped(template::process(node), &outer.wrapper)
        }
        ("hive.openshift.io", "SyncSet" | "SelectorSyncSet") => {
            wrapped(spec?.list("resources").to_vec(), &wrapper)
        }
        ("work.open-cluster-management.io", "ManifestWork") => {
            wrapped(spec?.field("workload")?.list("manifests").to_vec(), &wrapper)
        }
        (POLICY, "Policy") => {
            let templates = spec?.list("policy-templates").iter();
            wrapped(templates.filter_map(definition).cloned().collect(), &wrapper)
        }
        (POLICY, "ConfigurationPolicy") => configuration(spec?, &wrapper, file, unrendered),
        (POLICY, "OperatorPolicy") => operator(spec?, &wrapper, file),
        ("project.openshift.io", "Project" | "ProjectRequest") => {
            vec![namespace(name, node.line, &outer.wrapper)]
        }
        _ => return None,
    })
}

fn definition<'n, 'a>(template: &'n Node<'a>) -> Option<&'n Node<'a>> {
    template.field("objectDefinition").filter(|_| !is_forbidden(template))
}

fn is_forbidden(node: &Node) -> bool {
    node.text("complianceType").eq_ignore_ascii_case("mustnothave")
}

fn configuration<'a>(
    spec: &Node<'a>,
    wrapper: &Option<String>,
    file: &Location,
    unrendered: &mut Vec<Skipped>,
) -> Vec<Found<'a>> {
    let mut templates = spec.list("object-templates").to_vec();
    if let Some(raw) = spec.field("object-templates-raw") {
        // A block's text starts below its key.
        let section = Section { text: raw.as_text(), line: raw.key_line.saturating_add(1) };
        match section.yaml().map(|node| node.into_owned().data) {
            Ok(Data::List(items)) => templates.extend(items),
            _ if olm_kind_in(section.text).is_none() => {}
            _ => unrendered.push(Skipped::new(
                format!("object-templates-raw at {}", file.at(raw.key_line)),
                "it is a template that ACM fills in",
            )),
        }
    }
    let selected = match spec.field("namespaceSelector").map(|selector| selector.list("include")) {
        Some([only]) if !only.as_text().contains(['*', '?', '[']) => Some(only),
        _ => None,
    };
    let found = |node: &Node<'a>| {
        let mut found = Found { may_be_partial: true, ..Found::new(node.clone(), wrapper.clone()) };
        let is_namespaced = Kind::identify(node.text("apiVersion"), node.text("kind"))
            .is_some_and(|kind| kind.endpoint().namespaced);
        let metadata = node.field("metadata");
        if let Some(metadata) =
            metadata.filter(|one| is_namespaced && one.field("namespace").is_none())
        {
            match selected {
                Some(name) => {
                    let metadata = with(metadata.clone(), "namespace", name.clone());
                    found.node = with(found.node, "metadata", metadata);
                }
                None => found.unknown = Some("its policy selects its namespaces".into()),
            }
        }
        found
    };
    templates.iter().filter_map(definition).map(found).collect()
}

/// As config-policy-controller's `buildSubscription` and `buildOperatorGroup` make them.
fn operator<'a>(spec: &Node<'a>, wrapper: &Option<String>, file: &Location) -> Vec<Found<'a>> {
    let Some(wanted) = spec.field("subscription").filter(|_| !is_forbidden(spec)) else {
        return Vec::new();
    };
    let (line, home) = (wanted.key_line, wanted.text("namespace"));
    let mistake = |node: &Node, what: &str, remedy: &str| Mistake {
        location: file.at(node.key_line),
        what: what.into(),
        remedy: remedy.into(),
    };
    let is_automatic =
        spec.text("upgradeApproval") == "Automatic" && spec.list("versions").is_empty();
    let approval = text(if is_automatic { "Automatic" } else { "Manual" }, line);
    let fields = with(without(wanted, &["namespace"]), "installPlanApproval", approval);
    let node = object(Kind::Subscription, home, wanted.text("name"), line, Some(fields));
    let mut subscription =
        Found { creation: Creation::Approved, ..Found::new(node, wrapper.clone()) };
    subscription.mistakes.extend(wanted.field("installPlanApproval").map(|field| {
        let what = "an OperatorPolicy refuses installPlanApproval in spec.subscription";
        mistake(field, what, "Remove it. The policy's upgradeApproval and versions decide.")
    }));
    if ["namespace", "source", "sourceNamespace"].iter().any(|key| wanted.text(key).is_empty()) {
        subscription.may_be_partial = true;
        let why = "its policy leaves the namespace or the catalog to the cluster's PackageManifest";
        subscription.unknown = Some(why.into());
    }
    if home.is_empty() {
        return vec![subscription];
    }

    let group = match spec.field("operatorGroup") {
        Some(given) => {
            let fields = without(given, &["name", "namespace"]);
            let node =
                object(Kind::OperatorGroup, home, given.text("name"), given.key_line, Some(fields));
            let is_elsewhere = |other: &&Node| {
                let names = [other.as_text(), home];
                !["", home].contains(&other.as_text())
                    && !names.into_iter().any(template::is_templated)
            };
            let mistakes = given.field("namespace").filter(is_elsewhere).map(|field| {
                let what = "an OperatorPolicy's group must be in the namespace of its Subscription";
                mistake(field, what, &format!("Write {home}."))
            });
            Found { mistakes: Vec::from_iter(mistakes), ..Found::new(node, wrapper.clone()) }
        }
        None => {
            let node = object(Kind::OperatorGroup, home, home, line, None);
            Found { creation: Creation::IfAbsent, ..Found::new(node, wrapper.clone()) }
        }
    };
    vec![namespace(home, line, wrapper), group, subscription]
}

fn namespace<'a>(name: &str, line: u32, wrapper: &Option<String>) -> Found<'a> {
    let node = object(Kind::Namespace, "", name, line, None);
    Found { creation: Creation::IfAbsent, ..Found::new(node, wrapper.clone()) }
}

fn object<'a>(
    kind: Kind,
    namespace: &str,
    name: &str,
    line: u32,
    spec: Option<Node<'a>>,
) -> Node<'a> {
    let endpoint = kind.endpoint();
    let api_version = endpoint.api_version();
    let mapping = |fields: Vec<(&'static str, Node<'a>)>| {
        Node::new(line, Data::object(fields.into_iter().map(|(k, v)| (k.into(), v)).collect()))
    };
    let metadata = mapping(vec![("name", text(name, line)), ("namespace", text(namespace, line))]);
    let mut fields = vec![
        ("apiVersion", text(&api_version, line)),
        ("kind", text(kind.name(), line)),
        ("metadata", metadata),
    ];
    fields.extend(spec.map(|spec| ("spec", spec)));
    mapping(fields)
}

fn text<'a>(text: &str, line: u32) -> Node<'a> {
    Node::new(line, Data::Text(text.to_owned().into()))
}

fn with<'a>(mut object: Node<'a>, key: &'static str, value: Node<'a>) -> Node<'a> {
    if let Data::Object(fields) = &mut object.data {
        fields.retain(|(name, _)| name != key);
        fields.push((key.into(), value));
    }
    object
}

fn without<'a>(object: &Node<'a>, keys: &[&str]) -> Node<'a> {
    let mut object = object.clone();
    if let Data::Object(fields) = &mut object.data {
        fields.retain(|(name, _)| !keys.contains(&&**name));
    }
    object
}
