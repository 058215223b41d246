//! Pull errors of CRI-O, containerd and containers/image, which OLM v1 also pulls with.

use super::go::{HttpRequest, NetworkError};
use super::{ALL, Message, wordings};
use crate::pattern;

wordings! {
    /// Why an image cannot be pulled, apart from the errors of the network.
    pub enum PullError {
        BadName = "the image name is not valid" {
            r"invalid reference format|couldn't parse image|error parsing image reference|repository name must be lowercase",
                "distribution/reference reference.go", ALL, r#"couldn't parse image name "A B": invalid reference format"#;
        }
        ShortName = "the image name has no registry, and the node does not choose one" {
            r"short[- ]name (?:mode is enforcing|resolution enforced|.* did not resolve)",
                "containers/image pkg/shortnames/shortnames.go", "CRI-O",
                "short name mode is enforcing, but image name a:v1 returns ambiguous list";
        }
        NeverPull = "the image is not on the node, and imagePullPolicy is Never" {
            r"not present with pull policy of Never", "kubelet images/image_manager.go", ALL,
                r#"Container image "a:v1" is not present with pull policy of Never"#;
        }
        Blocked = "the node's configuration blocks the registry" {
            r"is blocked in ", "containers/image docker/docker_client.go", "CRI-O",
                "registry a.example is blocked in /etc/containers/registries.conf";
        }
        NotAllowed = "the node's image policy does not allow the registry" {
            r"is rejected by policy", "containers/image signature/policy_eval_simple.go", "CRI-O",
                "Source image rejected: Running image docker://a.example/b:v1 is rejected by policy.";
        }
        Signature = "the image has no signature that the policy accepts" {
            r"Source image rejected|signature was required|signatures were accepted|SignatureValidationFailed",
                "containers/image signature/policy_eval_sigstore.go", "CRI-O",
                "Source image rejected: A signature was required, but no signature exists";
        }
        RateLimit = "the rate limit for pulls is reached" {
            r"(?i-u)toomanyrequests|too many requests|rate limit", "containers/image docker/errors.go", ALL,
                "toomanyrequests: You have reached your pull rate limit";
            r"QPS exceeded", "kubelet images/helpers.go", ALL, "pull QPS exceeded";
        }
        Architecture = "the image has no build for the node's architecture" {
            r"no image found in (?:manifest list|image index)", "containers/image internal/manifest/oci_index.go",
                "CRI-O", "no image found in manifest list for architecture s390x";
            r"no match for platform|no matching manifest for", "containerd images/image.go", "containerd, Docker",
                "no match for platform in manifest: not found";
        }
        Format = "the runtime does not support the image's format" {
            r"(?i-u)schema ?1|unsupported (?:image-specific operation|media ?type|manifest)|manifest\.v1\+prettyjws",
                "containerd pull.go", ALL, "Pulling Schema 1 images have been deprecated and disabled by default";
        }
        DiskFull = "the disk is full" {
            r"no space left on device", "Go syscall", ALL, "writing blob: write /var/tmp/1: no space left on device";
        }
        Unauthorized = "the pull is unauthorized, or the repository does not exist" {
            r"(?i-u)unauthorized|authentication required|(?:access|resource is|: ) ?denied|^denied|invalid username",
                "containers/image docker/errors.go", ALL, "unable to retrieve auth token: invalid username/password";
            r"(?i-u)403 \(?forbidden|status(?: ?code)?:? 40[13]|auth credentials|authorization failed",
                "containerd remotes/docker/resolver.go", ALL, "unexpected status from HEAD request: 403 Forbidden";
        }
        ServerError = "the registry answers with a server error" {
            r#"(?i-u)(?:status|status ?code|status code from registry|URL"):? 5\d\d"#, "containers/image docker/errors.go", ALL,
                "received unexpected HTTP status: 504 Gateway Timeout";
        }
        NotFound = "the image is not found" {
            r"(?i-u)manifest unknown|name unknown|blob unknown|was deleted or has expired|not found",
                "containers/image docker/errors.go", ALL, "reading manifest v1 in a.example/b: manifest unknown";
        }
    }
}

wordings! {
    /// What surrounds the error of a pull.
    pub enum PullWrapper {
        Kubelet = "an image cannot be pulled" {
            r#"(?:\(combined from similar events\): )?(?:Back-off pulling|Failed to pull) image "(?<image>[^"]*)"(?:: |$)"#,
                "kubelet images/image_manager.go", ALL,
                r#"(combined from similar events): Failed to pull image "a/b:v1": EOF"# => { image: "a/b:v1" };
        }
        /// Mirrors are tried first. On a disconnected cluster the source then always fails too.
        Mirror = "the pull from a mirror failed" {
            r"(?s)\(Mirrors also failed: \[(?<mirror>\S+): (?<error>.*?)\](?:\s*\[|\): )",
                "containers/image docker/docker_image_src.go", "CRI-O, OLM v1",
                "(Mirrors also failed: [m.example/b:v1: manifest unknown]\n[n.example/b:v1: EOF]): a.example/b:v1: EOF"
                => { mirror: "m.example/b:v1", error: "manifest unknown" };
        }
        /// The registry has answered, and has sent the client elsewhere for the data.
        Blob = "the download of a layer failed" {
            r"parsing image configuration: |reading blob \S+: |fetching blob: ", "containers/image copy/single.go",
                "CRI-O, OLM v1", "parsing image configuration: EOF";
            r"httpReadSeeker: failed open", "containerd remotes/docker/httpreadseeker.go", "containerd",
                "failed to copy: httpReadSeeker: failed open: failed to do request: EOF";
        }
        /// The second attempt, which fails for every ordinary image.
        Artifact = "the image is no OCI artifact either" {
            r"; artifact err: ", "CRI-O server/image_pull.go", "newer CRI-O",
                "pull image err: manifest unknown; artifact err: provided artifact is a container image";
        }
        Layer = "a step of the pull failed" {
            concat!(
                r#"(?:failed to pull and unpack image|failed to resolve reference) "[^"]*": |ErrImagePull: "#,
                r"|rpc error: code = \w+ desc = |initializing source \S+: |copying system image from manifest list: ",
                r"|unable to pull image or OCI artifact: |pull image err: ",
                r"|source catalog content: |error creating image source: "
            ), "containers/image copy/copy.go", ALL, "initializing source docker://a/b:v1: EOF";
        }
    }
}

/// The innermost error of a pull.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullReason {
    Pull(PullError),
    Network(NetworkError),
}

impl std::fmt::Display for PullReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pull(error) => error.fmt(f),
            Self::Network(error) => error.fmt(f),
        }
    }
}

/// Where a pull failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PullLocation {
    /// The registry in the image's name.
    Registry,
    /// The image's name in the first mirror that was tried.
    Mirror(String),
    /// The host that the registry sent the client to, for a token or for layers.
    Redirect(String),
}

/// A message about a failed pull, taken apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullMessage {
    pub reason: Option<PullReason>,
    pub location: PullLocation,
    /// The error without its wrappers, and without the queries of signed URLs.
    pub error: String,
}

impl PullMessage {
    /// `image` may be empty if it is not known.
    pub fn parse(image: &str, message: &str) -> Self {
        let message = PullWrapper::Artifact.find(message).map_or(message, |a| &message[..a.start]);
        let mirror = PullWrapper::Mirror.find(message);
        let inner = mirror.as_ref().map_or(message, |mirror| mirror.name("error"));
        let mut error =
            pattern!(r#"(https?://[^\s"?]*)\?[^\s"]*"#).replace_all(inner, "$1").into_owned();
        for wrapper in [PullWrapper::Kubelet, PullWrapper::Layer] {
            for found in wrapper.find_all(inner) {
                // A bare back-off is all that older kubelets say.
                if found.text.ends_with(' ') {
                    error = error.replacen(found.text, "", 1);
                }
            }
        }
        let reason = reason(image, &error);
        let host = HttpRequest::parse(&error).map(|request| request.name("host"));
        let is_elsewhere = |host: &&str| match image {
            "" => PullWrapper::Blob.is_in(&error),
            _ => !image.starts_with(host) && !host.ends_with("docker.io"),
        };
        let location = match (mirror, host.filter(is_elsewhere), reason) {
            (Some(mirror), ..) => PullLocation::Mirror(mirror.name("mirror").into()),
            (None, Some(host), Some(PullReason::Network(_))) => PullLocation::Redirect(host.into()),
            _ => PullLocation::Registry,
        };
        Self { reason, location, error }
    }
}

fn reason(image: &str, error: &str) -> Option<PullReason> {
    // A word in the name of an image or in a URL is not a symptom.
    let text = pattern!(r#""?https?://[^\s"]*[^\s":]"?"#).replace_all(error, "\"URL\"");
    let text = pattern!(r"[\w-]+[.:][\w.:-]+/\S*[^\s:]").replace_all(&text, "");
    let text = if image.is_empty() { text.into_owned() } else { text.replace(image, "") };
    let network = NetworkError::of(&text);
    match (PullError::of(&text), network) {
        (_, Some(proxy @ (NetworkError::ProxyRefused | NetworkError::ProxyUnreachable))) => {
            Some(PullReason::Network(proxy))
        }
        (Some(error), _) => Some(PullReason::Pull(error)),
        (None, network) => network.map(PullReason::Network),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IMAGE: &str = "quay.io/denied/timeout:v1";

    fn read(message: &str) -> (Option<PullReason>, PullLocation) {
        let parsed = PullMessage::parse(IMAGE, message);
        (parsed.reason, parsed.location)
    }

    #[test]
    fn names_and_urls_are_not_symptoms() {
        let not_found = Some(PullReason::Pull(PullError::NotFound));
        assert_eq!(read("quay.io/denied/timeout:v1: not found").0, not_found);
        assert_eq!(
            read("reading manifest v1 in quay.io/unauthorized/a: manifest unknown").0,
            not_found
        );
        assert_eq!(read(r#"Back-off pulling image "quay.io/denied/timeout:v1""#).0, None);
        let signed = r#"reading blob sha256:1: Get "https://cdn.example/b?Signature=1&error=unauthorized": i/o timeout"#;
        let timeout = Some(PullReason::Network(NetworkError::Timeout));
        assert_eq!(read(signed), (timeout, PullLocation::Redirect("cdn.example".into())));
        assert!(!PullMessage::parse(IMAGE, signed).error.contains("Signature"));
    }

    #[test]
    fn the_error_of_the_mirror_decides() {
        let message = "initializing source docker://quay.io/a: (Mirrors also failed: [m.example/a:v1: \
            pinging container registry m.example: Get \"https://m.example/v2/\": x509: certificate signed by \
            unknown authority]): quay.io/a: registry quay.io is blocked in /etc/containers/registries.conf";
        let untrusted = Some(PullReason::Network(NetworkError::CertificateUntrusted));
        assert_eq!(read(message), (untrusted, PullLocation::Mirror("m.example/a:v1".into())));
    }

    #[test]
    fn a_proxy_that_refuses_is_not_the_registry() {
        let proxy = Some(PullReason::Network(NetworkError::ProxyRefused));
        assert_eq!(
            read(r#"Get "https://quay.io/v2/": Forbidden"#),
            (proxy, PullLocation::Registry)
        );
        assert_eq!(read("Get https://quay.io/v2/: Proxy Authentication Required").0, proxy);
        let registry = "unexpected status from HEAD request to https://quay.io/v2/a: 403 Forbidden";
        assert_eq!(read(registry).0, Some(PullReason::Pull(PullError::Unauthorized)));
    }

    #[test]
    fn the_attempt_to_pull_an_artifact_is_ignored() {
        let message = "unable to pull image or OCI artifact: pull image err: manifest unknown; \
            artifact err: get manifest: unauthorized";
        assert_eq!(PullMessage::parse(IMAGE, message).error, "manifest unknown");
    }
}
