//! What the commands that print a report share: their flags, formats and exit code.

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use super::input::{CatalogOverrides, RegistryAccess};
use super::output::Format;
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::{Ignore, Options, Report, Severity, Verdict};
use crate::model::Reader;
use crate::render::prometheus::{ClusterMetrics, prometheus};
use crate::render::{Page, annotations, report, script};
use crate::views::lookup::{self, NoMatch};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct ReportFlags {
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    pub output: ReportFormat,
    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    pub fail_on: Threshold,
    /// Leave a finding out of the verdict and the exit code (repeatable)
    #[arg(long, value_name = "CODE[=NAMESPACE/NAME]", value_delimiter = ',')]
    pub ignore: Vec<Ignore>,
    /// Open no port-forward to any registry
    #[arg(long)]
    pub no_probe: bool,
    #[command(flatten)]
    pub catalogs: CatalogOverrides,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Yaml,
    Markdown,
    Junit,
    /// The repair, as a POSIX shell script
    Script,
    Sarif,
    Github,
    Prometheus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Threshold {
    Error,
    Warning,
}

impl ReportFlags {
    pub fn open(&self, session: &Session) -> Result<LoadedSource> {
        self.open_within(session, std::time::Duration::ZERO)
    }

    pub fn open_within(
        &self,
        session: &Session,
        limit: std::time::Duration,
    ) -> Result<LoadedSource> {
        let access = RegistryAccess { enabled: !self.no_probe, address: None };
        self.catalogs.read(session)?;
        let mut loaded = session.open_within(access, limit)?;
        self.catalogs.apply(session, &mut loaded.snapshot)?;
        loaded.require_namespace()?;
        Ok(loaded)
    }

    /// The options of a diagnosis, narrowed to the operator that the user named.
    pub fn options(
        &self,
        session: &Session,
        loaded: &LoadedSource,
        operator: Option<&str>,
    ) -> Result<Options, NoMatch> {
        let mut options = Options { ignore: self.ignore.clone(), ..session.options(loaded) };
        if let Some(word) = operator {
            let found = lookup::operator(
                &Reader::new(&loaded.snapshot),
                loaded.namespace.as_deref(),
                word,
            )?;
            let extension = loaded.snapshot.objects.extensions.at(&found.key()).found();
            options.namespace =
                Some(extension.map_or(&found.namespace, |e| &e.spec.namespace).clone());
            options.focus = Some(vec![found]);
        }
        Ok(options)
    }

    pub fn threshold(&self) -> Severity {
        match self.fail_on {
            Threshold::Error => Severity::Error,
            Threshold::Warning => Severity::Warning,
        }
    }

    /// Prints `view`, which holds `report`, and says how the command ends.
    pub fn finish(
        &self,
        session: &Session,
        view: &impl Serialize,
        report: &Report,
        draw: impl FnOnce(&mut Page),
    ) -> Result<ExitStatus> {
        let out = &session.out;
        match self.output {
            ReportFormat::Text => out.page(draw),
            ReportFormat::Json => out.show(Format::Json, view, draw),
            ReportFormat::Yaml => out.show(Format::Yaml, view, draw),
            ReportFormat::Markdown => out.print(&report::markdown(report)),
            ReportFormat::Sarif => out.print(&annotations::sarif(&report.into())),
            ReportFormat::Github => out.print(&annotations::github(&report.into())),
            ReportFormat::Junit => out.print(&report::junit(report, self.threshold())),
            ReportFormat::Script => out.print(&script::repair(report)),
            ReportFormat::Prometheus => out.print(&prometheus([ClusterMetrics {
                context: "",
                report: Some(report),
                upgrades: &[],
            }])),
        }?;
        Ok(exit_status(report, self.threshold()))
    }
}

pub fn exit_status(report: &Report, threshold: Severity) -> ExitStatus {
    match report.verdict {
        Verdict::Unknown => ExitStatus::Unknown,
        _ if report.has(threshold) => ExitStatus::Failure,
        _ => ExitStatus::Success,
    }
}
