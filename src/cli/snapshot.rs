//! `snapshot`: captures a cluster for offline use.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::input::RegistryAccess;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::diagnosis::{Options, diagnose};
use crate::model::Skipped;
use crate::model::text::count;
use crate::render::{Page, Tone};
use crate::source::live::{self, Settings};
use crate::source::snapshot::{self, Destination, Recording, Written};
use crate::source::study;

/// Capture what a diagnosis reads, for offline use or a support case
///
/// The archive has the layout of `oc adm inspect`, with log tails, probe results and catalog
/// content. It holds no Secret, and credentials are masked. Every command reads it with --from.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm snapshot case.tar.gz            the whole cluster
  kubectl olm snapshot case.tar.gz -n team-a  one namespace and what acts on it
  kubectl olm doctor --from case.tar.gz       the same report, anywhere")]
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
    if !session.input.from.is_empty() {
        bail!("snapshot captures a live cluster, and cannot be combined with --from");
    }
    let destination = Destination::new(&args.file, args.force)?;
    let spinner = session.out.spinner.clone();
    let registries = RegistryAccess { enabled: !args.no_probe, address: None };
    let settings =
        session.input.settings(Arc::new(move |message| spinner.say(message)), registries);
    let recording = Rc::new(RefCell::new(Recording::default()));
    let mut source = live::open(Settings { recording: Some(recording.clone()), ..settings })?;

    let (mut captured, namespace) = source.read(&session.input.scope())?;
    let options = Options { namespace: namespace.clone(), ..Options::default() };
    let mut skipped =
        study(source.as_mut(), &mut captured, |reader| diagnose(reader, &options).skipped);
    recording.borrow_mut().end_diagnosis();
    skipped.extend(study(source.as_mut(), &mut captured, |reader| {
        snapshot::ask_for_surroundings(reader, namespace.as_deref(), !args.no_catalogs);
        reader.skipped()
    }));
    skipped.sort();
    skipped.dedup();

    let written = destination.write(&captured, &recording.borrow(), namespace.as_deref())?;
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
        "Credentials are masked by their form and name. Look it over before you share it.",
    );
}
