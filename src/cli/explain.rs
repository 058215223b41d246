//! `explain`.

use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};

use super::output::Format;
use super::reporting::{self, ReportFormat};
use super::{ExitStatus, Session};
use crate::diagnosis::{Code, checks};
use crate::model::{Kind, Reader};
use crate::render::report;
use crate::source::text;
use crate::views::Envelope;
use crate::views::lookup::{self, ObjectName};
use crate::views::{chain, install_plan, message};

const LONGEST_MESSAGE: u64 = 1 << 20;

/// Explain a plan, a Subscription, an extension, a message or a code
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm explain installplan              every plan that is stuck
  kubectl olm explain ip install-x7k2p -n team-a
  kubectl olm explain subscription my-operator
  kubectl olm explain clusterextension my-operator
  kubectl olm explain 'install timeout'        a message; needs no cluster
  kubectl olm explain - <message.txt
  kubectl olm explain catalog-image-pull       a code; needs no cluster
  kubectl olm explain codes")]
pub struct Args {
    /// installplan, subscription, clusterextension, KIND/NAME, a message (- reads it from standard
    /// input), a code, or codes for the list
    #[arg(value_name = "WHAT")]
    what: String,
    /// The plan, or the operator by its Subscription, package or CSV
    #[arg(value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    report: reporting::ReportFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    if args.name.is_none() && args.what.contains(char::is_whitespace) {
        return message(args, session, &args.what);
    }
    let (kind, name) = match (
        lookup::kind_named(&args.what),
        ObjectName::parse(&args.what).kind,
        &args.name,
    ) {
        (Some(kind), _, name) => (kind, name.as_deref()),
        (None, Some(kind), None) => (kind, Some(args.what.as_str())),
        (None, None, None) if args.what == "-" => {
            let mut pasted = Vec::new();
            std::io::stdin().take(LONGEST_MESSAGE + 1).read_to_end(&mut pasted)?;
            ensure!(pasted.len() as u64 <= LONGEST_MESSAGE, "a message can have up to 1 MiB");
            return message(args, session, &text::decode(&pasted));
        }
        (None, None, None) => return code(args, session),
        _ => bail!(
            "cannot explain {}; try installplan, subscription, clusterextension, a code, or a message in quotes",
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

fn offline_format(args: &Args) -> Result<Format> {
    Ok(match args.report.output {
        ReportFormat::Text => Format::Text,
        ReportFormat::Json => Format::Json,
        ReportFormat::Yaml => Format::Yaml,
        _ => bail!("a code or a message is explained as text, json or yaml"),
    })
}

fn message(args: &Args, session: &Session, text: &str) -> Result<ExitStatus> {
    let meaning = Envelope::local(message::explain(text, &session.tools().client(false)));
    session
        .out
        .show(offline_format(args)?, &meaning, |page| report::message::text(page, &meaning.body))?;
    ensure!(
        !meaning.body.causes.is_empty(),
        "this is no message of OLM or Kubernetes that is known here. Give the whole object to \
         `kubectl olm doctor --from -`, or run `kubectl olm doctor` on the cluster"
    );
    Ok(ExitStatus::Success)
}

fn code(args: &Args, session: &Session) -> Result<ExitStatus> {
    let format = offline_format(args)?;
    if args.what == "codes" {
        let codes = checks::explanations().collect::<Vec<_>>();
        session.out.show(format, &codes, report::codes::all)?;
        return Ok(ExitStatus::Success);
    }
    let code = match args.what.parse::<Code>() {
        Ok(code) => code,
        // A reason, such as ImagePullBackOff.
        Err(_) if args.what.starts_with(char::is_uppercase) => {
            return message(args, session, &args.what);
        }
        Err(why) => bail!(why),
    };
    let code = checks::explanation(code).ok_or_else(|| anyhow!("{code} has no explanation"))?;
    session.out.show(format, &Envelope::local(code), |page| report::codes::one(page, code))?;
    Ok(ExitStatus::Success)
}
