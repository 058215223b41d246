//! Builds the HTTP client.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use http::HeaderValue;
use http::header::USER_AGENT;
use hyper_rustls::{DefaultServerNameResolver, FixedServerNameResolver, ResolveServerName};
use kube::client::{ConfigExt, RustlsTlsError};
use kube::{Client, Config};
use tower::ServiceBuilder;

use super::multiplex::Multiplexer;
use crate::model::text::{mask, shorten};

const AGENT: &str = concat!("kubectl-olm/", env!("CARGO_PKG_VERSION"));

/// A credential plugin runs here, blocking. `limit` is for one that hangs.
pub async fn client(mut config: Config, limit: Option<Duration>) -> Result<Client> {
    // kube would repeat a 503 for minutes.
    config.default_retry = false;
    config.headers.push((USER_AGENT, HeaderValue::from_static(AGENT)));
    let building = tokio::task::spawn_blocking(move || build(config).map_err(explain));
    match limit {
        None => building.await?,
        Some(limit) => tokio::time::timeout(limit, building).await.map_err(|_| {
            anyhow!("the kubeconfig's credential plugin did not finish within {:.0?}", limit)
        })??,
    }
}

fn build(config: Config) -> kube::Result<Client> {
    if config.proxy_url.is_some() {
        return Client::try_from(config);
    }
    let auth = config.auth_layer()?;
    let server_name: Arc<dyn ResolveServerName + Sync + Send> = match config.tls_server_name.clone()
    {
        Some(name) => {
            let name = name.try_into().map_err(|error| {
                kube::Error::RustlsTls(RustlsTlsError::InvalidServerName(error))
            })?;
            Arc::new(FixedServerNameResolver::new(name))
        }
        None => Arc::new(DefaultServerNameResolver::default()),
    };
    let multiplexer = Arc::new(Multiplexer::new(config.rustls_client_config()?, server_name));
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

fn explain(error: kube::Error) -> anyhow::Error {
    use kube::client::AuthError::{AuthExecRun, AuthExecStart};
    let message = match error {
        // What it printed on stdout may be a credential.
        kube::Error::Auth(AuthExecRun { cmd, out }) => {
            let said = String::from_utf8_lossy(&out.stderr);
            let failed =
                format!("the credential plugin {cmd} failed ({}). Log in again", out.status);
            [failed, shorten(said.trim(), 300).into()].join(". ").trim_end_matches(". ").into()
        }
        kube::Error::Auth(AuthExecStart(error)) => {
            format!("the kubeconfig's credential plugin cannot be started: {error}")
        }
        error => format!("the kubeconfig cannot be used: {error}"),
    };
    anyhow!(mask(message))
}
