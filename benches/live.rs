//! `probe catalog` and `doctor` on the current cluster, beside what they replace.
//!
//! Needs a cluster with OLM and a ready image catalog, and `kubectl` and `grpcurl` on the PATH.
//! It only reads.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout)]

mod measure;

use std::io::{BufRead, BufReader};
use std::process::{Command, ExitCode, Stdio};

use kubectl_olm::model::{Backing, Key, Object};
use kubectl_olm::source::{Scope, live};
use measure::{PLUGIN, Results, in_turns, succeed};
use serde_json::{Value, json};

const RUNS: usize = 15;

fn main() -> ExitCode {
    let opened =
        live::open(live::Settings::default()).and_then(|mut source| source.read(&Scope::All));
    let (snapshot, _) = opened.expect("this benchmark needs a cluster with OLM");
    let mut images =
        snapshot.objects.catalogs.seen().filter(|c| c.backing() == Some(Backing::Image));
    let found = images
        .find_map(|c| Some((c.key(), snapshot.route(c).ok().filter(|_| c.is_ready())?.pod.key())));
    let (catalog, pod) = found.expect("this benchmark needs a ready image catalog");

    let mut results = Results::default();
    let probe = ["probe", "catalog", &catalog.name, "-n", &catalog.namespace];
    let times =
        in_turns(RUNS, || succeed(Command::new(PLUGIN).args(probe), &[0]), || probe_by_hand(&pod));
    results.speedup(
        &format!("probe catalog {catalog}"),
        "kubectl port-forward and grpcurl",
        times,
        3.0,
    );

    let get = || succeed(Command::new("kubectl").args(["get", "olm", "-A", "-o", "yaml"]), &[0]);
    let times = in_turns(RUNS, || succeed(Command::new(PLUGIN).arg("doctor"), &[0, 1]), get);
    let work = format!("doctor, {} Subscriptions", snapshot.objects.subscriptions.seen().count());
    results.speedup(&work, "kubectl get olm -A -o yaml", times, 1.0);
    results.exit_code()
}

/// The probe's four calls. Finding the pod, and the probe's other layers, are not charged to it.
fn probe_by_hand(pod: &Key) {
    let mut forward = Command::new("kubectl");
    forward.args(["port-forward", "-n", &pod.namespace, &pod.name, ":50051"]);
    let mut forward = forward.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut said = BufReader::new(forward.stdout.take().unwrap()).lines();
    // "Forwarding from 127.0.0.1:40123 -> 50051"
    let address = said.next().unwrap().unwrap().split(' ').nth(2).unwrap().to_owned();
    let call = |method: &str, request: Value| {
        let arguments = ["-plaintext", "-d", &request.to_string(), &address, method];
        let output = Command::new("grpcurl").args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .next()
            .unwrap()
            .unwrap()
    };
    call("grpc.health.v1.Health/Check", json!({}));
    let package = call("api.Registry/GetPackage", call("api.Registry/ListPackages", json!({})));
    let channel = &package["channels"][0];
    let head = json!({"pkgName": package["name"], "channelName": channel["name"], "csvName": channel["csvName"]});
    call("api.Registry/GetBundle", head);
    forward.kill().unwrap();
    forward.wait().unwrap();
}
