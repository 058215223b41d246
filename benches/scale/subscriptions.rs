//! Whether a diagnosis grows in step with the number of Subscriptions.

use serde_json::{Value, json};

use crate::measure::{Results, in_turns, succeed};
use crate::support::objects::{self, list, new_subscription, with};
use crate::support::plugin;

const SIZES: [usize; 2] = [1_000, 10_000];

/// Every tenth is broken, in one of three ways.
fn namespace(index: usize) -> Vec<Value> {
    let (name, package) = (format!("team-{index}"), format!("operator-{index}"));
    let (group, subscription) = (objects::group(&name), new_subscription(&name, &package));
    let mut objects = match index % 30 {
        0 => vec![subscription],
        10 => vec![group, with(subscription, json!({"spec": {"source": "partner"}}))],
        20 => objects::operator(&name, &package)
            .into_iter()
            .filter(|o| o["kind"] != "ClusterServiceVersion")
            .chain([group])
            .collect(),
        _ => [objects::operator(&name, &package), vec![group]].concat(),
    };
    objects.push(objects::namespace(&name));
    objects
}

pub fn run(results: &mut Results) {
    let home = tempfile::tempdir().unwrap();
    let files = SIZES.map(|size| {
        let file = format!("{size}.json");
        let all = list(objects::platform().into_iter().chain((0..size).flat_map(namespace)));
        std::fs::write(home.path().join(&file), all.to_string()).unwrap();
        assert_eq!(
            plugin::run(home.path(), &["doctor", "--from", &file, "-o", "json"]).codes().len(),
            size / 10
        );
        file
    });
    let doctor =
        |file| succeed(&mut plugin::command(home.path(), &["doctor", "--from", file]), &[1]);
    let [few, many] = in_turns(7, || doctor(&files[0]), || doctor(&files[1]));
    let [little, much] =
        files.each_ref().map(|file| crate::peak_memory(home.path(), &["doctor", "--from", file]));
    let (time, memory) = (many.div_duration_f64(few), much / little);
    results.row(
        "doctor on 10,000 Subscriptions, a tenth of them broken, against 1,000",
        format!("{many:.2?} against {few:.0?}: {time:.1} times; {much:.0} MB against {little:.0} MB: {memory:.1} times"),
        "at most 12 times the time and memory",
        time <= 12.0 && memory <= 12.0,
    );
}
