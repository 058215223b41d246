//! What a mirror would take from the operators of one cluster.

use std::collections::{BTreeMap, HashSet};

use super::filtered::{MirrorSolver, MirroredCatalog, Place, is_about_dependencies};
use super::findings::{Affected, Findings, MirrorFinding};
use crate::catalog::mirror::up_to;
use crate::diagnosis::Code;
use crate::model::Skipped;
use crate::model::text::list;
use crate::resolver::upgrades::{Subscriber, SubscriberPath};
use crate::resolver::{HeldBack, NamespaceProblem, Resolution};
use crate::views::operators::ClusterOperators;

/// Returns how many operators come from the mirror's catalogs, and adds their packages to `followed`.
pub(super) fn check(
    solver: &MirrorSolver,
    cluster: &ClusterOperators,
    findings: &mut Findings,
    followed: &mut HashSet<(usize, String)>,
    skipped: &mut Vec<Skipped>,
) -> usize {
    let mut served = 0;
    let mut namespaces: BTreeMap<&str, Vec<(&Subscriber, usize)>> = BTreeMap::new();
    for subscriber in &cluster.subscribers {
        let Some(&home) = solver.mirror.serving(cluster, subscriber).first() else {
            let why =
                format!("it comes from {}, which is not mirrored here", list(&subscriber.catalogs));
            skipped.push(Skipped::new(subscriber.object.to_string(), why));
            continue;
        };
        served += 1;
        followed.insert((home, subscriber.package.clone()));
        match loss(&solver.mirror.catalogs[home], subscriber) {
            Some((finding, path)) => {
                let needed = path.iter().flat_map(|path| places(home, &subscriber.package, path));
                findings.add(finding.affecting(Affected::of(cluster, subscriber)), needed);
            }
            None if subscriber.v1.is_some() => {}
            None => {
                namespaces.entry(&subscriber.object.namespace).or_default().push((subscriber, home))
            }
        }
    }
    for (namespace, subscribers) in namespaces {
        let mut problem = solver.problem(&subscribers);
        problem.installed = cluster.csvs.get(namespace).cloned().unwrap_or_default();
        let last = last_round(problem);
        for &(subscriber, home) in &subscribers {
            check_resolution(
                solver,
                &last,
                subscriber,
                home,
                Affected::of(cluster, subscriber),
                findings,
            );
        }
    }
    served
}

/// The bundles that keep a path.
pub(super) fn places(catalog: usize, package: &str, path: &SubscriberPath) -> Vec<Place> {
    let place = |(channel, csv): &(String, String)| Place {
        catalog,
        package: package.to_owned(),
        channel: channel.clone(),
        csv: csv.clone(),
    };
    path.entries.iter().map(place).collect()
}

/// What the subscriber loses by the edges alone, and the path in the source that gives it back.
fn loss(
    catalog: &MirroredCatalog,
    subscriber: &Subscriber,
) -> Option<(MirrorFinding, Option<SubscriberPath>)> {
    let name = &subscriber.package;
    let (source, kept) = (catalog.source.packages.get(name), catalog.kept(name));
    let whole = source.and_then(|source| subscriber.path(source));
    let finding = |code, summary, fix: &str| {
        let code = match code {
            _ if subscriber.v1.is_none() => code,
            Code::UpgradeNoPath => Code::ExtensionNoUpgradePath,
            _ => Code::ExtensionNoBundle,
        };
        MirrorFinding::new(code, catalog.line_of(name), summary, fix)
    };
    let place = match &subscriber.channels[..] {
        [] => format!("package {name}"),
        channels => format!("channel {} of {name}", list(channels)),
    };
    let Some(path) = kept.and_then(|kept| subscriber.path(kept)) else {
        // Where the source has the package, say what it lacks of it.
        let (code, what) = match if whole.is_some() { kept } else { source } {
            None => (Code::SubscriptionPackageMissing, format!("package {name}")),
            Some(package) if subscriber.channels_in(package).is_empty() => {
                (Code::SubscriptionChannelMissing, place)
            }
            Some(package) if subscriber.graph(package).is_some() => (
                Code::SubscriptionStartingCsvMissing,
                format!("the startingCSV {}", subscriber.starting_csv),
            ),
            Some(_) => (Code::SubscriptionChannelMissing, format!("a usable version in {place}")),
        };
        let (summary, fix) = match whole {
            Some(_) => (
                format!("the mirror lacks {what}, which is in use"),
                "Keep it, from the installed version on.",
            ),
            None => (
                format!("{} lacks {what}, which is in use", catalog.selection.catalog),
                "No filter can keep it. Move the operator to a channel or a catalog that has it.",
            ),
        };
        return Some((finding(code, summary, fix), whole));
    };
    if path.arrives() {
        return None;
    }
    let (end, head) = (path.end(), &path.head);
    let is_ahead = !end.is_before(head);
    // A maximum that the file sets is respected, unless it is below what is installed.
    let capped = source
        .filter(|_| !is_ahead)
        .and_then(|source| subscriber.path(&up_to(source, &head.version)));
    let restored = capped.into_iter().chain(whole).find(SubscriberPath::arrives);
    let summary = match is_ahead {
        true => format!("the mirror ends {place} at {}, and {} is installed", head.csv, end.csv),
        false => {
            format!("nothing that is kept of {place} upgrades from {} toward {}", end.csv, head.csv)
        }
    };
    let fix = match &restored {
        Some(_) if catalog.selection.packages.is_empty() => {
            "List the packages with a minVersion each, or set `full: true`."
        }
        Some(_) => "Keep the versions from the installed one on.",
        None => {
            "The catalog itself has no such path. Try another channel, or an older catalog first."
        }
    };
    Some((finding(Code::UpgradeNoPath, summary, fix).severity(restored.is_some()), restored))
}

/// Resolves until nothing new is installed.
fn last_round(mut problem: NamespaceProblem) -> Resolution {
    let mut seen = HashSet::new();
    loop {
        let (round, before) = (problem.solve(), seen.len());
        seen.extend(round.install.iter().map(|install| install.csv.clone()));
        if seen.len() == before {
            return round;
        }
        problem.advance(&round.install);
    }
}

fn check_resolution(
    solver: &MirrorSolver,
    last: &Resolution,
    subscriber: &Subscriber,
    home: usize,
    affected: Option<Affected>,
    findings: &mut Findings,
) {
    let (catalog, name) = (&solver.mirror.catalogs[home], &subscriber.object.name);
    let Some(kept) = catalog.kept(&subscriber.package) else { return };
    let place = |csv: &str| {
        let channel =
            subscriber.channels_in(kept).into_iter().find(|channel| channel.entry(csv).is_some());
        Some(Place {
            catalog: home,
            package: kept.name.clone(),
            channel: channel?.name.clone(),
            csv: csv.to_owned(),
        })
    };
    // Returns whether the bundle lacks anything.
    let mut add_lacks = |csv: &str, fails: bool| {
        let Some(place) = place(csv) else { return false };
        let lacks = solver.lacks(&place);
        let has_any = !lacks.is_empty();
        for lack in lacks {
            let is_error = fails || !lack.providers.is_empty();
            findings.add_lack(&place, lack, is_error, affected.clone());
        }
        has_any
    };
    let fails = last
        .conflicts
        .iter()
        .any(|one| is_about_dependencies(one) && one.subscriptions.contains(name));
    let first = subscriber.path(kept).filter(|_| fails && subscriber.installed.is_none());
    if first.is_some_and(|path| add_lacks(&path.start.csv, true)) {
        return;
    }
    let held = last.held_back.iter().find(|held| held.subscription == *name);
    if let Some(HeldBack { wanted, reason, .. }) =
        held.filter(|held| !add_lacks(&held.wanted, false))
    {
        let summary = format!("OLM would not upgrade to {wanted}: {}", reason.summary);
        let fix = "`kubectl olm resolve --catalog` shows the whole chain, once the mirror is made.";
        let finding =
            MirrorFinding::new(Code::UpgradeHeldBack, catalog.line_of(&kept.name), summary, fix);
        findings.add(finding.affecting(affected), []);
    }
}
