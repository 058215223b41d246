//! What lies between OLM and a registry: Services, endpoints and NetworkPolicies.

use super::{Labels, Meta, Named, Scalar, Selector, api_structs};

api_structs! {
    struct Service {
        metadata: Meta,
        spec: ServiceSpec,
    }

    struct ServiceSpec {
        selector: Labels,
        ports: Vec<ServicePort>,
        #[serde(rename = "clusterIP")]
        cluster_ip: String,
        external_name: String,
        internal_traffic_policy: String,
    }

    struct ServicePort {
        port: u16,
        target_port: Option<Scalar>,
    }

    struct Endpoints {
        metadata: Meta,
        subsets: Vec<EndpointSubset>,
    }

    struct EndpointSubset {
        addresses: Vec<EndpointAddress>,
    }

    struct EndpointAddress {
        target_ref: Named,
    }

    struct EndpointSlice {
        metadata: Meta,
        endpoints: Vec<SliceEndpoint>,
    }

    struct SliceEndpoint {
        conditions: EndpointConditions,
    }

    struct EndpointConditions {
        ready: Option<bool>,
    }

    struct NetworkPolicy {
        metadata: Meta,
        spec: PolicySpec,
    }

    struct PolicySpec {
        pod_selector: Selector,
        policy_types: Vec<String>,
        ingress: Vec<PolicyRule>,
        egress: Vec<PolicyRule>,
    }

    struct PolicyRule {
        ports: Vec<PolicyPort>,
        #[serde(rename = "from", alias = "to")]
        peers: Vec<PolicyPeer>,
    }

    struct PolicyPort {
        protocol: String,
        port: Option<Scalar>,
        end_port: Option<u16>,
    }

    struct PolicyPeer {
        pod_selector: Option<Selector>,
        namespace_selector: Option<Selector>,
    }
}

/// A `host:port` that gRPC can dial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Address<'a> {
    pub host: &'a str,
    pub port: u16,
}

impl<'a> Address<'a> {
    /// The error says what is wrong with it.
    pub fn parse(address: &'a str) -> Result<Self, &'static str> {
        let target = address.trim_start_matches("dns:///").trim_start_matches("passthrough:///");
        if target.contains("://") {
            return Err("it is a URL, where host:port is needed");
        }
        let (host, port) = target.rsplit_once(':').ok_or("it has no port")?;
        let is_ipv6 = host.starts_with('[') && host.ends_with(']');
        let is_label = |label: &str| {
            !label.is_empty()
                && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        if !is_ipv6 && !host.strip_suffix('.').unwrap_or(host).split('.').all(is_label) {
            return Err("it has no valid host name");
        }
        Ok(Self { host, port: port.parse().map_err(|_| "it has no valid port")? })
    }

    /// The name and namespace of the Service, if the host has the form `name.namespace.svc…`.
    pub fn service(&self) -> Option<(&'a str, &'a str)> {
        let mut labels = self.host.split('.');
        match (labels.next()?, labels.next()?, labels.next()?) {
            (name, namespace, "svc") => Some((name, namespace)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_what_is_wrong_with_an_address() {
        assert_eq!(Address::parse("..svc:"), Err("it has no valid host name"));
        assert_eq!(Address::parse("a.b.svc"), Err("it has no port"));
        assert_eq!(Address::parse("a.b.svc:"), Err("it has no valid port"));
        assert!(Address::parse("http://a:1").is_err());
        assert_eq!(Address::parse("[::1]:5").map(|a| a.port), Ok(5));
    }

    #[test]
    fn finds_the_service() {
        let service = |text| Address::parse(text).unwrap().service();
        assert_eq!(service("dns:///a.b.svc.cluster.local:1"), Some(("a", "b")));
        assert_eq!(service("registry.example.com:1"), None);
    }
}
