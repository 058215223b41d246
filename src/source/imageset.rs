//! Reads an ImageSetConfiguration as strictly as oc-mirror v2's `ReadConfig` does.

use std::collections::HashMap;

use super::document::{self, Data, Node};
use super::text;
use crate::catalog::mirror::{
    CatalogSelection, ChannelSelection, ConfigRefusal, ImageSet, LineSpan, PackageSelection,
    VersionBounds,
};
use crate::model::ImageName;
use crate::model::text::nearest;

const KIND: &str = "ImageSetConfiguration";

/// The Go type of a field. Null fits all, and an object has no fields but those listed.
enum GoType {
    Text,
    Bool,
    Number,
    /// Not checked further.
    Any,
    List(&'static GoType),
    Object(&'static [(&'static str, GoType)]),
}

use GoType::{Any, Bool, List, Number, Object, Text};

const CHANNEL: GoType = Object(&[("name", Text), ("minVersion", Text), ("maxVersion", Text)]);
const PACKAGE: GoType = Object(&[
    ("name", Text),
    ("channels", List(&CHANNEL)),
    ("defaultChannel", Text),
    ("minVersion", Text),
    ("maxVersion", Text),
]);
const OPERATOR: GoType = Object(&[
    ("catalog", Text),
    ("packages", List(&PACKAGE)),
    ("targetCatalog", Text),
    ("targetTag", Text),
    ("full", Bool),
    ("skipDependencies", Bool),
    ("targetCatalogSourceTemplate", Text),
    ("platforms", List(&Any)),
]);
const RELEASE_CHANNEL: GoType = Object(&[
    ("name", Text),
    ("type", Text),
    ("minVersion", Text),
    ("maxVersion", Text),
    ("shortestPath", Bool),
    ("full", Bool),
]);
const PLATFORM: GoType = Object(&[
    ("graph", Bool),
    ("channels", List(&RELEASE_CHANNEL)),
    ("architectures", List(&Text)),
    ("platforms", List(&Any)),
    ("release", Text),
    ("kubeVirtContainer", Bool),
]);
const IMAGE: GoType =
    Object(&[("name", Text), ("targetRepo", Text), ("targetTag", Text), ("platforms", List(&Any))]);
const NAMED: GoType = Object(&[("name", Text)]);
const MIRROR: GoType = Object(&[
    ("platform", PLATFORM),
    ("operators", List(&OPERATOR)),
    ("additionalImages", List(&IMAGE)),
    ("helm", Object(&[("repositories", List(&Any)), ("local", List(&Any))])),
    ("blockedImages", List(&NAMED)),
    ("samples", List(&NAMED)),
]);
const CONFIG: GoType =
    Object(&[("apiVersion", Text), ("kind", Text), ("archiveSize", Number), ("mirror", MIRROR)]);

/// What is wrong with the file becomes a refusal. Like oc-mirror, it reads only the first document.
pub fn read(bytes: &[u8]) -> ImageSet {
    let text = text::decode(bytes);
    let refused = |line, message: String, fix: &str| ImageSet {
        refusals: vec![ConfigRefusal::new(line, message, fix)],
        ..ImageSet::default()
    };
    let root = match document::parse(&text).next().unwrap_or(Ok(Node::new(1, Data::Null))) {
        Ok(root) => root,
        Err(error) => {
            return refused(error.line, error.message, error.fix.unwrap_or("Correct the YAML."));
        }
    };
    let kind = root.field("kind");
    if kind.map(Node::as_text) != Some(KIND) {
        let line = kind.unwrap_or(&root).line;
        return refused(line, format!("its kind is not {KIND}"), &format!("Write `kind: {KIND}`."));
    }
    let Some(mirror) = root.field("mirror") else {
        let fix = "List the catalogs under mirror.operators.";
        return refused(root.line, "it has no `mirror`".to_owned(), fix);
    };
    let lines: Vec<&str> = text.lines().collect();
    let catalogs: Vec<_> = mirror.list("operators").iter().map(|n| catalog(n, &lines)).collect();
    let mut refusals = Vec::new();
    CONFIG.check(&root, "the file", &mut refusals);
    check_names(&catalogs, &mut refusals);
    refusals.extend(catalogs.iter().flat_map(CatalogSelection::refusals));
    refusals.sort_by_key(|refusal| refusal.line);
    ImageSet { catalogs, refusals }
}

impl GoType {
    fn check(&self, node: &Node, name: &str, found: &mut Vec<ConfigRefusal>) {
        let (wanted, fix) = match (self, &node.data) {
            (Any, _) | (_, Data::Null) | (Text, Data::Text(_)) => return,
            (Bool, Data::Bool(..)) | (Number, Data::Number(..)) => return,
            (List(item), Data::List(items)) => {
                let name = format!("an item of {name}");
                return items.iter().for_each(|node| item.check(node, &name, found));
            }
            (Object(known), Data::Object(fields)) => {
                for (key, value) in fields {
                    match known.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
                        Some((_, field)) => field.check(value, key, found),
                        None => found.push(unknown_field(key, value.key_line, known)),
                    }
                }
                return;
            }
            (Text, Data::Number(_, spelling) | Data::Bool(_, spelling)) => {
                ("a string", format!("Put it in quotes: `{name}: \"{spelling}\"`."))
            }
            (Text, _) => ("a string", "Write one string there.".into()),
            (Bool, _) => ("a boolean", "Write true or false, without quotes.".into()),
            (Number, _) => ("a number", "Write a whole number, without quotes.".into()),
            (List(_), _) => ("a list", "Start each item with a dash.".into()),
            (Object(_), _) => ("an object", "Write keys and values, such as `name: ...`.".into()),
        };
        let message = format!("{name} is {}, not {wanted}", node.data.kind());
        found.push(ConfigRefusal::new(node.line, message, fix));
    }
}

fn unknown_field(key: &str, line: u32, known: &[(&str, GoType)]) -> ConfigRefusal {
    let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
    let fix = match (key, nearest(key, names.iter().copied()).first()) {
        ("storageConfig", _) => "Remove it: only oc-mirror v1 has it.".to_owned(),
        (_, Some(meant)) => format!("Write {meant}."),
        _ => format!(
            "Remove it, or check its indentation. The fields here are {}.",
            names.join(", ")
        ),
    };
    ConfigRefusal::new(line, format!("oc-mirror v2 knows no field {key} here"), fix)
}

/// oc-mirror's `GetUniqueName`: each catalog needs a destination of its own.
fn check_names(catalogs: &[CatalogSelection], found: &mut Vec<ConfigRefusal>) {
    let mut seen = HashMap::new();
    for selection in catalogs {
        let CatalogSelection { lines, catalog, target_catalog, .. } = selection;
        let mut refuse = |message: String, fix: &str| {
            found.push(ConfigRefusal::new(lines.first, message, fix));
        };
        let name = ImageName::parse(catalog);
        if catalog.is_empty() {
            refuse("an item of operators has no catalog".into(), "Add `catalog: IMAGE:TAG`.");
        } else if !catalog.starts_with("oci:") && name.tag.is_empty() && name.digest.is_empty() {
            refuse(format!("catalog {catalog} has neither a tag nor a digest"), "Add its tag.");
        } else if target_catalog.contains([':', '@']) {
            let message = format!("the targetCatalog {target_catalog} is not a plain path");
            refuse(message, "Leave out the registry, and move the tag to targetTag.");
        } else if let Some(first) = seen.insert(name.mirrored_by(selection), lines.first) {
            let message = format!("catalog {catalog} is already listed on line {first}");
            refuse(message, "Merge the two, or give one a targetCatalog or targetTag.");
        }
    }
}

fn catalog(node: &Node, lines: &[&str]) -> CatalogSelection {
    CatalogSelection {
        lines: span(node, lines),
        catalog: spelling(node, "catalog"),
        target_catalog: spelling(node, "targetCatalog"),
        target_tag: spelling(node, "targetTag"),
        full: matches!(node.get("full"), Some(Node { data: Data::Bool(true, _), .. })),
        packages: node.list("packages").iter().map(|node| package(node, lines)).collect(),
    }
}

fn package(node: &Node, lines: &[&str]) -> PackageSelection {
    let bounds = |node: &Node| VersionBounds {
        min: spelling(node, "minVersion"),
        max: spelling(node, "maxVersion"),
    };
    let channel = |node: &Node| ChannelSelection {
        line: node.line,
        name: spelling(node, "name"),
        bounds: bounds(node),
    };
    PackageSelection {
        lines: span(node, lines),
        name: spelling(node, "name"),
        default_channel: spelling(node, "defaultChannel"),
        bounds: bounds(node),
        channels: node.list("channels").iter().map(channel).collect(),
    }
}

/// A string that lacks its quotes is refused, and then read as it was meant.
fn spelling(node: &Node, key: &str) -> String {
    match node.get(key).map(|node| &node.data) {
        Some(Data::Number(_, spelling) | Data::Bool(_, spelling)) => spelling.to_string(),
        _ => node.text(key).to_owned(),
    }
}

fn span(item: &Node, lines: &[&str]) -> LineSpan {
    let first = lines.get((item.line as usize).wrapping_sub(1)).copied().unwrap_or_default();
    let indent = first.find("- ").filter(|dash| first[..*dash].trim().is_empty());
    LineSpan { first: item.line, last: last_line(item), indent }
}

fn last_line(node: &Node) -> u32 {
    let below = match &node.data {
        Data::List(items) => items.iter().map(last_line).max(),
        Data::Object(fields) => fields.iter().map(|(_, value)| last_line(value)).max(),
        Data::Null => return node.key_line,
        _ => None,
    };
    below.unwrap_or(node.line)
}
