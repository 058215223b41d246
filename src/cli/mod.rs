//! The command line: flags in, exit code out. One file for each subcommand.

mod browsing;
mod catalogs;
mod completion;
mod diff;
mod doctor;
mod expect;
mod explain;
mod fleet;
mod graph;
mod input;
mod leftovers;
mod lint;
mod mirror;
mod output;
mod packages;
mod plan;
mod probe;
mod releases;
mod reporting;
mod resolve;
mod session;
mod snapshot;
mod upgrades;
mod validate;
mod validate_files;
mod version;
mod wait;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use session::Session;

/// The plugin's name under kubectl and oc.
pub const NAME: &str = "olm";

#[derive(Debug, Parser)]
#[command(
    name = "kubectl-olm",
    bin_name = "kubectl olm",
    version,
    about = "Shows why an OLM operator does not install or upgrade, and how to fix it",
    max_term_width = 80,
    after_help = "Examples:
  kubectl olm doctor                 what is wrong in the cluster, and the fix
  kubectl olm validate my-operator   where one operator's chain breaks
  kubectl olm doctor --from dump.tar.gz

Exit codes: 0 no error found, 1 an error found, 2 could not do the job."
)]
pub struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    #[command(flatten)]
    output: output::OutputFlags,
    #[command(flatten)]
    input: input::InputFlags,
}

#[derive(Debug, Subcommand)]
enum CliCommand {
    Doctor(doctor::Args),
    #[command(aliases = ["catalog", "catsrc", "catalogsource", "catalogsources", "clustercatalog", "clustercatalogs"])]
    Catalogs(catalogs::Args),
    Probe(probe::Args),
    Validate(validate::Args),
    Explain(explain::Args),
    Plan(plan::Args),
    Leftovers(leftovers::Args),
    Resolve(resolve::Args),
    Upgrades(upgrades::Args),
    Packages(packages::Args),
    Graph(graph::Args),
    Lint(lint::Args),
    Diff(diff::Args),
    Mirror(mirror::Args),
    Snapshot(snapshot::Args),
    Completion(completion::Args),
    Version(version::Args),
}

/// How a command that did its job ends. One that could not returns an error, which is exit 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ExitStatus {
    Success = 0,
    Failure = 1,
    /// The report was printed, but too little could be read for a verdict.
    Unknown = 2,
}

pub fn main() -> ExitCode {
    if let Some(code) = completion::answer_shell() {
        return code;
    }
    let cli = Cli::parse();
    let session = Session::new(cli.input, &cli.output);
    let status = match cli.command {
        CliCommand::Doctor(args) => doctor::run(&args, &session),
        CliCommand::Catalogs(args) => catalogs::run(&args, &session),
        CliCommand::Probe(args) => probe::run(&args, &session),
        CliCommand::Validate(args) => validate::run(&args, &session),
        CliCommand::Explain(args) => explain::run(&args, &session),
        CliCommand::Plan(args) => plan::run(&args, &session),
        CliCommand::Leftovers(args) => leftovers::run(&args, &session),
        CliCommand::Resolve(args) => resolve::run(&args, &session),
        CliCommand::Upgrades(args) => upgrades::run(&args, &session),
        CliCommand::Packages(args) => packages::run(&args, &session),
        CliCommand::Graph(args) => graph::run(&args, &session),
        CliCommand::Lint(args) => lint::run(&args, &session),
        CliCommand::Diff(args) => diff::run(&args, &session),
        CliCommand::Mirror(args) => mirror::run(&args, &session),
        CliCommand::Snapshot(args) => snapshot::run(&args, &session),
        CliCommand::Completion(args) => completion::run(&args, &session),
        CliCommand::Version(args) => version::run(&args, &session),
    };
    session.out.spinner.clear();
    ExitCode::from(status.unwrap_or_else(|error| {
        session.out.error(&error);
        ExitStatus::Unknown
    }) as u8)
}
