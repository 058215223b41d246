//! Content that is kept unparsed until a diagnosis asks for it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::source::{limits, log, text};

const GZIP: &[u8] = b"\x1f\x8b";

pub enum FileContent {
    Disk(PathBuf),
    Plain(Vec<u8>),
    /// From an archive, which cannot be read again. Most of it is never asked for.
    Packed(Vec<u8>),
}

impl FileContent {
    pub fn pack(mut input: impl Read) -> io::Result<Self> {
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::fast());
        io::copy(&mut input, &mut packer)?;
        let mut packed = packer.finish()?;
        packed.shrink_to_fit();
        Ok(Self::Packed(packed))
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Disk(_) => 0,
            Self::Plain(bytes) | Self::Packed(bytes) => bytes.len(),
        }
    }

    pub fn read(self) -> io::Result<Vec<u8>> {
        let bytes = match self {
            Self::Disk(path) => text::read_file(&path)?,
            Self::Plain(bytes) => bytes,
            Self::Packed(bytes) => text::read_bounded(DeflateDecoder::new(&bytes[..]))?,
        };
        if bytes.starts_with(GZIP) {
            text::read_bounded(MultiGzDecoder::new(&bytes[..]))
        } else {
            Ok(bytes)
        }
    }

    /// The first bytes of what [`Self::read`] returns.
    pub fn head(&self, length: u64) -> io::Result<Vec<u8>> {
        head_of(self.open()?, length)
    }

    pub fn log_tail(&self) -> io::Result<Vec<u8>> {
        let Self::Disk(path) = self else { return log::tail(self.open()?) };
        let mut file = File::open(path)?;
        let start = file.metadata()?.len().saturating_sub(limits::LOG_SCAN_BYTES);
        file.seek(SeekFrom::Start(start))?;
        log::tail(file)
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Disk(path) => Box::new(File::open(path)?),
            Self::Plain(bytes) => Box::new(&bytes[..]),
            Self::Packed(bytes) => Box::new(DeflateDecoder::new(&bytes[..])),
        })
    }
}

/// The first bytes of a file, decompressed if it is gzipped. The input may be only its start.
pub fn head_of(input: impl Read, length: u64) -> io::Result<Vec<u8>> {
    let (mut input, mut head) = (BufReader::new(input), Vec::new());
    let read = match input.fill_buf()?.starts_with(GZIP) {
        true => MultiGzDecoder::new(input).take(length).read_to_end(&mut head),
        false => input.take(length).read_to_end(&mut head),
    };
    match read {
        Err(error) if head.is_empty() => Err(error),
        _ => Ok(head),
    }
}
