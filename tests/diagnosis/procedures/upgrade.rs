use kubectl_olm::diagnosis::EffectKind;
use kubectl_olm::repair::procedure::PlanError;

use super::*;
use crate::world::condition;

fn three() -> Vec<Value> {
    stable("queue", &["1.0.0", "1.1.0", "1.2.0"])
}

fn effects(procedure: &Procedure) -> Vec<EffectKind> {
    procedure.steps.last().unwrap().fix.effects.iter().map(|effect| effect.effect).collect()
}

#[test]
fn it_crosses_channels_and_stops_below_the_head() {
    let queue = offer(
        "queue",
        &[
            ("stable", &["1.0.0", "1.1.0", "1.2.0"]),
            ("fast", &["1.1.0", "2.0.0", "2.1.0", "2.2.0"]),
        ],
    );
    let before = world(&[queue]).snapshot();
    let procedure = upgrade(&before, "queue", Some("2.1.0")).unwrap();
    assert_eq!(
        steps(&procedure),
        [
            "Set approval to Manual.",
            "Approve the plan for queue.v1.1.0.",
            "Switch to channel fast and delete the waiting plan for queue.v1.2.0.",
            "Approve the plan for queue.v2.0.0.",
            "Approve the plan for queue.v2.1.0.",
        ]
    );
    assert_eq!(csvs(&carry_out(&before, &procedure)), ["team-a/queue.v2.1.0"]);
}

#[test]
fn automatic_approval_comes_back_only_at_the_head() {
    let before = world(&[three()]).snapshot();
    for (to, is_manual) in [(None, false), (Some("1.2.0"), false), (Some("1.1.0"), true)] {
        let after = carry_out(&before, &upgrade(&before, "queue", to).unwrap());
        assert_eq!(
            after.objects.subscriptions.seen().any(|one| one.is_manual()),
            is_manual,
            "{to:?}"
        );
    }
}

#[test]
fn of_duplicate_plans_only_the_referenced_one_is_approved() {
    let twin = json!({ "spec": { "clusterServiceVersionNames": ["queue.v1.1.0"] }, "status": { "phase": "RequiresApproval" } });
    let world = pinned(World::healthy()).planning_upgrade(json!({ "phase": "RequiresApproval" }));
    let before = world.set(Kind::InstallPlan, "team-a/install-twin", twin).snapshot();
    let after = carry_out(&before, &upgrade(&before, "queue", None).unwrap());
    let waiting = after.objects.plans.seen().filter(|plan| plan.awaits_approval());
    assert_eq!(Vec::from_iter(waiting.map(Object::name)), ["install-twin"]);
}

#[test]
fn a_skipped_version_is_reinstalled_from_the_one_before_it() {
    let before =
        world(&[stable("queue", &["1.0.0", "1.1.0", "1.2.0", "1.3.0 >=1.1.0 <1.3.0"])]).snapshot();
    let procedure = upgrade(&before, "queue", Some("1.2.0")).unwrap();
    assert_eq!(
        procedure.notes[0],
        "OLM would skip queue.v1.2.0, so it is installed anew in place of queue.v1.1.0."
    );
    assert_eq!(
        effects(&procedure),
        [EffectKind::Stops, EffectKind::Upgrades, EffectKind::AwaitsApproval]
    );
    assert_eq!(csvs(&carry_out(&before, &procedure)), ["team-a/queue.v1.2.0"]);
}

#[test]
fn an_older_version_is_reinstalled_only_after_a_full_rehearsal() {
    let queue = stable("queue", &["0.9.0", "1.0.0"]);
    let before = world(std::slice::from_ref(&queue)).snapshot();
    let procedure = upgrade(&before, "queue", Some("0.9.0")).unwrap();
    assert_eq!(effects(&procedure)[..2], [EffectKind::Downgrades, EffectKind::Stops]);
    assert_eq!(csvs(&carry_out(&before, &procedure)), ["team-a/queue.v0.9.0"]);
    let without_modes =
        with(queue, "queue.v0.9.0", "olm.csv.metadata", json!({ "installModes": null }));
    let planned = upgrade(&world(&[without_modes]).snapshot(), "queue", Some("0.9.0"));
    assert!(matches!(planned, Err(PlanError::Unreadable(_))), "{planned:?}");
}

#[test]
fn what_would_fail_on_the_way_is_refused_with_the_last_good_version() {
    let at_end = |kind, value| world(&[with(three(), "queue.v1.2.0", kind, value)]);
    let crd = json!({ "spec": { "versions": [{ "name": "v1", "served": true, "storage": true }] }, "status": { "storedVersions": ["v1"] } });
    let all_namespaces =
        json!({ "installModes": [{ "type": "AllNamespaces", "supported": true }] });
    for (world, says) in [
        (at_end("olm.csv.metadata", all_namespaces), "OwnNamespace InstallModeType not supported"),
        (
            at_end("olm.csv.metadata", json!({ "minKubeVersion": "1.40.0" })),
            "minKubeVersion (1.40.0) > server version (1.34.3)",
        ),
        (
            at_end("olm.gvk", json!({ "version": "v2" })).set(Kind::Crd, "queues.example.com", crd),
            "removes version v1",
        ),
        (world(&[needing(three(), "queue.v1.2.0", "gone", ">=1.0.0")]), "package gone"),
    ] {
        let mut snapshot = world.snapshot();
        snapshot.server_version = Some(Ok("v1.34.3".into()));
        let refused = refusal(upgrade(&snapshot, "queue", None));
        assert!(refused.starts_with("Obstacle: ") && refused.contains(says), "{refused}");
        assert!(
            refused.ends_with("| kubectl olm plan upgrade team-a/queue --to 1.1.0"),
            "{refused}"
        );
        carry_out(&snapshot, &upgrade(&snapshot, "queue", Some("1.1.0")).unwrap());
    }
}

#[test]
fn an_operator_that_holds_its_upgrade_is_refused() {
    let held = |status| {
        let conditions = json!({ "conditions": [condition("Upgradeable", status, "Busy", "a migration runs", 60)] });
        let world =
            world(&[three()]).status(Kind::OperatorCondition, "team-a/queue.v1.0.0", conditions);
        upgrade(&world.snapshot(), "queue", None)
    };
    assert!(refusal(held("False")).contains("a migration runs"));
    assert_eq!(held("True").unwrap().verdict, PlanVerdict::Planned);
}

#[test]
fn a_dependency_that_is_behind_goes_first() {
    let queue = needing(stable("queue", &["1.0.0", "1.1.0"]), "queue.v1.1.0", "certs", ">=4.0.0");
    let mut before = having(&pinned(World::healthy()).snapshot(), "certs", None);
    before.registries =
        world(&[queue, stable("certs", &["2.0.0", "3.0.0", "4.0.0"])]).snapshot().registries;
    let procedure = upgrade(&before, "queue", None).unwrap();
    assert_eq!(
        csvs(&carry_out(&before, &procedure)),
        ["team-a/certs.v4.0.0", "team-a/queue.v1.1.0"]
    );
}

#[test]
fn beside_a_pinned_neighbour_it_moves_to_a_namespace_of_its_own() {
    let modes =
        ["OwnNamespace", "SingleNamespace"].map(|mode| json!({ "type": mode, "supported": true }));
    let queue = with(
        stable("queue", &["1.0.0", "1.1.0"]),
        "queue.v1.1.0",
        "olm.csv.metadata",
        json!({ "installModes": modes }),
    );
    let certs = stable("certs", &["2.0.0", "3.0.0"]);
    let mut before = having(
        &world(&[stable("queue", &["1.0.0"]), certs.clone()]).snapshot(),
        "certs",
        Some("2.0.0"),
    );
    before.registries = world(&[queue, certs]).snapshot().registries;
    let refused = refusal(upgrade(&before, "queue", None));
    assert!(
        refused.starts_with("PinnedNeighbour: ") && refused.ends_with("--to 1.1.0 --move-to queue"),
        "{refused}"
    );
    let moved =
        plan(&before, None, |plans| plans.upgrade("queue", Some("1.1.0"), Some("queue"))).unwrap();
    assert_eq!(csvs(&carry_out(&before, &moved)), ["queue/queue.v1.1.0", "team-a/certs.v2.0.0"]);
}

#[test]
fn without_a_way_or_without_content_there_are_no_steps() {
    let apart = world(&[offer("queue", &[("stable", &["1.0.0", "1.1.0"]), ("next", &["2.0.0"])])]);
    let refused = refusal(upgrade(&apart.snapshot(), "queue", Some("2.0.0")));
    assert!(refused.starts_with("NoPath: ") && refused.contains("--to 1.1.0"), "{refused}");
    assert!(matches!(
        upgrade(&apart.without_content().snapshot(), "queue", None),
        Err(PlanError::Unreadable(_))
    ));
    assert_eq!(
        upgrade(&World::healthy().snapshot(), "queue", None).unwrap().verdict,
        PlanVerdict::Holds
    );
}
