//! The live source against a real kube-apiserver and etcd. They take long to start, so one test
//! shares them among its parts.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures::future::select;
use kubectl_olm::model::{Access, Kind, Need, ObjectRef};
use kubectl_olm::source::live::{self, Connection, Settings};
use kubectl_olm::source::{Scope, document, study};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, copy};
use tokio::net::TcpStream;

use crate::support::control_plane::{ControlPlane, VARIABLE};
use crate::support::objects::{self, broken, object, with};
use crate::support::{self, files};

const RBAC: &str = "rbac.authorization.k8s.io/v1";
const JSON: [&str; 2] = ["-o", "json"];

#[test]
#[ignore = "needs etcd and kube-apiserver in the folder $KUBECTL_OLM_CONTROL_PLANE"]
fn against_a_real_api_server() {
    let programs = support::required_path(VARIABLE);
    let plane = ControlPlane::start(&programs);
    plane.run(&["doctor"]).assert_refused("OLM is not installed");
    plane.install_olm();
    plane.create(broken());

    credentials_and_trust_follow_kubectl(&plane);
    reads_share_one_connection_and_outlive_it(&plane);
    lists_are_paged_filtered_and_fetched_on_need(&plane);
    the_documented_role_is_enough(&plane);
    few_permissions_claim_nothing_missing(&plane);
    access_reviews_follow_rbac(&plane);
    only_reads_were_sent(&plane);
    a_watch_ends_the_wait(&plane);
}

fn settings(plane: &ControlPlane) -> Settings {
    let kubeconfig = Some(plane.home.path().join(".kube/config"));
    Settings {
        connection: Connection { kubeconfig, ..Connection::default() },
        ..Settings::default()
    }
}

fn credentials_and_trust_follow_kubectl(plane: &ControlPlane) {
    let credential = json!({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "admin-token"}});
    let exec = |script: String| json!({"apiVersion": credential["apiVersion"], "command": "sh", "args": ["-c", script]});
    let kubeconfig = json!({
        "clusters": [{"name": "c", "cluster": {"server": plane.url, "certificate-authority-data": "bm8K"}}],
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "file"}}],
        "current-context": "c",
        "users": [
            {"name": "file", "user": {"token": "stale", "tokenFile": "token"}},
            {"name": "exec", "user": {"exec": exec(format!("echo '{credential}'"))}},
            {"name": "failing", "user": {"exec": exec("exit 1".into())}},
        ],
    });
    files::write(
        plane.home.path(),
        &[
            ("other".into(), kubeconfig.to_string().into()),
            ("token".into(), "admin-token\n".into()),
        ]
        .into(),
    );
    let doctor = |flags: &[&str]| {
        plane.run(&[&["doctor", "--no-probe", "--kubeconfig", "other"], flags, &JSON].concat())
    };
    const CA: &str = "--certificate-authority=pki/apiserver.crt";
    for flags in [
        &[CA][..],
        &["--insecure-skip-tls-verify", "--disable-compression"],
        &[CA, "--user", "exec"],
        &[CA, "--user", "failing", "--token", "admin-token"],
        &[
            CA,
            "--server",
            plane.url.trim_start_matches("https://"),
            "--tls-server-name",
            "kubernetes",
        ],
    ] {
        assert_eq!(doctor(flags).codes(), ["operatorgroup-missing"], "{flags:?}");
    }
    doctor(&["--insecure-skip-tls-verify=false"]).assert_refused("certificate");
    doctor(&[CA, "--tls-server-name", "other.example.com"]).assert_refused("certificate");
    doctor(&[CA, "--token", "expired"]).assert_refused("log in again");
    assert_eq!(doctor(&[CA, "--as", "nobody"]).verdict(), "unknown");
}

fn reads_share_one_connection_and_outlive_it(plane: &ControlPlane) {
    let connections_when_first_is_cut_after = |bytes: u64| {
        let server = plane.url.trim_start_matches("https://").to_owned();
        let count = Arc::new(AtomicUsize::new(0));
        let counted = count.clone();
        let port = support::listen(async move |listener| {
            while let Ok((mut client, _)) = listener.accept().await {
                let most = if counted.fetch_add(1, Relaxed) == 0 { bytes } else { u64::MAX };
                let (from, mut to) = TcpStream::connect(&server).await.unwrap().into_split();
                tokio::spawn(async move {
                    let ((mut asked, mut answered), mut from) = (client.split(), from.take(most));
                    select(pin!(copy(&mut asked, &mut to)), pin!(copy(&mut from, &mut answered)))
                        .await;
                });
            }
        });
        let relay = format!("--server=https://127.0.0.1:{port}");
        let run = plane.run(&["doctor", "--no-probe", &relay, "-o", "json"]);
        assert_eq!(run.codes(), ["operatorgroup-missing"], "cut after {bytes}");
        count.load(Relaxed)
    };
    assert_eq!(connections_when_first_is_cut_after(u64::MAX), 1);
    // In the handshake, and among the answers.
    for bytes in [100, 6000] {
        assert!(connections_when_first_is_cut_after(bytes) > 1);
    }
}

fn lists_are_paged_filtered_and_fetched_on_need(plane: &ControlPlane) {
    let config_map = |n| {
        object(
            "v1",
            "ConfigMap",
            "lab",
            &format!("map-{n}"),
            json!({"data": {"a": "b".repeat(500)}}),
        )
    };
    plane.create(
        (0..501).map(config_map).chain([objects::copy_of(&objects::csv("team", "queue"), "lab")]),
    );
    let crd = ObjectRef::new(Kind::Crd, "", "subscriptions.operators.coreos.com");
    let mut source = live::open(settings(plane)).unwrap();
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    assert!(
        snapshot.objects.pods.all_in("olm").is_none() && snapshot.objects.pods.seen().count() == 1
    );
    assert!(snapshot.now.duration_since(jiff::Timestamp::now()).as_secs().abs() < 60);
    let lists = [(Kind::ConfigMap, "lab"), (Kind::Crd, ""), (Kind::DigestMirrorSet, "")];
    let absent = Need::Object(ObjectRef::new(Kind::Service, "olm", "absent"));
    source.fetch(
        &mut snapshot,
        &lists
            .map(|(kind, place)| Need::List(kind, place.into()))
            .into_iter()
            .chain([absent])
            .collect(),
    );
    let objects = &snapshot.objects;
    assert_eq!(objects.config_maps.all_in("lab").unwrap().len(), 501);
    assert_eq!(objects.csvs.seen().count(), 1);
    assert!(
        objects.digest_mirrors.coverage.is_complete("")
            && objects.services.get("olm", "absent").is_absent()
    );
    assert_eq!(objects.crds.at(&crd.key()).found().unwrap().spec.versions, []);

    for need in [Need::Object(crd.clone()), Need::List(Kind::Crd, String::new())] {
        source.fetch(&mut snapshot, &[need].into());
        assert_eq!(snapshot.objects.crds.at(&crd.key()).found().unwrap().spec.versions.len(), 1);
    }
    assert_eq!(
        Vec::from_iter(live::names(settings(plane), Kind::Subscription, None)),
        ["certs", "queue"]
    );
}

fn binding(kind: &str, namespace: &str, role: &Value, user: &str) -> Value {
    let role = json!({"kind": "ClusterRole", "name": role["metadata"]["name"]});
    object(
        RBAC,
        kind,
        namespace,
        user,
        json!({"roleRef": role, "subjects": [{"kind": "User", "name": user}]}),
    )
}

fn documented_role() -> Value {
    let page = include_str!("../../docs/permissions.md").replace('\r', "");
    let block = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    document::values(block.as_bytes()).unwrap().remove(0)
}

fn the_documented_role_is_enough(plane: &ControlPlane) {
    let role = documented_role();
    plane.create([binding("ClusterRoleBinding", "", &role, "auditee"), role]);
    let doctor = |user| plane.run(&["doctor", "--user", user, "-o", "json"]);
    support::wait_until("the role holds", || doctor("auditee").code == 1);
    assert_eq!(doctor("auditee").skipped(), doctor("admin").skipped());

    let mut settings = settings(plane);
    settings.connection.user = Some("auditee".into());
    let snapshot = crate::read(
        live::open(settings).unwrap(),
        Kind::ALL.iter().map(|kind| Need::List(*kind, String::new())),
    );
    for kind in Kind::ALL {
        let granted = |rule: &Value| {
            let has = |field: &str, word| rule[field].as_array().unwrap().contains(&json!(word));
            has("apiGroups", kind.endpoint().group) && has("resources", kind.endpoint().plural)
        };
        assert!(documented_role()["rules"].as_array().unwrap().iter().any(granted), "{kind}");
        assert!(snapshot.objects.coverage(*kind).is_complete(""), "{kind}");
    }
    assert_eq!(plane.run(&["snapshot", "audited.tar.gz", "--user", "auditee"]).code, 0);
}

fn few_permissions_claim_nothing_missing(plane: &ControlPlane) {
    let doctor = |flags: &[&str]| plane.run(&[&["doctor"], flags, &JSON].concat());
    let blind = doctor(&["--user", "nobody"]);
    assert_eq!((blind.verdict(), blind.codes(), blind.code), ("unknown".into(), vec![], 2));

    plane.create(
        ["team", "lab"]
            .map(|namespace| binding("RoleBinding", namespace, &documented_role(), "tenant")),
    );
    support::wait_until("the roles hold", || doctor(&["--user", "tenant", "-n", "lab"]).code == 1);
    let own = doctor(&["--user", "tenant"]);
    assert_eq!(
        (own.verdict(), own.codes(), &own.json()["namespace"]),
        ("healthy".into(), vec![], &json!("team"))
    );
    let wanted = "requires list on catalogsources in olm";
    assert!(own.skipped().iter().any(|gap| gap.ends_with(wanted)), "{:#?}", own.skipped());
    assert_eq!(doctor(&["--user", "tenant", "-n", "lab"]).codes(), ["operatorgroup-missing"]);
    assert_eq!(doctor(&["--user", "tenant", "-A"]).verdict(), "unknown");
}

fn access_reviews_follow_rbac(plane: &ControlPlane) {
    let rule = json!({"apiGroups": ["operators.coreos.com"], "resources": ["subscriptions"], "verbs": ["patch"], "resourceNames": ["s-0"]});
    let binding = json!({"roleRef": {"kind": "Role", "name": "one"}, "subjects": [{"kind": "User", "name": "ann"}]});
    plane.create([
        object(RBAC, "Role", "team", "one", json!({"rules": [rule]})),
        object(RBAC, "RoleBinding", "team", "one", binding),
    ]);
    let ask = |user: Option<&str>, number: usize| {
        let mut settings = settings(plane);
        settings.connection.as_user = user.map(Into::into);
        let mut source = live::open(settings).unwrap();
        let (mut snapshot, _) = source.read(&Scope::Namespace("team".into())).unwrap();
        let patch = |index| {
            Access::to("patch", &ObjectRef::new(Kind::Subscription, "team", &format!("s-{index}")))
        };
        let answers: Vec<_> = study(source.as_mut(), &mut snapshot, |reader| {
            (0..number).map(|index| reader.may(&patch(index))).collect()
        });
        (answers, snapshot.access.len())
    };
    assert_eq!(ask(None, 1000), (vec![Some(true); 1000], 1), "one review answers them all");
    support::wait_until("the role is in force", || {
        ask(Some("ann"), 2).0 == [Some(true), Some(false)]
    });
    assert_eq!(ask(Some("ann"), 1000).0.iter().flatten().count(), 100, "the rest are not asked");
}

fn only_reads_were_sent(plane: &ControlPlane) {
    let log = plane.audit_log();
    assert!(log.iter().any(|event| event["objectRef"]["subresource"] == "portforward"));
    for event in log {
        let is_review = event["objectRef"]["resource"] == "selfsubjectaccessreviews";
        let is_read = ["get", "list", "watch"].contains(&objects::text(&event, "/verb"));
        assert!(is_read || is_review, "{event}");
        assert!(!objects::text(&event, "/requestURI").contains("secrets"), "{event}");
        assert!(objects::text(&event, "/userAgent").starts_with("kubectl-olm/"), "{event}");
    }
}

fn a_watch_ends_the_wait(plane: &ControlPlane) {
    let mut source = live::open(settings(plane)).unwrap();
    let (before, _) = source.read(&Scope::Namespace("lab".into())).unwrap();
    let (done, woken) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            plane.create([with(objects::group("team"), json!({"metadata": {"name": "outside"}}))]);
            assert!(
                woken.recv_timeout(Duration::from_secs(4)).is_err(),
                "it woke for no change in its scope"
            );
            plane.create([objects::group("lab")]);
            woken.recv_timeout(Duration::from_secs(60)).unwrap();
        });
        assert!(source.await_change(&before, Duration::from_secs(120)));
        done.send(()).unwrap();
    });
    let (after, _) = source.read(&Scope::Namespace("lab".into())).unwrap();
    assert_eq!(after.objects.groups.all_in("lab").unwrap().len(), 1);
}
