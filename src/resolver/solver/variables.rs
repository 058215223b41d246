//! The solver's variables: the installed CSVs, and every bundle that a problem can lead to.
//!
//! Whatever cannot be read or evaluated becomes an unknown variable, which meets any requirement
//! and is under no constraint. So a conflict holds whatever the unread content is, and so does a
//! solution without an unknown variable.

use std::collections::HashMap;
use std::rc::Rc;

use super::budget::{Budget, StepLimitExceeded};
use super::constraints::Constraint;
use crate::catalog::graph::OrderError;
use crate::catalog::requirement::{Provider, Requirement};
use crate::catalog::{Bundle, Channel, Package};
use crate::model::{Object, Subscription};
use crate::resolver::{BundleRef, Conflict, ConflictCause, InstalledCsv, NamespaceProblem};

/// An index into [`Variables::all`].
pub(super) type VariableId = usize;

/// The steps that it takes to decode a bundle and to encode its constraints.
const VARIABLE_STEPS: u64 = 50;

pub(super) struct Variables<'a> {
    pub problem: &'a NamespaceProblem<'a>,
    pub budget: &'a Budget,
    /// The installed CSVs come first, in the problem's order.
    pub all: Vec<Variable<'a>>,
    pub dependencies: Vec<Dependency>,
    /// One for each Subscription, in the problem's order.
    pub subscriptions: Vec<SubscriptionOptions<'a>>,
    pub constraints: Vec<Constraint>,
    /// Faults that make OLM give up, whether or not the bundle at fault would be chosen.
    pub errors: Vec<Conflict>,
    listed: HashMap<(usize, &'a str, &'a str, &'a str), VariableId>,
    decoded: HashMap<(usize, &'a str, &'a str), Rc<Provider<'a>>>,
    pub dependency_ids: HashMap<(&'a str, &'a str), usize>,
    /// The Subscription for which bundles are being added.
    root: Option<&'a Subscription>,
}

pub(super) struct Variable<'a> {
    pub kind: VariableKind<'a>,
    pub provider: Rc<Provider<'a>>,
    /// Indexes into [`Variables::dependencies`], in the order of the bundle's properties.
    pub requires: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum VariableKind<'a> {
    Installed(&'a InstalledCsv),
    Listed(CatalogEntry<'a>),
    /// It says what is not known.
    Unknown(String),
}

/// The same bundle in two channels is two entries, of which OLM may choose only one.
#[derive(Clone, Copy)]
pub(super) struct CatalogEntry<'a> {
    pub catalog: usize,
    pub package: &'a Package,
    pub channel: &'a Channel,
    pub bundle: &'a Bundle,
}

/// A requirement and those that meet it, best first.
pub(super) struct Dependency {
    pub requirement: Requirement,
    pub installed: Vec<VariableId>,
    /// For each catalog, in order of priority.
    pub listed: Vec<(usize, Vec<VariableId>)>,
}

pub(super) struct SubscriptionOptions<'a> {
    pub subscription: &'a Subscription,
    /// Best first. The installed CSV is last.
    pub options: Vec<VariableId>,
    pub current: Option<VariableId>,
}

impl<'a> Variables<'a> {
    pub fn expand(
        problem: &'a NamespaceProblem<'a>,
        budget: &'a Budget,
    ) -> Result<Self, StepLimitExceeded> {
        let mut variables = Self {
            problem,
            budget,
            all: Vec::new(),
            dependencies: Vec::new(),
            subscriptions: Vec::new(),
            constraints: Vec::new(),
            errors: problem.errors.clone(),
            listed: HashMap::new(),
            decoded: HashMap::new(),
            dependency_ids: HashMap::new(),
            root: None,
        };
        for csv in &problem.installed {
            variables.push(VariableKind::Installed(csv), Rc::new(csv.provider()));
        }
        for (id, csv) in problem.installed.iter().enumerate() {
            let first_new = variables.all.len();
            variables.root = problem.owner_of(csv);
            variables.read_requirements(id)?;
            variables.read_requirements_from(first_new)?;
        }
        for subscription in &problem.subscriptions {
            let first_new = variables.all.len();
            variables.root = Some(subscription);
            let options = variables.options_of(subscription);
            variables.subscriptions.push(options);
            variables.read_requirements_from(first_new)?;
        }
        budget.spend(variables.all.len() as u64 * VARIABLE_STEPS)?;
        variables.constraints = variables.derive_constraints();
        Ok(variables)
    }

    /// Who can meet a requirement of `id`, best first: the installed, its own catalog, the others.
    pub fn providers(
        &self,
        id: VariableId,
        dependency: usize,
    ) -> impl Iterator<Item = VariableId> + Clone {
        let dependency = &self.dependencies[dependency];
        let own = self.entry(id).map(|entry| entry.catalog);
        let near = dependency.listed.iter().filter(move |(catalog, _)| Some(*catalog) == own);
        let far = dependency.listed.iter().filter(move |(catalog, _)| Some(*catalog) != own);
        dependency.installed.iter().chain(near.chain(far).flat_map(|(_, ids)| ids)).copied()
    }

    pub fn entry(&self, id: VariableId) -> Option<CatalogEntry<'a>> {
        match self.all[id].kind {
            VariableKind::Listed(entry) => Some(entry),
            VariableKind::Installed(_) | VariableKind::Unknown(_) => None,
        }
    }

    pub fn name(&self, id: VariableId) -> &'a str {
        match self.all[id].kind {
            VariableKind::Installed(csv) => &csv.name,
            VariableKind::Listed(entry) => &entry.bundle.name,
            VariableKind::Unknown(_) => "",
        }
    }

    pub fn reference(&self, id: VariableId) -> BundleRef {
        let entry = self.entry(id);
        BundleRef {
            name: self.name(id).to_owned(),
            package: self.all[id].provider.package.to_owned(),
            channel: entry.map(|entry| entry.channel.name.clone()).unwrap_or_default(),
            catalog: entry.map(|entry| self.problem.catalogs[entry.catalog].key.clone()),
        }
    }

    /// Why a variable is unknown. `None` too for one that replaces something with a recorded error.
    pub fn unknown_reason(&self, id: VariableId) -> Option<&str> {
        match &self.all[id].kind {
            VariableKind::Unknown(reason) if !reason.is_empty() => Some(reason),
            _ => None,
        }
    }

    fn push(&mut self, kind: VariableKind<'a>, provider: Rc<Provider<'a>>) -> VariableId {
        self.all.push(Variable { kind, provider, requires: Vec::new() });
        self.all.len() - 1
    }

    pub fn unknown(&mut self, reason: String) -> VariableId {
        self.push(VariableKind::Unknown(reason), Rc::default())
    }

    pub fn unknown_for_catalog(&mut self, catalog: usize) -> VariableId {
        let key = &self.problem.catalogs[catalog].key;
        self.unknown(format!("the content of catalog {key} could not be read"))
    }

    pub fn variable(&mut self, entry: CatalogEntry<'a>) -> VariableId {
        let CatalogEntry { catalog, package, channel, bundle } = entry;
        let key = (catalog, &*package.name, &*channel.name, &*bundle.name);
        if let Some(id) = self.listed.get(&key) {
            return *id;
        }
        let provider = self.provider(catalog, package, bundle);
        let id = self.push(VariableKind::Listed(entry), provider);
        self.listed.insert(key, id);
        id
    }

    pub fn provider(
        &mut self,
        catalog: usize,
        package: &'a Package,
        bundle: &'a Bundle,
    ) -> Rc<Provider<'a>> {
        let provider = self.decoded.entry((catalog, &package.name, &bundle.name));
        provider.or_insert_with(|| Rc::new(Provider::of(&package.name, bundle))).clone()
    }

    /// Records that OLM cannot order a channel, and returns a variable in place of its bundles.
    pub fn unordered(
        &mut self,
        catalog: usize,
        package: &Package,
        channel: &Channel,
        error: &OrderError,
    ) -> VariableId {
        let what = format!(
            "channel {} of package {} cannot be ordered: {error}",
            channel.name, package.name
        );
        self.add_content_error(catalog, &what);
        self.unknown(String::new())
    }

    pub fn add_content_error(&mut self, catalog: usize, what: &str) {
        let catalog = self.problem.catalogs[catalog].key.clone();
        let error =
            Conflict::plain(ConflictCause::ContentInvalid, format!("In catalog {catalog}, {what}"));
        self.add_error(Conflict { catalog: Some(catalog), ..error });
    }

    pub fn add_error(&mut self, mut error: Conflict) {
        if self.errors.iter().all(|known| known.summary != error.summary) {
            error.subscriptions.extend(self.root.map(|root| root.name().to_owned()));
            self.errors.push(error);
        }
    }
}

impl Dependency {
    pub fn providers(&self) -> impl Iterator<Item = VariableId> {
        self.installed.iter().chain(self.listed.iter().flat_map(|(_, ids)| ids)).copied()
    }

    pub fn is_unmet(&self) -> bool {
        self.providers().next().is_none()
    }
}
