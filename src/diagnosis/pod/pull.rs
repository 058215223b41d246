//! Images that cannot be pulled.

use super::problem::{PodCause, PodProblem, PullFailure, UnusedMirror};
use crate::diagnosis::{Context, Evidence};
use crate::messages::Message;
use crate::messages::kubelet::{ContainerReason, PodEventReason};
use crate::messages::runtime::{PullError, PullLocation, PullMessage, PullReason, PullWrapper};
use crate::model::text::list;
use crate::model::{
    ContentSourcePolicy, DigestMirrorSet, Event, Feature, Kind, Object, ObjectRef, Pod,
    TagMirrorSet,
};

pub fn find<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<PodProblem<'a>> {
    let (status, waiting) = pod.container_statuses().find_map(|status| {
        let waiting = status.state.waiting.as_ref()?;
        ContainerReason::PullFailed.is_in(&waiting.reason).then_some((status, waiting))
    })?;
    let image: &str = pod.spec.container(&status.name).map_or("", |container| &container.image);
    // While they back off, older kubelets leave the error itself to an event.
    let has_error = |message: &&str| {
        let wrapper = PullWrapper::Kubelet.find(message);
        wrapper.is_some_and(|found| found.name("image") == image && !found.after.is_empty())
    };
    let from_event = || events.iter().map(|event| &*event.message).rfind(has_error);
    let message = match PullMessage::parse(image, &waiting.message).reason {
        Some(_) => &waiting.message,
        None => from_event().unwrap_or(&waiting.message),
    };
    let mut problem = PodProblem::of_pull(cx, &pod.reference(), image, message);
    problem.pod = Some(pod);
    if pod.spec.all_containers().count() > 1 {
        problem = problem.with("Container", &status.name);
    }
    let unauthorized = Some(PullReason::Pull(PullError::Unauthorized));
    if matches!(&problem.cause, PodCause::Pull(pull) if pull.reason == unauthorized) {
        let secrets = list(pod.spec.image_pull_secrets.iter().map(|secret| &secret.name));
        let missing = events.iter().rfind(|e| PodEventReason::PullSecretMissing.is_in(&e.reason));
        let missing = missing.map(|event| format!("; {}", event.message)).unwrap_or_default();
        problem = problem.with("Secrets", format!("the pod's pull secrets: {secrets}{missing}"));
    }
    Some(problem)
}

impl PodProblem<'_> {
    /// From the kubelet's message, which may be all that is left of the pod.
    pub fn of_pull(cx: &Context, seen_on: &ObjectRef, image: &str, message: &str) -> Self {
        let parsed = PullMessage::parse(image, message);
        let (unused_mirror, mirror_rule) = unused_mirror(cx, image, &parsed).unzip();
        let PullMessage { reason, location, error } = parsed;
        let pull = PullFailure {
            image: image.into(),
            reason,
            location,
            unused_mirror,
            controller: None,
            is_hosted: cx.snapshot.is_hosted(),
        };
        let place = match (&pull.location, reason) {
            (PullLocation::Mirror(_), _) => format!("at mirror {}, ", pull.host()),
            (PullLocation::Redirect(host), _) => {
                format!("at {host}, where the registry redirects, ")
            }
            (PullLocation::Registry, Some(PullReason::Network(_))) => {
                format!("{} cannot be reached; ", pull.host())
            }
            (PullLocation::Registry, _) => String::new(),
        };
        let reason = reason.map_or("the pull fails".into(), |reason| reason.to_string());
        let evidence = [
            Evidence::new("Image", seen_on.clone(), image),
            Evidence::new("Because", seen_on.clone(), format!("{place}{reason}: {error}")),
        ];
        let evidence = evidence.into_iter().chain(mirror_rule).collect();
        Self::without_pod(PodCause::Pull(pull), &seen_on.namespace, evidence)
    }

    /// OLM v1's controllers pull catalogs and bundles themselves. `image` may be empty.
    pub fn of_pull_by(
        controller: &'static str,
        cx: &Context,
        seen_on: &ObjectRef,
        image: &str,
        message: &str,
    ) -> Self {
        let mut problem = Self::of_pull(cx, seen_on, image, message);
        if let PodCause::Pull(pull) = &mut problem.cause {
            pull.controller = Some(controller);
        }
        problem
    }
}

/// containers/image lists every mirror that it tried (`newImageSource`), so an error without one
/// means that no rule applied.
fn unused_mirror(
    cx: &Context,
    image: &str,
    pull: &PullMessage,
) -> Option<(UnusedMirror, Evidence)> {
    use PullError::{Blocked, NotAllowed, Unauthorized};
    let is_source_unusable = match pull.reason {
        Some(PullReason::Pull(error)) => matches!(error, Blocked | NotAllowed | Unauthorized),
        Some(PullReason::Network(_)) | None => true,
    };
    let has_tried_mirror = matches!(pull.location, PullLocation::Mirror(_));
    if image.is_empty() || !cx.layout.is_openshift || has_tried_mirror || !is_source_unusable {
        return None;
    }
    let has_mirror_sets = !cx.snapshot.lacks(Feature::MirrorSets);
    let policies = cx.seen::<ContentSourcePolicy>("").map(|p| (p.reference(), &p.spec));
    let sets = has_mirror_sets.then(|| cx.seen::<DigestMirrorSet>("")).into_iter().flatten();
    let mut rules = sets.map(|set| (set.reference(), &set.spec)).chain(policies);
    let (object, rule) =
        rules.find_map(|(object, rules)| Some((object, rules.covering(image)?)))?;
    let mirrors = format!("{object} mirrors {} to {}", rule.source, list(&rule.mirrors));
    let has_tag_rule = || cx.seen::<TagMirrorSet>("").any(|set| set.spec.covering(image).is_some());
    let (unused, why) = if !(image.contains('@') || has_mirror_sets && has_tag_rule()) {
        let can_add_tag_rule = has_mirror_sets && !cx.snapshot.is_locked(Kind::TagMirrorSet);
        (
            UnusedMirror::DigestOnly { can_add_tag_rule },
            " for digests only, and this image has a tag",
        )
    } else if pull.location == PullLocation::Registry
        && matches!(pull.reason, Some(PullReason::Network(_) | PullReason::Pull(Blocked)))
    {
        (UnusedMirror::NotApplied, ", but the error names no mirror")
    } else {
        return None;
    };
    Some((unused, Evidence::new("Mirror", object, format!("{mirrors}{why}"))))
}
