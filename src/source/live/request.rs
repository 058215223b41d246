//! The paths that are requested. All are reads, and none can name a Secret.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::{Endpoint, Kind};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub const PACKAGE_MANIFESTS: Endpoint = Endpoint {
    group: "packages.operators.coreos.com",
    version: "v1",
    plural: "packagemanifests",
    namespaced: true,
};

/// A list to read or watch.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    pub kind: Kind,
    /// Empty for the whole cluster.
    pub namespace: String,
    /// The name and value of a selector. With one, the answer is not the whole list.
    pub selector: Option<(&'static str, String)>,
}

impl Query {
    pub fn all(kind: Kind, namespace: &str) -> Self {
        Self { kind, namespace: namespace.into(), selector: None }
    }

    pub fn labelled(kind: Kind, labels: &str) -> Self {
        Self { selector: Some(("labelSelector", labels.into())), ..Self::all(kind, "") }
    }

    pub fn with_field(kind: Kind, field: &str) -> Self {
        Self { selector: Some(("fieldSelector", field.into())), ..Self::all(kind, "") }
    }

    pub fn within(&self, namespace: &str) -> Self {
        Self { namespace: namespace.into(), ..self.clone() }
    }

    /// Copied CSVs are never wanted, and can outnumber the others a thousand times.
    pub fn filter(&self) -> Option<(&'static str, &str)> {
        let own = self.selector.as_ref().map(|(name, value)| (*name, value.as_str()));
        own.or((self.kind == Kind::Csv).then_some(("labelSelector", "!olm.copiedFrom")))
    }
}

/// Where a kind is served today, then where older releases serve it.
pub fn endpoints(kind: Kind) -> impl Iterator<Item = Endpoint> {
    let older = match kind {
        Kind::OperatorGroup => Some("v1alpha2"),
        Kind::OperatorCondition => Some("v1"),
        Kind::EndpointSlice
        | Kind::Crd
        | Kind::ApiService
        | Kind::ValidatingWebhooks
        | Kind::MutatingWebhooks => Some("v1beta1"),
        _ => None,
    };
    let current = kind.endpoint();
    std::iter::once(current).chain(older.map(|version| Endpoint { version, ..current }))
}

/// `None` for a name that no object can have. Names come from fields that any user can write, so
/// one with a slash must not get to choose the path.
pub fn path(
    endpoint: Endpoint,
    namespace: &str,
    below: &[&str],
    parameters: &[(&str, &str)],
) -> Option<String> {
    let root: &[&str] =
        if endpoint.group.is_empty() { &["api"] } else { &["apis", endpoint.group] };
    let place: &[&str] =
        if endpoint.namespaced && !namespace.is_empty() { &["namespaces", namespace] } else { &[] };
    join(&[root, &[endpoint.version], place, &[endpoint.plural], below].concat(), parameters)
}

/// The objects of a CRD in all namespaces. Secrets have no group, so no CRD's name can lead to them.
pub fn custom_path(crd: &str, version: &str, parameters: &[(&str, &str)]) -> Option<String> {
    if crd == "serviceaccounts" {
        return join(&["api", version, crd], parameters);
    }
    let (plural, group) = crd.split_once('.').filter(|(_, group)| group.contains('.'))?;
    join(&["apis", group, version, plural], parameters)
}

fn join(segments: &[&str], parameters: &[(&str, &str)]) -> Option<String> {
    let mut path = String::new();
    for segment in segments {
        if matches!(*segment, "" | "." | "..") || segment.contains(['/', '%']) {
            return None;
        }
        path += &format!("/{}", utf8_percent_encode(segment, RESERVED));
    }
    for (index, (name, value)) in parameters.iter().enumerate() {
        let separator = if index == 0 { '?' } else { '&' };
        path += &format!("{separator}{name}={}", utf8_percent_encode(value, RESERVED));
    }
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_choose_the_path() {
        let pod = |namespace, name| path(Kind::Pod.endpoint(), namespace, &[name], &[("a", "b&c")]);
        assert_eq!(pod("n", "p q?").unwrap(), "/api/v1/namespaces/n/pods/p%20q%3F?a=b%26c");
        for (namespace, name) in
            [("n/secrets/s?", "p"), ("n", "../secrets"), ("n", ".."), ("n", "")]
        {
            assert_eq!(pod(namespace, name), None);
        }
        assert_eq!(custom_path("queues.a.io", "v1", &[]).unwrap(), "/apis/a.io/v1/queues");
        for (crd, version) in [("secrets.", "v1"), ("secrets...", "v1"), ("secrets.a.io", "../v1")]
        {
            assert_eq!(custom_path(crd, version, &[]), None);
        }
    }
}
