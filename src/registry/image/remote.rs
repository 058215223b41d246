//! The pull side of the OCI distribution protocol.
//!
//! oci-client's own client sends a password to a token service without TLS, reads manifests of any
//! size, hides `Retry-After` and panics on a system without CAs. So its types are used with reqwest.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use docker_credential::DockerCredential;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, LOCATION, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderName, HeaderValue, StatusCode};
use hyper::body::Bytes;
use oci_client::{Reference, manifest};
use reqwest::{Client, Response, Url, redirect};
use serde_json::Value;
use tokio::runtime::{self, Runtime};

use super::{Hasher, ImageAccess, credentials, read_document, trust};
use crate::catalog::rules::image_name_error;
use crate::model::ImageName;
use crate::model::text::{mask, shorten};
use crate::registry::root_cause;

const MANIFEST_TYPES: [&str; 4] = [
    manifest::OCI_IMAGE_INDEX_MEDIA_TYPE,
    manifest::OCI_IMAGE_MEDIA_TYPE,
    manifest::IMAGE_MANIFEST_LIST_MEDIA_TYPE,
    manifest::IMAGE_MANIFEST_MEDIA_TYPE,
];
/// A pull may take any time, as long as data flows.
const SILENCE: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: u32 = 10;
const MOST_RETRIES: u32 = 4;
const LONGEST_WAIT_SECONDS: u64 = 60;

pub(super) struct Remote {
    image: Reference,
    access: ImageAccess,
    allows_http: bool,
    client: Client,
    runtime: Runtime,
    authorization: RefCell<Option<HeaderValue>>,
}

impl Remote {
    pub fn new(name: &str, access: &ImageAccess) -> Result<Self> {
        let image = reference(name)?;
        let client = Client::builder()
            .tls_backend_preconfigured(trust::tls_config(image.registry(), &access.authorities)?)
            .redirect(redirect::Policy::none())
            .connect_timeout(SILENCE)
            .read_timeout(SILENCE)
            .user_agent(concat!("kubectl-olm/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            allows_http: access.plain_http.iter().any(|registry| registry == image.registry()),
            image,
            access: access.clone(),
            client: client.build()?,
            runtime: runtime::Builder::new_current_thread().enable_all().build()?,
            authorization: RefCell::default(),
        })
    }

    /// What the tag or the digest names, and its digest.
    pub fn named_manifest(&self) -> Result<(Vec<u8>, String)> {
        let name = self.image.digest().or(self.image.tag()).unwrap_or_default();
        let response = self.get("manifests", name)?;
        let stated = header(&response, HeaderName::from_static("docker-content-digest"));
        let expected = self.image.digest().or(stated).map(str::to_owned);
        let bytes = read_document(self.body(response))?;
        let digest = expected.unwrap_or_else(|| Hasher::digest_of(&bytes));
        Hasher::verify(&digest, &bytes).context("its manifest")?;
        Ok((bytes, digest))
    }

    pub fn manifest(&self, digest: &str) -> Result<Vec<u8>> {
        read_document(self.body(self.get("manifests", digest)?))
    }

    pub fn blob(&self, digest: &str) -> Result<impl Read + use<'_>> {
        Ok(self.body(self.get("blobs", digest)?))
    }

    fn get(&self, collection: &str, name: &str) -> Result<Response> {
        let scheme = if self.allows_http { "http" } else { "https" };
        let (registry, repository) = (self.image.resolve_registry(), self.image.repository());
        let url =
            Url::parse(&format!("{scheme}://{registry}/v2/{repository}/{collection}/{name}"))?;
        let mut response = self.send(&url, self.authorization.borrow().clone(), None)?;
        // A challenge from where a redirect led gets no answer.
        let is_own = |response: &Response| response.url().origin() == url.origin();
        let mut refusal = format!("{registry} refuses access");
        if response.status() == StatusCode::UNAUTHORIZED && is_own(&response) {
            let found = credentials::find(&self.image, self.access.authfile.as_deref())?;
            refusal = match &found {
                Some((_, file)) => format!(
                    "{registry} refuses the credentials in {}: they are wrong, or give no access \
                     to {repository}",
                    file.display()
                ),
                None => format!(
                    "{registry} asks for credentials, and none were found; run `podman login \
                     {registry}`, or give --authfile"
                ),
            };
            let challenge = header(&response, WWW_AUTHENTICATE).unwrap_or_default();
            let answer = self.answer(challenge, found.map(|(credential, _)| credential))?;
            let answer = answer.with_context(|| refusal.clone())?;
            self.authorization.replace(Some(answer.clone()));
            response = self.send(&url, Some(answer), None)?;
        }
        match response.status() {
            StatusCode::OK => Ok(response),
            _ if !is_own(&response) => Err(self.unexpected(response)),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => bail!(refusal),
            StatusCode::NOT_FOUND if name.contains(':') => {
                bail!("{registry} has no {name} in {repository}")
            }
            StatusCode::NOT_FOUND => bail!("{registry} has no tag {name} in {repository}"),
            _ => Err(self.unexpected(response)),
        }
    }

    /// The `Authorization` that a challenge asks for. `None` if these credentials earn none.
    fn answer(
        &self,
        challenge: &str,
        credential: Option<DockerCredential>,
    ) -> Result<Option<HeaderValue>> {
        let (basic, refresh_token) = match credential {
            Some(DockerCredential::UsernamePassword(user, password)) => {
                let pair = BASE64_STANDARD.encode(format!("{user}:{password}"));
                (Some(authorization("Basic", &pair)?), None)
            }
            Some(DockerCredential::IdentityToken(token)) => (None, Some(token)),
            None => (None, None),
        };
        let challenges = http_auth::parse_challenges(challenge).unwrap_or_default();
        let Some(bearer) = challenges.iter().find(|c| c.scheme.eq_ignore_ascii_case("bearer"))
        else {
            return Ok(basic);
        };
        let parameter = |name: &str| {
            let found = bearer.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let realm = parameter("realm").and_then(|realm| Url::parse(&realm).ok());
        let mut realm = realm.context("the registry names no valid token service")?;
        (realm.query_pairs_mut())
            .append_pair("scope", &format!("repository:{}:pull", self.image.repository()))
            .extend_pairs(parameter("service").map(|service| ("service", service)));
        let form = refresh_token.map(|token| {
            let mut form = realm.clone();
            let grant = [("grant_type", "refresh_token"), ("client_id", "kubectl-olm")];
            form.query_pairs_mut().extend_pairs(grant).append_pair("refresh_token", &token);
            form.query().unwrap_or_default().to_owned()
        });
        let response = self.send(&realm, basic, form)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                return Ok(None);
            }
            _ => return Err(self.unexpected(response)),
        }
        let answer: Value =
            serde_json::from_slice(&read_document(self.body(response))?).unwrap_or_default();
        let token = answer["token"].as_str().or(answer["access_token"].as_str());
        let token =
            token.with_context(|| format!("the token service {} sent no token", host(&realm)))?;
        authorization("Bearer", token).map(Some)
    }

    /// A GET, or the POST of a form. It follows redirects, and waits when it is told to.
    fn send(
        &self,
        url: &Url,
        mut authorization: Option<HeaderValue>,
        mut form: Option<String>,
    ) -> Result<Response> {
        let (mut url, mut redirects, mut retries) = (url.clone(), 0, 0);
        loop {
            let response = self.send_once(&url, authorization.as_ref(), form.as_deref())?;
            let status = response.status();
            if let Some(target) = header(&response, LOCATION).filter(|_| status.is_redirection()) {
                redirects += 1;
                ensure!(redirects <= MOST_REDIRECTS, "{} redirects without end", host(&url));
                let target = url.join(target).context("the registry redirects to no valid URL")?;
                if target.origin() != url.origin() {
                    (authorization, form) = (None, None);
                }
                url = target;
                continue;
            }
            let asked = header(&response, RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
            let seconds = asked.unwrap_or(1 << retries);
            if status != StatusCode::TOO_MANY_REQUESTS
                || retries == MOST_RETRIES
                || seconds > LONGEST_WAIT_SECONDS
            {
                return Ok(response);
            }
            if let Some(progress) = &self.access.progress {
                progress(&format!("{} limits requests; waiting {seconds}s", host(&url)));
            }
            std::thread::sleep(Duration::from_secs(seconds));
            retries += 1;
        }
    }

    fn send_once(
        &self,
        url: &Url,
        authorization: Option<&HeaderValue>,
        form: Option<&str>,
    ) -> Result<Response> {
        let (host, registry) = (host(url), self.image.registry());
        ensure!(
            url.scheme() == "https" || self.allows_http,
            "the registry refers to {host} over plain HTTP, which takes --plain-http {registry}"
        );
        let mut request = match form {
            Some(form) => (self.client.post(url.clone()).body(form.to_owned()))
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded"),
            None => {
                self.client.get(url.clone()).header(ACCEPT, MANIFEST_TYPES.join(", ") + ", */*")
            }
        };
        if let Some(authorization) = authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let started = Instant::now();
        let response = self.runtime.block_on(async { request.send().await }).map_err(|error| {
            let cause = root_cause(&error.without_url());
            if cause.contains("UnknownIssuer") || cause.contains("BadSignature") {
                anyhow!("the certificate of {host} is not trusted; name its CA with --registry-ca")
            } else if cause.contains("corrupt message") {
                anyhow!("{host} does not speak TLS; --plain-http {registry} allows plain HTTP")
            } else {
                anyhow!("cannot reach {host}: {}", mask(cause))
            }
        })?;
        if let Some(trace) = &self.access.trace {
            // The query of a redirect is a credential.
            let method = if form.is_some() { "POST" } else { "GET" };
            let (path, status, took) = (url.path(), response.status().as_u16(), started.elapsed());
            trace(&format!("{method} {host}{path} {status} {took:.0?}"));
        }
        Ok(response)
    }

    fn unexpected(&self, response: Response) -> anyhow::Error {
        let (host, status) = (host(response.url()), response.status());
        let body = read_document(self.body(response)).unwrap_or_default();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        match body["errors"][0]["message"].as_str() {
            Some(words) => {
                anyhow!("{host} answers {status}: {}", shorten(&mask(words.into()), 300))
            }
            None => anyhow!("{host} answers {status}"),
        }
    }

    fn body(&self, response: Response) -> Body<'_> {
        Body { response, chunk: Cursor::default(), runtime: &self.runtime }
    }
}

struct Body<'a> {
    response: Response,
    chunk: Cursor<Bytes>,
    runtime: &'a Runtime,
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.runtime.block_on(self.response.chunk()) {
                Ok(Some(chunk)) => self.chunk = Cursor::new(chunk),
                Ok(None) => break,
                Err(error) => return Err(io::Error::other(root_cause(&error.without_url()))),
            }
        }
        self.chunk.read(buffer)
    }
}

/// `Reference`'s own parser compiles a large pattern, and does not say what is wrong.
fn reference(name: &str) -> Result<Reference> {
    if let Some(fault) = image_name_error(name) {
        bail!("its name {fault}");
    }
    let ImageName { registry, repository, tag, digest } = ImageName::parse(name);
    let registry = if ["", "index.docker.io"].contains(&registry) { "docker.io" } else { registry };
    let folder = if registry == "docker.io" && !repository.contains('/') { "library/" } else { "" };
    let (registry, repository) = (registry.to_owned(), format!("{folder}{repository}"));
    Ok(match (tag, digest) {
        ("", "") => Reference::with_tag(registry, repository, "latest".into()),
        (tag, "") => Reference::with_tag(registry, repository, tag.into()),
        (_, digest) => Reference::with_digest(registry, repository, digest.into()),
    })
}

fn header(response: &Response, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn host(url: &Url) -> String {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    url.host_str().unwrap_or_default().to_owned() + &port
}

fn authorization(scheme: &str, secret: &str) -> Result<HeaderValue> {
    let value = HeaderValue::try_from(format!("{scheme} {secret}"));
    let mut value = value.context("the token service sent a malformed token")?;
    value.set_sensitive(true);
    Ok(value)
}
