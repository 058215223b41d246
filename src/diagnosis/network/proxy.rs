//! A proxy that catalog-operator would send a registry's traffic to.

use super::fault::NetworkFault;
use crate::diagnosis::{Context, Evidence, Fix};
use crate::model::{Action, Address, CatalogSource, Deployment, Object, Patch};

pub fn misdirected(
    cx: &Context,
    catalog: &CatalogSource,
    operator: &Deployment,
) -> Option<NetworkFault> {
    let pod = &operator.spec.template.spec;
    let variable = |name: &str| {
        pod.env(name).or_else(|| pod.env(&name.to_lowercase())).filter(|var| !var.value.is_empty())
    };
    let proxy = variable("GRPC_PROXY").or_else(|| variable("HTTPS_PROXY"))?;
    let address = catalog.dialled_address()?;
    let host = Address::parse(&address).ok()?.host;
    let exempt = variable("NO_PROXY").map_or("", |var| var.value.as_str());
    let mut entries = exempt
        .split(',')
        .map(|entry| entry.trim().trim_start_matches(['*', '.']).trim())
        .filter(|e| !e.is_empty());
    if exempt.trim() == "*"
        || entries.any(|entry| host == entry || host.ends_with(&format!(".{entry}")))
    {
        return None;
    }
    let addition = if host.ends_with(".svc") { ".svc" } else { host };
    let setting = format!("{exempt},{addition}").trim_start_matches(',').to_owned();
    let text = format!(
        "catalog-operator has {}={}, and NO_PROXY does not cover {host}",
        proxy.name, proxy.value
    );
    let fix = match cx.layout.is_openshift {
        true => Fix::advice(format!(
            "Add {addition} to noProxy in the cluster's Proxy; a change to the Deployment would be reverted."
        )),
        false => Fix::new(
            "Exempt the registry from the proxy.",
            [Action::change(&operator.reference(), Patch::Env("NO_PROXY".into(), setting))],
        ),
    };
    Some(NetworkFault { evidence: Evidence::new("Proxy", operator.reference(), text), fix })
}
