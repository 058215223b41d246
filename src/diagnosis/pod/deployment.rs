//! From a Deployment to the pod that holds it up.

use super::Trouble;
use crate::diagnosis::Context;
use crate::model::{Deployment, Event, Object, Pod};

impl<'a> Trouble<'a> {
    /// `None` when a pod of its newest revision runs, or when its pods are out of sight.
    pub fn of_deployment(cx: &Context<'a>, deployment: &Deployment) -> Option<Self> {
        let pods = Self::pods_of(cx, deployment);
        let revision = |pod: &&'a Pod| pod.label("pod-template-hash");
        let newest = pods.iter().max_by_key(|pod| pod.created()).and_then(revision);
        let current: Vec<&Pod> =
            pods.iter().copied().filter(|pod| revision(pod) == newest).collect();
        let one_runs = current.iter().any(|pod| Self::of_pod(cx, pod).is_none());

        let refusal = deployment.status.conditions.if_true("ReplicaFailure");
        let refusal = refusal.filter(|_| !one_runs || deployment.status.updated_replicas == 0);
        match refusal
            .and_then(|condition| Self::of_refusal(&deployment.reference(), &condition.message))
        {
            None if !one_runs => Self::of_pods(cx, current),
            refusal => refusal,
        }
    }

    /// Its pods, less those that are on their way out. A Deployment replaces these by itself.
    pub fn pods_of(cx: &Context<'a>, deployment: &Deployment) -> Vec<&'a Pod> {
        cx.want_list::<Event>(deployment.namespace());
        let pods = cx.seen::<Pod>(deployment.namespace());
        pods.filter(|pod| deployment.owns(pod) && !pod.has_ended() && !pod.is_being_deleted())
            .collect()
    }
}
