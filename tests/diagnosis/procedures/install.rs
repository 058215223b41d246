use super::*;

fn offering_app() -> World {
    let app = needing(stable("app", &["1.0.0", "1.1.0", "1.2.0"]), "app.v1.1.0", "certs", "<3.0.0");
    world(&[stable("queue", &["1.0.0"]), app, stable("certs", &["2.0.0", "3.0.0"])])
}

#[test]
fn an_old_version_comes_with_its_dependency_and_stays() {
    let before = offering_app().snapshot();
    let procedure = install(&before, None, "app", Some("v1.1")).unwrap();
    assert_eq!(
        csvs(&carry_out(&before, &procedure)),
        ["app/app.v1.1.0", "app/certs.v2.0.0", "team-a/queue.v1.0.0"]
    );
    let operators = Vec::from_iter(procedure.operators.iter().map(|one| &one.text));
    assert_eq!(
        operators,
        ["stays at app.v1.1.0", "is a dependency: certs.v2.0.0 from olm/community"]
    );
    let actions = procedure.steps.iter().flat_map(|step| &step.fix.actions);
    assert_eq!(actions.filter(|action| matches!(action, Action::Approve { .. })).count(), 1);
}

#[test]
fn without_a_version_it_follows_the_channel() {
    let after = having(&offering_app().snapshot(), "app", None);
    assert_eq!(csvs(&after), ["team-a/app.v1.2.0", "team-a/queue.v1.0.0"]);
    assert!(!after.objects.subscriptions.seen().any(|one| one.is_manual()));
}

#[test]
fn it_says_when_manual_approval_spreads() {
    let notes =
        |scope| install(&offering_app().snapshot(), scope, "app", Some("1.0.0")).unwrap().notes;
    assert!(
        notes(Some("team-a")).concat().contains("the upgrades of queue will wait for approval too")
    );
    assert_eq!(notes(None), [""; 0]);
}

#[test]
fn it_never_moves_a_pinned_neighbour() {
    let waiting = pinned(World::healthy()).planning_upgrade(json!({ "phase": "RequiresApproval" }));
    let refused = refusal(install(&waiting.snapshot(), Some("team-a"), "certs", None));
    assert!(
        refused.starts_with("PinnedNeighbour: ") && refused.contains("queue to queue.v1.1.0"),
        "{refused}"
    );
    assert!(refused.ends_with("| kubectl olm plan install certs -n certs"), "{refused}");
    // At the head of its channel the neighbour has nowhere to go.
    assert_eq!(csvs(&having(&pinned(World::healthy()).snapshot(), "certs", None)).len(), 2);
}

#[test]
fn a_first_plan_that_waits_is_approved_only_for_the_wanted_version() {
    let spec = json!({ "name": "app", "channel": "stable", "source": "community", "sourceNamespace": "olm", "installPlanApproval": "Manual" });
    let app = kubectl_olm::model::ObjectRef::new(Kind::Subscription, "team-a", "app");
    let subscribe = [Action::create(&app, json!({ "spec": spec }))];
    let waiting = simulate(&Reader::new(&offering_app().snapshot()), &subscribe).snapshot;
    for version in ["1.2.0", "1.0.0"] {
        assert_eq!(
            csvs(&having(&waiting, "app", Some(version)))[0],
            format!("team-a/app.v{version}")
        );
    }
}

#[test]
fn a_version_that_cannot_be_installed_points_to_the_head() {
    let app = needing(stable("app", &["1.0.0", "1.1.0"]), "app.v1.0.0", "gone", ">=1.0.0");
    let refused = refusal(install(
        &world(&[stable("queue", &["1.0.0"]), app]).snapshot(),
        None,
        "app",
        Some("1.0.0"),
    ));
    assert!(
        refused.contains("package gone") && refused.ends_with("| kubectl olm plan install app"),
        "{refused}"
    );
}

#[test]
fn what_is_installed_needs_no_step_and_unknown_names_list_the_near_ones() {
    let snapshot = offering_app().snapshot();
    assert_eq!(
        install(&snapshot, None, "queue", Some("1.0.0")).unwrap().verdict,
        PlanVerdict::Holds
    );
    assert!(
        refusal(install(&snapshot, None, "queue", Some("2.0.0")))
            .ends_with("plan upgrade team-a/queue --to 2.0.0")
    );
    let error =
        |package, version| install(&snapshot, None, package, version).unwrap_err().to_string();
    assert_eq!(error("cerst", None), "no package is called \"cerst\" (similar: certs)");
    assert_eq!(
        error("app", Some("1.1.5")),
        "app has no version 1.1.5 (the nearest are: 1.0.0, 1.1.0 and 1.2.0)"
    );
}
