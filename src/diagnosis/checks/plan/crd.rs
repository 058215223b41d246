//! A new CRD that conflicts with the stored objects.

use serde_json::json;

use super::stopped::{each_error, retry_afterwards, stopped};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{InnermostError, InstallError, InstallStage, plan_error};
use crate::model::text::list;
use crate::model::{Action, Crd, InstallPlan, Need, Object, Show, Target, Within};

static VALIDATION: Explanation = Explanation {
    code: Code::InstallPlanCrdValidation,
    on: "InstallPlan",
    title: "Stored objects do not fit an upgrade's CRD",
    meaning: "Before it updates a CRD, OLM validates every object of that kind against the new \
        schema. One that fails stops the plan, and leaves the new CSV Pending beside the old \
        one, which keeps running.",
    remedy: "Correct the named object, or wait for a corrected bundle, then run the plan again. \
        Never delete the CRD: that deletes every object of its kind.",
};

static STORED_VERSION: Explanation = Explanation {
    code: Code::InstallPlanCrdStoredVersion,
    on: "InstallPlan",
    title: "An upgrade's CRD drops a version that objects are stored in",
    meaning: "The API server may still hold objects in each version listed in the CRD's \
        status.storedVersions, so OLM refuses a CRD without one of them. A CRD left by an \
        earlier install does this to a fresh one too.",
    remedy: "Upgrade through a release that serves both versions. Rewrite all objects at the new \
        storage version, and only then prune the list. Pruning first can leave objects \
        unreadable, and deleting the CRD deletes them.",
};

pub const CHECK: Check = Check {
    explanations: &[&VALIDATION, &STORED_VERSION],
    run: |cx| {
        each_error(cx, |cx, plan, error| {
            validation(cx, plan, error).or_else(|| stored_version(cx, plan, error))
        })
    },
};

/// OLM's `validateExistingCRs` also fails when it cannot list the objects, which other checks explain.
fn validation(cx: &Context, plan: &InstallPlan, error: &InnermostError) -> Option<Finding> {
    let stage = InstallStage::ValidatingObjects.find(plan_error(plan)?);
    let what = match (error.olm(), error.api()) {
        (Some(InstallError::ObjectFailsNewSchema), _) => "a stored object does not fit it",
        (None, None | Some(ApiError::ResourceNotServed)) if stage.is_some() => {
            "the stored objects could not be checked against it"
        }
        _ => return None,
    };
    let step = plan.next_step().map(|step| step.resource.name.as_str());
    let crd = stage.and_then(|stage| stage.get("crd")).or(step).unwrap_or("<crd>");
    let fix = match error.get("name") {
        Some(name) => {
            let object = Target::other(crd, error.get("namespace").unwrap_or_default(), name);
            let patch = Action::patch(object, json!({ "spec": "<the corrected fields>" }));
            let description = format!(
                "Correct {name} so that it fits both the old and the new schema. There may be more like it."
            );
            Fix::new(description, [patch]).needs_input()
        }
        None => Fix::new(
            "Correct the objects that the message is about. To see them all:",
            [Action::get(Target::every(crd, Within::AllNamespaces), Show::Yaml)],
        )
        .needs_input_if(step.is_none() && crd.starts_with('<')),
    };
    let what = format!("cannot update CRD {crd}: {what}");
    let finding = stopped(cx, Code::InstallPlanCrdValidation, plan, &what);
    Some(finding.fix(fix).fixes(retry_afterwards(cx, plan)))
}

/// OLM's `SafeStorageVersionUpgrade` refuses the CRD, or else the API server does.
fn stored_version(cx: &Context, plan: &InstallPlan, error: &InnermostError) -> Option<Finding> {
    if error.olm() != Some(InstallError::StoredVersionRemoved)
        && error.api() != Some(ApiError::StoredVersionRemoved)
    {
        return None;
    }
    let (name, dropped) = (error.get("crd")?, error.get("version")?);
    let lookup = cx.get::<Crd>("", name);
    let crd = lookup.found();
    let stored = crd.map_or(&[][..], |crd| &crd.status.stored_versions);
    if let (Some(crd), []) = (crd, stored) {
        // A list of CRDs has only their metadata.
        cx.need(Need::Object(crd.reference()));
    }
    let is_pruned = !stored.is_empty() && !stored.iter().any(|version| version == dropped);
    if is_pruned || (lookup.is_absent() && cx.snapshot.is_live()) {
        return None;
    }
    let what = format!("would drop {dropped} from CRD {name}, which objects are stored in");
    let mut finding = stopped(cx, Code::InstallPlanCrdStoredVersion, plan, &what);
    if let Some(crd) = crd.filter(|_| !stored.is_empty()) {
        finding = finding.cite("CRD", crd, format!("its storedVersions are {}", list(stored)));
    }
    let storage = crd.and_then(|crd| crd.spec.versions.iter().find(|version| version.storage));
    let fix = match crd.zip(storage.filter(|storage| storage.name != dropped)) {
        Some((crd, storage)) => migration(cx, plan, crd, dropped, &storage.name),
        None => Fix::new(
            format!(
                "Upgrade through a release whose CRD serves both {dropped} and its successor, and \
                 migrate the objects there. Do not delete the CRD. To see the objects:"
            ),
            [Action::get(Target::every(name, Within::AllNamespaces), Show::Table)],
        ),
    };
    let retry = retry_afterwards(cx, plan).filter(|_| !fix.is_runnable());
    Some(finding.fix(fix).fixes(retry))
}

/// Any write stores an object in the storage version, less the fields that its schema lacks.
fn migration(cx: &Context, plan: &InstallPlan, crd: &Crd, dropped: &str, storage: &str) -> Fix {
    let steps = format!(
        "Back up the objects. Rewrite each one, which stores it as {storage}, and only then remove \
         {dropped} from status.storedVersions."
    );
    let warning = match crd.fields_lost_on_rewrite() {
        Some(lost) if lost.is_empty() => {
            let objects = Target::every(crd.name(), Within::AllNamespaces);
            let prune = json!({ "status": { "storedVersions": [storage] } });
            let actions = [
                Action::Save(objects.clone()),
                Action::annotate(objects, "kubectl-olm/stored-as", Some(storage)),
                Action::patch_status(&crd.reference(), prune),
            ];
            let fix = Fix::new(steps, actions);
            return if plan.has_failed() {
                fix.followed_by(cx.retry_plan(plan, "Then"))
            } else {
                fix
            };
        }
        Some(lost) => format!(
            "A rewrite drops {}, which {storage} lacks, so move those values first.",
            list(lost)
        ),
        None => format!(
            "Without a conversion webhook, a rewrite drops every field that {storage} lacks."
        ),
    };
    Fix::new(format!("{steps} {warning} To compare the schemas:"), [Action::show(&crd.reference())])
}
