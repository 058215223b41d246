//! A CSV that keeps failing and succeeding, so that each attempt looks like a normal rollout.

use jiff::SignedDuration;

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::olm_operator::CsvMessage;
use crate::model::text::count;
use crate::model::{Csv, Object, Phase};

pub const CHECK: Check = Check { explanations: &[], run: |cx| each_csv(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let recent = csv.status.history.iter().filter(|step| cx.is_young(step.last_transition_time));
    let mut failures = recent.clone().filter(|step| step.phase == Phase::Failed);
    let last = failures.next_back()?;
    let times = 1 + failures.filter(|step| step.reason == last.reason).count();
    if times < 3
        || cx.age(last.last_transition_time) > SignedDuration::from_mins(1)
        || recent.filter(|step| step.phase == Phase::Succeeded).count() < 2
    {
        return None;
    }
    // OLM's `checkAPIServiceResources` runs only once the CSV has Succeeded.
    let finding = match ApiError::NotFound.find(&last.message) {
        Some(missing) => {
            let what = format!("{} {}", missing.name("resource"), missing.name("name"));
            let summary = format!("CSV {} keeps failing without {what}", csv.key());
            Finding::new(Code::CsvRequirementsUnmet, csv.reference(), summary)
                .fix(Fix::advice(format!("Create {what}, or stop whatever deletes it.")))
        }
        None => {
            let edited = CsvMessage::Reinstalling.is_in(&last.message).then(|| {
                Fix::advice(
                    "Stop whatever keeps changing the objects that OLM creates for it: a \
                     deployment tool, an admission webhook or a second OLM.",
                )
            });
            let summary = format!("CSV {} keeps failing after it has Succeeded", csv.key());
            Finding::unexplained(csv.reference(), summary)
                .fixes(edited)
                .fix(cx.read_olm_log("olm-operator"))
        }
    };
    let finding = finding
        .note("State", format!("Failed {} in the last five minutes", count(times, "time")))
        .note("OLM says", &last.message)
        .depends_on([Subject::group(csv.namespace())]);
    Some(blocks_csv(cx, csv, finding))
}
