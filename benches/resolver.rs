//! Resolves 30 Subscriptions against real catalogs, beside OLM's own resolver.
//!
//! `KUBECTL_OLM_SHARED` names the folder that holds `data/catalogs`. `KUBECTL_OLM_RESOLVER_BASELINE`
//! names the program to compare with; docs/performance.md says what it reads and prints.
#![allow(clippy::print_stdout)]

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kubectl_olm::catalog::{Bundle, Catalog, Entry, Package};
use kubectl_olm::model::{Key, Subscription};
use kubectl_olm::resolver::{IndexedCatalog, NamespaceProblem, Resolution, ResolutionVerdict};
use kubectl_olm::source::fbc;
use serde_json::{Value, json};

const SUBSCRIPTIONS: usize = 30;
const GROWTH: usize = 10;
const RUNS: usize = 40;
const LEAST_SPEEDUP: f64 = 10.0;
const MOST_SLOWDOWN: f64 = 12.0;

fn main() -> Result<()> {
    let Some(shared) = std::env::var_os("KUBECTL_OLM_SHARED") else {
        println!("Nothing measured: KUBECTL_OLM_SHARED names no folder with data/catalogs.");
        return Ok(());
    };
    let catalog = fbc::load_folder(&PathBuf::from(shared).join("data/catalogs"))?;
    let packages = compatible_packages(&catalog);
    ensure!(packages.len() == SUBSCRIPTIONS, "only {} packages go together", packages.len());

    let catalogs = [&catalog, &wider(&catalog), &deeper(&catalog)];
    let [ours, wide, deep] = fastest(catalogs, &packages)?;
    let resolution = resolve(&catalog, &packages);
    let installs = resolution.install.len();
    println!(
        "{SUBSCRIPTIONS} Subscriptions, {} bundles, {installs} CSVs: {ours:.2?}",
        size(&catalog)
    );
    for (how, grown, took) in [("packages", catalogs[1], wide), ("versions", catalogs[2], deep)] {
        let slowdown = took.div_duration_f64(ours);
        println!(
            "{GROWTH} times the {how}, {} bundles: {took:.2?}, {slowdown:.1} times",
            size(grown)
        );
        ensure!(slowdown <= MOST_SLOWDOWN, "that is more than {MOST_SLOWDOWN} times as long");
    }

    let Some(program) = std::env::var_os("KUBECTL_OLM_RESOLVER_BASELINE") else {
        println!("Not compared with OLM: KUBECTL_OLM_RESOLVER_BASELINE names no program.");
        return Ok(());
    };
    let answer = baseline(Path::new(&program), &catalog, &packages)?;
    let names: Vec<&str> = resolution.install.iter().map(|install| &*install.csv).collect();
    ensure!(answer["install"] == json!(names), "OLM answers otherwise: {answer}");
    let theirs = Duration::try_from_secs_f64(answer["seconds"].as_f64().context("no seconds")?)?;
    let speedup = theirs.div_duration_f64(ours);
    println!("OLM's resolver, same answer: {theirs:.2?}, {speedup:.0} times as long");
    ensure!(speedup >= LEAST_SPEEDUP, "that is less than {LEAST_SPEEDUP} times as long");
    Ok(())
}

/// From scratch, so that building the index of APIs counts.
fn resolve(catalog: &Catalog, packages: &[&Package]) -> Resolution {
    let mut problem = NamespaceProblem::new("team");
    problem.catalogs.push(IndexedCatalog::new(Key::new("team", "catalog"), 0, Some(catalog)));
    for package in packages {
        let mut subscription = Subscription::default();
        subscription.metadata.name.clone_from(&package.name);
        subscription.spec.package.clone_from(&package.name);
        subscription.spec.channel.clone_from(&package.default_channel);
        subscription.spec.source = "catalog".into();
        subscription.spec.source_namespace = "team".into();
        problem.subscriptions.push(subscription);
    }
    problem.solve()
}

/// The runs take turns, so that a busy moment of the machine hits all alike.
fn fastest<const N: usize>(
    catalogs: [&Catalog; N],
    packages: &[&Package],
) -> Result<[Duration; N]> {
    let mut best = [Duration::MAX; N];
    for _ in 0..RUNS {
        for (catalog, best) in catalogs.iter().zip(&mut best) {
            let start = Instant::now();
            let resolution = resolve(catalog, packages);
            *best = start.elapsed().min(*best);
            ensure!(resolution.verdict == ResolutionVerdict::Resolved, "it fails: {resolution:?}");
        }
    }
    Ok(best)
}

/// The first packages by name that OLM installs together, with no choice left to chance.
fn compatible_packages(catalog: &Catalog) -> Vec<&Package> {
    let mut chosen = Vec::new();
    for package in catalog.packages.values() {
        chosen.push(package);
        let resolution = resolve(catalog, &chosen);
        let is_sure =
            resolution.verdict == ResolutionVerdict::Resolved && resolution.ties.is_empty();
        if !is_sure || chosen.len() > SUBSCRIPTIONS {
            chosen.pop();
        }
    }
    chosen
}

fn size(catalog: &Catalog) -> usize {
    catalog.packages.values().map(|package| package.bundles.len()).sum()
}

/// With further copies of every package, each with APIs of its own.
fn wider(catalog: &Catalog) -> Catalog {
    let mut grown = catalog.clone();
    for (copy, original) in (1..GROWTH).flat_map(|n| catalog.packages.values().map(move |p| (n, p)))
    {
        let mut package = original.clone();
        package.name = format!("copy{copy}-{}", original.name);
        for property in package.bundles.values_mut().flat_map(|bundle| &mut bundle.properties) {
            for field in ["\"group\":\"", "\"packageName\":\""] {
                property.value = property.value.replace(field, &format!("{field}copy{copy}-"));
            }
        }
        grown.packages.insert(package.name.clone(), package);
    }
    grown
}

/// With a run of further builds behind every bundle, so that every channel is that much longer.
fn deeper(catalog: &Catalog) -> Catalog {
    let build = |name: &str, n: usize| if n == 0 { name.to_owned() } else { format!("{name}-{n}") };
    let mut grown = catalog.clone();
    for package in grown.packages.values_mut() {
        let builds = package.bundles.values().flat_map(|bundle| {
            (0..GROWTH).map(|n| Bundle { name: build(&bundle.name, n), ..bundle.clone() })
        });
        package.bundles = builds.map(|bundle| (bundle.name.clone(), bundle)).collect();
        for channel in package.channels.values_mut() {
            let builds = channel.entries.iter().flat_map(|entry| {
                (0..GROWTH).map(|n| Entry {
                    name: build(&entry.name, n),
                    replaces: match n + 1 {
                        GROWTH => entry.replaces.clone(),
                        next => Some(build(&entry.name, next)),
                    },
                    skips: entry.skips.iter().map(|skipped| build(skipped, n)).collect(),
                    skip_range: entry.skip_range.clone(),
                })
            });
            channel.entries = builds.collect();
            channel.entries.sort_by(|a, b| a.name.cmp(&b.name));
        }
    }
    grown
}

fn baseline(program: &Path, catalog: &Catalog, packages: &[&Package]) -> Result<Value> {
    let mut entries = Vec::new();
    for package in catalog.packages.values() {
        let listed = package.channels.values().flat_map(|c| c.entries.iter().map(move |e| (c, e)));
        for (channel, entry) in listed {
            let bundle = package.bundles.get(&entry.name).context("an entry has no bundle")?;
            let properties =
                bundle.properties.iter().map(|p| json!({"type": p.kind, "value": p.value}));
            entries.push(json!({
                "package": package.name, "defaultChannel": package.default_channel,
                "channel": channel.name, "name": entry.name, "version": bundle.version,
                "replaces": entry.replaces, "skips": entry.skips, "skipRange": entry.skip_range,
                "properties": properties.collect::<Vec<_>>(),
            }));
        }
    }
    let subscriptions =
        packages.iter().map(|p| json!({"package": p.name, "channel": p.default_channel}));
    let problem = json!({"entries": entries, "subscriptions": subscriptions.collect::<Vec<_>>()});
    let mut input = tempfile::tempfile()?;
    input.write_all(problem.to_string().as_bytes())?;
    input.rewind()?;
    let output = Command::new(program).stdin(input).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}
