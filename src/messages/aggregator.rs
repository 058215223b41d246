//! What the API server's aggregator says about an APIService, and what its server logs.

use super::{ALL, wordings};

wordings! {
    /// The message of an APIService that is not Available.
    pub enum AggregatorError {
        AccessRefused = "the API's server refuses the requests of the API server" {
            r"bad status from \S+ 40[13]", "kube-aggregator status/remote/remote_available_controller.go", ALL,
                "failing or missing response from https://10.0.0.7:5443/apis: bad status from https://10.0.0.7:5443/apis: 403";
        }
        BadStatus = "the API's server answers with an error" {
            r"bad status from", "kube-aggregator status/remote/remote_available_controller.go", ALL,
                "bad status from https://10.0.0.7:5443/apis: 500";
        }
        NoResponse = "the API server cannot reach the API's server" {
            r"(?:missing|no) response from https://\S+?(?::(?<port>\d+))?[/\s]", "kube-aggregator status/remote/remote_available_controller.go", ALL,
                "failing or missing response from https://10.0.0.7:5443/apis: i/o timeout" => { port: "5443" };
        }
        ServiceMissing = "the API's Service does not exist, or lacks the port" {
            r#"service/\S+ in "[^"]*" is not (?:present|listening on port)"#, "kube-aggregator status/remote/remote_available_controller.go", ALL,
                r#"service/packageserver-service in "olm" is not present"#;
        }
        NoEndpoints = "the API's Service has no ready pod" {
            r"endpoints?(?:lices|slices)? for service/", "kube-aggregator status/remote/remote_available_controller.go", ALL,
                r#"endpoints for service/packageserver-service in "olm" have no addresses"#;
        }
    }
}

wordings! {
    /// What the clients and the server of an aggregated API see when it is broken.
    pub enum AggregatedApiError {
        DiscoveryFailed = "API discovery fails because an aggregated API does not answer" {
            r"(?:complete list of server APIs|get resource list for):? (?<api>[\w.-]+/\w+): ", "client-go discovery/discovery_client.go", ALL,
                "unable to retrieve the complete list of server APIs: packages.operators.coreos.com/v1: stale GroupVersion discovery"
                => { api: "packages.operators.coreos.com/v1" };
        }
        CertificateRefused = "the API server refuses the certificate of the API's server" {
            r"TLS handshake error from \S+ remote error: tls: (?:bad|expired|unknown) certificate", "Go net/http/server.go", ALL,
                "http: TLS handshake error from 10.0.0.1:4711: remote error: tls: bad certificate";
        }
    }
}
