//! Applies one action to the copy, or refuses it as the API server would.

use serde_json::{Value, json};

use super::patch::{self, Patched};
use super::simulator::Simulator;
use super::{ClusterChange, Rejection, Unknown};
use crate::model::{
    Action, AnyObject, ClusterCatalog, Feature, Kind, Lookup, Meta, Need, Object, ObjectRef, Patch,
    Target, Within, has_labels,
};

type Applied = Result<(), Rejection>;

impl Simulator<'_> {
    pub fn apply(&mut self, action: &Action) -> Applied {
        if let Some(target) = action.changes() {
            let kind = target.object().map(|object| object.kind);
            if let Some(kind) = kind.filter(|kind| self.result.snapshot.is_locked(*kind)) {
                return Err(Rejection::Locked(kind));
            }
            self.edited.insert(target);
        }
        match action {
            Action::Create { target: Target::Object(object), manifest } => {
                self.create_from(object, manifest.clone())
            }
            Action::Create { target, .. } => {
                self.change_outside(target);
                Ok(())
            }
            Action::CreateFromSaved { saved, changes } => self.create_from_saved(saved, changes),
            Action::Patch { target, patch } => match self.objects_of(target) {
                Some(objects) => objects.iter().try_for_each(|object| self.patch(object, patch)),
                None => {
                    self.rewrite_resources(target);
                    self.change_outside(target);
                    Ok(())
                }
            },
            Action::Delete { target, orphan } => match self.objects_of(target) {
                Some(objects) => {
                    objects.iter().try_for_each(|one| self.request_deletion(one, *orphan))
                }
                None => {
                    self.record(ClusterChange::ResourcesDeleted(target.clone()));
                    // Nothing in OLM waits for all objects of a CRD to go.
                    let is_custom =
                        self.objects().crds.get("", &target.resource()).found().is_some();
                    if !is_custom || target.name().is_some() {
                        self.change_outside(target);
                    }
                    Ok(())
                }
            },
            Action::Approve { subscription, csvs, .. } => self.approve(subscription, csvs),
            Action::DeletePlans { namespace } => {
                self.delete_waiting_plans(namespace);
                Ok(())
            }
            Action::Save(Target::Object(object)) => {
                let found = self.find(object)?;
                self.saved.insert(object.clone(), found.map_or(Lookup::Unknown, Lookup::Found));
                Ok(())
            }
            Action::Wait { target: Target::Object(object), until } => self.wait(object, until),
            Action::Manual(step) => {
                self.unknown(Unknown::Manual(step.clone()));
                Ok(())
            }
            Action::Save(_) | Action::Wait { .. } | Action::Look(_) => Ok(()),
        }
    }

    /// `None` if the object was not read.
    fn find(&mut self, object: &ObjectRef) -> Result<Option<AnyObject>, Rejection> {
        match self.objects().get(object) {
            Lookup::Found(found) => Ok(Some(found)),
            Lookup::Absent => Err(Rejection::NotFound(object.clone())),
            Lookup::Unknown => {
                self.reader.need(Need::Object(object.clone()));
                self.unknown(Unknown::Object(object.clone()));
                Ok(None)
            }
        }
    }

    /// `None` for a kind that snapshots do not hold.
    fn objects_of(&mut self, target: &Target) -> Option<Vec<ObjectRef>> {
        let Target::Every { resource, within, labels } = target else {
            return Some(vec![target.object()?.clone()]);
        };
        let kind = *Kind::ALL.iter().find(|kind| kind.resource() == *resource)?;
        let place = target.namespace();
        if !self.objects().coverage(kind).is_complete(place) {
            self.reader.need(Need::List(kind, place.into()));
            self.unknown(Unknown::List(kind, place.into()));
        }
        let metas = self.objects().metas(kind, (*within != Within::AllNamespaces).then_some(place));
        let matching = metas.into_iter().filter(|meta| has_labels(&meta.labels, labels));
        Some(matching.map(|meta| ObjectRef::new(kind, &meta.namespace, &meta.name)).collect())
    }

    /// The controllers account for ServiceAccounts and custom resources, and for no other such kind.
    fn change_outside(&mut self, target: &Target) {
        let resource = target.resource();
        if resource != "serviceaccounts" && self.objects().crds.get("", &resource).found().is_none()
        {
            self.unknown(Unknown::Outside(target.clone()));
        }
        self.touch(target.namespace());
        self.notify_all_in(target.namespace());
    }

    fn check_release(&self, kind: Kind, fields: &Value) -> Applied {
        let lacking = Feature::used_by(kind, fields).find(|one| self.result.snapshot.lacks(*one));
        lacking.map_or(Ok(()), |feature| Err(Rejection::Unsupported(feature)))
    }

    fn create_from(&mut self, object: &ObjectRef, manifest: Value) -> Applied {
        self.check_release(object.kind, &manifest)?;
        self.create(parse(object, manifest)?)
    }

    fn create_from_saved(&mut self, saved: &ObjectRef, changes: &Value) -> Applied {
        let file = self.saved.get(saved).ok_or_else(|| Rejection::NotSaved(saved.clone()))?;
        let Lookup::Found(file) = file else { return Ok(()) };
        let mut manifest = file.to_value();
        json_patch::merge(&mut manifest, changes);
        self.check_release(saved.kind, changes)?;
        self.create(parse(saved, manifest)?)
    }

    fn create(&mut self, object: AnyObject) -> Applied {
        let reference = object.reference();
        match self.objects().get(&reference) {
            Lookup::Found(_) => return Err(Rejection::AlreadyExists(reference)),
            Lookup::Unknown => self.reader.need(Need::Object(reference.clone())),
            Lookup::Absent => {}
        }
        let namespace = &reference.namespace;
        let home = self.objects().namespaces.get("", namespace).found();
        if home.is_some_and(|home| home.is_terminating()) {
            return Err(Rejection::Invalid(reference, "its namespace is being terminated".into()));
        }
        if !namespace.is_empty() && self.lacks_namespace(namespace) {
            return Err(Rejection::NotFound(ObjectRef::of_namespace(namespace)));
        }
        if reference.kind == Kind::Namespace {
            self.mark_empty(&reference.name);
        }
        self.add(object);
        Ok(())
    }

    /// Stores a new object, with the metadata that the API server gives it.
    pub fn add(&mut self, mut object: AnyObject) {
        let reference = object.reference();
        let (namespace, name) = (&reference.namespace, &reference.name);
        let meta = object.meta_mut();
        let (labels, annotations) = (meta.labels.clone(), meta.annotations.clone());
        *meta = Meta { labels, annotations, ..self.meta(namespace, name) };
        match reference.kind {
            Kind::ClusterCatalog => {
                drop(meta.labels.insert(ClusterCatalog::NAME_LABEL.into(), name.clone()))
            }
            Kind::Namespace => {
                meta.labels.insert("kubernetes.io/metadata.name".into(), name.clone());
                if self.objects().namespaces.get("", name).is_absent() {
                    self.mark_empty(name);
                }
            }
            _ => {}
        }
        match &object {
            AnyObject::CatalogSource(catalog) => self.find_content(catalog),
            AnyObject::ClusterCatalog(catalog) => self.forget_content(&catalog.key()),
            _ => {}
        }
        self.store(object);
    }

    /// A dump can hold objects of a namespace without the Namespace itself.
    fn lacks_namespace(&self, namespace: &str) -> bool {
        let objects = self.objects();
        objects.namespaces.get("", namespace).is_absent()
            && Kind::OLM.iter().all(|kind| objects.metas(*kind, Some(namespace)).is_empty())
    }

    /// A namespace that is new holds nothing, whether or not its lists could be read.
    pub fn mark_empty(&mut self, namespace: &str) {
        let objects = &mut self.result.snapshot.objects;
        for &kind in Kind::ALL.iter().filter(|kind| kind.endpoint().namespaced) {
            if !objects.coverage(kind).is_complete(namespace) {
                objects.coverage_mut(kind).mark_listed(namespace);
            }
        }
    }

    fn patch(&mut self, object: &ObjectRef, patch: &Patch) -> Applied {
        if let Patch::Object(fields) = patch {
            self.check_release(object.kind, fields)?;
        }
        let Some(old) = self.find(object)? else { return Ok(()) };
        let Patched { object: new, unread } =
            patch::apply(&old, patch).map_err(|why| Rejection::Invalid(object.clone(), why))?;
        if let (AnyObject::CatalogSource(old), AnyObject::CatalogSource(new)) = (&old, &new) {
            let [old, new] =
                [old, new].map(|one| one.spec.grpc_pod_config.extract_content.as_ref());
            let drops_cache = old != new && new.is_some_and(|new| new.cache_dir.is_empty());
            if drops_cache && self.result.snapshot.lacks(Feature::OptionalCacheDir) {
                return Err(Rejection::Unsupported(Feature::OptionalCacheDir));
            }
        }
        if *patch == Patch::Restart {
            self.restarting.insert(object.clone());
        }
        self.update(&old, new, unread);
        Ok(())
    }

    pub fn update(&mut self, old: &AnyObject, new: AnyObject, unread: Vec<String>) {
        let reference = new.reference();
        if self.is_reverted(old, &new, !unread.is_empty()) {
            return;
        }
        if !unread.is_empty() {
            self.unread_fields.entry(reference.clone()).or_default().extend(unread);
        }
        match (old, &new) {
            (AnyObject::Deployment(old), AnyObject::Deployment(new)) => self.note_rollout(old, new),
            (AnyObject::CatalogSource(old), AnyObject::CatalogSource(new)) => {
                self.note_catalog_edit(old, new);
            }
            (AnyObject::ClusterCatalog(old), AnyObject::ClusterCatalog(new))
                if old.image() != new.image() =>
            {
                self.forget_content(&new.key());
            }
            (AnyObject::OperatorGroup(old), _) => self.notify_rivals(old),
            _ => {}
        }
        let meta = new.meta();
        let is_released = meta.deletion_timestamp.is_some()
            && meta.finalizers.is_empty()
            && !old.meta().finalizers.is_empty();
        self.store(new);
        if is_released {
            self.delete(&reference, false);
        }
    }

    fn store(&mut self, object: AnyObject) {
        let reference = object.reference();
        self.touch(&reference.namespace);
        self.result.snapshot.objects.put(object);
        self.notify(&reference);
    }

    fn request_deletion(&mut self, object: &ObjectRef, orphan: bool) -> Applied {
        if self.find(object)?.is_some() && !self.is_recreated(object) {
            self.delete(object, orphan);
        }
        Ok(())
    }
}

/// The API server ignores the status of a new object.
fn parse(object: &ObjectRef, mut manifest: Value) -> Result<AnyObject, Rejection> {
    json_patch::merge(&mut manifest, &json!({ "status": null }));
    AnyObject::parse(object.kind, manifest)
        .map_err(|error| Rejection::Invalid(object.clone(), error.cause))
}
