//! What helps a pod, whoever owns it. Owners put their own fixes before these.

use serde_json::json;

use super::{Cause, Pull, PullError, Refusal, Trouble};
use crate::diagnosis::Fix;
use crate::model::{Action, Kind, Look, Object, ObjectRef, Show, Target, Within};

impl Trouble<'_> {
    pub fn advice(&self) -> Vec<Fix> {
        let namespace = self.namespace.as_str();
        let describe = self.pod.map(|pod| Action::describe(&pod.reference()));
        let log = |container: &str| {
            self.pod.map(|pod| {
                let (target, container) = (Target::Object(pod.reference()), Some(container.into()));
                Action::Look(Look::Log { target, container, previous: true })
            })
        };
        vec![match &self.cause {
            Cause::Refused(refusal) => refusal_advice(namespace, refusal),
            Cause::Pull(pull) => return pull_advice(pull),
            Cause::Unschedulable => Fix::new(
                "Give it a node: free or add capacity, or label or untaint one. To see the nodes:",
                [Action::get(Target::every("nodes", Within::Cluster), Show::Labels)],
            ),
            Cause::Missing { kind, name } => {
                let target = Target::other(&format!("{}s", kind.to_lowercase()), namespace, name);
                let field = if *kind == "Secret" { "stringData" } else { "data" };
                let create =
                    Action::create_as(target, "v1", kind, json!({ field: { "<key>": "<value>" } }));
                Fix::new(format!("Create the {kind}, or add the key that it lacks; the pod then starts by itself."), [create])
                    .needs_input()
            }
            Cause::OutOfMemory { container, .. } => {
                Fix::new("Give it more memory. To see what it was doing:", log(container))
            }
            Cause::WrongArchitecture => Fix::new(
                "Use an image that is built for the node, or run it on a node that suits the image.",
                [Action::get(
                    Target::every("nodes", Within::Cluster),
                    Show::Label("kubernetes.io/arch"),
                )],
            ),
            Cause::KilledByProbe { .. } => Fix::new(
                "Find out why it does not answer in time; too little CPU is a common reason.",
                describe,
            ),
            Cause::Crashes { container } => {
                Fix::new("Mend what the log complains of. To read all of it:", log(container))
            }
            Cause::CannotCreate | Cause::Ended | Cause::Starting => {
                Fix::new("Look at the pod and its events.", describe)
            }
        }]
    }
}

fn refusal_advice(namespace: &str, refusal: &Refusal) -> Fix {
    match refusal {
        Refusal::PodSecurity => Fix::new(
            "Use a build that meets the namespace's PodSecurity level, or move it to a namespace of its own. \
             Lowering the level lowers it for every pod there. To see the level:",
            [Action::get(&ObjectRef::of_namespace(namespace), Show::Labels)],
        ),
        Refusal::SecurityContextConstraint => Fix::new(
            "Use a build that runs under the restricted constraint, or grant its ServiceAccount one that fits.",
            [Action::get(
                Target::every("securitycontextconstraints.security.openshift.io", Within::Cluster),
                Show::Table,
            )],
        ),
        Refusal::Quota => Fix::new(
            "Raise the quota or free some of it. A quota on limits also needs a LimitRange with defaults. To see it:",
            [Action::describe(Target::every_in("resourcequotas", namespace))],
        ),
        Refusal::LimitRange => Fix::new(
            "Widen the LimitRange so that the pod's resources fit. To see it:",
            [Action::describe(Target::every_in("limitranges", namespace))],
        ),
        Refusal::ServiceAccount(name) => Fix::new(
            "Create the ServiceAccount.",
            [Action::create_service_account(namespace, name)],
        ),
        Refusal::PriorityClass => Fix::new(
            "Name a PriorityClass that exists, or create it. To see them:",
            [Action::get(
                Target::every("priorityclasses.scheduling.k8s.io", Within::Cluster),
                Show::Table,
            )],
        ),
        Refusal::Webhook => Fix::new(
            "Satisfy or repair the webhook or policy that the message names. To see the webhooks:",
            [Kind::ValidatingWebhooks, Kind::MutatingWebhooks].map(|kind| {
                Action::get(Target::every(&kind.resource(), Within::Cluster), Show::Table)
            }),
        ),
        Refusal::Other => Fix::new(
            "Change what the message objects to. To see the events:",
            [Action::list(Kind::Event, namespace)],
        ),
    }
}

fn pull_advice(pull: &Pull) -> Vec<Fix> {
    let image = Some(&*pull.image).filter(|image| !image.is_empty()).unwrap_or("the image");
    let (registry, puller) = (pull.registry(), pull.puller.unwrap_or("the nodes"));
    let advice = Fix::advice(match pull.error {
        PullError::BadName => "Correct the image's name.".into(),
        PullError::RateLimit => format!(
            "Wait for the limit to reset, pull from {registry} with credentials, or mirror the image."
        ),
        PullError::Tls => {
            format!("Have {puller} trust the CA of {registry}, or renew its certificate.")
        }
        PullError::Architecture => "Use an image that is built for the node's architecture.".into(),
        PullError::Signature => "Sign the image, or mirror its signature along with it.".into(),
        PullError::Unauthorized => format!(
            "Check the repository's name, and add credentials for {registry} to the pull secret of {puller}. Merge them in: overwriting it breaks other pulls."
        ),
        PullError::NotFound => format!("Push or mirror {image}; the pull is retried by itself."),
        PullError::Network => format!("Mirror the image, or allow {puller} to reach {registry}."),
        PullError::Unknown => format!("Try to pull {image} on a node, to see the full error."),
    });
    let tag_rule = pull.misses_mirror.then(|| {
        let repository = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(image, |(repository, _)| repository);
        let spec = json!({ "imageTagMirrors": [{ "source": repository, "mirrors": ["<mirror repository>"] }] });
        Fix::new(
            "Name the image by its digest, or mirror the tag and add an ImageTagMirrorSet, which may drain the nodes one by one.",
            [Action::create(&ObjectRef::new(Kind::TagMirrorSet, "", "<name>"), json!({ "spec": spec }))],
        )
        .needs_input()
    });
    tag_rule.into_iter().chain([advice]).collect()
}
