//! A CSV that OLM fails because something else owns its CRD or APIService.

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::{CsvMessage, CsvReason};
use crate::model::{Action, ApiService, Csv, Object};

pub const CHECK: Check = Check { explanations: &[], run: |cx| each_csv(cx, check) };

fn conflict(csv: &Csv) -> Option<&str> {
    let (reason, message) = csv.failure()?;
    (CsvReason::OwnerConflict.is_in(reason) || CsvMessage::ApiServiceOwnerConflict.is_in(message))
        .then_some(message)
}

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let message = conflict(csv)?;
    let finding = match CsvMessage::ApiServiceOwnerConflict.is_in(message) {
        true => of_api_service(cx, csv)?,
        false => of_crd(cx, csv)?,
    };
    let finding = finding.note("OLM says", message);
    Some(blocks_csv(cx, csv, finding.depends_on([Subject::Ownership(csv.reference())])))
}

/// OLM's `crdOwnerConflicts` can fail both CSVs, and the newer one is then reported.
fn of_crd<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let is_related = |other: &Csv| {
        other.name() == csv.name()
            || other.spec.replaces == csv.name()
            || csv.spec.replaces == other.name()
    };
    let mut others = cx.objects.csvs.seen_in(csv.namespace()).filter(|other| !is_related(other));
    let (other, crd) = others.find_map(|other| {
        let mut owned = csv.spec.crds.owned.iter().map(|crd| &crd.name);
        Some((other, owned.find(|name| other.spec.crds.owned.iter().any(|c| c.name == **name))?))
    })?;
    let has_failed_too = conflict(other).is_some();
    if has_failed_too && (other.created(), other.name()) > (csv.created(), csv.name()) {
        return None;
    }
    let summary = format!("CSV {} owns CRD {crd}, which {} also owns", csv.key(), other.name());
    let finding = Finding::new(Code::ApiConflict, csv.reference(), summary)
        .fix(Fix::advice("Uninstall one of the two operators, and keep its CRDs."))
        .depends_on([Subject::Ownership(other.reference())]);
    Some(finding.explains(has_failed_too.then(|| Subject::of(other))))
}

/// `IsAPIServiceAdoptable` accepts only one whose labels name this CSV, or one that it replaces.
fn of_api_service(cx: &Context, csv: &Csv) -> Option<Finding> {
    let owned = csv.spec.api_services.owned.iter();
    let names: Vec<String> = owned.map(|api| format!("{}.{}", api.version, api.group)).collect();
    let mut existing = names.iter().filter_map(|name| cx.get::<ApiService>("", name).found());
    let api = existing.find(|api| api.label("olm.owner") != Some(csv.name()))?;
    let owner = match (api.label("olm.owner"), api.label("olm.owner.namespace")) {
        (Some(name), Some(namespace)) => format!("it belongs to CSV {namespace}/{name}"),
        _ => "it was not created by OLM".into(),
    };
    let summary = format!("CSV {} provides APIService {}, which exists", csv.key(), api.name());
    let description = "A cluster has one provider of each aggregated API. Uninstall the other one, \
        or delete the APIService if it is left over. To see it:";
    let finding = Finding::new(Code::ApiConflict, csv.reference(), summary)
        .cite("Because", api, owner)
        .fix(Fix::new(description, [Action::show(&api.reference())]));
    Some(finding)
}
