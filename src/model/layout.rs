//! Where OLM lives in a cluster. It is detected, because installs differ.

use std::collections::BTreeSet;

use super::{CatalogSource, Deployment, Key, Object, Snapshot};

const OPENSHIFT_HOME: &str = "openshift-operator-lifecycle-manager";
const OPENSHIFT_GLOBAL: &str = "openshift-marketplace";
const UPSTREAM: &str = "olm";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// The namespace whose catalogs every namespace sees.
    pub global_namespace: String,
    pub global_is_guess: bool,
    /// The namespace of OLM's controllers, if they were seen.
    pub home: Option<String>,
    pub is_openshift: bool,
}

impl Layout {
    /// The namespaces in which the usual installs put OLM.
    pub const USUAL_HOMES: [&str; 3] = [OPENSHIFT_HOME, UPSTREAM, "operator-lifecycle-manager"];
    pub const MARKETPLACE: &str = OPENSHIFT_GLOBAL;
    pub const OPENSHIFT_HOME: &str = OPENSHIFT_HOME;

    pub fn detect(snapshot: &Snapshot) -> Self {
        let objects = &snapshot.objects;
        let catalog_operator = controller(snapshot, "catalog-operator");
        let home = catalog_operator.or_else(|| controller(snapshot, "olm-operator"));
        let home = home.map(|deployment| deployment.namespace().to_owned()).or_else(|| {
            let server = objects.csvs.seen().find(|csv| csv.name() == "packageserver");
            server.map(|csv| csv.namespace().to_owned())
        });
        let known = (snapshot.global_namespace.clone())
            .or_else(|| catalog_operator.map(configured_namespace))
            .or_else(|| from_catalog_health(snapshot));
        let is_openshift = objects.cluster_versions.seen().next().is_some()
            || objects.cluster_operators.seen().next().is_some()
            || home.as_deref() == Some(OPENSHIFT_HOME)
            || match known.as_deref() {
                Some(global) => global == OPENSHIFT_GLOBAL,
                None => objects.catalogs.seen_in(OPENSHIFT_GLOBAL).next().is_some(),
            };
        let guess = || match &home {
            _ if is_openshift => OPENSHIFT_GLOBAL.to_owned(),
            Some(home) => home.clone(),
            None => UPSTREAM.to_owned(),
        };
        Self {
            global_is_guess: known.is_none(),
            global_namespace: known.unwrap_or_else(guess),
            home,
            is_openshift,
        }
    }

    /// The namespaces whose catalogs OLM reads when it resolves `namespace`.
    pub fn catalog_namespaces<'a>(
        &'a self,
        snapshot: &Snapshot,
        namespace: &'a str,
    ) -> Vec<&'a str> {
        let excluded = snapshot
            .objects
            .groups
            .seen_in(namespace)
            .any(|group| group.excludes_global_catalogs());
        if excluded || namespace == self.global_namespace {
            vec![namespace]
        } else {
            vec![namespace, &self.global_namespace]
        }
    }

    /// The catalogs seen that OLM reads when it resolves `namespace`, its own first.
    pub fn visible_catalogs<'a>(
        &self,
        snapshot: &'a Snapshot,
        namespace: &str,
    ) -> Vec<&'a CatalogSource> {
        let places = self.catalog_namespaces(snapshot, namespace);
        places.into_iter().flat_map(|place| snapshot.objects.catalogs.seen_in(place)).collect()
    }

    pub fn can_see(&self, snapshot: &Snapshot, namespace: &str, catalog: &Key) -> bool {
        self.catalog_namespaces(snapshot, namespace).contains(&catalog.namespace.as_str())
    }
}

/// One of OLM's Deployments. Those of hosted clusters have a `kubeconfig` flag and act elsewhere.
fn controller<'a>(snapshot: &'a Snapshot, name: &str) -> Option<&'a Deployment> {
    let deployments = &snapshot.objects.deployments;
    let is_usual = |deployment: &Deployment| Layout::USUAL_HOMES.contains(&deployment.namespace());
    let has_sibling = |deployment: &Deployment| {
        (["catalog-operator", "olm-operator", "packageserver"].iter()).any(|other| {
            *other != name && deployments.get(deployment.namespace(), other).found().is_some()
        })
    };
    (deployments.namespaces())
        .filter_map(|namespace| deployments.get(namespace, name).found())
        .filter(|found| {
            is_usual(found) || (has_sibling(found) && flag(found, "kubeconfig").is_none())
        })
        .min_by_key(|found| !is_usual(found))
}

fn configured_namespace(catalog_operator: &Deployment) -> String {
    (variable(catalog_operator, "GLOBAL_CATALOG_NAMESPACE").filter(|value| !value.is_empty()))
        .or_else(|| flag(catalog_operator, "namespace"))
        .unwrap_or_else(|| UPSTREAM.into())
}

fn variable(deployment: &Deployment, name: &str) -> Option<String> {
    let variable = deployment.spec.template.spec.env(name)?;
    let is_own_namespace = variable.from_field == "metadata.namespace";
    Some(if is_own_namespace { deployment.namespace().into() } else { variable.value.clone() })
}

/// The value of `--name X`, `--name=X` or their single-dash forms, with `$(VAR)` expanded.
fn flag(deployment: &Deployment, name: &str) -> Option<String> {
    let containers = deployment.spec.template.spec.containers.iter();
    let mut words = containers.flat_map(|c| c.command.iter().chain(&c.args)).map(|word| &**word);
    let rest = words.find_map(|word| {
        let rest = word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)?;
        (rest.is_empty() || rest.starts_with('=')).then_some(rest)
    })?;
    let value = rest.strip_prefix('=').or_else(|| words.next())?;
    match value.strip_prefix("$(").and_then(|value| value.strip_suffix(')')) {
        Some(name) => variable(deployment, name),
        None => Some(value.into()),
    }
}

/// A Subscription's health list holds the catalogs of its own namespace and of the global one.
fn from_catalog_health(snapshot: &Snapshot) -> Option<String> {
    let foreign: BTreeSet<&String> = (snapshot.objects.subscriptions.seen())
        .flat_map(|subscription| {
            let listed =
                subscription.status.catalog_health.iter().map(|h| &h.catalog_source_ref.namespace);
            listed
                .filter(|namespace| !namespace.is_empty() && *namespace != subscription.namespace())
        })
        .collect();
    foreign.first().filter(|_| foreign.len() == 1).map(|namespace| namespace.to_string())
}
