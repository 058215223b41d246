//! Finds causes.
