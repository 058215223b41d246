//! Images that cannot be pulled.

use super::{Cause, Trouble};
use crate::diagnosis::{Context, Evidence};
use crate::model::text::list;
use crate::model::{
    ContentSourcePolicy, DigestMirrorSet, Event, Object, ObjectRef, Pod, TagMirrorSet,
};
use crate::pattern;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pull {
    pub image: String,
    pub error: PullError,
    /// A mirror rule covers the repository, but only for digests, and the image has a tag.
    pub misses_mirror: bool,
    /// The controller that pulls it, if no node does.
    pub puller: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullError {
    BadName,
    RateLimit,
    Tls,
    Architecture,
    Signature,
    Unauthorized,
    NotFound,
    Network,
    Unknown,
}

impl PullError {
    fn read(image: &str, message: &str) -> Self {
        // The image's own name must not pass for a symptom.
        let message = message.replace(image, "").to_lowercase();
        let signs: [(Self, &[&str]); 8] = [
            (Self::BadName, &["invalid reference format", "couldn't parse image"]),
            (
                Self::RateLimit,
                &["toomanyrequests", "too many requests", "rate limit", "qps exceeded"],
            ),
            (Self::Tls, &["x509:", "tls: ", "http response to https client"]),
            (
                Self::Architecture,
                &["no matching manifest for", "no image found in", "no match for platform"],
            ),
            (Self::Signature, &["source image rejected", "signature"]),
            (
                Self::Unauthorized,
                &[
                    "unauthorized",
                    "authentication required",
                    "denied",
                    "forbidden",
                    "invalid username",
                    "auth credentials",
                    "authorization failed",
                ],
            ),
            (
                Self::Network,
                &[
                    "timeout",
                    "no such host",
                    "connection refused",
                    "no route to host",
                    "unreachable",
                    "dial tcp",
                    "deadline exceeded",
                ],
            ),
            (
                Self::NotFound,
                &["not found", "manifest unknown", "name unknown", "was deleted or has expired"],
            ),
        ];
        let found = signs.iter().find(|(_, signs)| signs.iter().any(|sign| message.contains(sign)));
        found.map_or(Self::Unknown, |(error, _)| *error)
    }

    fn phrase(self) -> &'static str {
        match self {
            Self::BadName => "the image's name is not valid",
            Self::RateLimit => "the registry's rate limit is used up",
            Self::Tls => "the registry's TLS certificate is not trusted",
            Self::Architecture => "the image has no build for the node's architecture",
            Self::Signature => "the signature policy rejects the image",
            Self::Unauthorized => "the pull is unauthorized, or the repository does not exist",
            Self::NotFound => "the image is not found in the registry",
            Self::Network => "the registry cannot be reached",
            Self::Unknown => "the pull fails",
        }
    }
}

impl Pull {
    pub fn registry(&self) -> &str {
        let host = self.image.split_once('/').map(|(host, _)| host);
        host.filter(|host| host.contains(['.', ':']) || *host == "localhost")
            .unwrap_or(if self.image.is_empty() { "its registry" } else { "docker.io" })
    }
}

pub(super) fn find<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<Trouble<'a>> {
    const REASONS: [&str; 7] = [
        "ErrImagePull",
        "ImagePullBackOff",
        "InvalidImageName",
        "ErrImageNeverPull",
        "ImageInspectError",
        "RegistryUnavailable",
        "SignatureValidationFailed",
    ];
    let (status, waiting) = pod.container_statuses().find_map(|status| {
        Some((
            status,
            status.state.waiting.as_ref().filter(|w| REASONS.contains(&w.reason.as_str()))?,
        ))
    })?;
    let image: &str = pod.spec.container(&status.name).map_or("", |container| &container.image);
    // While it backs off, older kubelets leave the error itself to an event.
    let event = events
        .iter()
        .rfind(|event| event.message.starts_with(&format!("Failed to pull image \"{image}\"")));
    let message = match event {
        Some(event) if PullError::read(image, &waiting.message) == PullError::Unknown => {
            &event.message
        }
        _ => &waiting.message,
    };
    let mut trouble = Trouble::of_pull(cx, &pod.reference(), image, message);
    trouble.pod = Some(pod);
    if pod.spec.all_containers().count() > 1 {
        trouble = trouble.with("Container", &status.name);
    }
    if matches!(&trouble.cause, Cause::Pull(pull) if pull.error == PullError::Unauthorized) {
        let secrets = list(pod.spec.image_pull_secrets.iter().map(|secret| &secret.name));
        trouble = trouble.with("Secrets", format!("the pod's pull secrets: {secrets}"));
    }
    Some(trouble)
}

impl Trouble<'_> {
    /// From the kubelet's message, which may be all that is left of the pod.
    pub fn of_pull(cx: &Context, seen_on: &ObjectRef, image: &str, message: &str) -> Self {
        let error = PullError::read(image, message);
        let mirror = digest_only_mirror(cx, image);
        let pull =
            Pull { image: image.into(), error, misses_mirror: mirror.is_some(), puller: None };
        let evidence = [
            Evidence::new("Image", seen_on.clone(), image),
            Evidence::new(
                "Because",
                seen_on.clone(),
                format!("{}: {}", error.phrase(), root_cause(message)),
            ),
        ];
        Self {
            cause: Cause::Pull(pull),
            pod: None,
            namespace: seen_on.namespace.clone(),
            evidence: evidence.into_iter().chain(mirror).collect(),
        }
    }

    /// OLM v1's controllers pull catalogs and bundles themselves. `image` may be unknown.
    pub fn of_pull_by(
        puller: &'static str,
        cx: &Context,
        seen_on: &ObjectRef,
        image: &str,
        message: &str,
    ) -> Self {
        let mut trouble = Self::of_pull(cx, seen_on, image, message);
        if let Cause::Pull(pull) = &mut trouble.cause {
            pull.puller = Some(puller);
        }
        trouble
    }
}

/// The message less the layers that only repeat the image's name.
fn root_cause(message: &str) -> String {
    let wrappers = pattern!(concat!(
        r#"(?:(?:Back-off pulling|Failed to pull|failed to pull and unpack) image|failed to resolve reference) "[^"]*": "#,
        r"|source catalog content: |error creating image source: ",
        r"|ErrImagePull: |rpc error: code = \w+ desc = |initializing source \S+: "
    ));
    wrappers.replace_all(message, "").into_owned()
}

fn digest_only_mirror(cx: &Context, image: &str) -> Option<Evidence> {
    if image.is_empty() || image.contains('@') || !cx.layout.is_openshift {
        return None;
    }
    let has_tag_rule = cx.seen::<TagMirrorSet>("").any(|set| set.spec.covering(image).is_some());
    let sets = cx.seen::<DigestMirrorSet>("").map(|set| (set.reference(), &set.spec));
    let policies =
        cx.seen::<ContentSourcePolicy>("").map(|policy| (policy.reference(), &policy.spec));
    let (object, rule) =
        sets.chain(policies).find_map(|(object, rules)| Some((object, rules.covering(image)?)))?;
    let text = format!(
        "{object} mirrors {} to {} for digests only, and this image is named by a tag",
        rule.source,
        list(&rule.mirrors)
    );
    (!has_tag_rule).then(|| Evidence::new("Mirror", object, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_pull_errors_apart() {
        let image = "quay.io/denied/timeout:v1";
        for (message, error) in [
            ("reading manifest v1: manifest unknown", PullError::NotFound),
            ("quay.io/denied/timeout:v1: not found", PullError::NotFound),
            ("unable to retrieve auth token: invalid username/password", PullError::Unauthorized),
            (
                "pinging container registry: tls: failed to verify certificate: x509: unknown authority",
                PullError::Tls,
            ),
            ("toomanyrequests: You have reached your pull rate limit", PullError::RateLimit),
            ("dial tcp: lookup quay.io: no such host", PullError::Network),
            ("no image found in manifest list for architecture s390x", PullError::Architecture),
            ("Back-off pulling image \"quay.io/denied/timeout:v1\"", PullError::Unknown),
        ] {
            assert_eq!(PullError::read(image, message), error, "{message}");
        }
    }
}
