//! `packages --image` beside `opm render`, on an image with 300 MB of content in a real registry on
//! loopback. Fails if a target is missed.
//!
//! `KUBECTL_OLM_OPM`, `KUBECTL_OLM_REGISTRY` and `KUBECTL_OLM_SKOPEO` name opm, docker-registry and
//! skopeo. The content is renamed copies of `$KUBECTL_OLM_SHARED/data/catalogs`, as JSON, which is
//! what published catalogs hold. Peak memory is taken from GNU time.
#![allow(clippy::print_stdout, clippy::unwrap_used)]

#[allow(dead_code, reason = "other benchmarks use the rest")]
mod measure;

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs};

use flate2::{Compression, write::GzEncoder};
use kubectl_olm::source::content::CONFIGS_LABEL;
use measure::{PLUGIN, Results, median, succeed, time};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const CONTENT_BYTES: usize = 300_000_000;
const MOST_MEGABYTES: u64 = 300;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn main() -> ExitCode {
    let names =
        ["KUBECTL_OLM_OPM", "KUBECTL_OLM_REGISTRY", "KUBECTL_OLM_SKOPEO", "KUBECTL_OLM_SHARED"];
    let [Ok(opm), Ok(registry), Ok(skopeo), Ok(shared)] = names.map(env::var) else {
        println!("images were not measured: set {}", names.join(", "));
        return ExitCode::SUCCESS;
    };
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let (archive, packages) = content(&opm, &Path::new(&shared).join("data/catalogs"));
    write_layout(&folder.join("image"), &archive);
    let megabytes = archive.len() / 1_000_000;
    drop(archive);

    let (_server, host) = serve(&registry, folder);
    let image = format!("{host}/catalogs/index:v1");
    // The programs get a home of their own: its cache is empty, and opm needs a signature policy.
    let policy = folder.join(".config/containers/policy.json");
    fs::create_dir_all(policy.parent().unwrap()).unwrap();
    fs::write(policy, json!({"default": [{"type": "insecureAcceptAnything"}]}).to_string())
        .unwrap();
    let command = |program: &str, words: &[&str]| {
        let mut command = Command::new(program);
        command.args(words).current_dir(folder).env_clear().env("HOME", folder);
        command.env("PATH", env::var_os("PATH").unwrap());
        command
    };
    succeed(
        &mut command(
            &skopeo,
            &["copy", "--dest-tls-verify=false", "oci:image", &format!("docker://{image}")],
        ),
        &[0],
    );

    let list = ["packages", "-o", "name", "--image", &image, "--plain-http", &host];
    let first = command("time", &["-f", "%M", PLUGIN]).args(list).output().unwrap();
    let stderr = String::from_utf8_lossy(&first.stderr);
    assert_eq!(String::from_utf8_lossy(&first.stdout).lines().count(), packages, "{stderr}");
    let peak = stderr.lines().last().unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000;

    let timed = |mut command: Command| {
        median((0..3).map(|_| time(|| succeed(&mut command, &[0]))).collect())
    };
    let theirs = timed(command(&opm, &["render", "--use-http", &image]));
    let pulled = timed(command(PLUGIN, &[&list[..], &["--no-cache"]].concat()));
    let cached = timed(command(PLUGIN, &list));

    let mut results = Results::default();
    let work = format!("List {packages} packages from an image with {megabytes} MB of content");
    results.speedup(&work, "opm render", [pulled, theirs], 5.0);
    results.row(
        "Its peak memory",
        format!("{peak} MB"),
        &format!("under {MOST_MEGABYTES} MB"),
        peak < MOST_MEGABYTES,
    );
    results.speedup("The same from the cache", "opm render", [cached, theirs], 50.0);
    results.exit_code()
}

/// A tar archive of the catalog, and the number of its packages.
fn content(opm: &str, catalogs: &Path) -> (Vec<u8>, usize) {
    let render = |folder: std::io::Result<fs::DirEntry>| {
        let output = Command::new(opm)
            .arg("render")
            .arg(folder.unwrap().path().canonicalize().unwrap())
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let package =
            serde_json::Deserializer::from_str(&text).into_iter::<Value>().next().unwrap().unwrap();
        (package["name"].as_str().unwrap().to_owned(), text)
    };
    let mut rendered: Vec<_> = fs::read_dir(catalogs).unwrap().map(render).collect();
    rendered.sort();
    let mut archive = tar::Builder::new(Vec::new());
    let mut packages = 0;
    while archive.get_ref().len() < CONTENT_BYTES {
        let (name, text) = &rendered[packages % rendered.len()];
        let renamed = format!("{name}{}", packages / rendered.len());
        let text = text.replace(name, &renamed);
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        archive
            .append_data(&mut header, format!("configs/{renamed}/catalog.json"), text.as_bytes())
            .unwrap();
        packages += 1;
    }
    (archive.into_inner().unwrap(), packages)
}

fn write_layout(folder: &Path, archive: &[u8]) {
    let hex = |bytes: &[u8]| {
        Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    fs::create_dir_all(folder.join("blobs/sha256")).unwrap();
    let blob = |kind: &str, bytes: &[u8]| {
        fs::write(folder.join("blobs/sha256").join(hex(bytes)), bytes).unwrap();
        json!({"mediaType": format!("application/vnd.oci.image.{kind}"), "digest": format!("sha256:{}", hex(bytes)), "size": bytes.len()})
    };
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(archive).unwrap();
    let layer = blob("layer.v1.tar+gzip", &encoder.finish().unwrap());
    let config = json!({
        "architecture": "amd64",
        "os": "linux",
        "config": {"Labels": {CONFIGS_LABEL: "/configs"}},
        "rootfs": {"type": "layers", "diff_ids": [format!("sha256:{}", hex(archive))]},
    });
    let config = blob("config.v1+json", config.to_string().as_bytes());
    let manifest = json!({"schemaVersion": 2, "config": config, "layers": [layer]});
    let index = json!({"schemaVersion": 2, "manifests": [blob("manifest.v1+json", manifest.to_string().as_bytes())]});
    fs::write(folder.join("index.json"), index.to_string()).unwrap();
    fs::write(folder.join("oci-layout"), r#"{"imageLayoutVersion": "1.0.0"}"#).unwrap();
}

fn serve(program: &str, folder: &Path) -> (Server, String) {
    let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let storage = json!({"filesystem": {"rootdirectory": folder.join("storage")}});
    let settings = folder.join("registry.yaml");
    fs::write(
        &settings,
        json!({"version": 0.1, "storage": storage, "http": {"addr": host}}).to_string(),
    )
    .unwrap();
    let mut command = Command::new(program);
    let server = Server(
        command
            .arg("serve")
            .arg(settings)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let is_up = |_| {
        std::thread::sleep(Duration::from_millis(50));
        TcpStream::connect(&host).is_ok()
    };
    assert!((0..200).any(is_up), "the registry does not listen");
    (server, host)
}
