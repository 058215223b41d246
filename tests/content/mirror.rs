//! `mirror check` and `mirror plan`.

use serde_json::{Value, json};

use crate::oci::{Home, Images, Mock, tar};
use crate::support::{Ran, add_property, bundle, channel, installed, lines, object, package};

const INDEX: &str = "registry.example.com/catalogs/index:v4.18";

/// `app` needs `db` from 3.0.0 on, and `db` needs `certs` from 2.0.0 on.
fn source() -> Vec<Value> {
    let requires = |blob: &mut Value, name: &str, range: &str| {
        add_property(
            blob,
            "olm.package.required",
            json!({"packageName": name, "versionRange": range}),
        );
    };
    let mut app = package("app", &["1.0.0", "2.0.0; replaces 1.0.0", "3.0.0; replaces 2.0.0"]);
    requires(&mut app[4], "db", ">=2.0.0");
    app[4]["relatedImages"] =
        json!([{"image": format!("registry.example.com/app@sha256:{}", "a".repeat(64))}]);
    app.extend([
        channel("app", "4.1", &["3.0.0", "4.1.0; replaces 3.0.0"]),
        bundle("app", "4.1.0"),
    ]);
    let mut db = package("db", &["1.0.0", "2.0.0; replaces 1.0.0"]);
    requires(&mut db[3], "certs", ">=1.0.0");
    let mut lonely = package("lonely", &["1.0.0"]);
    requires(&mut lonely[2], "absent", ">=1.0.0");
    let mut partly = package("partly", &["1.0.0"]);
    requires(&mut partly[2], "absent", ">1.0.0 <2.0.0");
    add_property(
        &mut partly[2],
        "olm.gvk.required",
        json!({"group": "example.com", "version": "v1", "kind": "Absent"}),
    );
    requires(&mut partly[2], "certs", ">=1.0.0");
    [app, db, package("certs", &["1.0.0"]), lonely, partly].concat()
}

/// A dump in which each of `operators` runs from the catalog `olm/index`.
pub fn dump(
    home: &Home,
    name: &str,
    image: &str,
    operators: &[(&str, &str, &str)],
    mut objects: Vec<Value>,
) {
    objects.push(object(
        "CatalogSource",
        "olm/index",
        json!({"sourceType": "grpc", "image": image}),
    ));
    objects.extend(
        operators
            .iter()
            .flat_map(|(key, channel, version)| installed(key, "olm/index", channel, version)),
    );
    home.write(
        &format!("{name}/objects.json"),
        json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(),
    );
}

fn home() -> Home {
    let home = Home::new();
    home.write("source.json", lines(&source()));
    let mirrored = "mirror.example.com:8443/ocp/catalogs/index:v4.18";
    dump(&home, "east", mirrored, &[("team/app", "stable", "1.0.0")], vec![]);
    dump(
        &home,
        "west",
        mirrored,
        &[
            ("team/app", "4.1", "3.0.0"),
            ("team/db", "stable", "2.0.0"),
            ("team/certs", "stable", "1.0.0"),
        ],
        vec![],
    );
    home
}

/// Its packages begin on line 7.
fn imageset(packages: &str) -> String {
    let head = "apiVersion: mirror.openshift.io/v2alpha1\nkind: ImageSetConfiguration\nmirror:\n  operators:";
    let packages = packages.lines().fold(String::new(), |text, line| text + "    " + line + "\n");
    format!("{head}\n  - catalog: {INDEX}\n    packages:\n{packages}")
}

fn check(home: &Home, text: &str, flags: &str) -> Ran {
    home.write("imageset.yaml", text);
    home.run(&format!("mirror check imageset.yaml --content {INDEX}=source.json {flags}"))
}

fn findings(report: &Value) -> Vec<String> {
    let line = |one: &Value| {
        format!("{} {} {}", one["severity"], one["code"], one["line"]).replace('"', "")
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

/// The file with the changes that the findings show.
fn changed(text: &str, report: &Value) -> String {
    let all = report["findings"].as_array().unwrap().iter();
    let mut changes =
        Vec::from_iter(all.flat_map(|finding| finding["changes"].as_array().unwrap()));
    let number = |change: &Value, key: &str| change[key].as_u64().unwrap() as usize;
    changes.sort_by_key(|one| {
        (number(one, "line"), number(one, "replaces"), one["package"].to_string())
    });
    changes.dedup();
    let mut lines = Vec::from_iter(text.lines());
    for change in changes.into_iter().rev() {
        let start = number(change, "line") - 1;
        let new = change["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        lines.splice(start..start + number(change, "replaces"), new);
    }
    lines.join("\n")
}

#[test]
fn each_fault_is_found_on_its_line_and_the_changes_end_it() {
    const DEPENDENCIES: &str = "\n- name: db\n- name: certs";
    let home = home();
    let with = |entry: &str| format!("{entry}{DEPENDENCIES}");
    let (alone, east) = ("--no-cluster", "--from east");
    let cases: [(String, &str, &[&str]); 11] = [
        (with("- name: app"), alone, &[]),
        (with("- name: app\n  minVersion: 1.0.0"), east, &[]),
        ("- name: app".into(), alone, &["error dependency-missing 7"]),
        ("- name: app\n- name: db\n  maxVersion: 1.0.0".into(), alone, &["error dependency-missing 7"]),
        ("- name: app\n  defaultChannel: '4.1'\n  channels:\n  - name: '4.1'\n    minVersion: 3.0.0".into(), alone, &["warning dependency-missing 7"]),
        (with("- name: app\n  channels:\n  - name: '4.1'"), alone, &["error mirror-config-invalid 7"]),
        (with("- name: app"), east, &["error upgrade-no-path 7"]),
        ("- name: certs".into(), east, &["error subscription-package-missing 5"]),
        ("- name: app\n  minVersion: 1.0.0".into(), east, &["error dependency-missing 7"]),
        (with("- name: app\n  channels:\n  - name: stable"), "--from west", &["error subscription-channel-missing 7"]),
        ("- name: app\n  channels:\n  - name: stable\n- name: certs\n- name: db\n  maxVersion: 1.0.0".into(), "--from east --from west", &[
            "error upgrade-no-path 7",
            "error subscription-channel-missing 7",
            "error dependency-missing 7",
            "error upgrade-no-path 11",
        ]),
    ];
    for (packages, flags, expected) in cases {
        let (mut text, flags) = (imageset(&packages), format!("{flags} -o json"));
        let ran = check(&home, &text, &flags);
        assert_eq!(findings(&ran.json()), expected, "{packages}");
        assert_eq!(ran.code, i32::from(expected.iter().any(|one| one.starts_with("error"))));
        // An added package may bring dependencies of its own.
        text = changed(&text, &ran.json());
        text = changed(&text, &check(&home, &text, &flags).json());
        assert_eq!(findings(&check(&home, &text, &flags).json()), [""; 0], "{text}");
    }
}

#[test]
fn names_that_match_nothing_and_what_no_filter_can_mend_have_no_changes() {
    let home = home();
    dump(
        &home,
        "lost",
        INDEX,
        &[("team/certs", "stable", "0.1.0"), ("team/gone", "stable", "1.0.0")],
        vec![],
    );
    let text = imageset(
        "- name: crets\n- name: lonely\n- name: certs\n  channels:\n  - name: stable\n  - name: beta",
    );
    let report = check(&home, &text, "--from lost -o json").json();
    let expected = [
        "error subscription-package-missing 5",
        "error subscription-package-missing 7",
        "error subscription-channel-missing 12",
        "warning dependency-missing 8",
        "warning upgrade-no-path 9",
    ];
    assert_eq!(findings(&report), expected);
    assert_eq!(changed(&text, &report), text.trim_end());

    // A first entry would drop every other package.
    let everything = check(&home, &imageset(""), "--from east -o json").json();
    assert_eq!(
        (&everything["findings"][0]["code"], &everything["findings"][0]["changes"]),
        (&json!("upgrade-no-path"), &json!([]))
    );
}

#[test]
fn what_oc_mirror_refuses_in_the_file_is_reported_without_a_pull() {
    let home = home();
    for (text, line) in [
        (imageset("- name: app\n  channels:\n  - name: 4.1"), 9),
        (imageset("- name: app\n  minversion: 1.0.0\n  maxVerison: 2.0.0"), 9),
        (imageset("- name: app\n  minVersion: '>=1.0.0'"), 7),
        (imageset("- name: app\n- name: app"), 8),
        (
            imageset(
                "- name: app\n  minVersion: 1.0.0\n  channels:\n  - name: stable\n    maxVersion: 2.0.0",
            ),
            10,
        ),
        (imageset("- name: app") + "storageConfig: {}\n", 8),
        (imageset("- name: app").replace(":v4.18", ""), 5),
        (imageset("- name: app\n  name: db"), 8),
        ("kind: Subscription".into(), 1),
        (String::new(), 1),
    ] {
        let ran = check(&home, &text, "--no-cluster -o json");
        assert_eq!(
            (ran.code, findings(&ran.json())),
            (1, vec![format!("error mirror-config-invalid {line}")]),
            "{text}"
        );
    }
    let windows = format!("\u{feff}{}", imageset("- name: certs").replace('\n', "\r\n"));
    assert_eq!(check(&home, &windows, "--no-cluster").code, 0);
}

#[test]
fn what_was_not_read_is_no_success() {
    let home = home();
    home.write("imageset.yaml", imageset("- name: certs"));
    let unread = home
        .run(&format!("mirror check imageset.yaml --no-cluster --content {INDEX}=absent -o json"));
    assert_eq!((unread.code, &unread.json()["verdict"]), (2, &json!("unknown")));
    assert!(
        home.run("mirror check imageset.yaml --content other:v1=source.json")
            .stderr
            .contains("--content names other:v1")
    );

    assert_eq!(check(&home, &imageset("- name: certs"), "--context absent").code, 2);

    dump(
        &home,
        "other",
        "registry.example.com/my-catalogs/index:v4.18",
        &[("team/app", "stable", "1.0.0")],
        vec![],
    );
    let report = check(&home, &imageset("- name: certs"), "--from other -o json").json();
    assert_eq!((&report["operatorsChecked"], findings(&report).len()), (&json!(0), 0));
    assert!(
        report["skipped"]
            .to_string()
            .contains("it comes from olm/index, which is not mirrored here")
    );
    // The cluster's own image is pulled only on request.
    let images = Images::of_layers(&[tar(&[("configs/all.json", &lines(&source()))])]);
    let registry = Mock::start(move |request| images.answer(request));
    let image = format!("{}/index:v1", registry.host);
    dump(&home, "bare", &image, &[("team/certs", "stable", "1.0.0")], vec![]);
    let run = |words: &str| {
        home.run(&format!("mirror {words} --from bare --plain-http {}", registry.host))
    };
    let unasked = run("plan");
    assert!(unasked.code == 2 && unasked.stdout.is_empty() && registry.requests().is_empty());
    for flag in ["--pull", &format!("--index {image}")] {
        home.write("planned.yaml", run(&format!("plan {flag}")).stdout);
        assert_eq!(run("check planned.yaml -o json").json()["verdict"], "healthy");
    }
}

#[test]
fn a_report_shows_the_lines_to_paste() {
    let ran = check(&home(), &imageset("- name: app"), "--from east --from west -o wide");
    let undated = ran.stdout.lines().filter(|line| !line.starts_with("Dump "));
    insta::assert_snapshot!(Vec::from_iter(undated).join("\n"));
}

fn plan(home: &Home, words: &str) -> Ran {
    home.run(&format!("mirror plan --content {INDEX}=source.json {words}"))
}

/// Each package with the versions that are kept.
fn kept(ran: &Ran) -> String {
    let plan = ran.json();
    let packages = plan["catalogs"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|one| one["packages"].as_array().unwrap());
    let bundles = packages.flat_map(|package| package["bundles"].as_array().unwrap());
    Vec::from_iter(bundles.map(|name| name.as_str().unwrap())).join(" ").replace(".0.0", "")
}

#[test]
fn a_plan_keeps_installed_versions_hops_and_dependencies_and_says_why() {
    let home = home();
    let ran = plan(&home, "--from east --from west");
    assert_eq!(
        (ran.code, check(&home, &ran.stdout, "--from east --from west --fail-on warning").code),
        (0, 0)
    );
    insta::assert_snapshot!(ran.stdout);
    for (words, expected) in [
        ("--from east", "app.v1 app.v2 app.v3 certs.v1 db.v2"),
        ("--from east app@2.0.0", "app.v1 app.v2"),
        ("--from east app:4.1", "app.v1 app.v2 app.v3 app.v4.1.0 certs.v1 db.v2"),
        ("--no-cluster db", "certs.v1 db.v2"),
        ("--no-cluster db@1.0.0 app@4.1.0", "app.v4.1.0 db.v1"),
    ] {
        let ran = plan(&home, &format!("{words} -o json"));
        assert_eq!((ran.code, &*kept(&ran)), (0, expected), "{words}");
    }
    assert!(plan(&home, "--no-cluster certs@1.0.0").stdout.contains("maxVersion: \"1.0.0\""));
    // A dump's own content serves too.
    home.write("east/catalogs/olm/index/catalog.json", lines(&source()));
    assert_eq!(kept(&home.run("mirror plan --from east app@2.0.0 -o json")), "app.v1 app.v2");
    assert!(home.run("mirror plan --from east --images").stderr.contains("add --pull"));
    insta::assert_snapshot!(plan(&home, "--no-cluster app --images").stdout);
}

#[test]
fn a_plan_that_cannot_serve_says_so() {
    let home = home();
    for (words, code, cause) in [
        ("--no-cluster lonely", 1, "lonely.v1.0.0 requires package absent"),
        ("--no-cluster crets", 2, "did you mean certs?"),
        ("--no-cluster app:beta", 2, "no channel beta (it has: 4.1 and stable)"),
        ("--no-cluster app:stable@4.1.0", 2, "no version 4.1.0 in channel stable"),
        ("--from west db@1.0.0", 2, "has db.v2.0.0, and no upgrade leads from there"),
        ("--from east app@4.1.0", 2, "has app.v1.0.0, and no upgrade leads from there"),
        ("--no-cluster", 2, "name a package"),
    ] {
        let ran = plan(&home, words);
        assert!(
            ran.code == code && ran.stderr.contains(cause),
            "{words}: {} {}",
            ran.code,
            ran.stderr
        );
    }
}

#[test]
fn an_extension_keeps_its_path_and_needs_no_dependency() {
    let home = home();
    let v1 = |kind: &str, spec: Value, status: Value| json!({"apiVersion": "olm.operatorframework.io/v1", "kind": kind, "metadata": {"name": "app"}, "spec": spec, "status": status});
    let filter = json!({"packageName": "app", "version": "<3.0.0"});
    let objects = [
        v1("ClusterCatalog", json!({"source": {"image": {"ref": INDEX}}}), json!({})),
        v1(
            "ClusterExtension",
            json!({"namespace": "team", "source": {"catalog": filter}}),
            json!({"install": {"bundle": {"name": "app.v1.0.0", "version": "1.0.0"}}}),
        ),
    ];
    home.write(
        "v1.json",
        json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string(),
    );
    assert_eq!(kept(&plan(&home, "--from v1.json -o json")), "app.v1 app.v2");
    let report =
        check(&home, &imageset("- name: app\n- name: db\n- name: certs"), "--from v1.json -o json")
            .json();
    assert_eq!(findings(&report), ["error extension-no-bundle 7"]);
}

/// oc-mirror's filter leaves the notice in, and opm then stops with "cannot deprecate channel".
#[test]
fn a_range_that_empties_a_deprecated_channel_leaves_an_invalid_catalog() {
    let home = home();
    let text = imageset("- name: app\n  maxVersion: 2.0.0");
    assert_eq!(check(&home, &text, "--no-cluster").code, 0);

    let notice = json!({"reference": {"schema": "olm.channel", "name": "4.1"}, "message": "Old."});
    let notices = json!({"schema": "olm.deprecations", "package": "app", "entries": [notice]});
    home.write("source.json", lines(&[source(), vec![notices]].concat()));
    let report = check(&home, &text, "--no-cluster -o json").json();
    assert_eq!(findings(&report), ["error mirror-catalog-invalid 7"]);
    assert_eq!(check(&home, &changed(&text, &report), "--no-cluster").code, 0);
}

#[test]
fn a_dependency_that_no_catalog_has_does_not_hide_one_that_is_left_out() {
    let (home, text) = (home(), imageset("- name: partly"));
    let report = check(&home, &text, "--no-cluster -o json").json();
    assert_eq!(findings(&report), ["error dependency-missing 7", "warning dependency-missing 7"]);
    assert_eq!(check(&home, &changed(&text, &report), "--no-cluster").code, 0);
    let ran = plan(&home, "--no-cluster partly -o json");
    assert_eq!((ran.code, &*kept(&ran)), (1, "certs.v1 partly.v1"));
}
