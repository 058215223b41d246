//! The checks that the resolver decides, each beside a near-miss.

use kubectl_olm::diagnosis::{Options, Report, Severity};
use kubectl_olm::model::{Need, Reader, Snapshot};
use kubectl_olm::repair;
use serde_json::json;

use crate::world::{World, release};

fn report(snapshot: &Snapshot) -> Report {
    repair::report(&Reader::new(snapshot), &Options::default())
}

/// Every error and warning, as `code object`.
fn told(snapshot: &Snapshot) -> Vec<String> {
    let findings = report(snapshot).findings.into_iter().filter(|f| f.severity != Severity::Info);
    let mut told: Vec<String> =
        findings.map(|f| format!("{} {}", f.code.name(), f.object.name)).collect();
    told.sort();
    told
}

fn findings(world: &World) -> Vec<String> {
    told(&world.snapshot())
}

const NONE: [&str; 0] = [];

impl World {
    fn failing(self, clauses: &str) -> Self {
        let message = format!("constraints not satisfiable: {clauses}");
        self.set(
            "status.conditions",
            json!([{"type": "ResolutionFailed", "status": "True", "message": message}]),
        )
    }

    fn without_content(&self) -> Snapshot {
        Snapshot { registries: Default::default(), ..self.snapshot() }
    }
}

const CHAIN: &str = "bundle app.v1.0.0 requires an operator with package: queue and with version in \
    range: >=1.0.0, bundle queue.v1.0.0 requires an operator with package: store and with version in \
    range: >=3.0.0, subscription app exists, subscription app requires main/olm/stable/app.v1.0.0";

fn chain(store: &str) -> World {
    let app = release("app.v1.0.0").needs("queue", ">=1.0.0");
    let queue = release("queue.v1.0.0").needs("store", ">=3.0.0");
    World::offering(&[app, queue, release(store)]).subscribe("app")
}

#[test]
fn the_root_of_a_chain_is_named_with_or_without_content() {
    let world = chain("store.v2.0.0").failing(CHAIN);
    for snapshot in [world.snapshot(), world.without_content()] {
        assert_eq!(told(&snapshot), ["dependency-missing app"]);
        let summary = report(&snapshot).findings.remove(0).summary;
        assert!(summary.contains("store") && summary.contains(">=3.0.0"), "{summary}");
    }
    assert_eq!(findings(&chain("store.v3.0.0")), NONE);
}

#[test]
fn a_message_that_the_content_refutes_is_stale() {
    assert_eq!(findings(&chain("store.v3.0.0").failing(CHAIN)), NONE);
}

#[test]
fn conflicts_that_olm_does_not_show_are_found() {
    let original = release("widgets.v1.0.0").provides("Widget");
    let with_fork_of = |api: &str| {
        let needy = |name| release(name).needs("lib", ">=1.0.0").needs_api("Store");
        let fork = release("fork.v1.0.0").provides(api);
        World::offering(&[original.clone(), fork, needy("a.v1.0.0"), needy("b.v1.0.0")])
            .running(&original)
            .subscribe("fork")
            .subscribe("a")
            .subscribe("b")
            .subscribe("typo")
    };
    let expected =
        ["api-conflict fork", "dependency-missing a", "subscription-package-missing typo"];
    assert_eq!(findings(&with_fork_of("Widget")), expected);
    assert_eq!(findings(&with_fork_of("Gadget")), expected[1..]);
}

#[test]
fn a_dependency_whose_subscription_is_at_fault_is_a_symptom() {
    let world = World::offering(&[release("app.v1.0.0").needs("lib", ">=1.0.0")]);
    assert_eq!(
        findings(&world.subscribe("app").subscribe("lib")),
        ["subscription-package-missing lib"]
    );
}

#[test]
fn no_path() {
    let (old, head) = (release("app.v1.0.0"), release("app.v3.0.0").replaces("2.0.0"));
    let with = |head| findings(&World::offering(&[head]).running(&old));
    assert_eq!(with(head.clone()), ["upgrade-no-path app"]);
    assert_eq!(with(head.skip_range(">=1.0.0 <3.0.0")), NONE);
    assert_eq!(with(release("app.v0.9.0")), NONE);
}

#[test]
fn held_back() {
    let old = release("app.v1.0.0");
    let next = release("app.v2.0.0").replaces("1.0.0").needs("lib", ">=2.0.0");
    let with = |lib| World::offering(&[old.clone(), next.clone(), release(lib)]).running(&old);
    assert_eq!(findings(&with("lib.v1.0.0")), ["upgrade-held-back app"]);
    assert_eq!(findings(&with("lib.v2.0.0")), NONE);
    let expected = ["subscription-package-missing typo", "upgrade-held-back app"];
    assert_eq!(findings(&with("lib.v1.0.0").subscribe("typo")), expected);
}

#[test]
fn an_upgrade_that_waits_for_a_neighbour_is_no_finding_of_its_own() {
    let (app, lib) = (release("app.v1.0.0"), release("lib.v1.0.0"));
    let next = release("app.v2.0.0").replaces("1.0.0").needs("lib", ">=3.0.0");
    let with = |step| {
        let head = release("lib.v3.0.0").replaces("2.0.0");
        findings(
            &World::offering(&[app.clone(), next.clone(), step, head]).running(&app).running(&lib),
        )
    };
    assert_eq!(with(release("lib.v2.0.0").replaces("1.0.0")), NONE);
    assert_eq!(with(release("lib.v2.0.0")), ["upgrade-no-path lib"]);
}

#[test]
fn bundles_are_streamed_only_if_the_outline_raises_a_question() {
    let (old, head) = (release("app.v1.0.0"), release("app.v2.0.0"));
    let streams = |installed| {
        let world = World::offering(std::slice::from_ref(&head)).unseen_catalog("olm/unused", 0);
        let mut snapshot = world.running(installed).snapshot();
        for registry in snapshot.registries.values_mut() {
            let outline = registry.content.take().unwrap().unwrap().packages["app"].outline();
            registry.outlines.insert("app".into(), Ok(Some(outline)));
        }
        let reader = Reader::new(&snapshot);
        repair::report(&reader, &Options::default());
        let streamed =
            |need| if let Need::Content(catalog) = need { Some(catalog.name) } else { None };
        reader.needs().into_iter().filter_map(streamed).collect::<Vec<_>>()
    };
    assert_eq!(streams(&head), NONE);
    assert_eq!(streams(&old), ["main"]);
}

#[test]
fn an_error_is_never_folded_into_a_neighbours_warning() {
    let app = release("app.v1.0.0").needs("lib", ">=3.0.0");
    let world = World::offering(&[app, release("lib.v3.0.0")]).running(&release("lib.v1.0.0"));
    assert_eq!(
        findings(&world.subscribe("app")),
        ["dependency-missing app", "upgrade-no-path lib"]
    );
}

#[test]
fn a_running_operator_whose_dependency_has_left_the_catalog() {
    let (app, lib) = (release("app.v1.0.0").needs("lib", ">=1.0.0"), release("lib.v1.0.0"));
    let world = World::offering(std::slice::from_ref(&app)).running(&app);
    assert_eq!(findings(&world), ["dependency-missing app"]);
    assert_eq!(findings(&world.csv(&lib)), NONE);
}
