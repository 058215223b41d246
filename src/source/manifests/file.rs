//! One file of manifests: its objects, and what kubectl would refuse between them.

use anyhow::{Result, bail};

use super::{object, wrappers};
use crate::catalog::Location;
use crate::model::{Key, Kind, Manifest, ManifestFiles, Mistake, ObjectRef, Skipped, Unchecked};
use crate::pattern;
use crate::source::document::{self, Data, Node, ReadError, ReadErrorKind, Section};
use crate::source::text;

/// Adds the objects of one file to `read`. Those of other kinds are left out.
///
/// Returns the syntax error of a file in which there is no sign of an OLM object.
pub fn parse(
    name: &str,
    bytes: &[u8],
    namespace: Option<&str>,
    read: &mut ManifestFiles,
) -> Result<Option<ReadError>> {
    let decoded = text::decode(bytes);
    let text = text::without_warnings(&decoded);
    let file = Location::start_of(name);
    let mistake = |line, what: &str, remedy: &str| Mistake {
        location: file.at(line),
        what: what.into(),
        remedy: remedy.into(),
    };
    let stray = |line| mistake(line, "this text is no object", "Remove it, or make it a comment.");
    let mut mistakes = Vec::from_iter(first_stray_line(&decoded, &text).map(stray));
    let (mut manifests, mut first_error) = (Vec::new(), None);
    let sections = document::sections(&text);
    for (index, section) in sections.iter().enumerate() {
        if index > 0 && is_joined(&sections[index - 1], section) {
            let what = "an object starts here without `---`, so kubectl takes two objects for one";
            mistakes.push(mistake(section.line, what, "Put a line with `---` above it."));
        }
        for document in section.documents() {
            let error = match document {
                Ok(document) => {
                    let before = manifests.len();
                    for found in wrappers::objects(document.clone(), &file, &mut read.unrendered) {
                        note_account(&found.node, namespace.unwrap_or("default"), read);
                        manifests.extend(object::manifest(&file, found, namespace));
                    }
                    let lacks = |field: &&str| document.text(field).is_empty();
                    match ["apiVersion", "kind"].into_iter().filter(lacks).collect::<Vec<_>>()[..] {
                        _ if manifests.len() > before => {}
                        [] => {}
                        [field] => {
                            let what = format!("this object has no {field}");
                            mistakes.push(mistake(document.line, &what, "Add it."));
                        }
                        _ => mistakes.push(stray(document.line)),
                    }
                    continue;
                }
                // Only the limits on aliases come with a fix.
                Err(error) if error.kind == ReadErrorKind::Limit || error.fix.is_some() => {
                    bail!(error)
                }
                Err(error) => error,
            };
            // A condition or a loop may span documents, so the whole file is unknown.
            if section.text.contains("{{") || section.text.contains("{%") {
                if olm_kind_in(&text).is_none() {
                    return Ok(Some(error));
                }
                let why = "it is a template; pipe what `helm template` prints into `validate -f -`";
                read.unrendered.push(Skipped::new(Unchecked::File(name.into()), why));
                return Ok(None);
            }
            let mistake = mistake(error.line, &error.message, "Correct the syntax.");
            match guess_object(section.text, namespace) {
                Some(reference) => {
                    let manifest = Manifest::new(reference, mistake.location.clone());
                    manifests.push(Manifest { mistakes: vec![mistake], ..manifest });
                }
                None => mistakes.push(mistake),
            }
            first_error.get_or_insert(error);
        }
    }
    let of_olm = manifests.iter().find(|manifest| manifest.reference.kind != Kind::Namespace);
    if let Some(Manifest { reference, .. }) = of_olm {
        read.mistakes.extend(mistakes.into_iter().map(|mistake| (reference.clone(), mistake)));
        first_error = None;
    }
    read.manifests.extend(manifests);
    Ok(first_error)
}

/// Whether the reader split two objects that nothing in the text separates.
fn is_joined(previous: &Section, section: &Section) -> bool {
    let has_ended = previous.text.lines().next_back().is_some_and(|line| line.starts_with("..."));
    !has_ended && !section.text.starts_with("---")
}

/// Warnings above the first object are what a tool printed. Further down they are in the file.
fn first_stray_line(written: &str, cleaned: &str) -> Option<u32> {
    let lines = written.lines().zip(cleaned.lines().chain([""])).zip(1..);
    let mut lines = lines.skip_while(|((_, kept), _)| kept.trim().is_empty());
    let is_blanked = |written: &str, kept: &str| kept.is_empty() && text::is_warning(written);
    lines.find(|((written, kept), _)| is_blanked(written, kept)).map(|(_, number)| number)
}

/// The first kind of OLM that text mentions, whether or not it parses.
pub fn olm_kind_in(text: &str) -> Option<Kind> {
    let mut names = pattern!(r#"\bkind"?:\s*["']?(\w+)"#).all_groups(text);
    names.find_map(|[name]| match name {
        "OperatorPolicy" => Some(Kind::Subscription),
        _ => object::OLM_KINDS
            .into_iter()
            .find(|kind| kind.name() == name && text.contains(kind.endpoint().group)),
    })
}

/// A name for the object in a document that does not parse.
fn guess_object(text: &str, namespace: Option<&str>) -> Option<ObjectRef> {
    let kind = olm_kind_in(text)?;
    let value = |key: &str| {
        let mut fields = pattern!(r#"\b(name|namespace)"?:\s*["']?([\w.-]+)"#).all_groups(text);
        fields.find(|[found, _]| *found == key).map(|[_, value]| value)
    };
    let namespace = value("namespace").or(namespace).unwrap_or("default");
    let namespace = if kind.endpoint().namespaced { namespace } else { "" };
    Some(ObjectRef::new(kind, namespace, value("name").unwrap_or_default()))
}

fn note_account(object: &Node, namespace: &str, read: &mut ManifestFiles) {
    let key = |node: &Node, namespace: &str| {
        let own = Some(node.text("namespace")).filter(|own| !own.is_empty());
        Key::new(own.unwrap_or(namespace), node.text("name"))
    };
    let nothing = Node::new(0, Data::Null);
    let own = key(object.field("metadata").unwrap_or(&nothing), namespace);
    match object.text("kind") {
        "ServiceAccount" => drop(read.service_accounts.insert(own)),
        "RoleBinding" | "ClusterRoleBinding" => {
            let subjects = object.list("subjects").iter();
            let accounts = subjects.filter(|subject| subject.text("kind") == "ServiceAccount");
            read.bound_accounts.extend(accounts.map(|account| key(account, &own.namespace)));
        }
        _ => {}
    }
}
