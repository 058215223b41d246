//! `doctor` on a real API server, before and after OLM's copied CSVs flood it.

use std::process::Command;

use crate::measure::{Results, median, succeed, time};
use crate::support::control_plane::{ControlPlane, VARIABLE};
use crate::support::{self, objects, plugin};

const NAMESPACES: usize = 1_000;
const SUBSCRIPTIONS: usize = 100;
const COPIED_OPERATORS: usize = 20;
/// Makes a CSV of about 4 KB. Real ones are larger, which would slow only kubectl.
const RULES: usize = 30;

pub fn run(results: &mut Results) {
    let Some(programs) = support::path_from(VARIABLE, "the huge cluster") else { return };
    let plane = ControlPlane::start(&programs);
    plane.install_olm();
    let (team, package) = (|n| format!("team-{n}"), |n| format!("operator-{n}"));
    let csv = |n| crate::sizable_csv(&team(n), &package(n), RULES);
    let operators = (0..SUBSCRIPTIONS).flat_map(|n| {
        let parts = objects::operator(&team(n), &package(n)).into_iter();
        parts
            .filter(|part| part["kind"] != "ClusterServiceVersion")
            .chain([csv(n), objects::group(&team(n))])
    });
    let namespaces = (0..=NAMESPACES).map(|n| objects::namespace(&team(n)));
    plane.create(objects::platform().into_iter().chain(namespaces).chain(operators));
    let bytes_without = bytes_read(&plane);

    for operator in 0..COPIED_OPERATORS {
        let original = csv(operator);
        plane.create(
            (0..=NAMESPACES)
                .filter(|n| *n != operator)
                .map(|n| objects::copy_of(&original, &team(n))),
        );
    }
    let bytes_with = bytes_read(&plane);
    let home = plane.home.path();
    let doctor = || succeed(&mut plugin::command(home, &["doctor"]), &[0]);
    let ours = median((0..9).map(|_| time(doctor)).collect());
    let mut get = Command::new("kubectl");
    get.args(["get", "olm", "-A", "-o", "yaml"]).env("HOME", home).env_remove("KUBECONFIG");
    let theirs = time(|| succeed(&mut get, &[0]));

    let work = "doctor with 100 Subscriptions, 1,000 namespaces and 20,000 copied CSVs";
    results.speedup(work, "kubectl get olm -A -o yaml", [ours, theirs], 20.0);
    let memory = crate::peak_memory(home, &["doctor"]);
    results.row("its memory", format!("{memory:.0} MB"), "under 100 MB", memory < 100.0);
    let change = 100.0 * (bytes_with as f64 / bytes_without as f64 - 1.0);
    let figures = format!("{bytes_with} with the copies, {bytes_without} without: {change:+.2}%");
    results.row("the bytes that it reads, uncompressed", figures, "within 5%", change.abs() <= 5.0);
}

/// From the plugin's own log: `GET /path: 1234 bytes in 5ms`.
fn bytes_read(plane: &ControlPlane) -> u64 {
    let run = plane.run(&["doctor", "-v", "--disable-compression", "-o", "json"]);
    assert_eq!(run.json()["operators"].as_array().unwrap().len(), SUBSCRIPTIONS);
    let size =
        |line: &str| line.split_once(" bytes in ")?.0.rsplit(' ').next()?.parse::<u64>().ok();
    run.stderr.lines().filter_map(size).sum()
}
