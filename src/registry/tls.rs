//! TLS inside a port-forward, and clients that judge a certificate in a way of their own.

use std::sync::Arc;
use std::{fmt, io};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

/// With a CA, in PEM, the certificate must be valid for `host`. Without one any will do: the API
/// server has vouched for the pod at the other end, and no credential is sent to it.
pub async fn connect<S: AsyncRead + AsyncWrite + Unpin>(
    stream: S,
    host: &str,
    ca: Option<&[u8]>,
) -> io::Result<TlsStream<S>> {
    let config = match ca {
        Some(pem) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(CertificateDer::pem_slice_iter(pem).flatten());
            let builder = ClientConfig::builder_with_provider(provider())
                .with_safe_default_protocol_versions();
            builder.map(|builder| builder.with_root_certificates(roots).with_no_client_auth())
        }
        None => judged_by(Box::new(|_, _, _, _| Ok(()))),
    };
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    TlsConnector::from(Arc::new(config.map_err(io::Error::other)?)).connect(name, stream).await
}

#[allow(deprecated, reason = "kube's provider, and the one that builds with cargo alone")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// Is given a server's certificate, the rest of its chain, its name and the time.
pub type CertificateCheck = dyn Fn(&CertificateDer, &[CertificateDer], &ServerName, UnixTime) -> Result<(), Error>
    + Send
    + Sync;

/// The server must still prove that it holds the certificate's key.
pub fn judged_by(check: Box<CertificateCheck>) -> Result<ClientConfig, Error> {
    let verifier = Arc::new(CustomVerifier(provider().signature_verification_algorithms, check));
    let builder =
        ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}

struct CustomVerifier(WebPkiSupportedAlgorithms, Box<CertificateCheck>);

impl fmt::Debug for CustomVerifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomVerifier")
    }
}

impl ServerCertVerifier for CustomVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.1(certificate, chain, name, now).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
