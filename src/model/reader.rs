//! Reads a snapshot, and notes what it would have to hold for a fuller answer.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::{
    Access, BundleKey, ClusterCatalog, ClusterIndex, Coverage, Crd, Fetched, Key, Kind, Layout,
    LogKey, Lookup, Meta, Need, Needs, Object, ObjectRef, Origin, ProbeRecord, Registry, Skipped,
    Snapshot, Stored, Unavailable, Unchecked,
};
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Catalog, Outline};

/// A datum that was not asked for yet becomes a [`Need`]; one that could not be had goes under
/// `skipped`. Either way the caller sees "unknown" and carries on.
pub struct Reader<'a> {
    pub snapshot: &'a Snapshot,
    pub layout: Layout,
    needs: RefCell<Needs>,
    skipped: RefCell<BTreeSet<Skipped>>,
    index: OnceCell<Rc<ClusterIndex>>,
}

impl<'a> Reader<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let skipped = RefCell::new(snapshot.skipped.iter().cloned().collect());
        Self { skipped, ..Self::with_layout(snapshot, Layout::detect(snapshot)) }
    }

    fn with_layout(snapshot: &'a Snapshot, layout: Layout) -> Self {
        let (needs, skipped, index) = Default::default();
        Self { snapshot, layout, needs, skipped, index }
    }

    /// Reads a changed copy of the snapshot, at no cost that grows with the cluster. Its needs
    /// become this reader's, but for those of pods and catalogs that only the copy has.
    pub fn with_copy<T>(&self, copy: &Snapshot, view: impl FnOnce(&Reader) -> T) -> T {
        let reader = Reader::with_layout(copy, self.layout.clone());
        let answer = view(&reader);
        let objects = &self.snapshot.objects;
        let is_real = |need: &Need| match need {
            Need::Log(log) => objects.pods.at(&log.pod).found().is_some(),
            Need::Probe(key, _) | Need::Ping(key) => {
                objects.catalogs.at(key).found() == copy.objects.catalogs.at(key).found()
            }
            _ => true,
        };
        self.needs.borrow_mut().extend(reader.needs.into_inner().into_iter().filter(is_real));
        answer
    }

    pub fn index(&self) -> &Rc<ClusterIndex> {
        self.index.get_or_init(|| ClusterIndex::of(&self.snapshot.objects).into())
    }

    /// Spares a copy the search, where its index was kept up to date as it changed.
    pub fn use_index(&self, index: &Rc<ClusterIndex>) -> &Self {
        self.index.get_or_init(|| index.clone());
        self
    }

    pub fn needs(&self) -> Needs {
        self.needs.borrow().clone()
    }

    /// In the order of their text. A snapshot may repeat, as text, one that is found again.
    pub fn skipped(&self) -> Vec<Skipped> {
        let skipped = self.skipped.borrow();
        let by_text =
            skipped.iter().rev().map(|one| ((one.what.to_string(), one.why.to_string()), one));
        by_text.collect::<BTreeMap<_, _>>().into_values().cloned().collect()
    }

    pub fn need(&self, need: Need) {
        self.needs.borrow_mut().insert(need);
    }

    pub fn skip(&self, what: impl Into<Unchecked>, why: impl Into<Unavailable>) {
        self.skipped.borrow_mut().insert(Skipped::new(what, why));
    }

    /// Records that a need will not be met.
    pub fn skip_need(&self, need: &Need, why: impl Into<Unavailable>) {
        if let Some(what) = Unchecked::of(need) {
            self.skip(what, why);
        }
    }

    /// Whether the user may do something. `None` for a dump, and when the server did not say.
    pub fn may(&self, access: &Access) -> Option<bool> {
        let answer = self.snapshot.allows(access);
        let can_ask = matches!(self.snapshot.origin, Origin::Cluster { .. });
        if answer.is_none() && can_ask && !self.snapshot.access.contains_key(access) {
            self.need(Need::Access(access.clone()));
        }
        answer
    }

    /// The API server's version without its vendor's suffix, as OLM's `minKubeVersionStatus` takes
    /// it. A dump of OpenShift 4 shows only the minor version, so any patch level counts as reached.
    pub fn kubernetes_version(&self) -> Option<Version> {
        let given = self.fetched(self.snapshot.server_version.as_ref(), || Need::ServerVersion);
        let of_server = |text: &String| Version::parse_tolerant(text.split('-').next()?).ok();
        given.and_then(of_server).or_else(|| match self.snapshot.openshift_release()? {
            (4, minor) => Some(Version::new(1, minor.saturating_add(13), 999)),
            _ => None,
        })
    }

    /// The metadata of a CRD's objects in all namespaces.
    pub fn custom_resources(&self, crd: &Crd) -> Option<&'a [Meta]> {
        let name = crd.name();
        let served = crd.spec.versions.iter().filter(|version| version.served);
        let version = served.max_by_key(|version| version.storage);
        let known = self.snapshot.custom_resources.get(name);
        if known.is_none() && version.is_none() {
            // A list of CRDs has only their metadata.
            self.need(Need::Object(crd.reference()));
            self.skip(name, "its CRD could not be read, or serves no version");
            return None;
        }
        let version = version.map(|version| version.name.clone()).unwrap_or_default();
        self.fetched(known, || Need::CustomResources(name.into(), version)).map(Vec::as_slice)
    }

    /// Every object of a kind in a namespace, or `None` when there may be others.
    pub fn list<T: Stored + 'a>(&self, namespace: &str) -> Option<Vec<&'a T>> {
        let table = T::table(&self.snapshot.objects);
        self.want_list::<T>(namespace);
        match namespace {
            Coverage::EVERYWHERE => {
                table.coverage.is_complete(namespace).then(|| table.seen().collect())
            }
            _ => table.all_in(namespace),
        }
    }

    /// The objects seen in a namespace, having asked for all of them.
    pub fn seen<T: Stored + 'a>(
        &self,
        namespace: &str,
    ) -> impl Iterator<Item = &'a T> + Clone + use<'a, T> {
        self.want_list::<T>(namespace);
        T::table(&self.snapshot.objects).seen_in(namespace)
    }

    /// One object, asked for by name if nothing is known of it.
    pub fn get<T: Stored + 'a>(&self, namespace: &str, name: &str) -> Lookup<&'a T> {
        let table = T::table(&self.snapshot.objects);
        let found = table.get(namespace, name);
        if found.is_unknown() && !name.is_empty() {
            self.need(Need::Object(ObjectRef::new(T::KIND, namespace, name)));
            self.note_failure::<T>(namespace);
        }
        found
    }

    pub fn want_list<T: Stored>(&self, namespace: &str) {
        if !T::table(&self.snapshot.objects).coverage.was_asked(namespace) {
            self.need(Need::List(T::KIND, namespace.into()));
        }
        self.note_failure::<T>(namespace);
    }

    pub fn skip_list(&self, kind: Kind, namespace: &str, why: impl Into<Unavailable>) {
        self.skip(Unchecked::List(kind, namespace.into()), why);
    }

    fn note_failure<T: Stored>(&self, namespace: &str) {
        if let Some(why) = T::table(&self.snapshot.objects).coverage.unavailable(namespace) {
            self.skip_list(T::KIND, namespace, why);
        }
    }

    pub fn log(&self, key: LogKey) -> Option<&'a str> {
        self.fetched(self.snapshot.logs.get(&key), || Need::Log(key.clone())).map(|log| &**log)
    }

    pub fn probe(&self, catalog: &Key, package: Option<&str>) -> Option<&'a ProbeRecord> {
        let need = || Need::Probe(catalog.clone(), package.map(Into::into));
        let probe = self.registry(catalog).and_then(|registry| registry.probe.as_ref());
        // A catalog is probed once, with the package that was named first.
        let first = Need::Probe(catalog.clone(), None);
        if matches!(self.needs.borrow().range(first..).next(), Some(Need::Probe(key, _)) if key == catalog)
        {
            return None;
        }
        self.fetched(probe, need)
    }

    /// The first steps of a probe of a ClusterCatalog, which are cheap.
    pub fn ping(&self, catalog: &Key) -> Option<&'a ProbeRecord> {
        let probe = self.registry(catalog).and_then(|registry| registry.probe.as_ref());
        self.fetched(probe, || Need::Ping(catalog.clone()))
    }

    /// Whether its content was given with `--catalog`.
    pub fn is_replaced(&self, catalog: &Key) -> bool {
        self.registry(catalog).is_some_and(|registry| registry.is_replaced)
    }

    /// Whether operator-controller would get its content. One that is yet to be created may.
    pub fn is_readable(&self, catalog: &ClusterCatalog) -> bool {
        catalog.is_serving() || catalog.pull_failure().is_none() || self.is_replaced(&catalog.key())
    }

    /// The whole content of a catalog. Ask only when cheaper calls cannot settle the question.
    pub fn content(&self, catalog: &Key) -> Option<&'a Arc<Catalog>> {
        let content = self.registry(catalog).and_then(|registry| registry.content.as_ref());
        self.fetched(content, || Need::Content(catalog.clone()))
    }

    /// The whole content of a catalog if it is at hand, without asking for it.
    pub fn content_at_hand(&self, catalog: &Key) -> Option<&'a Arc<Catalog>> {
        self.registry(catalog)?.content.as_ref()?.as_ref().ok()
    }

    pub fn package_names(&self, catalog: &Key) -> Option<Vec<&'a str>> {
        if let Some(content) = self.content_at_hand(catalog) {
            return Some(content.packages.keys().map(String::as_str).collect());
        }
        let names = self.registry(catalog).and_then(|registry| registry.names.as_ref());
        let names = self.fetched(names, || Need::PackageNames(catalog.clone()))?;
        Some(names.iter().map(String::as_str).collect())
    }

    pub fn outline(&self, catalog: &Key, package: &str) -> Lookup<Cow<'a, Outline>> {
        if let Some(content) = self.content_at_hand(catalog) {
            return content.packages.get(package).map(|found| Cow::Owned(found.outline())).into();
        }
        let outline = self.registry(catalog).and_then(|registry| registry.outlines.get(package));
        match self.fetched(outline, || Need::Outline(catalog.clone(), package.into())) {
            Some(outline) => outline.as_ref().map(Cow::Borrowed).into(),
            None => Lookup::Unknown,
        }
    }

    /// One bundle of a channel, with its install modes where the catalog has them.
    pub fn bundle(&self, catalog: &Key, key: &BundleKey) -> Lookup<&'a Bundle> {
        let listed = self.content_at_hand(catalog).map(|content| key.find_in(content));
        let single = self.registry(catalog).and_then(|registry| registry.bundles.get(key));
        let need = || Need::Bundle(catalog.clone(), key.clone());
        match (listed, single) {
            (Some(Some(bundle)), Some(Ok(Some(fuller)))) if bundle.install_modes.is_none() => {
                Lookup::Found(fuller)
            }
            (Some(Some(bundle)), None) if bundle.install_modes.is_none() => {
                self.need(need());
                Lookup::Found(bundle)
            }
            (Some(listed), _) => listed.into(),
            (None, _) => self.fetched(single, need).map_or(Lookup::Unknown, |b| b.as_ref().into()),
        }
    }

    fn registry(&self, catalog: &Key) -> Option<&'a Registry> {
        self.snapshot.registries.get(catalog)
    }

    fn fetched<T>(
        &self,
        datum: Option<&'a Fetched<T>>,
        need: impl FnOnce() -> Need,
    ) -> Option<&'a T> {
        match datum {
            Some(Ok(value)) => return Some(value),
            Some(Err(why)) => self.skip_need(&need(), why),
            None => self.need(need()),
        }
        None
    }
}
