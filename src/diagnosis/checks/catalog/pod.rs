//! The pod that serves a catalog.

use serde_json::json;

use super::connection::clock;
use crate::diagnosis::pod::{Cause, PodCodes, PullError, Refusal, Trouble};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Backing, CatalogSource, Event, Object, Pod};

static REJECTED: Explanation = Explanation {
    code: Code::CatalogPodRejected,
    on: "CatalogSource",
    title: "A catalog's pod is refused by admission or quota",
    meaning: "OLM cannot create the pod, and says so only in the catalog's status.message. The \
        usual reason is a namespace that enforces restricted Pod Security while the catalog \
        asks for the legacy security context.",
    remedy: "Set grpcPodConfig.securityContextConfig to restricted, unless the image is an old \
        SQLite index, which needs root. Do not lower the namespace's level for one pod. For \
        a quota, make room.",
};

static UNSCHEDULABLE: Explanation = Explanation {
    code: Code::CatalogPodUnschedulable,
    on: "CatalogSource",
    title: "A catalog's pod fits no node",
    meaning: "The scheduler has found no node for 30 seconds, or for five minutes once an \
        autoscaler has answered. Often grpcPodConfig has a node selector that no node meets.",
    remedy: "Correct or remove grpcPodConfig.nodeSelector, or give the pod a node.",
};

static IMAGE_PULL: Explanation = Explanation {
    code: Code::CatalogImagePull,
    on: "CatalogSource",
    title: "A catalog's image cannot be pulled",
    meaning: "The pod is in ImagePullBackOff, while OLM goes on calling the catalog healthy. OLM \
        must list every catalog that a namespace sees, so one global catalog that nobody \
        uses stops installs and upgrades in the whole cluster.",
    remedy: "Correct or mirror the image, or give the pod credentials through spec.secrets. \
        Delete a catalog that nothing uses. OpenShift's default catalogs are restored when \
        edited or deleted: switch them off in OperatorHub.",
};

static CRASHING: Explanation = Explanation {
    code: Code::CatalogPodCrashing,
    on: "CatalogSource",
    title: "A catalog's server keeps crashing",
    meaning: "The server exits on content that is not valid and on a prebuilt cache that does not \
        match the content. A large catalog without a cache can also outlast the startup \
        probe and be killed again and again.",
    remedy: "Rebuild the image as the log line says. `kubectl olm lint` finds what is wrong with \
        the content.",
};

static NOT_READY: Explanation = Explanation {
    code: Code::CatalogPodNotReady,
    on: "CatalogSource",
    title: "A catalog's pod is not ready",
    meaning: "The pod neither serves nor crashes: it has been starting for over five minutes, its \
        node cannot set it up, or it was evicted and OLM still counts it as present.",
    remedy: "Delete a dead pod, and OLM makes a new one. Otherwise read the pod's events.",
};

static CODES: PodCodes = PodCodes {
    rejected: Code::CatalogPodRejected,
    unschedulable: Code::CatalogPodUnschedulable,
    image_pull: Code::CatalogImagePull,
    crashing: Code::CatalogPodCrashing,
    not_ready: Code::CatalogPodNotReady,
};

pub const CHECK: Check = Check {
    explanations: &[&REJECTED, &UNSCHEDULABLE, &IMAGE_PULL, &CRASHING, &NOT_READY],
    run: |cx| super::each(cx, check),
};

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    // With an address set, OLM dials that and not the pod.
    if catalog.backing()? == Backing::Address || !catalog.spec.address.is_empty() {
        return None;
    }
    let pods = cx.snapshot.serving_pods(catalog);
    if pods.iter().any(|pod| Trouble::of_pod(cx, pod).is_none())
        || (pods.is_empty() && catalog.is_ready() && catalog.status.reason.is_empty())
    {
        return None;
    }
    cx.want_list::<Pod>(catalog.namespace());
    cx.want_list::<Event>(catalog.namespace());
    let refusal = Trouble::of_refusal(&catalog.reference(), &catalog.status.message)
        .filter(|_| catalog.status.reason == "RegistryServerError");
    let trouble = refusal.or_else(|| Trouble::of_pods(cx, pods))?;
    // A pod that is being replaced or has only begun is for the check of the connection to describe.
    let is_replaced = trouble
        .pod
        .is_some_and(|pod| pod.is_being_deleted() && cx.is_young(pod.metadata.deletion_timestamp));
    if is_replaced || (trouble.is_starting() && cx.is_young(clock(cx, catalog))) {
        return None;
    }
    let code = trouble.code(&CODES);
    let finding = Finding::new(
        code,
        catalog.reference(),
        format!("Catalog {} {}", catalog.key(), trouble.headline()),
    )
    .fixes(fixes(catalog, &trouble))
    .evidence(trouble.evidence);
    Some(super::outage(cx, catalog, finding))
}

fn fixes(catalog: &CatalogSource, trouble: &Trouble) -> Vec<Fix> {
    let config = &catalog.spec.grpc_pod_config;
    let patch = |description: &str, spec| {
        Fix::new(description, [Action::patch_spec(&catalog.reference(), spec)])
    };
    let configure =
        |description: &str, config| patch(description, json!({ "grpcPodConfig": config }));
    let new_image =
        |description: &str| patch(description, json!({ "image": "<image>" })).needs_input();
    let logged = |sign: &str| {
        trouble
            .evidence
            .iter()
            .any(|evidence| evidence.label == "Log" && evidence.text.contains(sign))
    };
    let is_stale_cache = logged("integrity check failed") || logged("cache requires rebuild");
    let own = match &trouble.cause {
        Cause::Refused(Refusal::PodSecurity | Refusal::SecurityContextConstraint)
            if config.security_context_config != "restricted" =>
        {
            let description = "Set securityContextConfig to restricted. An old SQLite image needs root, and must be rebuilt for that.";
            return vec![configure(description, json!({ "securityContextConfig": "restricted" }))];
        }
        Cause::Unschedulable if !config.node_selector.is_empty() => {
            configure("Remove the catalog's node selector.", json!({ "nodeSelector": null }))
        }
        Cause::Pull(pull) if pull.image == *catalog.spec.image && !pull.misses_mirror => {
            match pull.error {
                PullError::Unauthorized => {
                    let secrets: Vec<&str> = catalog
                        .spec
                        .secrets
                        .iter()
                        .map(String::as_str)
                        .chain(["<pull secret>"])
                        .collect();
                    patch(
                        "Give the catalog a pull secret from its namespace.",
                        json!({ "secrets": secrets }),
                    )
                    .needs_input()
                }
                PullError::NotFound | PullError::BadName | PullError::Architecture => {
                    new_image("Correct spec.image.")
                }
                _ => return trouble.advice(),
            }
        }
        Cause::Crashes { .. }
            if is_stale_cache
                && config.extract_content.as_ref().is_some_and(|e| !e.cache_dir.is_empty()) =>
        {
            configure(
                "The prebuilt cache does not match the content. Have the pod build its own.",
                json!({ "extractContent": { "cacheDir": null } }),
            )
        }
        Cause::Crashes { .. } if is_stale_cache => new_image(
            "The prebuilt cache does not match the content. Rebuild the image with `opm serve --cache-only` as its last step.",
        ),
        Cause::Crashes { .. } if catalog.backing() == Some(Backing::ConfigMap) => {
            Fix::advice(format!(
                "Correct the manifests in ConfigMap {}; OLM then replaces the pod.",
                catalog.spec.config_map
            ))
        }
        Cause::Crashes { .. } if logged("permission denied") => new_image(
            "The image cannot run as a user other than root, as with old SQLite indexes. Rebuild it as a file-based catalog.",
        ),
        Cause::Crashes { .. } => {
            new_image("Publish a corrected catalog, or go back to the last image that worked.")
        }
        Cause::KilledByProbe { probe: "startup" } => new_image(
            "The server does not open its port in time. Use a smaller catalog, or one with a prebuilt cache.",
        ),
        Cause::OutOfMemory { .. } => configure(
            "Tell the server how much memory it may use.",
            json!({ "memoryTarget": "<amount>" }),
        )
        .needs_input(),
        Cause::Ended | Cause::Starting | Cause::CannotCreate => Fix::new(
            "Delete the pod; OLM makes a new one.",
            trouble.pod.map(|pod| Action::delete(&pod.reference())),
        ),
        _ => return trouble.advice(),
    };
    [own].into_iter().chain(trouble.advice()).collect()
}
