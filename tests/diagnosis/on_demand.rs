//! A check that reads past the `Reader` passes on a fixture, and is blind on a live cluster.

use std::time::Duration;

use kubectl_olm::diagnosis::Options;
use kubectl_olm::model::{AnyObject, Key, Kind, LogKey, Need, Needs, Snapshot};
use kubectl_olm::repair;
use kubectl_olm::source::live::{Query, first_queries};
use kubectl_olm::source::{Scope, Source, study};
use serde_json::{Value, json};

use crate::properties::worlds;
use crate::world::World;

/// Hands over the first read of a live cluster, and then only what is asked for.
pub struct OnDemand<'a> {
    world: &'a World,
    whole: Snapshot,
}

impl<'a> OnDemand<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, whole: world.snapshot() }
    }

    fn list(&self, snapshot: &mut Snapshot, query: &Query) {
        let Query { kind, namespace, selector } = query;
        for object in self.world.objects.iter().filter(|object| is_selected(object, query)) {
            let parsed = AnyObject::parse(*kind, object.clone()).unwrap();
            if self.whole.objects.coverage(*kind).is_complete(&parsed.meta().namespace) {
                snapshot.objects.insert(parsed);
            }
        }
        let coverage = snapshot.objects.coverage_mut(*kind);
        match self.whole.objects.coverage(*kind).unavailable(namespace) {
            Some(why) => coverage.mark_refused(namespace, why),
            None if selector.is_none() => coverage.mark_listed(namespace),
            None => {}
        }
    }

    fn answer(&self, snapshot: &mut Snapshot, need: &Need) {
        match need {
            Need::List(kind, namespace) => self.list(snapshot, &Query::all(*kind, namespace)),
            Need::Object(object) => {
                let name = format!("metadata.name={}", object.name);
                self.list(
                    snapshot,
                    &Query::with_field(object.kind, &name).within(&object.namespace),
                );
                if self.whole.objects.coverage(object.kind).is_complete(&object.namespace) {
                    snapshot.objects.coverage_mut(object.kind).mark_absent(object.key());
                }
            }
            Need::Log(key) => {
                snapshot
                    .logs
                    .extend(self.whole.logs.get(key).map(|log| (key.clone(), log.clone())));
            }
            Need::Access(_) | Need::CustomResources(..) | Need::ServerVersion => {}
            Need::Probe(key, _)
            | Need::Ping(key)
            | Need::PackageNames(key)
            | Need::Outline(key, _)
            | Need::Bundle(key, _)
            | Need::Content(key) => self.ask_registry(snapshot, key, need),
        }
    }

    fn ask_registry(&self, snapshot: &mut Snapshot, key: &Key, need: &Need) {
        let Some(whole) = self.whole.registries.get(key) else { return };
        let registry = snapshot.registries.entry(key.clone()).or_default();
        let content = whole.content.as_ref().and_then(|content| content.as_ref().ok());
        match (need, content) {
            (Need::Probe(..) | Need::Ping(_), _) => registry.probe.clone_from(&whole.probe),
            (Need::PackageNames(_), Some(content)) => {
                registry.names = Some(Ok(content.packages.keys().cloned().collect()));
            }
            (Need::Outline(_, name), Some(content)) => {
                let outline = content.packages.get(name).map(|package| package.outline());
                registry.outlines.insert(name.clone(), Ok(outline));
            }
            (Need::Bundle(_, wanted), Some(content)) => {
                registry.bundles.insert(wanted.clone(), Ok(wanted.find_in(content).cloned()));
            }
            _ => registry.content.clone_from(&whole.content),
        }
    }
}

fn is_selected(object: &Value, query: &Query) -> bool {
    let metadata = &object["metadata"];
    let is_matched = match &query.selector {
        None => true,
        Some(("labelSelector", label)) => metadata["labels"][label].is_string(),
        Some((_, term)) => {
            let (field, value) = term.split_once('=').unwrap();
            object.pointer(&format!("/{}", field.replace('.', "/"))).is_some_and(|at| at == value)
        }
    };
    is_matched
        && object["kind"] == query.kind.name()
        && (query.namespace.is_empty() || metadata["namespace"] == query.namespace)
}

impl Source for OnDemand<'_> {
    fn read(&mut self, _: &Scope) -> anyhow::Result<(Snapshot, Option<String>)> {
        let mut snapshot = Snapshot {
            objects: Default::default(),
            logs: Default::default(),
            registries: Default::default(),
            ..self.whole.clone()
        };
        for query in first_queries(None) {
            self.list(&mut snapshot, &query);
            // A user who may not list a kind everywhere has it listed in their own namespace.
            self.world.home.iter().for_each(|home| self.list(&mut snapshot, &query.within(home)));
        }
        Ok((snapshot, None))
    }

    fn fetch(&mut self, snapshot: &mut Snapshot, needs: &Needs) {
        needs.iter().for_each(|need| self.answer(snapshot, need));
    }

    fn await_change(&mut self, _: &Snapshot, _: Duration) -> bool {
        false
    }
}

/// The lines that only one of two reports has.
pub fn difference(expected: &Value, found: &Value) -> Option<String> {
    let [left, right] = [expected, found].map(|report| format!("{report:#}"));
    let only = |sign: char, one: &str, other: &str| -> String {
        let lines = one.lines().filter(|line| !other.contains(line.trim_end_matches(',')));
        lines.map(|line| format!("\n  {sign} {}", line.trim())).collect()
    };
    let code = &expected["findings"][0]["code"];
    (left != right)
        .then(|| format!("{code}{}{}", only('-', &left, &right), only('+', &right, &left)))
}

#[test]
fn every_fixture_gets_its_report_from_only_what_is_asked_for() {
    let differences = worlds().filter_map(|world| {
        let mut source = OnDemand::new(&world);
        let (mut snapshot, _) = source.read(&Scope::All).unwrap();
        let report =
            study(&mut source, &mut snapshot, |reader| repair::report(reader, &Options::default()));
        difference(&json!(world.report()), &json!(report))
    });
    let differences: Vec<String> = differences.collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_need_that_comes_after_the_last_round_is_skipped() {
    let log = |number: usize| LogKey {
        pod: Key::new("team-a", &format!("pod-{number}")),
        container: "main".into(),
        previous: false,
    };
    let world = World::healthy();
    let mut source = OnDemand::new(&world);
    source.whole.logs.extend((0..100).map(|number| (log(number), Ok(Default::default()))));
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    let (read, skipped) = study(&mut source, &mut snapshot, |reader| {
        reader.want_list::<kubectl_olm::model::Job>("olm");
        ((0..).take_while(|number| reader.log(log(*number)).is_some()).count(), reader.skipped())
    });
    assert!(snapshot.objects.coverage(Kind::Job).is_complete("olm"));
    assert_eq!(
        Vec::from_iter(skipped.iter().map(ToString::to_string)),
        [format!(
            "log of pod team-a/pod-{read}: not read, because the run reached its request limit"
        )]
    );
}
