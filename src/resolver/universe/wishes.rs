//! The bundles that would satisfy a Subscription.

use std::collections::HashSet;

use super::{Listing, NodeId, Universe, Wish};
use crate::catalog::{Channel, Package};
use crate::model::text::list;
use crate::model::{Object, Subscription};
use crate::resolver::{Cause, Conflict};

impl<'a> Universe<'a> {
    /// A Subscription that is at fault itself gets a flaw and a blank, so it is not blamed twice.
    pub(super) fn wish(&mut self, subscription: &'a Subscription) -> Wish<'a> {
        let installed = &self.problem.installed;
        let current = installed.iter().position(|c| subscription.installed_csv() == Some(&c.name));
        let mut options = self.candidates(subscription, current).unwrap_or_else(|(cause, what)| {
            let summary = format!("Subscription {} names {what}", subscription.name());
            self.flaw(Conflict::plain(cause, summary));
            vec![self.blank(String::new())]
        });
        options.extend(current);
        Wish { subscription, options, current }
    }

    fn candidates(
        &mut self,
        subscription: &'a Subscription,
        current: Option<NodeId>,
    ) -> Result<Vec<NodeId>, (Cause, String)> {
        let (problem, spec, catalog) = (self.problem, &subscription.spec, subscription.catalog());
        if catalog.name.is_empty() && catalog.namespace.is_empty() {
            let doubt = format!("Subscription {} names no catalog", subscription.name());
            return Ok(vec![self.blank(doubt)]);
        }
        let Some(shelf) = problem.shelves.iter().position(|shelf| shelf.key == catalog) else {
            let seen = list(problem.shelves.iter().map(|shelf| &shelf.key));
            let what = format!("catalog {catalog}, but its namespace sees {seen}");
            return Err((Cause::CatalogMissing, what));
        };
        if problem.shelves[shelf].content.is_none() {
            return Ok(vec![self.blank_for_shelf(shelf)]);
        }
        let package = problem.shelves[shelf].package(&spec.package).ok_or_else(|| {
            (Cause::PackageMissing, format!("package {}, which {catalog} lacks", spec.package))
        })?;
        let channels = package.channels_for(&spec.channel);
        if channels.is_empty() {
            let (name, offered) = (&package.name, list(package.channels.keys()));
            let what = format!("channel {}, but package {name} has {offered}", spec.channel);
            return Err((Cause::ChannelMissing, what));
        }

        // `startingCSV` is matched before the channel is ordered, so it can name a skipped bundle.
        if current.is_none() && !spec.starting_csv.is_empty() {
            let copies = self.copies(shelf, package, &channels, &spec.starting_csv);
            if copies.is_empty() {
                let place = if spec.channel.is_empty() { "package" } else { "channel" };
                let what = format!("startingCSV {}, which its {place} lacks", spec.starting_csv);
                return Err((Cause::StartingCsvMissing, what));
            }
            return Ok(copies);
        }

        let installed = current.map(|node| &problem.installed[node]);
        let installed = installed.map(|csv| (&csv.name, csv.version.to_string()));
        let mut candidates = Vec::new();
        let mut seen = HashSet::new();
        for channel in &channels {
            let Some(order) = self.ordered(shelf, package, channel) else {
                return Ok(vec![self.blank(String::new())]);
            };
            for entry in order {
                let leads_on = installed.as_ref().is_none_or(|(n, v)| entry.upgrades_from(n, v));
                if leads_on && seen.insert(&entry.name) {
                    candidates.extend(self.copies(shelf, package, &channels, &entry.name));
                }
            }
        }
        Ok(candidates)
    }

    /// A bundle in each channel that has it. OLM takes one at random, most often the last by name.
    fn copies(
        &mut self,
        shelf: usize,
        package: &'a Package,
        channels: &[&'a Channel],
        name: &str,
    ) -> Vec<NodeId> {
        let Some(bundle) = package.bundles.get(name) else { return Vec::new() };
        let mut holders: Vec<_> = channels.iter().filter(|c| c.entry(name).is_some()).collect();
        holders.sort_by(|a, b| b.name.cmp(&a.name));
        let listing = |channel| Listing { shelf, package, channel, bundle };
        holders.into_iter().map(|channel| self.node(listing(channel))).collect()
    }
}
