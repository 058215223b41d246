//! `plan` and `leftovers`.

mod extensions;
mod install;
mod properties;
#[cfg(unix)]
mod script;
mod switch;
mod uninstall;
mod upgrade;

use kubectl_olm::diagnosis::Tools;
use kubectl_olm::model::{Action, Kind, Object, Reader, Snapshot};
use kubectl_olm::repair::procedure::{PlanVerdict, Procedure};
use kubectl_olm::simulation::simulate;
use kubectl_olm::views::install::InstallRequest;
use kubectl_olm::views::plan::{Planned, Plans};
use serde_json::{Value, json};

use crate::world::{World, bundle};

const CATALOG: &str = "olm/community";
const QUEUE: &str = "team-a/queue";

/// A package whose channels are each a chain of `replaces`. A version may be followed by a skipRange.
fn offer(package: &str, channels: &[(&str, &[&str])]) -> Vec<Value> {
    let version = |entry: &str| entry.split(' ').next().unwrap().to_owned();
    let csv = |entry: &&str| format!("{package}.v{}", version(entry));
    let mut blobs =
        vec![json!({ "schema": "olm.package", "name": package, "defaultChannel": channels[0].0 })];
    for (name, chain) in channels {
        let before = [None].into_iter().chain(chain.iter().map(Some));
        let entries = chain.iter().zip(before).map(|(entry, before)| {
            let range = entry.split_once(' ').map(|(_, range)| range);
            json!({ "name": csv(entry), "replaces": before.map(csv), "skipRange": range })
        });
        blobs.push(json!({ "schema": "olm.channel", "package": package, "name": name, "entries": Vec::from_iter(entries) }));
    }
    let versions = channels.iter().flat_map(|(_, chain)| chain.iter().map(|entry| version(entry)));
    let api = json!({ "group": "example.com", "version": "v1", "kind": package[..1].to_uppercase() + &package[1..] });
    let api = [json!({ "type": "olm.gvk", "value": api })];
    blobs.extend(
        std::collections::BTreeSet::from_iter(versions)
            .iter()
            .map(|one| bundle(package, one, &api)),
    );
    blobs
}

fn stable(package: &str, versions: &[&str]) -> Vec<Value> {
    offer(package, &[("stable", versions)])
}

/// Merges `value` into a property of one bundle, or adds the property.
fn with(mut blobs: Vec<Value>, csv: &str, kind: &str, value: Value) -> Vec<Value> {
    let bundle = blobs.iter_mut().find(|blob| blob["name"] == csv).unwrap();
    let properties = bundle["properties"].as_array_mut().unwrap();
    match properties.iter_mut().find(|property| property["type"] == kind) {
        Some(property) => json_patch::merge(&mut property["value"], &value),
        None => properties.push(json!({ "type": kind, "value": value })),
    }
    blobs
}

fn needing(blobs: Vec<Value>, csv: &str, package: &str, range: &str) -> Vec<Value> {
    with(
        blobs,
        csv,
        "olm.package.required",
        json!({ "packageName": package, "versionRange": range }),
    )
}

/// `queue` 1.0.0 runs in `team-a`, and the catalog has these packages.
fn world(packages: &[Vec<Value>]) -> World {
    World::healthy().content(CATALOG, packages.concat())
}

fn plan(snapshot: &Snapshot, scope: Option<&str>, goal: impl FnOnce(&Plans) -> Planned) -> Planned {
    let client = Tools::default().client(false);
    goal(&Plans { reader: &Reader::new(snapshot), client: &client, scope })
}

fn install(
    snapshot: &Snapshot,
    scope: Option<&str>,
    package: &str,
    version: Option<&str>,
) -> Planned {
    let request = InstallRequest { package, channel: None, targets: &[] };
    plan(snapshot, scope, |plans| plans.install(request, version, (None, false)))
}

fn upgrade(snapshot: &Snapshot, name: &str, to: Option<&str>) -> Planned {
    plan(snapshot, None, |plans| plans.upgrade(name, to, None))
}

/// The cluster after all steps, played in one go. It must hold the CSVs that were predicted.
#[track_caller]
fn carry_out(snapshot: &Snapshot, procedure: &Procedure) -> Snapshot {
    assert_eq!(procedure.verdict, PlanVerdict::Planned, "{:?}", procedure.refusal);
    let steps = procedure.steps.iter();
    let actions: Vec<Action> =
        steps.flat_map(|step| step.fix.actions.iter().chain(&step.awaits)).cloned().collect();
    let played = simulate(&Reader::new(snapshot), &actions);
    assert_eq!(played.refused, None);
    let csvs = played.namespaces.iter().flat_map(|name| played.snapshot.objects.csvs.seen_in(name));
    assert_eq!(Vec::from_iter(csvs.map(Object::key)), procedure.csvs);
    played.snapshot
}

/// The cluster once a package has been installed into `team-a`.
#[track_caller]
fn having(snapshot: &Snapshot, package: &str, version: Option<&str>) -> Snapshot {
    carry_out(snapshot, &install(snapshot, Some("team-a"), package, version).unwrap())
}

fn csvs(snapshot: &Snapshot) -> Vec<String> {
    let all = snapshot.objects.csvs.seen();
    all.inspect(|csv| assert!(csv.has_succeeded(), "{}", csv.name()))
        .map(|csv| csv.key().to_string())
        .collect()
}

fn steps(procedure: &Procedure) -> Vec<&str> {
    procedure.steps.iter().map(|step| step.fix.description.as_str()).collect()
}

/// The reason, the summary and the command of each nearest goal.
#[track_caller]
fn refusal(planned: Planned) -> String {
    let procedure = planned.unwrap();
    assert!(procedure.steps.is_empty(), "{:?}", steps(&procedure));
    let refusal = procedure.refusal.unwrap();
    let nearest: String = refusal.nearest.iter().map(|one| format!(" | {}", one.command)).collect();
    format!("{:?}: {}{nearest}", refusal.reason, refusal.summary)
}

fn pinned(world: World) -> World {
    world.spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }))
}

#[test]
fn the_commands_read_as_pinned() {
    let lines = [
        "plan install certs-operator",
        "plan upgrade queue-operator --to 1.2.0",
        "plan upgrade queue-operator --to 1.1.0 -o json",
        "plan upgrade queue-operator --to 1.1.0 -o script",
        "plan upgrade queue-operator --to 1.0.0",
        "plan upgrade queue-operator --to 1.5",
        "plan upgrade queue-operatr -o script",
        "plan switch --all --source mirror",
        "plan switch --all --source mirror -o script",
        "plan switch --all --source mirror -o junit",
        "plan switch queue-operator --channel fast -o markdown",
        "plan uninstall queue-operator",
        "leftovers",
    ];
    let transcript: String =
        lines.iter().map(|line| crate::commands::run_on("examples/pinned", line)).collect();
    insta::assert_snapshot!(transcript);
}
