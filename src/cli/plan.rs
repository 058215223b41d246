//! `plan`: the rehearsed steps that reach a goal.

use anyhow::Result;
use clap::{ArgGroup, Subcommand, ValueEnum};

use super::input::CatalogOverrides;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::model::Reader;
use crate::pattern;
use crate::render::{procedure as draw, script};
use crate::repair::procedure::{Deletions, PlanError, PlanVerdict, Procedure};
use crate::views::Envelope;
use crate::views::install::InstallRequest;
use crate::views::plan::Plans;

/// Print rehearsed steps to install, upgrade, switch or remove an operator
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm plan install etcd --version 0.9.2
  kubectl olm plan upgrade etcd --to 0.9.4 -o script
  kubectl olm plan switch --all --source olm/mirror
  kubectl olm plan uninstall etcd

It changes nothing itself. Exit codes: 0 there are steps or the goal holds,
1 the goal cannot be reached, 2 an unknown name or too little could be read.")]
pub struct Args {
    #[command(subcommand)]
    goal: Goal,
}

#[derive(Debug, Subcommand)]
enum Goal {
    /// Install a package, at exactly one version if you name it
    #[command(after_help = "Examples:
  kubectl olm plan install etcd
  kubectl olm plan install etcd --version 0.9.2 -n team-a")]
    Install {
        /// The package. Without -n it gets a namespace of its own name
        package: String,
        /// Install this version and stay on it [default: follow the channel]
        #[arg(long, value_name = "VERSION")]
        version: Option<String>,
        /// The channel to follow [default: the package's, or one with the version]
        #[arg(long)]
        channel: Option<String>,
        /// The catalog to install from
        #[arg(long, value_name = "[NAMESPACE/]NAME")]
        source: Option<String>,
        /// The namespaces to watch [default: all, or else its own]
        #[arg(long, value_name = "NAMESPACE", value_delimiter = ',', value_parser = namespace)]
        target_namespace: Vec<String>,
        /// Install a ClusterExtension from a ClusterCatalog
        #[arg(long)]
        olm_v1: bool,
        #[command(flatten)]
        flags: PlanFlags,
    },
    /// Take an operator to one version, hop by hop, and stop there
    #[command(after_help = "Examples:
  kubectl olm plan upgrade etcd
  kubectl olm plan upgrade etcd --to 0.9.4 -o script")]
    Upgrade {
        /// A Subscription, an extension, a package or a CSV
        #[arg(value_name = "NAME")]
        subscription: String,
        /// The version to stop at [default: the head of its channel]
        #[arg(long, value_name = "VERSION")]
        to: Option<String>,
        /// Move it to this namespace, away from pinned neighbours
        #[arg(long, value_name = "NAMESPACE", value_parser = namespace)]
        move_to: Option<String>,
        #[command(flatten)]
        flags: PlanFlags,
    },
    /// Change the channel or the catalog of an operator, or of many
    #[command(override_usage = "kubectl olm plan switch [OPTIONS] <--channel|--source> [NAME]")]
    #[command(group = ArgGroup::new("destination").required(true).multiple(true))]
    #[command(after_help = "Examples:
  kubectl olm plan switch etcd --channel fast
  kubectl olm plan switch --all olm/community --source olm/mirror")]
    Switch {
        /// The operator. With --all, the catalog to leave, if several are in use
        #[arg(value_name = "NAME", required_unless_present = "all")]
        subscription: Option<String>,
        /// Switch every operator of a catalog
        #[arg(long)]
        all: bool,
        /// The new channel
        #[arg(long, group = "destination")]
        channel: Option<String>,
        /// The new catalog
        #[arg(long, value_name = "[NAMESPACE/]NAME", group = "destination")]
        source: Option<String>,
        #[command(flatten)]
        flags: PlanFlags,
    },
    /// Remove an operator, and the dependencies that nothing else needs
    #[command(after_help = "Examples:
  kubectl olm plan uninstall etcd
  kubectl olm plan uninstall etcd --delete-operands --delete-crds")]
    Uninstall {
        /// A Subscription, an extension, a package or a CSV
        #[arg(value_name = "NAME")]
        subscription: String,
        /// Save and delete its custom resources, in all namespaces
        #[arg(long)]
        delete_operands: bool,
        /// Save and delete its CRDs
        #[arg(long)]
        delete_crds: bool,
        #[command(flatten)]
        flags: PlanFlags,
    },
}

#[derive(Debug, clap::Args)]
#[group(skip)]
struct PlanFlags {
    #[command(flatten)]
    catalogs: CatalogOverrides,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: PlanFormat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PlanFormat {
    Text,
    Json,
    Yaml,
    Markdown,
    Junit,
    Script,
}

fn namespace(word: &str) -> Result<String, &'static str> {
    let is_label = pattern!("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$").is_match(word);
    is_label
        .then(|| word.into())
        .ok_or("a namespace has up to 63 lower-case letters, digits and hyphens")
}

pub fn run(Args { goal }: &Args, session: &Session) -> Result<ExitStatus> {
    let (Goal::Install { flags, .. }
    | Goal::Upgrade { flags, .. }
    | Goal::Switch { flags, .. }
    | Goal::Uninstall { flags, .. }) = goal;
    let envelope = match plan(goal, flags, session) {
        Ok(envelope) => envelope,
        Err(error) if flags.output == PlanFormat::Script => {
            session.out.print(&script::stop("There is no plan: see the error above.", 2))?;
            return Err(error);
        }
        Err(error) => return Err(error),
    };
    let show = |format| session.out.show(format, &envelope, |page| draw::text(page, &envelope));
    match flags.output {
        PlanFormat::Text => show(Format::Text),
        PlanFormat::Json => show(Format::Json),
        PlanFormat::Yaml => show(Format::Yaml),
        PlanFormat::Markdown => session.out.print(&draw::markdown(&envelope)),
        PlanFormat::Junit => session.out.print(&draw::junit(&envelope)),
        PlanFormat::Script => session.out.print(&draw::script(&envelope)),
    }?;
    Ok(match envelope.body.verdict {
        PlanVerdict::Planned | PlanVerdict::Holds => ExitStatus::Success,
        PlanVerdict::Refused => ExitStatus::Failure,
    })
}

fn plan(goal: &Goal, flags: &PlanFlags, session: &Session) -> Result<Envelope<Procedure>> {
    flags.catalogs.read(session)?;
    let mut loaded = session.open()?;
    match (goal, &loaded.namespace) {
        (Goal::Install { .. }, Some(name)) => drop(namespace(name).map_err(anyhow::Error::msg)?),
        (Goal::Install { .. } | Goal::Uninstall { .. }, _) => {}
        _ => loaded.require_namespace()?,
    }
    flags.catalogs.apply(session, &mut loaded.snapshot)?;
    let (options, replaced) = (session.options(&loaded), flags.catalogs.keys());
    let view = |reader: &Reader| -> Result<_, PlanError> {
        let client = options.tools.client(reader.layout.is_openshift);
        let plans = Plans { reader, client: &client, scope: options.namespace.as_deref() };
        let mut procedure = match goal {
            Goal::Install {
                package, version, channel, source, target_namespace, olm_v1, ..
            } => {
                let request = InstallRequest {
                    package,
                    channel: channel.as_deref(),
                    targets: target_namespace,
                };
                plans.install(request, version.as_deref(), (source.as_deref(), *olm_v1))
            }
            Goal::Upgrade { subscription, to, move_to, .. } => {
                plans.upgrade(subscription, to.as_deref(), move_to.as_deref())
            }
            Goal::Switch { subscription: Some(name), all: false, channel, source, .. } => {
                plans.switch(name, channel.as_deref(), source.as_deref())
            }
            Goal::Switch { subscription: old, channel, source, .. } => {
                plans.switch_all(old.as_deref(), channel.as_deref(), source.as_deref())
            }
            Goal::Uninstall { subscription, delete_operands, delete_crds, .. } => plans.uninstall(
                subscription,
                Deletions { operands: *delete_operands, crds: *delete_crds },
            ),
        }?;
        let given = replaced.iter().filter(|_| !procedure.steps.is_empty());
        let notes = Vec::from_iter(
            given.map(|key| format!("The steps assume that {key} serves the content of --catalog. Under Automatic approval OLM upgrades as soon as it does.")),
        );
        procedure.notes.extend(notes);
        Ok(Envelope::new(reader, procedure))
    };
    // Each step rests on what the one before it fetched, which takes more rounds than one view has.
    if loaded.snapshot.is_live() {
        drop(loaded.view(view));
    }
    Ok(loaded.view(view)?)
}
