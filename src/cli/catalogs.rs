//! `catalogs`.

use anyhow::Result;

use super::output::{TableFlags, TableFormat};
use super::{ExitStatus, Session};
use crate::render::{Tone, report};
use crate::views::{Status, catalogs};

/// List the catalogs, with the cause when one is not ready
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm catalogs
  kubectl olm catalogs -o wide
  kubectl olm catalogs olm/operatorhubio-catalog")]
pub struct Args {
    /// One catalog, to show in detail
    #[arg(value_name = "NAME")]
    catalog: Option<String>,
    #[command(flatten)]
    table: TableFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let mut loaded = session.open()?;
    loaded.require_namespace()?;
    let (options, only) = session.catalog_options(&mut loaded, args.catalog.as_deref())?;
    let view = loaded.view(|reader| catalogs::catalogs(reader, &options, only.as_ref()));
    session.out.show(args.table.format(), &view, |page| match args.table.output {
        TableFormat::Name => (view.body.catalogs.iter()).for_each(|catalog| {
            page.raw(&Tone::Plain.paint(&catalog.object_kind.qualified(&catalog.name)))
        }),
        TableFormat::Text if only.is_some() && !args.table.no_headers => {
            report::catalogs::detail(page, &view)
        }
        format => report::catalogs::table(
            page,
            &view,
            format == TableFormat::Wide,
            !args.table.no_headers,
        ),
    })?;
    let (objects, place) =
        (&loaded.snapshot.objects, options.namespace.as_deref().unwrap_or_default());
    let could_not_list = objects
        .catalogs
        .coverage
        .failure(place)
        .or(objects.cluster_catalogs.coverage.failure(""))
        .is_some();
    Ok(match &view.body.catalogs[..] {
        [] if could_not_list => ExitStatus::Unknown,
        catalogs if catalogs.iter().any(|catalog| catalog.status == Status::Broken) => {
            ExitStatus::Failure
        }
        _ => ExitStatus::Success,
    })
}
