//! Lists and single objects, from whichever version of an API the server has.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::OnceCell;

use super::api::{self, Api, Failure};
use super::request::{self, Query};
use crate::model::{AnyObject, Endpoint, Kind, Named, ObjectRef, Unreadable};

const PAGE_ITEMS: &str = "500";
const MOST_RESTARTS: usize = 2;

pub struct ObjectClient {
    pub api: Api,
    /// The slowest request for each kind.
    pub times: RefCell<BTreeMap<Kind, Duration>>,
    groups: OnceCell<Result<BTreeSet<String>, Failure>>,
}

pub type Item = Result<AnyObject, Unreadable>;

pub struct List<T = Item> {
    pub items: Vec<T>,
    pub endpoint: Endpoint,
    pub version: String,
}

#[derive(Deserialize)]
struct Page<'a> {
    metadata: PageMeta,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageMeta {
    r#continue: String,
    resource_version: String,
}

impl ObjectClient {
    pub fn new(api: Api) -> Self {
        Self { api, times: RefCell::default(), groups: OnceCell::new() }
    }

    /// A failure to list the API groups does not outlast one read.
    pub fn forget_failed_groups(&mut self) {
        if matches!(self.groups.get(), Some(Err(_))) {
            self.groups.take();
        }
    }

    /// The API groups. This one request never waits for an aggregated server, as discovery would.
    pub async fn groups(&self) -> &Result<BTreeSet<String>, Failure> {
        #[derive(Deserialize)]
        struct Groups {
            groups: Vec<Named>,
        }
        let read = async || {
            let body = self.api.get("/apis", api::JSON, self.api.deadline.share()).await?;
            let list: Groups = serde_json::from_slice(&body).map_err(garbled)?;
            Ok(list.groups.into_iter().map(|group| group.name).collect())
        };
        self.groups.get_or_init(read).await
    }

    /// The server refuses before it looks, so without this a missing API would seem forbidden.
    pub async fn lacks_group(&self, kind: Kind) -> bool {
        let group = kind.endpoint().group;
        !group.is_empty() && self.groups().await.as_ref().is_ok_and(|all| !all.contains(group))
    }

    /// [`Failure::NotFound`] means that the server does not have the kind.
    pub async fn list(&self, query: &Query, is_essential: bool) -> Result<List, Failure> {
        let is_bulky = query.kind == Kind::ConfigMap || Kind::ON_DEMAND.contains(&query.kind);
        let accept = if is_bulky { api::METADATA_LIST } else { api::JSON };
        self.any_version(query.kind, async |endpoint| {
            let item = |value| AnyObject::parse(query.kind, value);
            let filter = Vec::from_iter(query.filter());
            self.pages(endpoint, &query.namespace, &filter, accept, is_essential, item).await
        })
        .await
    }

    pub async fn get(&self, object: &ObjectRef) -> Result<Item, Failure> {
        if object.kind.endpoint().namespaced && object.namespace.is_empty() {
            return Err(Failure::NotFound);
        }
        let accept = if object.kind == Kind::ConfigMap { api::METADATA } else { api::JSON };
        self.any_version(object.kind, async |endpoint| {
            let path = request::path(endpoint, &object.namespace, &[&object.name], &[]);
            let body =
                self.api.get(&path.ok_or(Failure::NotFound)?, accept, self.limit(false)).await?;
            Ok(AnyObject::parse(object.kind, serde_json::from_slice(&body).map_err(garbled)?))
        })
        .await
    }

    async fn any_version<T>(
        &self,
        kind: Kind,
        read: impl AsyncFn(Endpoint) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_optional =
            kind.endpoint().group.ends_with(".openshift.io") || Kind::OLM_V1.contains(&kind);
        if is_optional && self.lacks_group(kind).await {
            return Err(Failure::NotFound);
        }
        for endpoint in request::endpoints(kind) {
            let started = Instant::now();
            let answer = read(endpoint).await;
            let took = started.elapsed();
            self.times
                .borrow_mut()
                .entry(kind)
                .and_modify(|most| *most = took.max(*most))
                .or_insert(took);
            match answer {
                Err(Failure::NotFound) => {}
                Err(Failure::Forbidden(_)) if self.lacks_group(kind).await => break,
                answer => return answer,
            }
        }
        Err(Failure::NotFound)
    }

    pub async fn pages<T>(
        &self,
        endpoint: Endpoint,
        namespace: &str,
        filter: &[(&str, &str)],
        accept: &str,
        is_essential: bool,
        item: impl Fn(Value) -> T,
    ) -> Result<List<T>, Failure> {
        let path =
            |parameters: &[(&str, &str)]| request::path(endpoint, namespace, &[], parameters);
        let (items, version) = self.pages_at(path, filter, accept, is_essential, item).await?;
        Ok(List { items, endpoint, version })
    }

    /// The items and the version of a list. Every page is read or none: part of a list would make
    /// the rest seem missing.
    pub async fn pages_at<T>(
        &self,
        path: impl Fn(&[(&str, &str)]) -> Option<String>,
        filter: &[(&str, &str)],
        accept: &str,
        is_essential: bool,
        item: impl Fn(Value) -> T,
    ) -> Result<(Vec<T>, String), Failure> {
        let (mut items, mut token, mut restarts) = (Vec::new(), String::new(), 0);
        let end = Instant::now() + self.limit(is_essential).max(self.api.deadline.left() / 2);
        loop {
            let mut parameters = [filter, &[("limit", PAGE_ITEMS)]].concat();
            if !token.is_empty() {
                parameters.push(("continue", &token));
            } else if !filter.is_empty() {
                // From the server's cache. Otherwise it decodes every object just to filter it out.
                parameters.push(("resourceVersion", "0"));
            }
            let path = path(&parameters).ok_or(Failure::NotFound)?;
            let limit = self.limit(is_essential).min(end.saturating_duration_since(Instant::now()));
            let body = match self.api.get(&path, accept, limit).await {
                Err(Failure::Expired) if restarts < MOST_RESTARTS => {
                    (items, token, restarts) = (Vec::new(), String::new(), restarts + 1);
                    continue;
                }
                answer => answer?,
            };
            let page: Page = serde_json::from_slice(&body).map_err(garbled)?;
            for raw in page.items.into_iter().flatten() {
                items.push(item(serde_json::from_str(raw.get()).map_err(garbled)?));
            }
            token = page.metadata.r#continue;
            if token.is_empty() {
                return Ok((items, page.metadata.resource_version));
            }
        }
    }

    fn limit(&self, is_essential: bool) -> Duration {
        if is_essential { self.api.deadline.most() } else { self.api.deadline.share() }
    }
}

fn garbled(error: serde_json::Error) -> Failure {
    Failure::Garbled(error.to_string())
}
