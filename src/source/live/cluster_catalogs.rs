//! Answers the needs that go to catalogd. It has no cheap questions: any takes the whole content.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::future::join_all;
use serde_json::Value;

use super::catalogs::Wanted;
use super::{Cluster, api, request};
use crate::catalog::Catalog;
use crate::model::text::mask;
use crate::model::{
    CatalogUrl, ClusterCatalog, Fetched, Key, Kind, Need, Object, ProbeCall, ProbeRecord,
    ProbeStep, Registry, Snapshot, Unavailable,
};
use crate::registry::{Catalogd, Error, Replica, describe_packages};
use crate::source::cache::Cache;
use crate::source::snapshot::catalog_file;
use crate::source::{fbc, limits};

/// OpenShift publishes the CA of its Services in every namespace.
const SERVICE_CA: (&str, &str) = ("openshift-service-ca.crt", "service-ca.crt");

/// A connection to the replica that has the content, and the calls that led there or failed to.
type Reached = (Result<Catalogd, Error>, Vec<ProbeCall>);

impl Cluster {
    pub(super) async fn ask_catalogd(
        &self,
        snapshot: &Snapshot,
        key: &Key,
        wanted: &Wanted<'_>,
    ) -> Registry {
        let mut registry = snapshot.registries.get(key).cloned().unwrap_or_default();
        let is_probed = wanted.probe.is_some();
        let wants_content = (is_probed || wanted.is_about_content()) && registry.content.is_none();
        let catalog = snapshot.objects.cluster_catalogs.at(key).found();
        let cache = self.cache.as_ref().filter(|_| self.settings.registries.enabled);
        let entry = cache.zip(catalog.and_then(Cache::key_of_cluster_catalog));
        if let Some((cache, name)) = entry.as_ref().filter(|_| wants_content && !is_probed) {
            let content = cache.load(name).and_then(|file| parse(&mut &file[..]).ok());
            registry.content = content.map(|content| Ok(Arc::new(content)));
        }
        let must_read = wants_content && registry.content.is_none();
        if must_read || is_probed || wanted.ping {
            let (mut client, mut calls) = self.reach(snapshot, catalog).await;
            if must_read {
                let content = self.stream(key, &mut client, &mut calls).await;
                if let (Some((cache, name)), Ok(content)) = (&entry, &content) {
                    cache.store(name, catalog_file::write(content).as_bytes());
                }
                registry.content = Some(content.map(Arc::new));
            }
            registry.probe = Some(match client {
                Err(Error::NotTried(why)) => Err(why),
                _ => Ok(ProbeRecord { calls }),
            });
        }
        if let Some(Err(why)) = registry.content.clone() {
            registry.names = Some(Err(why));
        }
        registry
    }

    /// Every ready replica is tried, since all but the leader answer 404 or do not listen.
    async fn reach(&self, snapshot: &Snapshot, catalog: Option<&ClusterCatalog>) -> Reached {
        let not_tried = |why: Unavailable| (Err(Error::NotTried(why)), Vec::new());
        if !self.settings.registries.enabled {
            return not_tried(Unavailable::ProbesDisabled);
        }
        let Some(url) = catalog.and_then(ClusterCatalog::url) else {
            return not_tried("its status names no Service that serves it".into());
        };
        let routes = match snapshot.catalogd_routes(&url) {
            Ok(routes) => routes,
            Err(why) => return not_tried(why.into()),
        };
        let (api, ca) = (&self.objects.api, self.certificate_authority(snapshot, &url).await);
        let attempts = routes.iter().map(async |route| {
            let (pod, ca) = (route.pod.key(), ca.as_deref());
            let replica = Replica { cluster: &api.client, pod, port: route.port, ca };
            let mut calls = Vec::new();
            let client = Catalogd::open(&replica, &url, &api.deadline, &mut calls).await;
            api.trace(|| {
                let outcome = client.as_ref().map_or_else(ToString::to_string, |_| "200 OK".into());
                let took: Duration = calls.iter().map(|call| call.took).sum();
                format!("HEAD {} at pod {}: {outcome}, after {took:.0?}", url.path, replica.pod)
            });
            (client, calls)
        });
        // A replica that could not be tried may be the leader.
        let merit = |(client, calls): &Reached| {
            (client.is_ok(), matches!(client, Err(Error::NotTried(_))), calls.len())
        };
        join_all(attempts)
            .await
            .into_iter()
            .max_by_key(merit)
            .unwrap_or_else(|| not_tried("catalogd has no ready pod".into()))
    }

    async fn certificate_authority(
        &self,
        snapshot: &Snapshot,
        url: &CatalogUrl,
    ) -> Option<Vec<u8>> {
        let of_webhook = snapshot.webhook_ca(&url.service).map(|ca| BASE64_STANDARD.decode(ca));
        if !url.is_tls || matches!(of_webhook, Some(Ok(_))) {
            return of_webhook?.ok();
        }
        let (api, (name, key)) = (&self.objects.api, SERVICE_CA);
        // Elsewhere on OpenShift that CA need not be the one that signed.
        let home =
            Some(url.service.namespace.as_str()).filter(|at| at.starts_with("openshift-"))?;
        let path = request::path(Kind::ConfigMap.endpoint(), home, &[name], &[])?;
        let body = api.get(&path, api::JSON, api.deadline.share()).await.ok()?;
        Some(serde_json::from_slice::<Value>(&body).ok()?["data"][key].as_str()?.into())
    }

    async fn stream(
        &self,
        key: &Key,
        client: &mut Result<Catalogd, Error>,
        calls: &mut Vec<ProbeCall>,
    ) -> Fetched<Catalog> {
        let client = client.as_mut().map_err(|error| Unavailable::from(error.clone()))?;
        let (deadline, started) = (&self.objects.api.deadline, Instant::now());
        self.say(&format!("reading catalog {key}"));
        let content = client.content(deadline, parse).await.map_err(|error| error.to_string());
        let content = content.flatten().map_err(mask);
        deadline.allow_for_stream(started.elapsed());
        let described = |content: &Catalog| describe_packages(content.packages.keys());
        let outcome = content.as_ref().map(described).map_err(String::clone);
        calls.push(ProbeCall { step: ProbeStep::ListPackages, took: started.elapsed(), outcome });
        content.map_err(Unavailable::Other)
    }
}

fn parse(body: &mut dyn Read) -> Result<Catalog, String> {
    let mut body = body.take(limits::SERVED_BYTES);
    let mut builder = fbc::CatalogBuilder::default();
    builder.add("api/v1/all", &mut body);
    match body.limit() {
        0 => Err(format!("it is larger than {}", limits::size(limits::SERVED_BYTES))),
        _ => builder.finish().map_err(|error| format!("{error:#}")),
    }
}

/// What [`Snapshot::catalogd_routes`] reads that the snapshot does not have yet.
pub(super) fn needs_of_route(snapshot: &Snapshot, key: &Key) -> Vec<Need> {
    let objects = &snapshot.objects;
    let url = objects.cluster_catalogs.at(key).found().and_then(ClusterCatalog::url);
    let Some(CatalogUrl { service: Key { namespace, .. }, .. }) = url else { return Vec::new() };
    let kinds = [Kind::Service, Kind::Pod].into_iter();
    let missing = kinds.filter(|kind| !objects.coverage(*kind).was_asked(&namespace));
    missing.map(|kind| Need::List(kind, namespace.clone())).collect()
}
