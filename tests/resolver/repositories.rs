//! `validate --no-cluster -f` on what GitOps repositories hold.

use std::process::Command;

use serde_json::Value;

use crate::previews::{group, namespace, releases, subscription};
use crate::world::{blobs, release};

const REDHAT: &str = "openshift-marketplace/redhat-operators";
const HUB: &str = "olm/operatorhubio-catalog";
const GIVEN: &str = "--catalog openshift-marketplace/redhat-operators=content";

fn from(catalog: &str, namespace: &str, package: &str) -> String {
    let (home, name) = catalog.split_once('/').unwrap();
    let source = format!("source: {name}\n  sourceNamespace: {home}");
    subscription(namespace, package).replace("source: main\n  sourceNamespace: olm", &source)
}

fn install(catalog: &str, package: &str) -> String {
    namespace("team") + &group("team", "g", "{}") + &from(catalog, "team", package)
}

fn run(files: &[(&str, &str)], arguments: &str) -> (String, i32) {
    let folder = tempfile::tempdir().unwrap();
    let needy = release("needy.v1.0.0").needs("absent", ">=1.0.0");
    let wide = release("wide.v1.0.0").modes(&["AllNamespaces"]);
    let content = blobs(&[releases(), vec![needy, wide]].concat());
    for (path, text) in files.iter().chain([&("content/catalog.json", &*content)]) {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_kubectl-olm"))
        .args(["validate", "--no-cluster"])
        .args(arguments.split_whitespace())
        .current_dir(&folder)
        .env_clear()
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (text, output.status.code().unwrap())
}

/// The exit code, each finding's code, and what was not checked. No finding may have a command.
fn outcome(files: &[(&str, &str)], arguments: &str) -> String {
    let (text, exit) = run(files, &format!("{arguments} -o json"));
    let report: Value = serde_json::from_str(&text).expect(&text);
    let each = |value: &Value| value.as_array().unwrap().clone();
    let findings = each(&report["findings"]);
    let fixes = findings.iter().flat_map(|finding| each(&finding["fixes"]));
    assert!(fixes.chain(each(&report["repair"])).all(|fix| each(&fix["commands"]).is_empty()));
    let codes = findings.iter().map(|finding| finding["code"].as_str().unwrap().to_owned());
    let gaps = each(&report["skipped"])
        .into_iter()
        .map(|gap| format!("?{}", gap["what"].as_str().unwrap()));
    [exit.to_string()].into_iter().chain(codes).chain(gaps).collect::<Vec<_>>().join(", ")
}

fn of_file(text: &str, flags: &str) -> String {
    outcome(&[("a.yaml", text)], &format!("-f a.yaml {flags}"))
}

#[test]
fn what_the_files_lack_is_unknown() {
    let unread = |catalog: &str| format!("0, ?content of catalog {catalog}");
    for (manifests, catalog) in [
        (install(REDHAT, "app"), REDHAT),
        (from(REDHAT, "openshift-operators", "app"), REDHAT),
        (from(HUB, "operators", "app"), HUB),
        (install("openshift-marketplace/ours", "app"), "openshift-marketplace/ours"),
        (install("olm/redhat-operators2", "app"), "olm/redhat-operators2"),
        (install("team/ours", "app"), "team/ours"),
    ] {
        assert_eq!(of_file(&manifests, ""), unread(catalog), "{manifests}");
        assert_eq!(of_file(&manifests, "--strict"), unread(catalog).replacen('0', "2", 1));
    }
    assert_eq!(of_file(&install(REDHAT, "app"), &format!("--strict {GIVEN}")), "0");
    for package in ["local", "wide"] {
        let alone = from(REDHAT, "team", package);
        assert_eq!(of_file(&alone, GIVEN), "0, ?the OperatorGroup of namespace team");
        assert_eq!(of_file(&(namespace("team") + &alone), GIVEN), "1, operatorgroup-missing");
    }
    let homeless = install(REDHAT, "app").replacen("  namespace: team\n", "", 1);
    assert!(of_file(&homeless, GIVEN).starts_with("0, ?the OperatorGroup of namespace team"));
    insta::assert_snapshot!(run(&[("a.yaml", &from(REDHAT, "team", "app"))], "-f a.yaml").0);
}

#[test]
fn a_dependency_may_be_in_another_stock_catalog() {
    assert!(of_file(&install(REDHAT, "needy"), GIVEN).starts_with("0, ?content of catalog"));
    let mirror = "--catalog olm/mirror=content";
    assert_eq!(of_file(&install("olm/mirror", "needy"), mirror), "1, dependency-missing");
}

#[test]
fn the_platforms_are_not_mixed_up() {
    let second =
        group("openshift-operators", "g", "{}") + &from(REDHAT, "openshift-operators", "app");
    let cases = [
        (install("olm/redhat-operators", "app"), "subscription-catalog-missing"),
        (install("openshift-marketplace/redhat-operator", "app"), "subscription-catalog-missing"),
        (from(HUB, "openshift-operators", "app"), "subscription-catalog-missing"),
        (from(REDHAT, "operators", "app"), "operatorgroup-missing"),
        (install("elsewhere/ours", "app"), "subscription-catalog-not-visible"),
        (second, "operatorgroup-multiple"),
    ];
    let mut transcripts = String::new();
    for (manifests, code) in cases {
        let found = of_file(&manifests, "");
        assert_eq!(found.split(", ?").next(), Some(&*format!("1, {code}")), "{manifests}");
        transcripts += &run(&[("a.yaml", &manifests)], "-f a.yaml").0;
    }
    insta::assert_snapshot!(transcripts);
    let added = install("openshift-marketplace/operatorhubio-catalog", "app");
    assert!(of_file(&added, "").starts_with("0, subscription-catalog-missing, ?"));
    let copied = install("olm/redhat-operators", "app");
    assert_eq!(of_file(&copied, "--catalog olm/redhat-operators=content"), "0");
}

#[test]
fn a_kustomization_is_never_judged_raw() {
    let placeholder = install(REDHAT, "app").replace("stable", "patch-me");
    let files = [
        ("repo/base/kustomization.yaml", "resources: [parts/a.yaml, ../shared.yaml]"),
        ("repo/base/parts/a.yaml", &*placeholder),
        ("repo/shared.yaml", &*placeholder),
        ("repo/plain.yaml", &*from(REDHAT, "openshift-operators", "lib")),
    ];
    let base = std::path::Path::new("repo").join("base");
    let expected = format!("0, ?kustomization {}", base.display());
    assert_eq!(outcome(&files, &format!("-f repo {GIVEN}")), expected);
    for path in
        ["repo/base", "repo/base/parts", "repo/base/parts/a.yaml", "repo/base/kustomization.yaml"]
    {
        let (text, exit) = run(&files, &format!("-f {path} {GIVEN}"));
        assert!(exit == 2 && text.contains("kubectl kustomize"), "{text}");
    }
}

#[test]
fn a_folder_may_hold_anything() {
    let template = subscription("team", "{{ .Values.name }}");
    let broken = install(REDHAT, "app").replace("stable", "fast");
    let files = [("r/chart.yaml", &*template), ("r/a.yaml", &*broken), ("r/ci.yaml", "a: [")];
    let found = outcome(&files, &format!("-f r {GIVEN}")).replace('\\', "/");
    assert_eq!(found, "1, subscription-channel-missing, ?file r/chart.yaml");
    for (file, says) in [("r/chart.yaml", "helm template"), ("r/ci.yaml", "not valid YAML")] {
        let (text, exit) = run(&files, &format!("-f {file}"));
        assert!(exit == 2 && text.contains(says), "{text}");
    }
    assert_eq!(run(&[("a.yaml", &namespace("team"))], "-f a.yaml").1, 2);
}

#[test]
fn alternatives_are_not_laid_over_each_other() {
    let base = namespace("team") + &from(REDHAT, "team", "app");
    let [one, two] = ["one", "two"].map(|name| group("team", name, "{}"));
    let of = |files: &[(&str, &str)]| outcome(files, &format!("-f r {GIVEN}"));
    let split = |a, b| of(&[("r/base/a.yaml", &base), (a, &one), (b, &two)]);
    assert_eq!(split("r/overlays/dev/g.yaml", "r/overlays/prod/g.yaml"), "0");
    assert_eq!(split("r/apps/a/g.yaml", "r/apps/b/g.yaml"), "1, operatorgroup-multiple");

    let (dev, prod) = (base.clone() + &one, base.clone() + &two);
    assert_eq!(of(&[("r/dev.yaml", &dev), ("r/prod.yaml", &prod)]), "0");
    let wrong = dev.replace("stable", "fast");
    let files = [("r/dev/a.yaml", &*wrong), ("r/prod/a.yaml", &*prod)];
    assert_eq!(of(&files), "1, subscription-channel-missing");
    let together = outcome(&files, &format!("-f r/dev r/prod {GIVEN}"));
    assert_eq!(together, "1, operatorgroup-multiple");

    let files = [
        ("r/base/a.yaml", &*base),
        ("r/envs/a/g.yaml", &*one),
        ("r/envs/b/n.yaml", &*namespace("team")),
    ];
    assert_eq!(of(&files), "1, operatorgroup-missing");
}

#[test]
fn wrappers_may_go_to_different_clusters() {
    let set = |name: &str, groups: &[&str]| {
        let objects = groups.iter().map(|name| group("team", name, "{}"));
        let objects = objects.chain([from(REDHAT, "team", name)]);
        let items = objects.map(|text| text.replace('\n', "\n    ").replace("---\n    ", "\n  - "));
        format!(
            "\n---\napiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {{name: {name}}}\n\
             spec:\n  resources:{}",
            items.collect::<String>()
        )
    };
    assert_eq!(of_file(&(set("lib", &["a"]) + &set("fork", &["b"])), GIVEN), "0");
    assert_eq!(of_file(&set("lib", &["a", "b"]), GIVEN), "1, operatorgroup-multiple");
    assert_eq!(of_file(&(set("lib", &["a"]) + &set("fork", &["a"])), GIVEN), "1, api-conflict");
}

#[test]
fn an_operator_policy_adds_a_group_only_where_there_is_none() {
    for home in ["team", "openshift-operators"] {
        let policy = format!(
            "apiVersion: policy.open-cluster-management.io/v1beta1\nkind: OperatorPolicy\n\
             metadata: {{name: p}}\nspec:\n  upgradeApproval: None\n  subscription: {{name: lib, \
             namespace: {home}, source: redhat-operators, sourceNamespace: openshift-marketplace}}\n"
        );
        let (text, exit) = run(&[("a.yaml", &policy)], &format!("-f a.yaml --strict {GIVEN}"));
        assert!(exit == 0 && text.contains("Would work: 1 CSV"), "{text}");
    }
}

#[test]
fn an_extension_needs_its_installer() {
    let extension = "---\napiVersion: olm.operatorframework.io/v1\nkind: ClusterExtension\n\
        metadata: {name: e}\nspec:\n  namespace: team\n  serviceAccount: {name: installer}\n  \
        source: {sourceType: Catalog, catalog: {packageName: wide}}\n";
    let account = "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: installer, namespace: team}}\n";
    let binding = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, \
        metadata: {name: b}, subjects: [{kind: ServiceAccount, name: installer, namespace: team}]}\n";
    let of = |parts: &[&str]| of_file(&parts.concat(), "--catalog main=content");
    let home = &namespace("team");
    assert_eq!(of(&[home, account, binding, extension]), "0");
    assert_eq!(of(&[home, account, extension]), "0, ?ServiceAccount team/installer");
    assert_eq!(of(&[extension]), "0, ?ServiceAccount team/installer");
    assert_eq!(of(&[home, extension]), "1, extension-install-failed");
    let unknown = of_file(&[home, account, binding, extension].concat(), "");
    assert_eq!(unknown, "0, ?clustercatalogs.olm.operatorframework.io");
}

#[test]
fn findings_land_on_their_line() {
    let manifests = install(REDHAT, "app").replace("stable", "stabel") + "---\nApply it\n";
    let files = [("apps/a b.yaml", &*manifests)];
    insta::assert_snapshot!(
        run(&files, &format!("-f ./apps -o github {GIVEN}")).0.replace('\\', "/")
    );
    let sarif = run(&files, &format!("-f ./apps -o sarif {GIVEN}")).0;
    let sarif: Value = serde_json::from_str(&sarif).unwrap();
    let place = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        format!(
            "{} {}:{}",
            result["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"]
        )
    };
    let places: Vec<String> =
        sarif["runs"][0]["results"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(
        places,
        [
            r#""manifest-invalid" "apps/a%20b.yaml":25"#,
            r#""subscription-channel-missing" "apps/a%20b.yaml":21"#
        ]
    );
}
