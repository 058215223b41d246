//! `explain`.

use anyhow::{Result, anyhow, bail};

use super::output::Format;
use super::reporting::{self, ReportFormat};
use super::{ExitStatus, Session};
use crate::diagnosis::checks;
use crate::model::{Kind, Reader};
use crate::render::report;
use crate::views::Envelope;
use crate::views::lookup::{self, ObjectName};
use crate::views::{chain, install_plan};

/// Explain a plan, a Subscription, an extension or a code
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm explain installplan              every plan that is stuck
  kubectl olm explain ip install-x7k2p -n team-a
  kubectl olm explain subscription my-operator
  kubectl olm explain clusterextension my-operator
  kubectl olm explain catalog-image-pull       needs no cluster
  kubectl olm explain codes")]
pub struct Args {
    /// installplan, subscription, clusterextension, KIND/NAME, a code, or codes for the list
    #[arg(value_name = "WHAT")]
    what: String,
    /// The plan, or the operator by its Subscription, package or CSV
    #[arg(value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    report: reporting::ReportFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let (kind, name) =
        match (lookup::kind_named(&args.what), ObjectName::parse(&args.what).kind, &args.name) {
            (Some(kind), _, name) => (kind, name.as_deref()),
            (None, Some(kind), None) => (kind, Some(args.what.as_str())),
            (None, None, None) => return code(args, session),
            _ => bail!(
                "cannot explain {}; try installplan, subscription, clusterextension or a code",
                args.what
            ),
        };
    match (kind, name) {
        (Kind::InstallPlan, name) => install_plan(args, session, name),
        (Kind::CatalogSource | Kind::ClusterCatalog, _) => {
            bail!("`kubectl olm catalogs NAME` explains a catalog")
        }
        (kind, None) => {
            bail!("name the operator: kubectl olm explain {} NAME", kind.name().to_lowercase())
        }
        (kind, Some(name)) => {
            // A Subscription and an extension can have the same name.
            let name = match kind == Kind::ClusterExtension && !name.contains('/') {
                true => kind.qualified(name),
                false => name.to_owned(),
            };
            let mut loaded = args.report.open(session)?;
            let options = args.report.options(session, &loaded, Some(&name))?;
            let view = loaded.view(|reader| chain::validate(reader, &options, true));
            args.report
                .finish(session, &view, &view.report, |page| report::chain::text(page, &view))
        }
    }
}

fn install_plan(args: &Args, session: &Session, name: Option<&str>) -> Result<ExitStatus> {
    let mut loaded = args.report.open(session)?;
    let mut options = args.report.options(session, &loaded, None)?;
    let only = name
        .map(|word| lookup::plan(&Reader::new(&loaded.snapshot), loaded.namespace.as_deref(), word))
        .transpose()?;
    if let Some(plan) = &only {
        options.namespace = Some(plan.namespace.clone());
    }
    let only = only.map(|plan| plan.key());
    let view = loaded.view(|reader| install_plan::explain(reader, &options, only.as_ref()));
    args.report.finish(session, &view, &view.report, |page| report::install_plan::text(page, &view))
}

fn code(args: &Args, session: &Session) -> Result<ExitStatus> {
    let format = match args.report.output {
        ReportFormat::Text => Format::Text,
        ReportFormat::Json => Format::Json,
        ReportFormat::Yaml => Format::Yaml,
        _ => bail!("a code is explained as text, json or yaml"),
    };
    if args.what == "codes" {
        session.out.show(
            format,
            &checks::explanations().collect::<Vec<_>>(),
            report::codes::all,
        )?;
    } else {
        let code = args.what.parse::<crate::diagnosis::Code>().map_err(|why| anyhow!(why))?;
        let code = checks::explanation(code).ok_or_else(|| anyhow!("{code} has no explanation"))?;
        session.out.show(format, &Envelope::local(code), |page| report::codes::one(page, code))?;
    }
    Ok(ExitStatus::Success)
}
