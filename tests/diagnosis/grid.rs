//! Every code has its text, a fixture that raises it and a near-miss that does not.

use std::collections::BTreeSet;

use kubectl_olm::diagnosis::{Code, Explanation, checks};
use kubectl_olm::render::report;

use crate::world::{World, text};
use crate::{fixtures, resolution};

pub struct Row {
    /// The one finding of `broken`, as `code name`.
    pub finding: &'static str,
    pub broken: World,
    /// Almost the same, and without an error or a warning.
    pub near_miss: World,
}

pub fn row(finding: &'static str, broken: World, near_miss: World) -> Row {
    Row { finding, broken, near_miss }
}

pub fn rows() -> Vec<Row> {
    fixtures::rows().into_iter().chain(resolution::rows()).collect()
}

#[test]
fn the_healthy_cluster_has_no_finding() {
    let report = World::healthy().report();
    assert!(
        report.findings.is_empty() && report.skipped.is_empty() && report.all_ready(),
        "{report:#?}"
    );
}

#[test]
fn each_fixture_raises_its_finding_alone_and_its_near_miss_does_not() {
    let mut wrong = Vec::new();
    for (index, row) in rows().iter().enumerate() {
        if row.broken.findings() != [row.finding] {
            wrong.push(format!("row {index}, {}: got {:?}", row.finding, row.broken.findings()));
        }
        let near = row.near_miss.report();
        if near.has(kubectl_olm::diagnosis::Severity::Warning)
            || row.near_miss.findings().iter().any(|f| f == row.finding)
        {
            wrong.push(format!(
                "row {index}, near-miss of {}: got {:?}",
                row.finding,
                row.near_miss.findings()
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_code_is_unique_and_has_its_text_and_a_fixture() {
    let raised: BTreeSet<&str> =
        rows().iter().map(|row| row.finding.split(' ').next().unwrap()).collect();
    let explained = checks::all().flat_map(|check| check.explanations);
    let mut explained: Vec<Code> = explained.map(|explanation| explanation.code).collect();
    explained.sort_unstable();
    assert_eq!(explained, Code::ALL);
    // The other codes are about files, and have their tests beside those of their commands.
    let of_clusters = Code::ALL
        .iter()
        .filter(|code| !matches!(code, Code::ManifestInvalid | Code::VersionUnexpected))
        .filter(|code| !code.name().starts_with("mirror-"));
    assert_eq!(BTreeSet::from_iter(of_clusters.map(|code| code.name())), raised);
    for Explanation { code, title, meaning, remedy, .. } in checks::explanations() {
        assert!(!title.is_empty() && meaning.ends_with('.') && remedy.ends_with('.'), "{code}");
    }
}

#[test]
fn each_finding_reads_as_pinned() {
    let page = |row: &Row| {
        let whole = text(|page| report::text(page, &row.broken.report()));
        whole.split("\n\n").next().unwrap().to_owned() + "\n\n"
    };
    insta::assert_snapshot!(fixtures::rows().iter().map(page).collect::<String>());
}
