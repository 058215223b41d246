//! The bundles that would satisfy a Subscription.

use std::collections::HashSet;

use super::variables::{CatalogEntry, SubscriptionOptions, VariableId, Variables};
use crate::catalog::{Channel, Package};
use crate::model::text::list;
use crate::model::{Object, Subscription};
use crate::resolver::{Conflict, ConflictCause};

impl<'a> Variables<'a> {
    /// A Subscription that is at fault itself gets an error and an unknown variable, so that it is
    /// not blamed twice.
    pub(super) fn options_of(&mut self, subscription: &'a Subscription) -> SubscriptionOptions<'a> {
        let installed = &self.problem.installed;
        let current = installed.iter().position(|c| subscription.installed_csv() == Some(&c.name));
        let mut options = self.candidates(subscription, current).unwrap_or_else(|(cause, what)| {
            let summary = format!("Subscription {} names {what}", subscription.name());
            self.add_error(Conflict::plain(cause, summary));
            vec![self.unknown(String::new())]
        });
        options.extend(current);
        SubscriptionOptions { subscription, options, current }
    }

    fn candidates(
        &mut self,
        subscription: &'a Subscription,
        current: Option<VariableId>,
    ) -> Result<Vec<VariableId>, (ConflictCause, String)> {
        let (problem, spec, key) = (self.problem, &subscription.spec, subscription.catalog());
        if key.name.is_empty() && key.namespace.is_empty() {
            let reason = format!("Subscription {} names no catalog", subscription.name());
            return Ok(vec![self.unknown(reason)]);
        }
        let Some(catalog) = problem.catalogs.iter().position(|catalog| catalog.key == key) else {
            let seen = list(problem.catalogs.iter().map(|catalog| &catalog.key));
            let what =
                format!("catalog {key}, but the catalogs visible to its namespace are {seen}");
            return Err((ConflictCause::CatalogMissing, what));
        };
        if problem.catalogs[catalog].content.is_none() {
            return Ok(vec![self.unknown_for_catalog(catalog)]);
        }
        let package = problem.catalogs[catalog].package(&spec.package).ok_or_else(|| {
            (
                ConflictCause::PackageMissing,
                format!("package {}, which is not in catalog {key}", spec.package),
            )
        })?;
        let channels = package.channels_for(&spec.channel);
        if channels.is_empty() {
            let (name, existing) = (&package.name, list(package.channels.keys()));
            let what = format!("channel {}, but package {name} has {existing}", spec.channel);
            return Err((ConflictCause::ChannelMissing, what));
        }

        // `startingCSV` is matched before the channel is ordered, so it can name a skipped bundle.
        if current.is_none() && !spec.starting_csv.is_empty() {
            let copies = self.copies(catalog, package, &channels, &spec.starting_csv);
            if copies.is_empty() {
                let place = if spec.channel.is_empty() { "package" } else { "channel" };
                let what =
                    format!("startingCSV {}, which is not in its {place}", spec.starting_csv);
                return Err((ConflictCause::StartingCsvMissing, what));
            }
            return Ok(copies);
        }

        let installed = current.map(|id| problem.installed[id].bundle_version());
        let mut candidates = Vec::new();
        let mut seen = HashSet::new();
        for channel in &channels {
            let entries = match &installed {
                None => channel.order(),
                Some(installed) => {
                    problem.catalogs[catalog].upgrade_graph(package, channel).map(|graph| {
                        graph
                            .successors(installed)
                            .into_iter()
                            .filter_map(|next| channel.entry(&next.csv))
                            .collect()
                    })
                }
            };
            let entries = match entries {
                Ok(entries) => entries,
                Err(error) => return Ok(vec![self.unordered(catalog, package, channel, &error)]),
            };
            for entry in entries.into_iter().filter(|entry| seen.insert(&entry.name)) {
                candidates.extend(self.copies(catalog, package, &channels, &entry.name));
            }
        }
        Ok(candidates)
    }

    /// A bundle in each channel that has it. OLM takes one at random, most often the last by name.
    fn copies(
        &mut self,
        catalog: usize,
        package: &'a Package,
        channels: &[&'a Channel],
        name: &str,
    ) -> Vec<VariableId> {
        let Some(bundle) = package.bundles.get(name) else { return Vec::new() };
        let mut holders: Vec<_> = channels.iter().filter(|c| c.entry(name).is_some()).collect();
        holders.sort_by(|a, b| b.name.cmp(&a.name));
        let entry = |channel| CatalogEntry { catalog, package, channel, bundle };
        holders.into_iter().map(|channel| self.variable(entry(channel))).collect()
    }
}
