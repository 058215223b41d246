//! The CSV that a plan creates, as far as the catalog and its earlier version describe it.

use serde_json::{Value, json};

use super::simulator::Simulator;
use super::{Assumption, ClusterChange, Unknown};
use crate::catalog::Bundle;
use crate::catalog::requirement::{Gvk, Provider, Requirement};
use crate::catalog::version::Version;
use crate::model::{
    ApiDescription, BundleKey, Csv, InstallModeSupport, InstallPlan, Key, Kind, Object, Reader,
    RequirementStatus, Subscription,
};
use crate::resolver::Install;

impl Simulator<'_> {
    /// Where one of a plan's CSVs comes from. The channel is empty if no catalog has it.
    pub fn origin(&self, plan: &InstallPlan, name: &str) -> Install {
        let key = Key::new(plan.namespace(), name);
        if let Some(install) =
            self.planned.get(&key).filter(|_| self.before.plans.at(&plan.key()).found().is_none())
        {
            return install.clone();
        }
        let mut subscriptions = self.objects().subscriptions.seen_in(plan.namespace());
        let owner = subscriptions.find(|one| one.current_csv() == Some(name));
        let lookup = plan.status.bundle_lookups.iter().find(|lookup| lookup.identifier == name);
        let replaces =
            lookup.map(|lookup| &*lookup.replaces).or(owner.and_then(Subscription::installed_csv));
        let (stem, version) = name.split_once('.').unwrap_or((name, ""));
        let mut install = Install {
            csv: name.into(),
            package: owner.map_or(stem, |owner| &owner.spec.package).into(),
            channel: String::new(),
            catalog: owner
                .map(Subscription::catalog)
                .or(lookup.map(|l| l.catalog_source_ref.clone()))
                .unwrap_or_default(),
            version: version.trim_start_matches('v').into(),
            subscriptions: owner.iter().map(|owner| owner.name().into()).collect(),
            replaces: replaces.filter(|old| !old.is_empty() && *old != name).map(Into::into),
            required_by: Vec::new(),
        };
        self.read(|copy| locate(copy, plan, &mut install));
        install
    }

    pub fn bundle(&self, install: &Install) -> Option<Bundle> {
        let Install { package, channel, csv, .. } = install.clone();
        let key = BundleKey { package, channel, name: Some(csv) };
        (!key.channel.is_empty())
            .then(|| self.read(|copy| copy.bundle(&install.catalog, &key).found().cloned()))?
    }

    /// `StepEnsurer.EnsureClusterServiceVersion`. An existing CSV or copy of that name is left alone.
    pub fn create_csv(&mut self, namespace: &str, install: &Install) {
        let key = Key::new(namespace, &install.csv);
        if self.objects().csvs.at(&key).found().is_some() || self.has_copy(&key) {
            return;
        }
        let mut csv = Csv { metadata: self.meta(namespace, &install.csv), ..Csv::default() };
        let bundle = self.bundle(install);
        if let Some(same) = self.before.csvs.at(&key).found() {
            // What the cluster could not give it before is still missing.
            csv.spec.clone_from(&same.spec);
            csv.metadata.annotations.clone_from(&same.metadata.annotations);
            csv.status.requirements.clone_from(&same.status.requirements);
            if same.failure().is_some_and(|(reason, _)| {
                reason.starts_with("Invalid") || reason.ends_with("NoRetry")
            }) {
                self.unknown(Unknown::Error(same.reference()));
            }
        } else {
            let is_kin = |csv: &&Csv| csv.package().as_ref() == Some(&install.package);
            let old = install
                .replaces
                .as_ref()
                .and_then(|old| self.objects().csvs.get(namespace, old).found());
            if let Some(old) = old.or_else(|| self.before.csvs.seen_in(namespace).find(is_kin)) {
                csv.spec.clone_from(&old.spec);
            }
            match &bundle {
                Some(bundle) => self.describe(&mut csv, install, bundle),
                None => self.unknown(Unknown::Bundle(key.clone())),
            }
            csv.spec.version.clone_from(&install.version);
            csv.metadata.annotations.insert(
                "operatorframework.io/properties".into(),
                properties(install, bundle.as_ref()),
            );
        }
        csv.spec.replaces = install.replaces.clone().unwrap_or_default();
        self.assume(Assumption::Installs(install.csv.clone()));
        self.record(ClusterChange::CsvCreated {
            csv: key,
            package: install.package.clone(),
            version: csv.spec.version.clone(),
            replaces: install.replaces.clone(),
        });
        self.put(csv);
    }

    fn describe(&mut self, csv: &mut Csv, install: &Install, bundle: &Bundle) {
        match bundle.install_modes.as_ref().filter(|modes| !modes.is_empty()) {
            Some(modes) => {
                let support =
                    |mode: &_| InstallModeSupport { mode: format!("{mode}"), supported: true };
                csv.spec.install_modes = modes.iter().map(support).collect();
            }
            None => self.unknown(Unknown::InstallModes(csv.key())),
        }
        self.check_kubernetes_version(csv, &bundle.min_kube_version);
        let known = std::mem::take(&mut csv.spec.crds);
        let describe = |api: &Gvk| {
            let mut all = known.owned.iter().chain(&known.required);
            let same = all.find(|one| one.kind == api.kind && one.api_group() == api.group);
            let name = same.map_or_else(|| crd_name(api), |same| same.name.clone());
            ApiDescription {
                name,
                version: api.version.clone(),
                kind: api.kind.clone(),
                ..ApiDescription::default()
            }
        };
        let services = &csv.spec.api_services.owned;
        let is_crd =
            |api: &&Gvk| !services.iter().any(|one| one.kind == api.kind && one.group == api.group);
        csv.spec.crds.owned = Provider::of(&install.package, bundle)
            .apis
            .iter()
            .filter(is_crd)
            .map(describe)
            .collect();
        for requirement in bundle.properties.iter().filter_map(Requirement::from_property) {
            if let Ok(Requirement::Api(api)) = requirement {
                csv.spec.crds.required.push(describe(&api));
            }
        }
    }

    /// `minKubeVersionStatus`. The resolver does not read the field, so the CSV stays Pending.
    fn check_kubernetes_version(&mut self, csv: &mut Csv, least: &str) {
        let Ok(wanted) = Version::parse(least.trim_start_matches('v')) else { return };
        match self.reader.kubernetes_version() {
            Some(server) if wanted > server => csv.status.requirements.push(RequirementStatus {
                kind: Kind::Csv.name().into(),
                name: csv.metadata.name.clone(),
                status: "PresentNotSatisfied".into(),
                message: format!(
                    "CSV version requirement not met: minKubeVersion ({least}) > server version ({server})"
                )
                .into(),
                ..RequirementStatus::default()
            }),
            Some(_) => {}
            None => self.assume(Assumption::KubernetesFits(csv.name().into(), least.into())),
        }
    }
}

/// Looks in the catalog that is named, or else in those that the namespace sees. The Subscription
/// that a plan creates for a dependency has the channel and the catalog in its name.
fn locate(reader: &Reader, plan: &InstallPlan, install: &mut Install) {
    let mut steps = plan.status.steps.iter().filter(|step| step.resolving == install.csv);
    let generated = steps.find(|step| step.resource.kind == Kind::Subscription.name());
    let generated = generated.map_or("", |step| &step.resource.name);
    let visible = reader.layout.visible_catalogs(reader.snapshot, plan.namespace());
    let mut catalogs: Vec<Key> = visible.into_iter().map(Object::key).collect();
    catalogs.sort_by_key(|key| !generated.ends_with(&format!("-{}-{}", key.name, key.namespace)));
    if !install.catalog.name.is_empty() {
        catalogs = vec![install.catalog.clone()];
    }
    for catalog in catalogs {
        let Some(content) = reader.content(&catalog) else { continue };
        let mut packages =
            content.packages.get(&install.package).into_iter().chain(content.packages.values());
        let Some(package) = packages.find(|package| package.bundles.contains_key(&install.csv))
        else {
            continue;
        };
        let mut channels = package.channels_for("");
        let start = |channel: &str| format!("{}-{channel}-{}", package.name, catalog.name);
        channels.sort_by_key(|channel| !generated.starts_with(&start(&channel.name)));
        let Some(channel) =
            channels.into_iter().find(|channel| channel.entry(&install.csv).is_some())
        else {
            continue;
        };
        install.version = package.version_text(&install.csv).into();
        (install.package, install.channel, install.catalog) =
            (package.name.clone(), channel.name.clone(), catalog);
        return;
    }
}

fn properties(install: &Install, bundle: Option<&Bundle>) -> String {
    let mut properties: Vec<Value> = (bundle.iter().flat_map(|bundle| &bundle.properties))
        .map(|one| json!({ "type": one.kind, "value": serde_json::from_str::<Value>(&one.value).ok() }))
        .collect();
    if !properties.iter().any(|one| one["type"] == "olm.package") {
        let package = json!({ "packageName": install.package, "version": install.version });
        properties.push(json!({ "type": "olm.package", "value": package }));
    }
    json!({ "properties": properties }).to_string()
}

/// A catalog names kinds, not CRDs. This is the plural that Kubernetes' tools generate.
fn crd_name(api: &Gvk) -> String {
    let kind = api.kind.to_lowercase();
    let plural = match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if kind.ends_with(['s', 'x']) || kind.ends_with("ch") || kind.ends_with("sh") => {
            format!("{kind}es")
        }
        _ => format!("{kind}s"),
    };
    format!("{plural}.{}", api.group)
}
