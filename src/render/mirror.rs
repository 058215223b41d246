//! `mirror check` and `mirror plan`.

use std::collections::BTreeSet;

use super::report::summary;
use super::{Page, Table, Tone, capped};
use crate::catalog::mirror::yaml_scalar;
use crate::diagnosis::{Severity, Verdict};
use crate::model::text::{count, list, printable};
use crate::views::Envelope;
use crate::views::mirror::{EntryChange, MirrorCheck, MirrorFinding, MirrorPlan, PlannedImage};

const LABELS: usize = 9;

pub fn check(page: &mut Page, envelope: &Envelope<MirrorCheck>, with_kept: bool) {
    let check = &envelope.body;
    if with_kept {
        kept(check).write(page, true);
        page.blank();
    }
    let mut shown = Vec::new();
    for finding in &check.findings {
        draw_finding(page, check, finding, &mut shown);
    }
    summary::skipped(page, &envelope.skipped);
    let number_of = |severity| check.findings.iter().filter(|one| one.severity == severity).count();
    let counts = [(number_of(Severity::Error), "error"), (number_of(Severity::Warning), "warning")];
    let mut parts: Vec<String> =
        counts.iter().filter(|(number, _)| *number > 0).map(|(n, noun)| count(*n, noun)).collect();
    let packages = check.catalogs.iter().flat_map(|catalog| &catalog.packages);
    let bundles = packages.clone().map(|package| {
        let names = package.channels.iter().flat_map(|channel| &channel.bundles);
        names.collect::<BTreeSet<_>>().len()
    });
    if !check.catalogs.is_empty() {
        parts.push(format!(
            "keeps {} of {}",
            count(bundles.sum(), "bundle"),
            count(packages.count(), "package")
        ));
    }
    if !check.clusters.is_empty() {
        parts.push(format!("{} checked", count(check.operators_checked, "operator")));
    }
    let (tone, word) = match check.verdict {
        Verdict::Broken => (Tone::Bad, "Broken:"),
        Verdict::Unknown => (Tone::Warning, "Not fully checked:"),
        _ => (Tone::Good, "Valid:"),
    };
    let text = if parts.is_empty() { "no catalog was read".to_owned() } else { parts.join(", ") };
    page.labelled(0, (tone, word, 0), Tone::Plain, &format!("{text}."));
    for cluster in &check.clusters {
        page.paragraph(0, Tone::Faint, &summary::origin(&cluster.source, cluster.observed_at));
    }
}

fn kept(check: &MirrorCheck) -> Table {
    let mut table =
        Table::new(&["PACKAGE", "CHANNEL", "DEFAULT", "BUNDLES", "LOWEST", "HIGHEST", "CATALOG"]);
    for catalog in &check.catalogs {
        for package in &catalog.packages {
            for channel in &package.channels {
                let is_default = if channel.name == package.default_channel { "yes" } else { "no" };
                let [lowest, highest] = [channel.versions.first(), channel.versions.last()]
                    .map(|v| v.map_or("", String::as_str));
                let bundles = channel.bundles.len().to_string();
                table.row([
                    &*package.name,
                    &channel.name,
                    is_default,
                    &bundles,
                    lowest,
                    highest,
                    &catalog.catalog,
                ]);
            }
        }
    }
    table
}

/// A change that several findings share is printed once.
fn draw_finding<'f>(
    page: &mut Page,
    check: &MirrorCheck,
    finding: &'f MirrorFinding,
    shown: &mut Vec<&'f EntryChange>,
) {
    let tone = if finding.severity == Severity::Error { Tone::Bad } else { Tone::Warning };
    let title = format!("{} {} {}", tone.mark(), finding.severity.name(), finding.code);
    let place = format!("{}:{}", check.file, finding.line);
    page.raw(&format!("{}  {}", tone.paint(&title), Tone::Strong.paint(&place)));
    page.paragraph(4, Tone::Plain, &finding.summary);
    let affects = finding.affects.iter().map(|one| match check.clusters.len() {
        1 => one.object.to_string(),
        _ => format!("{} in {}", one.object, one.cluster),
    });
    for (index, line) in capped(affects).iter().enumerate() {
        page.labelled(
            4,
            (Tone::Faint, if index == 0 { "Affects" } else { "" }, LABELS),
            Tone::Plain,
            line,
        );
    }
    page.labelled(4, (Tone::Faint, "Fix", LABELS), Tone::Plain, &finding.fix);
    for change in &finding.changes {
        let EntryChange { catalog, package, line, replaces, lines } = change;
        let text = match (line, replaces) {
            _ if shown.contains(&change) => format!("The entry of {package} above does that."),
            (Some(line), 0) => format!("Insert before line {line}:"),
            (Some(line), 1) => format!("Replace line {line} with:"),
            (Some(line), _) => format!("Replace lines {line} to {} with:", line + replaces - 1),
            (None, _) => format!("The entry of {package} in {catalog} should be:"),
        };
        page.paragraph(4 + LABELS, Tone::Plain, &text);
        if !shown.contains(&change) {
            // As they stand in the file, so that they can be pasted.
            for line in lines {
                let text = line.trim_start();
                page.command(line.len() - text.len(), text);
            }
            shown.push(change);
        }
    }
    page.blank();
}

pub fn configuration(plan: &MirrorPlan) -> String {
    let mut lines = [
        "apiVersion: mirror.openshift.io/v2alpha1",
        "kind: ImageSetConfiguration",
        "mirror:",
        "  operators:",
    ]
    .map(String::from)
    .to_vec();
    for catalog in &plan.catalogs {
        lines.push(format!("  - catalog: {}", yaml_scalar(&catalog.catalog)));
        lines.push("    packages:".to_owned());
        for package in &catalog.packages {
            lines
                .extend(capped(&package.why).iter().map(|why| format!("    # {}", printable(why))));
            lines.extend(package.entry.yaml_lines().iter().map(|line| format!("    {line}")));
        }
    }
    lines.join("\n") + "\n"
}

pub fn images(page: &mut Page, images: &[PlannedImage]) {
    let mut table = Table::new(&["IMAGE", "NAMED-BY", "USED-BY"]);
    for PlannedImage { image, is_named_by_tag, bundles } in images {
        let users = match (bundles.first(), bundles.len()) {
            (None, _) => "(catalog)".to_owned(),
            (Some(only), 1) => only.clone(),
            (Some(first), all) => format!("{first},+{}", all - 1),
        };
        table.row([&**image, if *is_named_by_tag { "tag" } else { "digest" }, &users]);
    }
    table.write(page, true);
}

/// For stderr, beside the plan.
pub fn plan_notes(envelope: &Envelope<MirrorPlan>) -> Vec<String> {
    let findings = envelope.body.findings.iter().map(|finding| {
        let affects = finding.affects.iter().map(|one| &one.object);
        let affects = if finding.affects.is_empty() {
            String::new()
        } else {
            format!(" ({})", list(affects))
        };
        format!(
            "{} {}: {}{affects}. {}",
            finding.severity.name(),
            finding.code,
            finding.summary,
            finding.fix
        )
    });
    let gaps =
        summary::by_reason(&envelope.skipped).into_iter().map(|gap| format!("Left out: {gap}"));
    findings.chain(gaps).collect()
}
