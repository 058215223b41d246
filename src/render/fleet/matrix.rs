//! The table of operators against clusters, as text, Markdown and CSV.

use std::collections::BTreeMap;

use super::NOT_READ;
use crate::model::text::printable;
use crate::pattern;
use crate::render::report::markdown::escape;
use crate::render::report::summary;
use crate::render::{Page, Table};
use crate::resolver::upgrades::{BundleVersion, UpgradeState, UpgradeStatus};
use crate::views::Envelope;
use crate::views::fleet::Fleet;
use crate::views::upgrades::Upgrades;

type FleetUpgrades = Fleet<Envelope<Upgrades>>;

pub fn text(page: &mut Page, view: &Envelope<FleetUpgrades>, with_headers: bool) {
    let (headers, rows) = cells(&view.body);
    let mut table = Table::new(&Vec::from_iter(headers.iter().map(String::as_str)));
    rows.into_iter().for_each(|row| table.row(row));
    table.write(page, with_headers);
    if with_headers && !view.skipped.is_empty() {
        page.blank();
        summary::skipped(page, &view.skipped);
    }
}

pub fn markdown(view: &Envelope<FleetUpgrades>) -> String {
    let (headers, rows) = cells(&view.body);
    let line = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| escape(cell)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let mut text = line(&headers) + &"|---".repeat(headers.len()) + "|\n";
    text.extend(rows.iter().map(line));
    if !view.skipped.is_empty() {
        text += "\nNot checked:\n\n";
        let gaps = summary::by_reason(&view.skipped);
        text.extend(gaps.iter().map(|gap| format!("- {}\n", escape(gap))));
    }
    text
}

pub fn csv(fleet: &FleetUpgrades, with_headers: bool) -> String {
    let (headers, rows) = cells(fleet);
    let line =
        |cells: Vec<String>| Vec::from_iter(cells.iter().map(|c| csv_field(c))).join(",") + "\n";
    with_headers.then_some(headers).into_iter().chain(rows).map(line).collect()
}

/// A spreadsheet turns `=1+1`, `1.10`, `mar-1` and `true` into other things, in quotes too, unless
/// an apostrophe comes first. Some also split at semicolons.
fn csv_field(text: &str) -> String {
    let text = printable(text);
    let is_converted = pattern!(
        r"(?i)^([^a-z]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., \d]+$)"
    );
    let text = format!("{}{text}", if is_converted.is_match(&text) { "'" } else { "" });
    match text.contains(['"', ',', ';']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

/// The header, and the rows. A cluster that could not be read has no empty cell, and a last row
/// stands for the operators that only it may have.
fn cells(fleet: &FleetUpgrades) -> (Vec<String>, Vec<Vec<String>>) {
    let views = fleet.clusters.iter().map(|cluster| cluster.view.as_ref().map(|view| &view.body));
    let is_read = |view: Option<&Upgrades>| view.is_some_and(|view| view.is_complete);
    let blank: Vec<&str> =
        views.clone().map(|view| if is_read(view) { "" } else { NOT_READ }).collect();
    let mut found = BTreeMap::new();
    for (column, view) in views.enumerate() {
        for status in view.iter().flat_map(|view| &view.operators) {
            let csv = status.installed.as_ref().filter(|_| status.package.is_empty());
            let key = [&*status.namespace, &**csv.map_or(&status.package, |csv| &csv.csv)];
            // A namespace may hold a package twice, by mistake.
            found.entry(key).or_insert_with(|| vec![Vec::new(); blank.len()])[column]
                .push(cell(status));
        }
    }
    let others =
        blank.contains(&NOT_READ).then(|| (["", "any other"], vec![Vec::new(); blank.len()]));
    let rows = found.into_iter().chain(others).map(|(key, cells)| {
        let cells = cells.iter().zip(&blank);
        let cells =
            cells.map(|(all, blank)| if all.is_empty() { (*blank).into() } else { all.join(", ") });
        key.map(String::from).into_iter().chain(cells).collect()
    });
    let contexts = fleet.clusters.iter().map(|cluster| printable(&cluster.context).into_owned());
    (["NAMESPACE".into(), "PACKAGE".into()].into_iter().chain(contexts).collect(), rows.collect())
}

/// `v1.2.0`, or `v1.2.0 (NeedsApproval, head v1.4.0)`. The `v` keeps it text in a spreadsheet.
fn cell(status: &UpgradeStatus) -> String {
    let version = |bundle: &BundleVersion| match bundle.version.trim_start_matches('v') {
        "" => bundle.csv.clone(),
        version => format!("v{version}"),
    };
    let installed = status.installed.as_ref().map_or("none".into(), version);
    let head = status.head.as_ref().map(version).filter(|head| *head != installed);
    match (status.standing, head) {
        (UpgradeState::UpToDate, _) => installed,
        (state, None) => format!("{installed} ({state:?})"),
        (state, Some(head)) => format!("{installed} ({state:?}, head {head})"),
    }
}
