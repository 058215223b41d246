//! Meets a need from what a dump holds, or records that the dump lacks it.

use super::Dump;
use crate::model::{Key, Kind, Need, Registry, Snapshot, Unavailable};
use crate::source::log;

impl Dump {
    pub(super) fn answer(&self, snapshot: &mut Snapshot, need: &Need) {
        match need {
            Need::List(kind, namespace) => mark_not_collected(snapshot, *kind, namespace),
            Need::Object(object) => {
                if snapshot.objects.meta(object).is_none() {
                    mark_not_collected(snapshot, object.kind, &object.namespace);
                }
            }
            Need::Log(key) => {
                let tail = self.deferred.logs.get(key).ok_or(Unavailable::NotInDump);
                let tail = tail.and_then(|content| {
                    content.log_tail().map_err(|error| Unavailable::Damaged(error.to_string()))
                });
                snapshot.logs.entry(key.clone()).or_insert(tail.map(|tail| log::clean(&tail)));
            }
            Need::CustomResources(crd, _) => {
                snapshot.custom_resources.entry(crd.clone()).or_insert(Err(Unavailable::NotInDump));
            }
            Need::Access(_) | Need::ServerVersion => {}
            Need::Probe(key, _)
            | Need::Ping(key)
            | Need::PackageNames(key)
            | Need::Outline(key, _)
            | Need::Bundle(key, _)
            | Need::Content(key) => {
                self.answer_for_catalog(
                    snapshot.registries.entry(key.clone()).or_default(),
                    key,
                    need,
                );
            }
        }
    }

    /// A snapshot's answers are given only when asked for, as a registry gives them. Knowing more
    /// than the live run did could change the report.
    fn answer_for_catalog(&self, registry: &mut Registry, key: &Key, need: &Need) {
        let nothing = Registry::default();
        let saved = self.saved_answers.get(key).unwrap_or(&nothing);
        let content = registry.content.as_ref().or(saved.content.as_ref()).cloned();
        let content = content.unwrap_or(Err(Unavailable::NotInDump));
        let package =
            |name: &String| Ok(content.as_ref().map_err(Unavailable::clone)?.packages.get(name));
        match need {
            Need::Probe(..) | Need::Ping(_) => {
                registry.probe.clone_from(&saved.probe);
                if matches!(saved.probe, Some(Ok(_))) && matches!(saved.names, Some(Ok(_))) {
                    registry.names.clone_from(&saved.names);
                }
            }
            Need::PackageNames(_) => {
                let names = || content.clone().map(|all| all.packages.keys().cloned().collect());
                registry.names = Some(saved.names.clone().unwrap_or_else(names));
            }
            Need::Outline(_, name) => {
                let outline = || package(name).map(|found| found.map(|package| package.outline()));
                let answer = saved.outlines.get(name).cloned().unwrap_or_else(outline);
                registry.outlines.insert(name.clone(), answer);
            }
            Need::Bundle(_, wanted) => {
                let bundle = || {
                    Ok(package(&wanted.package)?.and_then(|package| {
                        let channel = package.channels.get(&wanted.channel)?;
                        let name = wanted.name.as_ref();
                        let entry =
                            name.map_or_else(|| channel.head(), |name| channel.entry(name))?;
                        package.bundles.get(&entry.name).cloned()
                    }))
                };
                let answer = saved.bundles.get(wanted).cloned().unwrap_or_else(bundle);
                registry.bundles.insert(wanted.clone(), answer);
            }
            _ => registry.content = Some(content),
        }
    }
}

/// Records that the dump lacks a list, with the command that collects it.
fn mark_not_collected(snapshot: &mut Snapshot, kind: Kind, namespace: &str) {
    let coverage = snapshot.objects.coverage_mut(kind);
    if !coverage.was_asked(namespace) {
        coverage.mark_refused(namespace, Unavailable::NotCollected(kind, namespace.into()));
    }
}
