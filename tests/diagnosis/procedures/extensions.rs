use kubectl_olm::model::ClusterExtension;
use kubectl_olm::repair::procedure::Deletions;

use super::*;
use crate::world::condition;

/// The extension `app` at 1.1.0, beside the ClusterCatalogs `main` and `mirror`.
fn cluster() -> Snapshot {
    let app = offer(
        "app",
        &[("stable", &["1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0"]), ("next", &["3.0.0"])],
    );
    let for_all = |mut blobs: Vec<Value>| {
        for blob in blobs.iter_mut().filter(|blob| blob["schema"] == "olm.bundle") {
            blob["properties"][1]["value"]["installModes"][0]["type"] = "AllNamespaces".into();
        }
        blobs
    };
    let catalog = |world: World, name: &str, priority: i64, blobs| {
        let labels = json!({ "olm.operatorframework.io/metadata.name": name });
        let conditions = [
            condition("Serving", "True", "Available", "", 600),
            condition("Progressing", "True", "Succeeded", "", 600),
        ];
        let object = json!({ "metadata": { "labels": labels }, "spec": { "priority": priority }, "status": { "conditions": conditions } });
        world.set(Kind::ClusterCatalog, name, object).content(&format!("/{name}"), for_all(blobs))
    };
    let world = catalog(World::healthy(), "main", 1, app);
    let owner = json!({ "metadata": { "labels": { ClusterExtension::OWNER_LABEL: "app" } } });
    let before = catalog(world, "mirror", 0, stable("app", &["1.1.0"]))
        .set(Kind::Crd, "apps.example.com", owner)
        .snapshot();
    carry_out(&before, &install(&before, None, "app", Some("1.1.0")).unwrap())
}

fn version(snapshot: &Snapshot) -> &str {
    &snapshot.objects.extensions.seen().next().unwrap().installed().unwrap().version
}

#[test]
fn each_hop_is_pinned_and_an_older_version_is_self_certified() {
    let before = cluster();
    assert_eq!(version(&before), "1.1.0");
    for (to, expected) in [
        ("1.3.0", ["Pin version 1.2.0.", "Pin version 1.3.0."]),
        ("1.0.0", ["Pin version 1.0.0.", "Have OLM check upgrade edges again."]),
    ] {
        let procedure = upgrade(&before, "app", Some(to)).unwrap();
        assert_eq!(steps(&procedure), expected);
        let after = carry_out(&before, &procedure);
        assert_eq!(version(&after), to);
        assert!(after.objects.extensions.seen().all(|one| one.filter().follows_edges()));
    }
    assert!(
        refusal(upgrade(&before, "app", Some("3.0.0")))
            .ends_with("clusterextension/app --to 1.4.0")
    );
}

#[test]
fn it_is_switched_only_to_where_its_version_is() {
    let before = cluster();
    let procedure =
        plan(&before, None, |plans| plans.switch_all(None, None, Some("mirror"))).unwrap();
    assert_eq!(version(&carry_out(&before, &procedure)), "1.1.0");
    assert_eq!(procedure.notes, ["No extension needs catalog main afterwards, and it may go."]);
    assert!(
        refusal(plan(&before, None, |plans| plans.switch("app", Some("next"), None)))
            .starts_with("NoPath: ")
    );
}

#[test]
fn its_removal_takes_both_flags_because_its_crds_go_with_it() {
    let before = cluster();
    let uninstall = |operands, crds| {
        plan(&before, None, |plans| plans.uninstall("app", Deletions { operands, crds }))
    };
    for (operands, crds) in [(false, false), (true, false), (false, true)] {
        assert!(refusal(uninstall(operands, crds)).starts_with("NeedsFlag: "));
    }
    let after = carry_out(&before, &uninstall(true, true).unwrap());
    assert_eq!(
        (after.objects.extensions.seen().count(), after.objects.crds.seen().count()),
        (0, 0)
    );
}
