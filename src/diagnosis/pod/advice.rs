//! What helps a pod, whoever owns it. Owners put their own fixes before these.

use serde_json::json;

use super::{Cause, Pull, PullError, Refusal, Trouble};
use crate::diagnosis::{Context, Fix};
use crate::model::{Kind, Object, ObjectRef};

impl Trouble<'_> {
    pub fn advice(&self, cx: &Context) -> Vec<Fix> {
        let shell = &cx.shell;
        let namespace = self.namespace.as_str();
        let describe = self.pod.map(|pod| shell.describe(&pod.reference()));
        let log = |container: &str| {
            self.pod.map(|pod| {
                shell.run(&["logs", pod.name(), "-c", container, "-n", namespace, "--previous"])
            })
        };
        vec![match &self.cause {
            Cause::Refused(refusal) => refusal_advice(cx, namespace, refusal),
            Cause::Pull(pull) => return pull_advice(cx, pull),
            Cause::Unschedulable => Fix::safe(
                "Give it a node: free or add capacity, or label or untaint one. To see the nodes:",
                [shell.run(&["get", "nodes", "--show-labels"])],
            ),
            Cause::Missing { kind, name } => {
                let kind_words: &[&str] =
                    if *kind == "Secret" { &["secret", "generic"] } else { &["configmap"] };
                let words = [
                    &["create"],
                    kind_words,
                    &[name, "-n", namespace, "--from-literal=<key>=<value>"],
                ]
                .concat();
                Fix::safe(format!("Create the {kind}, or add the key that it lacks; the pod then starts by itself."), [shell.run(&words)])
                    .needs_input()
            }
            Cause::OutOfMemory { container, .. } => {
                Fix::safe("Give it more memory. To see what it was doing:", log(container))
            }
            Cause::WrongArchitecture => Fix::safe(
                "Use an image that is built for the node, or run it on a node that suits the image.",
                [shell.run(&["get", "nodes", "-L", "kubernetes.io/arch"])],
            ),
            Cause::KilledByProbe { .. } => Fix::safe(
                "Find out why it does not answer in time; too little CPU is a common reason.",
                describe,
            ),
            Cause::Crashes { container } => {
                Fix::safe("Mend what the log complains of. To read all of it:", log(container))
            }
            Cause::CannotCreate | Cause::Ended | Cause::Starting => {
                Fix::safe("Look at the pod and its events.", describe)
            }
        }]
    }
}

fn refusal_advice(cx: &Context, namespace: &str, refusal: &Refusal) -> Fix {
    let shell = &cx.shell;
    match refusal {
        Refusal::PodSecurity => Fix::safe(
            "Use a build that meets the namespace's PodSecurity level, or move it to a namespace of its own. \
             Lowering the level lowers it for every pod there. To see the level:",
            [shell.on("get", &ObjectRef::of_namespace(namespace), &["--show-labels"])],
        ),
        Refusal::SecurityContextConstraint => Fix::safe(
            "Use a build that runs under the restricted constraint, or grant its ServiceAccount one that fits.",
            [shell.run(&["get", "securitycontextconstraints.security.openshift.io"])],
        ),
        Refusal::Quota => Fix::safe(
            "Raise the quota or free some of it. A quota on limits also needs a LimitRange with defaults. To see it:",
            [shell.run(&["describe", "resourcequotas", "-n", namespace])],
        ),
        Refusal::LimitRange => Fix::safe(
            "Widen the LimitRange so that the pod's resources fit. To see it:",
            [shell.run(&["describe", "limitranges", "-n", namespace])],
        ),
        Refusal::ServiceAccount(name) => Fix::safe(
            "Create the ServiceAccount.",
            [shell.run(&["create", "serviceaccount", name, "-n", namespace])],
        ),
        Refusal::PriorityClass => Fix::safe(
            "Name a PriorityClass that exists, or create it. To see them:",
            [shell.run(&["get", "priorityclasses.scheduling.k8s.io"])],
        ),
        Refusal::Webhook => Fix::safe(
            "Satisfy or repair the webhook or policy that the message names. To see the webhooks:",
            [shell.run(&[
                "get",
                &format!(
                    "{},{}",
                    Kind::ValidatingWebhooks.resource(),
                    Kind::MutatingWebhooks.resource()
                ),
            ])],
        ),
        Refusal::Other => Fix::safe(
            "Change what the message objects to. To see the events:",
            [shell.list(Kind::Event, namespace)],
        ),
    }
}

fn pull_advice(cx: &Context, pull: &Pull) -> Vec<Fix> {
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
        Fix::disruptive(
            "Name the image by its digest, or mirror the tag and add an ImageTagMirrorSet, which may drain the nodes one by one.",
            [cx.shell.create(&ObjectRef::new(Kind::TagMirrorSet, "", "<name>"), &spec)],
        )
        .needs_input()
    });
    tag_rule.into_iter().chain([advice]).collect()
}
