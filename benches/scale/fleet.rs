//! `doctor` on twenty contexts and on one, each behind a round trip of 100 ms to a real API server.

use std::time::Duration;

use futures::{StreamExt, channel::mpsc};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::{Instant, sleep, sleep_until};

use crate::measure::{Results, in_turns, succeed};
use crate::support::control_plane::{ControlPlane, VARIABLE};
use crate::support::{self, objects, plugin};

const CONTEXTS: usize = 20;
const ROUND_TRIP: Duration = Duration::from_millis(100);

pub fn run(results: &mut Results) {
    let Some(programs) = support::path_from(VARIABLE, "the fleet") else { return };
    let plane = ControlPlane::start(&programs);
    plane.install_olm();
    plane.create(objects::broken());
    let server =
        format!("https://127.0.0.1:{}", distant(plane.url.trim_start_matches("https://").into()));
    let context =
        |n| json!({"name": format!("prod-{n}"), "context": {"cluster": "c", "user": "u"}});
    let kubeconfig = json!({
        "clusters": [{"name": "c", "cluster": {"server": server, "certificate-authority": "pki/apiserver.crt"}}],
        "users": [{"name": "u", "user": {"token": "admin-token"}}],
        "contexts": Vec::from_iter((0..CONTEXTS).map(context)),
    });
    std::fs::write(plane.home.path().join("fleet"), kubeconfig.to_string()).unwrap();

    let arguments = |contexts| ["doctor", "--kubeconfig", "fleet", "-o", "json", contexts];
    let (all, one) = (arguments("--contexts=prod-*"), arguments("--context=prod-0"));
    assert_eq!(
        plane.run(&all).json()["findings"][0]["contexts"].as_array().unwrap().len(),
        CONTEXTS
    );
    let doctor =
        |arguments: &[&str]| succeed(&mut plugin::command(plane.home.path(), arguments), &[1]);
    let [all, one] = in_turns(9, || doctor(&all), || doctor(&one));
    let ratio = all.div_duration_f64(one);
    let figures = format!("{all:.2?}, against {one:.2?} for one: {ratio:.2} times the time");
    results.row(
        "doctor on 20 contexts at 100 ms of latency",
        figures,
        "at most 3 times the time",
        ratio <= 3.0,
    );
}

/// The port of a relay to `address`, through which a connection and every answer take a round trip.
fn distant(address: String) -> u16 {
    support::listen(async move |listener| {
        while let Ok((client, _)) = listener.accept().await {
            let server = TcpStream::connect(&address).await.unwrap();
            let [(from_client, to_client), (from_server, to_server)] =
                [client, server].map(|socket| {
                    socket.set_nodelay(true).unwrap();
                    socket.into_split()
                });
            tokio::spawn(async {
                sleep(ROUND_TRIP).await;
                futures::join!(delay(from_client, to_server), delay(from_server, to_client))
            });
        }
    })
}

/// Each piece is late by half a round trip, whatever is in flight before it.
async fn delay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf) {
    let (sender, mut in_flight) = mpsc::unbounded();
    let read = async move {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            sender.unbounded_send((Instant::now() + ROUND_TRIP / 2, buffer[..count].to_vec())).ok();
        }
    };
    let write = async move {
        while let Some((due, bytes)) = in_flight.next().await {
            sleep_until(due).await;
            to.write_all(&bytes).await.ok();
        }
    };
    futures::join!(read, write);
}
