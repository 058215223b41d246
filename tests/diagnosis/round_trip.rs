//! A snapshot file holds only what checks read, so a check that reads more must show here.

use kubectl_olm::diagnosis::Options;
use kubectl_olm::repair;
use kubectl_olm::source::snapshot::{Capture, Destination};
use kubectl_olm::source::{Scope, dump, study};
use serde_json::json;

use crate::on_demand::difference;
use crate::{grid, recorded};

#[test]
fn every_fixture_gets_its_findings_from_its_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.tar.gz");
    let worlds = grid::rows().into_iter().map(|row| row.broken).chain(recorded::worlds());
    let differences = worlds.filter_map(|world| {
        let whole = world.snapshot();
        let capture = Capture::new(whole.clone(), whole.objects, None, Default::default());
        Destination::new(&path, true).unwrap().write(&capture).unwrap();
        let mut source = dump::open(&[&path]).unwrap();
        let (mut saved, _) = source.read(&Scope::All).unwrap();
        let report = study(source.as_mut(), &mut saved, |reader| {
            repair::report(reader, &Options::default())
        });
        let [before, after] =
            [world.report(), report].map(|one| json!({ "findings": one.findings }));
        difference(&before, &after)
    });
    let differences: Vec<String> = differences.collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
