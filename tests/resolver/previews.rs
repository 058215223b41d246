//! `validate -f`.

use kubectl_olm::diagnosis::Options;
use kubectl_olm::model::{AnyObject, Kind, ManifestFiles, Meta, Reader};
use kubectl_olm::source::manifests;
use kubectl_olm::views::manifests::preview;
use serde_json::{Value, json};

use crate::world::{Release, World, blobs, release};

pub fn releases() -> Vec<Release> {
    let modes = ["OwnNamespace", "AllNamespaces"];
    vec![
        release("app.v1.0.0").needs("lib", ">=1.0.0").modes(&modes),
        release("lib.v1.0.0").provides("Store").modes(&modes),
        release("fork.v1.0.0").provides("Store").modes(&modes),
        release("local.v1.0.0").modes(&["OwnNamespace"]),
        release("retired.v1.0.0").with("olm.deprecated", serde_json::json!({})),
    ]
}

pub fn namespace(name: &str) -> String {
    format!("---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n")
}

pub fn group(namespace: &str, name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: operators.coreos.com/v1\nkind: OperatorGroup\nmetadata:\n  name: {name}\n  \
         namespace: {namespace}\nspec: {spec}\n"
    )
}

pub fn subscription(namespace: &str, package: &str) -> String {
    format!(
        "---\napiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nmetadata:\n  \
         name: {package}\n  namespace: {namespace}\nspec:\n  name: {package}\n  channel: stable\n  \
         source: main\n  sourceNamespace: olm\n"
    )
}

fn run(world: &World, manifests: &str, flags: &str) -> String {
    let files = [("deploy/a.yaml", manifests), ("mirror/catalog.json", &blobs(&releases()))];
    world.run(&files, &format!("validate -f deploy {flags}"))
}

/// The verdict, then each finding's code and line.
fn outcome(world: &World, manifests: &str) -> String {
    let transcript = run(world, manifests, "--from dump -o json");
    let report: Value = serde_json::from_str(transcript.rsplit_once("exit").unwrap().0).unwrap();
    let mut words = vec![report["verdict"].as_str().unwrap().to_owned()];
    for finding in report["findings"].as_array().unwrap() {
        let line = finding["evidence"][0]["text"].as_str().unwrap().rsplit(':').next().unwrap();
        words.push(format!("{}@{line}", finding["code"].as_str().unwrap()));
    }
    words.join(" ")
}

#[test]
fn files_and_a_catalog_folder_are_enough() {
    let manifests = namespace("new") + &group("new", "new", "{}") + &subscription("new", "app");
    let flags = "--no-cluster --catalog olm/main=mirror";
    insta::assert_snapshot!(run(&World::default(), &manifests, flags));
    assert!(run(&World::default(), &manifests, "--catalog olm/main=mirror").ends_with("exit 0"));
    assert!(run(&World::default(), &subscription("operators", "app"), flags).ends_with("exit 0"));
}

#[test]
fn a_second_group_would_break_the_neighbours() {
    let world = World::offering(&releases()).running(&releases()[1]);
    insta::assert_snapshot!(run(&world, &group("team", "second", "{}"), "--from dump"));
    assert_eq!(outcome(&world, &group("team", "team", "{targetNamespaces: [team]}")), "healthy");
}

#[test]
fn faults_of_a_subscription_have_their_line() {
    let world = World::offering(&releases()).running(&releases()[1]);
    let app = subscription("team", "app");
    for (manifests, expected) in [
        (app.clone(), "healthy"),
        (subscription("team", "lib"), "healthy"),
        (app.clone() + "  installPlanApproval: Manual\n", "waiting"),
        (
            app.clone() + "  installPlanApproval: manual\n",
            "healthy subscription-approval-invalid@12",
        ),
        (app.replace("stable", "4.10"), "broken manifest-invalid@9"),
        (app.replace("stable", "fast"), "broken subscription-channel-missing@9"),
        (app.replace("main", "mian"), "broken subscription-catalog-missing@10"),
        (app.clone() + "  startingCSV: app.1.0.0\n", "broken subscription-starting-csv-missing@12"),
        (
            app.replace("name: app\n  channel", "name: lib\n  channel"),
            "broken subscription-duplicate@8",
        ),
        (subscription("team", "fork"), "broken api-conflict@8"),
        (subscription("team", "retired"), "broken unexplained@2"),
        (subscription("other", "app"), "broken operatorgroup-missing@2"),
        (subscription("unseen", "app"), "unknown"),
    ] {
        assert_eq!(outcome(&world, &manifests), expected, "{manifests}");
    }
}

#[test]
fn what_olm_finds_only_after_the_plan() {
    let world = World::offering(&releases());
    let install =
        |at: &str, targets: &str, package| group(at, "g", targets) + &subscription(at, package);
    let own = "{targetNamespaces: [other]}";
    assert_eq!(outcome(&world, &install("other", own, "local")), "healthy");
    assert_eq!(
        outcome(&world, &install("other", "{}", "local")),
        "broken operatorgroup-install-mode@2"
    );
    let twice = |targets| install("other", targets, "lib") + &subscription("team", "fork");
    assert_eq!(outcome(&world, &twice(own)), "healthy");
    assert_eq!(outcome(&world, &twice("{}")), "broken operatorgroup-overlap@2");
}

fn upgrades() -> Vec<Release> {
    let both = ["OwnNamespace", "AllNamespaces"];
    vec![
        release("app.v1.0.0").modes(&both),
        release("app.v1.1.0").replaces("1.0.0").modes(&both),
        release("app.v2.0.0").replaces("1.1.0").modes(&["AllNamespaces"]),
    ]
}

#[test]
fn a_starting_csv_is_only_the_first_step_under_automatic_approval() {
    let pinned = subscription("team", "app") + "  startingCSV: app.v1.0.0\n";
    insta::assert_snapshot!(run(&World::offering(&upgrades()[..2]), &pinned, "--from dump"));
    let world = World::offering(&upgrades());
    assert_eq!(outcome(&world, &pinned), "broken operatorgroup-install-mode@2");
    assert_eq!(outcome(&world, &(pinned + "  installPlanApproval: Manual\n")), "waiting");
}

#[test]
fn a_new_source_can_strand_a_running_operator() {
    let world = World::offering(&upgrades()[..1]).running(&upgrades()[0]);
    let catalog = "apiVersion: operators.coreos.com/v1alpha1\nkind: CatalogSource\nmetadata:\n  \
        name: new\n  namespace: olm\nspec:\n  sourceType: grpc\n  image: example.com/index\n";
    let manifests = catalog.to_owned() + &subscription("team", "app").replace("main", "new");
    let is_stranded = |offered: &[Release]| {
        let files = [("a.yaml", &*manifests), ("mirror/catalog.json", &*blobs(offered))];
        world
            .run(&files, "validate -f a.yaml --from dump --catalog olm/new=mirror")
            .contains("upgrade-no-path")
    };
    assert!(is_stranded(&upgrades()[2..]) && !is_stranded(&upgrades()[1..2]));
}

#[test]
fn a_replaced_catalog_is_followed_through_its_upgrades() {
    let world = World::offering(&upgrades()[..1]).running(&upgrades()[0]);
    let doctor = |offered: &[Release]| {
        world.run(
            &[("mirror/catalog.json", &blobs(offered))],
            "doctor --from dump --catalog olm/main=mirror",
        )
    };
    assert!(doctor(&upgrades()[..2]).ends_with("exit 0"));
    let broken = doctor(&upgrades());
    assert!(
        broken.contains("operatorgroup-install-mode") && broken.ends_with("exit 1"),
        "{broken}"
    );
}

#[test]
fn a_new_catalog_is_unknown_until_its_content_is_given() {
    let catalog = "apiVersion: operators.coreos.com/v1alpha1\nkind: CatalogSource\nmetadata:\n  \
        name: new\n  namespace: olm\nspec:\n  sourceType: grpc\n  image: example.com/index\n";
    let manifests = catalog.to_owned() + &subscription("team", "app").replace("main", "new");
    let world = World::offering(&[]);
    insta::assert_snapshot!(run(&world, &manifests, "--from dump"));
    assert!(run(&world, &manifests, "--from dump --catalog olm/new=mirror").ends_with("exit 0"));
    assert_eq!(
        outcome(&world, &manifests.replace("grpc", "GRPC")),
        "broken catalog-spec-invalid@7"
    );
}

#[test]
fn a_fault_elsewhere_is_not_the_manifests() {
    let world = World::offering(&releases()).subscribe("typo");
    assert_eq!(
        outcome(&world, &(group("other", "g", "{}") + &subscription("other", "app"))),
        "healthy"
    );
    assert_eq!(
        outcome(&world, &subscription("team", "app")),
        "broken subscription-package-missing@2"
    );
}

#[test]
fn a_deprecated_channel_is_a_warning_beforehand() {
    let notice = r#"{"schema": "olm.deprecations", "package": "lib", "entries": [
        {"reference": {"schema": "olm.channel", "name": "stable"}, "message": "Move on."}]}"#;
    let exit_with = |package: &str| {
        let (manifests, catalog) =
            (subscription("operators", package), blobs(&releases()) + notice);
        let files = [("a.yaml", &*manifests), ("mirror/catalog.json", &*catalog)];
        let flags = "--no-cluster --catalog olm/main=mirror --fail-on warning";
        World::default().run(&files, &format!("validate -f a.yaml {flags}"))
    };
    assert!(exit_with("fork").ends_with("exit 0"));
    assert!(exit_with("lib").contains("Move on.") && exit_with("lib").ends_with("exit 1"));
}

#[test]
fn an_installer_is_looked_for_where_the_release_uses_it() {
    let codes = |tag: &str, account: &str| {
        let mut snapshot = World::offering(&[]).snapshot();
        let name = "operator-controller-controller-manager";
        let container =
            json!({ "image": format!("quay.io/operator-framework/operator-controller:{tag}") });
        let controller = json!({
            "metadata": {"namespace": "olmv1-system", "name": name},
            "spec": {"template": {"spec": {"containers": [container]}}},
        });
        snapshot.add(AnyObject::parse(Kind::Deployment, controller));
        let present = Meta { namespace: "team".into(), name: "present".into(), ..Meta::default() };
        snapshot.custom_resources.insert("serviceaccounts".into(), Ok(vec![present]));
        let text = format!(
            "apiVersion: olm.operatorframework.io/v1\nkind: ClusterExtension\nmetadata: {{name: e}}\n\
             spec: {{namespace: team, source: {{sourceType: Catalog, catalog: {{packageName: a}}}}{account}}}"
        );
        let mut files = ManifestFiles::default();
        manifests::parse("f", text.as_bytes(), None, &mut files).unwrap();
        let report = preview(&Reader::new(&snapshot), &Options::default(), &files, false).report;
        let own = report.findings.iter().filter(|found| found.object.name == "e");
        own.map(|found| found.code.name()).collect::<Vec<_>>().join(" ")
    };
    let [present, absent] =
        ["present", "absent"].map(|name| format!(", serviceAccount: {{name: {name}}}"));
    assert_eq!(codes("v1.10.0", &present), "");
    assert_eq!(codes("v1.10.0", &absent), "extension-install-failed");
    assert_eq!(codes("v1.10.0", ""), "manifest-invalid");
    assert_eq!(codes("v1.11.0", &absent) + &codes("v1.11.0", "") + &codes("latest", ""), "");
}
