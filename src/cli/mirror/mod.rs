//! `mirror`, and what its subcommands share: which clusters are read, and `--content`.

mod check;
mod plan;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::input::RegistryAccess;
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::Options;
use crate::source::content;
use crate::views::operators::ClusterOperators;

/// Check or write an ImageSetConfiguration for oc-mirror
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm mirror check imageset.yaml
  kubectl olm mirror plan > imageset.yaml")]
pub struct Args {
    #[command(subcommand)]
    command: MirrorCommand,
}

#[derive(Debug, clap::Subcommand)]
enum MirrorCommand {
    Check(check::Args),
    Plan(plan::Args),
}

#[derive(Debug, clap::Args)]
#[group(skip)]
struct MirrorFlags {
    /// Take this catalog's content from a folder, a file or another image, in place of a pull
    /// (repeatable)
    #[arg(long, value_name = "IMAGE=CONTENT", value_parser = parse_content)]
    content: Vec<(String, PathBuf)>,
    /// Read no cluster
    #[arg(long)]
    no_cluster: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    match &args.command {
        MirrorCommand::Check(args) => check::run(args, session),
        MirrorCommand::Plan(args) => plan::run(args, session),
    }
}

impl MirrorFlags {
    fn content_of(&self, image: &str) -> PathBuf {
        let found = self.content.iter().rfind(|(name, _)| bare(name) == bare(image));
        found.map_or_else(|| content::of_image(image), |(_, content)| content.clone())
    }

    /// Calls `read` for each dump, or for the cluster. With `is_optional`, a machine that has no
    /// kubeconfig has no cluster.
    fn clusters(
        &self,
        session: &Session,
        is_optional: bool,
        mut read: impl FnMut(&mut LoadedSource, &ClusterOperators),
    ) -> Result<Vec<ClusterOperators>> {
        let dumps = &session.input.from;
        if self.no_cluster {
            ensure!(dumps.is_empty(), "--no-cluster cannot be combined with --from");
            return Ok(Vec::new());
        }
        let settings = session.input.settings(Arc::new(|_| {}), RegistryAccess::default());
        let is_named = !dumps.is_empty() || !session.input.repeated_flags().is_empty();
        if is_optional
            && !is_named
            && let Err(why) = settings.connection.resolve()
        {
            session.out.note(&format!("Reading no cluster: {why:#}"));
            return Ok(Vec::new());
        }
        let mut operators = |mut loaded: LoadedSource| {
            loaded.require_namespace()?;
            let options = Options { namespace: loaded.namespace.clone(), ..Options::default() };
            let cluster = loaded.view(|reader| ClusterOperators::read(reader, &options));
            read(&mut loaded, &cluster);
            Ok(cluster)
        };
        match &dumps[..] {
            [] => Ok(vec![operators(session.open()?)?]),
            _ => dumps.iter().map(|dump| operators(session.for_dump(dump).open()?)).collect(),
        }
    }
}

fn bare(image: &str) -> &str {
    image.strip_prefix("docker://").unwrap_or(image)
}

fn parse_content(text: &str) -> Result<(String, PathBuf), &'static str> {
    let pair =
        text.split_once('=').filter(|(image, content)| !image.is_empty() && !content.is_empty());
    let (image, content) =
        pair.ok_or("expected IMAGE=CONTENT, such as example.com/index:v1=./catalog")?;
    Ok((image.to_owned(), content.into()))
}
