//! Everything that one round of resolution depends on.

use super::installed::{InstalledCsv, is_failed_past};
use super::{Conflict, ConflictCause, IndexedCatalog, Install, STEP_LIMIT};
use crate::catalog::{Bundle, Package};
use crate::model::text::count;
use crate::model::{CatalogSource, Csv, Key, Object, OperatorGroup, Reader, Stored, Subscription};

/// Which catalogs are streamed, if their content has not been read yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fetch {
    /// All that are visible to the namespace, as OLM does.
    Everything,
    /// Those that Subscriptions name, and the rest only if the answer depends on them.
    WhenNeeded,
    Nothing,
}

#[derive(Debug, Clone)]
pub struct NamespaceProblem<'a> {
    pub namespace: String,
    pub subscriptions: Vec<Subscription>,
    pub installed: Vec<InstalledCsv>,
    /// The catalogs that are visible to the namespace.
    pub catalogs: Vec<IndexedCatalog<'a>>,
    /// Catalogs that are not visible to it. They only add to explanations.
    pub other_catalogs: Vec<IndexedCatalog<'a>>,
    /// What stops OLM before it looks at any bundle.
    pub errors: Vec<Conflict>,
    /// Past this many steps the verdict is unknown.
    pub step_limit: u64,
}

impl<'a> NamespaceProblem<'a> {
    pub fn new(namespace: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            subscriptions: Vec::new(),
            installed: Vec::new(),
            catalogs: Vec::new(),
            other_catalogs: Vec::new(),
            errors: Vec::new(),
            step_limit: STEP_LIMIT,
        }
    }

    /// The error names a list that could not be read.
    pub fn read(reader: &Reader<'a>, namespace: &str, fetch: Fetch) -> Result<Self, String> {
        // Every list is asked for before any is missed, so that one fetch brings them all.
        let subscriptions = complete_list::<Subscription>(reader, namespace);
        let csvs = complete_list::<Csv>(reader, namespace);
        let groups = complete_list::<OperatorGroup>(reader, namespace);
        let places = reader.layout.catalog_namespaces(reader.snapshot, namespace);
        let catalogs: Vec<_> =
            places.iter().map(|p| complete_list::<CatalogSource>(reader, p)).collect();

        let mut problem = Self::new(namespace);
        problem.subscriptions = subscriptions?.into_iter().cloned().collect();
        if problem.subscriptions.is_empty() {
            return Ok(problem);
        }
        for catalog in catalogs.into_iter().collect::<Result<Vec<_>, _>>()?.concat() {
            problem.add_catalog(reader, catalog, fetch);
        }
        let others = reader.snapshot.registries.keys();
        problem.other_catalogs = (others.filter(|key| !places.contains(&&*key.namespace)))
            .filter_map(|key| {
                Some(IndexedCatalog::new(key.clone(), 0, Some(reader.content_at_hand(key)?)))
            })
            .collect();
        let groups = groups?;
        if groups.len() != 1 {
            let found = count(groups.len(), "OperatorGroup");
            let summary =
                format!("Namespace {namespace} has {found}, and OLM requires exactly one");
            problem.errors.push(Conflict::plain(ConflictCause::OperatorGroupCount, summary));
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
                "OLM cannot connect to catalog {key}, and resolves nothing while a catalog \
                 visible to the namespace is down, even an unused one"
            );
            let down = Conflict::plain(ConflictCause::CatalogDown, summary);
            self.errors.push(Conflict { catalog: Some(key.clone()), ..down });
        }
        self.catalogs.push(IndexedCatalog::new(key, catalog.spec.priority, content.map(|c| &**c)));
    }

    fn add_csvs(&mut self, csvs: &[&Csv], fails_forward: bool) {
        for csv in csvs {
            let is_past = if fails_forward { is_failed_past(csv, csvs) } else { Ok(false) };
            let read = InstalledCsv::read(csv, &self.subscriptions)
                .map_err(|why| format!("OLM cannot read the installed CSV {}: {why}", csv.name()));
            match (is_past, read) {
                (Ok(true), _) => {}
                (Ok(false), Ok(installed)) => self.installed.push(installed),
                (Err(why), _) | (_, Err(why)) => {
                    self.errors.push(Conflict::plain(ConflictCause::InstalledInvalid, why));
                }
            }
        }
    }

    /// The catalogs that Subscriptions name come first, since they may well be enough.
    pub(super) fn ask_for_content(&self, reader: &Reader) {
        let mut named = self.subscriptions.iter().filter_map(|s| self.catalog(&s.catalog()));
        if named.any(|catalog| catalog.content.is_none()) {
            return;
        }
        for catalog in &self.catalogs {
            reader.content(&catalog.key);
        }
    }

    pub fn catalog(&self, key: &Key) -> Option<&IndexedCatalog<'a>> {
        self.catalogs.iter().find(|catalog| catalog.key == *key)
    }

    /// The package that a Subscription names, in the catalog that it names.
    pub fn package_of(&self, subscription: &Subscription) -> Option<&'a Package> {
        self.catalog(&subscription.catalog())?.package(&subscription.spec.package)
    }

    pub fn installed_by(&self, subscription: &Subscription) -> Option<&InstalledCsv> {
        self.installed.iter().find(|csv| subscription.installed_csv() == Some(&csv.name))
    }

    pub(super) fn owner_of(&self, csv: &InstalledCsv) -> Option<&Subscription> {
        self.subscriptions.iter().find(|s| s.installed_csv() == Some(&csv.name))
    }

    /// The CSV that is taking over from an unowned one, or itself if a Subscription awaits it.
    pub(super) fn successor_of<'s>(&'s self, unowned: &'s str) -> Option<&'s str> {
        let is_awaited = self.subscriptions.iter().any(|s| s.current_csv() == Some(unowned));
        let successor =
            self.installed.iter().find(|csv| csv.replaces == unowned && csv.name != unowned);
        successor.map(|csv| &*csv.name).or(is_awaited.then_some(unowned))
    }

    /// Becomes the problem that it will be once the CSVs that are rolling out have Succeeded.
    pub fn finish_upgrades(&mut self) {
        for subscription in &mut self.subscriptions {
            let status = &mut subscription.status;
            if self.installed.iter().any(|csv| csv.name == status.current_csv) {
                status.installed_csv.clone_from(&status.current_csv);
            }
        }
        let is_leaving = |csv: &InstalledCsv| {
            self.owner_of(csv).is_none() && self.successor_of(&csv.name).is_some()
        };
        self.installed = self.installed.iter().filter(|csv| !is_leaving(csv)).cloned().collect();
    }

    fn bundle_of(&self, install: &Install) -> Option<&'a Bundle> {
        self.catalog(&install.catalog)?.package(&install.package)?.bundles.get(&install.csv)
    }

    /// Becomes the problem of the next round, once `installs` are running.
    pub fn advance(&mut self, installs: &[Install]) {
        for install in installs {
            let Some(bundle) = self.bundle_of(install) else { continue };
            self.installed.retain(|csv| {
                csv.name != install.csv && install.replaces.as_ref() != Some(&csv.name)
            });
            self.installed.push(InstalledCsv::of_bundle(&install.package, bundle));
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

fn complete_list<'a, T: Stored + 'a>(
    reader: &Reader<'a>,
    namespace: &str,
) -> Result<Vec<&'a T>, String> {
    let error = || format!("the {}s of namespace {namespace} could not be listed", T::KIND);
    reader.list(namespace).ok_or_else(error)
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
