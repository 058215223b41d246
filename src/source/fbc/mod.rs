//! Reads file-based catalogs.
