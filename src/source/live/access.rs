//! Asks the API server what the user may do. A SelfSubjectAccessReview stores nothing.

use std::collections::BTreeSet;

use futures::future::join_all;
use serde_json::{Value, json};

use super::Cluster;
use crate::model::{Access, Need, Needs, Snapshot};

const REVIEWS: &str = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
/// For each breadth of question, in one round of requests.
const MOST_REVIEWS: usize = 100;

impl Cluster {
    /// Broad questions come first: one yes for the whole cluster answers a thousand objects.
    pub(super) async fn fetch_access(&self, snapshot: &mut Snapshot, needs: &Needs) {
        let wanted = needs.iter().filter_map(|need| match need {
            Need::Access(access) => Some(access),
            _ => None,
        });
        for widen in [Access::in_any_namespace, Access::of_any_name, Access::clone] {
            let open = wanted.clone().filter(|access| snapshot.allows(access).is_none());
            let questions: BTreeSet<Access> =
                open.map(widen).filter(|access| !snapshot.access.contains_key(access)).collect();
            let reviews = questions.into_iter().take(MOST_REVIEWS).map(async |access| {
                let allowed = self.review(&access).await;
                (access, allowed)
            });
            snapshot.access.extend(join_all(reviews).await);
        }
        for access in wanted {
            if snapshot.allows(access).is_none() {
                snapshot.access.insert(access.clone(), None);
            }
        }
    }

    async fn review(&self, access: &Access) -> Option<bool> {
        let review = json!({
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SelfSubjectAccessReview",
            "spec": {"resourceAttributes": access},
        });
        let api = &self.objects.api;
        let answer = api.post(REVIEWS, &review, api.deadline.share()).await.ok()?;
        let status = serde_json::from_slice::<Value>(&answer).ok()?["status"].take();
        // An authorizer that failed has not said no.
        let is_decided = status["denied"] == true || status["evaluationError"].is_null();
        status["allowed"].as_bool().filter(|allowed| *allowed || is_decided)
    }
}
