//! For random operators of real catalogs, a plan passes the check, resolves, and has nothing to spare.

use std::path::PathBuf;
use std::sync::Arc;

use kubectl_olm::catalog::mirror::{ImageSet, filter_catalog};
use kubectl_olm::catalog::{Catalog, Package};
use kubectl_olm::diagnosis::Verdict;
use kubectl_olm::model::{Key, Kind, ObjectRef, Subscription};
use kubectl_olm::render::mirror::configuration;
use kubectl_olm::resolver::upgrades::Subscriber;
use kubectl_olm::resolver::{IndexedCatalog, InstalledCsv, NamespaceProblem, ResolutionVerdict};
use kubectl_olm::source::{fbc, imageset};
use kubectl_olm::views::mirror::{self, SourceCatalog, WantedPackage};
use kubectl_olm::views::operators::ClusterOperators;

const IMAGE: &str = "registry.example.com/catalogs/index:v1";
const CASES: u64 = 200;

/// A new Subscription, or one that has a random bundle of a random channel.
fn subscriber(random: &mut fastrand::Rng, package: &Package) -> Subscriber {
    let channel = random.choice(package.channels.values()).unwrap();
    let bundle = &package.bundles[&random.choice(&channel.entries).unwrap().name];
    Subscriber {
        object: ObjectRef::new(Kind::Subscription, &package.name, &package.name),
        package: package.name.clone(),
        channels: vec![channel.name.clone()],
        catalogs: vec![Key::new("olm", "index")],
        installed: random.bool().then(|| bundle.into()),
        starting_csv: String::new(),
        v1: None,
    }
}

fn csv(source: &Catalog, subscriber: &Subscriber) -> Option<InstalledCsv> {
    let bundle = &source.packages[&subscriber.package].bundles[&subscriber.installed.as_ref()?.csv];
    Some(InstalledCsv::of_bundle(&subscriber.package, bundle))
}

/// Whether the resolver takes the operator, round after round, to the head of its channel in `source`.
fn reaches_head(source: &Catalog, served: &Catalog, subscriber: &Subscriber) -> bool {
    let mut subscription = Subscription::default();
    subscription.metadata.name = "own".into();
    let spec = &mut subscription.spec;
    (spec.package, spec.channel) = (subscriber.package.clone(), subscriber.channels[0].clone());
    (spec.source_namespace, spec.source) = ("olm".into(), "index".into());
    let mut problem = NamespaceProblem::new("team");
    problem.installed.extend(csv(source, subscriber));
    subscription.status.installed_csv = problem.installed.iter().map(|csv| &*csv.name).collect();
    subscription.status.current_csv = subscription.status.installed_csv.clone();
    problem.subscriptions.push(subscription);
    problem.catalogs.push(IndexedCatalog::new(Key::new("olm", "index"), 0, Some(served)));
    for _ in 0..200 {
        let round = problem.solve();
        if round.verdict != ResolutionVerdict::Resolved {
            return false;
        } else if round.install.is_empty() {
            break;
        }
        problem.advance(&round.install);
    }
    let head =
        source.packages[&subscriber.package].channels[&subscriber.channels[0]].head().unwrap();
    problem.installed.iter().any(|csv| csv.name == head.name)
}

#[test]
#[ignore = "needs real catalogs in $KUBECTL_OLM_SHARED/data/catalogs"]
fn a_plan_passes_the_check_and_resolves_and_needs_each_package() {
    let shared = PathBuf::from(std::env::var_os("KUBECTL_OLM_SHARED").expect("KUBECTL_OLM_SHARED"));
    let source = Arc::new(fbc::load_folder(&shared.join("data/catalogs")).unwrap());
    let sources = [SourceCatalog {
        image: IMAGE.into(),
        content: source.clone(),
        is_named: true,
        images: None,
    }];
    let (mut tried, mut with_dependency) = (0, 0);
    for seed in 0..CASES {
        let mut random = fastrand::Rng::with_seed(seed);
        let packages = random.choose_multiple(source.packages.values(), 5);
        let mut all: Vec<_> =
            packages.into_iter().map(|package| subscriber(&mut random, package)).collect();
        // Some need a package that these catalogs lack.
        all.retain(|one| reaches_head(&source, &source, one));
        if all.len() < 2 {
            continue;
        }
        let cluster = |subscribers: Vec<Subscriber>| ClusterOperators {
            csvs: subscribers
                .iter()
                .map(|one| (one.package.clone(), Vec::from_iter(csv(&source, one))))
                .collect(),
            subscribers,
            images: vec![(Key::new("olm", "index"), IMAGE.into())],
            is_complete: true,
            ..ClusterOperators::default()
        };
        let (new, running): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|one| one.installed.is_none());
        let named =
            new.iter().map(|one| format!("{}:{}", one.package, one.channels[0]).parse().unwrap());
        let plan =
            mirror::plan(&sources, &[cluster(running)], &named.collect::<Vec<WantedPackage>>())
                .unwrap();
        let text = configuration(&plan.body);

        let judge = |set: &ImageSet| {
            let check =
                mirror::check("plan", set, &[Ok(source.clone())], &[cluster(all.clone())]).body;
            let kept = filter_catalog(&source, &set.catalogs[0]).kept;
            (check.verdict, all.iter().all(|one| reaches_head(&source, &kept, one)), check.findings)
        };
        let set = imageset::read(text.as_bytes());
        let (verdict, resolves, findings) = judge(&set);
        assert_eq!(
            (verdict, resolves),
            (Verdict::Healthy, true),
            "seed {seed}\n{text}{findings:#?}"
        );
        for index in 0..set.catalogs[0].packages.len() {
            let mut smaller = set.clone();
            let dropped = smaller.catalogs[0].packages.remove(index).name;
            let (verdict, resolves, _) = judge(&smaller);
            assert_eq!(
                (verdict, resolves),
                (Verdict::Broken, false),
                "seed {seed} without {dropped}\n{text}"
            );
        }
        tried += 1;
        with_dependency += usize::from(set.catalogs[0].packages.len() > all.len());
    }
    eprintln!("{tried} plans, {with_dependency} with a dependency");
    assert!(tried > CASES * 9 / 10 && with_dependency >= 10);
}
