//! `validate`.

use anyhow::Result;

use super::{ExitStatus, Session, reporting, validate_files};
use crate::render::report;
use crate::views::chain;

/// Show an operator's chain link by link, or predict what manifests would do
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm validate my-operator -n team-a
  kubectl olm validate -n team-a
  kubectl olm validate -f subscription.yaml
  kustomize build . | kubectl olm validate -f -
  kubectl olm validate -f deploy/ --no-cluster --catalog olm/partners=./mirror")]
pub struct Args {
    /// An operator, by its Subscription, ClusterExtension, package or CSV [default: all]
    #[arg(value_name = "SUBSCRIPTION", conflicts_with = "files")]
    subscription: Option<String>,
    #[command(flatten)]
    manifests: validate_files::ManifestFlags,
    #[command(flatten)]
    report: reporting::ReportFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    if !args.manifests.files.is_empty() {
        return validate_files::run(&args.manifests, &args.report, session);
    }
    let mut loaded = args.report.open(session)?;
    let options = args.report.options(session, &loaded, args.subscription.as_deref())?;
    let view = loaded.view(|reader| chain::validate(reader, &options, false));
    args.report.finish(session, &view, &view.report, |page| report::chain::text(page, &view))
}
