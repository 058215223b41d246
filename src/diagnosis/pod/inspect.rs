//! From a pod, or a Deployment, to its problem.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::problem::PodProblem;
use super::{crash, pull, startup};
use crate::diagnosis::Context;
use crate::model::{Deployment, Event, Object, Pod};

impl<'a> PodProblem<'a> {
    /// `None` for a pod that is ready and stays up.
    pub fn of_pod(cx: &Context<'a>, pod: &'a Pod) -> Option<Self> {
        let crash = crash::find(cx, pod);
        if pod.is_ready() && crash.is_none() {
            return None;
        }
        let events = cx.events(&pod.reference());
        // What a lost node last reported about the containers is out of date.
        let problem = startup::node_unavailable(cx, pod, &events)
            .or_else(|| pull::find(cx, pod, &events))
            .or(crash)
            .or_else(|| startup::ended(pod))
            .or_else(|| startup::unschedulable(cx, pod, &events))
            .or_else(|| startup::not_created(cx, pod, &events))
            .unwrap_or_else(|| startup::starting(cx, pod, &events));
        let state = match pod.is_ready() {
            true => "is ready for the moment".into(),
            false => format!("has not been ready{}", cx.lasting(startup::unready_since(pod))),
        };
        Some(problem.with("Pod", format!("{} {state}", pod.name())))
    }

    /// A definite cause comes before a slow start, and a newer pod before an older one.
    pub fn of_pods(cx: &Context<'a>, pods: impl IntoIterator<Item = &'a Pod>) -> Option<Self> {
        let problems = pods.into_iter().filter_map(|pod| Self::of_pod(cx, pod));
        problems.min_by_key(|p| (p.is_starting(), Reverse(p.pod.and_then(Object::created))))
    }

    /// `None` when a pod of its newest revision runs, or when its pods could not be listed.
    pub fn of_deployment(cx: &Context<'a>, deployment: &Deployment) -> Option<Self> {
        let mut pods = pods_of(cx, deployment);
        let revision = |pod: &'a Pod| pod.label("pod-template-hash");
        let newest = pods.iter().copied().max_by_key(|pod| pod.created()).and_then(revision);
        pods.retain(|pod| revision(pod) == newest);
        let one_runs = pods.iter().any(|pod| Self::of_pod(cx, pod).is_none());

        let refusal = (deployment.status.conditions.if_true("ReplicaFailure"))
            .filter(|_| !one_runs || deployment.status.updated_replicas == 0)
            .and_then(|condition| Self::of_refusal(&deployment.reference(), &condition.message));
        match refusal {
            None if !one_runs => Self::of_pods(cx, pods),
            refusal => refusal,
        }
    }
}

/// A Deployment's pods, without those that it replaces by itself.
pub fn pods_of<'a>(cx: &Context<'a>, deployment: &Deployment) -> Vec<&'a Pod> {
    cx.want_list::<Event>(deployment.namespace());
    let pods = cx.seen::<Pod>(deployment.namespace());
    pods.filter(|pod| deployment.owns(pod) && !pod.has_ended() && !pod.is_being_deleted()).collect()
}

pub fn unavailable_since(deployment: &Deployment) -> Option<Timestamp> {
    let conditions = &deployment.status.conditions;
    let condition = conditions.if_false("Available").or(conditions.get("Progressing"));
    condition.and_then(|condition| condition.last_transition_time).or(deployment.created())
}
