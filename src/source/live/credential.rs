//! Runs a kubeconfig's credential plugin. kube would run it for the TLS settings, again for the
//! token, and again for every request in the token's last minute, and would quote its output.

use std::collections::BTreeMap;
use std::io::{ErrorKind, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;

use super::RENEW_BEFORE;

/// What a plugin gave when it last ran.
type Outcome = Option<Result<Credential, String>>;

/// By the plugin's settings. The contexts of one run often share a user.
static OUTCOMES: Mutex<BTreeMap<String, Arc<Mutex<Outcome>>>> = Mutex::new(BTreeMap::new());
/// Held by the plugin that has standard input, so that what is typed reaches the one that asked.
static TERMINAL: Mutex<()> = Mutex::new(());

/// The `status` of an ExecCredential.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Credential {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<Timestamp>,
}

/// Whether a person is there to log in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompts {
    Allowed,
    Never,
}

impl Prompts {
    pub fn can_ask(self) -> bool {
        self == Self::Allowed && std::io::stdin().is_terminal()
    }

    fn can_show(self) -> bool {
        self == Self::Allowed && std::io::stderr().is_terminal()
    }
}

/// Replaces the user's plugin by the credential that it prints, and returns when that expires.
pub fn log_in(user: &mut AuthInfo, prompts: Prompts) -> Result<Option<Timestamp>> {
    // As in client-go, a credential that was given outranks the plugin.
    let has_own = user.token.is_some()
        || user.token_file.is_some()
        || user.username.is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some();
    let Some(plugin) = user.exec.take().filter(|_| !has_own) else { return Ok(None) };
    let credential = run_once(&plugin, prompts)?;
    let encode = |pem: Option<String>| {
        pem.filter(|pem| !pem.is_empty()).map(|pem| BASE64_STANDARD.encode(pem))
    };
    user.token = credential.token.filter(|token| !token.is_empty()).map(Into::into);
    user.client_certificate_data = encode(credential.client_certificate_data);
    user.client_key_data = encode(credential.client_key_data).map(Into::into);
    ensure!(
        user.token.is_some() || user.client_key_data.is_some(),
        "the kubeconfig's credential plugin returned neither a token nor a certificate"
    );
    Ok(credential.expiration_timestamp)
}

/// A plugin runs again only when its credential expires.
fn run_once(plugin: &ExecConfig, prompts: Prompts) -> Result<Credential> {
    let slot =
        lock(&OUTCOMES).entry(json!([plugin, plugin.cluster]).to_string()).or_default().clone();
    let mut outcome = lock(&slot);
    let soon = Timestamp::now() + RENEW_BEFORE;
    let expires =
        |credential: &Credential| credential.expiration_timestamp.is_some_and(|at| at <= soon);
    outcome.take_if(|outcome| outcome.as_ref().is_ok_and(expires));
    let outcome =
        outcome.get_or_insert_with(|| run(plugin, prompts).map_err(|error| format!("{error:#}")));
    outcome.clone().map_err(anyhow::Error::msg)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn run(plugin: &ExecConfig, prompts: Prompts) -> Result<Credential> {
    #[derive(Deserialize)]
    struct ExecCredential {
        status: Credential,
    }
    let program = plugin.command.as_ref().context("the kubeconfig's exec entry has no command")?;
    let is_interactive = match plugin.interactive_mode {
        Some(ExecInteractiveMode::Never) => false,
        Some(ExecInteractiveMode::Always) if !prompts.can_ask() => {
            bail!("the credential plugin {program} requires a terminal on standard input")
        }
        _ => prompts.can_ask(),
    };
    let _terminal = is_interactive.then(|| lock(&TERMINAL));
    let mut spec = json!({"interactive": is_interactive});
    if let Some(cluster) = &plugin.cluster {
        spec["cluster"] = serde_json::to_value(cluster)?;
    }
    let request = json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec});
    let variables = plugin.env.iter().flatten();
    let output = Command::new(program)
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|variable| variable.get("name").zip(variable.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        // A terminal must show its prompts. A file or a pipeline's log must not get its tokens.
        .stderr(if prompts.can_show() { Stdio::inherit() } else { Stdio::null() })
        .output()
        .map_err(|error| {
            let hint = plugin.install_hint.as_ref().filter(|_| error.kind() == ErrorKind::NotFound);
            let hint = hint.map(|hint| format!(". {}", hint.trim())).unwrap_or_default();
            anyhow!("the credential plugin {program} cannot be started: {}{hint}", error.kind())
        })?;
    ensure!(
        output.status.success(),
        "the credential plugin {program} failed ({}). Log in again, or run it in a terminal to see why",
        output.status
    );
    // client-go accepts YAML too. The parser's error would quote the output.
    let parsed = serde_saphyr::from_slice::<ExecCredential>(&output.stdout).ok();
    let parsed = parsed
        .with_context(|| format!("the credential plugin {program} printed no ExecCredential"))?;
    Ok(parsed.status)
}
