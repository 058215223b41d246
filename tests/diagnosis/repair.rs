//! A repair heals what it says it heals, and knowing less never makes it more destructive.

use std::collections::BTreeSet;

use kubectl_olm::diagnosis::{EffectKind, Options, Rehearsal, Report, Risk, Severity};
use kubectl_olm::model::{Access, Action, Kind, ObjectRef, Reader, Snapshot};
use kubectl_olm::render::report;
use kubectl_olm::repair;
use kubectl_olm::simulation::simulate;
use serde_json::json;

use crate::fixtures::{CATALOG, CERTS, GROUP, QUEUE, QUEUE_CSV};
use crate::properties::worlds;
use crate::world::{World, names, package, text};

fn report_on(snapshot: &Snapshot) -> Report {
    repair::report(&Reader::new(snapshot), &Options::default())
}

fn faults(report: &Report) -> BTreeSet<String> {
    let named = report.findings.iter().zip(names(report));
    named.filter(|(finding, _)| finding.severity < Severity::Info).map(|(_, name)| name).collect()
}

/// The report after the steps of the repair that can be run.
fn repaired(snapshot: &Snapshot, report: &Report) -> Report {
    let steps = report.repair.iter().filter(|step| step.fix.is_runnable());
    let actions: Vec<Action> = steps.flat_map(|step| step.fix.actions.clone()).collect();
    let simulation = simulate(&Reader::new(snapshot), &actions);
    assert_eq!(simulation.refused, None, "{:?}", names(report));
    report_on(&simulation.snapshot)
}

#[test]
fn every_repair_heals_its_findings_adds_none_and_leaves_nothing_to_run() {
    let (mut healed, mut wrong) = (0, Vec::new());
    for snapshot in worlds().map(|world| world.snapshot()) {
        let before = report_on(&snapshot);
        let runnable = || before.repair.iter().filter(|step| step.fix.is_runnable());
        if runnable().next().is_none() || runnable().any(|s| s.fix.rehearsal != Rehearsal::Heals) {
            continue;
        }
        let after = repaired(&snapshot, &before);
        let all = names(&before);
        let fixed: BTreeSet<String> =
            runnable().flat_map(|step| &step.findings).map(|&index| all[index].clone()).collect();
        let is_right = faults(&after).is_subset(&(&faults(&before) - &fixed))
            && !after.repair.iter().any(|step| step.fix.is_runnable());
        wrong.extend((!is_right).then(|| format!("{all:?} became {:?}", names(&after))));
        healed += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(healed >= 40, "only {healed} fixtures have a repair that heals");
}

/// With more packages, and a second namespace that has a group.
fn roomy() -> World {
    let packages =
        ["certs", "logs", "mail"].map(|name| package(name, "stable", &["1.9.0", "2.0.0"]));
    World::healthy()
        .content(CATALOG, [packages.concat(), package("queue", "stable", &["1.0.0"])].concat())
        .set(Kind::Namespace, "team-b", json!({}))
        .group("team-b/main")
}

fn dead_catalog(world: World, name: &str) -> World {
    let key = format!("olm/{name}");
    let world = world.catalog(&key).state(&key, "TRANSIENT_FAILURE");
    world.waiting(&format!("{key}-pod"), "ImagePullBackOff", "dial tcp: i/o timeout")
}

/// Faults that commands alone can heal. Each touches objects of its own.
const FAULTS: [fn(World) -> World; 10] = [
    |world| world.subscribe(CERTS, json!({ "channel": "stabel" })),
    |world| {
        world.subscribe("team-b/logs", json!({ "channel": "stabel", "startingCSV": "logs.2.0.0" }))
    },
    |world| world.subscribe("team-b/mail", json!({ "sourceNamespace": "openshift-marketplace" })),
    |world| {
        world.subscribe("team-a/logs", json!({})).annotate(
            Kind::Subscription,
            "team-a/logs",
            "olm.generated-by",
            "install-gone",
        )
    },
    |world| world.set(Kind::Namespace, "team-c", json!({})).subscribe("team-c/mail", json!({})),
    |world| world.group("team-a/added").aged(Kind::OperatorGroup, "team-a/added", 600),
    |world| world.remove(Kind::Csv, QUEUE_CSV),
    |world| dead_catalog(world, "unused"),
    |world| {
        world.spec(
            Kind::CatalogSource,
            CATALOG,
            json!({ "updateStrategy": { "registryPoll": { "interval": "1d" } } }),
        )
    },
    |world| {
        world
            .spec(Kind::Deployment, "olm/catalog-operator", json!({ "replicas": 0 }))
            .unavailable("olm/catalog-operator", 600)
            .remove(Kind::Pod, "olm/catalog-operator-pod")
    },
];

fn random_faults(random: &mut fastrand::Rng) -> (Vec<usize>, World) {
    let count = random.usize(1..=5);
    let chosen = random.choose_multiple(0..FAULTS.len(), count);
    let world = chosen.iter().fold(roomy(), |world, &index| FAULTS[index](world));
    (chosen, world)
}

#[test]
fn one_repair_heals_up_to_five_faults() {
    let mut random = fastrand::Rng::with_seed(4);
    for (chosen, world) in (0..60).map(|_| random_faults(&mut random)) {
        let snapshot = world.snapshot();
        let before = report_on(&snapshot);
        let after = repaired(&snapshot, &before);
        assert!(
            !before.findings.is_empty() && after.findings.is_empty() && after.repair.is_empty(),
            "faults {chosen:?} leave {:?} after\n{}",
            names(&after),
            text(|page| report::text(page, &before))
        );
    }
}

/// What the printed commands delete or rewrite, less what has failed and is made anew.
fn destroyed(report: &Report) -> BTreeSet<String> {
    let fixes = report.findings.iter().flat_map(|finding| &finding.fixes);
    let commands =
        fixes.chain(report.repair.iter().map(|step| &step.fix)).flat_map(|f| &f.commands);
    let is_remade =
        |object: &ObjectRef| matches!(object.kind, Kind::Job | Kind::Pod | Kind::InstallPlan);
    let destroys = |action: &Action| match action {
        Action::Delete { target, .. } => !target.object().is_some_and(is_remade),
        Action::Patch { target, .. } => target.name().is_none(),
        _ => false,
    };
    commands.filter(|command| destroys(&command.action)).map(ToString::to_string).collect()
}

#[test]
fn knowing_less_never_gives_a_more_destructive_command() {
    let mut random = fastrand::Rng::with_seed(5);
    let mixed: Vec<World> = (0..20).map(|_| random_faults(&mut random).1).collect();
    let kinds =
        [Kind::OLM.as_slice(), &[Kind::Crd, Kind::Pod, Kind::Deployment, Kind::Service]].concat();
    for world in worlds().chain(mixed) {
        let whole = world.report();
        if whole.findings.is_empty() {
            continue;
        }
        let kind = *random.choice(&kinds).unwrap();
        // A user's own namespace would also show the kinds that the fixture hides.
        let confined = world.hidden.is_empty().then(|| world.clone().hide_outside(kind, "team-a"));
        let lesser = [
            world.clone().hide(kind),
            confined.unwrap_or_else(|| world.clone()),
            world.without_content(),
        ];
        for (way, less) in lesser.iter().enumerate() {
            let more = &destroyed(&less.report()) - &destroyed(&whole);
            assert!(more.is_empty(), "{:?}, way {way}, without {kind}: {more:?}", names(&whole));
        }
    }
}

#[test]
fn a_fault_behind_another_joins_the_fix() {
    let report = FAULTS[1](roomy()).report();
    assert_eq!(names(&report), ["subscription-channel-missing logs"]);
    let [step] = &report.repair[..] else { panic!("{:#?}", report.repair) };
    let commands: String = step.fix.commands.iter().map(ToString::to_string).collect();
    assert!(commands.contains(r#""channel":"stable""#) && commands.contains("logs.v2.0.0"));
    assert_eq!((step.fix.rehearsal, step.fix.risk), (Rehearsal::Heals, Risk::Safe));
}

#[test]
fn two_default_catalogs_get_one_patch_that_keeps_what_is_listed() {
    let default = |world, name: &str| {
        let mark = "operatorframework.io/managed-by";
        dead_catalog(world, name).annotate(
            Kind::CatalogSource,
            &format!("olm/{name}"),
            mark,
            "marketplace-operator",
        )
    };
    let listed = json!({ "sources": [{ "name": "partners", "disabled": true }, { "name": "first", "disabled": false }] });
    let world = World::healthy().spec(Kind::OperatorHub, "cluster", listed);
    let report = default(default(world, "first"), "second").report();
    let [step] = &report.repair[..] else { panic!("{:#?}", report.repair) };
    let off = |name| json!({ "name": name, "disabled": true });
    let hub = ObjectRef::new(Kind::OperatorHub, "", "cluster");
    let patch = Action::patch_spec(
        &hub,
        json!({ "sources": [off("first"), off("partners"), off("second")] }),
    );
    assert_eq!((&step.findings[..], &step.fix.actions[0]), (&[0, 1][..], &patch));
    assert!(report.findings.iter().all(|finding| finding.fixes[0].actions[0] == patch));
}

#[test]
fn risk_follows_from_what_the_same_patch_does() {
    let switch = |versions: &[&str]| {
        let world = World::healthy().content(CATALOG, package("queue", "stable-v2", versions));
        let fix = world.report().findings.remove(0).fixes.remove(0);
        (fix.risk, fix.effects.iter().map(|effect| effect.effect).collect::<Vec<_>>())
    };
    assert_eq!(switch(&["1.0.0"]), (Risk::Safe, vec![]));
    assert_eq!(switch(&["1.0.0", "1.1.0"]), (Risk::Disruptive, vec![EffectKind::Upgrades]));
}

#[test]
fn a_pinned_upgrade_is_no_part_of_a_repair() {
    let pending = World::healthy().planning_upgrade(json!({ "phase": "RequiresApproval" }));
    let report = pending
        .spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }))
        .report();
    assert_eq!(names(&report), ["installplan-needs-approval install-next"]);
    assert!(report.findings[0].fixes[0].is_runnable() && report.repair.is_empty());
}

#[test]
fn what_the_user_may_not_do_is_for_an_administrator() {
    let headline = |is_allowed| {
        let mut snapshot = World::healthy().remove(Kind::OperatorGroup, GROUP).snapshot();
        let group = ObjectRef::new(Kind::OperatorGroup, "team-a", "main");
        snapshot.origin = kubectl_olm::model::Origin::Cluster {
            context: "lab".into(),
            server: "https://lab".into(),
        };
        snapshot.access.insert(Access::to("create", &group), Some(is_allowed));
        text(|page| report::text(page, &report_on(&snapshot)))
    };
    assert!(headline(false).contains("Ask a cluster administrator"));
    assert!(!headline(true).contains("administrator"));
}

#[test]
fn a_repair_of_several_faults_reads_as_pinned() {
    let world = [7, 4, 1, 5].iter().fold(roomy(), |world, &index| FAULTS[index](world));
    insta::assert_snapshot!(text(|page| report::text(page, &world.report())));
}

#[test]
fn past_twenty_faults_in_a_namespace_a_fix_says_how_to_get_it_rehearsed() {
    let typo = |world: World, number| {
        world.subscribe(&format!("team-a/app-{number:02}"), json!({ "channel": "stabel" }))
    };
    let packages =
        (0..22).flat_map(|number| package(&format!("app-{number:02}"), "stable", &["1.0.0"]));
    let content = packages.chain(package("queue", "stable", &["1.0.0"])).collect();
    let snapshot = (0..22).fold(World::healthy().content(CATALOG, content), typo).snapshot();
    let report = report_on(&snapshot);
    let command = |index: usize| report.findings[index].fixes[0].commands[0].to_string();
    assert!(command(19).starts_with("kubectl patch"), "{}", command(19));
    assert_eq!(command(21), "kubectl olm doctor team-a/app-21");
    assert_eq!(names(&repaired(&snapshot, &report)), [""; 0]);
    let focus = Some(vec![report.findings[21].object.clone()]);
    let asked = repair::report(&Reader::new(&snapshot), &Options { focus, ..Options::default() });
    assert_eq!(asked.findings[21].fixes[0].rehearsal, Rehearsal::Heals);
}
