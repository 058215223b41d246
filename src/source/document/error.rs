//! Why a document could not be read.

use std::io;

use crate::source::limits;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message} at line {line}")]
pub struct ReadError {
    pub kind: ReadErrorKind,
    pub line: u32,
    /// It never quotes a value, which may be a credential.
    pub message: String,
    /// What to do, where the kind alone does not say.
    pub fix: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadErrorKind {
    Io,
    Syntax,
    Limit,
    /// Text that opm drops without an error.
    Ignored,
}

impl ReadError {
    pub fn new(kind: ReadErrorKind, line: u32, message: impl Into<String>) -> Self {
        Self { kind, line, message: message.into(), fix: None }
    }

    pub fn with_fix(self, fix: &'static str) -> Self {
        Self { fix: Some(fix), ..self }
    }

    pub fn syntax(line: u32, message: impl Into<String>) -> Self {
        Self::new(ReadErrorKind::Syntax, line, message)
    }

    pub fn unreadable(line: u32, error: &io::Error) -> Self {
        Self::new(ReadErrorKind::Io, line, format!("cannot be read: {error}"))
    }

    pub(super) fn too_large(line: u32) -> Self {
        let (size, values) = (limits::size(limits::DOCUMENT_BYTES as u64), limits::DOCUMENT_VALUES);
        let message = format!("a document exceeds {size} or {values} values");
        Self::new(ReadErrorKind::Limit, line, message)
    }

    pub(super) fn too_deep(line: u32) -> Self {
        let message = format!("a document is nested more than {} levels deep", limits::DEPTH);
        Self::new(ReadErrorKind::Limit, line, message)
    }
}
