//! OLM v1 beside v0: scope, rights, and the commands on the bundled example.

use kubectl_olm::diagnosis::{Options, Verdict};
use kubectl_olm::model::{Kind, Reader};
use kubectl_olm::render::resolution::{Columns, v1_support};
use kubectl_olm::views;
use kubectl_olm::views::Envelope;
use serde_json::json;

use crate::commands::run_on;
use crate::fixtures::{QUEUE, QUEUE_CSV};
use crate::world::{World, condition, names, text};

const EXAMPLE: &str = "examples/olm-v1";

#[test]
fn a_fault_of_v1_stays_out_of_a_namespace_that_uses_v0() {
    let world =
        World::extended().status(Kind::ClusterCatalog, "public", json!({ "conditions": [] }));
    let within = |namespace: &str| {
        names(
            &world
                .report_with(&Options { namespace: Some(namespace.into()), ..Options::default() }),
        )
    };
    assert_eq!(within("team-b"), ["clustercatalog-not-serving public"]);
    assert_eq!(within("team-a"), [] as [String; 0]);
}

#[test]
fn a_broken_catalog_is_not_switched_off_first_in_favour_of_a_lower_one() {
    let first_fix = |priority| {
        let failed = [condition("Progressing", "True", "Retrying", "manifest unknown", 60)];
        let broken =
            json!({ "spec": { "priority": priority }, "status": { "conditions": failed } });
        World::extended()
            .set(Kind::ClusterCatalog, "vendor", broken)
            .report()
            .findings
            .remove(0)
            .fixes
            .remove(0)
    };
    assert!(first_fix(0).is_runnable() && !first_fix(1).is_runnable());
}

#[test]
fn an_extension_counts_as_an_operator_once_its_pods_run() {
    assert!(World::extended().report().all_ready());
    let rolling = World::extended()
        .status(Kind::Deployment, "team-b/backup", json!({ "replicas": 2 }))
        .report();
    assert_eq!((rolling.verdict, rolling.all_ready()), (Verdict::Progressing, false));
}

#[test]
fn hiding_a_kind_breaks_no_extension() {
    for &kind in Kind::ALL {
        assert_eq!(World::extended().hide(kind).findings(), [] as [String; 0], "without {kind}");
    }
}

#[test]
fn whether_v1_could_install_an_operator_of_v0() {
    let wide = || {
        World::extended().spec(
            Kind::Csv,
            QUEUE_CSV,
            json!({ "installModes": [{ "type": "AllNamespaces", "supported": true }] }),
        )
    };
    let with = |spec| wide().spec(Kind::Csv, QUEUE_CSV, spec);
    let hooked =
        || with(json!({ "webhookdefinitions": [{ "type": "ValidatingAdmissionWebhook" }] }));
    let controller = "olmv1-system/operator-controller-controller-manager";
    let args = [
        "--feature-gates=WebhookProviderCertManager=false,WebhookProviderOpenshiftServiceCA=false",
    ];
    let worlds = [
        wide(),
        World::healthy().remove(Kind::Subscription, QUEUE),
        with(
            json!({ "customresourcedefinitions": { "required": [{ "name": "vaults.example.com", "kind": "Vault" }] } }),
        ),
        with(
            json!({ "apiservicedefinitions": { "owned": [{ "group": "example.com", "kind": "Metric" }] } }),
        ),
        hooked(),
        hooked().spec(
            Kind::Deployment,
            controller,
            json!({ "template": { "spec": { "containers": [{ "args": args }] } } }),
        ),
    ];
    let page = |world: &World| {
        let snapshot = world.snapshot();
        let reader = Reader::new(&snapshot);
        let envelope =
            Envelope::new(&reader, views::upgrades::v1_support(&reader, &Options::default()));
        text(|page| {
            v1_support(page, &envelope, Columns { namespace: true, wide: false, headers: true })
        }) + "\n"
    };
    insta::assert_snapshot!(worlds.iter().map(page).collect::<String>());
}

#[test]
fn every_command_reads_a_dump_of_v1_alone() {
    let lines = [
        "doctor",
        "doctor certs-operator",
        "validate -n team-b",
        "explain clusterextension queue-operator",
        "catalogs",
        "catalogs clustercatalog/community",
        "probe catalog community",
        "resolve",
        "resolve -n team-b -o json",
        "upgrades",
        "upgrades -o name",
        "packages",
        "packages backup-operator -o manifests",
        "graph certs-operator",
        "doctor certs-operator --catalog community=examples/catalog-mirror",
    ];
    insta::assert_snapshot!(lines.map(|line| run_on(EXAMPLE, line)).concat());
}

#[test]
fn manifests_of_v1_are_foreseen() {
    let folder = tempfile::tempdir().unwrap();
    let extension = |filter: &str| {
        format!(
            "apiVersion: olm.operatorframework.io/v1\nkind: ClusterExtension\nmetadata:\n  name: new\n\
             spec:\n  namespace: team-c\n  source:\n    sourceType: Catalog\n    catalog: {{{filter}}}\n"
        )
    };
    let mirror = "apiVersion: olm.operatorframework.io/v1\nkind: ClusterCatalog\nmetadata: {name: mirror}\n\
                  spec: {source: {type: Image, image: {ref: \"example.com/mirror:v1\"}}}\n";
    let cases = [
        (extension("packageName: backup-operator"), ""),
        (extension("packageName: backup-operator, version: 0.3"), ""),
        (extension("packageName: backup-operator, channel: stable"), ""),
        (extension("packageName: backup-operator, version: ^1"), ""),
        (extension("packageName: certs-operator"), ""),
        (mirror.into(), " --catalog mirror=examples/olm-v1/catalogs/_cluster/community"),
    ];
    let file = folder.path().join("new.yaml").display().to_string();
    let transcripts = cases.map(|(manifest, flags)| {
        std::fs::write(&file, manifest).unwrap();
        run_on(EXAMPLE, &format!("validate -f {file}{flags}")).replace(&file, "new.yaml")
    });
    insta::assert_snapshot!(transcripts.concat());
}
