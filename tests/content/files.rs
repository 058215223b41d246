//! Files as people save them, damaged ones, and ones past the limits.

use kubectl_olm::catalog::rules::LintVerdict;
use kubectl_olm::source::fbc;
use serde_json::json;

use crate::support::*;

const QUEUE: &str = include_str!("../../examples/catalog/queue-operator/catalog.yaml");
const CERTS: &str = include_str!("../../examples/catalog/certs-operator/catalog.json");

/// Texts of one file beside a healthy catalog, and the problems in each as `code:line`.
pub const TEXTS: &[(&str, &[&str])] = &[
    ("", &[]),
    ("\n", &["document-empty:1"]),
    ("# a\nschema: note\n---\n", &[]),
    ("# a\n---\nschema: note\n", &["document-empty:1"]),
    ("--- {schema: note}\n", &["syntax:1"]),
    ("schema: note\nname: 4.10\n", &["field-invalid:2"]),
    ("schema: note\nname: 4.10.1\n", &[]),
    ("schema: note\nname: on\n", &["field-invalid:2"]),
    ("schema: note\nname: !!str on\n", &[]),
    ("schema: note\nname: 2026-01-05\n", &[]),
    ("schema: note\nname: 1\nname: a\n", &[]),
    ("a: &a {schema: note}\n<<: *a\n", &[]),
    ("a: &a {name: 1}\nschema: note\nname: a\n<<: *a\n", &["field-invalid:1"]),
    ("schema: note\na: &a [*a]\n", &["syntax:2"]),
    ("schema: note\na: .inf\n", &["syntax:2"]),
    ("a: b: c\n---\nschema: note\nname: []\n", &["syntax:1", "field-invalid:4"]),
    ("schema: note\n\t\n", &["syntax:2"]),
    ("schema: note\t\n \t\na: \"b\"\t# c\n", &[]),
    ("schema: note\na:\n-\tb\n", &["syntax:3"]),
    ("schema: note\na: [\n\tb]\n", &[]),
    ("schema: note\na: |\n  \tb\n", &["syntax:3"]),
    ("schema: note\na: |2\n  \tb\nc: |\n  d\n  \te\n", &[]),
    ("schema: note\na: \"\\/\"\n", &["syntax:2"]),
    ("schema: note\na: \"\\\\/ \\'\"#b\n", &[]),
    ("schema: note\na: [b?c]\n", &["syntax:2"]),
    ("schema: note\na: &b.c d\n", &["syntax:2"]),
    ("schema: note\na: |\n  b\u{2028}c\n", &["syntax:3"]),
    ("schema: note\na: |\n  b\u{2028}  c\nname: 1\n", &["field-invalid:4"]),
    ("schema: note\n...\nschema: other\n", &["content-ignored:3"]),
    ("{\"schema\": \"note\",}\n", &[]),
    ("{\"schema\": \"note\",}\n{\"schema\": \"other\"}\n", &["content-ignored:2"]),
    ("\u{feff}{\"schema\": \"note\"}\n{\"schema\": \"other\"}\n", &["content-ignored:2"]),
    ("{\"schema\": \"a\"}\n---\nschema: b\n", &[]),
    ("{\"schema\": \"a\"}{\"schema\": \"b\"}\n---\nschema: c\n", &["syntax:2"]),
    ("{\"schema\": \"a\"},\n{\"schema\": \"b\"}\n", &["syntax:1"]),
    ("{\"schema\": \"note\", \"a\": \"\\ud800 \\\\ud800 \\ud83d\\ude00\"}", &[]),
    ("{\n\"schema\": \"note\",\n\n\"name\": 1}", &["field-invalid:4"]),
    ("[{\"schema\": \"note\"}]", &["not-a-blob:1"]),
];

#[test]
fn documents_are_cut_and_typed_as_opm_does() {
    for (text, expected) in TEXTS {
        let found = places(&folder(&[("certs.json", CERTS), ("f", text)]));
        let found: Vec<String> = found.iter().map(|place| place.replace(" f", "")).collect();
        assert_eq!(found, *expected, "{text:?}");
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let load = |queue: String, certs: String| {
        fbc::load_folder(folder(&[("q", queue), ("c", certs)]).path()).unwrap()
    };
    let clean = load(QUEUE.into(), CERTS.into());
    assert_eq!(clean.packages["queue-operator"].bundles.len(), 5);
    assert_eq!(load(QUEUE.replace('\n', "\r\n"), CERTS.replace('\n', "\r\n")), clean);
    assert_eq!(load(format!("\u{feff}{QUEUE}"), CERTS.trim_end().into()), clean);
}

#[test]
fn an_encoding_that_opm_misreads_is_named() {
    let error = |content: Vec<u8>| fbc::load_folder(folder(&[("c", content)]).path()).unwrap_err();
    let utf16 = "\u{feff}schema: note\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(error(utf16).to_string().ends_with("c:1: the file is UTF-16, which opm cannot read"));
    assert!(error(format!("\u{feff}{CERTS}").into()).to_string().contains("byte order mark"));
    assert!(
        error(b"schema: a\nb: \xe9\n".into()).to_string().ends_with("c:2: the text is not UTF-8")
    );
}

#[test]
fn a_truncated_file_is_one_problem_and_the_others_are_still_checked() {
    let cut: String = CERTS.split_inclusive('\n').take(20).collect();
    let root = folder(&[("a.json", cut), ("b.json", lines(&package("app", &["1.0.0", "2.0.0"])))]);
    assert_eq!(places(&root), ["syntax a.json:20", "channel-heads b.json:2"]);
    assert!(fbc::load_folder(root.path()).unwrap_err().to_string().contains("a.json:20: "));
}

#[test]
fn lines_stay_right_in_a_file_that_is_read_in_pieces() {
    let padding = |size| json!({"schema": "note", "text": "é".repeat(size)});
    let mut blobs: Vec<_> = [10, 200_000, 70_000, 600_000, 10].map(padding).into();
    blobs.extend(package("app", &["1.0"]));
    assert_eq!(places(&catalog(&blobs)), ["version-invalid catalog.json:8"]);
}

#[test]
fn no_prefix_of_a_file_gives_a_problem_beyond_its_end() {
    for text in [QUEUE, CERTS] {
        for end in (0..text.len()).step_by(13) {
            let last_line = text[..end].matches('\n').count() as u32 + 2;
            let report = lint(folder(&[("f", &text[..end])]).path());
            let mut lines = report.problems.iter().filter_map(|p| Some(p.location.as_ref()?.line));
            assert!(lines.all(|line| (1..=last_line).contains(&line)), "{:?}", &text[..end]);
        }
    }
}

/// Patterns in the root's `.indexignore`, a file, and whether opm leaves it out.
pub const IGNORED: &[(&str, &str, bool)] = &[
    ("# a\n  *.md  \r\n", "docs/a.md", true),
    ("/a.md", "docs/a.md", false),
    ("docs/", "docs/a.md", true),
    ("docs/", "docs", false),
    ("docs/\n!a.md", "docs/a.md", false),
    ("!a.md\ndocs/", "docs/a.md", true),
    ("**/objects/*.y?ml", "a/b/objects/c.yaml", true),
    ("**/objects/c.yaml", "objects/objects/c.yaml", false),
    ("[^b-z].md", "a.md", true),
    ("[!b].md", "a.md", false),
    ("{a,b}.md", "a.md", false),
    ("[a.md", "[a.md", false),
];

#[test]
fn ignore_files() {
    for (patterns, file, is_ignored) in IGNORED {
        let root = folder(&[(".indexignore", *patterns), (file, "Text."), ("certs.json", CERTS)]);
        assert_eq!(places(&root).is_empty(), *is_ignored, "{patterns:?} on {file}");
    }
    let root =
        folder(&[("a/.indexignore", "*.md"), ("a/x.md", "A"), ("b/x.md", "B"), ("c", CERTS)]);
    assert_eq!(places(&root), ["not-a-blob b/x.md:1"]);
}

#[test]
fn an_archive_gives_the_catalog_of_its_folder_in_any_order() {
    let files =
        [("q/a.yaml", QUEUE), ("README", "Text."), ("c", CERTS), (".indexignore", "README")];
    let mut builder = fbc::CatalogBuilder::default();
    files.iter().for_each(|(path, text)| builder.add(path, text.as_bytes()));
    assert_eq!(builder.finish().unwrap(), fbc::load_folder(folder(&files).path()).unwrap());
}

#[test]
fn a_broken_rule_does_not_keep_a_catalog_from_loading() {
    let loaded = fbc::load_folder(catalog(&package("app", &["1.0.0", "2.0.0"])).path()).unwrap();
    assert_eq!(loaded.packages["app"].channels["stable"].heads().len(), 2);
}

#[test]
fn an_alias_bomb_is_invalid() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let bomb = format!("schema: note\na0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    assert_eq!(places(&folder(&[("f", bomb)])), ["syntax f:8"]);
}

#[test]
fn a_document_past_a_limit_leaves_the_verdict_open() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let wide = format!("schema: note\na: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(99));
    let cases = [
        (format!("{{\"schema\": \"note\", \"a\": {}}}", nested(90)), LintVerdict::Valid),
        (format!("{{\"schema\": \"note\", \"a\": {}}}", nested(50_000)), LintVerdict::Unknown),
        (format!("schema: note\na: {}", nested(90)), LintVerdict::Valid),
        (format!("schema: note\na: {}", nested(50_000)), LintVerdict::Unknown),
        (
            format!("schema: note\na: &a {}\nb: {}", nested(90), nested(90).replace("[]", "[*a]")),
            LintVerdict::Unknown,
        ),
        (wide, LintVerdict::Unknown),
    ];
    for (text, verdict) in cases {
        let root = folder(&[("f", &text)]);
        assert_eq!(lint(root.path()).verdict, verdict, "{}", &text[..40]);
        assert_eq!(run(&root, "lint .").code, if verdict == LintVerdict::Valid { 0 } else { 2 });
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_files_only() {
    let root = folder(&[("..data/certs.json", CERTS), (".indexignore", "..data")]);
    let link = |target, name| std::os::unix::fs::symlink(target, root.path().join(name)).unwrap();
    link("..data/certs.json", "certs.json");
    assert_eq!(places(&root), [""; 0]);
    link(".", "round");
    link("self", "self");
    assert_eq!(places(&root), ["file-not-regular round:1", "file-not-regular self:1"]);
}

#[test]
fn a_path_is_a_folder_or_one_file() {
    assert_eq!(run(project(), "lint examples/catalog/certs-operator/catalog.json").code, 0);
    let ran = run(project(), "lint nowhere");
    assert_eq!((ran.code, ran.stderr.contains("cannot read the catalog nowhere")), (2, true));
}

#[test]
fn a_template_is_never_valid() {
    let basic = |default_channel: &str| {
        let mut entries = package("app", &["1.0.0"]);
        entries[0]["defaultChannel"] = default_channel.into();
        entries[2] = json!({"schema": "olm.bundle", "image": "registry.example.com/bundle:v1"});
        catalog(&[json!({"schema": "olm.template.basic", "entries": entries})])
    };
    let semver = folder(&[("catalog.json", "Schema: olm.semver\nStable: {Bundles: []}\n")]);
    for sound in [basic("stable"), semver] {
        assert_eq!(places(&sound), ["template-unrendered catalog.json:1"]);
        assert_eq!(lint(sound.path()).verdict, LintVerdict::Unknown);
        assert!(fbc::load_folder(sound.path()).is_err());
    }
    let faulty = basic("fast");
    assert_eq!(places(&faulty)[0], "channel-missing catalog.json:1");
    assert_eq!(lint(faulty.path()).verdict, LintVerdict::Invalid);
}

#[test]
fn problems_land_on_their_line_in_github_and_sarif() {
    let blobs = package("app", &["1.0.0", "1.1.0"]);
    let root = folder(&[("my app, v1/catalog.json", lines(&blobs))]);
    let github = run(&root, "lint . -o github");
    let start = "::error file=my app%2C v1/catalog.json,line=2,title=channel-heads::channel stable";
    assert!(github.stdout.starts_with(start), "{}", github.stdout);
    assert_eq!((github.code, github.stdout.lines().count()), (1, 1));

    let result = &run(&root, "lint . -o sarif").json()["runs"][0]["results"][0];
    assert_eq!([&result["ruleId"], &result["level"]], ["channel-heads", "error"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "my%20app%2C%20v1/catalog.json"}, "region": {"startLine": 2}})
    );
}
