//! `probe catalog`.

use anyhow::{Result, ensure};

use super::input::RegistryAccess;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::catalog::rules::LintVerdict;
use crate::model::Address;
use crate::render::report;
use crate::views::Status;
use crate::views::probe::{ProbeRequest, Probes, probe};

const EXAMPLES: &str = "Examples:
  kubectl olm probe catalog operatorhubio-catalog
  kubectl olm probe catalog --all
  kubectl olm probe catalog my-index -n team-a --package my-operator
  kubectl olm probe catalog my-index --deep";

/// Test a registry, layer by layer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    target: ProbeTarget,
}

#[derive(Debug, clap::Subcommand)]
enum ProbeTarget {
    /// Test whether a catalog's registry answers, and show the layer that fails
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
    /// Connect to this address directly, instead of a port-forward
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

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let ProbeTarget::Catalog(args) = &args.target;
    let mut loaded =
        session.open_with(RegistryAccess { enabled: true, address: args.address.clone() })?;
    let (options, only) = session.catalog_options(&mut loaded, args.catalog.as_deref())?;
    ensure!(
        args.address.is_none() || only.as_ref().is_some_and(|key| !key.namespace.is_empty()),
        "--address connects to a gRPC registry, and a ClusterCatalog has none"
    );
    let request = ProbeRequest {
        catalog: only.as_ref(),
        package: args.package.as_deref(),
        address: args.address.as_deref(),
        deep: args.deep,
    };
    let view = loaded.view(|reader| probe(reader, &options, request));
    let Probes { probes, content } = &view.body;
    ensure!(!probes.is_empty(), "found no catalog to probe");
    session.out.show(args.output, &view, |page| report::probe::text(page, &view))?;

    let is_broken = probes.iter().any(|probe| probe.status == Status::Broken)
        || content.values().any(|report| report.verdict == LintVerdict::Invalid);
    let is_untried =
        probes.iter().all(|probe| probe.status == Status::NotVisible) && content.is_empty();
    Ok(if is_broken {
        ExitStatus::Failure
    } else if is_untried || !view.skipped.is_empty() {
        ExitStatus::Unknown
    } else {
        ExitStatus::Success
    })
}
