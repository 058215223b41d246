//! What a dump proves, and that the way it was packed or saved changes nothing.

use kubectl_olm::model::{Coverage, Key, Kind, LogKey, Need, Snapshot};
use kubectl_olm::source::dump;
use serde_json::{Value, json};

use crate::support::files::{self, CAPTURED, Files, yaml};
use crate::support::objects::{self, broken, healthy, list, new_subscription, with};
use crate::support::plugin;
use crate::{content, open_bytes, read, read_files};

const LOG: &str =
    "namespaces/olm/pods/partners-x7k2p/registry-server/registry-server/logs/current.log";
const CATALOG: &str = r#"{"schema":"olm.package","name":"queue","defaultChannel":"stable"}"#;

fn log_key() -> LogKey {
    LogKey {
        pod: Key::new("olm", "partners-x7k2p"),
        container: "registry-server".into(),
        previous: false,
    }
}

fn needs() -> [Need; 2] {
    [Need::Log(log_key()), Need::List(Kind::Service, "elsewhere".into())]
}

fn full_dump() -> Files {
    let aside = with(objects::catalog_service(), json!({"metadata": {"namespace": "elsewhere"}}));
    let copy = objects::copy_of(&objects::csv("team", "queue"), "bystander");
    let mut files = files::inspect(&[broken(), vec![aside, copy]].concat());
    files.insert(
        LOG.into(),
        "2026-01-02T07:00:00.1Z serving\n2026-01-02T07:00:01Z token=abc\n".into(),
    );
    files.insert("catalogs/olm/partners/queue/index.json".into(), CATALOG.into());
    files
}

fn of_documents(documents: impl IntoIterator<Item = Value>) -> Snapshot {
    read(dump::from_documents(documents).unwrap(), [])
}

fn complete(snapshot: &Snapshot, kind: Kind, place: &str) -> bool {
    snapshot.objects.coverage(kind).is_complete(place)
}

#[test]
fn an_inspect_folder_gives_objects_time_logs_and_catalogs() {
    let snapshot = read_files(&full_dump(), needs());
    assert_eq!(snapshot.now.to_string(), CAPTURED);
    assert_eq!(snapshot.objects.subscriptions.seen().count(), 2);
    assert_eq!(snapshot.objects.csvs.seen().count(), 1);
    assert_eq!(snapshot.objects.services.all_in("elsewhere").unwrap().len(), 1);
    assert_eq!(snapshot.logs[&log_key()].as_deref().unwrap(), "serving\ntoken=***");
    let catalog = snapshot.registries[&Key::new("olm", "partners")].content.clone();
    assert!(catalog.unwrap().unwrap().packages.contains_key("queue"));
    assert_eq!(snapshot.skipped, []);
}

#[test]
fn olm_s_kinds_are_complete_wherever_inspect_found_any_of_them() {
    let snapshot = read_files(&full_dump(), []);
    let groups =
        ["lab", "bystander", "elsewhere"].map(|n| complete(&snapshot, Kind::OperatorGroup, n));
    assert_eq!(groups, [true, true, false]);
    assert!(!complete(&snapshot, Kind::Pod, "lab"));

    let mut subscriptions_only = full_dump();
    subscriptions_only.retain(|path, _| path.contains("/subscriptions/"));
    assert!(!complete(&read_files(&subscriptions_only, []), Kind::OperatorGroup, "lab"));
}

#[test]
fn a_list_covers_its_kinds_where_its_items_are() {
    let one = of_documents([list(objects::operator("team", "queue"))]);
    assert!(complete(&one, Kind::Csv, "team"));
    assert!(!complete(&one, Kind::Csv, "lab") && !complete(&one, Kind::OperatorGroup, "team"));

    assert!(complete(&of_documents([list(healthy())]), Kind::Csv, Coverage::EVERYWHERE));
    let one_page = with(list(healthy()), json!({"metadata": {"continue": "next"}}));
    for proves_nothing in [healthy(), vec![one_page], vec![healthy().into()]] {
        let snapshot = of_documents(proves_nothing.into_iter().chain([list([])]));
        assert!(!snapshot.objects.csvs.coverage.is_listed_anywhere());
        assert_eq!(snapshot.objects.csvs.seen().count(), 1);
    }
}

#[test]
fn another_product_s_subscription_is_not_olm_s() {
    let foreign =
        with(new_subscription("team", "feed"), json!({"apiVersion": "messaging.knative.dev/v1"}));
    let snapshot = of_documents([list([foreign, objects::group("team")])]);
    assert!(snapshot.objects.subscriptions.get("team", "feed").is_unknown());
}

#[test]
fn the_later_of_two_versions_stays() {
    let version = |number: &str| {
        with(
            new_subscription("team", "queue"),
            json!({"metadata": {"resourceVersion": number}, "spec": {"channel": number}}),
        )
    };
    let snapshot = of_documents([version("9"), version("10"), version("8")]);
    assert_eq!(snapshot.objects.subscriptions.seen().next().unwrap().spec.channel, "10");
}

#[test]
fn the_bulk_of_a_csv_is_parsed_only_if_the_rest_needs_it() {
    let path = "namespaces/team/operators.coreos.com/clusterserviceversions/queue.yaml";
    for (bulk, version) in [("{ never closed", "1.2.3"), ("&shared 1.2.3", "*shared")] {
        let csv = format!(
            "apiVersion: operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion\n\
             metadata: {{name: queue, namespace: team}}\n\
             spec:\n  relatedImages:\n  - {bulk}\n  version: {version}\n"
        );
        let snapshot = read_files(&[(path.into(), csv.into())].into(), []);
        assert_eq!(snapshot.objects.csvs.seen().next().unwrap().spec.version, "1.2.3");
        assert_eq!(snapshot.skipped, []);
    }
}

#[test]
fn every_container_gives_the_same_snapshot() {
    let expected = content(&read_files(&full_dump(), needs()));
    let files = files::under("must-gather.local.1/quay-io-image", full_dump());
    let tar = files::tar(&files);
    let (first, second) = tar.split_at(tar.len() / 2);
    let backslashes =
        files.iter().map(|(path, one)| (path.replace('/', "\\"), one.clone())).collect();
    for (name, bytes) in [
        ("gzip", files::gzip(&tar)),
        ("gzip in two members", [files::gzip(first), files::gzip(second)].concat()),
        ("gzip with padding", [files::gzip(&tar), vec![0; 512]].concat()),
        ("xz", files::xz(&tar)),
        ("zip", files::zip(&files)),
        ("zip from Windows", files::zip(&backslashes)),
        ("tar", tar.clone()),
    ] {
        assert_eq!(content(&read(open_bytes(&bytes).unwrap(), needs())), expected, "{name}");
    }
}

type Resave = fn(&str) -> Vec<u8>;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

const WAYS_TO_SAVE: [(&str, Resave); 8] = [
    ("fenced", |text| format!("```yaml\n{text}\n```\n").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("PowerShell", |text| {
        utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)
    }),
    ("UTF-16 BE", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("warning", |text| {
        format!("Warning: v1 Endpoints is deprecated: use EndpointSlice\n{text}").into()
    }),
    ("klog", |text| {
        format!("I0102 08:00:00.1 7 request.go:697] Waited for 1s\n{text}\nError from server: no\n")
            .into()
    }),
    ("prompt", |text| {
        format!("[me@box ~]$ oc get olm -A\nUsing project \"team\".\n\n{text}").into()
    }),
];

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let all = list(broken());
    for text in [yaml(&all), serde_json::to_string_pretty(&all).unwrap()] {
        let expected = content(&of_documents([all.clone()]));
        for (name, resave) in WAYS_TO_SAVE {
            assert_eq!(content(&read(open_bytes(&resave(&text)).unwrap(), [])), expected, "{name}");
            let in_folder = [("notes/what I got.out".into(), resave(&text))].into();
            assert_eq!(content(&read_files(&in_folder, [])), expected, "{name} in a folder");
        }
    }
}

#[test]
fn a_folder_gives_the_same_report_however_its_files_were_saved_or_named() {
    let report = |files: &Files| {
        let home = tempfile::tempdir().unwrap();
        files::write(home.path(), files);
        plugin::run(home.path(), &["doctor", "--from", ".", "-o", "json"])
    };
    let clean = files::inspect(&broken());
    let expected = report(&clean);
    assert_eq!(expected.codes(), ["operatorgroup-missing"]);
    for (name, resave) in WAYS_TO_SAVE {
        let files =
            clean.iter().map(|(path, one)| (path.clone(), resave(str::from_utf8(one).unwrap())));
        assert_eq!(report(&files.collect()).report(), expected.report(), "{name}");
    }
    for ending in [".yml", ".YAML", ".txt", " (1).yaml", ".yaml.txt", ""] {
        let files = clean.iter().map(|(path, one)| (path.replace(".yaml", ending), one.clone()));
        assert_eq!(report(&files.collect()).report(), expected.report(), "{ending:?}");
    }
}

#[test]
fn outputs_that_were_appended_to_one_file_all_count() {
    let [first, second] = [healthy(), vec![new_subscription("lab", "certs")]].map(list);
    for text in [
        yaml(&first) + &yaml(&second),
        format!("{}---\n{}", yaml(&first), yaml(&second)),
        format!("{first}\n{second}"),
    ] {
        let snapshot = read(open_bytes(text.as_bytes()).unwrap(), []);
        assert_eq!((snapshot.objects.subscriptions.seen().count(), snapshot.skipped), (2, vec![]));
    }
}

#[test]
fn standard_input_and_several_inputs_make_one_dump() {
    let home = tempfile::tempdir().unwrap();
    let stuck = yaml(&list([new_subscription("lab", "certs")]));
    files::write(
        home.path(),
        &[
            ("rest.yaml".into(), yaml(&list(healthy())).into()),
            ("stuck".into(), files::gzip(stuck.as_bytes())),
        ]
        .into(),
    );
    let mut command = plugin::command(
        home.path(),
        &["doctor", "--from", "rest.yaml", "--from", "-", "-o", "json"],
    );
    let run =
        plugin::finish(command.stdin(std::fs::File::open(home.path().join("stuck")).unwrap()));
    assert_eq!(run.codes(), ["operatorgroup-missing"]);
}

#[test]
fn a_damaged_file_affects_only_its_own_list() {
    let path = "namespaces/team/operators.coreos.com/operatorgroups/group.yaml";
    for damage in [
        "kind: [",
        "",
        "{\"kind\": ",
        "apiVersion: operators.coreos.com/v1\nkind: OperatorGroup\n",
        "apiVersion: operators.coreos.com/v1\nki",
    ] {
        let mut files = full_dump();
        files.insert(path.into(), damage.into());
        let snapshot = read_files(&files, []);
        assert!(!complete(&snapshot, Kind::OperatorGroup, "team"), "{damage:?}");
        assert!(
            complete(&snapshot, Kind::OperatorGroup, "lab")
                && complete(&snapshot, Kind::Csv, "team")
        );
        assert_eq!(snapshot.skipped.len(), 1, "{damage:?}");
    }
}

#[test]
fn a_list_that_was_cut_short_proves_no_absence() {
    let text = yaml(&list(broken()));
    let cut = &text[..text.rfind("  spec:").unwrap()];
    let snapshot = read(open_bytes(cut.as_bytes()).unwrap(), []);
    assert!(snapshot.objects.subscriptions.get("team", "queue").found().is_some());
    assert!(
        snapshot.objects.subscriptions.get("lab", "certs").is_unknown(),
        "half an object is none"
    );
    assert!(snapshot.objects.groups.get("lab", "group").is_unknown());
    assert_eq!(snapshot.skipped[0].why.to_string(), "its list is cut short");
}

#[test]
fn an_archive_that_was_cut_short_proves_no_absence() {
    let tar = files::tar(&full_dump());
    let between_members = tar.windows(16).position(|name| name == b"namespaces/team/").unwrap();
    let packed = files::gzip(&tar);
    for cut in
        [&tar[..between_members], &tar[..between_members + 600], &packed[..packed.len() * 9 / 10]]
    {
        let snapshot = read(open_bytes(cut).unwrap(), []);
        assert!(!complete(&snapshot, Kind::OperatorGroup, "lab"));
        assert!(
            snapshot.skipped.iter().any(|gap| gap.why.to_string().contains("cut short")),
            "{:?}",
            snapshot.skipped
        );
    }
}

#[test]
fn a_thin_dump_names_the_command_that_collects_what_it_lacks() {
    let snapshot = read_files(&full_dump(), [Need::List(Kind::Job, "team".into())]);
    assert_eq!(
        snapshot.objects.jobs.coverage.failure("team").unwrap().to_string(),
        "not in the dump; `kubectl get jobs.batch -n team -o yaml` collects it"
    );
}

#[test]
fn input_that_is_no_dump_gets_one_clear_message() {
    let home = tempfile::tempdir().unwrap();
    let cluster = |uid: &str| {
        let marked = with(objects::namespace("olm"), json!({"metadata": {"uid": uid}}));
        yaml(&list([marked, objects::catalog()])).into_bytes()
    };
    let files: [(&str, Vec<u8>); 8] = [
        ("empty", vec![]),
        ("no-olm.yaml", yaml(&objects::catalog_pod("01")).into()),
        ("table.txt", "NAME   PACKAGE\nqueue  queue\n".into()),
        ("bad.yaml", "apiVersion: v1\nkind: List\nitems: [\n".into()),
        ("case/dump.tar.gz", files::gzip(&files::tar(&full_dump()))),
        ("dump.zst", vec![0x28, 0xb5, 0x2f, 0xfd]),
        ("two/a.yaml", cluster("a")),
        ("two/b.yaml", cluster("b")),
    ];
    files::write(home.path(), &files.map(|(name, bytes)| (name.into(), bytes)).into());
    for (path, words) in [
        ("absent", "cannot read absent: "),
        ("empty", "file empty: it is empty"),
        ("no-olm.yaml", "no-olm.yaml holds no OLM objects"),
        ("table.txt", "file table.txt: it holds no Kubernetes object"),
        ("bad.yaml", "file bad.yaml: not valid YAML"),
        ("case", "give --from dump.tar.gz itself"),
        ("dump.zst", "compressed with zstd"),
        ("two", "dumps of different clusters"),
    ] {
        plugin::run(home.path(), &["doctor", "--from", path]).assert_refused(words);
    }
}
