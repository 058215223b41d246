//! Builds the HTTP client.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use http::HeaderValue;
use http::header::USER_AGENT;
use hyper_rustls::{DefaultServerNameResolver, FixedServerNameResolver, ResolveServerName};
use jiff::Timestamp;
use kube::client::{AuthError, ConfigExt};
use kube::{Client, Config};
use tower::ServiceBuilder;

use super::credential::{self, Prompts};
use super::multiplex::Multiplexer;
use super::proxy::{self, Proxy};
use crate::model::text::mask;

const AGENT: &str = concat!("kubectl-olm/", env!("CARGO_PKG_VERSION"));

/// All that it takes to reach the API server, and to log in again during a long wait.
#[derive(Clone)]
pub struct Transport {
    pub config: Config,
    pub proxy: Option<Proxy>,
    /// That of the context.
    pub default_namespace: String,
}

impl Transport {
    pub fn new(config: Config, proxy_url: Option<&str>) -> Result<Self> {
        let proxy = Proxy::choose(&config.cluster_url, proxy_url)?;
        Ok(Self { default_namespace: config.default_namespace.clone(), config, proxy })
    }

    /// The client, and when its credential expires. `limit` is for a credential plugin that hangs.
    pub async fn connect(
        &self,
        prompts: Prompts,
        limit: Duration,
    ) -> Result<(Client, Option<Timestamp>)> {
        let Self { mut config, proxy, .. } = self.clone();
        let building = tokio::task::spawn_blocking(move || {
            let expiry = credential::log_in(&mut config.auth_info, prompts)?;
            Ok((build(config, proxy).map_err(explain)?, expiry))
        });
        // Someone who is logging in takes the time they need.
        if prompts.can_ask() {
            return building.await?;
        }
        tokio::time::timeout(limit, building).await.map_err(|_| {
            anyhow!("the kubeconfig's credential plugin did not finish within {limit:.0?}")
        })??
    }
}

fn build(mut config: Config, proxy: Option<Proxy>) -> Result<Client> {
    config.headers.push((USER_AGENT, HeaderValue::from_static(AGENT)));
    let auth = config.auth_layer()?;
    let server_name: Arc<dyn ResolveServerName + Sync + Send> = match &config.tls_server_name {
        Some(name) => Arc::new(FixedServerNameResolver::new(name.clone().try_into()?)),
        None => Arc::new(DefaultServerNameResolver::default()),
    };
    let tls = config.rustls_client_config()?;
    let multiplexer = Arc::new(Multiplexer::new(proxy::dialer(proxy, &tls)?, tls, server_name));
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(auth)
        .layer(config.extra_headers_layer()?)
        .service_fn(move |request| {
            let multiplexer = multiplexer.clone();
            async move { multiplexer.send(request).await }
        });
    Ok(Client::new(service, config.default_namespace))
}

fn explain(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        // The error of an `auth-provider` command quotes its output, which may be a credential.
        Some(kube::Error::Auth(AuthError::AuthExecRun { cmd, out })) => {
            anyhow!("the auth provider {cmd} failed ({}). Log in again", out.status)
        }
        _ => anyhow!(mask(format!("the kubeconfig cannot be used: {error}"))),
    }
}
