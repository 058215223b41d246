//! Visits the files of a folder, an archive or a stream. Nothing is unpacked to disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::layout::{self, FolderRole};
use crate::model::Key;
use crate::source::{limits, text};

const BUFFER: usize = 256 * 1024;
const TAR_BLOCK: u64 = 512;

/// A file's content: on disk, where it can be read later, or in a stream that will not come back.
pub enum FileBody<'a> {
    Disk(PathBuf),
    Stream(&'a mut dyn Read, u64),
}

pub trait FileVisitor {
    /// `path` is relative to the input.
    fn file(&mut self, path: &str, body: FileBody) -> io::Result<()>;

    /// An input that is a single file and no archive.
    fn only_file(&mut self, bytes: Vec<u8>);

    /// A folder that is walked later, if at all.
    fn workloads(&mut self, namespace: String, folder: PathBuf, path: String);

    fn catalog(&mut self, catalog: Key, folder: &Path);

    fn unreadable(&mut self, path: &str, error: &io::Error);

    fn unreadable_folder(&mut self, path: &str, error: &io::Error);

    /// When a member of an archive was last written.
    fn modified(&mut self, time: Timestamp);
}

pub fn input(path: &Path, visitor: &mut dyn FileVisitor) -> io::Result<()> {
    if path == Path::new("-") {
        return stream(&mut io::stdin().lock(), visitor);
    }
    if path.is_dir() {
        return folder(path, &layout_prefix(path), visitor);
    }
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        let head = peek(&mut file)?;
        file.rewind()?;
        match archive_format(&head) {
            Some(ArchiveFormat::Zip) => return zip(BufReader::new(file), visitor),
            Some(_) => {}
            None => return text::read_file(path).map(|bytes| visitor.only_file(bytes)),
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

pub fn folder(root: &Path, prefix: &str, visitor: &mut dyn FileVisitor) -> io::Result<()> {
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
                // A link that leads nowhere may have been either.
                let is_file = error.path().is_some_and(|path| {
                    !path.is_dir()
                        && path.extension().is_some_and(|end| end != "com" && end != "io")
                });
                match error.io_error() {
                    Some(error) if is_file => visitor.unreadable(&path, error),
                    Some(error) => visitor.unreadable_folder(&path, error),
                    None => {}
                }
                continue;
            }
        };
        let path = relative(entry.path());
        if entry.file_type().is_file() {
            visitor.file(&path, FileBody::Disk(entry.into_path()))?;
        } else if entry.file_type().is_dir() {
            match layout::of_folder(&path) {
                FolderRole::Enter => continue,
                FolderRole::Catalog(_) if entry.path().join("namespaces").is_dir() => continue,
                FolderRole::Catalog(catalog) => visitor.catalog(catalog, entry.path()),
                FolderRole::Workloads(namespace) => {
                    visitor.workloads(namespace, entry.into_path(), path)
                }
                FolderRole::Skip => {}
            }
            entries.skip_current_dir();
        } else {
            visitor.unreadable(&path, &io::Error::other("it is a pipe, a socket or a device"));
        }
    }
    Ok(())
}

/// The format is detected from the first bytes, because people rename files.
fn stream(input: &mut dyn Read, visitor: &mut dyn FileVisitor) -> io::Result<()> {
    let head = peek(input)?;
    let whole = BufReader::with_capacity(BUFFER, head.as_slice().chain(input));
    match archive_format(&head) {
        Some(ArchiveFormat::Gzip) => expanded(flate2::bufread::MultiGzDecoder::new(whole), visitor),
        Some(ArchiveFormat::Xz) => expanded(lzma_rust2::XzReader::new(whole, true), visitor),
        _ => expanded(whole, visitor),
    }
}

fn expanded(input: impl Read, visitor: &mut dyn FileVisitor) -> io::Result<()> {
    let mut input = BufReader::with_capacity(BUFFER, input);
    let head = peek(&mut input)?;
    let whole = head.as_slice().chain(input);
    let refuse = |format| Err(io::Error::other(format!("it is {format}; unpack it first")));
    match archive_format(&head) {
        Some(ArchiveFormat::Tar) => tar(whole, visitor),
        Some(ArchiveFormat::Zip) => zip(Cursor::new(text::read_bounded(whole)?), visitor),
        Some(ArchiveFormat::Gzip | ArchiveFormat::Xz) => refuse("compressed twice"),
        Some(ArchiveFormat::Unsupported(format)) => refuse(format),
        None => text::read_bounded(whole).map(|bytes| visitor.only_file(bytes)),
    }
}

pub enum ArchiveFormat {
    Tar,
    Zip,
    Gzip,
    Xz,
    Unsupported(&'static str),
}

pub fn archive_format(head: &[u8]) -> Option<ArchiveFormat> {
    Some(match head {
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => ArchiveFormat::Tar,
        [b'P', b'K', 3, 4, ..] => ArchiveFormat::Zip,
        [0x1f, 0x8b, ..] => ArchiveFormat::Gzip,
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => ArchiveFormat::Xz,
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ArchiveFormat::Unsupported("compressed with zstd"),
        [b'B', b'Z', b'h', ..] => ArchiveFormat::Unsupported("compressed with bzip2"),
        [b'7', b'z', 0xbc, 0xaf, ..] => ArchiveFormat::Unsupported("a 7z archive"),
        [b'R', b'a', b'r', b'!', ..] => ArchiveFormat::Unsupported("a RAR archive"),
        _ => return None,
    })
}

fn peek(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(TAR_BLOCK).read_to_end(&mut head)?;
    Ok(head)
}

fn tar(input: impl Read, visitor: &mut dyn FileVisitor) -> io::Result<()> {
    let mut archive = tar::Archive::new(input);
    let mut total = 0;
    for entry in archive.entries()? {
        let mut entry = entry?;
        let size = entry.size();
        add_to_expanded(&mut total, size.saturating_add(TAR_BLOCK))?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        // A support bundle links each YAML file to the JSON file beside it.
        if entry.header().entry_type().is_symlink() && !path.contains("cluster-resources/") {
            visitor.unreadable(
                &path,
                &io::Error::other("it is a link, which an archive cannot resolve"),
            );
        }
        if !entry.header().entry_type().is_file() {
            continue;
        }
        let seconds = entry.header().mtime().ok().and_then(|time| i64::try_from(time).ok());
        if let Some(time) = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()) {
            visitor.modified(time);
        }
        visitor.file(&path, FileBody::Stream(&mut entry, size))?;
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

fn zip(input: impl Read + Seek, visitor: &mut dyn FileVisitor) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(input).map_err(io::Error::other)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(io::Error::other)?;
        let size = member.size();
        add_to_expanded(&mut total, size)?;
        if member.is_file() {
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            visitor.file(&path, FileBody::Stream(&mut member.by_ref().take(size), size))?;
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
