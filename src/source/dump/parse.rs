//! Turns one file into objects, and into what it proves about the lists that they belong to.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::layout::ExpectedList;
use super::{bulk, info_dump, loose};
use crate::model::text::mask;
use crate::model::{
    AnyObject, Coverage, Crd, Csv, Kind, LogKey, Meta, ObjectRef, Skipped, Snapshot, Unavailable,
    Unchecked, Unreadable,
};
use crate::source::document::Section;
use crate::source::paste::{self, Excerpt, FailedRequest, OutputForm, Paste, describe};
use crate::source::text;

/// A kind and a namespace, or an empty one for all namespaces.
pub type ListId = (Kind, String);

/// What a support bundle writes over a value. YAML would read it as an alias.
const REDACTED: &str = "***HIDDEN***";

#[derive(Default)]
pub struct ParsedFile {
    pub objects: Vec<Result<AnyObject, Unreadable>>,
    /// From `kubectl describe`, which shows less than the object itself.
    pub described: Vec<Result<AnyObject, Unreadable>>,
    /// OLM's objects that were never applied.
    pub manifests: usize,
    /// The caller guarantees that every object is from a cluster.
    pub keeps_manifests: bool,
    pub listed: BTreeSet<ListId>,
    pub damaged: Vec<(ListId, String)>,
    /// A part was not read, and nothing shows what it holds.
    pub may_hide_anything: bool,
    /// Its path, if it is an archive.
    pub archive: Option<String>,
    pub skipped: Vec<Skipped>,
    pub logs: Vec<(LogKey, Vec<u8>)>,
    /// OLM's objects in the inspect layout, which collects those kinds together.
    pub collected_together: BTreeSet<ListId>,
    pub newest_event: Option<Timestamp>,
    /// It holds output of kubectl, of whatever kind.
    pub has_documents: bool,
}

impl ParsedFile {
    /// A file whose path says what it holds.
    pub fn of_expected(path: &str, list: &ExpectedList, bytes: &[u8]) -> Self {
        let parse = |bytes: &[u8]| {
            let text = text::decode(bytes);
            let text = without_redaction(&text);
            let mut parsed = Self::default();
            let problem = match text.trim_matches(['-', '\n', ' ']) {
                "" => Some("it is empty".into()),
                _ => parsed.add_text(Section { text: &text, line: 1 }, Some(list)),
            };
            let Some(problem) = problem else { return parsed };
            // Someone may have saved it again from a terminal.
            let paste = paste::scan(&text);
            let holds_output = !paste.excerpts.is_empty() || !paste.failures.is_empty();
            if holds_output && !paste.has_text_after_output {
                return Self::of_paste(path, paste, Some(list));
            }
            parsed.record_damage(path, [list.id()], problem);
            parsed
        };
        let bulk = match list.kind {
            Kind::Crd if !Crd::needs_schemas(bytes) => Crd::BULK,
            Kind::Csv => Csv::BULK,
            _ => return parse(bytes),
        };
        // The bulk may hold an anchor that the rest refers to, and an error needs its true line.
        let short = parse(&bulk::cut(bytes, bulk));
        if short.skipped.is_empty() { short } else { parse(bytes) }
    }

    /// Any other file. One that was given by name must hold objects, as must a YAML or JSON file
    /// unless it is valid and holds something else.
    pub fn of_loose(path: &str, bytes: &[u8], was_given: bool) -> Self {
        let decoded = text::decode(bytes);
        let (text, logs) = info_dump::take_logs(&decoded);
        let text = without_redaction(&text);
        let text = paste::without_markup(&text);
        let mut parsed = Self { logs, ..Self::of_paste(path, paste::scan(&text), None) };
        if !parsed.has_content()
            && (was_given || loose::is_data_file(path))
            && let Some(why) = loose::why_no_objects(path, &text, was_given)
        {
            parsed.record_damage(path, loose::lists_in(path, &text), why);
        }
        parsed
    }

    pub fn of_unreadable(path: &str, list: Option<&ExpectedList>, why: String) -> Self {
        let mut parsed = Self::default();
        let lists = list.map_or_else(|| loose::lists_in(path, ""), |list| vec![list.id()]);
        parsed.record_damage(path, lists, why);
        parsed
    }

    /// With `None`, it may hold anything.
    pub fn of_unreadable_folder(path: &str, lists: Option<Vec<ListId>>, why: String) -> Self {
        let mut parsed = Self::default();
        let may_hide_anything = lists.is_none();
        parsed.record_damage(path, lists.unwrap_or_default(), why);
        Self { may_hide_anything, ..parsed }
    }

    /// A support bundle's errors, by the name of each custom resource that it could not list.
    pub fn of_collector_errors(path: &str, bytes: &[u8]) -> Self {
        let text = text::decode(bytes);
        let kinds = Kind::ALL.iter().filter(|kind| super::is_olm_kind(**kind));
        let failed: Vec<ListId> = (kinds.filter(|kind| text.contains(&kind.resource())))
            .map(|kind| (*kind, String::new()))
            .collect();
        let mut parsed = Self::default();
        if let Some((kind, _)) = failed.first() {
            let why = format!("it says that {} could not be listed", kind.resource());
            parsed.record_damage(path, failed, why);
        }
        parsed
    }

    /// A copied CSV is not parsed, but it shows that its namespace was collected.
    pub fn of_copy(list: &ExpectedList) -> Self {
        Self { collected_together: [list.id()].into(), ..Self::default() }
    }

    pub fn store(self, snapshot: &mut Snapshot) {
        self.objects.into_iter().for_each(|object| snapshot.add(object));
        for described in self.described {
            let is_known = described.as_ref().is_ok_and(|object| {
                let Meta { namespace, name, .. } = object.meta();
                snapshot.objects.meta(&ObjectRef::new(object.kind(), namespace, name)).is_some()
            });
            if !is_known {
                snapshot.add(described);
            }
        }
        for (kind, namespace) in self.listed {
            snapshot.objects.coverage_mut(kind).mark_listed(&namespace);
        }
        if self.may_hide_anything {
            snapshot.unread_in.insert(Coverage::EVERYWHERE.into());
        }
        for ((kind, namespace), why) in self.damaged {
            snapshot.objects.coverage_mut(kind).mark_damaged(&namespace, why);
            if super::decides_verdict(kind) {
                snapshot.unread_in.insert(namespace);
            }
        }
        snapshot.skipped.extend(self.skipped);
    }

    fn has_content(&self) -> bool {
        self.has_documents || !self.skipped.is_empty() || !self.logs.is_empty()
    }

    fn of_paste(path: &str, paste: Paste, list: Option<&ExpectedList>) -> Self {
        let mut parsed = Self { has_documents: !paste.excerpts.is_empty(), ..Self::default() };
        let lists =
            |text: &str| list.map_or_else(|| loose::lists_in(path, text), |list| vec![list.id()]);
        for excerpt in &paste.excerpts {
            if let Some(problem) = parsed.add_excerpt(excerpt, list) {
                parsed.record_damage(path, lists(&excerpt.text), problem);
            }
        }
        for FailedRequest { list, message } in paste.failures {
            let lists = list.map_or_else(|| lists(""), |list| vec![list]);
            parsed.record_damage(path, lists, format!("it holds kubectl's error: {message}"));
        }
        if parsed.manifests > 0 {
            let why = "it holds manifests, which have no status to diagnose. \
                       `kubectl olm validate -f FILE` checks them";
            parsed.skipped.push(Skipped::new(Unchecked::File(path.into()), why));
        }
        parsed
    }

    /// Without `lists`, the file may hold anything. It is named once, with its first problem.
    pub fn record_damage(&mut self, path: &str, lists: impl Into<Vec<ListId>>, why: String) {
        let (lists, why) = (lists.into(), mask(why));
        let reason = format!("{path} could not be read: {why}");
        self.may_hide_anything |= lists.is_empty();
        self.damaged.extend(lists.into_iter().map(|list| (list, reason.clone())));
        if self.skipped.is_empty() {
            self.skipped
                .push(Skipped::new(Unchecked::File(path.into()), Unavailable::Damaged(why)));
        }
    }

    /// Returns the first problem, as [`Self::add_text`] does.
    fn add_excerpt(&mut self, excerpt: &Excerpt, list: Option<&ExpectedList>) -> Option<String> {
        if excerpt.form == OutputForm::Description {
            let description = describe::parse(&excerpt.text);
            self.newest_event = self.newest_event.max(description.time);
            self.described.extend(description.objects);
            return None;
        }
        let complete = excerpt.is_shortened.then(|| self.listed.clone());
        let problem = self.add_text(Section { text: &excerpt.text, line: excerpt.line }, list);
        // A list from which lines were removed proves no absence.
        if let Some(complete) = complete {
            self.listed = complete;
        }
        problem
    }
}

fn without_redaction(text: &str) -> std::borrow::Cow<'_, str> {
    match memchr::memmem::find(text.as_bytes(), REDACTED.as_bytes()) {
        Some(_) => text.replace(REDACTED, "hidden").into(),
        None => text.into(),
    }
}
