//! The one reader of YAML and JSON, for dumps, manifests and catalogs.
//!
//! kubectl and opm share a YAML library, so one tree with that library's types serves all three.
//! A catalog is read with [`stream`], which refuses exactly what opm refuses. Everything else is
//! read with [`parse`], which accepts text as people save it.

mod error;
pub mod json;
mod node;
mod opm_syntax;
pub mod scalar;
mod section;
mod stream;
pub mod yaml;

use serde_json::Value;

pub use error::{ReadError, ReadErrorKind};
pub use node::{Data, Node};
pub use section::{Section, is_json, sections};
pub use stream::stream;

use super::text;

/// Whose rules a document is read by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// opm's syntax, in which the last of a repeated key wins. Only a document's size is limited.
    Opm,
    /// Any valid YAML without repeated keys. The size of its file is limited already.
    General,
}

/// The documents of decoded text, without the empty ones. An error in one does not affect the others.
pub fn parse(text: &str) -> impl Iterator<Item = Result<Node<'_>, ReadError>> {
    sections(text).into_iter().flat_map(Section::documents)
}

/// Every document of a file, or the first error.
pub fn values(bytes: &[u8]) -> Result<Vec<Value>, ReadError> {
    let text = text::decode(bytes);
    parse(&text::without_warnings(&text)).map(|node| node.map(Node::into_json)).collect()
}

/// The line after `text`, which starts on `line`.
pub fn line_after(line: u32, text: &[u8]) -> u32 {
    // Sums of bytes compile to wide vector instructions.
    let breaks = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.chunks(128).fold(line, |line, chunk| line.saturating_add(breaks(chunk).into()))
}
