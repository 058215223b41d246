//! Files outside a collector's layout: which to parse, and which to report as not read.

use super::parse::ListId;
use crate::model::{Coverage, Kind};
use crate::source::document::{self, Data};
use crate::source::{paste, text};

/// How much of a file decides whether it is parsed.
pub const HEAD_BYTES: u64 = 64 << 10;

/// Formats that hold no output of kubectl.
const OTHER_FORMATS: [&str; 12] =
    ["db", "docx", "gif", "html", "jpeg", "jpg", "pcap", "pdf", "png", "pptx", "swp", "xlsx"];

/// Folders in which a must-gather keeps the output of other tools, which may be empty or archived.
const OTHER_TOOLS: [&str; 5] =
    ["etcd_info", "ingress_controllers", "monitoring", "nodes", "pod_network_connectivity_check"];

#[derive(Debug, PartialEq, Eq)]
pub enum Relevance {
    Parse,
    Irrelevant,
    Archive,
    /// It may hold objects, and cannot be parsed.
    Unreadable(&'static str),
}

pub fn relevance(path: &str, head: &[u8]) -> Relevance {
    let is_named = kind_in_name(path).is_some_and(super::decides_verdict);
    if is_other_format(path) {
        return Relevance::Irrelevant;
    }
    if super::walk::archive_format(head).is_some() {
        return if is_other_output(path) { Relevance::Irrelevant } else { Relevance::Archive };
    }
    if is_data_file(path) {
        return Relevance::Parse;
    }
    let text = text::decode(head);
    if text.contains('\0') && (is_named || text.replace('\0', "").contains("apiVersion")) {
        return Relevance::Unreadable(NOT_TEXT);
    }
    if is_named && text.trim().is_empty() {
        return Relevance::Unreadable(EMPTY);
    }
    // A log may quote an object that is long gone, so there it must come first.
    let last_line = if extension(path) == "log" { 10 } else { u32::MAX };
    let text = paste::without_markup(&text);
    let paste = paste::scan(&text);
    let has_output = paste.excerpts.iter().any(|excerpt| excerpt.line <= last_line)
        || paste.failures.iter().any(|failure| failure.list.is_some())
        || (!paste.failures.is_empty() && text::without_warnings(&text).trim().is_empty())
        || text.starts_with(super::info_dump::LOG_START);
    if has_output { Relevance::Parse } else { Relevance::Irrelevant }
}

const EMPTY: &str = "it is empty";
const NOT_TEXT: &str = "it is neither UTF-8 nor UTF-16 with a byte-order mark";

pub fn is_other_format(path: &str) -> bool {
    OTHER_FORMATS.contains(&&*extension(path)) || path.ends_with(".DS_Store")
}

/// Whether its name says YAML or JSON, and no other tool wrote it.
pub fn is_data_file(path: &str) -> bool {
    ["json", "kyaml", "yaml", "yml"].contains(&&*extension(path)) && !is_other_output(path)
}

fn is_other_output(path: &str) -> bool {
    let is_in_folder = path.split(['/', '\\']).any(|folder| OTHER_TOOLS.contains(&folder));
    is_in_folder && !kind_in_name(path).is_some_and(super::decides_verdict)
}

/// Why a file in which no object was found counts as not read. `None` if it holds something else.
pub fn why_no_objects(path: &str, text: &str, was_given: bool) -> Option<String> {
    const LARGEST_CHECKED: usize = 1 << 20;
    if text.trim().is_empty() {
        return Some(EMPTY.into());
    }
    if text.contains('\0') {
        return Some(NOT_TEXT.into());
    }
    // A refusal that matters was found by the scan of the text.
    const NOTHING_TO_READ: [&str; 3] = [
        "No resources found",
        "Error from server (Forbidden)",
        "error: the server doesn't have a resource type",
    ];
    if text.lines().all(|line| NOTHING_TO_READ.iter().any(|start| line.starts_with(start))) {
        return None;
    }
    let is_about_olm = was_given
        || kind_in_name(path).is_some_and(super::decides_verdict)
        || text.contains("operators.coreos.com/v");
    if text.len() > LARGEST_CHECKED && !is_about_olm {
        return None;
    }
    let text = text::without_warnings(text);
    let is_other_data =
        match document::parse(&text).next().filter(|_| text.len() <= LARGEST_CHECKED) {
            Some(Err(error)) if document::is_json(&text) || !was_given => {
                return Some(error.to_string());
            }
            Some(Ok(node)) => matches!(node.data, Data::Object(_) | Data::List(_)) && !is_about_olm,
            _ => false,
        };
    (!is_other_data).then(|| "it holds no Kubernetes object".into())
}

/// The lists that a damaged file belongs to, going by the kinds that its text or its name shows.
pub fn lists_in(path: &str, text: &str) -> Vec<ListId> {
    let is_named = |kind: &Kind| {
        [format!("kind: {kind}\n"), format!("\"{kind}\"")].iter().any(|name| text.contains(name))
    };
    let kinds = Kind::ALL.iter().copied().filter(is_named).chain(kind_in_name(path));
    kinds.map(|kind| (kind, Coverage::EVERYWHERE.into())).collect()
}

/// `team-subscriptions.yaml`, `csv.json` or `installplans/a.yaml`.
fn kind_in_name(path: &str) -> Option<Kind> {
    let path = path.to_lowercase();
    let mut parts = path.rsplit(['/', '\\']);
    let (file, folder) = (parts.next()?, parts.next().unwrap_or_default());
    let file = file.strip_suffix(".csv").unwrap_or(file);
    let of_word = |word: &str| match word {
        "sub" | "subs" => Some(Kind::Subscription),
        "csv" | "csvs" => Some(Kind::Csv),
        // People name any file after the namespace that it is about.
        "namespace" => None,
        _ => Kind::from_plural(word).or_else(|| Kind::from_plural(&format!("{word}s"))),
    };
    let words = file.split(|c: char| !c.is_ascii_alphabetic()).filter_map(of_word);
    // OLM's kinds sort first.
    words.chain(Kind::from_plural(folder).filter(|kind| *kind != Kind::Namespace)).min()
}

/// In lower case, and that of the content for a compressed file.
fn extension(path: &str) -> String {
    let name = path.to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
}
