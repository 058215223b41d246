//! Everything that one round of resolution depends on.

use std::time::Duration;

use super::installed::{Installed, is_failed_past};
use super::{Cause, Conflict, Install, Shelf};
use crate::catalog::{Bundle, Package};
use crate::model::text::count;
use crate::model::{CatalogSource, Csv, Key, Object, OperatorGroup, Reader, Stored, Subscription};

/// A namespace that takes longer than this is answered with "unknown".
pub const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Which catalogs are streamed, if their content is not at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fetch {
    /// All that the namespace sees, as OLM does.
    Everything,
    /// Those that Subscriptions name, and the rest only if the answer hangs on them.
    WhenNeeded,
    Nothing,
}

#[derive(Debug, Clone)]
pub struct Problem<'a> {
    pub namespace: String,
    pub subscriptions: Vec<Subscription>,
    pub installed: Vec<Installed>,
    /// The catalogs that the namespace sees.
    pub shelves: Vec<Shelf<'a>>,
    /// Catalogs that it does not see. They only add to explanations.
    pub out_of_reach: Vec<Shelf<'a>>,
    /// What stops OLM before it looks at any bundle.
    pub obstacles: Vec<Conflict>,
    pub time_limit: Duration,
}

impl<'a> Problem<'a> {
    pub fn new(namespace: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            subscriptions: Vec::new(),
            installed: Vec::new(),
            shelves: Vec::new(),
            out_of_reach: Vec::new(),
            obstacles: Vec::new(),
            time_limit: TIME_LIMIT,
        }
    }

    /// The error names a list that is out of sight.
    pub fn read(reader: &Reader<'a>, namespace: &str, fetch: Fetch) -> Result<Self, String> {
        // Every list is asked for before any is missed, so that one fetch brings them all.
        let subscriptions = whole::<Subscription>(reader, namespace);
        let csvs = whole::<Csv>(reader, namespace);
        let groups = whole::<OperatorGroup>(reader, namespace);
        let places = reader.layout.catalog_namespaces(reader.snapshot, namespace);
        let catalogs: Vec<_> = places.iter().map(|p| whole::<CatalogSource>(reader, p)).collect();

        let mut problem = Self::new(namespace);
        problem.subscriptions = subscriptions?.into_iter().cloned().collect();
        if problem.subscriptions.is_empty() {
            return Ok(problem);
        }
        for catalog in catalogs.into_iter().collect::<Result<Vec<_>, _>>()?.concat() {
            problem.add_catalog(reader, catalog, fetch);
        }
        let others = reader.snapshot.registries.keys();
        problem.out_of_reach = (others.filter(|key| !places.contains(&&*key.namespace)))
            .filter_map(|key| Some(Shelf::new(key.clone(), 0, Some(reader.content_at_hand(key)?))))
            .collect();
        let groups = groups?;
        if groups.len() != 1 {
            let found = count(groups.len(), "OperatorGroup");
            let summary = format!("Namespace {namespace} has {found}, and OLM needs exactly one");
            problem.obstacles.push(Conflict::plain(Cause::OperatorGroupCount, summary));
        }
        problem.add_csvs(&csvs?, matches!(groups[..], [group] if group.fails_forward()));
        Ok(problem)
    }

    fn add_catalog(&mut self, reader: &Reader<'a>, catalog: &CatalogSource, fetch: Fetch) {
        let key = catalog.key();
        let is_named = || self.subscriptions.iter().any(|s| s.catalog() == key);
        let content = match fetch {
            Fetch::Everything => reader.content(&key),
            Fetch::WhenNeeded if is_named() => reader.content(&key),
            Fetch::WhenNeeded | Fetch::Nothing => reader.content_at_hand(&key),
        };
        let is_down = catalog.state() == "TRANSIENT_FAILURE" || !catalog.status.reason.is_empty();
        if is_down && !matches!(catalog.state(), "READY" | "IDLE") {
            let summary = format!(
                "OLM cannot connect to catalog {key}, and resolves nothing while a catalog that \
                 the namespace sees is down, even an unused one"
            );
            let down = Conflict::plain(Cause::CatalogDown, summary);
            self.obstacles.push(Conflict { catalog: Some(key.clone()), ..down });
        }
        self.shelves.push(Shelf::new(key, catalog.spec.priority, content.map(|c| &**c)));
    }

    fn add_csvs(&mut self, csvs: &[&Csv], fails_forward: bool) {
        for csv in csvs {
            let is_past = if fails_forward { is_failed_past(csv, csvs) } else { Ok(false) };
            let read = Installed::read(csv, &self.subscriptions)
                .map_err(|why| format!("OLM cannot read the installed CSV {}: {why}", csv.name()));
            match (is_past, read) {
                (Ok(true), _) => {}
                (Ok(false), Ok(installed)) => self.installed.push(installed),
                (Err(why), _) | (_, Err(why)) => {
                    self.obstacles.push(Conflict::plain(Cause::InstalledInvalid, why));
                }
            }
        }
    }

    /// The catalogs that Subscriptions name come first, since they may well be enough.
    pub(super) fn ask_for_content(&self, reader: &Reader) {
        let mut named = self.subscriptions.iter().filter_map(|s| self.shelf(&s.catalog()));
        if named.any(|shelf| shelf.content.is_none()) {
            return;
        }
        for shelf in &self.shelves {
            reader.content(&shelf.key);
        }
    }

    pub(super) fn shelf(&self, catalog: &Key) -> Option<&Shelf<'a>> {
        self.shelves.iter().find(|shelf| shelf.key == *catalog)
    }

    /// The package that a Subscription names, in the catalog that it names.
    pub fn package_of(&self, subscription: &Subscription) -> Option<&'a Package> {
        self.shelf(&subscription.catalog())?.package(&subscription.spec.package)
    }

    pub fn installed_by(&self, subscription: &Subscription) -> Option<&Installed> {
        self.installed.iter().find(|csv| subscription.installed_csv() == Some(&csv.name))
    }

    pub(super) fn owner_of(&self, csv: &Installed) -> Option<&Subscription> {
        self.subscriptions.iter().find(|s| s.installed_csv() == Some(&csv.name))
    }

    /// The CSV that is taking over from an unowned one, or itself if a Subscription awaits it.
    pub(super) fn arriving_for<'s>(&'s self, unowned: &'s str) -> Option<&'s str> {
        let is_awaited = self.subscriptions.iter().any(|s| s.current_csv() == Some(unowned));
        let successor =
            self.installed.iter().find(|csv| csv.replaces == unowned && csv.name != unowned);
        successor.map(|csv| &*csv.name).or(is_awaited.then_some(unowned))
    }

    /// Becomes the problem that it will be once the CSVs that are rolling out have Succeeded.
    pub(super) fn finish_upgrades(&mut self) {
        for subscription in &mut self.subscriptions {
            let status = &mut subscription.status;
            if self.installed.iter().any(|csv| csv.name == status.current_csv) {
                status.installed_csv.clone_from(&status.current_csv);
            }
        }
        let is_leaving = |csv: &Installed| {
            self.owner_of(csv).is_none() && self.arriving_for(&csv.name).is_some()
        };
        self.installed = self.installed.iter().filter(|csv| !is_leaving(csv)).cloned().collect();
    }

    fn bundle_of(&self, install: &Install) -> Option<&'a Bundle> {
        self.shelf(&install.catalog)?.package(&install.package)?.bundles.get(&install.csv)
    }

    /// Becomes the problem of the next round, once `installs` are running.
    pub fn advance(&mut self, installs: &[Install]) {
        for install in installs {
            let Some(bundle) = self.bundle_of(install) else { continue };
            self.installed.retain(|csv| {
                csv.name != install.csv && install.replaces.as_ref() != Some(&csv.name)
            });
            self.installed.push(Installed::of_bundle(&install.package, bundle));
            let mut owners = install.subscriptions.clone();
            if owners.is_empty() {
                let generated = generated_subscription(&self.namespace, install);
                owners.push(generated.name().to_owned());
                self.subscriptions.push(generated);
            }
            for subscription in &mut self.subscriptions {
                if owners.contains(&subscription.metadata.name) {
                    subscription.status.installed_csv.clone_from(&install.csv);
                    subscription.status.current_csv.clone_from(&install.csv);
                }
            }
        }
    }
}

fn whole<'a, T: Stored + 'a>(reader: &Reader<'a>, namespace: &str) -> Result<Vec<&'a T>, String> {
    let unseen = || format!("the {}s of namespace {namespace} are out of sight", T::KIND);
    reader.list(namespace).ok_or_else(unseen)
}

/// The Subscription that OLM creates for a dependency.
fn generated_subscription(namespace: &str, install: &Install) -> Subscription {
    let Install { package, channel, catalog, .. } = install;
    let mut generated = Subscription::default();
    generated.metadata.name = format!("{package}-{channel}-{}-{}", catalog.name, catalog.namespace);
    generated.metadata.namespace = namespace.to_owned();
    generated.spec.package.clone_from(package);
    generated.spec.channel.clone_from(channel);
    generated.spec.source.clone_from(&catalog.name);
    generated.spec.source_namespace.clone_from(&catalog.namespace);
    generated
}
