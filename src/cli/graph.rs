//! `graph`: a package's upgrade graph.

use anyhow::Result;
use clap::ValueEnum;

use super::output::Format;
use super::{ExitStatus, Session, browsing};
use crate::render::content::graph::{GraphLayout, dot, mermaid, terminal};
use crate::views::Envelope;
use crate::views::graph::{self, Graph, GraphQuery};

/// Draw the upgrade graph of a package's channel
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm graph etcd -n team-a   with the installed version and its path
  kubectl olm graph etcd --channel stable -o dot | dot -Tsvg > etcd.svg
  kubectl olm graph etcd --dir ./catalog --installed 0.9.0 -o mermaid")]
pub struct Args {
    /// The package's name
    package: String,
    #[command(flatten)]
    catalogs: browsing::BrowseFlags,
    /// The channel to draw [default: that of a Subscription, or the package's]
    #[arg(long)]
    channel: Option<String>,
    /// Mark this version or CSV as installed [default: those of the Subscriptions]
    #[arg(long, value_name = "VERSION")]
    installed: Option<String>,
    /// Draw every version and edge, however long the channel is
    #[arg(long)]
    full: bool,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: GraphFormat,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum GraphFormat {
    Text,
    Mermaid,
    Dot,
    Json,
    Yaml,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let query = GraphQuery {
        package: &args.package,
        channel: args.channel.as_deref(),
        installed: args.installed.as_deref(),
    };
    let show = |envelope: &Envelope<Graph>| {
        let layout = GraphLayout::new(&envelope.body, args.full);
        let format = match args.output {
            GraphFormat::Mermaid => return session.out.print(&mermaid(&layout)),
            GraphFormat::Dot => return session.out.print(&dot(&layout)),
            GraphFormat::Text => Format::Text,
            GraphFormat::Json => Format::Json,
            GraphFormat::Yaml => Format::Yaml,
        };
        session.out.show(format, envelope, |page| terminal(page, &layout))
    };
    args.catalogs.run(session, |catalogs| graph::of(catalogs, query), show)
}
