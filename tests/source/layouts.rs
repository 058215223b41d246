//! The layouts of collectors other than `oc adm inspect`.

use kubectl_olm::model::{Key, LogKey, Need};
use kubectl_olm::source::dump;
use serde_json::{Value, json};

use crate::support::files::{self, CAPTURED, Files, yaml};
use crate::support::objects::{self, catalog_pod, healthy, list, new_subscription, object, with};
use crate::{open_bytes, read, read_files};

fn log(previous: bool) -> LogKey {
    LogKey { pod: Key::new("olm", "partners-x7k2p"), container: "registry-server".into(), previous }
}

fn without_kind(object: Value) -> Value {
    with(object, json!({"kind": null, "apiVersion": null}))
}

fn pod_list() -> Value {
    json!({"kind": "PodList", "apiVersion": "v1", "items": [without_kind(catalog_pod("01"))]})
}

fn files<const N: usize>(files: [(&str, String); N]) -> Files {
    files.into_iter().map(|(path, content)| (path.into(), content.into())).collect()
}

#[test]
fn a_must_gather_s_roots_merge_and_its_insights_data_stays_out() {
    let old = files([("insights-data/old.yaml", yaml(&new_subscription("gone", "old")))]);
    let mut all = files::under("first-image", files::inspect(&healthy()));
    all.extend(files::under("first-image", old));
    all.extend(files::under("second-image", files::inspect(&objects::broken())));
    all.extend(files([("vendor-image/olm.out", yaml(&new_subscription("vendor", "db")))]));
    let snapshot = read_files(&all, []);
    assert_eq!(
        Vec::from_iter(snapshot.objects.subscriptions.namespaces()),
        ["lab", "team", "vendor"]
    );
    assert_eq!(snapshot.skipped, []);
}

#[test]
fn a_support_bundle_has_bare_arrays_and_its_time_in_its_name() {
    let subscription =
        with(new_subscription("team", "queue"), json!({"spec": {"channel": "SECRET"}}));
    let resources = files([
        (
            "custom-resources/subscriptions.operators.coreos.com/team.yaml",
            yaml(&json!([subscription])).replace("SECRET", "***HIDDEN***"),
        ),
        (
            "custom-resources/catalogsources.operators.coreos.com/olm.json",
            json!([objects::catalog()]).to_string(),
        ),
        (
            "custom-resources/custom-resources-errors.json",
            json!({"installplans": "forbidden"}).to_string(),
        ),
        ("pods/olm.json", pod_list().to_string()),
        (
            "jobs/olm.json",
            json!({"kind": "JobList", "apiVersion": "batch/v1", "items": null}).to_string(),
        ),
        ("pods/logs/olm/partners-x7k2p/registry-server-previous.log", "panic".into()),
    ]);
    let bundle = files::under("support-bundle-2026-01-01T02_40_00/cluster-resources", resources);
    let snapshot = read_files(&bundle, [Need::Log(log(true))]);
    let objects = &snapshot.objects;
    assert_eq!(objects.subscriptions.all_in("team").unwrap().len(), 1);
    assert_eq!(
        (objects.pods.all_in("olm").unwrap().len(), objects.jobs.all_in("olm").unwrap().len()),
        (1, 0)
    );
    assert!(objects.plans.all_in("team").is_none());
    assert_eq!(snapshot.logs[&log(true)].as_deref().unwrap(), "panic");
    assert_eq!(
        (snapshot.now.to_string(), snapshot.skipped),
        ("2026-01-01T00:40:00Z".into(), vec![])
    );
}

#[test]
fn an_insights_archive_gives_what_it_has_and_claims_no_more() {
    let conditions =
        |last: &str| json!([{"phase": "Pending"}, {"phase": last, "reason": "R", "message": "M"}]);
    let operators = json!([
        {"name": "queue.team", "csv_conditions": conditions("Succeeded")},
        {"name": "certs.lab", "csv_conditions": conditions("Failed")},
    ]);
    let marketplace =
        object("config.openshift.io/v1", "ClusterOperator", "", "marketplace", json!({}));
    let archive = files([
        ("insights-operator/gathers.json", "{}".into()),
        ("config/olm_operators.json", operators.to_string()),
        ("config/version.json", json!({"metadata": {"name": "version"}}).to_string()),
        ("config/clusteroperator/marketplace.json", marketplace.to_string()),
        (
            "config/subscriptions/team/queue.json",
            with(new_subscription("team", "queue"), json!({"status": null})).to_string(),
        ),
        ("config/pod/olm/partners-x7k2p.json", without_kind(catalog_pod("01")).to_string()),
        ("config/pod/olm/logs/partners-x7k2p/registry-server_current.log", "serving".into()),
    ]);
    let snapshot =
        read(open_bytes(&files::gzip(&files::tar(&archive))).unwrap(), [Need::Log(log(false))]);
    let objects = &snapshot.objects;
    let counts = [
        objects.cluster_versions.seen().count(),
        objects.cluster_operators.seen().count(),
        objects.pods.seen().count(),
    ];
    assert_eq!(counts, [1, 1, 1]);
    assert!(
        objects.subscriptions.get("team", "queue").is_unknown()
            && objects.pods.all_in("olm").is_none()
    );
    assert_eq!(snapshot.logs[&log(false)].as_deref().unwrap(), "serving");
    assert_eq!(snapshot.now.to_string(), CAPTURED);
    assert_eq!(
        Vec::from_iter(snapshot.skipped.iter().map(|gap| gap.what.to_string())),
        ["operator certs.lab"]
    );
}

#[test]
fn a_cluster_info_dump_adds_pods_and_logs_as_a_folder_or_a_stream() {
    let frame = |edge| {
        format!("==== {edge} logs for container registry-server of pod olm/partners-x7k2p ====\n")
    };
    let logs = format!("{}{{\"level\": \"info\"}}\nkind: no\n{}", frame("START"), frame("END"));
    let pods = serde_json::to_string_pretty(&pod_list()).unwrap() + "\n";
    let olm = ("olm.yaml", yaml(&list([objects::catalog()])));
    let folder = files([
        olm.clone(),
        ("dump/olm/pods.json", pods.clone()),
        ("dump/olm/partners-x7k2p/logs.txt", logs.clone()),
    ]);
    for files in [folder, files([olm, ("dump", format!("{pods}{logs}{pods}"))])] {
        let home = tempfile::tempdir().unwrap();
        files::write(home.path(), &files);
        let source = dump::open(&["olm.yaml", "dump"].map(|name| home.path().join(name))).unwrap();
        let snapshot = read(source, [Need::Log(log(false))]);
        assert_eq!(snapshot.objects.pods.all_in("olm").unwrap().len(), 1);
        assert_eq!(
            snapshot.logs[&log(false)].as_deref().unwrap(),
            "{\"level\": \"info\"}\nkind: no"
        );
        assert_eq!(snapshot.skipped, []);
    }
}
