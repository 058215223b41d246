//! Splits a YAML list in the form that kubectl writes, without parsing it.
//!
//! Items then parse one at a time and in parallel, a damaged one does not affect the others, and copied
//! CSVs, which can be nearly all of a dump, are never parsed. Any other form goes to the parser whole.

use memchr::memmem;
use serde_json::Value;

use crate::source::document::{Section, line_after};

/// The list without its items, and each item as a sequence of one.
pub fn split(section: Section<'_>) -> Option<(Value, Vec<Section<'_>>)> {
    const OPENING: &str = "\nitems:\n";
    let text = section.text;
    let opening = memmem::find(text.as_bytes(), OPENING.as_bytes())?;
    let mut offset = opening + OPENING.len();
    // kubectl puts the dashes level with the key, and yq indents them.
    let dash = ["- ", "  - "].into_iter().find(|dash| text[offset..].starts_with(dash))?;
    let first_line = line_after(section.line, &text.as_bytes()[..offset]);
    let mut starts = Vec::new();
    for (line, number) in text[offset..].split_inclusive('\n').zip(first_line..=u32::MAX) {
        if line.starts_with(dash) {
            starts.push((offset, number));
        } else if !line.starts_with([' ', '\n', '#']) {
            break;
        }
        offset += line.len();
    }
    let frame = format!("{}{}", &text[..=opening], &text[offset..]);
    let frame = Section { text: &frame, line: section.line }.yaml().ok()?.into_json();
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([offset]);
    let item = |(&(start, line), end)| Section { text: &text[start..end], line };
    Some((frame, starts.iter().zip(ends).map(item).collect()))
}

/// The namespace of a list's item, if the item is a copied CSV.
pub fn copy_namespace(item: &str) -> Option<&str> {
    let find = |text: &str, what: &str| memmem::find(text.as_bytes(), what.as_bytes());
    find(item, "\n  kind: ClusterServiceVersion\n")?;
    let metadata = item.get(find(item, "\n  metadata:\n")?..find(item, "\n  spec:\n")?)?;
    find(metadata, "\n      olm.copiedFrom: ")?;
    let (_, rest) = metadata.split_once("\n    namespace: ")?;
    Some(rest.lines().next()?.trim_matches('"'))
}

/// Whether the start of a file that holds one CSV shows it to be a copy.
pub fn is_copy(file: &[u8]) -> bool {
    let metadata = memmem::find(file, b"\nspec:\n").map_or(file, |end| &file[..end]);
    let is_single = memmem::find(metadata, b"\nkind: ClusterServiceVersion\n").is_some();
    is_single && memmem::find(metadata, b"\n    olm.copiedFrom: ").is_some()
}
