//! Chooses a proxy as Go's `httpproxy` package does, and so as kubectl does, and connects through it.

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderValue, Uri};
use hyper_rustls::{DefaultServerNameResolver, HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use rustls::ClientConfig;
use tokio::net::TcpStream;
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

/// Opens the stream over which TLS to the API server runs.
pub type Dialer = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, std::io::Error>;

#[derive(Clone)]
pub struct Proxy {
    /// Without user and password, so it can be shown.
    pub url: Uri,
    login: Option<(String, String)>,
}

impl Proxy {
    /// `configured` is the kubeconfig's `proxy-url`, which outranks the environment.
    pub fn choose(server: &Uri, configured: Option<&str>) -> Result<Option<Self>> {
        if let Some(url) = configured {
            let proxy = Self::parse(url).context("the kubeconfig's proxy-url is invalid")?;
            return Ok(Some(proxy));
        }
        let variable = |name: &str| {
            let values = [name.into(), name.to_lowercase()].map(std::env::var::<String>);
            values.into_iter().flatten().find(|value| !value.is_empty())
        };
        let exemptions = variable("NO_PROXY").unwrap_or_default();
        let is_proxied = server.scheme_str() == Some("https") && !is_exempt(server, &exemptions);
        // Go ignores a value that is no URL.
        Ok(variable("HTTPS_PROXY").filter(|_| is_proxied).and_then(|url| Self::parse(&url)))
    }

    fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let (scheme, default_port) = match scheme.to_lowercase().as_str() {
            "http" => ("http", 80),
            "https" => ("https", 443),
            "socks5" | "socks5h" => ("socks5", 1080),
            _ => return None,
        };
        let authority = rest.split(['/', '?', '#']).next()?;
        let (login, address) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (host, port) = split_port(address);
        let port: u16 = if port.is_empty() { default_port } else { port.parse().ok()? };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        Some(Self {
            url: format!("{scheme}://{host}:{port}").parse().ok().filter(|_| !host.is_empty())?,
            login: (!login.is_empty()).then(|| (decode(user), decode(password))),
        })
    }
}

/// Like Go, it checks an `https://` proxy with the TLS settings of the cluster.
pub fn dialer(proxy: Option<Proxy>, tls: &ClientConfig) -> Result<Dialer> {
    // kube's own connector leaves Nagle's algorithm on, which delays each small gRPC frame in a
    // port-forward by 40 ms.
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let Some(Proxy { url, login }) = proxy else {
        return Ok(Dialer::new(
            tcp.map_response(MaybeHttpsStream::Http).map_err(std::io::Error::other),
        ));
    };
    if url.scheme_str() == Some("socks5") {
        let mut socks = SocksV5::new(url, tcp);
        if let Some((user, password)) = login {
            socks = socks.with_auth(user, password);
        }
        return Ok(Dialer::new(
            socks.map_response(MaybeHttpsStream::Http).map_err(std::io::Error::other),
        ));
    }
    let names = Arc::new(DefaultServerNameResolver::default());
    let mut tunnel = Tunnel::new(url, HttpsConnector::new(tcp, tls.clone(), false, names));
    if let Some((user, password)) = login {
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        tunnel = tunnel.with_auth(HeaderValue::try_from(format!("Basic {encoded}"))?);
    }
    Ok(Dialer::new(tunnel.map_err(std::io::Error::other)))
}

/// Whether `server` is this machine, or matches an entry of `NO_PROXY`.
fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().to_lowercase();
    let (address, port) = (parse_address(&host), server.port_u16().unwrap_or(443).to_string());
    let matches = |entry: &str| {
        if let Ok(network) = entry.parse::<ipnet::IpNet>() {
            return address.is_some_and(|address| network.contains(&address));
        }
        let (name, only_port) = split_port(entry);
        let is_host = match (address, name.strip_prefix("*.").or(name.strip_prefix('.'))) {
            (Some(_), _) => parse_address(name) == address,
            (None, Some(domain)) => host.ends_with(&format!(".{domain}")),
            (None, None) => host == name || host.ends_with(&format!(".{name}")),
        };
        entry == "*" || (is_host && (only_port.is_empty() || only_port == port))
    };
    host == "localhost"
        || address.is_some_and(|address| address.is_loopback())
        || no_proxy.to_lowercase().split(',').map(str::trim).any(|e| !e.is_empty() && matches(e))
}

fn parse_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok().map(|address: IpAddr| address.to_canonical())
}

/// The colons of an IPv6 address without brackets start no port.
fn split_port(address: &str) -> (&str, &str) {
    let split = address.rsplit_once(':');
    split.filter(|(host, _)| host.ends_with(']') || !host.contains(':')).unwrap_or((address, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_is_read_in_each_form_that_go_accepts() {
        for (text, url, login) in [
            ("proxy.example.com:3128", "http://proxy.example.com:3128/", None),
            ("proxy.example.com", "http://proxy.example.com:80/", None),
            ("HTTPS://proxy.example.com/", "https://proxy.example.com:443/", None),
            ("socks5h://[2001:db8::1]", "socks5://[2001:db8::1]:1080/", None),
            ("ann:p@s%2Fs@192.0.2.1:8080", "http://192.0.2.1:8080/", Some(("ann", "p@s/s"))),
        ] {
            let proxy = Proxy::parse(text).unwrap();
            let found = proxy.login.as_ref().map(|(user, password)| (&**user, &**password));
            assert_eq!((proxy.url.to_string().as_str(), found), (url, login));
        }
        for text in ["http://", "proxy:port", "a b"] {
            assert!(Proxy::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn no_proxy_matches_as_in_go() {
        for (server, exempting, others) in [
            (
                "https://api.example.com:6443",
                &["*", "example.com", ".example.com", "*.example.com", "a,, API.example.com:6443"]
                    [..],
                &[
                    "",
                    ",",
                    "ample.com",
                    ".api.example.com",
                    "example.com:443",
                    "192.0.2.0/24",
                    ":6443",
                ][..],
            ),
            (
                "https://192.0.2.7",
                &["192.0.2.7", "192.0.2.7:443", "192.0.2.1/24", "bad/99,*"],
                &["192.0.2.70", "192.0.2.7:6443", "192.0.2.8/29", ".2.7"],
            ),
            (
                "https://[2001:db8::7]:6443",
                &["2001:db8:0::7", "[2001:db8::7]:6443", "2001:db8::/32"],
                &["[2001:db8::7]:443", "2001:db9::/32"],
            ),
            ("https://localhost:6443", &[""], &[]),
            ("https://127.0.0.2", &[""], &[]),
        ] {
            let server = server.parse().unwrap();
            for no_proxy in exempting.iter().chain(others) {
                let expected = exempting.contains(no_proxy);
                assert_eq!(is_exempt(&server, no_proxy), expected, "{server} {no_proxy}");
            }
        }
    }
}
