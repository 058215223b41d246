//! Catalogs that are known only from OLM's failure to dial them: deleted ones, and those out of sight.

use std::collections::BTreeMap;

use crate::diagnosis::messages::is_connection_error;
use crate::diagnosis::{Code, Context, Finding, Fix, Subject};
use crate::model::{Action, Key, Kind, Lookup, ObjectRef, Patch};

pub fn dialled(cx: &Context) -> impl Iterator<Item = Finding> {
    let mut findings: BTreeMap<Key, Finding> = BTreeMap::new();
    for namespace in cx.namespaces() {
        let Some(failure) = cx.failure(namespace) else { continue };
        for (key, cause) in failure.catalog_errors() {
            let is_named = cx.subscriptions_in(namespace).any(|one| one.catalog() == key);
            let describe = match cx.objects.catalogs.at(&key) {
                // Only a failed lookup of its Service shows that the message came after the deletion.
                Lookup::Absent if cause.contains("no such host") && !is_named => deleted,
                Lookup::Unknown if is_connection_error(cause) => out_of_sight,
                _ => continue,
            };
            let finding = findings.remove(&key).unwrap_or_else(|| {
                let object = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
                describe(cx, object)
                    .evidence([failure.evidence()])
                    .depends_on([Subject::CatalogOperator])
                    .likely()
            });
            findings.insert(key, finding.stops_resolution(cx, namespace));
        }
    }
    findings.into_values()
}

fn deleted(cx: &Context, catalog: ObjectRef) -> Finding {
    let home = cx.layout.home.as_deref();
    let operator =
        ObjectRef::new(Kind::Deployment, home.unwrap_or("<OLM's namespace>"), "catalog-operator");
    let restart = Fix::new(
        "Restart catalog-operator, which clears its memory.",
        [Action::change(&operator, Patch::Restart)],
    );
    let summary = format!("OLM still dials catalog {}, which was deleted", catalog.key());
    Finding::new(Code::CatalogUnreachable, catalog, summary)
        .fix(restart.needs_input_if(home.is_none()))
}

fn out_of_sight(_: &Context, catalog: ObjectRef) -> Finding {
    let advice = format!(
        "The catalog is out of sight here. Have someone who may read namespace {} run `kubectl olm catalogs {}`.",
        catalog.namespace,
        catalog.key()
    );
    let summary = format!("OLM cannot reach catalog {}", catalog.key());
    Finding::new(Code::CatalogUnreachable, catalog, summary).fix(Fix::advice(advice))
}
