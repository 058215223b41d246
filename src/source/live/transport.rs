//! Builds the HTTP client.

use std::time::Duration;

use anyhow::{Result, anyhow};
use http::HeaderValue;
use http::header::USER_AGENT;
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::TokioExecutor;
use kube::client::ConfigExt;
use kube::{Client, Config};
use tower::{BoxError, ServiceBuilder};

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
    // kube's own connector leaves Nagle's algorithm on, which holds up the small frames of gRPC
    // in a port-forward by 40 ms each.
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let auth = config.auth_layer()?;
    let connector = config.rustls_https_connector_with_connector(tcp)?;
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(auth)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(legacy::Client::builder(TokioExecutor::new()).build(connector));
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
