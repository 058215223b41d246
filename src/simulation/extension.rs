//! OLM v1: catalogd's ClusterCatalogs and operator-controller's ClusterExtensions.

use super::queue::Work;
use super::simulator::Simulator;
use super::{Assumption, ClusterChange, Unknown};
use crate::model::{
    ClusterCatalog, ClusterExtension, Controller, Deployment, InstalledBundle, Key, Object,
};
use crate::resolver::extension::{ExtensionError, ExtensionProblem};

/// On the Deployments of an extension that was upgraded here.
pub const BUNDLE_LABEL: &str = "olm.operatorframework.io/bundle-name";

/// What stops an extension after the bundles that it gets.
enum Stop {
    Unknown(String),
    Error(String),
}

impl Simulator<'_> {
    fn is_v1_running(&self, controller: Controller) -> bool {
        let homes = Controller::USUAL_HOMES.iter();
        let mut found = homes.filter_map(|home| {
            self.objects().deployments.get(home, controller.deployment_name()).found()
        });
        found.all(|deployment| deployment.status.available_replicas > 0)
    }

    /// `ClusterCatalogReconciler.reconcile`. A pull of the same image fails as it did.
    pub fn sync_cluster_catalog(&mut self, name: &str) {
        let key = Key::new("", name);
        let old = self.before.cluster_catalogs.at(&key).found();
        if let Some(mut catalog) =
            self.get::<ClusterCatalog>(&key).filter(|_| self.is_v1_running(Controller::Catalogd))
        {
            let has_new_image = old.is_none_or(|old| old.image() != catalog.image());
            if catalog.is_disabled() {
                catalog.status = Default::default();
                catalog.status.conditions.set(self.condition(
                    "Serving",
                    false,
                    "UserSpecifiedUnavailable",
                    "",
                ));
            } else if has_new_image
                || old.is_some_and(|old| old.pull_failure().is_none() && !catalog.is_serving())
            {
                self.assume(Assumption::Connects(key));
                catalog.status.conditions.0 = vec![
                    self.condition(
                        "Serving",
                        true,
                        "Available",
                        "Serving desired content from resolved source",
                    ),
                    self.condition("Progressing", true, "Succeeded", ""),
                ];
                catalog.status.last_unpacked = Some(self.time);
            } else if self.edited.contains(&(&catalog.reference()).into())
                && catalog.pull_failure().is_some()
            {
                self.unknown(Unknown::Error(catalog.reference()));
            }
            self.put(catalog);
        }
        let objects = &self.result.snapshot.objects;
        let catalogs = [old, objects.cluster_catalogs.get("", name).found()];
        let readers = objects
            .extensions
            .seen()
            .filter(|one| catalogs.iter().flatten().any(|catalog| one.reads(catalog)));
        self.queue.extend(readers.map(|extension| Work::Extension(extension.name().into())));
    }

    /// `ClusterExtensionReconciler`: resolves and installs until the installed bundle is the best.
    pub fn sync_extension(&mut self, name: &str) {
        let Some(mut extension) = self.get::<ClusterExtension>(&Key::new("", name)) else { return };
        if !self.is_v1_running(Controller::Extensions) {
            return;
        }
        self.result.namespaces.insert(extension.spec.namespace.clone());
        let (bundles, stop) = self.read(|copy| {
            let problem = ExtensionProblem::of(copy, &extension);
            let (hops, error) = problem.hops(copy);
            let installed = |name: &str, version: &str| InstalledBundle {
                name: name.into(),
                version: version.into(),
                release: None,
            };
            let bundles: Vec<_> =
                hops.iter().map(|hop| installed(&hop.bundle.name, &hop.bundle.version)).collect();
            let stop = error.map(|error| match error {
                ExtensionError::Unknown(why) => Stop::Unknown(why),
                other => Stop::Error(message(&extension, &other, other.reason(&problem))),
            });
            (bundles, stop)
        });
        let first = bundles.first().or(extension.installed()).map(|bundle| bundle.name.clone());
        if stop.is_none() && self.install_fails(&extension, first.as_deref()) {
            return;
        }
        for bundle in bundles {
            self.roll_out_bundle(&mut extension, bundle);
        }
        let progress = match stop {
            Some(Stop::Unknown(why)) => {
                self.unknown(Unknown::ExtensionResolution { extension: name.into(), why });
                if let Some(installed) = extension.installed() {
                    let (subscription, installed) = (extension.key(), installed.name.clone());
                    self.record(ClusterChange::MayUpgrade { subscription, installed });
                }
                extension.metadata.spec_changed = Some(self.result.snapshot.now);
                extension.status.conditions.remove("Progressing");
                return self.put(extension);
            }
            Some(Stop::Error(message)) => self.condition("Progressing", true, "Retrying", &message),
            None => self.condition("Progressing", true, "Succeeded", "Desired state reached"),
        };
        let is_installed = extension.installed().is_some();
        let reason = if is_installed { "Succeeded" } else { "Failed" };
        extension.status.conditions.set(self.condition("Installed", is_installed, reason, ""));
        extension.status.conditions.set(progress);
        self.put(extension);
    }

    /// Whether the bundle fails to install as it did. Such an error names the bundle, or no package.
    fn install_fails(&mut self, extension: &ClusterExtension, bundle: Option<&str>) -> bool {
        let old = self.before.extensions.at(&extension.key()).found();
        let Some((old, complaint)) = old.and_then(|old| Some((old, old.failure()?))) else {
            return false;
        };
        let message = &complaint.message;
        let is_of_bundle =
            bundle.is_some_and(|name| message.contains(&format!("resolved bundle \"{name}\"")));
        if !is_of_bundle && complaint.kind != "Installed" {
            return false;
        }
        let may_pass = self.unread_fields.contains_key(&extension.reference())
            || old.spec.service_account != extension.spec.service_account
            || self.has_edited_subject_of(message)
            || self.edited.iter().any(|target| target.object().is_none());
        if may_pass {
            self.unknown(Unknown::Error(extension.reference()));
        }
        !may_pass
    }

    fn roll_out_bundle(&mut self, extension: &mut ClusterExtension, bundle: InstalledBundle) {
        self.assume(Assumption::Installs(bundle.name.clone()));
        self.record(ClusterChange::ExtensionInstalled {
            extension: extension.name().into(),
            from: extension.installed().map(|old| old.version.clone()),
            to: bundle.version.clone(),
        });
        for mut deployment in self.deployments_of(extension) {
            let key = deployment.key();
            deployment.metadata.labels.insert(BUNDLE_LABEL.into(), bundle.name.clone());
            self.restarting.insert(deployment.reference());
            self.put(deployment);
            self.sync_deployment(&key);
        }
        extension
            .status
            .conditions
            .0
            .retain(|one| !matches!(&*one.kind, "BundleDeprecated" | "Deprecated"));
        extension.status.install.bundle = Some(bundle);
    }

    /// All that it installed goes with it, its CRDs and their objects too.
    pub fn uninstall_extension(&mut self, extension: &ClusterExtension) {
        for deployment in self.deployments_of(extension) {
            self.delete(&deployment.reference(), false);
        }
        self.reader.want_list::<crate::model::Crd>("");
        let crds = self
            .objects()
            .crds
            .seen()
            .filter(|crd| crd.label(ClusterExtension::OWNER_LABEL) == Some(extension.name()));
        for crd in crds.map(Object::reference).collect::<Vec<_>>() {
            self.record(ClusterChange::Collected(crd.clone()));
            self.delete(&crd, false);
        }
        if extension.installed().is_some() && !self.objects().crds.coverage.is_complete("") {
            self.unknown(Unknown::List(crate::model::Kind::Crd, String::new()));
        }
    }

    fn deployments_of(&self, extension: &ClusterExtension) -> Vec<Deployment> {
        let mut deployments = self.seen::<Deployment>(&extension.spec.namespace);
        deployments
            .retain(|one| one.label(ClusterExtension::OWNER_LABEL) == Some(extension.name()));
        deployments
    }
}

/// As `resolutionError` begins it, followed by the resolver's own reason.
fn message(extension: &ClusterExtension, error: &ExtensionError, reason: String) -> String {
    let package = &extension.filter().package;
    match error {
        ExtensionError::NoBundle(..) => {
            format!("no bundles found for package \"{package}\": {reason}")
        }
        ExtensionError::Tie(_) => {
            format!(
                "found bundles for package \"{package}\" in multiple catalogs with the same priority: {reason}"
            )
        }
        ExtensionError::CatalogDown(catalog) => {
            let name = catalog.name();
            format!(
                "error walking catalogs: error getting package \"{package}\" from catalog \"{name}\": \
                 catalog \"{name}\" is not being served"
            )
        }
        _ => reason,
    }
}
