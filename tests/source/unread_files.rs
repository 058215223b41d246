//! Every file of a dump is read, known to be irrelevant, or named under `skipped`.

use fastrand::Rng;
use kubectl_olm::diagnosis::{Options, Report, Verdict, diagnose};
use kubectl_olm::source::{Scope, Source, dump, study};
use serde_json::{Value, json};

use crate::open_bytes;
use crate::support::files::{self, Files, yaml};
use crate::support::objects::{self, healthy, list, plural, text, with};

const FORBIDDEN: &str = "Error from server (Forbidden): subscriptions.operators.coreos.com is \
    forbidden: User \"kim\" cannot list resource \"subscriptions\" in API group \
    \"operators.coreos.com\" in the namespace \"lab\"\n";

fn report_on(mut source: Box<dyn Source>, namespace: Option<&str>) -> Report {
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    let options = Options { namespace: namespace.map(Into::into), ..Options::default() };
    study(source.as_mut(), &mut snapshot, |reader| diagnose(reader, &options))
}

/// Of the folder, and of its archive.
fn reports(files: &Files) -> [Report; 2] {
    let folder = tempfile::tempdir().unwrap();
    files::write(folder.path(), files);
    [dump::open(&[folder.path()]), open_bytes(&files::tar(files))]
        .map(|source| report_on(source.unwrap(), None))
}

fn names(report: &Report, path: &str) -> bool {
    report.skipped.iter().any(|gap| gap.what.to_string() == format!("file {path}"))
}

/// What a script saves: a list for each kind and namespace, in files that `name` names.
fn lists(objects: &[Value], name: fn(&str, &str) -> String) -> Files {
    let path = |object: &Value| name(text(object, "/metadata/namespace"), &plural(object));
    let file = |one: &Value| {
        let items = objects.iter().filter(|other| path(other) == path(one));
        (path(one), yaml(&list(items.cloned())).into())
    };
    objects.iter().map(file).collect()
}

/// Clusters in which a single object shows the fault, with the plural of that object's kind.
fn broken_clusters() -> [(Vec<Value>, &'static str); 3] {
    let with_status = |kind: &str, status: Value| {
        let mut operator = objects::operator("lab", "certs");
        for object in operator.iter_mut().filter(|object| object["kind"] == kind) {
            *object = with(object.take(), json!({"status": status}));
        }
        [healthy(), vec![objects::group("lab")], operator].concat()
    };
    let failed = json!({"phase": "Failed", "reason": "InstallCheckFailed", "message": "it failed"});
    let conditions =
        json!([{"type": "ResolutionFailed", "status": "True", "message": "it failed"}]);
    let unresolved = with(
        objects::new_subscription("lab", "certs"),
        json!({"status": {"conditions": conditions}}),
    );
    [
        ([healthy(), vec![objects::group("lab"), unresolved]].concat(), "subscriptions"),
        (with_status("InstallPlan", failed.clone()), "installplans"),
        (with_status("ClusterServiceVersion", failed), "clusterserviceversions"),
    ]
}

/// The file's new path and content.
fn damage(rng: &mut Rng, path: &str, content: &[u8]) -> (String, Vec<u8>) {
    let (folder, name) = path.rsplit_once('/').unwrap();
    let at = rng.usize(..content.len());
    let line_start = content[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    let insert = |piece: &[u8]| [&content[..line_start], piece, &content[line_start..]].concat();
    let damaged = match rng.u8(..15) {
        0 => return (format!("{folder}/.{name}"), content.into()),
        1 => {
            let ending = rng.choice(["bak", "orig", "out", "txt", "md", "log"]).unwrap();
            return (format!("{path}.{ending}"), content.into());
        }
        2 => return (format!("{path}.gz"), files::gzip(content)),
        3 => return (format!("{path}.gz"), files::gzip(content)[..at / 20].into()),
        4 => return (format!("{path}.xz"), files::xz(content)),
        5 => return (format!("{path}.zip"), files::zip(&[(name.into(), content.into())].into())),
        6 => Vec::new(),
        7 => FORBIDDEN.into(),
        8 => "error: You must be logged in to the server (Unauthorized)\n".into(),
        9 => content[..at].into(),
        10 => content[at / 2..].into(),
        11 => insert(b"Connection reset by peer\n"),
        12 => content.iter().flat_map(|byte| [*byte, 0]).collect(),
        13 => vec![0; content.len()],
        _ => content.iter().map(|_| rng.u8(..)).collect(),
    };
    (path.into(), damaged)
}

#[test]
fn a_broken_dump_is_never_healthy_unless_its_damaged_file_is_named() {
    let layouts: [fn(&[Value]) -> Files; 3] = [
        |objects| files::under("dump", files::inspect(objects)),
        |objects| lists(objects, |namespace, plural| format!("dump/{namespace}-{plural}.yaml")),
        |objects| lists(objects, |namespace, plural| format!("dump/{namespace}{plural}x.yaml")),
    ];
    let mut named = 0;
    for (objects, decisive) in broken_clusters() {
        for (layout, files) in layouts.map(|layout| layout(&objects)).into_iter().enumerate() {
            let verdicts = reports(&files).map(|report| report.verdict);
            assert_eq!(verdicts, [Verdict::Broken; 2], "{decisive}, layout {layout}");
            let is_decisive = |path: &&String| path.contains("lab") && path.contains(decisive);
            for mut rng in crate::fuzz::rounds(60) {
                let candidates = files.keys().filter(|path| path.ends_with(".yaml"));
                let aims = rng.u8(..4) > 0;
                let candidates =
                    Vec::from_iter(candidates.filter(|path| !aims || is_decisive(path)));
                let original = rng.choice(candidates).unwrap();
                let mut damaged = files.clone();
                let (path, content) =
                    damage(&mut rng, original, &damaged.remove(original).unwrap());
                let shown = String::from_utf8_lossy(&content).into_owned();
                damaged.insert(path.clone(), content);
                for report in reports(&damaged) {
                    let is_named = names(&report, &path);
                    let may_be_healthy = is_named && !is_decisive(&original);
                    assert!(
                        report.verdict != Verdict::Healthy || may_be_healthy,
                        "{decisive}, layout {layout}, {path}:\n{shown}"
                    );
                    named += usize::from(is_named);
                }
            }
        }
    }
    assert!(named > 300, "{named}");
}

fn healthy_with(path: &str, content: &[u8]) -> [Report; 2] {
    let mut files = files::inspect(&healthy());
    files.insert(path.into(), content.into());
    reports(&files)
}

#[test]
fn a_file_that_cannot_hold_objects_changes_nothing() {
    let archive = files::gzip(&files::tar(&[("journal".into(), "text".into())].into()));
    let harmless: [(&str, &[u8]); 9] = [
        ("namespaces/team/operators.coreos.com/subscriptions/.DS_Store", b"\0\0\0\x01Bud1"),
        ("README.md", b"The subscription is stuck: see\n  the case.\n"),
        ("subscriptions.txt", b"NAME   PACKAGE\nqueue  queue\n"),
        ("lab-subscriptions.yaml", b"No resources found in lab namespace.\n"),
        ("settings.json", b"{\"since\": \"1h\"}"),
        ("gather.log", b""),
        ("monitoring/prometheus/rules.json", b""),
        ("nodes/worker-1/journal.tar.gz", &archive),
        ("secrets.yaml", &FORBIDDEN.replace("subscriptions", "secrets").into_bytes()),
    ];
    let expected = healthy_with("timestamp.bak", b"");
    for (path, content) in harmless {
        for (report, expected) in healthy_with(path, content).iter().zip(&expected) {
            let got = (report.verdict, &report.skipped);
            assert_eq!(got, (Verdict::Healthy, &expected.skipped), "{path}");
        }
    }
}

#[test]
fn an_unread_file_decides_the_verdict_only_if_it_may_hold_operators() {
    let status =
        json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "no"});
    let bundle_errors = json!({"installplans.operators.coreos.com": "forbidden"});
    for (path, content, verdict) in [
        ("lab.out", FORBIDDEN.into(), Verdict::Unknown),
        ("lab.json", status.to_string(), Verdict::Unknown),
        ("lab.yaml", String::new(), Verdict::Unknown),
        ("subs.txt", String::new(), Verdict::Unknown),
        (
            "cluster-resources/custom-resources/custom-resources-errors.json",
            bundle_errors.to_string(),
            Verdict::Unknown,
        ),
        ("pods.yaml", String::new(), Verdict::Healthy),
        ("namespaces/olm/core/events.yaml", "items: [".into(), Verdict::Healthy),
    ] {
        for report in healthy_with(path, content.as_bytes()) {
            assert_eq!((report.verdict, names(&report, path)), (verdict, true), "{path}");
        }
    }
}

#[test]
fn a_refusal_in_one_namespace_leaves_the_verdict_on_another() {
    let text = yaml(&list(healthy())) + FORBIDDEN;
    let verdict = |namespace| report_on(open_bytes(text.as_bytes()).unwrap(), namespace).verdict;
    let verdicts = [None, Some("lab"), Some("team")].map(verdict);
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Unknown, Verdict::Healthy]);
}

/// A link that leads nowhere fails for root too, which a folder without permissions does not.
#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_opened_is_named() {
    for (path, verdict) in [
        ("namespaces/lab", Verdict::Unknown),
        ("namespaces/lab/operators.coreos.com", Verdict::Unknown),
        ("namespaces/lab/operators.coreos.com/installplans", Verdict::Unknown),
        ("namespaces/lab/core", Verdict::Healthy),
    ] {
        let folder = tempfile::tempdir().unwrap();
        files::write(folder.path(), &files::inspect(&healthy()));
        let link = folder.path().join(path);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("unmounted", link).unwrap();
        let report = report_on(dump::open(&[folder.path()]).unwrap(), None);
        assert_eq!((report.verdict, names(&report, path)), (verdict, true), "{path}");
    }
}
