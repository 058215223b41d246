//! One member of a list, reduced as soon as it is parsed.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rayon::prelude::*;
use serde_json::Value;
use serde_json::value::RawValue;

use super::clock;
use super::layout::ExpectedList;
use super::parse::ListId;
use crate::model::{AnyObject, Coverage, Kind, Unreadable};

#[derive(Default)]
pub struct ListItem {
    pub kind: Option<Kind>,
    pub namespace: String,
    /// `None` for a copied CSV or a kind that is not read.
    pub object: Option<Result<AnyObject, Unreadable>>,
    pub newest_event: Option<Timestamp>,
    /// It has a status, or a field that only the API server writes.
    pub was_stored: bool,
    /// It is of one of OLM's kinds, and was not stored.
    pub is_manifest: bool,
    /// Neither it nor its list names a kind.
    pub is_unidentified: bool,
    is_olm_config: bool,
}

impl ListItem {
    pub fn new(value: Value, implied: Option<Kind>) -> Self {
        let kind = match (value["apiVersion"].as_str(), value["kind"].as_str()) {
            (Some(version), Some(name)) => Kind::identify(version, name),
            // A paste often misses its first line.
            (None, Some(name)) => Kind::ALL.iter().copied().find(|kind| kind.name() == name),
            (_, None) => implied,
        };
        let is_set = |field| !value["metadata"][field].is_null();
        let was_stored = value["status"].as_object().is_some_and(|status| !status.is_empty())
            || ["uid", "resourceVersion", "creationTimestamp"].into_iter().any(is_set);
        Self {
            kind,
            namespace: value["metadata"]["namespace"].as_str().unwrap_or_default().into(),
            newest_event: clock::newest_event(&value),
            was_stored,
            is_manifest: !was_stored && kind.is_some_and(super::is_olm_kind),
            is_unidentified: kind.is_none()
                && value["kind"].is_null()
                && value["apiVersion"].is_string(),
            is_olm_config: value["kind"] == "OLMConfig",
            object: (kind.map(|kind| AnyObject::parse(kind, value)))
                .filter(|object| !matches!(object, Ok(AnyObject::Csv(csv)) if csv.is_copy())),
        }
    }

    pub fn of_copy(namespace: &str) -> Self {
        Self {
            kind: Some(Kind::Csv),
            namespace: namespace.into(),
            was_stored: true,
            ..Self::default()
        }
    }
}

/// A JSON list without its items, and the items, parsed one at a time: as one tree they would take
/// ten times the file's size. `None` for any other text, and for one with an error.
pub fn split_json_list(text: &str, list: Option<&ExpectedList>) -> Option<(Value, Vec<ListItem>)> {
    let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(text).ok()?;
    let items: Vec<&RawValue> = serde_json::from_str(fields.remove("items")?.get()).ok()?;
    let frame = serde_json::to_value(fields).ok()?;
    let implied = implied_kind(&frame, list);
    let read =
        |item: &&RawValue| Some(ListItem::new(serde_json::from_str(item.get()).ok()?, implied));
    Some((frame, items.par_iter().map(read).collect::<Option<_>>()?))
}

/// The items of a list taken raw from the API have no kind of their own.
pub fn implied_kind(frame: &Value, list: Option<&ExpectedList>) -> Option<Kind> {
    let typed = || {
        let name = frame["kind"].as_str()?.strip_suffix("List")?;
        Kind::identify(frame["apiVersion"].as_str()?, name)
    };
    typed().or(list.map(|list| list.kind))
}

/// A list does not say what was asked for, so its items must: each kind that it holds, in all
/// namespaces if they span several.
pub fn coverage_of(items: &[ListItem]) -> BTreeSet<ListId> {
    let namespaces: BTreeSet<&str> =
        items.iter().map(|item| item.namespace.as_str()).filter(|name| !name.is_empty()).collect();
    let only = namespaces.first().copied().filter(|_| namespaces.len() == 1);
    let mut kinds: BTreeSet<Kind> = items.iter().filter_map(|item| item.kind).collect();
    // Nobody asks for OLMConfig by name beside these: it came with the category `olm`.
    let with_category = [Kind::CatalogSource, Kind::Csv, Kind::OperatorGroup];
    if items.iter().any(|item| item.is_olm_config)
        && with_category.iter().all(|k| kinds.contains(k))
    {
        kinds.extend(Kind::OLM);
    }
    let place = |kind: Kind| only.filter(|_| kind.endpoint().namespaced);
    kinds.into_iter().map(|k| (k, place(k).unwrap_or(Coverage::EVERYWHERE).into())).collect()
}
