//! Waits until something that was listed changes.

use std::time::Duration;

use futures::future::select_all;
use http_body_util::BodyExt;
use tokio::time::{sleep, timeout};

use super::api::{self, Api};
use super::request::{self, Query};
use crate::model::{Endpoint, Kind};

/// OLM changes several objects in a row, and one look after the last is enough.
const SETTLE: Duration = Duration::from_millis(500);
/// The pace at which a list is read again if it cannot be watched.
const POLL: Duration = Duration::from_secs(3);
const MOST_WATCHES: usize = 64;

/// A list as it was read, from which a watch can go on.
pub struct Listed {
    pub query: Query,
    pub endpoint: Endpoint,
    pub version: String,
}

pub fn is_watched(query: &Query) -> bool {
    let is_workload = matches!(query.kind, Kind::Pod | Kind::Job | Kind::Deployment);
    let is_olm_itself = matches!(query.selector, Some(("fieldSelector", _)));
    Kind::OLM.contains(&query.kind)
        || Kind::OLM_V1.contains(&query.kind)
        || (is_workload && !is_olm_itself)
}

pub async fn change(api: &Api, lists: &[Listed], scope: Option<&str>, limit: Duration) {
    let waiting = async {
        if lists.is_empty() || lists.len() > MOST_WATCHES {
            return sleep(POLL).await;
        }
        select_all(lists.iter().map(|list| Box::pin(first_event(api, list, scope)))).await;
        sleep(SETTLE).await;
    };
    let _ = timeout(limit, waiting).await;
}

async fn first_event(api: &Api, list: &Listed, scope: Option<&str>) {
    let Listed { query, endpoint, version } = list;
    // Catalogs and their pods act on a namespace from outside it.
    let acts_from_outside = matches!(query.kind, Kind::CatalogSource | Kind::Pod);
    let narrowed = scope.filter(|_| query.namespace.is_empty() && !acts_from_outside);
    let mut parameters = vec![("watch", "true"), ("resourceVersion", version.as_str())];
    parameters.extend(query.filter());
    let event = async {
        let path =
            request::path(*endpoint, narrowed.unwrap_or(&query.namespace), &[], &parameters)?;
        api.trace(|| format!("GET {path}"));
        let answer = api.send(&path, api::METADATA, None, false).await.ok()?;
        let mut body = answer.status().is_success().then(|| answer.into_body())?;
        let event = body.frame().await?.ok()?.into_data().ok()?;
        (!event.starts_with(br#"{"type":"ERROR""#)).then_some(())
    };
    if event.await.is_none() {
        sleep(POLL).await;
    }
}
