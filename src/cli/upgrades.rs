//! `upgrades`.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::input::CatalogOverrides;
use super::output::Format;
use super::session::LoadedSource;
use super::{ExitStatus, Session, fleet};
use crate::diagnosis::Options;
use crate::model::Kind;
use crate::render::Tone;
use crate::render::fleet::matrix;
use crate::render::resolution::{Columns, upgrade_names, upgrades, v1_support};
use crate::resolver::upgrades::OpenShiftVersion;
use crate::views::fleet::{ContextResult, Fleet};
use crate::views::upgrades::Upgrades;
use crate::views::{self, Envelope};

/// List each operator's upgrade path, and what blocks it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm upgrades
  kubectl olm upgrades -n team-a -o wide
  kubectl olm upgrades --openshift 4.19
  kubectl olm upgrades --openshift 4.20 --pull
  kubectl olm upgrades --olm-v1
  kubectl olm upgrades --contexts 'prod-*' -o csv
  kubectl olm upgrades --catalog olm/partners=./mirror

Exits 1 if an operator is Blocked, blocks --openshift or fails --olm-v1.")]
pub struct Args {
    /// List only the operators that block the cluster's upgrade to this release
    #[arg(long, value_name = "4.N")]
    openshift: Option<OpenShiftVersion>,
    /// Show instead whether OLM v1 could install each operator of OLM v0, and why not
    #[arg(long, conflicts_with_all = ["openshift", "contexts"])]
    olm_v1: bool,

    #[command(flatten)]
    catalogs: CatalogOverrides,
    #[command(flatten)]
    releases: super::releases::ReleaseFlags,
    #[command(flatten)]
    fleet: fleet::FleetFlags,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: UpgradesFormat,
    /// Leave out the table's header
    #[arg(long)]
    no_headers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum UpgradesFormat {
    Text,
    Wide,
    Name,
    Json,
    Yaml,
    Markdown,
    Csv,
}

impl Args {
    fn format(&self) -> Format {
        match self.output {
            UpgradesFormat::Json => Format::Json,
            UpgradesFormat::Yaml => Format::Yaml,
            _ => Format::Text,
        }
    }

    /// These formats have a column for each cluster, even if there is one.
    fn is_for_export(&self) -> bool {
        matches!(self.output, UpgradesFormat::Markdown | UpgradesFormat::Csv)
    }

    fn open(&self, session: &Session) -> Result<(LoadedSource, Options)> {
        self.catalogs.read(session)?;
        let mut loaded = session.open()?;
        loaded.require_namespace()?;
        self.catalogs.apply(session, &mut loaded.snapshot)?;
        let options = Options { namespace: loaded.namespace.clone(), ..Options::default() };
        Ok((loaded, options))
    }

    fn columns(&self, options: &Options) -> Columns {
        let wide = self.output == UpgradesFormat::Wide;
        Columns { namespace: options.namespace.is_none(), wide, headers: !self.no_headers }
    }
}

type Answer = (Envelope<Upgrades>, ExitStatus);

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    if args.fleet.is_set() {
        ensure!(args.output != UpgradesFormat::Name, "-o name cannot be combined with --contexts");
        let read = args.fleet.read(session, |session| {
            let (mut loaded, options) = args.open(session)?;
            Ok(answer(args, &mut loaded, &options))
        })?;
        return as_matrix(args, session, &read);
    }
    ensure!(!(args.olm_v1 && args.is_for_export()), "--olm-v1 is not printed as markdown or csv");
    let (mut loaded, options) = args.open(session)?;
    if let Some(target) = args.openshift.filter(|_| args.releases.is_given()) {
        let is_table = !args.is_for_export() && args.output != UpgradesFormat::Name;
        ensure!(is_table, "--pull and --catalog-at are printed as text, json or yaml");
        return args.releases.run(target, (args.format(), !args.no_headers), session, loaded);
    }
    if args.olm_v1 {
        return for_olm_v1(args, session, loaded, &options);
    }
    let (envelope, status) = answer(args, &mut loaded, &options);
    if args.is_for_export() {
        let name = session.context_of(&loaded).unwrap_or("VERSION");
        let clusters = vec![ContextResult::new(name, Ok((envelope, status)))];
        return as_matrix(args, session, &Fleet { clusters });
    }
    session.out.show(args.format(), &envelope, |page| match args.output {
        UpgradesFormat::Name => upgrade_names(page, &envelope.body),
        _ => upgrades(page, &envelope, args.columns(&options)),
    })?;
    Ok(status)
}

fn answer(args: &Args, loaded: &mut LoadedSource, options: &Options) -> Answer {
    let envelope = loaded.view(|reader| {
        Envelope::new(reader, views::upgrades::upgrades(reader, options, args.openshift))
    });
    let status = match &envelope.body {
        answer if answer.has_blocked() => ExitStatus::Failure,
        answer if answer.is_complete => ExitStatus::Success,
        _ => ExitStatus::Unknown,
    };
    (envelope, status)
}

fn as_matrix(args: &Args, session: &Session, read: &Fleet<Answer>) -> Result<ExitStatus> {
    let (out, with_headers) = (&session.out, !args.no_headers);
    fleet::finish(read, |view| match args.output {
        UpgradesFormat::Markdown => out.print(&matrix::markdown(view)),
        UpgradesFormat::Csv => {
            // CSV has no place for them.
            view.skipped.iter().for_each(|gap| out.note(&format!("Not checked: {gap}")));
            out.print(&matrix::csv(&view.body, with_headers))
        }
        _ => out.show(args.format(), view, |page| matrix::text(page, view, with_headers)),
    })
}

fn for_olm_v1(
    args: &Args,
    session: &Session,
    mut loaded: LoadedSource,
    options: &Options,
) -> Result<ExitStatus> {
    let envelope =
        loaded.view(|reader| Envelope::new(reader, views::upgrades::v1_support(reader, options)));
    let operators = &envelope.body.operators;
    session.out.show(args.format(), &envelope, |page| match args.output {
        UpgradesFormat::Name => operators.iter().for_each(|operator| {
            page.raw(&Tone::Plain.paint(&Kind::Csv.qualified(&operator.installed.csv)));
        }),
        _ => v1_support(page, &envelope, args.columns(options)),
    })?;
    Ok(match envelope.body.is_complete {
        _ if operators.iter().any(|operator| !operator.supported) => ExitStatus::Failure,
        true => ExitStatus::Success,
        false => ExitStatus::Unknown,
    })
}
