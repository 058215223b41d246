//! What holds for every diagnosis, over all fixtures and recordings.

use std::collections::BTreeSet;

use kubectl_olm::diagnosis::{Confidence, Context, Options, checks, diagnose, diagnose_with};
use kubectl_olm::model::{Kind, Reader};
use serde_json::json;

use crate::world::World;
use crate::{grid, recorded};

pub fn worlds() -> impl Iterator<Item = World> {
    grid::rows().into_iter().flat_map(|row| [row.broken, row.near_miss]).chain(recorded::worlds())
}

#[test]
fn the_order_of_objects_does_not_matter() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut world in worlds() {
        let before = json!(world.report());
        random.shuffle(&mut world.objects);
        assert_eq!(json!(world.report()), before);
    }
}

#[test]
fn the_order_of_checks_does_not_matter() {
    let (mut random, options) = (fastrand::Rng::with_seed(3), Options::default());
    let mut checks: Vec<_> = checks::all().collect();
    for snapshot in worlds().map(|world| world.snapshot()) {
        let reader = Reader::new(&snapshot);
        let cx = Context::new(&reader, &options);
        let before = json!(diagnose_with(&cx, &options, checks::all()));
        random.shuffle(&mut checks);
        assert_eq!(json!(diagnose_with(&cx, &options, checks.iter().copied())), before);
    }
}

#[test]
fn renaming_everything_renames_the_findings_and_nothing_else() {
    let mut random = fastrand::Rng::with_seed(2);
    // Each finding with what it affects. Lists of names in its text are sorted, so they may differ.
    let findings = |world: &World, rename: &dyn Fn(String) -> String| {
        let report = diagnose(&Reader::new(&world.snapshot()), &Options::default());
        let described = report.findings.iter().map(|finding| {
            let affects = finding.affects.iter().map(|object| rename(object.to_string()));
            (finding.code, rename(finding.object.to_string()), BTreeSet::from_iter(affects))
        });
        (report.verdict, BTreeSet::from_iter(described))
    };
    for world in worlds().flat_map(|world| [world.clone(), world]) {
        // A new name keeps its length, so spelling distances stay, but sorts anywhere.
        let mut fresh = |old: &'static str| {
            let first = random.char('a'..='z');
            let rest: String = (1..old.len()).map(|_| random.char('g'..='k')).collect();
            (old, format!("{first}{rest}"))
        };
        let names = ["team", "queue", "certs", "community", "demo", "example"].map(&mut fresh);
        let rename =
            |text: String| names.iter().fold(text, |text, (old, new)| text.replace(old, new));
        let mut renamed: World = serde_json::from_str(&rename(json!(world).to_string())).unwrap();
        renamed.hidden.clone_from(&world.hidden);
        assert_eq!(findings(&renamed, &|name| name), findings(&world, &rename));
    }
}

#[test]
fn a_hidden_kind_is_never_called_missing_unless_olm_says_so() {
    let absences: [(Kind, &[&str]); 8] = [
        (Kind::CatalogSource, &["subscription-catalog-missing"]),
        (Kind::OperatorGroup, &["operatorgroup-missing"]),
        (Kind::InstallPlan, &["subscription-plan-missing"]),
        (Kind::Csv, &["subscription-csv-deleted"]),
        (Kind::Subscription, &["csv-orphaned"]),
        (Kind::ConfigMap, &["catalog-configmap-missing"]),
        (Kind::Service, &["leftover-webhook"]),
        (Kind::Deployment, &["olm-controller-down"]),
    ];
    for world in worlds() {
        for (kind, codes) in absences {
            for finding in world
                .clone()
                .hide(kind)
                .report()
                .findings
                .iter()
                .filter(|f| codes.contains(&f.code.name()))
            {
                // A controller is also judged by a Subscription that it has left without a status.
                let is_inferred =
                    kind == Kind::Deployment && finding.confidence == Confidence::Likely;
                assert!(
                    is_inferred
                        || finding.evidence.iter().any(|evidence| evidence.label == "OLM says"),
                    "without {kind}: {finding:#?}"
                );
            }
        }
    }
}

#[test]
fn hiding_a_kind_breaks_nothing_that_runs() {
    for &kind in Kind::ALL {
        assert_eq!(World::healthy().hide(kind).findings(), [] as [String; 0], "without {kind}");
    }
}
