//! `packages`: what the catalogs offer.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::output::Format;
use super::{Outcome, Session, browsing};
use crate::render::content::{self, packages as draw};
use crate::views::install::{self, InstallRequest};
use crate::views::packages::{self, PackageList};

/// List what the catalogs offer, or show one package
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm packages                    all packages, read from the registries
  kubectl olm packages post -n team-a     those with post in the name
  kubectl olm packages etcd               channels, install modes, dependencies
  kubectl olm packages etcd -o manifests  the YAML that installs it
  kubectl olm packages --dir ./catalog    from a folder, without a cluster")]
pub struct Args {
    /// A package's name, or part of one
    word: Option<String>,
    #[command(flatten)]
    catalogs: browsing::Flags,
    /// With -o manifests, the channel to subscribe to [default: the package's]
    #[arg(long)]
    channel: Option<String>,
    /// With -o manifests, the namespaces to watch [default: all, or else its own]
    #[arg(long, value_name = "NAMESPACE", value_delimiter = ',')]
    target_namespace: Vec<String>,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Output,
    /// Leave out the table's header
    #[arg(long)]
    no_headers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Output {
    Text,
    Wide,
    Name,
    Json,
    Yaml,
    Manifests,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let format = match args.output {
        Output::Manifests => return print_manifests(args, session),
        Output::Json => Format::Json,
        Output::Yaml => Format::Yaml,
        Output::Text | Output::Wide | Output::Name => Format::Text,
    };
    ensure!(
        args.channel.is_none() && args.target_namespace.is_empty(),
        "--channel and --target-namespace go with -o manifests"
    );
    let wants_table = args.no_headers || matches!(args.output, Output::Wide | Output::Name);
    let view = if wants_table { packages::list } else { packages::search };
    let show = |listing: PackageList| {
        session.out.show(format, &listing, |page| match args.output {
            Output::Name => draw::names(page, &listing),
            Output::Wide => draw::wide_table(page, &listing, !args.no_headers),
            _ if listing.has_details() => draw::details(page, &listing),
            _ => draw::table(page, &listing, !args.no_headers),
        })
    };
    args.catalogs.run(
        session,
        |catalogs| view(catalogs, args.word.as_deref().unwrap_or_default()),
        show,
    )
}

fn print_manifests(args: &Args, session: &Session) -> Result<Outcome> {
    let package = args.word.as_deref().context("-o manifests needs a package's name")?;
    let browsing::Flags { dir, source, olm_v1, .. } = &args.catalogs;
    ensure!(
        dir.is_none() || *olm_v1 || source.as_ref().is_some_and(|source| source.contains('/')),
        "a Subscription names a CatalogSource: add --source NAMESPACE/NAME to --dir"
    );
    let request = InstallRequest {
        package,
        channel: args.channel.as_deref(),
        targets: &args.target_namespace,
    };
    let show = |plan| session.out.print(&content::manifests(&plan)?);
    args.catalogs.run(session, |catalogs| install::plan(catalogs, request), show)
}
