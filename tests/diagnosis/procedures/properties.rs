//! `plan upgrade` reaches a version or refuses, and refuses only with cause.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use kubectl_olm::catalog::requirement::Requirement;
use kubectl_olm::catalog::{Bundle, Catalog, InstallMode, Package};
use kubectl_olm::model::Key;
use kubectl_olm::repair::procedure::{PlanError, Reason};
use kubectl_olm::source::fbc;

use super::*;

/// A plain search: in any channel, the first entry in OLM's order that upgrades from a bundle.
fn reachable<'a>(package: &'a Package, from: &'a str) -> BTreeSet<&'a str> {
    let orders =
        Vec::from_iter(package.channels.values().filter_map(|channel| channel.order().ok()));
    let (mut seen, mut open) = (BTreeSet::from([from]), vec![from]);
    while let Some(name) = open.pop() {
        for order in &orders {
            let next =
                order.iter().find(|entry| entry.upgrades_from(name, package.version_text(name)));
            open.extend(next.map(|entry| entry.name.as_str()).filter(|next| seen.insert(next)));
        }
    }
    seen
}

/// A cluster that runs only this bundle, under a group for `mode`.
fn running(
    catalog: &Arc<Catalog>,
    package: &str,
    channel: &str,
    bundle: &Bundle,
    mode: InstallMode,
) -> Snapshot {
    let properties = bundle.properties.iter();
    let properties = properties.map(|one| json!({ "type": one.kind, "value": serde_json::from_str::<Value>(&one.value).unwrap() }));
    let recorded = json!({ "properties": Vec::from_iter(properties) }).to_string();
    let (targets, watched) = if mode == InstallMode::AllNamespaces {
        (json!([]), "")
    } else {
        (json!(["team-a"]), "team-a")
    };
    let csv = json!({
        "metadata": { "annotations": { "operatorframework.io/properties": recorded } },
        "spec": { "version": bundle.version, "installModes": [{ "type": mode, "supported": true }] },
        "status": { "phase": "Succeeded", "reason": "InstallSucceeded" },
    });
    let mut snapshot = pinned(World::healthy())
        .remove(Kind::Csv, "team-a/queue.v1.0.0")
        .set(Kind::Csv, &format!("team-a/{}", bundle.name), csv)
        .spec(Kind::Subscription, QUEUE, json!({ "name": package, "channel": channel }))
        .status(
            Kind::Subscription,
            QUEUE,
            json!({ "currentCSV": bundle.name, "installedCSV": bundle.name }),
        )
        .spec(Kind::OperatorGroup, "team-a/main", json!({ "targetNamespaces": targets }))
        .status(Kind::OperatorGroup, "team-a/main", json!({ "namespaces": [watched] }))
        .snapshot();
    snapshot.registries.get_mut(&Key::new("olm", "community")).unwrap().content =
        Some(Ok(catalog.clone()));
    snapshot
}

/// Plans one random upgrade, and says how it ended.
fn try_one(rng: &mut Rng, catalog: &Arc<Catalog>) -> &'static str {
    let package = rng.choice(catalog.packages.values()).unwrap();
    let channel = rng.choice(package.channels.values()).unwrap();
    let from = &package.bundles[&rng.choice(&channel.entries).unwrap().name];
    let ways = reachable(package, &from.name);
    // Most pairs of a real package have no way between them.
    let ahead = Vec::from_iter(ways.iter().copied().filter(|name| *name != from.name));
    let any = rng.choice(package.bundles.keys()).unwrap();
    let to = rng.choice(ahead).filter(|_| rng.usize(..3) > 0).unwrap_or(any);
    let supports = |bundle: &Bundle, mode| {
        bundle.install_modes.as_ref().is_none_or(|modes| modes.contains(&mode))
    };
    let mode = if supports(from, InstallMode::OwnNamespace) {
        InstallMode::OwnNamespace
    } else {
        InstallMode::AllNamespaces
    };
    let before = running(catalog, &package.name, &channel.name, from, mode);
    let case = format!("{} in {} to {to}", from.name, channel.name);
    let procedure = match upgrade(&before, QUEUE, Some(to)) {
        Err(PlanError::Unreadable(_)) if !ways.contains(to) => {
            return "no way, and no rehearsed reinstall";
        }
        planned => planned.unwrap_or_else(|error| panic!("{case}: {error}")),
    };
    let Some(refusal) = &procedure.refusal else {
        if to == from.name {
            assert_eq!(procedure.verdict, PlanVerdict::Holds, "{case}");
            return "holds";
        }
        let after = carry_out(&before, &procedure);
        let own = after.objects.csvs.seen().filter(|csv| package.bundles.contains_key(csv.name()));
        assert_eq!(
            Vec::from_iter(own.map(|csv| (csv.name(), csv.has_succeeded()))),
            [(to, true)],
            "{case}"
        );
        let mut actions = procedure.steps.iter().flat_map(|step| &step.fix.actions);
        let reinstalls = actions.any(|action| matches!(action, Action::CreateFromSaved { .. }));
        assert_eq!(reinstalls, !ways.contains(to), "{case}");
        return if reinstalls { "reinstalled" } else { "reached" };
    };
    if refusal.reason == Reason::NoPath {
        assert!(!ways.contains(to), "{case}");
        return "no way";
    }
    // The refusal names a bundle, and the catalog shows what can stand in its way.
    let mut all = catalog.packages.values().flat_map(|package| package.bundles.values());
    let is_obstacle = |bundle: &Bundle| {
        let requires =
            bundle.properties.iter().any(|one| Requirement::from_property(one).is_some());
        refusal.summary.contains(&bundle.name) && (requires || !supports(bundle, mode))
    };
    assert!(all.any(is_obstacle), "{case}: {}", refusal.summary);
    "obstacle"
}

#[allow(clippy::print_stderr)]
fn tally(endings: impl Iterator<Item = &'static str>) {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    endings.for_each(|ending| *counts.entry(ending).or_default() += 1);
    eprintln!("{counts:?}");
    for ending in ["reached", "reinstalled", "no way", "obstacle"] {
        assert!(counts.contains_key(ending), "{counts:?}");
    }
}

#[test]
fn on_random_channels() {
    let mut rng = Rng::with_seed(15);
    tally((0..150).map(|_| {
        let chain = |rng: &mut Rng| {
            let (first, length) = (rng.usize(..6), rng.usize(1..5));
            Vec::from_iter((first..first + length).map(|minor| match rng.usize(..4) {
                0 => format!(
                    "1.{minor}.0 >=1.{}.0 <1.{minor}.0",
                    minor.saturating_sub(rng.usize(1..4))
                ),
                _ => format!("1.{minor}.0"),
            }))
        };
        let chains = [chain(&mut rng), chain(&mut rng), chain(&mut rng)];
        let [a, b, c] =
            chains.each_ref().map(|chain| Vec::from_iter(chain.iter().map(String::as_str)));
        let mut blobs = offer("app", &[("a", &a), ("b", &b), ("c", &c)]);
        if rng.usize(..3) == 0 {
            let last = blobs.last().unwrap()["name"].as_str().unwrap().to_owned();
            blobs = needing(blobs, &last, "gone", ">=1.0.0");
        }
        let snapshot = world(&[blobs]).snapshot();
        try_one(&mut rng, Reader::new(&snapshot).content(&Key::new("olm", "community")).unwrap())
    }));
}

#[test]
#[ignore = "needs real catalogs under $KUBECTL_OLM_SHARED"]
fn on_real_catalogs() {
    let shared = std::path::PathBuf::from(std::env::var_os("KUBECTL_OLM_SHARED").unwrap());
    let catalog = Arc::new(fbc::load_folder(&shared.join("data/catalogs")).unwrap());
    let mut rng = Rng::with_seed(15);
    tally((0..200).map(|_| try_one(&mut rng, &catalog)));
}
