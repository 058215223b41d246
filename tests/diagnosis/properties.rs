//! What holds for every diagnosis, over all fixtures and recordings.

use kubectl_olm::model::Kind;
use serde_json::{Value, json};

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
fn renaming_everything_renames_the_report_and_nothing_else() {
    let mut random = fastrand::Rng::with_seed(2);
    for world in worlds() {
        // A new name keeps its length and first letter, so spelling distances and sort order stay.
        let mut fresh = |old: &'static str| {
            (
                old,
                old[..1].to_owned()
                    + &(1..old.len()).map(|_| random.char('g'..='k')).collect::<String>(),
            )
        };
        let names = ["team", "queue", "community", "demo", "example"].map(&mut fresh);
        let rename = |value: Value| -> Value {
            let text =
                names.iter().fold(value.to_string(), |text, (old, new)| text.replace(old, new));
            serde_json::from_str(&text).unwrap()
        };
        let mut renamed: World = serde_json::from_value(rename(json!(world))).unwrap();
        renamed.hidden.clone_from(&world.hidden);
        assert_eq!(json!(renamed.report()), rename(json!(world.report())));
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
                .filter(|f| codes.contains(&f.code.name))
            {
                assert!(
                    finding.evidence.iter().any(|evidence| evidence.label == "OLM says"),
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
