//! The flags that say how image registries are reached.

use std::path::PathBuf;
use std::sync::Arc;

use super::RegistryAccess;
use crate::cli::Session;
use crate::registry::image::ImageAccess;
use crate::source::content::ContentReader;

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Image registries")]
pub struct ImageFlags {
    /// The file with the credentials of image registries [default: podman's, then docker's]
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    authfile: Option<PathBuf>,
    /// Also trust the CAs in this PEM file for image registries (repeatable)
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    registry_ca: Vec<PathBuf>,
    /// Reach this image registry without TLS (repeatable)
    #[arg(long, global = true, value_name = "HOST[:PORT]", hide_short_help = true)]
    plain_http: Vec<String>,
}

impl Session {
    /// Reads catalog content from folders, files and images.
    pub fn content(&self) -> ContentReader {
        let spinner = self.out.spinner.clone();
        let progress = Arc::new(move |message: &str| spinner.say(message));
        let settings = self.input.settings(progress, RegistryAccess::default());
        let ImageFlags { authfile, registry_ca, plain_http } = self.input.images.clone();
        let (progress, trace) = (settings.progress, settings.trace);
        let access =
            ImageAccess { authfile, authorities: registry_ca, plain_http, progress, trace };
        ContentReader { access, cache: settings.cache }
    }
}
