//! `packages`: the packages of the catalogs.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::output::Format;
use super::{ExitStatus, Session, browsing};
use crate::render::content::{self, packages as draw};
use crate::views::Envelope;
use crate::views::install::{self, InstallRequest};
use crate::views::packages::{self, PackageList};

/// List the packages of the catalogs, or show one package
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm packages                    all packages, read from the registries
  kubectl olm packages post -n team-a     those with post in the name
  kubectl olm packages etcd               channels, install modes, dependencies
  kubectl olm packages etcd -o manifests  the YAML that installs it
  kubectl olm packages --dir ./catalog    from a folder, without a cluster
  kubectl olm packages --image registry.example.com/catalogs/index:v1")]
pub struct Args {
    /// A package's name, or part of one
    word: Option<String>,
    #[command(flatten)]
    catalogs: browsing::BrowseFlags,
    /// With -o manifests, the channel to subscribe to [default: the package's]
    #[arg(long)]
    channel: Option<String>,
    /// With -o manifests, the namespaces to watch [default: all, or else its own]
    #[arg(long, value_name = "NAMESPACE", value_delimiter = ',')]
    target_namespace: Vec<String>,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: PackagesFormat,
    /// Leave out the table's header
    #[arg(long)]
    no_headers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PackagesFormat {
    Text,
    Wide,
    Name,
    Json,
    Yaml,
    Manifests,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let format = match args.output {
        PackagesFormat::Manifests => return print_manifests(args, session),
        PackagesFormat::Json => Format::Json,
        PackagesFormat::Yaml => Format::Yaml,
        PackagesFormat::Text | PackagesFormat::Wide | PackagesFormat::Name => Format::Text,
    };
    ensure!(
        args.channel.is_none() && args.target_namespace.is_empty(),
        "--channel and --target-namespace require -o manifests"
    );
    let wants_table =
        args.no_headers || matches!(args.output, PackagesFormat::Wide | PackagesFormat::Name);
    let view = if wants_table { packages::list } else { packages::search };
    let show = |envelope: &Envelope<PackageList>| {
        let listing = &envelope.body;
        session.out.show(format, envelope, |page| match args.output {
            PackagesFormat::Name => draw::names(page, listing),
            PackagesFormat::Wide => draw::wide_table(page, listing, !args.no_headers),
            _ if listing.has_details() => draw::details(page, listing),
            _ => draw::table(page, listing, !args.no_headers),
        })
    };
    args.catalogs.run(
        session,
        |catalogs| view(catalogs, args.word.as_deref().unwrap_or_default()),
        show,
    )
}

fn print_manifests(args: &Args, session: &Session) -> Result<ExitStatus> {
    let package = args.word.as_deref().context("-o manifests requires a package name")?;
    let browsing::BrowseFlags { source, olm_v1, .. } = &args.catalogs;
    ensure!(
        args.catalogs.content().is_none()
            || *olm_v1
            || source.as_ref().is_some_and(|source| source.contains('/')),
        "a Subscription names a CatalogSource: add --source NAMESPACE/NAME to --dir or --image"
    );
    let request = InstallRequest {
        package,
        channel: args.channel.as_deref(),
        targets: &args.target_namespace,
    };
    let show = |plan: &Envelope<_>| session.out.print(&content::manifests(&plan.body)?);
    args.catalogs.run(session, |catalogs| install::plan(catalogs, request), show)
}
