//! What a snapshot holds beyond one diagnosis, so that the other commands work on it too.

use std::collections::BTreeSet;

use crate::model::{
    CatalogSource, Controller, EndpointSlice, Endpoints, Event, Job, Namespace, NetworkPolicy,
    Object, OperatorCondition, Pod, Reader, Service,
};

pub fn ask_for_surroundings(reader: &Reader, scope: Option<&str>, with_content: bool) {
    let (snapshot, layout) = (reader.snapshot, &reader.layout);
    let objects = &snapshot.objects;
    let catalogs: Vec<&CatalogSource> = match scope {
        Some(namespace) => layout.visible_catalogs(snapshot, namespace),
        None => objects.catalogs.seen().collect(),
    };
    for catalog in &catalogs {
        reader.probe(&catalog.key(), None);
        if with_content {
            reader.content(&catalog.key());
        }
    }
    for catalog in objects.cluster_catalogs_for(scope).filter(|catalog| catalog.is_serving()) {
        if with_content {
            reader.content(&catalog.key());
        } else {
            reader.ping(&catalog.key());
        }
    }
    let controllers = Controller::ALL.into_iter().filter_map(|controller| controller.find(objects));
    let homes = catalogs
        .iter()
        .map(|catalog| catalog.namespace())
        .chain(layout.home.as_deref())
        .chain(controllers.map(Object::namespace));
    let homes: BTreeSet<&str> = homes.collect();
    for namespace in &homes {
        reader.want_list::<Service>(namespace);
        reader.want_list::<Endpoints>(namespace);
        reader.want_list::<EndpointSlice>(namespace);
        reader.want_list::<NetworkPolicy>(namespace);
        reader.want_list::<Job>(namespace);
        reader.want_list::<Event>(namespace);
    }
    let in_use =
        objects.subscriptions.namespaces().filter(|name| scope.is_none_or(|one| one == *name));
    let extended = objects.extensions_in(scope).map(|extension| extension.spec.namespace.as_str());
    for namespace in in_use.chain(extended).chain(homes) {
        reader.get::<Namespace>("", namespace);
        reader.want_list::<Pod>(namespace);
    }
    reader.want_list::<OperatorCondition>(scope.unwrap_or_default());
}
