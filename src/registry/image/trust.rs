//! Which certificates an image registry may present.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use rustls_platform_verifier::Verifier;

use super::credentials::containers_folder;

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
    #[allow(deprecated, reason = "kube's provider, and the one that builds with cargo alone")]
    let provider = Arc::new(crypto::ring::default_provider());
    let chains = match Verifier::new_with_extra_roots(named.clone(), provider.clone()) {
        Ok(verifier) => Some(verifier),
        // A system without CAs can still reach a registry over plain HTTP.
        Err(_) if named.is_empty() => None,
        Err(error) => return Err(error).context("a CA certificate of the registry is invalid"),
    };
    let trust = Trust { chains, named, algorithms: provider.signature_verification_algorithms };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(trust)).with_no_client_auth())
}

#[derive(Debug)]
struct Trust {
    chains: Option<Verifier>,
    named: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let chains = self.chains.as_ref().ok_or(CertificateError::UnknownIssuer)?;
        match chains.verify_server_cert(certificate, chain, name, ocsp, now) {
            // `openssl req -x509` marks a server's own certificate as a CA. Go accepts one that is
            // trusted itself, so many mirrors have one. Its dates have been checked by now.
            Err(error) if format!("{error:?}").contains("CaUsedAsEndEntity") => {
                if !self.named.iter().any(|named| named[..] == certificate[..]) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                rustls::client::verify_server_name(
                    &ParsedCertificate::try_from(certificate)?,
                    name,
                )?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
