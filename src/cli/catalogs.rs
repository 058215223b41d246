//! `catalogs`.

use anyhow::{Result, ensure};

use super::output::{TableFlags, TableFormat};
use super::{ExitStatus, Session, fleet};
use crate::render::{self, Tone, report};
use crate::views::catalogs::{Catalogs, catalogs};
use crate::views::{Envelope, Status};

/// List the catalogs, with the cause when one is not ready
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm catalogs
  kubectl olm catalogs -o wide
  kubectl olm catalogs --contexts 'prod-*'
  kubectl olm catalogs olm/operatorhubio-catalog")]
pub struct Args {
    /// One catalog, to show in detail
    #[arg(value_name = "NAME")]
    catalog: Option<String>,
    #[command(flatten)]
    fleet: fleet::FleetFlags,
    #[command(flatten)]
    table: TableFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let TableFlags { output, no_headers } = args.table;
    let is_wide = output == TableFormat::Wide;
    if args.fleet.is_set() {
        ensure!(output != TableFormat::Name, "-o name cannot be combined with --contexts");
        let read = args.fleet.read(session, |session| read(args, session))?;
        return fleet::finish(&read, |view| {
            session.out.show(args.table.format(), view, |page| {
                render::fleet::catalogs(page, view, is_wide, !no_headers)
            })
        });
    }
    let (view, status) = read(args, session)?;
    session.out.show(args.table.format(), &view, |page| match output {
        TableFormat::Name => (view.body.catalogs.iter()).for_each(|catalog| {
            page.raw(&Tone::Plain.paint(&catalog.object_kind.qualified(&catalog.name)))
        }),
        TableFormat::Text if args.catalog.is_some() && !no_headers => {
            report::catalogs::detail(page, &view)
        }
        _ => report::catalogs::table(page, &view, is_wide, !no_headers),
    })?;
    Ok(status)
}

fn read(args: &Args, session: &Session) -> Result<(Envelope<Catalogs>, ExitStatus)> {
    let mut loaded = session.open()?;
    loaded.require_namespace()?;
    let (options, only) = session.catalog_options(&mut loaded, args.catalog.as_deref())?;
    let view = loaded.view(|reader| catalogs(reader, &options, only.as_ref()));
    let (objects, place) =
        (&loaded.snapshot.objects, options.namespace.as_deref().unwrap_or_default());
    let could_not_list = objects
        .catalogs
        .coverage
        .failure(place)
        .or(objects.cluster_catalogs.coverage.failure(""))
        .is_some();
    let status = match &view.body.catalogs[..] {
        [] if could_not_list => ExitStatus::Unknown,
        catalogs if catalogs.iter().any(|catalog| catalog.status == Status::Broken) => {
            ExitStatus::Failure
        }
        _ => ExitStatus::Success,
    };
    Ok((view, status))
}
