//! What every diagnosis needs, read at once, and read again by namespace where that was forbidden.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use futures::future::join_all;

use super::api::Failure;
use super::request::Query;
use super::{Cluster, ServerUnavailable};
use crate::model::{
    CatalogSource, ClusterExtension, Controller, Kind, Layout, Need, ObjectRef, Skipped, Snapshot,
    Unchecked,
};
use crate::source::Scope;

/// Without these there is no verdict.
const ESSENTIAL: [Kind; 5] =
    [Kind::Subscription, Kind::CatalogSource, Kind::OperatorGroup, Kind::Csv, Kind::InstallPlan];
const CLUSTER_WIDE: [Kind; 6] = [
    Kind::ApiService,
    Kind::ValidatingWebhooks,
    Kind::MutatingWebhooks,
    Kind::ClusterVersion,
    Kind::OperatorHub,
    Kind::ClusterOperator,
];
const CONTROLLERS: [&str; 4] =
    ["catalog-operator", "olm-operator", "package-server-manager", "marketplace-operator"];

impl Cluster {
    /// Returns the namespace that the run is confined to.
    pub(super) async fn first_read(
        &self,
        snapshot: &mut Snapshot,
        scope: &Scope,
    ) -> Result<Option<String>> {
        let mut namespace = match scope {
            Scope::Namespace(namespace) => Some(namespace.clone()),
            Scope::All | Scope::Unspecified => None,
        };
        let queries = first_queries(namespace.as_deref());
        let (groups, failures) =
            futures::join!(self.objects.groups(), self.read_all(snapshot, &queries));
        let failure_of =
            |kind| failures.iter().find(|(query, _)| query.kind == kind).map(|(_, f)| f);
        self.check_reached(groups, ESSENTIAL.map(failure_of))?;

        let is_confined = matches!(failure_of(Kind::Subscription), Some(Failure::Forbidden(_)));
        if is_confined && *scope == Scope::Unspecified {
            namespace = Some(self.objects.api.client.default_namespace().into());
        }
        let mut forbidden = Vec::new();
        for (query, failure) in failures {
            match failure {
                Failure::NotFound => {}
                Failure::Forbidden(_)
                    if query.kind.endpoint().namespaced && query.namespace.is_empty() =>
                {
                    forbidden.push(query);
                }
                Failure::Forbidden(_)
                    if query.kind == Kind::Namespace
                        && let Some(own) = &namespace =>
                {
                    self.read_own_namespace(snapshot, own).await;
                }
                failure => snapshot.skipped.push(skipped(&query, &failure)),
            }
        }
        if !forbidden.is_empty() {
            self.read_by_namespace(snapshot, &forbidden, namespace.as_deref()).await;
        }
        Ok(namespace)
    }

    /// A user who may not list namespaces can usually get their own.
    async fn read_own_namespace(&self, snapshot: &mut Snapshot, name: &str) {
        self.fetch_objects(snapshot, &[Need::Object(ObjectRef::of_namespace(name))].into()).await;
        let namespaces = &snapshot.objects.namespaces;
        let gap =
            namespaces.coverage.unavailable("").filter(|_| namespaces.get("", name).is_unknown());
        snapshot.skipped.extend(
            gap.map(|why| Skipped::new(Unchecked::List(Kind::Namespace, String::new()), why)),
        );
    }

    async fn read_all(&self, snapshot: &mut Snapshot, queries: &[Query]) -> Vec<(Query, Failure)> {
        let read = async |query: &Query| {
            // `/apis` is read anyway, so a cluster without OLM v1 gets no request for it.
            if olm_v1_workloads().any(|own| own.selector == query.selector)
                && self.objects.lacks_group(Kind::ClusterExtension).await
            {
                return Err(Failure::NotFound);
            }
            let is_essential =
                ESSENTIAL.contains(&query.kind) || Kind::OLM_V1.contains(&query.kind);
            self.objects.list(query, is_essential).await
        };
        let lists = join_all(queries.iter().map(read)).await;
        let outcomes = queries.iter().zip(lists);
        outcomes
            .filter_map(|(query, list)| {
                Some((query.clone(), self.store_list(snapshot, query, list).err()?))
            })
            .collect()
    }

    fn check_reached(
        &self,
        groups: &Result<BTreeSet<String>, Failure>,
        essential: [Option<&Failure>; ESSENTIAL.len()],
    ) -> Result<()> {
        let (name, olm_v1) = (self.name(), Kind::ClusterExtension.endpoint().group);
        let [Some(failure), ..] = essential else { return Ok(()) };
        match (failure, groups) {
            (Failure::NotFound, Ok(groups)) if groups.contains(olm_v1) => Ok(()),
            (Failure::NotFound, Ok(_)) => {
                bail!(
                    "OLM is not installed on {name}: it serves neither operators.coreos.com nor {olm_v1}"
                )
            }
            (Failure::NotFound, Err(_)) => {
                bail!("{name} does not answer as a Kubernetes API server")
            }
            // Every user who is known at all may list the API groups.
            (Failure::Forbidden(_), Err(Failure::Forbidden(why))) => {
                bail!("cannot read {name}: {why}")
            }
            (Failure::Forbidden(_), _) => Ok(()),
            _ if essential.iter().any(Option::is_none) => Ok(()),
            _ if failure.is_transient() => {
                bail!(ServerUnavailable(format!("cannot read {name}: {failure}")))
            }
            _ => bail!("cannot read {name}: {failure}"),
        }
    }

    /// First where the Subscriptions are, since they tell where their catalogs are; then there.
    async fn read_by_namespace(
        &self,
        snapshot: &mut Snapshot,
        forbidden: &[Query],
        scope: Option<&str>,
    ) {
        let own: BTreeSet<String> = match scope {
            Some(namespace) => [namespace.into()].into(),
            None => (snapshot.objects.subscriptions.namespaces().map(Into::into))
                .chain(snapshot.objects.extensions.seen().map(|e| e.spec.namespace.clone()))
                .collect(),
        };
        let is_about_olm = |query: &&Query| matches!(query.selector, Some(("fieldSelector", _)));
        let spread = |queries: Vec<&Query>, namespaces: &BTreeSet<String>| -> Vec<Query> {
            queries
                .iter()
                .flat_map(|query| namespaces.iter().map(|name| query.within(name)))
                .collect()
        };
        let mut first = spread(forbidden.iter().filter(|q| !is_about_olm(q)).collect(), &own);
        let homes =
            Layout::USUAL_HOMES.into_iter().chain([Layout::MARKETPLACE]).map(Into::into).collect();
        first.extend(spread(forbidden.iter().filter(is_about_olm).collect(), &homes));
        let mut failures = self.read_all(snapshot, &first).await;

        let layout = Layout::detect(snapshot);
        let subscriptions =
            own.iter().flat_map(|name| snapshot.objects.subscriptions.seen_in(name));
        let mut others: BTreeSet<String> =
            subscriptions.map(|s| s.spec.source_namespace.clone()).collect();
        others.insert(layout.global_namespace);
        others.retain(|name| !name.is_empty() && !own.contains(name));
        let for_catalogs =
            forbidden.iter().filter(|q| matches!(q.kind, Kind::CatalogSource | Kind::Pod));
        failures.extend(self.read_all(snapshot, &spread(for_catalogs.collect(), &others)).await);

        let is_worth_reporting = |(query, failure): &&(Query, Failure)| {
            query.selector.is_none() && *failure != Failure::NotFound
        };
        snapshot
            .skipped
            .extend(failures.iter().filter(is_worth_reporting).map(|(q, f)| skipped(q, f)));
        if scope.is_none() {
            let whole = forbidden.iter().filter(|query| query.selector.is_none());
            snapshot.skipped.extend(whole.map(|q| skipped(q, &Failure::Forbidden(String::new()))));
        }
    }
}

/// Other namespaces' catalogs, groups and CSVs act on this one. Their plans, which are large, do not.
pub fn first_queries(namespace: Option<&str>) -> Vec<Query> {
    let place = |kind| namespace.filter(|_| kind == Kind::InstallPlan).unwrap_or_default();
    let whole = ESSENTIAL
        .into_iter()
        .chain(CLUSTER_WIDE)
        .chain(Kind::OLM_V1)
        .map(|kind| Query::all(kind, place(kind)));

    let parts = [
        Query::labelled(Kind::Deployment, "olm.owner"),
        Query::labelled(Kind::Pod, CatalogSource::SERVING_LABEL),
        Query::with_field(Kind::Namespace, "status.phase=Terminating"),
    ];
    whole.chain(parts).chain(CONTROLLERS.map(controller)).chain(olm_v1_workloads()).collect()
}

fn controller(name: &str) -> Query {
    Query::with_field(Kind::Deployment, &format!("metadata.name={name}"))
}

fn olm_v1_workloads() -> impl Iterator<Item = Query> {
    let controllers = Controller::ALL.map(|one| controller(one.deployment_name()));
    controllers
        .into_iter()
        .chain([Query::labelled(Kind::Deployment, ClusterExtension::OWNER_LABEL)])
}

fn skipped(query: &Query, failure: &Failure) -> Skipped {
    let why = super::reason(failure, "list", query.kind.endpoint().plural, &query.namespace);
    Skipped::new(Unchecked::List(query.kind, query.namespace.clone()), why)
}
