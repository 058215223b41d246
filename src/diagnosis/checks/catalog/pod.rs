//! The pod that serves a catalog, and the objects that OLM creates with it.

use serde_json::json;

use super::clock::clock;
use super::outage::{each_catalog, outage, registry_error};
use crate::diagnosis::pod::{PodCause, PodCodes, PodProblem, ProbeKind};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::admission::AdmissionError;
use crate::messages::container_log::ProcessError;
use crate::messages::kubelet::SetupError;
use crate::messages::opm::OpmError;
use crate::messages::registry_reconciler::RegistryError;
use crate::messages::runtime::PullError;
use crate::model::{Action, Backing, CatalogSource, Event, Feature, Namespace, Object, Pod};

static REJECTED: Explanation = Explanation {
    code: Code::CatalogPodRejected,
    on: "CatalogSource",
    title: "A catalog's pod is refused by admission or quota",
    meaning: "OLM cannot create the pod, or its ServiceAccount, Service or NetworkPolicy, and says \
        so only in the catalog's status.message. The usual reason is a namespace that enforces \
        restricted Pod Security while the catalog asks for the legacy security context.",
    remedy: "Set grpcPodConfig.securityContextConfig to restricted, unless the image is an old \
        SQLite index, which needs root. Do not lower the namespace's level for one pod. For a \
        quota, raise it or free some of it.",
};

static UNSCHEDULABLE: Explanation = Explanation {
    code: Code::CatalogPodUnschedulable,
    on: "CatalogSource",
    title: "A catalog's pod cannot be scheduled",
    meaning: "The scheduler has found no node for 30 seconds, or for five minutes once an \
        autoscaler has responded. Often grpcPodConfig has a node selector that matches no node.",
    remedy: "Correct or remove grpcPodConfig.nodeSelector, or add a node that suits the pod.",
};

static IMAGE_PULL: Explanation = Explanation {
    code: Code::CatalogImagePull,
    on: "CatalogSource",
    title: "A catalog's image cannot be pulled",
    meaning: "The pod is in ImagePullBackOff, while OLM still reports the catalog as healthy. OLM \
        must list every catalog that a namespace sees, so one unused global catalog stops installs \
        and upgrades in the whole cluster. Where a mirror was tried, its error is the cause, not \
        that of the source registry.",
    remedy: "Correct or mirror the image, or give the pod credentials through spec.secrets. Delete \
        a catalog that nothing uses. OpenShift restores its default catalogs when they are edited \
        or deleted: disable them in OperatorHub.",
};

static CRASHING: Explanation = Explanation {
    code: Code::CatalogPodCrashing,
    on: "CatalogSource",
    title: "A catalog's server keeps crashing",
    meaning: "The server exits on content that is not valid, on a prebuilt cache that does not \
        match the content, and when an old SQLite image may not run as root. A large catalog \
        without a cache can also take longer than the startup probe allows.",
    remedy: "Rebuild the image as the log line says. `kubectl olm lint` finds what is wrong with \
        the content.",
};

static NOT_READY: Explanation = Explanation {
    code: Code::CatalogPodNotReady,
    on: "CatalogSource",
    title: "A catalog's pod is not ready",
    meaning: "The pod neither serves nor crashes. It has been starting for over five minutes, its \
        node cannot set it up or does not respond, or it was evicted and OLM still counts it as \
        present.",
    remedy: "Delete a terminated pod, and OLM creates a new one. A pod on a lost node goes only \
        with --force. Otherwise read the pod's events and log.",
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
    run: |cx| each_catalog(cx, check),
};

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    // With an address set, OLM dials that and not the pod (`CatalogSource.Address`).
    if catalog.backing()? == Backing::Address || !catalog.spec.address.is_empty() {
        return None;
    }
    let finding = refused_step(catalog).or_else(|| broken_pod(cx, catalog))?;
    Some(outage(cx, catalog, finding))
}

/// `EnsureRegistryServer` stops at the first object that the API server refuses.
fn refused_step(catalog: &CatalogSource) -> Option<Finding> {
    use RegistryError::{ConfigMap, NetworkPolicy, PodDeletion, Role, Service, ServiceAccount};
    let step = registry_error(catalog).filter(|_| !catalog.is_ready())?;
    if !matches!(step, ConfigMap | NetworkPolicy | PodDeletion | Role | Service | ServiceAccount) {
        return None;
    }
    let problem = PodProblem::of_refusal(&catalog.reference(), &catalog.status.message)?;
    let summary = format!("Catalog {} cannot start: {step}", catalog.key());
    let finding = Finding::new(Code::CatalogPodRejected, catalog.reference(), summary);
    Some(finding.fixes(problem.advice()).evidence(problem.evidence))
}

fn broken_pod(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let pods = cx.snapshot.serving_pods(catalog);
    let problems: Option<Vec<_>> = pods.iter().map(|pod| PodProblem::of_pod(cx, pod)).collect();
    let problems = problems?;
    if pods.is_empty() && catalog.is_ready() && catalog.status.reason.is_empty() {
        return None;
    }
    cx.want_list::<Pod>(catalog.namespace());
    cx.want_list::<Event>(catalog.namespace());
    let refusal = (registry_error(catalog) == Some(RegistryError::Pod))
        .then(|| PodProblem::of_refusal(&catalog.reference(), &catalog.status.message));
    // The pods are in the order in which they matter, so a replacement comes before the old pod.
    let problem = refusal.flatten().or_else(|| problems.into_iter().next())?;
    // The check of the connection describes a pod that is being replaced or has just started.
    let is_replaced = (problem.pod)
        .is_some_and(|pod| pod.is_being_deleted() && cx.is_young(pod.metadata.deletion_timestamp));
    if is_replaced || (problem.is_starting() && cx.is_young(clock(cx, catalog))) {
        return None;
    }
    let summary = format!("Catalog {} {}", catalog.key(), problem.headline());
    let finding = Finding::new(problem.code(&CODES), catalog.reference(), summary);
    Some(finding.fixes(fixes(cx, catalog, &problem)).evidence(problem.evidence))
}

fn patch(catalog: &CatalogSource, description: &str, spec: serde_json::Value) -> Fix {
    Fix::new(description, [Action::patch_spec(&catalog.reference(), spec)])
}

fn configure(catalog: &CatalogSource, description: &str, config: serde_json::Value) -> Fix {
    patch(catalog, description, json!({ "grpcPodConfig": config }))
}

fn new_image(catalog: &CatalogSource, description: &str) -> Fix {
    patch(catalog, description, json!({ "image": "<image>" })).needs_input()
}

fn fixes(cx: &Context, catalog: &CatalogSource, problem: &PodProblem) -> Vec<Fix> {
    use AdmissionError::{PodSecurity, SecurityContextConstraint};
    let config = &catalog.spec.grpc_pod_config;
    let own = match &problem.cause {
        PodCause::Rejected { error: PodSecurity | SecurityContextConstraint, .. }
            if config.security_context_config != "restricted"
                && !cx.snapshot.lacks(Feature::SecurityContextConfig) =>
        {
            let description = "Set securityContextConfig to restricted. An old SQLite image needs \
                root, and must be rebuilt for that.";
            return vec![configure(
                catalog,
                description,
                json!({ "securityContextConfig": "restricted" }),
            )];
        }
        PodCause::Unschedulable if !config.node_selector.is_empty() => Some(configure(
            catalog,
            "Remove the catalog's node selector.",
            json!({ "nodeSelector": null }),
        )),
        PodCause::Pull(pull) if pull.image == *catalog.spec.image => {
            pull.registry_error().and_then(|error| pull_fix(catalog, error))
        }
        PodCause::CannotCreate(Some(SetupError::RootUser | SetupError::NamedUser)) => {
            return root_fixes(cx, catalog);
        }
        PodCause::Crashes if problem.logged() == Some(OpmError::NeedsRoot) => {
            return root_fixes(cx, catalog);
        }
        PodCause::Crashes => crash_fix(cx, catalog, problem),
        PodCause::KilledByProbe(ProbeKind::Startup) => Some(new_image(
            catalog,
            "The server does not open its port in time. Use a smaller catalog, or one with a prebuilt cache.",
        )),
        PodCause::OutOfMemory if !cx.snapshot.lacks(Feature::MemoryTarget) => {
            let target = json!({ "memoryTarget": "<amount>" });
            Some(
                configure(catalog, "Set how much memory the server may use.", target).needs_input(),
            )
        }
        PodCause::Starting if problem.log.as_ref().is_some_and(|line| line.is_error()) => None,
        PodCause::Ended | PodCause::Starting | PodCause::CannotCreate(_) => {
            problem.pod.map(|pod| {
                Fix::new(
                    "Delete the pod; OLM creates a new one.",
                    [Action::delete(&pod.reference())],
                )
            })
        }
        _ => None,
    };
    own.into_iter().chain(problem.advice()).collect()
}

fn pull_fix(catalog: &CatalogSource, error: PullError) -> Option<Fix> {
    use PullError::{Architecture, BadName, NotFound, ShortName, Unauthorized};
    match error {
        Unauthorized => {
            let secrets = catalog.spec.secrets.iter().map(String::as_str).chain(["<pull secret>"]);
            let spec = json!({ "secrets": secrets.collect::<Vec<_>>() });
            Some(
                patch(catalog, "Give the catalog a pull secret from its namespace.", spec)
                    .needs_input(),
            )
        }
        NotFound | BadName | ShortName | Architecture => {
            Some(new_image(catalog, "Correct spec.image."))
        }
        _ => None,
    }
}

fn crash_fix(cx: &Context, catalog: &CatalogSource, problem: &PodProblem) -> Option<Fix> {
    let extracted = catalog.spec.grpc_pod_config.extract_content.as_ref();
    let can_drop_cache = extracted.is_some_and(|content| !content.cache_dir.is_empty())
        && !cx.snapshot.lacks(Feature::OptionalCacheDir);
    Some(match (problem.logged::<OpmError>(), problem.logged::<ProcessError>()) {
        (Some(OpmError::StaleCache), _) if can_drop_cache => configure(
            catalog,
            "The prebuilt cache does not match the content. Let the pod build its own.",
            json!({ "extractContent": { "cacheDir": null } }),
        ),
        (Some(OpmError::StaleCache), _) => new_image(
            catalog,
            "The prebuilt cache does not match the content. Rebuild the image with `opm serve --cache-only` as its last step.",
        ),
        (Some(OpmError::DirectoryMissing), _) if extracted.is_some() => Fix::advice(
            "Set catalogDir and cacheDir in grpcPodConfig.extractContent to directories that the image holds.",
        ),
        (None, Some(_)) => return None,
        _ if catalog.backing() == Some(Backing::ConfigMap) => Fix::advice(format!(
            "Correct the manifests in ConfigMap {}; OLM then replaces the pod.",
            catalog.spec.config_map
        )),
        _ => new_image(
            catalog,
            "Publish a corrected catalog, or go back to the last image that worked.",
        ),
    })
}

/// With `legacy`, OLM's `Pod` sets no user, so the image's own applies where admission allows it.
fn root_fixes(cx: &Context, catalog: &CatalogSource) -> Vec<Fix> {
    let rebuild = match catalog.backing() {
        Some(Backing::ConfigMap) => Fix::advice(
            "The server image that OLM uses for ConfigMap catalogs needs root. Upgrade OLM, or serve the catalog from an image.",
        ),
        _ => new_image(
            catalog,
            "The image needs root. Rebuild it as a file-based catalog on a current opm image, which has a numeric user ID.",
        ),
    };
    let allows_root = || {
        let namespace = cx.get::<Namespace>("", catalog.namespace()).found();
        namespace
            .is_some_and(|ns| ns.label("pod-security.kubernetes.io/enforce") != Some("restricted"))
    };
    let is_restricted = catalog.spec.grpc_pod_config.security_context_config == "restricted";
    let legacy = (is_restricted && allows_root()).then(|| {
        let description =
            "Or set securityContextConfig to legacy, if the namespace may run pods as root.";
        configure(catalog, description, json!({ "securityContextConfig": "legacy" }))
    });
    [rebuild].into_iter().chain(legacy).collect()
}
