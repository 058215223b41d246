//! `catalogs`: the table, and one catalog in detail.

use jiff::Timestamp;

use super::{field, finding, summary, tone};
use crate::model::duration::brief;
use crate::model::text::list;
use crate::model::{Key, Kind};
use crate::render::{Page, Table, Tone};
use crate::views::Envelope;
use crate::views::catalogs::{CatalogState, Catalogs};

pub fn headers(is_wide: bool) -> Vec<&'static str> {
    let mut headers = vec!["NAMESPACE", "NAME", "STATE", "USERS", "CAUSE"];
    if is_wide {
        headers.extend(["POD", "DIGEST", "POLLED", "AGE", "SOURCE"]);
    }
    headers
}

pub fn rows(view: &Envelope<Catalogs>, is_wide: bool) -> Vec<Vec<String>> {
    let age = |time: Option<Timestamp>| age(view, time).unwrap_or_default();
    let row = |catalog: &CatalogState| {
        // OLM's state is long, and says no more than the cause beside it.
        let state = if catalog.state == "TRANSIENT_FAILURE" && !is_wide {
            "FAILING"
        } else {
            &catalog.state
        };
        let cause = catalog.findings.first().map_or("", |finding| finding.code.name());
        let cells = [
            catalog.namespace.clone(),
            catalog.name.clone(),
            state.into(),
            catalog.subscribers.len().to_string(),
            cause.into(),
            catalog.pod.clone().unwrap_or_default(),
            short_digest(catalog.digest.as_deref().unwrap_or_default()),
            age(catalog.last_poll),
            age(catalog.created),
            catalog.serves.clone(),
        ];
        cells.into_iter().take(headers(is_wide).len()).collect()
    };
    view.body.catalogs.iter().map(row).collect()
}

pub fn short_digest(digest: &str) -> String {
    digest.trim_start_matches("sha256:").chars().take(12).collect()
}

pub fn table(page: &mut Page, view: &Envelope<Catalogs>, is_wide: bool, with_headers: bool) {
    let mut table = Table::new(&headers(is_wide));
    rows(view, is_wide).into_iter().for_each(|row| table.row(row));
    table.write(page, with_headers);
    if with_headers {
        page.blank();
        for catalog in &view.body.catalogs {
            let state = if catalog.state.is_empty() {
                String::new()
            } else {
                format!(" ({})", catalog.state)
            };
            for finding in &catalog.findings {
                page.marked(
                    0,
                    finding::tone(finding),
                    Tone::Plain,
                    &format!("{}{state}", finding.summary),
                );
            }
        }
        page.blank();
        footer(page, view);
    }
}

pub fn detail(page: &mut Page, view: &Envelope<Catalogs>) {
    for catalog in &view.body.catalogs {
        page.marked(
            0,
            tone(catalog.status),
            Tone::Strong,
            &format!("Catalog {}", Key::new(&catalog.namespace, &catalog.name)),
        );
        facts(page, catalog, age(view, catalog.last_poll));
        for finding in &catalog.findings {
            page.blank();
            finding::draw(page, 0, finding);
        }
        page.blank();
    }
    footer(page, view);
}

fn age(view: &Envelope<Catalogs>, time: Option<Timestamp>) -> Option<String> {
    Some(brief(view.observed.as_ref()?.observed_at.duration_since(time?)))
}

fn facts(page: &mut Page, catalog: &CatalogState, since_poll: Option<String>) {
    let or_empty = |text: &Option<String>| text.clone().unwrap_or_default();
    let polled = match since_poll {
        Some(age) => format!(", last {age} ago"),
        None if catalog.object_kind == Kind::ClusterCatalog => String::new(),
        None => ", not yet".into(),
    };
    let reach = if catalog.global {
        "every namespace".into()
    } else {
        format!("namespace {}", catalog.namespace)
    };
    for (label, text) in [
        ("Serves", format!("{} {}", catalog.kind, catalog.serves)),
        ("Digest", or_empty(&catalog.digest)),
        ("State", catalog.state.clone()),
        ("Address", or_empty(&catalog.address)),
        ("Pod", or_empty(&catalog.pod)),
        ("Updating", or_empty(&catalog.update_pod)),
        (
            "Poll",
            catalog
                .poll_interval
                .as_ref()
                .map(|interval| format!("every {interval}{polled}"))
                .unwrap_or_default(),
        ),
        ("Scope", format!("{reach}, with priority {}", catalog.priority)),
        ("Used by", list(catalog.subscribers.iter().map(|subscription| subscription.key()))),
    ] {
        field(page, 4, label, &text);
    }
}

fn footer(page: &mut Page, view: &Envelope<Catalogs>) {
    summary::skipped(page, &view.skipped);
    summary::source(page, view);
}
