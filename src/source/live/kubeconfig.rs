//! Chooses a cluster and credentials as kubectl does. kube's own rules differ in many small ways.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use kube::Config;
use kube::config::{AuthInfo, Cluster, Context, ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::transport::Transport;
use crate::model::text;

/// kubectl's connection flags.
#[derive(Clone, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub server: Option<String>,
    pub tls_server_name: Option<String>,
    pub token: Option<String>,
    pub as_user: Option<String>,
    pub as_uid: Option<String>,
    pub as_groups: Vec<String>,
    pub as_extras: Vec<(String, String)>,
    pub certificate_authority: Option<String>,
    pub insecure: Option<bool>,
    pub client_certificate: Option<String>,
    pub client_key: Option<String>,
    pub disable_compression: bool,
}

impl Connection {
    pub fn context_names(&self) -> Result<Vec<String>> {
        let contexts = self.merged()?.into_iter().flat_map(|file| file.contexts);
        Ok(contexts.map(|context| context.name).collect())
    }

    /// How to reach the server, and the name of the context if there is one.
    pub fn resolve(&self) -> Result<(Transport, String)> {
        let file = self.merged()?;
        let names_entry = self.context.is_some() || self.cluster.is_some() || self.user.is_some();
        if file.is_none() && self.server.is_none() && !names_entry {
            let mut config = Config::incluster().map_err(|_| {
                anyhow!(
                    "no kubeconfig was found. Log in, set KUBECONFIG, give --kubeconfig FILE, or \
                     read a dump with --from PATH"
                )
            })?;
            self.override_user(&mut config.auth_info)?;
            return Ok((Transport::new(config, None)?, "in-cluster".into()));
        }
        let file = file.unwrap_or_default();
        let name = filled(&self.context).or(filled(&file.current_context));
        let contexts = file.contexts.iter().map(|entry| (&entry.name, &entry.context));
        let context: Context = entry("context", name, contexts)?;

        let clusters = file.clusters.iter().map(|entry| (&entry.name, &entry.cluster));
        let mut cluster: Cluster = match filled(&self.cluster) {
            Some(name) => entry("cluster", Some(name), clusters)?,
            None => entry("cluster", Some(&context.cluster), clusters).unwrap_or_default(),
        };
        let users = file.auth_infos.iter().map(|entry| (&entry.name, &entry.auth_info));
        let mut user: AuthInfo = match filled(&self.user) {
            Some(name) => entry("user", Some(name), users)?,
            None => entry("user", filled(&context.user), users).unwrap_or_default(),
        };
        self.override_user(&mut user)?;
        self.override_cluster(&mut cluster)?;

        let Some(server) = filled(&cluster.server) else {
            match name {
                Some(name) => bail!("context {name} of the kubeconfig names no server"),
                None => bail!("the kubeconfig has no current context. Choose one with --context"),
            }
        };
        let server = with_scheme(server, &cluster, &user);
        if server.starts_with("http://") {
            user = without_credentials(user);
        }
        cluster.server = Some(server);
        let config = to_config(&cluster, user, filled(&context.namespace))?;
        let transport = Transport::new(config, filled(&cluster.proxy_url))?;
        Ok((transport, name.unwrap_or_default().into()))
    }

    /// `None` if there is no file at all.
    fn merged(&self) -> Result<Option<Kubeconfig>> {
        if let Some(path) = self.kubeconfig.as_ref().filter(|path| !path.as_os_str().is_empty()) {
            return read(path).map(Some);
        }
        let paths: Vec<PathBuf> =
            match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
                Some(list) => std::env::split_paths(&list).collect(),
                None => {
                    std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect()
                }
            };
        let mut files = paths.iter().filter(|path| path.exists()).map(|path| read(path));
        files.try_fold(None, |merged: Option<Kubeconfig>, file| {
            Ok(Some(merged.unwrap_or_default().merge(file?)?))
        })
    }

    fn override_cluster(&self, cluster: &mut Cluster) -> Result<()> {
        if let Some(server) = filled(&self.server) {
            (cluster.server, cluster.tls_server_name) = (Some(server.into()), None);
        }
        if let Some(name) = filled(&self.tls_server_name) {
            cluster.tls_server_name = Some(name.into());
        }
        match (filled(&self.certificate_authority), self.insecure) {
            (Some(_), Some(true)) => {
                bail!("--certificate-authority and --insecure-skip-tls-verify exclude each other")
            }
            (None, None | Some(false)) => {}
            (authority, insecure) => {
                cluster.certificate_authority = authority.map(Into::into);
                cluster.certificate_authority_data = None;
                cluster.insecure_skip_tls_verify = insecure;
            }
        }
        for unset_if_empty in [
            &mut cluster.certificate_authority,
            &mut cluster.certificate_authority_data,
            &mut cluster.tls_server_name,
        ] {
            unset_if_empty.take_if(|value| value.is_empty());
        }
        if self.disable_compression {
            cluster.disable_compression = Some(true);
        }
        Ok(())
    }

    fn override_user(&self, user: &mut AuthInfo) -> Result<()> {
        if let Some(token) = filled(&self.token) {
            (user.exec, user.auth_provider, user.token_file) = (None, None, None);
            (user.username, user.password) = (None, None);
            user.token = Some(token.to_owned().into());
        }
        if let Some(token) =
            filled(&user.token_file).and_then(|path| std::fs::read_to_string(path).ok())
        {
            // kube reads the file again as the token is rotated, but would send its final newline.
            user.token = (token.trim() != token).then(|| token.trim().to_owned().into());
        }
        if let Some(path) = filled(&self.client_certificate) {
            (user.client_certificate, user.client_certificate_data) = (Some(path.into()), None);
        }
        if let Some(path) = filled(&self.client_key) {
            (user.client_key, user.client_key_data) = (Some(path.into()), None);
        }
        if let Some(name) = filled(&self.as_user) {
            user.impersonate = Some(name.into());
        }
        if let Some(uid) = filled(&self.as_uid) {
            user.impersonate_uid = Some(uid.into());
        }
        if !self.as_groups.is_empty() {
            user.impersonate_groups = Some(self.as_groups.clone());
        }
        if !self.as_extras.is_empty() {
            let extras = user.impersonate_user_extra.insert(Default::default());
            for (key, value) in &self.as_extras {
                extras.entry(key.clone()).or_default().push(value.clone());
            }
        }
        let has_details =
            self.as_uid.is_some() || !self.as_groups.is_empty() || !self.as_extras.is_empty();
        if has_details && user.impersonate.is_none() {
            bail!("--as-group, --as-uid and --as-user-extra need --as");
        }
        Ok(())
    }
}

fn filled(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.is_empty())
}

fn read(path: &Path) -> Result<Kubeconfig> {
    let cause = |error| match error {
        KubeconfigError::ReadConfig(error, _) => anyhow!(error),
        // The lines after the first quote the file, credentials included.
        error => anyhow!("{}", error.to_string().lines().next().unwrap_or_default()),
    };
    let file = Kubeconfig::read_from(path).map_err(cause);
    let mut file = file.with_context(|| format!("cannot read kubeconfig {}", path.display()))?;
    file.current_context.take_if(|name| name.is_empty());
    (file.kind, file.api_version) = (None, None);
    Ok(file)
}

/// The entry of that name, or an empty one if there is no name.
fn entry<'a, T: Clone + Default + 'a>(
    what: &str,
    name: Option<&str>,
    entries: impl Iterator<Item = (&'a String, &'a Option<T>)> + Clone,
) -> Result<T> {
    let Some(name) = name else { return Ok(T::default()) };
    if let Some((_, found)) = entries.clone().find(|(candidate, _)| *candidate == name) {
        return Ok(found.clone().unwrap_or_default());
    }
    let names = entries.map(|(name, _)| name.as_str());
    match text::nearest(name, names.clone()).first() {
        Some(near) => bail!("the kubeconfig has no {what} {name}. Did you mean {near}?"),
        None => bail!("the kubeconfig has no {what} {name} (it has: {})", text::list(names)),
    }
}

fn with_scheme(server: &str, cluster: &Cluster, user: &AuthInfo) -> String {
    if server.contains("://") {
        return server.into();
    }
    let wants_tls = cluster.certificate_authority.is_some()
        || cluster.certificate_authority_data.is_some()
        || cluster.insecure_skip_tls_verify == Some(true)
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some()
        || user.token.is_some();
    format!("{}://{server}", if wants_tls { "https" } else { "http" })
}

/// Credentials never travel in the clear.
fn without_credentials(user: AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate,
        impersonate_uid: user.impersonate_uid,
        impersonate_groups: user.impersonate_groups,
        impersonate_user_extra: user.impersonate_user_extra,
        ..AuthInfo::default()
    }
}

/// kube's own conversion fails on values of `HTTPS_PROXY` and `NO_PROXY` that Go accepts.
fn to_config(cluster: &Cluster, mut user: AuthInfo, namespace: Option<&str>) -> Result<Config> {
    let url = cluster.server.as_deref().unwrap_or_default().parse();
    let mut config = Config::new(url.context("the server's address is no URL")?);
    let loaded = ExecAuthCluster::try_from(cluster).map_err(|error| anyhow!("{error}"))?;
    if let Some(bundle) = &loaded.certificate_authority_data {
        let certificates = CertificateDer::pem_slice_iter(bundle).map(|der| Ok(der?.to_vec()));
        let certificates: Result<_> = certificates.collect();
        config.root_cert = Some(certificates.context("the certificate authority is not PEM")?);
    }
    if let Some(plugin) = user.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(loaded);
    }
    config.default_namespace = namespace.unwrap_or("default").into();
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.disable_compression = cluster.disable_compression.unwrap_or_default();
    config.tls_server_name.clone_from(&cluster.tls_server_name);
    config.auth_info = user;
    Ok(config)
}
