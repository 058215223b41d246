//! OLM v1's resolution and version ranges. The expected values are operator-controller's.
//!
//! `KUBECTL_OLM_V1_RESOLVER` names a program around that resolver, to compare with on generated
//! problems. docs/olm-v1.md says what it reads and prints.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use kubectl_olm::catalog::constraint::VersionConstraint;
use kubectl_olm::catalog::version::Version;
use kubectl_olm::model::{AnyObject, Key, Kind, Reader, Snapshot};
use kubectl_olm::resolver::extension::{ExtensionError, ExtensionProblem};
use kubectl_olm::source::fbc;
use serde_json::{Value, json};

const VERSIONS: [&str; 16] = [
    "0.0.0",
    "0.0.3",
    "0.2.0",
    "0.2.5",
    "1.0.0-rc.1",
    "1.0.0",
    "1.0.0+2",
    "1.0.0+10",
    "1.1.0",
    "1.2.0-0",
    "1.2.0",
    "1.2.3",
    "1.2.3+01",
    "2.0.0-beta",
    "2.0.0",
    "3.1.0",
];
const CHANNELS: [&str; 3] = ["stable", "fast", "beta"];

fn matches(range: &str) -> Option<Vec<&'static str>> {
    let range = VersionConstraint::parse(range).ok()?;
    Some(
        VERSIONS
            .into_iter()
            .filter(|version| range.allows(&Version::parse(version).unwrap()))
            .collect(),
    )
}

/// The image of the bundle that wins, or the kind of failure.
fn solve(problem: &Value) -> String {
    let mut snapshot = Snapshot::default();
    snapshot.objects.cluster_catalogs.coverage.mark_listed("");
    snapshot.add(AnyObject::parse(Kind::ClusterExtension, problem["extension"].clone()));
    for catalog in problem["catalogs"].as_array().unwrap() {
        snapshot.add(AnyObject::parse(Kind::ClusterCatalog, catalog.clone()));
    }
    for (name, blobs) in problem["content"].as_object().unwrap() {
        let mut builder = fbc::CatalogBuilder::default();
        builder.add(
            "all.json",
            String::from_iter(blobs.as_array().unwrap().iter().map(Value::to_string)).as_bytes(),
        );
        snapshot.registries.entry(Key::new("", name)).or_default().content =
            Some(Ok(Arc::new(builder.finish().unwrap())));
    }
    let reader = Reader::new(&snapshot);
    let mut ours =
        ExtensionProblem::of(&reader, snapshot.objects.extensions.seen().next().unwrap());
    ours.gates.release_field = problem["releases"] == true;
    match ours.solve(&reader) {
        Ok(pick) => pick.bundle.image.clone(),
        Err(ExtensionError::Invalid(_)) => "invalid".into(),
        Err(ExtensionError::CatalogDown(_)) => "down".into(),
        Err(ExtensionError::NoBundle(..)) => "no bundle".into(),
        Err(ExtensionError::Tie(_)) => "tie".into(),
        Err(ExtensionError::Unsupported(..)) => "dependency".into(),
        Err(ExtensionError::Unknown(why)) => why,
    }
}

fn one_in(rng: &mut Rng, chances: u8) -> bool {
    rng.u8(..chances) == 0
}

fn range(rng: &mut Rng) -> String {
    let term = |rng: &mut Rng| {
        let operator = rng
            .choice([
                "", "", "=", "!=", ">", ">=", "=>", "<", "<=", "=<", "~", "~>", "^", "^ ", "v",
            ])
            .unwrap();
        let parts = (0..rng.usize(1..4))
            .map(|_| rng.choice(["0", "0", "1", "1", "2", "2", "3", "x", "*"]).unwrap());
        let version = parts.collect::<Vec<_>>().join(".");
        let ending = if one_in(rng, 6) {
            rng.choice(["-0", "-rc.1", "-beta", "+2", "-01", "x"]).unwrap()
        } else {
            ""
        };
        format!("{operator}{version}{ending}")
    };
    let mut text = term(rng);
    while one_in(rng, 3) {
        text =
            text + rng.choice([" ", ", ", ",", " || ", "||", " - ", " | "]).unwrap() + &term(rng);
    }
    text
}

fn content(rng: &mut Rng, catalog: &str) -> Vec<Value> {
    let versions: Vec<&str> =
        VERSIONS.into_iter().filter(|version| *version != "1.2.3+01" && one_in(rng, 2)).collect();
    let any = |rng: &mut Rng| format!("p.v{}", rng.choice(VERSIONS).unwrap());
    let mut blobs = vec![json!({"schema": "olm.package", "name": "p", "defaultChannel": "stable"})];
    for channel in CHANNELS {
        let mut entries: Vec<Value> = Vec::new();
        for version in &versions {
            let before =
                entries.last().map(|entry| entry["name"].clone()).filter(|_| !one_in(rng, 5));
            let skips = Vec::from_iter(one_in(rng, 4).then(|| any(rng)));
            let skip_range =
                one_in(rng, 5).then(|| rng.choice([">=1.0.0 <2.0.0", "<1.1.0", "1.x", "^1.0.0"]));
            let entry = json!({"name": format!("p.v{version}"), "replaces": before, "skips": skips, "skipRange": skip_range});
            entries.extend((!one_in(rng, 3)).then_some(entry));
        }
        blobs.push(
            json!({"schema": "olm.channel", "package": "p", "name": channel, "entries": entries}),
        );
    }
    let mut notices = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        let name = format!("p.v{version}");
        let release = one_in(rng, 4).then(|| format!("r{}", versions.len() - index));
        let mut properties = vec![
            json!({"type": "olm.package", "value": {"packageName": "p", "version": version, "release": release}}),
        ];
        let kind = rng.choice([
            "olm.gvk.required",
            "olm.package.required",
            "olm.constraint",
            "olm.label.required",
        ]);
        properties.extend(one_in(rng, 8).then(|| json!({"type": kind, "value": {}})));
        notices.extend(one_in(rng, 5).then(
            || json!({"reference": {"schema": "olm.bundle", "name": name}, "message": "old"}),
        ));
        blobs.push(json!({"schema": "olm.bundle", "package": "p", "name": name, "image": format!("{catalog}/{name}"), "properties": properties}));
    }
    notices.extend(
        one_in(rng, 5).then(|| json!({"reference": {"schema": "olm.package"}, "message": "old"})),
    );
    blobs.push(json!({"schema": "olm.deprecations", "package": "p", "entries": notices}));
    blobs
}

fn problem(rng: &mut Rng) -> Value {
    let (mut catalogs, mut contents) = (Vec::new(), BTreeMap::new());
    for name in ["a", "b", "c"].into_iter().take(rng.usize(1..4)) {
        let is_served = !one_in(rng, 25);
        let condition =
            if is_served { ("Serving", "Available") } else { ("Progressing", "Retrying") };
        catalogs.push(json!({
            "metadata": {"name": name, "labels": {"tier": rng.choice(["gold", "gold", "tin"])}},
            "spec": {"priority": rng.i32(-1..2), "availabilityMode": if one_in(rng, 10) { "Unavailable" } else { "Available" }},
            "status": {"conditions": [{"type": condition.0, "status": "True", "reason": condition.1}]},
        }));
        contents.extend(is_served.then(|| (name, content(rng, name))));
    }
    let term = |operator, values: &[&str]| json!({"matchExpressions": [{"key": "tier", "operator": operator, "values": values}]});
    let selectors = [
        json!({"matchLabels": {"tier": "gold"}}),
        term("NotIn", &["tin"]),
        term("Exists", &[]),
        json!({}),
        term(
            rng.choice(["In", "in", "Exists"]).unwrap(),
            rng.choice([&[][..], &["gold"], &["no good"]]).unwrap(),
        ),
    ];
    let filter = json!({
        "packageName": if one_in(rng, 40) { "q" } else { "p" },
        "version": one_in(rng, 2).then(|| range(rng)),
        "channels": Vec::from_iter(["stable", "fast", "gone"].into_iter().filter(|_| one_in(rng, 4))),
        "selector": rng.choice(selectors).filter(|_| one_in(rng, 2)),
        "upgradeConstraintPolicy": if one_in(rng, 6) { "SelfCertified" } else { "CatalogProvided" },
    });
    let installed = rng.choice(VERSIONS).filter(|_| one_in(rng, 2));
    let install = installed
        .map(|version| json!({"bundle": {"name": format!("p.v{version}"), "version": version}}));
    let extension = json!({"metadata": {"name": "e"}, "spec": {"source": {"catalog": filter}}, "status": {"install": install}});
    json!({"releases": one_in(rng, 4), "extension": extension, "catalogs": catalogs, "content": contents})
}

fn problems(count: usize) -> Vec<Value> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| problem(&mut rng)).collect()
}

fn ranges(count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(2);
    (0..count).map(|_| range(&mut rng)).collect()
}

#[test]
fn answers_are_as_pinned() {
    insta::assert_snapshot!(
        problems(500)
            .iter()
            .map(solve)
            .collect::<Vec<_>>()
            .chunks(5)
            .map(|line| line.join(", ") + "\n")
            .collect::<String>()
    );
}

#[test]
fn ranges_are_as_pinned() {
    let line = |range: &String| {
        let marks = |found: Vec<&str>| {
            VERSIONS.map(|version| if found.contains(&version) { "#" } else { "." }).concat()
        };
        format!("{:16}  {range}\n", matches(range).map_or("invalid".into(), marks))
    };
    insta::assert_snapshot!(
        format!("{}\n", VERSIONS.join(" ")) + &ranges(200).iter().map(line).collect::<String>()
    );
}

#[test]
fn no_text_panics_the_parser_of_ranges() {
    let mut rng = Rng::with_seed(3);
    let pieces = [
        "1",
        "0",
        "99999999999999999999",
        ".",
        "x",
        "*",
        "|",
        "||",
        " ",
        "-",
        " - ",
        ",",
        "^",
        "~",
        ">",
        "=",
        "+",
        "é",
        "v",
    ];
    let texts = (0..5000)
        .map(|_| String::from_iter((0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap())));
    assert!(texts.filter_map(|text| matches(&text)).count() > 100);
}

#[test]
#[ignore = "needs a program around operator-controller's resolver in KUBECTL_OLM_V1_RESOLVER"]
fn agrees_with_operator_controller() {
    let program = std::env::var_os("KUBECTL_OLM_V1_RESOLVER").expect("KUBECTL_OLM_V1_RESOLVER");
    let (problems, ranges) = (problems(5000), ranges(20_000));
    let mut input = tempfile::tempfile().unwrap();
    let questions = problems
        .iter()
        .cloned()
        .chain(ranges.iter().map(|range| json!({"range": range, "versions": VERSIONS})));
    input
        .write_all(String::from_iter(questions.map(|question| format!("{question}\n"))).as_bytes())
        .unwrap();
    input.rewind().unwrap();
    let output = Command::new(program).stdin(input).output().unwrap().stdout;
    let answers: Vec<Value> =
        serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect();
    assert_eq!(answers.len(), problems.len() + ranges.len());

    let kinds = [
        ("is invalid", "invalid"),
        ("not being served", "down"),
        ("no bundles", "no bundle"),
        ("same priority", "tie"),
        ("dependency", "dependency"),
    ];
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    for (problem, answer) in problems.iter().zip(&answers) {
        let failure = answer["error"]
            .as_str()
            .map(|error| kinds.iter().find(|(sign, _)| error.contains(sign)).unwrap().1);
        assert_eq!(solve(problem), failure.or(answer["image"].as_str()).unwrap(), "{problem}");
        *tally.entry(failure.unwrap_or("resolved")).or_default() += 1;
    }
    for (range, answer) in ranges.iter().zip(&answers[problems.len()..]) {
        assert_eq!(json!(matches(range)), answer["matches"], "{range}");
    }
    assert_eq!(tally.len(), kinds.len() + 1, "{tally:?}");
    eprintln!("agreed on {tally:?}, and on {} ranges", ranges.len());
}
