//! An operator that holds its own upgrade.

use serde_json::json;

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Verdict};
use crate::messages::Message;
use crate::messages::olm_operator::CsvReason;
use crate::model::{Action, Csv, Kind, Object, ObjectRef, OperatorCondition};

static HELD: Explanation = Explanation {
    code: Code::CsvNotUpgradeable,
    on: "ClusterServiceVersion",
    title: "An operator holds back its own upgrade",
    meaning: "The running version has set Upgradeable=False in its OperatorCondition, as during a \
        data migration. The new CSV stays Pending until it lifts that. The old version keeps \
        running.",
    remedy: "Let the operator finish, or do what its message asks. Overriding the condition \
        removes a guard against data loss.",
};

pub const CHECK: Check = Check { explanations: &[&HELD], run: |cx| each_csv(cx, check) };

/// OLM's `isOperatorUpgradeable` reads the OperatorCondition of the CSV that is being replaced.
fn check<'a>(cx: &Context<'a>, new: &'a Csv) -> Option<Finding> {
    if !CsvReason::NotUpgradeable.is_in(&new.status.reason) {
        return None;
    }
    let (namespace, old) = (new.namespace(), new.spec.replaces.as_str());
    let object = ObjectRef::new(Kind::OperatorCondition, namespace, old);
    let held = cx.get::<OperatorCondition>(namespace, old).found();
    let overridden = held
        .and_then(|held| held.spec.overrides.get("Upgradeable"))
        .filter(|condition| condition.status != "True");
    let finding = Finding::new(
        Code::CsvNotUpgradeable,
        new.reference(),
        format!("{old} holds back its upgrade to {} in {namespace}", new.name()),
    );
    let finding = match held.zip(overridden.or_else(|| held?.status.conditions.get("Upgradeable")))
    {
        Some((held, condition)) => finding.cite("Condition", held, condition),
        None => finding.note("OLM says", &new.status.message),
    };
    let force = |description: &str, overrides| {
        Fix::new(description, [Action::patch_spec(&object, json!({ "overrides": overrides }))])
    };
    let fixes = match overridden {
        Some(_) => [
            Fix::advice(
                "Someone has set this in spec.overrides of the OperatorCondition. Ask why before you lift it.",
            ),
            force("Remove the override; the upgrade then goes ahead.", json!(null)),
        ],
        None => [
            Fix::advice(
                "Let the operator finish, or do what its message asks; the upgrade then continues.",
            ),
            force(
                "Or override the condition. The upgrade then starts at once, even if the operator is not ready for it.",
                json!([{ "type": "Upgradeable", "status": "True", "reason": "Overridden", "message": "set by an administrator" }]),
            ),
        ],
    };
    Some(blocks_csv(cx, new, finding.fixes(fixes).calls_for(Verdict::Waiting)))
}
