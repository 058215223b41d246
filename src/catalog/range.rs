//! Version ranges, in the grammar of blang/semver.
