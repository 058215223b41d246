//! A whole message of the resolver, parsed once.

use std::collections::{BTreeMap, BTreeSet};

use super::resolver::{Clause, RequiredOperator, ResolverError};
use super::{Message, Parsed};
use crate::model::Key;

/// The resolver's name for the installed CSVs, which it treats as a catalog.
const INSTALLED: &str = "@existing";

#[derive(Debug, Clone, Default)]
pub struct ResolverMessage<'a> {
    pub error: Option<Parsed<'a, ResolverError>>,
    /// The catalogs that could not be listed, each with the cause.
    pub catalog_errors: Vec<(Key, &'a str)>,
    /// By Subscription.
    pub no_operators: BTreeMap<&'a str, NoOperators<'a>>,
    /// The Subscriptions that take part in the conflict.
    pub subscriptions: BTreeSet<&'a str>,
    /// The bundles that could satisfy each Subscription.
    pub candidates: BTreeMap<&'a str, Vec<BundleId<'a>>>,
    pub requirements: Vec<BundleRequirement<'a>>,
    pub exclusive: Vec<ExclusiveBundles<'a>>,
    /// The installed CSVs that take part in the conflict.
    pub installed_csvs: BTreeSet<&'a str>,
    /// Those of them that no Subscription names.
    pub unreferenced: BTreeSet<&'a str>,
    /// The bundles with the `olm.deprecated` property.
    pub deprecated: Vec<BundleId<'a>>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BundleRequirement<'a> {
    pub csv: &'a str,
    /// The words after "requires an operator". Old releases have none.
    pub text: Option<&'a str>,
}

impl<'a> BundleRequirement<'a> {
    pub fn package(&self) -> Option<&'a str> {
        RequiredOperator::Package.find(self.text?)?.get("package")
    }
}

/// Bundles of which only one may be installed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExclusiveBundles<'a> {
    /// `Kind (group/version)`, or `None` when they are versions of one package.
    pub api: Option<String>,
    pub bundles: Vec<BundleId<'a>>,
}

impl<'a> ResolverMessage<'a> {
    pub fn parse(message: &'a str) -> Self {
        let mut parsed = Self { error: ResolverError::parse(message), ..Self::default() };
        for (error, cause) in with_remainders(ResolverError::CatalogUnlisted.find_all(message)) {
            let key = Key::new(error.name("namespace"), error.name("name"));
            if key.name != INSTALLED && key.namespace != INSTALLED {
                parsed.catalog_errors.push((key, cause.trim_end_matches(']')));
            }
        }
        if let Some(error) = &parsed.error
            && error.meaning == ResolverError::TwoInstalledVersions
        {
            let names = error.after.split([':', ',', ' ']).filter(|name| !name.is_empty());
            parsed.installed_csvs.extend(names);
        }
        if parsed.catalog_errors.is_empty() {
            for (clause, remainder) in with_remainders(Clause::parse_all(message)) {
                parsed.add(&clause, remainder);
            }
        }
        parsed
    }

    fn add(&mut self, clause: &Parsed<'a, Clause>, remainder: &'a str) {
        let (subscription, csv) = (clause.name("subscription"), clause.name("csv"));
        let bundles = bundle_ids(clause.name("bundles"));
        self.installed_csvs.extend(bundles.iter().filter(|id| id.is_installed).map(|id| id.csv));
        let mut found_none = |filter| {
            self.no_operators.entry(subscription).or_insert(filter);
        };
        match clause.meaning {
            Clause::NoOperatorsInCatalog => found_none(NoOperators::InCatalog {
                namespace: clause.name("namespace"),
                name: clause.name("catalog"),
            }),
            Clause::NoOperatorsInPackage => {
                found_none(NoOperators::InPackage(clause.name("package")))
            }
            Clause::NoOperatorsInChannel => {
                found_none(NoOperators::InChannel(clause.name("channel")))
            }
            Clause::NoOperatorsWithName => found_none(NoOperators::WithName(csv)),
            Clause::NoOperators => found_none(NoOperators::Unspecified),
            Clause::SubscriptionExists => self.subscriptions.extend([subscription]),
            Clause::SubscriptionRequires => self.candidates.extend([(subscription, bundles)]),
            Clause::CsvUnreferenced => {
                self.installed_csvs.insert(csv);
                self.unreferenced.insert(csv);
            }
            Clause::BundleRequires => {
                self.requirements.push(BundleRequirement { csv, text: Some(remainder) });
            }
            Clause::BundleRequiresUnnamed => {
                self.requirements.push(BundleRequirement { csv, text: None })
            }
            Clause::BundleDeprecated => self.deprecated.extend(bundles),
            Clause::SameApi => {
                let [kind, group, version] =
                    ["kind", "group", "version"].map(|name| clause.name(name));
                let api = Some(format!("{kind} ({group}/{version})"));
                self.exclusive.push(ExclusiveBundles { api, bundles });
            }
            Clause::SamePackage => self.exclusive.push(ExclusiveBundles { api: None, bundles }),
            Clause::OnlyOne | Clause::Replaces => {}
        }
    }

    pub fn is(&self, meaning: ResolverError) -> bool {
        self.error.as_ref().is_some_and(|error| error.meaning == meaning)
    }

    pub fn catalog_error(&self, catalog: &Key) -> Option<&'a str> {
        self.catalog_errors.iter().find(|(key, _)| key == catalog).map(|(_, cause)| *cause)
    }

    /// Whether content that OLM could list cannot be resolved from; with the package, if named.
    pub fn content_error(&self) -> Option<Option<&'a str>> {
        let error = self.error.as_ref()?;
        matches!(error.meaning, ResolverError::ChannelInvalid | ResolverError::RequirementInvalid)
            .then(|| error.get("package"))
    }

    /// The first API that several bundles provide, with those bundles.
    pub fn shared_api(&self) -> Option<(&str, &[BundleId<'a>])> {
        self.exclusive.iter().find_map(|set| Some((set.api.as_deref()?, &set.bundles[..])))
    }
}

/// Each match with the text between it and the next one.
fn with_remainders<'a, M>(found: Vec<Parsed<'a, M>>) -> Vec<(Parsed<'a, M>, &'a str)> {
    let next_starts: Vec<usize> = found.iter().skip(1).map(|next| next.start).collect();
    let next_starts = next_starts.into_iter().map(Some).chain([None]);
    let with_remainder = |(parsed, next): (Parsed<'a, M>, Option<usize>)| {
        let end = parsed.start + parsed.text.len();
        let remainder = next.and_then(|next| parsed.after.get(..next.saturating_sub(end)));
        let remainder = remainder.unwrap_or(parsed.after).trim_end_matches([',', ' ']);
        (parsed, remainder)
    };
    found.into_iter().zip(next_starts).map(with_remainder).collect()
}

fn bundle_ids(list: &str) -> Vec<BundleId<'_>> {
    let words = list.split([',', ' ']).filter(|word| word.matches('/').count() >= 3);
    let ids = words.filter(|word| !word.starts_with("gvkunique/"));
    ids.filter_map(|id| {
        Some(BundleId { csv: id.rsplit('/').next()?, is_installed: id.starts_with(INSTALLED) })
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_catalog_in_each_wording() {
        let message = ResolverMessage::parse(
            "[error using catalogsource ns1/one: x, y, failed to populate resolver cache from source two/ns2: z, \
             error using catalog three (in namespace ns3): w]",
        );
        let expected = [
            (Key::new("ns1", "one"), "x, y"),
            (Key::new("ns2", "two"), "z"),
            (Key::new("ns3", "three"), "w"),
        ];
        assert_eq!(message.catalog_errors, expected);
        let installed =
            ResolverMessage::parse("error using catalogsource ns/@existing: incoherent");
        assert_eq!(installed.catalog_errors, []);
    }

    #[test]
    fn finds_each_subscriptions_own_clause() {
        let message = ResolverMessage::parse(
            "constraints not satisfiable: no operators found in package p in the catalog referenced by subscription a, \
             no operators found with name p.v1 in channel  of package p in the catalog referenced by subscription ab, \
             no operators found in channel 4.10 of package p in the catalog referenced by subscription c, \
             no operators found from catalog x in namespace y referenced by subscription d, \
             e has a dependency without any candidates to satisfy it, e is mandatory, subscription a exists",
        );
        let expected = [
            ("a", NoOperators::InPackage("p")),
            ("ab", NoOperators::WithName("p.v1")),
            ("c", NoOperators::InChannel("4.10")),
            ("d", NoOperators::InCatalog { namespace: "y", name: "x" }),
            ("e", NoOperators::Unspecified),
        ];
        assert_eq!(message.no_operators, expected.into());
        assert_eq!(message.subscriptions, ["a", "e"].into());
    }

    #[test]
    fn a_requirement_keeps_its_commas() {
        let message = ResolverMessage::parse(
            "bundle a.v1 requires an operator providing an API with group: g, version: v1, kind: K, subscription a exists, \
             subscription a requires at least one of c/n/s/a.v2, c/n/s/a.v1 or @existing/n//a.v0, \
             c/n/s/b.v1 has a dependency without any candidates to satisfy it",
        );
        let text = Some("providing an API with group: g, version: v1, kind: K");
        let expected = [
            BundleRequirement { csv: "a.v1", text },
            BundleRequirement { csv: "b.v1", text: None },
        ];
        assert_eq!(message.requirements, expected);
        let candidates: Vec<_> = message.candidates["a"].iter().map(|id| id.csv).collect();
        assert_eq!(candidates, ["a.v2", "a.v1", "a.v0"]);
        assert_eq!(message.installed_csvs, ["a.v0"].into());
    }

    #[test]
    fn a_shared_api_in_old_and_new_words() {
        for message in [
            "subscription b exists, @existing/n//a.v1 and c/n/s/b.v1 provide K (g/v1), subscription a exists",
            "b is mandatory, gvkunique/g/v1/K permits at most 1 of @existing/n//a.v1, c/n/s/b.v1, a is mandatory",
        ] {
            let bundles = [
                BundleId { csv: "a.v1", is_installed: true },
                BundleId { csv: "b.v1", is_installed: false },
            ];
            assert_eq!(
                ResolverMessage::parse(message).shared_api(),
                Some(("K (g/v1)", &bundles[..]))
            );
        }
    }
}
