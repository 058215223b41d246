//! `lint` beside `opm validate`: its recorded verdicts, and the program in `KUBECTL_OLM_OPM`.

use std::path::{Path, PathBuf};
use std::process::Command;

use kubectl_olm::catalog::rules::LintVerdict;
use serde_json::{Value, json};

use crate::files::{IGNORED, TEXTS};
use crate::support::*;

fn opm() -> PathBuf {
    std::env::var_os("KUBECTL_OLM_OPM").expect("KUBECTL_OLM_OPM names no program").into()
}

/// The recorded verdicts are those of `opm validate` on generated catalogs, one JSON object a line.
#[test]
fn recorded_catalogs_get_the_verdict_of_opm() {
    let packed = include_bytes!("recorded/lint.jsonl.gz");
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert_eq!(text.lines().count(), 300);
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let files = case["files"].as_object().unwrap().iter();
        let files: Vec<_> = files.map(|(path, text)| (&**path, text.as_str().unwrap())).collect();
        let ours = lint(folder(&files).path());
        let expected =
            if case["valid"] == true { LintVerdict::Valid } else { LintVerdict::Invalid };
        assert_eq!(
            ours.verdict, expected,
            "{}\nopm: {}\nlint: {ours:?}",
            case["id"], case["message"]
        );
    }
}

fn assert_same_verdict(opm: &Path, root: &Path, what: &str) {
    let theirs = Command::new(opm).arg("validate").arg(root).output().unwrap();
    let ours = lint(root);
    let complaint = String::from_utf8_lossy(&theirs.stderr);
    let is_valid = ours.verdict == LintVerdict::Valid;
    assert_eq!(is_valid, theirs.status.success(), "{what:?}\nopm: {complaint}\nlint: {ours:?}");
}

#[test]
#[ignore = "needs opm in KUBECTL_OLM_OPM"]
fn the_tables_of_texts_and_patterns_hold_for_opm() {
    let opm = opm();
    for (text, _) in TEXTS {
        assert_same_verdict(&opm, folder(&[("f", text)]).path(), text);
    }
    for (patterns, file, _) in IGNORED {
        let root = folder(&[(".indexignore", *patterns), (file, "Text.")]);
        assert_same_verdict(&opm, root.path(), patterns);
    }
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().zip(0..).map(|(item, n)| (format!("{at}/{n}"), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| (format!("{at}/{key}"), item)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, child)| [pointers(child, &at), vec![at]].concat()).collect()
}

#[test]
#[ignore = "needs opm in KUBECTL_OLM_OPM"]
fn any_value_in_any_place_gets_the_verdict_of_opm() {
    let opm = opm();
    let example = include_bytes!("../../examples/catalog/queue-operator/catalog.yaml");
    let healthy = Value::from(kubectl_olm::source::document::values(example).unwrap());
    let places = pointers(&healthy, "");
    let odd = json!([null, "", "x", 1, 1.5, true, [], {}, [null], ["x"], [{}]]);
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..200 {
        let value = match random.bool() {
            true => random.choice(odd.as_array().unwrap()),
            false => healthy.pointer(random.choice(&places).unwrap()),
        };
        let (place, mut blobs) = (random.choice(&places).unwrap(), healthy.clone());
        *blobs.pointer_mut(place).unwrap() = value.unwrap().clone();
        let root = catalog(blobs.as_array().unwrap());
        assert_same_verdict(&opm, root.path(), &format!("{place} = {}", value.unwrap()));
    }
}
