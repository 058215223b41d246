//! A timed walk through a registry's answers, up to the first that fails.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use tonic::Code;

use super::{Client, Error};
use crate::model::text::{count, list, mask, nearest};
use crate::model::{BundleKey, Fetched, ProbeCall, ProbeRecord, ProbeStep, Unavailable};

const NAMES_SHOWN: usize = 3;

pub struct Probed {
    /// An error if the registry could not be tried.
    pub record: Fetched<ProbeRecord>,
    pub names: Option<BTreeSet<String>>,
}

/// `connected` is the outcome of connecting to `target`, which took `took`.
pub async fn probe(
    connected: &Result<Client, Error>,
    target: &str,
    took: Duration,
    package: Option<&str>,
) -> Probed {
    let mut walk = Walk::default();
    let mut names = None;
    let connection = connected.as_ref().map_err(Error::clone);
    let _ = async {
        let client = walk.note(ProbeStep::Connect, took, connection, |_| target.into())?;
        let health = |status: &Option<&str>| status.unwrap_or("no health service").into();
        walk.time(ProbeStep::Health, client.health(), health).await?;
        let listed = walk
            .time(ProbeStep::ListPackages, client.package_names(), |names| {
                describe_packages(names.iter())
            })
            .await?;
        let listed = names.insert(listed);
        let package = package.or(listed.first().map(String::as_str))?;
        walk.time(ProbeStep::Package, head_of(client, package, listed), String::clone).await
    }
    .await;
    Probed { record: walk.not_tried.map_or(Ok(ProbeRecord { calls: walk.calls }), Err), names }
}

#[derive(Default)]
struct Walk {
    calls: Vec<ProbeCall>,
    not_tried: Option<Unavailable>,
}

impl Walk {
    async fn time<T>(
        &mut self,
        step: ProbeStep,
        call: impl Future<Output = Result<T, Error>>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        let started = Instant::now();
        let answer = call.await;
        self.note(step, started.elapsed(), answer, describe)
    }

    fn note<T>(
        &mut self,
        mut step: ProbeStep,
        mut took: Duration,
        answer: Result<T, Error>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        match &answer {
            Err(Error::NotTried(why)) => self.not_tried = Some(why.clone()),
            // A forward opens before the node has dialled the port, so the first call learns of it.
            Err(Error::Unreachable(_)) if step == ProbeStep::Health => {
                took += self.calls.drain(..).map(|call| call.took).sum::<Duration>();
                step = ProbeStep::Connect;
            }
            _ => {}
        }
        let outcome = answer.as_ref().map(describe).map_err(|error| mask(error.to_string()));
        self.calls.push(ProbeCall { step, took, outcome });
        answer.ok()
    }
}

pub fn describe_packages<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let number = names.len();
    let mut shown: Vec<&str> = names.take(NAMES_SHOWN).map(String::as_str).collect();
    shown.extend((number > NAMES_SHOWN).then_some("…"));
    match shown[..] {
        [] => "no packages".into(),
        _ => format!("{}: {}", count(number, "package"), shown.join(", ")),
    }
}

async fn head_of(
    client: &Client,
    package: &str,
    names: &BTreeSet<String>,
) -> Result<String, Error> {
    let lacks = |what: String| Error::Refused(Code::NotFound, what);
    let Some(outline) = client.outline(package).await? else {
        return Err(lacks(match &nearest(package, names.iter().map(String::as_str))[..] {
            _ if names.contains(package) => format!("it lists {package}, but does not serve it"),
            [] => format!("it has no package {package}"),
            near => format!("it has no package {package}; nearest: {}", list(near)),
        }));
    };
    let channel = outline.channels.get_key_value(&outline.default_channel);
    let channel = channel.or(outline.channels.first_key_value());
    let (channel, head) = channel
        .and_then(|(name, channel)| Some((name, channel.head.as_ref()?)))
        .ok_or_else(|| lacks(format!("package {package} has no channel with a head")))?;
    let key =
        BundleKey { package: package.into(), channel: channel.clone(), name: Some(head.clone()) };
    match client.bundle(&key).await? {
        Some(_) => Ok(format!("{package}: channel {channel}, head {head}")),
        None => {
            Err(lacks(format!("{head} heads channel {channel} of {package}, but is not served")))
        }
    }
}
