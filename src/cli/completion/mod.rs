//! `completion`: scripts for the shells, and Tab through kubectl and oc.

mod offers;
mod request;
mod shims;
mod values;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;
use serde_json::json;

use super::output::Format;
use super::{Cli, ExitStatus, Session};
use crate::render::Tone;
use crate::views::Envelope;

pub use request::answer_shell;

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// Set up Tab completion
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm completion install         Tab after `kubectl olm` and `oc olm`
  kubectl olm completion install --dir ~/bin
  source <(kubectl olm completion bash)  Tab after `kubectl-olm`

Tab after `kubectl olm` needs kubectl's own completion to be loaded as well:
see `kubectl completion --help`.")]
pub struct Args {
    /// `install` for kubectl and oc, or a shell to print the script of `kubectl-olm` for
    #[arg(value_name = "WHAT")]
    what: CompletionTarget,
    /// With install, a folder on PATH to write to [default: that of kubectl-olm]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
    /// With install, replace files that have other content
    #[arg(long)]
    force: bool,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum CompletionTarget {
    Install,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    match args.what {
        CompletionTarget::Install => install(args, session),
        CompletionTarget::Bash => print_script(Shell::Bash, args, session),
        CompletionTarget::Zsh => print_script(Shell::Zsh, args, session),
        CompletionTarget::Fish => print_script(Shell::Fish, args, session),
        CompletionTarget::Powershell => print_script(Shell::PowerShell, args, session),
    }?;
    Ok(ExitStatus::Success)
}

fn print_script(shell: Shell, args: &Args, session: &Session) -> Result<()> {
    ensure!(args.dir.is_none() && !args.force, "--dir and --force require `completion install`");
    let script = script(shell)?;
    let value = json!({"shell": shell.to_string(), "script": script});
    session.out.show(args.output, &Envelope::local(value), |page| page.raw(&script))
}

fn script(shell: Shell) -> Result<String> {
    // With a hyphen in the program's name, clap_complete's bash script matches no subcommand.
    let name = if shell == Shell::Bash { PROGRAM.replace('-', "_") } else { PROGRAM.into() };
    // `help` would repeat the whole tree of subcommands.
    let mut command = Cli::command().disable_help_subcommand(true);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, &name, &mut script);
    Ok(String::from_utf8(script)?.replace(&format!(" {name}\n"), &format!(" {PROGRAM}\n")))
}

fn install(args: &Args, session: &Session) -> Result<()> {
    let installed = shims::install(args.dir.as_deref(), args.force)?;
    session.out.show(args.output, &Envelope::local(&installed), |page| {
        for file in &installed.files {
            page.marked(0, Tone::Good, Tone::Plain, &format!("Installed {}", file.display()));
        }
        for warning in &installed.warnings {
            page.marked(0, Tone::Warning, Tone::Plain, warning);
        }
        page.blank();
        page.paragraph(
            0,
            Tone::Plain,
            "Tab works once kubectl's or oc's own completion is loaded:",
        );
        page.command(2, "kubectl completion --help");
    })
}
