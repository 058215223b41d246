//! Versions, read as OLM reads them.
