//! `lint`: is a file-based catalog valid, and what would it break.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use super::output::Format;
use super::reporting::Threshold;
use super::{ExitStatus, Session};
use crate::catalog::Catalog;
use crate::catalog::rules::{self, LintSeverity, LintVerdict, Rule};
use crate::render::{annotations, content};
use crate::views::CatalogSet;

/// Check a file-based catalog: the verdict of `opm validate`, and what it misses
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm lint ./catalog
  kubectl olm lint catalog.yaml -o github         annotations for GitHub Actions
  kubectl olm lint ./new --against ./old          what the new one removes
  kubectl olm lint ./new --against olm/partners   the same, from a live catalog
  kubectl olm lint ./catalog --fail-on warning --allow dependency-unmet")]
pub struct Args {
    /// The catalog: a folder, one file, docker://IMAGE or oci:PATH
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    dir: PathBuf,
    /// Also warn about what was removed since OLD: content as above, or a CatalogSource as NAMESPACE/NAME
    #[arg(long, value_name = "OLD", value_hint = clap::ValueHint::DirPath)]
    against: Option<PathBuf>,
    /// The least severe problem that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: Threshold,
    /// Leave out the warnings with these codes
    #[arg(long, value_name = "CODE", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(warnings().map(Rule::code)))]
    allow: Vec<String>,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: LintFormat,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum LintFormat {
    Text,
    Json,
    Yaml,
    Sarif,
    Github,
}

fn warnings() -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(|rule| rule.severity() == LintSeverity::Warning)
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let reading = session.content().read(&args.dir)?;
    let old = args.against.as_deref().map(|old| read_old(old, session)).transpose()?;
    let mut report = rules::lint(reading.blobs, reading.problems, old.as_deref());
    let is_allowed = |rule: &Rule| args.allow.iter().any(|code| code == rule.code());
    report.allow(&warnings().filter(is_allowed).collect::<Vec<_>>());
    let show = |format| session.out.show(format, &report, |page| content::problems(page, &report));
    match args.output {
        LintFormat::Text => show(Format::Text),
        LintFormat::Json => show(Format::Json),
        LintFormat::Yaml => show(Format::Yaml),
        LintFormat::Sarif => session.out.print(&annotations::sarif(&(&report).into())),
        LintFormat::Github => session.out.print(&annotations::github(&(&report).into())),
    }?;
    Ok(match report.verdict {
        LintVerdict::Unknown => ExitStatus::Unknown,
        LintVerdict::Valid if report.problems.is_empty() || args.fail_on == Threshold::Error => {
            ExitStatus::Success
        }
        LintVerdict::Valid | LintVerdict::Invalid => ExitStatus::Failure,
    })
}

fn read_old(old: &Path, session: &Session) -> Result<Arc<Catalog>> {
    let name = old.to_string_lossy();
    let may_be_key = !name.starts_with(['.', '/'])
        && !name.contains(['\\', ':'])
        && name.matches('/').count() <= 1;
    if old.exists() || !may_be_key {
        return session.content().load(old).map(Arc::new).context("--against");
    }
    let from_cluster = || {
        let content =
            session.open()?.view(|r| CatalogSet::new(r, None, Some(&name), false)?.sole_content());
        anyhow::Ok(content?)
    };
    from_cluster().with_context(|| {
        format!("--against {name} is not a folder, and reading it as a CatalogSource failed")
    })
}
