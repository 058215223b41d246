//! An OperatorGroup that could not be read, judged by the CSVs that OLM has failed because of it.

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::CsvReason;
use crate::model::text::list;
use crate::model::{Action, Csv, Kind, Object, ObjectRef};

pub const CHECK: Check =
    Check { explanations: &[], run: |cx| cx.csvs().filter_map(|csv| check(cx, csv)).collect() };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let (namespace, (reason, message)) = (csv.namespace(), csv.failure()?);
    let name = csv.annotation("olm.operatorGroup")?;
    if !cx.objects.groups.get(namespace, name).is_unknown() || cx.group(namespace).is_some() {
        return None;
    }
    let reason = CsvReason::of(reason)?;
    let (code, advice) = match reason {
        CsvReason::UnsupportedOperatorGroup => (
            Code::OperatorGroupInstallMode,
            format!(
                "Install it in a namespace of its own whose group fits {}, or change this group's \
                 targets if no other operator uses it.",
                list(csv.install_modes())
            ),
        ),
        CsvReason::OperatorGroupsOverlap | CsvReason::StaticProvidedApis => (
            Code::OperatorGroupOverlap,
            "Keep one install of the API, or give the groups targets that do not overlap.".into(),
        ),
        CsvReason::NoTargetNamespaces => (
            Code::OperatorGroupNoTargets,
            "Label the namespaces that it should watch, or correct the selector.".into(),
        ),
        _ => return None,
    };
    let group = ObjectRef::new(Kind::OperatorGroup, namespace, name);
    let fix = Fix::new(format!("{advice} To see the group:"), [Action::show(&group)]);
    let summary = format!("CSV {} has failed: {reason}", csv.key());
    let finding = Finding::new(code, group, summary).cite("OLM says", csv, message).fix(fix);
    Some(finding.affects(cx.subscriptions_of_csv(csv)).explains([Subject::of(csv)]).likely())
}
