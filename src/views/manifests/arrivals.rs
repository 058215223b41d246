//! What OLM says of a CSV only after its plan has completed.

use std::collections::BTreeSet;

use crate::catalog::requirement::Provider;
use crate::catalog::{Bundle, InstallMode};
use crate::diagnosis::{Code, Context, Finding, Fix};
use crate::model::text::list;
use crate::model::{BundleKey, Object, OperatorGroup};
use crate::resolver::{Install, Resolution};

/// A CSV that would be installed, and the group that it would join.
struct Arrival<'a> {
    group: &'a OperatorGroup,
    install: &'a Install,
    bundle: &'a Bundle,
}

pub fn check(cx: &Context, resolutions: &[Resolution]) -> Vec<Finding> {
    let installs =
        resolutions.iter().flat_map(|r| r.install.iter().map(|install| (&r.namespace, install)));
    let arrivals: Vec<Arrival> = installs
        .filter_map(|(namespace, install)| {
            let Install { package, channel, csv, .. } = install.clone();
            let bundle = cx
                .bundle(&install.catalog, &BundleKey { package, channel, name: Some(csv) })
                .found()?;
            Some(Arrival { group: cx.group(namespace)?, install, bundle })
        })
        .collect();
    let mut findings = Vec::new();
    for (index, arrival) in arrivals.iter().enumerate() {
        let finding =
            install_mode(cx, arrival).or_else(|| overlap(cx, arrival, &arrivals[..index]));
        let neighbours = cx.subscriptions_in(arrival.group.namespace());
        let owners = &arrival.install.subscriptions;
        let held_up =
            neighbours.filter(|s| owners.is_empty() || owners.iter().any(|name| name == s.name()));
        findings.extend(finding.map(|finding| finding.affects(held_up)));
        findings.extend(deprecation(cx, arrival));
    }
    for group in resolutions.iter().filter_map(|resolution| cx.group(&resolution.namespace)) {
        findings.extend(running_misfit(cx, group));
        let account = &group.spec.service_account_name;
        if !account.is_empty() {
            let what = format!("ServiceAccount {}/{account}", group.namespace());
            cx.skip(what, "whether it may install the operators shows only when OLM tries");
        }
    }
    findings
}

fn install_mode(cx: &Context, Arrival { group, bundle, .. }: &Arrival) -> Option<Finding> {
    let Some(supported) = bundle.install_modes.as_ref().filter(|modes| !modes.is_empty()) else {
        cx.skip(format!("the install modes of {}", bundle.name), "its catalog does not give them");
        return None;
    };
    let finding = misfit(group, &bundle.name, supported)?;
    Some(finding.fix(Fix::advice("Give the group targets that the operator supports, or install it in a namespace of its own.")))
}

/// New targets fail an operator that runs well today.
fn running_misfit(cx: &Context, group: &OperatorGroup) -> Option<Finding> {
    let mut running = cx
        .objects
        .csvs
        .seen_in(group.namespace())
        .filter(|csv| csv.has_succeeded() && !csv.spec.install_modes.is_empty());
    running.find_map(|csv| {
        let finding =
            misfit(group, csv.name(), &csv.install_modes())?.affects(cx.subscriptions_of_csv(csv));
        Some(finding.fix(Fix::advice("Keep targets that every running operator supports.")))
    })
}

fn misfit(group: &OperatorGroup, csv: &str, supported: &BTreeSet<InstallMode>) -> Option<Finding> {
    let targets = group.targets();
    let needed = Some(targets.modes_needed(group.namespace()))
        .filter(|needed| !needed.is_subset(supported))?;
    let summary = format!("{csv} cannot watch what OperatorGroup {} targets", group.key());
    let finding = Finding::new(Code::OperatorGroupInstallMode, group.reference(), summary)
        .note(
            "Group",
            format!("it targets {targets}, which takes the install mode {}", list(&needed)),
        )
        .note("Operator", format!("{csv} supports {}", list(supported)));
    Some(finding)
}

/// `earlier` are the other CSVs of the same manifests, which no group lists yet.
fn overlap(cx: &Context, arrival: &Arrival, earlier: &[Arrival]) -> Option<Finding> {
    let (group, wanted) = (arrival.group, arrival.apis());
    let provides = |rival: &OperatorGroup, api: &String| {
        rival.provided_apis().any(|provided| provided == api)
            || earlier
                .iter()
                .any(|other| other.group.key() == rival.key() && other.apis().contains(api))
    };
    let others = cx.objects.groups.seen().filter(|rival| rival.namespace() != group.namespace());
    let (rival, api) = (others.filter(|rival| group.overlaps(rival)))
        .find_map(|rival| Some((rival, wanted.iter().find(|api| provides(rival, api))?)))?;
    let summary = format!(
        "OperatorGroup {} overlaps {}, which provides the same API",
        group.key(),
        rival.key()
    );
    let finding = Finding::new(Code::OperatorGroupOverlap, group.reference(), summary)
        .note(
            "Group",
            format!(
                "{} watches {} and would get {}",
                group.key(),
                group.targets(),
                arrival.install.csv
            ),
        )
        .cite(
            "Rival",
            rival,
            format!("{} watches {} and provides {api}", rival.key(), rival.targets()),
        )
        .fix(Fix::advice("Keep one install, or give the two groups targets that do not meet."));
    Some(finding)
}

fn deprecation(cx: &Context, Arrival { group, install, bundle }: &Arrival) -> Option<Finding> {
    let subscription =
        cx.objects.subscriptions.get(group.namespace(), install.subscriptions.first()?).found()?;
    let package = cx.content_at_hand(&install.catalog)?.packages.get(&install.package)?;
    let notices = [
        ("package", &package.name, &package.deprecation),
        ("channel", &install.channel, &package.channels.get(&install.channel)?.deprecation),
        ("version", &bundle.name, &bundle.deprecation),
    ];
    let (what, name, notice) = notices
        .into_iter()
        .find_map(|(what, name, notice)| Some((what, name, notice.as_ref()?)))?;
    let summary =
        format!("Subscription {} would be on the deprecated {what} {name}", subscription.key());
    let finding = Finding::new(Code::SubscriptionDeprecated, subscription.reference(), summary);
    Some(
        finding
            .note("Notice", notice)
            .fix(Fix::advice("Follow the publisher's notice."))
            .affects([subscription]),
    )
}

impl Arrival<'_> {
    /// Each as `Kind.version.group`, the way a group lists them.
    fn apis(&self) -> Vec<String> {
        let apis = Provider::of(&self.install.package, self.bundle).apis.into_iter();
        apis.map(|api| format!("{}.{}.{}", api.kind, api.version, api.group)).collect()
    }
}
