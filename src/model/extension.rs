//! OLM v1: ClusterCatalog, ClusterExtension and the two controllers behind them.

use jiff::Timestamp;

use super::text::Masked;
use super::{
    Address, Condition, Conditions, Deployment, Key, Meta, Named, Objects, Route, Selector,
    Snapshot, api_structs,
};

api_structs! {
    struct ClusterCatalog {
        metadata: Meta,
        spec: ClusterCatalogSpec,
        status: ClusterCatalogStatus,
    }

    struct ClusterCatalogSpec {
        source: ImageSource,
        priority: i64,
        availability_mode: String,
    }

    struct ImageSource {
        image: CatalogImage,
    }

    struct CatalogImage {
        #[serde(rename = "ref")]
        reference: Masked,
        poll_interval_minutes: Option<i64>,
    }

    struct ClusterCatalogStatus {
        conditions: Conditions,
        resolved_source: ImageSource,
        urls: CatalogUrls,
        last_unpacked: Option<Timestamp>,
    }

    struct CatalogUrls {
        base: Masked,
    }

    struct ClusterExtension {
        metadata: Meta,
        spec: ExtensionSpec,
        status: ExtensionStatus,
    }

    struct ExtensionSpec {
        namespace: String,
        service_account: Named,
        source: ExtensionSource,
    }

    struct ExtensionSource {
        catalog: CatalogFilter,
    }

    /// What an extension asks of the catalogs. An empty field allows anything.
    struct CatalogFilter {
        #[serde(rename = "packageName")]
        package: String,
        version: String,
        channels: Vec<String>,
        selector: Selector,
        upgrade_constraint_policy: String,
    }

    struct ExtensionStatus {
        conditions: Conditions,
        install: ExtensionInstall,
    }

    struct ExtensionInstall {
        bundle: Option<InstalledBundle>,
    }

    struct InstalledBundle {
        name: String,
        version: String,
        release: Option<String>,
    }
}

/// Where catalogd serves one catalog.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CatalogUrl {
    pub is_tls: bool,
    pub host: String,
    pub service: Key,
    pub port: u16,
    pub path: String,
}

impl ClusterCatalog {
    pub const NAME_LABEL: &str = "olm.operatorframework.io/metadata.name";

    pub fn image(&self) -> &str {
        &self.spec.source.image.reference
    }

    /// The digest of the image whose content is served.
    pub fn digest(&self) -> Option<&str> {
        Some(self.status.resolved_source.image.reference.rsplit_once('@')?.1)
    }

    /// Switched off on purpose, and so left out of every resolution.
    pub fn is_disabled(&self) -> bool {
        self.spec.availability_mode == "Unavailable"
    }

    pub fn is_serving(&self) -> bool {
        self.status.conditions.if_true("Serving").is_some()
    }

    /// Why the last pull of its present image failed, if it did.
    pub fn pull_failure(&self) -> Option<&Condition> {
        progress(&self.metadata, &self.status.conditions).filter(|c| c.reason != "Succeeded")
    }

    /// One word for its conditions.
    pub fn state(&self) -> &str {
        match self.pull_failure() {
            _ if self.is_disabled() => "Unavailable",
            _ if self.is_serving() => "Serving",
            failure => failure.map_or("", |failure| &failure.reason),
        }
    }

    /// `None` unless the URL names a Service: no other host is ever dialled.
    pub fn url(&self) -> Option<CatalogUrl> {
        let (scheme, rest) = self.status.urls.base.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find('/')?);
        let is_tls = scheme != "http";
        let address = match authority.contains(':') {
            true => Address::parse(authority).ok()?,
            false => Address { host: authority, port: if is_tls { 443 } else { 80 } },
        };
        let (name, namespace) = address.service()?;
        let (host, service) = (address.host.into(), Key::new(namespace, name));
        Some(CatalogUrl { is_tls, host, service, port: address.port, path: path.into() })
    }
}

impl ClusterExtension {
    /// On every object that an extension installs.
    pub const OWNER_LABEL: &str = "olm.operatorframework.io/owner-name";

    pub fn filter(&self) -> &CatalogFilter {
        &self.spec.source.catalog
    }

    pub fn installed(&self) -> Option<&InstalledBundle> {
        self.status.install.bundle.as_ref()
    }

    /// `None` until the controller has seen the present spec.
    pub fn progress(&self) -> Option<&Condition> {
        progress(&self.metadata, &self.status.conditions)
    }

    /// Why the controller fails to apply the present spec. When it cannot read what is
    /// installed, only `Installed` has the cause, and `status.install` is gone.
    pub fn failure(&self) -> Option<&Condition> {
        let progress =
            self.progress().filter(|c| !matches!(&*c.reason, "Succeeded" | "RollingOut"))?;
        let unread = self
            .status
            .conditions
            .get("Installed")
            .filter(|c| c.status == "Unknown" && !c.message.is_empty());
        Some(unread.unwrap_or(progress))
    }

    /// The controller has nothing left to do. That says nothing of the operator's pods.
    pub fn is_settled(&self) -> bool {
        self.installed().is_some() && self.progress().is_some_and(|c| c.reason == "Succeeded")
    }

    /// With no catalog left to select, a recent controller keeps what is installed and reports success.
    pub fn outlives_its_catalogs(&self, objects: &Objects) -> bool {
        let CatalogFilter { version, selector, .. } = self.filter();
        let is_selected = |catalog: &ClusterCatalog| selector.matches(&catalog.metadata.labels);
        self.installed().is_some_and(|bundle| version.is_empty() || *version == bundle.version)
            && self.failure().is_none()
            && selector.mistake().is_none()
            && objects
                .cluster_catalogs
                .all_in("")
                .is_some_and(|all| !all.into_iter().any(is_selected))
    }

    /// Whether the catalog takes part in its resolution.
    pub fn reads(&self, catalog: &ClusterCatalog) -> bool {
        !catalog.is_disabled() && self.filter().selector.matches(&catalog.metadata.labels)
    }
}

impl CatalogFilter {
    pub fn follows_edges(&self) -> bool {
        self.upgrade_constraint_policy != "SelfCertified"
    }
}

fn progress<'a>(meta: &Meta, conditions: &'a Conditions) -> Option<&'a Condition> {
    let is_current = |c: &&Condition| c.observed_generation.is_none_or(|at| at >= meta.generation);
    conditions.get("Progressing").filter(is_current)
}

/// One of OLM v1's two Deployments. Their namespaces differ between installs, their names do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Catalogd,
    Extensions,
}

impl Controller {
    pub const ALL: [Self; 2] = [Self::Catalogd, Self::Extensions];
    pub const USUAL_HOMES: [&str; 3] =
        ["olmv1-system", "openshift-catalogd", "openshift-operator-controller"];

    pub fn deployment_name(self) -> &'static str {
        match self {
            Self::Catalogd => "catalogd-controller-manager",
            Self::Extensions => "operator-controller-controller-manager",
        }
    }

    pub fn find(self, objects: &Objects) -> Option<&Deployment> {
        let deployments = &objects.deployments;
        deployments.namespaces().find_map(|at| deployments.get(at, self.deployment_name()).found())
    }
}

/// The feature gates of operator-controller that decide what it installs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gates {
    /// If not, the others are the defaults of current releases.
    pub is_seen: bool,
    /// Bundles that cannot watch all namespaces.
    pub narrow_watch: bool,
    pub webhooks: bool,
    /// A bundle's `release` field, in place of its build metadata.
    pub release_field: bool,
}

impl Gates {
    pub fn detect(objects: &Objects) -> Self {
        let controller = Controller::Extensions.find(objects);
        let containers = controller.iter().flat_map(|found| &found.spec.template.spec.containers);
        let words = containers.flat_map(|container| container.args.iter());
        let settings =
            words.flat_map(|word| word.trim_start_matches("--feature-gates=").split(','));
        let settings: Vec<(&str, &str)> = settings.filter_map(|one| one.split_once('=')).collect();
        let gate = |name: &str| {
            settings.iter().rfind(|(gate, _)| *gate == name).is_some_and(|(_, on)| *on == "true")
        };
        Self {
            is_seen: controller.is_some(),
            narrow_watch: gate("SingleOwnNamespaceInstallSupport"),
            // The releases that support webhooks name their provider; the older ones name none.
            webhooks: controller.is_none()
                || gate("WebhookProviderCertManager")
                || gate("WebhookProviderOpenshiftServiceCA"),
            release_field: gate("BundleReleaseSupport"),
        }
    }
}

impl Objects {
    pub fn has_olm_v0(&self) -> bool {
        (self.catalogs.namespaces().chain(self.subscriptions.namespaces()))
            .chain(self.csvs.namespaces().chain(self.plans.namespaces()))
            .chain(self.groups.namespaces())
            .next()
            .is_some()
    }

    pub fn has_olm_v1(&self) -> bool {
        self.cluster_catalogs.namespaces().chain(self.extensions.namespaces()).next().is_some()
    }

    /// The catalogs that act on a namespace through its extensions, or all of them.
    pub fn cluster_catalogs_for<'a>(
        &'a self,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &'a ClusterCatalog> {
        let is_read = move |c| self.extensions_in(namespace).any(|extension| extension.reads(c));
        self.cluster_catalogs.seen().filter(move |catalog| namespace.is_none() || is_read(catalog))
    }

    /// The extensions that install into a namespace, or all of them.
    pub fn extensions_in<'a>(
        &'a self,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &'a ClusterExtension> + Clone {
        self.extensions.seen().filter(move |e| namespace.is_none_or(|one| one == e.spec.namespace))
    }
}

impl Snapshot {
    /// The ready replicas of catalogd behind a URL. Only the leader among them has content.
    pub fn catalogd_routes(&self, url: &CatalogUrl) -> Result<Vec<Route<'_>>, String> {
        let (key, objects) = (&url.service, &self.objects);
        let hidden = (objects.services.coverage.failure(&key.namespace))
            .or(objects.pods.coverage.failure(&key.namespace));
        let why = |otherwise: String| hidden.map_or(otherwise, Into::into);
        let service = objects.services.at(key).found();
        let service = service.ok_or_else(|| why(format!("Service {key} could not be read")))?;
        let pods = objects.pods.seen_in(&key.namespace);
        let routes: Vec<Route> = (pods.filter(|pod| pod.is_ready() && service.selects(pod)))
            .filter_map(|pod| Some(Route { pod, port: service.target_port(url.port, pod)? }))
            .collect();
        match routes.is_empty() {
            true => Err(why(format!("Service {key} leads to no ready pod"))),
            false => Ok(routes),
        }
    }

    /// The CA of a Service, in base64, if a webhook names it. catalogd serves its webhook and its
    /// catalogs with one certificate, so this spares reading a Secret.
    pub fn webhook_ca(&self, service: &Key) -> Option<&str> {
        let hooks = self.objects.mutating_webhooks.seen().flat_map(|set| &set.webhooks);
        let mut clients = hooks.map(|hook| &hook.client_config);
        let client = clients.find(|client| {
            client.service.as_ref() == Some(service) && !client.ca_bundle.is_empty()
        })?;
        Some(&client.ca_bundle)
    }
}
