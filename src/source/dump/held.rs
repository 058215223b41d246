//! Content that is set aside unparsed until a diagnosis asks for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::source::{limits, log, text};

pub enum Held {
    Disk(PathBuf),
    Plain(Vec<u8>),
    /// From an archive, which cannot be read again. Most of it is never asked for.
    Packed(Vec<u8>),
}

impl Held {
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
        match self {
            Self::Disk(path) => {
                text::check_size(path.metadata()?.len())?;
                std::fs::read(path)
            }
            Self::Plain(bytes) => Ok(bytes),
            Self::Packed(bytes) => text::read_bounded(DeflateDecoder::new(&bytes[..])),
        }
    }

    pub fn head(&self, length: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::with_capacity(length as usize);
        self.open()?.take(length).read_to_end(&mut head)?;
        Ok(head)
    }

    pub fn log_tail(&self) -> io::Result<Vec<u8>> {
        let Self::Disk(path) = self else { return log::tail(self.open()?) };
        let mut file = File::open(path)?;
        let start = file.metadata()?.len().saturating_sub(2 * limits::LOG_TAIL_BYTES as u64);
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
