//! What packageserver tells of a catalog, for a user who cannot reach its registry.

use std::collections::BTreeSet;

use serde_json::Value;

use super::api::{self, Failure};
use super::objects::ObjectClient;
use super::request::PACKAGE_MANIFESTS;
use crate::catalog::{ChannelOutline, Outline};
use crate::model::{Fetched, Key};

pub struct PackageManifests<'a> {
    pub objects: &'a ObjectClient,
    pub catalog: &'a Key,
    /// Where they are listed. Every namespace shows the global catalogs' packages too.
    pub namespace: &'a str,
}

impl PackageManifests<'_> {
    pub async fn names(&self) -> Fetched<BTreeSet<String>> {
        let name = |manifest: Value| manifest["metadata"]["name"].as_str().map(Into::into);
        let names: BTreeSet<String> = self.list(None, api::METADATA_LIST, name).await?.collect();
        // It also has none of a catalog that it has not connected to.
        if names.is_empty() {
            Err("packageserver lists no package of it".into())
        } else {
            Ok(names)
        }
    }

    pub async fn outline(&self, package: &str) -> Fetched<Outline> {
        let only = format!("metadata.name={package}");
        let mut outlines = self.list(Some(&only), api::JSON, |manifest| outline(&manifest)).await?;
        outlines
            .find(|found| found.name == package)
            .ok_or_else(|| format!("packageserver does not list {package}").into())
    }

    async fn list<T>(
        &self,
        field: Option<&str>,
        accept: &str,
        read: impl Fn(Value) -> Option<T>,
    ) -> Fetched<impl Iterator<Item = T>> {
        let Key { namespace, name } = self.catalog;
        let labels = format!("catalog={name},catalog-namespace={namespace}");
        let mut filter = vec![("labelSelector", labels.as_str())];
        filter.extend(field.map(|field| ("fieldSelector", field)));
        let list =
            self.objects.pages(PACKAGE_MANIFESTS, self.namespace, &filter, accept, false, read);
        let list = list.await.map_err(|failure| match failure {
            Failure::Forbidden(_) => {
                super::reason(&failure, "list", "packagemanifests", self.namespace)
            }
            failure => format!("packageserver: {failure}").into(),
        })?;
        Ok(list.items.into_iter().flatten())
    }
}

fn outline(manifest: &Value) -> Option<Outline> {
    let text = |value: &Value| value.as_str().map(String::from);
    let deprecation = |holder: &Value| text(&holder["deprecation"]["message"]);
    let status = &manifest["status"];
    let channels = status["channels"].as_array()?.iter().filter_map(|channel| {
        let outline = ChannelOutline {
            head: text(&channel["currentCSV"]),
            deprecation: deprecation(channel),
        };
        Some((text(&channel["name"])?, outline))
    });
    Some(Outline {
        name: text(&status["packageName"])?,
        default_channel: text(&status["defaultChannel"]).unwrap_or_default(),
        deprecation: deprecation(status),
        channels: channels.collect(),
    })
}
