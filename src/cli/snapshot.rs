//! `snapshot`: captures a cluster, or the part of a dump that matters, for offline use.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::input::RegistryAccess;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::model::Skipped;
use crate::model::text::count;
use crate::render::{Page, Tone};
use crate::repair;
use crate::source::snapshot::{self, Capture, Destination, Written};

/// Capture what a diagnosis reads, for offline use or a support case
///
/// The archive has the layout of `oc adm inspect`, with log tails, probe results and catalog
/// content. It holds no Secret, and only the fields that checks read. Every command reads it with
/// --from.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm snapshot case.tar.gz             the whole cluster
  kubectl olm snapshot case.tar.gz -n team-a   one namespace and what acts on it
  kubectl olm snapshot case.tar.gz --from DIR  cut a must-gather down
  kubectl olm doctor --from case.tar.gz        the same report, anywhere")]
pub struct Args {
    /// The archive to write
    #[arg(value_name = "FILE.tar.gz", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Leave out the content of catalogs that the diagnosis does not need
    #[arg(long)]
    no_catalogs: bool,
    /// Open no connection to any registry
    #[arg(long)]
    no_probe: bool,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Serialize)]
struct SnapshotSummary {
    #[serde(flatten)]
    written: Written,
    skipped: Vec<Skipped>,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let destination = Destination::new(&args.file, args.force)?;
    let mut loaded =
        session.open_with(RegistryAccess { enabled: !args.no_probe, address: None })?;
    loaded.require_namespace()?;
    let options = session.options(&loaded);
    let report = loaded.view(|reader| repair::report(reader, &options));
    let diagnosed = loaded.snapshot.objects.clone();
    let mut skipped = loaded.view(|reader| {
        snapshot::ask_for_surroundings(reader, options.namespace.as_deref(), !args.no_catalogs);
        // A dump lacks most of these, and only what the diagnosis missed is worth a line.
        if reader.snapshot.is_live() { reader.skipped() } else { Vec::new() }
    });
    skipped.extend(report.skipped);
    skipped.sort();
    skipped.dedup();

    let evidence = report.findings.into_iter().flat_map(|finding| {
        finding.evidence.into_iter().map(|evidence| evidence.object).chain([finding.object])
    });
    let capture =
        Capture::new(loaded.snapshot.clone(), diagnosed, options.namespace, evidence.collect());
    let written = destination.write(&capture)?;
    let summary = SnapshotSummary { written, skipped };
    session.out.show(args.output, &summary, |page| draw(page, &summary))?;
    Ok(ExitStatus::Success)
}

fn draw(page: &mut Page, SnapshotSummary { written, skipped }: &SnapshotSummary) {
    let Written { file, bytes, objects, logs, catalogs, .. } = written;
    let (objects, logs) = (count(*objects, "object"), count(*logs, "log"));
    let (catalogs, size) = (count(catalogs.len(), "catalog"), bytes.div_ceil(1024));
    let summary =
        format!("Wrote {file} ({size} KiB): {objects}, {logs} and the content of {catalogs}.");
    page.marked(0, Tone::Good, Tone::Plain, &summary);
    if !skipped.is_empty() {
        page.paragraph(2, Tone::Plain, "Not captured:");
    }
    for Skipped { what, why } in skipped {
        page.paragraph(4, Tone::Plain, &format!("{what}: {why}"));
    }
    page.paragraph(
        2,
        Tone::Plain,
        "It holds only the fields that checks read. Credentials in logs and messages are masked by \
         their form, so look those over before you share it.",
    );
}
