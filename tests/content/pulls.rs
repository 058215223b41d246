//! Pulls from mocks of a registry, a token service and a download server, and from a real registry.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::json;

use crate::oci::{
    CONFIGS, Home, Identity, Images, LOGIN, Mock, Reply, Request, authfile, fbc, gzip, tar,
};

fn basic() -> String {
    format!("Basic {}", BASE64_STANDARD.encode(LOGIN))
}

fn open_registry(change: impl Fn(&Request, Reply) -> Reply + Send + 'static) -> Mock {
    let images = Images::of_packages(&["a", "b"]);
    Mock::start(move |request| change(request, images.answer(request)))
}

fn is_layer(reply: &Reply) -> bool {
    reply.body.starts_with(&[0x1f, 0x8b])
}

fn challenge(realm: &str) -> Reply {
    Reply::with(
        401,
        &format!(r#"www-authenticate: Bearer realm="http://{realm}/token",service="mock""#),
    )
}

/// A registry whose tokens are good for two requests each, and its token service.
fn registry_with_tokens() -> (Mock, Mock) {
    let issued = AtomicUsize::new(0);
    let tokens = Mock::start(move |request| {
        if request.authorization != basic() && !request.body.contains("refresh_token=sesame") {
            return Reply::new(401, format!("no such user: {}", request.authorization));
        }
        Reply::new(
            200,
            json!({"access_token": format!("t0ken{}", issued.fetch_add(1, Ordering::SeqCst))})
                .to_string(),
        )
    });
    let (realm, used) = (tokens.host.clone(), AtomicUsize::new(0));
    let registry = open_registry(move |request, reply| {
        if request.authorization != format!("Bearer t0ken{}", used.load(Ordering::SeqCst) / 2) {
            return challenge(&realm);
        }
        used.fetch_add(1, Ordering::SeqCst);
        reply
    });
    (registry, tokens)
}

#[test]
fn a_token_is_fetched_for_the_repository_and_renewed() {
    let (home, (registry, tokens)) = (Home::new(), registry_with_tokens());
    home.refuses(&registry.packages(), "asks for credentials, and none were found");
    home.write("wrong.json", authfile(&registry.host, "reader:closed-sesame"));
    home.refuses(
        &format!("{} --authfile wrong.json", registry.packages()),
        "refuses the credentials in wrong.json",
    );

    home.write(".docker/config.json", authfile(&registry.host, LOGIN));
    assert_eq!(home.names(&registry.packages()), "a b");
    let asked = Vec::from_iter(tokens.requests().into_iter().skip(2).map(|request| request.path));
    assert_eq!(asked, ["/token?scope=repository%3Acatalogs%2Findex%3Apull&service=mock"; 2]);
    assert!(registry.requests().iter().all(|request| request.authorization != basic()));

    home.write(
        "identity.json",
        json!({"auths": {&registry.host: {"identitytoken": "sesame"}}}).to_string(),
    );
    assert_eq!(home.names(&format!("{} --authfile identity.json", registry.packages())), "a b");
}

#[test]
fn credentials_are_found_as_podman_finds_them_and_only_for_their_registry() {
    let registry = open_registry(|request, reply| match request.authorization == basic() {
        true => reply,
        false => Reply::with(401, r#"www-authenticate: Basic realm="mock""#),
    });
    let (home, host, list) = (Home::new(), &registry.host, registry.packages());
    home.write(".docker/config.json", authfile("other.example.com", LOGIN));
    home.write(".config/containers/auth.json", authfile(&format!("{host}/other"), LOGIN));
    home.refuses(&list, "none were found");
    assert!(registry.requests().iter().all(|request| request.authorization.is_empty()));

    home.write(
        "run/containers/auth.json",
        format!("\u{feff}{}\r\n", authfile(&format!("{host}/catalogs"), LOGIN)),
    );
    home.write(".docker/config.json", authfile(host, "reader:outdated"));
    assert_eq!(home.run_with(&list, &[("XDG_RUNTIME_DIR", "run")]).code, 0);
    assert_eq!(home.run_with(&list, &[("REGISTRY_AUTH_FILE", "run/containers/auth.json")]).code, 0);
    home.write("broken.json", LOGIN);
    home.refuses(&format!("{list} --authfile broken.json"), "broken.json: it is not JSON");
    home.refuses(
        &format!("{list} --authfile absent.json"),
        "cannot read the credentials in absent.json",
    );
}

#[test]
fn credentials_never_follow_a_redirect_to_another_server() {
    let tokens = Mock::start(|_| Reply::new(200, r#"{"token": "t0ken"}"#));
    let through = |downloads: &Mock| {
        let target = downloads.host.clone();
        let registry =
            open_registry(move |request, reply| match request.authorization == basic() {
                false => Reply::with(401, "www-authenticate: Basic"),
                true if is_layer(&reply) => Reply::with(
                    307,
                    &format!("location: http://{target}{}?Signature=s", request.path),
                ),
                true => reply,
            });
        let home = Home::new();
        home.write(".docker/config.json", authfile(&registry.host, LOGIN));
        (home, registry.packages())
    };
    let downloads = open_registry(|request, reply| match request.path.starts_with("/v2/") {
        true => Reply::with(302, &format!("location: /again{}", request.path)),
        false => reply,
    });
    let (home, list) = through(&downloads);
    assert_eq!(home.names(&list), "a b");
    assert_eq!(
        Vec::from_iter(downloads.requests().iter().map(|request| &request.authorization)),
        [""; 4]
    );

    let realm = tokens.host.clone();
    let asking = Mock::start(move |_| challenge(&realm));
    let (home, list) = through(&asking);
    home.refuses(&list, &format!("{} answers 401", asking.host));
    assert!(tokens.requests().is_empty());

    let endless = Mock::start(|request| Reply::with(302, &format!("location: {}", request.path)));
    Home::new().refuses(&endless.packages(), "redirects without end");
}

#[test]
fn a_rate_limit_is_waited_out() {
    let count = AtomicUsize::new(0);
    let registry = open_registry(move |_, reply| match count.fetch_add(1, Ordering::SeqCst) {
        0 => Reply::new(429, ""),
        3 | 4 => Reply::with(429, "retry-after: 0"),
        _ => reply,
    });
    let started = Instant::now();
    assert_eq!(Home::new().names(&registry.packages()), "a b");
    assert!(started.elapsed() >= Duration::from_secs(1));

    for (seconds, requests) in [(0, 5), (3600, 1)] {
        let registry = Mock::start(move |_| Reply::with(429, &format!("retry-after: {seconds}")));
        Home::new().refuses(&registry.packages(), "429 Too Many Requests");
        assert_eq!(registry.requests().len(), requests);
    }
}

#[test]
fn a_cut_download_and_a_wrong_digest_are_errors() {
    let with_layers = |change: fn(&mut Vec<u8>)| {
        open_registry(move |_, mut reply| {
            if is_layer(&reply) {
                change(&mut reply.body);
            }
            reply
        })
    };
    let home = Home::new();
    home.refuses(
        &with_layers(|body| body.truncate(50)).packages(),
        "layer 2 of 2: it was cut off after 50 of",
    );
    // The time in a gzip header, so that only the digest can tell.
    home.refuses(&with_layers(|body| body[4] ^= 1).packages(), "layer 2 of 2: wrong digest");
    home.refuses(&with_layers(|body| body[40] ^= 1).packages(), "layer 2 of 2: wrong digest");

    let registry = open_registry(|_, reply| reply);
    home.refuses(&registry.packages().replace(":v1", ":v2"), "has no tag v2 in catalogs/index");
    let page = Mock::start(|_| Reply::new(200, "<html>"));
    home.refuses(&page.packages(), "its manifest is malformed");
    home.refuses(
        &page.packages().replace(":v1", &format!("@sha256:{}", "0".repeat(64))),
        "its manifest: wrong digest",
    );
    home.refuses(
        &Mock::start(|_| Reply::new(200, vec![b' '; 5 << 20])).packages(),
        "past the limit of 4 MiB",
    );
    home.refuses(
        &registry.packages().replace("index:", "Index:"),
        "its name has capitals in its path",
    );
}

#[test]
fn the_cache_saves_the_layers_but_a_tag_is_asked_for_each_time() {
    let (home, registry) = (Home::new(), open_registry(|_, reply| reply));
    let requests = |flags: &str| {
        let before = registry.requests().len();
        assert_eq!(home.names(&format!("{} {flags}", registry.packages())), "a b");
        (registry.requests().len() - before, home.cached())
    };
    assert_eq!(
        ["--no-cache", "", "", "--no-cache"].map(requests),
        [(4, 0), (4, 1), (2, 1), (4, 1)]
    );
}

#[test]
fn plain_http_takes_a_flag_and_a_proxy_is_used() {
    let (home, registry) = (Home::new(), open_registry(|_, reply| reply));
    home.refuses(
        &format!("packages --image {}/index:v1", registry.host),
        "does not speak TLS; --plain-http",
    );

    let (proxy, direct) = (open_registry(|_, reply| reply), registry.packages());
    let address = format!("http://{}", proxy.host);
    assert_eq!(home.run_with(&direct, &[("HTTP_PROXY", &address)]).code, 0);
    assert!(
        registry.requests().is_empty()
            && proxy.requests().iter().all(|one| one.host == registry.host)
    );
    assert_eq!(
        home.run_with(&direct, &[("HTTP_PROXY", &address), ("NO_PROXY", "127.0.0.1")]).code,
        0
    );
    assert!(!registry.requests().is_empty());
}

#[test]
fn a_certificate_must_be_trusted_and_valid_for_the_host() {
    for is_own_ca in [false, true] {
        let (home, images) = (Home::new(), Images::of_packages(&["a"]));
        let [own, stranger] =
            ["127.0.0.1", "registry.example.com"].map(|host| Identity::new(host, is_own_ca));
        let [registry, misnamed] = [&own, &stranger].map(|identity| {
            let images = images.clone();
            Mock::start_with(Some(identity), move |request| images.answer(request))
        });
        let list = |mock: &Mock, flags: &str| {
            format!("packages -o name --image {}/index:v1 {flags}", mock.host)
        };
        home.write("ca.pem", &own.authority);
        home.write("other.pem", &stranger.authority);
        home.refuses(&list(&registry, ""), "is not trusted; name its CA with --registry-ca");
        home.refuses(&list(&registry, "--registry-ca other.pem"), "is not trusted");
        home.refuses(&list(&misnamed, "--registry-ca other.pem"), "not valid for name");
        assert_eq!(home.names(&list(&registry, "--registry-ca ca.pem")), "a");
    }
}

#[test]
fn a_password_goes_to_no_token_service_without_tls() {
    let (home, identity) = (Home::new(), Identity::new("127.0.0.1", false));
    let tokens = Mock::start(|_| Reply::new(200, r#"{"token": "t0ken"}"#));
    let realm = tokens.host.clone();
    let registry = Mock::start_with(Some(&identity), move |_| challenge(&realm));
    home.write("ca.pem", &identity.authority);
    home.write(".docker/config.json", authfile(&registry.host, LOGIN));
    home.refuses(
        &format!("packages --image {}/index:v1 --registry-ca ca.pem", registry.host),
        "over plain HTTP",
    );
    assert!(tokens.requests().is_empty());
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs docker-registry and skopeo: KUBECTL_OLM_REGISTRY and KUBECTL_OLM_SKOPEO name them"]
fn a_real_registry_serves_what_skopeo_pushed() {
    let [registry, skopeo] =
        ["KUBECTL_OLM_REGISTRY", "KUBECTL_OLM_SKOPEO"].map(|name| std::env::var(name).expect(name));
    let mut images = Images::default();
    let base =
        gzip(&tar(&[("configs/", ""), ("configs/a", &fbc("a")), ("configs/old", &fbc("old"))]));
    let layers = [base, gzip(&tar(&[("configs/.wh.old", ""), ("configs/b", &fbc("b"))]))];
    let builds =
        ["amd64", "arm64"].map(|arch| images.image(arch, json!({CONFIGS: "/configs"}), &layers));
    let index = images.index(&builds);
    images.tags.extend([("one".to_owned(), builds[0].clone()), ("all".to_owned(), index)]);

    let (home, identity) = (Home::with_layout(&images), Identity::new("127.0.0.1", false));
    let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let settings = json!({
        "version": 0.1,
        "storage": {"filesystem": {"rootdirectory": home.0.path().join("storage")}},
        "http": {"addr": host, "tls": {"certificate": "server.crt", "key": "server.key"}},
        "auth": {"htpasswd": {"realm": "tests", "path": "htpasswd"}},
    });
    home.write("registry.yaml", settings.to_string());
    home.write("server.crt", &identity.certificate);
    home.write("server.key", &identity.key);
    home.write("certs/ca.crt", &identity.authority);
    // `htpasswd -nbB -C 4` of LOGIN.
    home.write("htpasswd", "reader:$2y$04$saasSyALXDtmTWBljVV5buNHP6KSfRzzlqy89QtyImb1ew.INo8cy\n");
    let mut serve = home.command(registry, "serve registry.yaml");
    let _server = Server(serve.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let is_up = |_| {
        std::thread::sleep(Duration::from_millis(50));
        TcpStream::connect(&host).is_ok()
    };
    assert!((0..200).any(is_up), "the registry does not listen");
    let skopeo = |words: String| {
        let output = home.command(&skopeo, &words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let (user, password) = LOGIN.split_once(':').unwrap();
    skopeo(format!("login --authfile auth.json --cert-dir certs -u {user} -p {password} {host}"));

    let access = "--authfile auth.json --registry-ca certs/ca.crt --no-cache";
    for (name, source, flags, media_type) in [
        ("zstd", "one", "--dest-compress-format zstd", "tar+zstd"),
        ("chunked", "one", "--dest-compress-format zstd:chunked", "tar+zstd"),
        ("oci", "one", "--format oci", "oci.image.config"),
        ("docker", "one", "--format v2s2", "docker.distribution.manifest.v2"),
        ("oci-index", "all", "--all --format oci", "oci.image.index"),
        ("docker-list", "all", "--all --format v2s2", "docker.distribution.manifest.list"),
    ] {
        let image = format!("docker://{host}/catalogs/{name}:v1");
        skopeo(format!(
            "--insecure-policy copy --authfile auth.json --dest-cert-dir certs {flags} oci:image:{source} {image}"
        ));
        let manifest =
            skopeo(format!("inspect --raw --authfile auth.json --cert-dir certs {image}"));
        assert!(String::from_utf8_lossy(&manifest).contains(media_type), "{name}");
        assert_eq!(
            home.names(&format!("packages -o name --dir {image} {access}")),
            "a b",
            "{name}"
        );
        let probe =
            home.run(&format!("probe catalog --image {image} --arch arm64 -o json {access}"));
        assert_eq!(probe.code, i32::from(source == "one"), "{name}");
        assert_eq!(probe.json()["digest"], crate::oci::digest(&manifest));
    }

    let list = |name: &str, flags: &str| {
        format!("packages -o name --image {host}/catalogs/{name} {flags}")
    };
    home.write("wrong.json", authfile(&host, "reader:closed-sesame"));
    home.refuses(&list("oci:v1", "--authfile auth.json"), "is not trusted");
    home.write(&format!(".config/containers/certs.d/{host}/ca.crt"), &identity.authority);
    home.refuses(&list("oci:v1", "--authfile wrong.json"), "refuses the credentials in wrong.json");
    home.refuses(&list("oci:v2", "--authfile auth.json"), "has no tag v2");
    assert_eq!(home.names(&list("oci:v1", "--authfile auth.json")), "a b");
}
