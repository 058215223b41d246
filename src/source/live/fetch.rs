//! Answers the needs that go to the API server, and stores what it sends.

use futures::future::join_all;
use serde_json::Value;

use super::api::{self, Failure};
use super::objects::{Item, List};
use super::request::{self, Query};
use super::watch::{self, Listed};
use super::{Cluster, reason};
use crate::model::{Fetched, Kind, LogKey, Meta, Need, Needs, ObjectRef, Snapshot};
use crate::source::log;

const LOG_LINES: &str = "200";
/// OLM logs hundreds of lines a minute, and retries a failed sync only every quarter of an hour.
const CONTROLLER_LOG_LINES: &str = "8000";
const LOG_BYTES: &str = "4194304";

enum Answer<'a> {
    List(Query, Result<List, Failure>),
    Object(&'a ObjectRef, Result<Item, Failure>),
    Log(&'a LogKey, Fetched<Vec<u8>>),
    CustomResources(&'a str, Fetched<Vec<Meta>>),
    ServerVersion(Fetched<String>),
}

impl Cluster {
    pub(super) async fn fetch_objects(&self, snapshot: &mut Snapshot, needs: &Needs) {
        let answers = needs.iter().map(async |need| match need {
            Need::List(kind, namespace) => {
                let query = Query::all(*kind, namespace);
                let list = self.objects.list(&query, false).await;
                Some(Answer::List(query, list))
            }
            Need::Object(object) => Some(Answer::Object(object, self.objects.get(object).await)),
            Need::Log(key) => Some(Answer::Log(key, self.log(key).await)),
            Need::CustomResources(crd, version) => {
                Some(Answer::CustomResources(crd, self.custom_resources(crd, version).await))
            }
            Need::ServerVersion => Some(Answer::ServerVersion(self.server_version().await)),
            _ => None,
        });
        for answer in join_all(answers).await.into_iter().flatten() {
            match answer {
                Answer::List(query, list) => drop(self.store_list(snapshot, &query, list)),
                Answer::Object(object, item) => self.store_object(snapshot, object, item),
                Answer::CustomResources(crd, found) => {
                    snapshot.custom_resources.insert(crd.into(), found);
                }
                Answer::ServerVersion(version) => snapshot.server_version = Some(version),
                Answer::Log(key, tail) => {
                    snapshot
                        .logs
                        .insert(key.clone(), tail.as_deref().map(log::clean).map_err(Into::into));
                }
            }
        }
    }

    async fn server_version(&self) -> Fetched<String> {
        let api = &self.objects.api;
        let body = api.get("/version", api::JSON, api.deadline.share()).await;
        let body = body.map_err(|failure| failure.to_string())?;
        let info = serde_json::from_slice::<Value>(&body).unwrap_or_default();
        Ok(info["gitVersion"].as_str().ok_or("the server gave no version")?.into())
    }

    async fn custom_resources(&self, crd: &str, version: &str) -> Fetched<Vec<Meta>> {
        let meta =
            |mut object: Value| serde_json::from_value(object.get_mut("metadata")?.take()).ok();
        let path = |parameters: &[(&str, &str)]| request::custom_path(crd, version, parameters);
        let listed = self.objects.pages_at(path, &[], api::METADATA_LIST, false, meta).await;
        let (items, _) = listed.map_err(|failure| reason(&failure, "list", crd, ""))?;
        items.into_iter().collect::<Option<_>>().ok_or("an object has invalid metadata".into())
    }

    async fn log(&self, key: &LogKey) -> Fetched<Vec<u8>> {
        let is_controller = matches!(&*key.container, "catalog-operator" | "olm-operator");
        let parameters = [
            ("container", key.container.as_str()),
            ("previous", if key.previous { "true" } else { "false" }),
            ("timestamps", "true"),
            ("tailLines", if is_controller { CONTROLLER_LOG_LINES } else { LOG_LINES }),
            ("limitBytes", LOG_BYTES),
        ];
        let (api, pod) = (&self.objects.api, &key.pod);
        let body = match request::path(
            Kind::Pod.endpoint(),
            &pod.namespace,
            &[&pod.name, "log"],
            &parameters,
        ) {
            Some(path) => api.get(&path, "*/*", api.deadline.share()).await,
            None => Err(Failure::NotFound),
        };
        let body = body.map_err(|failure| reason(&failure, "get", "pods/log", &pod.namespace))?;
        log::tail(&body[..]).map_err(|error| error.to_string().into())
    }

    pub(super) fn store_list(
        &self,
        snapshot: &mut Snapshot,
        query: &Query,
        list: Result<List, Failure>,
    ) -> Result<(), Failure> {
        let Query { kind, namespace, selector } = query;
        let outcome = list.map(|List { items, endpoint, version }| {
            for item in items {
                // A list of CRDs has only their metadata, which must not replace a whole one.
                let name = item.as_ref().map_or("", |object| &object.meta().name);
                if *kind != Kind::Crd || snapshot.objects.crds.get("", name).found().is_none() {
                    snapshot.add(item);
                }
            }
            if watch::is_watched(query) {
                self.listed.borrow_mut().push(Listed { query: query.clone(), endpoint, version });
            }
        });
        let coverage = snapshot.objects.coverage_mut(*kind);
        match &outcome {
            Ok(()) | Err(Failure::NotFound) if selector.is_some() => {}
            Ok(()) | Err(Failure::NotFound) => coverage.mark_listed(namespace),
            Err(failure) => {
                let why = reason(failure, "list", kind.endpoint().plural, namespace);
                coverage.mark_refused(namespace, why);
            }
        }
        outcome
    }

    fn store_object(
        &self,
        snapshot: &mut Snapshot,
        object: &ObjectRef,
        item: Result<Item, Failure>,
    ) {
        let ObjectRef { kind, namespace, .. } = object;
        match item {
            Ok(item) => {
                snapshot.add(item);
                // It was a copied CSV, which counts as none.
                if snapshot.objects.meta(object).is_none()
                    && snapshot.objects.coverage(*kind).failure(namespace).is_none()
                {
                    snapshot.objects.coverage_mut(*kind).mark_absent(object.key());
                }
            }
            Err(Failure::NotFound) => {
                snapshot.objects.coverage_mut(*kind).mark_absent(object.key())
            }
            Err(failure) => {
                let why = reason(&failure, "get", kind.endpoint().plural, namespace);
                snapshot.objects.coverage_mut(*kind).mark_refused(namespace, why);
            }
        }
    }
}
