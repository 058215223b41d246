//! Reads the manifests that a user is about to apply.
