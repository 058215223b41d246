//! The bundles that would meet a requirement.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Demand, Listing, NodeId, Origin, OutOfTime, Universe};
use crate::catalog::requirement::Requirement;
use crate::catalog::{Channel, Package};
use crate::model::Object;
use crate::resolver::{Cause, Conflict};

impl<'a> Universe<'a> {
    /// Also those of the bundles that this adds, until nothing new is reached.
    pub(super) fn read_requirements_from(&mut self, mut node: NodeId) -> Result<(), OutOfTime> {
        while node < self.nodes.len() {
            self.read_requirements(node)?;
            node += 1;
        }
        Ok(())
    }

    pub(super) fn read_requirements(&mut self, node: NodeId) -> Result<(), OutOfTime> {
        for property in self.nodes[node].offer.properties {
            if !Requirement::is_stated_by(property) {
                continue;
            }
            let key = (&*property.kind, &*property.value);
            let demand = match self.demand_ids.get(&key) {
                Some(known) => *known,
                None => match Requirement::from_property(property) {
                    Some(Ok(requirement)) => self.demand(requirement)?,
                    Some(Err(error)) => {
                        self.requirement_flaw(node, &error.to_string());
                        continue;
                    }
                    None => continue,
                },
            };
            self.demand_ids.insert(key, demand);
            if !self.nodes[node].needs.contains(&demand) {
                self.nodes[node].needs.push(demand);
            }
        }
        Ok(())
    }

    fn requirement_flaw(&mut self, node: NodeId, error: &str) {
        let name = self.name(node);
        match self.nodes[node].origin {
            Origin::Listed(listing) => {
                self.content_flaw(
                    listing.shelf,
                    &format!("OLM cannot read bundle {name}: {error}"),
                );
            }
            Origin::Installed(_) | Origin::Blank(_) => {
                let summary = format!("OLM cannot read the installed CSV {name}: {error}");
                self.flaw(Conflict::plain(Cause::InstalledInvalid, summary));
            }
        }
    }

    fn demand(&mut self, requirement: Requirement) -> Result<usize, OutOfTime> {
        let problem = self.problem;
        let mut shelves: Vec<usize> = (0..problem.shelves.len()).collect();
        shelves.sort_by_key(|shelf| {
            let shelf = &problem.shelves[*shelf];
            (Reverse(shelf.priority), shelf.key.namespace != problem.namespace, &shelf.key.name)
        });
        let installed = self.installed_providers(&requirement);
        let listed = (shelves.into_iter())
            .map(|shelf| Ok((shelf, self.listed_providers(shelf, &requirement)?)))
            .collect::<Result<_, _>>()?;
        self.demands.push(Demand { requirement, installed, listed });
        Ok(self.demands.len() - 1)
    }

    fn installed_providers(&mut self, requirement: &Requirement) -> Vec<NodeId> {
        let problem = self.problem;
        let mut providers = Vec::new();
        // OLM keeps one CSV for each pair of package and owner, and orders each package as a channel.
        let mut sources = HashSet::new();
        for (node, csv) in problem.installed.iter().enumerate() {
            match requirement.is_met_by(&self.nodes[node].offer) {
                Ok(true)
                    if sources.insert((&csv.package, problem.owner_of(csv).map(|s| s.name()))) =>
                {
                    providers.push(node);
                }
                Ok(_) => {}
                Err(undecidable) => return vec![self.blank(undecidable.to_string())],
            }
        }
        providers.sort_by_key(|node| &problem.installed[*node].package);
        for pair in providers.windows(2) {
            let (one, other) = (&problem.installed[pair[0]], &problem.installed[pair[1]]);
            if one.package == other.package {
                let summary = format!(
                    "The installed CSVs {} and {} count as one package and both meet a need for \
                     {requirement}, so OLM cannot order them",
                    one.name, other.name
                );
                self.flaw(Conflict::plain(Cause::InstalledInvalid, summary));
            }
        }
        providers
    }

    /// Default channels first, then by package and channel, each from its head.
    fn listed_providers(
        &mut self,
        shelf: usize,
        requirement: &Requirement,
    ) -> Result<Vec<NodeId>, OutOfTime> {
        let catalog = &self.problem.shelves[shelf];
        if catalog.content.is_none() {
            return Ok(vec![self.blank_for_shelf(shelf)]);
        }
        let mut holders: Vec<(&Package, &Channel)> = Vec::new();
        let mut passing = HashSet::new();
        for package in catalog.packages_for(requirement) {
            for bundle in package.bundles.values() {
                self.check_time()?;
                match requirement.is_met_by(&self.offer(shelf, package, bundle)) {
                    Ok(true) => drop(passing.insert((&package.name, &bundle.name))),
                    Ok(false) => {}
                    Err(undecidable) => return Ok(vec![self.blank(undecidable.to_string())]),
                }
            }
            let holds_one = |channel: &&Channel| {
                channel.entries.iter().any(|entry| passing.contains(&(&package.name, &entry.name)))
            };
            holders.extend(package.channels.values().filter(holds_one).map(|c| (package, c)));
        }
        holders.sort_by_key(|(package, channel)| channel.name != package.default_channel);

        let mut providers = Vec::new();
        for (package, channel) in holders {
            let Some(order) = self.ordered(shelf, package, channel) else {
                providers.push(self.blank(String::new()));
                continue;
            };
            let bundles = (order.into_iter())
                .filter(|entry| passing.contains(&(&package.name, &entry.name)))
                .filter_map(|entry| package.bundles.get(&entry.name));
            providers.extend(
                bundles.map(|bundle| self.node(Listing { shelf, package, channel, bundle })),
            );
        }
        Ok(providers)
    }
}
