//! The messages of OLM's resolver, as in a `ResolutionFailed` condition.
//!
//! Sources are under `pkg/controller/registry/resolver/`.

use super::{ALL, wordings};

const RESOLVER: &str = "resolver.go";
const VARIABLES: &str = "variable_types.go";
const CONSTRAINTS: &str = "solver/constraints.go";
const RECENT: &str = "v0.18 on";
const EARLY: &str = "up to v0.18";

wordings! {
    /// One clause of `constraints not satisfiable`. Clauses hold commas themselves and come in any
    /// order, so each is matched, never split off. A bundle is `catalog/namespace/channel/csv`.
    pub enum Clause {
        NoOperatorsInCatalog = "the Subscription's catalog is missing, empty or not visible" {
            r"no operators found from catalog (?<catalog>\S*) in namespace (?<namespace>\S*) referenced by subscription (?<subscription>[^\s,\]]+)",
                RESOLVER, RECENT,
                "no operators found from catalog c in namespace n referenced by subscription s"
                => { catalog: "c", namespace: "n", subscription: "s" };
        }
        NoOperatorsInPackage = "the catalog does not have the Subscription's package" {
            r"no operators found in package (?<package>[^,]*?) in the catalog referenced by subscription (?<subscription>[^\s,\]]+)",
                RESOLVER, RECENT,
                "no operators found in package p in the catalog referenced by subscription s"
                => { package: "p", subscription: "s" };
        }
        NoOperatorsInChannel = "the package does not have the Subscription's channel" {
            r"no operators found in channel (?<channel>[^,]*?) of package (?<package>\S+) in the catalog referenced by subscription (?<subscription>[^\s,\]]+)",
                RESOLVER, RECENT,
                "no operators found in channel 4.10 of package p in the catalog referenced by subscription s"
                => { channel: "4.10", subscription: "s" };
        }
        NoOperatorsWithName = "the channel does not have the Subscription's startingCSV" {
            r"no operators found with name (?<csv>[^,]*?) in channel (?<channel>[^,]*?) of package (?<package>\S+) in the catalog referenced by subscription (?<subscription>[^\s,\]]+)",
                RESOLVER, RECENT,
                "no operators found with name p.v1 in channel  of package p in the catalog referenced by subscription s"
                => { csv: "p.v1", channel: "", subscription: "s" };
        }
        NoOperators = "no bundle matches the Subscription's catalog, package, channel and startingCSV" {
            r"no operators found matching the criteria of subscription (?<subscription>[^\s,\]]+)",
                VARIABLES, RECENT, "no operators found matching the criteria of subscription s";
            r"(?:^|\s)(?:subscription:)?(?<subscription>[^\s,/]+) (?:has a dependency without any candidates|is prohibited)",
                CONSTRAINTS, EARLY, "s has a dependency without any candidates to satisfy it"
                => { subscription: "s" };
        }
        SubscriptionExists = "a Subscription must be satisfied" {
            r"\bsubscription (?<subscription>[^\s,]+) exists", VARIABLES, RECENT, "subscription s exists";
            r"(?:^|\s)(?:subscription:)?(?<subscription>[^\s,/]+) is mandatory", CONSTRAINTS, EARLY,
                "s is mandatory" => { subscription: "s" };
        }
        SubscriptionRequires = "a Subscription is satisfied only by these bundles" {
            concat!(
                r"(?:^|\s)(?:subscription[ :])?(?<subscription>[^\s,/]+) requires (?:at least one of )?",
                r"(?<bundles>(?:[^\s,]*/[^\s,]*(?:, [^\s,]*/[^\s,]*)* or )?[^\s,]*/[^\s,]*)"
            ), VARIABLES, ALL, "subscription s requires at least one of c/n/a/p.v2 or @existing/n//p.v1"
                => { subscription: "s", bundles: "c/n/a/p.v2 or @existing/n//p.v1" };
        }
        CsvUnreferenced = "an installed CSV that no Subscription names must stay" {
            r"clusterserviceversion (?<csv>\S+) exists and is not referenced by a subscription",
                VARIABLES, "v0.19 on",
                "clusterserviceversion p.v1 exists and is not referenced by a subscription" => { csv: "p.v1" };
            r"@existing/[^\s/]*//(?<csv>[^\s,]+) is mandatory", CONSTRAINTS, EARLY,
                "@existing/n//p.v1 is mandatory" => { csv: "p.v1" };
        }
        /// What is required runs from the end of the match to the next clause.
        BundleRequires = "a bundle requires another operator" {
            r"\bbundle (?<csv>\S+) requires an operator ", RESOLVER, "v0.19 on",
                "bundle p.v1 requires an operator with label: fast" => { csv: "p.v1" };
        }
        BundleRequiresUnnamed = "a bundle requires something that no catalog provides" {
            r"[^\s,]*/(?<csv>[^\s,/]+) has a dependency without any candidates", CONSTRAINTS, EARLY,
                "c/n/a/p.v1 has a dependency without any candidates to satisfy it" => { csv: "p.v1" };
        }
        BundleDeprecated = "a bundle has the olm.deprecated property and cannot be installed" {
            r"\bbundle (?<bundles>\S+) is deprecated", VARIABLES, RECENT, "bundle c/n/a/p.v1 is deprecated";
            r"(?<bundles>[^\s,]*/[^\s,]+) is prohibited", CONSTRAINTS, EARLY, "c/n/a/p.v1 is prohibited";
        }
        SameApi = "these bundles provide the same API, and only one may be installed" {
            r"(?<bundles>(?:[^\s,]*/[^\s,]*, )*[^\s,]*/[^\s,]* and [^\s,]*/[^\s,]*) provide (?<kind>\S+) \((?<group>[^/)]*)/(?<version>[^)]*)\)",
                VARIABLES, RECENT, "@existing/n//p.v1 and c/n/a/q.v1 provide Queue (a.io/v1)"
                => { kind: "Queue", group: "a.io", version: "v1" };
            r"gvkunique/(?<group>[^\s/]*)/(?<version>[^\s/]+)/(?<kind>\S+) permits at most 1 of (?<bundles>(?:[^\s,]*/[^\s,]*/[^\s,]*/[^\s,]*(?:, |$))+)",
                CONSTRAINTS, EARLY, "gvkunique/a.io/v1/Queue permits at most 1 of @existing/n//p.v1, c/n/a/q.v1"
                => { kind: "Queue" };
        }
        SamePackage = "these bundles are versions of one package, and only one may be installed" {
            r"(?<bundles>(?:[^\s,]*/[^\s,]*, )*[^\s,]*/[^\s,]* and [^\s,]*/[^\s,]*) originate from package (?<package>[^\s,]+)",
                VARIABLES, RECENT, "@existing/n//p.v1 and c/n/a/p.v2 originate from package p" => { package: "p" };
            r"pkgunique/(?<package>\S+) permits at most 1 of (?<bundles>(?:[^\s,]*/[^\s,]*/[^\s,]*/[^\s,]*(?:, |$))+)",
                CONSTRAINTS, EARLY, "pkgunique/p permits at most 1 of @existing/n//p.v1, c/n/a/p.v2";
        }
        OnlyOne = "a namespace may have one provider of each API and one version of each package" {
            r"there can be only one (?:provider of \S+ \([^)]*\)|operator from package [^\s,]+)", VARIABLES, RECENT,
                "there can be only one operator from package p";
        }
        Replaces = "an upgrade replaces the installed version" {
            r"(?<bundles>[^\s,]*/[^\s,]+ conflicts with [^\s,]*/[^\s,]+)", CONSTRAINTS, ALL,
                "c/n/a/p.v2 conflicts with @existing/n//p.v1";
        }
    }
}

wordings! {
    /// Why a resolution failed.
    pub enum ResolverError {
        NotSatisfiable = "no set of bundles satisfies every Subscription of the namespace" {
            r"constraints not satisfiable", "solver/solve.go", ALL, "constraints not satisfiable: s is mandatory";
        }
        CacheBehind = "OLM's cache was a moment behind, which passes by itself" {
            r"lister caches incoherent", "source_csvs.go", "v0.26 on",
                "error using catalogsource n/@existing: lister caches incoherent for CSV n/p.v1";
        }
        InstalledCsvUnreadable = "an installed CSV has properties or a CRD name that OLM cannot parse" {
            r#"failed to retrieve properties of csv "(?<csv>[^"]+)""#, "source_csvs.go", ALL,
                r#"failed to retrieve properties of csv "p.v1": failed to unmarshal properties annotation"#
                => { csv: "p.v1" };
            r"error parsing crd name: (?<crd>[^\s,\]]+)", "source_csvs.go", ALL, "error parsing crd name: queues";
        }
        ReplacementChainBroken = "with fail-forward, the installed CSVs do not form a chain of replacements" {
            r"csv [^\s/]+/(?<csv>\S+) (?:in phase \S* instead of|has already been seen)", "fail_forward.go", "v0.21 on",
                "csv n/p.v1 in phase Failed instead of Replacing" => { csv: "p.v1" };
        }
        /// The cause runs from the end of the match to the next such error.
        CatalogUnlisted = "a catalog that the namespace reads could not be listed" {
            r"error using catalogsource (?<namespace>[^\s/]+)/(?<name>[^\s:]+): ", "cache/cache.go", "v0.29 on",
                "error using catalogsource n/c: failed to list bundles: EOF" => { namespace: "n", name: "c" };
            r"failed to populate resolver cache from source (?<name>[^\s/]+)/(?<namespace>[^\s:]+): ",
                "cache/cache.go", "v0.22 to v0.28",
                "failed to populate resolver cache from source c/n: EOF" => { namespace: "n", name: "c" };
            r"error using catalog (?<name>\S+) \(in namespace (?<namespace>[^\s)]+)\): ", "cache/cache.go",
                "v0.19 to v0.21", "error using catalog c (in namespace n): EOF" => { namespace: "n", name: "c" };
        }
        /// Installed CSVs have the channel `""`, and no `replaces` to order them by.
        TwoInstalledVersions = "two CSVs of one package are installed, and both meet a requirement" {
            r#"replacement chains were found in channel "" of package "(?<package>[^"]*)""#, RESOLVER, "v0.19 on",
                r#"but 2 replacement chains were found in channel "" of package "p": p.v1, p.v2"#;
        }
        ChannelInvalid = "a channel has no single head, or a cycle" {
            r#"(?:no channel heads|a cycle exists in the chain|replacement chains).*? in channel "(?<channel>[^"]+)" of package "(?<package>[^"]+)""#,
                RESOLVER, "v0.19 on",
                r#"no channel heads (entries not replaced by another entry) found in channel "a" of package "p""#
                => { channel: "a", package: "p" };
            r"head of channel not found|found multiple channel heads|more than one head for channel", RESOLVER, EARLY,
                "found multiple channel heads: [p.v1 p.v2], please check the `replaces`/`skipRange` fields";
            r"expected exactly one operator, got", "cache/cache.go", ALL, "expected exactly one operator, got 2";
            r"unable to parse identifier", VARIABLES, ALL,
                "error determining origin of operator: unable to parse identifier c/n/a/b/p.v1 for source info";
            r"duplicate identifier", "solver/lit_mapping.go", ALL, r#"duplicate identifier "c/n/a/p.v1" in input"#;
        }
        RequirementInvalid = "a bundle has a constraint or a version range that OLM cannot parse" {
            r"(?:parse|convert) olm\.constraint", RESOLVER, "v0.20 on", "parse olm.constraint: constraint is empty";
            r#"Could not (?:parse Range|get version from string:?)(?: "(?<term>[^"]+)")?"#, "blang/semver range.go", ALL,
                r#"Could not parse Range "^1.0.0": Could not parse comparator"#;
        }
        // Not met: "at least one namespace must be provided", "csv cannot be nil", "unable to resolve the
        // source of bundle", "could not find any potential bundles", "multiple name matches for
        // status.installedCSV", "produced no snapshot", "cancelled before a solution", "unexpected internal
        // error" and the solver's three "no variable/constraint" errors guard against bugs in OLM.
        // Not met: "failed to marshal", "failed to serialize" and "failed to hash" encode values that OLM
        // built itself. "failed to list catalogsources/subscriptions" and "listing operatorgroups" read a
        // cache, which cannot fail. A legacy dependency that does not parse only drops its bundle.
        // Not met: "could not assert strategy", "failed to construct properties annotation" and "unable to
        // determine whether subscription has a preexisting CSV" also guard OLM's own values and cache.
    }
}

wordings! {
    /// What follows [`Clause::BundleRequires`].
    pub enum RequiredOperator {
        Package = "an operator from a package" {
            r"^with package: (?<package>\S+)", "cache/predicates.go", "v0.19 on",
                "with package: p and with version in range: >=1.0.0" => { package: "p" };
        }
    }
}

wordings! {
    /// What follows [`ResolverError::CatalogUnlisted`].
    pub enum ListingError {
        NotConnected = "OLM has no connection to the registry" {
            r"no registry client established", "source_registry.go", "v0.29 on",
                "no registry client established for catalogsource n/c";
            r"code = (?:Unavailable|Canceled|DeadlineExceeded)|context (?:deadline exceeded|canceled)",
                "source_registry.go", ALL,
                "failed to list bundles: rpc error: code = Unavailable desc = connection error";
        }
        Registry = "the registry answers with an error" {
            r"failed to list bundles|error encountered while listing bundles", "source_registry.go", ALL,
                "error encountered while listing bundles: rpc error: code = Unknown desc = no such table";
        }
    }
}
