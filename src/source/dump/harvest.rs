//! Turns one file into objects, and into what it proves about the lists that they belong to.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rayon::prelude::*;
use serde_json::Value;
use serde_json::value::RawValue;

use super::place::{Collector, Shelf};
use super::{bulk, capture, clock, yaml_list};
use crate::model::text::mask;
use crate::model::{
    AnyObject, Coverage, Crd, Csv, Kind, LogKey, Skipped, Snapshot, Unavailable, Unchecked,
    Unreadable,
};
use crate::source::text;

/// A kind and a namespace, or [`Coverage::EVERYWHERE`].
pub type ListId = (Kind, String);

#[derive(Default)]
pub struct Harvest {
    pub objects: Vec<Result<AnyObject, Unreadable>>,
    pub listed: BTreeSet<ListId>,
    pub damaged: Vec<(ListId, String)>,
    pub skipped: Vec<Skipped>,
    pub logs: Vec<(LogKey, Vec<u8>)>,
    /// OLM's objects that lie in the inspect layout, which collects those kinds together.
    pub collected_together: BTreeSet<ListId>,
    pub newest_event: Option<Timestamp>,
}

/// One member of a list, reduced as soon as it is parsed.
#[derive(Default)]
struct Item {
    kind: Option<Kind>,
    namespace: String,
    /// `None` for a copied CSV or a kind that is not read.
    object: Option<Result<AnyObject, Unreadable>>,
    newest_event: Option<Timestamp>,
    is_olm_config: bool,
}

impl Harvest {
    pub fn of_file(path: &str, shelf: Option<&Shelf>, bytes: &[u8]) -> Self {
        let bulk = match shelf.map(|shelf| shelf.kind) {
            Some(Kind::Crd) => Crd::BULK,
            Some(Kind::Csv) => Csv::BULK,
            _ => return Self::parse(path, shelf, bytes),
        };
        // The bulk may hold an anchor that the rest refers to, and an error needs its true line.
        let lean = Self::parse(path, shelf, &bulk::cut(bytes, bulk));
        if lean.skipped.is_empty() { lean } else { Self::parse(path, shelf, bytes) }
    }

    fn parse(path: &str, shelf: Option<&Shelf>, bytes: &[u8]) -> Self {
        let mut harvest = Self::default();
        let decoded = text::decode(bytes);
        let (text, logs) = capture::take_apart(&decoded);
        harvest.logs = logs;
        let mut problems = Vec::new();
        if let Some((frame, items)) = split_json_list(&text, shelf) {
            problems.extend(harvest.add_list(&frame, items, shelf).err());
        } else if text::is_json(&text) {
            for document in text::each_document(&text) {
                problems.extend(document.and_then(|value| harvest.add(value, shelf)).err());
            }
        } else {
            for piece in text::yaml_pieces(&text) {
                problems.extend(harvest.add_yaml(piece, shelf).err());
            }
        }
        if shelf.is_some() && text.trim_matches(['-', '\n', ' ']).is_empty() {
            problems.push("it is empty".into());
        }
        if let Some(problem) = problems.into_iter().next() {
            let is_named = |kind: &&Kind| {
                [format!("kind: {kind}\n"), format!("\"{kind}\"")].iter().any(|k| text.contains(k))
            };
            let named = Kind::ALL.iter().filter(is_named).map(|kind| (*kind, String::new()));
            match shelf {
                Some(shelf) => harvest.spoil(path, [shelf.list()], problem),
                None => harvest.spoil(path, named, problem),
            }
        }
        harvest
    }

    pub fn of_unreadable(path: &str, shelf: Option<&Shelf>, why: String) -> Self {
        let mut harvest = Self::default();
        harvest.spoil(path, shelf.map(Shelf::list), why);
        harvest
    }

    /// A copied CSV is not parsed, but it shows that its namespace was collected.
    pub fn of_copy(shelf: &Shelf) -> Self {
        Self { collected_together: [shelf.list()].into(), ..Self::default() }
    }

    fn spoil(&mut self, path: &str, lists: impl IntoIterator<Item = ListId>, why: String) {
        let why = mask(why);
        let reason = format!("{path} cannot be read: {why}");
        self.damaged.extend(lists.into_iter().map(|list| (list, reason.clone())));
        self.skipped.push(Skipped::new(Unchecked::File(path.into()), Unavailable::Damaged(why)));
    }

    fn add_yaml(&mut self, piece: text::YamlPiece, shelf: Option<&Shelf>) -> Result<(), String> {
        let Some(list) = yaml_list::split(piece) else { return self.add(piece.parse()?, shelf) };
        let Ok(frame) = list.frame() else { return self.add(piece.parse()?, shelf) };
        let implied = implied_kind(&frame, shelf);
        let read = |item: &text::YamlPiece| match yaml_list::copy_namespace(item.text) {
            Some(namespace) => {
                Ok(Item { kind: Some(Kind::Csv), namespace: namespace.into(), ..Item::default() })
            }
            None => item.parse().map(|mut one| {
                Item::new(one.get_mut(0).map(Value::take).unwrap_or_default(), implied)
            }),
        };
        let mut items: Vec<Result<Item, String>> = list.items.par_iter().map(read).collect();
        let problem = items.iter().find_map(|item| item.as_ref().err().cloned());
        // An alias can tie one item to another, and then only the whole parses.
        if problem.is_some()
            && piece.text.contains(" &")
            && let Ok(whole) = piece.parse()
        {
            return self.add(whole, shelf);
        }
        if is_cut_short(&frame, shelf) {
            items.pop();
        }
        self.add_list(&frame, items.into_iter().flatten().collect(), shelf)?;
        problem.map_or(Ok(()), Err)
    }

    /// Adds an object, a list or a bare array.
    pub fn add(&mut self, mut document: Value, shelf: Option<&Shelf>) -> Result<(), String> {
        let items = match &mut document {
            Value::Array(items) => std::mem::take(items),
            Value::Object(fields) if fields.contains_key("items") => match fields.remove("items") {
                Some(Value::Array(items)) => items,
                _ => Vec::new(),
            },
            Value::Null => return Ok(()),
            _ => return self.add_single(document, shelf),
        };
        let implied = implied_kind(&document, shelf);
        let items = items.into_iter().map(|item| Item::new(item, implied)).collect();
        self.add_list(&document, items, shelf)
    }

    fn add_single(&mut self, document: Value, shelf: Option<&Shelf>) -> Result<(), String> {
        if !document.is_object() {
            return Err("it holds no Kubernetes object".into());
        }
        let lacks = |field| !document["metadata"][field].is_string();
        if shelf.is_some_and(|shelf| {
            lacks("name") || (lacks("namespace") && !shelf.namespace.is_empty())
        }) {
            return Err("its object is cut short".into());
        }
        self.keep(Item::new(document, shelf.map(|shelf| shelf.kind)), shelf);
        Ok(())
    }

    fn add_list(
        &mut self,
        frame: &Value,
        items: Vec<Item>,
        shelf: Option<&Shelf>,
    ) -> Result<(), String> {
        let covered = match shelf {
            Some(shelf) => [shelf.list()].into(),
            None => coverage_of(&items),
        };
        items.into_iter().for_each(|item| self.keep(item, shelf));
        if is_cut_short(frame, shelf) {
            return Err("its list is cut short".into());
        }
        let is_one_page = frame["metadata"]["continue"].as_str().is_some_and(|c| !c.is_empty());
        // A bare array outside a layout is what a filter such as jq left of a list.
        if !is_one_page && (shelf.is_some() || !frame.is_array()) {
            self.listed.extend(covered);
        }
        Ok(())
    }

    fn keep(&mut self, item: Item, shelf: Option<&Shelf>) {
        let is_inspect = shelf.is_some_and(|shelf| shelf.collector == Collector::Inspect);
        let is_olms = |kind: &Kind| Kind::OLM.contains(kind) || Kind::OLM_V1.contains(kind);
        if let Some(kind) = item.kind.filter(|kind| is_inspect && is_olms(kind)) {
            self.collected_together.insert((kind, item.namespace));
        }
        self.newest_event = self.newest_event.max(item.newest_event);
        self.objects.extend(item.object);
    }

    pub fn store(self, snapshot: &mut Snapshot) {
        self.objects.into_iter().for_each(|object| snapshot.add(object));
        for (kind, place) in self.listed {
            snapshot.objects.coverage_mut(kind).mark_listed(&place);
        }
        for ((kind, place), why) in self.damaged {
            snapshot.objects.coverage_mut(kind).mark_damaged(&place, why);
        }
        snapshot.skipped.extend(self.skipped);
    }
}

impl Shelf {
    fn list(&self) -> ListId {
        (self.kind, self.namespace.clone())
    }
}

impl Item {
    fn new(value: Value, implied: Option<Kind>) -> Self {
        let kind = match (value["apiVersion"].as_str(), value["kind"].as_str()) {
            (Some(version), Some(name)) => Kind::identify(version, name),
            (_, name) => implied.filter(|kind| name.is_none_or(|name| name == kind.name())),
        };
        Self {
            kind,
            namespace: value["metadata"]["namespace"].as_str().unwrap_or_default().into(),
            newest_event: clock::newest_event(&value),
            is_olm_config: value["kind"] == "OLMConfig",
            object: (kind.map(|kind| AnyObject::parse(kind, value)))
                .filter(|object| !matches!(object, Ok(AnyObject::Csv(csv)) if csv.is_copy())),
        }
    }
}

/// A JSON list without its items, and the items, parsed one at a time: as one tree they would take
/// ten times the file's size. `None` for any other text, and for one with an error.
fn split_json_list(text: &str, shelf: Option<&Shelf>) -> Option<(Value, Vec<Item>)> {
    let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(text).ok()?;
    let items: Vec<&RawValue> = serde_json::from_str(fields.remove("items")?.get()).ok()?;
    let frame = serde_json::to_value(fields).ok()?;
    let implied = implied_kind(&frame, shelf);
    let read = |item: &&RawValue| Some(Item::new(serde_json::from_str(item.get()).ok()?, implied));
    Some((frame, items.par_iter().map(read).collect::<Option<_>>()?))
}

/// The items of a list taken raw from the API have no kind of their own.
fn implied_kind(frame: &Value, shelf: Option<&Shelf>) -> Option<Kind> {
    let typed = || {
        let name = frame["kind"].as_str()?.strip_suffix("List")?;
        Kind::identify(frame["apiVersion"].as_str()?, name)
    };
    typed().or(shelf.map(|shelf| shelf.kind))
}

/// kubectl and oc write `kind` after `items`, so YAML that was cut still parses, but lacks it.
fn is_cut_short(frame: &Value, shelf: Option<&Shelf>) -> bool {
    let writes_kind = shelf.is_none_or(|shelf| shelf.collector == Collector::Inspect);
    writes_kind && frame["apiVersion"].is_string() && !frame["kind"].is_string()
}

/// A list does not say what was asked for, so its items must: each kind that it holds, in all
/// namespaces if they span several.
fn coverage_of(items: &[Item]) -> BTreeSet<ListId> {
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
