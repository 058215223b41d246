//! `catalogs`.

use anyhow::Result;

use super::output::{TableFlags, TableFormat};
use super::{Outcome, Session};
use crate::diagnosis::views::{Status, catalogs, lookup};
use crate::render::{Tone, report};

/// List the CatalogSources, with the cause when one is not ready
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

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let mut study = session.open()?;
    let options = session.options(&study);
    let find = |word: &String| {
        study.view(|reader| lookup::catalog(reader, options.namespace.as_deref(), word))
    };
    let only = args.catalog.as_ref().map(find).transpose()?;
    let view = study.view(|reader| catalogs::catalogs(reader, &options, only.as_ref()));
    session.out.show(args.table.format(), &view, |page| match args.table.output {
        TableFormat::Name => (view.catalogs.iter()).for_each(|catalog| {
            page.raw(
                &Tone::Plain.paint(&format!("catalogsource.operators.coreos.com/{}", catalog.name)),
            )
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
    let could_not_list = study
        .snapshot
        .objects
        .catalogs
        .coverage
        .failure(options.namespace.as_deref().unwrap_or_default())
        .is_some();
    Ok(match &view.catalogs[..] {
        [] if could_not_list => Outcome::Undecided,
        catalogs if catalogs.iter().any(|catalog| catalog.status == Status::Broken) => {
            Outcome::FoundFault
        }
        _ => Outcome::Sound,
    })
}
