//! The end of the validity of the certificates in a `caBundle`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use der::asn1::{AnyRef, GeneralizedTime, UtcTime};
use der::{Decode, Tag, Tagged};
use jiff::Timestamp;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

/// When the last certificate expires. `None` if there is none, or one cannot be read.
pub fn expiry(ca_bundle: &str) -> Option<Timestamp> {
    let pem = STANDARD.decode(ca_bundle).ok()?;
    let ends =
        CertificateDer::pem_slice_iter(&pem).map(|certificate| not_after(&certificate.ok()?));
    ends.collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// RFC 5280, 4.1: the validity is the third sequence of the certificate's first field.
fn not_after(certificate: &[u8]) -> Option<Timestamp> {
    let signed: Vec<AnyRef> =
        Vec::<AnyRef>::from_der(certificate).ok()?.first()?.decode_as().ok()?;
    let validity = signed.into_iter().filter(|field| field.tag() == Tag::Sequence).nth(2)?;
    let end = validity.decode_as::<Vec<AnyRef>>().ok()?.pop()?;
    let since_epoch = match end.tag() {
        Tag::UtcTime => end.decode_as::<UtcTime>().ok()?.to_unix_duration(),
        _ => end.decode_as::<GeneralizedTime>().ok()?.to_unix_duration(),
    };
    Timestamp::UNIX_EPOCH.checked_add(since_epoch).ok()
}
