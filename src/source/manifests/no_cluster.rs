//! Stands in for a cluster when there are only manifests and catalog folders.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::model::{
    CatalogSource, ClusterCatalog, Coverage, Key, Kind, Layout, Meta, Needs, OperatorGroup, Origin,
    Snapshot,
};
use crate::source::{Scope, Source};

/// OLM as it is after its installation, with these catalogs and no operator.
pub struct NoCluster {
    pub catalogs: Vec<Key>,
}

impl Source for NoCluster {
    fn read(&mut self, _: &Scope) -> Result<(Snapshot, Option<String>)> {
        let now = Timestamp::from_second(Timestamp::now().as_second())?;
        let mut snapshot = Snapshot { now, origin: Origin::Files, ..Snapshot::default() };
        let metadata = |namespace: &str, name: &str| Meta {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            creation_timestamp: Some(now),
            ..Meta::default()
        };
        for kind in Kind::OLM.into_iter().chain(Kind::OLM_V1) {
            snapshot.objects.coverage_mut(kind).mark_listed(Coverage::EVERYWHERE);
        }
        for key in &self.catalogs {
            let mut metadata = metadata(&key.namespace, &key.name);
            if key.namespace.is_empty() {
                metadata.labels.insert(ClusterCatalog::NAME_LABEL.into(), key.name.clone());
                let catalog = ClusterCatalog { metadata, ..ClusterCatalog::default() };
                snapshot.objects.cluster_catalogs.insert(catalog);
                continue;
            }
            let mut catalog = CatalogSource { metadata, ..CatalogSource::default() };
            catalog.spec.source_type = "grpc".to_owned();
            catalog.spec.image = key.name.clone().into();
            catalog.status.connection_state.last_observed_state = "READY".to_owned();
            snapshot.objects.catalogs.insert(catalog);
        }
        for namespace in ["operators", "openshift-operators"] {
            let metadata = metadata(namespace, "global-operators");
            snapshot.objects.groups.insert(OperatorGroup { metadata, ..OperatorGroup::default() });
        }
        let mut usual = [Layout::MARKETPLACE, "olm"].into_iter();
        let global = usual.find(|usual| self.catalogs.iter().any(|key| key.namespace == *usual));
        snapshot.global_namespace = global.map(str::to_owned);
        Ok((snapshot, None))
    }

    fn fetch(&mut self, _: &mut Snapshot, _: &Needs) {}

    fn await_change(&mut self, _: &Snapshot, _: Duration) -> bool {
        false
    }
}
