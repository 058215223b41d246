//! `version`.

use std::env::consts::{ARCH, OS};

use anyhow::Result;
use serde::Serialize;

use super::output::Format;
use super::{ExitStatus, Session};
use crate::views::Envelope;

/// Print the plugin's version, without contacting a cluster
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm version
  kubectl olm version -o json")]
pub struct Args {
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Serialize)]
struct VersionInfo {
    version: &'static str,
    platform: String,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let build =
        VersionInfo { version: concat!("v", env!("CARGO_PKG_VERSION")), platform: platform() };
    session.out.show(args.output, &Envelope::local(&build), |page| {
        page.raw(&format!("{} {} ({})", env!("CARGO_PKG_NAME"), build.version, build.platform));
    })?;
    Ok(ExitStatus::Success)
}

/// In Go's words, which kubectl, krew and the release archives use.
fn platform() -> String {
    let os = if OS == "macos" { "darwin" } else { OS };
    let arch = match ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
        other => other,
    };
    format!("{os}/{arch}")
}
