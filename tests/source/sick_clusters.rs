//! A fault that passes costs nothing. One that lasts leaves a partial report, never a false calm.

use serde_json::json;

use crate::support::objects::{self, broken, healthy, with};
use crate::support::plugin::Run;
use crate::support::registry::{self, Manner};
use crate::support::stage::{Fault, NOW, Stage};

fn doctor(stage: &Stage) -> Run {
    stage.run(&["doctor", "--no-probe", "--timeout", "4s", "-o", "json"])
}

#[track_caller]
fn assert_gap(run: &Run, what: &str, why: &str) {
    let skipped = run.skipped();
    assert!(skipped.iter().any(|gap| gap.starts_with(what) && gap.contains(why)), "{skipped:#?}");
}

#[test]
fn a_sound_cluster_is_read_whole_by_the_server_s_clock() {
    let stage = Stage::with_registry(healthy(), registry::start(Manner::Sound));
    let run = stage.run(&["doctor", "-o", "json"]);
    assert_eq!((run.verdict(), run.skipped(), run.code), ("healthy".into(), vec![], 0));
    assert_eq!(run.json()["observedAt"], NOW);
}

#[test]
fn a_fault_that_passes_changes_nothing() {
    let expected = doctor(&Stage::new(broken()));
    assert_eq!(expected.codes(), ["operatorgroup-missing"]);
    for (request, fault) in [
        ("/subscriptions", Fault::RetryAfter(1)),
        ("/subscriptions", Fault::Status(500)),
        ("/subscriptions", Fault::Status(503)),
        ("/subscriptions?limit=500&continue", Fault::Status(410)),
        ("/subscriptions?limit=500&continue", Fault::Cut),
    ] {
        let stage = Stage::new(broken());
        stage.state().page_size = Some(1);
        stage.fail(request, fault, 1);
        assert_eq!(doctor(&stage).report(), expected.report(), "{fault:?}");
        assert!(stage.count(request) > 1);
    }
}

#[test]
fn a_fault_that_lasts_leaves_the_verdict_unknown() {
    for (request, fault, why) in [
        ("/subscriptions", Fault::RetryAfter(60), "429"),
        ("/subscriptions", Fault::Status(500), "500"),
        ("/subscriptions", Fault::Hang, "no answer within"),
        ("/subscriptions?limit=500&continue", Fault::Status(410), "kept expiring"),
        ("/subscriptions?limit=500&continue", Fault::Cut, "cut short"),
    ] {
        // The first page has the healthy Subscription alone.
        let stage = Stage::new(broken());
        stage.state().page_size = Some(1);
        stage.always_fail(request, fault);
        let run = doctor(&stage);
        assert_eq!(
            (run.verdict(), run.codes(), run.code),
            ("unknown".into(), vec![], 2),
            "{fault:?}"
        );
        assert_gap(&run, "subscriptions", why);
        assert!(stage.count(request) <= if fault == Fault::RetryAfter(60) { 1 } else { 4 });
    }
}

#[test]
fn a_list_that_fails_does_not_make_its_objects_missing() {
    for (kind, fault) in [
        ("operatorgroups", Fault::Status(503)),
        ("catalogsources", Fault::Status(403)),
        ("clusterserviceversions", Fault::Cut),
    ] {
        let stage = Stage::new(healthy());
        stage.always_fail(kind, fault);
        let run = doctor(&stage);
        assert_eq!(run.codes(), [""; 0], "{kind}");
        assert_gap(&run, kind, "");
    }
}

#[test]
fn a_hanging_side_list_or_a_dead_aggregated_api_leaves_the_rest_diagnosed() {
    let stage = Stage::new(broken());
    stage.always_fail("/packages.operators.coreos.com", Fault::Hang);
    stage.always_fail("/apiservices", Fault::Hang);
    let run = doctor(&stage);
    assert_eq!(run.codes(), ["operatorgroup-missing"]);
    assert_gap(&run, "apiservices", "no answer within");
}

#[test]
fn one_unparsable_object_is_skipped_and_the_rest_diagnosed() {
    let odd = with(objects::new_subscription("team", "odd"), json!({"spec": {"channel": ["a"]}}));
    let run = doctor(&Stage::new([broken(), vec![odd]].concat()));
    assert_eq!(run.codes(), ["operatorgroup-missing"]);
    assert_gap(&run, "Subscription team/odd", "cannot be read");
}

#[test]
fn an_old_release_s_api_version_is_used_when_the_current_one_is_not_served() {
    let stage = Stage::new(healthy());
    stage.always_fail("/v1/operatorgroups", Fault::Status(404));
    assert_eq!(doctor(&stage).verdict(), "healthy");
    assert_eq!(stage.count("/v1alpha2/operatorgroups"), 1);
}

#[test]
fn a_wait_ends_at_once_on_a_namespace_that_is_absent_or_forbidden() {
    let stage = Stage::new(healthy());
    let wait = |namespace| stage.run(&["doctor", "--no-probe", "--wait=1m", "-n", namespace]);
    wait("taem").assert_refused("namespace taem does not exist");
    stage.always_fail("/subscriptions", Fault::Status(403));
    let run = wait("team");
    assert!(run.code == 2 && run.stderr.starts_with("Stopped waiting: you may not"), "{run:?}");
    assert_eq!(stage.count("watch=true"), 0);
}
