use super::*;

fn mirrored(world: World, packages: &[Vec<Value>]) -> World {
    world.catalog("olm/mirror").content("olm/mirror", packages.concat())
}

fn to_mirror(snapshot: &Snapshot) -> Planned {
    plan(snapshot, None, |plans| plans.switch_all(None, None, Some("mirror")))
}

#[test]
fn a_move_to_a_mirror_says_what_is_upgraded_and_that_the_old_catalog_may_go() {
    let mirror = [stable("queue", &["1.2.0 <1.2.0"]), stable("certs", &["2.0.0"])];
    let before = having(&mirrored(World::healthy(), &mirror).snapshot(), "certs", None);
    let procedure = to_mirror(&before).unwrap();
    assert_eq!(
        Vec::from_iter(procedure.operators.iter().map(|one| &one.text)),
        [
            "certs.v2.0.0 is the head there; nothing is upgraded now",
            "queue.v1.0.0 has a way to the head, queue.v1.2.0; goes to queue.v1.2.0 at once",
        ]
    );
    assert_eq!(
        procedure.notes,
        ["No Subscription needs catalog olm/community afterwards, and it may be deleted."]
    );
    let after = carry_out(&before, &procedure);
    assert_eq!(csvs(&after), ["team-a/certs.v2.0.0", "team-a/queue.v1.2.0"]);
    assert_eq!(to_mirror(&after).unwrap().verdict, PlanVerdict::Holds);
}

#[test]
fn the_old_catalogs_plan_is_replaced() {
    let waiting = pinned(World::healthy()).planning_upgrade(json!({ "phase": "RequiresApproval" }));
    let before = mirrored(waiting, &[stable("queue", &["1.0.0", "1.1.0"])]).snapshot();
    let procedure = to_mirror(&before).unwrap();
    assert!(procedure.operators[0].text.ends_with("queue.v1.1.0 then waits for approval"));
    let after = carry_out(&before, &procedure);
    assert!(after.objects.plans.get("team-a", "install-next").is_absent());
    assert_eq!(csvs(&after), ["team-a/queue.v1.0.0"]);
}

#[test]
fn an_operator_that_would_be_stranded_is_refused_with_the_upgrade_that_saves_it() {
    let old = pinned(world(&[stable("queue", &["1.0.0", "1.1.0", "1.2.0"])]));
    let snapshot = mirrored(old, &[stable("queue", &["1.2.0 >=1.1.0 <1.2.0"])]).snapshot();
    assert_eq!(
        refusal(to_mirror(&snapshot)),
        "NoPath: team-a/queue would have no way forward in catalog olm/mirror | kubectl olm plan upgrade team-a/queue --to 1.1.0"
    );
}

#[test]
fn a_channel_must_exist_and_lead_on() {
    let queue = offer(
        "queue",
        &[("stable", &["1.0.0"]), ("fast", &["1.0.0", "2.0.0"]), ("next", &["3.0.0"])],
    );
    let before = world(&[queue]).snapshot();
    let to = |channel| plan(&before, None, |plans| plans.switch("queue", Some(channel), None));
    assert_eq!(csvs(&carry_out(&before, &to("fast").unwrap())), ["team-a/queue.v2.0.0"]);
    assert_eq!(to("stable").unwrap().verdict, PlanVerdict::Holds);
    assert!(refusal(to("next")).starts_with("NoPath: "));
    assert_eq!(
        to("fats").unwrap_err().to_string(),
        "queue has no channel \"fats\" (it has: fast, next and stable)"
    );
}
