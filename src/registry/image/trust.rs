//! Which certificates an image registry may present.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rustls::client::danger::ServerCertVerifier;
use rustls::client::verify_server_name;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig};
use rustls_platform_verifier::Verifier;

use super::credentials::containers_folder;
use crate::registry::tls;

/// Trusts the system's CAs, those in `files`, and those that podman and docker keep for the registry.
pub(super) fn tls_config(registry: &str, files: &[PathBuf]) -> Result<ClientConfig> {
    let homes =
        containers_folder().into_iter().chain(["/etc/containers", "/etc/docker"].map(Into::into));
    let folders = homes.filter_map(|home| home.join("certs.d").join(registry).read_dir().ok());
    let kept = folders.flatten().flatten().map(|entry| entry.path());
    let kept = kept.filter(|file| file.extension().is_some_and(|extension| extension == "crt"));
    let mut named = Vec::new();
    for file in files.iter().cloned().chain(kept) {
        let pem =
            std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let before = named.len();
        let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
        named.extend(CertificateDer::pem_slice_iter(pem).flatten());
        ensure!(named.len() > before, "{} holds no certificate in PEM", file.display());
    }
    let chains = match Verifier::new_with_extra_roots(named.clone(), tls::provider()) {
        Ok(verifier) => Some(verifier),
        // A system without CAs can still reach a registry over plain HTTP.
        Err(_) if named.is_empty() => None,
        Err(error) => return Err(error).context("a CA certificate of the registry is invalid"),
    };
    Ok(tls::judged_by(Box::new(move |certificate, chain, name, now| {
        let chains = chains.as_ref().ok_or(CertificateError::UnknownIssuer)?;
        match chains.verify_server_cert(certificate, chain, name, &[], now) {
            // `openssl req -x509` marks a server's own certificate as a CA. Go accepts one that is
            // trusted itself, so many mirrors have one. Its dates have been checked by now.
            Err(error) if format!("{error:?}").contains("CaUsedAsEndEntity") => {
                if !named.iter().any(|named| named[..] == certificate[..]) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)
            }
            verdict => verdict.map(drop),
        }
    }))?)
}
