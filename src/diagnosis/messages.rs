//! Reads OLM's resolution messages, in the wordings of all releases.
//!
//! Clauses hold commas themselves and come in any order, so each is matched, never split off.

use super::{Context, Evidence};
use crate::model::{Key, Object, ObjectRef};
use crate::pattern;

/// Why OLM last failed to resolve a namespace.
#[derive(Debug, Clone)]
pub struct Failure<'a> {
    pub message: &'a str,
    /// Where the message was read.
    pub on: ObjectRef,
}

/// The first filter that left a Subscription without candidates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoOperators<'a> {
    InCatalog {
        namespace: &'a str,
        name: &'a str,
    },
    InPackage(&'a str),
    InChannel(&'a str),
    WithName(&'a str),
    /// Old releases do not say which.
    Unspecified,
}

/// A bundle as the solver names it: `catalog/namespace/channel/csv`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BundleId<'a> {
    pub csv: &'a str,
    pub is_installed: bool,
}

/// Bundles of which only one may be installed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rivals<'a> {
    /// `Kind (group/version)`, or `None` when they are versions of one package.
    pub api: Option<String>,
    pub bundles: Vec<BundleId<'a>>,
}

impl<'a> Failure<'a> {
    pub(super) fn of(cx: &Context<'a>, namespace: &str) -> Option<Self> {
        let subscriptions = cx.subscriptions_in(namespace);
        let stamped = (subscriptions.clone())
            .filter_map(|s| Some((s, s.status.conditions.if_true("ResolutionFailed")?)))
            .max_by_key(|(s, condition)| (s.status.last_updated, &condition.message));
        if let Some((subscription, condition)) = stamped {
            return Some(Self { message: &condition.message, on: subscription.reference() });
        }
        // Before OpenShift 4.9 there is only an event, which outlives the failure.
        let mut unresolved =
            subscriptions.filter(|subscription| subscription.current_csv().is_none());
        let since = unresolved.next()?.metadata.last_edited();
        let on = ObjectRef::of_namespace(namespace);
        let events = cx.events(&on);
        let event = events
            .into_iter()
            .rfind(|event| event.reason == "ResolutionFailed" && event.time() >= since)?;
        Some(Self { message: &event.message, on })
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::new("OLM says", self.on.clone(), self.message)
    }

    /// The catalogs that OLM could not list, each with the cause.
    pub fn catalog_errors(&self) -> Vec<(Key, &'a str)> {
        let opening = pattern!(concat!(
            r"(error using catalogsource ([^\s/]+)/([^\s:]+): ",
            r"|failed to populate resolver cache from source ([^\s/]+)/([^\s:]+): ",
            r"|error using catalog (\S+) \(in namespace ([^\s)]+)\): )"
        ));
        let found: Vec<[&str; 7]> = opening.all_groups(self.message).collect();
        let mut rest = self.message;
        let mut errors = Vec::new();
        for [text, namespace, name, name2, namespace2, name3, namespace3] in found.into_iter().rev()
        {
            let Some((before, cause)) = rest.rsplit_once(text) else { continue };
            rest = before;
            let key = Key::new(
                &[namespace, namespace2, namespace3].concat(),
                &[name, name2, name3].concat(),
            );
            if key.name != "@existing" && key.namespace != "@existing" {
                errors.push((key, cause.trim_end_matches([',', ' ', ']'])));
            }
        }
        errors.reverse();
        errors
    }

    pub fn catalog_error(&self, catalog: &Key) -> Option<&'a str> {
        self.catalog_errors().into_iter().find(|(key, _)| key == catalog).map(|(_, cause)| cause)
    }

    /// Whether content that OLM could list cannot be resolved from; with the package, if named.
    pub fn content_error(&self) -> Option<Option<&'a str>> {
        let is_content = pattern!(concat!(
            "no channel heads|cycle exists in the chain|unique replacement chain|head of channel not found",
            "|multiple channel heads|more than one head|parse olm.constraint|convert olm.constraint",
            "|Could not parse Range|Could not get version from string|expected exactly one operator",
            "|unable to parse identifier"
        ));
        // With an empty channel it is about two installed CSVs, not about a catalog.
        (is_content.is_match(self.message) && !self.message.contains(r#"in channel "" of"#)).then(
            || pattern!(r#"of package "([^"]+)""#).groups(self.message).map(|[package]| package),
        )
    }

    pub fn no_operators(&self, subscription: &str) -> Option<NoOperators<'a>> {
        let clause = pattern!(concat!(
            r"no operators found (?:from catalog (\S*) in namespace (\S*)|in package ([^,]*?) in the catalog",
            r"|in channel ([^,]*?) of package \S+ in the catalog|with name ([^,]*?) in channel [^,]*? in the catalog",
            r"|matching the criteria) (?:referenced by|of) subscription ([^\s,\]]+)"
        ));
        let found =
            clause.all_groups(self.message).find(|[.., named]: &[&str; 6]| *named == subscription);
        match found {
            Some(["", "", "", "", "", _]) => Some(NoOperators::Unspecified),
            Some([name, namespace, "", "", "", _]) => {
                Some(NoOperators::InCatalog { namespace, name })
            }
            Some([_, _, package, "", "", _]) => Some(NoOperators::InPackage(package)),
            Some([_, _, _, channel, "", _]) => Some(NoOperators::InChannel(channel)),
            Some([.., csv, _]) => Some(NoOperators::WithName(csv)),
            None => self
                .without_candidates()
                .any(|name| name == subscription)
                .then_some(NoOperators::Unspecified),
        }
    }

    fn without_candidates(&self) -> impl Iterator<Item = &'a str> {
        let clause = pattern!(r"([^\s,]+) has a dependency without any candidates");
        clause.all_groups(self.message).map(|[name]| name.trim_start_matches("subscription:"))
    }

    /// The Subscriptions that take part in the conflict.
    pub fn subscriptions(&self) -> Vec<&'a str> {
        let clause =
            pattern!(r"(?:^|[\s,])(?:subscription ([^\s,]+) exists|([^\s,/]+) is mandatory)");
        clause
            .all_groups(self.message)
            .map(|[new, old]| if new.is_empty() { old } else { new })
            .collect()
    }

    /// The bundles that could satisfy a Subscription.
    pub fn options(&self, subscription: &str) -> Vec<BundleId<'a>> {
        let clause = pattern!(
            r"([^\s,/]+) requires (?:at least one of )?((?:[^\s,]*/[^\s,]*(?:, [^\s,]*/[^\s,]*)* or )?[^\s,]*/[^\s,]*)"
        );
        let found = clause.all_groups(self.message).find(|[name, _]| *name == subscription);
        found.map(|[_, list]| bundle_ids(list)).unwrap_or_default()
    }

    /// Each bundle's requirement. Old releases do not say what is required.
    pub fn requirements(&self) -> Vec<(&'a str, Option<&'a str>)> {
        let start = pattern!(r"(bundle (\S+) requires an operator )");
        let next_clause = pattern!(
            r"(, (?:bundle |subscription |clusterserviceversion |there can be |no operators |[^\s,]*/[^\s,]*/))"
        );
        let mut rest = self.message;
        let mut found = Vec::new();
        while let Some([opening, csv]) = start.groups(rest) {
            rest = rest.split_once(opening).map_or("", |(_, after)| after);
            let end = next_clause.groups(rest).and_then(|[next]| rest.find(next));
            found.push((csv, Some(end.map_or(rest, |end| &rest[..end]))));
        }
        found.extend(
            self.without_candidates().flat_map(bundle_ids).map(|bundle| (bundle.csv, None)),
        );
        found
    }

    pub fn rivals(&self) -> Vec<Rivals<'a>> {
        let new = pattern!(
            r"((?:[^\s,]*/[^\s,]*, )*[^\s,]*/[^\s,]* and [^\s,]*/[^\s,]*) (?:provide (\S+ \([^)]*\))|originate from package)"
        );
        let old = pattern!(
            r"(?:gvkunique/([^\s/]*)/([^\s/]+)/(\S+)|pkgunique/\S+) permits at most 1 of ((?:[^\s,]*/[^\s,]*/[^\s,]*/[^\s,]*(?:, |$))+)"
        );
        let new = new.all_groups(self.message).map(|[list, api]| Rivals {
            api: (!api.is_empty()).then(|| api.to_owned()),
            bundles: bundle_ids(list),
        });
        let old = old.all_groups(self.message).map(|[group, version, kind, list]| Rivals {
            api: (!kind.is_empty()).then(|| format!("{kind} ({group}/{version})")),
            bundles: bundle_ids(list),
        });
        new.chain(old).collect()
    }

    /// The installed CSVs that take part in the conflict.
    pub fn installed_csvs(&self) -> Vec<&'a str> {
        let clause = pattern!(r"@existing/[^\s/]*//([^\s,]+)|clusterserviceversion (\S+) exists");
        clause
            .all_groups(self.message)
            .map(|[id, named]| if id.is_empty() { named } else { id })
            .collect()
    }

    /// The bundles that the `olm.deprecated` property bars.
    pub fn barred(&self) -> Vec<BundleId<'a>> {
        pattern!(r"bundle (\S+) is deprecated")
            .all_groups(self.message)
            .flat_map(|[id]| bundle_ids(id))
            .collect()
    }
}

/// Whether a listing failed on the way to the registry, as opposed to inside it.
pub fn is_connection_error(cause: &str) -> bool {
    [
        "code = Unavailable",
        "code = Canceled",
        "code = DeadlineExceeded",
        "no registry client",
        "context ",
    ]
    .iter()
    .any(|sign| cause.contains(sign))
}

fn bundle_ids(list: &str) -> Vec<BundleId<'_>> {
    let words = list.split([',', ' ']).filter(|word| word.matches('/').count() >= 3);
    let ids = words.filter(|word| !word.starts_with("gvkunique/"));
    ids.filter_map(|id| {
        Some(BundleId { csv: id.rsplit('/').next()?, is_installed: id.starts_with("@existing/") })
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(message: &str) -> Failure<'_> {
        Failure { message, on: ObjectRef::of_namespace("a") }
    }

    #[test]
    fn names_the_catalog_in_each_wording() {
        let errors = failure(
            "[error using catalogsource ns1/one: x, y, failed to populate resolver cache from source two/ns2: z, \
             error using catalog three (in namespace ns3): w]",
        )
        .catalog_errors();
        let expected = [
            (Key::new("ns1", "one"), "x, y"),
            (Key::new("ns2", "two"), "z"),
            (Key::new("ns3", "three"), "w"),
        ];
        assert_eq!(errors, expected);
        assert_eq!(
            failure("error using catalogsource ns/@existing: incoherent").catalog_errors(),
            []
        );
    }

    #[test]
    fn finds_each_subscriptions_own_clause() {
        let failure = failure(
            "constraints not satisfiable: no operators found in package p in the catalog referenced by subscription a, \
             no operators found with name p.v1 in channel  of package p in the catalog referenced by subscription ab, \
             no operators found in channel 4.10 of package p in the catalog referenced by subscription c, \
             no operators found from catalog x in namespace y referenced by subscription d, \
             e has a dependency without any candidates to satisfy it, e is mandatory, subscription a exists",
        );
        assert_eq!(failure.no_operators("a"), Some(NoOperators::InPackage("p")));
        assert_eq!(failure.no_operators("ab"), Some(NoOperators::WithName("p.v1")));
        assert_eq!(failure.no_operators("c"), Some(NoOperators::InChannel("4.10")));
        assert_eq!(
            failure.no_operators("d"),
            Some(NoOperators::InCatalog { namespace: "y", name: "x" })
        );
        assert_eq!(failure.no_operators("e"), Some(NoOperators::Unspecified));
        assert_eq!(failure.no_operators("f"), None);
        assert_eq!(failure.subscriptions(), ["e", "a"]);
    }

    #[test]
    fn a_requirement_keeps_its_commas() {
        let failure = failure(
            "bundle a.v1 requires an operator providing an API with group: g, version: v1, kind: K, subscription a exists, \
             subscription a requires at least one of c/n/s/a.v2, c/n/s/a.v1 or @existing/n//a.v0, \
             c/n/s/b.v1 has a dependency without any candidates to satisfy it",
        );
        let text = "providing an API with group: g, version: v1, kind: K";
        assert_eq!(failure.requirements(), [("a.v1", Some(text)), ("b.v1", None)]);
        assert_eq!(
            failure.options("a").iter().map(|id| id.csv).collect::<Vec<_>>(),
            ["a.v2", "a.v1", "a.v0"]
        );
    }

    #[test]
    fn rivals_in_old_and_new_words() {
        for message in [
            "subscription b exists, @existing/n//a.v1 and c/n/s/b.v1 provide K (g/v1), subscription a exists",
            "b is mandatory, gvkunique/g/v1/K permits at most 1 of @existing/n//a.v1, c/n/s/b.v1, a is mandatory",
        ] {
            let bundles = vec![
                BundleId { csv: "a.v1", is_installed: true },
                BundleId { csv: "b.v1", is_installed: false },
            ];
            assert_eq!(
                failure(message).rivals(),
                [Rivals { api: Some("K (g/v1)".into()), bundles }]
            );
        }
    }
}
