//! A pod or a Job that OLM replaces without end, because something changes each new one.

use crate::diagnosis::{Code, Context, Evidence, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, Kind, MutatingWebhooks, Object, ObjectRef, Show, Target, Within};

pub static RECREATED: Explanation = Explanation {
    code: Code::RecreatedInALoop,
    on: "CatalogSource or Subscription",
    title: "OLM keeps replacing a catalog pod or an unpack Job",
    meaning: "OLM compares each catalog pod and unpack Job with what it asked for, and replaces one \
        that differs. When an admission webhook rewrites images or adds containers, every new one \
        differs too. No status reports this, and each new pod looks like a normal start.",
    remedy: "Exempt OLM's pods and Jobs from the webhook, or make the CatalogSource name the \
        rewritten image. Deleting the pod or the Job does not help.",
};

/// A field that is not as OLM set it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub field: String,
    pub wanted: String,
    pub found: String,
}

impl Difference {
    /// `None` if the two are the same.
    pub fn of(field: &str, wanted: impl ToString, found: impl ToString) -> Option<Self> {
        let (wanted, found) = (wanted.to_string(), found.to_string());
        (wanted != found).then(|| Self { field: field.into(), wanted, found })
    }
}

/// `changed` is the pod or Job. Without a difference, only the replacements themselves were seen.
pub fn finding(
    cx: &Context,
    object: ObjectRef,
    changed: &ObjectRef,
    summary: &str,
    differences: &[Difference],
) -> Finding {
    let evidence = differences.iter().map(|Difference { field, wanted, found }| {
        let text = format!("{field} is {found}, but OLM set {wanted}");
        Evidence::new("Differs", changed.clone(), text)
    });
    let webhooks = cx.seen::<MutatingWebhooks>("");
    let candidates: Vec<_> = webhooks
        .filter(|found| found.webhooks.iter().any(|hook| hook.applies_to(changed.kind)))
        .collect();
    let suspects = candidates.first().map(|first| {
        let names = list(candidates.iter().map(|found| found.name()));
        let text = format!(
            "MutatingWebhookConfiguration {names} can change a new {}",
            changed.kind.name()
        );
        Evidence::new("Webhooks", first.reference(), text)
    });
    let (kind, namespace) = (changed.kind.name(), &changed.namespace);
    let mut description = format!(
        "Exempt OLM's {kind}s in namespace {namespace} from the admission webhook or policy that mutates them."
    );
    if differences.is_empty() {
        description += " Also check that only one OLM is installed.";
    }
    let look = Target::every(&Kind::MutatingWebhooks.resource(), Within::Cluster);
    Finding::new(Code::RecreatedInALoop, object, summary)
        .evidence(evidence.chain(suspects))
        .fix(Fix::new(description + " To list the webhooks:", [Action::get(look, Show::Table)]))
        .certain_if(!differences.is_empty())
}
