//! Reading clusters, registries and dumps, and writing snapshots.
#![allow(clippy::unwrap_used, clippy::panic)]

mod cluster;
mod cluster_catalogs;
mod connections;
mod dumps;
mod fleet;
mod fuzz;
mod kubeconfig;
mod layouts;
mod limits;
mod pastes;
mod registries;
mod sick_clusters;
mod snapshots;
mod support;
mod unread_files;

use kubectl_olm::model::{Need, Snapshot};
use kubectl_olm::source::{Scope, Source, dump};
use support::files::{self, Files};

/// The first read of a source, with these needs met.
fn read(mut source: Box<dyn Source>, needs: impl IntoIterator<Item = Need>) -> Snapshot {
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    source.fetch(&mut snapshot, &needs.into_iter().collect());
    snapshot
}

fn read_files(files: &Files, needs: impl IntoIterator<Item = Need>) -> Snapshot {
    let folder = tempfile::tempdir().unwrap();
    files::write(folder.path(), files);
    read(dump::open(&[folder.path()]).unwrap(), needs)
}

fn open_bytes(bytes: &[u8]) -> anyhow::Result<Box<dyn Source>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    dump::open(&[file.path()])
}

/// Everything that a snapshot holds, but where it came from.
fn content(snapshot: &Snapshot) -> String {
    format!("{:#?}", Snapshot { origin: Default::default(), ..snapshot.clone() })
}
