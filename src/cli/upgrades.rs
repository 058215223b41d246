//! `upgrades`.

use anyhow::Result;

use super::input::CatalogOverrides;
use super::output::{TableFlags, TableFormat};
use super::session::Study;
use super::{Outcome, Session};
use crate::diagnosis::Options;
use crate::model::Kind;
use crate::render::Tone;
use crate::render::resolution::{Columns, portabilities, upgrade_names, upgrades};
use crate::resolver::Observed;
use crate::resolver::upgrades::OpenShiftVersion;
use crate::views;

/// List each operator's way to its newest version, and what blocks it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm upgrades
  kubectl olm upgrades -n team-a -o wide
  kubectl olm upgrades --openshift 4.19
  kubectl olm upgrades --olm-v1
  kubectl olm upgrades --catalog olm/partners=./mirror

Exit codes: 1 if an operator is Blocked, blocks --openshift or fails --olm-v1.")]
pub struct Args {
    /// List only the operators that block the cluster's upgrade to this release
    #[arg(long, value_name = "4.N")]
    openshift: Option<OpenShiftVersion>,
    /// Say instead whether OLM v1 could install each operator of OLM v0, and why not
    #[arg(long, conflicts_with = "openshift")]
    olm_v1: bool,

    #[command(flatten)]
    catalogs: CatalogOverrides,
    #[command(flatten)]
    table: TableFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let mut study = session.open()?;
    args.catalogs.apply(&mut study.snapshot)?;
    let options = Options { namespace: study.namespace.clone(), ..Options::default() };
    let columns = Columns {
        namespace: options.namespace.is_none(),
        wide: args.table.output == TableFormat::Wide,
        headers: !args.table.no_headers,
    };
    if args.olm_v1 {
        return for_olm_v1(args, session, study, &options, columns);
    }
    let observed = study.view(|reader| {
        Observed::new(reader, views::upgrades::upgrades(reader, &options, args.openshift))
    });
    session.out.show(args.table.format(), &observed, |page| match args.table.output {
        TableFormat::Name => upgrade_names(page, &observed.answer),
        _ => upgrades(page, &observed, columns),
    })?;
    Ok(match &observed.answer {
        answer if answer.has_blocked() => Outcome::FoundFault,
        answer if answer.is_complete => Outcome::Sound,
        _ => Outcome::Undecided,
    })
}

fn for_olm_v1(
    args: &Args,
    session: &Session,
    mut study: Study,
    options: &Options,
    columns: Columns,
) -> Result<Outcome> {
    let observed =
        study.view(|reader| Observed::new(reader, views::upgrades::portabilities(reader, options)));
    let operators = &observed.answer.operators;
    session.out.show(args.table.format(), &observed, |page| match args.table.output {
        TableFormat::Name => operators.iter().for_each(|operator| {
            page.raw(&Tone::Plain.paint(&Kind::Csv.qualified(&operator.installed.csv)));
        }),
        _ => portabilities(page, &observed, columns),
    })?;
    Ok(match observed.answer.is_complete {
        _ if operators.iter().any(|operator| !operator.supported) => Outcome::FoundFault,
        true => Outcome::Sound,
        false => Outcome::Undecided,
    })
}
