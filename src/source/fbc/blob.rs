//! Takes from a document the few fields that are used, and reports those of the wrong type.

use std::collections::BTreeMap;

use super::shape::{FieldPath, Mismatch, Shape};
use super::{CatalogFiles, bundle, schema};
use crate::catalog::blobs::{
    BUNDLE_SCHEMA, CHANNEL_SCHEMA, ChannelBlob, DEPRECATIONS_SCHEMA, DeprecationsBlob, Notice,
    PACKAGE_SCHEMA, PackageBlob,
};
use crate::catalog::rules::{Problem, Rule};
use crate::catalog::{Entry, Location};
use crate::source::document::{Data, Node};

pub fn read(node: &Node, file: &Location, CatalogFiles { blobs, problems, .. }: &mut CatalogFiles) {
    let location = file.at(node.line);
    let schema = node.text("schema");
    if schema.is_empty() {
        return problems.push(without_schema(node).at(location));
    }
    let mut mismatches = check_common_keys(node);
    let mut check = |shape: &Shape| shape.check(node, &FieldPath::Root(""), &mut mismatches);
    let (package, name) = (label(node, "package"), label(node, "name"));
    let owner = if schema == PACKAGE_SCHEMA { name.clone() } else { package.clone() };
    let mut found = Vec::new();
    match schema {
        PACKAGE_SCHEMA => {
            check(&schema::PACKAGE);
            let default_channel = label(node, "defaultChannel");
            blobs.packages.push(PackageBlob { location, name, default_channel });
        }
        CHANNEL_SCHEMA => {
            check(&schema::CHANNEL);
            let entries = node.list("entries").iter().map(|item| (item.line, entry(item)));
            blobs.channels.push(ChannelBlob {
                location,
                package,
                name,
                entries: entries.collect(),
            });
        }
        BUNDLE_SCHEMA => {
            check(&schema::BUNDLE);
            blobs.bundles.push(bundle::read(node, location, &mut found));
        }
        DEPRECATIONS_SCHEMA => {
            check(&schema::DEPRECATIONS);
            let notices = node.list("entries").iter().map(notice).collect();
            blobs.deprecations.push(DeprecationsBlob { location, package, notices });
        }
        _ => found.extend(check_custom(schema, &package).map(|problem| problem.at(location))),
    }
    found.extend(mismatches.into_iter().map(|Mismatch { line, message, fix }| {
        Problem::new(Rule::FieldInvalid, format!("in this {schema}, {message}"), fix)
            .at(file.at(line))
    }));
    let owner = Some(owner).filter(|name| !name.is_empty());
    problems.extend(found.into_iter().map(|problem| Problem { package: owner.clone(), ..problem }));
}

/// A name or a version. One that lacks its quotes is reported, and then read as it was likely meant,
/// so that the mistake is not reported again as an empty name.
pub fn label(node: &Node, key: &str) -> String {
    match node.get(key).map(|node| &node.data) {
        Some(Data::Number(number, _)) => number.to_string(),
        Some(Data::Bool(value, _)) => value.to_string(),
        _ => node.text(key).to_owned(),
    }
}

fn without_schema(node: &Node) -> Problem {
    const IGNORE: &str = "If the file is not catalog content, list it in .indexignore.";
    match &node.data {
        Data::Null => Problem::new(
            Rule::DocumentEmpty,
            "this document holds only comments or blank lines, which opm refuses",
            "Remove it with its ---. Comments may stand below the --- of a blob.",
        ),
        Data::Object(_) => Problem::new(
            Rule::NotABlob,
            "this object names no schema",
            format!("Add one, such as schema: olm.bundle. {IGNORE}"),
        ),
        Data::List(_) => Problem::new(
            Rule::NotABlob,
            "this document is a list, not a blob",
            format!("Write the blobs one after another, without a list around them. {IGNORE}"),
        ),
        other => {
            let message = format!("this document is {}, not a blob", other.kind());
            Problem::new(Rule::NotABlob, message, IGNORE)
        }
    }
}

/// What holds for every schema. Here, unlike elsewhere, null is not a string.
fn check_common_keys(node: &Node) -> Vec<Mismatch> {
    let mut found = Vec::new();
    let mut seen = BTreeMap::new();
    for (key, value) in node.fields() {
        let folded = key.to_lowercase();
        let must_be_text = matches!(folded.as_str(), "package" | "name");
        if must_be_text && !matches!(value.data, Data::Text(_)) {
            found.push(Shape::Text.mismatch(value, &FieldPath::Root(key)));
        }
        if let Some(twin) = seen.insert(folded, key) {
            let message = format!("the keys {twin} and {key} differ only in case");
            found.push(Mismatch { line: value.line, message, fix: "Keep one of them." });
        }
    }
    found
}

fn check_custom(schema: &str, package: &str) -> Option<Problem> {
    let is_servable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    if let Some(name) = [schema, package].into_iter().find(|n| !n.is_empty() && !is_servable(n)) {
        return Some(Problem::new(
            Rule::Unservable,
            format!("opm serve will not start: it refuses the name {name:?} in a custom blob"),
            "Use only letters, digits, '.', '_' and '-' in its schema and package.",
        ));
    }
    let meant = [PACKAGE_SCHEMA, CHANNEL_SCHEMA, BUNDLE_SCHEMA, DEPRECATIONS_SCHEMA]
        .into_iter()
        .filter(|known| known.len().abs_diff(schema.len()) <= 2)
        .find(|known| strsim::damerau_levenshtein(known, &schema.to_lowercase()) <= 2)?;
    Some(Problem::new(
        Rule::SchemaMisspelled,
        format!("the schema {schema} is unknown, so this blob has no effect"),
        format!("Write {meant}, if that was meant."),
    ))
}

fn entry(node: &Node) -> Entry {
    let optional = |key| Some(node.text(key)).filter(|text| !text.is_empty()).map(str::to_owned);
    Entry {
        name: label(node, "name"),
        replaces: optional("replaces"),
        skips: node.list("skips").iter().map(|skip| skip.as_text().to_owned()).collect(),
        skip_range: optional("skipRange"),
    }
}

fn notice(node: &Node) -> Notice {
    let referred = |key| node.get("reference").map(|to| label(to, key)).unwrap_or_default();
    let message = node.text("message").to_owned();
    Notice { line: node.line, schema: referred("schema"), name: referred("name"), message }
}
