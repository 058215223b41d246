//! Runs the program away from the user's kubeconfig, cache and terminal settings.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_kubectl-olm");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A home and working folder that holds a copy of `examples/`.
pub struct Sandbox(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for entry in WalkDir::new(root().join("examples")).into_iter().map(Result::unwrap) {
            let copy = sandbox.path(entry.path().strip_prefix(root()).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a kubeconfig with a context for each server. The first is current.
    pub fn log_in(&self, servers: &[(&str, std::net::SocketAddr)]) {
        use serde_json::json;
        let cluster = |(name, at): &(&str, _)| json!({"name": name, "cluster": {"server": format!("http://{at}")}});
        let context = |(name, _): &(&str, _)| json!({"name": name, "context": {"cluster": name}});
        let config = json!({
            "current-context": servers[0].0,
            "clusters": Vec::from_iter(servers.iter().map(cluster)),
            "contexts": Vec::from_iter(servers.iter().map(context)),
        });
        fs::write(self.path("kubeconfig"), config.to_string()).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        // Windows has no sockets without SYSTEMROOT.
        let kept = ["PATH", "SYSTEMROOT"].map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(kept.into_iter().flatten()).current_dir(self.0.path());
        command.env("HOME", self.0.path()).env("KUBECONFIG", self.path("kubeconfig"));
        command
    }

    pub fn olm(&self, line: &str) -> Run {
        run(self.command(PROGRAM).args(shlex::split(line).unwrap()))
    }
}

pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Compares a generated file of the repository, or rewrites it if asked to.
pub fn assert_current(file: &str, content: &str) {
    let path = root().join(file);
    if env::var_os("KUBECTL_OLM_UPDATE").is_some() {
        fs::write(&path, content).unwrap();
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|held| held == content),
        "{file} is out of date; run: KUBECTL_OLM_UPDATE=1 cargo test --test ship"
    );
}
