//! The files that are generated from the code are current. `KUBECTL_OLM_UPDATE=1` rewrites them.

use kubectl_olm::diagnosis::{Expectations, Report};
use kubectl_olm::render::report::codes;

fn assert_current(file: &str, expected: &str) {
    let path = format!("{}/{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("KUBECTL_OLM_UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == expected,
        "{file} is stale; run KUBECTL_OLM_UPDATE=1 cargo test --test diagnosis generated"
    );
}

#[test]
fn the_page_of_codes() {
    assert_current("docs/codes.md", &codes::manual());
}

#[test]
fn the_schema_of_the_report() {
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap();
    assert_current("docs/report.schema.json", &(schema + "\n"));
}

#[test]
fn the_schema_of_the_expectations() {
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Expectations)).unwrap();
    assert_current("docs/expect.schema.json", &(schema + "\n"));
}
