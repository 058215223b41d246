//! What an argument's value is, and where its candidates come from.

use std::collections::BTreeSet;

use clap::{Arg, ArgMatches, FromArgMatches, ValueHint};
use clap_complete::engine::CompletionCandidate;

use super::offers::Offer;
use crate::cli::input::InputFlags;
use crate::diagnosis::checks;
use crate::model::{Kind, Layout};
use crate::views::lookup::{ObjectName, kind_named};

/// Where OpenShift and upstream OLM keep global catalogs. Detecting it would take too long.
const GLOBAL_NAMESPACES: [&str; 2] = [Layout::MARKETPLACE, "olm"];

#[derive(Clone, Copy)]
pub enum ValueKind {
    File,
    Folder,
    Context,
    Object(Kind),
    Offer(Offer),
    Code,
    /// The first word after `explain`.
    Topic,
    /// The second: an object of the kind that the first names.
    TopicObject,
}

impl ValueKind {
    /// `None` leaves the argument to clap, which knows fixed sets of values.
    pub fn of(command: &str, arg: &Arg) -> Option<Self> {
        let value_name = arg.get_value_names().and_then(<[_]>::first).map(|name| name.as_str());
        Some(match (command, arg.get_id().as_str(), arg.get_value_hint()) {
            (_, _, ValueHint::DirPath) => Self::Folder,
            (_, _, ValueHint::AnyPath | ValueHint::FilePath) => Self::File,
            _ if value_name == Some("FILE") => Self::File,
            _ if value_name == Some("NAMESPACE") => Self::Object(Kind::Namespace),
            (_, "package", _) | ("packages", "word", _) => Self::Offer(Offer::Package),
            (_, "channel", _) => Self::Offer(Offer::Channel),
            _ if value_name == Some("VERSION") => Self::Offer(Offer::Version),
            (_, "context" | "contexts", _) | ("diff", "first" | "second", _) => Self::Context,
            (_, "subscription", _) => Self::Object(Kind::Subscription),
            (_, "catalog" | "source", _) => Self::Object(Kind::CatalogSource),
            (_, "ignore", _) => Self::Code,
            ("explain", "what", _) => Self::Topic,
            ("explain", "name", _) => Self::TopicObject,
            _ => return None,
        })
    }

    /// The values that begin with `typed`, given the `line` before it.
    pub fn candidates(self, line: &ArgMatches, typed: &str) -> Vec<CompletionCandidate> {
        let plain = |names: Vec<String>| names.into_iter().map(CompletionCandidate::new).collect();
        let described = |(name, help): (&str, &'static str)| {
            CompletionCandidate::new(name).help(Some(help.into()))
        };
        let codes = checks::explanations().map(|page| (page.code.name(), page.title));
        let mut found: Vec<_> = match self {
            Self::File | Self::Folder => Vec::new(),
            Self::Context => plain(
                InputFlags::from_arg_matches(line).map(|f| f.context_names()).unwrap_or_default(),
            ),
            Self::Object(kind) => plain(objects(line, kind, typed)),
            Self::Offer(offer) => plain(offer.names(line).unwrap_or_default()),
            Self::Code => codes.map(described).collect(),
            Self::Topic => match ObjectName::parse(typed).kind {
                Some(kind) => plain(objects(line, kind, typed)),
                None => TOPICS.into_iter().chain(codes).map(described).collect(),
            },
            Self::TopicObject => {
                plain(topic(line).map(|kind| objects(line, kind, typed)).unwrap_or_default())
            }
        };
        found.retain(|candidate| candidate.get_value().to_string_lossy().starts_with(typed));
        found
    }
}

const TOPICS: [(&str, &str); 4] = [
    ("installplan", "Where a plan is stuck"),
    ("subscription", "What a Subscription waits for"),
    ("clusterextension", "What an extension waits for"),
    ("codes", "The list of all codes"),
];

fn topic(line: &ArgMatches) -> Option<Kind> {
    kind_named(line.subcommand()?.1.try_get_one::<String>("what").ok()??)
}

/// Names in the form that `typed` has begun: bare, or after `KIND/` or `NAMESPACE/`.
fn objects(line: &ArgMatches, kind: Kind, typed: &str) -> Vec<String> {
    let Ok(flags) = InputFlags::from_arg_matches(line) else { return Vec::new() };
    let wanted = ObjectName::parse(typed);
    let kind = wanted.kind.unwrap_or(kind);
    let scope = flags.namespace.as_deref().filter(|_| !flags.all_namespaces);
    let namespaces = match (kind, wanted.namespace, scope) {
        (Kind::Namespace, ..) => vec![None],
        (Kind::CatalogSource, None, Some(own)) => {
            let global = flags.global_namespace.as_deref();
            let global = global.map_or(GLOBAL_NAMESPACES.to_vec(), |namespace| vec![namespace]);
            global.into_iter().chain([own]).map(Some).collect()
        }
        (_, named, scope) => vec![named.or(scope)],
    };
    // OLM v1's counterpart is offered too, unless a kind or a namespace has been typed.
    let counterpart = match kind {
        _ if wanted.name != typed => None,
        Kind::Subscription if topic(line).is_none() => Some((Kind::ClusterExtension, None)),
        Kind::CatalogSource => Some((Kind::ClusterCatalog, None)),
        _ => None,
    };
    let lists: Vec<_> =
        namespaces.into_iter().map(|namespace| (kind, namespace)).chain(counterpart).collect();
    let names_in = |(kind, namespace): (Kind, Option<&str>)| {
        let mut flags = InputFlags::from_arg_matches(line).ok()?;
        (flags.namespace, flags.all_namespaces) = (namespace.map(String::from), false);
        Some(flags.object_names(kind))
    };
    // Side by side, so that a dead cluster costs one time limit.
    let names: BTreeSet<String> = std::thread::scope(|threads| {
        let reads: Vec<_> = lists.iter().map(|list| threads.spawn(|| names_in(*list))).collect();
        reads.into_iter().filter_map(|read| read.join().ok()?).flatten().collect()
    });
    let lead = typed.strip_suffix(wanted.name).unwrap_or_default();
    names.iter().map(|name| format!("{lead}{name}")).collect()
}
