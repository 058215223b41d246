//! What the name of a CSV says by convention, for when neither the CSV nor its bundle was read.

use crate::catalog::version::Version;
use crate::pattern;

/// `queue.v1.2.0` is `queue` and `1.2.0`.
pub fn split(name: &str) -> Option<(&str, Version)> {
    let [prefix, version] = pattern!(r"^(.*?)[.-]?v?(\d+\.\d+\.\d+\S*)$").groups(name)?;
    Some((prefix, Version::parse_tolerant(version).ok()?))
}
