//! Views of catalog content.
