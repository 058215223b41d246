//! What could not be checked, and why. Code matches on the enums; reports print them as text.

use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Key, Kind, Need, ObjectRef};

/// Something that could not be checked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Skipped {
    #[schemars(with = "String")]
    #[serde(serialize_with = "as_text")]
    pub what: Unchecked,
    #[schemars(with = "String")]
    #[serde(serialize_with = "as_text")]
    pub why: Unavailable,
}

impl Skipped {
    pub fn new(what: impl Into<Unchecked>, why: impl Into<Unavailable>) -> Self {
        Self { what: what.into(), why: why.into() }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.what, self.why)
    }
}

fn as_text<S: Serializer>(value: &impl fmt::Display, output: S) -> Result<S::Ok, S::Error> {
    output.collect_str(value)
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unchecked {
    /// The objects of a kind in a namespace, or in the cluster if the namespace is empty.
    List(Kind, String),
    Object(ObjectRef),
    /// The log of a pod.
    Log(Key),
    /// Whether a catalog's registry answers.
    Probe(Key),
    /// Any part of a catalog's content.
    Content(Key),
    /// A file of a dump.
    File(String),
    /// What no code needs to tell apart.
    Other(String),
}

impl Unchecked {
    /// The kind of the objects that were not read.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::List(kind, _) | Self::Object(ObjectRef { kind, .. }) => Some(*kind),
            _ => None,
        }
    }

    /// What stays unchecked while a need is unmet. A permission or a version decides no finding.
    pub fn of(need: &Need) -> Option<Self> {
        Some(match need.clone() {
            Need::List(kind, namespace) => Self::List(kind, namespace),
            Need::Object(object) => Self::Object(object),
            Need::Log(log) => Self::Log(log.pod),
            Need::Probe(catalog, _) | Need::Ping(catalog) => Self::Probe(catalog),
            Need::PackageNames(catalog)
            | Need::Outline(catalog, _)
            | Need::Bundle(catalog, _)
            | Need::Content(catalog) => Self::Content(catalog),
            Need::CustomResources(crd, _) => Self::Other(crd),
            Need::Access(_) | Need::ServerVersion => return None,
        })
    }
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(kind, namespace) if namespace.is_empty() => f.write_str(&kind.resource()),
            Self::List(kind, namespace) => write!(f, "{} in {namespace}", kind.resource()),
            Self::Object(object) => write!(f, "{object}"),
            Self::Log(pod) => write!(f, "log of pod {pod}"),
            Self::Probe(catalog) => write!(f, "probe of catalog {catalog}"),
            Self::Content(catalog) => write!(f, "content of catalog {catalog}"),
            Self::File(path) => write!(f, "file {path}"),
            Self::Other(what) => f.write_str(what),
        }
    }
}

/// Why a datum could not be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unavailable {
    /// The permission that the user lacks. An empty namespace is the whole cluster.
    Forbidden {
        verb: String,
        resource: String,
        namespace: String,
    },
    NotInDump,
    /// The dump lacks this list, which one command collects.
    NotCollected(Kind, String),
    /// It was captured, but cannot be parsed whole.
    Damaged(String),
    /// `--no-probe` was given.
    ProbesDisabled,
    /// It was first needed after the last round of requests.
    NotRequested,
    /// The error of a request, or a reason that no code needs to tell apart.
    Other(String),
}

impl Unavailable {
    pub fn forbidden(verb: &str, resource: &str, namespace: &str) -> Self {
        Self::Forbidden {
            verb: verb.into(),
            resource: resource.into(),
            namespace: namespace.into(),
        }
    }

    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::Forbidden { .. })
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forbidden { verb, resource, namespace } if namespace.is_empty() => {
                write!(f, "forbidden; requires {verb} on {resource} cluster-wide")
            }
            Self::Forbidden { verb, resource, namespace } => {
                write!(f, "forbidden; requires {verb} on {resource} in {namespace}")
            }
            Self::NotInDump => f.write_str("not in the dump"),
            Self::NotCollected(kind, namespace) => {
                let place = match shlex::try_quote(namespace) {
                    _ if !kind.endpoint().namespaced => String::new(),
                    Ok(quoted) if !namespace.is_empty() => format!(" -n {quoted}"),
                    _ => " -A".into(),
                };
                let command = format!("kubectl get {}{place} -o yaml", kind.resource());
                write!(f, "not in the dump; `{command}` collects it")
            }
            Self::ProbesDisabled => f.write_str("--no-probe was given"),
            Self::NotRequested => {
                f.write_str("not read, because the run reached its request limit")
            }
            Self::Damaged(why) | Self::Other(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Unavailable {}

impl From<String> for Unchecked {
    fn from(what: String) -> Self {
        Self::Other(what)
    }
}

impl From<&str> for Unchecked {
    fn from(what: &str) -> Self {
        Self::Other(what.into())
    }
}

impl From<String> for Unavailable {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

impl From<&str> for Unavailable {
    fn from(why: &str) -> Self {
        Self::Other(why.into())
    }
}

impl From<&Unavailable> for Unavailable {
    fn from(why: &Unavailable) -> Self {
        why.clone()
    }
}

impl Unchecked {
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.to_string().starts_with(prefix)
    }
}

impl PartialEq<&str> for Unavailable {
    fn eq(&self, text: &&str) -> bool {
        self.to_string() == **text
    }
}
