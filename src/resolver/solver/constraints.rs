//! The constraints that a solution must satisfy. An explanation is a few of them.

use std::collections::{BTreeMap, HashMap};

use super::variables::{SubscriptionOptions, VariableId, Variables};
use crate::catalog::requirement::Gvk;

#[derive(Debug, Clone)]
pub enum Constraint {
    OneOf {
        subscription_id: usize,
        options: Vec<VariableId>,
    },
    /// An installed CSV that no Subscription owns.
    Mandatory(VariableId),
    /// The versions of one package that share a requirement, so that it is reported once.
    Requires {
        ids: Vec<VariableId>,
        dependency: usize,
    },
    Prohibited {
        ids: Vec<VariableId>,
        why: String,
    },
    AtMostOne {
        ids: Vec<VariableId>,
        of: Uniqueness,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Uniqueness {
    Package(String),
    Api(Gvk),
}

impl Variables<'_> {
    pub(super) fn derive_constraints(&self) -> Vec<Constraint> {
        let mut constraints: Vec<Constraint> = (self.subscriptions.iter().enumerate())
            .map(|(subscription_id, SubscriptionOptions { options, .. })| Constraint::OneOf {
                subscription_id,
                options: options.clone(),
            })
            .collect();
        let installed = self.problem.installed.iter().enumerate();
        let unowned = installed.filter(|(_, csv)| self.problem.owner_of(csv).is_none());
        constraints.extend(unowned.map(|(id, _)| Constraint::Mandatory(id)));

        let mut requires: BTreeMap<(usize, &str), Vec<VariableId>> = BTreeMap::new();
        let mut prohibited: BTreeMap<(&str, String), Vec<VariableId>> = BTreeMap::new();
        let mut packages: BTreeMap<&str, Vec<VariableId>> = BTreeMap::new();
        let mut apis: HashMap<&Gvk, Vec<VariableId>> = HashMap::new();
        for (id, variable) in self.all.iter().enumerate() {
            let provider = &variable.provider;
            let mut prohibit =
                |why: String| prohibited.entry((provider.package, why)).or_default().push(id);
            for dependency in &variable.requires {
                requires.entry((*dependency, provider.package)).or_default().push(id);
            }
            if provider.is_prohibited {
                prohibit("an olm.deprecated property".to_owned());
            }
            // OLM counts a repeat as a second provider, so the bundle conflicts with itself.
            for (package, _) in &provider.packages {
                if !join(packages.entry(package).or_default(), id) {
                    prohibit("a repeated olm.package property".to_owned());
                }
            }
            for api in &provider.apis {
                if !join(apis.entry(api).or_default(), id) {
                    prohibit(format!("a repeated olm.gvk property for the API {api}"));
                }
            }
        }
        constraints.extend(
            requires
                .into_iter()
                .map(|((dependency, _), ids)| Constraint::Requires { ids, dependency }),
        );
        constraints.extend(
            prohibited.into_iter().map(|((_, why), ids)| Constraint::Prohibited { ids, why }),
        );

        let shared = packages.into_iter().filter(|(_, ids)| ids.len() > 1);
        constraints.extend(shared.map(|(name, ids)| Constraint::AtMostOne {
            ids,
            of: Uniqueness::Package(name.to_owned()),
        }));
        // An upgrade excludes the CSV that it replaces, even one whose package is unknown to OLM.
        for wanted in &self.subscriptions {
            let named = wanted.options.iter().filter(|id| !self.name(**id).is_empty());
            let ids: Vec<VariableId> = named.copied().collect();
            if wanted.current.is_some() && self.spans_packages(&ids) {
                let of = Uniqueness::Package(wanted.subscription.spec.package.clone());
                constraints.push(Constraint::AtMostOne { ids, of });
            }
        }
        let contested: BTreeMap<_, _> =
            apis.into_iter().filter(|(_, ids)| self.spans_packages(ids)).collect();
        constraints.extend(
            (contested.into_iter())
                .map(|(api, ids)| Constraint::AtMostOne { ids, of: Uniqueness::Api(api.clone()) }),
        );
        constraints
    }

    /// If not, the constraint of their package already keeps them apart.
    fn spans_packages(&self, ids: &[VariableId]) -> bool {
        let package = |id: VariableId| self.all[id].provider.packages.first().map(|(name, _)| name);
        ids.windows(2)
            .any(|pair| package(pair[0]).is_none() || package(pair[0]) != package(pair[1]))
    }
}

/// `false` if the variable has just joined already.
fn join(ids: &mut Vec<VariableId>, id: VariableId) -> bool {
    let is_new = ids.last() != Some(&id);
    if is_new {
        ids.push(id);
    }
    is_new
}
