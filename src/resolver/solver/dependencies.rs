//! The bundles that would meet a requirement.

use std::collections::HashSet;

use super::budget::StepLimitExceeded;
use super::variables::{CatalogEntry, Dependency, VariableId, VariableKind, Variables};
use crate::catalog::requirement::Requirement;
use crate::catalog::{Channel, Package};
use crate::model::Object;
use crate::resolver::{Conflict, ConflictCause, precedence};

impl<'a> Variables<'a> {
    /// Also those of the bundles that this adds, until nothing new is reached.
    pub(super) fn read_requirements_from(
        &mut self,
        mut id: VariableId,
    ) -> Result<(), StepLimitExceeded> {
        while id < self.all.len() {
            self.read_requirements(id)?;
            id += 1;
        }
        Ok(())
    }

    pub(super) fn read_requirements(&mut self, id: VariableId) -> Result<(), StepLimitExceeded> {
        for property in self.all[id].provider.properties {
            if !Requirement::is_stated_by(property) {
                continue;
            }
            let key = (&*property.kind, &*property.value);
            let dependency = match self.dependency_ids.get(&key) {
                Some(known) => *known,
                None => match Requirement::from_property(property) {
                    Some(Ok(requirement)) => self.dependency(requirement)?,
                    Some(Err(error)) => {
                        self.add_requirement_error(id, &error.to_string());
                        continue;
                    }
                    None => continue,
                },
            };
            self.dependency_ids.insert(key, dependency);
            if !self.all[id].requires.contains(&dependency) {
                self.all[id].requires.push(dependency);
            }
        }
        Ok(())
    }

    fn add_requirement_error(&mut self, id: VariableId, error: &str) {
        let name = self.name(id);
        match self.all[id].kind {
            VariableKind::Listed(entry) => {
                self.add_content_error(
                    entry.catalog,
                    &format!("OLM cannot read bundle {name}: {error}"),
                );
            }
            VariableKind::Installed(_) | VariableKind::Unknown(_) => {
                let summary = format!("OLM cannot read the installed CSV {name}: {error}");
                self.add_error(Conflict::plain(ConflictCause::InstalledInvalid, summary));
            }
        }
    }

    fn dependency(&mut self, requirement: Requirement) -> Result<usize, StepLimitExceeded> {
        let problem = self.problem;
        let mut catalogs: Vec<usize> = (0..problem.catalogs.len()).collect();
        catalogs.sort_by_key(|catalog| {
            let catalog = &problem.catalogs[*catalog];
            precedence(
                &catalog.key.name,
                catalog.priority,
                catalog.key.namespace == problem.namespace,
            )
        });
        let installed = self.installed_providers(&requirement);
        let listed = (catalogs.into_iter())
            .map(|catalog| Ok((catalog, self.listed_providers(catalog, &requirement)?)))
            .collect::<Result<_, _>>()?;
        self.dependencies.push(Dependency { requirement, installed, listed });
        Ok(self.dependencies.len() - 1)
    }

    fn installed_providers(&mut self, requirement: &Requirement) -> Vec<VariableId> {
        let problem = self.problem;
        let mut providers = Vec::new();
        // OLM keeps one CSV for each pair of package and owner, and orders each package as a channel.
        let mut sources = HashSet::new();
        for (id, csv) in problem.installed.iter().enumerate() {
            match requirement.is_met_by(&self.all[id].provider) {
                Ok(true)
                    if sources.insert((&csv.package, problem.owner_of(csv).map(|s| s.name()))) =>
                {
                    providers.push(id);
                }
                Ok(_) => {}
                Err(undecidable) => return vec![self.unknown(undecidable.to_string())],
            }
        }
        providers.sort_by_key(|id| &problem.installed[*id].package);
        for pair in providers.windows(2) {
            let (one, other) = (&problem.installed[pair[0]], &problem.installed[pair[1]]);
            if one.package == other.package {
                let summary = format!(
                    "The installed CSVs {} and {} count as one package and both meet the requirement for \
                     {requirement}, so OLM cannot order them",
                    one.name, other.name
                );
                self.add_error(Conflict::plain(ConflictCause::InstalledInvalid, summary));
            }
        }
        providers
    }

    /// Default channels first, then by package and channel, each from its head.
    fn listed_providers(
        &mut self,
        catalog: usize,
        requirement: &Requirement,
    ) -> Result<Vec<VariableId>, StepLimitExceeded> {
        let indexed = &self.problem.catalogs[catalog];
        if indexed.content.is_none() {
            return Ok(vec![self.unknown_for_catalog(catalog)]);
        }
        let mut holders: Vec<(&Package, &Channel)> = Vec::new();
        let mut passing = HashSet::new();
        for package in indexed.packages_for(requirement) {
            for bundle in package.bundles.values() {
                let provider = self.provider(catalog, package, bundle);
                self.budget.spend(requirement.cost(&provider))?;
                match requirement.is_met_by(&provider) {
                    Ok(true) => drop(passing.insert((&package.name, &bundle.name))),
                    Ok(false) => {}
                    Err(undecidable) => return Ok(vec![self.unknown(undecidable.to_string())]),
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
            let order = channel.order().unwrap_or_else(|error| {
                providers.push(self.unordered(catalog, package, channel, &error));
                Vec::new()
            });
            let bundles = (order.into_iter())
                .filter(|entry| passing.contains(&(&package.name, &entry.name)))
                .filter_map(|entry| package.bundles.get(&entry.name));
            providers.extend(
                bundles.map(|bundle| {
                    self.variable(CatalogEntry { catalog, package, channel, bundle })
                }),
            );
        }
        Ok(providers)
    }
}
