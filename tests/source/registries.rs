//! The gRPC client, through a port-forward and by address, against real gRPC servers.

use std::time::Duration;

use kubectl_olm::catalog::{Catalog, InstallMode};
use kubectl_olm::model::{BundleKey, Key, Need, ProbeStep, Registry};
use kubectl_olm::source::live::{self, Connection, RegistryAccess, Settings};
use kubectl_olm::source::{Scope, fbc};
use serde_json::json;

use crate::support::objects::{self, CATALOG, GLOBAL, healthy, object, with};
use crate::support::registry::{self, Manner};
use crate::support::stage::{Fault, Stage};
use crate::support::{self};

fn key() -> Key {
    Key::new(GLOBAL, CATALOG)
}

fn settings(stage: &Stage, seconds: u64) -> Settings {
    let connection = Connection {
        kubeconfig: Some(stage.home.path().join(".kube/config")),
        ..Connection::default()
    };
    Settings { connection, timeout: Duration::from_secs(seconds), ..Settings::default() }
}

fn ask(settings: Settings, needs: impl IntoIterator<Item = Need>) -> Registry {
    crate::read(live::open(settings).unwrap(), needs).registries.remove(&key()).unwrap()
}

fn stage(manner: Manner) -> Stage {
    Stage::with_registry(healthy(), registry::start(manner))
}

type Steps = Vec<(ProbeStep, Result<String, String>)>;

fn probe(settings: Settings, package: Option<&str>) -> Result<Steps, String> {
    let record = ask(settings, [Need::Probe(key(), package.map(Into::into))]).probe.unwrap();
    let record = record.map_err(|why| why.to_string())?;
    Ok(record.calls.into_iter().map(|call| (call.step, call.outcome)).collect())
}

fn content(settings: Settings) -> Result<Catalog, String> {
    ask(settings, [Need::Content(key())])
        .content
        .unwrap()
        .map(|catalog| (*catalog).clone())
        .map_err(|why| why.to_string())
}

#[track_caller]
fn assert_ends(steps: Result<Steps, String>, step: ProbeStep, words: &str) {
    let last = steps.unwrap().pop().unwrap();
    assert!(last.0 == step && last.1.as_ref().is_err_and(|why| why.contains(words)), "{last:?}");
}

#[test]
fn a_probe_walks_every_step() {
    let steps = probe(settings(&stage(Manner::Sound), 60), None).unwrap();
    assert_eq!(
        steps,
        [
            (ProbeStep::Connect, Ok("pod partners-x7k2p port 50051".into())),
            (ProbeStep::Health, Ok("SERVING".into())),
            (ProbeStep::ListPackages, Ok("2 packages: certs, queue".into())),
            (ProbeStep::Package, Ok("certs: channel stable, head certs.v1.1.0".into())),
        ]
    );
}

#[test]
fn a_probe_stops_at_the_step_that_fails() {
    assert_ends(
        probe(settings(&Stage::new(healthy()), 60), None),
        ProbeStep::Connect,
        "connection refused",
    );
    let silent = Stage::with_registry(healthy(), registry::silent());
    assert_ends(probe(settings(&silent, 3), None), ProbeStep::Health, "no answer within");
    assert_ends(
        probe(settings(&stage(Manner::Corrupt), 60), None),
        ProbeStep::ListPackages,
        "malformed",
    );
    assert_ends(
        probe(settings(&stage(Manner::Trickles), 3), None),
        ProbeStep::ListPackages,
        "no answer within",
    );
    assert_ends(
        probe(settings(&stage(Manner::Floods), 60), None),
        ProbeStep::ListPackages,
        "past the limit",
    );
    assert_ends(
        probe(settings(&stage(Manner::Sound), 60), Some("qeue")),
        ProbeStep::Package,
        "nearest: queue",
    );
}

#[test]
fn a_forward_that_fails_is_not_held_against_the_registry() {
    for (fault, words) in [
        (Fault::Status(403), "requires get and create on pods/portforward in olm"),
        (Fault::Status(404), "was deleted meanwhile"),
        (Fault::Status(500), "no port-forward"),
        (Fault::Hang, "no port-forward"),
        (Fault::Cut, "the port-forward broke"),
    ] {
        let stage = stage(Manner::Sound);
        stage.always_fail("/portforward", fault);
        let why = probe(settings(&stage, 3), None).unwrap_err();
        assert!(why.contains(words), "{fault:?}: {why}");
    }
}

#[test]
fn one_connection_serves_every_round() {
    let stage = stage(Manner::Sound);
    let mut source = live::open(settings(&stage, 60)).unwrap();
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    let bundle = |name: Option<&str>| BundleKey {
        package: "queue".into(),
        channel: "stable".into(),
        name: name.map(Into::into),
    };
    for need in [
        Need::PackageNames(key()),
        Need::Outline(key(), "absent".into()),
        Need::Bundle(key(), bundle(None)),
        Need::Bundle(key(), bundle(Some("queue.v9"))),
        Need::Content(key()),
    ] {
        source.fetch(&mut snapshot, &[need].into());
    }
    assert_eq!(stage.count("/portforward"), 1);
    let registry = snapshot.registries.remove(&key()).unwrap();
    assert_eq!(registry.names.unwrap().unwrap().len(), 2);
    assert_eq!(
        (&registry.outlines["absent"], &registry.bundles[&bundle(Some("queue.v9"))]),
        (&Ok(None), &Ok(None))
    );
    let head = registry.bundles[&bundle(None)].clone().unwrap().unwrap();
    assert_eq!(
        (&*head.name, head.install_modes),
        ("queue.v1.1.0", Some([InstallMode::OwnNamespace].into()))
    );
    let content = registry.content.unwrap().unwrap();
    assert_eq!(
        content.packages["queue"].channels["stable"].head().unwrap().replaces.as_deref(),
        Some("queue.v1.0.0")
    );
}

#[test]
fn a_stream_without_end_is_given_up() {
    assert!(
        content(settings(&stage(Manner::Trickles), 2)).unwrap_err().contains("did not end in time")
    );
    assert!(content(settings(&stage(Manner::Floods), 60)).unwrap_err().contains("repeats"));
}

#[test]
fn messages_may_be_larger_than_grpc_s_default_but_not_unbounded() {
    assert_eq!(content(settings(&stage(Manner::Bulky(5 << 20)), 60)).unwrap().packages.len(), 2);
    let why = content(settings(&stage(Manner::Bulky(65 << 20)), 60)).unwrap_err();
    assert!(why.contains("limit"), "{why}");
}

#[test]
fn an_address_is_followed_through_its_service_and_otherwise_dialled_only_on_request() {
    let port = registry::start(Manner::Sound);
    let at = |address: &str| {
        let catalog =
            with(objects::catalog(), json!({"spec": {"image": null, "address": address}}));
        let elsewhere = json!({"metadata": {"namespace": "infra"}});
        let service = with(
            objects::catalog_service(),
            json!({"spec": {"ports": [{"port": 80, "targetPort": 9000}]}}),
        );
        let objects = vec![
            catalog,
            with(service, elsewhere.clone()),
            with(objects::catalog_pod("01"), elsewhere),
        ];
        Stage::with_registry(objects, port)
    };
    for address in ["partners.infra.svc:80", "partners.infra:80"] {
        assert_eq!(
            probe(settings(&at(address), 60), None).unwrap()[0].1,
            Ok("pod partners-x7k2p port 9000".into())
        );
    }
    let address = format!("127.0.0.1:{port}");
    let stage = at(&address);
    assert!(probe(settings(&stage, 60), None).unwrap_err().contains("--address"));
    let registries = RegistryAccess { enabled: true, address: Some(address.clone()) };
    let steps = probe(Settings { registries, ..settings(&stage, 60) }, None).unwrap();
    assert_eq!((steps.len(), &steps[0].1, stage.count("/portforward")), (4, &Ok(address), 0));
}

#[test]
fn without_registry_access_nothing_is_forwarded() {
    let stage = stage(Manner::Sound);
    let registries = RegistryAccess { enabled: false, address: None };
    assert_eq!(
        content(Settings { registries, ..settings(&stage, 60) }),
        Err("--no-probe was given".into())
    );
    assert_eq!(stage.count("/portforward"), 0);
}

#[test]
fn package_manifests_stand_in_for_a_closed_registry() {
    let manifest = |name: &str, catalog: &str| {
        object(
            "packages.operators.coreos.com/v1",
            "PackageManifest",
            GLOBAL,
            name,
            json!({
                "metadata": {"labels": {"catalog": catalog, "catalog-namespace": GLOBAL}},
                "status": {"packageName": name, "defaultChannel": "fast", "channels": [{"name": "fast", "currentCSV": "queue.v2"}]},
            }),
        )
    };
    let stage = Stage::new(
        [healthy(), vec![manifest("queue", CATALOG), manifest("certs", "other")]].concat(),
    );
    stage.always_fail("/portforward", Fault::Status(403));
    let needs = || ["queue", "certs"].map(|name| Need::Outline(key(), name.into()));
    let outlines = ask(settings(&stage, 60), needs()).outlines;
    assert_eq!(
        outlines["queue"].clone().unwrap().unwrap().channels["fast"].head.as_deref(),
        Some("queue.v2")
    );
    assert_eq!(outlines["certs"], Ok(None));

    // Neither an empty list nor a dead packageserver shows that a package is missing.
    stage.state().objects = healthy();
    assert!(ask(settings(&stage, 60), needs()).outlines["certs"].is_err());
    stage.always_fail("/packagemanifests", Fault::Status(503));
    let why = ask(settings(&stage, 60), needs()).outlines["certs"].clone().unwrap_err();
    assert!(
        why.to_string().contains("pods/portforward") && why.to_string().contains("503"),
        "{why}"
    );
}

#[test]
fn content_is_cached_by_digest_and_a_damaged_cache_is_rebuilt() {
    let stage = stage(Manner::Sound);
    let folder = stage.home.path().join("cache");
    let cached =
        || content(Settings { cache: Some(folder.clone()), ..settings(&stage, 60) }).unwrap();
    let expected = content(settings(&stage, 60)).unwrap();
    let forwards_for = |read: &dyn Fn() -> Catalog| {
        let before = stage.count("/portforward");
        assert_eq!(read(), expected);
        stage.count("/portforward") - before
    };
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(cached(), expected))))
    });
    assert_eq!(forwards_for(&cached), 0);

    let [file] = &Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()))[..]
    else {
        panic!()
    };
    let mut bytes = std::fs::read(file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(file, bytes).unwrap();
    assert_eq!([forwards_for(&cached), forwards_for(&cached)], [1, 0]);

    stage.state().objects = vec![objects::catalog(), objects::catalog_pod("02")];
    assert_eq!(forwards_for(&cached), 1);
}

#[test]
fn no_cache_neither_reads_nor_writes_it() {
    let stage = stage(Manner::Sound);
    let cache = stage.home.path().join(".kube/cache/olm");
    let upgrades = |flags: &[&str]| {
        assert_eq!(stage.run(&[&["upgrades"], flags].concat()).code, 0);
        cache.exists()
    };
    assert_eq!([upgrades(&["--no-cache"]), upgrades(&[])], [false, true]);
    stage.state().registry = Some(registry::start(Manner::Corrupt));
    assert!(stage.run(&["upgrades"]).stdout.contains("1.1.0"));
    assert!(!stage.run(&["upgrades", "--no-cache"]).stdout.contains("1.1.0"));
}

#[test]
#[ignore = "needs opm at $KUBECTL_OLM_OPM, and real catalogs under $KUBECTL_OLM_SHARED"]
fn opm_serves_what_its_folder_holds() {
    let [opm, shared] = ["KUBECTL_OLM_OPM", "KUBECTL_OLM_SHARED"].map(support::required_path);
    let (folder, scratch) = (shared.join("data/catalogs"), tempfile::tempdir().unwrap());
    let (_server, port) = registry::opm_serve(&opm, &folder, scratch.path());
    let served = content(settings(&Stage::with_registry(healthy(), port), 120)).unwrap();
    let mut expected = fbc::load_folder(&folder).unwrap();
    assert!(expected.packages.keys().eq(served.packages.keys()) && !served.packages.is_empty());
    for (name, package) in &mut expected.packages {
        package
            .bundles
            .values_mut()
            .filter(|b| !b.image.is_empty())
            .for_each(|b| b.install_modes = None);
        assert_eq!(&served.packages[name], package);
    }
}
