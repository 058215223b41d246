//! `upgrades`.

use anyhow::Result;

use super::input::CatalogOverrides;
use super::output::{TableFlags, TableFormat};
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::Options;
use crate::model::Kind;
use crate::render::Tone;
use crate::render::resolution::{Columns, upgrade_names, upgrades, v1_support};
use crate::resolver::upgrades::OpenShiftVersion;
use crate::views;
use crate::views::Envelope;

/// List each operator's upgrade path, and what blocks it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm upgrades
  kubectl olm upgrades -n team-a -o wide
  kubectl olm upgrades --openshift 4.19
  kubectl olm upgrades --olm-v1
  kubectl olm upgrades --catalog olm/partners=./mirror

Exits 1 if an operator is Blocked, blocks --openshift or fails --olm-v1.")]
pub struct Args {
    /// List only the operators that block the cluster's upgrade to this release
    #[arg(long, value_name = "4.N")]
    openshift: Option<OpenShiftVersion>,
    /// Show instead whether OLM v1 could install each operator of OLM v0, and why not
    #[arg(long, conflicts_with = "openshift")]
    olm_v1: bool,

    #[command(flatten)]
    catalogs: CatalogOverrides,
    #[command(flatten)]
    table: TableFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let mut loaded = session.open()?;
    loaded.require_namespace()?;
    args.catalogs.apply(&mut loaded.snapshot)?;
    let options = Options { namespace: loaded.namespace.clone(), ..Options::default() };
    let columns = Columns {
        namespace: options.namespace.is_none(),
        wide: args.table.output == TableFormat::Wide,
        headers: !args.table.no_headers,
    };
    if args.olm_v1 {
        return for_olm_v1(args, session, loaded, &options, columns);
    }
    let envelope = loaded.view(|reader| {
        Envelope::new(reader, views::upgrades::upgrades(reader, &options, args.openshift))
    });
    session.out.show(args.table.format(), &envelope, |page| match args.table.output {
        TableFormat::Name => upgrade_names(page, &envelope.body),
        _ => upgrades(page, &envelope, columns),
    })?;
    Ok(match &envelope.body {
        answer if answer.has_blocked() => ExitStatus::Failure,
        answer if answer.is_complete => ExitStatus::Success,
        _ => ExitStatus::Unknown,
    })
}

fn for_olm_v1(
    args: &Args,
    session: &Session,
    mut loaded: LoadedSource,
    options: &Options,
    columns: Columns,
) -> Result<ExitStatus> {
    let envelope =
        loaded.view(|reader| Envelope::new(reader, views::upgrades::v1_support(reader, options)));
    let operators = &envelope.body.operators;
    session.out.show(args.table.format(), &envelope, |page| match args.table.output {
        TableFormat::Name => operators.iter().for_each(|operator| {
            page.raw(&Tone::Plain.paint(&Kind::Csv.qualified(&operator.installed.csv)));
        }),
        _ => v1_support(page, &envelope, columns),
    })?;
    Ok(match envelope.body.is_complete {
        _ if operators.iter().any(|operator| !operator.supported) => ExitStatus::Failure,
        true => ExitStatus::Success,
        false => ExitStatus::Unknown,
    })
}
