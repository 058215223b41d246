//! `packages`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

fn app(modes: &[&str]) -> Vec<Value> {
    let mut blobs = package("app", &["1.0.0"]);
    let modes: Vec<_> = modes.iter().map(|mode| json!({"type": mode, "supported": true})).collect();
    add_property(&mut blobs[2], "olm.csv.metadata", json!({"installModes": modes}));
    blobs
}

fn example(words: &str) -> Ran {
    run(project(), &format!("packages --dir examples/catalog --source olm/examples {words}"))
}

#[test]
fn the_forms_of_output() {
    let forms = [
        "",
        "-o wide",
        "QUEUE -o name",
        "certs --no-headers",
        "queue-operator",
        "queue-operator -o manifests",
    ];
    let transcript = forms.map(|words| format!("$ packages {words}\n{}", example(words).stdout));
    insta::assert_snapshot!(transcript.join("\n"));
    insta::assert_snapshot!("details_as_yaml", example("queue-operator -o yaml").stdout);
}

#[test]
fn a_slip_gets_a_suggestion() {
    let ran = example("qeueu-operator");
    assert_eq!(ran.code, 1);
    assert!(ran.stderr.contains("(similar: queue-operator)"), "{}", ran.stderr);
}

#[test]
fn priority_then_locality_then_name_decide_which_catalog_wins() {
    let offers = |catalogs: &[(&str, i64)], flags: &str| {
        let catalogs: Vec<_> = catalogs.iter().map(|&(key, rank)| (key, rank, app(&[]))).collect();
        let listing =
            run(cluster(&catalogs, vec![]), &format!("packages app --from . -o json {flags}"))
                .json();
        let name = |offer: &Value| {
            format!(
                "{}{}",
                offer["catalog"].as_str().unwrap(),
                if offer["preferred"] == true { "*" } else { "" }
            )
        };
        listing["packages"].as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(offers(&[("olm/a", 0), ("olm/b", 0)], ""), "olm/a* olm/b");
    assert_eq!(offers(&[("olm/a", 0), ("olm/b", 5)], ""), "olm/b* olm/a");
    assert_eq!(offers(&[("olm/a", 0), ("team/b", 0), ("other/c", 9)], "-n team"), "team/b* olm/a");
    assert_eq!(offers(&[("olm/a", 1), ("team/b", 0)], "-n team"), "olm/a* team/b");
    assert_eq!(offers(&[("olm/a", 0), ("team/b", 5)], ""), "olm/a* team/b");
}

#[test]
fn the_page_says_why_a_catalog_wins() {
    let catalogs =
        [("olm/a", 0, app(&[])), ("olm/b", 5, app(&["AllNamespaces"])), ("team/c", 5, app(&[]))];
    insta::assert_snapshot!(run(cluster(&catalogs, vec![]), "packages app --from .").stdout);
}

#[test]
fn a_catalog_that_cannot_be_read_proves_no_absence() {
    let dump = cluster(&[("olm/up", 0, app(&[])), ("olm/down", 0, vec![])], vec![]);
    let listed = run(&dump, "packages --from . -o name");
    assert_eq!((listed.code, listed.stdout.as_str()), (0, "app\n"));
    assert!(listed.stderr.contains("Not read: content of catalog olm/down"), "{}", listed.stderr);
    assert_eq!(run(&dump, "packages db --from .").code, 2);
    assert_eq!(run(&dump, "packages db --from . --source up").code, 1);
}

/// Each manifest as its kind and namespace, and a group's targets. Or the error.
fn manifests(dump: &TempDir, flags: &str) -> String {
    let ran = run(dump, &format!("packages app --from . -o manifests {flags}"));
    if ran.code != 0 {
        return ran.stderr;
    }
    let describe = |object: Value| {
        let words = [
            &object["kind"],
            &object["metadata"]["namespace"],
            &object["spec"]["targetNamespaces"],
        ];
        let words: Vec<_> =
            words.iter().filter(|word| !word.is_null()).map(ToString::to_string).collect();
        words.join(" ").replace('"', "")
    };
    let objects = kubectl_olm::source::document::values(ran.stdout.as_bytes()).unwrap();
    objects.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_operator_group_fits_the_install_modes() {
    let with = |modes, flags| manifests(&cluster(&[("olm/main", 0, app(modes))], vec![]), flags);
    assert_eq!(
        with(&["OwnNamespace", "AllNamespaces"], ""),
        "Namespace, OperatorGroup app, Subscription app"
    );
    assert_eq!(with(&["OwnNamespace"], "-n a"), "Namespace, OperatorGroup a [a], Subscription a");
    assert_eq!(
        with(&["SingleNamespace"], "-n a --target-namespace b"),
        "Namespace, OperatorGroup a [b], Subscription a"
    );
    assert!(with(&["SingleNamespace"], "").contains("--target-namespace"));
    assert!(with(&["AllNamespaces"], "--channel fast").contains("it has: stable"));
}

#[test]
fn manifests_never_add_a_second_group_or_subscription() {
    let mut objects = installed("taken/app", "olm/main", "stable", "1.0.0");
    objects.push(object("OperatorGroup", "own/group", json!({"targetNamespaces": ["own"]})));
    objects.push(object("OperatorGroup", "all/group", json!({})));
    let dump = cluster(&[("olm/main", 0, app(&["OwnNamespace"]))], objects);
    assert_eq!(manifests(&dump, "-n own"), "Subscription own");
    assert!(manifests(&dump, "-n all").contains("all/group watches all namespaces"));
    assert!(manifests(&dump, "-n taken").contains("taken/app already installs app"));
}

#[test]
fn a_package_of_a_local_catalog_is_installed_beside_it() {
    let dump = cluster(&[("team/main", 0, app(&["AllNamespaces"]))], vec![]);
    assert_eq!(manifests(&dump, ""), "OperatorGroup team, Subscription team");
}

#[test]
fn validate_accepts_the_manifests() {
    let cases = [
        ("AllNamespaces", ""),
        ("OwnNamespace", "-n a"),
        ("SingleNamespace", "--target-namespace olm"),
    ];
    for (mode, flags) in cases {
        let root = folder(&[("c/catalog.json", lines(&app(&[mode])))]);
        let printed =
            run(&root, &format!("packages app --dir c --source olm/main -o manifests {flags}"));
        write(&root.path().join("app.yaml"), printed.stdout);
        let ran = run(&root, "validate -f app.yaml --no-cluster --catalog olm/main=c -o json");
        assert_eq!((ran.code, &ran.json()["findings"]), (0, &json!([])), "{mode}");
    }
}

#[test]
fn without_its_bundles_a_package_still_shows_its_channels() {
    use kubectl_olm::model::{Key, Reader};
    use kubectl_olm::views::{CatalogSet, packages, snapshot_of};

    let content = kubectl_olm::source::fbc::load_folder(catalog(&app(&[])).path()).unwrap();
    let (key, outline) = (Key::new("olm", "main"), content.packages["app"].outline());
    let mut snapshot = snapshot_of(key.clone(), content, false);
    let registry = snapshot.registries.get_mut(&key).unwrap();
    registry.content = Some(Err("forbidden".into()));
    registry.names = Some(Ok(["app".into()].into()));
    registry.outlines.insert("app".into(), Ok(Some(outline)));
    let reader = Reader::new(&snapshot);
    let listing = json!(
        packages::search(&CatalogSet::new(&reader, None, None, false).unwrap(), "app").unwrap()
    );
    let channel = &listing["packages"][0]["channels"][0];
    assert_eq!((&channel["head"], &channel["dependencies"]), (&json!("app.v1.0.0"), &Value::Null));
    assert_eq!(
        json!(reader.skipped()),
        json!([{"what": "content of catalog olm/main", "why": "forbidden"}])
    );
}
