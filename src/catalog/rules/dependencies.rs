//! What a bundle requires can be parsed, and some bundle that OLM may choose provides it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Problem, Rule, some_of};
use crate::catalog::requirement::{Gvk, Provider, Requirement};
use crate::catalog::{Bundle, Catalog, Package};

pub fn check(catalog: &Catalog, problems: &mut Vec<Problem>) {
    let mut providers = Vec::new();
    for package in catalog.packages.values() {
        let candidates = candidates(package);
        for bundle in package.bundles.values() {
            let provider = Provider::of(&package.name, bundle);
            match repeated_api(&provider, bundle) {
                Some(problem) => problems.push(problem.package(&package.name)),
                None if !provider.is_prohibited && candidates.contains(&bundle.name) => {
                    providers.push(provider)
                }
                None => {}
            }
        }
    }
    let index = ProviderIndex::new(&providers);
    for package in catalog.packages.values() {
        let found = check_requirements(package, &index);
        problems.extend(found.into_iter().map(|problem| problem.package(&package.name)));
    }
}

/// A channel that cannot be ordered is reported elsewhere; here all its entries count.
fn candidates(package: &Package) -> HashSet<&String> {
    (package.channels.values())
        .flat_map(|channel| channel.order().unwrap_or_else(|_| channel.entries.iter().collect()))
        .map(|entry| &entry.name)
        .collect()
}

fn repeated_api(provider: &Provider, bundle: &Bundle) -> Option<Problem> {
    let mut seen = HashSet::new();
    let api = provider.apis.iter().find(|api| !seen.insert(*api))?;
    let message = format!(
        "OLM never installs {}: it lists {api} twice, and so conflicts with itself",
        bundle.name
    );
    let fix = "Remove one of the two olm.gvk properties.";
    Some(Problem::new(Rule::ApiRepeated, message, fix).bundle(&bundle.name))
}

struct ProviderIndex<'a> {
    all: &'a [Provider<'a>],
    apis: HashSet<&'a Gvk>,
    by_package: HashMap<&'a str, Vec<&'a Provider<'a>>>,
}

impl<'a> ProviderIndex<'a> {
    fn new(all: &'a [Provider<'a>]) -> Self {
        let mut by_package: HashMap<_, Vec<_>> = HashMap::new();
        all.iter()
            .for_each(|provider| by_package.entry(provider.package).or_default().push(provider));
        Self { all, apis: all.iter().flat_map(|provider| &provider.apis).collect(), by_package }
    }

    /// A rule that cannot be evaluated here counts as met.
    fn meet(&self, requirement: &Requirement) -> bool {
        let meets = |provider: &Provider| requirement.is_met_by(provider).unwrap_or(true);
        match requirement {
            Requirement::Api(api) => self.apis.contains(api),
            Requirement::Package { name, .. } => {
                self.by_package.get(name.as_str()).is_some_and(|all| all.iter().any(|o| meets(o)))
            }
            _ => self.all.iter().any(meets),
        }
    }
}

/// One problem for each requirement, however many versions of the package carry it.
fn check_requirements(package: &Package, providers: &ProviderIndex) -> Vec<Problem> {
    let mut judged = HashMap::new();
    let mut failed: BTreeMap<(Rule, String), (usize, BTreeSet<&str>)> = BTreeMap::new();
    for bundle in package.bundles.values() {
        for (index, property) in bundle.properties.iter().enumerate() {
            if property.kind == "olm.gvk" {
                continue;
            }
            let failure = judged.entry((&property.kind, &property.value)).or_insert_with(|| {
                match Requirement::from_property(property)? {
                    Ok(requirement) if providers.meet(&requirement) => None,
                    Ok(requirement) => Some((Rule::DependencyUnmet, requirement.to_string())),
                    Err(error) => Some((Rule::RequirementMalformed, error.to_string())),
                }
            });
            if let Some(failure) = failure.clone() {
                failed.entry(failure).or_insert((index, BTreeSet::new())).1.insert(&bundle.name);
            }
        }
    }
    let problem = |((rule, what), (index, names)): ((Rule, String), (usize, BTreeSet<&str>))| {
        let names: Vec<&str> = names.into_iter().collect();
        let who = some_of(&names);
        let (message, fix) = match rule {
            Rule::DependencyUnmet => (
                format!("this catalog does not provide {what}, required by {who}"),
                "Add a provider, or make sure that every cluster has one in another catalog.",
            ),
            _ => (
                format!("resolution fails in every namespace that considers {who}: {what}"),
                "Correct the property. A range takes whole versions and no commas: >=1.0.0 <2.0.0.",
            ),
        };
        Problem::new(rule, message, fix).bundles(&names).property(index)
    };
    failed.into_iter().map(problem).collect()
}
