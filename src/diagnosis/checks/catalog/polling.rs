//! A catalog that serves, but does not follow its image.

use jiff::SignedDuration;
use serde_json::json;

use super::outage::{each_catalog, registry_error};
use crate::diagnosis::pod::PodProblem;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::registry_reconciler::RegistryError;
use crate::model::{Action, Backing, CatalogSource, Object, duration};

pub static STUCK: Explanation = Explanation {
    code: Code::CatalogUpdateStuck,
    on: "CatalogSource or ClusterCatalog",
    title: "A catalog serves old content because its poll fails",
    meaning: "Each poll starts a second pod from the tag, and promotes it if the image is new. One \
        that cannot pull or start is kept or created again without end, and no condition says \
        so. The old pod keeps serving, so the catalog stays READY while it goes stale. A \
        ClusterCatalog likewise stays Serving while catalogd retries the pull.",
    remedy: "Fix the pull or the update pod. Leave the serving pod, or catalogd, \
        alone: if the image can no longer be pulled, it has the last copy of the catalog.",
};

static BAD_INTERVAL: Explanation = Explanation {
    code: Code::CatalogPollIntervalInvalid,
    on: "CatalogSource",
    title: "A catalog's poll interval is not a duration",
    meaning: "The interval is a Go duration, which needs a unit and has none for days. OLM polls \
        every 15 minutes instead.",
    remedy: "Write it as 10m, 4h or 24h.",
};

pub const CHECK: Check = Check { explanations: &[&STUCK, &BAD_INTERVAL], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = each_catalog(cx, stuck);
    findings.extend(each_catalog(cx, bad_interval));
    findings
}

/// OLM's `ensureUpdatePod` waits for an update pod without a time limit.
fn stuck(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    catalog
        .spec
        .update_strategy
        .registry_poll
        .as_ref()
        .filter(|_| catalog.backing() == Some(Backing::Image))?;
    let updates = cx
        .objects
        .pods
        .seen_in(catalog.namespace())
        .filter(|pod| catalog.is_updated_by(pod) && !pod.is_being_deleted());
    // A large catalog takes minutes to pull and load at every poll.
    let is_overdue = |t: &PodProblem| {
        !t.is_starting() || cx.age(t.pod.and_then(Object::created)) > SignedDuration::from_mins(15)
    };
    let (message, error) = (&catalog.status.message, registry_error(catalog));
    let problem = PodProblem::of_pods(cx, updates).filter(is_overdue).or_else(|| {
        PodProblem::of_refusal(&catalog.reference(), message)
            .filter(|_| error == Some(RegistryError::UpdatePod))
    });
    let finding = |how: &str| {
        Finding::new(
            Code::CatalogUpdateStuck,
            catalog.reference(),
            format!("Catalog {} serves old content: its poll {how}", catalog.key()),
        )
        .depends_on([Subject::of(catalog)])
    };
    let keep = Fix::advice(
        "Do not delete the serving pod meanwhile: it may hold the last copy that works.",
    );
    match problem {
        Some(problem) => Some(
            finding(&problem.headline())
                .fixes(problem.advice())
                .evidence(problem.evidence)
                .fix(keep),
        ),
        None => (error == Some(RegistryError::UpdatePodFailed)).then(|| {
            let fix = Fix::advice(format!(
                "Publish an image under {} that starts; OLM tries again at each poll.",
                catalog.spec.image
            ));
            finding("starts a pod that fails").note("OLM says", message).fix(fix).fix(keep)
        }),
    }
}

fn bad_interval(_: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let written = &catalog.spec.update_strategy.registry_poll.as_ref()?.interval;
    if written.is_empty() || duration::parse_go(written).is_some() {
        return None;
    }
    let meant = duration::correct(written);
    let interval = meant.as_deref().unwrap_or("<duration>");
    let patch = Action::patch_spec(
        &catalog.reference(),
        json!({ "updateStrategy": { "registryPoll": { "interval": interval } } }),
    );
    let finding = Finding::new(
        Code::CatalogPollIntervalInvalid,
        catalog.reference(),
        format!("Catalog {} has a poll interval that OLM cannot read", catalog.key()),
    )
    .note("Because", format!("\"{written}\" is not a Go duration, so OLM polls every 15m instead"))
    .fix(Fix::new(format!("Write it as {interval}."), [patch]).needs_input_if(meant.is_none()));
    Some(finding)
}
