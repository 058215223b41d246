//! Errors of Go's standard library, which end most chains of errors in Kubernetes.

use super::{ALL, wordings};

wordings! {
    /// Why a connection failed.
    pub enum NetworkError {
        ProxyUnreachable = "the proxy cannot be reached" {
            r"proxyconnect tcp", "net/http/transport.go", ALL,
                r#"Get "https://a.example/v2/": proxyconnect tcp: dial tcp 10.0.0.1:3128: i/o timeout"#;
        }
        /// Go keeps only the status text of a refused CONNECT.
        ProxyRefused = "the proxy refuses the connection" {
            r#"(?:Get|Head|Post) "[^"]*": (?:Forbidden|Proxy Authentication Required|Bad Gateway|Service Unavailable)"#,
                "net/http/transport.go", ALL, r#"Get "https://a.example/v2/": Forbidden"#;
        }
        CertificateExpired = "the TLS certificate has expired or is not valid yet" {
            r"x509: certificate has expired", "crypto/x509/verify.go", ALL,
                "tls: failed to verify certificate: x509: certificate has expired or is not yet valid";
        }
        CertificateName = "the TLS certificate is for another name" {
            r"x509: (?:certificate is (?:not )?valid for|certificate relies on legacy|cannot validate certificate for)",
                "crypto/x509/verify.go", ALL, "x509: certificate is valid for a.example, not b.example";
        }
        PlainHttp = "the server does not use TLS" {
            r"HTTP response to HTTPS client|does not look like a TLS handshake", "net/http/client.go", ALL,
                "http: server gave HTTP response to HTTPS client";
        }
        CertificateUntrusted = "the TLS certificate is not trusted" {
            r"x509: |\btls: ", "crypto/x509/verify.go", ALL, "x509: certificate signed by unknown authority";
        }
        UnknownHost = "the host name is not in DNS" {
            r"no such host|produced zero addresses", "net/net.go", ALL,
                "dial tcp: lookup a.example on 10.0.0.10:53: no such host";
        }
        DnsFailed = "the DNS server does not answer" {
            r"\blookup [^:]*(?::53)?: ", "net/dnsclient_unix.go", ALL,
                "dial tcp: lookup a.example on 10.0.0.10:53: server misbehaving";
        }
        Refused = "the connection is refused" {
            r"connection refused", "syscall/zerrors_linux_amd64.go", ALL,
                "dial tcp 10.0.0.1:443: connect: connection refused";
        }
        Timeout = "the connection times out" {
            r"(?i-u)timeout|timed out|deadline exceeded", "net/net.go", ALL, "dial tcp 10.0.0.1:443: i/o timeout";
        }
        Unreachable = "the host cannot be reached" {
            r"no route to host|network is unreachable|connection reset|dial tcp|: (?:unexpected )?EOF",
                "syscall/zerrors_linux_amd64.go", ALL, "connect: no route to host";
        }
    }
}

wordings! {
    /// The request that an error is about.
    pub enum HttpRequest {
        Failed = "an HTTP request failed" {
            r#"(?:Get|Head|Post|Put) \\?"?https?://(?<host>[^/\s"\\]+)"#, "net/url/url.go", ALL,
                r#"Get "https://cdn.example:8443/blob?a=b": EOF"# => { host: "cdn.example:8443" };
        }
    }
}
