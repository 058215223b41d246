//! The rules of the simulation, each judged by what the ordinary checks find in its outcome.

mod catalogs;
mod operators;
mod plans;
mod platform;

use kubectl_olm::diagnosis::{Options, diagnose};
use kubectl_olm::model::{Action, AnyObject, Kind, Object, ObjectRef, Reader};
use kubectl_olm::simulation::{Rejection, Simulation, simulate};
use serde_json::{Value, json};

use crate::fixtures::QUEUE;
use crate::grid::rows;
use crate::world::{World, names, package};

const NONE: [&str; 0] = [];

fn object(kind: Kind, key: &str) -> ObjectRef {
    let (namespace, name) = key.split_once('/').unwrap_or(("", key));
    ObjectRef::new(kind, namespace, name)
}

fn patch(kind: Kind, key: &str, spec: Value) -> Action {
    Action::patch_spec(&object(kind, key), spec)
}

fn delete(kind: Kind, key: &str) -> Action {
    Action::delete(&object(kind, key))
}

fn nudge(key: &str) -> Action {
    Action::annotate(&object(Kind::Subscription, key), "retried", Some("1"))
}

fn subscribe(key: &str, spec: Value) -> Action {
    let name = key.split_once('/').unwrap().1;
    let mut all = json!({ "name": name, "channel": "stable", "source": "community", "sourceNamespace": "olm" });
    json_patch::merge(&mut all, &spec);
    Action::create(&object(Kind::Subscription, key), json!({ "spec": all }))
}

/// The catalog also has these versions of `certs`.
fn with_certs(world: World, versions: &[&str]) -> World {
    let content = [package("queue", "stable", &["1.0.0"]), package("certs", "stable", versions)];
    world.content("olm/community", content.concat())
}

struct Played(Simulation);

impl World {
    fn play(&self, actions: impl IntoIterator<Item = Action>) -> Played {
        Played(simulate(&Reader::new(&self.snapshot()), &Vec::from_iter(actions)))
    }
}

impl Played {
    fn findings(&self) -> Vec<String> {
        assert_eq!(self.0.refused, None);
        names(&diagnose(&Reader::new(&self.0.snapshot), &Options::default()))
    }

    /// Each as `name phase`.
    fn csvs(&self) -> Vec<String> {
        let csvs = self.0.snapshot.objects.csvs.seen();
        csvs.map(|csv| format!("{} {}", csv.name(), csv.status.phase)).collect()
    }

    fn changes(&self) -> Vec<String> {
        self.0.changes.iter().map(ToString::to_string).collect()
    }

    fn unknowns(&self) -> Vec<String> {
        self.0.unknowns.iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    fn assert_heals(&self) {
        assert_eq!((self.findings(), self.unknowns()), (vec![], vec![]));
    }
}

#[test]
fn every_object_reads_back_what_it_writes() {
    for row in rows() {
        for value in &row.broken.objects {
            let (api_version, kind) = (value["apiVersion"].as_str(), value["kind"].as_str());
            let kind = Kind::identify(api_version.unwrap(), kind.unwrap()).unwrap();
            let written = AnyObject::parse(kind, value.clone()).unwrap().to_value();
            assert_eq!(AnyObject::parse(kind, written.clone()).unwrap().to_value(), written);
        }
    }
}

#[test]
fn the_original_is_left_as_it_was() {
    let snapshot = World::healthy().snapshot();
    let actions = [subscribe("team-a/certs", json!({})), delete(Kind::Subscription, QUEUE)];
    let copy = simulate(&Reader::new(&snapshot), &actions).snapshot;
    let names = |snapshot: &kubectl_olm::model::Snapshot| {
        Vec::from_iter(snapshot.objects.subscriptions.seen().map(|one| one.name().to_owned()))
    };
    assert_eq!((names(&snapshot), names(&copy)), (vec!["queue".into()], vec!["certs".into()]));
}

#[test]
fn an_edit_that_bears_on_nothing_cures_no_error() {
    for row in rows() {
        let snapshot = row.broken.snapshot();
        let is_error = |finding: &&kubectl_olm::diagnosis::Finding| finding.is_error();
        let errors = |snapshot| {
            let report = diagnose(&Reader::new(snapshot), &Options::default());
            Vec::from_iter(report.findings.iter().filter(is_error).map(|finding| finding.code))
        };
        let catalogs = snapshot.objects.catalogs.seen().map(Object::reference);
        let csvs = snapshot.objects.csvs.seen().map(Object::reference);
        let actions = catalogs.chain(csvs).map(|one| Action::annotate(&one, "note", Some("x")));
        let simulation = simulate(&Reader::new(&snapshot), &Vec::from_iter(actions));
        assert_eq!(errors(&simulation.snapshot), errors(&snapshot), "{}", row.finding);
    }
}

#[test]
fn the_api_server_refuses_what_it_would() {
    let refusal = |action| World::healthy().play([action]).0.refused.map(|why| why.to_string());
    for (action, why) in [
        (delete(Kind::Pod, "olm/gone"), "Pod olm/gone does not exist"),
        (subscribe(QUEUE, json!({})), "Subscription team-a/queue exists already"),
        (subscribe("nowhere/certs", json!({})), "Namespace nowhere does not exist"),
        (
            Action::CreateFromSaved {
                saved: object(Kind::Subscription, QUEUE),
                changes: json!({}),
            },
            "Subscription team-a/queue was not saved first",
        ),
    ] {
        assert_eq!(refusal(action).as_deref(), Some(why));
    }
}

#[test]
fn a_wait_ends_only_if_its_state_is_reached() {
    let csv = object(Kind::Csv, "team-a/certs.v2.0.0");
    let play = |approval| {
        let subscription = subscribe("team-a/certs", json!({ "installPlanApproval": approval }));
        World::healthy().play([subscription, Action::wait_for(&csv, ".status.phase", "Succeeded")])
    };
    assert_eq!(play("Automatic").0.refused, None);
    assert_eq!(play("Manual").0.refused, Some(Rejection::Timeout(csv.clone())));
}
