//! A new CRD that the stored objects stand against.

use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, Crd, InstallPlan, Kind, Lookup, ObjectRef, Show, Target, Within};
use crate::pattern;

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
        super::each_error(cx, |cx, plan, error| {
            validation(cx, plan, error).or_else(|| stored_version(cx, plan, error))
        })
    },
};

fn validation(cx: &Context, plan: &InstallPlan, error: &str) -> Option<Finding> {
    let [named] = pattern!(r#"validating existing CRs agains?t? new CRD's schema(?: for "([^"]+)"|: ([a-z0-9.-]+\.[a-z]+):)?"#).groups(error)?;
    let crd = if named.is_empty() {
        plan.next_step().map_or("<crd>", |step| &step.resource.name)
    } else {
        named
    };
    let finding = super::stopped(
        cx,
        Code::InstallPlanCrdValidation,
        plan,
        &format!("cannot update CRD {crd}: a stored object does not fit it"),
    );
    let offender = pattern!(r#"Kind=\S+ "(?:([^"/]*)/)?([^"]+)""#).groups(error);
    let first = match offender {
        _ if error.contains("conversion webhook") => {
            let description = "The objects cannot be read because the CRD's conversion webhook does not answer. Bring it back; to see where it points:";
            Fix::new(
                description,
                [Action::get(&ObjectRef::new(Kind::Crd, "", crd), Show::Field(".spec.conversion"))],
            )
        }
        Some([namespace, name]) => {
            let fields = json!({ "spec": "<the corrected fields>" });
            let patch = Action::patch(Target::other(crd, namespace, name), fields);
            Fix::new(format!("Correct {name} so that it fits both the old and the new schema. There may be more like it."), [patch]).needs_input()
        }
        None => Fix::new(
            "Correct the objects that do not fit the new schema. To see them all:",
            [Action::get(Target::every(crd, Within::AllNamespaces), Show::Yaml)],
        ),
    };
    Some(finding.fix(first).fixes(super::afterwards(cx, plan)))
}

fn stored_version(cx: &Context, plan: &InstallPlan, error: &str) -> Option<Finding> {
    let [name, dropped] =
        pattern!(r#"risk of data loss updating "?([^\s":]+)"?: new CRD removes version (\S+)"#)
            .groups(error)?;
    let crd = cx.get::<Crd>("", name);
    let is_pruned = |crd: &Crd| {
        !crd.status.stored_versions.is_empty()
            && !crd.status.stored_versions.iter().any(|v| v == dropped)
    };
    if matches!(crd, Lookup::Found(crd) if is_pruned(crd))
        || (crd.is_absent() && cx.snapshot.is_live())
    {
        return None;
    }
    let object = ObjectRef::new(Kind::Crd, "", name);
    let mut finding = super::stopped(
        cx,
        Code::InstallPlanCrdStoredVersion,
        plan,
        &format!("would drop {dropped} from CRD {name}, which objects are stored in"),
    );
    let storage = crd
        .found()
        .and_then(|crd| crd.spec.versions.iter().find(|version| version.storage))
        .map(|version| &version.name);
    if let Some(crd) = crd.found() {
        finding = finding.cite(
            "CRD",
            crd,
            format!("its storedVersions are {}", list(&crd.status.stored_versions)),
        );
    }
    let storage = storage.filter(|storage| *storage != dropped);
    let first = match storage {
        Some(storage) => Fix::new(
            format!(
                "Back up the objects. Rewrite each one, which stores it as {storage}, and only then remove {dropped} from status.storedVersions. Without a conversion webhook, a rewrite drops every field that {storage} lacks. To compare the schemas:"
            ),
            [Action::show(&object)],
        ),
        None => Fix::new(
            format!(
                "Go through a release whose CRD serves both {dropped} and its successor, and migrate the objects there. Do not delete the CRD. To see what is at stake:"
            ),
            [Action::get(Target::every(name, Within::AllNamespaces), Show::Table)],
        ),
    };
    Some(finding.fix(first).fixes(super::afterwards(cx, plan)))
}
