//! `probe catalog`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::input::RegistryAccess;
use super::output::Format;
use super::{Outcome, Session};
use crate::catalog::rules;
use crate::model::{Address, Key, Reader, Skipped, Unchecked};
use crate::render::{Tone, content, report};
use crate::views::Status;
use crate::views::probe::{Probe, Probes, Request, probe};

const EXAMPLES: &str = "Examples:
  kubectl olm probe catalog operatorhubio-catalog
  kubectl olm probe catalog --all
  kubectl olm probe catalog my-index -n team-a --package my-operator
  kubectl olm probe catalog my-index --deep";

/// Try a registry, layer by layer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    target: Target,
}

#[derive(Debug, clap::Subcommand)]
enum Target {
    /// Say whether a catalog's registry answers, and where the way to it breaks
    #[command(aliases = ["catalogs", "catsrc", "catalogsource", "catalogsources", "clustercatalog", "clustercatalogs"], after_help = EXAMPLES)]
    Catalog(CatalogArgs),
}

#[derive(Debug, clap::Args)]
struct CatalogArgs {
    /// The catalog [default: all]
    #[arg(value_name = "NAME")]
    catalog: Option<String>,
    /// Probe every catalog in scope at once
    #[arg(long, conflicts_with = "catalog")]
    all: bool,
    /// The package to fetch with its head bundle [default: any]
    #[arg(long, value_name = "PACKAGE")]
    package: Option<String>,
    /// Dial this address from here, in place of a port-forward
    #[arg(long, value_name = "HOST:PORT", requires = "catalog", value_parser = address)]
    address: Option<String>,
    /// Also stream every bundle and apply the rules of `lint`
    #[arg(long)]
    deep: bool,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

fn address(text: &str) -> Result<String, &'static str> {
    Address::parse(text).map(|_| text.into())
}

#[derive(Serialize)]
struct View {
    #[serde(flatten)]
    probes: Probes,
    /// With `--deep`, by catalog.
    content: BTreeMap<Key, rules::LintReport>,
    /// The content that `--deep` could not stream.
    skipped: Vec<Skipped>,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let Target::Catalog(args) = &args.target;
    let mut study =
        session.open_with(RegistryAccess { enabled: true, address: args.address.clone() })?;
    let (options, only) = session.catalog_options(&mut study, args.catalog.as_deref())?;
    ensure!(
        args.address.is_none() || only.as_ref().is_some_and(|key| !key.namespace.is_empty()),
        "--address dials a gRPC registry, and a ClusterCatalog has none"
    );
    let request = Request {
        catalog: only.as_ref(),
        package: args.package.as_deref(),
        address: args.address.as_deref(),
    };
    let probes = study.view(|reader| probe(reader, &options, request));
    ensure!(!probes.probes.is_empty(), "found no catalog to probe");
    let (content, skipped) = if args.deep {
        study.view(|reader| check_content(reader, &probes))
    } else {
        Default::default()
    };
    let view = View { probes, content, skipped };

    session.out.show(args.output, &view, |page| {
        report::probe::text(page, &view.probes, |page, probe| {
            if let Some(checked) = view.content.get(&probe.catalog) {
                content::problems(page, checked);
            }
        });
        for gap in &view.skipped {
            page.paragraph(0, Tone::Warning, &format!("Not checked: {}: {}", gap.what, gap.why));
        }
    })?;
    let statuses = || view.probes.probes.iter().map(|probe| probe.status);
    let is_invalid =
        view.content.values().any(|checked| checked.verdict == rules::LintVerdict::Invalid);
    Ok(if is_invalid || statuses().any(|status| status == Status::Broken) {
        Outcome::FoundFault
    } else if statuses().all(|status| status == Status::NotVisible) && view.content.is_empty()
        || !view.skipped.is_empty()
    {
        Outcome::Undecided
    } else {
        Outcome::Sound
    })
}

fn check_content(
    reader: &Reader,
    probes: &Probes,
) -> (BTreeMap<Key, rules::LintReport>, Vec<Skipped>) {
    let is_up = |probe: &&Probe| {
        !probe.packages.is_empty() || reader.content_at_hand(&probe.catalog).is_some()
    };
    let checked = probes.probes.iter().filter(is_up).filter_map(|probe| {
        Some((probe.catalog.clone(), rules::check_served(reader.content(&probe.catalog)?)))
    });
    let checked = checked.collect();
    (
        checked,
        reader
            .skipped()
            .into_iter()
            .filter(|gap| matches!(gap.what, Unchecked::Content(_)))
            .collect(),
    )
}
