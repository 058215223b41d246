//! `mirror check`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{MirrorFlags, bare};
use crate::catalog::Location;
use crate::cli::output::Format;
use crate::cli::reporting::Threshold;
use crate::cli::{ExitStatus, Session};
use crate::diagnosis::Verdict;
use crate::model::text::list;
use crate::source::{imageset, text};
use crate::{render, views};

/// Show what an ImageSetConfiguration keeps, and what that breaks
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm mirror check imageset.yaml
  kubectl olm mirror check imageset.yaml --from east.tar.gz --from west.tar.gz
  kubectl olm mirror check imageset.yaml --no-cluster -o wide

It pulls the catalogs that the file names. Each --from is one cluster.")]
pub struct Args {
    /// The ImageSetConfiguration, or - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    mirror: MirrorFlags,
    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: Threshold,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: CheckFormat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum CheckFormat {
    Text,
    /// Also a table of what is kept
    Wide,
    Json,
    Yaml,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    let (name, bytes) = if is_stdin(&args.file) {
        ensure!(
            !session.input.from.iter().any(is_stdin),
            "FILE and --from cannot both read standard input"
        );
        (Location::STANDARD_INPUT.into(), text::read_bounded(std::io::stdin()))
    } else {
        (args.file.to_string_lossy(), text::read_file(&args.file))
    };
    let set = imageset::read(&bytes.with_context(|| format!("cannot read {name}"))?);
    let (mut clusters, mut contents) = (Vec::new(), Vec::new());
    if set.refusals.is_empty() {
        let images: Vec<&str> = set.catalogs.iter().map(|one| bare(&one.catalog)).collect();
        for (image, _) in &args.mirror.content {
            ensure!(
                images.contains(&bare(image)),
                "--content names {image}, but {name} lists {}",
                list(&images)
            );
        }
        clusters = args.mirror.clusters(session, true, |_, _| {})?;
        let load = |image| session.content().load(&args.mirror.content_of(image));
        contents = images
            .iter()
            .map(|image| load(image).map(Arc::new).map_err(|why| format!("{why:#}")))
            .collect();
    }
    let view = views::mirror::check(&name, &set, &contents, &clusters);
    let format = match args.output {
        CheckFormat::Text | CheckFormat::Wide => Format::Text,
        CheckFormat::Json => Format::Json,
        CheckFormat::Yaml => Format::Yaml,
    };
    session.out.show(format, &view, |page| {
        render::mirror::check(page, &view, args.output == CheckFormat::Wide)
    })?;
    Ok(match view.body.verdict {
        Verdict::Broken => ExitStatus::Failure,
        Verdict::Unknown => ExitStatus::Unknown,
        _ if args.fail_on == Threshold::Warning && !view.body.findings.is_empty() => {
            ExitStatus::Failure
        }
        _ => ExitStatus::Success,
    })
}
