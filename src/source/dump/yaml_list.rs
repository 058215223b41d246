//! Takes apart YAML in the form that kubectl writes, without parsing it.
//!
//! Items then parse one at a time and in parallel, a damaged one spares the others, and copied
//! CSVs, which can be nearly all of a dump, are never parsed. Any other form goes to the parser whole.

use memchr::memmem;
use serde_json::Value;

use crate::source::text::YamlPiece;

pub struct List<'a> {
    before: &'a str,
    /// Each is a sequence of one.
    pub items: Vec<YamlPiece<'a>>,
    after: &'a str,
}

impl List<'_> {
    /// The list without its items.
    pub fn frame(&self) -> Result<Value, String> {
        YamlPiece { text: &format!("{}{}", self.before, self.after), lines_before: 0 }.parse()
    }
}

pub fn split(piece: YamlPiece<'_>) -> Option<List<'_>> {
    const OPENING: &str = "\nitems:\n";
    let text = piece.text;
    let opening = memmem::find(text.as_bytes(), b"\nitems:\n- ")?;
    let before = &text[..=opening];
    let mut offset = opening + OPENING.len();
    let first_line = piece.lines_before + before.lines().count() + 1;
    let mut starts = Vec::new();
    for (number, line) in text[offset..].split_inclusive('\n').enumerate() {
        if line.starts_with("- ") {
            starts.push((offset, first_line + number));
        } else if !line.starts_with([' ', '\n', '#']) {
            break;
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([offset]);
    let items = (starts.iter().zip(ends))
        .map(|(&(start, lines_before), end)| YamlPiece { text: &text[start..end], lines_before });
    Some(List { before, items: items.collect(), after: &text[offset..] })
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
