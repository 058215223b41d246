//! The bundles that a problem can reach, and the rules between them.
//!
//! Whatever cannot be seen or evaluated becomes a blank: a bundle that meets any requirement and is
//! bound by no rule. So a conflict holds whatever is out of sight, and so does a solution without
//! a blank in it.

mod demands;
mod rules;
mod wishes;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

pub(super) use rules::{Rule, Scarce};

use super::{BundleRef, Cause, Conflict, Installed, Problem};
use crate::catalog::requirement::{Offer, Requirement};
use crate::catalog::{Bundle, Channel, Entry, Package};
use crate::model::{Object, Subscription};

/// An index into [`Universe::nodes`].
pub(super) type NodeId = usize;

#[derive(Debug, Clone, Copy)]
pub(super) struct OutOfTime;

pub(super) struct Universe<'a> {
    pub problem: &'a Problem<'a>,
    pub deadline: Instant,
    /// The installed CSVs come first, in the problem's order.
    pub nodes: Vec<Node<'a>>,
    pub demands: Vec<Demand>,
    /// One for each Subscription, in the problem's order.
    pub wishes: Vec<Wish<'a>>,
    pub rules: Vec<Rule>,
    /// Faults that make OLM give up, whether or not the bundle at fault would be chosen.
    pub flaws: Vec<Conflict>,
    listed: HashMap<(usize, &'a str, &'a str, &'a str), NodeId>,
    offers: HashMap<(usize, &'a str, &'a str), Rc<Offer<'a>>>,
    demand_ids: HashMap<(&'a str, &'a str), usize>,
    /// The Subscription on whose account bundles are being added.
    root: Option<&'a Subscription>,
}

pub(super) struct Node<'a> {
    pub origin: Origin<'a>,
    pub offer: Rc<Offer<'a>>,
    /// Indexes into [`Universe::demands`], in the order of the bundle's properties.
    pub needs: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Origin<'a> {
    Installed(&'a Installed),
    Listed(Listing<'a>),
    /// It says what is not known.
    Blank(String),
}

/// The same bundle in two channels is two listings, of which OLM may choose only one.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub shelf: usize,
    pub package: &'a Package,
    pub channel: &'a Channel,
    pub bundle: &'a Bundle,
}

/// A requirement and those that meet it, best first.
pub(super) struct Demand {
    pub requirement: Requirement,
    pub installed: Vec<NodeId>,
    /// For each shelf, in order of priority.
    pub listed: Vec<(usize, Vec<NodeId>)>,
}

pub(super) struct Wish<'a> {
    pub subscription: &'a Subscription,
    /// Best first. The installed CSV is last.
    pub options: Vec<NodeId>,
    pub current: Option<NodeId>,
}

impl<'a> Universe<'a> {
    pub fn expand(problem: &'a Problem<'a>, deadline: Instant) -> Result<Self, OutOfTime> {
        let mut universe = Self {
            problem,
            deadline,
            nodes: Vec::new(),
            demands: Vec::new(),
            wishes: Vec::new(),
            rules: Vec::new(),
            flaws: problem.obstacles.clone(),
            listed: HashMap::new(),
            offers: HashMap::new(),
            demand_ids: HashMap::new(),
            root: None,
        };
        for csv in &problem.installed {
            universe.push(Origin::Installed(csv), Rc::new(csv.offer()));
        }
        for (node, csv) in problem.installed.iter().enumerate() {
            let first_new = universe.nodes.len();
            universe.root = problem.owner_of(csv);
            universe.read_requirements(node)?;
            universe.read_requirements_from(first_new)?;
        }
        for subscription in &problem.subscriptions {
            let first_new = universe.nodes.len();
            universe.root = Some(subscription);
            let wish = universe.wish(subscription);
            universe.wishes.push(wish);
            universe.read_requirements_from(first_new)?;
        }
        universe.rules = universe.derive_rules();
        Ok(universe)
    }

    /// Who can meet one of `node`'s needs, best first: the installed, its own catalog, the others.
    pub fn providers(&self, node: NodeId, demand: usize) -> impl Iterator<Item = NodeId> + Clone {
        let demand = &self.demands[demand];
        let own = self.listing(node).map(|listing| listing.shelf);
        let near = demand.listed.iter().filter(move |(shelf, _)| Some(*shelf) == own);
        let far = demand.listed.iter().filter(move |(shelf, _)| Some(*shelf) != own);
        demand.installed.iter().chain(near.chain(far).flat_map(|(_, nodes)| nodes)).copied()
    }

    pub fn listing(&self, node: NodeId) -> Option<Listing<'a>> {
        match self.nodes[node].origin {
            Origin::Listed(listing) => Some(listing),
            Origin::Installed(_) | Origin::Blank(_) => None,
        }
    }

    pub fn name(&self, node: NodeId) -> &'a str {
        match self.nodes[node].origin {
            Origin::Installed(csv) => &csv.name,
            Origin::Listed(listing) => &listing.bundle.name,
            Origin::Blank(_) => "",
        }
    }

    pub fn reference(&self, node: NodeId) -> BundleRef {
        let listing = self.listing(node);
        BundleRef {
            name: self.name(node).to_owned(),
            package: self.nodes[node].offer.package.to_owned(),
            channel: listing.map(|listing| listing.channel.name.clone()).unwrap_or_default(),
            catalog: listing.map(|listing| self.problem.shelves[listing.shelf].key.clone()),
        }
    }

    /// What a blank stands for. Those that stand in for a flaw say nothing.
    pub fn doubt(&self, node: NodeId) -> Option<&str> {
        match &self.nodes[node].origin {
            Origin::Blank(doubt) if !doubt.is_empty() => Some(doubt),
            _ => None,
        }
    }

    pub fn check_time(&self) -> Result<(), OutOfTime> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(OutOfTime) }
    }

    fn push(&mut self, origin: Origin<'a>, offer: Rc<Offer<'a>>) -> NodeId {
        self.nodes.push(Node { origin, offer, needs: Vec::new() });
        self.nodes.len() - 1
    }

    fn blank(&mut self, doubt: String) -> NodeId {
        self.push(Origin::Blank(doubt), Rc::default())
    }

    fn blank_for_shelf(&mut self, shelf: usize) -> NodeId {
        let key = &self.problem.shelves[shelf].key;
        self.blank(format!("the content of catalog {key} is out of sight"))
    }

    fn node(&mut self, listing: Listing<'a>) -> NodeId {
        let Listing { shelf, package, channel, bundle } = listing;
        let key = (shelf, &*package.name, &*channel.name, &*bundle.name);
        if let Some(node) = self.listed.get(&key) {
            return *node;
        }
        let offer = self.offer(shelf, package, bundle);
        let node = self.push(Origin::Listed(listing), offer);
        self.listed.insert(key, node);
        node
    }

    fn offer(&mut self, shelf: usize, package: &'a Package, bundle: &'a Bundle) -> Rc<Offer<'a>> {
        let offer = self.offers.entry((shelf, &package.name, &bundle.name));
        offer.or_insert_with(|| Rc::new(Offer::of(&package.name, bundle))).clone()
    }

    /// `None`, and a flaw, if OLM cannot order the channel.
    fn ordered(
        &mut self,
        shelf: usize,
        package: &Package,
        channel: &'a Channel,
    ) -> Option<Vec<&'a Entry>> {
        let place = || format!("channel {} of package {}", channel.name, package.name);
        let flaw = |error| self.content_flaw(shelf, &format!("{} has no order: {error}", place()));
        channel.order().map_err(flaw).ok()
    }

    fn content_flaw(&mut self, shelf: usize, what: &str) {
        let catalog = self.problem.shelves[shelf].key.clone();
        let flaw = Conflict::plain(Cause::ContentInvalid, format!("In catalog {catalog}, {what}"));
        self.flaw(Conflict { catalog: Some(catalog), ..flaw });
    }

    fn flaw(&mut self, mut flaw: Conflict) {
        if self.flaws.iter().all(|known| known.summary != flaw.summary) {
            flaw.subscriptions.extend(self.root.map(|root| root.name().to_owned()));
            self.flaws.push(flaw);
        }
    }
}

impl Demand {
    pub fn providers(&self) -> impl Iterator<Item = NodeId> {
        self.installed.iter().chain(self.listed.iter().flat_map(|(_, nodes)| nodes)).copied()
    }

    pub fn is_unmet(&self) -> bool {
        self.providers().next().is_none()
    }
}
