//! Runs the binary as a user would, apart from this machine's kubeconfig, cache and proxies.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::objects::text;

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// `home` is the home folder and the working one.
pub fn command(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubectl-olm"));
    command.args(arguments).current_dir(home).env("HOME", home).env("USERPROFILE", home);
    for variable in [
        "KUBECONFIG",
        "KUBECACHEDIR",
        "KUBERNETES_SERVICE_HOST",
        "HTTPS_PROXY",
        "https_proxy",
        "NO_PROXY",
        "no_proxy",
    ] {
        command.env_remove(variable);
    }
    command
}

pub fn run(home: &Path, arguments: &[&str]) -> Run {
    finish(&mut command(home, arguments))
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON from {self:?}"))
    }

    pub fn verdict(&self) -> String {
        text(&self.json(), "/verdict").into()
    }

    pub fn codes(&self) -> Vec<String> {
        let report = self.json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| text(finding, "/code").into())
            .collect()
    }

    /// Each as `what: why`.
    pub fn skipped(&self) -> Vec<String> {
        let gap = |gap: &Value| format!("{}: {}", text(gap, "/what"), text(gap, "/why"));
        self.json()["skipped"].as_array().unwrap().iter().map(gap).collect()
    }

    /// The report, less where it came from.
    pub fn report(&self) -> Value {
        super::objects::with(self.json(), serde_json::json!({"source": null}))
    }

    /// Exit 2, with one line on stderr that has these words.
    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        let shape = (self.code, self.stdout.as_str(), self.stderr.lines().count());
        assert!(
            shape == (2, "", 1) && self.stderr.contains(words),
            "expected {words:?} in {self:?}"
        );
    }
}
