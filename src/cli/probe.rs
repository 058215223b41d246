//! `probe catalog`.

use anyhow::{Result, ensure};

use super::input::RegistryAccess;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::catalog::rules::{self, LintVerdict};
use crate::model::Address;
use crate::model::text::mask;
use crate::render::{content, report};
use crate::source::content::configs_folder;
use crate::views::image_probe::{self, ImageFacts, node_architectures};
use crate::views::probe::{ProbeRequest, Probes, probe};
use crate::views::{Envelope, Status};

const EXAMPLES: &str = "Examples:
  kubectl olm probe catalog operatorhubio-catalog
  kubectl olm probe catalog --all
  kubectl olm probe catalog my-index -n team-a --package my-operator
  kubectl olm probe catalog my-index --deep
  kubectl olm probe catalog --image registry.example.com/index:v1 --arch arm64";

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
    /// Probe a catalog's image, before it is rolled out: IMAGE, or oci:PATH
    #[arg(long, value_name = "IMAGE", conflicts_with_all = ["catalog", "all", "address"])]
    image: Option<String>,
    /// With --image, the architectures that it must run on [default: those of the nodes]
    #[arg(long, value_name = "ARCH", value_delimiter = ',', requires = "image")]
    arch: Vec<String>,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

fn address(text: &str) -> Result<String, &'static str> {
    Address::parse(text).map(|_| text.into())
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let ProbeTarget::Catalog(args) = &args.target;
    if let Some(image) = &args.image {
        return of_image(image, args, session);
    }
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

fn of_image(name: &str, args: &CatalogArgs, session: &Session) -> Result<ExitStatus> {
    let nodes = match session.input.from.is_empty() && session.input.repeated_flags().is_empty() {
        _ if !args.arch.is_empty() => {
            Ok(args.arch.iter().map(|arch| as_go_names_it(arch).to_owned()).collect())
        }
        true => session
            .open()
            .map_err(|_| "no cluster was read".to_owned())
            .and_then(|mut loaded| loaded.view(node_architectures)),
        false => session.open()?.view(node_architectures),
    };
    let (reader, words) = (session.content(), |error: anyhow::Error| format!("{error:#}"));
    let facts = reader.open_image(name).map_err(words).map(|image| {
        let content = reader.read_image(&image).map_err(words).map(|files| {
            let packages = files.blobs.packages.iter().map(|package| package.name.clone());
            (packages.collect(), rules::lint(files.blobs, files.problems, None))
        });
        let folder = configs_folder(&image).map(str::to_owned).map_err(words);
        ImageFacts { digest: image.digest, architectures: image.architectures, folder, content }
    });
    let view = Envelope::local(image_probe::probe(
        &mask(name.to_owned()),
        facts,
        &nodes,
        args.package.as_deref(),
    ));
    session.out.show(args.output, &view, |page| content::image_probe(page, &view.body))?;
    Ok(match view.body.status {
        Status::Sound => ExitStatus::Success,
        Status::Broken => ExitStatus::Failure,
        _ => ExitStatus::Unknown,
    })
}

/// `uname -m` has other names for two architectures.
fn as_go_names_it(architecture: &str) -> &str {
    match architecture {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    }
}
