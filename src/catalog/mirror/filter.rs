//! oc-mirror's `FilterCatalog`, from the library sherine-k/catalog-filter.

use std::collections::{BTreeMap, BTreeSet};

use super::channel::kept_names;
use super::{CatalogSelection, ConfigRefusal, PackageSelection};
use crate::catalog::rules::{self, Problem, Rule, some_of};
use crate::catalog::version::Version;
use crate::catalog::{Catalog, Channel, Package};

#[derive(Debug, Default)]
pub struct FilteredCatalog {
    /// What is kept of the packages that are not refused.
    pub kept: Catalog,
    /// By package.
    pub refusals: BTreeMap<String, ConfigRefusal>,
    /// What opm refuses in `kept`.
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct FilteredPackage {
    pub kept: Package,
    /// What opm refuses in it.
    pub problems: Vec<Problem>,
}

/// A package or a channel that the catalog lacks is passed over without a word, as oc-mirror does.
pub fn filter_catalog(source: &Catalog, selection: &CatalogSelection) -> FilteredCatalog {
    let whole = PackageSelection { lines: selection.lines, ..PackageSelection::default() };
    let listed: BTreeMap<_, _> = selection.packages.iter().map(|p| (&p.name, p)).collect();
    let mut result = FilteredCatalog::default();
    for (name, package) in &source.packages {
        let wanted = if listed.is_empty() { Some(&whole) } else { listed.get(name).copied() };
        match wanted.map(|wanted| filter_package(package, wanted, selection.full)) {
            Some(Ok(FilteredPackage { kept, problems })) => {
                result.kept.packages.insert(name.clone(), kept);
                result.problems.extend(problems);
            }
            Some(Err(refusal)) => drop(result.refusals.insert(name.clone(), refusal)),
            None => {}
        }
    }
    result
}

pub fn filter_package(
    source: &Package,
    selection: &PackageSelection,
    full: bool,
) -> Result<FilteredPackage, ConfigRefusal> {
    let is_listed =
        |c: &&Channel| selection.channels.is_empty() || selection.channel(&c.name).is_some();
    let channels: Vec<&Channel> = source.channels.values().filter(is_listed).collect();
    let is_copied_whole = full && selection.name.is_empty();
    let unversioned = source.bundles.values().find(|b| Version::parse(&b.version).is_err());
    if let Some(bundle) = unversioned.filter(|_| !is_copied_whole) {
        let message = format!("bundle {} in the catalog has no valid version", bundle.name);
        return Err(ConfigRefusal::new(selection.lines.first, message, "Leave its package out."));
    }
    let mut kept = Package {
        name: source.name.clone(),
        default_channel: default_channel(source, selection, &channels)?,
        deprecation: source.deprecation.clone(),
        ..Package::default()
    };
    let mut problems = Vec::new();
    for channel in channels {
        let names = kept_of_channel(source, channel, selection, full)?;
        if names.is_empty() && !full {
            problems.extend(dangling_deprecation(source, channel));
            continue;
        }
        let bundles = names.iter().filter_map(|name| source.bundles.get(*name));
        kept.bundles.extend(bundles.map(|bundle| (bundle.name.clone(), bundle.clone())));
        let mut channel = channel.clone();
        channel.entries.retain(|entry| names.contains(entry.name.as_str()));
        kept.channels.insert(channel.name.clone(), channel);
    }
    problems.extend(rules::check_package(&kept));
    Ok(FilteredPackage { kept, problems })
}

/// The filter's `setDefaultChannel`. It runs before ranges empty any channel.
fn default_channel(
    source: &Package,
    selection: &PackageSelection,
    channels: &[&Channel],
) -> Result<String, ConfigRefusal> {
    let is_overridden = !selection.default_channel.is_empty();
    let name = if is_overridden { &selection.default_channel } else { &source.default_channel };
    if name.is_empty() || selection.name.is_empty() || channels.iter().any(|c| c.name == *name) {
        return Ok(name.clone());
    }
    let message = match is_overridden {
        true => {
            format!("the defaultChannel of {}, {name}, is not a channel that is kept", source.name)
        }
        false => format!("the default channel of {}, {name}, is left out", source.name),
    };
    let names: Vec<&str> = source.channels.keys().map(String::as_str).collect();
    let fix = format!("Set defaultChannel to a channel that is kept. It has {}.", some_of(&names));
    Err(ConfigRefusal::new(selection.lines.first, message, fix))
}

fn kept_of_channel<'p>(
    source: &'p Package,
    channel: &'p Channel,
    selection: &PackageSelection,
    full: bool,
) -> Result<BTreeSet<&'p str>, ConfigRefusal> {
    let bounds = selection.bounds_of(&channel.name);
    let line = selection.channel(&channel.name).map_or(selection.lines.first, |own| own.line);
    let title = format!("channel {} of {}", channel.name, source.name);
    let refuse = |message: String, fix: &str| ConfigRefusal::new(line, message, fix);
    if full && bounds.is_set() {
        let message = format!("{title} has a version range, and its catalog has `full: true`");
        return Err(refuse(message, "Remove the range, or `full: true`."));
    }
    if full {
        return Ok(channel.entries.iter().map(|entry| entry.name.as_str()).collect());
    }
    let names = kept_names(source, channel, bounds).map_err(|why| {
        refuse(format!("{title} cannot be filtered: {why}"), "Leave the channel out.")
    })?;
    // The filter compares with the catalog's default here, whatever `defaultChannel` says.
    if names.is_empty() && channel.name == source.default_channel {
        let message = format!("no version in {title}, its default, is {}", bounds.range());
        return Err(refuse(message, "Widen the range, or leave the channel out."));
    }
    Ok(names)
}

/// The filter drops a channel that its range empties, but not the notice that deprecates it.
fn dangling_deprecation(source: &Package, channel: &Channel) -> Option<Problem> {
    channel.deprecation.as_ref()?;
    let message = format!(
        "the range leaves nothing of channel {} of {}, but its deprecation stays",
        channel.name, source.name
    );
    let problem = Problem::new(Rule::DeprecationDangling, message, "Leave the channel out.");
    Some(problem.package(&source.name).channel(&channel.name))
}
