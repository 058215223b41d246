//! Builds images, serves them from a mock registry on loopback, and runs the program in a home of its own.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use base64::prelude::*;
use flate2::{Compression, write::GzEncoder};
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::support::{Ran, lines, package, write};

pub const CONFIGS: &str = "operators.operatorframework.io.index.configs.v1";
pub const LOGIN: &str = "reader:open-sesame";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const INDEX: &str = "application/vnd.oci.image.index.v1+json";

/// The file of a package with one bundle.
pub fn fbc(name: &str) -> String {
    lines(&package(name, &["1.0.0"]))
}

/// A name that ends in a slash is a folder, and `a -> b` a link. Names are not cleaned.
pub fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        let (name, target) = name.split_once(" -> ").unwrap_or((name, ""));
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(match target {
            "" if name.ends_with('/') => tar::EntryType::Directory,
            "" => tar::EntryType::Regular,
            _ => tar::EntryType::Symlink,
        });
        header.set_link_name_literal(target).unwrap();
        header.set_size(content.len() as u64);
        header.set_mode(0o755);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold("sha256:".into(), |text, byte| text + &format!("{byte:02x}"))
}

/// Blobs and tags, as a layout or a repository holds them.
#[derive(Default, Clone)]
pub struct Images {
    pub blobs: BTreeMap<String, Vec<u8>>,
    pub tags: BTreeMap<String, Value>,
}

impl Images {
    /// One image, `v1`, with a layer for each package.
    pub fn of_packages(names: &[&str]) -> Self {
        let layer =
            |name: &&str| gzip(&tar(&[(&format!("configs/{name}/catalog.json"), &fbc(name))]));
        Self::of_layers(&Vec::from_iter(names.iter().map(layer)))
    }

    pub fn of_layers(layers: &[Vec<u8>]) -> Self {
        let mut images = Self::default();
        let image = images.image("amd64", json!({CONFIGS: "/configs"}), layers);
        images.tags.insert("v1".into(), image);
        images
    }

    pub fn image(&mut self, architecture: &str, labels: Value, layers: &[Vec<u8>]) -> Value {
        let config = json!({
            "architecture": architecture,
            "os": "linux",
            "config": {"Labels": labels},
            "rootfs": {"type": "layers", "diff_ids": Vec::from_iter(layers.iter().map(|layer| digest(layer)))},
        });
        let config =
            self.blob("application/vnd.oci.image.config.v1+json", config.to_string().into());
        let layer = |bytes: &Vec<u8>| {
            self.blob("application/vnd.oci.image.layer.v1.tar+gzip", bytes.clone())
        };
        let layers = Vec::from_iter(layers.iter().map(layer));
        let manifest =
            json!({"schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": layers});
        let mut descriptor = self.blob(MANIFEST, manifest.to_string().into());
        descriptor["platform"] = json!({"os": "linux", "architecture": architecture});
        descriptor
    }

    pub fn index(&mut self, builds: &[Value]) -> Value {
        self.blob(
            INDEX,
            json!({"schemaVersion": 2, "mediaType": INDEX, "manifests": builds}).to_string().into(),
        )
    }

    fn blob(&mut self, media_type: &str, bytes: Vec<u8>) -> Value {
        let descriptor =
            json!({"mediaType": media_type, "digest": digest(&bytes), "size": bytes.len()});
        self.blobs.insert(digest(&bytes), bytes);
        descriptor
    }

    pub fn write_layout(&self, folder: &Path) {
        for (digest, bytes) in &self.blobs {
            write(&folder.join("blobs").join(digest.replace(':', "/")), bytes);
        }
        let mut tags = self.tags.clone();
        for (tag, descriptor) in &mut tags {
            descriptor["annotations"] = json!({"org.opencontainers.image.ref.name": tag});
        }
        let index = json!({"schemaVersion": 2, "manifests": Vec::from_iter(tags.values())});
        write(&folder.join("index.json"), index.to_string());
        write(&folder.join("oci-layout"), r#"{"imageLayoutVersion": "1.0.0"}"#);
    }

    /// What an open registry answers.
    pub fn answer(&self, request: &Request) -> Reply {
        let name = request.path.split('?').next().unwrap().rsplit('/').next().unwrap();
        let name = self.tags.get(name).map_or(name, |tagged| tagged["digest"].as_str().unwrap());
        self.blobs.get(name).map_or(Reply::new(404, "{}"), |bytes| Reply::new(200, bytes.clone()))
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    pub path: String,
    pub authorization: String,
    pub body: String,
    /// The server's own `HOST:PORT`.
    pub host: String,
}

pub struct Reply {
    status: u16,
    headers: String,
    pub body: Vec<u8>,
    /// What the header promises.
    length: usize,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { status, headers: String::new(), length: body.len(), body }
    }

    pub fn with(status: u16, header: &str) -> Self {
        Self { headers: format!("{header}\r\n"), ..Self::new(status, "") }
    }
}

pub struct Mock {
    pub host: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        Self::start_with(None, answer)
    }

    pub fn start_with(
        identity: Option<&Identity>,
        answer: impl Fn(&Request) -> Reply + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { host: listener.local_addr().unwrap().to_string(), log: Arc::default() };
        let (log, tls) = (mock.log.clone(), identity.map(|identity| identity.tls.clone()));
        let logged = move |request: &Request| {
            log.lock().unwrap().push(request.clone());
            answer(request)
        };
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let _ = match &tls {
                    None => exchange(&mut socket, &logged),
                    Some(tls) => {
                        let connection = rustls::ServerConnection::new(tls.clone()).unwrap();
                        exchange(&mut rustls::StreamOwned::new(connection, socket), &logged)
                    }
                };
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    /// The words that list the packages of its image `v1`, over plain HTTP.
    pub fn packages(&self) -> String {
        format!("packages -o name --image {0}/catalogs/index:v1 --plain-http {0}", self.host)
    }
}

fn exchange(
    stream: &mut (impl Read + Write),
    answer: &dyn Fn(&Request) -> Reply,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(&mut *stream);
    if !reader.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        return stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n");
    }
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default().to_owned()
    };
    let mut body = String::new();
    reader.take(header("content-length: ").parse().unwrap_or(0)).read_to_string(&mut body)?;
    let path = head[0].split(' ').nth(1).unwrap().to_owned();
    let reply = answer(&Request {
        path,
        authorization: header("authorization: "),
        body,
        host: header("host: "),
    });
    let Reply { status, headers, body, length } = reply;
    write!(
        stream,
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n"
    )?;
    stream.write_all(&body).and_then(|()| stream.flush())
}

/// A server's certificate and key, and what a client must trust, all in PEM.
pub struct Identity {
    pub certificate: String,
    pub key: String,
    pub authority: String,
    tls: Arc<rustls::ServerConfig>,
}

impl Identity {
    /// With `is_own_ca`, it is what `openssl req -x509` makes.
    pub fn new(host: &str, is_own_ca: bool) -> Self {
        let mut authority = rcgen::CertificateParams::new([host.to_owned()]).unwrap();
        authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        authority.distinguished_name.push(rcgen::DnType::CommonName, "authority");
        let authority_key = rcgen::KeyPair::generate().unwrap();
        let root = authority.self_signed(&authority_key).unwrap();
        let (certificate, key) = match is_own_ca {
            true => (root.clone(), authority_key),
            false => {
                let (issuer, key) = (
                    rcgen::Issuer::new(authority, authority_key),
                    rcgen::KeyPair::generate().unwrap(),
                );
                let server = rcgen::CertificateParams::new([host.to_owned()]).unwrap();
                (server.signed_by(&key, &issuer).unwrap(), key)
            }
        };
        #[allow(deprecated, reason = "the one provider that is built in will do")]
        let tls = rustls::ServerConfig::builder().with_no_client_auth();
        let tls = tls.with_single_cert(
            vec![certificate.der().clone()],
            PrivateKeyDer::Pkcs8(key.serialize_der().into()),
        );
        Self {
            certificate: certificate.pem(),
            key: key.serialize_pem(),
            authority: root.pem(),
            tls: tls.unwrap().into(),
        }
    }
}

pub fn authfile(key: &str, login: &str) -> String {
    json!({"auths": {key: {"auth": BASE64_STANDARD.encode(login)}}}).to_string()
}

/// A user's home, with no cluster, no credentials, no proxy and an empty cache.
pub struct Home(pub TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.0.path().join(path), content);
    }

    pub fn with_layout(images: &Images) -> Self {
        let home = Self::new();
        images.write_layout(&home.0.path().join("image"));
        home
    }

    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(words).unwrap()).current_dir(&self.0).env_clear();
        command
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        command.env("HOME", self.0.path()).env("USERPROFILE", self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.run_with(words, &[])
    }

    pub fn run_with(&self, words: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = self.command(env!("CARGO_BIN_EXE_kubectl-olm"), words);
        let output = command.envs(variables.iter().copied()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// The names that `packages -o name` prints.
    #[track_caller]
    pub fn names(&self, words: &str) -> String {
        let ran = self.run(words);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        Vec::from_iter(ran.stdout.lines().map(|line| line.rsplit('/').next().unwrap())).join(" ")
    }

    /// The error names the image and the cause, holds no secret, and nothing stays in the cache.
    #[track_caller]
    pub fn refuses(&self, words: &str, cause: &str) {
        let cached = self.cached();
        let Ran { code, stdout, stderr } = self.run(&format!("{words} -v"));
        let image = words.split(' ').skip_while(|word| *word != "--image").nth(1).unwrap();
        let error = stderr.lines().last().unwrap_or_default();
        assert!(
            code == 2 && stdout.is_empty() && error.contains(image) && error.contains(cause),
            "{code}: {stderr}"
        );
        for secret in ["sesame", "t0ken", "Signature", &BASE64_STANDARD.encode(LOGIN)] {
            assert!(!stderr.contains(secret), "{stderr}");
        }
        assert_eq!(self.cached(), cached);
    }

    pub fn cached(&self) -> usize {
        self.0.path().join(".kube/cache/olm").read_dir().map_or(0, Iterator::count)
    }
}
