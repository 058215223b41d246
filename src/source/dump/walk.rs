//! Hands over the files of a folder, an archive or a stream. Nothing is unpacked to disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::place::{self, Folder};
use crate::model::Key;
use crate::source::{limits, text};

const BUFFER: usize = 256 * 1024;
const TAR_BLOCK: u64 = 512;

/// A file's content: on disk, where it can be read later, or in a stream that will not come back.
pub enum Body<'a> {
    Disk(PathBuf),
    Stream(&'a mut dyn Read, u64),
}

pub trait Visitor {
    /// `path` is relative to the input.
    fn file(&mut self, path: &str, body: Body) -> io::Result<()>;

    /// An input that is a single file and no archive.
    fn only_file(&mut self, bytes: Vec<u8>);

    /// A folder that is walked later, if at all.
    fn workloads(&mut self, namespace: String, folder: PathBuf, path: String);

    fn catalog(&mut self, catalog: Key, folder: &Path);

    fn unreadable(&mut self, path: &str, error: &io::Error);

    /// When a member of an archive was last written.
    fn modified(&mut self, time: Timestamp);
}

pub fn input(path: &Path, visitor: &mut dyn Visitor) -> io::Result<()> {
    if path == Path::new("-") {
        return stream(&mut io::stdin().lock(), visitor);
    }
    if path.is_dir() {
        return folder(path, &layout_prefix(path), visitor);
    }
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        let is_zip = peek(&mut file)?.starts_with(b"PK\x03\x04");
        file.rewind()?;
        if is_zip {
            return zip(BufReader::new(file), visitor);
        }
    }
    stream(&mut file, visitor)
}

/// Someone who names `dump/namespaces/team` has left part of the layout outside the input.
fn layout_prefix(folder: &Path) -> String {
    let full = folder.canonicalize().unwrap_or_default();
    let parts: Vec<_> = full.iter().map(|part| part.to_string_lossy()).collect();
    let last = &parts[parts.len().saturating_sub(2)..];
    let start = last.iter().position(|part| part == "namespaces" || part == "cluster-resources");
    start.map(|start| last[start..].join("/")).unwrap_or_default()
}

pub fn folder(root: &Path, prefix: &str, visitor: &mut dyn Visitor) -> io::Result<()> {
    // A root that cannot be read is the input's error, not one file's.
    fs::read_dir(root)?;
    let relative = |path: &Path| {
        let inside = path.strip_prefix(root).unwrap_or(path);
        Path::new(prefix).join(inside).to_string_lossy().into_owned()
    };
    let walk = walkdir::WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
    let mut entries = walk.into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = relative(error.path().unwrap_or(root));
                // A link that loops leads to nothing that is not read anyway.
                if let Some(error) = error.io_error() {
                    visitor.unreadable(&path, error);
                }
                continue;
            }
        };
        let path = relative(entry.path());
        if entry.file_type().is_file() {
            visitor.file(&path, Body::Disk(entry.into_path()))?;
        } else if entry.file_type().is_dir() {
            match place::of_folder(&path) {
                Folder::Enter => continue,
                Folder::Catalog(_) if entry.path().join("namespaces").is_dir() => continue,
                Folder::Catalog(catalog) => visitor.catalog(catalog, entry.path()),
                Folder::Workloads(namespace) => {
                    visitor.workloads(namespace, entry.into_path(), path)
                }
                Folder::Skip => {}
            }
            entries.skip_current_dir();
        }
    }
    Ok(())
}

/// The format is told from the first bytes, because people rename files.
fn stream(input: &mut dyn Read, visitor: &mut dyn Visitor) -> io::Result<()> {
    let head = peek(input)?;
    let whole = BufReader::with_capacity(BUFFER, head.as_slice().chain(input));
    match head[..] {
        [0x1f, 0x8b, ..] => expanded(flate2::bufread::MultiGzDecoder::new(whole), visitor),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            expanded(lzma_rust2::XzReader::new(whole, true), visitor)
        }
        _ => expanded(whole, visitor),
    }
}

fn expanded(input: impl Read, visitor: &mut dyn Visitor) -> io::Result<()> {
    let mut input = BufReader::with_capacity(BUFFER, input);
    let head = peek(&mut input)?;
    let whole = head.as_slice().chain(input);
    let refuse = |format| Err(io::Error::other(format!("it is {format}; unpack it first")));
    match head[..] {
        _ if head.get(257..262) == Some(b"ustar") => tar(whole, visitor),
        [b'P', b'K', 3, 4, ..] => zip(Cursor::new(text::read_bounded(whole)?), visitor),
        [0x1f, 0x8b, ..] => refuse("compressed twice"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => refuse("compressed with zstd"),
        [b'B', b'Z', b'h', ..] => refuse("compressed with bzip2"),
        [b'7', b'z', 0xbc, 0xaf, ..] => refuse("a 7z archive"),
        [b'R', b'a', b'r', b'!', ..] => refuse("a RAR archive"),
        _ => text::read_bounded(whole).map(|bytes| visitor.only_file(bytes)),
    }
}

fn peek(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(TAR_BLOCK).read_to_end(&mut head)?;
    Ok(head)
}

fn tar(input: impl Read, visitor: &mut dyn Visitor) -> io::Result<()> {
    let mut archive = tar::Archive::new(input);
    let mut total = 0;
    for entry in archive.entries()? {
        let mut entry = entry?;
        let size = entry.size();
        add_to_expanded(&mut total, size.saturating_add(TAR_BLOCK))?;
        if !entry.header().entry_type().is_file() {
            continue;
        }
        let seconds = entry.header().mtime().ok().and_then(|time| i64::try_from(time).ok());
        if let Some(time) = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()) {
            visitor.modified(time);
        }
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        visitor.file(&path, Body::Stream(&mut entry, size))?;
    }
    // An archive cut between two members reads like a whole one, but for the blocks that end it.
    // Reading on also has the decompressor compare its checksum.
    let mut rest = archive.into_inner().take(limits::FILE_BYTES);
    match io::copy(&mut rest, &mut io::sink()) {
        Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
        // Padding after the last member of a gzip file is no damage.
        Err(error) if error.to_string().contains("invalid gzip header") => Ok(()),
        result => result.map(drop),
    }
}

fn zip(input: impl Read + Seek, visitor: &mut dyn Visitor) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(input).map_err(io::Error::other)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(io::Error::other)?;
        let size = member.size();
        add_to_expanded(&mut total, size)?;
        if member.is_file() {
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            visitor.file(&path, Body::Stream(&mut member.by_ref().take(size), size))?;
        }
    }
    Ok(())
}

fn add_to_expanded(total: &mut u64, size: u64) -> io::Result<()> {
    *total = total.saturating_add(size);
    if *total <= limits::EXPANDED_BYTES {
        return Ok(());
    }
    let limit = limits::size(limits::EXPANDED_BYTES);
    let message = format!("it expands to more than {limit}, the limit for one archive");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}
