//! Reads a catalog out of the layers of an image, from the top down. No file is written.

mod compression;
mod overlay;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use tar::{Archive, EntryType};

use super::fbc::{CatalogBuilder, CatalogFiles};
use super::limits::{self, LAYER_BYTES};
use crate::registry::image::Image;
use overlay::{Overlay, rooted};

/// A file up to this size is parsed on another thread, while the layer streams on.
const BUFFERED_BYTES: u64 = 8 << 20;
/// The headers of one entry, which the tar reader holds in memory.
const HEADER_BYTES: u64 = 1 << 20;

pub fn read(image: &Image, folder: &str) -> Result<CatalogFiles> {
    let mut overlay = Overlay::new(rooted(folder));
    let mut builder = CatalogBuilder::default();
    for (index, layer) in image.layers.iter().enumerate().rev() {
        let title = format!("layer {} of {}", index + 1, image.layers.len());
        let mut read_layer = || {
            check_size(layer.1)?;
            let mut blob = image.layer(layer, format!("Reading {title}"))?;
            let files = read_archive(&mut blob, &mut overlay);
            // A cut or changed download explains whatever the decoders made of it.
            blob.finish().and(files)
        };
        let files = read_layer().context(title.clone())?;
        files.into_values().for_each(|file| builder.append(file));
        overlay.go_down();
        if overlay.is_complete() {
            break;
        }
    }
    ensure!(overlay.has_root(), "it has no folder {folder}, which its label names");
    Ok(builder.into_files())
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= LAYER_BYTES, "it is past the limit of {}", limits::size(LAYER_BYTES));
    Ok(())
}

enum LayerFile {
    Buffered(Vec<u8>),
    Parsed(CatalogBuilder),
}

/// The catalog files of one layer that those above it leave visible.
fn read_archive(
    blob: impl Read,
    overlay: &mut Overlay,
) -> Result<BTreeMap<PathBuf, CatalogBuilder>> {
    let (sender, receiver) = mpsc::sync_channel::<(PathBuf, LayerFile)>(2);
    let parse = |(order, (path, file)): (usize, (PathBuf, LayerFile))| match file {
        LayerFile::Buffered(bytes) => (order, parsed(&path, &bytes[..]), path),
        LayerFile::Parsed(builder) => (order, builder, path),
    };
    thread::scope(|threads| {
        let parser = threads.spawn(move || {
            receiver.into_iter().enumerate().par_bridge().map(parse).collect::<Vec<_>>()
        });
        walk(blob, overlay, move |path, file| drop(sender.send((path, file))))?;
        let mut files = parser.join().map_err(|_| anyhow!("a file could not be parsed"))?;
        // Of two entries with one name, the later counts.
        files.sort_by_key(|(order, ..)| *order);
        Ok(files.into_iter().map(|(_, builder, path)| (path, builder)).collect())
    })
}

fn walk(blob: impl Read, overlay: &mut Overlay, found: impl Fn(PathBuf, LayerFile)) -> Result<()> {
    const DAMAGED: &str = "it is no valid tar archive";
    let allowance = Cell::new(HEADER_BYTES);
    let mut archive =
        Archive::new(Metered { source: compression::expanded(blob)?, allowance: &allowance });
    let mut expanded: u64 = 0;
    for entry in archive.entries().context(DAMAGED)? {
        let mut entry = entry.context(DAMAGED)?;
        let (size, kind) = (entry.size(), entry.header().entry_type());
        let headers = HEADER_BYTES - allowance.replace(size);
        expanded = expanded.saturating_add(size).saturating_add(headers);
        check_size(expanded)?;
        let path = rooted(&String::from_utf8_lossy(&entry.path_bytes()));
        let is_file =
            matches!(kind, EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse);
        if kind.is_symlink() && overlay.leads_to_root(&path) {
            bail!("/{} is a link, and links in an image are not followed", path.display());
        }
        match overlay.add(&path, kind.is_dir()) {
            None => {}
            Some(name) if !is_file => {
                let mut builder = CatalogBuilder::default();
                builder.add_unreadable(
                    &name,
                    &io::Error::other("it is a link or a special file in the image"),
                );
                found(name, LayerFile::Parsed(builder));
            }
            Some(name) if size <= BUFFERED_BYTES => {
                let mut bytes = Vec::with_capacity(size as usize);
                entry.read_to_end(&mut bytes).context(DAMAGED)?;
                found(name, LayerFile::Buffered(bytes));
            }
            Some(name) => {
                let builder = parsed(&name, &mut entry);
                found(name, LayerFile::Parsed(builder));
            }
        }
        io::copy(&mut entry, &mut io::sink()).context(DAMAGED)?;
        allowance.set(HEADER_BYTES);
    }
    Ok(())
}

fn parsed(name: &Path, content: impl Read) -> CatalogBuilder {
    let mut builder = CatalogBuilder::default();
    builder.add(name, content);
    builder
}

/// Fails once more is read than its owner has allowed.
struct Metered<'a, R> {
    source: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is too large"))?);
        Ok(count)
    }
}
