//! The table of packages, and the page of one package.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Kind;
use crate::model::text::list;
use crate::render::{Page, Table, Tone};
use crate::views::graph::version_in;
use crate::views::packages::{ChannelDetails, PackageList, PackageSummary};

pub fn names(page: &mut Page, listing: &PackageList) {
    let names: BTreeSet<&String> = listing.packages.iter().map(|package| &package.name).collect();
    names.into_iter().for_each(|name| page.raw(&Tone::Plain.paint(name)));
}

pub fn table(page: &mut Page, listing: &PackageList, with_headers: bool) {
    let catalogs: BTreeSet<_> = listing.packages.iter().map(|package| &package.catalog).collect();
    let mut table = Table::new(&["NAME", "CATALOG", "CHANNEL", "HEAD"]);
    for package in &listing.packages {
        let PackageSummary { name, catalog, default_channel, .. } = package;
        let is_ambiguous = catalogs.iter().any(|c| c.name == catalog.name && *c != catalog);
        let catalog = if is_ambiguous { catalog.to_string() } else { catalog.name.clone() };
        let head = default_head(package);
        table.row([name.as_str(), &catalog, default_channel, version_in(head).unwrap_or(head)]);
    }
    table.write(page, with_headers);
}

pub fn wide_table(page: &mut Page, listing: &PackageList, with_headers: bool) {
    let headers = ["NAME", "CATALOG", "CHANNEL", "HEAD", "PRIORITY", "DEPRECATED", "CHANNELS"];
    let mut table = Table::new(&headers);
    for package in &listing.packages {
        let channels: Vec<&str> = package.channels.iter().map(|c| c.name.as_str()).collect();
        table.row([
            package.name.as_str(),
            &package.catalog.to_string(),
            &package.default_channel,
            default_head(package),
            &package.priority.to_string(),
            if package.deprecation.is_some() { "yes" } else { "no" },
            &channels.join(","),
        ]);
    }
    table.write(page, with_headers);
}

fn default_head(package: &PackageSummary) -> &str {
    package.channel(&package.default_channel).and_then(|c| c.head.as_deref()).unwrap_or_default()
}

pub fn details(page: &mut Page, listing: &PackageList) {
    for package in &listing.packages {
        let olm = if package.catalog_kind == Kind::ClusterCatalog { " (OLM v1)" } else { "" };
        page.blank();
        page.paragraph(0, Tone::Strong, &format!("{} in {}{olm}", package.name, package.catalog));
        if !package.global {
            let reach = format!("only in namespace {}", package.catalog.namespace);
            field(page, "Visible", Tone::Plain, &reach);
        }
        page.blank();
        channels(page, package);
        page.blank();
        by_channel(page, package, "Modes", |details| match &details.install_modes {
            Some(modes) => vec![list(modes)],
            None => vec!["not known".to_owned()],
        });
        by_channel(page, package, "Requires", |details| match &details.dependencies {
            Some(needs) if needs.is_empty() => vec!["nothing".to_owned()],
            Some(needs) => needs.iter().cloned().collect(),
            None => vec!["not known".to_owned()],
        });
        deprecations(page, package);
    }
    for rivals in listing.packages.chunk_by(|a, b| a.catalog_kind == b.catalog_kind) {
        let text = match rivals {
            [] | [_] => continue,
            [first, ..] if first.catalog_kind == Kind::ClusterCatalog => precedence_v1(rivals),
            _ => precedence(rivals),
        };
        page.blank();
        page.paragraph(0, Tone::Plain, &text);
    }
    if !listing.similar.is_empty() {
        page.blank();
        page.paragraph(0, Tone::Faint, &format!("Similar names: {}.", list(&listing.similar)));
    }
}

fn field(page: &mut Page, label: &str, tone: Tone, text: &str) {
    page.labelled(0, (Tone::Faint, label, 12), tone, text);
}

fn channels(page: &mut Page, package: &PackageSummary) {
    let mut table = Table::new(&["CHANNEL", "HEAD", "BUNDLES", "NOTE"]);
    for channel in &package.channels {
        let notes = [
            (channel.name == package.default_channel, "default"),
            (channel.deprecation.is_some(), "deprecated"),
            (channel.head.is_none(), "no-single-head"),
        ];
        let notes: Vec<&str> = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
        let bundles = channel.details.as_ref().and_then(|details| details.bundles);
        table.row([
            &channel.name,
            channel.head.as_deref().unwrap_or_default(),
            &bundles.map(|number| number.to_string()).unwrap_or_default(),
            &notes.join(","),
        ]);
    }
    table.write(page, true);
}

/// States each fact about the heads once, and names the channels only where they differ.
fn by_channel(
    page: &mut Page,
    package: &PackageSummary,
    mut label: &str,
    facts: impl Fn(&ChannelDetails) -> Vec<String>,
) {
    let headed = package.channels.iter().filter(|channel| channel.head.is_some());
    let mut channels_of: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for channel in headed.clone() {
        for fact in channel.details.iter().flat_map(&facts) {
            channels_of.entry(fact).or_default().push(&channel.name);
        }
    }
    for (mut fact, channels) in channels_of {
        if channels.len() < headed.clone().count() {
            fact = format!("{fact} (in {})", channels.join(", "));
        }
        field(page, std::mem::take(&mut label), Tone::Plain, &fact);
    }
}

fn deprecations(page: &mut Page, package: &PackageSummary) {
    let whole = package.deprecation.iter().map(|message| (message, "the package".to_owned()));
    let channels = (package.channels.iter())
        .filter_map(|c| Some((c.deprecation.as_ref()?, format!("channel {}", c.name))));
    let bundles = package.deprecated_bundles.iter().flatten().map(|b| (&b.message, b.name.clone()));
    let notices: Vec<_> = whole.chain(channels).chain(bundles).collect();
    let mut label = "Deprecated";
    for alike in notices.chunk_by(|a, b| a.0 == b.0) {
        let text = format!("{}: {}", list(alike.iter().map(|notice| &notice.1)), alike[0].0);
        field(page, std::mem::take(&mut label), Tone::Warning, &text);
    }
}

fn precedence_v1(offers: &[PackageSummary]) -> String {
    let top = offers.iter().map(|package| package.priority).max().unwrap_or_default();
    let best: Vec<_> =
        offers.iter().filter(|package| package.priority == top).map(|o| &o.catalog).collect();
    match best[..] {
        [only] => format!(
            "A ClusterExtension takes it from {only}, by its priority of {top}, if that has a bundle that matches."
        ),
        _ => {
            format!("{} tie at priority {top}, so a ClusterExtension needs a selector.", list(best))
        }
    }
}

fn precedence(offers: &[PackageSummary]) -> String {
    let opening = "A Subscription gets the catalog that it names.";
    let Some(winner) = offers.iter().find(|package| package.preferred) else {
        return format!("{opening} Add -n to see which wins for a dependency in a namespace.");
    };
    let rivals = offers.iter().filter(|package| !package.preferred);
    let (rivals, local): (Vec<_>, Vec<_>) = rivals.partition(|package| {
        package.global || package.priority <= winner.priority && !winner.global
    });
    let reason = match rivals.first() {
        None => String::new(),
        Some(next) if next.priority < winner.priority => {
            format!(", by its priority of {} against {}", winner.priority, next.priority)
        }
        Some(next) if next.global && !winner.global => ", as the namespace's own".to_owned(),
        Some(_) => ", by its name, as the priorities are equal".to_owned(),
    };
    let caveat = match local.iter().any(|package| package.priority >= winner.priority) {
        true => " In a namespace with a catalog of its own that one may win: add -n.",
        false => "",
    };
    format!(
        "{opening} For a dependency {} wins{reason}, unless the dependent's own catalog has the \
         package too.{caveat}",
        winner.catalog
    )
}
