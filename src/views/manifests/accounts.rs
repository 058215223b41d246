//! The ServiceAccounts that an install runs as.

use super::creates_namespace;
use crate::catalog::version::Version;
use crate::diagnosis::{Code, Finding, Fix};
use crate::model::{
    AnyObject, Controller, Key, Lookup, Manifest, ManifestFiles, Namespace, Need, Origin, Reader,
};

const RESOURCE: &str = "serviceaccounts";

pub fn findings(reader: &Reader, files: &ManifestFiles, manifests: &[Manifest]) -> Vec<Finding> {
    manifests.iter().filter_map(|manifest| check(reader, files, manifests, manifest)).collect()
}

fn check(
    reader: &Reader,
    files: &ManifestFiles,
    manifests: &[Manifest],
    manifest: &Manifest,
) -> Option<Finding> {
    let object = &manifest.reference;
    let (code, field, name, is_used) = match manifest.object.as_ref()? {
        AnyObject::ClusterExtension(extension) => {
            let name = &extension.spec.service_account.name;
            (Code::ExtensionInstallFailed, "serviceAccount", name, is_used_by_v1(reader))
        }
        AnyObject::OperatorGroup(group) if !group.spec.service_account_name.is_empty() => {
            let name = &group.spec.service_account_name;
            (Code::OperatorGroupServiceAccountMissing, "serviceAccountName", name, Some(true))
        }
        _ => return None,
    };
    let location = manifest.location_of(field);
    let finding = |code, summary: String, advice: String| {
        let mut finding = Finding::new(code, object.clone(), summary).note("File", &location);
        finding.location = Some(location.clone());
        finding.fix(Fix::advice(advice))
    };
    if is_used == Some(false) || name.is_empty() {
        let summary =
            format!("{object}: spec.serviceAccount is missing, which this release requires");
        let advice = "Add it, with the name of a ServiceAccount that may install the bundle.";
        return (is_used == Some(true))
            .then(|| finding(Code::ManifestInvalid, summary, advice.into()));
    }

    let account = Key::new(manifest.home(), name);
    let is_new_namespace = creates_namespace(manifests, &account.namespace)
        && files.unrendered.is_empty()
        && (reader.snapshot.origin == Origin::Files
            || reader.get::<Namespace>("", &account.namespace).is_absent());
    let is_declared = files.service_accounts.contains(&account);
    let exists = match () {
        () if is_declared || name == "default" => Lookup::Found(()),
        () if is_new_namespace => Lookup::Absent,
        () => in_cluster(reader, &account),
    };
    let unchecked = match exists {
        Lookup::Found(()) if is_declared && !files.bound_accounts.contains(&account) => {
            "the files bind no role to it, and it needs the rights to install"
        }
        Lookup::Found(()) if is_declared => return None,
        Lookup::Found(()) => "whether it has the rights to install is not checked",
        Lookup::Unknown => "whether it exists and has the rights to install is not checked",
        Lookup::Absent => {
            let summary =
                format!("{object} installs as ServiceAccount {account}, which does not exist");
            let advice = format!(
                "Add ServiceAccount {account} to the manifests, and bind it to a role that may \
                 create the bundle's objects."
            );
            let doubt = if is_used.is_none() {
                "operator-controller is older than 1.11, which ignores the field"
            } else {
                ""
            };
            let is_certain = is_used.is_some() && reader.snapshot.origin != Origin::Files;
            return Some(
                finding(code, summary, advice).note("Assumed", doubt).certain_if(is_certain),
            );
        }
    };
    reader.skip(format!("ServiceAccount {account}"), unchecked);
    None
}

/// Snapshots hold no accounts, so their metadata is listed as that of custom resources is.
fn in_cluster(reader: &Reader, account: &Key) -> Lookup<()> {
    match reader.snapshot.custom_resources.get(RESOURCE) {
        Some(Ok(all)) => {
            let mut all = all.iter();
            all.find(|one| one.namespace == account.namespace && one.name == account.name)
                .map(drop)
                .into()
        }
        Some(Err(_)) => Lookup::Unknown,
        None => {
            reader.need(Need::CustomResources(RESOURCE.into(), "v1".into()));
            Lookup::Unknown
        }
    }
}

/// operator-controller installs as `spec.serviceAccount` up to 1.10, and so up to OpenShift 4.21.
fn is_used_by_v1(reader: &Reader) -> Option<bool> {
    if let Some(release) = reader.snapshot.openshift_release() {
        return (release <= (4, 21)).then_some(true);
    }
    let controller = Controller::Extensions.find(&reader.snapshot.objects)?;
    let mut containers = controller.spec.template.spec.containers.iter();
    let tag =
        containers.find_map(|one| Some(one.image.rsplit_once("/operator-controller:v")?.1))?;
    let version = Version::parse_tolerant(tag.split(['@', '-']).next()?).ok()?;
    Some(version < Version::new(1, 11, 0))
}
