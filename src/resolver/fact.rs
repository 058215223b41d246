//! The facts that an explanation is made of, and their wording.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::catalog::requirement::{Gvk, Requirement};
use crate::model::Key;
use crate::model::text::list;

/// A bundle in one channel of one catalog, or an installed CSV.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BundleRef {
    pub name: String,
    pub package: String,
    pub channel: String,
    /// `None` for an installed CSV.
    pub catalog: Option<Key>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    /// One of the options must be chosen.
    Subscribed { subscription: String, options: Vec<BundleRef> },
    /// A CSV that no Subscription owns must be kept.
    Stays(BundleRef),
    /// If one of `bundles` is chosen, one of `providers` must be too.
    Needs {
        bundles: Vec<BundleRef>,
        requirement: Requirement,
        providers: Vec<BundleRef>,
        /// What the catalogs have instead, if there are no providers.
        lack: Option<String>,
    },
    /// None of these may be chosen.
    Prohibited { bundles: Vec<BundleRef>, why: String },
    /// At most one of these may be chosen.
    OneProvider { api: Gvk, bundles: Vec<BundleRef> },
    /// At most one of these may be chosen.
    OneVersion { package: String, bundles: Vec<BundleRef> },
}

impl Fact {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.topic().is_some_and(|topic| other.topic() == Some(topic))
    }

    /// The package that requires and the package required.
    pub(super) fn topic(&self) -> Option<(&str, &str)> {
        match self {
            Self::Needs { bundles, requirement: Requirement::Package { name, .. }, .. } => {
                Some((&bundles.first()?.package, name))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subscribed { subscription, options } => {
                write!(f, "Subscription {subscription} {}", describe_options(options))
            }
            Self::Stays(csv) => {
                write!(
                    f,
                    "{} is installed and no Subscription owns it, so OLM must keep it",
                    csv.name
                )
            }
            Self::Needs { bundles, requirement, providers, lack } => {
                let verb = if is_one(bundles) { "requires" } else { "require" };
                write!(f, "{} {verb} {requirement}", names(bundles))?;
                match lack {
                    Some(lack) => write!(f, "; {lack}"),
                    None => write!(f, ", provided only by {}", names(providers)),
                }
            }
            Self::Prohibited { bundles, why } => {
                write!(f, "OLM never installs {}, because of {why}", names(bundles))
            }
            Self::OneProvider { api, bundles } => {
                write!(f, "Only one operator may provide the API {api}, but {} do", names(bundles))
            }
            Self::OneVersion { package, .. } => write!(
                f,
                "A namespace can have package {package} only once: one version, from one channel \
                 of one catalog"
            ),
        }
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn describe_options(options: &[BundleRef]) -> String {
    let (available, installed): (Vec<_>, Vec<_>) =
        options.iter().cloned().partition(|option| option.catalog.is_some());
    let Some(first) = available.first() else {
        return match installed.first() {
            Some(csv) => format!("keeps {}, from which its channel has no upgrade", csv.name),
            None => "matches no bundle".to_owned(),
        };
    };
    let mut choice =
        format!("{}{}", if is_one(&available) { "" } else { "one of " }, names(&available));
    if available.iter().all(|option| option.channel == first.channel) {
        choice = format!("{choice} from channel {}", first.channel);
    }
    match installed.first() {
        Some(csv) => format!("keeps {} or upgrades to {choice}", csv.name),
        None => format!("requests {choice}"),
    }
}

fn is_one(bundles: &[BundleRef]) -> bool {
    bundles.windows(2).all(|pair| pair[0].name == pair[1].name)
}

/// The names in order, with a long run of one package cut down to its first.
pub(super) fn names(bundles: &[BundleRef]) -> String {
    const MOST_VERSIONS: usize = 3;
    let mut packages: Vec<(&str, Vec<&str>)> = Vec::new();
    for bundle in bundles {
        match packages.iter_mut().find(|(package, _)| *package == bundle.package) {
            Some((_, names)) if names.contains(&&*bundle.name) => {}
            Some((_, names)) => names.push(&bundle.name),
            None => packages.push((&bundle.package, vec![&bundle.name])),
        }
    }
    list(packages.into_iter().flat_map(|(_, names)| match names[..] {
        [first, ..] if names.len() > MOST_VERSIONS => {
            vec![first.to_owned(), format!("{} other versions", names.len() - 1)]
        }
        _ => names.into_iter().map(str::to_owned).collect(),
    }))
}
