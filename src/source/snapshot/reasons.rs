//! How format 1 spells what was not captured, and why. These strings are the file format: they
//! stay as they are when a report is reworded.

use serde::{Deserialize, Serialize};

use crate::model::text::mask;
use crate::model::{Fetched, Key, Kind, ObjectRef, Skipped, Unavailable, Unchecked};
use crate::pattern;

const NOT_IN_DUMP: &str = "not in the dump";
const PROBES_DISABLED: &str = "--no-probe was given";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct SavedReason(pub Unavailable);

pub type Saved<T> = Result<T, SavedReason>;

pub fn save<A, B>(datum: Fetched<A>, with: impl FnOnce(A) -> B) -> Saved<B> {
    datum.map(with).map_err(SavedReason)
}

pub fn restore<A, B>(datum: Saved<A>, with: impl FnOnce(A) -> B) -> Fetched<B> {
    datum.map(with).map_err(|why| why.0)
}

impl From<SavedReason> for String {
    fn from(why: SavedReason) -> Self {
        match why.0 {
            Unavailable::Forbidden { verb, resource, namespace } if namespace.is_empty() => {
                format!("forbidden; it takes {verb} on {resource} cluster-wide")
            }
            Unavailable::Forbidden { verb, resource, namespace } => {
                format!("forbidden; it takes {verb} on {resource} in {namespace}")
            }
            Unavailable::NotInDump => NOT_IN_DUMP.into(),
            Unavailable::ProbesDisabled => PROBES_DISABLED.into(),
            other => mask(other.to_string()),
        }
    }
}

impl From<String> for SavedReason {
    fn from(text: String) -> Self {
        let forbidden =
            pattern!(r"^forbidden; it takes ([a-z ]+) on (\S+) (?:cluster-wide|in (\S+))$");
        Self(match (text.as_str(), forbidden.groups(&text)) {
            (_, Some([verb, resource, place])) => Unavailable::forbidden(verb, resource, place),
            (NOT_IN_DUMP, _) => Unavailable::NotInDump,
            (PROBES_DISABLED, _) => Unavailable::ProbesDisabled,
            _ => Unavailable::Other(text),
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedSkip {
    what: String,
    why: SavedReason,
}

impl From<Skipped> for SavedSkip {
    fn from(Skipped { what, why }: Skipped) -> Self {
        let what = match what {
            Unchecked::List(kind, namespace) if namespace.is_empty() => kind.resource(),
            Unchecked::List(kind, namespace) => format!("{} in {namespace}", kind.resource()),
            Unchecked::Object(object) => format!("{} {}", object.kind, object.key()),
            Unchecked::File(path) => format!("file {path}"),
            other => other.to_string(),
        };
        Self { what, why: SavedReason(why) }
    }
}

impl From<SavedSkip> for Skipped {
    fn from(SavedSkip { what, why }: SavedSkip) -> Self {
        Self { what: subject(&what).unwrap_or(Unchecked::Other(what)), why: why.0 }
    }
}

fn subject(text: &str) -> Option<Unchecked> {
    if let Some(path) = text.strip_prefix("file ") {
        return Some(Unchecked::File(path.into()));
    }
    let kinds = || Kind::ALL.iter().copied();
    let (resource, namespace) = text.split_once(" in ").unwrap_or((text, ""));
    if let Some(kind) = kinds().find(|kind| kind.resource() == resource) {
        return Some(Unchecked::List(kind, namespace.into()));
    }
    let (name, key) = text.split_once(' ')?;
    let kind = kinds().find(|kind| kind.name() == name)?;
    let Key { namespace, name } = match key.split_once('/') {
        Some((namespace, name)) => Key::new(namespace, name),
        None => Key::new("", key),
    };
    Some(Unchecked::Object(ObjectRef { kind, namespace, name }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strings_of_format_1_keep_their_meaning() {
        let pods = Unchecked::List(Kind::Pod, "olm".into());
        let plan = Unchecked::Object(ObjectRef::new(Kind::InstallPlan, "a", "b"));
        let hubs = Unchecked::List(Kind::OperatorHub, String::new());
        for (what, why, typed) in [
            (
                "pods in olm",
                "forbidden; it takes list on pods in olm",
                Skipped::new(pods, Unavailable::forbidden("list", "pods", "olm")),
            ),
            (
                "operatorhubs.config.openshift.io",
                "forbidden; it takes list on operatorhubs cluster-wide",
                Skipped::new(hubs, Unavailable::forbidden("list", "operatorhubs", "")),
            ),
            ("InstallPlan a/b", "not in the dump", Skipped::new(plan, Unavailable::NotInDump)),
            ("something else", "it failed", Skipped::new("something else", "it failed")),
        ] {
            let json = serde_json::json!({"what": what, "why": why});
            assert_eq!(serde_json::to_value(SavedSkip::from(typed.clone())).unwrap(), json);
            assert_eq!(Skipped::from(serde_json::from_value::<SavedSkip>(json).unwrap()), typed);
        }
    }
}
