//! The rules that every fix follows.

use kubectl_olm::diagnosis::{EffectKind, Fix, Options, Risk, Tools};
use kubectl_olm::model::{Action, Kind};
use kubectl_olm::render::report;
use serde_json::json;

use crate::fixtures::{CATALOG, CERTS, QUEUE, QUEUE_POD};
use crate::properties::worlds;
use crate::world::{World, text};

fn commands(fix: &Fix) -> Vec<String> {
    fix.commands.iter().map(ToString::to_string).collect()
}

fn first_fix(world: &World, options: &Options) -> Fix {
    world.report_with(options).findings.remove(0).fixes.remove(0)
}

fn wrong_channel(channel: &str) -> World {
    World::healthy().subscribe(CERTS, json!({ "channel": channel }))
}

#[test]
fn every_finding_has_evidence_and_every_fix_keeps_the_rules() {
    for finding in worlds().flat_map(|world| world.report().findings) {
        assert!(
            !finding.evidence.is_empty() && (!finding.is_error() || !finding.fixes.is_empty()),
            "{finding:#?}"
        );
        for fix in &finding.fixes {
            let text = commands(fix).concat().replace("<<", "");
            assert_eq!(fix.needs_input && !text.is_empty(), text.contains('<'), "{fix:#?}");
            for (index, action) in fix.actions.iter().enumerate() {
                let Action::Delete { target, .. } = action else { continue };
                let is =
                    |kinds: &[Kind]| kinds.iter().any(|kind| kind.resource() == target.resource());
                assert!(!is(&[Kind::Crd, Kind::Namespace, Kind::ClusterExtension]), "{fix:#?}");
                let is_remade = is(&[Kind::Pod, Kind::Job, Kind::Deployment, Kind::InstallPlan]);
                let is_saved = fix.actions[..index].contains(&Action::Save(target.clone()));
                assert!(is_remade || is_saved, "not saved first: {fix:#?}");
            }
        }
    }
}

#[test]
fn a_csv_is_deleted_only_when_it_can_come_back() {
    let orphan = || {
        World::healthy().set(Kind::Subscription, QUEUE, json!({ "status": null })).aged(
            Kind::Subscription,
            QUEUE,
            100,
        )
    };
    let deletion = |world: World| {
        let mut findings = world.report().findings.into_iter();
        findings.find(|finding| finding.code.name() == "csv-orphaned").unwrap().fixes.remove(1)
    };
    let proven = deletion(orphan());
    assert!(
        proven.is_runnable()
            && proven.risk == Risk::Disruptive
            && proven.description.contains("queue.v1.0.0")
    );
    assert!(!deletion(orphan().without_content()).is_runnable());
    assert!(
        !deletion(orphan().content(CATALOG, crate::world::package("queue", "stable", &["2.0.0"])))
            .is_runnable()
    );
}

#[test]
fn no_running_version_is_taken_down_while_its_upgrade_would_fail_again() {
    let world = crate::recorded::load("plan-crd-schema-rejects-objects");
    let fixes = world.report().findings.remove(0).fixes;
    assert!(
        fixes.len() == 2
            && fixes.iter().flat_map(commands).all(|command| !command.contains("delete")),
        "{fixes:#?}"
    );
}

#[test]
fn an_approval_that_moves_a_pinned_neighbour_is_not_first() {
    let world = World::healthy()
        .planning_upgrade(json!({ "phase": "RequiresApproval" }))
        .spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }))
        .subscribe(CERTS, json!({}))
        .status(Kind::Subscription, CERTS, json!({ "state": "UpgradePending", "currentCSV": "certs.v2.0.0", "installPlanRef": { "name": "install-next" } }))
        .spec(Kind::InstallPlan, "team-a/install-next", json!({ "clusterServiceVersionNames": ["certs.v2.0.0"] }));
    assert_eq!(world.findings(), ["installplan-approval-inherited install-next"]);
    let fixes = world.report().findings.remove(0).fixes;
    assert!(!fixes[0].is_runnable() && fixes[1].risk == Risk::Disruptive);
    assert_eq!(
        fixes[1].description,
        "Approve the plan. It installs certs.v2.0.0, upgrades queue.v1.0.0 to queue.v1.1.0."
    );
}

#[test]
fn commands_use_the_tool_at_hand_and_repeat_the_users_flags() {
    let openshift = wrong_channel("stabel").set(Kind::ClusterVersion, "version", json!({}));
    for (world, has_kubectl, has_oc, program) in [
        (&wrong_channel("stabel"), true, true, "kubectl "),
        (&wrong_channel("stabel"), false, true, "oc "),
        (&openshift, true, true, "oc "),
        (&openshift, true, false, "kubectl "),
    ] {
        let tools =
            Tools { has_kubectl, has_oc, flags: vec!["--context".into(), "prod east".into()] };
        let fix = first_fix(world, &Options { tools, ..Options::default() });
        assert!(
            commands(&fix)[0].starts_with(program)
                && commands(&fix)[0].ends_with(" --context 'prod east'"),
            "{fix:?}"
        );
    }
}

#[test]
fn a_change_to_a_managed_object_belongs_in_git() {
    for (annotation, tool) in [
        ("argocd.argoproj.io/tracking-id", "Argo CD"),
        ("kustomize.toolkit.fluxcd.io/checksum", "Flux"),
        ("meta.helm.sh/release-name", "Helm"),
    ] {
        let world = wrong_channel("stabel").annotate(Kind::Subscription, CERTS, annotation, "x");
        let effects = first_fix(&world, &Options::default()).effects;
        assert!(effects.iter().any(|effect| effect.text.starts_with(&format!("{tool} will undo"))));
    }
    let effects = first_fix(&wrong_channel("stabel"), &Options::default()).effects;
    assert!(effects.iter().all(|effect| effect.effect != EffectKind::Reverts));
}

#[cfg(unix)]
#[test]
fn hostile_names_reach_kubectl_as_text() {
    let channel = "a'b\"c $(echo run) `echo run` ! \\ \n;";
    let blobs = crate::world::package("certs", channel, &["2.0.0"]);
    let world = wrong_channel("stable")
        .content(CATALOG, [blobs, crate::world::package("queue", "stable", &["1.0.0"])].concat());
    let fix = first_fix(&world, &Options::default());
    let script = format!(
        "kubectl() {{ for last; do :; done; printf %s \"$last\"; }}; {}",
        commands(&fix)[0]
    );
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(),
        json!({ "spec": { "channel": channel } })
    );
}

#[test]
fn hostile_messages_and_credentials_reach_no_report() {
    let line =
        "fatal: \x1b]0;title\x07\x1b[2J<script>\r**x** DB_PASSWORD=hunter2 https://bob:hunter2@db";
    let found = World::healthy().unavailable(QUEUE, 60).crashing(QUEUE_POD, "Error", line).report();
    let mut page = kubectl_olm::render::Page::new(80);
    report::text(&mut page, &found);
    let terminal = page.finish();
    assert!(
        !terminal.contains("\x1b]")
            && !terminal.contains("\x1b[2J")
            && !terminal.contains(['\r', '\x07'])
    );
    let marked_up =
        [report::markdown(&found), report::junit(&found, kubectl_olm::diagnosis::Severity::Error)];
    assert!(
        marked_up.iter().all(|output| !output.contains("<script>") && !output.contains('\x1b'))
    );
    for output in
        [text(|page| report::text(page, &found)), json!(found).to_string()].iter().chain(&marked_up)
    {
        assert!(output.contains("fatal") && !output.contains("hunter2"), "{output}");
    }
}
