//! The command line: flags in, exit code out. One file for each subcommand.

mod browsing;
mod catalogs;
mod completion;
mod doctor;
mod explain;
mod graph;
mod input;
mod lint;
mod output;
mod packages;
mod probe;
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
    about = "Says why an OLM operator does not install or upgrade, and what heals it",
    max_term_width = 80,
    after_help = "Examples:
  kubectl olm doctor                 what is wrong in the cluster, and the fix
  kubectl olm validate my-operator   where one operator's chain breaks
  kubectl olm doctor --from dump.tar.gz

Exit codes: 0 no error found, 1 an error found, 2 could not do the job."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: output::Flags,
    #[command(flatten)]
    input: input::Flags,
}

#[derive(Debug, Subcommand)]
enum Command {
    Doctor(doctor::Args),
    #[command(aliases = ["catalog", "catsrc", "catalogsource", "catalogsources", "clustercatalog", "clustercatalogs"])]
    Catalogs(catalogs::Args),
    Probe(probe::Args),
    Validate(validate::Args),
    Explain(explain::Args),
    Resolve(resolve::Args),
    Upgrades(upgrades::Args),
    Packages(packages::Args),
    Graph(graph::Args),
    Lint(lint::Args),
    Snapshot(snapshot::Args),
    Completion(completion::Args),
    Version(version::Args),
}

/// How a command that did its job ends. One that could not returns an error, which is exit 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Sound = 0,
    FoundFault = 1,
    /// The report was printed, but too little could be read to judge by.
    Undecided = 2,
}

pub fn main() -> ExitCode {
    if let Some(code) = completion::answer_shell() {
        return code;
    }
    let cli = Cli::parse();
    let session = Session::new(cli.input, &cli.output);
    let outcome = match cli.command {
        Command::Doctor(args) => doctor::run(&args, &session),
        Command::Catalogs(args) => catalogs::run(&args, &session),
        Command::Probe(args) => probe::run(&args, &session),
        Command::Validate(args) => validate::run(&args, &session),
        Command::Explain(args) => explain::run(&args, &session),
        Command::Resolve(args) => resolve::run(&args, &session),
        Command::Upgrades(args) => upgrades::run(&args, &session),
        Command::Packages(args) => packages::run(&args, &session),
        Command::Graph(args) => graph::run(&args, &session),
        Command::Lint(args) => lint::run(&args, &session),
        Command::Snapshot(args) => snapshot::run(&args, &session),
        Command::Completion(args) => completion::run(&args, &session),
        Command::Version(args) => version::run(&args, &session),
    };
    session.out.spinner.clear();
    ExitCode::from(outcome.unwrap_or_else(|error| {
        session.out.error(&error);
        Outcome::Undecided
    }) as u8)
}
