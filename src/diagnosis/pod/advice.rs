//! What helps a pod, whoever owns it. Owners put their own fixes before these.

use serde_json::json;

use super::problem::{PodCause, PodProblem, PullFailure, UnusedMirror};
use crate::diagnosis::Fix;
use crate::messages::admission::AdmissionError;
use crate::messages::container_log::ProcessError;
use crate::messages::go::NetworkError;
use crate::messages::kubelet::SetupError;
use crate::messages::runtime::{PullError, PullLocation, PullReason};
use crate::model::{Action, Kind, Look, Object, ObjectRef, Show, Target, Within};

fn cluster_list(resource: &str, show: Show) -> Action {
    Action::get(Target::every(resource, Within::Cluster), show)
}

impl PodProblem<'_> {
    pub fn advice(&self) -> Vec<Fix> {
        let namespace = self.namespace.as_str();
        let describe = self.pod.map(|pod| Action::describe(&pod.reference()));
        let fix = match &self.cause {
            PodCause::Rejected { error, name } => admission_advice(namespace, *error, name),
            PodCause::Pull(pull) => return pull_advice(pull),
            PodCause::Unschedulable => Fix::new(
                "Free or add capacity, or label or untaint a node for it. To list the nodes:",
                [cluster_list("nodes", Show::Labels)],
            ),
            PodCause::Missing { kind, name } => {
                let target = Target::other(&format!("{}s", kind.to_lowercase()), namespace, name);
                let field = if *kind == "Secret" { "stringData" } else { "data" };
                let fields = json!({ field: { "<key>": "<value>" } });
                let description = format!("Create the {kind}, or add the key that it lacks.");
                Fix::new(description, [Action::create_as(target, "v1", kind, fields)]).needs_input()
            }
            PodCause::CannotCreate(Some(SetupError::RootUser | SetupError::NamedUser)) => {
                Fix::advice(
                    "Use a build whose image has a numeric user ID other than 0, or whose pod sets \
                 securityContext.runAsUser. A new pod from this image fails in the same way.",
                )
            }
            PodCause::CannotCreate(Some(SetupError::PodNetwork)) => Fix::new(
                "Repair the network plugin on the pod's node. To see the node and the events:",
                describe,
            ),
            PodCause::OutOfMemory => {
                Fix::new("Give it more memory. To read its log:", self.read_log())
            }
            PodCause::KilledByProbe(_) => Fix::new(
                "Find out why it does not answer in time; too little CPU is a common reason.",
                describe.into_iter().chain(self.read_log()),
            ),
            PodCause::NodeUnavailable => Fix::new(
                "Restore the node. If it will not come back, delete the Node, or delete the pod with \
                 --force. To list the nodes:",
                [cluster_list("nodes", Show::Table)],
            ),
            PodCause::Crashes => self.process_advice(),
            PodCause::Starting if self.log.as_ref().is_some_and(|line| line.is_error()) => {
                self.process_advice()
            }
            PodCause::CannotCreate(_) | PodCause::Ended | PodCause::Starting => Fix::new(
                "Look at the pod and its events.",
                describe.into_iter().chain(self.read_log()),
            ),
        };
        vec![fix]
    }

    /// The API server refuses `--previous` for a container that has not restarted.
    fn read_log(&self) -> Option<Action> {
        let (pod, container) = self.pod.zip(self.container)?;
        let has_run =
            container.state.waiting.is_none() || container.last_state.terminated.is_some();
        let previous = container.restart_count > 0
            && container.state.terminated.is_none()
            && !self.is_starting();
        let (target, container) = (Target::Object(pod.reference()), Some(container.name.clone()));
        (has_run || previous).then_some(Action::Look(Look::Log { target, container, previous }))
    }

    fn process_advice(&self) -> Fix {
        let advice = match self.logged() {
            Some(ProcessError::WrongArchitecture) => {
                let description = "Use an image that is built for the node's architecture, or a node that suits the image.";
                return Fix::new(
                    description,
                    [cluster_list("nodes", Show::Label("kubernetes.io/arch"))],
                );
            }
            Some(ProcessError::OldCpu) => {
                "Run it on a newer CPU. For a virtual machine, choose a CPU model with the host's features."
            }
            Some(ProcessError::CommandMissing | ProcessError::UnknownFlag) => {
                "Use the image that the pod's command and arguments were written for."
            }
            Some(ProcessError::ApiMissing) => {
                "Install the CRD or the operator that provides that kind."
            }
            Some(ProcessError::Forbidden) => {
                "Grant its ServiceAccount the permission that the log names."
            }
            Some(ProcessError::ApiServerUnreachable) => {
                "Let the pod reach the API server: check NetworkPolicies, proxy settings and the pod network."
            }
            Some(ProcessError::LeaderElectionLost) => {
                "Check the latency of the API server and etcd, and the container's CPU limit."
            }
            Some(ProcessError::FileAccess) => {
                "Use an image that can run as the pod's user; one that needs root cannot run under a restricted policy."
            }
            None => "Fix the error in the log.",
        };
        match self.read_log() {
            Some(log) => Fix::new(format!("{advice} To read the log:"), [log]),
            None => Fix::advice(advice),
        }
    }
}

fn admission_advice(namespace: &str, error: AdmissionError, name: &str) -> Fix {
    let describe = |resource| vec![Action::describe(Target::every_in(resource, namespace))];
    let table = |resource: &str| cluster_list(resource, Show::Table);
    let webhooks = || {
        [Kind::ValidatingWebhooks, Kind::MutatingWebhooks]
            .map(|kind| table(&kind.resource()))
            .to_vec()
    };
    let home = ObjectRef::of_namespace(namespace);
    let (description, actions) = match error {
        AdmissionError::ServiceAccountMissing => {
            ("Create the ServiceAccount.", vec![Action::create_service_account(namespace, name)])
        }
        AdmissionError::PodSecurity => (
            "Use a build that meets the namespace's Pod Security level, or move it to a namespace of \
             its own. Lowering the level lowers it for every pod there. To see the level:",
            vec![Action::get(&home, Show::Labels)],
        ),
        AdmissionError::PodSecurityPolicy => (
            "Allow its ServiceAccount to use a PodSecurityPolicy that fits. To list them:",
            vec![table("podsecuritypolicies.policy")],
        ),
        AdmissionError::SecurityContextConstraint => (
            "Use a build that runs under the restricted constraint, or grant its ServiceAccount one that fits.",
            vec![table("securitycontextconstraints.security.openshift.io")],
        ),
        AdmissionError::QuotaNeedsResources => (
            "Add a LimitRange with default requests and limits to the namespace. To see the quota:",
            describe("resourcequotas"),
        ),
        AdmissionError::Quota => {
            ("Raise the quota or free some of it. To see it:", describe("resourcequotas"))
        }
        AdmissionError::LimitRange => (
            "Widen the LimitRange so that the pod's resources fit. To see it:",
            describe("limitranges"),
        ),
        AdmissionError::PriorityClassMissing => (
            "Name a PriorityClass that exists, or create it. To list them:",
            vec![table("priorityclasses.scheduling.k8s.io")],
        ),
        AdmissionError::NodeSelectorConflict => (
            "Change the pod's node selector, or the one in the namespace's annotations. To see those:",
            vec![Action::get(&home, Show::Field(".metadata.annotations"))],
        ),
        AdmissionError::WebhookUnavailable => {
            ("Repair the service behind that webhook. To list the webhooks:", webhooks())
        }
        AdmissionError::Policy => (
            "Meet the policy that the message names, or exempt the namespace from it. To list the webhooks:",
            webhooks(),
        ),
        AdmissionError::Other => (
            "Change what the message names. To list the events:",
            vec![Action::list(Kind::Event, namespace)],
        ),
    };
    Fix::new(description, actions)
}

fn pull_advice(pull: &PullFailure) -> Vec<Fix> {
    let hosted = match pull.is_hosted {
        true => {
            "In this hosted cluster, mirrors, proxies and image policy are set on the HostedCluster."
        }
        false => "",
    };
    let mirror = pull.unused_mirror.map(|unused| mirror_advice(&pull.image, unused));
    mirror.into_iter().chain([Fix::advice(pull_remedy(pull)).adding(hosted)]).collect()
}

fn mirror_advice(image: &str, unused: UnusedMirror) -> Fix {
    match unused {
        UnusedMirror::NotApplied => Fix::advice(
            "Check that the mirror rule has reached the node: its MachineConfigPool must be updated.",
        ),
        UnusedMirror::DigestOnly { can_add_tag_rule: false } => {
            Fix::advice("Name the image by its digest, or by its address in the mirror.")
        }
        UnusedMirror::DigestOnly { can_add_tag_rule: true } => {
            let tagged = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
            let repository = tagged.map_or(image, |(repository, _)| repository);
            let rule = json!({ "source": repository, "mirrors": ["<mirror repository>"] });
            let set = ObjectRef::new(Kind::TagMirrorSet, "", "<name>");
            let create = Action::create(&set, json!({ "spec": { "imageTagMirrors": [rule] } }));
            let description = "Name the image by its digest, or mirror the tag and add an \
                ImageTagMirrorSet, which may drain the nodes one by one.";
            Fix::new(description, [create]).needs_input()
        }
    }
}

fn pull_remedy(pull: &PullFailure) -> String {
    let image = Some(&*pull.image).filter(|image| !image.is_empty()).unwrap_or("the image");
    let (host, client) = (pull.host(), pull.controller.unwrap_or("the nodes"));
    let error = match pull.reason {
        None => return format!("Try to pull {image} on a node, to see the full error."),
        Some(PullReason::Network(error)) => return network_remedy(pull, error, client),
        Some(PullReason::Pull(error)) => error,
    };
    match (error, &pull.location) {
        (PullError::NotFound, PullLocation::Mirror(name)) => {
            format!("Copy the image to the mirror, as {name}.")
        }
        (PullError::NotFound, _) => format!("Push or mirror {image}; the pull is retried."),
        (PullError::Unauthorized, PullLocation::Mirror(name)) => format!(
            "Check that the mirror holds {name}, and add credentials for {host} to the cluster's global \
             pull secret. Merge them in: overwriting it breaks other pulls."
        ),
        (PullError::Unauthorized, _) => format!(
            "Check the repository's name, and add credentials for {host} to the pull secret of {client}. \
             Merge them in: overwriting it breaks other pulls."
        ),
        (PullError::BadName, _) => "Correct the image name.".into(),
        (PullError::ShortName, _) => "Name the image in full, with its registry.".into(),
        (PullError::NeverPull, _) => {
            "Load the image on the nodes, or change imagePullPolicy.".into()
        }
        (PullError::Blocked, _) => format!(
            "Mirror the image, or unblock {host}: see blockedRegistries in the cluster's Image \
             configuration, and mirrorSourcePolicy in its mirror rules."
        ),
        (PullError::NotAllowed, _) => format!(
            "Allow {host} in registrySources of the cluster's Image configuration, or use an image \
             from a registry that is allowed."
        ),
        (PullError::Signature, _) => {
            "Sign the image, or mirror its signature along with it.".into()
        }
        (PullError::RateLimit, _) => {
            format!(
                "Wait for the limit to reset, pull from {host} with credentials, or mirror the image."
            )
        }
        (PullError::Architecture, PullLocation::Mirror(_)) => {
            format!("Copy the image to {host} with all its architectures.")
        }
        (PullError::Architecture, _) => {
            "Use an image that is built for the node's architecture.".into()
        }
        (PullError::Format, _) => {
            "Push the image again in the OCI or Docker schema 2 format.".into()
        }
        (PullError::DiskFull, _) => format!("Free disk space on {client}."),
        (PullError::ServerError, _) => format!("Check the state of {host}; the pull is retried."),
    }
}

fn network_remedy(pull: &PullFailure, error: NetworkError, client: &str) -> String {
    let host = pull.host();
    match (error, &pull.location) {
        (NetworkError::ProxyUnreachable, _) => {
            format!("Repair the proxy or its address, or add {host} to noProxy.")
        }
        (NetworkError::ProxyRefused, _) => {
            format!(
                "Allow {host} on the proxy and check the proxy's credentials, or add the host to noProxy."
            )
        }
        (NetworkError::CertificateUntrusted, _) => format!("Make {client} trust the CA of {host}."),
        (NetworkError::CertificateExpired, _) => {
            format!("Renew the certificate of {host}, or correct the clock of {client}.")
        }
        (NetworkError::CertificateName, _) => format!("Give {host} a certificate for that name."),
        (NetworkError::PlainHttp, _) => {
            format!("Serve {host} with TLS, or configure it as an insecure registry.")
        }
        (NetworkError::UnknownHost | NetworkError::DnsFailed, _) => {
            format!("Check the name {host} and the DNS of {client}, or mirror the image.")
        }
        (_, PullLocation::Mirror(_)) => {
            format!("Start the mirror {host}, or allow {client} to reach it.")
        }
        (_, PullLocation::Redirect(_)) => {
            format!("Allow {client} to reach {host} as well as the registry.")
        }
        (_, PullLocation::Registry) => {
            format!("Mirror the image, or allow {client} to reach {host}.")
        }
    }
}
