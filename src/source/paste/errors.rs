//! The errors that kubectl printed where objects were expected.

use crate::model::Kind;
use crate::model::text::mask;
use crate::pattern;

/// A request whose objects are missing from the text.
#[derive(Debug, PartialEq, Eq)]
pub struct FailedRequest {
    /// The kind and namespace, if the error names them. The namespace is empty for all of them.
    pub list: Option<(Kind, String)>,
    pub message: String,
}

impl FailedRequest {
    /// `None` for any other line, and for an error about a kind that is not read. NotFound hides
    /// no object.
    pub fn parse(line: &str) -> Option<Self> {
        const STARTS: [&str; 9] = [
            "Error from server (Forbidden)",
            "Error from server (Unauthorized)",
            "Error from server (Timeout)",
            "Error from server (ServiceUnavailable)",
            "Error from server (InternalError)",
            "Error from server (TooManyRequests)",
            "error: You must be logged in",
            "Unable to connect to the server",
            "The connection to the server",
        ];
        if !STARTS.iter().any(|start| line.starts_with(start)) {
            return None;
        }
        let message = mask(line.chars().take(300).collect::<String>());
        let refused = pattern!(r#"cannot (\w+) resource "([^"]+)" in API group "([^"]*)""#);
        let Some([verb, plural, group]) = refused.groups(line) else {
            return Some(Self { list: None, message });
        };
        let kind = Kind::from_plural(plural).filter(|kind| kind.endpoint().group == group)?;
        let [namespace] = pattern!(r#"in the namespace "([^"]+)""#).groups(line).unwrap_or([""]);
        matches!(verb, "get" | "list")
            .then(|| Self { list: Some((kind, namespace.into())), message })
    }
}
