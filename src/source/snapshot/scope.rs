//! Leaves other tenants out of the snapshot of one namespace.

use std::collections::BTreeSet;

use super::mark::Mark;
use crate::model::{
    Controller, Coverage, Kind, Layout, Meta, Object, ObjectRef, Objects, Reader, Snapshot,
    Unchecked,
};

pub struct Confinement {
    /// The namespace itself, and those of OLM and of the global catalogs.
    namespaces: BTreeSet<String>,
    /// What lies elsewhere, and acts on the namespace.
    objects: BTreeSet<ObjectRef>,
}

impl Confinement {
    pub fn new(snapshot: &Snapshot, namespace: &str, mut objects: BTreeSet<ObjectRef>) -> Self {
        let (layout, all) = (&Reader::new(snapshot).layout, &snapshot.objects);
        let controllers = Controller::ALL.into_iter().filter_map(|one| one.find(all));
        let namespaces = [namespace, &layout.global_namespace]
            .into_iter()
            .chain(layout.home.as_deref())
            .chain(layout.is_openshift.then_some(Layout::MARKETPLACE))
            .chain(controllers.map(Object::namespace));
        let namespaces: BTreeSet<String> = namespaces.map(Into::into).collect();
        let targets = all.groups.seen_in(namespace).flat_map(|group| &group.status.namespaces);
        let catalogs = all.subscriptions.seen_in(namespace).map(|one| one.catalog());
        objects.extend(namespaces.iter().chain(targets).map(|name| ObjectRef::of_namespace(name)));
        objects.extend(
            catalogs.map(|key| ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name)),
        );
        objects.extend(all.extensions_in(Some(namespace)).map(Object::reference));
        Self { namespaces, objects }
    }

    pub fn apply(&self, snapshot: &mut Snapshot) {
        self.apply_to_objects(&mut snapshot.objects);
        snapshot.logs.retain(|key, _| {
            self.holds(&ObjectRef::new(Kind::Pod, &key.pod.namespace, &key.pod.name))
        });
        snapshot.registries.retain(|key, _| {
            self.holds(&ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name))
        });
        snapshot.access.retain(|access, _| self.covers(&access.namespace));
        snapshot.unread_in.retain(|place| self.covers(place));
        snapshot.skipped.retain(|gap| match &gap.what {
            Unchecked::Object(object) => self.holds(object),
            _ => true,
        });
        // A list without the objects of other tenants would pass for the whole list.
        snapshot.custom_resources.clear();
    }

    pub fn apply_to_objects(&self, objects: &mut Objects) {
        let mut kept = Snapshot::default();
        for &kind in Kind::ALL {
            let metas = objects.metas(kind, None).into_iter();
            for meta in metas.filter(|meta| self.keeps(kind, meta)) {
                let found = objects.get(&ObjectRef::new(kind, &meta.namespace, &meta.name)).found();
                found.into_iter().for_each(|object| kept.objects.put(object));
            }
            let marks = Mark::all_of(kind, objects.coverage(kind));
            marks.flat_map(|mark| self.narrowed(mark)).for_each(|mark| mark.apply(&mut kept));
        }
        *objects = kept.objects;
    }

    fn covers(&self, place: &str) -> bool {
        place == Coverage::EVERYWHERE || self.namespaces.contains(place)
    }

    fn holds(&self, object: &ObjectRef) -> bool {
        self.objects.contains(object) || self.covers(&object.namespace)
    }

    fn keeps(&self, kind: Kind, meta: &Meta) -> bool {
        let owner = meta.labels.get("olm.owner.namespace").filter(|_| meta.namespace.is_empty());
        let is_of_a_tenant =
            matches!(kind, Kind::Namespace | Kind::ClusterExtension | Kind::Operator);
        self.objects.contains(&ObjectRef::new(kind, &meta.namespace, &meta.name))
            || (!is_of_a_tenant && self.covers(owner.unwrap_or(&meta.namespace)))
    }

    /// A list of the whole cluster now vouches only for the namespaces that stay.
    fn narrowed(&self, mark: Mark) -> Vec<Mark> {
        match mark {
            Mark::Listed { kind: Kind::Namespace | Kind::Operator, .. } => Vec::new(),
            Mark::Listed { kind, namespace }
                if namespace.is_empty() && kind.endpoint().namespaced =>
            {
                let listed =
                    |namespace: &String| Mark::Listed { kind, namespace: namespace.clone() };
                self.namespaces.iter().map(listed).collect()
            }
            mark => Vec::from_iter(self.covers(mark.place().1).then_some(mark)),
        }
    }
}
