//! Takes the objects out of YAML and JSON documents, and notes which lists they complete.

use rayon::prelude::*;
use serde_json::Value;

use super::item::{ListItem, coverage_of, implied_kind, split_json_list};
use super::layout::{Collector, ExpectedList};
use super::parse::ParsedFile;
use super::yaml_list;
use crate::source::document::{self, Section};

impl ParsedFile {
    /// Adds all that can be read, and returns the first problem.
    pub fn add_text(&mut self, whole: Section, list: Option<&ExpectedList>) -> Option<String> {
        if let Some((frame, items)) = split_json_list(whole.text, list) {
            return self.add_list(&frame, items, list).err();
        }
        let mut problem = None;
        for section in document::sections(whole.text) {
            let line = section.line.saturating_add(whole.line - 1);
            problem = problem.or(self.add_section(Section { line, ..section }, list).err());
        }
        problem
    }

    fn add_section(&mut self, section: Section, list: Option<&ExpectedList>) -> Result<(), String> {
        let Some((frame, items)) = yaml_list::split(section) else {
            return self.add_documents(section, list);
        };
        let implied = implied_kind(&frame, list);
        let read = |item: &Section| match yaml_list::copy_namespace(item.text) {
            Some(namespace) => Ok(ListItem::of_copy(namespace)),
            None => item.yaml().map(|one| ListItem::new(first_of(one.into_json()), implied)),
        };
        let mut items: Vec<_> = items.par_iter().map(read).collect();
        let problem = items.iter().find_map(|item| item.as_ref().err()).map(ToString::to_string);
        // An alias can tie one item to another, and then only the whole parses.
        if problem.is_some()
            && section.text.contains(" &")
            && let Ok(whole) = section.yaml()
        {
            return self.add(whole.into_json(), list);
        }
        if is_cut_short(&frame, list) {
            items.pop();
        }
        self.add_list(&frame, items.into_iter().flatten().collect(), list)?;
        problem.map_or(Ok(()), Err)
    }

    fn add_documents(
        &mut self,
        section: Section,
        list: Option<&ExpectedList>,
    ) -> Result<(), String> {
        let add = |document: Result<document::Node, document::ReadError>| {
            self.add(document.map_err(|error| error.to_string())?.into_json(), list)
        };
        section.documents().into_iter().map(add).fold(Ok(()), Result::and)
    }

    /// Adds an object, a list or a bare array.
    pub fn add(&mut self, mut document: Value, list: Option<&ExpectedList>) -> Result<(), String> {
        let items = match &mut document {
            Value::Array(items) => std::mem::take(items),
            Value::Object(fields) if fields.contains_key("items") => match fields.remove("items") {
                Some(Value::Array(items)) => items,
                _ => Vec::new(),
            },
            Value::Null => return Ok(()),
            _ => return self.add_single(document, list),
        };
        let implied = implied_kind(&document, list);
        let items = items.into_iter().map(|item| ListItem::new(item, implied)).collect();
        self.add_list(&document, items, list)
    }

    fn add_single(&mut self, document: Value, list: Option<&ExpectedList>) -> Result<(), String> {
        if !document.is_object() {
            return Err("it holds no Kubernetes object".into());
        }
        if document["kind"] == "Status" && document["status"] == "Failure" {
            let message = document["message"].as_str().unwrap_or_default();
            return Err(format!("it holds the API server's error: {message}"));
        }
        let lacks = |field| !document["metadata"][field].is_string();
        let is_cut = match list {
            Some(list) => lacks("name") || (lacks("namespace") && !list.namespace.is_empty()),
            None => document["kind"].as_str().is_none_or(|kind| kind == "List"),
        };
        if is_cut {
            return Err("its object is cut short".into());
        }
        let item = ListItem::new(document, list.map(|list| list.kind));
        match list {
            Some(list) if item.kind.is_none() => return Err(format!("it holds no {}", list.kind)),
            None if item.is_manifest && !self.keeps_manifests => self.manifests += 1,
            _ => self.keep(item, list),
        }
        Ok(())
    }

    fn add_list(
        &mut self,
        frame: &Value,
        items: Vec<ListItem>,
        list: Option<&ExpectedList>,
    ) -> Result<(), String> {
        let is_of_manifests =
            items.iter().any(|item| item.is_manifest) && items.iter().all(|item| !item.was_stored);
        if is_of_manifests && list.is_none() && !self.keeps_manifests {
            self.manifests += items.len();
            return Ok(());
        }
        let covered = list.map_or_else(|| coverage_of(&items), |list| [list.id()].into());
        let has_unnamed_item = items.iter().any(|item| item.is_unidentified);
        items.into_iter().for_each(|item| self.keep(item, list));
        if is_cut_short(frame, list) {
            return Err("its list is cut short".into());
        }
        if has_unnamed_item {
            return Err("an item of its list has no kind".into());
        }
        let is_one_page = frame["metadata"]["continue"].as_str().is_some_and(|c| !c.is_empty());
        // A bare array outside a layout is what a filter such as jq left of a list.
        if !is_one_page && (list.is_some() || !frame.is_array()) {
            self.listed.extend(covered);
        }
        Ok(())
    }

    fn keep(&mut self, item: ListItem, list: Option<&ExpectedList>) {
        let is_inspect = list.is_some_and(|list| list.collector == Collector::Inspect);
        if let Some(kind) = item.kind.filter(|kind| is_inspect && super::is_olm_kind(*kind)) {
            self.collected_together.insert((kind, item.namespace));
        }
        self.newest_event = self.newest_event.max(item.newest_event);
        self.objects.extend(item.object);
    }
}

fn first_of(mut list: Value) -> Value {
    list.get_mut(0).map(Value::take).unwrap_or_default()
}

/// kubectl and oc write `kind` after `items`, so YAML that was cut still parses, but lacks it.
fn is_cut_short(frame: &Value, list: Option<&ExpectedList>) -> bool {
    let writes_kind = list.is_none_or(|list| list.collector == Collector::Inspect);
    writes_kind && frame["apiVersion"].is_string() && !frame["kind"].is_string()
}
