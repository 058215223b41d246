//! Random small problems, checked against a search of every possible outcome.

use std::collections::BTreeSet;

use fastrand::Rng;
use kubectl_olm::model::Reader;
use kubectl_olm::resolver::{
    BundleRef, Change, Fact, Fetch, NamespaceProblem, Resolution, ResolutionVerdict,
};
use serde_json::json;

use crate::world::{Release, World, release};

const SEEDS: u64 = 600;
const PACKAGES: usize = 4;
const VERSIONS: usize = 3;

/// For each package, the version that is present.
type Outcome = [Option<usize>; PACKAGES];

#[derive(Debug, Clone, Copy)]
enum Need {
    AtLeast { package: usize, version: usize },
    AtMost { package: usize, version: usize },
    Api(usize),
}

#[derive(Debug)]
struct Bundle {
    needs: Vec<Need>,
    api: Option<usize>,
    is_deprecated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Absent,
    Subscribed,
    Running(usize),
    Unowned(usize),
}

/// Each package has one channel, in which each version replaces the one before.
#[derive(Debug)]
struct Case {
    bundles: [[Bundle; VERSIONS]; PACKAGES],
    states: [State; PACKAGES],
}

impl Case {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let need = |rng: &mut Rng| {
            let (package, version) = (rng.usize(..=PACKAGES), rng.usize(..VERSIONS));
            let api = Need::Api(rng.usize(..3));
            [Need::AtLeast { package, version }, Need::AtMost { package, version }, api]
                [rng.usize(..3)]
        };
        let bundle = |rng: &mut Rng| Bundle {
            needs: (0..rng.usize(..5) / 2).map(|_| need(rng)).collect(),
            api: rng.bool().then(|| rng.usize(..3)),
            is_deprecated: rng.usize(..20) == 0,
        };
        let bundles = std::array::from_fn(|_| std::array::from_fn(|_| bundle(rng)));
        let states =
            std::array::from_fn(|package| match rng.usize(..if package == 0 { 4 } else { 10 }) {
                0..=2 => State::Subscribed,
                3 | 4 => State::Running(rng.usize(..VERSIONS)),
                5 => State::Unowned(rng.usize(..VERSIONS)),
                _ => State::Absent,
            });
        Self { bundles, states }
    }

    fn release(&self, package: usize, version: usize) -> Release {
        let bundle = &self.bundles[package][version];
        let mut release = release(&format!("p{package}.v1.{version}.0"));
        if version > 0 {
            release = release.replaces(&format!("1.{}.0", version - 1));
        }
        if let Some(api) = bundle.api {
            release = release.provides(&format!("Api{api}"));
        }
        if bundle.is_deprecated {
            release = release.with("olm.deprecated", json!({}));
        }
        bundle.needs.iter().fold(release, |release, need| match need {
            Need::AtLeast { package, version } => {
                release.needs(&format!("p{package}"), &format!(">=1.{version}.0"))
            }
            Need::AtMost { package, version } => {
                release.needs(&format!("p{package}"), &format!("<=1.{version}.0"))
            }
            Need::Api(api) => release.needs_api(&format!("Api{api}")),
        })
    }

    fn world(&self) -> World {
        let all = (0..PACKAGES * VERSIONS).map(|n| self.release(n / VERSIONS, n % VERSIONS));
        let world = World::offering(&all.collect::<Vec<_>>());
        self.states.iter().enumerate().fold(world, |world, (package, state)| match *state {
            State::Absent => world,
            State::Subscribed => world.subscribe(&format!("p{package}")),
            State::Running(version) => world.running(&self.release(package, version)),
            State::Unowned(version) => world.csv(&self.release(package, version)),
        })
    }

    fn allows(&self, outcome: &Outcome) -> bool {
        let present = || (0..PACKAGES).filter_map(|p| Some(&self.bundles[p][outcome[p]?]));
        let providers = |api| present().filter(|bundle| bundle.api == Some(api)).count();
        let version_of = |package: usize| outcome.get(package).copied().flatten();
        let is_met = |need: &Need| match *need {
            Need::AtLeast { package, version } => version_of(package).is_some_and(|v| v >= version),
            Need::AtMost { package, version } => version_of(package).is_some_and(|v| v <= version),
            Need::Api(api) => providers(api) > 0,
        };
        let is_kept = |(state, version): (&State, &Option<usize>)| match *state {
            State::Absent => true,
            State::Subscribed => version.is_some(),
            State::Running(now) => *version == Some(now) || *version == Some(now + 1),
            State::Unowned(now) => *version == Some(now),
        };
        self.states.iter().zip(outcome).all(is_kept)
            && present().all(|bundle| !bundle.is_deprecated && bundle.needs.iter().all(is_met))
            && (0..3).all(|api| providers(api) <= 1)
    }

    fn solutions(&self) -> Vec<Outcome> {
        let outcome = |n: usize| {
            std::array::from_fn(|p| {
                (n / (VERSIONS + 1).pow(p as u32) % (VERSIONS + 1)).checked_sub(1)
            })
        };
        let all = (0..(VERSIONS + 1).pow(PACKAGES as u32)).map(outcome);
        all.filter(|outcome| self.allows(outcome)).collect()
    }

    fn outcome_of(&self, resolution: &Resolution) -> Outcome {
        std::array::from_fn(|package| {
            let mut new = resolution.install.iter().filter(|i| i.package == format!("p{package}"));
            match (new.next(), new.next(), self.states[package]) {
                (_, Some(second), _) => panic!("{} is installed twice", second.package),
                (Some(install), _, _) => install.version[2..3].parse().ok(),
                (None, _, State::Running(version) | State::Unowned(version)) => Some(version),
                (None, _, State::Absent | State::Subscribed) => None,
            }
        })
    }

    fn all() -> impl Iterator<Item = (u64, Self, Resolution)> {
        (0..SEEDS).map(|seed| {
            let case = Self::random(seed);
            let resolution = case.world().resolve();
            (seed, case, resolution)
        })
    }
}

#[test]
fn an_answer_keeps_every_constraint_and_a_failure_has_no_answer() {
    let mut solved = 0;
    for (seed, case, resolution) in Case::all() {
        let solutions = case.solutions();
        let expected = if solutions.is_empty() {
            ResolutionVerdict::Failed
        } else {
            ResolutionVerdict::Resolved
        };
        assert_eq!(resolution.verdict, expected, "seed {seed}");
        if expected == ResolutionVerdict::Resolved {
            let outcome = case.outcome_of(&resolution);
            assert!(case.allows(&outcome), "seed {seed}: {outcome:?}");
            let newest = solutions.iter().map(|solution| solution[0]).max().unwrap();
            assert_eq!(outcome[0], newest, "seed {seed}: the first Subscription chooses first");
            solved += 1;
        }
    }
    assert!((SEEDS / 5..SEEDS * 4 / 5).contains(&solved), "{solved} solved is a poor mix");
}

fn mentioned(fact: &Fact) -> Vec<&BundleRef> {
    match fact {
        Fact::Stays(csv) => vec![csv],
        Fact::Needs { bundles, providers, .. } => bundles.iter().chain(providers).collect(),
        Fact::Subscribed { options: bundles, .. }
        | Fact::Prohibited { bundles, .. }
        | Fact::OneProvider { bundles, .. }
        | Fact::OneVersion { bundles, .. } => bundles.iter().collect(),
    }
}

fn can_all_hold(facts: &[Fact]) -> bool {
    let bundles = Vec::from_iter(facts.iter().flat_map(mentioned).collect::<BTreeSet<_>>());
    let bits = |set: &[BundleRef]| -> u32 {
        set.iter().fold(0, |bits, bundle| bits | 1 << bundles.binary_search(&bundle).unwrap())
    };
    let test = |fact: &Fact| -> Box<dyn Fn(u32) -> bool> {
        let all = bits(&mentioned(fact).into_iter().cloned().collect::<Vec<_>>());
        match fact {
            Fact::Subscribed { .. } | Fact::Stays(_) => Box::new(move |chosen| chosen & all != 0),
            Fact::Prohibited { .. } => Box::new(move |chosen| chosen & all == 0),
            Fact::Needs { bundles, providers, .. } => {
                let (needy, providers) = (bits(bundles), bits(providers));
                Box::new(move |chosen| chosen & needy == 0 || chosen & providers != 0)
            }
            Fact::OneProvider { .. } | Fact::OneVersion { .. } => {
                Box::new(move |chosen| (chosen & all).count_ones() <= 1)
            }
        }
    };
    let tests: Vec<_> = facts.iter().map(test).collect();
    (0..1 << bundles.len()).any(|chosen| tests.iter().all(|holds| holds(chosen)))
}

#[test]
fn an_explanation_fails_as_a_whole_and_holds_without_any_one_fact() {
    let mut longest = 0;
    for (seed, _, resolution) in Case::all() {
        let held_back = resolution.held_back.iter().map(|held| &held.reason);
        for facts in resolution.conflicts.iter().chain(held_back).map(|conflict| &conflict.facts) {
            assert!(!can_all_hold(facts), "seed {seed}: {facts:#?}");
            for dropped in 0..facts.len() {
                let rest = [&facts[..dropped], &facts[dropped + 1..]].concat();
                assert!(can_all_hold(&rest), "seed {seed}: {} is not needed", facts[dropped]);
            }
            longest = longest.max(facts.len());
        }
    }
    assert!(longest >= 6, "the cases are too plain");
}

#[test]
fn a_proposed_change_ends_a_lone_conflict() {
    let mut tried = 0;
    for (seed, case, resolution) in Case::all() {
        let [conflict] = &resolution.conflicts[..] else { continue };
        let snapshot = case.world().snapshot();
        let problem =
            NamespaceProblem::read(&Reader::new(&snapshot), "team", Fetch::Nothing).unwrap();
        for change in conflict.changes.iter().filter(|c| !matches!(c, Change::Provide { .. })) {
            assert_eq!(
                change.applied_to(&problem).solve().verdict,
                ResolutionVerdict::Resolved,
                "seed {seed}"
            );
            tried += 1;
        }
    }
    assert!(tried >= SEEDS / 10);
}
