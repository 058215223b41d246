//! Seeded mutations of good input. `KUBECTL_OLM_FUZZ_ROUNDS` makes the run longer.

use fastrand::Rng;
use kubectl_olm::catalog::range::Range;
use kubectl_olm::catalog::version::Version;
use kubectl_olm::diagnosis::{Options, Verdict, diagnose};
use kubectl_olm::source::{Scope, document, dump, study, text};
use serde_json::json;

use crate::open_bytes;
use crate::support::files::{self, yaml};
use crate::support::objects::{self, broken, healthy, list, new_subscription, with};

const PIECES: [&str; 30] = [
    "\n",
    "\r",
    "\0",
    " ",
    "\t",
    "- ",
    "---\n",
    "\nitems:\n- ",
    "apiVersion: v1\n",
    ": ",
    "\"",
    "'",
    "{",
    "[",
    "]",
    "&a ",
    "*a",
    "é",
    "\u{feff}",
    "||",
    ".x",
    ">=",
    "-",
    ", ",
    "/",
    "@existing/",
    " or ",
    "99999999999999999999",
    "\n==== START logs for container ",
    "==== END logs for container ",
];

pub fn rounds(usual: u64) -> impl Iterator<Item = Rng> {
    let times = std::env::var("KUBECTL_OLM_FUZZ_ROUNDS").map_or(1, |times| times.parse().unwrap());
    (0..usual * times).map(Rng::with_seed)
}

fn mutate(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for _ in 0..rng.usize(1..5) {
        let start = rng.usize(..=bytes.len());
        let end = rng.usize(start..=bytes.len().min(start + 12));
        let piece = match rng.u8(..8) {
            0 => return bytes[..start].into(),
            1 => Vec::new(),
            2 => vec![rng.u8(..)],
            3 => bytes[start..end].repeat(2),
            _ => rng.choice(PIECES).unwrap().into(),
        };
        bytes.splice(start..if rng.bool() { start } else { end }, piece);
    }
    bytes
}

fn mutate_text(rng: &mut Rng, seeds: &[&str]) -> String {
    let seed = rng.choice(seeds).unwrap();
    String::from_utf8_lossy(&mutate(rng, seed.as_bytes())).into()
}

#[test]
fn a_damaged_dump_is_read_or_refused() {
    let few = [
        objects::catalog(),
        objects::copy_of(&objects::csv("team", "queue"), "lab"),
        new_subscription("lab", "certs"),
    ];
    let (all, folder) = (list(few.clone()), files::inspect(&few));
    let seeds = [
        yaml(&all).into(),
        all.to_string().into(),
        files::tar(&folder),
        files::gzip(&files::tar(&folder)),
        files::zip(&folder),
        files::xz(yaml(&all).as_bytes()),
        [include_str!("pastes/csv.txt"), include_str!("pastes/pods.txt")].concat().into(),
        include_str!("../../examples/ticket.md").into(),
    ];
    let mut outcomes = [0; 2];
    for mut rng in rounds(400) {
        let seed = rng.choice(&seeds).unwrap();
        let opened = open_bytes(&mutate(&mut rng, seed));
        outcomes[usize::from(opened.is_ok())] += 1;
        if let Ok(mut source) = opened {
            let (mut snapshot, _) = source.read(&Scope::All).unwrap();
            study(source.as_mut(), &mut snapshot, |reader| diagnose(reader, &Options::default()));
        }
    }
    assert!(outcomes.iter().all(|count| *count > 30), "{outcomes:?}");
}

#[test]
fn a_dump_cut_anywhere_never_looks_healthy() {
    let text = yaml(&list(broken()));
    let whole = text.find("\nkind: List").unwrap();
    for mut rng in rounds(60) {
        let Ok(mut source) = open_bytes(&text.as_bytes()[..rng.usize(..whole)]) else { continue };
        let (mut snapshot, _) = source.read(&Scope::All).unwrap();
        let report =
            study(source.as_mut(), &mut snapshot, |reader| diagnose(reader, &Options::default()));
        assert!(report.verdict == Verdict::Unknown, "{:?}", report.verdict);
    }
}

#[test]
fn the_reader_agrees_with_serde_saphyr() {
    let seed = format!(
        "# note\n---\n{}---\n{}",
        yaml(&objects::group("a")),
        yaml(&objects::namespace("b"))
    );
    let mut compared = 0;
    for mut rng in rounds(400) {
        let input = text::decode(&mutate(&mut rng, seed.as_bytes())).into_owned();
        let parsed = serde_saphyr::from_str_multiple(&input);
        let Ok::<Vec<serde_json::Value>, _>(expected) = parsed else { continue };
        assert_eq!(
            document::parse(&input)
                .map(|node| node.map(document::Node::into_json))
                .collect::<Result<Vec<_>, _>>(),
            Ok(expected),
            "{input:?}"
        );
        compared += 1;
    }
    assert!(compared > 50);
}

#[test]
fn a_range_that_parses_keeps_its_answers_when_offered_twice() {
    let versions =
        ["0.0.0", "1.2.3", "1.5.0-rc.1", "2.0.0"].map(|text| Version::parse(text).unwrap());
    let mut parsed = 0;
    for mut rng in rounds(5000) {
        let text =
            mutate_text(&mut rng, &[">=1.2.0 <2.0.0", "1.x || !=1.2.3", "<=1.2.x", ">1.0.0-a.1+b"]);
        let _ = Version::parse_tolerant(&text);
        let (Ok(once), Ok(twice)) =
            (Range::parse(&text), Range::parse(&format!("{text} || {text}")))
        else {
            continue;
        };
        assert!(
            versions.iter().all(|version| once.contains(version) == twice.contains(version)),
            "{text:?}"
        );
        parsed += 1;
    }
    assert!(parsed > 100);
}

#[test]
fn a_failed_resolution_is_never_healthy_whatever_its_message_says() {
    const MESSAGES: [&str; 6] = [
        "constraints not satisfiable: no operators found in channel fast of package certs in the catalog referenced by subscription certs, subscription certs exists",
        "constraints not satisfiable: bundle certs.v1 requires an operator with package: db and with version in range: >=1.0.0, subscription certs requires partners/olm/stable/certs.v1",
        "constraints not satisfiable: @existing/team//queue.v1.0.0 and partners/olm/stable/certs.v1 provide Widget (example.com/v1), clusterserviceversion queue.v1.0.0 exists and is not referenced by a subscription",
        "[error using catalogsource olm/partners: failed to list bundles: rpc error: code = Unavailable desc = dial tcp 10.0.0.1:50051: i/o timeout]",
        "failed to populate resolver cache from source partners/olm: no registry client established for catalogsource olm/partners",
        "a cycle exists in the chain of replacement beginning with \"certs.v1\" in channel \"stable\" of package \"certs\"",
    ];
    for mut rng in rounds(300) {
        let message = mutate_text(&mut rng, &MESSAGES);
        let reason = rng.choice(["ConstraintsNotSatisfiable", "ErrorPreventedResolution"]);
        let condition = json!({"type": "ResolutionFailed", "status": "True", "reason": reason, "message": message});
        let stuck = with(
            new_subscription("team", "certs"),
            json!({"status": {"conditions": [condition], "lastUpdated": files::CAPTURED}}),
        );
        let mut source =
            dump::from_documents([list(healthy().into_iter().chain([stuck]))]).unwrap();
        let (mut snapshot, _) = source.read(&Scope::All).unwrap();
        let report =
            study(source.as_mut(), &mut snapshot, |reader| diagnose(reader, &Options::default()));
        assert!(report.verdict == Verdict::Broken, "{message:?}");
    }
}
