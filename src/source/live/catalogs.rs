//! Answers the needs that go to registries: catalogs side by side, one connection to each.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use futures::{StreamExt, stream};

use super::package_manifests::PackageManifests;
use super::{Cluster, cluster_catalogs};
use crate::catalog::Catalog;
use crate::model::{
    Address, BundleKey, Fetched, Key, Kind, Lookup, Need, Needs, ObjectRef, Registry, Snapshot,
    Unavailable,
};
use crate::registry::{self, Client, Error, Listing, Target};
use crate::source::cache::Cache;

const MOST_AT_ONCE: usize = 16;

/// What came of connecting to a registry, kept for later rounds.
pub struct Link {
    client: Result<Client, Error>,
    target: String,
    took: Duration,
}

/// The needs of one catalog.
#[derive(Default)]
pub(super) struct Wanted<'a> {
    pub probe: Option<Option<&'a str>>,
    pub ping: bool,
    names: bool,
    outlines: BTreeSet<&'a str>,
    bundles: BTreeSet<&'a BundleKey>,
    content: bool,
}

impl Wanted<'_> {
    pub fn is_about_content(&self) -> bool {
        self.content || self.names || !self.outlines.is_empty() || !self.bundles.is_empty()
    }
}

fn by_catalog(needs: &Needs) -> BTreeMap<&Key, Wanted<'_>> {
    let mut all: BTreeMap<&Key, Wanted> = BTreeMap::new();
    for need in needs {
        match need {
            Need::Probe(key, package) => {
                all.entry(key).or_default().probe = Some(package.as_deref())
            }
            Need::Ping(key) => all.entry(key).or_default().ping = true,
            Need::PackageNames(key) => all.entry(key).or_default().names = true,
            Need::Outline(key, name) => drop(all.entry(key).or_default().outlines.insert(name)),
            Need::Bundle(key, bundle) => drop(all.entry(key).or_default().bundles.insert(bundle)),
            Need::Content(key) => all.entry(key).or_default().content = true,
            Need::List(..)
            | Need::Object(_)
            | Need::Log(_)
            | Need::Access(_)
            | Need::CustomResources(..)
            | Need::ServerVersion => {}
        }
    }
    all
}

impl Cluster {
    pub(super) async fn fetch_catalogs(&self, snapshot: &mut Snapshot, needs: &Needs) {
        let wanted = by_catalog(needs);
        let access = &self.settings.registries;
        if access.enabled && access.address.is_none() {
            // Each step can show the next: the CatalogSource, its Service, that Service's pods.
            for _ in 0..3 {
                let missing = wanted.keys().flat_map(|key| needs_of_route(snapshot, key)).collect();
                self.fetch_objects(snapshot, &missing).await;
            }
        }
        let (done, total, seen) = (Cell::new(0), wanted.len(), &*snapshot);
        let answers = stream::iter(wanted).map(async |(key, wanted)| {
            self.say(&format!("asking catalog {key} ({} of {total} done)", done.get()));
            let registry = match key.namespace.is_empty() {
                true => self.ask_catalogd(seen, key, &wanted).await,
                false => self.ask(seen, key, &wanted).await,
            };
            done.set(done.get() + 1);
            if done.get() < total {
                self.say(&format!("asking catalogs ({} of {total} done)", done.get()));
            }
            (key.clone(), registry)
        });
        let answers: Vec<(Key, Registry)> = answers.buffer_unordered(MOST_AT_ONCE).collect().await;
        snapshot.registries.extend(answers);
    }

    async fn ask(&self, snapshot: &Snapshot, key: &Key, wanted: &Wanted<'_>) -> Registry {
        let mut registry = snapshot.registries.get(key).cloned().unwrap_or_default();
        let started = Instant::now();
        if let Some(package) = wanted.probe {
            let link = self.link(snapshot, key).await;
            let probed = registry::probe(&link.client, &link.target, link.took, package).await;
            registry.probe = Some(probed.record);
            registry.names = probed.names.map(Ok).or(registry.names);
        }
        if wanted.content && registry.content.is_none() {
            registry.content = Some(self.content(snapshot, key).await.map(Arc::new));
        }
        let has_content = matches!(registry.content, Some(Ok(_)));
        let wants_names = wanted.names && registry.names.is_none() && !has_content;
        let outlines = wanted.outlines.iter().filter(|_| !has_content);
        if wants_names || outlines.clone().next().is_some() || !wanted.bundles.is_empty() {
            let link = self.link(snapshot, key).await;
            let client = || link.client.as_ref().map_err(Error::clone);
            let (names, outlines, bundles) = futures::join!(
                async {
                    if wants_names {
                        Some(async { client()?.package_names().await }.await)
                    } else {
                        None
                    }
                },
                join_all(
                    outlines
                        .map(async |name| (*name, async { client()?.outline(name).await }.await))
                ),
                join_all(
                    wanted
                        .bundles
                        .iter()
                        .map(async |key| (*key, async { client()?.bundle(key).await }.await))
                ),
            );
            registry.names = names.map(fetched).or(registry.names);
            registry
                .outlines
                .extend(outlines.into_iter().map(|(name, answer)| (name.into(), fetched(answer))));
            registry
                .bundles
                .extend(bundles.into_iter().map(|(key, answer)| (key.clone(), fetched(answer))));
            if let Err(Error::NotTried(closed)) = &link.client {
                self.ask_packageserver(snapshot, key, wanted, closed, &mut registry).await;
            }
        }
        self.objects.api.trace(|| format!("gRPC to catalog {key}: {:.0?}", started.elapsed()));
        registry
    }

    async fn content(&self, snapshot: &Snapshot, key: &Key) -> Fetched<Catalog> {
        let access = &self.settings.registries;
        let cache = self.cache.as_ref().filter(|_| access.enabled && access.address.is_none());
        let entry = cache.and_then(|cache| {
            let catalog = snapshot.objects.catalogs.at(key).found()?;
            Some((cache, Cache::key(catalog, snapshot.route(catalog).ok()?.pod)?))
        });
        let cached = entry.as_ref().and_then(|(cache, name)| cache.load(name));
        if let Some(content) = cached.and_then(Listing::unpack) {
            self.objects.api.trace(|| format!("catalog {key} is in the cache"));
            return Ok(content);
        }
        let link = self.link(snapshot, key).await;
        let client = fetched(link.client.as_ref().map_err(Error::clone))?;
        let progress = |count| self.say(&format!("reading catalog {key}: {count} bundles"));
        let listing = fetched(client.listing(progress).await)?;
        if let Some((cache, name)) = entry {
            cache.store(&name, &listing.pack());
        }
        Ok(listing.into_catalog())
    }

    async fn ask_packageserver(
        &self,
        snapshot: &Snapshot,
        key: &Key,
        wanted: &Wanted<'_>,
        closed: &Unavailable,
        registry: &mut Registry,
    ) {
        let may_have_it = match snapshot.objects.catalogs.at(key) {
            Lookup::Found(catalog) => catalog.is_ready(),
            lookup => lookup.is_unknown(),
        };
        let can_help = wanted.names || !wanted.outlines.is_empty();
        if !(self.settings.registries.enabled && may_have_it && can_help) {
            return;
        }
        let scope = self.scope.borrow().clone();
        let is_global = crate::model::Layout::detect(snapshot).global_namespace == key.namespace;
        let namespace = scope.as_deref().filter(|_| is_global).unwrap_or(&key.namespace);
        let manifests = PackageManifests { objects: &self.objects, catalog: key, namespace };
        let both = |why| Unavailable::Other(format!("{closed}; {why}"));
        let names = match &registry.names {
            Some(Ok(names)) => Ok(names.clone()),
            _ => manifests.names().await.map_err(both),
        };
        let outlines = wanted.outlines.iter().map(async |package| {
            let outline = match &names {
                Ok(names) if names.contains(*package) => {
                    manifests.outline(package).await.map(Some).map_err(both)
                }
                Ok(_) => Ok(None),
                Err(why) => Err(why.clone()),
            };
            (package.to_string(), outline)
        });
        registry.outlines.extend(join_all(outlines).await);
        registry.names = Some(names);
    }

    async fn link(&self, snapshot: &Snapshot, key: &Key) -> Rc<Link> {
        if let Some(link) = self.links.borrow().get(key) {
            return link.clone();
        }
        let started = Instant::now();
        let (client, target) = match self.target(snapshot, key) {
            Ok(target) => (
                Client::connect(&target, self.objects.api.deadline.clone()).await,
                target.to_string(),
            ),
            Err(why) => (Err(Error::NotTried(why)), String::new()),
        };
        let link = Rc::new(Link { client, target, took: started.elapsed() });
        self.objects.api.trace(|| match &link.client {
            Ok(_) => format!("connected to {} in {:.0?}", link.target, link.took),
            Err(error) => format!("no connection to catalog {key}: {error}"),
        });
        self.links.borrow_mut().insert(key.clone(), link.clone());
        link
    }

    fn target(&self, snapshot: &Snapshot, key: &Key) -> Result<Target, Unavailable> {
        let access = &self.settings.registries;
        if !access.enabled {
            return Err(Unavailable::ProbesDisabled);
        }
        if let Some(address) = &access.address {
            return Ok(Target::Address(address.clone()));
        }
        let objects = &snapshot.objects;
        let Some(catalog) = objects.catalogs.at(key).found() else {
            let why = objects.catalogs.coverage.unavailable(&key.namespace);
            return Err(why.unwrap_or_else(|| "there is no such CatalogSource".into()));
        };
        let route = snapshot.route(catalog).map_err(|why| {
            let place = snapshot.registry_service(catalog);
            let hidden =
                place.and_then(|service| objects.pods.coverage.unavailable(&service.namespace));
            hidden.unwrap_or_else(|| why.into())
        })?;
        let (cluster, pod) =
            (self.objects.api.client.clone(), crate::model::Object::key(route.pod));
        Ok(Target::Pod { cluster, pod, port: route.port })
    }
}

/// What [`Snapshot::route`] reads that the snapshot does not have yet.
fn needs_of_route(snapshot: &Snapshot, key: &Key) -> Vec<Need> {
    if key.namespace.is_empty() {
        return cluster_catalogs::needs_of_route(snapshot, key);
    }
    let objects = &snapshot.objects;
    let list = |kind, namespace: &str| {
        (!objects.coverage(kind).was_asked(namespace)).then(|| Need::List(kind, namespace.into()))
    };
    let catalog = match objects.catalogs.at(key) {
        Lookup::Found(catalog) if snapshot.route(catalog).is_err() => catalog,
        Lookup::Unknown if !objects.catalogs.coverage.was_asked(&key.namespace) => {
            return vec![Need::Object(ObjectRef::new(
                Kind::CatalogSource,
                &key.namespace,
                &key.name,
            ))];
        }
        _ => return Vec::new(),
    };
    let needs = match (snapshot.registry_service(catalog), Address::parse(&catalog.spec.address)) {
        (Some(_), Err(_)) => vec![list(Kind::Pod, &key.namespace)],
        (Some(Key { namespace, .. }), Ok(_)) => {
            vec![list(Kind::Service, &namespace), list(Kind::Pod, &namespace)]
        }
        (None, Ok(address)) if address.host.parse::<std::net::Ipv4Addr>().is_ok() => {
            vec![list(Kind::Service, &key.namespace), list(Kind::Pod, &key.namespace)]
        }
        (None, Ok(address)) => match address.host.split_once('.') {
            Some((_, namespace)) if !namespace.contains('.') => {
                vec![list(Kind::Service, namespace)]
            }
            _ => Vec::new(),
        },
        (None, Err(_)) => Vec::new(),
    };
    needs.into_iter().flatten().collect()
}

fn fetched<T>(answer: Result<T, Error>) -> Fetched<T> {
    answer.map_err(Unavailable::from)
}
