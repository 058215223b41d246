//! The shape of a CRD's schema: which fields the API server keeps, and which it prunes.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::{Crd, api_structs};

api_structs! {
    struct CrdSchema {
        #[serde(rename = "openAPIV3Schema")]
        root: Option<SchemaNode>,
    }

    struct SchemaNode {
        properties: BTreeMap<String, SchemaNode>,
        #[serde(deserialize_with = "node_if_object")]
        items: Option<Box<SchemaNode>>,
        #[serde(deserialize_with = "node_if_object")]
        additional_properties: Option<Box<SchemaNode>>,
        #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
        preserves_unknown_fields: bool,
    }
}

/// JSON Schema also allows a list or a boolean in these places.
fn node_if_object<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Box<SchemaNode>>, D::Error> {
    let value = serde_json::Value::deserialize(input)?;
    Ok(value.is_object().then(|| Deserialize::deserialize(value).ok()).flatten())
}

impl SchemaNode {
    /// Adds the paths of the fields that this schema keeps and `other` prunes.
    fn lost_in(&self, other: &Self, path: &str, lost: &mut Vec<String>) {
        if self.preserves_unknown_fields && !other.preserves_unknown_fields {
            lost.push(format!("{path}.*"));
        }
        let named = self.properties.iter().map(|(name, node)| {
            (&**name, node, other.properties.get(name).or(other.additional_properties.as_deref()))
        });
        let items = self.items.as_deref().map(|node| ("[]", node, other.items.as_deref()));
        let values = self.additional_properties.as_deref();
        let values = values.map(|node| ("*", node, other.additional_properties.as_deref()));
        for (name, node, kept) in named.chain(items).chain(values) {
            let is_implied = path.is_empty() && matches!(name, "apiVersion" | "kind" | "metadata");
            match kept {
                _ if is_implied => {}
                Some(kept) => node.lost_in(kept, &format!("{path}.{name}"), lost),
                None if other.preserves_unknown_fields => {}
                None => lost.push(format!("{path}.{name}")),
            }
        }
    }
}

impl Crd {
    /// The fields that objects of an older stored version lose when they are written again. `None`
    /// if that takes a schema which was not read.
    pub fn fields_lost_on_rewrite(&self) -> Option<Vec<String>> {
        let (versions, mut lost) = (&self.spec.versions, Vec::new());
        if self.spec.conversion.webhook.client_config.service.is_some() {
            return Some(lost);
        }
        let storage = versions.iter().find(|version| version.storage)?;
        for name in self.status.stored_versions.iter().filter(|name| **name != storage.name) {
            let old = versions.iter().find(|version| version.name == *name)?;
            old.schema.root.as_ref()?.lost_in(storage.schema.root.as_ref()?, "", &mut lost);
        }
        lost.sort();
        lost.dedup();
        Some(lost.iter().map(|path| path.trim_start_matches('.').replace(".[]", "[]")).collect())
    }

    /// Schemas are large, and matter only while objects are stored in several versions.
    pub(super) fn drop_unused_schemas(&mut self) {
        if self.status.stored_versions.len() < 2 {
            self.spec.versions.iter_mut().for_each(|version| version.schema.root = None);
        }
    }

    /// Whether a YAML file has a CRD whose schemas are needed.
    pub fn needs_schemas(file: &[u8]) -> bool {
        memchr::memmem::find_iter(file, b"storedVersions:").any(|start| {
            let mut lines = file[start..].split(|byte| *byte == b'\n');
            let first = lines.next().unwrap_or_default();
            let items = lines.take(2).filter(|line| line.trim_ascii_start().starts_with(b"- "));
            first.contains(&b',') || items.filter(|line| !line.contains(&b':')).count() == 2
        })
    }
}
