//! Tests that need a program or data from outside the repository.

use std::io::Write;
use std::path::PathBuf;

/// The path in an environment variable. Without it, says what is left out.
pub fn path_from(variable: &str, left_out: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        // Straight to stderr, past the test runner's capture.
        let mut stderr = std::io::stderr().lock();
        writeln!(stderr, "left out: {left_out}, because {variable} is not set").unwrap();
    }
    path
}
